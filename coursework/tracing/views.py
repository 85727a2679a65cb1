"""Applying a view to a recording, step after step."""

from coursework.pictures import Picture, View
from coursework.support import attributes_of
from coursework.tracing.calls import UNBOUND, is_data
from coursework.tracing.heap import Abridged, History
from coursework.tracing.reprs import describe, describe_error
from coursework.tracing.states import Scopes


class Painter:
    """Draws only when something that the view reads has changed, and notes what goes wrong."""

    def __init__(self) -> None:
        self.has_drawn = False
        self.failure = ""  # the first
        self._view: View | None = None
        self._latest: Scopes | None = None  # what the picture on show was drawn from
        self._wanted: dict[str, str] = {}  # until it first drew: what it asked for, and the fault
        self._offered: set[str] = set()

    def notice(self, changed: set[History]) -> None:
        """These objects, or something in them, have changed."""
        read = set(map(id, self._latest.read.values())) if self._latest is not None else set()
        if read and any(id(history.value) in read for history in changed):
            self._latest = None

    def picture(self, view: View, variables: Scopes) -> Picture | None:
        """The new picture, or None to keep the one on show."""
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
        latest = self._latest
        if latest is None or (latest.listed is not None and latest.listed != variables.names()):
            return False
        return all(variables.binding(name) is value for name, value in latest.read.items())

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
        names = variables.names()
        self._offered.update(name for name in names if is_data(variables.binding(name)))
        if "self" in names:
            self._offered.update(f"self.{n}" for n in attributes_of(variables.binding("self")))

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
