"""An assignment as the instructor has it: questions/NAME.py, with this class's variants."""

import re
import runpy
import traceback
from dataclasses import dataclass, replace

from coursework.classroom.course import Course, digest
from coursework.classroom.marks import COLUMNS
from coursework.classroom.student.questions import PosedQuestion, Question
from coursework.support import InputError, quoted

MAX_VARIANTS = 200
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")  # what nbgrader allows in the id of a cell


@dataclass(frozen=True)
class Assignment:
    name: str
    questions: tuple[PosedQuestion, ...]
    fingerprint: str  # changes with anything that a mark depends on

    @property
    def edition(self) -> str:
        """Tells this release's variants from those of other classes."""
        return "-".join(edition_of(question) for question in self.questions if question.varies)


def edition_of(question: PosedQuestion) -> str:
    return digest(question.name, question.variants)[:6]


def load_assignment(course: Course, name: str) -> Assignment:
    path = course.questions(name)
    if name not in course.assignments():
        listed = ", ".join(course.assignments())
        raise InputError(f"There is no questions/{name}.py. The assignments are: {listed}.")
    secret = course.secret
    try:
        listed_questions = runpy.run_path(str(path)).get("QUESTIONS")
        _require_questions(listed_questions)
        questions = tuple(_for_the_class(course, name, each) for each in listed_questions or ())
        _require_names(name, questions)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        problem = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"questions/{name}.py{''.join(lines[-1:])}: {problem}") from error
    files = [each.read_bytes() for each in (path, course.source(name)) if each.exists()]
    return Assignment(name, questions, digest(*files, secret))


def _require_questions(found: object) -> None:
    if not isinstance(found, list | tuple) or {type(item) for item in found} != {Question}:
        raise InputError(f"QUESTIONS must be a list of Question objects, not {quoted(found)}.")


def _for_the_class(course: Course, name: str, question: Question) -> PosedQuestion:
    """The question with those of its variants that the secret picks."""
    by_text = {repr(variant): variant for variant in question.variants}
    if any(" at 0x" in text or "{'" in text for text in by_text):
        # Their text, and so their order, could change between releasing and marking.
        raise InputError("A variant must be made of numbers, strings, tuples and lists.")
    order = sorted(by_text, key=lambda text: course.draw("variant", name, text))
    chosen = [by_text[text] for text in order[:MAX_VARIANTS]]
    return PosedQuestion(replace(question, variants=chosen))


def _require_names(assignment: str, questions: tuple[PosedQuestion, ...]) -> None:
    names = [question.name for question in questions]
    for name in (assignment, *names):
        if not NAME.fullmatch(name):
            raise InputError(f"The name {name!r} may have only letters, digits, - and _.")
    for taken in ([*COLUMNS, *names], [question.answer_name for question in questions]):
        if twice := [name for name in taken if taken.count(name) > 1]:
            raise InputError(f"The name {twice[0]!r} is already in use. Choose another.")
