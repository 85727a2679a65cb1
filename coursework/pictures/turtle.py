"""Turtle graphics, with the commands of Python's own `turtle` module, drawn as SVG.

A turtle keeps its drawing as a list of finished SVG elements, and the path that it is drawing.
The list only grows at its end, so a step of a player costs one path and not the whole drawing.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Self, TypedDict

from coursework.pictures.colours import svg_colour
from coursework.pictures.navigator import Navigator, finite
from coursework.pictures.svg import BLUE, GREEN, Picture, Pictured, box, text_width, words
from coursework.support import LimitError, counted

MAX_LINES = 200_000
LINES_IN_A_STROKE = 24
BODY = 10  # the turtle's reach from its position
WIDTH = 2
PEN = f'fill="none" stroke="{BLUE}" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"'

Segment = tuple[complex, complex]  # the two ends of a line, each as x + yj


class Screen(TypedDict):
    """What the turtles on one screen share."""

    paper: str  # transparent, until a colour is chosen that may not suit a dark page
    colour_scale: float
    added_turtles: tuple["Turtle", ...]  # all but the first


class Turtle(Navigator, Pictured):
    """A pen that starts at (0, 0), facing right. Distances are in pixels, and angles in degrees.

    >>> turtle = Turtle()
    >>> turtle.forward(30); turtle.left(90); turtle.forward(40)
    >>> turtle
    <Turtle at (30, 40), heading 90°, 2 lines drawn>
    """

    # A turtle that was stored in an assignment may lack these, so they are the class's defaults.
    _is_down, _lines = True, 0
    _width: float = WIDTH
    _pen_colour = _fill_colour = BLUE
    _outline: list[str] | None = None  # the corners of the shape being filled
    _fill_index = 0  # a fill goes under the lines of its outline

    def __init__(self, shape: str = "classic", *, visible: bool = True) -> None:
        self._strokes: list[str] = []  # finished SVG elements
        self._path = ""  # the data of the path being drawn
        self._pen_was_lifted = False
        self._bounds = (0.0, 0.0, 0.0, 0.0)  # left, bottom, right, top

    @cached_property
    def _screen(self) -> Screen:
        """Return the settings of this turtle's screen, which start as the defaults."""
        return Screen(paper="", colour_scale=1, added_turtles=())

    def _move_to(self, x: float, y: float) -> None:
        """Go straight to (x, y), drawing a line if the pen is down, and extending any shape to
        fill.
        """
        if self._is_down and self._lines == MAX_LINES:
            raise LimitError(f"A turtle draws up to {MAX_LINES:,} lines. Draw fewer levels.")
        start = self._x, self._y
        super()._move_to(x, y)
        self._include(max(self._width - WIDTH, 0) / 2)
        if self._outline:
            self._outline.append(_pair(x, y))
        if self._is_down:
            if self._pen_was_lifted or not self._path:
                self._path += f"M{_pair(*start)}"
            self._path += f" {_pair(x, y)}"
            self._pen_was_lifted = False
            self._lines += 1
            if self._lines % LINES_IN_A_STROKE == 0:
                self._finish_stroke()

    def _include(self, reach: float) -> None:
        """Enlarge the picture to hold everything within `reach` of the turtle."""
        left, bottom, right, top = self._bounds
        x, y = self._x, self._y
        self._bounds = (
            min(left, x - reach),
            min(bottom, y - reach),
            max(right, x + reach),
            max(top, y + reach),
        )

    def _stroke(self) -> str:
        """Return the path being drawn as an SVG element."""
        colour = f' stroke="{self._pen_colour}"' * (self._pen_colour != BLUE)
        width = f' stroke-width="{self._width:g}"' * (self._width != WIDTH)
        # A thin line stays visible when a large drawing is scaled down.
        scaling = ' vector-effect="non-scaling-stroke"' * (self._width <= WIDTH)
        return f'<path d="{self._path}"{scaling}{colour}{width}/>' if self._path else ""

    def _finish_stroke(self) -> None:
        """Add the path being drawn, if any, to the finished strokes, and start an empty one."""
        if self._path:
            self._strokes.append(self._stroke())
            self._path = ""

    def penup(self) -> None:
        """Move without drawing, from now on."""
        self._is_down, self._pen_was_lifted = False, True

    def pendown(self) -> None:
        """Draw again."""
        self._is_down = True

    def isdown(self) -> bool:
        """Return whether the pen is down, so that moving draws a line."""
        return self._is_down

    def pensize(self, width: float | None = None) -> float | None:
        """Set the `width` of the lines to come or, with no argument, return it."""
        if width is None:
            return self._width
        self._finish_stroke()
        self._width = abs(finite(width, "A width"))
        return None

    def pencolor(self, *colour: Any) -> str | None:
        """Set the `colour` of the lines to come or, with no argument, return it."""
        if not colour:
            return self._pen_colour
        self._finish_stroke()
        self._pen_colour = self._chosen(colour)
        return None

    def fillcolor(self, *colour: Any) -> str | None:
        """Set the `colour` of fills or, with no argument, return it."""
        if not colour:
            return self._fill_colour
        self._fill_colour = self._chosen(colour)
        return None

    def color(self, *colours: Any) -> tuple[str, str] | None:
        """Set the pen's and the fill's colour, to one colour or to two. Or return them both."""
        if not colours:
            return self._pen_colour, self._fill_colour
        pen, fill = colours if len(colours) == 2 else [_one(colours)] * 2
        self.pencolor(pen)
        self.fillcolor(fill)
        return None

    def bgcolor(self, *colour: Any) -> None:
        """Set the `colour` of the paper."""
        self._screen["paper"] = self._chosen(colour)

    def colormode(self, cmode: float) -> None:
        """Read colours of three numbers on a scale from 0 to `cmode`, which is 1 or 255."""
        self._screen["colour_scale"] = 255 if cmode == 255 else 1

    def _chosen(self, arguments: Sequence[Any]) -> str:
        """Return the SVG colour that `arguments` name, and make the paper white if it has none."""
        colour = svg_colour(_one(arguments), self._screen["colour_scale"])
        self._screen["paper"] = self._screen["paper"] or "white"
        return colour

    def begin_fill(self) -> None:
        """Start the outline of a shape here."""
        self._finish_stroke()
        self._outline, self._fill_index = [_pair(self._x, self._y)], len(self._strokes)

    def end_fill(self) -> None:
        """Fill the shape that the turtle has gone round since `begin_fill`."""
        if self._outline:
            style = f'fill="{self._fill_colour}" fill-rule="evenodd" stroke="none"'
            shape = f'<polygon points="{" ".join(self._outline)}" {style}/>'
            self._strokes.insert(self._fill_index, shape)
        self._outline = None

    def filling(self) -> bool:
        """Return whether a shape is being outlined, between `begin_fill` and `end_fill`."""
        return bool(self._outline)

    def dot(self, size: Any = None, *colour: Any) -> None:
        """Draw a disc whose diameter is `size`, in `colour` or else in the pen's."""
        if isinstance(size, str | tuple):
            size, colour = None, (size,)
        radius = abs(finite(size or max(self._width + 4, 2 * self._width), "A size")) / 2
        fill = self._chosen(colour) if colour else self._pen_colour
        centre = f'cx="{_short(self._x)}" cy="{_short(-self._y)}"'
        self._add(f'<circle {centre} r="{radius:g}" fill="{fill}" stroke="none"/>', radius)

    def stamp(self) -> None:
        """Leave a copy of the turtle's arrow here, in the fill's colour."""
        self._add(f'<g fill="{self._fill_colour}" stroke="none">{_body(self)}</g>', BODY)

    def write(self, arg: object, move: bool = False, align: str = "left", font: Any = None) -> None:
        """Write `arg` as text just above the turtle, in the course's font.

        `align` is "left", "center" or "right". With `move`, the turtle goes to the text's right
        end.
        """
        width = text_width(str(arg))
        shift = {"left": width / 2, "right": -width / 2}.get(align, 0)
        style = f'fill="{self._pen_colour}" stroke="none"'
        self._add(words(self._x + shift, -self._y - 9, str(arg), style), max(width, 18))
        if move:
            self.setx(self._x + shift + width / 2)

    def _add(self, element: str, reach: float) -> None:
        """Draw an SVG `element`, which lies within `reach` of the turtle, over all else."""
        self._finish_stroke()
        self._strokes.append(element)
        self._include(reach)

    def clear(self) -> None:
        """Erase the drawing, and stay in place."""
        self._strokes, self._path, self._outline, self._lines = [], "", None, 0

    def reset(self) -> None:
        """Erase the drawing, and start again as a new turtle."""
        screen = self._screen
        vars(self).clear()
        Turtle.__init__(self)
        self._screen = screen

    def getscreen(self) -> Self:
        """Return the turtle itself, which also takes the commands of its screen."""
        return self

    def _new_turtle(self, *arguments: Any, **options: Any) -> "Turtle":
        """Return another turtle on this screen, as `turtle.Turtle()` does in Python's module."""
        other = Turtle(*arguments, **options)
        other._screen = self._screen
        self._screen["added_turtles"] += (other,)
        return other

    def speed(self, *_: object, **__: object) -> None:
        """Do nothing: the player sets the pace, and the picture is as large as the drawing."""

    hideturtle = ht = showturtle = st = shape = shapesize = turtlesize = speed
    tracer = delay = update = done = mainloop = exitonclick = speed
    title = setup = bye = screensize = setworldcoordinates = speed
    pu, up, pd, down, width = penup, penup, pendown, pendown, pensize
    Screen, Turtle, Pen = getscreen, _new_turtle, _new_turtle

    def segments(self) -> list[Segment]:
        """Return the lines drawn so far that have a length, in order, to a tenth of a pixel."""
        paths = re.findall(r'<path d="([^"z]*)"', "".join([*self._strokes, self._stroke()]))
        segments: list[Segment] = []
        for run in "".join(paths).split("M"):
            numbers = list(map(float, run.split()))
            points = [complex(x, -y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
            segments += [(start, end) for start, end in pairwise(points) if start != end]
        return segments

    def picture(self) -> Picture:
        """Return a picture of the turtle and its drawing, with any turtles added to its screen."""
        return drawing([*dict.fromkeys([self, *self._screen["added_turtles"]])])

    def _state(self) -> str:
        """Return the turtle's position, heading and number of lines drawn, in words."""
        lines = f"{counted(self._lines, 'line')} drawn"
        heading = _short(round(self._angle, 1) % 360)
        return f"at ({_short(self._x)}, {_short(self._y)}), heading {heading}°, {lines}"

    def __repr__(self) -> str:
        return f"<Turtle {self._state()}>"


def drawing(turtles: Sequence[Turtle]) -> Picture:
    """Return one picture of the `turtles`, with all that they have drawn."""
    lefts, bottoms, rights, tops = zip(*(turtle._bounds for turtle in turtles), strict=True)
    left, bottom, right, top = map(round, (min(lefts), min(bottoms), max(rights), max(tops)))
    width, height = right - left + 2 * BODY, top - bottom + 2 * BODY
    origin = BODY - left, BODY + top
    papers = [turtle._screen["paper"] for turtle in turtles if turtle._screen["paper"]]
    parts = [box(0, 0, width, height, f'fill="{paper}"', radius=4) for paper in papers[:1]]
    parts += [f'<g transform="translate({origin[0]} {origin[1]})">', f"<g {PEN}>"]
    for turtle in turtles:
        parts += [*turtle._strokes, turtle._stroke()]
    parts += [f'</g><g fill="{GREEN}">', *map(_body, turtles), "</g></g>"]
    alt = " ".join(f"A turtle {turtle._state()}." for turtle in turtles)
    return Picture(width, height, tuple(parts), alt, origin)


def turtle_view(variables: Mapping[str, Any]) -> Picture | None:
    """Return one picture of all the turtles among `variables`, or None if there is none."""
    turtles = {id(value): value for value in variables.values() if isinstance(value, Turtle)}
    return drawing(list(turtles.values())) if turtles else None


def _body(turtle: Turtle) -> str:
    """Return the SVG of the arrowhead that shows where `turtle` is and which way it faces."""
    place = f"translate({_pair(turtle._x, turtle._y)})rotate({_short(-turtle._angle)})"
    return f'<path d="M10 0L-6 6l3-6-3-6z" transform="{place}"/>'


def _one(arguments: Sequence[Any]) -> Any:
    """Return the colour in `arguments`, which are one colour or its three numbers."""
    return arguments[0] if len(arguments) == 1 else arguments


def _pair(x: float, y: float) -> str:
    """Return a point as SVG writes it, where y grows downwards."""
    return f"{_short(x)} {_short(-y)}"


def _short(number: float) -> str:
    """Return `number` as short text, rounded to one decimal place."""
    return f"{round(number, 1) + 0:.7g}"  # adding 0 turns -0.0 into 0.0
