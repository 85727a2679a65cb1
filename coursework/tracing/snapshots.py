"""Copies of values as they are at one moment, and whether two show the same thing."""

import marshal
from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from itertools import compress, islice
from operator import is_not
from types import FunctionType, ModuleType
from typing import Any

from coursework.support import attributes_of
from coursework.tracing.source import Origin, origin_of_class

ATOMS = frozenset(
    {int, float, complex, bool, str, bytes, type(None), range, Fraction, FunctionType}
)
SEQUENCES = (list, deque)
BUFFERS = (bytearray, array)
MAPPINGS = (dict, defaultdict, Counter, OrderedDict)

MAX_DEPTH = 40
ITEMS_PER_SNAPSHOT = 20_000
# Once a run has copied this much, its snapshots shrink, so that it still ends in time.
WORK_PER_RUN = 12_000_000
ITEMS_WHEN_SPENT = 40
# Work is counted in items of a flat list. Starting a copy, or looking into an item, costs more.
WORK_PER_CONTAINER = 40
WORK_PER_NESTED_ITEM = 8
BYTES_PER_WORK = 8
MAX_FINGERPRINT = 100_000
ITEMS_KEPT = 8


@dataclass(slots=True, repr=False)
class Abridged:
    """Stands for a value that was too big to copy: its type, its length and how it began."""

    kind: type
    length: int | None = None
    start: tuple[Any, ...] = ()

    def __repr__(self) -> str:
        return "…"


class Camera:
    """Takes the snapshots of one run. It never runs the student's code.

    >>> rows = [1, 3]
    >>> snapshot = Camera().snapshot({"rows": rows})
    >>> rows.append(5)
    >>> snapshot
    {'rows': [1, 3]}
    """

    def __init__(self) -> None:
        self.work = 0
        self._room = 0
        self._deepest = 0
        self._copies: dict[int, Any] = {}  # by id, so that sharing and cycles are kept
        self._known: dict[bytes, Any] = {}  # earlier copies of nested data, by fingerprint
        self._unprintable: set[int] = set()  # ids of containers that give no fingerprint

    def snapshot(self, variables: dict[str, Any]) -> dict[str, Any]:
        """The variables with their values copied; the same dictionary if none can change."""
        if ATOMS.issuperset(map(type, variables.values())):
            return variables
        self._begin()
        return {
            name: value if type(value) in ATOMS else self._copy(value, 0)
            for name, value in variables.items()
        }

    def snapshot_of(self, value: Any) -> Any:
        """A copy of one value."""
        if type(value) in ATOMS:
            return value
        self._begin()
        return self._copy(value, 0)

    @property
    def is_tired(self) -> bool:
        """Whether what is left of the run's work should be saved for its calls."""
        return self.work > WORK_PER_RUN // 2

    def _begin(self) -> None:
        is_spent = self.work > WORK_PER_RUN
        self._room = ITEMS_WHEN_SPENT if is_spent else ITEMS_PER_SNAPSHOT
        self._deepest = 0 if is_spent else MAX_DEPTH
        self._copies = {}

    def _copy(self, value: Any, depth: int) -> Any:
        kind: Any = type(value)
        if kind in ATOMS:
            return value
        if id(value) in self._copies:
            return self._copies[id(value)]
        if kind in SEQUENCES or kind in MAPPINGS or kind is set:
            return self._copy_container(value, depth)
        if issubclass(kind, tuple):
            return self._copy_tuple(value, depth)
        if kind.__name__ == "ndarray":
            return value.copy() if self._has_room(value.size, depth) else Abridged(kind, value.size)
        if kind in BUFFERS:
            return value[:] if self._has_room(len(value), depth) else _abridged(value)
        if base := _extended_container(kind):
            return self._copy_extended(value, base, depth)
        return self._copy_object(value, depth) if is_plain_class(kind) else value

    def _has_room(self, items: int, depth: int) -> bool:
        if items > self._room or depth > self._deepest:
            return False
        self._room -= items
        self.work += items + WORK_PER_CONTAINER
        return True

    def _copy_container(self, container: Any, depth: int) -> Any:
        if not self._has_room(len(container), depth):
            return _abridged(container)
        items = container.values() if isinstance(container, dict) else container
        if type(container) is set or ATOMS.issuperset(map(type, items)):
            return self._copies.setdefault(id(container), container.copy())
        # A grid changes far less often than it is looked at, so its last copy usually serves.
        fingerprint = self._fingerprint(container) if depth <= 1 else b""
        twin = self._known.get(fingerprint) or self._copy_nested(container, depth)
        if fingerprint:
            self._known[fingerprint] = twin
        return twin

    def _fingerprint(self, container: Any) -> bytes:
        """Bytes that are equal only for equal plain data; empty for any other, or too much."""
        if id(container) in self._unprintable:
            return b""
        try:
            fingerprint = marshal.dumps(container)
        except ValueError:
            fingerprint = b""
        self.work += len(fingerprint) // BYTES_PER_WORK
        if 0 < len(fingerprint) <= (MAX_FINGERPRINT if self.work < WORK_PER_RUN else 0):
            return fingerprint
        self._unprintable.add(id(container))
        return b""

    def _copy_nested(self, container: Any, depth: int) -> Any:
        twin = self._copies[id(container)] = container.copy()
        if isinstance(container, dict):
            for key, item in zip(
                container, self._copy_each(container.values(), depth), strict=True
            ):
                twin[key] = item
        else:
            twin.clear()
            twin.extend(self._copy_each(container, depth))
        return twin

    def _copy_tuple(self, items: tuple[Any, ...], depth: int) -> Any:
        if not self._has_room(len(items), depth) or ATOMS.issuperset(map(type, items)):
            return items
        copies = self._copy_each(items, depth)
        if all(twin is item for twin, item in zip(copies, items, strict=True)):
            return items
        is_named = hasattr(items, "_fields")
        return tuple.__new__(type(items) if is_named else tuple, copies)

    def _copy_each(self, items: Collection[Any], depth: int) -> list[Any]:
        self.work += WORK_PER_NESTED_ITEM * len(items)
        return [self._copy(item, depth + 1) for item in items]

    def _copy_object(self, original: object, depth: int) -> Any:
        attributes = attributes_of(original) if depth < self._deepest else None
        if attributes is None or not self._has_room(len(attributes), depth):
            return Abridged(type(original))
        twin = self._copies[id(original)] = object.__new__(type(original))
        self._fill_in(twin, attributes, depth)
        return twin

    def _copy_extended(self, original: Any, base: Any, depth: int) -> Any:
        """Only the base's methods are used, since the student's class may override any."""
        if not self._has_room(base.__len__(original), depth):
            return Abridged(type(original), base.__len__(original))
        twin = self._copies[id(original)] = base.__new__(type(original))
        if base is dict:
            copies = self._copy_each(dict.values(original), depth)
            dict.update(twin, zip(dict.keys(original), copies, strict=True))
        else:
            list.extend(twin, self._copy_each(list.copy(original), depth))
        self._fill_in(twin, attributes_of(original), depth)
        return twin

    def _fill_in(self, twin: object, attributes: dict[str, Any], depth: int) -> None:
        self.work += 4 * WORK_PER_CONTAINER  # objects are slower to read and to make
        for name, item in zip(attributes, self._copy_each(attributes.values(), depth), strict=True):
            object.__setattr__(twin, name, item)


