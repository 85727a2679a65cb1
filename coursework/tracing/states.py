"""The state of a run at each of its events: the frames, and the one heap that they share."""

from collections.abc import Iterator, Mapping
from typing import Any

from coursework.tracing.calls import (
    ENTERING,
    GLOBALS,
    LEAVING,
    LOCALS,
    RESUME,
    UNBOUND,
    YIELD,
    Call,
    Kind,
    Recording,
    Variables,
)
from coursework.tracing.replica import Replica
from coursework.tracing.source import Routine


class Frame:
    """A call that has started and not ended."""

    __slots__ = ("_replica", "bindings", "call", "line", "others", "served")

    def __init__(self, call: Call, replica: Replica) -> None:
        self.call = call
        self.line = 0
        self.bindings: Variables = {}  # as in an event: the real objects
        self.others: dict[Routine, Variables] = {}  # the nearest call's of each other function
        self._replica = replica

    @property
    def variables(self) -> Variables:
        """The present values of its own variables. Those of its closure belong to other calls."""
        free = self.call.routine.code.co_freevars
        return {n: self._replica.twin(v) for n, v in self.bindings.items() if n not in free}

    def stand_on(self, below: "Frame | None") -> None:
        """Note the callers' variables, but not those of this same function.

        Otherwise a caller's loop variable would show before this call had set its own.
        """
        routine = self.call.routine
        self.served: Frame | None = None  # if this is a side job, the call that it is done for
        if below is None:
            self.others = {}
        elif (caller := below.call.routine) is routine:
            self.others, self.served = below.others, below.served
        else:
            self.others = {other: v for other, v in below.others.items() if other is not routine}
            self.others[caller] = below.bindings
            is_side_job = self.call.recording.is_side_job(caller, routine)
            self.served = below.served or (below if is_side_job else None)


class Scopes(Mapping[str, Any]):
    """What a view sees. It notes which of the variables are read."""

    def __init__(self, bindings: Variables, replica: Replica) -> None:
        self.bindings = bindings  # the real objects
        self.read: Variables = {}  # those, or UNBOUND
        self.is_listed = False  # whether the names were asked for
        self._replica = replica

    def get(self, name: str, default: Any = None) -> Any:
        value = self.read[name] = self.bindings.get(name, UNBOUND)
        return default if value is UNBOUND else self._replica.twin(value)

    def __getitem__(self, name: str) -> Any:
        if (value := self.get(name, UNBOUND)) is UNBOUND:
            raise KeyError(name)
        return value

    def __iter__(self) -> Iterator[str]:
        self.is_listed = True
        return iter(sorted(self.bindings))  # versions of Python order them differently

    def __len__(self) -> int:
        self.is_listed = True
        return len(self.bindings)


class State:
    """Steps through a recording. Its values are twins, which later steps change in place."""

    def __init__(self, recording: Recording, replica: Replica) -> None:
        self.frames: list[Frame] = []  # outermost first; a call that is leaving is still here
        self.kind = Kind.CALL
        self.global_bindings: Variables = {}
        self.replica = replica
        self.time = -1
        self._events = recording.events
        self._open: dict[Call, Frame] = {}  # also generators that have paused
        self._heap = recording.heap
        self._since = 0  # the time of the state before

    def __iter__(self) -> Iterator["State"]:
        for time in range(len(self._events)):
            self.take_next_event()
            if self.kind not in (LOCALS, GLOBALS):
                self._since = self.replica.time
                self.replica.advance(time)
                yield self

    def take_next_event(self) -> None:
        """Move the frames on, but not the replica."""
        frames = self.frames
        if self.kind in LEAVING:
            left = frames.pop()
            if self.kind is not YIELD:
                del self._open[left.call]
        self.time += 1
        kind, call, line, changes, _ = self._events[self.time]
        self.kind = kind
        if kind is GLOBALS:
            self.global_bindings = changes or {}
            return
        if kind in ENTERING:
            if (frame := self._open.get(call)) is None:
                frame = self._open[call] = Frame(call, self.replica)
            frame.stand_on(frames[-1] if frames else None)
            if frames and kind is not RESUME:
                frames[-1].line = call.called_from
            frames.append(frame)
        else:
            frame = self._open[call]
        frame.line = line
        if changes:
            frame.bindings |= changes
            for name, value in changes.items():
                if value is UNBOUND:
                    frame.bindings.pop(name)

    @property
    def call(self) -> Call:
        """The call that is running."""
        return self.frames[-1].call

    @property
    def line(self) -> int:
        """Where its statement starts, in its file or cell; 0 as the call begins."""
        return self.frames[-1].line

    @property
    def value(self) -> Any:
        """What is returned, yielded, raised or printed."""
        return self.replica.twin(self._events[self.time][4])

    @property
    def globals(self) -> Variables:
        """The global variables that the code has named so far, other than functions and classes."""
        return self.replica.twins(self.global_bindings)

    @property
    def changed(self) -> list[Any]:
        """The objects whose own contents have changed since the state before."""
        changed = self._heap.changed_between(self._since, self.time)
        return [self.replica.twin(history.value) for history in changed]

    @property
    def variables(self) -> Scopes:
        """What a view sees."""
        return self.visible(self.frames[-1])

    def visible(self, frame: Frame, own_first: bool = False) -> Scopes:
        """A call's variables, then its callers', then the globals.

        In a side job, those of the call that it serves come first: `rows` goes on meaning the
        search's board, and not the slice of it that a helper was given under the same name.
        """
        known = self.global_bindings
        bindings = known.copy()
        for one in [frame] if own_first or frame.served is None else [frame, frame.served]:
            for scope in one.others.values():
                bindings |= scope
            for name in one.call.routine.global_names if known else ():
                bindings |= {name: known[name]} if name in known else {}
            bindings |= one.bindings
        return Scopes(bindings, self.replica)
