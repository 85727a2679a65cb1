"""What is known of code before it runs: its statements and names, and whether it is shown."""

import ast
import dis
import functools
import inspect
import linecache
import os
import site
import sys
import sysconfig
import textwrap
import tokenize
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property, lru_cache
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from coursework.pictures import is_taught

Statement = ast.stmt | ast.ExceptHandler | ast.match_case
LOOPS = (ast.For, ast.While)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
MAX_LINES = 300
HAS_SILENT_JUMPS = sys.version_info < (3, 12)  # there, `while True: pass` reports no lines
MUTATING_METHODS = frozenset(
    "add append appendleft clear difference_update discard extend extendleft insert "  # noqa: SIM905
    "intersection_update move_to_end pop popitem popleft remove reverse rotate setdefault sort "
    "symmetric_difference_update update __delattr__ __delitem__ __iadd__ __iand__ __imul__ "
    "__init__ __ior__ __isub__ __ixor__ __setattr__ __setitem__".split()
)
MUTATING_FUNCTIONS = frozenset(  # each changes its first argument
    "delattr heapify heappop heappush heappushpop heapreplace insort insort_left "  # noqa: SIM905
    "insort_right setattr".split()
)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)

COMPREHENSION_NAMES = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
HARMLESS_MODULES = ("fractions", "numbers", "abc", "enum")
# Calling one of these would shut the kernel down, or close its input.
EXIT_FUNCTIONS = ("ExitAutocall.__call__", "ZMQExitAutocall.__call__", "Quitter.__call__")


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
        self.own_names = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
        is_courses = origin_of_file(code.co_filename) is Origin.COURSE  # its globals are constants
        self.global_names = () if is_courses else sorted({*global_names(code)} - self.own_names)
        self.rebinds_globals = bool(_assigned(nested_codes(code), "GLOBAL"))
        self.free_names = code.co_freevars
        inner = list(nested_codes(code))[1:]
        self.shared_names = _assigned(inner, "DEREF") & {*code.co_cellvars}  # with `nonlocal`
        self.is_generator = bool(code.co_flags & inspect.CO_GENERATOR)
        self.silent_jumps = _silent_jumps(code)
        self.definition = _definition(lines, code)
        self.heading = self.definition.lineno if self.definition else self.first_line
        self.shown_line = cache(self._shown_line)
        self.statements: dict[int, Statement] = {}  # by first line
        self.starts: dict[int, int] = {}  # the first line of the statement on each line
        self.one_line_loops: set[int] = set()
        for statement in statements_in(self.definition) if self.definition else ():
            self._add(statement)

    def _add(self, statement: Statement) -> None:
        first, last = head_of(statement)
        start = self.starts.get(first, first)
        self.statements.setdefault(start, statement)
        for line in range(first, last + 1):
            self.starts.setdefault(line, start)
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

    def bind(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        """The arguments of a call, by name."""
        if len(args) == self.code.co_argcount == len(self.parameters):
            return dict(zip(self.parameters, args, strict=True))
        bound = _signature(function).bind(*args, **kwargs)
        bound.apply_defaults()
        return bound.arguments

    def mentions(self, other: "Routine") -> bool:
        """Whether it names the other function."""
        return other.name in (*self.code.co_names, *self.free_names, *self.global_names)

    @cached_property
    def comprehension_names(self) -> set[str]:
        """Since Python 3.12, these are among a frame's variables while a comprehension runs."""
        targets = (node.target for node in self._nodes if isinstance(node, ast.comprehension))
        return {n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)}

    @cached_property
    def hides_changes(self) -> bool:
        """Whether it hands on a way to change an object, as `map(found.append, items)` does."""
        called = {node.func for node in self._nodes if isinstance(node, ast.Call)}
        uncalled = [node for node in self._nodes if node not in called]
        attributes = {node.attr for node in uncalled if isinstance(node, ast.Attribute)}
        names = {node.id for node in uncalled if isinstance(node, ast.Name)}
        return bool(
            attributes & MUTATING_METHODS
            or (attributes | names) & MUTATING_FUNCTIONS
            or {"__dict__", "vars"}.intersection(self.code.co_names)
        )

    @cached_property
    def tidies_up(self) -> bool:
        """Whether more lines may run after a `return`, for a `with` or a `finally`."""
        return any(type(node) is ast.With or getattr(node, "finalbody", ()) for node in self._nodes)

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.definition)) if self.definition else []

    def _shown_line(self, line: int) -> int:
        """The line's number in the player, which counts from the function's first line."""
        return self._shown_lines.get(line) or max(line - self.first_line + 1, 0)

    def text_of(self, node: ast.expr) -> str:
        """An expression as it was typed, or "" if it takes several lines."""
        if node.lineno != node.end_lineno:
            return ""
        line = self._source[node.lineno - self.first_line]
        return line.encode()[node.col_offset : node.end_col_offset].decode()

    @cached_property
    def lines(self) -> tuple[str, ...]:
        """The lines that the player shows: no margin, `@taught` or rest of a long docstring."""
        return tuple(self._listing.values())

    @cached_property
    def _listing(self) -> dict[int, str]:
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

    @cached_property
    def _shown_lines(self) -> dict[int, int]:
        return {line: place for place, line in enumerate(self._listing, start=1)}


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
    try:
        with warnings.catch_warnings(action="ignore"):  # Python gave them when it compiled this
            module = ast.parse("if True:\n" + source if is_indented else source)
    except SyntaxError:
        return None
    ast.increment_lineno(module, code.co_firstlineno - 1 - is_indented)
    functions = (node for node in ast.walk(module) if isinstance(node, ast.FunctionDef))
    return next((node for node in functions if node.name == code.co_name), None)


