"""The playground's Python: running a pasted program, writing its player, and making a program.

The page calls `run` in a sandbox that it then throws away. It calls `player_html` and
`program_for` in another, where the program never runs.
"""

import ast
import linecache
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from symtable import SymbolTable, symtable
from typing import Any

from coursework.player import Player
from coursework.tracing import TracedRun, trace

FILENAME = "<playground>"


class _WatchCalls(ast.NodeTransformer):
    """Rewrite each `f(x)` that is outside every definition as `__watch__(f)(x)`."""

    def visit(self, node: ast.AST) -> ast.AST:
        """Return `node` with each call `f(x)` outside definitions rewritten as
        `__watch__(f)(x)`."""
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda):
            return node
        self.generic_visit(node)
        if isinstance(node, ast.Call):
            node.func = ast.Call(ast.Name("__watch__", ast.Load()), [node.func], [])
        return node


def run(code: str) -> str:
    """Run `code` like a notebook's cell, and return the recording to show as JSON, or "".

    That is the player that the last line gives. If it gives none, it is the program's last call
    to one of its own functions. Errors, and any other value of the last line, are printed.

    >>> Player.from_json(run("def double(n): return 2 * n\\nprint(double(4))"))
    8
    <Player of double(4): returned 8, after 1 call>
    """
    latest: list[Any] = [None]  # a run, a player, or a card that may have one

    def call_traced(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        latest[0] = traced = trace(function, *args, **kwargs)
        print(traced.output, end="")
        if traced.error is not None:
            raise SystemExit  # the player explains the error
        return iter(traced.result) if traced.is_lazy else traced.result

    def watch(function: Any) -> Any:
        is_own = getattr(function, "__module__", "") == "__main__" and type(function) is not type
        return partial(call_traced, function) if is_own else function

    try:
        value = _evaluate(code, {"__name__": "__main__", "__watch__": watch, "input": _no_input})
        if isinstance(value, TracedRun | Player) or hasattr(value, "player"):
            latest[0] = getattr(value, "player", value)
        if value is not None and value is not latest[0]:
            print(repr(value))
    except SystemExit:
        pass
    except Exception as error:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [frame for frame in report.stack if frame.filename == FILENAME]
        print(*report.format(), sep="", end="")
    player = latest[0].show() if isinstance(latest[0], TracedRun) else latest[0]
    return str(player.frames.to_json()) if isinstance(player, Player) else ""


def _no_input(prompt: object = "") -> str:
    """Raise an error in place of `input(prompt)`, since a program here has no keyboard."""
    raise EOFError("The playground cannot ask for input. Write the value in the program.")


def _evaluate(code: str, namespace: dict[str, Any]) -> Any:
    """Run `code` in `namespace`, and return the value of its last line if that is an expression."""
    linecache.cache[FILENAME] = (len(code), None, f"{code}\n".splitlines(True), FILENAME)
    tree: Any = ast.fix_missing_locations(_WatchCalls().visit(ast.parse(code, FILENAME)))
    last = tree.body.pop().value if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, FILENAME, "exec"), namespace)
    return last and eval(compile(ast.Expression(last), FILENAME, "eval"), namespace)


def player_html(recording: str) -> str:
    """Return the player for `recording`, which is JSON that need not be trusted."""
    return Player.from_json(recording).html


def program_for(cells: Sequence[str]) -> str:
    """Return the last of a notebook's `cells`, after the earlier ones that it needs.

    A cell is needed if it is the latest to define a name that a needed cell uses. Its last line is
    left out if that only shows a value.

    >>> print(program_for(["a = 1", "b = 2", "a = 3\\na + b", "print(a)"]))
    a = 3
    <BLANKLINE>
    <BLANKLINE>
    print(a)
    """
    sources, tables = {}, {}
    for index, cell in enumerate(cells):
        with suppress(SyntaxError, IndexError):  # an unfinished or empty cell defines nothing
            last = ast.parse(cell).body[-1]
            is_shown = isinstance(last, ast.Expr) and not last.col_offset and index < len(cells) - 1
            source = "\n".join(cell.split("\n")[: last.lineno - 1]) if is_shown else cell
            tables[index], sources[index] = symtable(source, FILENAME, "exec"), source.strip()
    homes = {
        symbol.get_name(): index
        for index, table in tables.items()
        for symbol in table.get_symbols()
        if symbol.is_assigned() or symbol.is_imported()
    }
    needed = [at for at in sources if at == len(cells) - 1 or "import *" in sources[at]]
    for index in needed:  # which grows as it is read
        needed += {homes[name] for name in _globals_used(tables[index]) & {*homes}} - {*needed}
    return "\n\n\n".join(sources[index] for index in sorted(needed)) or cells[-1]


def _globals_used(table: SymbolTable) -> set[str]:
    """Return the global names that are read in the scope of `table`, or in a scope inside it."""
    symbols = (each for each in table.get_symbols() if each.is_global() and each.is_referenced())
    return {each.get_name() for each in symbols}.union(*map(_globals_used, table.get_children()))
