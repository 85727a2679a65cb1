"""One recorded run, boiled down to notes. They are JSON, with values in `values.encode`'s form."""

import inspect
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import repeat
from typing import Any, NotRequired, TypedDict

from coursework.exercises.values import Json, decode, encode, size_of
from coursework.tracing import Call, Kind, Recorder, Run, Stop, code_of, describe, describe_error

MIN_DEPTH = 400  # allowed on any input; a large one is allowed more
MAX_DEPTH = 5_000
CALLS_PER_ITEM = 3
MAX_OUTPUT = 1_000_000  # generous, since a right answer may still have its debugging prints
MAX_SLOW_SECONDS = 0.6
PRINTED_KEPT = 300
CALLS_QUOTED = 3
MAX_CALLS_COMPARED = 30  # at their start and their end, for a leftover choice
Claim = tuple[Json, Json]  # the exercise's arguments, and the result given for them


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
    calls: list[CallNote]  # empty if there were too many to keep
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


def record(
    answer: Callable[..., Any],
    arguments: Json,
    max_steps: int,
    lines: bool = False,
    in_place: bool = False,
    integer: Callable[[int], int] = int,
) -> Run:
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


def outcome(run: Run) -> Json:
    """The result, or a stand-in that equals no result."""
    return encode(run.result) if run.error is None else {"opaque": "no result"}


def note_run(run: Run, arity: int, with_calls: bool, in_place: bool) -> RunNote:
    endings = (Kind.RETURN, Kind.RAISE) if with_calls else (Kind.RAISE,)
    last_lines = {call: line for kind, call, line, _, _ in run.events if kind in endings}
    calls = run.calls if with_calls else []
    depths = nestings(run)
    recursive = {name for name, depth in depths.items() if depth > 1}
    outside = _work_outside(run, recursive)
    is_judged = with_calls and not in_place  # an oracle speaks of results, not of what calls change
    claimed = claims(run, arity, outermost_calls(run, recursive)) if is_judged else {}
    return {
        "result": outcome(run),
        "fault": _note_fault(run, last_lines),
        "is_slow": False,
        "printed": run.output[:PRINTED_KEPT],
        "steps": run.steps,
        "nesting": max(depths.values(), default=0),
        "work_within": sum(call.steps + call.unseen for call in run.calls) - outside,
        "work_outside": outside,
        "aliased": _is_aliased(run.result),
        "calls": [_note_call(call, last_lines.get(call, 0), claimed.get(call)) for call in calls],
    }


def nestings(run: Run) -> dict[str, int]:
    """For each function, the most calls of it that were open at once."""
    deepest: dict[str, int] = {}
    open_calls: Counter[int] = Counter()
    waiting = [(call, 1) for call in run.calls if call.parent is None]
    while waiting:
        call, change = waiting.pop()
        key = id(call.routine)
        open_calls[key] += change
        if change == 1:
            deepest[call.name] = max(deepest.get(call.name, 0), open_calls[key])
            waiting.append((call, -1))
            waiting.extend(zip(call.children, repeat(1)))
    return deepest


def outermost_calls(run: Run, recursive: Collection[str]) -> list[Call]:
    """The calls at which a recursion starts."""
    return [call for call in _down_to_recursion(run, recursive) if call.name in recursive]


def _work_outside(run: Run, recursive: Collection[str]) -> int:
    calls = _down_to_recursion(run, recursive)
    return sum(call.steps + call.unseen for call in calls if call.name not in recursive)


def _down_to_recursion(run: Run, recursive: Collection[str]) -> Iterator[Call]:
    waiting = [call for call in run.calls if call.parent is None]
    while waiting:
        call = waiting.pop()
        yield call
        if call.name not in recursive:
            waiting.extend(call.children)


def _note_call(call: Call, line: int, claim: Claim | None) -> CallNote:
    note: CallNote = {
        "name": call.name,
        "label": call.label,
        "parent": call.parent.index if call.parent else None,
        "line": line,
        "gave": describe(result_of(call)) if call.returned else None,
    }
    if claim is not None:
        note["arguments"], note["result"] = claim
    return note


def _note_fault(run: Run, last_lines: dict[Call, int]) -> Fault | None:
    error = run.error
    if error is None:
        return None
    if isinstance(error, Stop):
        call = error.repeated or error.call
        if error.kind == "runaway-recursion" and not error.repeated:
            call = run.calls[0]  # the way down says more than the 400th call does
        return {
            "kind": error.kind,
            "is_stop": True,
            "repeats": error.repeated is not None,
            "descent": _descent(error) if error.kind == "runaway-recursion" else [],
            "message": error.message,
            "call": call.index if call else None,
            "statement": "",
        }
    call = next((call for call in reversed(run.calls) if call.error is error), None)
    source = call.routine.lines[call.routine.shown_line(last_lines[call]) - 1 :] if call else ()
    return {
        "kind": type(error).__name__,
        "is_stop": False,
        "repeats": False,
        "descent": [],
        "message": describe_error(error),
        "call": call.index if call else None,
        "statement": source[0].strip() if source else "",
    }


