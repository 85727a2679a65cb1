"""An assignment as printed papers, each with its own variants, and a key to them all."""

import json
from collections.abc import Iterator
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from coursework.classroom.assignment import load_released
from coursework.classroom.course import Course
from coursework.classroom.outputs.pages import render
from coursework.classroom.outputs.written import introduction, written_questions
from coursework.classroom.release import draft, graded_cells
from coursework.classroom.student.notebook import Json
from coursework.classroom.student.questions import PosedQuestion
from coursework.classroom.student.tables import ValueExercise, task_of
from coursework.exercises import PredictTrace
from coursework.exercises.judgement.prediction import key_of
from coursework.support import InputError, require_int, write_file

LINES_FOR_A_VALUE, LINES_FOR_PROSE, LINES_FOR_CODE = 2, 10, 16


class PrintedQuestion(NamedTuple):
    """A question on paper: its points, its text, its answer, and how many blank lines to leave."""

    points: float
    task: str  # Markdown, as is the key
    key: str
    lines: int  # to write on


def write_papers(course: Course, name: str, versions: int) -> tuple[Path, Path]:
    """Write this many `versions` of the assignment `name`, and their key. Return the two paths."""
    letters = ascii_uppercase[: require_int(versions, "--versions", minimum=1, limit=26)]
    # The instructor's own text is printed from the release, which has no solutions.
    assignment, released = load_released(course, name), course.release(name)
    if released.stat().st_mtime < course.source(name).stat().st_mtime:
        raise InputError(f"{name} has changed. First run `coursework class release {name}`.")
    release = json.loads(released.read_bytes())
    written = list(_written(draft(course, assignment), release))
    papers = {
        letter: [*(_printed(question, index) for question in assignment.questions), *written]
        for index, letter in enumerate(letters)
    }
    paths = course.root / "papers" / f"{name}.html", course.root / "papers" / f"{name}-key.html"
    page = {"name": name, "papers": papers, "introduction": introduction(release)}
    for path, is_key in zip(paths, (False, True), strict=True):
        write_file(path, render("paper.html", **page, is_key=is_key))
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
        rule = " Use recursion." * getattr(exercise, "recursive", False)
        task += f"\n\nWrite your answer below.{rule}\n\n{_fenced(exercise.starter)}"
        return PrintedQuestion(question.points, task, _fenced(key), LINES_FOR_CODE)
    return PrintedQuestion(question.points, task, _fenced(key), LINES_FOR_A_VALUE)


def _written(source: Json, release: Json) -> Iterator[PrintedQuestion]:
    """Yield the written questions of `release`, each with its model answer from `source`."""
    models = {
        cell["metadata"].get("nbgrader", {}).get("grade_id"): cell["source"]
        for cell in source["cells"]
    }
    for name, work in written_questions(release).items():
        key = _fenced(models[name]) if work.is_code else models[name]
        yield PrintedQuestion(graded_cells(release)[name], work.task, key, LINES_FOR_PROSE)


def _fenced(code: str) -> str:
    """Return `code` as a block of Markdown."""
    return f"```\n{code.strip()}\n```"
