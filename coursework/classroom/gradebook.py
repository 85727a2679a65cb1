"""nbgrader's gradebook, which holds the marks that count: ours, and those given by hand."""

import logging
import os
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import nbformat
from nbgrader import api, preprocessors
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Load
from traitlets.config.loader import Config, PyFileConfigLoader

from coursework.classroom.course import Course, digest
from coursework.classroom.outputs.rows import Mark, Move
from coursework.classroom.release import Json, answer_id
from coursework.classroom.student.results import NOT_MARKED, PASSED
from coursework.classroom.submissions import Submission
from coursework.support import InputError

# nbgrader's own steps for a release, in its own order.
RELEASE_STEPS = (
    "LockCells ClearOutput CheckCellMetadata ComputeChecksums SaveCells "
    "ClearHiddenTests ClearMarkScheme ComputeChecksums"
)
QUIET = logging.Logger("coursework", logging.CRITICAL)


class Book:
    """One assignment's part of the gradebook."""

    def __init__(self, course: Course, name: str, gradebook: Any, config: Config) -> None:
        self.course, self.name, self.gradebook, self.config = course, name, gradebook, config
        self.directory = CourseDirectory(config=config, log=QUIET)
        self.moves: list[Move] = []

    def resources(self, key: str = ".") -> Json:
        """What nbgrader's preprocessors need to know."""
        names = {"assignment": self.name, "notebook": self.name, "student": key}
        return {"nbgrader": {**names, "db_url": self.directory.db_url}}

    def load(self, points: dict[str, float]) -> None:
        """Read what the gradebook has, which must be a release with these points."""
        try:
            self.notebook = self.gradebook.find_notebook(self.name, self.name)
            graded = self.notebook.grade_cells + self.notebook.task_cells
        except api.MissingEntry:
            graded = []
        if {cell.name: cell.max_score for cell in graded} != points:
            state = "has changed since its release" if graded else "has not been released"
            raise InputError(f"{self.name} {state}. Run `coursework class release {self.name}`.")
        self.points = points
        commented = self.notebook.solution_cells + self.notebook.task_cells
        self.cells = {cell.id: cell.name for cell in graded + commented}
        self.graded, self.commented = [c.id for c in graded], [c.id for c in commented]
        self.students = {key for (key,) in self.gradebook.db.query(api.Student.id)}
        entries = self._rows(api.SubmittedNotebook, "flagged", "late_submission_penalty")
        self.entries = {entry.assignment.student_id: entry for entry in entries}

    def _rows(self, table: Any, *columns: str) -> Any:
        # nbgrader's totals are subqueries, which would be run for every row.
        needed = Load(table).load_only(*(getattr(table, column) for column in columns))
        return self.gradebook.db.query(table).options(needed).filter_by(notebook=self.notebook)

    def enter(self, submission: Submission) -> None:
        """Put in the automatic marks. Manual marks and comments are never touched."""
        record = submission.record
        is_new = record.key not in self.entries
        entry = self._add(record.key) if is_new else self.entries[record.key]
        folder = self.course.submitted(self.name, record.key).parent
        entry.assignment.timestamp = self.directory.get_existing_timestamp(str(folder))
        shown = {name: digest(_answer_text(submission, name)) for name in self.points}
        shown[""] = digest(submission.flags)
        if submission.flags and shown[""] != record.shown.get(""):
            entry.flagged = True
        for name, grade, comment in self._marks(entry):
            score = self._automatic(submission, name)
            if score != grade.auto_score and (record.shown or grade.auto_score is not None):
                by_hand = grade.manual_score is not None
                self.moves.append(Move(record.key, name, grade.auto_score, score, by_hand))
            changed = record.shown.get(name, shown[name]) != shown[name]
            if changed and (grade.manual_score is not None or comment):
                grade.needs_manual_grade = True  # until someone presses Resolve in Formgrader
                record.changed = sorted({*record.changed, name})
            elif is_new or changed or score != grade.auto_score:
                grade.needs_manual_grade = score is None or name in record.changed
            if not grade.needs_manual_grade and name in record.changed:
                record.changed.remove(name)
            grade.auto_score = score
        record.shown, record.entered = shown, record.fingerprint

    def _automatic(self, submission: Submission, name: str) -> float | None:
        result = submission.record.results.get(name)
        if result is None or result.outcome == NOT_MARKED:
            return None
        return self.points[name] if result.outcome == PASSED else 0.0

    def _add(self, key: str) -> Any:
        # Gradebook.add_submission would commit, and reload the assignment, for each student.
        if key not in self.students:
            self.gradebook.db.add(api.Student(id=key))
        owner = api.SubmittedAssignment(assignment_id=self.notebook.assignment_id, student_id=key)
        entry = api.SubmittedNotebook(notebook_id=self.notebook.id, assignment=owner)
        entry.grades = [api.Grade(cell_id=cell) for cell in self.graded]
        entry.comments = [api.Comment(cell_id=cell) for cell in self.commented]
        self.gradebook.db.add(entry)
        self.entries[key] = entry
        return entry

    def _marks(self, entry: Any) -> Iterator[tuple[str, Any, str]]:
        grades = {self.cells[grade.cell_id]: grade for grade in entry.grades}
        comments = {self.cells[each.cell_id]: each.manual_comment for each in entry.comments}
        for name in self.points:
            yield name, grades[name], comments.get(answer_id(name)) or comments.get(name) or ""

    def commit(self) -> None:
        """Save, and let the instructor's nbgrader plug-in set the penalties for lateness."""
        self.gradebook.db.commit()
        for key, entry in self.entries.items():
            if entry.late_submission_penalty or entry.assignment.total_seconds_late:
                step = preprocessors.AssignLatePenalties(config=self.config, log=QUIET)
                step.preprocess(as_node({"cells": []}), self.resources(key))
                self.gradebook.db.expire(entry)

    def marks(self, key: str) -> dict[str, Mark]:
        if key not in self.entries:
            return {name: Mark(None, points) for name, points in self.points.items()}
        marks = {}
        for name, grade, comment in self._marks(self.entries[key]):
            by_hand = grade.manual_score is not None
            score = grade.manual_score if by_hand else grade.auto_score
            if grade.extra_credit:
                score = (score or 0) + grade.extra_credit
            marks[name] = Mark(score, self.points[name], by_hand, comment)
        return marks

    def penalty(self, key: str) -> float:
        return (key in self.entries and self.entries[key].late_submission_penalty) or 0


