"""The HTML that slides and worksheets share."""

import re
from pathlib import Path

import mistune
from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from nbformat import NotebookNode as Cell
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from coursework.exercises.cards import inline
from coursework.exercises.quizzes.ask import written_mistake

# A paragraph on how to work the notebook means nothing on a slide or on paper.
ABOUT_THE_NOTEBOOK = re.compile(r"Shift\+Enter|<code>(hint|check|progress|quiz)[(<]")

_markdown = mistune.create_markdown(plugins=["table"], escape=False)


def listing(code: str) -> Markup:
    coloured = highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))
    return Markup(f'<pre class="code">{coloured.rstrip()}</pre>')


def elements(markdown: str) -> list[Markup]:
    """Each heading, paragraph, list, table and listing. Links to notebooks become plain text."""
    soup = BeautifulSoup(_markdown(markdown), "html.parser")
    for link in soup.select("a:not([href^=http])"):
        link.unwrap()
    return [
        listing(each.text) if each.select(":scope > .language-python") else Markup(each)
        for each in soup.find_all(recursive=False)
    ]


def prose(markdown: str) -> list[Markup]:
    return [each for each in elements(markdown) if not ABOUT_THE_NOTEBOOK.search(each)]


def rich_outputs(cell: Cell) -> list[Markup]:
    bundles = (output.get("data", {}) for output in cell.get("outputs", []))
    return [Markup(data["text/html"]) for data in bundles if "text/html" in data]


def notes(cells: list[Cell]) -> list[Markup]:
    """What stands between a task and its starter: text, and pictures without their code."""
    shown = (prose(c.source) if c.cell_type == "markdown" else rich_outputs(c) for c in cells)
    return [each for group in shown for each in group]


TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
)
TEMPLATES.filters |= {"listing": listing, "written": written_mistake}
TEMPLATES.filters["inline"] = lambda text: Markup(inline(text))


def write_page(template: str, lesson: Path, folder: Path, **values: object) -> Path:
    path = folder / lesson.with_suffix(".html").name
    path.write_text(TEMPLATES.get_template(template).render(values), encoding="utf-8")
    return path
