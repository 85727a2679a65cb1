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


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(COURSEWORK_PROGRESS=str(Path(scratch, "progress")), TQDM_DISABLE="1")
        client = NotebookClient(
            notebook, kernel_name="python3", record_timing=False, coalesce_streams=True
        )
        client.execute(cwd=scratch)
    _drop_what_varies(notebook)
    nbformat.write(notebook, path)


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
