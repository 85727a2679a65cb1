"""An assignment as printed papers, each with its own variants, and a key to them all."""

import json
from collections.abc import Iterator
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from coursework.classroom.assignment import Assignment
from coursework.classroom.course import Course
from coursework.classroom.outputs.pages import templates
from coursework.classroom.outputs.written import written_questions
from coursework.classroom.release import draft, graded_cells
from coursework.classroom.student.questions import PosedQuestion
from coursework.classroom.student.tables import ValueExercise, task_of
from coursework.exercises import PredictTrace
from coursework.exercises.judgement.prediction import key_of
from coursework.support import InputError, require_int, write_file

LINES_FOR_A_VALUE, LINES_FOR_CODE = 1, 10


class PrintedQuestion(NamedTuple):
    points: float
    task: str  # Markdown, as is the key
    key: str
    lines: int  # to write on


def write_papers(course: Course, assignment: Assignment, versions: int) -> tuple[Path, Path]:
    """Write this many `versions` of `assignment` to print, and their key. Return the two paths."""
    letters = ascii_uppercase[: require_int(versions, "--versions", minimum=1, limit=26)]
    written = list(_written(course, assignment))
    papers = {
        letter: [*(_printed(question, index) for question in assignment.questions), *written]
        for index, letter in enumerate(letters)
    }
    folder, template = course.root / "papers", templates().get_template("paper.html")
    paths = folder / f"{assignment.name}.html", folder / f"{assignment.name}-key.html"
    for path, is_key in zip(paths, (False, True), strict=True):
        write_file(path, template.render(name=assignment.name, papers=papers, is_key=is_key))
    return paths


def _printed(question: PosedQuestion, version: int) -> PrintedQuestion:
    """Return `question` as it stands on the paper numbered `version`, from 0."""
    index = version % max(len(question.variants), 1)
    exercise = question.exercise(index)
    task = task_of(exercise)
    if isinstance(exercise, ValueExercise) and (quiz := exercise.quiz):
        letters = [option.letter for option in quiz.choices if option.is_right]
        wanted = "the letter of one option" if letters else quiz.reader.wanted
        task = task.rpartition("\n\n")[0] + f"\n\nWrite down {wanted}."  # and not a variable
        key = " or ".join(letters) or quiz.reader.written()
    elif isinstance(exercise, PredictTrace):
        answer = key_of(exercise)
        key = answer if exercise.ask == "printed" else repr(answer)
    else:
        key = question.model_answer(index) or "# This question has no model_answer."
        task += f"\n\n{_fenced(exercise.starter)}"
        return PrintedQuestion(question.points, task, _fenced(key), LINES_FOR_CODE)
    return PrintedQuestion(question.points, task, _fenced(key), LINES_FOR_A_VALUE)


def _written(course: Course, assignment: Assignment) -> Iterator[PrintedQuestion]:
    """Yield the written questions. They are taken from the release, which has no solutions."""
    source, path = draft(course, assignment), course.release(assignment.name)
    if not written_questions(source):
        return
    if not path.exists() or path.stat().st_mtime < course.source(assignment.name).stat().st_mtime:
        raise InputError(
            f"{assignment.name} has written questions, which are printed from its release. "
            f"First run `coursework class release {assignment.name}`."
        )
    models = {
        cell["metadata"].get("nbgrader", {}).get("grade_id"): cell["source"]
        for cell in source["cells"]
    }
    release = json.loads(path.read_bytes())
    for name, work in written_questions(release).items():
        key = _fenced(models[name]) if work.is_code else models[name]
        yield PrintedQuestion(graded_cells(release)[name], work.task, key, LINES_FOR_CODE)


def _fenced(code: str) -> str:
    return f"```\n{code.strip()}\n```"
