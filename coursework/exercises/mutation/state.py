"""Edits to what calls share: a missing undo, copy or `nonlocal`, a default, a cache or a memo."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from coursework.exercises.mutation.expressions import changed
from coursework.exercises.mutation.listing import (
    INDENT,
    Edit,
    Listing,
    Splice,
    assigned,
    callee,
    own_nodes,
    parameters,
)

INVERSES = {  # of a method, given the object and the arguments
    "append": "{0}.pop()",
    "appendleft": "{0}.popleft()",
    "add": "{0}.discard({1})",
    "insert": "{0}.pop({1})",
    "extend": "del {0}[-len({1}):]",
    "forward": "{0}.backward({1})",
    "left": "{0}.right({1})",
    "right": "{0}.left({1})",
    "set_queen": "{0}.remove_queen({1})",
}
BLANKS = ("False", "0", "None", "-1", "True", "'.'")


def state_edits(listing: Listing) -> Iterator[Edit]:
    """The edits that change what one call leaves for another."""
    for block in listing.blocks():
        yield from _undos(listing, block)
    for node in listing.parents:
        yield from _copies(listing, node)
    for function in listing.functions:
        for rule in (
            _scopes,
            _defaults,
            _resets,
            _caches,
            _memo_keys,
            _marks,
            _revisits,
            _trails,
            _repeats,
        ):
            yield from rule(listing, function)


def _undos(listing: Listing, block: list[ast.stmt]) -> Iterator[Edit]:
    """Each change taken back after a later recursive call; then all of them together."""
    for at, call in enumerate(block):
        if isinstance(call, ast.FunctionDef) or not listing.recurses(call):
            continue
        choices = [(each, [*_inverses(listing, each)]) for each in block[:at]]
        choices = [(choice, undos) for choice, undos in choices if undos]
        for choice, undos in choices:
            for undo in undos:
                splices = _undone(listing, call, undo)
                yield Edit("undo", 1.8, choice, splices, _changed_by(listing, choice))
            for later in block[at + 1 :]:
                if (name := _changed_by(listing, later)) and name == _changed_by(listing, choice):
                    for undo in undos:
                        yield Edit("wrong-undo", 2.4, later, (listing.instead(later, undo),), name)
        if len(choices) > 1:
            first = choices[0][0]
            splices = _undone(listing, call, "\n".join(undos[0] for _, undos in choices[::-1]))
            yield Edit("undo", 2.2, first, splices, _changed_by(listing, first))


def _undone(listing: Listing, call: ast.stmt, undo: str) -> tuple[Splice, ...]:
    if not isinstance(call, ast.Return) or call.value is None:
        return (listing.after(call, undo),)
    undo = undo.replace("\n", "\n" + INDENT)
    new = f"outcome = {listing.code(call.value)}\nif not outcome:\n{INDENT}{undo}\nreturn outcome"
    return (listing.instead(call, new),)


def _inverses(listing: Listing, statement: ast.stmt, within_helper: bool = False) -> Iterator[str]:
    """The statements that might take this one back, the likeliest first."""
    match statement:
        case ast.Expr(ast.Call() as call) if not listing.recurses(call):
            helper = next((each for each in listing.functions if each.name == callee(call)), None)
            if helper and not within_helper:
                yield from _inverses_of_helper(listing, helper, call)
            else:
                yield from _inverses_of_method(listing, call)
        case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(holder, "pop"), [index])):
            yield f"{listing.operand(holder)}.insert({listing.code(index)}, {name})"
        case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(holder, "pop"), [])):
            yield f"{listing.operand(holder)}.append({name})"
        case ast.Assign([ast.Tuple([ast.Subscript(), ast.Subscript()])]):  # a swap
            yield listing.code(statement)
        case ast.Assign([ast.Subscript() | ast.Attribute(), *_] as targets, value):
            places = " = ".join(map(listing.code, targets))
            yield from (f"{places} = {blank}" for blank in BLANKS if blank != listing.code(value))
            yield f"del {listing.code(targets[0])}"
        case ast.AugAssign(target, ast.Add(), ast.List([_])):
            yield f"{listing.code(target)}.pop()"
        case ast.AugAssign(target, ast.Add() | ast.Sub() | ast.BitOr() as sign, value):
            yield changed(statement, op=ast.Add() if isinstance(sign, ast.Sub) else ast.Sub())
            name = listing.code(target)
            yield f"{name} = {name}[:-len({listing.code(value)})]"


def _inverses_of_method(listing: Listing, call: ast.Call) -> Iterator[str]:
    if isinstance(call.func, ast.Attribute):
        holder, method = listing.operand(call.func.value), call.func.attr
        arguments = [listing.code(argument) for argument in call.args]
        if method in INVERSES and arguments:
            given = ", ".join(arguments) if method == "set_queen" else arguments[0]
            yield INVERSES[method].format(holder, given)
        elif method in ("remove", "discard") and arguments:
            yield from (f"{holder}.{other}({arguments[0]})" for other in ("add", "append"))


def _inverses_of_helper(listing: Listing, helper: ast.FunctionDef, call: ast.Call) -> Iterator[str]:
    """What the helper does is taken back step by step, whatever it is called."""
    given = dict(zip(parameters(helper), map(listing.operand, call.args), strict=False))
    if isinstance(call.func, ast.Attribute):
        given["self"] = listing.operand(call.func.value)
    steps = [undos for each in helper.body[::-1] if (undos := [*_inverses(listing, each, True)])]
    for choice in range(max(map(len, steps), default=0)):
        text = "\n".join(undos[choice % len(undos)] for undos in steps)
        yield re.sub(r"(?<![.\w])\w+", lambda name: given.get(name[0], name[0]), text)


def _changed_by(listing: Listing, statement: ast.stmt) -> str:
    """`board` for `board[row][column] = 1`; nothing for a call of a helper."""
    match statement:
        case (
            ast.Expr(ast.Call(ast.Attribute(target)))
            | ast.Assign(value=ast.Call(ast.Attribute(target, "pop")))
            | ast.Assign([ast.Tuple([target, *_])])
            | ast.Assign([target, *_])
            | ast.AugAssign(target)
        ):
            return listing.code(target).partition("[")[0]
    return ""


def _copies(listing: Listing, node: ast.AST) -> Iterator[Edit]:
    match node, listing.parents[node]:
        case ast.BinOp(ast.List([ast.List() | ast.BinOp() as row]), ast.Mult(), count), _:
            new = f"[{listing.code(row)} for _ in range({listing.code(count)})]"
            assert isinstance(node, ast.expr)
            yield Edit("same-row", 1.5, node, (listing.instead(node, new),), listing.code(node))
        case _, ast.Assign([_, _, *_] as targets, ast.List() | ast.Dict() as value) as statement:
            if node is value:
                new = "\n".join(f"{listing.code(t)} = {listing.code(value)}" for t in targets)
                splices = (listing.instead(statement, new),)
                yield Edit("same-list", 1.5, statement, splices, listing.code(value))
        case (
            ast.Name(ctx=ast.Load()) | ast.Attribute(ctx=ast.Load()) | ast.Call()
        ) as shared, parent:
            if _may_be_shared(listing, shared, parent):
                text = listing.code(shared)
                kind = "loop-copy" if isinstance(parent, ast.For) else "copy"
                cost = 1.6 if callee(parent) in ("append", "add") else 2.4
                if isinstance(parent, ast.Assign) and isinstance(shared, ast.Name):
                    cost = 1.5  # a second name is most often meant as a copy
                for form, extra in (("{}.copy()", 0), ("[item.copy() for item in {}]", 1.5)):
                    splices = (listing.instead(shared, form.format(text)),)
                    yield Edit(kind, cost + extra, shared, splices, text, form)


def _may_be_shared(listing: Listing, node: ast.expr, parent: ast.AST) -> bool:
    if not listing.may_be_collection(node):
        return False
    if isinstance(parent, ast.Call):
        return node in parent.args and callee(parent) not in ("len", "print", "range")
    return isinstance(parent, ast.Assign | ast.Return | ast.Yield | ast.List | ast.Tuple | ast.For)


def _scopes(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """A variable that should be the outer one, or should not."""
    declarations = [each for each in function.body if isinstance(each, ast.Global | ast.Nonlocal)]
    declared = {name for declaration in declarations for name in declaration.names}
    outer = listing.function_of(function)
    for name in assigned(function):
        if name not in declared and name not in parameters(function):
            store = next(n for n in own_nodes(function) if _is_store(n, name))
            assert isinstance(store, ast.Name)
            is_enclosed = outer and name in [*parameters(outer), *assigned(outer)]
            if is_enclosed or name in listing.variables(function):
                new = f"{'nonlocal' if is_enclosed else 'global'} {name}"
                yield Edit("scope", 1.2, store, (listing.before(function.body[0], new),), name)
    for declaration in declarations:
        names = ", ".join(declaration.names)
        yield Edit("shared", 2.5, declaration, (listing.instead(declaration, "pass"),), names)
        if outer and isinstance(declaration, ast.Global):
            splices = (listing.instead(declaration, f"nonlocal {names}"),)
            yield Edit("wrong-scope", 1.2, declaration, splices, names)


def _is_store(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)


def _defaults(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """A default list is made afresh by each first call, which hands it to the others."""
    names = parameters(function)
    for name, default in zip(names[::-1], function.args.defaults[::-1], strict=False):
        calls = [
            node
            for node in own_nodes(function)
            if isinstance(node, ast.Call) and callee(node) == function.name
            if len(node.args) <= names.index(name) and name not in [k.arg for k in node.keywords]
        ]
        ends = [listing.span(call)[1] - 1 for call in calls if call.args]
        handed_on = tuple((end, end, f", {name}={name}") for end in ends)
        if handed_on:
            yield Edit("not-passed", 2.5, calls[0], handed_on, name)
        if isinstance(default, ast.List | ast.Dict | ast.Set | ast.Call):
            new = f"if {name} is None:\n{INDENT}{name} = {listing.code(default)}"
            made = (listing.instead(default, "None"), listing.before(function.body[0], new))
            yield Edit("default", 1.5, default, made + handed_on, name)


def _resets(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """A global variable is set afresh by the function that starts the recursion."""
    if function not in listing.tree.body:
        return
    holders: list[ast.Module | ast.ClassDef] = [listing.tree]
    holders += [each for each in listing.tree.body if isinstance(each, ast.ClassDef)]
    for holder in holders:
        for statement in holder.body:
            match statement, holder:
                case ast.Assign([ast.Name(name)]), ast.ClassDef(owner):
                    new = f"{owner}.{listing.code(statement)}"
                case ast.Assign([ast.Name(name)]), _:
                    new = f"global {name}\n{listing.code(statement)}"
                case _:
                    continue
            yield Edit("reset", 2.6, statement, _at_the_start(listing, function, new), name)


def _at_the_start(listing: Listing, function: ast.FunctionDef, new: str) -> tuple[Splice, ...]:
    """Code for the first call alone. A recursive function becomes the helper of one that has it."""
    if function.name not in listing.recursive:
        return (listing.before(function.body[0], new),)
    name, helper = function.name, f"{function.name}_helper"
    lines = [f"def {name}(*arguments):", *new.split("\n"), f"return {helper}(*arguments)"]
    uses = re.finditer(rf"(?<![.\w]){name}(?=\()", listing.text)
    renamed = ((*use.span(), helper) for use in uses)
    return (*renamed, listing.after(function, f"\n{INDENT}".join(lines)))


def _caches(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    for decorator in function.decorator_list:
        start, end = listing.span(decorator)
        yield Edit("cache", 2.8, decorator, ((start - 1, end, ""),), listing.code(decorator))


def _memo_keys(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """A memo's key leaves out something that the result depends on."""
    for test in own_nodes(function):
        match test:
            case ast.Compare(key, [ast.In() | ast.NotIn()], [table]):
                entry = f"{listing.code(table)}[{listing.code(key).strip('()')}]"
                entries = [
                    node
                    for node in own_nodes(function)
                    if isinstance(node, ast.Subscript) and listing.code(node) == entry
                ]
                yield from _unstored(listing, function, key, table) if entries else ()
                names = [name for name in parameters(function) if name != listing.code(table)]
                extras = [*names, ", ".join(names)]
                extras += [f"repr([{extra}])" for extra in extras]  # a list cannot be in a key
                for extra in extras if entries else ():
                    new = f"{listing.code(key)}, {extra}"
                    places = [key, *(node.slice for node in entries)]
                    splices = tuple(listing.instead(place, new) for place in places)
                    where = _definition_of(function, key) or test
                    yield Edit("memo-key", 1.4, where, splices, listing.code(table))


