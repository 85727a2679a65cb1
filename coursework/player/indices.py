"""Which variables a program uses as indices, read from its source.

Values cannot tell: a `depth` of 1 equals the index 1. So `i` counts as an index of `items` only if
the code has `items[i]`, or if an index is computed from it, as `middle` is from `low` and `high`.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from coursework.player.frames import Source
from coursework.support import reached_from
from coursework.support.syntax import parsed


class IndexUse(NamedTuple):
    """A variable that indexes a container: its columns if `is_column`, and otherwise its rows."""

    container: str  # the name of its variable or attribute
    variable: str
    is_column: bool = False


class Indices:
    """The indices in some `sources`.

    >>> lines = ["def f(g, u, depth):", "    for v in g[u]:", "        f(g, v, depth + 1)"]
    >>> indices = Indices([Source("f", [], lines)])
    >>> [use.variable for use in indices.uses], indices.graphs
    (['u', 'v'], {'g'})
    """

    def __init__(self, sources: Iterable[Source]) -> None:
        self._direct: set[IndexUse] = set()
        self._origins: dict[str, set[str]] = defaultdict(set)  # what each name is computed from
        self._neighbours: set[IndexUse] = set()  # `v` in `for v in g[u]`
        self._followed: set[str] = set()  # names that go on to be looked up, or into a recursion
        self.assigned: set[str] = set()  # `i` in `items[i] = 0`
        for source in sources:
            for node in ast.walk(parsed("\n".join(source.lines))):
                self._read(node, source.name)
                if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
                    self.assigned.update(map(_last_name, ast.walk(node.slice)))
        followed = self._followed | {use.variable for use in self._direct}
        neighbours = {use for use in self._neighbours if use.variable in followed}
        self.graphs = {use.container for use in neighbours}  # the names of adjacency lists
        self.uses = sorted(
            {
                use._replace(variable=name)
                for use in self._direct | neighbours
                for name in reached_from([use.variable], self._origins)
            }
        )

    def _read(self, node: ast.AST, function: str) -> None:
        """Record what the syntax `node`, in the function named `function`, shows about indices."""
        match node:
            case ast.Subscript(ast.Subscript(table), index):
                self._add(table, index, is_column=True)
            case ast.Subscript(table, ast.Tuple([row, column])):
                self._add(table, row)
                self._add(table, column, is_column=True)
            case ast.Subscript(table, index) | ast.Call(ast.Attribute(table, "get"), [index, *_]):
                self._add(table, index)
            case ast.Assign([ast.Name(name)], value):
                self._origins[name] |= _terms(value)
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [start, stop, *_])):
                self._origins[name] |= _terms(start) | _terms(stop) if _terms(start) else set()
            case ast.For(target, items) | ast.comprehension(target, items):
                for inner in ast.walk(items):
                    self._read_neighbours(target, inner)
            case ast.Compare(value, [ast.In() | ast.NotIn()]):
                self._followed |= _terms(value)
            case ast.Call(callee, arguments) if _last_name(callee) == function:
                self._followed.update(map(_last_name, arguments))

    def _read_neighbours(self, target: ast.expr, items: ast.AST) -> None:
        """Record the loop variables in `target` as vertices, if `items` is like `graph[vertex]`."""
        match items:
            case ast.Subscript(table, ast.Name()) | ast.Call(ast.Attribute(table, "get")):
                names = map(_last_name, ast.walk(target))
                self._neighbours.update(IndexUse(_last_name(table), name) for name in names if name)

    def _add(self, table: ast.expr, index: ast.expr | None, is_column: bool = False) -> None:
        """Record the variable in `index` as an index of `table`, or of its columns if
        `is_column`."""
        match index:
            case ast.Name(name) | ast.BinOp(ast.Name(name), ast.Add() | ast.Sub()):
                self._direct.add(IndexUse(_last_name(table), name, is_column))
            case ast.Slice(start, stop):
                self._add(table, start, is_column)
                self._add(table, stop, is_column)


def _terms(value: ast.expr) -> set[str]:
    """Return the variables that `value` is computed from by arithmetic alone."""
    if isinstance(value, ast.BinOp):
        return _terms(value.left) | _terms(value.right)
    return {value.id} if isinstance(value, ast.Name) else set()


def _last_name(node: ast.AST) -> str:
    """Return the last name in `node`: "edges" for `edges` or `self.edges`, and "" for other
    code.
    """
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")
