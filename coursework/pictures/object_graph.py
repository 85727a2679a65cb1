"""Python objects as plain records: what each one holds, and how that changes from step to step."""

import heapq
import sys
from bisect import bisect_right
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from numbers import Number
from operator import itemgetter
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from coursework.pictures.snapshots import Reader, Snapshot, take_snapshot
from coursework.support import attributes_of, clipped, quoted

Value = str | int  # the text of a plain value, or the number of an object

MAX_FIELDS = 40
MAX_OBJECTS_REACHED = 20_000  # in one step
MAX_TEXT_LENGTH = 18
STEP = itemgetter(0)
PLAIN = frozenset({int, float, complex, bool, range, type(None)})
NAMED = (type, FunctionType, BuiltinFunctionType, MethodType, ModuleType)
CONTAINERS = (dict, list, tuple, deque, set, frozenset)


class ObjectRecord(NamedTuple):
    """An object's own contents: attributes, entries or items, each with its name, key or index."""

    kind: str
    container: type | None  # the built-in container that it is; None for an instance
    fields: tuple[tuple[Value, Value], ...]
    length: int
    references: list[int]  # the objects in its fields
    extras: tuple[tuple[str, str], ...] = ()  # the attributes of a subclass of a container


class ObjectGraph:
    """Numbers objects by identity, and keeps each one's records. It runs none of their code.

    >>> row = [0]
    >>> graph = ObjectGraph()
    >>> graph.number([row, row])
    0
    >>> graph.read(step=0)
    >>> graph.record(0, step=0).fields
    (('0', 1), ('1', 1))
    """

    def __init__(self) -> None:
        self.history: list[list[tuple[int, ObjectRecord]]] = []  # each object's (step, record)s
        self.reader: Reader = take_snapshot
        self.steps: list[int] = []  # those at which anything was recorded
        self._numbers: dict[int, int] = {}
        self._objects: list[object] = []  # kept alive, so that no id is used twice
        self._limit = MAX_OBJECTS_REACHED

    def number(self, value: object) -> int:
        """The object's number. The next `read` looks inside it."""
        number = self._numbers.get(id(value))
        if number is None:
            number = self._numbers[id(value)] = len(self._objects)
            self._objects.append(value)
        return number

    def read(self, step: int, changed: Iterable[object] = ()) -> None:
        """Record the objects that have changed, the new ones, and all that those lead to."""
        if not changed and len(self.history) == len(self._objects):
            return
        self.steps.append(step)
        self._limit = len(self._objects) + MAX_OBJECTS_REACHED
        for value in changed:
            number = self._numbers.get(id(value), len(self.history))
            if number < len(self.history):
                record = self._record_of(value)
                if record != self.history[number][-1][1]:
                    self.history[number].append((step, record))
        while len(self.history) < len(self._objects):
            self.history.append([(step, self._record_of(self._objects[len(self.history)]))])

    def record(self, number: int, step: int) -> ObjectRecord:
        versions = self.history[number]
        return versions[bisect_right(versions, step, 1, key=STEP) - 1][1]

    def last_steps(self, last_held: Mapping[int, int]) -> dict[int, int]:
        """The last step at which each object can be reached from a variable, by widest paths."""
        last: dict[int, int] = {}
        queue = sorted((-step, number) for number, step in last_held.items())
        while queue:
            step, number = heapq.heappop(queue)
            if number in last:
                continue
            end = last[number] = -step
            for start, record in reversed(self.history[number]):
                for target in record.references:
                    heapq.heappush(queue, (-end, target))
                end = min(end, start - 1)
        return last

    def value(self, value: object) -> Value:
        """The text of a value that has no parts to point at; otherwise its number."""
        if value is None:
            return "None"
        if (text := plain_text(value)) is not None:
            return text
        is_full = len(self._objects) >= self._limit and id(value) not in self._numbers
        return "…" if is_full else self.number(value)

    def _record_of(self, value: Any) -> ObjectRecord:
        kind: Any = type(value)
        snapshot = self.reader(value)
        if snapshot is None or snapshot.length is None:
            return ObjectRecord(kind.__name__, list, (("", "…"),), 1, [])
        if snapshot.container is None:
            return self._instance_record(kind, snapshot.fields)
        container = _container_of(kind) or list
        fields = tuple(self._entries(snapshot, container))
        references = [part for field in fields for part in field if isinstance(part, int)]
        own = snapshot.fields
        extras = tuple((f".{name}", plain_text(item) or "…") for name, item in own.items())
        return ObjectRecord(kind.__name__, container, fields, snapshot.length, references, extras)

    def _instance_record(self, kind: type, attributes: Mapping[str, object]) -> ObjectRecord:
        fields, references = [], []
        for name in attributes if len(attributes) <= MAX_FIELDS else islice(attributes, MAX_FIELDS):
            fields.append((name, value := self.value(attributes[name])))
            if type(value) is int:
                references.append(value)
        return ObjectRecord(kind.__name__, None, tuple(fields), len(attributes), references)

    def _entries(self, value: Snapshot, container: Any) -> Iterator[tuple[Value, Value]]:
        if container is dict:
            for key, item in islice(zip(value.keys, value.items, strict=True), MAX_FIELDS):
                yield self.value(key), self.value(item)
        elif container in (set, frozenset):
            # A big set has no first few, short of sorting it after every change.
            members = value.items if len(value.items) <= MAX_FIELDS else ()
            for member in sorted(members, key=self._place_in_set):
                yield "", self.value(member)
        else:
            for index, item in enumerate(value.items[:MAX_FIELDS]):
                yield str(index), self.value(item)

    def _place_in_set(self, member: object) -> tuple[int, str, int]:
        """An order that is the same on every run, as the order of hashes is not."""
        if type(member) is int:
            return member, "", 0
        if (text := plain_text(member)) is None:
            text = " ".join(plain_text(item) or "" for item in attributes_of(member).values())
        return 0, text, self._numbers.get(id(member), 0)


