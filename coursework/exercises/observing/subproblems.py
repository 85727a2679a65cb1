"""Which calls of a run are instances of the exercise itself, for an oracle to judge."""

from collections.abc import Iterator
from typing import Any

from coursework.exercises.data import Json, encode
from coursework.tracing import Call, Run, code_of

Claim = tuple[Json, Json]  # the exercise's arguments, and the result given for them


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
