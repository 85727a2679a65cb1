"""An assignment as the instructor has it: questions/NAME.py, with this class's variants."""

import re
import runpy
import traceback
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from coursework.classroom.course import Course, digest
from coursework.classroom.marks import COLUMNS
from coursework.classroom.student.notebook import ALL_WRITTEN, Notebook
from coursework.classroom.student.questions import PosedQuestion, Question
from coursework.support import InputError, LimitError, quoted, visible_files

MAX_VARIANTS = 200
MAX_FILES = 500
MAX_FILE_BYTES = 16_000_000  # in all: half of what a notebook's folder can hold in the sandbox
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")  # what nbgrader allows in the id of a cell


@dataclass(frozen=True)
class Assignment:
    """An assignment's automatic questions, with the variants that one class has."""

    name: str
    questions: tuple[PosedQuestion, ...]
    files: dict[str, bytes]  # those beside the source notebook that were released with it
    fingerprint: str  # changes with anything that a mark depends on

    @property
    def answer_names(self) -> list[str]:
        """Return the name of the function or variable that answers each question."""
        return [question.answer_name for question in self.questions]

    @property
    def edition(self) -> str:
        """Return a code that tells this release's variants from those of other classes."""
        if not self.questions:
            return ALL_WRITTEN
        return "-".join(edition_of(question) for question in self.questions if question.varies)

    def foreign_questions(self, notebook: Notebook) -> list[str]:
        """Return the questions for which `notebook` has the variants of another release."""
        varying = (each for each in self.questions if each.varies and notebook.assignment)
        return [each.name for each in varying if edition_of(each) not in notebook.edition]


@lru_cache
def edition_of(question: PosedQuestion) -> str:
    """Return a short digest of the variants that this class has of `question`."""
    return digest(question.name, question.variants)[:6]


def hidden_seed(course: Course, assignment: str, question: PosedQuestion) -> str:
    """Return the seed of the hidden inputs of `question`, which is the same for the whole class."""
    return course.draw("inputs", assignment, question.name)


def load_released(course: Course, name: str) -> Assignment:
    """Return the assignment `name` of `course`. Refuse one that has not been released."""
    assignment = load_assignment(course, name)
    if not course.release(name).exists():
        raise InputError(f"{name} has not been released. Run `coursework class release {name}`.")
    return assignment


def load_assignment(course: Course, name: str, path: Path | None = None) -> Assignment:
    """Run questions/NAME.py in `course`, or else `path`, and choose this class's variants."""
    path = path or course.questions(name)
    if name not in course.assignments():
        listed = ", ".join(course.assignments())
        raise InputError(f"There is no questions/{name}.py. The assignments are: {listed}.")
    secret = course.secret
    try:
        found = runpy.run_path(str(path)).get("QUESTIONS") if path.exists() else []
        if not isinstance(found, list | tuple) or {type(item) for item in found} - {Question}:
            raise InputError(f"QUESTIONS must be a list of Question objects, not {quoted(found)}.")
        questions = tuple(_for_the_class(course, name, each) for each in found)
        _require_names(name, questions)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        problem = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"questions/{name}.py{''.join(lines[-1:])}: {problem}") from error
    texts = [each.read_bytes() for each in (path, course.source(name)) if each.exists()]
    beside = files_beside(course.source(name)).items()
    files = {each: data for each, data in beside if (course.release(name).parent / each).is_file()}
    return Assignment(name, questions, files, digest(*texts, files, secret))


def files_beside(source: Path) -> dict[str, bytes]:
    """Return the figures, data and modules beside `source`. Other notebooks may hold solutions."""
    found = visible_files(source.parent).items()
    paths = {name: path for name, path in found if path.suffix != ".ipynb"}
    size = sum(path.stat().st_size for path in paths.values())
    if len(paths) > MAX_FILES or size > MAX_FILE_BYTES:
        raise LimitError(
            f"{source.parent} may have up to {MAX_FILES} files and {MAX_FILE_BYTES // 10**6} MB "
            "beside its notebook. Move the rest elsewhere."
        )
    return {name: path.read_bytes() for name, path in paths.items()}


def _for_the_class(course: Course, name: str, question: Question) -> PosedQuestion:
    """Return `question` of the assignment `name`, with the variants that the secret picks."""
    if not all(map(_has_stable_repr, question.variants)):
        raise InputError("A variant must be made of numbers, strings, tuples and lists.")
    by_text = {repr(variant): variant for variant in question.variants}
    order = sorted(by_text, key=lambda text: course.draw("variant", name, text))
    chosen = [by_text[text] for text in order[:MAX_VARIANTS]]
    return PosedQuestion(replace(question, variants=chosen))


def _has_stable_repr(variant: object) -> bool:
    """Return whether the `repr` of `variant` has no address or set, which change between runs."""
    if isinstance(variant, tuple | list):
        return all(map(_has_stable_repr, variant))
    return isinstance(variant, str) or not re.search(r" at 0x|\{[^:}]*'", repr(variant))


def _require_names(assignment: str, questions: tuple[PosedQuestion, ...]) -> None:
    """Refuse a name of `assignment` or its `questions` that nbgrader or the table cannot take."""
    names = [question.name for question in questions]
    for name in (assignment, *names):
        if not NAME.fullmatch(name):
            raise InputError(f"The name {name!r} may have only letters, digits, - and _.")
    for taken in ([*COLUMNS, *names], [question.answer_name for question in questions]):
        if twice := [name for name in taken if taken.count(name) > 1]:
            raise InputError(f"The name {twice[0]!r} is already in use. Choose another.")
