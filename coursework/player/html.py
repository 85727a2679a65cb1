"""The player's HTML: a still that any page shows, and a script that brings it to life."""

import re
import struct
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from html import escape
from importlib.resources import files
from itertools import chain, groupby, islice
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import Any

from coursework.pictures import Picture
from coursework.pictures.svg import FONT, MARGIN, moved
from coursework.player.call_tree import Drawing, Outline, call_trees, first_calls
from coursework.player.frames import (
    ALT_SEPARATOR,
    NOTHING,
    Frames,
    compact_json,
    piece_count,
    unpacked_picture,
)
from coursework.player.questions import choose_questions
from coursework.player.validate import read_frames
from coursework.support import (
    InputError,
    LimitError,
    clipped,
    collector_paused,
    first_few,
    quoted,
    write_file,
)

MAX_HTML_BYTES = 2_000_000
MIN_PACKED = 64  # items of a column
MAX_STILL_LENGTH = 80_000  # characters of SVG
STILL_ROWS = 14
STILL_CHARACTERS = 1_000
MAX_LINE_LENGTH = 400
MAX_COLOURED_LENGTH = 20_000  # of one function; a longer one stays plain
NO_QUESTIONS = "This run has nothing to predict. Try an input that needs more calls."

# A widget that sets innerHTML runs no scripts, but it does load images.
_BLANK = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
RUN_SCRIPT = (
    f'<img width="0" height="0" alt="" src="{_BLANK}" onload="'
    "if(!this.parentNode.shadowRoot){const script=document.createElement('script');"
    'script.text=this.previousElementSibling.text;this.after(script)}">'
)
_SUFFIXES = (".html", ".htm")  # any other name may be that of a notebook or a program
_PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<body style="margin:0;height:100dvh">{player}</body>
</html>
"""


class Player:
    """Frames as one HTML output, which needs no kernel and no network.

    The player stops to ask at most `ask` questions about what happens next.
    """

    def __init__(self, frames: Frames, ask: int = 0) -> None:
        self.frames = frames
        self.questions = choose_questions(frames, ask) if ask else []
        if ask and not self.questions:
            self.frames = replace(frames, notice=f"{frames.notice} {NO_QUESTIONS}".strip())

    @classmethod
    def from_json(cls, text: str) -> "Player":
        """Return a player for the `text` that `Frames.to_json` wrote. It need not be trusted."""
        return cls(read_frames(text))

    @cached_property
    @collector_paused()
    def html(self) -> str:
        """Return the player's HTML, for a notebook, an `ipywidgets.HTML` or any page."""
        trees = call_trees(self.frames)
        # A notebook cannot hold half a surrogate pair. The JSON has them escaped.
        still = self._still(trees[0]).encode(errors="replace").decode()
        html = (
            '<div class="coursework-player tex2jax_ignore mathjax_ignore">'
            f'<script type="application/json">{compact_json(self._data(trees))}</script>'
            f"<script>{_script(self._extras(trees))}</script>"
            f"{RUN_SCRIPT}{still}</div>"
        )
        if len(html.encode()) > MAX_HTML_BYTES:
            raise LimitError("This recording is too big to show. Trace a smaller input.")
        return html

    def page(self) -> str:
        """Return a whole HTML document, in which the player fills the window in large type."""
        player = self.html.replace("<div ", "<div data-large ", 1)
        return _PAGE.format(title=escape(self.frames.title), player=player)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the player to `path` as one HTML file, which needs no other file to open."""
        if not isinstance(path, str | PathLike) or Path(path).suffix.lower() not in _SUFFIXES:
            raise InputError(
                f'Save the player under a name such as "run.html", not {quoted(path)}.'
            )
        write_file(Path(path), self.page())

    def _extras(self, trees: list[Drawing | Outline]) -> tuple[str, ...]:
        """Return the names of the optional scripts that this player needs, given its call
        `trees`.
        """
        has_outline = any(isinstance(tree, Outline) for tree in trees)
        used = {"objects": self.frames.scenes, "folded": self.frames.fans}
        used |= {"outline": has_outline, "ask": self.questions}
        return tuple(name for name in used if used[name])

    def _data(self, trees: list[Drawing | Outline]) -> dict[str, object]:
        """Return all that the player's script needs, packed for JSON, with these call `trees`."""
        frames = self.frames
        return vars(frames) | {
            "steps": _packed(frames.steps),
            "calls": _by_columns(frames.calls),
            "moves": _by_columns(frames.moves),
            "scenes": [(*one[:2], _packed(one.fields), one.places) for one in frames.scenes],
            "folded": _by_columns(frames.folded),
            "sources": [source[:2] for source in frames.sources],
            "listings": [coloured(source.lines) for source in frames.sources],
            "offered": self._offered_panels(),
            "panels": frames.panels or self._usual_panels(),
            "trees": [tree.data for tree in trees],
            "canvas": [FONT, MARGIN],
            "questions": [
                one._asdict() | {"options": [*one.options.items()]} for one in self.questions
            ],
        }

    def _offered_panels(self) -> list[str]:
        """Return the names of the panels that have something to show for this run."""
        frames = self.frames
        has_content = {
            "code": any(source.lines for source in frames.sources),
            "picture": frames.pictures,
            "objects": frames.scenes,
            "stack": frames.calls,
            "tree": frames.calls,
            "output": self._has_printed,
        }
        return [panel for panel, content in has_content.items() if content]

    @cached_property
    def _has_printed(self) -> bool:
        """Return whether any step of the run printed something."""
        return bool({move.printed for move in self.frames.moves} - {NOTHING})

    def _usual_panels(self) -> list[str]:
        """Choose a few panels to open: beside a picture, the tree for a recursion or the stack."""
        frames = self.frames
        if frames.pictures and not self._is_turtle_drawing():
            spare = "stack" if len(frames.calls) > len(frames.sources) else "tree"
        else:
            spare = "tree" if frames.pictures or len(frames.calls) == 1 else ""
        has_lead = (frames.is_linked or frames.is_in_place) and not frames.pictures
        closed = ["tree"] if has_lead else [spare, "objects"]
        return [panel for panel in self._offered_panels() if panel not in closed]

    def _is_turtle_drawing(self) -> bool:
        """Tell whether the pictures grow from a fixed origin, as only a turtle's do."""
        return any(record.x or record.y for record in self.frames.pictures)

    def _still(self, tree: Drawing | Outline) -> str:
        """Return the HTML shown where scripts cannot run: a summary, a picture, the call `tree` and
        the output. A player that asks questions shows only its title.
        """
        frames = self.frames
        if self.questions:
            advice = "Run this cell, or trust the notebook, to predict this run step by step."
            return f"<div><p><code>{escape(frames.title)}</code></p><p><em>{advice}</em></p></div>"
        parts = [f"<p><code>{escape(frames.summary)}</code></p>"]
        if frames.notice:
            parts.append(f"<p>{escape(frames.notice)}</p>")
        if picture := self._fullest_picture():
            parts.append(f"<p>{picture.img}</p>")
        elif frames.is_linked and frames.showings and frames.showings[-1].scene >= 0:
            parts.append(f"<p>{self._last_objects().img}</p>")
        if isinstance(tree, Drawing):
            parts.append(f"<p>{tree.picture.img}<br>{escape(tree.caption)}</p>")
        else:
            parts.append(f"<pre>{escape(first_calls(frames, STILL_ROWS))}</pre>")
        if self._has_printed and (printed := self._first_lines_printed()):
            parts.append(f"<p>It printed:</p><pre>{escape(printed)}</pre>")
        parts.append("<p><em>Run this cell, or trust the notebook, to step through it.</em></p>")
        return f"<div>{''.join(parts)}</div>"

    def _last_objects(self) -> Picture:
        """Draw the Objects panel as it is at the last step."""
        frames = self.frames
        scene, sprites = (
            frames.scenes[frames.showings[-1].scene],
            frames.sprites_at(len(frames.steps) - 1),
        )
        parts = tuple(moved(frames.markup[one.markup], one.x, one.y) for one in sprites)
        alt = "; ".join(frames.texts[one.alt] for one in sprites if one.alt != NOTHING)
        return Picture(
            scene.width, scene.height, parts, clipped(f"The objects at the end: {alt}", 600)
        )

    def _first_lines_printed(self) -> str:
        """Return the first few lines that the run printed."""
        frames = self.frames
        pieces = (frames.moves[step].printed for step in frames.steps)
        output = chain.from_iterable(frames.texts[piece] for piece in pieces if piece != NOTHING)
        beginning = "".join(islice(output, STILL_CHARACTERS + 1))  # a flood is never joined up
        lines = clipped(beginning, STILL_CHARACTERS).splitlines()
        return "\n".join(first_few(lines, STILL_ROWS))

    def _fullest_picture(self) -> Picture | None:
        """Return the picture with the most parts, or a turtle's last. Return None if there is none,
        or it is too big.
        """
        frames = self.frames
        if not frames.pictures:
            return None
        sizes = [piece_count(record.parts) for record in frames.pictures]
        index = len(sizes) - 1 if self._is_turtle_drawing() else sizes.index(max(sizes))
        part_indices, alt_indices = unpacked_picture(frames.pictures, index)
        parts = tuple(frames.markup[part] for part in part_indices)
        alt = [frames.texts[piece] for piece in alt_indices]
        if sum(map(len, [*parts, *alt])) > MAX_STILL_LENGTH:
            return None
        record = frames.pictures[index]
        return Picture(record.width, record.height, parts, ALT_SEPARATOR.join(alt))

    def __repr__(self) -> str:
        return f"<Player of {self.frames.title if self.questions else self.frames.summary}>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """Return the player's HTML and its repr, for a notebook to display."""
        return {"text/plain": repr(self), "text/html": self.html}


