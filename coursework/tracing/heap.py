"""The heap of a run: every object that it could reach, with a snapshot after each change.

Time is an index into the run's events. The tracer says when to look for changes.
"""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence, Sized
from dataclasses import dataclass
from gc import get_referents
from itertools import compress, count
from math import inf
from operator import is_not
from types import FunctionType, GeneratorType
from typing import Any

from coursework.pictures.formatting import format_abridged
from coursework.pictures.origins import Origin, origin_of_class
from coursework.pictures.snapshots import ATOMS, Snapshot, container_of, has_parts, take_snapshot
from coursework.tracing.probes import NOT_LOOKED_AT, Group, History, Probe, is_buffer

MAX_NEW_OBJECTS = 20_000  # met in one step
MAX_NEARBY = 12  # objects that are worth looking at one by one
MAX_CLASSES = 50
GROUP_SIZE = 32
SHORT = 16  # a tuple of so few atoms needs no history
# Work is counted in comparisons of one item.
WORK_PER_LOOK = 30
WORK_PER_SNAPSHOT = 400
WORK_PER_ITEM_KEPT = 4
MAX_WORK_TO_KEEP = 2_000_000  # of a huge object, which is kept alive though it is not read


@dataclass(slots=True, repr=False)
class Abridged:
    """Stands for a value that was too big to record: its type, its length and how it began."""

    kind: type
    length: int | None = None
    start: tuple[Any, ...] = ()

    def __repr__(self) -> str:
        return format_abridged(self.kind, self.length, self.start)


