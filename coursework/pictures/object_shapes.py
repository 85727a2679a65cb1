"""The boxes and arrows of an object diagram."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache, partial
from typing import Any, NamedTuple

from coursework.pictures.object_graph import Value
from coursework.pictures.svg import GREEN, GREY, SMALL, box, line, text_width, words

Link = tuple[str, Value]  # an attribute, and what it holds
Point = complex  # x + yj
Curve = tuple[Point, Point, Point, Point]  # a cubic Bézier curve

HEIGHT = 34
LINE_HEIGHT = 14
PORT = 22  # the width of a compartment that holds a reference
FOOT = 14  # the height of a binary node's two compartments
CELL = 28
HEADING = 16
FRAME = f'fill="{GREY}" fill-opacity=".12" stroke="{GREY}" stroke-width="1.5"'
RING = f'fill="{GREEN}" fill-opacity=".35" stroke="{GREEN}" stroke-width="3"'
TITLE = 'font-size="17" font-weight="600"'
TITLE_SCALE = 17 / 14
SMALL_SCALE = 11 / 14
ROW_GAP = 34  # between a box and the next in its row
BOWS = (0, 26, -26, 52, -52, 84, -84)
INK = 'stroke="currentColor" stroke-width="1.6" fill="none"'
DOT = '<circle r="3"/>'
SLASH = f'<path d="M-5 4L5 -4" {INK}/>'  # for None
MORE = f'<path d="M0 0h6" {INK}/>' + words(13, -4, "…")  # beside a node with folded neighbours


class Flow(Enum):
    """Where a box's arrows lead."""

    RIGHT = "right"
    DOWN = "down"
    AROUND = "around"  # down in a tree, and any way in a graph

    __hash__ = object.__hash__  # an Enum's own is written in Python, and slow


RIGHT, DOWN, AROUND = Flow  # quicker than `Flow.RIGHT`


class Pointer(NamedTuple):
    """A place for a reference. If it holds a plain value, such as None, `target` is the text."""

    slot: str
    target: Value
    port: tuple[int, int] | None = None  # where the arrow starts; None for the edge of the box
    label: str = ""
    is_back: bool = False  # to a parent or a previous link, so the layout does not follow it


class Caption(NamedTuple):
    """What is written in an instance's box."""

    title: str
    lines: tuple[str, ...] = ()
    is_ringed: bool = False


@dataclass(slots=True)
class ObjectBox:
    """An object as drawn, with (0, 0) at its top left corner."""

    kind: str
    name: str  # what a description calls it
    width: int
    height: int
    markup: str
    flow: Flow
    pointers: tuple[Pointer, ...] = ()
    is_node: bool = False  # part of a linked structure
    top: int = 0  # the room that its heading takes

    def outline(self, x: int, y: int) -> "BoxOutline":
        """Where its frame lies when its corner is at that point."""
        return _outline((x, y + self.top, x + self.width, y + self.height, self.flow is AROUND))

    @property
    def links(self) -> set[tuple[str, Any]]:
        """Its `targets`, each with the slot that refers to it."""
        return {p[:2] for p in self.pointers if isinstance(p.target, int) and not p.is_back}

    @property
    def targets(self) -> list[int]:
        """The objects that it leads on to."""
        targets = []
        for _, target, _, _, is_back in self.pointers:
            if isinstance(target, int) and not is_back:
                targets.append(target)
        return targets


