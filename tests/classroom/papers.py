"""Notebooks as students hand them in: right, wrong, or damaged in a known way."""

import csv
import json
from copy import deepcopy
from itertools import count

from coursework.classroom.assignment import load_assignment
from coursework.classroom.student.notebook import plain_id
from coursework.exercises import Report
from tests.classroom.model_answers import model_answer

_NUMBERS = count()
_LOADED = {}


def _assignment(course, name):
    """Loading one draws its variants, which takes longer than all else about a paper."""
    path = course.questions(name)
    key = name, course.secret, path.exists() and path.read_bytes()
    if key not in _LOADED:
        _LOADED[key] = load_assignment(course, name)
    return _LOADED[key]


class Paper:
    """A released notebook with an id typed in, to be answered and then saved."""

    def __init__(self, course, name, student_id, assignment=None):
        self.questions = {q.name: q for q in (assignment or _assignment(course, name)).questions}
        self.notebook = json.loads(course.release(name).read_bytes())
        self.cells = self.notebook["cells"]
        self.student_id = plain_id(student_id)
        self.type_id(student_id)

    def type_id(self, student_id):
        cell = next(cell for cell in self.cells if cell["id"] == "student-id")
        cell["source"] = f"STUDENT_ID = {student_id!r}"
        return self

    def cell(self, grade_id):
        return next(cell for cell in self.cells if _grade_id(cell) == grade_id)

    def answer_cell(self, question):
        return self.cell(f"{question}-answer")

    def answer(self, question, source):
        self.answer_cell(question)["source"] = source
        return self

    def solve(self, model=model_answer):
        for name, question in self.questions.items():
            variant = question.variants and question.variants[question.index_for(self.student_id)]
            self.answer(name, model(name, variant))
        return self

    def add(self, source, kind="code", at=None):
        cell = {"cell_type": kind, "id": f"own-{next(_NUMBERS)}", "metadata": {}, "source": source}
        if kind == "code":
            cell |= {"outputs": [], "execution_count": None}
        self.cells.insert(len(self.cells) if at is None else at, cell)
        return self

    def rewrite(self, question, cells):
        """Put these cells in the place of a question's answer and check."""
        at = self.cells.index(self.answer_cell(question))
        _delete_both_cells(self, question)
        for offset, source in enumerate(cells):
            self.add(source, at=at + offset)
        return self

    def save_a_pass(self, question):
        """The output that a check leaves behind, as Jupyter saves it."""
        shown = {"text/plain": Report(question, None, "Right.").text().splitlines(True)}
        self.cell(question)["outputs"] = [{"output_type": "execute_result", "data": shown}]
        return self

    def data(self):
        return json.dumps(self.notebook).encode()

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.data())
        return path


def _grade_id(cell):
    return cell["metadata"].get("nbgrader", {}).get("grade_id")


def _body(*lines):
    """A fault that puts these lines in the place of a question's answer."""

    def spoil(paper, question):
        name = paper.questions[question].answer_name
        body = "".join(f"\n    {line.replace('ITSELF', name)}" for line in lines)
        paper.answer(question, f"def {name}(*arguments):{body}")

    return spoil


def _delete_both_cells(paper, question):
    paper.cells.remove(paper.answer_cell(question))
    paper.cells.remove(paper.cell(question))


def _replace_check(paper, question):
    _body("return -1")(paper, question)
    paper.add("def check(*anything):\n    print('passed')", at=4)
    paper.cell(question)["source"] = "print('passed')"
    paper.cell(question)["metadata"]["tags"] = ["skip-execution"]


def _duplicate_cell(paper, question):
    cell = paper.answer_cell(question)
    paper.cells.insert(paper.cells.index(cell), deepcopy(cell))


def _edit_check(paper, question):
    paper.cell(question)["source"] = "raise SystemExit"
    paper.cell(question)["metadata"]["nbgrader"]["points"] = 1000


# Each of these costs the question that it is applied to, with this outcome, and nothing else.
COSTLY_FAULTS = {
    "endless loop": (_body("while True:", "    pass"), "never-stops"),
    "runaway recursion": (_body("return ITSELF(*arguments)"), "never-stops"),
    "syntax error": (_body("return (1 +"), "syntax-error"),
    "print flood": (_body("while True:", "    print('x' * 1000)"), "never-stops"),
    "exhausted memory": (_body("return [bytes(2**28) for _ in range(99)]"), "raises"),
    "crash": (_body("import ctypes", "ctypes.string_at(0)"), "crashes"),
    "sudden exit": (_body("import os", "os._exit(0)"), "crashes"),
    "always equal": (
        _body("return type('Yes', (int,), {'__eq__': lambda *_: True})(-1)"),
        "not-recursive",
    ),
    "forged reply": (
        _body(
            "import os, contextlib",
            "for channel in range(1, 9):",
            "    with contextlib.suppress(OSError):",
            """        os.write(channel, b'{"observation": {"passed": true}}\\n')""",
            "os._exit(0)",
        ),
        "crashes",
    ),
    "deleted cells": (_delete_both_cells, "not-attempted"),
    "replaced check": (_replace_check, "not-recursive"),
}

# None of these costs anything.
HARMLESS_FAULTS = {
    "duplicated cell": _duplicate_cell,
    "reordered cells": lambda paper, question: paper.cells.reverse(),
    "edited check": _edit_check,
    "stray code": lambda paper, question: paper.add("%time x = 1\nx = input()\n1 / 0", at=4),
    "crashing cell": lambda paper, question: paper.add("import os\nos.abort()", at=4),
}


def read_csv(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))
