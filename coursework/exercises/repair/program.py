"""An answer as source that can be edited, and run apart from the student's own variables."""

import ast
import builtins
import io
import linecache
import pickle
import re
import symtable
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from types import CodeType, ModuleType
from typing import Any

from coursework.exercises.definition import run_cell
from coursework.exercises.mutation import Edit, Listing
from coursework.exercises.mutation.listing import assigned
from coursework.exercises.observer.state import Dependencies
from coursework.exercises.repair.namespace import STAND_INS, private_namespace
from coursework.exercises.repair.trial import Trial
from coursework.exercises.report import Quote
from coursework.support.syntax import parsed
from coursework.tracing import Origin, origin_of_class
from coursework.tracing.dispatch import is_generated

ASSIGNMENTS = (ast.Assign, ast.AnnAssign, ast.ClassDef)
CLUTTER = re.compile(r"__import__\('\w+'\)\.|(?: \+ 1 - 1| - 1 \+ 1)(?=[]:,)]|$)")
MAX_LINES = 150
MAX_DATA = 200_000  # bytes, for the variables that each trial gets a copy of
# Edited code may call whatever it names with any arguments, so it must name only what computes.
PURE_MODULES = {
    *("abc", "bisect", "builtins", "collections", "copy", "copyreg", "coursework", "dataclasses"),
    *("enum", "fractions", "functools", "heapq", "itertools", "math", "numbers", "operator"),
    *("re", "statistics", "string", "typing"),
}
IMPURE_BUILTINS = {"open", "exec", "__import__", "breakpoint", "help", "exit", "quit"}
IMPURE_PARTS = {"classroom", "cli", "exercises", "check", "hint", "quiz", "progress", "save"}


class UneditableError(Exception):
    """The answer has no source, is too long, or could reach beyond its own variables."""


