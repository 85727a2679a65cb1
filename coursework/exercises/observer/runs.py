"""Recording one run of an answer, within the limits of a check, and reading the recording."""

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from itertools import islice
from typing import Any

from coursework.exercises.observer.source import Location
from coursework.exercises.observer.state import Dependencies, SavedState
from coursework.exercises.values import Json, decode, encode, size_of
from coursework.player import Frames
from coursework.tracing import Call, Recorder, TracedRun, format_value

MIN_DEPTH = 400  # allowed on any input; a large one is allowed more
MAX_DEPTH = 5_000
CALLS_PER_ITEM = 3
MAX_OUTPUT = 1_000_000  # generous, since a right answer may still have its debugging prints
MAX_SLOW_SECONDS = 0.6
MAX_STATES = 3_000  # read to find the lines that a run executes
COUNTED = "lt le gt ge eq add radd sub rsub mul rmul"

Answer = Callable[..., Any]


def record(
    answer: Answer,
    arguments: Json,
    max_steps: int,
    lines: bool = False,
    in_place: bool = False,
    integer: Callable[[int], int] = int,
) -> TracedRun:
    """Run `answer` on a fresh copy of the encoded `arguments`, made with its own classes.

    With `in_place`, the run's result is its first argument, as the answer left it.
    It is stopped after `max_steps`. `lines` records each statement, and not only the calls.
    `integer` converts each integer in the arguments.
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


def rerun(answer: Answer, inputs: Sequence[Json], max_steps: int) -> TracedRun:
    """Record `answer` line by line on the last of `inputs`, and then restore its variables.

    The other inputs run first, to leave behind whatever they left in the check.
    Each run is stopped after `max_steps`.
    """
    with SavedState(Dependencies(answer)):
        for arguments in inputs[:-1]:
            record(answer, arguments, max_steps)
        return record(answer, inputs[-1], max_steps, lines=True)


def replay(
    answer: Answer, inputs: Sequence[Json], max_steps: int, focus: int | None = None
) -> Frames:
    """Return the player's frames for the last of `inputs`, opened in the call numbered `focus`.

    The frames show a run of `answer`, which is stopped after `max_steps`.
    """
    return frames_of(rerun(answer, inputs, max_steps), focus)


def frames_of(run: TracedRun, focus: int | None, line: int | None = None) -> Frames:
    """Return the player's frames for `run`, opened in the call numbered `focus`, at `line`."""
    is_there = focus is not None and focus < len(run.calls)
    frames = run.frames(at=focus, line=line) if is_there else run.frames()
    if run.error is not None:
        frames.notice = ""  # the card has said what went wrong
    return frames


def count_operations(answer: Answer, arguments: Json, limit: int) -> int:
    """Count, up to `limit`, the comparisons and arithmetic that `answer` does on its integers.

    The integers in `arguments`, and those worked out from them, count their own operations. So
    the loops inside `sum`, `min` and `in` are seen, though they take no steps.
    """
    count = 0

    def counting(operation: Callable[[int, int], Any]) -> Callable[[int, int], Any]:
        def method(left: int, right: int) -> Any:
            nonlocal count
            if (count := count + 1) > limit:
                raise OverflowError
            return integer(value) if type(value := operation(left, right)) is int else value

        return method

    methods = {f"__{name}__": counting(getattr(int, f"__{name}__")) for name in COUNTED.split()}
    integer = type("int", (int,), {**methods, "__hash__": int.__hash__, "__slots__": ()})
    with suppress(OverflowError):
        record(answer, arguments, limit, integer=integer)
    return count


def outcome(run: TracedRun) -> Json:
    """Return the encoded result of `run` or, if it has none, a value that equals no result."""
    return encode(run.result) if run.error is None else {"opaque": "no result"}


def result_of(call: Call) -> Any:
    """Return what `call` returned or, for a generator, the list of what it yielded."""
    return call.yielded if call.code.co_flags & inspect.CO_GENERATOR else call.result


def label_of(call: Call) -> str:
    """Return `call` as text, with whole lists and trees where the player names only a node."""
    values = call.values
    if "self" in values or not any(map(is_dataclass, values.values())):
        return call.label
    return (
        f"{call.name}({', '.join(format_value(each, as_typed=True) for each in values.values())})"
    )


def location_in(call: Call, line: int) -> Location:
    """Return the location of the line numbered `line` in the file or cell of `call`."""
    return call.code.co_filename, line


def lines_run(run: TracedRun) -> dict[Location, Call]:
    """Return the lines that the beginning of `run` executes, each with the first call to do so."""
    found: dict[Location, Call] = {}
    for state in islice(run.states(), MAX_STATES):
        found.setdefault(location_in(state.call, state.line), state.call)
    return found


def recursion_depths(run: TracedRun) -> list[int]:
    """Return, for each call of `run`, how many calls of recursive functions are then open."""
    depths: list[int] = []
    for call in run.calls:
        depths.append(
            (depths[call.parent.index] if call.parent else 0) + (call.name in run.recursive)
        )
    return depths


def outermost_recursive(run: TracedRun, depths: list[int]) -> list[Call]:
    """Return the calls of `run` at which a recursion starts. `depths` has each call's recursion
    depth.
    """
    return [call for call in run.calls if depths[call.index] == 1 and call.name in run.recursive]


def count_tries(run: TracedRun, depths: list[int]) -> int:
    """Count the calls of the first function to recurse in `run`, and the items that it lists.

    Return their sum, or 0 if nothing recurses. `depths` has each call's recursion depth.
    """
    for first in outermost_recursive(run, depths)[:1]:
        listed = first.result if isinstance(first.result, list) else ()
        return len(listed) + sum(call.name == first.name for call in run.calls + run.cache_hits)
    return 0
