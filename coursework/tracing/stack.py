"""The call stack as the player shows it, and what each step must send to keep that true.

A variable that holds an object is sent as that object's number, and the object's text is sent
apart. So one change shows in every frame that holds the object.
"""

from functools import partial
from itertools import islice
from math import inf
from typing import Any

from coursework.pictures import View
from coursework.pictures.snapshots import CONTAINERS, is_linked, reachable
from coursework.player import NOTHING, FramesWriter, reference
from coursework.tracing.narration import MAX_CHANGES, Changed
from coursework.tracing.recording import UNBOUND, Recording, Variables, is_data
from coursework.tracing.states import Frame

FRAMES_IN_SIGHT = 21  # the player lists no more than these
FROZEN = frozenset({tuple, frozenset})
MAX_SEARCHED = 50  # objects inside a value, to tell what sort of value it is

Indices = tuple[int, ...]  # as in a `StepMove`
# What a variable is sent as (a text, or a reference to an object), and the text of its value.
FormattedValue = tuple[int, int]
NO_VALUE = NOTHING, NOTHING


class ShownFrame:
    """A frame on the player's stack."""

    __slots__ = (
        "call", "cells", "earlier", "error", "frame", "has_waited", "line", "number",
        "objects", "rebound", "routine", "sent", "unsent", "values", "version", "view",
    )  # fmt: skip

    def __init__(self, frame: Frame, number: int, sent: dict[str, int]) -> None:
        self.frame, self.call, self.routine = frame, frame.call, frame.call.routine
        self.number = number  # among the calls that are shown
        self.view: View | None = None
        self.cells: tuple[str, ...] = ()  # the closure variables that it or a caller owns
        # Its variables. Those of its closure and the globals are told of, but not sent as its own.
        self.values: dict[str, FormattedValue] = {}
        self.objects: Variables = {}  # those whose texts can change without their being rebound
        self.rebound: Variables = {}  # since `values` was brought up to date
        self.version = -1  # the `StackWriter.version` at that time
        self.sent = sent  # the entry that the player has for each variable
        self.unsent: Indices = ()
        # Of the running statement:
        self.line = 0  # if it is to be shown
        self.has_waited = False  # whether it has made a call
        self.error = ""
        self.earlier: dict[str, FormattedValue] = {}  # of the variables that it has changed


