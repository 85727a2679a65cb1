"""Make Sphinx's search find numbers, and leave out answers. Its other half is search.js."""

import re

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.search.en import SearchEnglish

ANSWER = "tag_answer"  # the class that myst-nb gives a code cell tagged `answer`
NOT_CONTENT = (
    f".{ANSWER}, details > :not(summary), .cw-needs-kernel, .cw-still, .coursework-player, "
    ".cw-run, script, style, .headerlink"
)


class EnglishWithNumbers(SearchEnglish):
    """Indexes 1,641 as 1641. Sphinx's own English drops every number."""

    def split(self, input: str) -> list[str]:
        return super().split(re.sub(r"(?<=\d),(?=\d{3}\b)", "", input))

    def word_filter(self, word: str) -> bool:
        return word not in self.stopwords


class ContentIndexingBuilder(StandaloneHTMLBuilder):
    """Indexes only what a reader sees before opening any fold."""

    def index_page(self, pagename: str, doctree: nodes.document, title: str) -> None:
        content = doctree.deepcopy()
        for container in content.findall(nodes.container):
            if ANSWER in container["classes"]:
                container["classes"].append("no-search")
        for raw in list(content.findall(nodes.raw)):
            raw.parent.replace(raw, nodes.Text(_content_of(raw.astext())))
        super().index_page(pagename, content, title)


def _content_of(html: str) -> str:
    soup = BeautifulSoup(html, "html.parser")
    for element in soup.select(NOT_CONTENT):
        element.extract()
    return soup.get_text(" ")


def setup(app: Sphinx) -> None:
    app.add_search_language(EnglishWithNumbers)
    app.add_builder(ContentIndexingBuilder, override=True)
    app.add_js_file("search.js", loading_method="defer", **{"data-not-content": NOT_CONTENT})
