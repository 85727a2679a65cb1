"""Classic slips that can be read from an answer's code, such as `==` where `=` was meant.

Each sentence is true of the code whether or not the slip does harm. A card shows one only if the
failing run executes its line.
"""

import ast
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from coursework.exercises.mutation.listing import Code, Listing, assigned, callee, parameters
from coursework.exercises.mutation.patterns import fit, fits_beside

GIVE_NONE = "A.append(B); A.extend(B); A.insert(B, C); A.remove(B); A.add(B); A.sort(); A.reverse()"
METHODS = ("pop", "copy", "sort", "reverse", "lower", "upper", "strip", "split", "penup", "pendown")
METHODS_OF_TEXT = re.compile("is(alpha|digit|alnum|lower|upper|numeric|space)")
# Those that make a new value and change nothing, so that a call of one is no use as a statement.
PURE = ("sorted", "reversed", "max", "min", "sum", "replace", "strip", "lower", "upper", "join")
UNDOS = r"\.(pop|remove|discard|clear)\(|\[[^]]*:[^]]*\] = | -= "
NEXT, RETURN, BREAK, CONTINUE = "next", "return", "break", "continue"


class Slip(NamedTuple):
    """A mistake in the code at `node`, with its diagnosis and a sentence for the student."""

    node: Code
    code: str
    message: str


def find_slips(listing: Listing) -> Iterator[Slip]:
    """Yield the slips in `listing` that need no knowledge of the task."""
    for node in listing.expressions:
        yield from _in_expression(listing, node)
    for statement in (each for block in listing.blocks for each in block):
        yield from _in_statement(listing, statement)
        if isinstance(statement, ast.For):
            yield from _in_loop(listing, statement)


def _in_expression(listing: Listing, node: ast.expr) -> Iterator[Slip]:
    """Yield the slips in the expression `node` of `listing`, such as a method that is never
    called."""
    parent, text = listing.parents[node], f"`{listing.code(node)}`"
    match node:
        case ast.BoolOp(ast.Or(), [ast.Compare(_, [ast.Eq() | ast.NotEq() | ast.In()]), *others]):
            for other in others:
                if isinstance(other, ast.Constant) and other.value and other.value is not True:
                    lone = f"`{listing.code(other)}` stands alone after `or`"
                    yield Slip(node, "wrong-step", f"{lone}, so {text} always counts as true.")
        case ast.Attribute(_, name) if name in METHODS or METHODS_OF_TEXT.fullmatch(name):
            is_handed_on = isinstance(parent, ast.keyword | ast.Assign) or callee(parent) in (
                ("map", "filter")
            )
            if not is_handed_on and f".{name} = " not in listing.text:
                yield Slip(node, "wrong-step", f"{text} has no brackets, so it is never called.")
        case ast.Name(name) if isinstance(parent, ast.Expr) and listing.function_named(name):
            yield Slip(node, "wrong-step", f"{text} has no brackets, so it is never called.")
        case ast.Call() if callee(node) == "Turtle" and listing.function_of(node):
            message = "makes a new turtle. Its lines are not drawn by the turtle that is given."
            yield Slip(node, "wrong-step", f"{text} {message}")
        case ast.Call() if fit(listing, GIVE_NONE, node) and not listing.recurses(node.func):
            is_own = listing.function_named(callee(node))
            if not is_own and not isinstance(parent, ast.Expr | ast.BoolOp | ast.ListComp):
                message = "makes its change in place, and its own value is `None`."
                yield Slip(node, "result-dropped", f"{text} {message}")


def _in_statement(listing: Listing, node: ast.stmt) -> Iterator[Slip]:
    """Yield the slips in the statement `node` of `listing`, such as a value that nothing uses."""
    match node:
        case ast.Expr(ast.Compare(_, [ast.Eq()])):
            message = "`==` only compares, so this line changes nothing. To assign, use `=`."
            yield Slip(node, "wrong-step", message)
        case ast.Expr(value) if isinstance(value, ast.BinOp | ast.Name) or callee(value) in PURE:
            if not listing.function_named(callee(value)):
                message = "works out a value, but nothing uses it."
                yield Slip(node, "result-dropped", f"`{listing.code(value)}` {message}")
        case ast.Expr(value) if function := listing.function_named(callee(value)):
            if listing.is_in_generator(function.body[0]):
                message = "makes a generator, but nothing takes its items, so it never runs."
                yield Slip(node, "result-dropped", f"`{listing.code(value)}` {message}")
        case ast.AugAssign(ast.Name(name), _, ast.Constant()) | ast.Assign([ast.Name(name)]):
            if name in parameters(listing.function_of(node)) and _ends_call(listing, node):
                message = "changes only this call's own variable. The caller never sees the change."
                yield Slip(node, "result-dropped", f"Assigning to `{name}` {message}")
        case ast.Return() if later := listing.following(node):
            unreached = listing.lines[later[0].lineno - 1].strip()
            message = f"This `return` ends the call, so `{unreached}` below it never runs."
            yield from [Slip(node, "wrong-step", message)] * (unreached not in ("...", "pass"))


def _in_loop(listing: Listing, loop: ast.For) -> Iterator[Slip]:
    """Yield a slip if `loop` always returns in its first round, or removes items from its own
    list."""
    if exits(loop.body) == {RETURN}:
        returns = (each for each in ast.walk(loop) if isinstance(each, ast.Return | ast.Raise))
        message = "Every path through the loop's body returns, so it never has a second turn."
        yield Slip(max(returns, key=lambda each: each.lineno), "wrong-step", message)
    for match in fits_beside(listing, "X.remove(A); X.pop(A)", loop):
        if match.is_spelt(X=listing.code(loop.iter)) and loop in listing.ancestors(match.node):
            message = "takes an item out of the list that the loop runs over, so it skips the next."
            yield Slip(match.node, "wrong-step", f"`{listing.code(match.node)}` {message}")


