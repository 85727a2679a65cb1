"""A lesson with its model answers in place, run from top to bottom, for teaching assistants."""

from pathlib import Path

import nbformat

from tests.exercises.model_answers import MODEL_ANSWERS
from tools.kit.lesson import Task, parts_of, read
from tools.refresh import refresh

NOTICE = (
    "**Solutions, for teaching staff.** Every exercise below holds a model answer, "
    "under the hints that a student can ask for."
)
PASSED = "✓"


def write_solutions(lesson: Path, folder: Path) -> Path:
    notebook = read(lesson)
    tasks = [part for part in parts_of(notebook) if isinstance(part, Task)]
    for task in tasks:
        hints = [f"> {at}. {hint}" for at, hint in enumerate(task.exercise.hints, start=1)]
        task.heading.source += "\n".join(["\n\n> **Hints**\n>", *hints]) if hints else ""
        task.heading.metadata.pop("tags")  # or refreshing would put the starter back
        task.starter.source = MODEL_ANSWERS[task.exercise.name]
    title, _, opening = notebook.cells[0].source.partition("\n")
    notebook.cells[0].source = f"{title}\n\n{NOTICE}\n{opening}"
    path = folder / lesson.name
    nbformat.write(notebook, path)
    refresh(path)
    _require_passes(path, tasks)
    return path


def _require_passes(path: Path, tasks: list[Task]) -> None:
    """nbval compares each verdict with the saved one, so the saved ones must be passes."""
    cells = {cell.id: cell for cell in read(path).cells}
    for task in tasks:
        verdict = cells[task.check.id].outputs[-1].data["text/plain"]
        if not verdict.startswith(PASSED):
            path.unlink()
            raise SystemExit(f"The model answer to {task.exercise.name} fails:\n{verdict}")
