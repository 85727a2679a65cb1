"""The call stack as the player shows it, and what each step must send to keep that true.

A variable that holds an object is sent as that object's number, and the object's text is sent
apart. So one change shows in every frame that holds the object.
"""

from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from coursework.pictures import View
from coursework.pictures.snapshots import is_linked, reachable
from coursework.player import NOTHING, FramesWriter, reference
from coursework.tracing.narration import MAX_CHANGES, Changed
from coursework.tracing.probes import History
from coursework.tracing.recording import UNBOUND, Recording, Variables, is_data
from coursework.tracing.states import Frame, State

FRAMES_IN_SIGHT = 21  # the player lists no more than these
MAX_SEARCHED = 50  # objects inside a value, to tell what sort of value it is

Indices = tuple[int, ...]  # as in a `StepMove`


class FormattedValue(NamedTuple):
    """How a value is shown, until it changes."""

    entry: int  # what a variable that holds it is sent as: the text, or a reference to the object
    text: int
    number: int  # NOTHING unless it is an object


NO_VALUE = FormattedValue(NOTHING, NOTHING, NOTHING)


class ShownFrame:
    """A frame on the player's stack."""

    __slots__ = (
        "cells", "error", "frame", "has_waited", "line", "number", "objects", "sent",
        "told", "told_at", "view",
    )  # fmt: skip

    def __init__(self, frame: Frame, number: int, sent: dict[str, int]) -> None:
        self.frame = frame
        self.number = number  # among the calls that are shown
        self.sent = sent  # the entry that the player has for each variable
        self.objects: list[Any] = []  # those that the variables hold
        self.view: View | None = None
        self.cells: tuple[str, ...] = ()  # the closure variables that it or a caller owns
        self.told: dict[str, FormattedValue] = {}  # the variables when the statement started
        self.told_at = -1  # the `StackWriter.version` at that time
        # Of the running statement:
        self.line = 0  # if it is to be shown
        self.has_waited = False  # whether it has made a call
        self.error = ""


