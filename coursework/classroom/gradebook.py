"""nbgrader's gradebook, which holds the marks that count: ours, and those given by hand."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from nbgrader import api, dbutil, preprocessors
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import NullPool, create_engine, inspect
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import selectinload
from traitlets.config.loader import PyFileConfigLoader

from coursework.classroom.course import Course, digest
from coursework.classroom.intake.people import UNSAFE
from coursework.classroom.intake.records import Record
from coursework.classroom.marks import Mark, MarkChange
from coursework.classroom.student.notebook import Json, answer_id
from coursework.classroom.submissions import Submission
from coursework.support import InputError

# nbgrader's own steps for a release, in its own order.
RELEASE_STEPS = (
    "LockCells ClearOutput CheckCellMetadata ComputeChecksums SaveCells "
    "ClearHiddenTests ClearMarkScheme ComputeChecksums"
)
MAX_NAME = 128  # the width of nbgrader's column
QUIET = logging.Logger("coursework", logging.CRITICAL)


class Book:
    """One assignment's part of the gradebook, which must be a release with these `points`."""

    def __init__(self, gradebook: Any, directory: Any, name: str, points: dict[str, float]) -> None:
        self.name, self.points = name, points
        self.moves: list[MarkChange] = []
        self._gradebook, self._directory, self._session = gradebook, directory, gradebook.db()
        try:
            self._notebook = gradebook.find_notebook(name, name)
        except api.MissingEntry:
            raise _not_released(name, "is not in the gradebook") from None
        self._graded = self._notebook.grade_cells + self._notebook.task_cells
        self._commented = self._notebook.solution_cells + self._notebook.task_cells
        if {cell.name: cell.max_score for cell in self._graded} != points:
            raise _not_released(name, "has changed since its release")
        self._names = {cell.id: cell.name for cell in self._graded + self._commented}
        self._students = {student.id: student for student in self._session.query(api.Student)}
        # Loaded one student at a time, the grades would cost a scan of their whole table for each.
        kind = api.SubmittedNotebook
        parts = map(selectinload, (kind.assignment, kind.grades, kind.comments))
        entries = self._session.query(kind).filter_by(notebook_id=self._notebook.id).options(*parts)
        self._entries = {entry.assignment.student_id: entry for entry in entries}

    def enter(self, submission: Submission, folder: Path) -> None:
        """Put in the automatic marks. Manual marks and comments are never touched."""
        record = submission.record
        entry = self._entries.get(record.key) or self._add(record.key)
        self._name_student(submission)
        entry.assignment.timestamp = self._directory.get_existing_timestamp(str(folder))
        has_doubts = any(result.doubt for result in record.results.values())
        if (submission.flags() or has_doubts) and record.entered != record.fingerprint:
            entry.flagged = True
        for name, grade, comment in self._marks(entry):
            self._enter_grade(record, name, grade)
            answer = digest(submission.answer_text(name))
            has_changed = record.shown.get(name, answer) != answer
            if has_changed and (grade.manual_score is not None or comment):
                grade.needs_manual_grade = True  # until someone presses Resolve in Formgrader
                record.changed = sorted({*record.changed, name})
            record.shown[name] = answer
        record.entered = record.fingerprint

    def _name_student(self, submission: Submission) -> None:
        """Give Formgrader the best name that is known, unless the instructor has typed one."""
        record, member = submission.record, submission.member
        student = self._students[record.key]
        from_file = last_and_first(record.sender.name)
        if (student.last_name, student.first_name) in ((None, None), from_file):
            best = last_and_first(member.name) if member else from_file
            student.last_name, student.first_name = best

    def _enter_grade(self, record: Record, name: str, grade: Any) -> None:
        if name in record.changed and not grade.needs_manual_grade:
            record.changed.remove(name)
        result = record.results.get(name)
        score = result.score(self.points[name]) if result else None
        by_hand = grade.manual_score is not None
        if score != grade.auto_score and (record.entered or grade.auto_score is not None):
            self.moves.append(MarkChange(record.key, name, grade.auto_score, score, by_hand))
        grade.auto_score = score
        is_open = score is None or bool(result and result.doubt)
        grade.needs_manual_grade = (is_open and not by_hand) or name in record.changed

    def remove(self, key: str) -> None:
        if self._entries.pop(key, None):
            self._gradebook.remove_submission(self.name, key)

    def _add(self, key: str) -> Any:
        # Gradebook.add_submission would commit, and reload the assignment, for each student.
        if key not in self._students:
            self._students[key] = api.Student(id=key)
            self._session.add(self._students[key])
        owner = api.SubmittedAssignment(assignment_id=self._notebook.assignment_id, student_id=key)
        entry = api.SubmittedNotebook(notebook_id=self._notebook.id, assignment=owner)
        entry.grades = [api.Grade(cell_id=cell.id) for cell in self._graded]
        entry.comments = [api.Comment(cell_id=cell.id) for cell in self._commented]
        self._session.add(entry)
        self._entries[key] = entry
        return entry

    def _marks(self, entry: Any) -> Iterator[tuple[str, Any, str]]:
        """Each question's name, its grade, and the instructor's comment."""
        grades = {self._names[grade.cell_id]: grade for grade in entry.grades}
        comments = {self._names[each.cell_id]: each.manual_comment for each in entry.comments}
        for name in self.points:
            yield name, grades[name], comments.get(answer_id(name)) or comments.get(name) or ""

    def commit(self) -> None:
        """Save, and let the instructor's nbgrader plug-in set the penalties for lateness."""
        self._session.commit()
        # nbgrader's own step would open the gradebook again for each student.
        step = preprocessors.AssignLatePenalties(config=self._directory.config, log=QUIET)
        step.init_plugin()
        for key, entry in self._entries.items():
            penalty = None
            if seconds := entry.assignment.total_seconds_late:
                penalty = step.plugin_inst.late_submission_penalty(key, entry.score, seconds)
            entry.late_submission_penalty = penalty and min(max(penalty, 0), entry.score)
        self._session.commit()

    def marks(self, key: str) -> dict[str, Mark]:
        if key not in self._entries:
            return {name: Mark(None, points) for name, points in self.points.items()}
        marks = {}
        for name, grade, comment in self._marks(self._entries[key]):
            by_hand = grade.manual_score is not None
            score = grade.manual_score if by_hand else grade.auto_score
            extra = grade.extra_credit or 0
            total = None if score is None else score + extra
            marks[name] = Mark(total, self.points[name], by_hand, comment, extra)
        return marks

    def penalty(self, key: str) -> float:
        return (key in self._entries and self._entries[key].late_submission_penalty) or 0


