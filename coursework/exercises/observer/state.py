"""What an answer can reach and remembers between calls, and putting that back as it was."""

import builtins
import dis
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from hashlib import sha256
from itertools import islice
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from coursework.support import transitive_closure
from coursework.tracing import (
    Origin,
    code_of,
    global_names,
    nested_codes,
    origin_of_class,
    origin_of_file,
)
from coursework.tracing.layouts import UNSET, Layout, layout_of, put_at, value_at

MAX_OBJECTS = 5_000
ATOMS = (int, bool, float, str, type(None))
SEEDS_KEPT = (2, 4)  # how many first entries of a memo may be its base cases
MAX_MEMOS = 4
ATTRIBUTE_READS = ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")

Remedy = Callable[[], object]


class Dependencies:
    """The code and the objects that a function can reach, found without running any of it."""

    def __init__(self, answer: object) -> None:
        self.functions: list[FunctionType] = []  # the student's own
        self.objects: list[tuple[Any, Layout]] = []  # those that outlive a call
        self.places: list[tuple[Any, str]] = []  # a namespace, a class or a cell, and a name in it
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
        elif isinstance(value, partial):
            yield from (value.func, value.args)
        elif isinstance(value, MethodType | staticmethod | classmethod):
            yield from (value.__func__, getattr(value, "__self__", None))
        elif isinstance(value, type) and origin_of_class(value) is Origin.STUDENT:
            self.places += [(value, name) for name in vars(value)]
            yield from (member for name, member in vars(value).items() if name != "__annotations__")
            yield from value.__bases__
        else:
            yield from self._visit_object(value)

    def _visit_object(self, value: Any) -> Iterator[object]:
        kind: type = type(value)
        if layout := layout_of(kind):
            self.objects.append((value, layout))
            yield from layout.read(value)
        if origin_of_class(kind) is not Origin.LIBRARY:
            yield kind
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
            if (value := value_at(cell, name)) is not UNSET:
                self.places.append((cell, "cell_contents"))
                self._named[name] = value
                yield value
        codes = list(nested_codes(function.__code__))
        self._codes += codes
        attributes = _attributes_named(codes)
        for name in global_names(function.__code__):
            self.places.append((function.__globals__, name))
            self._named[name] = function.__globals__.get(name, vars(builtins).get(name))
            yield from _members(self._named[name], attributes)
        for step in steps_in(codes):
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
        return any(name in reached for name, reached in transitive_closure(mentions).items())

    def operations(self) -> set[str]:
        """The operators that the code uses, and the names of attributes that are not its own."""
        operators = set(filter(None, map(operator_of, steps_in(self._codes))))
        return operators | (_attributes_named(self._codes) - {code.co_name for code in self._codes})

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
    return {step.argval for step in steps_in(codes) if step.opname in ATTRIBUTE_READS}


def _names_in(code: CodeType) -> set[str]:
    return {name for inner in nested_codes(code) for name in inner.co_names} | {*code.co_freevars}


@lru_cache(maxsize=256)
def _operations(code: CodeType) -> list[dis.Instruction]:
    return [step for step in dis.get_instructions(code) if step.opname != "NOP"]


def steps_in(codes: Iterable[CodeType]) -> Iterator[dis.Instruction]:
    return (step for code in codes for step in _operations(code))


def operator_of(step: dis.Instruction) -> str | None:
    if step.opname == "BINARY_OP":
        return step.argrepr.removesuffix("=")
    return "in" if step.opname == "CONTAINS_OP" else None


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
        self._contents = [
            (each, layout, layout.read(each)) for each, layout in dependencies.objects
        ]
        self._values = [(*place, value_at(*place)) for place in dependencies.places]

    def __enter__(self) -> "Snapshot":
        self.restore()
        return self

    def __exit__(self, *_: object) -> None:
        self.restore()

    def has_changed(self) -> bool:
        return any(self._remedies())

    def restore(self) -> None:
        """Put everything back, and empty the caches, whose hits would hide the recursion."""
        for remedy in self._remedies():
            remedy()

    def _remedies(self) -> Iterator[Remedy]:
        """For each thing that has changed, a function that changes it back."""
        for cache in self.dependencies.caches:
            if cache.cache_info().currsize:
                yield cache.cache_clear
        for each, layout, contents in self._contents:
            if layout.if_changed(each, contents) is not None:
                yield partial(layout.fill, each, contents)
        for home, name, value in self._values:
            if value_at(home, name) is not value:
                yield partial(put_at, home, name, value)

    def memo_resets(self) -> Iterator[Remedy]:
        """Guesses at a memo, each a function that leaves in it only what it may have begun with."""
        self.restore()
        objects = self.dependencies.objects
        tables = [pair for pair in objects if isinstance(pair[0], dict | list) and pair[0]]
        for table, layout in sorted(tables, key=lambda pair: -len(pair[0]))[:MAX_MEMOS]:
            layout = getattr(layout, "items", layout)  # of a subclass, without its attributes
            contents, fill = layout.read(table), partial(layout.fill, table)
            for kept in SEEDS_KEPT:
                if isinstance(table, dict):
                    yield partial(fill, contents[: 2 * kept])  # keys and values by turns
                else:
                    yield partial(fill, contents[:kept])
                    yield partial(fill, contents[:kept] + contents[-1:] * (len(contents) - kept))
