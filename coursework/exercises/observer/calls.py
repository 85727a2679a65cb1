"""Notes on the separate calls of a run, from which the judge finds the call to blame.

The oracle can judge a call only if that solves an instance of the exercise itself. Such calls are
the answer's own, and those of a recursive helper whose result the answer returns.
"""

import ast
from collections.abc import Iterator
from typing import Any

from coursework.exercises.mutation.listing import callee
from coursework.exercises.observer.notes import CallNote, Lines
from coursework.exercises.observer.runs import label_of, location_in, result_of
from coursework.exercises.observer.source import Source
from coursework.exercises.values import Json, encode
from coursework.tracing import Call, TracedRun, code_of, format_value

Claim = tuple[Json, Json]  # arguments for the exercise, and the result that a call gives for them


def note_call(call: Call, claim: Claim | None, source: Source, has_hits: bool) -> CallNote:
    """Return the note on `call`, with its `claim` if it solves an instance of the exercise.

    `has_hits` says that a cache answered some of its calls, which the notes do not show.
    """
    note: CallNote = {
        "name": call.name,
        "label": label_of(call),
        "parent": call.parent.index if call.parent else None,
        "gave": format_value(result_of(call), as_typed=True) if call.returned else None,
    }
    if claim is not None:
        note["arguments"], note["result"] = claim
        note["lines"] = None if has_hits else _deciding_return(call, source)
    return note


def _deciding_return(call: Call, source: Source) -> Lines | None:
    """Return the `return` at which `call` ended, unless a loop or a helper shares its work."""
    statement = source.statements.get(location_in(call, call.last_line))
    if call.loops or not isinstance(statement, ast.Return):
        return None
    helpers = {child.name for child in call.children} - {call.name}
    is_last = isinstance(source.listing.parents[statement], ast.FunctionDef)
    is_passed_on = isinstance(statement.value, ast.Name) and (is_last or bool(call.children))
    is_shared = is_passed_on or not helpers.isdisjoint(map(callee, ast.walk(statement)))
    return None if is_shared else source.quote(statement)


def claims(run: TracedRun, arity: int, outermost: list[Call]) -> dict[Call, Claim]:
    """Return the calls of `run` that solve the exercise, which takes `arity` arguments.

    `outermost` are the calls at which a recursion starts.
    """
    if not run.calls:
        return {}
    first = run.calls[0]
    inputs = _values(first)[:arity]
    found: dict[Call, Claim] = {}
    if first.code is code_of(run.function):
        found.update(_like_calls(run, first, inputs))
    if len(outermost) == 1 and run.error is None and outermost[0] is not first:
        (helper,) = outermost
        result, answer = encode(result_of(helper)), encode(run.result)
        if result == answer:
            found.update(_like_calls(run, helper, inputs))
        is_part = isinstance(helper.result, tuple) and answer in map(encode, helper.result)
        if result == answer or is_part:
            found[helper] = encode(inputs), answer
    return found


def _like_calls(run: TracedRun, first: Call, inputs: list[Any]) -> Iterator[tuple[Call, Claim]]:
    """Yield the calls that differ from `first` only in the exercise's own arguments, `inputs`."""
    arity = len(inputs)
    if encode(_values(first)[:arity]) != encode(inputs):
        return
    extras = encode(_values(first)[arity:])
    for call in run.calls:
        if call.name == first.name and encode(_values(call)[arity:]) == extras:
            yield call, (encode(_values(call)[:arity]), encode(result_of(call)))


def _values(call: Call) -> list[Any]:
    """Return the values of the arguments of `call`, as they were when it started."""
    return list(call.values.values())
