"""Running a function on each input in turn, and again line by line for the player."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from coursework.exercises.observer.heuristics import Chores, Probe
from coursework.exercises.observer.runs import (
    FunctionNotes,
    RunNote,
    comparisons,
    leftover,
    nestings,
    note_run,
    outcome,
    record,
)
from coursework.exercises.observer.state import Reachable, State
from coursework.exercises.solvers import solver_among
from coursework.exercises.values import Json, decode, size_of
from coursework.player import Frames
from coursework.tracing import Run, Stop, describe

SPARE_STEPS = 100_000  # all the runs together get this much more than one of them does
MIN_STEPS = 10_000  # for each input, once those are spent
MAX_SLOW_RUNS = 8
NOT_SLOWNESS = ("runaway-recursion", "input", "exit")  # among the kinds of stop
CALLS_KEPT = 2_000
MAX_CALLS = 400  # kept for one run. Noting each reads its arguments, a memo among them
MAX_WEIGHT = 200_000  # those calls times the size of the input
RERUN_STEPS = 30_000


def observe_function(answer: Callable[..., Any], request: dict[str, Json]) -> FunctionNotes:
    """Run the answer, and leave its globals and default arguments as they were."""
    reachable = Reachable(answer)
    inputs, small = request["inputs"], request["small"]
    recursion = "absent"
    with State(reachable) as state:
        session = _Session(answer, request, state)
        if not reachable.is_blank():
            session.run_in_turn(inputs[:small])
            # Without recursion it cannot pass, and a library might fill the memory on more.
            if session.recursive or reachable.mentions_itself():
                session.run_in_turn(inputs[small:])
            if state.has_changed():
                session.run_each_alone()
            if session.has_results():
                probe = Probe(session.run, reachable, state, session.max_steps)
                recursion = probe.role_of_recursion(session.finished())
                if recursion == "needed" and session.chores.are_all_it_does():
                    recursion = "token"
                if request["measures_growth"]:
                    session.measure_costs()
    return {
        "name": describe(answer) if hasattr(answer, "__name__") else "function",
        "blank": reachable.is_blank(),
        "fingerprint": reachable.fingerprint(),
        "mentions_itself": reachable.mentions_itself(),
        "library": sorted(reachable.library_names),
        "operations": sorted(reachable.operations()),
        "solver": session.solver,
        "runs": session.runs,
        "recursive_names": sorted(session.recursive),
        "recursion": recursion,
    }


class _Session:
    """The runs of one answer, and what they show of its functions."""

    def __init__(self, answer: Callable[..., Any], request: dict[str, Json], state: State) -> None:
        self.answer = answer
        self.run = partial(record, answer, in_place=request["in_place"])
        self.max_steps: int = request["max_steps"]
        self.runs: list[RunNote] = []
        self.solver: str | None = None
        self.recursive: set[str] = set()
        self.chores = Chores()
        self._request = request
        self._state = state
        self._steps_left = self.max_steps + SPARE_STEPS
        self._calls_left = CALLS_KEPT
        self._was_stopped = False

    def run_in_turn(self, inputs: list[Json]) -> None:
        """In one process and with nothing reset, so that leftover state shows."""
        for arguments in inputs:
            if self._was_stopped or self.solver:
                return
            steps = self._allowance()
            run = self.run(arguments, steps)
            weight = len(run.calls) * len(repr(arguments))
            room = min(self._calls_left, MAX_CALLS)
            with_calls = len(run.calls) <= room and weight <= MAX_WEIGHT
            note = note_run(run, len(arguments), with_calls, self._request["in_place"])
            note["is_slow"] = self._is_only_slow(note, was_rationed=steps < self.max_steps)
            if with_calls and self._request["backtracking"]:
                note["leftover"] = leftover(run)
            self.runs.append(note)
            self._learn_from(run)
            self._steps_left -= run.steps
            self._calls_left -= len(note["calls"])
            if isinstance(run.error, Stop):
                self._state.restore()  # it had no chance to undo its choices
                self._was_stopped = not (note["is_slow"] and self._can_wait())

    def _allowance(self) -> int:
        """Where speed counts, no input's verdict may hang on what the others took."""
        if self._request["speed_counts"]:
            return self.max_steps
        return min(self.max_steps, max(MIN_STEPS, self._steps_left))

    def _can_wait(self) -> bool:
        slow_runs = sum(run["is_slow"] for run in self.runs)
        return not self._request["speed_counts"] and slow_runs < MAX_SLOW_RUNS

    def _is_only_slow(self, note: RunNote, was_rationed: bool) -> bool:
        """Whether the run was stopped as a finite method would be, on an input too large for it."""
        fault, position, small = note["fault"], len(self.runs), self._request["small"]
        if fault is None or not fault["is_stop"] or fault["repeats"]:
            return False
        if fault["kind"] in NOT_SLOWNESS:
            is_deep = fault["kind"] == "runaway-recursion"
            return is_deep and self._request["speed_counts"] and position >= small
        if was_rationed or (
            fault["kind"] in ("too-many-steps", "too-slow") and note["nesting"] > 2
        ):
            return True
        # A loop that cannot end shows itself early, or on an input no larger than one that it met.
        sizes = [_size(arguments) for arguments, _ in self.finished()]
        return 2 * position >= small and _size(self._request["inputs"][position]) > max(
            sizes or [0]
        )

    def finished(self) -> list[tuple[Json, RunNote]]:
        """The inputs that were run to their end, each with its run."""
        pairs = zip(self._request["inputs"], self.runs, strict=False)
        return [(arguments, note) for arguments, note in pairs if not note["is_slow"]]

    def has_results(self) -> bool:
        finished = self.finished()
        return bool(finished) and not self.solver and not any(run["fault"] for _, run in finished)

    def run_each_alone(self) -> None:
        steps_left = RERUN_STEPS
        for arguments, note in self.finished():
            if steps_left <= note["steps"]:
                return
            self._state.restore()
            run = self.run(arguments, steps_left)
            steps_left -= run.steps
            if run.error is None:
                note["alone"] = outcome(run)

    def measure_costs(self) -> None:
        for arguments, note in self.finished():
            self._state.restore()
            compared = comparisons(self.answer, arguments, self.max_steps)
            note["cost"] = note["work_within"] + note["work_outside"] + compared

    def _learn_from(self, run: Run) -> None:
        self.solver = solver_among(run.library_calls, self._request["solvers"])
        if len(run.calls) <= CALLS_KEPT or not self.recursive:
            self.recursive.update(name for name, nesting in nestings(run).items() if nesting > 1)
        self.chores.learn_from(run, self.recursive)


def _size(arguments: Json) -> int:
    return sum(map(size_of, decode(arguments)))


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
