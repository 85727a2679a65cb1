"""A finished recording."""

from collections.abc import Coroutine, Iterable
from typing import Any

from coursework.pictures import View
from coursework.player import PANELS, Action, Frames, FramesWriter, Player, Sentence
from coursework.support import (
    InputError,
    InputTypeError,
    collector_paused,
    quoted,
    require_choice,
    require_int,
)
from coursework.tracing.calls import Call, Event
from coursework.tracing.reprs import counted, describe, describe_error
from coursework.tracing.stops import Stop
from coursework.tracing.to_frames import FramesBuilder, SizeBudget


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
        self.has_all_lines = True  # a long run keeps only the calls of its later part
        self.library_calls: tuple[str, ...] = ()  # the course's functions that it called directly

    def show(
        self,
        view: View | None = None,
        *,
        at: Call | int | None = None,
        panels: Iterable[str] = (),
    ) -> Player:
        """The player, with a picture from `view`, opened `at` a call, with these `panels` open."""
        return Player(self.frames(view, at=at, panels=panels))

    def frames(
        self,
        view: View | None = None,
        *,
        at: Call | int | None = None,
        panels: Iterable[str] = (),
    ) -> Frames:
        """What `show` shows, as plain data. Its `to_json()` suits `Player.from_json`."""
        if view is not None and not callable(view):
            raise InputTypeError(
                f'view must be a view, such as queens.view("rows"), not {quoted(view)}.'
            )
        names = panels.replace(",", " ").split() if isinstance(panels, str) else panels
        opened = [require_choice(name, "Each panel", PANELS) for name in names]
        writer = FramesWriter()
        budget = SizeBudget(writer, len(self.calls), self.error, self._call_at(at))
        builder = FramesBuilder(writer, budget, view)
        with collector_paused():
            frames = builder.add_all(self.events)
        complaint = builder.painter.complaint() if view and self.calls else ""
        if complaint and not builder.painter.has_drawn and self.error is None:
            raise InputError(complaint)
        writer.add_step(Action.END, 0, self._last_sentence())
        frames.title, frames.summary, frames.panels = self._title(), self.summary, opened
        frames.notice = " ".join(
            filter(None, [self._trouble(), self._omissions(budget), complaint])
        )
        return frames

    def _call_at(self, at: Call | int | None) -> Call | None:
        if at is None:
            return None
        if not isinstance(at, Call):
            return self.calls[require_int(at, "at", minimum=0, maximum=len(self.calls) - 1)]
        if self.calls[at.index : at.index + 1] != [at]:
            raise InputError(f"{at.label} is a call of another run. Choose one from run.calls.")
        return at

    @property
    def summary(self) -> str:
        """One line on how the run ended."""
        return f"{self._title()}: {self._outcome()}, after {counted(len(self.calls), 'call')}"

    def _title(self) -> str:
        return self.calls[0].label if self.calls else describe(self.function)

    def _outcome(self) -> str:
        if isinstance(self.error, Stop):
            return f"stopped ({self.error.kind})"
        if self.error is not None:
            return f"raised {describe_error(self.error)}"
        return f"{'yielded' if self.is_lazy else 'returned'} {describe(self.result)}"

    def _last_sentence(self) -> Sentence:
        if isinstance(self.error, Stop):
            return ("The run never finished: the recorder stopped it, for the reason above.",)
        if self.error is not None:
            return ("The run ends with ", f"={describe_error(self.error)}", ".")
        opening = f"The run is over, after {counted(len(self.calls), 'call')}."
        gave = "It yielded" if self.is_lazy else "The result is"
        return (f"{opening} {gave} ", f"={describe(self.result)}", ".")

    def _trouble(self) -> str:
        if isinstance(self.error, Stop):
            return f"Stopped. {self.error.message} {_way_out(self.error)}".rstrip()
        if self.error is not None:
            return f"This run ends with {describe_error(self.error).rstrip('.')}."
        if self.calls:
            return ""
        if isinstance(self.result, Coroutine):
            return "An async function runs only when it is awaited. Trace a plain def instead."
        if hasattr(self.function, "cache_clear"):
            return f"The answer was in the cache. Call {self._title()}.cache_clear() to watch it."
        return "There is nothing to step through: no function written in Python was called."

    def _omissions(self, budget: SizeBudget) -> str:
        if budget.is_cut:
            return "The player shows only part of this run."
        if budget.lines_end is not None or not self.has_all_lines:
            return "This is a long run, so its later steps show only calls and returns."
        return ""

    def __repr__(self) -> str:
        return f"<Run of {self.summary}>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self.show().html}


def _way_out(stop: Stop) -> str:
    """A right function can meet a limit too."""
    if stop.kind == "runaway-recursion" and not stop.repeated:
        return "If it is meant to go so deep, trace a smaller input."
    if stop.kind == "endless-loop":
        return "If it is meant to take so long, trace a smaller input."
    return ""