def _answer_text(submission: Submission, name: str) -> str:
    if name in submission.answers:
        return submission.answers[name].program
    return "\n".join(cell.source for cell in submission.cells if cell.grade_id == name)


@contextmanager
def open_book(course: Course, name: str) -> Iterator[Book]:
    """The gradebook that the course's nbgrader_config.py names."""
    # nbgrader runs `alembic` to make a gradebook, and the environment may not be activated.
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
    if scripts not in path.split(os.pathsep):
        os.environ["PATH"] = scripts + os.pathsep + path
    loader = PyFileConfigLoader("nbgrader_config.py", path=str(course.root))
    config = loader.load_config()
    directory = CourseDirectory(config=config, log=QUIET)
    try:
        with api.Gradebook(directory.db_url, directory.course_id) as gradebook:
            gradebook.db().expire_on_commit = False
            yield Book(course, name, gradebook, config)
    except OperationalError as error:
        raise InputError(f"The gradebook cannot be used: {error.orig}. Try again.") from None


def as_node(notebook: Json) -> Any:
    """A notebook in the form that nbgrader works on."""
    return nbformat.from_dict(notebook)  # type: ignore[no-untyped-call]


def register(course: Course, name: str, draft: Json) -> Json:
    """Enter a notebook's cells, and return it without the instructor's solutions."""
    notebook = as_node(draft)
    with open_book(course, name) as book:
        book.gradebook.update_or_create_assignment(name)
        resources = book.resources() | {"language": "python"}
        clearing = preprocessors.ClearSolutions(config=book.config, log=QUIET)
        try:
            for at, cell in enumerate(notebook.cells):
                if not cell.id.startswith("answer-"):  # those are starters already
                    clearing.preprocess_cell(cell, resources, at)
            for step in RELEASE_STEPS.split():
                preprocessor = getattr(preprocessors, step)(config=book.config, log=QUIET)
                notebook, resources = preprocessor.preprocess(notebook, resources)
        except (RuntimeError, nbformat.ValidationError) as error:
            raise InputError(f"nbgrader cannot release {name}: {error}.") from None
    return dict(notebook)