class Heap:
    """Records the objects that it is told to watch, and all that they hold.

    >>> events, rows = [], [1, 3]
    >>> heap = Heap(events, max_work=10_000)
    >>> heap.watch(rows)
    [1, 3]
    >>> events.append("a step"), rows.append(5), heap.look_near([rows])
    (None, None, True)
    >>> heap.read(0, rows).items, heap.read(1, rows).items
    ((1, 3), (1, 3, 5))
    """

    def __init__(self, events: Sized, max_work: int) -> None:
        self.histories: dict[int, History] = {}  # by the id of the object
        self.log: list[History] = []  # whose change each was, in order
        self.log_times: list[int] = []
        self.classes: dict[type, Probe] = {}  # the student's, whose attributes may change too
        self.work = 0
        self.is_spent = False  # the work has run out, so no object is followed
        self.spent_at: int | None = None  # when that first happened
        self.changes_on_reading = False  # it has met a defaultdict, or an iterator such as `map`
        self.events = events
        self._max_work = max_work
        self._watched: dict[int, History] = {}  # those that are kept up to date
        self._groups: list[Group] = []
        self._followed_kinds: dict[type, bool] = {}
        self._storages: set[int] = set()  # the ids of containers, and of instances' dicts
        self._shares_storage = False  # then a change to one object may change another
        self._size = self._live_size = 0  # of the watched objects; and when the dead were dropped

    def read(self, time: int, value: Any) -> Snapshot | None:
        """Return what `value` held at `time`, or None if it has no parts."""
        if history := self.histories.get(id(value)):
            return history.snapshots[bisect_right(history.times, time, 1) - 1]
        if type(value) in ATOMS:
            return None
        # Any other object with parts is one that cannot change.
        return _unknown(value.kind) if type(value) is Abridged else take_snapshot(value)

    def changed_between(self, earlier: int, later: int) -> list[History]:
        """Return the histories of the objects that changed after `earlier`, up to `later`."""
        return list(
            dict.fromkeys(self.log[self._changes_until(earlier) : self._changes_until(later)])
        )

    def _changes_until(self, time: int) -> int:
        """Count the changes that were recorded up to `time`."""
        return bisect_right(self.log_times, time)

    def watch(self, value: Any) -> Any:
        """Follow `value` from now on, and return it; or an `Abridged`, if the work has run out."""
        if type(value) in ATOMS or id(value) in self._watched:
            return value
        if self.is_spent:
            return Abridged(type(value)) if self._is_followed(value) else value
        self._watch_all([value])
        return value

    def look_near(self, values: list[Any], depth: float = inf) -> bool:
        """Record changes in `values`, and in what they hold or have held within `depth` links.

        Do nothing and return False if that is more than a few objects, or if one has parts that
        are unknown, as a bound method or a module has.
        """
        nearby: dict[History, None] = {}
        while values:
            held: list[Any] = []
            for value in values:
                if (history := self._watched.get(id(value))) is None:
                    if not _leads_nowhere(value):
                        return False
                elif history not in nearby:
                    nearby[history] = None
                    held += history.ever_held.values() if depth else ()
                    if len(nearby) + len(held) > MAX_NEARBY or self._shares_storage:
                        return False
            values, depth = held, depth - 1
        changed = []
        for history in nearby:
            self.work += WORK_PER_LOOK + len(history.seen)
            if history.has_changed():
                changed.append(history)
                history.group.is_outdated = True
        if changed or self.work > self._max_work:
            self._record(changed)
        return True

    def look_everywhere(self, roots: Callable[[], Iterable[Any]]) -> None:
        """Record changes in any object. Now and then, drop those that `roots()` do not lead to."""
        if self._size > 2 * self._live_size + 10 * WORK_PER_LOOK:
            self._watch_only(roots())
            return
        changed = []
        for group in self._groups:
            changed += group.changed_members()
            self.work += WORK_PER_LOOK + len(group.seen)
        self._record(changed)

    def look_one_last_time(self, roots: Iterable[Any]) -> None:
        """Record what `roots` lead to even if the work has run out, so that the end is known."""
        if self.is_spent:
            self.is_spent, self._max_work = False, self.work + self._max_work // 4
            self._watch_only(roots)

    def _watch_only(self, roots: Iterable[Any]) -> None:
        """Stop watching every object, and start again with those that `roots` lead to."""
        self._watched, self._groups, self._size = {}, [], 0
        values = list(roots)
        self._watch_all([value for value in values if type(value) not in ATOMS])
        self._live_size = self._size = self._size + len(values)
        self.work += 2 * self._size

    def _record(self, changed: list[History]) -> None:
        """Add a snapshot to each of the `changed` histories, and watch what they have gained."""
        gained = []
        for history in changed:
            old, new = history.snapshots[-1], self._add_snapshot(history)
            self._size += abs(len(new.items) - len(old.items))
            if not ATOMS.issuperset(map(type, new.parts)):
                added = _added(old.keys, new.keys) + _added(old.items, new.items)
                gained += self._note_parts(history, (*new.attributes.values(), *added))
        if gained or self.work > self._max_work:
            self._watch_all(gained)

    def _watch_all(self, values: list[Any]) -> None:
        """Start to watch `values` and all that they hold, nearest first."""
        limit = len(self._watched) + MAX_NEW_OBJECTS
        for value in values:  # the list grows as the loop runs
            if id(value) in self._watched or not self._is_followed(value):
                continue
            if (history := self.histories.get(id(value))) is None:
                history = self.histories[id(value)] = History(value)
            if len(self._watched) >= limit or self.work > self._max_work:
                self._lose_track(history)
                continue
            if history.seen is NOT_LOOKED_AT or history.has_changed():
                self._add_snapshot(history)
            parts = history.snapshots[-1].parts
            self._size += WORK_PER_LOOK + len(parts)
            values += () if ATOMS.issuperset(map(type, parts)) else self._note_parts(history, parts)
            self._add_to_group(history)
        if self.work > self._max_work and not self.is_spent:
            self._give_up()

    def _add_to_group(self, history: History) -> None:
        """Watch the object of `history` as part of the last group, or of a new one if that is
        full."""
        if not self._groups or len(self._groups[-1].members) == GROUP_SIZE:
            self._groups.append(Group())
        group = history.group = self._groups[-1]
        group.members.append(history)
        group.is_outdated = True
        self._watched[id(history.value)] = history

    def _add_snapshot(self, history: History) -> Snapshot:
        """Take a snapshot of the object of `history`, add it to `history`, and return it."""
        snapshot = take_snapshot(history.value) or _unknown(type(history.value))
        if not history.has_right_holders(snapshot):
            history.choose_holders(snapshot)
            storage = id(history.holders[-1] if snapshot.kind.__dictoffset__ else history.value)
            self._shares_storage |= storage in self._storages or is_buffer(snapshot)
            self._storages.add(storage)
        kept = WORK_PER_ITEM_KEPT * ((snapshot.length or 0) + len(snapshot.keys))
        self.work += WORK_PER_SNAPSHOT + min(kept, MAX_WORK_TO_KEEP)
        self._append(history, snapshot)
        return snapshot

    def _append(self, history: History, snapshot: Snapshot) -> None:
        """Add `snapshot` to `history` at the present time, and log a change unless it is the
        first."""
        time = len(self.events)
        if history.times:
            self.log.append(history)
            self.log_times.append(time)
        history.times.append(time)
        history.snapshots.append(snapshot)

    def _note_parts(self, history: History, parts: Sequence[Any]) -> list[Any]:
        """Note that the object of `history` holds `parts`, and return those that are not atoms."""
        objects = [part for part in parts if type(part) not in ATOMS]
        self.work += WORK_PER_LOOK * len(objects)
        for part in objects:
            if len(history.ever_held) <= MAX_NEARBY and not _leads_nowhere(part):
                history.ever_held[id(part)] = part
        return objects

    def _lose_track(self, history: History) -> None:
        """Record in `history` that its object's contents are unknown from now on."""
        if not history.snapshots or history.snapshots[-1].length is not None:
            self._append(history, _unknown(type(history.value)))
            history.holders, history.seen = [], NOT_LOOKED_AT

    def _give_up(self) -> None:
        """Stop following objects, since a run that never ends must be stopped in time."""
        for history in self._watched.values():
            self._lose_track(history)
        self._watched, self._groups, self._size, self.is_spent = {}, [], 0, True
        self.spent_at = len(self.events) if self.spent_at is None else self.spent_at

    def _is_followed(self, value: Any) -> bool:
        """Tell whether `value` gets a history. Note its class, if that is new."""
        kind: Any = type(value)
        if kind not in self._followed_kinds:
            self._followed_kinds[kind] = has_parts(kind) and not _is_frozen_course_class(kind)
            is_lazy = hasattr(kind, "__next__") and kind is not GeneratorType
            self.changes_on_reading |= is_lazy or issubclass(kind, defaultdict)
            self._watch_class(kind)
        if issubclass(kind, type):
            self._watch_class(value)
        return self._followed_kinds[kind] and not _is_short_constant(value)

    def _watch_class(self, kind: Any) -> None:
        """Watch the class attributes of `kind` and its bases, where the student wrote them."""
        for base in kind.__mro__[:-1] if len(self.classes) < MAX_CLASSES else ():
            is_new = base not in self.classes and has_parts(base)
            if is_new and origin_of_class(base) is Origin.STUDENT:
                self.classes[base] = Probe(get_referents(vars(base)))  # the dict behind the proxy

    def are_equal(
        self, first: Sequence[Any], then: int, second: Sequence[Any], now: int, limit: float = 1e9
    ) -> bool | None:
        """Tell whether the values `first` at time `then` equal `second` at time `now`.

        Return None if something is abridged, or more than `limit` items would be compared.
        """
        is_still = self._changes_until(then) == self._changes_until(now)
        waiting, compared = deque([(first, second)]), set()
        verdict: bool | None = True
        while waiting and (limit := limit - len(waiting[0][0])) >= 0:
            ours, theirs = waiting.popleft()
            if len(ours) != len(theirs):
                return False
            for one, other in zip(ours, theirs, strict=True):
                if type(one) is Abridged or type(other) is Abridged:
                    verdict = None
                elif one is other and (is_still or id(one) not in self.histories):
                    continue
                elif type(one) is not type(other) or (type(one) in ATOMS and one != other):
                    return False
                elif type(one) not in ATOMS and (id(one), id(other)) not in compared:
                    compared.add((id(one), id(other)))
                    old, new = self.read(then, one), self.read(now, other)
                    if old is None or new is None:
                        return False
                    if old.is_whole and new.is_whole:
                        waiting.append((self._in_order(old), self._in_order(new)))
                    else:
                        verdict = None
        return None if waiting else verdict

    def _in_order(self, snapshot: Snapshot) -> Sequence[Any]:
        """Return all that `snapshot` says, in an order that is the same for equal objects."""
        parts: Sequence[Any] = snapshot.parts
        if snapshot.container in (set, frozenset):
            parts = sorted(parts, key=lambda p: hash(p) if _leads_nowhere(p) else id(p))
        return (*snapshot.attributes, *parts)


