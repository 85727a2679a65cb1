"""One recorded run, boiled down to notes. They are JSON, with values in `values.encode`'s form."""

import inspect
from collections.abc import Callable, Collection
from typing import Any, NotRequired, TypedDict

from coursework.exercises.nodes import label_of
from coursework.exercises.values import Json, decode, encode, size_of
from coursework.tracing import Call, Recorder, Routine, Stop, TracedRun, describe_error

MIN_DEPTH = 400  # allowed on any input; a large one is allowed more
MAX_DEPTH = 5_000
CALLS_PER_ITEM = 3
MAX_OUTPUT = 1_000_000  # generous, since a right answer may still have its debugging prints
MAX_SLOW_SECONDS = 0.6
PRINTED_KEPT = 300
CALLS_QUOTED = 3


class CallNote(TypedDict):
    name: str
    label: str
    parent: int | None
    line: int  # the last that it ran
    gave: str | None  # its result as text; None if it never returned
    # Only where the call stands for an instance of the exercise itself:
    arguments: NotRequired[Json]
    result: NotRequired[Json]


class Fault(TypedDict):
    """An exception, or the recorder's stop."""

    kind: str  # the exception's name, or the kind of stop
    is_stop: bool
    repeats: bool  # whether the recursion met the same arguments again
    is_cycle: bool  # whether it did so by following links round a cycle
    descent: list[str]  # for runaway recursion: the call that repeats, or the first few
    message: str
    call: int | None
    statement: str


class Leftover(TypedDict):
    """A list or set that a recursive call changed for the calls after it."""

    call: str
    name: str
    before: str
    after: str
    is_mark: bool  # whether it is a set or flags, and not a path


class RunNote(TypedDict):
    """One input. The runs end with the first that has to be stopped, unless it was only slow."""

    result: Json
    fault: Fault | None
    is_slow: bool  # whether it was stopped with no sign that it would never end
    printed: str
    steps: int
    nesting: int  # the most calls of one function that were open at once
    work_within: int  # statements and rounds of comprehensions, in or below a recursive call
    work_outside: int
    aliased: bool  # whether the result holds the very same list twice
    calls: list[CallNote]  # empty if there were too many to keep, or the request was brief
    leftover: NotRequired[Leftover | None]  # in a backtracking exercise
    cost: NotRequired[int]  # its work and its comparisons, where growth is measured
    alone: NotRequired[Json]  # the result without the earlier runs, if those left anything behind


class FunctionNotes(TypedDict):
    name: str
    blank: bool
    fingerprint: str
    mentions_itself: bool
    library: list[str]  # the qualified names of the library functions that it mentions
    operations: list[str]  # the operators and methods that it uses
    solver: str | None  # one of the course's that it called; the runs end there
    runs: list[RunNote]
    recursive_names: list[str]
    recursion: str  # "needed"; or else "absent", "shallow", "idle" or "token"
    works_outside: bool  # whether a person might doubt that it is needed


def record(
    answer: Callable[..., Any],
    arguments: Json,
    max_steps: int,
    lines: bool = False,
    in_place: bool = False,
    integer: Callable[[int], int] = int,
) -> TracedRun:
    """Run the answer on a fresh copy of the arguments, made with its own classes.

    With `in_place`, the run's result is its first argument, as the answer left it.
    """
    values = decode(arguments, getattr(inspect.unwrap(answer), "__globals__", None), integer)
    recorder = Recorder(
        max_steps,
        max_depth=min(MAX_DEPTH, max(MIN_DEPTH, CALLS_PER_ITEM * sum(map(size_of, values)))),
        max_output=MAX_OUTPUT,
        max_slow_seconds=MAX_SLOW_SECONDS,
        lines=lines,
    )
    run = recorder.trace(answer, *values)
    if in_place and run.error is None:
        run.result = values[0]
    return run


