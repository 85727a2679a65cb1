"""The job that runs a student's program. It is given inputs, and never what they should give."""

import random

from coursework.exercises import observe, run_cell
from coursework.exercises.data import Json
from coursework.tracing import describe_error


def run_answer(program: str, name: str, request: Json, replay: Json) -> Json:
    random.seed(0)
    try:
        answer = run_cell(program)[name]
    except BaseException as error:
        return {"error": describe_error(error)}
    return {"observation": observe(request, answer)}