class StackWriter:
    """Formats the variables of the frames that are shown, and finds what has changed in them."""

    def __init__(self, recording: Recording, writer: FramesWriter) -> None:
        self.frames: list[ShownFrame] = []  # outermost first
        self.labels = recording.labels_at(0)
        self.version = 0  # it grows whenever an object or a global variable changes
        self._heap, self._texts, self._log = recording.heap, writer.texts, writer.objects
        self._steps = writer.frames.steps
        self._global_names = _globals_to_show(recording)
        self._globals: Variables = {}
        self._formatted = {id(UNBOUND): NO_VALUE}  # the recording keeps every value, and so its id
        self._changes = zip([*self._heap.log_times, inf], [*self._heap.log, None], strict=True)
        self._next_change: tuple[float, Any] = next(self._changes)  # its time, and the history
        self._latest_change: tuple[int, int, list[Any]] = 0, -1, []  # from, to, and of what
        self._outside: dict[str, int] = {}  # the entries of the variables that are in no frame
        self._outside_version = -1
        self._sent_texts: dict[int, int] = {}  # by each object's number
        # For the next step to send:
        self._rebound_frames: dict[ShownFrame, None] = {}
        self._new_texts: Indices = ()
        self._outdated: set[int] = set()  # the ids of objects whose texts may have changed

    def rebind(self, shown: ShownFrame, changes: Variables) -> None:
        """Note that variables of the frame `shown` have the new values in `changes`."""
        shown.rebound |= changes
        self._rebound_frames[shown] = None

    def set_globals(self, variables: Variables) -> None:
        """Take the new values of the globals that are shown from `variables`."""
        self._globals = {name: variables[name] for name in self._global_names if name in variables}
        self.version += 1

    def pop(self) -> None:
        """Remove the top frame, which may bring one far below back into sight."""
        self._rebound_frames.pop(self.frames.pop(), None)
        if len(self.frames) >= FRAMES_IN_SIGHT:
            self._outdated.update(map(id, self.frames[-FRAMES_IN_SIGHT].objects.values()))

    def advance(self, time: int) -> None:
        """Bring the objects' texts to `time`."""
        earlier, self.labels.time = self.labels.time, time
        if time >= self._next_change[0]:
            changed = {}
            while time >= self._next_change[0]:
                value = self._next_change[1].value
                changed[id(value)] = value
                self._next_change = next(self._changes)
            self._latest_change = earlier, time, [*changed.values()]
            self._log.touched += changed.values()
            for key in self.labels.forget(changed):
                if self._formatted.pop(key, None):
                    self._outdated.add(key)
            self.version += 1

    def format(self, value: Any) -> FormattedValue:
        """Return how `value` is shown now. If it is an object, the next step sends its text."""
        if formatted := self._formatted.get(key := id(value)):
            return formatted
        entry = text = self._texts[self.labels.full(value)]
        if key in self._heap.histories and (type(value) not in FROZEN or self._may_change(value)):
            self._outdated.discard(key)
            entry = reference(number := self._log.number(value))
            if self._sent_texts.get(number) != text:
                self._sent_texts[number] = text
                self._new_texts += number, text
        formatted = self._formatted[key] = entry, text
        return formatted

    def _may_change(self, value: Any) -> bool:
        """Tell whether the tuple `value` holds more than tuples and atoms."""
        inside = reachable([value], partial(self._heap.read, self.labels.time))
        return not FROZEN.issuperset(map(type, islice(inside, MAX_SEARCHED)))

    def _update(self, shown: ShownFrame) -> None:
        """Bring the values of the frame `shown` up to date."""
        variables, shown.rebound, values = shown.rebound, {}, shown.values
        if shown.version != self.version:
            shown.version, variables = self.version, shown.objects | variables
            for name in self._globals:
                if name in shown.routine.global_names or "." in name:  # a class attribute
                    variables[name] = self._globals[name]
        for name, value in variables.items():
            old, new = values.get(name, NO_VALUE), self._formatted.get(id(value))
            if new is old or (old is NO_VALUE and name not in shown.sent and not is_data(value)):
                continue
            entry, _ = values[name] = new or self.format(value)
            shown.earlier.setdefault(name, old)
            if entry < NOTHING:
                shown.objects[name] = value
            elif old[0] < NOTHING:
                del shown.objects[name]
            if shown.sent.get(name) != entry and name in shown.routine.own_names:
                shown.sent[name] = entry
                shown.unsent += self._texts[name], entry

    def tell_changes(self, shown: ShownFrame) -> Changed:
        """Return the attributes and variables that changed during the statement in `shown`."""
        self._update(shown)
        earlier, shown.earlier = shown.earlier, {}
        if not shown.line:
            return ()
        is_new = self._latest_change[1] == self.labels.time
        attributes, variables = self._assigned_attributes(shown) if is_new else [], []
        for name in sorted(earlier):
            old, new = earlier[name], shown.values[name]
            if (old[0] != new[0] if attributes else old != new) and new is not NO_VALUE:
                is_own = name in shown.routine.own_names
                variables.append((name, f"${name}" if is_own else f"={self._texts.stored[new[1]]}"))
        return (*attributes, *variables)

    def _assigned_attributes(self, shown: ShownFrame) -> list[tuple[str, str]]:
        """Return the attributes that have just been assigned, such as `node.next`, with values."""
        earlier, time, changed = self._latest_change
        found = []
        for owner in changed[:MAX_CHANGES]:
            if type(owner) in CONTAINERS:
                continue
            history, brief = self._heap.histories[id(owner)], self.labels.brief
            old, names = history.at(earlier), [n for n, v in shown.objects.items() if v is owner]
            found += [
                (f"{min(names) if names else brief(owner)}.{name}", f"={brief(value)}")
                for name, value in history.at(time).fields.items()
                if old.attributes.get(name, UNBOUND) is not value and old.is_whole
            ]
        return found

    def take_changes(self, top: ShownFrame | None) -> tuple[Indices, Indices, Indices]:
        """Return what a step in the frame `top` sends: its `changes`, `others` and `objects`."""
        changes: Indices = ()
        others: Indices = ()
        while self._rebound_frames:
            shown, _ = self._rebound_frames.popitem()
            if shown.rebound:
                self._update(shown)
            if shown is top:
                changes, shown.unsent = shown.unsent, ()
            elif shown.unsent and shown in self.frames:
                for at in range(0, len(shown.unsent), 2):
                    others += shown.number, *shown.unsent[at : at + 2]
                shown.unsent = ()
        has_closure = (top and top.routine.free_names) or len(self._outside) > len(self._globals)
        if has_closure or (self._globals and self._outside_version != self.version):
            others += self._changes_outside(top)
        if self._outdated:
            self._format_objects_in_sight()
        if self._log.touched:
            self._log.add_moment(len(self._steps), partial(self._heap.read, self.labels.time))
        objects, self._new_texts = self._new_texts, ()
        return changes, others, objects

    def _format_objects_in_sight(self) -> None:
        """Format each object of the top frames whose text is missing, so that the next step sends
        it.
        """
        for shown in self.frames[-FRAMES_IN_SIGHT:]:
            for value in shown.objects.values():
                if id(value) not in self._formatted:
                    self.format(value)
        self._outdated.clear()

    def _changes_outside(self, top: ShownFrame | None) -> Indices:
        """Return the changes in globals, and in those of `top`'s closure that no frame owns."""
        now = {name: self.format(value)[0] for name, value in self._globals.items()}
        for name in top.routine.free_names if top else ():
            if top and name not in top.cells and top.values.get(name, NO_VALUE) is not NO_VALUE:
                now[name] = top.values[name][0]
        before, self._outside, self._outside_version = self._outside, now, self.version
        changes: Indices = ()
        for name in before | now if now != before else ():
            if now.get(name) != before.get(name):
                changes += NOTHING, self._texts[name], now.get(name, NOTHING)
        return changes


def _globals_to_show(recording: Recording) -> list[str]:
    """Return the globals that change or are linked structures. Others would only be clutter."""
    first: Variables = {}
    rebound: set[str] = set()
    for variables in recording.globals:
        rebound.update(n for n, v in variables.items() if first.setdefault(n, v) is not v)
    return [name for name in first if name in rebound or _is_of_interest(first[name], recording)]


def _is_of_interest(value: Any, recording: Recording) -> bool:
    """Tell whether `value`, or an object inside it, ever changes or is linked."""
    heap = recording.heap
    if id(value) not in heap.histories:
        return False
    read = partial(heap.read, heap.histories[id(value)].times[0])
    inside = list(reachable([value], read))
    histories = filter(None, map(heap.histories.get, map(id, inside)))
    ever_changes = any(later.length is not None for one in histories for later in one.snapshots[1:])
    return ever_changes or any(is_linked(one, read) for one in inside[:MAX_SEARCHED])
