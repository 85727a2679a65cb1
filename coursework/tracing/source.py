"""What is known of code before it runs: its statements, its names and who wrote it."""

import ast
import dis
import inspect
import linecache
import os
import site
import sys
import sysconfig
import textwrap
import tokenize
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from types import CodeType
from typing import Any

from coursework.support.syntax import parsed

Statement = ast.stmt | ast.ExceptHandler | ast.match_case
LOOPS = (ast.For, ast.While)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
MAX_LINES = 300
HAS_SILENT_JUMPS = sys.version_info < (3, 12)  # there, `while True: pass` reports no lines
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
BINDING = ("STORE_FAST", "STORE_DEREF", "DELETE_FAST", "DELETE_DEREF")


class Routine:
    """One function. Lines are numbered as in its file or cell.

    Versions of Python disagree on the lines that they report within a statement, so the
    recorder works in whole statements, each known by its first line.
    """

    def __init__(self, code: CodeType, lines: tuple[str, ...]) -> None:
        self.code = code
        self.name = code.co_name.strip("<>")
        self.first_line = code.co_firstlineno
        self._source = lines  # empty if it cannot be found
        self.parameters = _parameters(code)  # each with what comes before its value in a call
        self.free_names = code.co_freevars
        self.is_generator = bool(code.co_flags & inspect.CO_GENERATOR)
        self.own_names = {*code.co_varnames, *code.co_cellvars}
        self.variable_names = sorted({*self.own_names, *self.free_names})
        # Whether a new frame's variables are just the parameters, in the order of the `def`.
        self.has_only_parameters = not self.free_names and not any(self.parameters.values())
        self._read_bytecode()
        self.definition = _definition(lines, code)
        self.heading = self.definition.lineno if self.definition else self.first_line
        self.statements: dict[int, Statement] = {}  # by first line
        self.starts: dict[int, int] = {}  # the first line of the statement on each line
        self.one_line_loops: set[int] = set()
        self.return_lines: set[int] = set()  # those with a `return`, perhaps after a condition
        for statement in statements_in(self.definition) if self.definition else ():
            self._add(statement)
        listing = self._listing()
        self.lines = tuple(listing.values())
        self.reported = {line or 0 for _, _, line in code.co_lines()}  # the lines of its events
        every = {0, self.heading, *self.statements, *self.reported}
        self.shown_lines = {line: max(line - self.first_line + 1, 0) for line in every}
        self.shown_lines |= {line: place for place, line in enumerate(listing, start=1)}

    def _read_bytecode(self) -> None:
        own, *nested = [list(dis.get_instructions(code)) for code in nested_codes(self.code)]
        inner = [step for instructions in nested for step in instructions]
        self.instructions = own
        named = _operands(own + inner, "LOAD_GLOBAL", "STORE_GLOBAL") - {*self.variable_names}
        is_courses = origin_of_file(self.code.co_filename) is Origin.COURSE
        self.global_names = [] if is_courses else sorted(named)  # the course's are constants
        self.rebinds_globals = bool(_operands(own + inner, "STORE_GLOBAL", "DELETE_GLOBAL"))
        rebound = _operands(inner, "STORE_DEREF", "DELETE_DEREF")  # with `nonlocal`
        self.shared_names = tuple(sorted(rebound.intersection(self.code.co_cellvars)))
        self.imports = bool(_operands(own, "IMPORT_NAME"))
        self.entry = min(_offsets(own, "RESUME"))
        self.returns = _offsets(own, "RETURN_VALUE", "RETURN_CONST")
        self.yields = _offsets(own, "YIELD_VALUE", "RESUME")  # 3.13 reports the one after it
        jumps = (step for step in own if step.opname == "JUMP_BACKWARD" and HAS_SILENT_JUMPS)
        self.silent_jumps = {jump.offset for jump in jumps if jump.argval == jump.offset}

    def _add(self, statement: Statement) -> None:
        first, last = head_of(statement)
        start = self.starts.get(first, first)
        self.statements.setdefault(start, statement)
        for line in range(first, last + 1):
            self.starts.setdefault(line, start)
        if isinstance(statement, ast.Return):
            self.return_lines.add(start)
        fits_one_line = isinstance(statement, LOOPS) and statement.body[0].lineno == first
        if fits_one_line and not any(isinstance(n, COMPREHENSIONS) for n in ast.walk(statement)):
            self.one_line_loops.add(first)

    def start_of(self, statement: Statement) -> int:
        """The line that the statement is known by."""
        return self.starts[head_of(statement)[0]]

    def is_in_loop(self, line: int, start: int) -> bool:
        """Whether the line is within the loop that starts there. Without source, it may be."""
        loop = self.statements.get(start)
        return not isinstance(loop, LOOPS) or start <= line <= (loop.end_lineno or line)

    def bound_by(self, start: int) -> tuple[str, ...]:
        """The variables that may be rebound while the statement on that line runs."""
        return tuple(sorted({*self._bound[start], *self._bound[None]}))

    @cached_property
    def _bound(self) -> dict[int | None, set[str]]:
        """By each statement, and under None by any: in a call, or as a handler tidies up."""
        bound: dict[int | None, set[str]] = defaultdict(set)
        bound[None] = {*self.free_names, *self.shared_names}
        for step in self.instructions:
            if step.opname.startswith(BINDING):
                line = step.positions.lineno if step.positions else None
                start = self.starts.get(line, line) if line else None
                bound[start].update(step.argval if type(step.argval) is tuple else [step.argval])
        return bound

    def mentions(self, other: "Routine") -> bool:
        """Whether it names the other function."""
        return other.name in (*self.code.co_names, *self.free_names, *self.global_names)

    @cached_property
    def comprehension_names(self) -> set[str]:
        """Since Python 3.12, these are among a frame's variables while a comprehension runs."""
        targets = (node.target for node in self.nodes if isinstance(node, ast.comprehension))
        return set().union(*map(names_in, targets))

    @cached_property
    def tidies_up(self) -> bool:
        """Whether more lines may run after a `return`, for a `with` or a `finally`."""
        return any(type(node) is ast.With or getattr(node, "finalbody", ()) for node in self.nodes)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.definition)) if self.definition else []

    def shown_line(self, line: int) -> int:
        """The line's number in the player, which counts from the function's first line."""
        return self.shown_lines.get(line, 0)

    def text_of(self, node: ast.expr) -> str:
        """An expression as it was typed, or "" if it takes several lines."""
        if node.lineno != node.end_lineno:
            return ""
        line = self._source[node.lineno - self.first_line]
        return line.encode()[node.col_offset : node.end_col_offset].decode()

    def _listing(self) -> dict[int, str]:
        """The lines that the player shows: no margin, `@taught` or rest of a long docstring."""
        unindented = textwrap.dedent("\n".join(self._source)).split("\n") if self._source else []
        lines = dict(enumerate(unindented[:MAX_LINES], start=self.first_line))
        definition = self.definition
        if definition is None:
            return lines
        for decorator in definition.decorator_list:
            if self.text_of(decorator).startswith("taught("):
                del lines[decorator.lineno]
        docstring = definition.body[0]
        first, last = docstring.lineno, docstring.end_lineno or 0
        if ast.get_docstring(definition) and last in lines:
            has_words = [n for n in range(first, last) if any(map(str.isalnum, lines[n]))]
            gaps = (n for n in range(min(has_words, default=last), last) if not lines[n].strip())
            if gap := next(gaps, 0):  # the first paragraph is enough
                lines[gap - 1] += lines[last][-3:]
                lines = {n: text for n, text in lines.items() if not gap <= n <= last}
        return lines


