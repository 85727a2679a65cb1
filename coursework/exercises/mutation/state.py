"""Edits to what calls share: a missing undo or `nonlocal`, a default, a memo or a trail."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from coursework.exercises.mutation.listing import (
    MAKERS,
    Edit,
    Listing,
    Splice,
    assigned,
    callee,
    parameters,
)
from coursework.exercises.mutation.patterns import fit, fits_beside, rewritten
from coursework.support.syntax import own_nodes

BLANKS = ("False", "0", "None", "-1", "True", "'.'")
INVERSES = {  # the statements that might take one back, the likeliest first
    "A.append(B); A += [B]": ["A.pop()"],
    "A.appendleft(B)": ["A.popleft()"],
    "A.add(B)": ["A.discard(B)"],
    "A.insert(B, C)": ["A.pop(B)"],
    "A.extend(B)": ["del A[-len(B):]"],
    "A.remove(B); A.discard(B)": ["A.add(B)", "A.append(B)"],
    "X = A.pop(B)": ["A.insert(B, X)"],
    "X = A.pop()": ["A.append(X)"],
    "A.forward(B)": ["A.backward(B)"],
    "A.left(B)": ["A.right(B)"],
    "A.right(B)": ["A.left(B)"],
    "A.set_queen(B, C)": ["A.remove_queen(B, C)"],
    "A[B], C[D] = ...": ["THIS"],  # a swap
    "A += B; A |= B": ["A -= B", "A = A[:-len(B)]"],
    "A -= B": ["A += B"],
}


def state_edits(listing: Listing) -> Iterator[Edit]:
    """Yield the edits to `listing` that change what one call leaves for another."""
    for block in listing.blocks:
        yield from _undos(listing, block)
    for function in listing.functions:
        rules = [_scopes, _defaults, _resets, _memos, _marks]
        if function.name in listing.recursive:
            rules.append(_repeats)
        yield from (edit for rule in rules for edit in rule(listing, function))


def _undos(listing: Listing, block: list[ast.stmt]) -> Iterator[Edit]:
    """Yield edits that undo a change in `block` after a recursive call: each, and then all."""
    for at, call in enumerate(block):
        if isinstance(call, ast.FunctionDef) or not listing.recurses(call):
            continue
        choices = [(each, undos) for each in block[:at] if (undos := [*_inverses(listing, each)])]
        for choice, undos in choices:
            name = _changed_by(listing, choice)
            tries = [
                each for each in block[at + 1 :] if name and name == _changed_by(listing, each)
            ]
            for undo in undos:
                yield Edit("undo", 1.8, choice, _undone(listing, call, undo), name)
                for tried in tries:
                    yield Edit("wrong-undo", 2.4, tried, (listing.instead(tried, undo),), name)
        if len(choices) > 1:
            splices = _undone(listing, call, "\n".join(undos[0] for _, undos in choices[::-1]))
            yield Edit("undo", 2.2, choices[0][0], splices, _changed_by(listing, choices[0][0]))


def _undone(listing: Listing, call: ast.stmt, undo: str) -> tuple[Splice, ...]:
    """Return splices that put the code `undo` after the statement `call`. If `call` is a `return`,
    `undo` runs first, and only when the result is false.
    """
    if not isinstance(call, ast.Return) or call.value is None:
        return (listing.after(call, undo),)
    undo = undo.replace("\n", "\n    ")
    new = f"outcome = {listing.code(call.value)}\nif not outcome:\n    {undo}\nreturn outcome"
    return (listing.instead(call, new),)


def _inverses(listing: Listing, statement: ast.stmt, within_helper: bool = False) -> Iterator[str]:
    """Yield the statements that might undo `statement`, the likeliest first.

    A call of the program's own helper is looked into, unless this is already `within_helper`.
    """
    match statement:
        case ast.Expr(ast.Call() as call) if helper := listing.function_named(callee(call)):
            if within_helper:
                yield from rewritten(listing, statement, INVERSES)
            elif not listing.recurses(call):
                yield from _inverses_of_helper(listing, helper, call)
        case ast.Assign([ast.Subscript() | ast.Attribute(), *_] as targets, value):
            places = " = ".join(map(listing.code, targets))
            yield from (f"{places} = {blank}" for blank in BLANKS if blank != listing.code(value))
            yield f"del {listing.code(targets[0])}"
        case _ if isinstance(statement, ast.AugAssign) or not listing.recurses(statement):
            yield from rewritten(listing, statement, INVERSES)


def _inverses_of_helper(listing: Listing, helper: ast.FunctionDef, call: ast.Call) -> Iterator[str]:
    """Yield code that undoes, step by step, what `helper` does for `call`."""
    given = dict(zip(parameters(helper), map(listing.operand, call.args), strict=False))
    if isinstance(call.func, ast.Attribute):
        given["self"] = listing.operand(call.func.value)
    steps = [undos for each in helper.body[::-1] if (undos := [*_inverses(listing, each, True)])]
    for choice in range(max(map(len, steps), default=0)):
        text = "\n".join(undos[choice % len(undos)] for undos in steps)
        yield re.sub(r"(?<![.\w])\w+", lambda name: given.get(name[0], name[0]), text)


def _changed_by(listing: Listing, statement: ast.stmt) -> str:
    """Return what `statement` changes, such as "board" for `board[row][column] = 1`, or ""."""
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


def _scopes(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """Yield edits that add, remove or swap a `global` or `nonlocal` in `function`."""
    declarations = [each for each in function.body if isinstance(each, ast.Global | ast.Nonlocal)]
    declared = {name for declaration in declarations for name in declaration.names}
    outer = listing.function_of(function)
    for name, store in assigned(function).items():
        if name in listing.variables(function) and name not in {*declared, *parameters(function)}:
            is_enclosed = outer and name in [*parameters(outer), *assigned(outer)]
            new = f"{'nonlocal' if is_enclosed else 'global'} {name}"
            yield Edit("scope", 1.2, store, (listing.before(function.body[0], new),), name)
    for declaration in declarations:
        names = ", ".join(declaration.names)
        yield Edit("shared", 2.5, declaration, (listing.instead(declaration, "pass"),), names)
        if outer and isinstance(declaration, ast.Global):
            splices = (listing.instead(declaration, f"nonlocal {names}"),)
            yield Edit("wrong-scope", 1.2, declaration, splices, names)


def _defaults(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """Yield edits that make a default argument of `function` afresh, or pass it on."""
    names, calls = parameters(function), own_calls(function)
    for name, default in zip(names[::-1], function.args.defaults[::-1], strict=False):
        short = [call for call in calls if 0 < len(call.args) <= names.index(name)]
        without = [call for call in short if name not in [each.arg for each in call.keywords]]
        handed_on = tuple(listing.extended(call, f"{name}={name}") for call in without)
        if handed_on:
            yield Edit("not-passed", 2.5, without[0], handed_on, name)
        if isinstance(default, ast.List | ast.Dict | ast.Set) or callee(default) in MAKERS:
            new = f"if {name} is None:\n    {name} = {listing.code(default)}"
            made = (listing.instead(default, "None"), listing.before(function.body[0], new))
            yield Edit("default", 1.5, default, made + handed_on, name)
        if without and isinstance(getattr(default, "value", None), int):
            stepped = (listing.extended(call, f"{name}={name} + 1") for call in without)
            yield Edit("not-passed", 2.6, without[0], (*stepped,), name)


def own_calls(function: ast.FunctionDef) -> list[ast.Call]:
    """Return the calls that `function` makes of itself."""
    calls = (node for node in own_nodes(function) if isinstance(node, ast.Call))
    return [call for call in calls if callee(call) == function.name]


def _resets(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """Yield edits that have `function` reset a global or class variable when it starts."""
    for statement, holder in listing.parents.items() if function in listing.tree.body else ():
        match statement, holder:
            case ast.Assign([ast.Name(name)]), ast.ClassDef(owner):
                new = f"{owner}.{listing.code(statement)}"
            case ast.Assign([ast.Name(name)]), ast.Module():
                new = f"global {name}\n{listing.code(statement)}"
            case _:
                continue
        yield Edit("reset", 2.6, statement, _at_the_start(listing, function, new), name)


def _at_the_start(listing: Listing, function: ast.FunctionDef, new: str) -> tuple[Splice, ...]:
    """Return splices that run `new` only in the first call of `function`, through a wrapper."""
    if function.name not in listing.recursive:
        return (listing.before(function.body[0], new),)
    name, helper = function.name, f"{function.name}_helper"
    given = ", ".join(parameters(function)[: len(function.args.args) - len(function.args.defaults)])
    lines = [f"def {name}({given}):", *new.split("\n"), f"return {helper}({given})"]
    uses = re.finditer(rf"(?<![.\w]){name}(?=\()", listing.text)
    renamed = ((*use.span(), helper) for use in uses)
    return (*renamed, listing.after(function, "\n    ".join(lines)))


def _memos(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """Yield edits that drop the cache of `function`, store its result, or widen its memo's key."""
    for decorator in function.decorator_list:
        start, end = listing.span(decorator)
        yield Edit("cache", 2.8, decorator, ((start - 1, end, ""),), listing.code(decorator))
    last = function.body[-1]
    for test in fits_beside(listing, "A in B; A not in B", last):
        key, table = test.text("A"), test.text("B")
        entries = fits_beside(listing, "A[B]", last)
        keys = [each.holes["B"] for each in entries if each.is_spelt(A=table, B=key.strip("()"))]
        if not keys:
            continue
        if isinstance(last, ast.Return) and last.value:
            kept = f"{table}.setdefault({key}, {listing.operand(last.value)})"
            yield Edit("unstored", 4, last, listing.around(last.value, kept), table)
        definitions = (each for each in fits_beside(listing, "X = A", last) if each.is_spelt(X=key))
        blamed = next(definitions, test)
        old = (
            blamed.text("A").removeprefix("(").removesuffix(")" * blamed.text("A").startswith("("))
        )
        names = [name for name in parameters(function) if name not in (table, *old.split(", "))]
        hashable = [f"tuple({name})" if name in listing.collections else name for name in names]
        for extra in dict.fromkeys([*names, *hashable, ", ".join(names), ", ".join(hashable)]):
            places = [blamed.holes["A"], *(keys if blamed is test else ())]
            splices = (listing.instead(each, f"{old}, {extra}") for each in places)
            yield Edit("memo-key", 1.4, blamed.node, (*splices,), table)


def _marks(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """Yield edits that add an item to a collection which `function` tests for it."""
    for test in fits_beside(listing, "A in X; A not in X", function.body[0]):
        branch = listing.statement_of(test.node)
        if isinstance(branch, ast.If) and not listing.is_elif(branch):
            is_refusal = fit(listing, "A in X", test.node)
            for new in (*test.fill("X.add(A)"), *test.fill("X.append(A)")):
                inside, after = listing.before(branch.body[0], new), listing.after(branch, new)
                yield Edit(
                    "unmarked", 4, branch, (after if is_refusal else inside,), test.text("X")
                )


def _repeats(listing: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    """Yield edits that spare `function` repeated work: one call for two, or a shared memo."""
    for first, second in pairwise(own_calls(function)):
        if (text := listing.code(first)) == listing.code(second):
            splices = listing.instead(first, f"once := {text}"), listing.instead(second, "once")
            yield Edit("twice", 4, first, splices, text)
    for statement in function.body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Dict()):
                above = listing.before(function, listing.code(statement))
                yield listing.moved("own-memo", 4, statement, above, name)
    cached = (listing.before(function, "@__import__('functools').cache"),)
    yield Edit("no-memo", 4.5, function, cached, function.name)
