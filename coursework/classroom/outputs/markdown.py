"""Markdown as HTML. What a student or a marker typed can style its own text, and do no more."""

import re
from functools import cache
from html import escape, unescape
from xml.etree.ElementTree import tostring

from mistune import HTMLRenderer, Markdown, create_markdown

MAX_MARKDOWN = 20_000  # characters; a longer text is shown as it was typed
MACRO = re.compile(r"\\(?:def|newcommand|newenvironment)")  # which could expand without end
LAYOUT = re.compile(r"display\w*|mathvariant|stretchy|fence|form|accent\w*|linethickness|column\w+")


class _Renderer(HTMLRenderer):
    """Typesets formulas as MathML, which a browser shows with no script or font of ours."""

    def inline_math(self, text: str) -> str:
        """Return the TeX `text` as inline MathML, or as escaped source if it cannot be typeset."""
        return _mathml(text, "inline") or f"${escape(text)}$"

    def block_math(self, text: str) -> str:
        """Return the TeX `text` as a block of MathML, or as escaped source if it cannot be
        typeset."""
        return _mathml(text, "block") or f"<p>$${escape(text)}$$</p>\n"


def _mathml(tex: str, display: str) -> str:
    """Return `tex` as MathML with no links or styles, or "" if it cannot be typeset.

    `display` is "inline" or "block".
    """
    from latex2mathml.converter import convert_to_element  # which reads a large table

    try:
        formula = convert_to_element("" if MACRO.search(tex) else tex, display=display)
        for element in formula.iter():
            # The converter leaves text unescaped, but for its own character references.
            element.text = unescape(element.text or "")
            element.attrib = {key: value for key, value in element.items() if LAYOUT.fullmatch(key)}
        return tostring(formula, encoding="unicode")
    except Exception:  # its errors have no base class of their own
        return ""


class _InertRenderer(_Renderer):
    """A renderer for untrusted text, which escapes HTML and loads no picture."""

    def image(self, text: str, url: str, title: str | None = None) -> str:
        """Return a note in the place of the picture, so that nothing is fetched from `url`."""
        return f"<i>[A picture, which only the notebook itself shows: {text}]</i>"


@cache
def _parser(*, trusted: bool) -> Markdown:
    """Return the Markdown parser, which lets HTML through only for `trusted` text."""
    renderer = (
        _Renderer(escape=False, allow_harmful_protocols=True) if trusted else _InertRenderer()
    )
    plugins = ["table", "strikethrough", "math"]
    return create_markdown(renderer=renderer, hard_wrap=not trusted, plugins=plugins)


def typed_html(text: str) -> str:
    """Return a student's or a marker's `text` as one line of HTML, which Markdown leaves alone.

    >>> typed_html("**Good**, but <b>")
    '<div class="typed"><p><strong>Good</strong>, but &lt;b&gt;</p></div>'
    """
    if len(text) > MAX_MARKDOWN:
        html = f"<pre>{escape(text)}</pre>"
    else:
        html = str(_parser(trusted=False)(text)).strip()
    return '<div class="typed">' + "&#10;".join(html.splitlines()) + "</div>"


@cache
def question_html(text: str) -> str:
    """Return the instructor's own `text` as HTML, with any HTML and figures that it has."""
    return str(_parser(trusted=True)(text))
