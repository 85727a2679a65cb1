"""Running a function on each input in turn, and taking notes on the runs."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import islice

from coursework.exercises.definition import run_cell
from coursework.exercises.observer.calls import claims, note_call
from coursework.exercises.observer.doubts import ALL_REMEMBERED, NO_EFFECT, RecursionTally
from coursework.exercises.observer.facts import Facts, note_fault
from coursework.exercises.observer.library import solver_among
from coursework.exercises.observer.notes import FunctionNotes, RunNote
from coursework.exercises.observer.runs import (
    Answer,
    count_operations,
    count_tries,
    outcome,
    outermost_recursive,
    record,
    recursion_depths,
)
from coursework.exercises.observer.source import Source
from coursework.exercises.observer.state import Dependencies, SavedState
from coursework.exercises.values import Json, decode, encode, size_of
from coursework.tracing import Stop, TracedRun, format_value

SPARE_STEPS = 100_000  # all the runs together get this much more than one of them does
MIN_STEPS = 10_000  # for each input, once those are spent
MAX_SLOW_RUNS = 8
MEMO_ALLOWANCE = 4  # a hit takes about so many steps in a memo, and none in a cache
CALLS_KEPT = 2_000
MAX_CALLS = 400  # kept for one run. Noting each reads its arguments, a memo among them
MAX_WEIGHT = 200_000  # those calls times the size of the input
CALLS_COMPARED = 100  # to see whether a memo works
RERUN_STEPS = 30_000
OPERATIONS_PER_STEP = 10  # more than a statement does without a loop inside a built-in
LOOPING_BUILT_INS = {"sum", "min", "max", "sorted", "sort", "count", "index", "find", "accumulate"}
HIDDEN_WORK = "its speed could not be judged, since built-ins may do much of its work"


def observe_function(
    answer: Answer, request: dict[str, Json], is_last: Callable[[RunNote], bool]
) -> FunctionNotes:
    """Run `answer` on the inputs of `request`, and leave its variables as they were.

    Return the notes on the runs. They end early if `is_last` is true of a run's note.
    """
    code = Dependencies(answer)
    with SavedState(code) as state:
        observer = _Observer(answer, request, code, state)
        doubt = "" if code.is_blank else observer.observe(is_last)
    return {
        "name": format_value(answer) if hasattr(answer, "__name__") else "function",
        "blank": code.is_blank,
        "fingerprint": code.fingerprint(),
        "mentions_itself": code.mentions_itself,
        "has_memo": code.has_memo,
        "library": sorted(code.library_names),
        "operations": sorted(code.operations()),
        "solver": observer.solver,
        "runs": observer.runs,
        "recursive_names": sorted(observer.recursive),
        "doubt": doubt,
    }


class _Observer:
    """The runs of one answer. They share one process, so that leftover state shows."""

    def __init__(
        self, answer: Answer, request: dict[str, Json], code: Dependencies, state: SavedState
    ) -> None:
        self.runs: list[RunNote] = []
        self.recursive: set[str] = set()
        self.solver: str | None = None
        self._answer, self._request, self._code, self._state = answer, request, code, state
        self._record = partial(record, answer, in_place=request["in_place"])
        self._tally = RecursionTally()
        self._steps_left = request["max_steps"] + SPARE_STEPS
        self._calls_left = 0 if request.get("brief") else CALLS_KEPT - MAX_CALLS

    @cached_property
    def _facts(self) -> Facts:
        """Return the rules that find faults in a run, set up for this answer's source."""
        return Facts(Source(self._answer), self._request)

    def observe(self, is_last: Callable[[RunNote], bool]) -> str:
        """Make the runs, until `is_last` says so. Return any doubt about the recursion."""
        request, ended_early = self._request, False
        # Without recursion it cannot pass, and a library might fill the memory on large inputs.
        may_pass = self._code.mentions_itself or not request["recursive"]
        for position, arguments in enumerate(request["inputs"]):
            if position >= request["small"] and not (may_pass or self.recursive):
                break
            run, note = self._run(arguments)
            ended_early = is_last(note) or self._must_end(note)
            is_end = ended_early or len(self.runs) == len(request["inputs"])
            if not request.get("brief") and (is_end or note["fault"] or self._calls_left > 0):
                self._explain(arguments, run, note, is_end)
            if is_end:
                break
        if self._state.restore() and not request.get("brief"):
            self._run_each_alone()
        if ended_early or any(note["fault"] for _, note in self._finished()):
            return ""
        if request["measures_growth"]:
            self._measure_costs()
        doubt = self._doubt() if request["recursive"] else ""
        return doubt or (HIDDEN_WORK if request["speed_counts"] and self._hides_work() else "")

    def _run(self, arguments: Json) -> tuple[TracedRun, RunNote]:
        """Run the answer on `arguments`, and add a note on the run to `runs`."""
        max_steps, speed_counts = self._request["max_steps"], self._request["speed_counts"]
        # Where speed counts, no input's verdict may depend on what the others took.
        allowed = max_steps if speed_counts else min(max_steps, max(MIN_STEPS, self._steps_left))
        run = self._record(arguments, allowed, self._calls_left > 0 and bool(self._facts.slips))
        if speed_counts and self._is_memoised_but_unfinished(run):
            self._state.restore()
            run = self._record(arguments, MEMO_ALLOWANCE * max_steps)
        depths = recursion_depths(run)
        lists = run.result if isinstance(run.result, list | tuple) else ()
        ids = [id(item) for item in lists if isinstance(item, list | set | dict)]
        note: RunNote = {
            "result": outcome(run),
            "fault": note_fault(run, self._facts.source) if run.error else None,
            "is_slow": self._is_only_slow(run, max(depths, default=0), allowed < max_steps),
            "steps": run.steps + MEMO_ALLOWANCE * len(run.cache_hits),
            "cost": sum(1 + call.steps + call.unseen for call in run.calls),
            "recursive_calls": count_tries(run, depths),
            "depth": max(depths, default=0),
            "aliased": len(set(ids)) < len(ids),
            "calls": [],
        }
        self.runs.append(note)
        self.recursive |= run.recursive
        self.solver = solver_among(run.library_calls, self._request["solvers"])
        self._steps_left -= run.steps
        if run.error is None:
            self._tally.add(arguments, run, depths)
        elif isinstance(run.error, Stop):
            self._state.restore()  # it had no chance to undo its choices
        return run, note

    def _is_memoised_but_unfinished(self, run: TracedRun) -> bool:
        """Tell whether `run` used up its steps although a memo let it solve nothing twice."""
        is_unfinished = getattr(run.error, "kind", None) == "too-many-steps"
        if not is_unfinished or not self._code.has_memo or self._request["backtracking"]:
            return False
        solved = (call for call in run.calls if call.returned and call.children)
        sample = islice((call for call in solved if call.name in run.recursive), CALLS_COMPARED)
        problems = [
            (
                call.name,
                *(repr(encode(each)) for each in call.values.values() if type(each) is not dict),
            )
            for call in sample
        ]
        return 0 < len(problems) == len(set(problems))

    def _is_only_slow(self, run: TracedRun, depth: int, was_rationed: bool) -> bool:
        """Tell whether `run` was stopped as a finite method would be, on too large an input.

        `depth` is how deep it recursed. `was_rationed` says that it had fewer steps than usual.
        """
        stop, position, small = run.error, len(self.runs), self._request["small"]
        if not isinstance(stop, Stop) or stop.repeated or stop.kind in ("input", "exit"):
            return False
        if stop.kind == "runaway-recursion":
            return bool(self._request["speed_counts"] and position >= small)
        if was_rationed or (stop.kind in ("too-many-steps", "too-slow") and depth > 2):
            return True
        # A loop that cannot end shows itself early, or on an input no larger than one that it met.
        largest = max((_size(arguments) for arguments, _ in self._finished()), default=0)
        return 2 * position >= small and _size(self._request["inputs"][position]) > largest

    def _must_end(self, note: RunNote) -> bool:
        """Tell whether more runs would only waste time, after the one that `note` is on."""
        if note["fault"] is None or not note["fault"]["is_stop"]:
            return bool(self.solver) or 0 < self._request["max_calls"] < note["recursive_calls"]
        is_costly = self._request["speed_counts"] or note["fault"]["kind"] == "too-slow"
        slow_runs = sum(run["is_slow"] for run in self.runs)
        return is_costly or not note["is_slow"] or slow_runs >= MAX_SLOW_RUNS

    def _explain(self, arguments: Json, run: TracedRun, note: RunNote, is_end: bool) -> None:
        """Add to `note` what would explain a failure: the first fact, and notes on the calls.

        `note` is on `run`, made with `arguments`. The last run, `is_end`, always has room for its
        calls.
        """
        if not note["is_slow"] and (fact := self._facts.first_in(run)):
            note["fact"] = list(fact)
        count, room = len(run.calls), MAX_CALLS if is_end else min(self._calls_left, MAX_CALLS)
        if run.error is not None or count > room or count * len(repr(arguments)) > MAX_WEIGHT:
            return
        self._calls_left -= count
        outermost = outermost_recursive(run, recursion_depths(run))
        claimed = {} if self._request["in_place"] else claims(run, len(arguments), outermost)
        source, with_hits = self._facts.source, {hit.parent for hit in run.cache_hits}
        note["calls"] = [note_call(c, claimed.get(c), source, c in with_hits) for c in run.calls]

    def _finished(self) -> list[tuple[Json, RunNote]]:
        """Return the inputs that were not too slow, each with the note on its run."""
        pairs = zip(self._request["inputs"], self.runs, strict=False)
        return [(arguments, note) for arguments, note in pairs if not note["is_slow"]]

    def _run_each_alone(self) -> None:
        """Note the result for each input when nothing is left over from the others."""
        steps_left = RERUN_STEPS
        for arguments, note in self._finished():
            if steps_left <= note["steps"]:
                return
            run = self._record(arguments, steps_left)
            self._state.restore()
            steps_left -= run.steps
            if run.error is None:
                note["alone"] = outcome(run)
                note["default"] = next(iter(self._facts.mutable_defaults), None)

    def _measure_costs(self) -> None:
        """Add the integer operations to the cost of each run, until the limit is used up."""
        left = self._request["max_steps"]
        for arguments, note in self._finished():
            count = count_operations(self._answer, arguments, left) if left > 0 else 0
            self._state.restore()
            note["cost"] += count
            left -= count

    def _hides_work(self) -> bool:
        """Tell whether built-ins may do work that the verdict on speed has not counted."""
        used = {name.rpartition(".")[2] for name in self._code.library_names}
        if LOOPING_BUILT_INS.isdisjoint({*used, *self._code.operations()}) or not self._finished():
            return False
        arguments, note = max(self._finished(), key=lambda pair: _size(pair[0]))
        if self._request["measures_growth"]:  # which counts the work on integers, and no other
            items = decode(arguments)[0]
            return isinstance(items, Sequence) and all(type(each) is not int for each in items)
        limit: int = self._request["max_steps"] + OPERATIONS_PER_STEP * note["cost"]
        return count_operations(self._answer, arguments, limit) > limit

    def _doubt(self) -> str:
        """Return a reason to doubt that the answer's recursion does its work, or ""."""
        if not self.recursive:
            may_be_hits = self._code.mentions_itself and self._code.has_memo
            return ALL_REMEMBERED if may_be_hits and not self._recurses_when_new() else ""
        is_alone = len(self.recursive) == 1
        if is_alone and self._tally.ignores_its_calls(self._answer, self._record, self._state):
            return NO_EFFECT
        return self._tally.doubt(self._code.has_memo)

    def _recurses_when_new(self) -> bool:
        """Tell whether the answer recurses, to the same result, once its definitions are run again.

        The student's own calls may have filled a memo with every result.
        """
        source, (arguments, note) = self._facts.source, self._finished()[-1]
        namespace = dict(source.variables)
        names = [name for name, value in namespace.items() if value is self._answer]
        record(partial(run_cell, namespace=namespace), [source.listing.text], MIN_STEPS)
        run = record(namespace[names[0]], arguments, self._request["max_steps"]) if names else None
        return bool(run and run.recursive and outcome(run) == note["result"])


def _size(arguments: Json) -> int:
    """Return the total size of the encoded `arguments`."""
    return sum(map(size_of, decode(arguments)))
