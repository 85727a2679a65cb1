"""Recognising a known wrong strategy, by comparing an answer's results with a wrong oracle's."""

from collections.abc import Callable
from typing import Any

from coursework.exercises.definition import Arguments, WriteFunction
from coursework.exercises.judgement.blame import Diagnosis, Failure
from coursework.exercises.judgement.compare import difference, is_same_result
from coursework.exercises.values import decode


def pitfall(failure: Failure) -> Diagnosis | None:
    """Return the sentence of the first pitfall that gives the answer's result on every input."""
    exercise, runs = failure.exercise, failure.notes["runs"]
    if any(run["fault"] and not run["is_slow"] for run in runs):
        return None
    pairs = zip(failure.cases, runs, strict=False)
    results = [(case, decode(run["result"])) for case, run in pairs if not run["fault"]]
    for sentence, oracle in exercise.pitfalls.items():
        if all(_agrees(exercise, oracle, *pair) for pair in results):
            return "wrong-strategy", sentence
    return None


def _agrees(
    exercise: WriteFunction, oracle: Callable[..., Any], arguments: Arguments, actual: Any
) -> bool:
    """Return whether the wrong `oracle` gives `actual`, or both give one of the right results."""
    try:
        predicted = decode(exercise.result_of(oracle, arguments))
    except Exception:  # a wrong strategy may well fail on some input
        return False
    both = (predicted, actual)
    return is_same_result(exercise, *both) or all(
        difference(exercise, arguments, each) is None for each in both
    )
