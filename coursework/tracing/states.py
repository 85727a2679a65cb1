"""The one replay of a recording: its frames and variables at each event."""

from collections.abc import Iterator
from typing import Any

from coursework.tracing.copies import Copies
from coursework.tracing.recording import (
    ENTERING,
    GLOBALS,
    LEAVING,
    LOCALS,
    RESUME,
    UNBOUND,
    YIELD,
    Call,
    Event,
    Kind,
    Recording,
    Variables,
)
from coursework.tracing.source import Routine


class Frame:
    """A call that has started and not ended."""

    __slots__ = ("_copies", "bindings", "call", "helped", "line", "other_scopes")

    def __init__(self, call: Call, copies: Copies) -> None:
        self.call = call
        self.line = 0
        self.bindings: Variables = {}  # as in an event: the real objects, or UNBOUND
        # The bindings of the nearest waiting call of each other function. With this function's
        # own, a caller's loop variable would show before this call had set it.
        self.other_scopes: dict[Routine, Variables] = {}
        self.helped: Frame | None = None  # inside a helper, the call that it helps
        self._copies = copies

    @property
    def variables(self) -> Variables:
        """Return the present values of the call's own variables, without its closure's."""
        free = self.call.routine.free_names
        own = ((name, value) for name, value in self.bindings.items() if name not in free)
        return {name: self._copies.of(value) for name, value in own if value is not UNBOUND}

    def set_caller(self, caller: "Frame") -> None:
        """Note that the frame `caller` now waits for this one."""
        routine, callers = self.call.routine, caller.call.routine
        self.other_scopes, self.helped = caller.other_scopes, caller.helped
        if callers is not routine:
            self.other_scopes = caller.other_scopes | {callers: caller.bindings}
            self.other_scopes.pop(routine, None)
            if routine in self.call.recording.helpers:
                self.helped = caller.helped or caller


class State:
    """Moves through a recording. Its values are copies, which later steps change in place."""

    def __init__(self, recording: Recording) -> None:
        self.frames: list[Frame] = []  # outermost first; a call that is leaving is still here
        self.kind = Kind.CALL
        self.time = 0
        self.global_bindings: Variables = {}
        self.copies = Copies(recording.heap, 0)
        self._recording = recording
        self._previous_time = 0

    def __iter__(self) -> Iterator["State"]:
        for _ in self.replay():
            if self.kind not in (LOCALS, GLOBALS):
                self._previous_time = self.copies.time
                self.copies.advance(self.time)
                yield self

    def replay(self) -> Iterator[Event]:
        """Yield each event, once the frames have moved on to it. The copies stay behind."""
        frames = self.frames
        unended: dict[Call, Frame] = {}  # on the stack, or generators that have paused
        for time, event in enumerate(self._recording.events):
            if self.kind in LEAVING:
                left = frames.pop()
                if self.kind is not YIELD:
                    del unended[left.call]
            kind, call, line, changes, _ = event
            self.time, self.kind = time, kind
            if kind in ENTERING:
                if kind is not RESUME:
                    unended[call] = Frame(call, self.copies)
                self._push(unended[call])
            if kind is GLOBALS:
                self.global_bindings = changes or {}
            else:
                frame = unended[call]
                frame.line = line
                if changes:
                    frame.bindings |= changes
            yield event

    def _push(self, frame: Frame) -> None:
        """Put `frame` on the stack, and note on which line its caller waits."""
        if self.frames:
            frame.set_caller(self.frames[-1])
            if self.kind is not RESUME:
                self.frames[-1].line = frame.call.called_from
        self.frames.append(frame)

    @property
    def call(self) -> Call:
        """Return the call that is running."""
        return self.frames[-1].call

    @property
    def line(self) -> int:
        """Return where the running statement starts, in its file or cell; 0 as a call begins."""
        return self.frames[-1].line

    @property
    def value(self) -> Any:
        """Return what is being returned, yielded, raised or printed."""
        return self.copies.of(self._recording.events[self.time][4])

    @property
    def globals(self) -> Variables:
        """Return the global variables named so far, other than functions and classes."""
        return self.copies.of_all(self.global_bindings)

    @property
    def changed(self) -> list[Any]:
        """Return the objects whose own contents have changed since the previous state."""
        changed = self._recording.heap.changed_between(self._previous_time, self.time)
        return [self.copies.of(history.value) for history in changed]

    @property
    def variables(self) -> Variables:
        """Return the variables that a view sees."""
        return self.copies.of_all(self.visible_from(self.frames[-1]))

    def visible_from(self, frame: Frame, own_first: bool = False) -> Variables:
        """Return the bindings of `frame`, over those of its callers, over the globals.

        In a helper, the helped call's come first, unless `own_first`. So `rows` goes on meaning
        the search's board, and not the slice of it that the helper was given under that name.
        """
        known = self.global_bindings
        bindings = known.copy()
        for one in [frame] if own_first or frame.helped is None else [frame, frame.helped]:
            for scope in one.other_scopes.values():
                bindings |= scope
            bindings |= {n: known[n] for n in one.call.routine.global_names if n in known}
            bindings |= one.bindings
        return {name: value for name, value in bindings.items() if value is not UNBOUND}