def plain_text(value: Any, depth: int = 0) -> str | None:
    """Short text for a value that is written in its holder's box; None if it has its own box.

    >>> plain_text((1, "a")), plain_text(len), plain_text([1])
    ("(1, 'a')", 'len', None)
    """
    kind: Any = type(value)
    if kind in PLAIN:
        is_huge = kind is int and value.bit_length() >= 64
        return clipped(quoted(value) if is_huge else repr(value), MAX_TEXT_LENGTH)
    if kind in (str, bytes):
        return clipped(repr(value[:MAX_TEXT_LENGTH]), MAX_TEXT_LENGTH)
    if kind is tuple:
        return _flat_tuple_text(value) if depth == 0 else None
    if _has_a_box(kind):
        return None
    if issubclass(kind, NAMED):
        return clipped(str(getattr(value, "__name__", "function")), MAX_TEXT_LENGTH)
    if issubclass(kind, Enum):
        return clipped(str(value._name_), MAX_TEXT_LENGTH)
    if kind is Fraction:
        return f"{plain_text(value.numerator)}/{plain_text(value.denominator)}"
    if kind.__module__ == "numpy" and issubclass(kind, Number):
        return plain_text(value.item())
    return f"<{kind.__name__}>"


def _flat_tuple_text(items: Collection[object]) -> str | None:
    texts = [plain_text(item, depth=1) for item in islice(items, MAX_FIELDS)]
    if None in texts:
        return None
    inside = ", ".join(map(str, texts)) + ("," if len(texts) == 1 else "")
    return clipped(f"({inside})", MAX_TEXT_LENGTH)


@lru_cache(maxsize=256)
def _has_a_box(kind: Any) -> bool:
    is_text = _is_opaque(kind) or issubclass(kind, (*NAMED, Enum))
    return _container_of(kind) is not None or not is_text


@lru_cache(maxsize=256)
def _has_only_a_dict(kind: type) -> bool:
    is_special = hasattr(kind, "__slots__") or _container_of(kind) or _is_opaque(kind)
    return bool(kind.__dictoffset__) and not is_special


@lru_cache(maxsize=256)
def _container_of(kind: type) -> Any:
    return next((base for base in CONTAINERS if issubclass(kind, base)), None)


@lru_cache(maxsize=256)
def _is_opaque(kind: type) -> bool:
    """Whether its attributes are not what its objects hold, as for a file, a string or an array."""
    package = str(kind.__module__).partition(".")[0]
    is_library = package in sys.stdlib_module_names or package == "numpy"
    return (is_library and kind is not SimpleNamespace) or issubclass(kind, int | float | str)