def routine_of(code: CodeType, namespace: dict[str, Any]) -> Routine:
    """The routine for a code object whose global variables are `namespace`."""
    rest = linecache.getlines(code.co_filename, namespace)[code.co_firstlineno - 1 :]
    return _routine(code, code.co_filename, "".join(rest))


@lru_cache(maxsize=512)
def _routine(code: CodeType, filename: str, rest: str) -> Routine:
    """Equal code objects may come from different files, so the name is part of the key."""
    try:
        block = inspect.getblock([line + "\n" for line in rest.split("\n")]) if rest else []
    except (tokenize.TokenError, SyntaxError):  # the file has changed since it was loaded
        block = []
    return Routine(code, tuple(line.rstrip() for line in block))


def head_of(statement: Statement) -> tuple[int, int]:
    """The first and last lines of a statement, without the block that it governs."""
    if isinstance(statement, ast.match_case):
        last_part = statement.guard or statement.pattern
        return statement.pattern.lineno, last_part.end_lineno or last_part.lineno
    if isinstance(statement, DEFINITIONS):
        decorators = [decorator.lineno for decorator in statement.decorator_list]
        return min([statement.lineno, *decorators]), statement.end_lineno or statement.lineno
    parts = [part for part in ast.iter_child_nodes(statement) if not isinstance(part, Statement)]
    if not hasattr(statement, "body") and not isinstance(statement, ast.Match):
        return statement.lineno, statement.end_lineno or statement.lineno
    ends = [getattr(node, "end_lineno", 0) for part in parts for node in ast.walk(part)]
    return statement.lineno, max([statement.lineno, *ends])


