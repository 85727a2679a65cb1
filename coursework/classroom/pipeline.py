"""From the submissions in a course folder to marks, feedback and the class report.

What needs nbgrader is imported late, so that a refusal comes at once, and marking starts at once.
"""

from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from coursework.classroom.assignment import Assignment, load_assignment
from coursework.classroom.batch import course_sandbox, mark_all
from coursework.classroom.course import Course
from coursework.classroom.intake.collect import Intake
from coursework.classroom.intake.records import move_submission, record_withdrawal
from coursework.classroom.intake.roster import Roster, read_roster
from coursework.classroom.intake.spreadsheets import csv_bytes, read_table
from coursework.classroom.marks import Row
from coursework.classroom.outputs.platform_sheets import read_sheet, remember_sheet
from coursework.classroom.sandbox.jobs import Sandbox
from coursework.classroom.submissions import Submission, read_submissions, upgrade_records
from coursework.support import InputError, quoted, require_int, usable_cores, write_file

if TYPE_CHECKING:
    from coursework.classroom.outputs.publish import Published


@dataclass(frozen=True)
class Options:
    source: Path | None = None  # a folder or zip to collect first
    roster: Path | None = None
    sheet: Path | None = None
    column: str | None = None
    student: str | None = None  # mark this one alone
    sandboxed: bool = True
    jobs: int | None = None


@dataclass(frozen=True)
class Summary:
    marked: int
    unchanged: int
    published: "Published"


@dataclass(frozen=True)
class Withdrawal:
    key: str
    folder: Path
    published: "Published"


def mark(course: Course, name: str, options: Options, warn: Callable[[str], None]) -> Summary:
    """Mark whatever has changed, and write every output afresh."""
    # All that can be refused is looked at before anything is changed.
    assignment = _released(course, name)
    jobs = usable_cores() if options.jobs is None else options.jobs
    require_int(jobs, "--jobs", minimum=1)
    if options.column and not options.sheet:
        raise InputError("--column names a column of the sheet. Give --sheet too.")
    sheet = options.sheet and read_sheet(options.sheet, name, options.column)
    roster = read_roster(options.roster) if options.roster else _remembered_roster(course)
    with closing(_sandbox(course, options, warn)) as sandbox:
        if options.source:
            Intake(course, name, options.source, warn, roster, assignment.answer_names).collect()
        if options.roster:
            write_file(course.marks("roster.csv"), csv_bytes(read_table(options.roster).rows))
        if sheet:
            remember_sheet(course, name, sheet)
        submissions = read_submissions(course, assignment, roster)
        chosen = _chosen(submissions, name, options.student)
        due = [submission for submission in chosen if not submission.is_marked]
        mark_all(course, assignment, due, sandbox, jobs)
    from coursework.classroom.outputs.publish import publish

    published = publish(course, assignment, submissions, roster, warn, chosen)
    return Summary(len(due), len(chosen) - len(due), published)


def current_rows(course: Course, name: str, warn: Callable[[str], None]) -> list[Row]:
    """Everyone's marks as they stand, with no code run."""
    published = _republish(course, _released(course, name), warn)
    return [row for row in published.rows if row.key and row.is_current]


def withdraw(course: Course, name: str, student: str, warn: Callable[[str], None]) -> Withdrawal:
    """Take one submission out of every output. Its files and marks go to withdrawn/."""
    from coursework.classroom.gradebook import open_book
    from coursework.classroom.release import draft, graded_cells

    assignment = _released(course, name)
    found = _chosen(read_submissions(course, assignment, _remembered_roster(course)), name, student)
    if len(found) > 1:
        keys = ", ".join(repr(each.record.key) for each in found)
        raise InputError(f"{quoted(student)} could be any of {keys}. Give one of those.")
    record = found[0].record
    with open_book(course, name, graded_cells(draft(course, assignment))) as book:
        marks = {question: asdict(mark) for question, mark in book.marks(record.key).items()}
        folder = record_withdrawal(course, name, record, marks)
        book.remove(record.key)
    move_submission(course, name, record.key, folder)
    return Withdrawal(record.key, folder, _republish(course, assignment, warn))


def _released(course: Course, name: str) -> Assignment:
    assignment = load_assignment(course, name)
    if not course.release(name).exists():
        raise InputError(f"{name} has not been released. Run `coursework class release {name}`.")
    upgrade_records(course, assignment)
    return assignment


def _republish(course: Course, assignment: Assignment, warn: Callable[[str], None]) -> "Published":
    from coursework.classroom.outputs.publish import publish

    roster = _remembered_roster(course)
    submissions = read_submissions(course, assignment, roster)
    marked = [each for each in submissions if each.is_marked]
    return publish(course, assignment, submissions, roster, warn, marked)


def _sandbox(course: Course, options: Options, warn: Callable[[str], None]) -> Sandbox:
    if not options.sandboxed:
        warn("There is no sandbox: the students' code can read and change all that you can.")
        return Sandbox()
    return course_sandbox(
        course, [path for path in (options.source, options.roster, options.sheet) if path]
    )


def _remembered_roster(course: Course) -> Roster:
    path = course.marks("roster.csv")
    return read_roster(path) if path.exists() else Roster()


def _chosen(submissions: list[Submission], name: str, student: str | None) -> list[Submission]:
    if not submissions:
        raise InputError(f"No one has handed in {name}. Give the folder or zip of submissions.")
    if student is None:
        return submissions
    chosen = [each for each in submissions if each.record.key == student]
    chosen = chosen or [each for each in submissions if each.answers_to(student)]
    if not chosen:
        raise InputError(f"No submission of {name} has the name or id {quoted(student)}.")
    return chosen
