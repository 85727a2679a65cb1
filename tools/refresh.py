"""Run lessons and save their outputs: `python tools/refresh.py [NOTEBOOK ...]`, by default all."""

import os
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

LESSONS = Path(__file__).parent.parent / "notebooks"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# Of a collapsed cell, JupyterLab shows the first line.
CODE_LABEL = "# The answer: decide first, then run it. Click to see its code.\n"
TEXT_FOLD = '<details class="answer"><summary>Show the explanation</summary>\n\n'


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        if "answer" in cell.metadata.get("tags", []):
            _fold(cell)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(COURSEWORK_PROGRESS=str(Path(scratch, "progress")), TQDM_DISABLE="1")
        client = NotebookClient(
            notebook, kernel_name="python3", record_timing=False, coalesce_streams=True
        )
        client.execute(cwd=scratch)
    _drop_what_varies(notebook)
    nbformat.write(notebook, path)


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
