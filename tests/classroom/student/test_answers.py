"""The one rule that finds an answer in a notebook."""

import json

import pytest

from coursework.classroom import Question
from coursework.classroom.student.answers import Code
from coursework.classroom.student.notebook import UnreadableError, read_notebook
from coursework.classroom.student.questions import PosedQuestion
from coursework.exercises import WriteFunction, run_cell

STUB = "def f():\n    ..."
CHECK = 'check("q", f)'
QUESTION = PosedQuestion(
    Question(WriteFunction(name="q", task="", starter=STUB, oracle=int, inputs=range(3)), points=1)
)


def code_of(*sources):
    cells = [{"cell_type": "code", "source": source.splitlines(True)} for source in sources]
    return Code(read_notebook(json.dumps({"cells": cells}).encode()))


CASES = {
    "helper above": ["def g(): return 1", "def f(): return g()", CHECK],
    "helper below": ["def f(): return g()", CHECK, "def g(): return 1", "def g(): return 2"],
    "helper reused later": ["def g(): return 1", "def f(): return g()", CHECK, "def g(): return 2"],
    "own cell first": ["def g(): return 1\ndef f(): return g()", "def g(): return 2", CHECK],
    "name reused later": ["def f(): return 1", CHECK, "f = 2"],
    "second try": ["def f(): return 2", "def f(): return 1", CHECK],
    "stub left in place": [STUB, CHECK, "def f(): return 1"],
    "stub copied below": ["def f(): return 1", STUB, CHECK],
    "renamed": ["def mine(): return 1", 'check("q", mine)'],
    "renamed beside the stub": [STUB, "def mine(): return 1", 'check("q", mine)', CHECK],
    "experiment under another name": ["def f(): return 1", "def g(): return 2", 'check("q", g)'],
    "no check cell": ["def f(): return 2", "def f(): return 1"],
    "check in a comment": ["def f(): return 1", CHECK, "def f(): return 2", f"# {CHECK}"],
    "import below": ["@cache\ndef f(): return 1", CHECK, "from functools import cache"],
    "star import": ["from math import *", "def f(): return floor(1.5)"],
    "guarded import": [
        "try:\n import math\nexcept ImportError:\n pass",
        "f = lambda: math.ceil(.5)",
    ],
    "unused import": ["import no_such_module\ndef f(): return 1"],
    "table filled in": ["t = {}\nfor n in range(3):\n    t[n] = n", "def f(): return t[1]"],
    "list added to": ["t = []\nt.append(1)", "def f(): return t[-1]", CHECK, "t.append(2)"],
    "counter raised": ["n = 0\nn += 1", "def f(): return n"],
    "global counter": ["n = 0", "def f():\n    global n\n    n += 1\n    return n"],
    "wrapped by hand": ["def f(): return 0", "f = (lambda g: lambda: g() + 1)(f)", CHECK],
    "local of the same name": ["n = 1 / 0", "def f():\n    n = 1\n    return n"],
    "stray statements": ["def f(): return 1\nprint(f())\nraise SystemExit\nwhile True: pass"],
    "module's method": ["import os\nos._exit(1)", "def f(): return len(os.sep)"],
    "line magics": ["%load_ext x\n!pip install y\ndef f(): return 1\n%timeit f()\nf?"],
    "cell magic": ["%%time\ndef f(): return 1"],
    "other language": ["def f(): return 1", "%%writefile f.py\ndef f(): return 2"],
    "broken neighbour": ["def g(:", "def f(): return 1", "x = (", CHECK],
    "broken copy of a helper": ["def g(): return 1", "def g(:", "def f(): return g()"],
    "broken second try": ["def f(): return 1", "def f(:", CHECK],
    "comprehension": ["n = 1", "rows = [n for n in (5, 6)] and 1 / 0", "def f(): return n"],
    "builtin reused later": ["def f(): return sum([1])", CHECK, "sum = 0"],
    "one line": ["é = 'é'; n = 1; 1 / 0", "def f(): return n"],
    "windows line ends": ["def f():\r\n    return 1\r\n"],
    "class": ["class A:\n    n = 1", "def f(): return A.n"],
    "future import": ["from __future__ import annotations", "def f() -> Later: return 1"],
}


@pytest.mark.parametrize("case", CASES)
def test_the_answer_is_the_one_that_the_student_means(case):
    answer = code_of(*CASES[case]).answer(QUESTION)
    assert not answer.error
    assert run_cell(answer.program)["f"]() == 1


@pytest.mark.parametrize(
    "sources",
    [["def f(:"], ["def g():\nreturn 1", "def f(): return g()"], ["def f(): pass\nreturn 1"]],
)
def test_a_syntax_error_in_what_the_answer_needs_is_named(sources):
    assert code_of(*sources).answer(QUESTION).error.startswith("Python cannot read cell 1")


@pytest.mark.parametrize("source", ["x = " + "(" * 9999, "x = " + "1+" * 99999 + "1", "x = '\0'"])
def test_a_cell_that_defeats_the_parser_costs_nothing_else(source):
    assert code_of(source, "def f(): return 1").answer(QUESTION).program == "def f(): return 1\n"


def test_a_choice_between_definitions_is_explained():
    answer = code_of("def f(): return 1", CHECK, "def f(): return 2").answer(QUESTION)
    assert answer.note == "f is defined in cells 1, 3: the one in cell 1 counts."


def test_the_set_up_never_goes_with_an_answer():
    setup = 'check, hint, task = begin("a", "b", lambda: 1, "TABLES")'
    assert "TABLES" not in code_of(setup, "def f(): return task").answer(QUESTION).program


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
    assert code_of(*sources).typed_id() == expected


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
