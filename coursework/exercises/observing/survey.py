"""All that an answer can reach: its helpers, the state they keep and the libraries they name."""

import builtins
import dis
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from hashlib import sha256
from itertools import islice
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from coursework.exercises.cycles import has_cycle
from coursework.tracing import Origin, code_of, origin_of_class, origin_of_file

MOST_OBJECTS = 5_000
ATOMS = (int, bool, float, str, type(None))


class Survey:
    """What is reachable from a function, found without running any of it."""

    def __init__(self, answer: object) -> None:
        self.functions: list[FunctionType] = []  # the student's own
        self.containers: list[Any] = []  # lists, sets and dicts that outlive a call
        self.variables: list[tuple[dict[str, Any], str]] = []  # a namespace, and a global's name
        self.classes: list[type] = []
        self.cells: list[CellType] = []
        self.caches: list[Any] = []  # made by functools.cache
        self.library_names: set[str] = set()
        self._named: dict[str, object] = {}

        seen: dict[int, object] = {}
        waiting = deque([answer])
        while waiting and len(seen) < MOST_OBJECTS:
            value = waiting.popleft()
            if id(value) not in seen:
                seen[id(value)] = value
                found = islice(self._visit(value), MOST_OBJECTS)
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
        attributes = {name for code in codes for name in code.co_names}
        for instruction in (step for code in codes for step in dis.get_instructions(code)):
            name = instruction.argval
            if instruction.opname in ("LOAD_GLOBAL", "STORE_GLOBAL"):
                self.variables.append((function.__globals__, name))
                value = function.__globals__.get(name, vars(builtins).get(name))
                self._named[name] = value
                yield from _members(value, attributes)
            elif instruction.opname == "IMPORT_NAME":
                self.library_names.add(name)
                yield from _members(sys.modules.get(name), attributes)

    def is_blank(self) -> bool:
        """Whether the answer's body is only `...`, `pass` or `raise NotImplementedError`."""
        if not self.functions:
            return False
        steps = list(_operations(self.functions[0].__code__))
        return all(map(_is_idle, steps)) or _only_gives_up(steps)

    def mentions_itself(self) -> bool:
        """Whether some function names itself, directly or by way of others."""
        codes = [code for function in self.functions for code in nested_codes(function.__code__)]
        mentions = {code.co_name: _names_in(code) for code in codes}
        for name, value in self._named.items():  # a lambda is known only by its variable
            if (code := code_of(value)) and code in codes:
                mentions[name] = _names_in(code)
        return has_cycle(mentions)

    def fingerprint(self) -> str:
        """The same for two answers whose code differs only in comments and layout."""
        codes = (code for function in self.functions for code in nested_codes(function.__code__))
        steps = [[(step.opname, _operand(step)) for step in _operations(code)] for code in codes]
        return sha256(repr(steps).encode()).hexdigest()


def is_students(code: CodeType) -> bool:
    return origin_of_file(code.co_filename) is Origin.STUDENT


def nested_codes(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_codes(constant)


def _members(value: object, attributes: set[str], depth: int = 2) -> Iterator[object]:
    """The value itself or, for a module, those of its members that the code mentions."""
    if not isinstance(value, ModuleType):
        yield value
    elif depth:
        for name in sorted(attributes & vars(value).keys()):
            member = vars(value)[name]
            if callable(member) or isinstance(member, ModuleType):
                yield from _members(member, attributes, depth - 1)


def _names_in(code: CodeType) -> set[str]:
    return {name for inner in nested_codes(code) for name in inner.co_names} | {*code.co_freevars}


def _operations(code: CodeType) -> Iterator[dis.Instruction]:
    return (step for step in dis.get_instructions(code) if step.opname != "NOP")


def _operand(step: dis.Instruction) -> str:
    return "" if isinstance(step.argval, CodeType) else repr(step.argval)


def _is_idle(step: dis.Instruction) -> bool:
    if step.opname in ("LOAD_CONST", "RETURN_CONST"):
        return step.argval is None or step.argval is ...
    return step.opname in ("RESUME", "RETURN_VALUE")


def _only_gives_up(steps: list[dis.Instruction]) -> bool:
    return steps[1].argval == "NotImplementedError" and steps[-1].opname == "RAISE_VARARGS"
