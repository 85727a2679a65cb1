"""What a statement calls, names and changes, as far as its source can tell."""

import ast
from collections.abc import Collection, Iterator

Found = tuple[ast.stmt, str] | None  # a statement at fault, and the variable concerned

CHOOSING = ("append", "add", "insert", "remove", "discard", "pop", "set_", "place", "put", "mark")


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
