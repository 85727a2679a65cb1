"""Slips in a loop that makes a recursive call for each choice, as its source shows them."""

import ast
from collections.abc import Collection, Iterator
from itertools import pairwise
from types import UnionType

from coursework.exercises.observing.statements import Found, changes, chosen, has_call, names_read


def early_return(function: ast.FunctionDef, names: Collection[str]) -> Found:
    """A `return` that ends a loop's first turn, whatever happened in it."""
    for loop in _recursive_loops(function, names):
        if isinstance(loop.body[-1], ast.Return) and not _within(loop, ast.Continue):
            return loop.body[-1], ""
    return None


def returned_call(function: ast.FunctionDef, names: Collection[str]) -> Found:
    """A loop's only recursive call, whose result is returned whether or not it succeeded."""
    for loop in _recursive_loops(function, names):
        callers = [each for each in _within(loop, ast.stmt) if _makes_call(each, names)]
        if len(callers) == 1 and isinstance(callers[0], ast.Return):
            return callers[0], ""
    return None


def replaced_result(function: ast.FunctionDef, names: Collection[str]) -> Found:
    """A call's result, put in a variable that the next turn overwrites before anything reads it."""
    for loop in _recursive_loops(function, names):
        read = names_read(loop)
        if _within(loop, ast.Break | ast.Return | ast.AugAssign):
            continue
        for statement in _within(loop, ast.Assign):
            match statement:
                case ast.Assign([ast.Name(name)]) if name not in read:
                    if has_call(statement, names):
                        return statement, name
    return None


def stray_undo(function: ast.FunctionDef, names: Collection[str]) -> Found:
    """An undo that stands after the `if` which makes the choice, and not inside it."""
    for loop in _recursive_loops(function, names):
        for choice, undo in pairwise(loop.body):
            match choice, undo:
                case ast.If(_, [first, *rest], []), ast.Expr(ast.Call(ast.Attribute(_, "pop"))):
                    changed = chosen(first, in_loop=True)
                    if changed and changes([undo], changed, names):
                        return None if changes(rest, changed, names) else (undo, changed)
    return None


SLIPS = {
    "early-return": early_return,
    "returned-call": returned_call,
    "replaced-result": replaced_result,
    "stray-undo": stray_undo,
}


def _recursive_loops(function: ast.FunctionDef, names: Collection[str]) -> Iterator[ast.For]:
    """The `for` loops with a recursive call in their bodies."""
    for node in ast.walk(function):
        if isinstance(node, ast.For) and any(has_call(each, names) for each in node.body):
            yield node


def _within(loop: ast.For, kind: type | UnionType) -> list[ast.stmt]:
    nodes = (node for statement in loop.body for node in ast.walk(statement))
    return [node for node in nodes if isinstance(node, ast.stmt) and isinstance(node, kind)]


def _makes_call(statement: ast.stmt, names: Collection[str]) -> bool:
    """Whether the call is in the statement's own line, and not just in a block below it."""
    parts = (part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr))
    return any(has_call(part, names) for part in parts)
