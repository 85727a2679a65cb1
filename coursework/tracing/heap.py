"""The heap of a run: every object that it could reach, with the history of its changes.

A history holds the real object, so its id stays its own, and contents are the real items. What an
item held at some time is found in that item's own history. Time is an index into the run's events.
"""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import dataclass
from itertools import chain, compress, count, islice
from operator import is_not
from types import NoneType
from typing import Any, NamedTuple

from coursework.tracing.layouts import (
    ATOMS,
    BUILT_IN,
    DICT,
    LIST,
    BufferLayout,
    Layout,
    TupleLayout,
    is_named_tuple,
    layout_of,
)

MAX_ITEMS = 20_000  # of one object
MAX_NEW_OBJECTS = 20_000  # met in one step
MAX_ITEMS_WHEN_SPENT = 40
COPIED_WHEN_SPENT = frozenset({list, tuple, set, dict})
ITEMS_KEPT = 8  # of an object with too many
SHORT = 16  # contents of this length are stored whole at each change
# Work is counted in comparisons of one item.
WORK_TO_READ = 20
WORK_TO_STORE = 40
WORK_TO_MEET = 100  # a new object
MAX_WORK_TO_HOLD = 2_000_000  # for keeping a huge object alive
SMALL_HEAP = 60  # the work of a scan that is quicker than finding out what to compare
END = "end"  # the place of a change that only adds or removes last items

Place = int | str | None  # where an object may have changed: an index, END, or anywhere


@dataclass(slots=True, repr=False)
class Abridged:
    """Stands for a value that was too big to record: its type, its length and how it began."""

    kind: type
    length: int | None = None
    start: tuple[Any, ...] = ()

    def __repr__(self) -> str:
        return "…"


class Splice(NamedTuple):
    """The change `contents[start:stop] = items`."""

    start: int
    stop: int
    items: list[Any]


class History:
    """One object's changes. Now and then the whole contents are stored, to start again from."""

    __slots__ = ("changes", "layout", "now", "splices", "times", "value")

    def __init__(self, value: Any, layout: Layout) -> None:
        self.value = value
        self.layout = layout
        self.now: list[Any] | None = None  # None while they are not known
        self.times: list[int] = []
        self.changes: list[tuple[Any, ...] | Splice | Abridged] = []
        self.splices = 0  # since the contents were last stored whole

    def at(self, time: int) -> list[Any] | Abridged:
        """The contents at that time."""
        last = first = bisect_right(self.times, time) - 1
        if type(whole := self.changes[last]) is tuple:
            return [*whole]
        while isinstance(whole := self.changes[first], Splice):
            first -= 1
        if isinstance(whole, Abridged):
            return whole
        contents = list(whole)
        splices: list[Any] = self.changes[first + 1 : last + 1]
        for start, stop, items in splices:
            contents[start:stop] = items
        return contents

    def ever_held(self, histories: "dict[int, History]") -> Iterator["History"]:
        for change in self.changes:
            if not isinstance(change, Abridged):
                items = change.items if isinstance(change, Splice) else change
                yield from filter(None, map(histories.get, map(id, items)))


