"""Rectangles and arrows. A point is a complex number, x + yj, and y grows downwards."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from coursework.pictures.svg import GREY, words

Segment = tuple[complex, complex]

CORNER_RADIUS = 12
HEAD_LENGTH = 8
LABEL_HEIGHT = 15
SOLID = 'fill="none" stroke="currentColor" stroke-width="1.4"'
DASHED = f'fill="none" stroke="{GREY}" stroke-width="1.4" stroke-dasharray="4 3"'


class Rect(NamedTuple):
    """A rectangle, given by the coordinates of its four sides."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def centre(self) -> complex:
        """Return the middle of the rectangle, as the point x + yj."""
        return complex(self.left + self.right, self.top + self.bottom) / 2

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def moved(self, x: float, y: float) -> "Rect":
        """Return this rectangle shifted `x` to the right and `y` down."""
        return Rect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def grown(self, margin: float) -> "Rect":
        """Return this rectangle enlarged by `margin` on every side."""
        left, top, right, bottom = self
        return Rect(left - margin, top - margin, right + margin, bottom + margin)

    def nearest(self, point: complex) -> complex:
        """Return the point of this rectangle that is nearest to `point`."""
        x, y = max(point.real, self.left), max(point.imag, self.top)
        return complex(min(x, self.right), min(y, self.bottom))

    def edge_towards(self, point: complex) -> complex:
        """Return where the line from the centre to `point` leaves this rectangle."""
        way = point - self.centre
        return self.centre + way / max(
            2 * abs(way.real) / self.width, 2 * abs(way.imag) / self.height, 1e-9
        )

    def overlaps_any(self, others: Iterable["Rect"]) -> bool:
        """Return whether this rectangle overlaps any of `others`. Touching does not count."""
        left, top, right, bottom = self
        return any(b < bottom and top < d and a < right and left < c for a, b, c, d in others)

    def is_crossed_by(self, segments: Iterable[Segment]) -> bool:
        """Tell whether any of `segments` enters this rectangle, by the separating axis test."""
        middle, width, height = 2 * self.centre, self.width, self.height
        _, top, _, bottom = self
        for start, end in segments:
            if start.imag >= bottom <= end.imag or start.imag <= top >= end.imag:
                continue  # as most do, it passes wholly above or below
            way, gap = end - start, end + start - middle  # twice the gap between the centres
            x, y = abs(way.real), abs(way.imag)
            is_near = abs(gap.imag) < height + y and abs(gap.real) < width + x
            if is_near and abs((gap * way.conjugate()).imag) < width * y + height * x:
                return True
        return False


def around(centre: complex, width: float, height: float) -> Rect:
    """Return the rectangle of this `width` and `height` that has this `centre`."""
    x, y = centre.real, centre.imag
    return Rect(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def bounds(rects: Iterable[Rect]) -> Rect:
    """Return the smallest rectangle that holds all of `rects`, and the origin."""
    lefts, tops, rights, bottoms = zip(Rect(0, 0, 0, 0), *rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


@lru_cache(maxsize=4096)
def arrow(points: tuple[complex, ...], label: str = "", style: str = SOLID) -> str:
    """Return the SVG of an arrow through `points`. It stops short to leave room for a `label`."""
    *way, tip = points
    text = words(tip.real, tip.imag - 8, label, 'font-size="12"') if label else ""
    tip -= LABEL_HEIGHT * 1j * bool(label)
    neck = tip - _unit(tip - way[-1]) * (HEAD_LENGTH - 2)
    return stroke([*way, neck], style) + arrowhead(way[-1], tip) + text


def stroke(points: Sequence[complex], style: str = SOLID) -> str:
    """Return the SVG of a line through `points`, with its corners rounded."""
    path = f"M{_text(points[0])}"
    for (before, corner), (_, after) in pairwise(pairwise(points)):
        start, end = (
            corner + _unit(point - corner) * min(CORNER_RADIUS, abs(point - corner) / 2)
            for point in (before, after)
        )
        path += f"L{_text(start)}Q{_text(corner)} {_text(end)}"
    return f'<path d="{path}L{_text(points[-1])}" {style}/>'


def arrowhead(start: complex, tip: complex) -> str:
    """Return the SVG of the head of an arrow from `start` to `tip`."""
    back = _unit(start - tip) * HEAD_LENGTH
    corners = tip, tip + back * (1 + 0.45j), tip + back * (1 - 0.45j)
    return f'<polygon points="{" ".join(map(_text, corners))}"/>'


def _unit(vector: complex) -> complex:
    """Return `vector` scaled to length 1, or 0 if it is 0."""
    return vector / (abs(vector) or 1)


def _text(point: complex) -> str:
    """Return `point` as the text "x y" for an SVG path, to the nearest half pixel."""
    return f"{round(point.real * 2) / 2:g} {round(point.imag * 2) / 2:g}"
