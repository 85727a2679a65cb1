"""Running a class's notebooks, several at once."""

import compileall
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import closing
from functools import cache
from importlib import import_module
from pathlib import Path

from coursework.classroom.assignment import Assignment, hidden_seed
from coursework.classroom.course import Course
from coursework.classroom.intake.records import save_record
from coursework.classroom.sandbox.isolation import PACKAGE, SandboxError
from coursework.classroom.sandbox.jobs import Sandbox, proven_sandbox
from coursework.classroom.student.examiner import examine
from coursework.classroom.student.questions import PosedQuestion
from coursework.classroom.student.results import NOT_MARKED, Result
from coursework.classroom.student.verdicts import Scheme
from coursework.classroom.submissions import Submission
from coursework.support import with_progress


def course_sandbox(course: Course, private: Sequence[Path] = ()) -> Sandbox:
    """A sandbox that is proven to hide the course. It must be closed."""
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
    """Save each submission's results as they come, so that an interrupt loses none."""

    @cache
    def scheme(question: PosedQuestion, index: int) -> Scheme:
        return Scheme(question, index, hidden_seed(course, assignment.name, question))

    def start(submission: Submission) -> Future[dict[str, Result]]:
        schemes = {
            question.name: scheme(question, question.index_for(submission.identity.id))
            for question in assignment.questions
            if question.name in submission.exercises
        }
        return pool.submit(examine, sandbox, submission.reading.notebook, schemes, assignment.files)

    not_marked = {question.name: Result(NOT_MARKED) for question in assignment.questions}
    # Leaving the block closes the sandbox first, which ends whatever the pool is waiting for.
    with ThreadPoolExecutor(jobs) as pool, closing(sandbox):
        try:
            futures = {start(submission): submission for submission in due}
            # nbgrader is needed next. It takes a second to load, which need not be an idle one.
            import_module("coursework.classroom.gradebook")
            for future in with_progress(as_completed(futures), len(futures), "Marking"):
                submission = futures[future]
                submission.record.results = not_marked | future.result()
                submission.record.fingerprint = submission.fingerprint
                save_record(course, assignment.name, submission.record)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
