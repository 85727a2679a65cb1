"""A lesson's predictions and exercises as a page to print, with room to write and no answers."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from coursework.exercises import FixBug, PredictTrace
from coursework.kit import markup
from coursework.kit.lesson import Prediction, Task, parts_of, title_of
from coursework.kit.notebooks import Notebook

MIN_LINES, USUAL_LINES, MAX_LINES = 3, 8, 13
# A paragraph on how to work the notebook means nothing on paper.
ABOUT_THE_NOTEBOOK = re.compile(r"Shift\+Enter|[Rr]un th\w+ cell|<code>(hint|check|practice)[(<]")


class Problem(NamedTuple):
    """An exercise on paper: its text, its starter code, and how many blank lines to leave."""

    body: list[Markup]
    starter: str
    lines: int  # ruled ones; 0 for blank space in which to draw the run


def worksheet(notebook: Notebook, answers: Mapping[str, str]) -> str:
    """Return the HTML worksheet for `notebook`. The model `answers` only decide the room left."""
    parts = list(parts_of(notebook))
    tasks = [part for part in parts if isinstance(part, Task)]
    predictions = [part for part in parts if isinstance(part, Prediction)]
    return markup.TEMPLATES.get_template("worksheet.html").render(
        title=title_of(notebook),
        predictions=[_without_answers(each, tasks) for each in predictions],
        problems=[_problem(task, answers.get(task.exercise.name, "")) for task in tasks],
    )


def _without_answers(prediction: Prediction, tasks: list[Task]) -> Prediction:
    """Return `prediction`, without its code if that defines a function that a task asks for."""
    is_answer = any(f"def {task.exercise.answer_name}(" in prediction.code for task in tasks)
    return replace(prediction, code="") if is_answer else prediction


def _problem(task: Task, answer: str) -> Problem:
    """Return `task` as a problem to print, with blank lines to suit the length of its model
    `answer`.
    """
    # The ruled lines take the place of the dots, or of an empty string.
    starter = re.sub(r'\s*(\.\.\.|"""\s*""")$', "", task.given_code)
    written = len(list(filter(None, answer.splitlines()))) or USUAL_LINES
    lines = {PredictTrace: 0, FixBug: MIN_LINES}.get(type(task.exercise), written + 1)
    text = "\n\n".join(c.source for c in (task.heading, *task.notes) if c.cell_type == "markdown")
    heading, statement, *advice = markup.elements(text)
    advice = [each for each in advice if not ABOUT_THE_NOTEBOOK.search(each)]
    return Problem(
        [heading, statement, *advice, *markup.rich_outputs(*task.notes)],
        starter,
        min(lines, MAX_LINES),
    )
