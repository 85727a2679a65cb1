"""Applying a view to a recording, step after step."""

from collections.abc import Iterator, Mapping
from typing import Any

from coursework.pictures import Picture, View
from coursework.support import attributes_of
from coursework.tracing.calls import Variables
from coursework.tracing.reprs import describe, describe_error
from coursework.tracing.snapshots import Abridged, is_definition, same

MISSING = object()


class _ReadLog(Mapping[str, Any]):
    """Variables that note which of them a view reads."""

    def __init__(self, variables: Variables) -> None:
        self._variables = variables
        self.read: Variables = {}
        self.was_listed = False

    def __getitem__(self, name: str) -> Any:
        self.read[name] = self._variables.get(name, MISSING)
        return self._variables[name]

    def get(self, name: str, default: Any = None) -> Any:
        """As inherited, but without the cost of a KeyError for each name that a view guesses."""
        value = self.read[name] = self._variables.get(name, MISSING)
        return default if value is MISSING else value

    def __iter__(self) -> Iterator[str]:
        self.was_listed = True
        return iter(sorted(self._variables))  # versions of Python order them differently

    def __len__(self) -> int:
        self.was_listed = True
        return len(self._variables)

    def would_read_the_same(self, variables: Variables) -> bool:
        if self.was_listed and variables.keys() != self._variables.keys():
            return False
        for name, before in self.read.items():
            now = variables.get(name, MISSING)
            if now is not before and not same(before, now):
                return False
        return True


class Painter:
    """Draws only when something that the view reads has changed, and notes what goes wrong."""

    def __init__(self) -> None:
        self.has_drawn = False
        self.failure = ""  # the first
        self._view: View | None = None
        self._latest = _ReadLog({})
        self._wanted: Variables = {}  # what the view asked for, until it first drew
        self._offered: set[str] = set()

    def picture(self, view: View, variables: Variables) -> Picture | None:
        """The new picture, or None to keep the one on show."""
        picture = None
        if view is not self._view or not self._latest.would_read_the_same(variables):
            self._view, self._latest = view, _ReadLog(variables)
            picture = self._attempt(view)
            self.has_drawn |= picture is not None
        if not self.has_drawn:
            self._note_names(variables)
        return picture

    def _attempt(self, view: View) -> Picture | None:
        try:
            picture = view(self._latest)
        except Exception as error:
            is_early = any(value is MISSING for value in self._latest.read.values())
            if not (is_early and isinstance(error, KeyError)):  # a variable may not exist yet
                self.failure = self.failure or f"raised {describe_error(error)}"
            return None
        if picture is not None and not isinstance(picture, Picture):
            self.failure = self.failure or f"gave {describe(picture, 40)}, which is not a Picture"
            return None
        return picture

    def _note_names(self, variables: Variables) -> None:
        self._offered.update(name for name in variables if not is_definition(variables[name]))
        if "self" in variables:
            self._offered.update(f"self.{name}" for name in attributes_of(variables["self"]))
        for name, value in self._latest.read.items():
            if self._wanted.get(name, MISSING) is MISSING:
                self._wanted[name] = value

    def complaint(self) -> str:
        """What went wrong with the view, if anything."""
        if self.failure:
            return f"The view {self.failure}."
        if self.has_drawn:
            return ""
        offered = f"The variables of this run are: {', '.join(sorted(self._offered)) or 'none'}."
        name, value = next(iter(self._wanted.items()), ("", None))
        if value is MISSING:
            return f"The view looks for a variable named {name!r}, but there is none. {offered}"
        if isinstance(value, Abridged):
            return f"The value of {name} is too big to draw. Trace a smaller input."
        if name:
            return f"The view cannot draw {name}, whose value is {describe(value, 40)}. {offered}"
        return "The view drew nothing at any step."
