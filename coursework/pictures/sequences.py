"""Pictures of things in a line: a string or array with cursors, a stack, discs on pegs."""

from collections.abc import Iterator, Mapping, Sequence
from math import inf

from coursework.pictures.svg import (
    BLUE,
    FAINT,
    GREY,
    SMALL,
    Picture,
    beside,
    box,
    captioned,
    line,
    outline,
    text_width,
    words,
)
from coursework.support import clipped

CELL = 28
MAX_CELLS = 32
MAX_STACKED = 12
CURSOR_HEIGHT = 15
DISC_HEIGHT = 18
BASE_LINE = f'stroke="{GREY}" stroke-width="2"'


def cells(
    items: Sequence[object],
    *,
    cursors: Mapping[str, int] | None = None,
    span: tuple[int, int] | None = None,
    first_index: int = 0,
    title: str = "",
) -> Picture:
    """Draw `items` in a row, with named `cursors`. Cells outside `span` (first, last) are faint.

    The cells are numbered from `first_index`, and `title` stands to their left.

    >>> cells("RADAR", cursors={"first": 1, "last": 3})
    <Picture: R A D A R, with first at 1, last at 3.>
    """
    cursors = cursors or {}
    shown = _window(range(first_index, first_index + len(items)), min(cursors.values(), default=0))
    labels = [clipped(str(items[index - first_index]), 12) for index in shown]
    width = max([CELL, *(text_width(text) + 8 for text in [*labels, str(shown.stop)])])
    margin = width + 10 if cursors else 0  # a cursor may stand just outside either end
    left = margin + (text_width(title) + 10 if title else 0)
    parts = [words(text_width(title) / 2, 16 + CELL / 2, title)] if title else []
    for slot, (index, label) in enumerate(zip(shown, labels, strict=True)):
        outside = span is not None and not span[0] <= index <= span[1]
        mark = "focus" if index in cursors.values() else "faint" if outside else None
        parts += _cell(left + slot * width, width, index, label, mark)
    row_ends = [-inf] * len(cursors)  # each name takes the highest row that has room for it
    for name, index in sorted(cursors.items(), key=lambda cursor: cursor[1]):
        x = left + (min(max(index - shown.start, -1), len(shown)) + 0.5) * width
        level = next(row for row, end in enumerate(row_ends) if end < x - text_width(name) / 2)
        row_ends[level] = x + text_width(name) / 2 + 4
        parts += _cursor(x, level, name)
    right = left + len(shown) * width
    alt = _cells_alt(title, labels, cursors)
    height = CELL + 20 + (10 + len(cursors) * CURSOR_HEIGHT if cursors else 0)
    picture = Picture(right + margin, height, tuple(parts), alt)
    if len(shown) < len(items):
        return captioned(picture, f"{len(shown)} of {len(items):,} entries")
    return picture


def _window(indices: range, centre: int) -> range:
    """Return as many of the `indices` as fit, around `centre`."""
    start = min(centre - MAX_CELLS // 2, indices.stop - MAX_CELLS) - indices.start
    return indices[max(start, 0) :][:MAX_CELLS]


def _cell(x: float, width: float, index: int, label: str, mark: str | None) -> Iterator[str]:
    """Yield the SVG of a cell `width` wide at `x`, with `label` in it, `index` above, and
    `mark`."""
    yield words(x + width / 2, 6, str(index), SMALL)
    yield box(x + 1, 16, width - 2, CELL, outline(mark), 3)
    yield words(x + width / 2, 16 + CELL / 2, label, FAINT if mark == "faint" else "")


def _cursor(x: float, level: int, name: str) -> Iterator[str]:
    """Yield the SVG of a pointer under the cells at `x`, with its `name` written `level` lines
    down.
    """
    yield words(x, CELL + 24, "▲", f'fill="{BLUE}" font-size="11"')
    yield words(x, CELL + 36 + level * CURSOR_HEIGHT, name, f'fill="{BLUE}" font-size="12"')


def _cells_alt(title: str, labels: list[str], cursors: Mapping[str, int]) -> str:
    """Return a sentence that describes a row called `title`, with its `labels` and `cursors`."""
    alt = (f"{title}: " if title else "") + (" ".join(labels) or "empty")
    places = ", ".join(f"{name} at {index}" for name, index in cursors.items())
    return f"{alt}, with {places}." if places else f"{alt}."


def stack(items: Sequence[object], title: str = "") -> Picture:
    """Draw `items` as a stack, with the last one on top, under the caption `title`.

    >>> stack([3, 8])
    <Picture: A stack holding, from the bottom: 3, 8.>
    """
    labels = [clipped(str(item), 24) for item in items[-MAX_STACKED:]]
    if len(items) > MAX_STACKED:
        labels[0] = "…"
    width = max([64.0, *(text_width(label) + 16 for label in labels)])
    floor = max(len(labels), 3) * CELL
    parts = [line(0, floor + 2, width, floor + 2, BASE_LINE)]
    for height, label in enumerate(labels, start=1):
        y = floor - height * CELL
        parts.append(box(2, y, width - 4, CELL - 2, outline(None), 3))
        parts.append(words(width / 2, y + CELL / 2 - 1, label))
    alt = f"A stack holding, from the bottom: {', '.join(labels) or 'nothing'}."
    picture = Picture(width, floor + 4, tuple(parts), alt)
    return captioned(picture, title) if title else picture


def pegs(discs_by_peg: Mapping[str, Sequence[int]]) -> Picture:
    """Draw the Towers of Hanoi. `discs_by_peg` lists the sizes of each peg's discs, from the bottom
    up.

    >>> pegs({"A": [3, 2], "B": [], "C": [1]})
    <Picture: Peg A: 3, 2. Peg B: empty. Peg C: 1.>
    """
    sizes = [disc for discs in discs_by_peg.values() for disc in discs]
    largest = max([1, *sizes])
    towers = (_peg(str(name), discs, largest) for name, discs in discs_by_peg.items())
    return beside(*towers, gap=8)


def _peg(name: str, discs: Sequence[int], largest: int) -> Picture:
    """Draw the peg `name` with its `discs` from the bottom up, scaled so that `largest` fits."""
    width, floor = 100, (max(min(largest, 20), len(discs)) + 1) * DISC_HEIGHT
    parts = [
        line(0, floor, width, floor, BASE_LINE),
        words(width / 2, floor + 13, clipped(name, 11)),
        line(width / 2, 0, width / 2, floor - len(discs) * DISC_HEIGHT, BASE_LINE),
    ]
    for height, disc in enumerate(discs, start=1):
        span, y = round(20 + 74 * disc / largest), floor - height * DISC_HEIGHT
        style = f'fill="{BLUE}" fill-opacity=".28" stroke="{BLUE}"'
        parts.append(box((width - span) / 2, y, span, DISC_HEIGHT - 2, style, 7))
        parts.append(words(width / 2, y + DISC_HEIGHT / 2 - 1, str(disc), 'font-size="12"'))
    alt = f"Peg {name}: {', '.join(map(str, discs)) or 'empty'}."
    return Picture(width, floor + 22, tuple(parts), alt)