def _by_columns(rows: Sequence[tuple[Any, ...]]) -> object:
    """Return many `rows` as packed columns, which are shorter and quicker to write."""
    if len(rows) < MIN_PACKED:
        return rows
    cells, width = [*chain.from_iterable(rows)], len(rows[0])
    return {"columns": [_packed(cells[start::width]) for start in range(width)]}


def _packed(column: Sequence[Any]) -> object:
    """Return a long `column` of small integers in base 64, at 16 bits each. Tuples are joined."""
    if len(column) < MIN_PACKED:
        return column
    if type(column[0]) is tuple:
        return {
            "lengths": _packed([*map(len, column)]),
            "items": _packed([*chain.from_iterable(column)]),
        }
    try:
        return b64encode(struct.pack(f"<{len(column)}h", *column)).decode()
    except struct.error:
        return column


@cache
def _script(extras: tuple[str, ...]) -> str:
    """Return the player's script with these `extras`, as one block that leaks no names."""
    style = "".join(_asset(f"{name}.css") for name in ("player", *extras))
    style = re.sub(r"(?<=[{};:,])\s+|\s+(?={)", "", style)
    shell = f"<style>{style}</style>{_asset('player.html')}".replace("\n", " ")
    names = ("timeline", "panels", "call_tree", "controls", *extras)
    code = re.sub(r"(?<=[{;,])\n", "", "\n".join(_asset(f"{name}.js") for name in names))
    start = f"start(document.currentScript.parentNode, `{shell}`);"
    return f'(() => {{"use strict";\n{code}\n{start}}})();'


