"""Entering the results in the gradebook, and writing out what the gradebook then says."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from coursework.classroom.assignment import Assignment
from coursework.classroom.course import Course
from coursework.classroom.gradebook import Book, open_database
from coursework.classroom.intake.downloads import Sender
from coursework.classroom.intake.records import save_record
from coursework.classroom.intake.roster import Member
from coursework.classroom.intake.spreadsheets import csv_bytes
from coursework.classroom.marks import (
    DOUBTFUL,
    OUT_OF_DATE,
    MarkChange,
    Row,
    marks_table,
    write_grades,
)
from coursework.classroom.outputs.autograded import autograded
from coursework.classroom.outputs.pages import class_report, feedback_page
from coursework.classroom.release import draft, graded_cells, write_notebook
from coursework.classroom.student.tables import task_of
from coursework.classroom.submissions import Submission
from coursework.support import write_file

EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")  # for nbgrader's release_feedback


@dataclass(frozen=True)
class Published:
    rows: list[Row]
    moves: list[MarkChange]
    table: Path
    report: Path


def publish(
    course: Course,
    assignment: Assignment,
    submissions: Sequence[Submission],
    roster: Sequence[Member],
    warn: Callable[[str], None],
    chosen: Sequence[Submission],
) -> Published:
    """Write the table and the report for everyone, and the rest for the `chosen` submissions."""
    name = assignment.name
    notebook = draft(course, assignment)
    with open_database(course) as database:
        book = Book(database, name, graded_cells(notebook))
        for submission in chosen:
            book.enter(submission, course.submitted(name, submission.record.key).parent)
        book.commit()
        rows = _labelled([_row(book, submission) for submission in submissions])
        present = {submission.identity.member for submission in submissions}
        rows += [_missing(book, member) for member in roster if member not in present]

    by_key = {row.key: row for row in rows}
    for submission in chosen:
        key = submission.record.key
        save_record(course, name, submission.record)
        write_notebook(course.autograded(name, key), autograded(notebook, submission))
        write_file(course.feedback(name, key), feedback_page(name, by_key[key]))
        _copy_exchange_files(course, name, key)
    report = course.grades(f"{name}.html")
    write_file(report, class_report(name, rows, book.moves))
    table = csv_bytes(marks_table(list(book.points), rows))
    return Published(rows, book.moves, write_grades(course, f"{name}.csv", table, warn), report)


def _row(book: Book, submission: Submission) -> Row:
    record, identity = submission.record, submission.identity
    marks = book.marks(record.key)
    reviews = [f"{name} changed after a manual mark or comment" for name in record.changed]
    if record.entered != submission.fingerprint:
        reviews.append(OUT_OF_DATE)
    elif waiting := [n for n in marks if marks[n].score is None and n not in record.results]:
        reviews.append(f"to be marked by hand: {', '.join(waiting)}")
    doubts = [
        f"{DOUBTFUL}: {name}, as {result.doubt}"
        for name, result in record.results.items()
        if result.doubt and not marks[name].by_hand
    ]
    ids: tuple[str, ...] = () if identity.flags else (identity.id,)
    if identity.member:
        ids = (identity.member.id, identity.member.email.casefold())
    return Row(
        record.sender.name,
        record.sender,
        marks,
        flags=submission.flags,
        reviews=(*reviews, *doubts),
        key=record.key,
        ids=ids,
        note=record.note,
        penalty=book.penalty(record.key),
        results=record.results,
        answers=submission.answers,
        tasks={name: task_of(exercise) for name, exercise in submission.exercises.items()},
    )


def _labelled(rows: list[Row]) -> list[Row]:
    """The rows, with namesakes told apart by their number on the platform."""
    times = Counter(row.label for row in rows)
    return [
        replace(row, label=f"{row.label} ({row.sender.platform_id})")
        if times[row.label] > 1 and row.sender.platform_id
        else row
        for row in rows
    ]


def _missing(book: Book, member: Member) -> Row:
    return Row(member.name, Sender(member.name), book.marks(""), flags=("missing",))


def _copy_exchange_files(course: Course, name: str, key: str) -> None:
    for filename in EXCHANGE_FILES:
        source = course.submitted(name, key).with_name(filename)
        if source.is_file():
            for target in (course.autograded(name, key), course.feedback(name, key)):
                write_file(target.with_name(filename), source.read_bytes())
