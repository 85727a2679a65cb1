"""Slips that show in the source of a function.

None of them fails an answer. They only help to explain one that gives a wrong result.
"""

import ast
from collections.abc import Collection
from itertools import pairwise

from coursework.exercises.observing.statements import (
    Found,
    blocks,
    callee,
    changes,
    chosen,
    has_call,
    names_in,
    names_read,
)


def dropped_call(function: ast.FunctionDef, names: Collection[str]) -> ast.stmt | None:
    """A statement that calls one of the named functions, and makes no use of the result."""
    read = names_read(function) | _outer_names(function)
    for statement in ast.walk(function):
        match statement:
            case ast.Expr(value) if callee(_last_operand(value)) in names:
                return statement
            case ast.Assign([ast.Name(name)], value) if callee(value) in names:
                if name not in read:
                    return statement
    return None


def lasting_choice(function: ast.FunctionDef, names: Collection[str]) -> Found:
    """A change to something shared that precedes a recursive call, with none to follow the call."""
    for block, in_loop in blocks(function, in_loop=False):
        calls = [at for at, statement in enumerate(block) if has_call(statement, names)]
        for at, statement in enumerate(block[: max(calls, default=0)]):
            changed = None if at in calls else chosen(statement, in_loop)
            next_call = min(call for call in calls if call > at)
            is_shared = changed and not _is_assigned(function, changed, before=statement.lineno)
            if changed and is_shared and not changes(block[next_call:], changed, names):
                return statement, changed
    return None


def overwritten_result(function: ast.FunctionDef, names: Collection[str]) -> Found:
    """A call's result, put in a variable that all the calls share just before another call."""
    for block, _ in blocks(function, in_loop=False):
        for statement, following in pairwise(block):
            match statement:
                case ast.Assign([target], value) if callee(value) in names:
                    variable = ast.unparse(target)
                    is_shared = variable in _outer_names(function) or variable.startswith("self.")
                    if is_shared and has_call(following, names):
                        return statement, variable
    return None


def repeated_row(function: ast.FunctionDef) -> ast.expr | None:
    """A grid made as `[[0] * n] * n`, whose rows are all one list."""
    for node in ast.walk(function):
        match node:
            case ast.BinOp(ast.List([ast.List() | ast.BinOp(ast.List())]), ast.Mult()):
                return node
    return None


def _is_assigned(function: ast.FunctionDef, holder: str, before: int) -> bool:
    """Whether the call has made this variable for itself, by then."""
    variable = holder.partition(".")[0]
    stored = {node for node in names_in(function) if isinstance(node.ctx, ast.Store)}
    for node in ast.walk(function):
        if _fills_in_default(node, variable):
            stored.difference_update(ast.walk(node))
    return any(node.id == variable and node.lineno < before for node in stored)


def _fills_in_default(node: ast.AST, variable: str) -> bool:
    """Only the first call makes the list in `if rows is None: rows = []`; the rest share it."""
    match node:
        case ast.If(test) | ast.Assign(value=ast.IfExp(test)):
            return ast.unparse(test) in (f"{variable} is None", f"{variable} == None")
        case ast.Assign(value=ast.BoolOp(ast.Or(), [ast.Name(name), _])):
            return name == variable
    return False


def _outer_names(function: ast.FunctionDef) -> set[str]:
    outer = (node for node in ast.walk(function) if isinstance(node, ast.Global | ast.Nonlocal))
    return {name for declaration in outer for name in declaration.names}


def _last_operand(node: ast.expr) -> ast.expr:
    return node.values[-1] if isinstance(node, ast.BoolOp) else node
