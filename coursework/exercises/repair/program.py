"""An answer as a program that can be edited, and run apart from the student's own variables."""

import ast
import builtins
import io
import pickle
import re
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import replace
from types import ModuleType
from typing import Any

from coursework.exercises.definition import run_cell
from coursework.exercises.mutation import Edit
from coursework.exercises.observer.source import Source
from coursework.exercises.repair.namespace import HARMLESS_MODULES
from coursework.exercises.repair.trial import Trial

CLUTTER = re.compile(r"__import__\('\w+'\)\.|\[0:\]|(?: \+ 1 - 1| - 1 \+ 1)(?=[]:,)]|$)")
IMPORTS = re.compile(r"\bimport (.*)")
MAX_LINES = 150
MAX_DATA = 200_000  # bytes, for the variables that each trial gets a copy of
# Edited code may call whatever it names with any arguments, so it must name only what computes.
PURE_MODULES = {
    *("abc", "bisect", "builtins", "collections", "copy", "copyreg", "coursework", "dataclasses"),
    *("enum", "fractions", "functools", "heapq", "itertools", "math", "numbers", "operator"),
    *("re", "statistics", "string", "typing"),
}
IMPURE_BUILTINS = {
    *("open", "exec", "__import__", "breakpoint", "help", "exit", "quit", "display"),
    *("setattr", "delattr"),
}
IMPURE_PARTS = {"classroom", "cli", "exercises", "check", "hint", "quiz", "progress", "save"}


class UneditableError(Exception):
    """The answer has no source, is too long, or could reach beyond its own variables."""


class Program:
    """The source of `answer`, with the other values that it needs. Raises `UneditableError`."""

    def __init__(self, answer: object) -> None:
        self.source = source = Source(answer)
        self.listing = source.listing
        names = [name for name, value in source.variables.items() if value is answer]
        names = [
            name
            for name in (*names, getattr(answer, "__name__", ""))
            if name in source.defined_names()
        ]
        free = source.free_names()
        given = {name: source.variables[name] for name in sorted(free & source.variables.keys())}
        shared = {*given, *re.findall(r"\w+", " ".join(IMPORTS.findall(self.listing.text)))}
        is_pure = all(_is_pure_code(node, shared) for node in self.listing.parents)
        is_pure = is_pure and IMPURE_BUILTINS.isdisjoint(free - given.keys())
        if not (names and is_pure) or len(self.listing.lines) > MAX_LINES:
            raise UneditableError
        self._name = names[0]
        self.cell = source.cell_of(self._name)
        modules = {name: value for name, value in given.items() if isinstance(value, ModuleType)}
        self._modules = {name: _pure_module(module) for name, module in modules.items()}
        self._data = _pickled({name: given[name] for name in given if name not in modules})

    def trial(self, *edits: Edit) -> Trial:
        """Return a fresh trial of the program, with `edits` made."""
        return Trial(
            self.listing.apply(*edits), self._name, self._modules | pickle.loads(self._data)
        )

    def function(self, *edits: Edit) -> Callable[..., Any]:
        """Return the answer with `edits` made. It has no guards, so a trial must pass it first."""
        namespace = {"__name__": "__main__", **self._modules, **pickle.loads(self._data)}
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            answer: Callable[..., Any] = run_cell(self.listing.apply(*edits), namespace)[self._name]
        return answer

    def change(self, edit: Edit, *others: Edit) -> tuple[str, str]:
        """Return the code before and after `edit`, and any of the `others` that are on its line."""
        splices = [each for one in (edit, *others) if one.line == edit.line for each in one.splices]
        before, after = self.listing.difference(replace(edit, splices=(*splices,)))
        return before, CLUTTER.sub("", after).replace("[-1 - 1]", "[-2]")


def _is_pure(module: str, name: str = "") -> bool:
    """Return whether `module`, or its member `name`, is listed as safe for edited code to use."""
    root, *parts = f"{module.lstrip('_')}.{name}".split(".")
    barred = {"coursework": IMPURE_PARTS, "builtins": {*IMPURE_BUILTINS, "eval"}}
    return root in PURE_MODULES and barred.get(root, set()).isdisjoint(parts)


def _pure_module(module: ModuleType) -> object:
    """Return `module` or a harmless substitute. Raise `UneditableError` if neither is safe."""
    if module.__name__ not in HARMLESS_MODULES and (
        module is builtins or not _is_pure(module.__name__)
    ):
        raise UneditableError
    return HARMLESS_MODULES.get(module.__name__, module)


def _is_pure_code(node: ast.AST, shared: set[str]) -> bool:
    """Tell whether `node` leaves files, processes, and the attributes of `shared` names alone."""
    match node:
        case ast.Import(aliases):
            return all(_is_pure(each.name) or each.name in HARMLESS_MODULES for each in aliases)
        case ast.ImportFrom(module, aliases):
            return all(_is_pure(module or "", alias.name) for alias in aliases)
        case ast.Attribute(ast.Name(holder), _, ast.Store() | ast.Del()):
            return holder not in shared
        case ast.Attribute(_, name):
            return name not in ("classroom", "cli", "exercises", "save", "__globals__")
    return not isinstance(node, ast.AsyncFunctionDef)


class _PurePickler(pickle.Pickler):
    """Refuses a value that holds anything but data and the functions of pure modules."""

    def reducer_override(self, value: Any) -> Any:
        """Raise `UneditableError` unless `value` comes from a safe module. Otherwise pickle it as
        usual.
        """
        named = value if hasattr(value, "__qualname__") else type(value)
        if not _is_pure(named.__module__ or "", named.__name__):
            raise UneditableError
        return NotImplemented


def _pickled(data: dict[str, Any]) -> bytes:
    """Return `data` pickled, or raise `UneditableError` if it is unsafe, unpicklable or too
    large.
    """
    file = io.BytesIO()
    try:
        _PurePickler(file).dump(data)
    except (pickle.PicklingError, AttributeError, TypeError, RecursionError):
        raise UneditableError from None
    if file.tell() > MAX_DATA:
        raise UneditableError
    return file.getvalue()
