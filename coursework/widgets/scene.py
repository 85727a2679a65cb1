"""What an explorer shows (notes, tables, pictures and code), and its HTML."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Literal, NamedTuple

from coursework.pictures import Picture
from coursework.support import CourseworkError, clipped

LONGEST_ENTRY = 600
SMALLEST_SCALE = 0.7  # a picture that still does not fit scrolls, so that it can be read
SIGNS = {"plain": "", "good": "✓ ", "bad": "✗ "}
# Inline, because an untrusted notebook drops a still's style sheet.
CELL = 'style="text-align:left;vertical-align:baseline;white-space:pre-wrap"'


class Note(NamedTuple):
    """A sentence for the student. Any further lines, such as a caret's, keep their columns."""

    text: str
    tone: Literal["plain", "good", "bad"] = "plain"


class Code(NamedTuple):
    """Python for the student to copy, which is therefore never cut short."""

    source: str


Table = Mapping[str, object]
Part = Note | Code | Table | Picture


def note_of(error: Exception) -> Note:
    if isinstance(error, CourseworkError):
        return Note(str(error), "bad")
    return Note(f"{type(error).__name__}: {error}", "bad")


def as_html(parts: Iterable[Part], *, still: bool = False) -> str:
    """The parts, one under another. A still's pictures survive an untrusted notebook."""
    return "".join(_part_html(part, still) for part in parts)


def _part_html(part: Part, still: bool) -> str:
    match part:
        case Picture():
            room = f'style="min-width:{SMALLEST_SCALE * part.width:.0f}px"'
            drawing = part.img if still else f"<div {room}>{part.svg}</div>"
            return f'<div class="cw-picture">{drawing}</div>'
        case Code(source):
            return f'<pre class="cw-code">{escape(source)}</pre>'
        case Note(text, tone):
            sentence, _, rest = text.partition("\n")
            lines = f"<pre>{_text(rest)}</pre>" if rest else ""
            return f'<div class="cw-note cw-{tone}">{SIGNS[tone]}{_text(sentence)}{lines}</div>'
        case _:
            rows = (
                f'<tr><th scope="row" {CELL}>{_text(name)}</th><td {CELL}>{_text(value)}</td></tr>'
                for name, value in part.items()
            )
            return f'<table class="cw-table">{"".join(rows)}</table>'


def _text(value: object) -> str:
    text = str(value)
    return escape(clipped(text, LONGEST_ENTRY))
