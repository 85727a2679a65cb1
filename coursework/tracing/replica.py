"""The heap as it was at some time, rebuilt out of real objects."""

import sys
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from operator import is_
from typing import Any

from coursework.tracing.heap import SHORT, Abridged, Heap, History, Splice
from coursework.tracing.layouts import ATOMS, DICT, LIST, InstanceLayout, TupleLayout

# Objects, each with the contents to give its twin, and whether any of those has a twin itself.
Filling = list[tuple[History, list[Any], bool]]


class Replica:
    """A twin for each recorded object, made when it is first asked for.

    A twin has its original's class, and stays the same object as the replica moves on. So `is`,
    attributes and methods all work as they did in the run, and the originals are never touched.
    """

    def __init__(self, heap: Heap, time: int) -> None:
        self.time = time
        self.originals: dict[int, History] = {}  # by the id of the twin
        self.heap = heap
        self._histories = heap.histories
        self._logged = bisect_right(heap.log_times, time)
        self.next_change = -1  # before this time, `advance` has only to set the time
        self._twins: dict[History, Any] = {}
        self._holders: dict[History, set[History]] = defaultdict(set)  # at any time

    def twin(self, value: Any) -> Any:
        """The recorded value as it is at this time."""
        history = self._histories.get(id(value))
        if history is None:
            return value
        if history not in self._twins:
            self._fill(self._create([history]))
        return self._twins[history]

    def twins(self, variables: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self.twin(value) for name, value in variables.items()}

    def advance(self, time: int) -> list[History]:
        """Move on to a later time. Gives the objects with twins that have changed."""
        earlier, self.time = self.time, time
        log, times = self.heap.log, self.heap.log_times
        changed: dict[History, None] = {}
        first, self._logged = self._logged, bisect_right(times, time, self._logged)
        self.next_change = times[self._logged] if self._logged < len(times) else sys.maxsize
        for history in log[first : self._logged]:
            if history in self._twins:
                changed[history] = None
        for history in [*changed]:
            may_patch = history.layout is LIST or history.layout is DICT
            if history in self._twins and not (may_patch and self._patch(history, earlier)):
                self._refill(history, changed)
        return [*changed]

    def with_holders(self, changed: list[History], ends: Collection[type] = ()) -> set[History]:
        """Those objects, and all that lead to one. The search stops at holders of those types."""
        waiting, found = changed.copy(), set(changed)
        for history in waiting:  # which grows on the way
            for holder in self._holders.get(history, ()):
                if holder not in found:
                    found.add(holder)
                    if type(holder.value) not in ends:
                        waiting.append(holder)
        return found

    def _patch(self, history: History, since: int) -> bool:
        """Apply one splice to a long list or dict, which costs less than filling it again."""
        times, twin = history.times, self._twins[history]
        first = bisect_right(times, since)
        change = history.changes[first]
        if not isinstance(change, Splice) or bisect_right(times, self.time) != first + 1:
            return False
        is_added = history.layout is DICT and change.start == change.stop == 2 * len(twin)
        if history.layout is not LIST and not (is_added and len(change.items) == 2):
            return False
        start, stop, items = change.start, change.stop, self._twinned(history, change.items.copy())
        if is_added:
            with suppress(Exception):  # see `_fill`
                twin[items[0]] = items[1]
        else:
            twin[start:stop] = items
        return True

    def _refill(self, history: History, changed: dict[History, None]) -> None:
        """An object that is abridged, or no longer, cannot keep its twin. Nor can its holders."""
        contents = history.at(self.time)
        if isinstance(contents, Abridged) or isinstance(self._twins[history], Abridged):
            for stale in self.with_holders([history]):
                self.originals.pop(id(self._twins.pop(stale, None)), None)
                changed[stale] = None
        elif not isinstance(history.layout, TupleLayout):
            self._fill([(history, self._twinned(history, contents), False)])

    def _twinned(self, holder: History, items: list[Any]) -> list[Any]:
        """The list, once each object in it has made way for its twin."""
        if len(items) <= SHORT or not ATOMS.issuperset(map(type, items)):
            for place, item in enumerate(items):
                if type(item) not in ATOMS and (history := self._histories.get(id(item))):
                    self._holders[history].add(holder)
                    items[place] = self.twin(item)
        return items

    def _held(self, holder: History, contents: list[Any]) -> list[History]:
        if not contents or ATOMS.issuperset(map(type, contents)):
            return []
        held = list(filter(None, map(self._histories.get, map(id, contents))))
        for history in held:
            self._holders[history].add(holder)
        return held

    def _create(self, wanted: list[History]) -> Filling:
        """Make empty twins for these, and for all they hold. No recursion: chains may be long."""
        filling: Filling = []
        tuples: dict[History, list[Any]] = {}
        for history in wanted:  # which grows on the way
            if history in self._twins or history in tuples:
                continue
            contents = history.at(self.time)
            if isinstance(contents, Abridged):
                self._twins[history] = contents
                continue
            wanted += (held := self._held(history, contents))
            if isinstance(history.layout, TupleLayout):
                tuples[history] = contents
            else:
                twin = self._twins[history] = history.layout.empty(history.value)
                self.originals[id(twin)] = history
                filling.append((history, contents, bool(held)))
        if tuples:
            self._build_tuples(tuples)
        return filling

    def _build_tuples(self, tuples: dict[History, list[Any]]) -> None:
        """A tuple cannot be filled afterwards, so those inside it come first."""
        waiting = list(tuples)
        while waiting:
            history = waiting.pop()
            contents = tuples[history]
            if inner := [held for held in self._held(history, contents) if held not in self._twins]:
                waiting += [history, *inner]
            elif history not in self._twins:
                items = list(map(self.twin, contents))
                self._twins[history] = history.value
                if isinstance(history.layout, TupleLayout) and not all(map(is_, items, contents)):
                    with suppress(Exception):  # see `_fill`
                        self._twins[history] = history.layout.build(history.value, items)
                self.originals[id(self._twins[history])] = history

    def _fill(self, filling: Filling) -> None:
        """Instances come first, since a set or a dict may hash their attributes."""
        if len(filling) > 1:
            filling.sort(key=lambda entry: not isinstance(entry[0].layout, InstanceLayout))
        for history, contents, holds_objects in filling:
            if holds_objects:
                contents = list(map(self.twin, contents))
            try:
                history.layout.fill(self._twins[history], contents)
            except Exception:  # a student's `__hash__` may fail on an object that is half changed
                continue
