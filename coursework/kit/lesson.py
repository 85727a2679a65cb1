"""Reading a lesson's notebook as a list of parts: plain cells, quizzes and exercises."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager

from coursework.exercises import Exercise, OrderLines, Quiz, quiz
from coursework.kit.notebooks import Cell, Notebook, exercise_of, has_tag, starter_cell

GRAMMAR = "<grammar>"
QUIZ_CALL = re.compile(r"""(?m)^quiz\(\s*["']([^"']+)["']\s*\)$""")
# Such a cell shows one student's own results, which mean nothing to a class.
PERSONAL = re.compile(r"(?m)^(check|hint|progress|practice)\(")


@dataclass
class Prediction:
    """A quiz, with the code that one must see to answer it."""

    quiz: Quiz
    code: str
    section: str


@dataclass
class Task:
    """An exercise, with the cells that set it."""

    exercise: Exercise
    heading: Cell
    notes: list[Cell]  # further advice, and a picture of the goal
    starter: Cell

    @property
    def given_code(self) -> str:
        """The code that a student starts from, away from the notebook."""
        if isinstance(self.exercise, OrderLines):
            lines = ["# Order and indent these lines:", *self.exercise.shuffled]
            return "\n".join([*lines, "", self.exercise.starter])
        return self.exercise.starter


Part = Cell | Prediction | Task


def title_of(notebook: Notebook) -> str:
    return str(notebook.cells[0].source).partition("\n")[0].lstrip("# ")


def parts_of(notebook: Notebook) -> Iterator[Part]:
    """Yield the cells of `notebook` in order, with each quiz and each exercise as one part."""
    cells, section = list(notebook.cells), ""
    defined: dict[str, str] = {}
    while cells:
        cell = cells.pop(0)
        if exercise := exercise_of(cell):
            *notes, starter = cells[: cells.index(starter_cell(exercise, cells)) + 1]
            del cells[: len(notes) + 1]
            yield Task(exercise, cell, notes, starter)
        elif cell.cell_type != "code" or has_tag(cell, "answer"):
            section = [section, *re.findall(r"(?m)^## (.*)", cell.source)][-1]
            yield cell
        elif call := QUIZ_CALL.search(cell.source):
            asked, own = quiz(call[1]).quiz, QUIZ_CALL.sub("", cell.source).strip()
            defined |= _definitions(own)
            yield Prediction(asked, _code_for(asked, own, defined), section)
        elif not PERSONAL.search(cell.source):
            defined |= _definitions(cell.source)
            yield cell


def statements(source: str) -> Iterator[tuple[ast.stmt, str]]:
    """Yield each top-level statement of a cell's `source`, with its text and comments."""
    lines, start = source.strip().splitlines(keepends=True), 0
    for statement in ast.parse(TransformerManager().transform_cell(source.strip())).body:
        yield statement, "".join(lines[start : statement.end_lineno])
        start = statement.end_lineno or start


def _definitions(source: str) -> dict[str, str]:
    """Return the text of each function in `source` by its name, and of its rules as GRAMMAR."""
    found: dict[str, str] = {}
    for statement, text in statements(source):
        if isinstance(statement, ast.FunctionDef):
            found[statement.name] = text.strip()
        elif isinstance(statement, ast.Assign) and re.search(r"<\w+> *=", text):
            found[GRAMMAR] = f"{found.get(GRAMMAR, '')}\n{text.strip()}".strip()
    return found


def _code_for(asked: Quiz, own: str, defined: dict[str, str]) -> str:
    """Return the quiz's `own` code or, if it has none, the `defined` code that it speaks of."""
    named = dict.fromkeys(re.findall(r"`(\w+)[(`]", asked.question))
    if re.search(r"(?i)\b(the|this|draft) (rule|grammar)\b|`<\w+>`", asked.question):
        named[GRAMMAR] = None
    earlier = [defined[name] for name in named if name in defined]
    for line in re.findall(r"`(\w+[.\[][^`]+)`", asked.question):
        earlier = earlier or [text for text in defined.values() if line in text][-1:]
    return "\n\n".join([code for code in (own, asked.source) if code] or earlier)
