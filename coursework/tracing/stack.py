"""The call stack as the player shows it, and what each step must send to keep that true.

A variable that holds an object is sent as that object's number, and the object's text is sent
apart. So one change shows in every frame that holds the object.
"""

from dataclasses import dataclass
from functools import partial
from itertools import islice
from math import inf
from typing import Any

from coursework.pictures import View
from coursework.pictures.snapshots import CONTAINERS, is_linked, reachable
from coursework.player import NOTHING, FramesWriter, reference
from coursework.tracing.narration import MAX_CHANGES, Changed
from coursework.tracing.probes import History
from coursework.tracing.recording import UNBOUND, Recording, Variables, is_data
from coursework.tracing.states import Frame

FRAMES_IN_SIGHT = 21  # the player lists no more than these
MAX_SEARCHED = 50  # objects inside a value, to tell what sort of value it is

Indices = tuple[int, ...]  # as in a `StepMove`


@dataclass(slots=True, eq=False)
class FormattedValue:
    """How a value is shown, until it changes."""

    entry: int  # what a variable that holds it is sent as: the text, or a reference to the object
    text: int
    number: int  # NOTHING unless it is an object


NO_VALUE = FormattedValue(NOTHING, NOTHING, NOTHING)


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
        self._heap, self._writer = recording.heap, writer
        self._global_names = _globals_to_show(recording)
        self._globals: Variables = {}
        self._formatted = {id(UNBOUND): NO_VALUE}  # the recording keeps every value, and so its id
        self._changes = zip([*self._heap.log_times, inf], [*self._heap.log, None], strict=True)
        self._next_change: tuple[float, Any] = next(self._changes)  # its time, and the history
        self._latest_change: tuple[int, int, list[History]] = 0, -1, []  # from, to, and of what
        self._outside: dict[str, int] = {}  # the entries of the variables that are in no frame
        self._sent_texts: dict[int, int] = {}  # by each object's number
        # For the next step to send:
        self._rebound_frames: dict[ShownFrame, None] = {}
        self._new_texts: Indices = ()
        self._changed_objects: list[Any] = []
        self._is_outdated = False  # whether objects or globals may have changed

    def rebind(self, shown: ShownFrame, changes: Variables) -> None:
        """Note that variables of the frame `shown` have the new values in `changes`."""
        shown.rebound |= changes
        self._rebound_frames[shown] = None

    def set_globals(self, variables: Variables) -> None:
        self._globals = {name: variables[name] for name in self._global_names if name in variables}
        self.version += 1
        self._is_outdated = True

    def pop(self) -> None:
        """Remove the top frame, which may bring one far below back into sight."""
        self._rebound_frames.pop(self.frames.pop(), None)
        self._is_outdated |= len(self.frames) >= FRAMES_IN_SIGHT

    def advance(self, time: int) -> None:
        """Bring the objects' texts to `time`."""
        earlier, self.labels.time = self.labels.time, time
        if time >= self._next_change[0]:
            changed: dict[History, None] = {}
            while time >= self._next_change[0]:
                changed[self._next_change[1]] = None
                self._next_change = next(self._changes)
            self._latest_change = earlier, time, [*changed]
            self._changed_objects += [history.value for history in changed]
            for key in self.labels.forget(changed):
                self._formatted.pop(key, None)
            self.version += 1
            self._is_outdated = True

    def format(self, value: Any) -> FormattedValue:
        """Return how `value` is shown now. If it is an object, the next step sends its text."""
        if formatted := self._formatted.get(id(value)):
            return formatted
        entry = text = self._writer.text(self.labels.full(value))
        number = NOTHING
        if id(value) in self._heap.histories and not self._is_constant(value):
            entry = reference(number := self._writer.number(value))
            if self._sent_texts.get(number) != text:
                self._sent_texts[number] = text
                self._new_texts += number, text
        formatted = self._formatted[id(value)] = FormattedValue(entry, text, number)
        return formatted

    def _is_constant(self, value: Any) -> bool:
        """Tell whether `value` is only tuples and atoms, whose identity does not matter."""
        if type(value) is not tuple and type(value) is not frozenset:
            return False
        inside = reachable([value], partial(self._heap.read, time=self.labels.time))
        return {tuple, frozenset}.issuperset(map(type, islice(inside, MAX_SEARCHED)))

    def _update(self, shown: ShownFrame) -> None:
        """Bring the values of the frame `shown` up to date."""
        variables, shown.rebound = shown.rebound, {}
        if shown.version != self.version:
            shown.version, variables = self.version, shown.objects | variables
            for name in self._globals:
                if name in shown.routine.global_names or "." in name:  # a class attribute
                    variables[name] = self._globals[name]
        for name, value in variables.items():
            old = shown.values.get(name, NO_VALUE)
            if old is NO_VALUE and name not in shown.sent and not is_data(value):
                continue
            if (new := self.format(value)) is old:
                continue
            shown.values[name] = new
            shown.earlier.setdefault(name, old)
            shown.objects.pop(name, None)
            if new.number != NOTHING:
                shown.objects[name] = value
            if shown.sent.get(name) != new.entry and name in shown.routine.own_names:
                shown.sent[name] = new.entry
                shown.unsent += self._writer.text(name), new.entry

    def tell_changes(self, shown: ShownFrame) -> Changed:
        """Return the attributes and variables that changed during the statement in `shown`."""
        if shown.rebound or shown.version != self.version:
            self._update(shown)
        has_new_objects = self._latest_change[1] == self.labels.time
        if not shown.line or not (shown.earlier or has_new_objects):
            shown.earlier.clear()
            return ()
        attributes = self._assigned_attributes(shown) if has_new_objects else []
        variables, texts = [], self._writer.frames.texts
        for name in sorted(shown.earlier):
            old, new = shown.earlier.pop(name), shown.values[name]
            is_different = old.entry != new.entry or (old.text != new.text and not attributes)
            if is_different and new is not NO_VALUE:
                is_own = name in shown.routine.own_names
                variables.append((name, f"${name}" if is_own else f"={texts[new.text]}"))
        return (*attributes, *variables)

    def _assigned_attributes(self, shown: ShownFrame) -> list[tuple[str, str]]:
        """Return the attributes that have just been assigned, such as `node.next`, with values."""
        (earlier, time, changed), brief = self._latest_change, self.labels.brief
        found = []
        for history in changed[:MAX_CHANGES]:
            if type(history.value) not in CONTAINERS and (old := history.at(earlier)).is_whole:
                names = [name for name, value in shown.objects.items() if value is history.value]
                owner = min(names) if names else brief(history.value)
                found += [
                    (f"{owner}.{name}", f"={brief(value)}")
                    for name, value in history.at(time).fields.items()
                    if old.attributes.get(name, UNBOUND) is not value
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
        if has_closure or (self._is_outdated and self._globals):
            others += self._changes_outside(top)
        has_news = self._is_outdated or self._new_texts or top is None
        return changes, others, self._take_new_texts(top is None) if has_news else ()

    def _take_new_texts(self, is_last: bool) -> Indices:
        """Return the number and the text of each object in sight whose text has changed."""
        for shown in self.frames[-FRAMES_IN_SIGHT:] if self._is_outdated else ():
            for value in shown.objects.values():
                if id(value) not in self._formatted:
                    self.format(value)
        if self._new_texts or self._changed_objects or is_last:
            read = partial(self._heap.read, time=self.labels.time)
            self._writer.read_objects(read, self._changed_objects)
        objects, self._new_texts = self._new_texts, ()
        self._changed_objects, self._is_outdated = [], False
        return objects

    def _changes_outside(self, top: ShownFrame | None) -> Indices:
        """Return the changes in globals, and in those of `top`'s closure that no frame owns."""
        now = {name: self.format(value).entry for name, value in self._globals.items()}
        if top:
            for name in top.routine.free_names:
                if name not in top.cells and top.values.get(name, NO_VALUE) is not NO_VALUE:
                    now[name] = top.values[name].entry
        before, self._outside = self._outside, now
        changes: Indices = ()
        for name in before | now if now != before else ():
            if now.get(name) != before.get(name):
                changes += NOTHING, self._writer.text(name), now.get(name, NOTHING)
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
    read = partial(heap.read, time=heap.histories[id(value)].times[0])
    inside = list(reachable([value], read))
    histories = filter(None, map(heap.histories.get, map(id, inside)))
    ever_changes = any(later.length is not None for one in histories for later in one.snapshots[1:])
    return ever_changes or any(is_linked(one, read) for one in inside[:MAX_SEARCHED])
