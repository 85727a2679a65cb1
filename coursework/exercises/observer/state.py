"""What an answer can reach and remembers between calls, and putting that back as it was."""

import builtins
import dis
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from graphlib import CycleError, TopologicalSorter
from hashlib import sha256
from itertools import islice
from operator import is_
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from coursework.tracing import (
    Origin,
    code_of,
    global_names,
    nested_codes,
    origin_of_class,
    origin_of_file,
)

MAX_OBJECTS = 5_000
ATOMS = (int, bool, float, str, type(None))
UNSET = object()
SEEDS_KEPT = (2, 4)  # how many first entries of a memo may be its base cases
MAX_MEMOS = 4


class Dependencies:
    """The code and the objects that a function can reach, found without running any of it."""

    def __init__(self, answer: object) -> None:
        self.functions: list[FunctionType] = []  # the student's own
        self.containers: list[Any] = []  # lists, sets and dicts that outlive a call
        self.variables: list[tuple[dict[str, Any], str]] = []  # a namespace, and a global's name
        self.classes: list[type] = []
        self.cells: list[CellType] = []
        self.caches: list[Any] = []  # made by functools.cache
        self.library_names: set[str] = set()
        self._codes: list[CodeType] = []  # of those functions, and of all within them
        self._named: dict[str, object] = {}

        seen: dict[int, object] = {}
        waiting = deque([answer])
        while waiting and len(seen) < MAX_OBJECTS:
            value = waiting.popleft()
            if id(value) not in seen:
                seen[id(value)] = value
                found = islice(self._visit(value), MAX_OBJECTS)
                waiting.extend(part for part in found if type(part) not in ATOMS)

    def _visit(self, value: Any) -> Iterator[object]:
        """Note the value, and yield those that it leads to."""
        if isinstance(value, FunctionType) and is_students(value.__code__):
            yield from self._visit_function(value)
        elif isinstance(value, list | set | dict | deque):
            self.containers.append(value)
            yield from value.values() if isinstance(value, dict) else value
        elif isinstance(value, tuple):
            yield from value
        elif isinstance(value, partial):
            yield from (value.func, value.args)
        elif isinstance(value, MethodType | staticmethod | classmethod):
            yield from (value.__func__, getattr(value, "__self__", None))
        else:
            yield from self._visit_object(value)

    def _visit_object(self, value: Any) -> Iterator[object]:
        if isinstance(value, type) and origin_of_class(value) is Origin.STUDENT:
            yield from (member for name, member in vars(value).items() if name != "__annotations__")
            yield from value.__bases__
            self.classes.append(value)
        elif origin_of_class(type(value)) is not Origin.LIBRARY:
            yield from (type(value), getattr(value, "__dict__", None))
        elif callable(value):
            if hasattr(value, "cache_clear"):
                self.caches.append(value)
            home, name = getattr(value, "__module__", None), getattr(value, "__name__", None)
            self.library_names.add(f"{home}.{name}")
            yield getattr(value, "__wrapped__", None)

    def _visit_function(self, function: FunctionType) -> Iterator[object]:
        self.functions.append(function)
        yield from (function.__defaults__, function.__kwdefaults__, vars(function))
        closure = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        for name, cell in closure:
            with suppress(ValueError):  # the cell is empty
                self._named[name] = cell.cell_contents
                yield cell.cell_contents
                self.cells.append(cell)
        codes = list(nested_codes(function.__code__))
        self._codes += codes
        attributes = _attributes_named(codes)
        for name in global_names(function.__code__):
            self.variables.append((function.__globals__, name))
            self._named[name] = function.__globals__.get(name, vars(builtins).get(name))
            yield from _members(self._named[name], attributes)
        for step in (step for code in codes for step in _operations(code)):
            if step.opname == "IMPORT_NAME":
                self.library_names.add(step.argval)
                yield from _members(sys.modules.get(step.argval), attributes)

    @cached_property
    def is_blank(self) -> bool:
        """Whether the answer's body is only `...`, `pass` or `raise NotImplementedError`."""
        if not self.functions:
            return False
        steps = _operations(self._codes[0])
        return all(map(_is_idle, steps)) or _only_gives_up(steps)

    @cached_property
    def mentions_itself(self) -> bool:
        """Whether some function names itself, directly or by way of others."""
        mentions = {code.co_name: _names_in(code) for code in self._codes}
        for name, value in self._named.items():  # a lambda is known only by its variable
            if (code := code_of(value)) and code in self._codes:
                mentions[name] = _names_in(code)
        return has_cycle(mentions)

    def operations(self) -> set[str]:
        """The operators that the code uses, and the names of attributes that are not its own."""
        found = _attributes_named(self._codes) - {code.co_name for code in self._codes}
        for step in (step for code in self._codes for step in _operations(code)):
            if step.opname == "BINARY_OP":
                found.add(step.argrepr.removesuffix("="))
            elif step.opname == "CONTAINS_OP":
                found.add("in")
        return found

    def fingerprint(self) -> str:
        """The same for two answers whose code differs only in comments and layout."""
        steps = [list(map(_spelling, _operations(code))) for code in self._codes]
        return sha256(repr(steps).encode()).hexdigest()


