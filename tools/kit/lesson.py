"""Reading a lesson's notebook as a list of parts: cells, quizzes and exercises."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import nbformat
from nbformat import NotebookNode as Cell

from coursework import quiz
from coursework.exercises import Exercise, Quiz, find
from tools.refresh import CODE_LABEL, TASK_TAG, TEXT_FOLD

GRAMMAR = "<grammar>"
QUIZ_CALL = re.compile(r'(?m)^quiz\(\s*"([^"]+)"\s*\)$')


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
    check: Cell


Part = Cell | Prediction | Task


def read(path: Path) -> Cell:
    return nbformat.read(path, as_version=4)


def title_of(notebook: Cell) -> str:
    return notebook.cells[0].source.partition("\n")[0].lstrip("# ")


def is_answer(part: Part) -> bool:
    return isinstance(part, Cell) and "answer" in part.metadata.get("tags", [])


def unfolded(cell: Cell) -> str:
    """A cell's source, without what hides an answer in the notebook."""
    if cell.source.startswith(TEXT_FOLD):
        return cell.source.removeprefix(TEXT_FOLD).removesuffix("</details>")
    return cell.source.removeprefix(CODE_LABEL)


def parts_of(notebook: Cell) -> Iterator[Part]:
    cells = iter(notebook.cells)
    defined: dict[str, str] = {}
    section = ""
    for cell in cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            section = cell.source.partition("\n")[0].removeprefix("## ")
        tags = [tag for tag in cell.metadata.get("tags", []) if tag.startswith(TASK_TAG)]
        if tags:
            yield _task(find(tags[0].removeprefix(TASK_TAG)), cell, cells)
        elif cell.cell_type != "code" or is_answer(cell):
            yield cell
        elif call := QUIZ_CALL.search(cell.source):
            asked, own = quiz(call[1]).quiz, QUIZ_CALL.sub("", cell.source).strip()
            defined |= _definitions(own)
            yield Prediction(asked, _code_for(asked, own, defined), section)
        else:
            defined |= _definitions(cell.source)
            yield cell


def _task(exercise: Exercise, heading: Cell, cells: Iterator[Cell]) -> Task:
    """Take the cells as far as the exercise's `check`."""
    taken = []
    for cell in cells:
        if cell.cell_type == "code" and re.search(r"(?m)^check\(", cell.source):
            notes = list(takewhile(lambda each: each.source != exercise.starter, taken))
            if len(notes) < len(taken):
                return Task(exercise, heading, notes, taken[len(notes)], cell)
        taken.append(cell)
    raise SystemExit(f"{exercise.name} lacks its starter or its check. Run `make refresh`.")


def statements(source: str) -> Iterator[tuple[ast.stmt, str]]:
    """Each top-level statement, with its lines and the blank lines and comments above them."""
    lines, start = source.splitlines(keepends=True), 0
    for statement in ast.parse(source).body:
        yield statement, "".join(lines[start : statement.end_lineno])
        start = statement.end_lineno


def _definitions(source: str) -> dict[str, str]:
    """Each function by its name, and all the cell's rules as GRAMMAR."""
    found = {}
    for statement, text in statements(source):
        if isinstance(statement, ast.FunctionDef):
            found[statement.name] = text.strip()
        elif isinstance(statement, ast.Assign) and re.search(r"<\w+> *=", text):
            found[GRAMMAR] = f"{found.get(GRAMMAR, '')}\n{text.strip()}".strip()
    return found


def _code_for(asked: Quiz, own: str, defined: dict[str, str]) -> str:
    """The quiz's own code or, if it has none, the lesson's code that its question speaks of."""
    named = dict.fromkeys(re.findall(r"`(\w+)[(`]", asked.question))
    if re.search(r"(?i)\b(the|this|draft) (rule|grammar)\b|`<\w+>`", asked.question):
        named[GRAMMAR] = None
    earlier = [defined[name] for name in named if name in defined]
    for line in re.findall(r"`(\w+[.\[][^`]+)`", asked.question):
        earlier = earlier or [text for text in defined.values() if line in text][-1:]
    return "\n\n".join([code for code in (own, asked.source) if code] or earlier)
