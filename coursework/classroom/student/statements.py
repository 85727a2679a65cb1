"""A notebook's code as top-level statements, each with the names that it sets and uses."""

import ast
import dis
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType
from typing import cast

from coursework.classroom.student.notebooks import Cell

PYTHON_CELL_MAGIC = re.compile(r"\A\s*%%(time|timeit|capture|prun)\b.*")
LOOKS_DEFINED = re.compile(r"^\s*(?:def|class)\s+(\w+)|^(\w+)\s*=(?!=)", re.MULTILINE)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Statement:
    cell: int
    line: int
    text: str
    defines: frozenset[str]  # given a new meaning, as by `def f` or `memo = {}`
    changes: frozenset[str] = frozenset()  # built upon, as by `memo[0] = 1` or `f = cache(f)`
    uses: frozenset[str] = frozenset()
    is_import: bool = False
    error: str = ""  # set when this stands for a whole cell that Python cannot read

    @property
    def is_future(self) -> bool:
        return self.is_import and self.text.startswith("from __future__")


def statements_of(cell: Cell) -> list[Statement]:
    """The statements of a code cell, without its magics.

    >>> first, second = statements_of(Cell(1, True, "size = 2 * unit\\nsize += 1", ""))
    >>> set(first.defines), set(first.uses), set(second.changes)
    ({'size'}, {'unit'}, {'size'})
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            source, tree = _parsed(cell.source)
            lines = source.encode().splitlines(keepends=True)
            return [_statement(cell.number, node, lines) for node in tree.body]
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return [_broken(cell, error)]


def _parsed(source: str) -> tuple[str, ast.Module]:
    try:
        tree = ast.parse(source)
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager

        # Each magic becomes a call that sets no name, and so no answer ever needs it.
        source = TransformerManager().transform_cell(PYTHON_CELL_MAGIC.sub("pass", source))
        tree = ast.parse(source)
    _compiled(source)  # some mistakes, such as a `return` outside its function, show only now
    return source, tree


def _compiled(source: str) -> CodeType:
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    return cast(CodeType, compile(source, "<cell>", "exec", flags, dont_inherit=True))


def _broken(cell: Cell, error: Exception) -> Statement:
    names = frozenset(first or second for first, second in LOOKS_DEFINED.findall(cell.source))
    problem = "it is too deeply nested, or not text"
    if isinstance(error, SyntaxError):
        problem = f"{error.msg}, on line {error.lineno or 1}"
    message = f"Python cannot read cell {cell.number}: {problem}."
    return Statement(cell.number, 1, cell.source, names, error=message)


def _statement(cell: int, node: ast.stmt, lines: list[bytes]) -> Statement:
    text = _text_of(node, lines)
    # The bytecode says what is set. From Python 3.12, the symbol table would add the variables
    # of comprehensions.
    steps = list(dis.get_instructions(_compiled(text)))
    bound = {step.argval for step in steps if step.opname in ("STORE_NAME", "STORE_GLOBAL")}
    is_import = any(step.opname == "IMPORT_NAME" for step in steps)
    used = set(_global_names(symtable.symtable(text, "<cell>", "exec")))
    changed = set() if isinstance(node, DEFINITIONS) else set(_changed_names(node))
    if isinstance(node, ast.Assign | ast.AnnAssign):
        changed |= bound & used
    return Statement(
        cell,
        node.lineno,
        text,
        defines=frozenset(bound - changed),
        changes=frozenset(changed),
        uses=frozenset(used),
        is_import=is_import,
    )


def _text_of(node: ast.stmt, lines: list[bytes]) -> str:
    """The statement as it was typed, with its decorators. Columns count bytes."""
    first = node.lineno
    if isinstance(node, DEFINITIONS) and node.decorator_list:
        first = node.decorator_list[0].lineno
        while not lines[first - 1].startswith(b"@"):
            first -= 1
    own = lines[first - 1 : node.end_lineno]
    own[-1] = own[-1][: node.end_col_offset]
    own[0] = own[0][node.col_offset :]
    return b"".join(own).decode()


def _global_names(scope: symtable.SymbolTable) -> Iterator[str]:
    for symbol in scope.get_symbols():
        if symbol.is_declared_global() or (symbol.is_global() and symbol.is_referenced()):
            yield symbol.get_name()
    for inner in scope.get_children():
        yield from _global_names(inner)


def _changed_names(node: ast.stmt) -> Iterator[str]:
    """The `x` of each `x += 1`, `x[key] = value`, `x.field = value` and `x.method()`."""
    for part in ast.walk(node):
        match part:
            case (
                ast.AugAssign(target=owner)
                | ast.Subscript(value=owner, ctx=ast.Store())
                | ast.Attribute(value=owner, ctx=ast.Store())
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=owner)))
            ):
                while isinstance(owner, ast.Subscript | ast.Attribute):
                    owner = owner.value
                if isinstance(owner, ast.Name):
                    yield owner.id
