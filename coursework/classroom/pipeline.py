"""The instructor's commands: from a download to marks, feedback and the class report.

What needs nbgrader is imported late, so that a refusal comes at once, and marking starts at once.
"""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from coursework.classroom.assignment import load_assignment
from coursework.classroom.batch import course_sandbox, mark_all
from coursework.classroom.course import Course
from coursework.classroom.intake.downloads import Warn
from coursework.classroom.intake.records import Archive
from coursework.classroom.intake.roster import Roster, read_roster, remembered_roster
from coursework.classroom.intake.spreadsheets import csv_bytes, read_table
from coursework.classroom.marks import Published, write_grades
from coursework.classroom.outputs import platform_sheets as sheets
from coursework.classroom.sandbox.jobs import Sandbox
from coursework.classroom.submissions import Submission, read_submissions
from coursework.support import InputError, quoted, require_int, usable_cores, write_file


@dataclass(frozen=True)
class Options:
    """The options of `coursework class grade`."""

    source: Path | None = None  # a folder or zip to collect first
    roster: Path | None = None
    sheet: Path | None = None
    column: str | None = None
    out_of: float | None = None
    student: str | None = None  # mark this one alone
    sandboxed: bool = True
    jobs: int | None = None


class Marking:
    """The marking of the released assignment `name`. Warnings for the instructor go to `warn`."""

    def __init__(self, course: Course, name: str, warn: Warn) -> None:
        self.course, self.name, self.warn = course, name, warn
        self.assignment = load_assignment(course, name)
        self.archive = Archive(course, name, self.assignment.answer_names)
        if not course.release(name).exists():
            raise InputError(
                f"{name} has not been released. Run `coursework class release {name}`."
            )

    def grade(self, options: Options) -> tuple[int, int]:
        """Mark whatever has changed. Return how many were marked, and how many were skipped."""
        # All that can be refused is looked at before anything is changed.
        jobs = usable_cores() if options.jobs is None else options.jobs
        require_int(jobs, "--jobs", minimum=1)
        if (options.column or options.out_of) and not options.sheet:
            raise InputError("--column and --out-of describe the sheet. Give --sheet too.")
        sheet = options.sheet and sheets.read_sheet(
            options.sheet, self.name, options.column, options.out_of
        )
        roster = read_roster(options.roster) if options.roster else remembered_roster(self.course)
        if not options.sandboxed:
            self.warn(
                "There is no sandbox: the students' code can read and change all that you can."
            )
        private = [path for path in (options.source, options.roster, options.sheet) if path]
        with closing(
            course_sandbox(self.course, private) if options.sandboxed else Sandbox()
        ) as sandbox:
            if options.source:
                self.archive.collect(options.source, roster, self.warn)
            if options.roster:
                write_file(
                    self.course.marks("roster.csv"), csv_bytes(read_table(options.roster).rows)
                )
            if sheet:
                sheets.remember_sheet(self.course, self.name, sheet)
            chosen = self._find(
                read_submissions(self.archive, self.assignment, roster), options.student
            )
            due = [submission for submission in chosen if not submission.is_marked]
            mark_all(self.course, self.assignment, due, sandbox, jobs)
        return len(due), len(chosen) - len(due)

    def publish(self, student: str | None = None) -> Published:
        """Write every output afresh, running no code. With a `student`, skip others' feedback."""
        from coursework.classroom.outputs.publish import publish

        roster = remembered_roster(self.course)
        given = list(sheets.remembered_sheets(self.course, self.name, self.warn))
        lines = Roster([line for sheet in given for line in sheet.lines.members])
        submissions = read_submissions(self.archive, self.assignment, roster, lines)
        chosen = submissions if student is None else self._find(submissions, student)
        marked = [each for each in chosen if each.record.fingerprint == each.fingerprint]
        rows, moves = publish(self.course, self.assignment, submissions, marked, roster, self.warn)
        filled = [
            sheets.write_sheet(self.course, self.name, each, rows, self.warn) for each in given
        ]
        return Published(rows, moves, filled)

    def withdraw(self, student: str) -> Path:
        """Take the submission of `student` out of the gradebook. Return its new folder."""
        from coursework.classroom.gradebook import open_book

        submissions = read_submissions(
            self.archive, self.assignment, remembered_roster(self.course)
        )
        record, *others = [each.record for each in self._find(submissions, student)]
        if others:
            keys = ", ".join(repr(each.key) for each in (record, *others))
            raise InputError(f"{quoted(student)} could be any of {keys}. Give one of those.")
        with open_book(self.course, self.name) as book:
            folder = self.archive.withdraw(record, book.marks(record.key))
            book.remove(record.key)
        return folder

    def export_written(self) -> Path:
        """Write the written answers to a workbook in grades/, and return its path."""
        from coursework.classroom.outputs.workbook import workbook_bytes

        data = workbook_bytes(self.name, self.publish().rows)
        return write_grades(self.course, f"{self.name}-written.xlsx", data, self.warn)

    def import_written(self, path: Path) -> list[str]:
        """Enter the workbook at `path`. Return why each new mark was refused, or "" if not."""
        from coursework.classroom.outputs.workbook import import_workbook

        return import_workbook(path, self.course, self.name, self.publish().rows)

    def _find(self, submissions: list[Submission], student: str | None) -> list[Submission]:
        """Return those `submissions` that have `student` as a name or id, or all if it is None."""
        if not submissions:
            raise InputError(
                f"No one has handed in {self.name}. Give the folder or zip of submissions."
            )
        found = [each for each in submissions if student in (None, each.record.key)]
        if found := found or [each for each in submissions if each.is_known_as(student or "")]:
            return found
        raise InputError(f"No submission of {self.name} has the name or id {quoted(student)}.")
