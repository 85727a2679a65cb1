"""What an answer can reach and remembers between calls, and putting that back as it was."""

import builtins
import dis
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from hashlib import sha256
from operator import delitem, is_, setitem
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from coursework.pictures.snapshots import ATOMS, Snapshot, take_snapshot
from coursework.support import transitive_closure
from coursework.tracing import (
    Origin,
    code_of,
    global_names,
    nested_codes,
    origin_of_class,
    origin_of_file,
)
from coursework.tracing.copies import restore

MAX_OBJECTS = 5_000
ATTRIBUTE_READS = ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
UNSET = object()

Variable = tuple[Any, str]  # a namespace, a class, a module or a closure's cell, and a name in it


class Dependencies:
    """The code and the objects that a function can reach, found without running any of it."""

    def __init__(self, answer: object) -> None:
        self.functions: list[FunctionType] = []  # the student's own
        self.objects: list[Any] = []  # the containers and instances that outlive a call
        self.variables: list[Variable] = []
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
                parts = self._visit(value)
                waiting.extend(part for part in parts if callable(part) or type(part) not in ATOMS)

    def _visit(self, value: Any) -> Iterator[object]:
        """Note `value`, and yield the values that it leads to."""
        if isinstance(value, FunctionType) and _is_students(value.__code__.co_filename):
            yield from self._visit_function(value)
        elif isinstance(value, partial):
            yield from (value.func, value.args)
        elif isinstance(value, MethodType | staticmethod | classmethod):
            yield from (value.__func__, getattr(value, "__self__", None))
        elif isinstance(value, type) and origin_of_class(value) is Origin.STUDENT:
            self.variables += [(value, name) for name in vars(value)]
            yield from (member for name, member in vars(value).items() if name != "__annotations__")
            yield from value.__bases__
        else:
            yield from self._visit_object(value)

    def _visit_object(self, value: Any) -> Iterator[object]:
        """Record `value` as an object, a cache or a library's function, and yield the values it
        leads to.
        """
        if snapshot := take_snapshot(value):
            self.objects.append(value)
            yield from snapshot.parts
        if origin_of_class(type(value)) is not Origin.LIBRARY:
            yield type(value)
        elif callable(value):
            if hasattr(value, "cache_clear"):
                self.caches.append(value)
            module, name = getattr(value, "__module__", None), getattr(value, "__name__", None)
            self.library_names.add(f"{module}.{name}")
            yield getattr(value, "__wrapped__", None)

    def _visit_function(self, function: FunctionType) -> Iterator[object]:
        """Record `function` and its outer variables, and yield its defaults and all that it names
        or imports.
        """
        self.functions.append(function)
        yield from (function.__defaults__, function.__kwdefaults__, vars(function))
        codes = list(nested_codes(function.__code__))
        self._codes += codes
        attributes = _names_in(codes, *ATTRIBUTE_READS, "STORE_ATTR")
        closure = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        outer: dict[str, Variable] = {name: (cell, "cell_contents") for name, cell in closure}
        outer |= {name: (function.__globals__, name) for name in global_names(function.__code__)}
        for name, variable in outer.items():
            self.variables.append(variable)
            value = _value_of(*variable)
            self._named[name] = vars(builtins).get(name) if value is UNSET else value
            yield from self._members(self._named[name], attributes)
        for name in sorted(_names_in(codes, "IMPORT_NAME")):
            self.library_names.add(name)
            yield from self._members(sys.modules.get(name), attributes)

    def _members(self, value: object, attributes: set[str], depth: int = 2) -> Iterator[object]:
        """Yield `value` itself or, if it is a module, its members that are among `attributes`.

        Modules inside modules are followed for `depth` levels.
        """
        if not isinstance(value, ModuleType):
            yield value
            return
        is_students = _is_students(getattr(value, "__file__", None) or "<frozen >")
        for name in sorted(attributes & vars(value).keys()) if depth else ():
            member = vars(value)[name]
            self.variables += [(vars(value), name)] * is_students
            if is_students or callable(member) or isinstance(member, ModuleType):
                yield from self._members(member, attributes, depth - 1)

    @cached_property
    def is_blank(self) -> bool:
        """Tell whether the answer's body is only `...`, `pass` or `raise NotImplementedError`."""
        if not self.functions:
            return False
        steps = _instructions(self._codes[0])
        gives_up = steps[1].argval == "NotImplementedError" and steps[-1].opname == "RAISE_VARARGS"
        return gives_up or all(map(_does_nothing, steps))

    @cached_property
    def mentions_itself(self) -> bool:
        """Tell whether some function names itself, directly or by way of others."""
        methods = {name for holder, name in self.variables if isinstance(holder, type)}
        mentions = {code.co_name: _mentioned_by(code, methods) for code in self._codes}
        for name, value in self._named.items():  # a lambda is known only by its variable
            if (code := code_of(value)) and code in self._codes:
                mentions[name] = _mentioned_by(code, methods)
        return any(name in reached for name, reached in transitive_closure(mentions).items())

    @cached_property
    def has_memo(self) -> bool:
        """Tell whether the code uses a cache, or stores into a table as a memo would."""
        caches = {"functools.cache", "functools.lru_cache"} & self.library_names
        return bool(self.caches or caches or _names_in(self._codes, "STORE_SUBSCR"))

    def operations(self) -> set[str]:
        """Return the operators that the code uses, and the attributes that it does not define."""
        operators = set(filter(None, map(_operator_of, _steps_in(self._codes))))
        own = _names_in(self._codes, "STORE_ATTR") | {code.co_name for code in self._codes}
        own |= {name for holder, name in self.variables if isinstance(holder, type)}
        return operators | (_names_in(self._codes, *ATTRIBUTE_READS) - own)

    def first_use(self, name: str) -> tuple[CodeType, int] | None:
        """Return the function and the line where the operator or function `name` is first used."""
        for code in self._codes:
            for step in _instructions(code):
                is_read = step.opname in ("LOAD_GLOBAL", *ATTRIBUTE_READS)
                if name.rpartition(".")[2] == (step.argval if is_read else _operator_of(step)):
                    return code, getattr(step.positions, "lineno", code.co_firstlineno)
        return None

    def fingerprint(self) -> str:
        """Return a digest that is the same for answers that differ only in comments and layout."""
        steps = [
            (step.opname, "" if isinstance(step.argval, CodeType) else step.argval)
            for step in _steps_in(self._codes)
        ]
        return sha256(repr(steps).encode()).hexdigest()


