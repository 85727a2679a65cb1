"""Notes on the separate calls of a run. They help to explain a failure, and decide no verdict."""

from collections.abc import Iterator
from typing import Any

from coursework.exercises.nodes import as_typed, label_of
from coursework.exercises.observer.runs import CallNote, Leftover, Recursion, result_of
from coursework.exercises.values import Json, encode
from coursework.tracing import Call, TracedRun, code_of, describe

MAX_CALLS_COMPARED = 30  # at their start and their end, for a leftover choice
Claim = tuple[Json, Json]  # the exercise's arguments, and the result given for them


def note_call(call: Call, claim: Claim | None) -> CallNote:
    note: CallNote = {
        "name": call.name,
        "label": label_of(call),
        "parent": call.parent.index if call.parent else None,
        "line": call.last_line,
        "gave": as_typed(result_of(call)) if call.returned else None,
    }
    if claim is not None:
        note["arguments"], note["result"] = claim
    return note


# Which calls of a run are instances of the exercise itself, for an oracle to judge


def claims(run: TracedRun, arity: int, outermost: list[Call]) -> dict[Call, Claim]:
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


def _like_calls(run: TracedRun, model: Call, inputs: list[Any]) -> Iterator[tuple[Call, Claim]]:
    """The calls that differ from the model only in the exercise's own arguments."""
    arity = len(inputs)
    if encode(_values(model)[:arity]) != encode(inputs):
        return
    lengths, extras = _lengths(_values(model)[arity:]), encode(_values(model)[arity:])
    for call in (call for call in run.calls if call.routine is model.routine):
        own, others = _values(call)[:arity], _values(call)[arity:]
        if _lengths(others) == lengths and encode(others) == extras:
            yield call, (encode(own), encode(result_of(call)))


def _lengths(values: list[Any]) -> list[int]:
    """A quick way to tell that a memo has grown, without reading all of it."""
    return [len(value) for value in values if type(value) in (list, set, dict)]


def _window_calls(run: TracedRun, model: Call, inputs: list[Any]) -> Iterator[tuple[Call, Claim]]:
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


# Choices that a search makes and never takes back


def leftover(run: TracedRun, recursion: Recursion) -> Leftover | None:
    """The first choice that a recursive call leaves behind, and that no caller takes back."""
    calls = recursion.calls
    lasting = {name for call in recursion.outermost[:1] for name in call.changed_variables}
    inner = (call for call in calls[1:] if call.returned and lasting)
    for call in sorted(inner, key=lambda call: call.end)[:MAX_CALLS_COMPARED]:
        # A search that has found its one solution rightly keeps the choices that led to it.
        goes_on = call.end < calls[-1].start or any(call.gave is each for each in (None, False, 0))
        for name in sorted(lasting.intersection(call.changed_variables)) if goes_on else ():
            before = (call.outer_values | call.values)[name]
            after = (call.exit_outer_values | call.exit_values).get(name)
            if kind := _kind_of_choice(before, after, call.gave is False, run.result):
                return {
                    "call": label_of(call),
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
