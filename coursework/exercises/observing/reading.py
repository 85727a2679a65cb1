"""Slips that show in the source of a function.

None of them fails an answer. They only help to explain one that gives a wrong result.
"""

import ast
from collections.abc import Collection, Iterator
from itertools import pairwise

CHOOSING = ("append", "add", "insert", "remove", "discard", "pop", "set_", "place", "put", "mark")


def dropped_call(function: ast.FunctionDef, names: Collection[str]) -> ast.stmt | None:
    """A statement that calls one of the named functions, and makes no use of the result."""
    read = {node.id for node in _names(function) if isinstance(node.ctx, ast.Load)}
    read.update(_outer_names(function))
    for statement in ast.walk(function):
        match statement:
            case ast.Expr(value) if _callee(_last_operand(value)) in names:
                return statement
            case ast.Assign([ast.Name(name)], value) if _callee(value) in names:
                if name not in read:
                    return statement
    return None


def lasting_choice(
    function: ast.FunctionDef, names: Collection[str]
) -> tuple[ast.stmt, str] | None:
    """A change to something shared that precedes a recursive call, with none to follow the call."""
    for block, in_loop in _blocks(function, in_loop=False):
        calls = [at for at, statement in enumerate(block) if _calls(statement, names)]
        for at, statement in enumerate(block[: max(calls, default=0)]):
            changed = None if at in calls else _chosen(statement, in_loop)
            next_call = min(call for call in calls if call > at)
            is_shared = changed and not _is_assigned(function, changed, before=statement.lineno)
            if changed and is_shared and not _changes(block[next_call:], changed, names):
                return statement, changed
    return None


def overwritten_result(
    function: ast.FunctionDef, names: Collection[str]
) -> tuple[ast.stmt, str] | None:
    """A call's result, put in a variable that all the calls share just before another call."""
    for block, _ in _blocks(function, in_loop=False):
        for statement, following in pairwise(block):
            match statement:
                case ast.Assign([target], value) if _callee(value) in names:
                    variable = ast.unparse(target)
                    is_shared = variable in _outer_names(function) or variable.startswith("self.")
                    if is_shared and _calls(following, names):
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
    stored = {node for node in _names(function) if isinstance(node.ctx, ast.Store)}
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


def _blocks(node: ast.AST, in_loop: bool) -> Iterator[tuple[list[ast.stmt], bool]]:
    in_loop = in_loop or isinstance(node, ast.For | ast.While)
    for field in ("body", "orelse"):
        block = getattr(node, field, [])
        yield block, in_loop
        for statement in block:
            if not isinstance(statement, ast.FunctionDef):
                yield from _blocks(statement, in_loop)


def _chosen(statement: ast.stmt, in_loop: bool) -> str | None:
    """What the statement changes, if it looks like a choice and not like saving a result."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(holder, method), arguments)) if method.startswith(
            CHOOSING
        ):
            # Outside a loop, adding to a set marks a place as visited, which may rightly last.
            is_step = method == "append" and not any(map(_is_copy, arguments))
            return _holder(holder) if in_loop or is_step else None
        case ast.Expr(ast.Call(ast.Name(helper), [ast.Name(holder_name), *_])) if in_loop:
            return holder_name if helper.startswith(CHOOSING) else None
        case ast.Assign([ast.Subscript() as target, *_], ast.Constant()) if in_loop:
            return _holder(target)
        case ast.AugAssign(target, value=ast.List() | ast.Set()) if in_loop:
            return _holder(target)
        case ast.Assign([ast.Tuple([ast.Subscript() as target, ast.Subscript()])]):  # a swap
            return _holder(target)
    return None


def _changes(statements: list[ast.stmt], holder: str, recursive: Collection[str]) -> bool:
    for node in (node for statement in statements for node in ast.walk(statement)):
        match node:
            case (
                ast.Expr(ast.Call(ast.Attribute(target)))
                | ast.Call(ast.Attribute(target, "pop"))
                | ast.AugAssign(target)
                | ast.Subscript(target, ctx=ast.Store() | ast.Del())
            ) if _holder(target) == holder:
                return True
            case ast.Expr(ast.Call(ast.Name(helper), [ast.Name(first), *_])) if first == holder:
                if helper not in recursive and helper != "print":
                    return True
    return False


def _holder(node: ast.expr) -> str:
    """`board` for `board[row][column]`."""
    return _holder(node.value) if isinstance(node, ast.Subscript) else ast.unparse(node)


def _is_copy(node: ast.expr) -> bool:
    is_slice = isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)
    return is_slice or isinstance(node, ast.Call | ast.List | ast.BinOp)


def _last_operand(node: ast.expr) -> ast.expr:
    return node.values[-1] if isinstance(node, ast.BoolOp) else node


def _callee(node: ast.AST) -> str | None:
    match node:
        case ast.Call(ast.Name(name)) | ast.Call(ast.Attribute(attr=name)):
            return name
    return None


def _calls(statement: ast.stmt, names: Collection[str]) -> bool:
    return any(_callee(node) in names for node in ast.walk(statement))


def _names(function: ast.FunctionDef) -> Iterator[ast.Name]:
    return (node for node in ast.walk(function) if isinstance(node, ast.Name))
