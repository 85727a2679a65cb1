"""The three ways to draw one object, given as texts: as a node, as a row or as a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from coursework.pictures.diagram.geometry import Rect, Segment
from coursework.pictures.svg import FAINT, GREEN, GREY, SMALL, box, line, outline, text_width, words
from coursework.support import clipped

# A slot names a cell: an attribute, an index or a key, as text. A table's cell has two.
Slot = str | tuple[str, str]
Entry = tuple[str, str]  # a slot, and the text in its cell

# No value is written like any of these.
POINTER, NULL, GAP = "•", "/", "…"

CELL_WIDTH, CELL_HEIGHT = 30, 28
LINE_HEIGHT = 15  # of small text
PORT_WIDTH, PORT_HEIGHT = 20, 15
MAX_HEADING_LENGTH = 20
WRAP_WIDTH = 440
RULE = f'stroke="{GREY}" stroke-opacity=".6"'
RING = f'fill="none" stroke="{GREEN}" stroke-width="3"'


@dataclass(slots=True, eq=False)
class Figure:
    """The drawing of one object, with its top left corner at (0, 0)."""

    width: int
    height: int
    parts: tuple[str, ...]  # SVG elements, kept apart so that a player stores each one once
    cells: Mapping[Slot, Rect]
    ports: Sequence[complex] = ()  # the middle of each of a row's cells
    # A figure with empty space in it, which tags may use, lists what they must keep clear of.
    solids: Sequence[Rect] = ()
    lines: Sequence[Segment] = ()


def small_width(text: str) -> int:
    """Return the width of `text` in small type."""
    return round(text_width(text) * 11 / 14)


ELIDED = Figure(26, 20, (words(13, 8, GAP),), {})


@lru_cache(maxsize=1024)
def node_figure(
    title: Entry,
    notes: tuple[Entry, ...],
    ports: tuple[Entry, ...],
    ring: str = "",
    is_chain: bool = False,
) -> Figure:
    """Draw a node: its `title` large, other attributes as `notes`, and a cell for each link.

    The cells, or `ports`, lie along the bottom, or on the right in a chain. `ring` names an
    attribute that is true, which a green outline stands for.
    """
    lines = [f"{name} {text}" for name, text in notes]
    widths = [max(PORT_WIDTH, small_width(text) + 6) for _, text in ports]
    title_height = 0 if lines and not title[1] else CELL_HEIGHT + 4 * is_chain
    width = max(CELL_WIDTH, round(text_width(title[1])) + 14, 0 if is_chain else sum(widths))
    width = max([width, *(small_width(text) + 10 for text in lines)])
    width += width % 2
    height = title_height + LINE_HEIGHT * len(lines) + 3 * bool(lines)
    cells: dict[Slot, Rect] = {title[0]: Rect(0, 0, width, title_height)}
    texts = [_text(width / 2, title_height / 2, title[1], 'font-size="15" font-weight="600"')]
    for level, ((name, _), text) in enumerate(zip(notes, lines, strict=True)):
        cell = cells[name] = Rect(0, 0, width, LINE_HEIGHT).moved(
            0, title_height + level * LINE_HEIGHT
        )
        texts.append(_text(width / 2, cell.centre.imag, text, 'font-size="11"'))
    if is_chain:
        strip = Rect(width, 0, width + widths[0], height)
    else:
        strip = Rect(0, height, width, height + PORT_HEIGHT * bool(ports))
    frame, port_cells = _node_frame(strip, ports, ring)
    return Figure(int(strip.right), int(strip.bottom), (frame, *texts), cells | port_cells)


@lru_cache(maxsize=1024)
def _node_frame(strip: Rect, ports: tuple[Entry, ...], ring: str) -> tuple[str, dict[Slot, Rect]]:
    """Draw the outline of a node whose `ports` fill the `strip`, and return their cells too.

    If `ring` names an attribute, the outline is green.
    """
    size, radius = (strip.right, strip.bottom), 6 if ports else 14
    markup = box(0, 0, *size, outline(None), radius)
    cells: dict[Slot, Rect] = {}
    if ring:
        markup += f"<g>{box(0, 0, *size, RING, radius)}</g>"
        cells[ring] = Rect(0, 0, *size)
    if ports and strip.top:
        markup += line(0, strip.top, strip.right, strip.top, RULE)
    for place, (name, text) in enumerate(ports):
        width = strip.width / len(ports)
        left = strip.left + place * width
        cell = cells[name] = strip._replace(left=left, right=left + width)
        markup += line(left, strip.top, left, strip.bottom, RULE) if left else ""
        markup += _content(cell, text, 'font-size="11"')
    return markup, cells


@lru_cache(maxsize=256)
def row_figure(title: str, entries: tuple[Entry, ...], is_sequence: bool, is_set: bool) -> Figure:
    """Draw `entries` side by side under a `title`, each with its slot written over it.

    If it `is_sequence`, the cells have one width and never wrap. If it `is_set`, no slots are
    written.
    """
    headings = ["" if is_set else clipped(slot, MAX_HEADING_LENGTH) for slot, _ in entries]
    widths = [
        round(max(CELL_WIDTH, text_width(text) + 10, small_width(heading) + 10))
        for heading, (_, text) in zip(headings, entries, strict=True)
    ]
    if is_sequence:  # so that a swap moves nothing
        widths = [max(widths, default=0)] * len(widths)
    # Arrows and indices need the space under their cells.
    may_wrap = not is_sequence and all(text != POINTER for _, text in entries)
    heading_height = 0 if is_set else LINE_HEIGHT + 1
    x, y = 0, LINE_HEIGHT + 3 if title else 0
    cells: dict[Slot, Rect] = {}
    parts: list[str] = []
    ports, rules, width = [], "", small_width(title) + 14
    for (slot, text), heading, step in zip(entries, headings, widths, strict=True):
        if may_wrap and x and x + step > WRAP_WIDTH:
            x, y = 0, y + heading_height + CELL_HEIGHT
        cell = cells[slot] = Rect(0, 0, step, CELL_HEIGHT).moved(x, y + heading_height)
        rules += f"M{x} {y}V{cell.bottom:g}" * bool(x) + f"M{x} {y}h{step}" * bool(y)
        parts += _text(x + step / 2, y + 9, heading, SMALL), _content(cell, text)
        ports.append(cell.centre)
        x += step
        width = max(width, x)
    height = y + (heading_height + CELL_HEIGHT) * bool(entries)
    if is_sequence and entries and entries[-1][0].isdigit():
        # An index may point just outside either end.
        cells["-1"] = cells[entries[0][0]].moved(-widths[0], 0)
        cells[str(int(entries[-1][0]) + 1)] = cells[entries[-1][0]].moved(widths[0], 0)
    frame = box(0, 0, width, height, outline(None), 5) + f'<path d="{rules}" {RULE}/>' * bool(rules)
    caption = _text(7, 9, title, 'font-size="11" font-weight="600" text-anchor="start"')
    return Figure(width, height, tuple(filter(None, [frame, caption, *parts])), cells, ports)


@lru_cache(maxsize=16)
def table_figure(columns: tuple[str, ...], rows: tuple[tuple[str, tuple[str, ...]], ...]) -> Figure:
    """Draw a table with its `columns` numbered. Each of its `rows` is a number and some texts.

    A row's number has the slot `(row, "")`, and a column's has `("", column)`.
    """
    longest = max([*columns, *(text for _, texts in rows for text in texts)], key=len, default="")
    step = round(max(CELL_WIDTH, text_width(longest) + 8))
    left, top = small_width(rows[-1][0]) + 12, LINE_HEIGHT + 2
    lefts = range(left, left + step * len(columns), step)
    cells: dict[Slot, Rect] = {}
    parts = []
    for column, x in zip(columns, lefts, strict=True):
        cells["", column] = Rect(x, 0, x + step, top)
        parts.append(_text(x + step / 2, 8, column, SMALL))
    for level, (row, texts) in enumerate(rows):
        y = top + level * CELL_HEIGHT
        cells[row, ""] = Rect(0, y, left, y + CELL_HEIGHT)
        rules = "".join(f"M{x} {y}v{CELL_HEIGHT}" for x in lefts[1 : len(texts)])
        frame = box(left, y, step * len(texts) or 5, CELL_HEIGHT, outline(None))
        parts.append(_text(left / 2 - 1, y + CELL_HEIGHT / 2, row, SMALL))
        parts.append(frame + f'<path d="{rules}" {RULE}/>')
        for column, x, text in zip(columns, lefts, texts, strict=False):
            cell = cells[row, column] = Rect(x, y, x + step, y + CELL_HEIGHT)
            parts.append(_content(cell, text))
    return Figure(
        left + (step * len(columns) or 5), top + CELL_HEIGHT * len(rows), (*parts,), cells
    )


@lru_cache(maxsize=4096)
def _content(cell: Rect, text: str, style: str = "") -> str:
    """Draw `text` in `cell`, or the dot or the slash that it stands for."""
    x, y = cell.centre.real, cell.centre.imag
    if text == POINTER:
        return f'<circle cx="{x:g}" cy="{y:g}" r="2.8"/>'
    if text == NULL:
        return line(x - 4, y + 4, x + 4, y - 4, f'stroke="{GREY}" stroke-width="1.4"')
    return _text(x, y, text, FAINT if text == GAP else style)


@lru_cache(maxsize=4096)
def _text(x: float, y: float, text: str, style: str) -> str:
    """Return the SVG of `text` centred on (x, y) in `style`, or "" if `text` is empty."""
    return words(x, y, text, style) if text else ""
