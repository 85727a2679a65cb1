"""The player's HTML: a still that any page shows, and a script that brings it to life."""

import keyword
import re
from functools import cache, cached_property
from html import escape
from importlib.resources import files
from itertools import chain, islice

from coursework.pictures import Picture
from coursework.pictures.svg import FONT, MARGIN
from coursework.player.call_tree import CallTree, Drawing
from coursework.player.frames import (
    ALT_SEPARATOR,
    NOTHING,
    Frames,
    compact_json,
    part_counts,
    unpacked_picture,
)
from coursework.player.validate import read_frames
from coursework.player.writer import MAX_PICTURE_LENGTH
from coursework.support import LimitError, clipped

MAX_HTML_BYTES = 2_000_000
STILL_ROWS = 14
STILL_CHARACTERS = 1_000
MAX_LINE_LENGTH = 400
SCRIPTS = ("timeline.js", "panels.js", "controls.js")

# A widget that sets innerHTML runs no scripts, but it does load images.
_BLANK = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
_RUN_SCRIPT = (
    "if(!this.parentNode.shadowRoot){const script=document.createElement('script');"
    "script.text=this.previousElementSibling.text;this.after(script)}"
)

_PIECES = re.compile(
    r"(?P<comment>#.*)"
    r'''|(?P<string>""".*?"""|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+')'''
    r"|(?P<number>\b\d[\w.]*)"
    rf"|(?P<keyword>\b(?:{'|'.join(keyword.kwlist)})\b)"
)


class Player:
    """Frames as one HTML output, which needs no kernel and no network."""

    def __init__(self, frames: Frames) -> None:
        self.frames = frames

    @classmethod
    def from_json(cls, text: str) -> "Player":
        """A player for JSON from `Frames.to_json`. The JSON need not be trusted."""
        return cls(read_frames(text))

    @cached_property
    def html(self) -> str:
        """The player, for a notebook, an `ipywidgets.HTML` or any page."""
        tree = CallTree(self.frames)
        drawing = tree.drawing()
        html = (
            '<div class="coursework-player tex2jax_ignore mathjax_ignore">'
            f'<script type="application/json">{compact_json(self._data(tree, drawing))}</script>'
            f"<script>{_script()}</script>"
            f'<img width="0" height="0" alt="" src="{_BLANK}" onload="{_RUN_SCRIPT}">'
            f"{self._still(tree, drawing)}</div>"
        )
        encoded = html.encode(errors="replace")  # a notebook cannot hold half a surrogate pair
        if len(encoded) > MAX_HTML_BYTES:
            raise LimitError("This recording is too big to show. Trace a smaller input.")
        return encoded.decode()

    def _data(self, tree: CallTree, drawing: Drawing | None) -> dict[str, object]:
        frames = self.frames
        listings = [
            [coloured(line[:MAX_LINE_LENGTH]) for line in source.lines] for source in frames.sources
        ]
        return vars(frames) | {
            "sources": [source[:2] for source in frames.sources],
            "listings": listings,
            "offered": self._offered_panels(),
            "panels": frames.panels or self._usual_panels(),
            "drawing": drawing and [drawing.picture.svg, drawing.caption],
            "folding": None if drawing else tree.folding(),
            "canvas": [FONT, MARGIN],
        }

    def _offered_panels(self) -> list[str]:
        frames = self.frames
        has_content = {
            "code": any(source.lines for source in frames.sources),
            "picture": frames.pictures,
            "stack": frames.calls,
            "tree": frames.calls,
            "output": any(move.printed != NOTHING for move in frames.moves),
        }
        return [panel for panel, content in has_content.items() if content]

    def _usual_panels(self) -> list[str]:
        """Few panels: beside a picture, the tree shows a recursion and the stack a loop."""
        frames = self.frames
        spare = "tree" if len(frames.calls) == 1 else ""
        if frames.pictures:
            spare = "stack" if len(frames.calls) > len(frames.sources) else "tree"
        return [panel for panel in self._offered_panels() if panel != spare]

    def _still(self, tree: CallTree, drawing: Drawing | None) -> str:
        frames = self.frames
        parts = [f"<p><code>{escape(frames.summary)}</code></p>"]
        if frames.notice:
            parts.append(f"<p>{escape(frames.notice)}</p>")
        if picture := self._fullest_picture():
            parts.append(f"<p>{picture.img}</p>")
        if drawing:
            parts.append(f"<p>{drawing.picture.img}<br>{escape(drawing.caption)}</p>")
        else:
            parts.append(f"<pre>{escape(tree.outline(STILL_ROWS))}</pre>")
        if printed := self._first_lines_printed():
            parts.append(f"<p>It printed:</p><pre>{escape(printed)}</pre>")
        parts.append("<p><em>Run this cell, or trust the notebook, to step through it.</em></p>")
        return f"<div>{''.join(parts)}</div>"

    def _first_lines_printed(self) -> str:
        frames = self.frames
        pieces = (frames.moves[step].printed for step in frames.steps)
        output = chain.from_iterable(frames.texts[piece] for piece in pieces if piece != NOTHING)
        beginning = "".join(islice(output, STILL_CHARACTERS + 1))  # a flood is never joined up
        lines = clipped(beginning, STILL_CHARACTERS).splitlines()
        return "\n".join(lines if len(lines) <= STILL_ROWS else [*lines[:STILL_ROWS], "…"])

    def _fullest_picture(self) -> Picture | None:
        frames = self.frames
        if not frames.pictures:
            return None
        sizes = list(part_counts(frames.pictures))
        index = sizes.index(max(sizes))
        part_indices, alt_indices = unpacked_picture(frames.pictures, index)
        parts = tuple(frames.markup[part] for part in part_indices)
        alt = [frames.texts[piece] for piece in alt_indices]
        if sum(map(len, [*parts, *alt])) > MAX_PICTURE_LENGTH:
            return None
        record = frames.pictures[index]
        return Picture(record.width, record.height, parts, ALT_SEPARATOR.join(alt))

    def __repr__(self) -> str:
        return f"<Player of {self.frames.summary}>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self.html}


@cache
def _script() -> str:
    """The same for every player. It is one block, so that its names stay its own."""
    shell = f"<style>{_asset('player.css')}</style>{_asset('player.html')}".replace("\n", " ")
    code = "\n".join(map(_asset, SCRIPTS))
    start = f"start(document.currentScript.parentNode, {compact_json(shell)});"
    return f'(() => {{"use strict";\n{code}\n{start}}})();'


def _asset(name: str) -> str:
    """A file's text without its indentation and comments, which every output would repeat."""
    text = files("coursework.player").joinpath("assets", name).read_text(encoding="utf-8")
    lines = (line.strip() for line in text.splitlines())
    return "\n".join(line for line in lines if line and not re.match(r"//|/\*", line))


def coloured(line: str) -> list[tuple[str, str]]:
    """The line as (kind, text) pairs.

    >>> coloured("return n - 1")
    [('keyword', 'return'), ('', ' n - '), ('number', '1')]
    """
    pieces = []
    end = 0
    for match in _PIECES.finditer(line):
        pieces += [("", line[end : match.start()]), (match.lastgroup or "", match[0])]
        end = match.end()
    pieces.append(("", line[end:]))
    return [piece for piece in pieces if piece[1]]
