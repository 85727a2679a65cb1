"""Write the tasks into lessons, run them and save their outputs.

Usage: `python tools/refresh.py [NOTEBOOK ...]`, by default all.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from coursework.kit.notebooks import finished, run

LESSONS = Path(__file__).parent.parent / "notebooks"


def refresh(path: Path) -> None:
    notebook = nbformat.reads(finished(path.read_text("utf-8")), as_version=4)
    with TemporaryDirectory() as scratch:
        run(notebook, Path(scratch))
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for lesson in map(Path, sys.argv[1:] or sorted(LESSONS.glob("*.ipynb"))):
        start = time.perf_counter()
        refresh(lesson)
        seconds = time.perf_counter() - start
        print(f"{lesson.name}: {seconds:.1f} s, {lesson.stat().st_size / 1000:,.0f} kB")
