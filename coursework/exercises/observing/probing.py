"""Deciding by experiment whether recursion does the work.

It does if it goes deeper on larger inputs, if the results change when it is cut off, and if it is
more than a countdown or a small job beside a big loop.
"""

from collections.abc import Callable
from typing import Any

from coursework.exercises.data import Json, decode
from coursework.exercises.observing.countdown import Ending, counter_endings
from coursework.exercises.observing.cutting import CONSTANTS, Cut
from coursework.exercises.observing.notes import RunNote
from coursework.exercises.observing.runs import nestings, outcome, record
from coursework.exercises.observing.state import State, refill
from coursework.exercises.observing.survey import Survey
from coursework.tracing import Run

DIFFERENT_DEPTHS = 3  # a wrapper that calls itself once shows two
FRESH_RUNS = 8
SPARE_STEPS = 5_000
LONG_SEARCH = 20_000  # steps: far more than setting up a board or a table takes
LOPSIDED = 100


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
        """One of "needed", "token", "idle", "shallow" and "absent"."""
        trials = list(zip(inputs, runs, strict=False))[::-1]  # the largest tell the most
        depths = {run["nesting"] for run in runs} - {0}
        could_recurse = max(depths, default=0) > 1 or self._survey.mentions_itself()
        if len(depths) < DIFFERENT_DEPTHS and could_recurse:
            depths = self._depths_without_memory(trials[:FRESH_RUNS], depths)
        if len(depths) < DIFFERENT_DEPTHS:
            return "shallow" if max(depths, default=0) > 1 else "absent"
        if any(self._survives_cut(trials, constant) for constant in CONSTANTS):
            return "idle"
        if self._only_counts(trials) or _works_elsewhere(runs[-1]):
            return "token"
        return "needed"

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
            work = note["steps"] + note["work_within"] + note["work_outside"]
            with Cut(self._survey, constant, work + SPARE_STEPS) as cut:
                run = self._run_afresh(arguments, note["steps"] + SPARE_STEPS)
            if outcome(run) != note["result"] or not cut.is_complete:
                return False
        return True

    def _only_counts(self, trials: list[tuple[Json, RunNote]]) -> bool:
        common: set[Ending] | None = None
        for arguments, note in trials:
            if note["steps"] > SPARE_STEPS or not arguments:
                return False
            run = self._run_afresh(arguments, self._max_steps, lines=True)
            endings = counter_endings(run, decode(arguments[0]))
            if endings is not None:
                common = endings if common is None else common & endings
                if not common:
                    return False
        return common is not None

    def _run_afresh(self, arguments: Json, max_steps: int, lines: bool = False) -> Run:
        self._state.restore()
        if self._memo is not None:
            refill(*self._memo)
        return record(self._answer, arguments, max_steps, lines)


def _works_elsewhere(run: RunNote) -> bool:
    """Whether a long search ran beside the recursion, and not within it."""
    return run["work_outside"] > max(LONG_SEARCH, LOPSIDED * run["work_within"])
