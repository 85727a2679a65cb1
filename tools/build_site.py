"""Build the web edition in build/site: the manual, the lessons to read, and the lessons to run."""

import shutil
import sys
from pathlib import Path
from urllib.parse import quote

import nbformat
from sphinx.cmd.build import build_main

from coursework.cli import main
from coursework.widgets.base import STILL_ADVICE

ROOT = Path(__file__).parent.parent
BROWSER_EDITION = "run"  # its folder in the site


def build_site(folder: Path) -> int:
    """The pages that need no kernel, from the lessons' saved outputs."""
    source = folder / "site-source"
    shutil.rmtree(source, ignore_errors=True)
    shutil.copytree(ROOT / "docs", source)
    (source / "lessons").mkdir()
    for path in (ROOT / "notebooks").glob("*.ipynb"):
        lesson = nbformat.read(path, as_version=4)
        address = f"../{BROWSER_EDITION}/lab/index.html?path={quote(path.name)}"
        for cell in lesson.cells:
            _prepare_for_the_web(cell, address)
        title, _, rest = lesson.cells[0].source.partition("\n")
        link = f'<p class="cw-run"><a href="{address}">Run this lesson</a> in your browser</p>'
        lesson.cells[0].source = f"{title}\n\n{link}\n\n{rest}"
        nbformat.write(lesson, source / "lessons" / path.name)
    options = ["--fail-on-warning", "--quiet", "--fresh-env", "-d", str(folder / "site-doctrees")]
    return build_main([*options, str(source), str(folder / "site")])


def _prepare_for_the_web(cell: nbformat.NotebookNode, address: str) -> None:
    """Fold an answer's output with its code, and fit a still to a reader who has no notebook."""
    advice = f'To use it, <a href="{address}">open this lesson in JupyterLab</a>.'
    is_answer = "answer" in cell.metadata.get("tags", [])
    if cell.cell_type == "code":
        cell.outputs = [out for out in cell.outputs if out.get("data") != {"text/plain": ""}]
        for data in (out.data for out in cell.outputs if "text/html" in out.get("data", {})):
            data["text/html"] = data["text/html"].replace(STILL_ADVICE, advice)
        if is_answer:
            cell.metadata.tags.append("hide-cell")
            cell.source = cell.source.partition("\n")[2]  # the label that says to run it
    elif is_answer:
        cell.source = f"````{{container}} no-search\n{cell.source}\n````"


if __name__ == "__main__":
    build = ROOT / "build"
    sys.exit(build_site(build) or main(["publish", str(build / "site" / BROWSER_EDITION)]))