def _unstored(
    listing: Listing, function: ast.FunctionDef, key: ast.expr, table: ast.expr
) -> Iterator[Edit]:
    """A memo is looked in, but the last `return` does not fill it."""
    last = function.body[-1]
    if isinstance(last, ast.Return) and last.value:
        stored = f"{listing.operand(key)}, {listing.operand(last.value)}"
        splices = listing.around(last.value, f"{listing.operand(table)}.setdefault({stored})")
        yield Edit("unstored", 4, last, splices, listing.code(table))


def _marks(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """A collection is asked whether it has an item, but the item is never put in."""
    for statement in own_nodes(function):
        for test in ast.walk(statement.test) if isinstance(statement, ast.If) else ():
            match test:
                case ast.Compare(item, [ast.In() | ast.NotIn() as sign], [ast.Name(name)]):
                    assert isinstance(statement, ast.If)
                    for method in ("add", "append") if not listing.is_elif(statement) else ():
                        new = f"{name}.{method}({listing.code(item)})"
                        inside = listing.before(statement.body[0], new)
                        splice = (
                            listing.after(statement, new) if isinstance(sign, ast.In) else inside
                        )
                        yield Edit("unmarked", 4, statement, (splice,), name)


def _revisits(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """Places are marked as they are met, but a test does not look at the marks."""
    tests = [each.test for each in own_nodes(function) if isinstance(each, ast.If)]
    for node in own_nodes(function):
        match node:
            case ast.Call(ast.Attribute(holder, "add" | "append"), [item]) | ast.BinOp(
                holder, ast.Add() | ast.BitOr(), ast.List([item]) | ast.Set([item])
            ):
                seen, unseen = (
                    f"{listing.operand(item)} {word} {listing.operand(holder)}"
                    for word in ("in", "not in")
                )
            case ast.Assign([ast.Subscript() as mark], ast.Constant(True)):
                seen, unseen = listing.code(mark), f"not {listing.code(mark)}"
            case _:
                continue
        for test in tests[::-1]:
            text = listing.operand(test)
            for new in (f"{text} or {seen}", f"{text} and {unseen}"):
                yield Edit("revisit", 4.5, test, listing.around(test, new))


def _repeats(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """Work that is done again: a call made twice, a memo that is not shared, or none at all."""
    if function.name not in listing.recursive:
        return
    calls = [node for node in own_nodes(function) if isinstance(node, ast.Call)]
    for first, second in pairwise(call for call in calls if callee(call) == function.name):
        if (text := listing.code(first)) == listing.code(second):
            splices = listing.instead(first, f"once := {text}"), listing.instead(second, "once")
            yield Edit("twice", 4, first, splices, text)
    for statement in function.body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Dict()):
                moved = listing.before(function, listing.code(statement))
                yield Edit(
                    "own-memo", 4, statement, (moved, listing.instead(statement, "pass")), name
                )
    cached = (listing.before(function, "@__import__('functools').cache"),)
    yield Edit("no-memo", 6, function, cached, function.name)


def _trails(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """Each call is told the way to it, and refuses to go round in a circle."""
    calls = [node for node in own_nodes(function) if callee(node) == function.name]
    guard = next((each for each in function.body if isinstance(each, ast.If)), None)
    if guard and calls and function.args.args and not function.args.kwarg:
        place = f"[{', '.join(filter(listing.may_be_number, parameters(function)))}]"
        ends = [listing.span(call)[1] - 1 for call in calls if isinstance(call, ast.Call)]
        end = listing.text.index(
            "):\n" if not function.returns else ") ->", listing.span(function)[0]
        )
        splices = (
            (end, end, ", trail=()"),
            listing.before(guard, f"if {place} in trail:\n{INDENT}return None"),
            *((end, end, f", trail=(*trail, {place})") for end in ends),
        )
        yield Edit("revisit", 4.8, guard, splices, function.name)


def _definition_of(function: ast.FunctionDef, key: ast.expr) -> ast.stmt | None:
    for node in own_nodes(function):
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == ast.unparse(key):
            return node
    return None
