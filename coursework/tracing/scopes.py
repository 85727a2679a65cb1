"""The variables of a call on show, and how they change from step to step."""

from coursework.pictures import View, view_of
from coursework.tracing.calls import Call, Event, Variables
from coursework.tracing.comparing import same
from coursework.tracing.describing import describe
from coursework.tracing.narration import Progress
from coursework.tracing.origins import Origin, origin_of_file
from coursework.tracing.routines import Routine
from coursework.tracing.snapshots import is_definition

MOST_VARIABLES = 40


def changing_globals(events: list[Event]) -> set[str]:
    """The student's global variables that change during a run. Constants would only be clutter."""
    first_values: Variables = {}
    changing: set[str] = set()
    for _, call, _, variables, _ in events:
        if variables is None or origin_of_file(call.routine.code.co_filename) is Origin.COURSE:
            continue
        for name in call.routine.global_names:
            if name in changing or name not in variables:
                continue
            if not same(first_values.setdefault(name, variables[name]), variables[name]):
                changing.add(name)
    return changing


class Scope:
    """One call, as the player knows it so far."""

    def __init__(self, call: Call, number: int, shown_globals: set[str]) -> None:
        self.call = call
        self.number = number  # among the calls on show
        self.progress: Progress | None = None
        self.view: View | None = None
        self.variables: Variables = call.values
        self.texts = call.brief_arguments()
        self._described: Variables = {}
        self._callers: dict[Routine, Variables] = {}
        self._outer: Variables = {}
        self._constants = set(call.routine.global_names) - shown_globals

    def enter(self, caller: "Scope | None") -> None:
        """Take on the callers' view and variables, but not those of this same function.

        Otherwise a caller's loop variable would show before this call had set its own.
        """
        routine = self.call.routine
        self.view = view_of(routine.code) or (caller.view if caller else None)
        self._callers = {**caller._callers, caller.call.routine: caller.variables} if caller else {}
        self._callers.pop(routine, None)
        self._outer = {}
        for variables in self._callers.values():
            self._outer.update(variables)

    def visible(self) -> Variables:
        """What a view sees: the call's own variables, over those of its callers."""
        return self._outer | self.variables

    def update(self, variables: Variables | None) -> dict[str, str | None]:
        """Move on to a snapshot. Gives the new text of each changed variable; None if deleted."""
        if variables is None:
            return {}
        self.variables = variables
        changes: dict[str, str | None] = {}
        for name in self._names(variables):
            value = variables[name]
            if name not in self._described or not same(self._described[name], value):
                self._described[name] = value
                if (text := describe(value)) != self.texts.get(name):
                    changes[name] = self.texts[name] = text
        for name in sorted(self.texts.keys() - variables.keys()):
            changes[name] = None
            del self.texts[name]
            self._described.pop(name, None)
        return changes

    def _names(self, variables: Variables) -> list[str]:
        """In an order that does not depend on the version of Python."""
        return [
            name
            for name in sorted(variables)[:MOST_VARIABLES]
            if name in self.texts or not (name in self._constants or is_definition(variables[name]))
        ]
