"""The job that runs a student's program. It is given inputs, and never what they should give."""

import random

from coursework.exercises import observe, observer, run_cell
from coursework.exercises.values import Json
from coursework.tracing import describe_error


def run_answer(program: str, name: str, request: Json, replay: Json) -> Json:
    """What the answer does with the request's inputs and, if asked, the player's frames."""
    random.seed(0)
    try:
        answer = run_cell(program)[name]
    except BaseException as error:
        return {"error": describe_error(error)}
    reply = {"observation": observe(request, answer)}
    if replay is not None:
        reply["frames"] = observer.replay(answer, **replay).to_json()
    return reply
