"""Write the tasks into lessons, run them and save their outputs.

Usage: `python tools/refresh.py [NOTEBOOK ...]`, by default all.
"""

import os
import re
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from coursework.exercises import Exercise, OrderLines, PredictTrace, find

LESSONS = Path(__file__).parent.parent / "notebooks"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
TASK_TAG = "task:"
# Of a collapsed cell, JupyterLab shows the first line.
CODE_LABEL = "# The answer: decide first, then run it. Click to see its code.\n"
TEXT_FOLD = '<details class="answer"><summary>Show the explanation</summary>\n\n'


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    write_tasks(notebook)
    for cell in notebook.cells:
        if "answer" in cell.metadata.get("tags", []):
            _fold(cell)
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"COURSEWORK_PROGRESS": str(Path(scratch, "progress")), "TQDM_DISABLE": "1"}
        client = NotebookClient(
            notebook, kernel_name="python3", record_timing=False, coalesce_streams=True
        )
        client.execute(cwd=scratch, env=os.environ | settings)
    _drop_what_varies(notebook)
    nbformat.write(notebook, path)


def write_tasks(notebook: nbformat.NotebookNode) -> list[str]:
    """Fill each cell tagged `task:NAME` and the starter cell after it. Returns the names."""
    names = []
    for at, cell in enumerate(notebook.cells):
        for tag in cell.metadata.get("tags", []):
            if tag.startswith(TASK_TAG):
                exercise = find(tag.removeprefix(TASK_TAG))
                cell.source = _task(exercise, heading=cell.source.partition("\n")[0])
                starter = next(filter(_can_hold_starter, notebook.cells[at:]))
                if "check(" in starter.source:
                    raise SystemExit(f"{exercise.name} needs a cell for its starter, above check.")
                is_board = isinstance(exercise, OrderLines)
                starter.source = f'order_lines("{exercise.name}")' if is_board else exercise.starter
                names.append(exercise.name)
    return names


def _can_hold_starter(cell: nbformat.NotebookNode) -> bool:
    """A cell tagged `goal` shows what the task asks for, and so stands above the starter."""
    return cell.cell_type == "code" and "goal" not in cell.metadata.get("tags", [])


def _task(exercise: Exercise, heading: str) -> str:
    """The heading's words are the notebook's own. All the rest is the exercise's."""
    title = re.sub(r" \([\w-]+\)$", "", heading)
    code = [f"```python\n{exercise.code}\n```"] if isinstance(exercise, PredictTrace) else []
    return "\n\n".join([f"{title} ({exercise.level})", exercise.task, *code])


def _fold(cell: nbformat.NotebookNode) -> None:
    """Keep an answer out of sight. The fold is saved, so every copy of the lesson has it."""
    if cell.cell_type == "code":
        cell.metadata.jupyter = {"source_hidden": True}
        cell.source = CODE_LABEL + cell.source.removeprefix(CODE_LABEL)
    elif not cell.source.startswith(TEXT_FOLD):
        cell.source = f"{TEXT_FOLD}{cell.source}\n\n</details>"


def _drop_what_varies(notebook: nbformat.NotebookNode) -> None:
    """Saved widgets are dead without their kernel, and would show an error beside their still."""
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)


if __name__ == "__main__":
    for lesson in map(Path, sys.argv[1:] or sorted(LESSONS.glob("*.ipynb"))):
        start = time.perf_counter()
        refresh(lesson)
        seconds = time.perf_counter() - start
        print(f"{lesson.name}: {seconds:.1f} s, {lesson.stat().st_size / 1000:,.0f} kB")
