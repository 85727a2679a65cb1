"""Noticing that an object has changed, by looking at it.

`gc.get_referents` lists all that some objects point at, in one quick call that needs no knowledge
of their classes. If each entry is the same object as last time, none of them has changed.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from gc import get_referents
from itertools import chain
from operator import is_not
from typing import Any

from coursework.pictures.snapshots import MAX_ITEMS, Snapshot

# It follows each container, or an item that moved from one list to the next might go unnoticed.
SEPARATOR = (object(),)
NOT_LOOKED_AT = [object()]
BUFFERS = ("bytearray", "array", "ndarray")


class Probe:
    """Tells whether some objects have changed since it last looked.

    >>> row = [1, 2]
    >>> probe = Probe([row])
    >>> probe.has_changed(), probe.has_changed(), row.reverse(), probe.has_changed()
    (True, False, None, True)
    """

    __slots__ = ("extras", "holders", "seen")

    def __init__(self, holders: list[Any]) -> None:
        self.holders = holders
        self.extras: list[Iterable[Any]] = []  # what `get_referents` omits, such as string keys
        self.seen = NOT_LOOKED_AT

    def has_changed(self) -> bool:
        """Look at the objects again, and return whether they differ from the last look."""
        now = get_referents(*self.holders)
        if self.extras:
            now += chain.from_iterable(self.extras)
        before, self.seen = self.seen, now
        return len(now) != len(before) or any(map(is_not, now, before))


class History(Probe):
    """One object's snapshots, each with its time. It keeps the object alive, and so its id."""

    __slots__ = ("ever_held", "group", "snapshots", "times", "value")

    def __init__(self, value: Any) -> None:
        self.holders, self.extras, self.seen = [], [], NOT_LOOKED_AT
        self.value = value
        self.times: list[int] = []
        self.snapshots: list[Snapshot] = []
        self.ever_held: dict[int, Any] = {}  # the first few objects that it has held, by id
        self.group = NO_GROUP

    def at(self, time: int) -> Snapshot:
        """Return the snapshot that holds at `time`."""
        return self.snapshots[bisect_right(self.times, time, 1) - 1]

    def has_right_holders(self, snapshot: Snapshot) -> bool:
        """Tell whether `holders` would still reveal a change, given the new `snapshot`."""
        if not self.holders or snapshot.is_whole != self.snapshots[-1].is_whole:
            return False
        return not snapshot.kind.__dictoffset__ or self.holders[-1] is _dict_of(self.value)

    def choose_holders(self, snapshot: Snapshot) -> None:
        """Choose where to look for changes, given the object's new `snapshot`."""
        value, container = self.value, snapshot.container
        if snapshot.is_whole and not is_buffer(snapshot):
            self.holders = [value, SEPARATOR] if container else [value]
            self.extras = [dict.keys(value)] if snapshot.is_dict else []
        else:
            self.holders, self.extras = [SEPARATOR], [_Summary(value, container)]
        if snapshot.kind.__dictoffset__:
            self.holders.append(_dict_of(value))
        self.has_changed()
        self.group.is_outdated = True


class Group(Probe):
    """Several objects, looked at in one call, and one by one only if that finds a change."""

    __slots__ = ("is_outdated", "members")

    def __init__(self) -> None:
        super().__init__([])
        self.members: list[History] = []
        self.is_outdated = True  # a member has joined, or has been found to change on its own

    def changed_members(self) -> list[History]:
        """Return the members that have changed since each was last looked at."""
        if self.is_outdated:
            self.holders = [holder for member in self.members for holder in member.holders]
            self.extras = [extra for member in self.members for extra in member.extras]
            self.seen, self.is_outdated = NOT_LOOKED_AT, False
        return list(filter(Probe.has_changed, self.members)) if self.has_changed() else []


NO_GROUP = Group()


class _Summary:
    """Yields one object, which is replaced when an array's bytes or a huge length change."""

    def __init__(self, value: Any, container: Any) -> None:
        self._value, self._container = value, container
        self._latest: object = None

    def __iter__(self) -> Iterator[object]:
        value = self._value
        size = (
            value.size if self._container.__name__ == "ndarray" else self._container.__len__(value)
        )
        now: object = size
        if size <= MAX_ITEMS and (hasattr(value, "tobytes") or isinstance(value, bytearray)):
            now = bytes(value) if isinstance(value, bytearray) else value.tobytes()
        if now != self._latest:
            self._latest = now
        yield self._latest


def _dict_of(instance: Any) -> Any:
    """Return the `__dict__` of `instance`, without running any of its own code."""
    return object.__getattribute__(instance, "__dict__")


def is_buffer(snapshot: Snapshot) -> bool:
    """Tell whether `snapshot` is of an array, whose items are bytes and not objects."""
    return snapshot.container is not None and snapshot.container.__name__ in BUFFERS