def is_students(code: CodeType) -> bool:
    return origin_of_file(code.co_filename) is Origin.STUDENT


def _members(value: object, attributes: set[str], depth: int = 2) -> Iterator[object]:
    """The value itself or, for a module, those of its members that the code mentions."""
    if not isinstance(value, ModuleType):
        yield value
    elif depth:
        for name in sorted(attributes & vars(value).keys()):
            member = vars(value)[name]
            if callable(member) or isinstance(member, ModuleType):
                yield from _members(member, attributes, depth - 1)


def _attributes_named(codes: list[CodeType]) -> set[str]:
    steps = (step for code in codes for step in _operations(code))
    reads = ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
    return {step.argval for step in steps if step.opname in reads}


def _names_in(code: CodeType) -> set[str]:
    return {name for inner in nested_codes(code) for name in inner.co_names} | {*code.co_freevars}


@lru_cache(maxsize=256)
def _operations(code: CodeType) -> list[dis.Instruction]:
    return [step for step in dis.get_instructions(code) if step.opname != "NOP"]


def _spelling(step: dis.Instruction) -> tuple[str, str]:
    return step.opname, "" if isinstance(step.argval, CodeType) else repr(step.argval)


def _is_idle(step: dis.Instruction) -> bool:
    if step.opname in ("LOAD_CONST", "RETURN_CONST"):
        return step.argval is None or step.argval is ...
    return step.opname in ("RESUME", "RETURN_VALUE")


def _only_gives_up(steps: list[dis.Instruction]) -> bool:
    return steps[1].argval == "NotImplementedError" and steps[-1].opname == "RAISE_VARARGS"


class Snapshot:
    """The answer's globals, default arguments and caches, as they are now."""

    def __init__(self, dependencies: Dependencies) -> None:
        self.dependencies = dependencies
        self._contents = [(container, _items(container)) for container in dependencies.containers]
        self._variables = [
            (home, name, home.get(name, UNSET)) for home, name in dependencies.variables
        ]
        self._cells = [(cell, cell.cell_contents) for cell in dependencies.cells]
        self._attributes = [
            (cls, *entry) for cls in dependencies.classes for entry in vars(cls).items()
        ]

    def __enter__(self) -> "Snapshot":
        self.restore()
        return self

    def __exit__(self, *_: object) -> None:
        self.restore()

    def has_changed(self) -> bool:
        return (
            any(cache.cache_info().currsize for cache in self.dependencies.caches)
            or any(not _holds(container, items) for container, items in self._contents)
            or any(home.get(name, UNSET) is not value for home, name, value in self._variables)
            or any(cell.cell_contents is not value for cell, value in self._cells)
            or any(vars(cls).get(name) is not value for cls, name, value in self._attributes)
        )

    def restore(self) -> None:
        """Put everything back, and empty the caches, whose hits would hide the recursion."""
        for cache in self.dependencies.caches:
            cache.cache_clear()
        for container, items in self._contents:
            if not _holds(container, items):
                refill(container, items)
        for home, name, value in self._variables:
            if value is UNSET:
                home.pop(name, None)
            else:
                home[name] = value
        for cell, value in self._cells:
            cell.cell_contents = value
        for cls, name, value in self._attributes:
            if vars(cls).get(name) is not value:
                setattr(cls, name, value)

    def emptier_memos(self) -> Iterator[tuple[Any, list[Any]]]:
        """Guesses at a container that is a memo, each with what it held before it was used."""
        tables = [pair for pair in self._contents if isinstance(pair[0], dict | list) and pair[1]]
        for container, items in sorted(tables, key=lambda pair: -len(pair[1]))[:MAX_MEMOS]:
            for kept in SEEDS_KEPT:
                if isinstance(container, dict):
                    yield container, items[: 2 * kept]
                else:
                    yield container, items[:kept]
                    yield container, items[:kept] + items[-1:] * (len(items) - kept)


def _items(container: Any) -> list[Any]:
    """The contents as one flat list; for a dict, keys and values by turns."""
    if isinstance(container, dict):
        return [part for entry in container.items() for part in entry]
    return list(container)


def _holds(container: Any, items: list[Any]) -> bool:
    now = _items(container)
    return len(now) == len(items) and all(map(is_, now, items))


def refill(container: Any, items: list[Any]) -> None:
    container.clear()
    if isinstance(container, dict):
        for key, value in zip(items[::2], items[1::2], strict=True):
            container[key] = value
    elif isinstance(container, set):
        container.update(items)
    else:
        container.extend(items)


def has_cycle(mentions: Mapping[str, Iterable[str]]) -> bool:
    """Whether some name leads back to itself.

    >>> has_cycle({"even": ["odd"], "odd": ["even"]}), has_cycle({"area": ["square"]})
    (True, False)
    """
    try:
        TopologicalSorter(mentions).prepare()
    except CycleError:
        return True
    return False
