"""From the submissions in a course folder to marks, feedback and the class report."""

import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from coursework.classroom.assignment import load_assignment
from coursework.classroom.batch import course_sandbox, mark_all
from coursework.classroom.course import Course
from coursework.classroom.intake.collect import collect
from coursework.classroom.intake.roster import Member, read_roster
from coursework.classroom.marks import Row
from coursework.classroom.outputs.publish import Published, publish
from coursework.classroom.outputs.sheets import read_sheet, write_sheet
from coursework.classroom.sandbox.jobs import Sandbox
from coursework.classroom.submissions import Submission, read_submissions
from coursework.support import InputError, quoted, require_int, write_file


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
    published: Published
    sheet: Path | None


def mark(course: Course, name: str, options: Options, warn: Callable[[str], None]) -> Summary:
    """Mark whatever has changed, and write every output afresh."""
    # All that can be refused is looked at before anything is changed.
    assignment = load_assignment(course, name)
    if not course.release(name).exists():
        raise InputError(f"{name} has not been released. Run `coursework class release {name}`.")
    jobs = require_int(_cores() if options.jobs is None else options.jobs, "--jobs", minimum=1)
    sheet = options.sheet and read_sheet(options.sheet, name, options.column)
    with closing(_sandbox(course, options, warn)) as sandbox:
        roster = _roster(course, options.roster)
        if options.source:
            collect(course, name, options.source, warn)
        submissions = read_submissions(course, assignment, roster)
        chosen = _chosen(submissions, name, options.student)
        due = [submission for submission in chosen if not submission.is_marked]
        mark_all(course, assignment, due, sandbox, jobs)
    published = publish(course, assignment, submissions, roster, warn, chosen)
    filled = write_sheet(course, name, sheet, published.rows, warn) if sheet else None
    return Summary(len(due), len(chosen) - len(due), published, filled)


def current_rows(course: Course, name: str, warn: Callable[[str], None]) -> list[Row]:
    """Everyone's marks as they stand, with no code run."""
    assignment, roster = load_assignment(course, name), _roster(course, None)
    submissions = read_submissions(course, assignment, roster)
    marked = {each.record.key: each for each in submissions if each.is_marked}
    rows = publish(course, assignment, submissions, roster, warn, list(marked.values())).rows
    return [row for row in rows if row.key in marked]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _sandbox(course: Course, options: Options, warn: Callable[[str], None]) -> Sandbox:
    if not options.sandboxed:
        warn("There is no sandbox: the students' code can read and change all that you can.")
        return Sandbox()
    return course_sandbox(
        course, [path for path in (options.source, options.roster, options.sheet) if path]
    )


def _roster(course: Course, path: Path | None) -> list[Member]:
    """The roster that is given, which is then remembered, or else the one that was."""
    remembered = course.marks("roster.csv")
    if path is None:
        return read_roster(remembered) if remembered.exists() else []
    roster = read_roster(path)
    write_file(remembered, path.read_bytes())
    return roster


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