def chain_box(kind: str, caption: Caption, onward: Link, back: Sequence[Pointer]) -> ObjectBox:
    """A value, and beside it the reference to the next link."""
    width, height, inside = _body(caption, 40)
    markup = box(0, 0, width + PORT, height, FRAME, 5) + line(width, 0, width, height) + inside
    pointers = (Pointer(*onward, (width + PORT // 2, HEIGHT // 2)), *back)
    name = caption.title or kind
    return ObjectBox(kind, name, width + PORT, height, markup, RIGHT, pointers, True)


def binary_box(
    kind: str, caption: Caption, left: Link, right: Link, back: Sequence[Pointer]
) -> ObjectBox:
    """A value, and under it the left and the right reference."""
    width, height, markup = _binary_body(caption)
    x, y = width // 4, height - FOOT // 2
    pointers = _port(left, x, y), _port(right, width - x, y), *back
    return ObjectBox(kind, caption.title or kind, width, height, markup, DOWN, pointers, True)


def _port(link: Link, x: int, y: int) -> Pointer:
    return tuple.__new__(Pointer, (*link, (x, y), "", False))  # quicker than its own constructor


@lru_cache(maxsize=1024)
def _binary_body(caption: Caption) -> tuple[int, int, str]:
    width, height, inside = _body(caption, 44, title_height=28)
    rules = f'<path d="M0 {height}h{width}m{-width / 2:g} 0v{FOOT}" stroke="{GREY}" fill="none"/>'
    return width, height + FOOT, box(0, 0, width, height + FOOT, FRAME, 6) + rules + inside


def vertex_box(kind: str, caption: Caption, pointers: Sequence[Pointer]) -> ObjectBox:
    """A round box with any number of arrows."""
    side = 38 if caption.title or caption.lines else 28
    width, height, inside = _body(caption._replace(is_ringed=False), side, title_height=side)
    ring = _ring(width, height, side / 2) if caption.is_ringed else ""
    markup = box(0, 0, width, height, FRAME, side / 2) + ring + inside
    name = caption.title or kind
    return ObjectBox(kind, name, width, height, markup, AROUND, tuple(pointers), True)


def _body(caption: Caption, least: int, title_height: int = HEIGHT) -> tuple[int, int, str]:
    """The width, height and markup of a caption."""
    title, lines, is_ringed = caption
    widths = [text_width(title) * TITLE_SCALE, *(text_width(text) * SMALL_SCALE for text in lines)]
    width = max(least, 2 * round(max(widths) / 2 + 7))
    top = title_height - 4 if title else max(6, (title_height - LINE_HEIGHT * len(lines)) // 2)
    height = max(title_height, top + LINE_HEIGHT * len(lines) + 4)
    parts = [_ring(width, height, 6)] if is_ringed else []
    if title:
        parts.append(words(width / 2, title_height / 2, title, TITLE))
    for place, text in enumerate(lines):
        parts.append(words(width / 2, top + (place + 0.5) * LINE_HEIGHT, text, 'font-size="11"'))
    return width, height, "".join(parts)


def _ring(width: int, height: int, radius: float) -> str:
    # In a group, so that the player's highlight for the outer rectangle leaves it alone.
    return f"<g>{box(4, 4, width - 8, height - 8, RING, radius - 4)}</g>"


def row_box(kind: str, items: Sequence[Value]) -> ObjectBox:
    """A list, tuple or set: its items side by side, under the name of its type."""
    parts, pointers, x = [], [], 0
    for index, item in enumerate(items):
        width = CELL if isinstance(item, int) else max(CELL, round(text_width(item)) + 12)
        if index:
            parts.append(line(x, HEADING, x, HEADING + CELL))
        if isinstance(item, int):
            pointers.append(Pointer(str(index), item, (round(x + width / 2), HEADING + CELL // 2)))
        else:
            parts.append(words(x + width / 2, HEADING + CELL / 2, item))
        x += width
    if not items:
        parts.append(words(24, HEADING + CELL / 2, "empty", SMALL))
    name = f"{kind} of {' '.join(item if isinstance(item, str) else '•' for item in items)}"
    return _headed(kind, name if items else f"empty {kind}", x or 48, CELL, parts, pointers)


def table_box(kind: str, rows: Sequence[tuple[str, Value]]) -> ObjectBox:
    """Names beside their values: a dict, any other instance, or a list of references."""
    if not rows:
        return row_box(kind, [])
    names = max(round(text_width(name)) for name, _ in rows) + 12
    values = max(PORT if isinstance(v, int) else round(text_width(v)) + 12 for _, v in rows)
    width = max(names + values, round(text_width(kind) * SMALL_SCALE))
    parts, pointers = [line(names, HEADING, names, HEADING + CELL * len(rows))], []
    for index, (name, value) in enumerate(rows):
        top = HEADING + index * CELL
        if index:
            parts.append(line(0, top, width, top))
        parts.append(words(names / 2, top + CELL / 2, name, 'opacity=".8"'))
        if isinstance(value, int):
            pointers.append(Pointer(name, value, (round((names + width) / 2), top + CELL // 2)))
        else:
            parts.append(words((names + width) / 2, top + CELL / 2, value))
    plain = ", ".join(f"{name} {value}" for name, value in rows if isinstance(value, str))
    name = f"{kind} with {plain}" if plain else kind
    return replace(_headed(kind, name, width, CELL * len(rows), parts, pointers), flow=RIGHT)


def _headed(
    kind: str, name: str, width: int, height: int, parts: list[str], pointers: list[Pointer]
) -> ObjectBox:
    heading = words(1, HEADING / 2 - 1, kind, f'{SMALL} text-anchor="start"')
    markup = box(0, HEADING, width, height, FRAME, 3) + heading + "".join(parts)
    return ObjectBox(
        kind, name, width, HEADING + height, markup, DOWN, tuple(pointers), top=HEADING
    )


class BoxOutline(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int
    is_round: bool

    @property
    def centre(self) -> tuple[int, int]:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    def is_crossed(self, points: list[Point]) -> bool:
        left, top, right, bottom = self.left - 5, self.top - 5, self.right + 5, self.bottom + 5
        return any(left < point.real < right and top < point.imag < bottom for point in points)

    def edge_towards(self, point: Point) -> Point:
        """Where a line from the centre to the point leaves the box."""
        way = point - (centre := complex(*self.centre))
        wide = abs(way.real) / ((self.right - self.left) / 2 + 2)
        down = abs(way.imag) / ((self.bottom - self.top) / 2 + 2)
        return centre + way / (
            (abs(complex(wide, down)) if self.is_round else max(wide, down)) or 1
        )


_outline = partial(tuple.__new__, BoxOutline)  # quicker than its own constructor


# Each of these curves is relative to the point that its arrow starts from.


def route(
    box: ObjectBox,
    pointer: Pointer,
    source: BoxOutline,
    end: BoxOutline,
    heading: int,
    is_child: bool,
    others: list[BoxOutline],
) -> Curve:
    """The way from a box to its target, whose heading is so high, that keeps clear of `others`."""
    has_port, gap = bool(pointer.port), end.left - source.right
    is_level = abs(end.top - source.top) < 4 and not source.is_round
    is_next = is_child or (is_level and gap <= ROW_GAP + 8)
    if box.flow is RIGHT and has_port and gap > 0 and is_next:
        return sideways(end)
    if source == end or is_level:
        return underneath(source, end, has_port)
    end = end._replace(top=end.top - heading) if heading else end
    return across(None if has_port else source, end, pointer.is_back, others)


def sideways(end: BoxOutline) -> Curve:
    y = end.top + min(HEIGHT, end.bottom - end.top) // 2
    tip = complex(end.left - 1, 0 if abs(y) <= 1 else y)
    return 0, tip.real * 0.6, tip - ROW_GAP * 0.6, tip


def underneath(source: BoxOutline, end: BoxOutline, has_port: bool) -> Curve:
    """To a box in the same row. The tags are above the row, so this passes below it."""
    start = 0j if has_port else complex(0, source.bottom)
    if source == end:
        start = start if has_port else start + 8 - 1j
        x = start.real - 20 if start.real > end.centre[0] else start.real + 20
    else:
        x = end.left + 12 if end.left > 0 else (end.left + end.centre[0]) // 2 + 6
    depth = max(source.bottom, end.bottom) + min(26 + abs(x) / 20, 40)
    first = complex(start.real, depth + 4 * has_port)
    if has_port and source.bottom > HEIGHT and x > source.right:  # clear of a table's other rows
        first = complex(source.right + 40, depth)
    return start, first, complex(x, depth), complex(x, end.bottom + 1)


def across(
    source: BoxOutline | None, end: BoxOutline, is_back: bool, others: list[BoxOutline]
) -> Curve:
    """As straight as can be without crossing another box. A back link leaves the straight way."""
    for bow in BOWS[is_back:] if others else ():
        curve = _bowed(source, end, bow)
        points = [_along(curve, tenths / 10) for tenths in range(1, 10)]
        if not any(one.is_crossed(points) for one in others):
            return curve
    return _bowed(source, end, BOWS[is_back])


@lru_cache(maxsize=4096)
def _bowed(source: BoxOutline | None, end: BoxOutline, bow: int) -> Curve:
    goal = complex(*end.centre)
    if source is None and end.top > 0:  # from a compartment, it lands on the top of the box
        goal = complex(min(max(0, end.left + 12), end.right - 12), end.top - 1)
    middle = goal / 2 + bow * 1j * unit(goal)
    start = source.edge_towards(middle) if source else 0
    tip = goal if goal.imag < end.top else end.edge_towards(middle)
    middle = middle if bow else (start + tip) / 2
    return start, (start + 2 * middle) / 3, (tip + 2 * middle) / 3, tip


def unit(way: Point) -> Point:
    return way / (abs(way) or 1)


def _along(curve: Curve, t: float) -> Point:
    """The point so far along the curve, from 0 to 1."""
    (start, first, second, tip), s = curve, 1 - t
    return s**3 * start + 3 * s * t * (s * first + t * second) + t**3 * tip


@lru_cache(maxsize=4096)
def arrow(curve: Curve, has_dot: bool = False, label: str = "", is_dashed: bool = False) -> str:
    start, first, second, tip = curve
    way = unit(tip - second)
    neck, dashes = tip - 9 * way, ' stroke-dasharray="4 3"' * is_dashed
    shaft = f'<path d="M{_points(start)}C{_points(first, second, neck)}" {INK}{dashes}/>'
    head = f'<polygon points="{_points(tip, neck + 4.5j * way, neck - 4.5j * way)}"/>'
    if label:
        spot = _along(curve, 0.5 if abs(way.imag) > 0.5 else 0.4)
        away = (text_width(label) / 2 + 6) * (1 if way.real * way.imag > 0.02 else -1)
        x, y = round(spot.real + away * abs(way.imag)), round(spot.imag - 10 * abs(way.real))
        head += words(x, y, label, 'font-size="15" font-weight="600"')
    return DOT * has_dot + shaft + head


def _points(*points: Point) -> str:
    return " ".join(f"{round(p.real, 1) + 0:g} {round(p.imag, 1) + 0:g}" for p in points)


@lru_cache(maxsize=256)
def stub(text: str, flow: Flow, drop: float) -> str:
    """A short line to a plain value, or to "…" for what is folded."""
    if flow is RIGHT:
        return f'{DOT}<path d="M0 0h22" {INK}/>' + words(24, 0, text, 'text-anchor="start"')
    shaft = f'<path d="M0 0v{drop + 8:g}" {INK}/>'
    return DOT + shaft + words(0, drop + (11 if text == "…" else 16), text)


def back_stub(width: int) -> str:
    """An arrow to what is folded away, where one to the right would seem to reach the next box."""
    x = -width - 4
    return arrow((0, 44j, x / 2 + 44j, x + 28j), has_dot=True) + words(x - 9, 20, "…")


def entry_stub(flow: Flow) -> str:
    """An arrow from what is folded away, to a box whose corner is at (0, 0)."""
    if flow is RIGHT:
        tip = complex(-1, HEIGHT // 2)
        return arrow((tip - 19, tip - 14, tip - 9, tip)) + words(-28, tip.imag, "…")
    return arrow((-16 - 10j, -10 - 6j, -4 - 2j, 2 + 2j)) + words(-23, -17, "…")
