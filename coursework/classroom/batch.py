"""Running a class's notebooks, several at once."""

import compileall
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import closing
from functools import cache, partial
from importlib import import_module
from pathlib import Path

from coursework.classroom.assignment import Assignment, hidden_seed
from coursework.classroom.course import Course
from coursework.classroom.sandbox.isolation import PACKAGE, SandboxError
from coursework.classroom.sandbox.jobs import Sandbox, proven_sandbox
from coursework.classroom.student.examiner import examine
from coursework.classroom.student.questions import PosedQuestion
from coursework.classroom.student.results import NOT_MARKED, Result
from coursework.classroom.student.verdicts import Scheme
from coursework.classroom.submissions import Submission
from coursework.support import with_progress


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
    """Mark each version of each `due` submission. Results are saved as they come."""

    @cache
    def scheme(question: PosedQuestion, index: int) -> Scheme:
        return Scheme(question, index, hidden_seed(course, assignment.name, question))

    def start(submission: Submission) -> Future[list[dict[str, Result]]]:
        runs = [
            partial(
                examine,
                sandbox,
                version.notebook,
                {
                    question.name: scheme(question, question.index_for(version.person.id))
                    for question in assignment.questions
                    if question.name in version.exercises
                },
                assignment.files,
            )
            for version in submission.versions
        ]
        return pool.submit(lambda: [not_marked | run() for run in runs])

    not_marked = {question.name: Result(NOT_MARKED) for question in assignment.questions}
    # Leaving the block closes the sandbox first, which ends whatever the pool is waiting for.
    with ThreadPoolExecutor(jobs) as pool, closing(sandbox):
        try:
            futures = {start(submission): submission for submission in due}
            # nbgrader is needed next. It takes a second to load, which need not be an idle one.
            import_module("coursework.classroom.gradebook")
            for future in with_progress(as_completed(futures), len(futures), "Marking"):
                futures[future].save_results(future.result())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
