"""The HTML that slides, worksheets and exam papers share."""

import re

import mistune
from bs4 import BeautifulSoup
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from coursework.exercises.cards import inline
from coursework.exercises.quizzes.ask import written_mistake
from coursework.kit.notebooks import Cell

# A paragraph on how to work the notebook means nothing on a slide or on paper.
ABOUT_THE_NOTEBOOK = re.compile(r"Shift\+Enter|<code>(hint|check|progress|practice|quiz)[(<]")

_markdown = mistune.create_markdown(plugins=["table"], escape=False)


def listing(code: str) -> Markup:
    """Return Python `code` as coloured HTML."""
    coloured = highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))
    return Markup(f'<pre class="code">{coloured.rstrip()}</pre>')


def elements(markdown: str) -> list[Markup]:
    """Return the HTML of each heading, paragraph, list, table and listing in `markdown`."""
    soup = BeautifulSoup(str(_markdown(markdown)), "html.parser")
    for link in soup.select("a:not([href^=http])"):  # it leads to a notebook
        link.unwrap()
    return [
        listing(each.text) if each.select(":scope > .language-python") else Markup(each)
        for each in soup.find_all(recursive=False)
    ]


def prose(markdown: str) -> list[Markup]:
    """Return the `elements` of `markdown` that make sense away from the notebook."""
    return [each for each in elements(markdown) if not ABOUT_THE_NOTEBOOK.search(each)]


def rich_outputs(cell: Cell) -> list[Markup]:
    """Return the HTML of each output of `cell` that is more than text."""
    found = []
    for data in (output.get("data", {}) for output in cell.get("outputs", [])):
        if "text/html" in data:
            found.append(Markup(data["text/html"]))
        elif "image/png" in data:
            found.append(Markup('<img src="data:image/png;base64,{}">').format(data["image/png"]))
    return found


def notes(cells: list[Cell]) -> list[Markup]:
    """Return the text of `cells`, and their pictures without the code that draws them."""
    shown = (prose(c.source) if c.cell_type == "markdown" else rich_outputs(c) for c in cells)
    return [each for group in shown for each in group]


TEMPLATES = Environment(
    loader=PackageLoader("coursework.kit"), autoescape=True, undefined=StrictUndefined
)
TEMPLATES.filters |= {"listing": listing, "written": written_mistake, "elements": elements}
TEMPLATES.filters["inline"] = lambda text: Markup(inline(text))
