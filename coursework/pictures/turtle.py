"""Turtle graphics, for recursive drawings such as the Koch curve."""

import math
import re
from collections.abc import Mapping
from itertools import pairwise
from numbers import Real
from typing import Any

from coursework.pictures.svg import BLUE, GREEN, Picture, Pictured
from coursework.support import InputError, InputTypeError, LimitError, counted, quoted

MAX_LINES = 200_000
MAX_DISTANCE = 100_000  # from where it starts
# A player stores each stroke once, so a step costs it one stroke and not the whole drawing.
LINES_IN_A_STROKE = 24
BODY = 10  # the turtle's reach from its position
PEN = f'fill="none" stroke="{BLUE}" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"'

Segment = tuple[complex, complex]  # the two ends of a line, each as x + yj


class Turtle(Pictured):
    """A pen that starts at (0, 0), facing right. Distances are in pixels, and angles in degrees.

    >>> turtle = Turtle()
    >>> turtle.forward(30); turtle.left(90); turtle.forward(40)
    >>> turtle
    <Turtle at (30, 40), heading 90°, 2 lines drawn>
    """

    def __init__(self) -> None:
        self.x = self.y = 0.0
        self.heading = 0.0
        self.is_down = True
        self.lines = 0
        self._strokes: list[str] = []  # finished SVG paths
        self._path = ""  # the data of the one being drawn
        self._pen_was_lifted = False
        self._bounds = (0.0, 0.0, 0.0, 0.0)  # left, bottom, right, top

    def forward(self, distance: float) -> None:
        """Move ahead, drawing a line if the pen is down."""
        distance, angle = _number(distance, "A distance"), math.radians(self.heading)
        x, y = self.x + distance * math.cos(angle), self.y + distance * math.sin(angle)
        if max(abs(x), abs(y)) > MAX_DISTANCE:
            raise LimitError(f"A turtle stays within {MAX_DISTANCE:,} pixels of where it started.")
        if self.is_down:
            self._draw_to(x, y)
        self.x, self.y = x, y
        left, bottom, right, top = self._bounds
        self._bounds = min(left, x), min(bottom, y), max(right, x), max(top, y)

    def backward(self, distance: float) -> None:
        """Move back, without turning."""
        self.forward(-_number(distance, "A distance"))

    def left(self, angle: float) -> None:
        """Turn anticlockwise."""
        self.heading = (self.heading + _number(angle, "An angle")) % 360

    def right(self, angle: float) -> None:
        """Turn clockwise."""
        self.left(-_number(angle, "An angle"))

    def penup(self) -> None:
        """Move without drawing, from now on."""
        self.is_down, self._pen_was_lifted = False, True

    def pendown(self) -> None:
        """Draw again."""
        self.is_down = True

    def _draw_to(self, x: float, y: float) -> None:
        if self.lines == MAX_LINES:
            raise LimitError(f"A turtle draws up to {MAX_LINES:,} lines. Draw fewer levels.")
        if self._pen_was_lifted or not self._path:
            self._path += f"M{_short(self.x)} {_short(-self.y)}"
        self._path += f" {_short(x)} {_short(-y)}"
        self._pen_was_lifted = False
        self.lines += 1
        if self.lines % LINES_IN_A_STROKE == 0:
            self._strokes.append(_stroke(self._path))
            self._path = ""

    def segments(self) -> list[Segment]:
        """The lines drawn so far that have a length, in order, to a tenth of a pixel."""
        paths = re.findall(r' d="(.*?)"', "".join([*self._strokes, _stroke(self._path)]))
        segments: list[Segment] = []
        for run in "".join(paths).split("M"):
            numbers = list(map(float, run.split()))
            points = [complex(x, -y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
            segments += [(start, end) for start, end in pairwise(points) if start != end]
        return segments

    def picture(self) -> Picture:
        """The drawing so far, and the turtle."""
        left, bottom, right, top = (round(edge) for edge in self._bounds)
        origin = BODY - left, BODY + top
        place = f"translate({_short(self.x)} {_short(-self.y)})rotate({_short(-self.heading)})"
        parts = (
            f'<g transform="translate({origin[0]} {origin[1]})">',
            f"<g {PEN}>",
            *self._strokes,
            _stroke(self._path),
            f'</g><g fill="{GREEN}">',
            f'<path d="M10 0L-6 6l3-6-3-6z" transform="{place}"/>',
            "</g></g>",
        )
        width, height = right - left + 2 * BODY, top - bottom + 2 * BODY
        return Picture(width, height, parts, f"A turtle {self._state()}.", origin)

    def _state(self) -> str:
        lines = f"{counted(self.lines, 'line')} drawn"
        return f"at ({_short(self.x)}, {_short(self.y)}), heading {_short(self.heading)}°, {lines}"

    def __repr__(self) -> str:
        return f"<Turtle {self._state()}>"


def turtle_view(variables: Mapping[str, Any]) -> Picture | None:
    """A view of the first turtle among the variables."""
    turtles = (value for value in variables.values() if isinstance(value, Turtle))
    return next((turtle.picture() for turtle in turtles), None)


def _stroke(path: str) -> str:
    return f'<path d="{path}" vector-effect="non-scaling-stroke"/>' if path else ""


def _short(number: float) -> str:
    return f"{round(number, 1) + 0:.7g}"  # adding 0 turns -0.0 into 0.0


def _number(value: object, name: str) -> float:
    if not isinstance(value, Real):
        raise InputTypeError(f"{name} must be a number, not {quoted(value)}.")
    if not abs(value) < 1e300:  # type: ignore[operator]
        raise InputError(f"{name} must be a finite number, not {quoted(value)}.")
    return float(value)
