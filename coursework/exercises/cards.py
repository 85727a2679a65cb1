"""The look that reports, hints and progress share.

Styles are inline and colours are translucent, which suits both themes and is all that an
untrusted notebook keeps.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Sequence
from html import escape

GREEN, AMBER, BLUE, GREY = "46,160,67", "219,132,18", "56,139,253", "128,128,128"


class Card(ABC):
    """A result that shows itself as a card in a notebook, and as plain text elsewhere."""

    @abstractmethod
    def text(self) -> str:
        """Return the card as plain text."""

    @abstractmethod
    def html(self) -> str:
        """Return the card as HTML, with all text escaped."""

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        """Return the card's HTML, for a notebook to display."""
        return self.html()


def card(colour: str, heading: str, subject: str, body: str) -> str:
    """Return a box tinted with `colour`, with `heading` and `subject` above the HTML `body`."""
    style = (
        f"border-left:4px solid rgb({colour});background-color:rgba({colour},0.1);"
        "padding:10px 14px;margin:4px 0;max-width:760px;line-height:1.5;text-align:left"
    )
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">'
        f'<div><b>{escape(heading)}</b> <span style="opacity:0.7">· {escape(subject)}</span></div>'
        f"{body}</div>"
    )


def inline(text: str) -> str:
    """Return `text` as HTML, in which what stands between backticks is set as code.

    >>> inline("Is `a<b`?")
    'Is <code ...>a&lt;b</code>?'
    """
    pieces = enumerate(re.split("`([^`]+)`", text))
    return "".join(code(piece) if at % 2 else escape(piece) for at, piece in pieces)


def paragraph(text: str) -> str:
    """Return `text` as a paragraph of HTML, with backticks marking code."""
    return f'<div style="margin-top:4px">{inline(text)}</div>'


def code(text: str) -> str:
    """Return `text` as HTML in the code font, with its spaces kept."""
    style = "background-color:rgba(128,128,128,0.16);color:inherit;white-space:pre-wrap"
    return f'<code style="{style}">{escape(text)}</code>'


def listing(lines: Sequence[str], marked: Container[int], colour: str) -> str:
    """Return `lines` of code as an HTML box, with those at the positions `marked` tinted in
    `colour`.
    """
    strong = f"background-color:rgba({colour},0.28);font-weight:bold"
    styles = [strong if at in marked else "opacity:0.7" for at in range(len(lines))]
    plain = "background-color:transparent;color:inherit;padding:0;white-space:pre-wrap"
    rows = (
        f'<div style="padding:0 8px;{style}"><code style="{plain}">{escape(line)}</code></div>'
        for line, style in zip(lines, styles, strict=True)
    )
    box = "background-color:rgba(128,128,128,0.12);margin:6px 0;padding:4px 0"
    return f'<div style="{box}">{"".join(rows)}</div>'


def labelled_rows(rows: Iterable[tuple[str, str]]) -> str:
    """Return `rows`, each a label and some HTML, as two columns."""
    return "".join(
        '<div style="display:flex;margin-top:4px">'
        f'<div style="min-width:84px;opacity:0.7">{escape(label)}</div>'
        f'<div style="min-width:0">{content}</div></div>'
        for label, content in rows
    )
