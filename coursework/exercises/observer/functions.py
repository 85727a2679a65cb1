"""Running a function on each input in turn, and again line by line for the player."""

from collections.abc import Callable, Sequence
from typing import Any

from coursework.exercises.observer.heuristics import Chores, Probe
from coursework.exercises.observer.runs import (
    FunctionNotes,
    RunNote,
    nestings,
    note_run,
    outcome,
    record,
)
from coursework.exercises.observer.state import Reachable, State
from coursework.exercises.solvers import Solvers, solver_among
from coursework.exercises.values import Json
from coursework.player import Frames
from coursework.tracing import Run, Stop, describe

SPARE_STEPS = 75_000  # all the runs together get this much more than one of them does
CALLS_KEPT = 2_000
RERUN_STEPS = 30_000


def observe_function(
    answer: Callable[..., Any], inputs: list[Json], small: int, max_steps: int, solvers: Solvers
) -> FunctionNotes:
    """Run the answer, and leave its globals and default arguments as they were."""
    reachable = Reachable(answer)
    session = _Session(answer, max_steps, solvers)
    recursion = "absent"
    with State(reachable) as state:
        if not reachable.is_blank():
            session.run_in_turn(inputs[:small])
            # Without recursion it cannot pass, and a library might fill the memory on more.
            if session.recursive or reachable.mentions_itself():
                session.run_in_turn(inputs[small:])
            if state.has_changed():
                session.run_each_alone(inputs, state)
            if not session.solver and not any(run["fault"] for run in session.runs):
                probe = Probe(answer, reachable, state, max_steps)
                recursion = probe.role_of_recursion(inputs, session.runs)
                if recursion == "needed" and session.chores.are_all_it_does():
                    recursion = "token"
    return {
        "name": describe(answer) if hasattr(answer, "__name__") else "function",
        "blank": reachable.is_blank(),
        "fingerprint": reachable.fingerprint(),
        "mentions_itself": reachable.mentions_itself(),
        "library": sorted(reachable.library_names),
        "solver": session.solver,
        "runs": session.runs,
        "recursive_names": sorted(session.recursive),
        "recursion": recursion,
    }


class _Session:
    """The runs of one answer, and what they show of its functions."""

    def __init__(self, answer: Callable[..., Any], max_steps: int, solvers: Solvers) -> None:
        self.answer = answer
        self.max_steps = max_steps
        self.runs: list[RunNote] = []
        self.solver: str | None = None
        self.recursive: set[str] = set()
        self.chores = Chores()
        self._solvers = solvers
        self._steps_left = max_steps + SPARE_STEPS
        self._calls_left = CALLS_KEPT
        self._was_stopped = False

    def run_in_turn(self, inputs: list[Json]) -> None:
        """In one process and with nothing reset, so that leftover state shows."""
        for arguments in inputs:
            if self._was_stopped or self.solver:
                return
            run = record(self.answer, arguments, max(1, min(self.max_steps, self._steps_left)))
            note = note_run(run, len(arguments), with_calls=len(run.calls) <= self._calls_left)
            self.runs.append(note)
            self._learn_from(run)
            self._steps_left -= run.steps
            self._calls_left -= len(note["calls"])
            self._was_stopped = isinstance(run.error, Stop)

    def run_each_alone(self, inputs: list[Json], state: State) -> None:
        steps_left = RERUN_STEPS
        for arguments, note in zip(inputs, self.runs, strict=False):
            if steps_left <= note["steps"]:
                return
            state.restore()
            run = record(self.answer, arguments, steps_left)
            steps_left -= run.steps
            if run.error is None:
                note["alone"] = outcome(run)

    def _learn_from(self, run: Run) -> None:
        self.solver = solver_among(run.library_calls, self._solvers)
        if len(run.calls) <= CALLS_KEPT or not self.recursive:
            self.recursive.update(name for name, nesting in nestings(run).items() if nesting > 1)
        self.chores.learn_from(run, self.recursive)


def replay(
    answer: Callable[..., Any], inputs: Sequence[Json], max_steps: int, focus: int | None = None
) -> Frames:
    """The player's frames for the last of the inputs, opened at the call numbered `focus`.

    The other inputs run first, unrecorded, to leave behind whatever they left in the check.
    """
    with State(Reachable(answer)):
        for arguments in inputs[:-1]:
            record(answer, arguments, max_steps)
        run = record(answer, inputs[-1], max_steps, lines=True)
    frames = run.frames(at=focus if focus is not None and focus < len(run.calls) else None)
    if run.error is not None:
        frames.notice = ""  # the report has said what went wrong
    return frames