class StackWriter:
    """Formats the variables of the frames that are shown, and finds what has changed in them."""

    def __init__(self, recording: Recording, state: State, writer: FramesWriter) -> None:
        self.frames: list[ShownFrame] = []  # outermost first
        self.labels = recording.labels_at(0)
        self.version = 0  # it grows whenever an object or a variable changes
        self._heap, self._state, self._writer = recording.heap, state, writer
        self._global_names = _globals_to_show(recording)
        self._formatted = {id(UNBOUND): NO_VALUE}  # the recording keeps every value, and so its id
        self._changes_seen = 0  # of the heap's log
        self._latest_changes: list[tuple[History, int]] = []  # each with the time before it
        self._rebound: dict[ShownFrame, None] = {}
        self._outside: dict[str, int] = {}  # the entries of the variables that are in no frame
        # For the next step to send:
        self._new_texts: dict[int, int] = {}
        self._changed_objects: list[Any] = []
        self._sent_texts: dict[int, int] = {}  # by each object's number
        self._must_refresh = False

    def note_rebound(self, shown: ShownFrame | None) -> None:
        """Note that variables of the frame `shown`, or else globals, have new values."""
        self.version += 1
        if shown:
            self._rebound[shown] = None

    def pop(self) -> None:
        """Remove the top frame, which may bring one far below back into sight."""
        self.frames.pop()
        self._must_refresh |= len(self.frames) >= FRAMES_IN_SIGHT

    def catch_up(self) -> None:
        """Bring the objects' texts to the time of the replay."""
        earlier, time, times = self.labels.time, self._state.time, self._heap.log_times
        self.labels.time, self._latest_changes = time, []
        if self._changes_seen < len(times) and times[self._changes_seen] <= time:
            changed = self._heap.changed_between(earlier, time)
            self._changes_seen = self._heap.changes_until(time)
            self._latest_changes = [(history, earlier) for history in changed[:MAX_CHANGES]]
            self._changed_objects += [history.value for history in changed]
            for key in self.labels.forget(changed):
                self._formatted.pop(key, None)
            self.version += 1
            self._must_refresh = True

    def format(self, value: Any) -> FormattedValue:
        """Return how `value` is shown now. If it is an object, the next step sends its text."""
        if formatted := self._formatted.get(id(value)):
            return formatted
        entry = text = self._writer.text(self.labels.full(value))
        number = NOTHING
        if id(value) in self._heap.histories and not self._is_constant(value):
            entry = reference(number := self._writer.number(value))
            if self._sent_texts.get(number) != text:
                self._sent_texts[number] = self._new_texts[number] = text
        formatted = self._formatted[id(value)] = FormattedValue(entry, text, number)
        return formatted

    def _is_constant(self, value: Any) -> bool:
        """Tell whether `value` is only tuples and atoms, whose identity does not matter."""
        inside = reachable([value], partial(self._heap.read, time=self.labels.time))
        is_immutable = type(value) in (tuple, frozenset)
        return is_immutable and {tuple, frozenset} >= set(map(type, islice(inside, MAX_SEARCHED)))

    def tell_changes(self, shown: ShownFrame) -> Changed:
        """Return the attributes and variables that changed during the statement in `shown`."""
        if shown.told_at == self.version:
            return ()
        before, attributes = shown.told, self._assigned_attributes(shown.frame)
        self.start_statement(shown)
        own, texts = shown.frame.call.routine.own_names, self._writer.frames.texts
        changed = [
            (name, f"${name}" if name in own else f"={texts[new.text]}")
            for name, new in shown.told.items()
            if new != (old := before.get(name, NO_VALUE))
            and (new.entry != old.entry or not attributes)
        ]
        return (*attributes, *sorted(changed))

    def start_statement(self, shown: ShownFrame) -> None:
        """Remember the variables that the frame `shown` can see, for `tell_changes`."""
        variables, routine = shown.frame.bindings, shown.frame.call.routine
        if self._global_names:
            outer = self._globals().items()
            variables = {
                n: v for n, v in outer if n in routine.global_names or "." in n
            } | variables
        shown.told = {name: self.format(v) for name, v in variables.items() if is_data(v)}
        shown.told_at = self.version

    def _assigned_attributes(self, frame: Frame) -> list[tuple[str, str]]:
        """Return the attributes that have just been assigned, such as `node.next`, with values."""
        found = []
        for history, earlier in self._latest_changes:
            old, new = history.at(earlier), history.at(self.labels.time)
            if new.attributes and old.is_whole and history.times[0] <= earlier:
                names = [name for name, value in frame.bindings.items() if value is history.value]
                owner = min(names) if names else self.labels.brief(history.value)
                found += [
                    (f"{owner}.{name}", f"={self.labels.brief(value)}")
                    for name, value in new.fields.items()
                    if old.attributes.get(name, UNBOUND) is not value
                ]
        return found

    def take_changes(self, top: ShownFrame | None) -> tuple[Indices, Indices, Indices]:
        """Return what a step in the frame `top` sends: its `changes`, `others` and `objects`."""
        changes: Indices = ()
        others: Indices = ()
        for shown in self._rebound:
            if shown is top:
                changes = self._changed_entries(shown)
            elif shown in self.frames:
                pairs = self._changed_entries(shown)
                for at in range(0, len(pairs), 2):
                    others += shown.number, *pairs[at : at + 2]
        self._rebound.clear()
        if self._global_names or self._outside or (top and top.frame.call.routine.free_names):
            others += self._changes_outside(top)
        if self._must_refresh:
            self._must_refresh = False
            for shown in self.frames[-FRAMES_IN_SIGHT:]:
                for value in shown.objects:
                    self.format(value)
        if not (self._new_texts or self._changed_objects or top is None):
            return changes, others, ()
        read = partial(self._heap.read, time=self.labels.time)
        self._writer.read_objects(read, self._changed_objects)
        objects = sum(self._new_texts.items(), ())
        self._new_texts, self._changed_objects = {}, []
        return changes, others, objects

    def _changed_entries(self, shown: ShownFrame) -> Indices:
        """Return each own variable of `shown` that the player has wrong, and its new entry."""
        bindings, sent, own = shown.frame.bindings, shown.sent, shown.frame.call.routine.own_names
        changes: Indices = ()
        shown.objects = []
        for name in {**sent, **bindings}:
            value = bindings.get(name, UNBOUND)
            if name in sent or (name in own and is_data(value)):
                entry = self.format(value).entry
                if entry < NOTHING:
                    shown.objects.append(value)
                if sent.get(name) != entry:
                    sent[name] = entry
                    changes += self._writer.text(name), entry
        return changes

    def _globals(self) -> Variables:
        known = self._state.global_bindings
        return {name: known[name] for name in self._global_names if name in known}

    def _changes_outside(self, top: ShownFrame | None) -> Indices:
        """Return the changes in globals, and in those of `top`'s closure that no frame owns."""
        variables = self._globals()
        for name in top.frame.call.routine.free_names if top else ():
            if top and name not in top.cells and is_data(top.frame.bindings.get(name, UNBOUND)):
                variables[name] = top.frame.bindings[name]
        before = self._outside
        now = self._outside = {name: self.format(value).entry for name, value in variables.items()}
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
