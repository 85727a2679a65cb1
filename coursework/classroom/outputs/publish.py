"""Entering the results in the gradebook, and writing out what the gradebook then says."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from coursework.classroom.assignment import Assignment
from coursework.classroom.course import Course
from coursework.classroom.gradebook import Book, open_book
from coursework.classroom.intake.downloads import Sender
from coursework.classroom.intake.records import save_record
from coursework.classroom.intake.roster import Roster
from coursework.classroom.intake.spreadsheets import csv_bytes
from coursework.classroom.marks import MarkChange, Row, Work, marks_table, number, write_grades
from coursework.classroom.outputs.autograded import autograded
from coursework.classroom.outputs.pages import class_report, feedback_page
from coursework.classroom.outputs.platform_sheets import FilledSheet, remembered_sheets, write_sheet
from coursework.classroom.outputs.written import written_questions
from coursework.classroom.release import draft, graded_cells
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
    sheets: list[FilledSheet]


def publish(
    course: Course,
    assignment: Assignment,
    submissions: Sequence[Submission],
    roster: Roster,
    warn: Callable[[str], None],
    chosen: Sequence[Submission],
) -> Published:
    """Write the files of grades/ for everyone, and the rest for the `chosen` submissions."""
    name = assignment.name
    notebook = draft(course, assignment)
    written = written_questions(json.loads(course.release(name).read_bytes()))
    with open_book(course, name, graded_cells(notebook)) as book:
        for submission in chosen:
            book.enter(submission, course.submitted(name, submission.record.key).parent)
        book.commit()
        rows = [_row(book, submission, written) for submission in submissions]
        rows = _labelled(rows + _missing(book, roster, submissions))

    by_key = {row.key: row for row in rows}
    for submission in chosen:
        key = submission.record.key
        save_record(course, name, submission.record)
        shown = autograded(notebook, submission, by_key[key])
        write_file(course.autograded(name, key), json.dumps(shown))
        write_file(course.feedback(name, key), feedback_page(name, by_key[key]))
        _copy_exchange_files(course, name, key)
    report = course.grades(f"{name}.html")
    write_file(report, class_report(name, rows, book.moves))
    table = csv_bytes(marks_table(list(book.points), rows))
    sheets = [
        write_sheet(course, name, sheet, rows, warn)
        for sheet in remembered_sheets(course, name, warn)
    ]
    path = write_grades(course, f"{name}.csv", table, warn)
    return Published(rows, book.moves, path, report, sheets)


def _row(book: Book, submission: Submission, written: dict[str, Work]) -> Row:
    record, identity = submission.record, submission.identity
    marks = book.marks(record.key)
    row = Row(
        submission.member.name if submission.member else record.sender.name,
        record.sender,
        marks,
        flags=submission.flags([name for name, mark in marks.items() if not mark.by_hand]),
        key=record.key,
        is_current=record.entered == submission.fingerprint,
        ids=tuple(member.ids for member in identity.members),
        roster_id=identity.roster_id,
        typed_id="" if identity.flags else identity.id,
        note=f"{record.note} {record.passed_over}".strip(),
        penalty=book.penalty(record.key),
        results=record.results,
        work=_work(submission, written),
    )
    return replace(row, reviews=tuple(_reviews(row, record.changed)))


def _work(submission: Submission, written: dict[str, Work]) -> dict[str, Work]:
    tasks = {name: task_of(exercise) for name, exercise in submission.exercises.items()}
    work = {
        name: Work(name, tasks.get(name, ""), answer.program)
        for name, answer in submission.answers.items()
    }
    for name, question in written.items():
        is_shown = question.answer is not None and not submission.reading.problem
        work[name] = replace(question, answer=submission.answer_text(name) if is_shown else None)
    return work


def _reviews(row: Row, changed: Sequence[str]) -> Iterator[str]:
    for name in changed:
        yield f"{row.title(name)} changed after a manual mark or comment"
    unmarked = [name for name, mark in row.marks.items() if mark.score is None]
    if not row.is_current:
        yield "not marked in its present form"
    elif waiting := [row.title(name) for name in unmarked if name not in row.results]:
        yield f"to be marked by hand: {', '.join(waiting)}"
    for name, mark in row.marks.items():
        if row.is_in_doubt(name):
            yield f"doubtful: {name}, as {row.results[name].doubt}"
        if mark.is_too_high:
            given = number((mark.score or 0) - mark.extra_credit)
            yield f"above its points: {row.title(name)} has {given} out of {number(mark.points)}"


def _labelled(rows: list[Row]) -> list[Row]:
    """The rows, with namesakes and anonymous students told apart by their platform's number."""
    times = Counter(row.label for row in rows)
    return [
        replace(row, label=f"{row.label} ({row.sender.platform_id})")
        if (times[row.label] > 1 or row.sender.is_anonymous) and row.sender.platform_id
        else row
        for row in rows
    ]


def _missing(book: Book, roster: Roster, submissions: Sequence[Submission]) -> list[Row]:
    present = {member for each in submissions for member in each.identity.members}
    usual = roster.id_column({each.reading.typed_id for each in submissions} - {""})
    marks = book.marks("")
    return [
        Row(each.name, Sender(each.name), marks, ("missing",), roster_id=each.written_id(usual))
        for each in roster.members
        if each not in present
    ]


def _copy_exchange_files(course: Course, name: str, key: str) -> None:
    for filename in EXCHANGE_FILES:
        source = course.submitted(name, key).with_name(filename)
        if source.is_file():
            for target in (course.autograded(name, key), course.feedback(name, key)):
                write_file(target.with_name(filename), source.read_bytes())
