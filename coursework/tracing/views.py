"""Applying a view to a recording, step after step."""

from itertools import repeat
from operator import is_

from coursework.pictures import Picture, View, view_of
from coursework.support import attributes_of
from coursework.tracing.calls import UNBOUND, Recording, is_data
from coursework.tracing.heap import Abridged, History
from coursework.tracing.replica import Replica
from coursework.tracing.reprs import describe, describe_error
from coursework.tracing.states import Frame, Scopes, State


class Painter:
    """Draws only when something that the view reads has changed, and notes what goes wrong."""

    def __init__(self, recording: Recording, replica: Replica) -> None:
        self._recording, self._replica = recording, replica
        self._state = State(recording, replica)  # which moves on only if there is a view
        self.has_drawn = False
        self.failure = ""  # the first
        self._view: View | None = None
        self._latest: Scopes | None = None  # what the picture on show was drawn from
        self._wanted: dict[str, str] = {}  # until it first drew: what it asked for, and the fault
        self._offered: set[str] = set()

    def notice(self, changed: list[History]) -> None:
        """These objects have changed."""
        if self._latest is not None:
            read = set(map(id, self._latest.read.values()))
            if any(id(history.value) in read for history in self._replica.with_holders(changed)):
                self._latest = None

    def picture(self, view: View, depth: int) -> Picture | None:
        """The picture of the call at that depth of the stack, or None to keep the one on show."""
        spent_at, time = self._recording.heap.spent_at, self._replica.time
        if spent_at and spent_at <= time < len(self._recording.events) - 1:
            return None
        frame = self._frames()[depth]
        is_its_own = view is view_of(frame.call.routine.code)
        return self._drawn(view, self._state.visible(frame, own_first=is_its_own))

    def last_picture(self, view: View | None) -> Picture | None:
        """That of the end of the run, by this view or else by the nearest call's own."""
        if not view and not any(view_of(routine.code) for routine in self._recording.counts):
            return None
        own = [view_of(frame.call.routine.code) for frame in reversed(self._frames())]
        view = view or next(filter(None, own), None)
        return self.picture(view, -1) if view and own else None

    def _frames(self) -> list[Frame]:
        while self._state.time < self._replica.time:
            self._state.take_next_event()
        return self._state.frames

    def _drawn(self, view: View, variables: Scopes) -> Picture | None:
        picture = None
        if view is not self._view or not self._would_read_the_same(variables):
            self._view, self._latest = view, variables
            picture = self._attempt(view, variables)
            self.has_drawn |= picture is not None
            if not self.has_drawn:
                self._note_wanted(variables)
        if not self.has_drawn:
            self._note_offered(variables)
        return picture

    def _would_read_the_same(self, variables: Scopes) -> bool:
        latest, bindings = self._latest, variables.bindings
        if latest is None or (latest.is_listed and latest.bindings.keys() != bindings.keys()):
            return False
        return all(map(is_, map(bindings.get, latest.read, repeat(UNBOUND)), latest.read.values()))

    def _attempt(self, view: View, variables: Scopes) -> Picture | None:
        try:
            picture = view(variables)
        except Exception as error:
            is_early = any(value is UNBOUND for value in variables.read.values())
            if not (is_early and isinstance(error, KeyError)):  # a variable may not exist yet
                self.failure = self.failure or f"raised {describe_error(error)}"
            return None
        if picture is not None and not isinstance(picture, Picture):
            self.failure = self.failure or f"gave {describe(picture, 40)}, which is not a Picture"
            return None
        return picture

    def _note_wanted(self, variables: Scopes) -> None:
        for name in list(variables.read):
            if not self._wanted.get(name):
                value = variables.get(name, UNBOUND)
                self._wanted[name] = "" if value is UNBOUND else _why_not(name, value)

    def _note_offered(self, variables: Scopes) -> None:
        bindings = variables.bindings
        self._offered.update(name for name in bindings if is_data(bindings[name]))
        if "self" in bindings:
            self._offered.update(f"self.{name}" for name in attributes_of(bindings["self"]))

    def complaint(self) -> str:
        """What went wrong with the view, if anything."""
        if self.failure:
            return f"The view {self.failure}."
        if self.has_drawn:
            return ""
        if not self._wanted:
            return "The view drew nothing at any step."
        name, fault = next(iter(self._wanted.items()))
        fault = fault or f"The view looks for a variable named {name!r}, but there is none."
        offered = ", ".join(sorted(self._offered)) or "none"
        return f"{fault} The variables of this run are: {offered}."


def _why_not(name: str, value: object) -> str:
    if isinstance(value, Abridged):
        return f"The value of {name} is too big to draw. Trace a smaller input."
    return f"The view cannot draw {name}, whose value is {describe(value, 40)}."