class Program:
    """The definitions that an answer needs, gathered from whichever cells they are in.

    With `as_written`, its global variables start as those cells assign them, and so can be
    edited too. Otherwise they start as copies of what they hold now.
    """

    def __init__(self, answer: object, as_written: bool) -> None:
        self._as_written = as_written
        self._cells: dict[str, ast.Module] = {}
        self._files: dict[ast.stmt, str] = {}  # the statements taken, and where each is from
        self._variables: dict[str, Any] = {}
        self._shared: dict[str, Any] = {}  # modules, and classes without methods
        self._left: set[str] = set()  # the built-in names, and those that nothing defines
        data: dict[str, Any] = {}
        self._take_functions(answer)
        while missing := self._needed_names() - {*self._shared, *self._left, *data}:
            self._provide(min(missing), data)
        self._data = _pickled({name: data[name] for name in self._free_names() & data.keys()})
        self.listing = Listing(self._module())
        self._written: dict[ast.AST, tuple[ast.expr | ast.stmt, str]] = {
            twin: (own, self._files[original])
            for top, original in zip(
                self.listing.tree.body, self.listing.original.body, strict=True
            )
            for twin, own in zip(_code_nodes(top), _code_nodes(original), strict=True)
        }
        self.name = self._name_of(answer)
        _require_pure(self.listing)

    def trial(self, source: str) -> Trial:
        """A fresh start of this program, or of an edited form of it."""
        return Trial(source, self.name, self._shared | pickle.loads(self._data))

    def written(self, node: ast.expr | ast.stmt) -> tuple[ast.expr | ast.stmt, str]:
        """The student's own node for one of the listing, and the file or cell that it is in."""
        return self._written[node]

    def function(self, *made: Edit) -> Callable[..., Any]:
        """The answer with the edits made, for the recorder to run."""
        return self._define(made, private_namespace(self._shared | pickle.loads(self._data), {}))

    def dependencies(self, *made: Edit) -> Dependencies:
        """What the edited answer names. It is not called, so it may have the real modules."""
        namespace = {"__name__": "__main__", **self._shared, **pickle.loads(self._data)}
        return Dependencies(self._define(made, namespace))

    def _define(self, made: Sequence[Edit], namespace: dict[str, Any]) -> Callable[..., Any]:
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            answer: Callable[..., Any] = run_cell(self.listing.apply(*made), namespace)[self.name]
        return answer

    def quote(self, node: ast.expr | ast.stmt) -> Quote:
        """The line of the student's on which a node of the listing starts."""
        own, filename = self.written(node)
        function = self.listing.function_of(node)
        first = self.written(function)[0].lineno if isinstance(function, ast.stmt) else own.lineno
        quote = Quote.from_source(filename, own.lineno, first)
        assert quote is not None  # the listing was read from the same source
        return quote

    def change(self, edit: Edit, *others: Edit) -> tuple[str, str]:
        """The code before and after an edit, and any of the others that are on its line.

        A change within one line keeps the student's own layout.
        """
        alongside = [
            splice for other in others if other.line == edit.line for splice in other.splices
        ]
        edit = replace(edit, splices=(*edit.splices, *alongside))
        (own, filename), (start, end) = self.written(edit.node), self.listing.span(edit.node)
        is_within = all(start <= left and right <= end for left, right, _ in edit.splices)
        if not (isinstance(edit.node, ast.expr) and is_within and own.lineno == own.end_lineno):
            before, after = self.listing.difference(edit)
        else:
            line = linecache.getline(filename, own.lineno).encode()
            new = self.listing.replacement(edit).encode()
            before = line.decode().strip()
            after = (line[: own.col_offset] + new + line[own.end_col_offset :]).decode().strip()
        return before, CLUTTER.sub("", after).replace("[-1 - 1]", "[-2]")

    def _take_functions(self, value: object) -> None:
        for function in Dependencies(value).functions:
            code = function.__code__
            if is_generated(code, str(function.__globals__.get("__name__"))):
                continue
            closure = zip(code.co_freevars, function.__closure__ or (), strict=True)
            with suppress(ValueError):  # an empty cell
                self._variables |= {name: cell.cell_contents for name, cell in closure}
            self._variables = function.__globals__ | self._variables
            cell = self._cell(code.co_filename, function.__globals__)
            self._files[definition(cell, code)] = code.co_filename

    def _cell(self, filename: str, namespace: dict[str, Any]) -> ast.Module:
        if filename not in self._cells:
            self._cells[filename] = parsed("".join(linecache.getlines(filename, namespace)))
        return self._cells[filename]

    def _module(self) -> ast.Module:
        """The statements in the order of their cells. A helper's cell precedes its user's."""
        inner = {node for top in self._files for node in ast.walk(top) if node is not top}
        order = list(self._cells)[::-1]
        outermost = [statement for statement in self._files if statement not in inner]
        outermost.sort(key=lambda top: (order.index(self._files[top]), top.lineno, top.col_offset))
        return ast.Module(outermost, [])

    def _needed_names(self) -> set[str]:
        """The free names, once the statements that add to the definitions have been taken."""
        defined = self._defined() if self._as_written else set()
        for filename, cell in self._cells.items():
            self._files |= {each: filename for each in cell.body if _amends(each, defined)}
        return self._free_names()

    def _free_names(self) -> set[str]:
        try:
            table = symtable.symtable(ast.unparse(self._module()), "<answer>", "exec")
        except SyntaxError:  # `nonlocal`, for a variable of a function that has returned
            raise UneditableError from None
        return set(_global_names(table)) - self._defined()

    def _defined(self) -> set[str]:
        return {name for statement in self._module().body for name in _names_bound(statement)}

    def _provide(self, name: str, data: dict[str, Any]) -> None:
        """Find a definition of the name, or else share its value, or else copy that."""
        if name not in self._variables:
            if name in IMPURE_BUILTINS or (name in vars(builtins) and not _is_builtin(name)):
                raise UneditableError
            self._left.add(name)
            return
        value, known = self._variables[name], len(self._files)
        self._take_functions(value)
        for filename, cell in self._cells.items() if self._as_written else ():
            assignments = (each for each in cell.body if isinstance(each, ASSIGNMENTS))
            if first := next((each for each in assignments if name in _names_bound(each)), None):
                self._files[first] = filename
                break
        if len(self._files) > known:
            return
        if isinstance(value, ModuleType):
            self._shared[name] = STAND_INS.get(value.__name__) or _pure_module(value)
        elif isinstance(value, type) and origin_of_class(value) is Origin.STUDENT:
            self._shared[name] = value  # it has no methods, or its source would have been taken
        else:
            data[name] = value

    def _name_of(self, answer: object) -> str:
        names = [name for name, value in self._variables.items() if value is answer]
        for name in [*names, getattr(answer, "__name__", "")]:
            if name in self._defined():
                return name
        raise UneditableError