def comparisons(answer: Callable[..., Any], arguments: Json, max_steps: int) -> int:
    """How often a run compares the integers that it is given, within `min` or `in` too."""
    count = 0

    def counted(name: str) -> Callable[[int, int], Any]:
        def compare(left: int, right: int) -> Any:
            nonlocal count
            count += 1
            return getattr(int, name)(left, right)

        return compare

    methods = {name: counted(name) for name in ("__lt__", "__le__", "__gt__", "__ge__", "__eq__")}
    counting = type("int", (int,), {**methods, "__hash__": int.__hash__, "__slots__": ()})
    record(answer, arguments, max_steps, integer=counting)
    return count


def outcome(run: TracedRun) -> Json:
    """The result, or a stand-in that equals no result."""
    return encode(run.result) if run.error is None else {"opaque": "no result"}


def result_of(call: Call) -> Any:
    return call.yielded if call.routine.is_generator else call.result


class Recursion:
    """Where the recursion lies in one run."""

    def __init__(self, run: TracedRun) -> None:
        nestings = {
            routine: _nesting(routine, run.calls) if count > 1 else 1
            for routine, count in run.recording.counts.items()
        }
        self.nesting = max(nestings.values(), default=0)
        self.names = {routine.name for routine, nesting in nestings.items() if nesting > 1}
        self.calls = [call for call in run.calls if call.routine.name in self.names]
        self.outermost, self.outside = down_to(self.names, run)


def _nesting(routine: Routine, calls: list[Call]) -> int:
    """The most calls of a function that were open at once."""
    open_at: dict[Call | None, int] = {None: 0}
    for call in calls:
        open_at[call] = open_at[call.parent] + (call.routine is routine)
    return max(open_at.values())


def down_to(recursive: Collection[str], run: TracedRun) -> tuple[list[Call], list[Call]]:
    """The calls at which a recursion starts, and the calls that lie within no recursion."""
    outermost, outside = [], []
    waiting = [call for call in run.calls if call.parent is None]
    while waiting:
        call = waiting.pop()
        if call.name in recursive:
            outermost.append(call)
        else:
            outside.append(call)
            waiting.extend(call.children)
    return outermost, outside


def note_run(run: TracedRun, recursion: Recursion) -> RunNote:
    outside = _work(recursion.outside)
    return {
        "result": outcome(run),
        "fault": _note_fault(run),
        "is_slow": False,
        "printed": run.output[:PRINTED_KEPT],
        "steps": run.steps,
        "nesting": recursion.nesting,
        "work_within": _work(run.calls) - outside,
        "work_outside": outside,
        "aliased": _is_aliased(run.result),
        "calls": [],
    }


def _work(calls: list[Call]) -> int:
    return sum([call.steps + call.unseen for call in calls])


def _note_fault(run: TracedRun) -> Fault | None:
    error = run.error
    if error is None:
        return None
    stop = error if isinstance(error, Stop) else None
    call = _call_at_fault(run)
    return {
        "kind": stop.kind if stop else type(error).__name__,
        "is_stop": stop is not None,
        "repeats": bool(stop and stop.repeated),
        "is_cycle": bool(stop and stop.is_cycle),
        "descent": _descent(stop) if stop and stop.kind == "runaway-recursion" else [],
        "message": stop.message if stop else describe_error(error),
        "call": call.index if call else None,
        "statement": _last_statement(call) if call and not stop else "",
    }


def _call_at_fault(run: TracedRun) -> Call | None:
    if not isinstance(stop := run.error, Stop):
        return next((call for call in reversed(run.calls) if call.error is run.error), None)
    if stop.kind == "runaway-recursion":
        return stop.repeated or run.calls[0]  # the way down says more than the 400th call does
    return stop.call


def _last_statement(call: Call) -> str:
    lines = call.routine.lines[call.routine.shown_line(call.last_line) - 1 :]
    return lines[0].strip() if lines else ""


def _descent(stop: Stop) -> list[str]:
    if stop.repeated or not stop.call:
        return [label_of(stop.repeated)] if stop.repeated else []
    path = [call for call in stop.call.ancestors() if call.routine is stop.call.routine]
    return [label_of(call) for call in reversed(path[-CALLS_QUOTED:])]


def _is_aliased(result: object) -> bool:
    if not isinstance(result, list | tuple):
        return False
    mutable = [id(item) for item in result if isinstance(item, list | set | dict)]
    return len(set(mutable)) < len(mutable)
