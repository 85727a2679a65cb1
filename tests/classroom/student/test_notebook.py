"""What is read in a notebook without running it."""

import json

import pytest

from coursework.classroom import Question
from coursework.classroom.student.notebook import (
    UnreadableError,
    answer_in,
    read_notebook,
    typed_id,
)
from coursework.classroom.student.questions import PosedQuestion
from coursework.exercises import WriteFunction

STUB = "def f(n):\n    ..."
CHECK = 'check("q", f)'
QUESTION = PosedQuestion(
    Question(WriteFunction(name="q", task="", starter=STUB, oracle=int, inputs=range(3)), points=1)
)


def notebook_of(*sources):
    cells = [{"cell_type": "code", "source": source.splitlines(True)} for source in sources]
    return read_notebook(json.dumps({"cells": cells}).encode())


def test_an_answer_is_shown_with_its_helpers_and_without_the_rest():
    setup = 'check, hint, task = begin("a", "b", lambda: 1, "TABLES")'
    cells = [
        setup,
        "import math",
        "def g(:\n    math.pi",
        "x = 1",
        "def f(): return g(task)",
        CHECK,
    ]
    assert answer_in(notebook_of(*cells), QUESTION).cells == (2, 3, 5)


def test_an_answer_is_shown_with_only_the_helper_that_it_uses():
    helpers = [f"def helper(): return {number}" for number in range(3)]
    notebook = notebook_of(helpers[0], f"{helpers[1]}\ndef f(n): helper()", CHECK, helpers[2])
    assert answer_in(notebook, QUESTION).cells == (2,)
    notebook = notebook_of(*helpers[:2], "def f(n): helper()", CHECK, helpers[2])
    assert answer_in(notebook, QUESTION).cells == (2, 3)


def test_what_was_given_to_check_is_shown_too():
    notebook = notebook_of("class A: ...", "x = 1", 'check("q", A().f)')
    assert answer_in(notebook, QUESTION).program == "class A: ...\n"


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (['STUDENT_ID = " S12 "'], "s12"),
        (["STUDENT_ID = 12"], "12"),
        (['STUDENT_ID: str = "s1"'], "s1"),
        (['STUDENT_ID = "s1"', 'STUDENT_ID = ""'], "s1"),
        (["STUDENT_ID = input()"], ""),
        (["STUDENT_ID = s12"], ""),
        (["STUDENT_ID = 012"], ""),
    ],
)
def test_the_id_is_read_and_never_run(sources, expected):
    assert typed_id(notebook_of(*sources)) == expected


@pytest.mark.parametrize(
    "data", [b"", b"<html>", b"[]", b'{"cells": 1}', b"[" * 10**5, b"\xff\xfe\0"]
)
def test_other_files_are_not_notebooks(data):
    with pytest.raises(UnreadableError, match="not a notebook"):
        read_notebook(data)


def test_odd_cells_are_read_as_far_as_they_can_be():
    data = (
        b'\xef\xbb\xbf{"cells": [1, {"source": 2}, {"source": ["a", "\\ud800"], "metadata": []}]}'
    )
    assert [cell.source for cell in read_notebook(data).cells] == ["", "", "a?"]
