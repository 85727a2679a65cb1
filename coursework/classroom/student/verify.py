"""What the marker will make of a notebook, as far as the visible checks can tell."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from coursework.classroom.sandbox.isolation import SandboxError
from coursework.classroom.sandbox.jobs import Sandbox, proven_sandbox
from coursework.classroom.student.answers import Answer, Code
from coursework.classroom.student.examiner import Attempt, examine
from coursework.classroom.student.handout import packed_in, unpack
from coursework.classroom.student.notebook import UnreadableError, read_notebook
from coursework.classroom.student.questions import PosedQuestion
from coursework.classroom.student.results import NOT_MARKED, Result
from coursework.support import InputError

NO_ID = Result(NOT_MARKED, "This question depends on your id, which is blank.")


@dataclass(frozen=True)
class Verified:
    assignment: str
    student_id: str
    questions: list[tuple[PosedQuestion, Answer, Result]]


def verify(path: Path) -> Verified:
    """Find and run each answer by the marker's own code, on the visible inputs."""
    if not path.is_file():
        raise InputError(f"There is no file {path}. Give the path of your saved notebook.")
    try:
        notebook = read_notebook(path.read_bytes())
    except UnreadableError as error:
        raise InputError(f"The marker could not read {path} ({error}).") from None
    code = Code(notebook)
    student_id = code.typed_id()
    questions = unpack(packed_in(notebook))
    answers = {question.name: code.answer(question) for question in questions}
    attempts = {}
    for question in questions:
        if student_id or not question.varies:
            attempt = Attempt.at(
                question.exercise(question.index_for(student_id)), question.seconds
            )
            attempts[question.name] = replace(attempt, answer=answers[question.name])
    results = examine(_best_sandbox(path), attempts, explain=False)
    rows = [(q, answers[q.name], results.get(q.name, NO_ID)) for q in questions]
    return Verified(notebook.assignment, student_id, rows)


def _best_sandbox(path: Path) -> Sandbox:
    """The marker's sandbox where there is one. Without it, the code is only the student's own."""
    try:
        return proven_sandbox([Path(tempfile.gettempdir()), path])
    except SandboxError:
        return Sandbox([])
