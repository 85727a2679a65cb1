"""Reading a lesson's notebook as a list of parts: plain cells, quizzes and exercises."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from coursework.exercises import Exercise, OrderLines, Quiz, quiz
from coursework.kit.notebooks import Cell, Notebook, exercise_of, has_tag, starter_cell

GRAMMAR = "<grammar>"
QUIZ_CALL = re.compile(r"""(?m)^quiz\(\s*["']([^"']+)["'].*\).*""")
CHECK_CALL = re.compile(r"(?m)^(check|hint)\(")
# The output of such a call is one student's own, and means nothing to a class.
PERSONAL_CALL = re.compile(r"(?m)^(progress|practice)\(")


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
        """Return the exercise's starter code, after its shuffled lines if it has lines to order."""
        if not isinstance(self.exercise, OrderLines):
            return self.exercise.starter
        lines = [f"{at})  {line}" for at, line in enumerate(self.exercise.shuffled, start=1)]
        advice = f"# Order and indent {len(self.exercise.lines)} of these {len(lines)} lines:"
        return "\n".join([advice, *lines, "", self.exercise.starter])


Part = Cell | Prediction | Task


def title_of(notebook: Notebook) -> str:
    """Return the first line of the first text cell of `notebook`, without its `#`."""
    texts = (cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return str(next(texts, "Untitled")).strip().partition("\n")[0].lstrip("# ")


def parts_of(notebook: Notebook) -> Iterator[Part]:
    """Yield the cells of `notebook` in order, with each quiz and each exercise as one part."""
    cells, section = [cell for cell in notebook.cells if cell.cell_type != "raw"], ""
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
            defined |= definitions(own)
            yield Prediction(asked, _code_for(asked, own, defined), section)
        elif not CHECK_CALL.search(cell.source):
            defined |= definitions(cell.source)
            yield Cell(cell, outputs=[]) if PERSONAL_CALL.search(cell.source) else cell


def statements(source: str) -> list[str]:
    """Return the text of each top-level statement of a cell's `source`, with its comments."""
    lines = source.splitlines(keepends=True)
    try:
        body = ast.parse(re.sub(r"(?m)^[%!].*", "pass", source)).body  # magics are not Python
    except SyntaxError:  # the cell may be wrong on purpose
        return [source]
    ends = [0, *(statement.end_lineno for statement in body)]
    return ["".join(lines[start:end]) for start, end in pairwise(ends)]


def definitions(source: str) -> dict[str, str]:
    """Return the text of each function in `source` by its name, and of its rules as GRAMMAR."""
    texts = statements(source)
    found = {name: text.strip() for text in texts for name in re.findall(r"(?m)^def (\w+)", text)}
    rules = [text.strip() for text in texts if re.search(r"(?ms)^\w+ = .*<\w+> *=", text)]
    return found | {GRAMMAR: "\n".join(rules)} if rules else found


def _code_for(asked: Quiz, own: str, defined: dict[str, str]) -> str:
    """Return the code to show with the quiz `asked`: `own` and the quiz's source or, if there is
    neither, the code in `defined` that its question names.
    """
    called = [name for name in re.findall(r"`(\w+)\(", asked.question) if name in defined]
    named = dict.fromkeys(called or re.findall(r"`(\w+)`", asked.question))
    if re.search(r"(?i)\b(the|this|draft) (rule|grammar)\b|`<\w+>`", asked.question):
        named[GRAMMAR] = None
    earlier = [defined[name] for name in named if name in defined]
    for line in re.findall(r"`(\w+[.\[][^`]+)`", asked.question):
        earlier = earlier or [text for text in defined.values() if line in text][-1:]
    return "\n\n".join([code for code in (own, asked.source) if code] or earlier)