def _asset(name: str) -> str:
    """Return the file `name` without indentation and comments, which every output would repeat."""
    text = files("coursework.player").joinpath("assets", name).read_text(encoding="utf-8")
    lines = (line.strip() for line in text.splitlines())
    return "\n".join(line for line in lines if line and not re.match(r"//|/\*", line))


def coloured(lines: Sequence[str]) -> list[list[tuple[str, str]]]:
    """Split each of the `lines` of Python into (kind, text) pairs, for colouring.

    >>> coloured(["return n - 1"])
    [[('keyword', 'return'), ('', ' n - '), ('number', '1')]]
    """
    source = "\n".join(lines)
    if len(source) > MAX_COLOURED_LENGTH:
        return [[("", line[:MAX_LINE_LENGTH])] for line in lines]
    listing: list[list[tuple[str, str]]] = [[]]
    for kind, tokens in groupby(_tokens(source), key=itemgetter(0)):
        for place, text in enumerate("".join(text for _, text in tokens).split("\n")):
            listing += [[]] if place else []
            listing[-1] += [(kind, text[:MAX_LINE_LENGTH])] if text else []
    return listing if lines else []


def _tokens(source: str) -> Iterator[tuple[str, str]]:
    """Yield (kind, text) for each token of the Python `source`. A kind is "keyword", "string",
    "number", "comment" or "".
    """
    from pygments.lexers.python import PythonLexer
    from pygments.token import Comment, Keyword, Number, Operator, String

    kinds = {Keyword: "keyword", Operator.Word: "keyword", String: "string"}
    kinds |= {Number: "number", Comment: "comment"}
    kind_of = cache(lambda token: next((kinds[family] for family in kinds if token in family), ""))
    for _, token, text in PythonLexer().get_tokens_unprocessed(source):
        yield kind_of(token), text