def _ends_call(listing: Listing, statement: ast.stmt) -> bool:
    """Tell whether a bare `return`, or the end of the function, comes straight after
    `statement`.
    """
    if later := listing.following(statement):
        return isinstance(later[0], ast.Return) and later[0].value is None
    holder = listing.parents[statement]
    while isinstance(holder, ast.If) and listing.is_elif(holder):
        holder = listing.parents[holder]
    if isinstance(holder, ast.If):
        return _ends_call(listing, holder)
    return isinstance(holder, ast.FunctionDef)


def missing_undos(listing: Listing, adders: str) -> Iterator[Slip]:
    """Yield each choice that is added before a recursive call, and never removed.

    `adders` is a pattern for adding the choice `A` to the collection `X`.
    """
    for statement in (each for block in listing.blocks for each in block):
        match = isinstance(statement, ast.Expr) and fit(listing, adders, statement.value)
        if match and any(map(listing.recurses, listing.following(statement))):
            name, choice = match.text("X"), match.text("A")
            is_copy = re.search(r"\[:]|copy|(list|tuple|join)\(|\+ \[", choice)
            is_solution = is_copy or listing.recurses(statement) or choice in listing.collections
            is_new = name in assigned(
                listing.loop_of(statement) or listing.function_of(statement) or statement
            )
            is_undone = re.search(rf"\b{name}({UNDOS})|del {name}\b", listing.text)
            if not (is_solution or is_new or is_undone):
                message = "before the recursive call, and nothing takes it out again."
                yield Slip(statement, "missing-undo", f"This adds to `{name}` {message}")


def exits(
    block: list[ast.stmt], is_dead_end: Callable[[ast.AST], bool] = lambda _: False
) -> set[str]:
    """Return the ways to leave `block`, along the paths on which no code `is_dead_end`.

    >>> sorted(exits(ast.parse("if done: return 1\\nelif skip: continue").body))
    ['continue', 'next', 'return']
    """
    ways = {NEXT}
    for statement in block:
        if NEXT in ways:
            ways = ways - {NEXT} | _exits_of(statement, is_dead_end)
    return ways


def _exits_of(statement: ast.stmt, is_dead_end: Callable[[ast.AST], bool]) -> set[str]:
    """Return the ways to leave `statement`, such as "next" or "return", along the paths on which no
    code `is_dead_end`.
    """
    match statement:
        case ast.If(head) | ast.While(head) | ast.For(_, head) if is_dead_end(head):
            return set()
        case ast.If(_, body, orelse):
            return exits(body, is_dead_end) | exits(orelse, is_dead_end)
        case ast.For(_, ast.Tuple([_, *_]) | ast.List([_, *_]), body) if not exits(
            body, is_dead_end
        ):
            return set()
        case _ if hasattr(statement, "body") or isinstance(statement, ast.Match):
            return {NEXT, RETURN} if not isinstance(statement, ast.FunctionDef) else {NEXT}
    ways = {ast.Return: RETURN, ast.Raise: RETURN, ast.Break: BREAK, ast.Continue: CONTINUE}
    return set() if is_dead_end(statement) else {ways.get(type(statement), NEXT)}


def always_recurses(function: ast.FunctionDef) -> bool:
    """Tell whether every path through `function` calls it again, so that it can never return."""

    def surely_calls(node: ast.AST) -> bool:
        match node:
            case ast.Call(ast.Name(name)) if name == function.name:
                return True
            case ast.BoolOp(_, [first, *_]) | ast.IfExp(first) | ast.Compare(first, [_, _, *_]):
                return surely_calls(first)
            case ast.Lambda():
                return False
        generators = getattr(node, "generators", None)
        return any(
            map(surely_calls, [generators[0].iter] if generators else ast.iter_child_nodes(node))
        )

    return not exits(function.body, surely_calls)


def lacks_base_case(listing: Listing, function: ast.FunctionDef) -> bool:
    """Tell whether `function` recurses, and has no branch that answers a problem directly."""
    first = listing.first_step(function)
    code = [node for node in listing.beside(first) if node.lineno >= first.lineno]
    calls = [node.lineno for node in code if callee(node) == function.name]
    for node in code if calls else ():
        match node:
            case ast.If(_, body, orelse) if listing.loop_of(node):
                # It may see that a choice is the last, and report that in place of a call.
                branches = [ast.Module(each, []) for each in (body, orelse)]
                direct = (each for each in branches if not listing.recurses(each))
                if node.lineno < min(calls) and any(map(_reports, chain(*map(ast.walk, direct)))):
                    return False
            case ast.BoolOp(_, [test, *_]) if "[" not in listing.code(test):
                return False
            case ast.If() | ast.IfExp() | ast.Try() | ast.Match() | ast.While():
                return False
            case _ if node.lineno < min(calls) and _reports(node) and not listing.loop_of(node):
                return False
    return bool(calls)


def _reports(node: ast.AST) -> bool:
    """Tell whether `node` returns, yields, counts or stores something."""
    is_result = isinstance(node, ast.Return | ast.Yield | ast.AugAssign)
    return is_result or callee(node) in ("append", "add")
