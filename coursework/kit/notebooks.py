"""Finishing a lesson's notebook: writing in its tasks, folding its answers, and running it."""

import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode, from_dict, reads, writes

from coursework.exercises import Exercise, OrderLines, PredictTrace, find
from coursework.support import InputError

Cell = NotebookNode
Notebook = NotebookNode

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
TASK_TAG = "task:"
# Of a collapsed cell, JupyterLab shows the first line.
CODE_LABEL = "# The answer: decide first, then run it. Click to see its code.\n"
TEXT_FOLD = '<details class="answer"><summary>Show the explanation</summary>\n\n'


def has_tag(cell: Cell, tag: str) -> bool:
    """Return whether the notebook `cell` has `tag` in its metadata."""
    return tag in cell.metadata.get("tags", [])


def exercise_of(cell: Cell) -> Exercise | None:
    """Return the exercise that `cell` sets by a tag `task:NAME`, if it has one."""
    tags = [tag for tag in cell.metadata.get("tags", []) if tag.startswith(TASK_TAG)]
    try:
        return find(tags[0].removeprefix(TASK_TAG)) if tags else None
    except InputError as error:
        raise InputError(
            f"A cell has the tag {tags[0]}. {error}\n"
            "A notebook must import the module that registers its exercises."
        ) from None


def finished(text: str) -> str:
    """Return the notebook whose JSON is `text`, with its tasks written in and answers folded."""
    notebook = reads(text, as_version=4)
    write_tasks(notebook)
    fold_answers(notebook)
    return f"{writes(notebook)}\n"


def write_tasks(notebook: Notebook) -> list[str]:
    """Fill in each task of `notebook`, and the starter after it. Return the exercises' names."""
    names = []
    for at, cell in enumerate(notebook.cells):
        if exercise := exercise_of(cell):
            cell.source = _task_text(exercise, heading=cell.source.partition("\n")[0])
            starter = starter_cell(exercise, notebook.cells[at:])
            is_board = isinstance(exercise, OrderLines)
            starter.source = f'order_lines("{exercise.name}")' if is_board else exercise.starter
            names.append(exercise.name)
    return names


def starter_cell(exercise: Exercise, cells: list[Cell]) -> Cell:
    """Return the first code cell of `cells`, passing over any that pictures the `goal`."""
    code = [cell for cell in cells if cell.cell_type == "code" and not has_tag(cell, "goal")]
    if not code or re.search(r"(?m)^check\(", code[0].source):
        raise InputError(f"The task {exercise.name} needs an empty code cell, above its check.")
    return code[0]


def _task_text(exercise: Exercise, heading: str) -> str:
    """Return the Markdown that sets `exercise`, under the notebook's own `heading`."""
    title = re.sub(r" \((warm-up|core|challenge)\)$", "", heading) or f"### {exercise.name}"
    code = [f"```python\n{exercise.code}\n```"] if isinstance(exercise, PredictTrace) else []
    return "\n\n".join([f"{title} ({exercise.level})", exercise.task, *code])


def fold_answers(notebook: Notebook) -> None:
    """Keep each cell of `notebook` that is tagged `answer` out of sight until it is opened."""
    for cell in notebook.cells:
        if has_tag(cell, "answer") and cell.cell_type == "code":
            cell.metadata.jupyter = {"source_hidden": True}
            cell.source = CODE_LABEL + unfolded(cell)
        elif has_tag(cell, "answer"):
            cell.source = f"{TEXT_FOLD}{unfolded(cell)}\n\n</details>"


def unfolded(cell: Cell) -> str:
    """Return the source of `cell`, without what `fold_answers` adds."""
    if cell.source.startswith(TEXT_FOLD):
        return str(cell.source).removeprefix(TEXT_FOLD).removesuffix("</details>").rstrip()
    return str(cell.source).removeprefix(CODE_LABEL)


def run(notebook: Notebook, folder: Path) -> None:
    """Run `notebook` in `folder`, as a student with no progress would, and keep its outputs."""
    from nbclient import NotebookClient

    with TemporaryDirectory() as scratch:
        settings = {"COURSEWORK_PROGRESS": str(Path(scratch, "progress")), "TQDM_DISABLE": "1"}
        client = NotebookClient(
            notebook, kernel_name="python3", record_timing=False, coalesce_streams=True
        )
        client.extra_arguments = ["--log-level=ERROR"]  # or each kernel warns that it uses TCP
        client.execute(cwd=folder, env=os.environ | settings)
    # A saved widget is dead without its kernel, and would show an error beside its still.
    notebook.metadata = from_dict(METADATA)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)
