"""Marking a notebook on the visible inputs alone, so that a student can test it first."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import indent

from coursework.classroom.sandbox.isolation import SandboxError
from coursework.classroom.sandbox.jobs import HAS_PROCESSES, Sandbox, proven_sandbox
from coursework.classroom.student.examiner import examine
from coursework.classroom.student.handout import packed_in, unpack
from coursework.classroom.student.notebook import (
    ALL_WRITTEN,
    Notebook,
    UnreadableError,
    answer_in,
    read_notebook,
    typed_id,
)
from coursework.classroom.student.questions import PosedQuestion
from coursework.classroom.student.results import DEFERRED, GOOD, NOT_MARKED, Result
from coursework.classroom.student.verdicts import Scheme
from coursework.support import InputError

NO_ID = Result(NOT_MARKED, doubt="it depends on STUDENT_ID, which is blank")


@dataclass(frozen=True, repr=False)
class Verified:
    """A notebook, with the result of each question."""

    notebook: Notebook
    questions: list[tuple[PosedQuestion, Result]]
    heading: str = ""

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self.heading, *self.lines()]))

    @property
    def passed(self) -> bool:
        """Return whether the notebook has a student id, and every answer passed or is left to the
        marker.
        """
        has_id = bool(typed_id(self.notebook))
        return has_id and all(result.outcome in GOOD for _, result in self.questions)

    def lines(self, *, with_code: bool = False) -> Iterator[str]:
        """Yield the lines that tell a student the results, and each answer if `with_code`."""
        student_id = typed_id(self.notebook)
        whose = f"id {student_id}" if student_id else "no id: set STUDENT_ID"
        yield f"{self.notebook.assignment}, with {whose}\n"
        earned = total = 0.0
        for question, result in self.questions:
            points = result.score(question.points) or 0
            earned += points
            total += question.points * (result.outcome != DEFERRED)
            shown = "?" if result.outcome == DEFERRED else f"{points:g}"
            yield f"{shown}/{question.points:g}  {question.name}: {result.heading}"
            remarks = [] if result.outcome in GOOD else result.remarks
            if result.doubt:
                remarks.append(f"Your instructor would be asked to look, as {result.doubt}.")
            if with_code:
                program = answer_in(self.notebook, question).program
                remarks.append(indent(program, "| ", lambda line: True))
            yield from (indent(remark, "     ") for remark in remarks if remark)
        score = f"{earned:g} of {total:g} points"
        yield f"\n{score} on the visible checks. The marker tries more inputs."


def verify_saved(name: str) -> Verified:
    """Verify `name`, which is a notebook's file or an assignment that is saved in this folder."""
    path = Path(name) if name.endswith(".ipynb") else _saved_copy(name)
    verified = verify(path)
    when = time.strftime("%H:%M:%S", time.localtime(path.stat().st_mtime))
    return replace(verified, heading=f"This is {path} as it was saved at {when}.")


def _saved_copy(assignment: str) -> Path:
    """Return the path of the one notebook of `assignment` in the current folder."""
    copies = []
    for path in sorted(Path().glob("*.ipynb")):
        with suppress(UnreadableError):
            if read_notebook(path.read_bytes()).assignment == assignment:
                copies.append(path)
    running = Path(os.environ.get("JPY_SESSION_NAME", "")).name  # where Jupyter tells us
    match [path for path in copies if path.name == running] or copies:
        case [only]:
            return only
        case []:
            raise InputError(
                f"No notebook of {assignment} is in {Path.cwd()}. Save it there first."
            )
    choices = " or ".join(f'verify("{path}")' for path in copies)
    raise InputError(f"This folder has several notebooks of {assignment}. Choose: {choices}.")


def verify(path: Path) -> Verified:
    """Run a student's own notebook at `path` by the marker's code, on the visible inputs."""
    if not path.is_file():
        raise InputError(f"There is no file {path}. Give the path of your saved notebook.")
    try:
        notebook = read_notebook(path.read_bytes())
    except UnreadableError as error:
        raise InputError(f"The marker could not read {path} ({error}).") from None
    if notebook.edition == ALL_WRITTEN:
        return Verified(notebook, [])
    questions, names = unpack(packed_in(notebook))
    beside = {name: path.parent / name for name in names}
    files = {name: file.read_bytes() for name, file in beside.items() if file.is_file()}
    with closing(_best_sandbox(path)) as sandbox:
        return verify_in(sandbox, notebook, questions, files)


def verify_in(
    sandbox: Sandbox,
    notebook: Notebook,
    questions: Sequence[PosedQuestion],
    files: Mapping[str, bytes],
    seed_of: Callable[[PosedQuestion], str | None] = lambda question: None,
) -> Verified:
    """Run `notebook` in `sandbox` beside the `files`, on the visible inputs of `questions`.

    Where `seed_of` gives a question a seed, its hidden inputs are tried too.
    """
    student_id = typed_id(notebook)
    schemes = {
        question.name: Scheme(question, question.index_for(student_id), seed_of(question))
        for question in questions
        if student_id or not question.varies
    }
    results = examine(sandbox, notebook, schemes, files, players=False)
    return Verified(notebook, [(each, results.get(each.name, NO_ID)) for each in questions])


def _best_sandbox(path: Path) -> Sandbox:
    """Return the marker's sandbox if it works here. The code at `path` is the student's own."""
    with suppress(SandboxError):
        if HAS_PROCESSES:
            return proven_sandbox([Path(tempfile.gettempdir()), path], may_jail=False)
    return Sandbox()