def last_and_first(name: str) -> tuple[str, str]:
    """A name in the two parts that Formgrader shows, without what it would take for markup.

    >>> last_and_first("Ada King Lovelace"), last_and_first("Lovelace, Ada"), last_and_first("<b>")
    (('Lovelace', 'Ada King'), ('Lovelace', 'Ada'), ('_b_', ''))
    """
    name = UNSAFE.sub("_", name[:MAX_NAME])
    if "," in name:
        last, _, first = name.partition(",")
    else:
        first, _, last = name.rpartition(" ")
    return last.strip(), first.strip()


def _not_released(name: str, state: str) -> InputError:
    return InputError(f"{name} {state}. Run `coursework class release {name}`.")


@contextmanager
def open_book(course: Course, name: str, points: dict[str, float]) -> Iterator[Book]:
    with _open_gradebook(course) as (gradebook, directory):
        yield Book(gradebook, directory, name, points)


@contextmanager
def _open_gradebook(course: Course) -> Iterator[tuple[Any, Any]]:
    """The gradebook that the course's nbgrader_config.py names, and the settings of that file."""
    config = PyFileConfigLoader("nbgrader_config.py", path=str(course.root)).load_config()
    directory = CourseDirectory(config=config, log=QUIET)
    try:
        _stamp_if_new(directory.db_url)
        with api.Gradebook(directory.db_url, directory.course_id) as gradebook:
            gradebook.db().expire_on_commit = False
            yield gradebook, directory
    except OperationalError as error:
        raise InputError(f"The gradebook cannot be used: {error.orig}. Try again.") from None


def _stamp_if_new(url: str) -> None:
    """Give a new database its schema's version. nbgrader would run a program, for seconds."""
    with create_engine(url, poolclass=NullPool).begin() as connection:
        if not inspect(connection).get_table_names():
            from alembic.migration import MigrationContext
            from alembic.script import ScriptDirectory

            MigrationContext.configure(connection).stamp(
                ScriptDirectory(dbutil.ALEMBIC_DIR), "head"
            )


def as_node(notebook: Json) -> Any:
    """A notebook in the form that nbgrader works on."""
    return nbformat.from_dict(notebook)  # type: ignore[no-untyped-call]


def register(course: Course, name: str, draft: Json) -> Json:
    """Enter a notebook's cells, and return it without the instructor's solutions."""
    notebook = as_node(draft)
    with _open_gradebook(course) as (gradebook, directory):
        gradebook.update_or_create_assignment(name)
        names = {"assignment": name, "notebook": name, "db_url": directory.db_url}
        resources = {"nbgrader": names, "language": "python"}
        clearing = preprocessors.ClearSolutions(config=directory.config, log=QUIET)
        try:
            for at, cell in enumerate(notebook.cells):
                if not cell.id.startswith("answer-"):  # those are starters already
                    clearing.preprocess_cell(cell, resources, at)
            for step in RELEASE_STEPS.split():
                preprocessor = getattr(preprocessors, step)(config=directory.config, log=QUIET)
                notebook, resources = preprocessor.preprocess(notebook, resources)
        except (RuntimeError, nbformat.ValidationError) as error:
            raise InputError(f"nbgrader cannot release {name}: {error}.") from None
    return dict(notebook)
