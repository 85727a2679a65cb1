"""A snapshot is a plain record of what one object holds at one moment.

Its parts are the real objects, which stand only for their identity: to learn what a part held at
that moment, ask the same `Reader` for the part's snapshot. `take_snapshot` is the reader for the
present, and a recorded run has one for each of its steps. None of an object's own code runs.
"""

from array import array
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from types import FunctionType, NoneType, SimpleNamespace
from typing import Any

from coursework.pictures.origins import Origin, origin_of_class
from coursework.support import attributes_of

# The common types without parts. `has_parts` knows the rest, such as enumerations and files.
ATOMS = frozenset({int, float, complex, bool, str, bytes, NoneType, range, Fraction, FunctionType})
CONTAINERS = (list, tuple, OrderedDict, dict, set, frozenset, deque, bytearray, array)
MAX_ITEMS = 20_000
ITEMS_KEPT = 8  # of a sequence with more than MAX_ITEMS
MAX_LINK_DEPTH = 3  # as in `node.edges[0][1]`
IMMUTABLE_TYPE_FLAG = 1 << 8  # set on every class that is written in C


@dataclass(slots=True, eq=False)
class Snapshot:
    """The contents of one object. Never change a snapshot: readers share them."""

    kind: Any  # the object's class
    container: Any  # the one of CONTAINERS, or `ndarray`, that it is; None for an instance
    attributes: dict[str, Any]  # a named tuple and a subclass of a container have these too
    items: tuple[Any, ...] = ()  # a dict's values; an array's items row by row
    keys: tuple[Any, ...] = ()  # a dict's
    length: int | None = 0  # more than `len(items)` if it was too big; None if nothing is known
    is_whole: bool = True  # whether all of the object's contents are here
    is_dict: bool = False
    shape: tuple[int, ...] = ()  # a NumPy array's

    @property
    def fields(self) -> dict[str, Any]:
        """Return the attributes to show: all but the private ones of a class of the course."""
        if not _hides_private_attributes(self.kind):
            return self.attributes
        return {name: value for name, value in self.attributes.items() if name[0] != "_"}

    @property
    def parts(self) -> tuple[Any, ...]:
        """Return every value that the object holds: attributes, then keys, then items."""
        items = self.keys + self.items
        return (*self.attributes.values(), *items) if self.attributes else items


Reader = Callable[[Any], Snapshot | None]  # gives None for a value without parts


def take_snapshot(value: Any) -> Snapshot | None:
    """Return what `value` holds now, or None if it has no parts.

    >>> table = take_snapshot({"a": [1], "b": 2})
    >>> table.keys, table.items, take_snapshot("text")
    (('a', 'b'), ([1], 2), None)
    """
    kind: Any = type(value)
    if kind is list and len(value) <= MAX_ITEMS:
        return Snapshot(list, list, {}, tuple(value), (), len(value))
    if kind in ATOMS or not has_parts(kind):
        return None
    container = container_of(kind)
    attributes = {} if kind is container else attributes_of(value)
    if container is None:
        if issubclass(kind, tuple):
            attributes = dict(zip(kind._fields, tuple.__iter__(value), strict=False))
        return Snapshot(kind, None, attributes)
    if container not in CONTAINERS:
        kept = ITEMS_KEPT if value.size > MAX_ITEMS else value.size
        items = tuple(value.flat[:kept].tolist())
        return Snapshot(
            kind, container, {}, items, (), value.size, kept == value.size, False, value.shape
        )
    # Use only the built-in type's methods, since a subclass may override any of them.
    length, is_dict = container.__len__(value), issubclass(container, dict)
    if length > MAX_ITEMS:
        kept = 0 if issubclass(container, dict | set | frozenset) else ITEMS_KEPT
        start = tuple(islice(container.__iter__(value), kept))
        return Snapshot(kind, container, {}, start, (), length, False, is_dict)
    members = tuple(container.__iter__(value))
    keys, items = (members, tuple(container.values(value))) if is_dict else ((), members)
    return Snapshot(kind, container, attributes, items, keys, length, True, is_dict)


