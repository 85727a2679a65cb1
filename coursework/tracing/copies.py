"""Real objects, rebuilt from their snapshots as they were at some time of a run."""

from array import array
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from operator import is_
from types import MemberDescriptorType, SimpleNamespace
from typing import Any

from coursework.pictures.snapshots import ATOMS, Snapshot, reachable
from coursework.support import attributes_of
from coursework.tracing.heap import Abridged, Heap


class Copies:
    """A copy of each recorded object, made when it is first asked for.

    A copy has its original's class, and is changed in place as time moves on. So `is`, attributes
    and methods all work as they did in the run, and the originals are never touched.
    """

    def __init__(self, heap: Heap, time: int) -> None:
        self.time = time
        self.changes = 0  # how often some copy has been changed
        self._heap = heap
        self._copies: dict[int, Any] = {}  # by the id of the original

    def of(self, value: Any) -> Any:
        """Return the recorded `value` as it is at this time."""
        if id(value) not in self._heap.histories:
            return value
        if id(value) not in self._copies:
            self._create(list(reachable([value], self._read_if_new)))
        return self._copies[id(value)]

    def of_all(self, variables: Mapping[str, Any]) -> dict[str, Any]:
        """Return `variables` with a copy in place of each recorded value."""
        return {name: self.of(value) for name, value in variables.items()}

    def advance(self, time: int) -> None:
        """Move on to the later `time`, and change the copies to match."""
        earlier, self.time = self.time, time
        changed = self._heap.changed_between(earlier, time) if self._copies else ()
        for history in [one for one in changed if id(one.value) in self._copies]:
            self.changes += 1
            copy = self._copies[id(history.value)]
            if type(copy) is Abridged or not history.at(time).is_whole:
                self._copies.clear()  # an object cannot turn into an `Abridged`, or back
                return
            self._fill(copy, history.at(time))

    def _read_if_new(self, value: Any) -> Snapshot | None:
        """Return the snapshot of `value` at this time, or None if it is copied already or has
        none."""
        history = None if id(value) in self._copies else self._heap.histories.get(id(value))
        return history.at(self.time) if history else None

    def _create(self, values: list[Any]) -> None:
        """Copy `values`, which include all that they hold. A chain may be too long to recurse."""
        snapshots = {id(value): self._heap.histories[id(value)].at(self.time) for value in values}
        to_build, to_fill = [], []
        for value in values:
            if not (snapshot := snapshots[id(value)]).is_whole:
                self._copies[id(value)] = Abridged(snapshot.kind, snapshot.length, snapshot.items)
            elif issubclass(snapshot.kind, tuple | frozenset):
                to_build.append(value)
            else:
                self._copies[id(value)] = _empty_like(value, snapshot.container)
                to_fill.append((self._copies[id(value)], snapshot))
        # Instances come first, since a set or a dict may hash their attributes.
        to_fill.sort(key=lambda pair: pair[1].container is not None)
        while to_build:
            self._build_last(to_build, snapshots)
        for copy, snapshot in to_fill:
            self._fill(copy, snapshot)

    def _build_last(self, tuples: list[Any], snapshots: dict[int, Snapshot]) -> None:
        """Copy the last of `tuples` and remove it, or else add the tuples inside it to the list.

        `snapshots` has, by id, all the values that are being copied.
        """
        value = tuples[-1]
        base: Any = tuple if isinstance(value, tuple) else frozenset
        parts = list(base.__iter__(value))
        if inner := [p for p in parts if id(p) in snapshots and id(p) not in self._copies]:
            tuples += inner
        elif id(tuples.pop()) not in self._copies:
            self._copies[id(value)] = value
            if not all(map(is_, copies := self._of_each(parts), parts)):
                with suppress(Exception):  # see `_fill`
                    self._copies[id(value)] = base.__new__(type(value), copies)

    def _of_each(self, values: Sequence[Any]) -> Sequence[Any]:
        """Return a copy of each of the recorded `values`, as it is at this time."""
        return values if ATOMS.issuperset(map(type, values)) else list(map(self.of, values))

    def _fill(self, copy: Any, snapshot: Snapshot) -> None:
        """Give `copy` the contents in `snapshot`."""
        if isinstance(copy, tuple | frozenset):
            return
        if snapshot.kind is not snapshot.container:
            _set_attributes(copy, self.of_all(snapshot.attributes))
        with suppress(Exception):  # a student's `__hash__` may fail on a half-changed object
            _set_items(copy, snapshot, self._of_each(snapshot.keys), self._of_each(snapshot.items))


def restore(target: Any, snapshot: Snapshot) -> None:
    """Give the live object `target` the items and attributes that it had in `snapshot`."""
    _set_items(target, snapshot, snapshot.keys, snapshot.items)
    _set_attributes(target, snapshot.attributes)


def _empty_like(value: Any, container: Any) -> Any:
    """Return a new object of the class of `value`, without running the class's own code.

    `container` is the built-in container that the class extends, or None.
    """
    if hasattr(container, "tobytes"):
        return value[:0] if container is array else value.copy()
    kind: Any = type(value)
    base = container or (SimpleNamespace if issubclass(kind, SimpleNamespace) else object)
    copy = base.__new__(_without_finaliser(kind))
    if container is deque:
        deque.__init__(copy, (), value.maxlen)
    elif issubclass(kind, defaultdict):
        defaultdict.__init__(copy, value.default_factory)
    return copy


@lru_cache(maxsize=256)
def _without_finaliser(kind: Any) -> Any:
    """Return the class `kind` or, if it has a `__del__`, a subclass whose `__del__` is idle."""
    if not hasattr(kind, "__del__"):
        return kind
    members = {"__del__": lambda self: None, "__slots__": (), "__module__": kind.__module__}
    return type(kind.__name__, (kind,), members)


def _set_attributes(target: Any, attributes: dict[str, Any]) -> None:
    """Give `target` exactly these `attributes`, bypassing its properties and `__setattr__`."""
    kind = type(target)
    own = object.__getattribute__(target, "__dict__") if kind.__dictoffset__ else {}
    own.clear()
    for slot in attributes_of(target):
        object.__delattr__(target, slot)
    for name, value in attributes.items():
        if isinstance(getattr(kind, name, None), MemberDescriptorType):
            object.__setattr__(target, name, value)
        else:
            own[name] = value


def _set_items(target: Any, snapshot: Snapshot, keys: Sequence[Any], items: Sequence[Any]) -> None:
    """Give `target`, a container of the sort in `snapshot`, exactly these `keys` and `items`."""
    container = snapshot.container
    if snapshot.is_dict:
        container.clear(target)
        for key, item in zip(keys, items, strict=True):
            container.__setitem__(target, key, item)
    elif container is array:
        target[:] = array(target.typecode, items)
    elif hasattr(container, "tobytes"):
        for index, item in enumerate(items):
            target.flat[index] = item
    elif container:
        container.__init__(target, items, *([target.maxlen] if container is deque else []))
