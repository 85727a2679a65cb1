"""Checks answers and returns their cards. This file runs both in CPython and in Pyodide."""

import io
import json
from contextlib import redirect_stdout

from coursework.exercises import check, find, run_cell


def card(exercise, cell):
    with redirect_stdout(io.StringIO()):
        return repr(check(exercise, run_cell(cell)[find(exercise).answer_name]))


def main(answers):
    return json.dumps([card(*answer) for answer in json.loads(answers)])