def statements_in(parent: ast.AST) -> Iterator[Statement]:
    """The statements in order, leaving out the insides of inner functions and classes."""
    for child in ast.iter_child_nodes(parent):
        if isinstance(child, Statement):
            yield child
            if not isinstance(child, DEFINITIONS):
                yield from statements_in(child)


def _silent_jumps(code: CodeType) -> set[int]:
    """The offsets of the jumps to themselves that Python does not report."""
    if not HAS_SILENT_JUMPS:
        return set()
    jumps = (step for step in dis.get_instructions(code) if step.opname == "JUMP_BACKWARD")
    return {jump.offset for jump in jumps if jump.argval == jump.offset}


def _parameters(code: CodeType) -> dict[str, str]:
    names, star, double_star = inspect.getargs(code)
    signs = dict.fromkeys(names[: code.co_argcount], "")
    if star:
        signs[star] = "*"
    signs |= {name: f"{name}=" for name in names[code.co_argcount :]}
    if double_star:
        signs[double_star] = "**"
    return signs


def _assigned(codes: Iterable[CodeType], scope: str) -> set[str]:
    """The names in that scope, as bytecode calls it, which are assigned or deleted."""
    steps = (step for code in codes for step in dis.get_instructions(code))
    return {step.argval for step in steps if step.opname in (f"STORE_{scope}", f"DELETE_{scope}")}


def is_definition(value: object) -> bool:
    """Whether the value is a function, class or module, and so no data to watch."""
    return callable(value) or type(value) is ModuleType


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


class Hidden(Enum):
    """Why a frame is not shown."""

    INLINE = "part of a shown function's statement, such as a comprehension"
    COURSE = "the course's code"
    LIBRARY = "a library's code, or the recorder's own"
    HARMLESS = "a library's code that changes no object that is already known"
    CACHE = "the stand-in for a cache"
    IMPORT = "the start of an import"
    EXIT = "exit() or quit()"


