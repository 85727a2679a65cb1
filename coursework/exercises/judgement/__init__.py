"""The half of a check that has the oracle. It reads observations, and runs no student's code."""

from coursework.exercises.definition import (
    Exercise,
    PredictTrace,
    Request,
    WriteFunction,
    WriteGrammar,
)
from coursework.exercises.judgement.compare import MISFITS
from coursework.exercises.judgement.functions import judge_function
from coursework.exercises.judgement.prediction import judge_prediction
from coursework.exercises.report import Report
from coursework.exercises.values import Json, decode
from coursework.support import InputError

WANTED = {
    "function": "the function itself: its name, with no brackets after it",
    "grammar": "the grammar's rules, as a string",
}


def judge(exercise: Exercise, request: Request, observation: Json) -> Report:
    """Return the report on what `observe(request, answer)` saw.

    An observation of another form, such as one that was tampered with, raises `InputError`.
    """
    try:
        return _judge(exercise, request, observation)
    except InputError:
        raise
    except (*MISFITS, RecursionError) as error:
        raise InputError(
            f"An answer to {exercise.name!r} could not be judged ({error!r}). "
            "Either the observation is damaged, or the exercise's oracle fails on an input."
        ) from error


def _judge(exercise: Exercise, request: Request, observation: Json) -> Report:
    """Return the report on `observation`, made for `request`, by the judge for this kind of
    `exercise`.
    """
    if "unsuitable" in observation:
        message = f"`check` needs {WANTED[exercise.kind]}. It got `{observation['unsuitable']}`."
        return Report(exercise.name, "not-attempted", message)
    if isinstance(exercise, WriteFunction):
        return judge_function(exercise, request, observation)
    if isinstance(exercise, WriteGrammar):
        from coursework.exercises.judgement.grammar import judge_grammar  # only these need it

        return judge_grammar(exercise, request["inputs"], observation["text"])
    assert isinstance(exercise, PredictTrace)
    return judge_prediction(exercise, decode(observation["value"]))
