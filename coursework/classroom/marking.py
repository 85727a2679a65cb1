"""From the submissions in a course folder to marks, feedback and the class report."""

import compileall
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from coursework.classroom.assignment import Assignment, load_assignment
from coursework.classroom.course import Course
from coursework.classroom.intake.collect import collect
from coursework.classroom.intake.records import save_record
from coursework.classroom.intake.roster import Member, read_roster
from coursework.classroom.marks import Row
from coursework.classroom.outputs.publish import Published, publish
from coursework.classroom.outputs.sheets import read_sheet, write_sheet
from coursework.classroom.sandbox.isolation import PACKAGE, SandboxError
from coursework.classroom.sandbox.jobs import Sandbox, proven_sandbox
from coursework.classroom.student.examiner import Attempt, examine
from coursework.classroom.student.results import NOT_MARKED, Result
from coursework.classroom.submissions import Submission, read_submissions
from coursework.support import InputError, quoted, require_int, with_progress, write_file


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
    sandbox = _sandbox(course, options, warn)
    roster = _roster(course, options.roster)
    if options.source:
        collect(course, name, options.source, warn)

    submissions = read_submissions(course, assignment, roster)
    chosen = _chosen(submissions, name, options.student)
    due = [submission for submission in chosen if not submission.is_marked]
    _mark_all(course, assignment, due, sandbox, jobs)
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
        return Sandbox([])
    # Python cannot save bytecode from inside, and would compile the package for every student.
    compileall.compile_dir(PACKAGE, quiet=2)
    files = [path for path in (options.source, options.roster, options.sheet) if path]
    try:
        return proven_sandbox([course.root, *files])
    except SandboxError as error:
        raise SandboxError(
            f"Nothing was marked, as the students' code cannot be isolated. {error}\n"
            "To run it with your own rights anyway, use `coursework class grade --no-sandbox`."
        ) from None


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


def _mark_all(
    course: Course, assignment: Assignment, due: Sequence[Submission], sandbox: Sandbox, jobs: int
) -> None:
    """Save each submission's results as they come, so that an interrupt loses none."""
    not_marked = {question.name: Result(NOT_MARKED) for question in assignment.questions}
    # Leaving the block closes the sandbox first, which ends whatever the pool is waiting for.
    with ThreadPoolExecutor(jobs) as pool, closing(sandbox):
        try:
            futures = {
                pool.submit(examine, sandbox, attempts, explain=True): submission
                for submission, attempts in zip(
                    due, _attempts(course, assignment, due), strict=True
                )
            }
            for future in with_progress(as_completed(futures), len(futures), "Marking"):
                submission = futures[future]
                submission.record.results = not_marked | future.result()
                submission.record.fingerprint = submission.fingerprint
                save_record(course, assignment.name, submission.record)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def _attempts(
    course: Course, assignment: Assignment, due: Sequence[Submission]
) -> Iterator[dict[str, Attempt]]:
    """For each submission, its answers to the questions that can be marked."""
    prepared: dict[int, Attempt] = {}  # for each variant
    for submission in due:
        attempts = {}
        for question in assignment.questions:
            if exercise := submission.exercises.get(question.name):
                if id(exercise) not in prepared:
                    # The whole class gets the same inputs, so the same code gets the same mark.
                    seed = course.draw("inputs", assignment.name, question.name)
                    prepared[id(exercise)] = Attempt.at(exercise, question.seconds, seed)
                answer = submission.answers[question.name]
                attempts[question.name] = replace(prepared[id(exercise)], answer=answer)
        yield attempts
