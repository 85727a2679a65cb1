"""Recognising a known wrong strategy, by comparing an answer's results with a wrong oracle's."""

from collections.abc import Callable, Iterator
from typing import Any

from coursework.exercises.definition import Arguments, Request, WriteFunction
from coursework.exercises.judgement.blame import Failure, remark_on
from coursework.exercises.judgement.compare import difference, is_same_result
from coursework.exercises.observer.notes import Finding, RunNote
from coursework.exercises.values import decode


def matching_pitfalls(failure: Failure) -> Iterator[Finding]:
    """Yield each pitfall whose oracle gives the answer's result on every input compared.

    Those are the small inputs or, if the answer fails only on a larger one, all of them.
    """
    count = failure.small if failure.position < failure.small else len(failure.cases)
    runs = list(zip(failure.cases[:count], failure.notes["runs"], strict=False))
    for sentence, oracle in {} if failure.fault else failure.exercise.pitfalls.items():
        if all(_agrees(failure.exercise, oracle, *pair) for pair in runs):
            blame = failure.blame
            lines = blame.call.get("lines") if blame and blame.trusts_below else None
            yield Finding("wrong-strategy", sentence, lines, blame and blame.position)


class EarlyEnd:
    """Tells `observe` to end at the first failure, unless a pitfall may yet match every result."""

    def __init__(self, exercise: WriteFunction, request: Request) -> None:
        self._exercise, self._request = exercise, request
        self._runs: list[tuple[Arguments, RunNote]] = []
        self._pitfalls: list[Callable[..., Any]] | None = None  # those that match, after a failure

    def __call__(self, run: RunNote) -> bool:
        """Tell whether `run`, which is on the next input, should be the last."""
        exercise, arguments = (
            self._exercise,
            tuple(decode(self._request["inputs"][len(self._runs)])),
        )
        self._runs.append((arguments, run))
        if self._pitfalls is not None:
            oracles, unchecked = self._pitfalls, self._runs[-1:]
        elif run["is_slow"] or remark_on(exercise, arguments, run) is None:
            return False
        else:
            oracles, unchecked = list(exercise.pitfalls.values()), self._runs[::-1]
        self._pitfalls = [
            oracle
            for oracle in oracles
            if all(_agrees(exercise, oracle, *pair) for pair in unchecked)
        ]
        return not self._pitfalls or len(self._runs) == self._request["small"]


def _agrees(
    exercise: WriteFunction, oracle: Callable[..., Any], arguments: Arguments, run: RunNote
) -> bool:
    """Tell whether the wrong `oracle` gives the result of `run`, or both give a right result."""
    if run["fault"]:
        return run["is_slow"]
    try:
        both = decode(exercise.result_of(oracle, arguments)), decode(run["result"])
    except Exception:  # a wrong strategy may well fail on some input
        return False
    return is_same_result(exercise, *both) or all(
        difference(exercise, arguments, each) is None for each in both
    )
