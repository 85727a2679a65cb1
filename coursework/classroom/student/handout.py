"""What a released notebook carries, so that its checks work without the instructor's files."""

import base64
import json
import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from coursework.classroom.course import FORMAT, require_format
from coursework.classroom.student.answers import ID_NAME, plain_id
from coursework.classroom.student.notebook import SETUP_CALL, Notebook
from coursework.classroom.student.questions import PosedQuestion, Question, from_table, to_table
from coursework.exercises import Exercise
from coursework.support import InputError, quoted

MAX_UNPACKED = 100_000_000
ID_FIRST = f"This question depends on your id. Set `{ID_NAME}` at the top, and run that cell."


def pack(questions: Sequence[PosedQuestion]) -> str:
    """The questions as one line of text."""
    packed = [
        {
            "points": question.points,
            "seconds": question.seconds,
            "variants": [
                to_table(question.exercise(at)) for at in range(len(question.variants) or 1)
            ],
        }
        for question in questions
    ]
    text = json.dumps({"format": FORMAT, "questions": packed}, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


def packed_in(notebook: Notebook) -> str:
    """The questions in a notebook's set-up cell: the longest string in the call to `begin`."""
    for cell in notebook.cells:
        if call := SETUP_CALL.search(cell.source):
            strings = re.findall(r'"([^"]*)"', cell.source[call.start() :])
            return str(max(strings, key=len))
    raise InputError(
        "This notebook has no set-up cell, so it cannot be checked. If it is an assignment, copy "
        "that cell into it from a fresh download."
    )


def unpack(text: str) -> list[PosedQuestion]:
    try:
        data = json.loads(zlib.decompressobj().decompress(base64.b64decode(text), MAX_UNPACKED))
    except (ValueError, zlib.error):
        raise InputError(
            "The set-up cell has been changed. Copy it again from a fresh copy of the assignment."
        ) from None
    require_format(data.get("format"), "This assignment")
    return [PosedQuestion(Question(from_table, **question)) for question in data["questions"]]


@dataclass(frozen=True)
class _Text:
    markdown: str

    def __repr__(self) -> str:
        return self.markdown

    def _repr_markdown_(self) -> str:
        return self.markdown


def begin(
    assignment: str, edition: str, typed_id: Callable[[], object], packed: str
) -> tuple[Callable[..., object], ...]:
    """A released notebook's `check`, `hint` and `task`. `edition` is there for the marker."""
    from coursework.exercises import check, hint  # the sandbox loads this module, but not these

    questions = {question.name: question for question in unpack(packed)}

    def with_own_variant(show: Callable[..., object]) -> Callable[..., object]:
        def tool(name: str, *arguments: Any) -> object:
            if name not in questions:
                listed = ", ".join(map(repr, questions))
                raise InputError(f"{assignment} has no question {quoted(name)}. It has {listed}.")
            question = questions[name]
            student_id = _current_id(typed_id)
            if question.varies and not student_id:
                return _Text(ID_FIRST)
            return show(question.exercise(question.index_for(student_id)), *arguments)

        return tool

    def task(exercise: Exercise) -> _Text:
        return _Text(f"For the id `{_current_id(typed_id)}`:\n\n{exercise.task}")

    return with_own_variant(check), with_own_variant(hint), with_own_variant(task)


def _current_id(typed_id: Callable[[], object]) -> str:
    try:
        return plain_id(typed_id())
    except NameError:  # the cell that sets it has not been run
        return ""