@lru_cache(maxsize=256)
def _extended_container(cls: type) -> type | None:
    """`list` for a student's `class Stack(list)`, and likewise `dict`; otherwise None."""
    base = next(base for base in cls.__mro__ if origin_of_class(base) is not Origin.STUDENT)
    return base if base in (list, dict) and not hasattr(cls, "__del__") else None


@lru_cache(maxsize=256)
def is_plain_class(cls: type) -> bool:
    """Whether its objects are just attributes that may change. Any others are shared."""
    is_frozen = any("__setattr__" in vars(base) for base in cls.__mro__[:-1])
    if is_frozen or issubclass(cls, Enum) or hasattr(cls, "__del__"):
        return False
    origin = origin_of_class(cls)
    # A class of the course defines `__deepcopy__` only to say that it never changes.
    if origin is Origin.LIBRARY or (origin is Origin.COURSE and hasattr(cls, "__deepcopy__")):
        return False
    try:
        object.__new__(cls)
    except TypeError:  # it is built on a type written in C
        return False
    return True


def is_definition(value: object) -> bool:
    """Whether the value is a function, class or module, and so no data to watch."""
    return callable(value) or isinstance(value, ModuleType)


def _abridged(container: Collection[Any]) -> Abridged:
    if isinstance(container, set | dict):
        return Abridged(type(container), len(container))
    start = tuple(islice(container, ITEMS_KEPT))
    is_flat = ATOMS.issuperset(map(type, start))
    return Abridged(type(container), len(container), start if is_flat else ())


def same(first: Any, second: Any) -> bool:
    """Like `==`, but `1` is not `True`, cycles are fine, and no `__eq__` of a student's runs.

    >>> same([1, {"a": [2]}], [1, {"a": [2]}]), same([1], [True])
    (True, False)
    """
    if first is second:
        return True
    if type(first) in ATOMS:
        return type(first) is type(second) and bool(first == second)
    if type(first) is list is type(second) and _hold_the_same_objects(first, second):
        return True  # the usual case: two copies of a flat list
    waiting = [(first, second)]  # no recursion: a tuple may be nested to any depth
    met: set[tuple[int, int]] = set()
    while waiting:
        one, other = waiting.pop()
        if one is other or (id(one), id(other)) in met:
            continue
        if type(one) is not type(other):
            return False
        ours, theirs = _contents(one), _contents(other)
        if ours is None or theirs is None:
            if not _same_leaves(one, other):
                return False
        elif len(ours) == len(theirs):
            met.add((id(one), id(other)))
            waiting += compress(zip(ours, theirs, strict=True), map(is_not, ours, theirs))
        else:
            return False
    return True


def _hold_the_same_objects(one: list[Any], other: list[Any]) -> bool:
    return len(one) == len(other) and not any(map(is_not, one, other))


def _same_leaves(one: Any, other: Any) -> bool:
    """For two objects of one type. One that was shared and not copied equals only itself."""
    kind = type(one)
    if kind.__name__ == "ndarray":
        return bool(one.shape == other.shape and one.tobytes() == other.tobytes())
    return (kind in ATOMS or kind in (set, frozenset, Abridged, *BUFFERS)) and bool(one == other)


def _contents(value: Any) -> list[Any] | None:
    """What a copied container or object holds; None for any other value."""
    if isinstance(value, list | tuple | deque):
        return list(value)
    if not isinstance(value, dict):
        kind: Any = type(value)
        if kind in ATOMS or not is_plain_class(kind):
            return None
        value = attributes_of(value)
    return [*value, *value.values()]
