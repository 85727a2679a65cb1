"""The verdict on a prediction. It never gives the key away: the player lets the student find it."""

import ast
import re
from contextlib import suppress
from typing import Any

from coursework.exercises.definition import PredictTrace, run_cell
from coursework.exercises.judgement.compare import shown
from coursework.exercises.report import Report, not_attempted
from coursework.exercises.values import Opaque, decode, encode, frozen
from coursework.support import InputError, normalise
from coursework.tracing import TracedRun, trace

ADVICE = {
    "result": "Follow each value on its way back up.",
    "printed": "Watch which lines run before a call, and which after it returns.",
    "calls": "Count every call, including the first and those that return at once.",
    "depth": "Count the calls that are open at one time, including the first.",
}


def _run_of(exercise: PredictTrace) -> TracedRun:
    """A recording of the call that the exercise asks about."""
    call = ast.parse(exercise.call, mode="eval").body
    assert isinstance(call, ast.Call)
    traced = ast.Call(ast.Name("_trace"), [call.func, *call.args], call.keywords)
    namespace = run_cell(exercise.code) | {"_trace": trace}
    run: TracedRun = run_cell(f"_run = {ast.unparse(traced)}", namespace)["_run"]
    if run.error is not None:
        raise InputError(f"The code of {exercise.name!r} does not finish: {run.error}")
    return run


def _key(run: TracedRun, ask: str) -> Any:
    answers = {
        "result": decode(encode(run.result)),
        "printed": run.output,
        "calls": len(run.calls),
        "depth": 1 + max(call.depth for call in run.calls),
    }
    return answers[ask]


def judge_prediction(exercise: PredictTrace, guess: Any) -> Report:
    run = _run_of(exercise)
    key = _key(run, exercise.ask)
    if guess == Opaque("ellipsis") or (guess is None and key is not None):
        return not_attempted(exercise, "Put your prediction in")
    if exercise.ask == "printed":
        wanted, given = _as_words(key, guess)
    else:
        wanted, given = frozen(key), frozen(_as_value(key, guess))
    if given == wanted:
        return Report(exercise.name, None, "That is just what happens.")
    message = f"{_remark(wanted, given)} {ADVICE[exercise.ask]}"
    details = (("Call", exercise.call), ("Yours", shown(guess)))
    return Report(exercise.name, "wrong-step", message, details=details, exhibit=run.show().html)


def _as_words(printed: str, guess: Any) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Both as words, so that a list, or a string with any spacing, can be right."""
    is_list = isinstance(guess, list | tuple)
    wanted = _words(printed)
    given = _words(" ".join(map(str, guess)) if is_list else str(guess))
    if len(given) == 1 and len(wanted) > 1:  # typed with no spaces at all
        return tuple("".join(wanted)), tuple(given[0])
    return wanted, given


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"""[^\s,'"]+""", normalise(text)))


def _as_value(key: Any, guess: Any) -> Any:
    """A number or a list may have been typed in quotes."""
    if not isinstance(guess, str) or guess == key:
        return guess
    text = normalise(guess).strip()
    if not isinstance(key, str):
        with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            return ast.literal_eval(text)
    return text


def _remark(wanted: Any, given: Any) -> str:
    if not isinstance(wanted, tuple | str) or type(given) is not type(wanted):
        return "That is not what happens."
    if sorted(map(repr, given)) == sorted(map(repr, wanted)):
        return "You have the right pieces, but not in the right order."
    if isinstance(given, tuple) and given and wanted[: len(given)] == given:
        return "That is right as far as it goes, but there is more."
    return "That is not what happens."