def _is_students(filename: str) -> bool:
    """Return whether the student, and not the course or a library, wrote the file `filename`."""
    return origin_of_file(filename) is Origin.STUDENT


def _names_in(codes: list[CodeType], *opnames: str) -> set[str]:
    """Return the names that the instructions of the kinds `opnames` act on, in any of `codes`."""
    return {step.argval for step in _steps_in(codes) if step.opname in opnames}


def _mentioned_by(code: CodeType, methods: set[str]) -> set[str]:
    """Return the outer variables that `code` reads, and those of `methods` that it names."""
    codes = list(nested_codes(code))
    attributes = _names_in(codes, *ATTRIBUTE_READS)
    return _names_in(codes, "LOAD_GLOBAL", "LOAD_DEREF") | (attributes & methods)


@lru_cache(maxsize=256)
def _instructions(code: CodeType) -> list[dis.Instruction]:
    """Return the bytecode instructions of `code`, without any NOP."""
    return [step for step in dis.get_instructions(code) if step.opname != "NOP"]


def _steps_in(codes: Iterable[CodeType]) -> Iterator[dis.Instruction]:
    """Yield the bytecode instructions of each of `codes` in turn."""
    return (step for code in codes for step in _instructions(code))


def _operator_of(step: dis.Instruction) -> str | None:
    """Return the arithmetic operator or `in` that the instruction `step` applies, or None."""
    if step.opname == "BINARY_OP":
        return step.argrepr.removesuffix("=")
    return "in" if step.opname == "CONTAINS_OP" else None


def _does_nothing(step: dis.Instruction) -> bool:
    """Return whether the instruction `step` could be part of a body that is only `pass` or
    `...`."""
    if step.opname in ("LOAD_CONST", "RETURN_CONST"):
        return step.argval is None or step.argval is ...
    return step.opname in ("RESUME", "RETURN_VALUE")


class SavedState:
    """An answer's variables and objects as they are now. A `with` block ends by restoring them."""

    def __init__(self, dependencies: Dependencies) -> None:
        self._caches = dependencies.caches
        self._objects = [(each, take_snapshot(each)) for each in dependencies.objects]
        distinct = {(id(holder), name): (holder, name) for holder, name in dependencies.variables}
        self._values = [(*variable, _value_of(*variable)) for variable in distinct.values()]

    def __enter__(self) -> "SavedState":
        self.restore()
        return self

    def __exit__(self, *_: object) -> None:
        self.restore()

    def restore(self) -> bool:
        """Put everything back and empty the caches. Return whether anything had changed."""
        caches = [cache for cache in self._caches if cache.cache_info().currsize]
        objects = [
            (each, old)
            for each, old in self._objects
            if old and old.is_whole and _differs(each, old)
        ]
        values = [saved for saved in self._values if _value_of(*saved[:2]) is not saved[2]]
        for cache in caches:
            cache.cache_clear()
        for each, snapshot in objects:
            restore(each, snapshot)
        for saved in values:
            _assign(*saved)
        return bool(caches or objects or values)


def _differs(value: object, snapshot: Snapshot) -> bool:
    """Return whether `value` now holds other objects than it did in `snapshot`."""
    parts = getattr(take_snapshot(value), "parts", ())
    return len(parts) != len(snapshot.parts) or not all(map(is_, parts, snapshot.parts))


def _value_of(holder: Any, name: str) -> Any:
    """Return the value of the variable `name` in `holder`, or UNSET."""
    if not isinstance(holder, CellType):
        return (holder if isinstance(holder, dict) else vars(holder)).get(name, UNSET)
    with suppress(ValueError):
        return holder.cell_contents
    return UNSET


def _assign(holder: Any, name: str, value: object) -> None:
    """Give the variable `name` in `holder` a value. UNSET deletes the variable."""
    if value is UNSET:
        (delitem if isinstance(holder, dict) else delattr)(holder, name)
    else:
        (setitem if isinstance(holder, dict) else setattr)(holder, name, value)