class Selection:
    """Shows the traced function and the student's code; in a course function, what is taught."""

    def __init__(self, function: object) -> None:
        self._target = code_of(function)
        filename = self._target.co_filename if self._target else ""
        self._shows_taught = origin_of_file(filename) is Origin.COURSE
        # By id, since a code object is slow to hash. The list keeps each id in use.
        self.roles: dict[int, Routine | Hidden] = {}
        self._codes: list[CodeType] = []

    def new_role(self, frame: FrameType) -> Routine | Hidden:
        """The routine to show for code that is not yet in `roles`, or the reason to hide it."""
        role = self.roles[id(frame.f_code)] = self._decide(frame)
        self._codes.append(frame.f_code)
        return role

    def is_watched(self, frame: FrameType) -> bool:
        """Whether the frame was met during this run, and is shown or part of one that is."""
        role = self.roles.get(id(frame.f_code))
        return role is Hidden.INLINE or isinstance(role, Routine)

    def routine_behind(self, function: Any) -> Routine:
        """The routine of a cached function, which may never have run."""
        code = function.__code__
        if not isinstance(role := self.roles.get(id(code)), Routine):
            role = self.roles[id(code)] = routine_of(code, function.__globals__)
            self._codes.append(code)
        return role

    def _decide(self, frame: FrameType) -> Routine | Hidden:
        code = frame.f_code
        if code in visible_cache.__code__.co_consts:
            return Hidden.CACHE
        if _is_generated(frame) or frame.f_globals.get("__name__") in HARMLESS_MODULES:
            return Hidden.HARMLESS
        origin = origin_of_file(code.co_filename)
        if code.co_qualname in EXIT_FUNCTIONS:
            return Hidden.EXIT
        if code.co_name == "_find_and_load" and origin is Origin.LIBRARY:
            return Hidden.IMPORT
        if origin is Origin.STUDENT or self._is_chosen(code):
            is_function = code.co_flags & inspect.CO_OPTIMIZED  # not a module or a class body
            if is_function and code.co_name not in COMPREHENSION_NAMES:
                return routine_of(code, frame.f_globals)
            return Hidden.INLINE
        is_recorder = frame.f_globals.get("__package__") == __package__
        return Hidden.COURSE if origin is Origin.COURSE and not is_recorder else Hidden.LIBRARY

    def _is_chosen(self, code: CodeType) -> bool:
        if code is self._target or (self._shows_taught and is_taught(code)):
            return True
        target = self._target
        if target is None or code.co_filename != target.co_filename or code.co_name == "<lambda>":
            return False
        return code.co_qualname.startswith(f"{target.co_qualname}.<locals>.")


def _is_generated(frame: FrameType) -> bool:
    """Dataclasses and named tuples write methods at run time; nobody has read those."""
    code = frame.f_code
    is_named_tuple = str(frame.f_globals.get("__name__")).startswith("namedtuple_")
    return code.co_filename == "<string>" and (
        is_named_tuple or code.co_qualname.startswith("__create_fn__")
    )


def visible_cache(cached: Any) -> Any:
    """A stand-in for a student's `functools.cache`, whose hits would run no Python to be seen."""
    function = cached.__wrapped__
    code = getattr(function, "__code__", None)
    if code is None or origin_of_file(code.co_filename) is not Origin.STUDENT:
        return cached

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        return cached(*args, **kwargs)

    functools.update_wrapper(stand_in, cached)
    vars(stand_in).update(
        cache_info=cached.cache_info, cache_clear=cached.cache_clear, __wrapped__=function
    )
    return stand_in


def restore_cache(cached: Any) -> None:
    """Let a cached function call itself directly again, and not by way of its stand-in."""
    function = cached.__wrapped__

    def is_stand_in(value: object) -> bool:
        return type(value) is FunctionType and vars(value).get("cache_info") == cached.cache_info

    if is_stand_in(function.__globals__.get(function.__name__)):
        function.__globals__[function.__name__] = cached
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # the cell is empty
            if is_stand_in(cell.cell_contents):
                cell.cell_contents = cached


@functools.lru_cache(maxsize=8)
def _signature(function: Any) -> inspect.Signature:
    return inspect.signature(function, follow_wrapped=False)


def code_of(function: object) -> CodeType | None:
    """The code behind a function, method, cache or partial; None for a built-in."""
    while isinstance(function, functools.partial):
        function = function.func
    code = getattr(inspect.unwrap(function), "__code__", None) if callable(function) else None
    return code if isinstance(code, CodeType) else None
