"""The half of a check that runs a student's code. It knows no oracle and no expected value."""

from typing import Any

from coursework.exercises.observer.functions import observe_function, replay
from coursework.exercises.values import Json, encode
from coursework.tracing import describe

__all__ = ["observe", "replay"]

MAX_GRAMMAR_LENGTH = 10_000  # longer than any that a Grammar takes


def observe(request: dict[str, Json], answer: Any) -> Json:
    """What the answer does with `exercise.request()`, as JSON.

    >>> observe({"kind": "prediction"}, (1, 2))
    {'value': {'tuple': [1, 2]}}
    """
    if request["kind"] == "prediction":
        return {"value": encode(answer)}
    if request["kind"] == "grammar":
        return _observe_grammar(answer)
    if not callable(answer):
        return {"unsuitable": describe(answer)}
    return observe_function(answer, request)


def _observe_grammar(answer: object) -> Json:
    """A grammar is only data, so its text is all that there is to see."""
    if answer is None or answer is ...:
        return {"text": ""}
    if isinstance(answer, str):
        return {"text": encode(answer[:MAX_GRAMMAR_LENGTH])}
    from coursework.grammars import Grammar  # already loaded, if the answer is one

    return (
        {"text": repr(answer)} if isinstance(answer, Grammar) else {"unsuitable": describe(answer)}
    )
