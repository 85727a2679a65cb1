"""Markdown as HTML. What a student or a marker typed can style its own text, and do no more."""

from functools import cache
from html import escape

from mistune import HTMLRenderer, Markdown, create_markdown

MAX_MARKDOWN = 20_000  # characters; a longer text is shown as it was typed


class _Renderer(HTMLRenderer):
    """Leaves formulas as they were typed, for Formgrader to typeset."""

    def inline_math(self, text: str) -> str:
        return f"${escape(text)}$"

    def block_math(self, text: str) -> str:
        return f"<p>$${escape(text)}$$</p>\n"


class _InertRenderer(_Renderer):
    def image(self, text: str, url: str, title: str | None = None) -> str:
        """A picture would be fetched from wherever its author chose."""
        return f"<i>[A picture, which only the notebook itself shows: {text}]</i>"


@cache
def _parser(*, trusted: bool) -> Markdown:
    renderer = (
        _Renderer(escape=False, allow_harmful_protocols=True) if trusted else _InertRenderer()
    )
    plugins = ["table", "strikethrough", "math"]
    return create_markdown(renderer=renderer, hard_wrap=not trusted, plugins=plugins)


def typed_html(text: str) -> str:
    """A written answer or a comment. It is one line, so that Markdown passes it on unchanged.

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
    """The instructor's own text, which may hold HTML and figures as it does in the release."""
    return str(_parser(trusted=True)(text))
