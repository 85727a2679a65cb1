"""Reading the syntax tree of a student's code."""

import ast
import warnings
from collections.abc import Iterator
from types import UnionType


def parsed(source: str) -> ast.Module:
    """Return the syntax tree of `source` without warnings, or an empty one if it does not parse."""
    try:
        with warnings.catch_warnings(action="ignore"):  # Python gave them when it compiled this
            return ast.parse(source)
    except SyntaxError:  # a lambda in mid-line, or a file that has changed since it was loaded
        return ast.Module([], [])


def own_nodes(
    code: ast.AST, inner: type | UnionType = ast.FunctionDef | ast.ClassDef
) -> Iterator[ast.AST]:
    """Yield the nodes of `code` in source order, skipping any subtree of the types `inner`."""
    waiting = [code]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed([n for n in ast.iter_child_nodes(node) if not isinstance(n, inner)])
