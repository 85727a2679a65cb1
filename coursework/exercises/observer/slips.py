"""Slips that show in the source of a function.

None of them fails an answer. They only help to explain one that gives a wrong result.
"""

import ast
from collections.abc import Collection, Iterator
from itertools import pairwise
from types import UnionType

Found = tuple[ast.stmt, str] | None  # a statement at fault, and the variable concerned

CHOOSING = ("append", "add", "insert", "remove", "discard", "pop", "set_", "place", "put", "mark")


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


# Slips in a loop that makes a recursive call for each choice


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


# What a statement calls, names and changes, as far as its source can tell


def blocks(node: ast.AST, in_loop: bool) -> Iterator[tuple[list[ast.stmt], bool]]:
    """Each block of statements, and whether a loop repeats it. Inner functions are left out."""
    in_loop = in_loop or isinstance(node, ast.For | ast.While)
    for field in ("body", "orelse"):
        block = getattr(node, field, [])
        yield block, in_loop
        for statement in block:
            if not isinstance(statement, ast.FunctionDef):
                yield from blocks(statement, in_loop)


def chosen(statement: ast.stmt, in_loop: bool) -> str | None:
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


def changes(statements: list[ast.stmt], holder: str, recursive: Collection[str]) -> bool:
    """Whether any of the statements changes `holder`, other than by a recursive call."""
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


def callee(node: ast.AST) -> str | None:
    """The name of the function or method, if the node is a call."""
    match node:
        case ast.Call(ast.Name(name)) | ast.Call(ast.Attribute(attr=name)):
            return name
    return None


def has_call(code: ast.AST, names: Collection[str]) -> bool:
    """Whether one of the named functions is called anywhere in the code."""
    return any(callee(node) in names for node in ast.walk(code))


def names_in(code: ast.AST) -> Iterator[ast.Name]:
    """Each use of a variable."""
    return (node for node in ast.walk(code) if isinstance(node, ast.Name))


def names_read(code: ast.AST) -> set[str]:
    """The variables whose values the code uses."""
    return {node.id for node in names_in(code) if isinstance(node.ctx, ast.Load)}


def _holder(node: ast.expr) -> str:
    """`board` for `board[row][column]`."""
    return _holder(node.value) if isinstance(node, ast.Subscript) else ast.unparse(node)


def _is_copy(node: ast.expr) -> bool:
    is_slice = isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)
    return is_slice or isinstance(node, ast.Call | ast.List | ast.BinOp)
