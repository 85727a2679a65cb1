"""Running a function on each input in turn, and again line by line for the player."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from coursework.exercises.observer.calls import claims, leftover, note_call
from coursework.exercises.observer.heuristics import Probe, Signs, Trials
from coursework.exercises.observer.library import solver_among
from coursework.exercises.observer.runs import (
    FunctionNotes,
    Recursion,
    RunNote,
    comparisons,
    note_run,
    outcome,
    record,
)
from coursework.exercises.observer.state import Dependencies, Snapshot
from coursework.exercises.values import Json, decode, size_of
from coursework.player import Frames
from coursework.tracing import Stop, TracedRun, describe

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
    code = Dependencies(answer)
    with Snapshot(code) as snapshot:
        observer = _Observer(answer, request, snapshot)
        recursion = "absent" if code.is_blank else observer.watch()
    return {
        "name": describe(answer) if hasattr(answer, "__name__") else "function",
        "blank": code.is_blank,
        "fingerprint": code.fingerprint(),
        "mentions_itself": code.mentions_itself,
        "library": sorted(code.library_names),
        "operations": sorted(code.operations()),
        "solver": observer.solver,
        "runs": observer.runs,
        "recursive_names": sorted(observer.signs.recursive),
        "recursion": recursion,
        "works_outside": observer.signs.works_outside(observer.runs),
    }


class _Observer:
    """The runs of one answer, and what they show of its functions."""

    def __init__(
        self, answer: Callable[..., Any], request: dict[str, Json], snapshot: Snapshot
    ) -> None:
        self.runs: list[RunNote] = []
        self.solver: str | None = None
        self.signs = Signs()
        self._answer = answer
        self._request = request
        self._snapshot = snapshot
        self._record = partial(record, answer, in_place=request["in_place"])
        self._max_steps: int = request["max_steps"]
        self._steps_left = self._max_steps + SPARE_STEPS
        self._explains = not request.get("brief")
        self._calls_left = CALLS_KEPT
        self._was_stopped = False

    def watch(self) -> str:
        """Make all the runs, and say what part the recursion plays in them."""
        inputs, small = self._request["inputs"], self._request["small"]
        self._run_in_turn(inputs[:small])
        # Without recursion it cannot pass, and a library might fill the memory on more.
        recurses = self.signs.recursive or self._snapshot.dependencies.mentions_itself
        if recurses or not self._request["recursive"]:
            self._run_in_turn(inputs[small:])
        if self._explains and self._snapshot.has_changed():
            self._run_each_alone()
        finished = self._finished()
        if not finished or self.solver or any(note["fault"] for _, note in finished):
            return "absent"
        probe = Probe(self._record, self._snapshot, self._max_steps)
        role = probe.role_of_recursion(finished, self.signs)
        if self._request["measures_growth"]:
            self._measure_costs()
        return role

    def _run_in_turn(self, inputs: list[Json]) -> None:
        """In one process and with nothing reset, so that leftover state shows."""
        for arguments in inputs:
            if self._was_stopped or self.solver:
                return
            steps = self._allowance()
            run = self._record(arguments, steps)
            recursion = Recursion(run)
            note = note_run(run, recursion)
            note["is_slow"] = self._is_only_slow(note, was_rationed=steps < self._max_steps)
            if self._explains:
                self._add_calls(note, run, recursion, arguments)
            self.runs.append(note)
            self.signs.learn_from(run, recursion)
            self.solver = solver_among(run.library_calls, self._request["solvers"])
            self._steps_left -= run.steps
            if isinstance(run.error, Stop):
                self._snapshot.restore()  # it had no chance to undo its choices
                self._was_stopped = not (note["is_slow"] and self._can_wait())

    def _add_calls(
        self, note: RunNote, run: TracedRun, recursion: Recursion, arguments: Json
    ) -> None:
        """Note each call, unless there are too many."""
        count = len(run.calls)
        if count > min(self._calls_left, MAX_CALLS) or count * len(repr(arguments)) > MAX_WEIGHT:
            return
        self._calls_left -= count
        is_judged = not self._request["in_place"]  # an oracle speaks of results, not of changes
        claimed = claims(run, len(arguments), recursion.outermost) if is_judged else {}
        note["calls"] = [note_call(call, claimed.get(call)) for call in run.calls]
        if self._request["backtracking"]:
            note["leftover"] = leftover(run, recursion)

    def _allowance(self) -> int:
        """Where speed counts, no input's verdict may hang on what the others took."""
        if self._request["speed_counts"]:
            return self._max_steps
        return min(self._max_steps, max(MIN_STEPS, self._steps_left))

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
        largest = max((_size(arguments) for arguments, _ in self._finished()), default=0)
        return 2 * position >= small and _size(self._request["inputs"][position]) > largest

    def _finished(self) -> Trials:
        """The inputs that were run to their end, each with its run."""
        pairs = zip(self._request["inputs"], self.runs, strict=False)
        return [(arguments, note) for arguments, note in pairs if not note["is_slow"]]

    def _run_each_alone(self) -> None:
        steps_left = RERUN_STEPS
        for arguments, note in self._finished():
            if steps_left <= note["steps"]:
                return
            self._snapshot.restore()
            run = self._record(arguments, steps_left)
            steps_left -= run.steps
            if run.error is None:
                note["alone"] = outcome(run)

    def _measure_costs(self) -> None:
        for arguments, note in self._finished():
            self._snapshot.restore()
            compared = comparisons(self._answer, arguments, self._max_steps)
            note["cost"] = note["work_within"] + note["work_outside"] + compared


def _size(arguments: Json) -> int:
    return sum(map(size_of, decode(arguments)))


def replay(
    answer: Callable[..., Any], inputs: Sequence[Json], max_steps: int, focus: int | None = None
) -> Frames:
    """The player's frames for the last of the inputs, opened at the call numbered `focus`.

    The other inputs run first, unseen, to leave behind whatever they left in the check.
    """
    with Snapshot(Dependencies(answer)):
        for arguments in inputs[:-1]:
            record(answer, arguments, max_steps)
        run = record(answer, inputs[-1], max_steps, lines=True)
    frames = run.frames(at=focus if focus is not None and focus < len(run.calls) else None)
    if run.error is not None:
        frames.notice = ""  # the report has said what went wrong
    return frames
