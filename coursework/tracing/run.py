"""A finished recording."""

import sys
from collections.abc import Coroutine, Iterable, Iterator
from contextlib import redirect_stdout
from functools import cached_property
from io import StringIO
from typing import Any

from coursework.pictures import Turtle, View, turtle_view
from coursework.player import PANELS, Frames, FramesWriter, Player, Sentence
from coursework.support import (
    InputError,
    InputTypeError,
    collector_paused,
    counted,
    quoted,
    require_choice,
    require_flag,
    require_int,
)
from coursework.tracing.budget import SizeBudget
from coursework.tracing.calls import MAX_CACHE_HITS, Call, Recording
from coursework.tracing.labels import Labeller
from coursework.tracing.replica import Replica
from coursework.tracing.reprs import describe, describe_error
from coursework.tracing.source import Origin, code_of, origin_of_file
from coursework.tracing.states import State
from coursework.tracing.stops import Stop
from coursework.tracing.to_frames import FramesBuilder

QUESTIONS = 6  # at most, in a player that asks


class TracedRun:
    """What happened when a function ran. In a notebook, it displays as the player."""

    def __init__(self, function: object, recording: Recording) -> None:
        self.function = function
        self.recording = recording
        self.calls = recording.calls  # in call order
        self.cache_hits = recording.cache_hits  # the calls that a cache saved
        self.events = recording.events
        self.result: Any = None
        self.is_lazy = False  # it gave an iterator, and `result` lists the items
        self.error: BaseException | None = None  # the exception or the `Stop` that ended it
        self.output = ""  # all that it printed
        self.steps = 0  # calls, statements, yields and returns
        self.has_all_lines = True  # a long run keeps only the calls of its later part
        self.library_calls: tuple[str, ...] = ()  # the course's functions that it called directly

    def states(self) -> Iterator[State]:
        """The frames and objects at each event. One `State` moves on: copy what you keep."""
        return iter(State(self.recording, Replica(self.recording.heap, 0)))

    def show(
        self,
        view: View | None = None,
        *,
        at: Call | int | None = None,
        panels: Iterable[str] = (),
        ask: bool = False,
    ) -> Player:
        """Return the player, with a picture from `view`, opened `at` a call, with `panels` open.

        With `ask`, it stops to have the student predict what happens next.
        """
        questions = QUESTIONS if require_flag(ask, "ask") else 0
        return Player(self.frames(view, at=at, panels=panels), ask=questions)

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
        focus = self._call_at(at)
        # A student's `__repr__` or `__hash__` may print. Only a view of their own is meant to.
        code = code_of(view)
        may_print = code is not None and origin_of_file(code.co_filename) is Origin.STUDENT
        with collector_paused(), redirect_stdout(sys.stdout if may_print else StringIO()):
            frames = self._written(view, focus)
        frames.title, frames.summary, frames.panels = self._title(), self.summary, opened
        return frames

    def _written(self, view: View | None, focus: Call | None) -> Frames:
        writer = FramesWriter()
        budget = SizeBudget(writer, len(self.calls) + len(self.cache_hits), self.error, focus)
        builder = FramesBuilder(self.recording, writer, budget, view or self._usual_view())
        builder.add_all(self._last_sentence())
        frames = writer.finish()
        complaint = builder.painter.complaint() if view and self.calls else ""
        if complaint and not builder.painter.has_drawn and self.error is None:
            raise InputError(complaint)
        notices = self._trouble(), self._omissions(budget), complaint
        frames.notice = " ".join(filter(None, notices))
        return frames

    def _usual_view(self) -> View | None:
        objects = (history.value for history in self.recording.heap.histories.values())
        return turtle_view if any(issubclass(type(one), Turtle) for one in objects) else None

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
        return f"{self._title()}: {self._outcome()}, after {self._work()}"

    @cached_property
    def _result_text(self) -> str:
        """The result as it was returned, with its nodes by name as in the stack."""
        call = self.calls[0] if self.calls else None
        if call is None or call.gave is not self.result:
            return describe(self.result)
        replica = Replica(self.recording.heap, call.end)
        if not (text := describe(replica.twin(call.gave))).endswith("…"):
            return text
        return Labeller(self.recording.node_classes, replica).full(call.gave)

    def _work(self) -> str:
        calls = counted(len(self.calls), "call")
        if len(self.cache_hits) == MAX_CACHE_HITS:
            return f"{calls} and {MAX_CACHE_HITS:,} or more cache hits"
        hits = counted(len(self.cache_hits), "cache hit")
        return f"{calls} and {hits}" if self.cache_hits else calls

    def _title(self) -> str:
        calls = self.calls or self.cache_hits
        return calls[0].label if calls else describe(self.function)

    def _outcome(self) -> str:
        if isinstance(self.error, Stop):
            return f"stopped ({self.error.kind})"
        if self.error is not None:
            return f"raised {describe_error(self.error)}"
        return f"{'yielded' if self.is_lazy else 'returned'} {self._result_text}"

    def _last_sentence(self) -> Sentence:
        if isinstance(self.error, Stop):
            if self.error.call is None:
                return ("The run never finished: the recorder stopped it, for the reason above.",)
            opening = "The run never finished: the recorder stopped it in "
            return (opening, f"={self.error.call.label}", ", for the reason above.")
        if self.error is not None:
            return ("The run ends with ", f"={describe_error(self.error)}", ".")
        opening = f"The run is over, after {self._work()}."
        gave = "It yielded" if self.is_lazy else "The result is"
        return (f"{opening} {gave} ", f"={self._result_text}", ".")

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
            name = describe(self.function)
            return f"The answer was in the cache. Call {name}.cache_clear() to watch it."
        return "There is nothing to step through: no function written in Python was called."

    def _omissions(self, budget: SizeBudget) -> str:
        if self.recording.heap.spent_at is not None:
            return "This run has too much data to follow, so its later steps leave objects out."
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