def _definition(lines: tuple[str, ...], code: CodeType) -> ast.FunctionDef | None:
    """The syntax tree of a `def`; None for a lambda, or without source."""
    source = "\n".join(lines)
    is_indented = source[:1].isspace()
    module = parsed("if True:\n" + source if is_indented else source)
    ast.increment_lineno(module, code.co_firstlineno - 1 - is_indented)
    functions = (node for node in ast.walk(module) if isinstance(node, ast.FunctionDef))
    return next((node for node in functions if node.name == code.co_name), None)


def names_in(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def statements_in(parent: ast.AST) -> Iterator[Statement]:
    """The statements in order, leaving out the insides of inner functions and classes."""
    for child in ast.iter_child_nodes(parent):
        if isinstance(child, Statement):
            yield child
            if not isinstance(child, DEFINITIONS):
                yield from statements_in(child)


def _parameters(code: CodeType) -> dict[str, str]:
    names, star, double_star = inspect.getargs(code)
    signs = dict.fromkeys(names[: code.co_argcount], "")
    if star:
        signs[star] = "*"
    signs |= {name: f"{name}=" for name in names[code.co_argcount :]}
    if double_star:
        signs[double_star] = "**"
    return signs


def _operands(instructions: list[dis.Instruction], *operations: str) -> set[str]:
    return {step.argval for step in instructions if step.opname in operations}


def _offsets(instructions: list[dis.Instruction], *operations: str) -> set[int]:
    return {step.offset for step in instructions if step.opname in operations}


def nested_codes(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_codes(constant)


def global_names(code: CodeType) -> list[str]:
    """The global variables that the code, or any inside it, reads or assigns.

    >>> global_names((lambda items: [abs(item) for item in sorted(items)]).__code__)
    ['sorted', 'abs']
    """
    steps = (step for inner in nested_codes(code) for step in dis.get_instructions(inner))
    names = (step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "STORE_GLOBAL"))
    return list(dict.fromkeys(names))


class Origin(Enum):
    STUDENT = "student"
    COURSE = "course"
    LIBRARY = "library"


def _as_prefix(folder: str | Path) -> str:
    return os.path.normcase(f"{folder}{os.sep}")


@cache
def _library_folders() -> tuple[str, ...]:
    """Windows lists the whole prefix as a folder of packages, and Pyodide has none for the user."""
    folders = [sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()]
    installed = [folder for folder in folders if folder and Path(folder) != Path(sys.prefix)]
    return tuple(map(_as_prefix, installed))


@cache
def origin_of_file(filename: str) -> Origin:
    """Code belongs to the student unless it lies where Python or a package is installed."""
    path = os.path.normcase(filename)
    if path.startswith(_as_prefix(Path(__file__).parents[1])):
        return Origin.COURSE
    if path.startswith(("<frozen ", *_library_folders())):
        return Origin.LIBRARY
    return Origin.STUDENT


def origin_of_class(cls: type) -> Origin:
    """Who wrote the class.

    >>> origin_of_class(Path), origin_of_class(Origin)
    (<Origin.LIBRARY: 'library'>, <Origin.COURSE: 'course'>)
    """
    if cls.__module__ == "__main__":
        return Origin.STUDENT
    if cls.__module__ in sys.builtin_module_names:
        return Origin.LIBRARY
    filename = getattr(sys.modules.get(cls.__module__), "__file__", None)
    return origin_of_file(filename or "")


def code_of(function: object) -> CodeType | None:
    """The code behind a function, method, cache or partial; None for a built-in."""
    while isinstance(function, partial):
        function = function.func
    code = getattr(inspect.unwrap(function), "__code__", None) if callable(function) else None
    return code if isinstance(code, CodeType) else None
