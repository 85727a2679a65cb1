"""How a turtle moves: the positions and headings of Python's own `turtle` module, with no pen."""

import cmath
import math
from numbers import Real
from typing import Any, NamedTuple

from coursework.support import InputError, InputTypeError, LimitError, quoted, require_int

MAX_DISTANCE = 100_000  # from where a turtle starts


class Position(NamedTuple):
    """A point, which adds, subtracts and scales as a vector does."""

    x: float
    y: float

    def __add__(self, other: Any) -> "Position":
        return Position(self.x + other[0], self.y + other[1])

    def __sub__(self, other: Any) -> "Position":
        return Position(self.x - other[0], self.y - other[1])

    def __mul__(self, factor: Any) -> "Position":
        return Position(self.x * factor, self.y * factor)

    def __rmul__(self, factor: Any) -> "Position":
        return self.__mul__(factor)

    def __abs__(self) -> float:
        return math.hypot(*self)

    def __repr__(self) -> str:
        return f"({self.x:.2f},{self.y:.2f})"


class Navigator:
    """A position and a heading. It starts at (0, 0), facing right, and angles are in degrees."""

    _x = _y = _angle = 0.0

    def _move_to(self, x: float, y: float) -> None:
        """Go straight to (x, y). Every move ends here, so that a subclass can draw it."""
        if max(abs(x), abs(y)) > MAX_DISTANCE:
            raise LimitError(f"A turtle stays within {MAX_DISTANCE:,} pixels of where it started.")
        self._x, self._y = x, y

    def forward(self, distance: float) -> None:
        """Move ahead by `distance`."""
        step = cmath.rect(finite(distance, "A distance"), math.radians(self._angle))
        self._move_to(self._x + step.real, self._y + step.imag)

    def backward(self, distance: float) -> None:
        """Move back by `distance`, without turning."""
        self.forward(-finite(distance, "A distance"))

    def left(self, angle: float) -> None:
        """Turn anticlockwise by `angle`."""
        self.setheading(self._angle + finite(angle, "An angle"))

    def right(self, angle: float) -> None:
        """Turn clockwise by `angle`."""
        self.left(-finite(angle, "An angle"))

    def setheading(self, to_angle: float) -> None:
        """Face in the direction `to_angle`: 0 is right, and 90 is up."""
        self._angle = finite(to_angle, "An angle") % 360

    def goto(self, x: Any, y: float | None = None) -> None:
        """Move straight to a point, given as `x` and `y` or as one pair, without turning."""
        self._move_to(*point(x, y))

    def setx(self, x: float) -> None:
        """Move straight across to the coordinate `x`, keeping y and the heading."""
        self.goto(x, self._y)

    def sety(self, y: float) -> None:
        """Move straight up or down to the coordinate `y`, keeping x and the heading."""
        self.goto(self._x, y)

    def home(self) -> None:
        """Move to (0, 0), and face right."""
        self.goto(0, 0)
        self.setheading(0)

    def circle(self, radius: float, extent: float | None = None, steps: int | None = None) -> None:
        """Follow `extent` degrees of a circle whose centre is `radius` to the left.

        A negative `radius` puts the centre to the right. With `steps`, it is a polygon.
        """
        radius = finite(radius, "A radius")
        extent = 360 if extent is None else finite(extent, "An angle")
        if steps is None:  # enough to stay within a tenth of a pixel of the true circle
            steps = 1 + int((8 + 7 * math.sqrt(abs(radius))) * abs(extent) / 360)
        turn = extent / require_int(steps, "steps", minimum=1, limit=10_000)
        chord = 2 * abs(radius) * math.sin(math.radians(turn / 2))
        turn = turn if radius >= 0 else -turn
        for side in range(steps):
            step = cmath.rect(chord, math.radians(self._angle + (side + 0.5) * turn))
            self._move_to(self._x + step.real, self._y + step.imag)
        self.left(steps * turn)

    def position(self) -> Position:
        """Return the turtle's (x, y)."""
        return Position(self._x, self._y)

    def xcor(self) -> float:
        return self._x

    def ycor(self) -> float:
        return self._y

    def heading(self) -> float:
        """Return the direction that the turtle faces, from 0 up to 360."""
        return round(self._angle, 10) % 360

    def distance(self, x: Any, y: float | None = None) -> float:
        """Return how far away a point, or another turtle, is."""
        return abs(point(x, y) - self.position())

    def towards(self, x: Any, y: float | None = None) -> float:
        """Return the heading that would face a point, or another turtle."""
        across, up = point(x, y) - self.position()
        return round(math.degrees(math.atan2(up, across)), 10) % 360

    fd, bk, back, lt, rt = forward, backward, backward, left, right
    seth, setpos, setposition, pos = setheading, goto, goto, position


def point(x: Any, y: float | None) -> Position:
    """Return the point given by two numbers, or by `x` alone if that is a pair or a turtle."""
    match x.position() if isinstance(x, Navigator) else x, y:
        case [across, up], None:
            return point(across, finite(up, "A coordinate"))
    return Position(finite(x, "A coordinate"), finite(y, "A coordinate"))


def finite(value: object, name: str) -> float:
    """Return `value` as a float. If it is no finite number, raise an error that calls it `name`."""
    if not isinstance(value, Real):
        raise InputTypeError(f"{name} must be a number, not {quoted(value)}.")
    if not abs(value) < 1e300:  # type: ignore[operator]
        raise InputError(f"{name} must be a finite number, not {quoted(value)}.")
    return float(value)