def _amends(statement: ast.stmt, names: set[str]) -> bool:
    """Whether it adds to a definition, as `memo[0] = 1` or `f = cache(f)` does."""
    match statement:
        case ast.Assign([ast.Attribute(ast.Name(name)) | ast.Subscript(ast.Name(name))]):
            return name in names
        case ast.Assign([ast.Name(name)], ast.Call(_, [ast.Name(wrapped)])):
            return name == wrapped and name in names
    return False


def _is_builtin(name: str) -> bool:
    """IPython adds some of its own, such as `display`."""
    return (
        name in ("input", "print")
        or getattr(vars(builtins)[name], "__module__", "builtins") == "builtins"
    )


def definition(cell: ast.Module, code: CodeType) -> ast.stmt:
    """The `def` that made the code; for a method its class, and for a lambda its statement."""
    for holder in ast.walk(cell):
        for node in ast.iter_child_nodes(holder):
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                if code.co_firstlineno == min(
                    [node.lineno, *(d.lineno for d in node.decorator_list)]
                ):
                    return holder if isinstance(holder, ast.ClassDef) else node
            elif isinstance(node, ast.Assign | ast.Return) and code.co_name == "<lambda>":
                lambdas = (each for each in ast.walk(node) if isinstance(each, ast.Lambda))
                if any(each.lineno == code.co_firstlineno for each in lambdas):
                    return holder if isinstance(holder, ast.ClassDef) else node
    raise UneditableError


def _code_nodes(node: ast.AST) -> Iterator[ast.expr | ast.stmt]:
    if isinstance(node, ast.expr | ast.stmt):
        yield node
    if not isinstance(node, ast.JoinedStr):  # whose parts may be joined up when it is written out
        for child in ast.iter_child_nodes(node):
            yield from _code_nodes(child)


def _names_bound(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    return [*assigned(statement)]


def _global_names(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        yield from _global_names(child)


def _is_pure(module: str, name: str = "") -> bool:
    root, *parts = f"{module.lstrip('_')}.{name}".split(".")
    barred = {"coursework": IMPURE_PARTS, "builtins": {*IMPURE_BUILTINS, "eval"}}
    return root in PURE_MODULES and barred.get(root, set()).isdisjoint(parts)


def _pure_module(module: ModuleType) -> ModuleType:
    if not _is_pure(module.__name__) or module is builtins:
        raise UneditableError
    return module


def _require_pure(listing: Listing) -> None:
    for node in listing.parents:
        match node:
            case ast.Import(aliases):
                is_pure = all(_is_pure(alias.name) or alias.name in STAND_INS for alias in aliases)
            case ast.ImportFrom(module, aliases):
                is_pure = all(_is_pure(module or "", alias.name) for alias in aliases)
            case ast.Attribute(_, name):
                is_pure = name not in ("classroom", "cli", "exercises", "save", "__globals__")
            case _:
                is_pure = not isinstance(node, ast.AsyncFunctionDef)
        if not is_pure or len(listing.lines) > MAX_LINES:
            raise UneditableError


class _PurePickler(pickle.Pickler):
    """Refuses a value that holds anything but data and the functions of pure modules."""

    def reducer_override(self, value: Any) -> Any:
        named = value if hasattr(value, "__qualname__") else type(value)
        if not _is_pure(named.__module__ or "", named.__name__):
            raise UneditableError
        return NotImplemented


def _pickled(data: dict[str, Any]) -> bytes:
    file = io.BytesIO()
    try:
        _PurePickler(file).dump(data)
    except (pickle.PicklingError, AttributeError, TypeError, RecursionError):
        raise UneditableError from None
    if file.tell() > MAX_DATA:
        raise UneditableError
    return file.getvalue()
