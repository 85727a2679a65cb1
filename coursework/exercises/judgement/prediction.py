"""The verdict on a prediction. It never gives the key away: the player lets the student find it."""

import ast
import re
from contextlib import suppress
from typing import Any

from coursework.exercises.definition import PredictTrace, run_cell
from coursework.exercises.judgement.compare import shown
from coursework.exercises.quizzes.reader import Reader
from coursework.exercises.report import Report, not_attempted
from coursework.exercises.values import Opaque, decode, encode, frozen
from coursework.support import CourseworkError, InputError, normalise
from coursework.tracing import TracedRun, trace

PUNCTUATION = re.compile(r"->|[;:→|()\[\]{}]|(?<!\d)\.|\.(?!\d)")
UNIT = re.compile(r"(?<=\d) +(?:calls?|frames?|levels?|times|deep)(?: deep)?$", re.IGNORECASE)
ADVICE = {
    "result": "Follow each value on its way back up.",
    "printed": "Watch which lines run before a call, and which after it returns.",
    "calls": "Each call counts once: the first, and those that return at once too.",
    "depth": "Count the calls that are open at one time, including the first.",
}


def _run_of(exercise: PredictTrace) -> TracedRun:
    """Return a recording of the call that `exercise` asks about."""
    call = ast.parse(exercise.call, mode="eval").body
    assert isinstance(call, ast.Call)
    traced = ast.Call(ast.Name("_trace"), [call.func, *call.args], call.keywords)
    namespace = run_cell(exercise.code) | {"_trace": trace}
    run: TracedRun = run_cell(f"_run = {ast.unparse(traced)}", namespace)["_run"]
    if run.error is not None:
        raise InputError(f"The code of {exercise.name!r} does not finish: {run.error}")
    return run


def key_of(exercise: PredictTrace) -> Any:
    """Return the right prediction for `exercise`."""
    return _key(_run_of(exercise), exercise.ask)


def _key(run: TracedRun, ask: str) -> Any:
    """Return what `run` shows for the question `ask`: its "result", "printed", "calls" or
    "depth"."""
    answers = {
        "result": decode(encode(run.result)),
        "printed": run.output,
        "calls": len(run.calls),
        "depth": 1 + max(call.depth for call in run.calls),
    }
    return answers[ask]


def judge_prediction(exercise: PredictTrace, guess: Any) -> Report:
    """Return the report on the prediction `guess` for `exercise`, with a player if it is wrong."""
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
    advice = ADVICE[exercise.ask] if run.recursive else "Step through it, one line at a time."
    message = f"{_remark(wanted, given)} {advice}"
    details = (("Call", exercise.call), ("Yours", shown(guess)))
    doubt = "the answer could not be read" * (isinstance(given, str) and not isinstance(key, str))
    player = run.show().html
    return Report(
        exercise.name, "wrong-step", message, details=details, exhibit=player, doubt=doubt
    )


def _as_words(printed: str, guess: Any) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return `printed` and `guess` as words. Punctuation that is never printed only separates."""
    text = normalise(" ".join(map(str, guess)) if isinstance(guess, list | tuple) else str(guess))
    text = PUNCTUATION.sub(lambda mark: mark[0] if mark[0] in printed else " ", text)
    wanted, given = _words(normalise(printed)), _words(text)
    if len(given) == 1 and len(wanted) > 1:  # typed with no spaces at all
        return tuple("".join(wanted)), tuple(given[0])
    return wanted, given


def _words(text: str) -> tuple[str, ...]:
    """Return the pieces of `text` between its spaces, commas and quotes."""
    return tuple(re.findall(r"""[^\s,'"]+""", text))


def _as_value(key: Any, guess: Any) -> Any:
    """Return the value that `guess` stands for, if it is text for a value of the kind of `key`."""
    if not isinstance(guess, str) or guess == key:
        return guess
    text = normalise(guess).strip()
    if isinstance(key, str):
        return text
    text = UNIT.sub("", text.removesuffix("."))
    with suppress(CourseworkError):  # a quiz's reader takes "1,024", "3; 2; 1" and "true"
        reader = Reader(key, exact=True)
        if reader.is_key(reader.meaning(text)):
            return key
    with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return ast.literal_eval(text.replace(";", ","))
    return text


def _remark(wanted: Any, given: Any) -> str:
    """Return a sentence on how the prediction `given` differs from `wanted`, without revealing
    that.
    """
    if not isinstance(wanted, tuple | str) or type(given) is not type(wanted):
        return "That is not what happens."
    if sorted(map(repr, given)) == sorted(map(repr, wanted)):
        return "You have the right pieces, but not in the right order."
    if isinstance(given, tuple) and given and wanted[: len(given)] == given:
        return "That is right as far as it goes, but there is more."
    return "That is not what happens."