@lru_cache(maxsize=256)
def container_of(kind: Any) -> Any:
    """Return the built-in container that the class `kind` is or extends, or None.

    A named tuple counts as an instance, and not as a container.
    """
    if kind.__name__ == "ndarray" and kind.__module__ == "numpy":
        return kind
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return None
    return next((base for base in CONTAINERS if issubclass(kind, base)), None)


@lru_cache(maxsize=256)
def has_parts(kind: Any) -> bool:
    """Tell whether objects of the class `kind` have snapshots.

    Containers do, and so do instances whose whole state is in their attributes. The objects of
    libraries other than `collections` do not, since their attributes are private.
    """
    if kind in ATOMS or issubclass(kind, Enum):
        return False
    if container_of(kind) or issubclass(kind, tuple | SimpleNamespace):
        return True
    if origin_of_class(kind) is Origin.LIBRARY and kind.__module__ != "collections":
        return False
    built_in_bases = (base for base in kind.__mro__ if base.__flags__ & IMMUTABLE_TYPE_FLAG)
    return all(base is object or base.__name__ == "Generic" for base in built_in_bases)


@lru_cache(maxsize=256)
def _hides_private_attributes(kind: Any) -> bool:
    """Return whether the class `kind` is, or inherits from, one of the course's own classes."""
    return any(origin_of_class(base) is Origin.COURSE for base in kind.__mro__)


def reachable(values: Iterable[Any], read: Reader = take_snapshot) -> Iterator[Any]:
    """Yield each object with parts that is among `values` or inside them, once, nearest first.

    >>> row = [0]
    >>> list(reachable([7, [row, row]]))
    [[[0], [0]], [0]]
    """
    waiting, seen = list(values), set()
    for value in waiting:  # the list grows as the loop runs
        if type(value) not in ATOMS and id(value) not in seen and (snapshot := read(value)):
            seen.add(id(value))
            waiting += snapshot.parts
            yield value


def is_linked(value: Any, read: Reader = take_snapshot) -> bool:
    """Tell whether `value` is a node that links to another node, or a dict that is a graph.

    A node is an instance that holds one of a related class, or a dict that holds one with the
    same keys, directly or inside containers. A graph is a dict of containers that name its keys.

    >>> is_linked({"A": ["B"], "B": []}), is_linked({"n": 1, "next": {"n": 2, "next": None}})
    (True, True)
    >>> is_linked({"A": [1], "B": [2]}), is_linked([[1], [0]])
    (False, False)
    """
    top = read(value)
    if top is None or not (top.container is None or top.is_dict):
        return False
    level = [top]
    for _ in range(MAX_LINK_DEPTH):
        level = [held for holder in level for held in map(read, holder.parts) if held]
        if any(is_same_sort(top, held) for held in level):
            return True
        level = [held for held in level[:MAX_ITEMS] if held.container]
    return _is_graph(top, read)


def is_same_sort(node: Snapshot, other: Snapshot) -> bool:
    """Tell whether `node` and `other` are of related classes, or are dicts with the same keys."""
    if node.container or other.container:
        return other.is_dict and _atom_keys(node) == _atom_keys(other) != set()
    shared = set(node.kind.__mro__).intersection(other.kind.__mro__)
    return any(origin_of_class(base) is not Origin.LIBRARY for base in shared)


def _atom_keys(table: Snapshot) -> set[Any]:
    """Return those keys of the dict snapshot `table` that have no parts, such as numbers and
    strings.
    """
    return {key for key in table.keys if type(key) in ATOMS}


def _is_graph(table: Snapshot, read: Reader) -> bool:
    """Tell whether each value of the dict `table` is a container, and some name a key of it."""
    rows = [row for row in map(read, table.items) if row and row.container]
    vertices = {_vertex(key) for key in table.keys}
    ends = (end for row in rows for end in (row.keys if row.is_dict else row.items))
    # An edge may be a pair of a vertex and a weight, in either order.
    named = (one for end in ends for one in (end, *(end[:2] if type(end) is tuple else ())))
    return len(rows) == len(table.items) and any(_vertex(one) in vertices for one in named)


def _vertex(value: Any) -> Any:
    """Return a key that is equal for equal vertices, without running a student's `__hash__`."""
    if type(value) is tuple and ATOMS.issuperset(map(type, value)):
        return value
    return value if type(value) in ATOMS else (object, id(value))