def _descent(stop: Stop) -> list[str]:
    if stop.repeated or not stop.call:
        return [stop.repeated.label] if stop.repeated else []
    path = [call for call in stop.call.ancestors() if call.routine is stop.call.routine]
    return [call.label for call in reversed(path[-CALLS_QUOTED:])]


def _is_aliased(result: object) -> bool:
    if not isinstance(result, list | tuple):
        return False
    mutable = [id(item) for item in result if isinstance(item, list | set | dict)]
    return len(set(mutable)) < len(mutable)


def leftover(run: Run) -> Leftover | None:
    """The first choice that a recursive call leaves behind, and that no caller takes back."""
    recursive = {name for name, depth in nestings(run).items() if depth > 1}
    calls = [call for call in run.calls if call.name in recursive]
    lasting = {
        name for call in outermost_calls(run, recursive)[:1] for name in call.changed_variables
    }
    inner = (call for call in calls[1:] if call.returned and lasting)
    for call in sorted(inner, key=lambda call: call.end)[:MAX_CALLS_COMPARED]:
        # A search that has found its one solution rightly keeps the choices that led to it.
        goes_on = call.end < calls[-1].start or any(call.gave is each for each in (None, False, 0))
        for name in sorted(lasting.intersection(call.changed_variables)) if goes_on else ():
            before = (call.outer_values | call.values)[name]
            after = (call.exit_outer_values | call.exit_values).get(name)
            if kind := _kind_of_choice(before, after, call.gave is False, run.result):
                return {
                    "call": call.label,
                    "name": name,
                    "before": describe(before),
                    "after": describe(after),
                    "is_mark": kind == "mark",
                }
    return None


def _kind_of_choice(before: Any, after: Any, has_failed: bool, result: Any) -> str | None:
    """A "step" on a path, or a "mark". Solutions are collected too, but they are in the result."""
    if type(before) is not type(after) or type(after) not in (list, set):
        return None
    kind = "mark" if isinstance(after, set) else "step"
    if len(before) == len(after):
        return "mark" if _are_flags(after) else None
    added = after[len(before) :] if kind == "step" else [*after - before]
    if has_failed or not added:
        return kind
    is_result = isinstance(result, list | tuple | set) and all(
        describe(item) in map(describe, result) for item in added
    )
    return kind if not is_result and all(map(_is_one_step, added)) else None


def _are_flags(items: Any) -> bool:
    """A row or a grid of them. A lone flag says whether something has been found."""
    cells = [cell for row in items for cell in (row if type(row) is list else [row])]
    return len(cells) > 1 and all(type(cell) is bool for cell in cells)


def _is_one_step(item: object) -> bool:
    """A number, a symbol or a square."""
    return type(item) is int or (isinstance(item, str | tuple) and len(item) in (1, 2))


# Which calls of a run are instances of the exercise itself, for an oracle to judge


def claims(run: Run, arity: int, outermost: list[Call]) -> dict[Call, Claim]:
    """Those of the answer's own calls, and of a recursive helper whose result it hands on."""
    if not run.calls:
        return {}
    first = run.calls[0]
    inputs = _values(first)[:arity]
    found: dict[Call, Claim] = {}
    if first.routine.code is code_of(run.function):
        found.update(_like_calls(run, first, inputs))
    if len(outermost) == 1 and run.error is None and outermost[0] is not first:
        (helper,) = outermost
        result, answer = encode(result_of(helper)), encode(run.result)
        if result == answer:
            found.update(_like_calls(run, helper, inputs))
            found.update(_window_calls(run, helper, inputs))
        is_part = isinstance(helper.result, tuple) and answer in map(encode, helper.result)
        if result == answer or is_part:
            found[helper] = encode(inputs), answer
    return found


def result_of(call: Call) -> Any:
    return call.yielded if call.routine.is_generator else call.result


def _like_calls(run: Run, model: Call, inputs: list[Any]) -> Iterator[tuple[Call, Claim]]:
    """The calls that differ from the model only in the exercise's own arguments."""
    arity = len(inputs)
    if encode(_values(model)[:arity]) != encode(inputs):
        return
    extras = encode(_values(model)[arity:])
    for call in run.calls:
        if call.routine is model.routine and encode(_values(call)[arity:]) == extras:
            yield call, (encode(_values(call)[:arity]), encode(result_of(call)))


def _window_calls(run: Run, model: Call, inputs: list[Any]) -> Iterator[tuple[Call, Claim]]:
    """A call such as `helper(text, first, last)` stands for the slice between its indices."""
    if len(inputs) != 1 or not isinstance(whole := inputs[0], str | list):
        return
    ends = _indices(model)
    if ends not in ([0, len(whole) - 1], [0, len(whole)]):
        return
    beyond = len(whole) - ends[1]
    for call in run.calls:
        if call.routine is model.routine and len(_indices(call)) == len(ends):
            first, last = _indices(call)
            yield call, (encode([whole[first : max(0, last + beyond)]]), encode(result_of(call)))


def _indices(call: Call) -> list[int]:
    return [value for value in _values(call) if type(value) is int]


def _values(call: Call) -> list[Any]:
    return list(call.values.values())