def _unknown(kind: Any) -> Snapshot:
    """Return a snapshot for an object of the class `kind` whose contents are not known."""
    return Snapshot(kind, container_of(kind), {}, length=None, is_whole=False)


def _added(old: tuple[Any, ...], new: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return `new` from the first place at which it differs from `old`.

    >>> _added((1, 2), (1, 2, 3)), _added((1, 2, 3), (1, 5, 3))
    ((3,), (5, 3))
    """
    return new and new[next(compress(count(), map(is_not, old, new)), len(old)) :]


def _is_short_constant(value: Any) -> bool:
    """Return whether `value` is a short tuple or frozenset of values without parts."""
    is_immutable = type(value) is tuple or type(value) is frozenset
    return is_immutable and len(value) <= SHORT and ATOMS.issuperset(map(type, value))


def _leads_nowhere(value: Any) -> bool:
    """Tell whether no object can be changed by way of `value`, class attributes aside."""
    if type(value) is FunctionType:
        return not value.__dict__
    return type(value) in ATOMS or _is_short_constant(value) or issubclass(type(value), type)


def _is_frozen_course_class(kind: Any) -> bool:
    """Return whether `kind` is one of the course's own classes whose objects never change."""
    is_frozen = kind.__setattr__ is not object.__setattr__ or hasattr(kind, "__deepcopy__")
    return is_frozen and origin_of_class(kind) is Origin.COURSE
