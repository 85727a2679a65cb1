"""nbgrader's gradebook, which holds the marks that count: ours, and those given by hand."""

import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import nbformat
from nbgrader import api, dbutil, preprocessors
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import NullPool, create_engine, inspect
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import selectinload
from traitlets.config.loader import PyFileConfigLoader

from coursework.classroom.course import Course
from coursework.classroom.intake.downloads import File
from coursework.classroom.intake.records import UNSAFE
from coursework.classroom.marks import Mark, number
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
    """The gradebook's entries for the assignment `name`.

    If `points` is given, refuse a release whose questions have other points.
    """

    def __init__(
        self, gradebook: Any, directory: Any, name: str, points: dict[str, float] | None
    ) -> None:
        self._gradebook, self._directory, self._session = gradebook, directory, gradebook.db()
        advice = f"Run `coursework class release {name}`."
        try:
            self._notebook = gradebook.find_notebook(name, name)
        except api.MissingEntry:
            raise InputError(f"{name} is not in the gradebook. {advice}") from None
        self._graded = self._notebook.grade_cells + self._notebook.task_cells
        self._commented = self._notebook.solution_cells + self._notebook.task_cells
        released = {cell.name: cell.max_score for cell in self._graded}
        if points not in (None, released):
            raise InputError(f"{name} has changed since its release. {advice}")
        self.points = points or released
        self._names = {cell.id: cell.name for cell in self._graded + self._commented}
        self._students = {student.id: student for student in self._session.query(api.Student)}
        # Loaded one student at a time, the grades would cost a scan of their whole table for each.
        kind = api.SubmittedNotebook
        parts = map(selectinload, (kind.assignment, kind.grades, kind.comments))
        entries = self._session.query(kind).filter_by(notebook_id=self._notebook.id).options(*parts)
        self._entries = {entry.assignment.student_id: entry for entry in entries}

    def enter(self, submission: Submission) -> Iterator[str]:
        """Enter the automatic marks of `submission`, and yield a line for each that moves.

        Manual marks and comments are never touched.
        """
        record, key = submission.record, submission.record.key
        entry = self._entries.get(key) or self._add(key)
        self._name_student(submission)
        folder = submission.archive.course.submitted(self._notebook.name, key).parent
        entry.assignment.timestamp = self._directory.get_existing_timestamp(str(folder))
        has_doubts = record.disagreement or any(each.doubt for each in record.results.values())
        if (submission.flags(self.points) or has_doubts) and record.entered != record.fingerprint:
            entry.flagged = True
        self._notice_changed_answers(submission)
        for name, grade, _ in self._marks(key):
            result, by_hand = record.results.get(name), grade.manual_score is not None
            score = result.score(self.points[name]) if result else None
            if score != grade.auto_score and (record.entered or grade.auto_score is not None):
                move = " -> ".join(number(each) or "no mark" for each in (grade.auto_score, score))
                yield f"{key}, {name}: {move}{' (the manual mark still counts)' * by_hand}"
            is_open = not by_hand and (score is None or bool(result and result.doubt))
            grade.auto_score, grade.needs_manual_grade = score, is_open or name in record.changed
        record.entered = record.fingerprint

    def _notice_changed_answers(self, submission: Submission) -> None:
        """Note which manual marks and comments were given to other answers than `submission` has.

        Such a mark is not final until someone presses Resolve in Formgrader. A comment has no such
        button, so it is only pointed out, until it is edited.
        """
        record, changed, old_comments = submission.record, [], {}
        earlier = replace(submission, file=File("", record.shown)) if record.entered else submission
        record.shown = "" if submission.file.problem else submission.file.digest
        for name, grade, comment in self._marks(record.key):
            is_new = earlier.file.digest != record.shown and (
                earlier.answer_text(name) != submission.answer_text(name)
            )
            is_unresolved = name in record.changed and grade.needs_manual_grade
            text = comment and comment.manual_comment
            if grade.manual_score is not None and (is_new or is_unresolved):
                changed.append(name)
            elif (
                text
                and grade.manual_score is None
                and (is_new or is_unresolved or record.old_comments.get(name) == text)
            ):
                old_comments[name] = text
        record.changed, record.old_comments = changed, old_comments

    def _name_student(self, submission: Submission) -> None:
        """Give Formgrader the best name for `submission`, unless the instructor has typed one."""
        student = self._students[submission.record.key]
        from_file = last_and_first(submission.record.sender.name)
        if (student.last_name, student.first_name) in ((None, None), from_file):
            student.last_name, student.first_name = last_and_first(submission.name)

    def mark_by_hand(self, key: str, question: str, score: float | None, text: str) -> None:
        """Give the student `key` a `score` for `question` unless None, and the comment `text`
        unless empty.
        """
        grade, comment = next(each for name, *each in self._marks(key) if name == question)
        if score is not None:
            grade.manual_score, grade.needs_manual_grade = score, False
        if text and comment:
            comment.manual_comment = text

    def remove(self, key: str) -> None:
        """Delete the submission of the student `key`, with its marks and comments."""
        if self._entries.pop(key, None):
            self._gradebook.remove_submission(self._notebook.name, key)

    def _add(self, key: str) -> Any:
        """Add and return an entry with no marks, for the student `key`."""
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

    def _marks(self, key: str) -> list[tuple[str, Any, Any]]:
        """Return each question's name, with nbgrader's grade and comment for the student `key`."""
        grades = {self._names[each.cell_id]: each for each in self._entries[key].grades}
        comments = {self._names[each.cell_id]: each for each in self._entries[key].comments}
        return [
            (name, grades[name], comments.get(answer_id(name)) or comments.get(name))
            for name in self.points
        ]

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

    def marks(self, key: str, changed: Collection[str] = ()) -> dict[str, Mark]:
        """Return the marks that count for the student `key`, who has `changed` some answers."""
        marks = {name: Mark(None, points) for name, points in self.points.items()}
        for name, grade, comment in self._marks(key) if key in self._entries else ():
            by_hand, extra = grade.manual_score is not None, grade.extra_credit or 0
            score = grade.manual_score if by_hand else grade.auto_score
            total = None if score is None else score + extra
            text = (comment and comment.manual_comment) or ""
            is_open = grade.needs_manual_grade and (name in changed or not by_hand)
            marks[name] = Mark(total, self.points[name], by_hand, text, extra, is_open)
        return marks

    def penalty(self, key: str) -> float:
        """Return the points that the student `key` loses for lateness."""
        return (key in self._entries and self._entries[key].late_submission_penalty) or 0


