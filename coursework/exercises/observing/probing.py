"""Deciding by experiment whether recursion does the work.

It does if it goes deeper on larger inputs, and if the results change when it is cut off.
"""

from collections.abc import Callable
from typing import Any

from coursework.exercises.data import Json, encode
from coursework.exercises.observing.cutting import CONSTANTS, Cut
from coursework.exercises.observing.notes import RunNote
from coursework.exercises.observing.runs import nestings, outcome, record
from coursework.exercises.observing.state import State, refill
from coursework.exercises.observing.survey import Survey
from coursework.tracing import Run
from coursework.tracing.selection import code_of

DIFFERENT_DEPTHS = 3  # a wrapper that calls itself once shows two
FRESH_RUNS = 8
SPARE_STEPS = 5_000


class Probe:
    def __init__(
        self, answer: Callable[..., Any], survey: Survey, state: State, max_steps: int
    ) -> None:
        self._answer = answer
        self._survey = survey
        self._state = state
        self._max_steps = max_steps
        self._memo: tuple[Any, list[Any]] | None = None  # a container, and what to leave in it

    def role_of_recursion(self, inputs: list[Json], runs: list[RunNote]) -> str:
        """One of "needed", "idle", "shallow" and "absent"."""
        trials = list(zip(inputs, runs, strict=False))[::-1]  # the largest tell the most
        depths = {run["nesting"] for run in runs} - {0}
        could_recurse = max(depths, default=0) > 1 or self._survey.mentions_itself()
        if len(depths) < DIFFERENT_DEPTHS and could_recurse:
            depths = self._depths_without_memory(trials[:FRESH_RUNS], depths)
        if len(depths) < DIFFERENT_DEPTHS:
            return "shallow" if max(depths, default=0) > 1 else "absent"
        if any(self._survives_cut(trials, constant) for constant in CONSTANTS):
            return "idle"
        return "idle" if self._last_call_does_it_all(trials) else "needed"

    def _depths_without_memory(
        self, trials: list[tuple[Json, RunNote]], known: set[int]
    ) -> set[int]:
        """A memo hides recursion, whether these runs filled it or the student's own did."""
        for memo in (None, *self._state.emptier_memos()):
            self._memo = memo
            depths = set(known)
            for arguments, note in trials:
                run = self._run_afresh(arguments, self._max_steps)
                if outcome(run) != note["result"]:
                    break
                depths.add(max(nestings(run).values(), default=1))
                if len(depths) >= DIFFERENT_DEPTHS:
                    return depths
        return known

    def _survives_cut(self, trials: list[tuple[Json, RunNote]], constant: str) -> bool:
        for arguments, note in trials:
            with Cut(self._survey, constant) as cut:
                run = self._run_afresh(arguments, note["steps"] + SPARE_STEPS)
            if outcome(run) != note["result"] or not cut.is_complete:
                return False
        return True

    def _last_call_does_it_all(self, trials: list[tuple[Json, RunNote]]) -> bool:
        """Whether the calls only count an extra argument down, and its last value is enough."""
        code = code_of(self._answer)
        if code is None or code.co_argcount <= len(trials[0][0]):
            return False
        calls = self._run_afresh(trials[0][0], self._max_steps).calls
        last = [call for call in calls if call.routine.code is code][-1:]
        extras = [encode(value) for call in last for value in call.values.values()]
        for arguments, note in trials:
            run = self._run_afresh(arguments + extras[len(arguments) :], self._max_steps)
            if outcome(run) != note["result"] or max(nestings(run).values(), default=0) != 1:
                return False
        return True

    def _run_afresh(self, arguments: Json, max_steps: int) -> Run:
        self._state.restore()
        if self._memo is not None:
            refill(*self._memo)
        return record(self._answer, arguments, max_steps)
