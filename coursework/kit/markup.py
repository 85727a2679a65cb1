"""The HTML that slides and worksheets share."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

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
from coursework.pictures.svg import image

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


def rich_outputs(*cells: Cell) -> Iterator[Markup]:
    """Yield the HTML of each output of `cells` that is more than text."""
    for data in (each.get("data", {}) for cell in cells for each in cell.get("outputs", [])):
        if html := data.get("text/html") or data.get("image/svg+xml"):
            yield Markup(html)
        elif "image/png" in data:
            yield Markup('<img src="data:image/png;base64,{}">').format(data["image/png"])


def with_images(page: str, folder: Path) -> str:
    """Return the HTML `page`, with each image that it takes from `folder` embedded in it."""
    for tag, name in re.findall(r'(<img [^>]*?src="([^":]+)"[^>]*>)', page):
        if (path := folder / unquote(name)).is_file():
            kind = path.suffix[1:].replace("svg", "svg+xml")
            page = page.replace(tag, image(kind, path.read_bytes(), alt=path.stem))
    return page


TEMPLATES = Environment(
    loader=PackageLoader("coursework.kit"), autoescape=True, undefined=StrictUndefined
)
TEMPLATES.filters |= {
    "listing": listing,
    "written": written_mistake,
    "inline": lambda text: Markup(inline(text)),
}
