"""What a released notebook carries, so that its checks work without the instructor's files."""

import base64
import json
import os
import re
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import coursework
from coursework import exercises
from coursework.classroom.student.notebook import ID_NAME, READY, SETUP_CALL, Notebook, plain_id
from coursework.classroom.student.questions import PosedQuestion, Question
from coursework.classroom.student.tables import ValueExercise, from_table, is_one_of_many, to_table
from coursework.exercises import Exercise, Report, cards, judge, observe
from coursework.exercises.judgement.compare import shown
from coursework.exercises.report import not_attempted
from coursework.support import InputError, quoted

FORMAT = 3  # format 1 had no files or deferred verdicts; format 2 had no pitfalls
MAX_UNPACKED = 100_000_000
ID_FIRST = f"This question depends on your id. Set `{ID_NAME}` at the top, and run that cell."


def pack(questions: Sequence[PosedQuestion], files: Iterable[str]) -> str:
    """Return the `questions`, and the names of the `files` that go with them, as one line."""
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
    data = {"format": FORMAT, "questions": packed, "files": list(files)}
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


def packed_in(notebook: Notebook) -> str:
    """Return the packed questions in `notebook`: the longest string in its call to `begin`."""
    for cell in notebook.cells:
        if call := SETUP_CALL.search(cell.source):
            strings = re.findall(r'"([^"]*)"', cell.source[call.start() :])
            return str(max(strings, key=len))
    raise InputError(
        "This notebook has no set-up cell, so it cannot be checked. If it is an assignment, copy "
        "that cell into it from a fresh download."
    )


def unpack(text: str) -> tuple[list[PosedQuestion], list[str]]:
    """Return the questions and the names of the files that `pack` made into `text`."""
    try:
        data = json.loads(zlib.decompressobj().decompress(base64.b64decode(text), MAX_UNPACKED))
    except (ValueError, zlib.error):
        raise InputError(
            "The set-up cell has been changed. Copy it again from a fresh copy of the assignment."
        ) from None
    if data.get("format") not in range(1, FORMAT + 1):
        raise InputError(
            f"This assignment has format {quoted(data.get('format'))}, and this version of "
            f"coursework reads up to format {FORMAT}. Upgrade coursework."
        )
    questions = [PosedQuestion(Question(from_table, **each)) for each in data["questions"]]
    return questions, data.get("files", [])


@dataclass(frozen=True)
class _Text:
    """Text that a notebook shows as Markdown."""

    markdown: str

    def __repr__(self) -> str:
        return self.markdown

    def _repr_markdown_(self) -> str:
        """Return the Markdown for a notebook to show."""
        return self.markdown


@dataclass(frozen=True, repr=False)
class Receipt(cards.Card):
    """What `check` says of an answer that only the marker can judge."""

    exercise: str
    message: str

    def text(self) -> str:
        """Return the receipt as plain text."""
        return f"{READY} · {self.exercise}\n{self.message}"

    def html(self) -> str:
        """Return the receipt as a blue card of HTML."""
        body = cards.paragraph(self.message)
        return cards.card(cards.BLUE, READY, self.exercise, body)


def begin(
    assignment: str, edition: str, typed_id: Callable[[], object], packed: str
) -> tuple[Callable[..., object], ...]:
    """Return `check`, `hint` and `task` for the `packed` questions of `assignment`.

    `typed_id` gives the id that chooses the variants. The marker reads `edition` from the source.
    """
    questions = {question.name: question for question in unpack(packed)[0]}

    def tool(own: Any, usual: Any, /, exercise: Any, *arguments: Any, **options: Any) -> object:
        """Apply `own` to the student's variant of a question, or `usual` to a lesson's exercise."""
        if isinstance(exercise, str) and exercise in questions:
            question, student_id = questions[exercise], _current_id(typed_id)
            if question.varies and not student_id:
                return _validated(_Text(ID_FIRST))
            return own(question.exercise(question.index_for(student_id)), *arguments, **options)
        if usual and _is_in_the_course(exercise):
            return usual(exercise, *arguments, **options)
        listed = ", ".join(map(repr, questions))
        raise InputError(f"{assignment} has no question {quoted(exercise)}. It has {listed}.")

    def task(exercise: Exercise) -> _Text:
        return _Text(f"For the id `{_current_id(typed_id)}`:\n\n{exercise.task}")

    check = partial(tool, _check, exercises.check)
    hint = partial(tool, exercises.hint, exercises.hint)
    # Students import these by habit, which must not take the questions away.
    vars(coursework).update(check=check, hint=hint)
    return check, hint, partial(tool, task, None)


def _is_in_the_course(exercise: Any) -> bool:
    """Return whether `exercise` is, or names, an exercise that `exercises.find` knows."""
    try:
        exercises.find(exercise)
    except InputError:
        return False
    return True


def _check(exercise: Exercise, answer: Any) -> object:
    """Check `answer` as far as a release can, and give a receipt where only the marker knows."""
    if isinstance(exercise, ValueExercise):
        if answer is ...:
            return _validated(not_attempted(exercise, "Put your answer in"))
        return Receipt(
            exercise.name,
            f"Your answer is `{shown(answer)}`. It is judged when you hand it in, by the value "
            f"that you last typed for `{exercise.answer_name}`. Write it out: do not compute it.",
        )
    if is_one_of_many(exercise):
        request = exercise.request()
        if judge(exercise, request, observe(request, answer)).passed:
            return Receipt(
                exercise.name,
                "It recurses, and gives a result for each input. More than one result can be "
                "right, so yours are judged when you hand it in. Test them yourself.",
            )
    return _validated(exercises.check(exercise, answer))


def _validated(reply: Report | _Text) -> Report | _Text:
    """Return `reply`. Under nbgrader's Validate, which sees only errors, raise if it is no pass."""
    if os.environ.get("NBGRADER_VALIDATING") and not (isinstance(reply, Report) and reply.passed):
        raise AssertionError(repr(reply))
    return reply


def _current_id(typed_id: Callable[[], object]) -> str:
    """Return the id that `typed_id` gives, or "" if it has not been set."""
    try:
        return plain_id(typed_id())
    except NameError:  # the cell that sets it has not been run
        return ""
