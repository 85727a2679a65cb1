"""The half of a check that runs a student's code. It knows no oracle and no expected value.

A request and an answer go in, and JSON comes out: `notes` defines its form for a function.
"""

from collections.abc import Callable
from typing import Any

from coursework.exercises.observer.functions import observe_function
from coursework.exercises.observer.notes import RunNote
from coursework.exercises.observer.runs import replay
from coursework.exercises.values import Json, encode
from coursework.pictures.formatting import format_value

__all__ = ["observe", "replay"]

MAX_GRAMMAR_LENGTH = 10_000  # longer than any that a Grammar takes


def observe(
    request: dict[str, Json], answer: Any, is_last: Callable[[RunNote], bool] | None = None
) -> Json:
    """Return, as JSON, what `answer` does with the inputs of `request`, an `exercise.request()`.

    `is_last` is given the note on each run of a function, and may end the runs there.

    >>> observe({"kind": "prediction"}, (1, 2))
    {'value': {'tuple': [1, 2]}}
    """
    if request["kind"] == "prediction":
        return {"value": encode(answer)}
    if request["kind"] == "grammar":
        return _observe_grammar(answer)
    if not callable(answer):
        return {"unsuitable": format_value(answer)}
    return observe_function(answer, request, is_last or (lambda run: False))


def _observe_grammar(answer: object) -> Json:
    """Return the text of the grammar `answer`, which is all that there is to see of it."""
    if answer is None or answer is ...:
        return {"text": ""}
    if isinstance(answer, str):
        return {"text": encode(answer[:MAX_GRAMMAR_LENGTH])}
    from coursework.grammars import Grammar  # already loaded, if the answer is one

    if isinstance(answer, Grammar):
        return {"text": repr(answer)}
    return {"unsuitable": format_value(answer)}
