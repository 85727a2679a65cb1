"""Build the web edition, from the manual and the lessons' saved outputs, into build/site."""

import shutil
import sys
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from coursework.widgets.base import STILL_ADVICE

ROOT = Path(__file__).parent.parent
WEB_ADVICE = 'To use it, <a href="../students.html">install the course</a> and run this lesson.'


def build_site(folder: Path) -> int:
    source = folder / "site-source"
    shutil.rmtree(source, ignore_errors=True)
    shutil.copytree(ROOT / "docs", source)
    (source / "lessons").mkdir()
    for path in (ROOT / "notebooks").glob("*.ipynb"):
        lesson = nbformat.read(path, as_version=4)
        for cell in lesson.cells:
            _prepare_for_the_web(cell)
        nbformat.write(lesson, source / "lessons" / path.name)
    options = ["--fail-on-warning", "--quiet", "--fresh-env", "-d", str(folder / "site-doctrees")]
    return build_main([*options, str(source), str(folder / "site")])


def _prepare_for_the_web(cell: nbformat.NotebookNode) -> None:
    """Fold an answer's output with its code, and fit a still to a reader who has no notebook."""
    is_answer = "answer" in cell.metadata.get("tags", [])
    if cell.cell_type == "code":
        cell.outputs = [out for out in cell.outputs if out.get("data") != {"text/plain": ""}]
        for data in (out.data for out in cell.outputs if "text/html" in out.get("data", {})):
            data["text/html"] = data["text/html"].replace(STILL_ADVICE, WEB_ADVICE)
        if is_answer:
            cell.metadata.tags.append("hide-cell")
            cell.source = cell.source.partition("\n")[2]  # the label that says to run it
    elif is_answer:
        cell.source = f"````{{container}} no-search\n{cell.source}\n````"


if __name__ == "__main__":
    sys.exit(build_site(ROOT / "build"))