def last_and_first(name: str) -> tuple[str, str]:
    """Return `name` in the two parts that Formgrader shows, less what it would take for markup.

    >>> last_and_first("Ada King Lovelace"), last_and_first("Lovelace, Ada"), last_and_first("<b>")
    (('Lovelace', 'Ada King'), ('Lovelace', 'Ada'), ('_b_', ''))
    """
    name = UNSAFE.sub("_", name[:MAX_NAME])
    if "," in name:
        last, _, first = name.partition(",")
    else:
        first, _, last = name.rpartition(" ")
    return last.strip(), first.strip()


@contextmanager
def open_book(course: Course, name: str, points: dict[str, float] | None = None) -> Iterator[Book]:
    """Yield the part of the gradebook of `course` that has the assignment `name`.

    If `points` is given, raise an error unless it matches each question's released points.
    """
    with _open_gradebook(course) as (gradebook, directory):
        yield Book(gradebook, directory, name, points)


@contextmanager
def _open_gradebook(course: Course) -> Iterator[tuple[Any, Any]]:
    """Yield the gradebook that the course's nbgrader_config.py names, and that file's settings."""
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
    """Write the schema's version into the database at `url` if it is new, which nbgrader does
    slowly.
    """
    with create_engine(url, poolclass=NullPool).begin() as connection:
        if not inspect(connection).get_table_names():
            from alembic.migration import MigrationContext
            from alembic.script import ScriptDirectory

            MigrationContext.configure(connection).stamp(
                ScriptDirectory(dbutil.ALEMBIC_DIR), "head"
            )


def as_node(notebook: Json) -> Any:
    """Return `notebook` in the form that nbgrader works on."""
    return nbformat.from_dict(notebook)


def register(course: Course, name: str, draft: Json) -> Json:
    """Enter the cells of `draft` as the assignment `name`, and return it without its solutions."""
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
