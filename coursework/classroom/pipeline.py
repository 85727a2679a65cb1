"""The instructor's commands: from a download to marks, feedback and the class report.

What needs nbgrader is imported late, so that a refusal comes at once, and marking starts at once.
"""

import compileall
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from functools import cache
from importlib import import_module
from pathlib import Path

from coursework.classroom.assignment import Assignment, hidden_seed, load_released
from coursework.classroom.course import Course
from coursework.classroom.intake.downloads import Warn
from coursework.classroom.intake.records import Archive
from coursework.classroom.intake.roster import Roster, read_roster, remembered_roster
from coursework.classroom.intake.spreadsheets import csv_bytes, read_table
from coursework.classroom.marks import Published, write_grades
from coursework.classroom.outputs import platform_sheets as sheets
from coursework.classroom.sandbox.isolation import PACKAGE, SandboxError
from coursework.classroom.sandbox.jobs import Sandbox, proven_sandbox
from coursework.classroom.student.examiner import examine
from coursework.classroom.student.questions import PosedQuestion
from coursework.classroom.student.results import NOT_MARKED, Result
from coursework.classroom.student.verdicts import Scheme
from coursework.classroom.submissions import Submission, read_submissions
from coursework.support import (
    InputError,
    quoted,
    require_int,
    usable_cores,
    with_progress,
    write_file,
)


class Marking:
    """The marking of the released assignment `name`. Warnings for the instructor go to `warn`."""

    def __init__(self, course: Course, name: str, warn: Warn) -> None:
        self.course, self.name, self.warn = course, name, warn
        self.assignment = load_released(course, name)
        self.archive = Archive(course, name, self.assignment.answer_names)

    def grade(
        self,
        source: Path | None = None,
        *,
        roster: Path | None = None,
        sheet: Path | None = None,
        column: str | None = None,
        out_of: float | None = None,
        student: str | None = None,
        sandboxed: bool = True,
        jobs: int | None = None,
    ) -> tuple[int, int]:
        """Collect the download `source`, and mark whatever has changed.

        The other arguments are the options of `coursework class grade`. Return how many
        submissions were marked, and how many were skipped.
        """
        # All that can be refused is looked at before anything is changed.
        jobs = require_int(usable_cores() if jobs is None else jobs, "--jobs", minimum=1)
        if (column or out_of) and not sheet:
            raise InputError("--column and --out-of describe the sheet. Give --sheet too.")
        to_fill = sheet and sheets.read_sheet(sheet, self.name, column, out_of)
        listed = read_roster(roster) if roster else remembered_roster(self.course)
        if not sandboxed:
            self.warn(
                "There is no sandbox: the students' code can read and change all that you can."
            )
        private = [path for path in (source, roster, sheet) if path]
        with closing(course_sandbox(self.course, private) if sandboxed else Sandbox()) as sandbox:
            if source:
                self.archive.collect(source, listed, self.warn)
            if roster:
                write_file(self.course.marks("roster.csv"), csv_bytes(read_table(roster).rows))
            if to_fill:
                sheets.remember_sheet(self.course, self.name, to_fill)
            chosen = self._find(read_submissions(self.archive, self.assignment, listed), student)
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
        """Write the answers that need a person to a workbook in grades/, and return its path."""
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


def course_sandbox(course: Course, private: Sequence[Path] = ()) -> Sandbox:
    """Return a sandbox that is proven to hide `course` and the `private` paths. Close it after."""
    # Python cannot save bytecode from inside, and would compile the package at each start.
    compileall.compile_dir(PACKAGE, quiet=2)
    try:
        return proven_sandbox([course.root, *private])
    except SandboxError as error:
        raise SandboxError(
            f"Nothing was run, as the students' code cannot be isolated. {error}\n"
            "To run it with your own rights anyway, use `coursework class grade --no-sandbox`."
        ) from None


def mark_all(
    course: Course, assignment: Assignment, due: Sequence[Submission], sandbox: Sandbox, jobs: int
) -> None:
    """Mark each version of each `due` submission in `sandbox`, `jobs` at once, and save the
    results.
    """

    @cache
    def scheme(question: PosedQuestion, index: int) -> Scheme:
        return Scheme(question, index, hidden_seed(course, assignment.name, question))

    def schemes_for(version: Submission) -> dict[str, Scheme]:
        markable = (each for each in assignment.questions if each.name in version.exercises)
        return {each.name: scheme(each, each.index_for(version.person.id)) for each in markable}

    def mark(versions: list[tuple[Submission, dict[str, Scheme]]]) -> list[dict[str, Result]]:
        return [
            not_marked | examine(sandbox, version.notebook, schemes, assignment.files)
            for version, schemes in versions
        ]

    not_marked = {question.name: Result(NOT_MARKED) for question in assignment.questions}
    # Leaving the block closes the sandbox first, which ends whatever the pool is waiting for.
    with ThreadPoolExecutor(jobs) as pool, closing(sandbox):
        try:
            # The schemes are made in this thread, since they run the instructor's oracles.
            futures = {
                pool.submit(mark, [(each, schemes_for(each)) for each in work.versions]): work
                for work in due
            }
            # nbgrader is needed next. It takes a second to load, which need not be an idle one.
            import_module("coursework.classroom.gradebook")
            for future in with_progress(as_completed(futures), len(futures), "Marking"):
                futures[future].save_results(future.result())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
