"""A finished recording."""

from typing import Any

from coursework.tracing.calls import Call, Event
from coursework.tracing.describing import counted, describe, describe_error
from coursework.tracing.stops import Stop


class Run:
    """What happened when a function ran. In a notebook, it displays as the player."""

    def __init__(self, function: object, calls: list[Call], events: list[Event]) -> None:
        self.function = function
        self.calls = calls  # in call order
        self.events = events
        self.result: Any = None
        self.is_lazy = False  # it gave an iterator, and `result` lists the items
        self.error: BaseException | None = None  # the exception or the `Stop` that ended it
        self.output = ""  # all that it printed
        self.steps = 0  # calls, statements, yields and returns
        self.library_calls: tuple[str, ...] = ()  # the course's functions that it called directly

    @property
    def summary(self) -> str:
        """One line on how the run ended."""
        title = self.calls[0].label if self.calls else describe(self.function)
        return f"{title}: {self._outcome()}, after {counted(len(self.calls), 'call')}"

    def _outcome(self) -> str:
        if isinstance(self.error, Stop):
            return f"stopped ({self.error.kind})"
        if self.error is not None:
            return f"raised {describe_error(self.error)}"
        return f"{'yielded' if self.is_lazy else 'returned'} {describe(self.result)}"

    def __repr__(self) -> str:
        return f"<Run of {self.summary}>"