class Heap:
    """Records objects as the tracer meets them, and their changes when it asks.

    >>> events, rows = [], [1, 3]
    >>> heap = Heap(events, max_work=10_000)
    >>> heap.see(rows)
    [1, 3]
    >>> events.append("a step"), rows.append(5), heap.refresh(rows)
    (None, None, None)
    >>> heap.histories[id(rows)].at(0), heap.histories[id(rows)].at(1)
    ([1, 3], [1, 3, 5])
    """

    def __init__(self, events: Sized, max_work: int) -> None:
        self.histories: dict[int, History] = {}  # by the id of the object
        self.watched: dict[int, History] = {}  # those kept up to date; so is all that they hold
        self.log: list[History] = []  # whose change each was, in order
        self.log_times: list[int] = []
        self.work = 0
        self.scan_work = 0  # about what comparing every watched object would take
        self.spent_at: int | None = None  # when the work ran out
        self.is_spent = False
        self.is_unpredictable = False  # see `distrust`
        self.is_restless = False  # even a statement with no suspects may change an object
        self.defaultdicts: list[Any] = []  # which change when they are only read
        self._may_revive = True
        self._lengths: list[int] = []
        self._events = events
        self._max_work = max_work
        self._live_work = 0  # `scan_work`, when the dead were last dropped
        self._unvisited: list[Any] = []

    def see(self, value: Any) -> Any:
        """Watch a value and all that it holds. Gives what to record: as a rule, the value."""
        if type(value) in ATOMS or id(value) in self.watched:
            return value
        if self.is_spent:
            return self._stand_in(value)
        self._unvisited.append(value)
        self._visit()
        return value

    def see_all(self, variables: dict[str, Any]) -> dict[str, Any]:
        """Watch the values of these variables. Gives what to record."""
        for name in variables:
            if type(value := variables[name]) not in ATOMS and id(value) not in self.watched:
                if self.is_spent:
                    return {name: self.see(value) for name, value in variables.items()}
                self._unvisited.append(value)
        if self._unvisited:
            self._visit()
        return variables

    def distrust(self) -> None:
        """From now on, any statement may change any object."""
        self.is_unpredictable = self.is_restless = True

    def refresh(self, value: Any, place: Place = None) -> None:
        """Record any change in one object, which is known to lie at that place."""
        if history := self.watched.get(id(value)):
            if place is None or not self._compare_at(history, place):
                self._compare(history)
            if self._unvisited or self.work > self._max_work:
                self._visit()

    def refresh_defaultdicts(self) -> None:
        self.work += len(self._lengths)
        if (lengths := list(map(dict.__len__, self.defaultdicts))) != self._lengths:
            earlier, self._lengths = self._lengths, lengths
            for table, before, now in list(zip(self.defaultdicts, earlier, lengths, strict=True)):
                history = self.watched.get(id(table))
                if before != now and history and len(history.now or ()) != 2 * now:
                    self.refresh(table, END)

    def scan(self, roots: Callable[[], Iterable[Any]]) -> None:
        """Record any change in any object. Now and then, drop those that the roots do not reach."""
        if self.scan_work > 2 * self._live_work + SMALL_HEAP:
            self.watch_only(roots())
            return
        self.scan_work = 0
        for history in self.watched.values():
            self.scan_work += self._compare(history)
        if self._unvisited or self.work > self._max_work:
            self._visit()

    def watch_only(self, roots: Iterable[Any]) -> None:
        self._forget()
        self._unvisited += roots
        looked_at = len(self._unvisited)
        self._visit()
        self.work += looked_at
        self._live_work = self.scan_work + looked_at

    def revive(self, roots: Callable[[], Iterable[Any]]) -> None:
        """Take one more look if the work has run out, so that the run's end is known."""
        if self.is_spent and self._may_revive:
            self.is_spent = self._may_revive = False
            self._max_work = self.work + self._max_work // 4
            self.watch_only(roots())

    def _forget(self) -> None:
        self.watched.clear()
        self.defaultdicts, self._lengths, self.scan_work = [], [], 0

    def _visit(self) -> None:
        """Watch the objects that have just been met, nearest first."""
        room = MAX_NEW_OBJECTS
        for value in self._unvisited:  # which grows on the way
            if id(value) not in self.watched and (history := self._history_of(value)):
                room -= 1
                if room < 0 or self.work > self._max_work:
                    self._abridge(history, Abridged(type(value)))
                else:
                    self._watch(history)
        self._unvisited.clear()
        if self.work > self._max_work and not self.is_spent:
            self._give_up()

    def _history_of(self, value: Any) -> History | None:
        kind: Any = type(value)
        if kind in ATOMS or (layout := layout_of(kind)) is None:
            return None
        if isinstance(layout, TupleLayout):
            self.work += min(size := layout.size(value), MAX_WORK_TO_HOLD)
            kinds = set(map(type, layout.read(value))) if size <= MAX_ITEMS else set()
            may_be_leaf = NoneType in kinds and is_named_tuple(value)  # of a tree of them
            if kinds <= ATOMS and not may_be_leaf:
                return None
        history = self.histories.get(id(value))
        if history is None:
            history = self.histories[id(value)] = History(value, layout)
            self.work += WORK_TO_MEET + min(layout.size(value), MAX_WORK_TO_HOLD)
        return history

    def _watch(self, history: History) -> None:
        value, layout = history.value, history.layout
        self.watched[id(value)] = history
        if history.now:  # what it held before is no longer watched either
            self._meet(history.now)
        self.scan_work += self._compare(history)
        if layout.base is defaultdict:
            self.defaultdicts.append(value)
            self._lengths.append(layout.size(value))
            self.is_restless = True
        elif isinstance(layout, BufferLayout):  # another array may share its memory
            self.distrust()

    def _meet(self, items: list[Any]) -> None:
        if items and not ATOMS.issuperset(map(type, items)):
            self._unvisited += [item for item in items if type(item) not in ATOMS]
            self.work += 2 * len(items)

    def _compare(self, history: History) -> int:
        """Record how the object differs from what is known of it. Gives the work of looking."""
        value, layout, old = history.value, history.layout, history.now
        if (size := layout.size(value)) > MAX_ITEMS:
            self._abridge(history, _abridged(value, size))
            new = []
        elif old is None:
            new = history.now = layout.read(value)
            self._meet(new)
            self._store(history, tuple(new))
        elif (changed := layout.if_changed(value, old)) is None:
            new = old
        else:
            new = changed
            if len(new) > SHORT:
                self._splice(history, _difference(old, new))
            else:
                history.now, history.splices = new, 0
                self._meet(new)
                self._store(history, tuple(new))
            self.work += len(new)
        work = WORK_TO_READ + len(new) + size // 64
        self.work += work
        return work

    def _compare_at(self, history: History, place: int | str) -> bool:
        """Look only at that place, if the kind of object allows it."""
        value, old = history.value, history.now
        if old is None or len(old) <= SHORT or len(old) >= MAX_ITEMS:
            return False
        if history.layout is LIST and isinstance(place, int):
            if len(old) != len(value) or not -len(old) <= place < len(old):
                return False
            if old[index := place % len(old)] is not value[index]:
                self._splice(history, Splice(index, index + 1, [value[index]]))
        elif history.layout is LIST and len(value) <= MAX_ITEMS:
            if len(old) != len(value):
                kept = min(len(old), len(value))
                self._splice(history, Splice(kept, len(old), value[kept:]))
        elif history.layout is DICT or type(value) is defaultdict:
            if 2 * len(value) != len(old) + 2:
                return False
            self._splice(history, Splice(len(old), len(old), [*next(reversed(value.items()))]))
        else:
            return False
        return True

    def _splice(self, history: History, splice: Splice) -> None:
        contents: Any = history.now
        contents[splice.start : splice.stop] = splice.items
        self._meet(splice.items)
        self.scan_work += max(len(splice.items) - splice.stop + splice.start, 0)
        history.splices += 1
        if len(contents) > SHORT * history.splices:
            self._store(history, splice)
        else:
            history.splices = 0
            self._store(history, tuple(contents))

    def _abridge(self, history: History, abridged: Abridged) -> None:
        if history.now is not None or history.changes[-1:] != [abridged]:
            history.now = None
            self._store(history, abridged)

    def _store(self, history: History, change: tuple[Any, ...] | Splice | Abridged) -> None:
        time = len(self._events)
        if history.changes:
            self.log.append(history)
            self.log_times.append(time)
        history.times.append(time)
        history.changes.append(change)
        self.work += WORK_TO_STORE

    def _give_up(self) -> None:
        """A runaway must end in time, so from now on nothing is known of any object."""
        for history in self.watched.values():
            self._abridge(history, Abridged(type(history.value)))
        self._forget()
        self.is_spent = True
        self.spent_at = len(self._events) if self.spent_at is None else self.spent_at

    def _stand_in(self, value: Any) -> Any:
        """A copy of a short, flat container, whose changes are not followed."""
        kind: Any = type(value)
        if (layout := BUILT_IN.get(kind) or layout_of(kind)) is None:
            return value
        if kind not in COPIED_WHEN_SPENT or len(value) > MAX_ITEMS_WHEN_SPENT:
            return Abridged(kind, layout.size(value) or None)
        contents = layout.read(value) if kind is dict else value
        if not ATOMS.issuperset(map(type, contents)):
            return Abridged(kind, len(value))
        if kind is not tuple:
            value = value.copy()
            history = self.histories[id(value)] = History(value, layout)
            history.times, history.changes = [len(self._events)], [tuple(contents)]
        return value

    def changed_between(self, earlier: int, later: int) -> list[History]:
        start, stop = bisect_right(self.log_times, earlier), bisect_right(self.log_times, later)
        return list(dict.fromkeys(self.log[start:stop]))

    def same(
        self, first: Iterable[Any], then: int, second: Iterable[Any], now: int, limit: float = 1e9
    ) -> bool | None:
        """Whether the first values were then as the second are now; None if that is not known.

        It is like `==`, but `1` is not `True`, cycles are fine, and no student's `__eq__` runs.
        """
        is_still = bisect_right(self.log_times, then) == bisect_right(self.log_times, now)
        waiting = deque([(list(first), list(second))])
        met: set[tuple[int, int]] = set()
        verdict: bool | None = True
        while waiting:
            ours, theirs = waiting.popleft()
            if isinstance(ours, Abridged) or isinstance(theirs, Abridged):
                verdict = None
                continue
            if len(ours) != len(theirs):
                return False
            if (limit := limit - len(ours)) < 0:
                return None
            for one, other in zip(ours, theirs, strict=True):
                if one is other and (is_still or id(one) not in self.histories):
                    verdict = None if type(one) is Abridged else verdict
                elif (id(one), id(other)) not in met:
                    met.add((id(one), id(other)))
                    if (pair := self._parts(one, then, other, now)) is None:
                        return False
                    waiting.append(pair)
        return verdict

    def _parts(self, one: Any, then: int, other: Any, now: int) -> Any:
        """The contents of two values, to compare in their turn; None if they plainly differ."""
        if Abridged in (type(one), type(other)):
            return Abridged(object), []
        if type(one) is not type(other):
            return None
        if type(one) in ATOMS or (type(one) is frozenset and id(one) not in self.histories):
            return ([], []) if id(other) not in self.histories and one == other else None
        ours, theirs = self.contents(one, then), self.contents(other, now)
        if ours is None or theirs is None:
            return None
        if isinstance(ours, list) and isinstance(theirs, list) and isinstance(one, set):
            return self._set_parts(ours, theirs)
        return ours, theirs

    def _set_parts(self, ours: list[Any], theirs: list[Any]) -> Any:
        if self.histories.keys().isdisjoint(map(id, chain(ours, theirs))):
            return ([], []) if set(ours) == set(theirs) else None
        return sorted(ours, key=id), sorted(theirs, key=id)

    def contents(self, value: Any, time: int) -> list[Any] | Abridged | None:
        """What the value held at that time; None for one that is not taken apart."""
        if history := self.histories.get(id(value)):
            return history.at(time)
        return list(tuple.__iter__(value)) if issubclass(type(value), tuple) else None


def unknown(variables: dict[str, Any]) -> dict[str, Any]:
    """What to record of variables whose objects are no longer followed."""
    recorded = variables.copy()
    for name, value in variables.items():
        kind: Any = type(value)
        if kind not in ATOMS and kind is not tuple and layout_of(kind):
            recorded[name] = Abridged(kind)
    return recorded


def _difference(old: list[Any], new: list[Any]) -> Splice:
    """The one splice that leaves alone as much as it can at both ends.

    >>> _difference([1, 2, 3, 4], [1, 5, 4])
    Splice(start=1, stop=3, items=[5])
    """
    shorter = min(len(old), len(new))
    start = next(compress(count(), map(is_not, old, new)), shorter)
    from_end = next(compress(count(), map(is_not, reversed(old), reversed(new))), shorter)
    kept = min(from_end, shorter - start)
    return Splice(start, len(old) - kept, new[start : len(new) - kept])


def _abridged(value: Any, size: int) -> Abridged:
    start = tuple(islice(value, ITEMS_KEPT)) if type(value) in (list, deque) else ()
    return Abridged(type(value), size, start if ATOMS.issuperset(map(type, start)) else ())
