"""A lesson with its model answers in place, run from top to bottom, for teaching assistants."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from coursework.exercises import OrderLines
from coursework.kit.lesson import Task, parts_of
from coursework.kit.notebooks import Notebook, run
from coursework.support import InputError

NOTICE = (
    "**Solutions, for teaching staff.** Every exercise below holds a model answer, "
    "under the hints that a student can ask for."
)


def read_answers(paths: Iterable[Path]) -> dict[str, str]:
    """Return the code under each line `# %% NAME` in the files at `paths`, by that name."""
    answers: dict[str, str] = {}
    for path in paths:
        _, *pieces = re.split(r"(?m)^# %% (.*?)\s*\n", path.read_text("utf-8-sig"))
        answers |= zip(pieces[::2], map(str.strip, pieces[1::2]), strict=True)
    return answers


def solve(notebook: Notebook, answers: Mapping[str, str], folder: Path) -> None:
    """Put the `answers` into `notebook`, run it in `folder`, and require every check to pass."""
    tasks = [part for part in parts_of(notebook) if isinstance(part, Task)]
    for task in tasks:
        exercise = task.exercise
        hints = [f"> {at}. {hint}" for at, hint in enumerate(exercise.hints, start=1)]
        task.heading.source += "\n".join(["\n\n> **Hints**\n>", *hints]) if hints else ""
        task.starter.source = answers[exercise.name]
        if isinstance(exercise, OrderLines):  # its board did the checking
            task.starter.source += f'\n\n\ncheck("{exercise.name}", {exercise.answer_name})'
    opening = next(cell for cell in notebook.cells if cell.cell_type == "markdown")
    opening.source = re.sub(r"(?m)$", f"\n\n{NOTICE}", opening.source, count=1)
    run(notebook, folder)
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    cards = [output.get("data", {}).get("text/plain", "") for output in outputs]
    for name in (task.exercise.name for task in tasks):
        verdicts = [card for card in cards if card.partition("\n")[0].endswith(f"· {name}")]
        if not any(verdict.startswith("✓") for verdict in verdicts):
            raise InputError("\n".join([f"The model answer to {name} does not pass.", *verdicts]))
