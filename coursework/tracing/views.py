"""Applying a view to a recording, step after step."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from typing import Any

from coursework.pictures import Picture, Turtle, View, turtle_view, view_of
from coursework.pictures.formatting import format_error, format_value
from coursework.support import attributes_of
from coursework.tracing.copies import Copies
from coursework.tracing.heap import Abridged
from coursework.tracing.recording import UNBOUND, Recording, Variables, is_data
from coursework.tracing.source import Statement
from coursework.tracing.states import Frame, State


class ViewVariables(Mapping[str, Any]):
    """The variables that a view is given. It notes which of them the view reads."""

    def __init__(self, bindings: Variables, copies: Copies, done: Statement | None) -> None:
        self.bindings = bindings  # the real objects
        self.read: Variables = {}  # those that were asked for; UNBOUND if there was none
        self._copies, self._changes, self._done = copies, copies.changes, done
        self._has_read_names = self._has_read_statement = False

    @property
    def statement(self) -> str:
        """Return the source of the simple statement that this step has finished, or else ""."""
        self._has_read_statement = True
        node = self._done.node if self._done else None
        return "" if node is None or hasattr(node, "body") else ast.unparse(node)

    def __getitem__(self, name: str) -> Any:
        value = self.read[name] = self.bindings.get(name, UNBOUND)
        if value is UNBOUND:
            raise KeyError(name)
        return self._copies.of(value)

    def __iter__(self) -> Iterator[str]:
        self._has_read_names = True
        return iter(sorted(self.bindings))  # versions of Python order them differently

    def __len__(self) -> int:
        self._has_read_names = True
        return len(self.bindings)

    def is_unchanged_in(self, bindings: Variables) -> bool:
        """Tell whether the view would read the very same values from the later `bindings`."""
        has_other_names = self._has_read_names and bindings.keys() != self.bindings.keys()
        if has_other_names or self._has_read_statement or self._changes != self._copies.changes:
            return False
        names = [*self.read, *(name for name in bindings if "." in name)]  # and class attributes
        return all(bindings.get(n, UNBOUND) is self.bindings.get(n, UNBOUND) for n in names)

    def rewind_classes(self, classes: Iterable[type]) -> ExitStack:
        """Give `classes` the attributes that they had at this step, until the block ends.

        The copy of an instance has the real class, through which a view may read them.
        """
        undo = ExitStack()
        for kind in classes:
            for name, final in list(vars(kind).items()):
                if (key := f"{kind.__name__}.{name}") in self.bindings:
                    undo.callback(type.__setattr__, kind, name, final)
                    type.__setattr__(kind, name, self._copies.of(self.bindings[key]))
        return undo


class Painter:
    """Calls a view whenever something that it reads has changed, and notes what goes wrong."""

    def __init__(self, recording: Recording, state: State) -> None:
        self._recording, self._state = recording, state
        histories = recording.heap.histories.values()
        self.turtles = [one for one in histories if issubclass(type(one.value), Turtle)]
        self.has_drawn = False
        self._failure = ""  # the first
        self._latest: tuple[View, ViewVariables] | None = None  # what the picture was drawn from
        self._faults: dict[str, str] = {}  # until the view first draws: each name that it read
        self._offered: set[str] = set()

    def picture(self, view: View, frame: Frame, done: Statement | None = None) -> Picture | None:
        """Return what `view` draws of `frame`, or None to keep the picture that is on show.

        `done` is the statement that has just finished, if any.
        """
        spent_at, time = self._recording.heap.spent_at, self._state.time
        if spent_at and spent_at <= time < len(self._recording.events) - 1:
            return None
        self._state.copies.advance(time)
        if view is turtle_view:  # a turtle may be in any object, or no longer in any
            turtles = [one.value for one in self.turtles if one.times[0] <= time]
            bindings = {f"turtle {number:06}": turtle for number, turtle in enumerate(turtles)}
        else:
            is_own_view = view is view_of(frame.call.code)
            bindings = self._state.visible_from(frame, own_first=is_own_view)
        if not self.has_drawn:
            self._note_offered(bindings)
        if self._latest and self._latest[0] is view and self._latest[1].is_unchanged_in(bindings):
            return None
        variables = ViewVariables(bindings, self._state.copies, done)
        self._latest = view, variables
        picture = self._attempt(view, variables)
        self.has_drawn |= picture is not None
        for name in [] if self.has_drawn else list(variables.read):
            self._faults[name] = self._faults.get(name) or _why_not_drawn(name, variables)
        return picture

    def _attempt(self, view: View, variables: ViewVariables) -> Picture | None:
        """Return what `view` draws from `variables`, or None if it fails. Remember the first
        failure.
        """
        try:
            with variables.rewind_classes(self._recording.heap.classes):
                picture = view(variables)
        except Exception as error:
            is_early = any(value is UNBOUND for value in variables.read.values())
            if not (is_early and isinstance(error, KeyError)):  # a variable may not exist yet
                self._failure = self._failure or f"raised {format_error(error)}"
            return None
        if picture is None or isinstance(picture, Picture):
            return picture
        self._failure = self._failure or f"gave {format_value(picture, 40)}, which is not a Picture"
        return None

    def _note_offered(self, bindings: Variables) -> None:
        """Remember the names in `bindings` that a view could have drawn, for use in an error
        message.
        """
        self._offered.update(name for name in bindings if is_data(bindings[name]))
        if "self" in bindings:
            self._offered.update(f"self.{name}" for name in attributes_of(bindings["self"]))

    def complaint(self) -> str:
        """Return what went wrong with the view, or "" if nothing did."""
        if self._failure:
            return f"The view {self._failure}."
        if self.has_drawn:
            return ""
        if not self._faults:
            return "The view drew nothing at any step."
        name, fault = next(iter(self._faults.items()))
        fault = fault or f"The view looks for a variable named {name!r}, but there is none."
        offered = ", ".join(sorted(self._offered)) or "none"
        return f"{fault} The variables of this run are: {offered}."


def _why_not_drawn(name: str, variables: ViewVariables) -> str:
    """Return why a view drew nothing from the variable `name`, or "" if it does not exist."""
    if name not in variables:
        return ""
    if isinstance(variables[name], Abridged):
        return f"The value of {name} is too big to draw. Trace a smaller input."
    return f"The view cannot draw {name}, whose value is {format_value(variables[name], 40)}."
