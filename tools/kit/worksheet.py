"""A lesson's predictions and exercises as a page to print, with room to write and no answers."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from coursework.exercises import FixBug, PredictTrace
from tests.exercises.model_answers import MODEL_ANSWERS
from tools.kit import markup
from tools.kit.lesson import Part, Prediction, Task, parts_of, read, title_of

MIN_LINES, MAX_LINES = 4, 13
SPARE_LINES = 2


class Problem(NamedTuple):
    heading: Markup
    body: list[Markup]
    starter: str
    lines: int


def write_worksheet(lesson: Path, folder: Path) -> Path:
    notebook = read(lesson)
    parts = list(parts_of(notebook))
    return markup.write_page(
        "worksheet.html",
        lesson,
        folder,
        title=title_of(notebook),
        predictions=_predictions(parts),
        problems=[_problem(part) for part in parts if isinstance(part, Task)],
    )


def _predictions(parts: list[Part]) -> list[Prediction]:
    """Code that comes after an exercise may be its answer, so it stays on the slides."""
    first_task = next(at for at, part in enumerate(parts) if isinstance(part, Task))
    return [
        part if at < first_task else replace(part, code="")
        for at, part in enumerate(parts)
        if isinstance(part, Prediction)
    ]


def _problem(task: Task) -> Problem:
    heading, *body = markup.elements(task.heading.source)
    # The ruled lines take the place of the dots, or of an empty string.
    starter = re.sub(r'\s*(\.\.\.|"""\s*""")$', "", task.starter.source)
    return Problem(heading, [*body, *markup.notes(task.notes)], starter, _lines_for(task))


def _lines_for(task: Task) -> int:
    if isinstance(task.exercise, PredictTrace):
        return 1
    if isinstance(task.exercise, FixBug):
        return MIN_LINES - 1
    written = len([line for line in MODEL_ANSWERS[task.exercise.name].splitlines()[1:] if line])
    return min(max(written + SPARE_LINES, MIN_LINES), MAX_LINES)
