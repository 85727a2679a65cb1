"""The one rule that finds an answer in a notebook, for the marker and for `verify` alike.

An answer is the last definition of its name above the question's check cell, or else the first
one below. The names that it uses are looked for in its own cell first, and then in the same way.
Only the statements that set those names are run: the imports, and then the rest in their order.
"""

import ast
import builtins
import dis
import re
import symtable
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import CodeType
from typing import cast

from coursework.classroom.student.notebook import (
    SETUP_CALL,
    Cell,
    Notebook,
    UnreadableError,
    read_notebook,
)
from coursework.classroom.student.questions import PosedQuestion

PYTHON_CELL_MAGIC = re.compile(r"\A\s*%%(time|timeit|capture|prun)\b.*")
LOOKS_DEFINED = re.compile(r"^\s*(?:def|class)\s+(\w+)|^(\w+)\s*=(?!=)", re.MULTILINE)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
ID_NAME = "STUDENT_ID"
MAX_ID = 100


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


@dataclass(frozen=True)
class Answer:
    program: str = ""  # all that the marker runs, or "" if the answer is missing
    cells: tuple[int, ...] = ()
    error: str = ""
    note: str = ""


class Code:
    """The code of one notebook."""

    def __init__(self, notebook: Notebook) -> None:
        self.cells = [cell for cell in notebook.cells if cell.is_code]
        statements = [found for cell in self.cells for found in statements_of(cell)]
        # The set-up holds the answers to the visible checks, so it never goes to the sandbox.
        self.statements = [found for found in statements if not SETUP_CALL.search(found.text)]
        self._setting: dict[str, list[Statement]] = {}
        for statement in self.statements:
            for name in statement.defines | statement.changes:
                self._setting.setdefault(name, []).append(statement)

    def definitions(self, name: str) -> list[Statement]:
        return [found for found in self._setting.get(name, []) if name in found.defines]

    def check_cell(self, question: str) -> int | None:
        """The number of the last cell that checks the question."""
        call = _check_call(question)
        return max((cell.number for cell in self.cells if call.search(cell.source)), default=None)

    def answer_name(self, question: PosedQuestion) -> str:
        """The name that was asked for or, if that is untouched, the last one given to `check`."""
        call = _check_call(question.name)
        checked = [name for cell in self.cells for name in call.findall(cell.source)]
        names = [question.answer_name, *reversed(checked)]
        return next((name for name in names if self._edited(name, question)), names[0])

    def _edited(self, name: str, question: PosedQuestion) -> list[Statement]:
        return [each for each in self.definitions(name) if not question.starter.endswith(each.text)]

    def typed_id(self) -> str:
        """The last id that is not blank, as `plain_id` spells it."""
        typed = [plain_id(_constant(statement)) for statement in self.definitions(ID_NAME)]
        return next(filter(None, reversed(typed)), "")

    def answer(self, question: PosedQuestion) -> Answer:
        """The question's answer with all that it needs. An untouched starter is the last resort."""
        name = self.answer_name(question)
        definitions = self.definitions(name)
        if not definitions:
            return Answer()
        edited = self._edited(name, question)
        attempts = _readable(edited) or edited or definitions
        check = self.check_cell(question.name) or self.cells[-1].number
        chosen = _nearest(attempts, check)
        needed = self._needed(name, chosen, check)
        rivals = sorted({found.cell for found in attempts})
        listed = ", ".join(map(str, rivals))
        note = f"{name} is defined in cells {listed}: the one in cell {chosen.cell} counts."
        renaming = [] if name == question.answer_name else [f"{question.answer_name} = {name}"]
        return Answer(
            program="\n\n".join([statement.text for statement in needed] + renaming) + "\n",
            cells=tuple(sorted({statement.cell for statement in needed})),
            error=next((statement.error for statement in needed if statement.error), ""),
            note=note if len(rivals) > 1 else "",
        )

    def _needed(self, name: str, answer: Statement, check: int) -> list[Statement]:
        needed = set(self._with_changes(name, answer, check))
        seen = {name}
        waiting = [used for statement in needed for used in statement.uses]
        while waiting:
            used = waiting.pop()
            if used not in seen:
                seen.add(used)
                found = self._providing(used, answer.cell, check)
                needed.update(found)
                waiting.extend(more for statement in found for more in statement.uses)
        future = [found for found in self.statements if found.is_future]
        in_order = [found for found in self.statements if found in needed and not found.is_future]
        return future + sorted(in_order, key=lambda statement: not statement.is_import)

    def _providing(self, name: str, home: int, check: int) -> list[Statement]:
        definitions = self.definitions(name)
        if hasattr(builtins, name):
            # A scratch `sum = 0`, below or broken, is not what the check saw.
            definitions = [found for found in _readable(definitions) if found.cell <= check]
        if definitions:
            at_home = [found for found in definitions if found.cell == home]
            definition = _nearest(at_home or _readable(definitions) or definitions, check)
            return self._with_changes(name, definition, check)
        if hasattr(builtins, name):
            return []
        return [found for found in self.statements if found.is_import and found.text.endswith("*")]

    def _with_changes(self, name: str, definition: Statement, check: int) -> list[Statement]:
        """A definition, and what builds on it before the check or the next definition."""
        found = [definition]
        setting = self._setting[name]
        for later in setting[setting.index(definition) + 1 :]:
            if definition.is_import or name in later.defines:
                break
            if later.cell <= max(check, definition.cell):
                found.append(later)
        return found


def _check_call(question: str) -> re.Pattern[str]:
    """Finds a call of `check` on the question, and captures the name that it is given, if any."""
    opening = rf"""^[^#\n]*\bcheck\(\s*["']{re.escape(question)}["']"""
    return re.compile(rf"{opening}(?:\s*,\s*(\w+)\s*\))?", re.MULTILINE)


def id_typed_in(read: Callable[[], bytes]) -> str:
    """The id in the file that `read` gives, or "" if it has none or is no notebook."""
    try:
        return Code(read_notebook(read())).typed_id()
    except UnreadableError:
        return ""


def _constant(statement: Statement) -> object:
    """The string or number that a statement assigns, or else the empty string."""
    match [] if statement.error else ast.parse(statement.text).body:
        case [ast.Assign(value=value) | ast.AnnAssign(value=value)]:
            if isinstance(value, ast.Constant) and len(statement.text) < 2 * MAX_ID:
                return value.value or ""
    return ""


def _readable(statements: list[Statement]) -> list[Statement]:
    return [found for found in statements if not found.error]


def _nearest(definitions: list[Statement], check: int) -> Statement:
    above = [found for found in definitions if found.cell <= check]
    if above:
        return above[-1]
    return [found for found in definitions if found.cell == definitions[0].cell][-1]


def plain_id(typed: object) -> str:
    """An id without its case, its spaces, or the leading zeros that a spreadsheet would drop.

    >>> plain_id(" S1234 567\\u200b"), plain_id(42), plain_id("0042")
    ('s1234567', '42', '42')
    """
    text = unicodedata.normalize("NFKC", str(typed)[:MAX_ID]).casefold()
    text = "".join(letter for letter in text if letter.isprintable() and not letter.isspace())
    return str(int(text)) if text.isdecimal() else text
