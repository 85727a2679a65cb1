"""A finished recording."""

import sys
from collections.abc import Coroutine, Iterable, Iterator
from contextlib import redirect_stdout
from functools import cached_property
from io import StringIO
from os import PathLike
from typing import Any

from coursework.pictures import View
from coursework.pictures.formatting import format_error, format_value
from coursework.pictures.origins import Origin, origin_of_file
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
from coursework.tracing.labels import Labels
from coursework.tracing.recording import MAX_CACHE_HITS, Call, Recording
from coursework.tracing.source import code_of
from coursework.tracing.states import State
from coursework.tracing.steps import StepWriter
from coursework.tracing.stops import Stop

TOO_MUCH_DATA = "This run has too much data to follow, so its later steps leave objects out."
QUESTIONS = 6  # at most, in a player that asks


class TracedRun:
    """What happened when a function ran. In a notebook, it displays as the player."""

    def __init__(self, function: object, recording: Recording) -> None:
        self.function = function
        self.recording = recording
        self.calls = recording.calls  # in call order
        self.cache_hits = recording.cache_hits  # the calls that a cache saved
        self.result: Any = None
        self.is_lazy = False  # it gave an iterator, and `result` lists the items
        self.error: BaseException | None = None  # the exception or the `Stop` that ended it
        self.output = ""  # all that it printed
        self.steps = 0  # calls, statements, yields and returns
        self.has_all_lines = True  # a long run keeps only the calls of its later part
        self.library_calls: tuple[str, ...] = ()  # the course's functions that it called directly

    @cached_property
    def recursive(self) -> set[str]:
        """Return the names of the functions that led back to themselves, by calls or cache hits."""
        return {routine.name for routine in self.recording.recursive}

    def states(self) -> Iterator[State]:
        """Yield the frames and objects at each event. One `State` moves on: copy what you keep."""
        return iter(State(self.recording))

    def show(
        self,
        view: View | None = None,
        *,
        at: Call | int | None = None,
        line: int | None = None,
        panels: Iterable[str] = (),
        ask: bool = False,
    ) -> Player:
        """Return the player, with a picture from `view`, opened `at` a call, with `panels` open.

        Given a `line` of the file or cell, it opens where that call last runs the line.
        With `ask`, it stops to have the student predict what happens next.
        """
        questions = QUESTIONS if require_flag(ask, "ask") else 0
        return Player(self.frames(view, at=at, line=line, panels=panels), ask=questions)

    def save(self, path: str | PathLike[str], view: View | None = None, **options: Any) -> None:
        """Write the player to `path`, as one HTML file. `view` and `options` are as for `show`."""
        self.show(view, **options).save(path)

    def frames(
        self,
        view: View | None = None,
        *,
        at: Call | int | None = None,
        line: int | None = None,
        panels: Iterable[str] = (),
    ) -> Frames:
        """Return what `show` shows for the same arguments, as plain data. Its `to_json()` suits
        `Player.from_json`.
        """
        if view is not None and not callable(view):
            raise InputTypeError(
                f'view must be a view, such as queens.view("rows"), not {quoted(view)}.'
            )
        names = panels.replace(",", " ").split() if isinstance(panels, str) else panels
        opened = [require_choice(name, "Each panel", PANELS) for name in names]
        focus = self._call_at(at)
        line = None if line is None else require_int(line, "line", minimum=0)
        # A student's `__repr__` or `__hash__` may print. Only a view of their own is meant to.
        code = code_of(view)
        may_print = code is not None and origin_of_file(code.co_filename) is Origin.STUDENT
        with collector_paused(), redirect_stdout(sys.stdout if may_print else StringIO()):
            frames = self._write_frames(view, focus, line, "objects" in opened)
        frames.title, frames.summary, frames.panels = self._title(), self.summary, opened
        return frames

    def _write_frames(
        self, view: View | None, focus: Call | None, line: int | None, wants_objects: bool
    ) -> Frames:
        """Return the player's frames, drawn by `view` and opened at `line` of the call `focus`.
        `wants_objects` asks for the Objects panel in any run.
        """
        writer = FramesWriter()
        budget = SizeBudget(writer, len(self.calls) + len(self.cache_hits), self.error, focus)
        steps = StepWriter(self.recording, writer, budget, view, line)
        steps.write(self._last_sentence())
        frames = writer.finish(self.recording.node_types, wants_objects)
        complaint = steps.painter.complaint() if view and self.calls else ""
        if complaint and not steps.painter.has_drawn and self.error is None:
            raise InputError(complaint)
        too_much = TOO_MUCH_DATA if self.recording.heap.spent_at is not None else ""
        notices = self._trouble(), self._omissions(budget), too_much, complaint
        frames.notice = " ".join(filter(None, notices))
        return frames

    def _call_at(self, at: Call | int | None) -> Call | None:
        """Return the call of this run that `at` is or numbers, or None for None. Refuse any
        other."""
        if at is None:
            return None
        if not isinstance(at, Call):
            return self.calls[require_int(at, "at", minimum=0, maximum=len(self.calls) - 1)]
        if self.calls[at.index : at.index + 1] != [at]:
            raise InputError(f"{at.label} is a call of another run. Choose one from run.calls.")
        return at

    @property
    def summary(self) -> str:
        """Return one line that says how the run ended."""
        return f"{self._title()}: {self._outcome()}, after {self._work()}"

    @cached_property
    def _result_text(self) -> str:
        """Return the result as it was returned: in full if it fits, or else with nodes by name."""
        call = self.calls[0] if self.calls else None
        if call is None or call.gave is not self.result:
            return format_value(self.result)
        text = Labels(self.recording.heap, {}, call.end).full(call.gave)
        return self.recording.labels_at(call.end).full(call.gave) if text.endswith("…") else text

    def _work(self) -> str:
        """Return the number of calls and of cache hits, in words."""
        calls = counted(len(self.calls), "call")
        if len(self.cache_hits) == MAX_CACHE_HITS:
            return f"{calls} and {MAX_CACHE_HITS:,} or more cache hits"
        hits = counted(len(self.cache_hits), "cache hit")
        return f"{calls} and {hits}" if self.cache_hits else calls

    def _title(self) -> str:
        """Return the run's first call as text, or the function's name if no call was recorded."""
        calls = self.calls or self.cache_hits
        return calls[0].label if calls else format_value(self.function)

    def _outcome(self) -> str:
        """Return how the run ended, in words such as "returned 5" or "stopped (endless-loop)"."""
        if isinstance(self.error, Stop):
            return f"stopped ({self.error.kind})"
        if self.error is not None:
            return f"raised {format_error(self.error)}"
        return f"{'yielded' if self.is_lazy else 'returned'} {self._result_text}"

    def _last_sentence(self) -> Sentence:
        """Return the sentence for the player's last step, which gives the result, error or stop."""
        if isinstance(self.error, Stop):
            if self.error.call is None:
                return ("The run never finished: the recorder stopped it, for the reason above.",)
            opening = "The run never finished: the recorder stopped it in "
            return (opening, f"={self.error.call.label}", ", for the reason above.")
        if self.error is not None:
            return ("The run ends with ", f"={format_error(self.error)}", ".")
        opening = f"The run is over, after {self._work()}."
        gave = "It yielded" if self.is_lazy else "The result is"
        return (f"{opening} {gave} ", f"={self._result_text}", ".")

    def _trouble(self) -> str:
        """Return the notice of why the run failed or has no steps, or "" if all is well."""
        if isinstance(self.error, Stop):
            return f"Stopped. {self.error.message} {_advice(self.error)}".rstrip()
        if self.error is not None:
            return f"This run ends with {format_error(self.error).rstrip('.')}."
        if self.calls:
            return ""
        if isinstance(self.result, Coroutine):
            return "An async function runs only when it is awaited. Trace a plain def instead."
        if hasattr(self.function, "cache_clear"):
            name = format_value(self.function)
            return f"The answer was in the cache. Call {name}.cache_clear() to watch it."
        return "There is nothing to step through: no function written in Python was called."

    def _omissions(self, budget: SizeBudget) -> str:
        """Return the notice of the calls or lines that `budget` left out, or "" if none."""
        if budget.is_cut or budget.is_over:
            return "The player shows only part of this run."
        if not budget.has_room_for_lines or not self.has_all_lines:
            return "This is a long run, so its later steps show only calls and returns."
        return ""

    def __repr__(self) -> str:
        return f"<Run of {self.summary}>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """Return the player's HTML and the run's repr, for a notebook to display."""
        return {"text/plain": repr(self), "text/html": self.show().html}


def _advice(stop: Stop) -> str:
    """Return advice for a correct function that has met `stop`, or "" if it cannot be correct."""
    if stop.kind == "runaway-recursion" and not stop.repeated:
        return "If it is meant to go so deep, trace a smaller input."
    if stop.kind == "endless-loop":
        return "If it is meant to take so long, trace a smaller input."
    return ""
