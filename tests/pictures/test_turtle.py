import importlib
import math
import re
import sys
from itertools import pairwise
from unittest import mock
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import CourseworkError, trace
from coursework.exercises.judgement.drawing import drawing_difference
from coursework.exercises.values import decode
from coursework.pictures import Turtle, turtle_view
from coursework.player import Player


def koch(turtle, length, depth):
    if depth == 0:
        turtle.forward(length)
        return
    for angle in (60, -120, 60, 0):
        koch(turtle, length / 3, depth - 1)
        turtle.left(angle)


def lines(turtle):
    """The ends of each line in the picture."""
    paths = " ".join(re.findall(r'd="([^"]*)" vector-effect', turtle.picture().svg))
    runs = [list(map(float, run.split())) for run in paths.split("M")]
    return [line for run in runs for line in pairwise(zip(run[::2], run[1::2], strict=True))]


def test_the_koch_curve_has_its_known_length_and_height():
    turtle = Turtle()
    koch(turtle, 810, 4)
    drawn = lines(turtle)
    assert len(drawn) == 4**4
    assert sum(math.dist(*line) for line in drawn) == pytest.approx(810 * (4 / 3) ** 4, rel=1e-2)
    assert min(y for _, (_, y) in drawn) == pytest.approx(-810 * math.sqrt(3) / 6, abs=0.1)


def test_a_lifted_pen_draws_nothing_and_the_picture_holds_it_all():
    turtle = Turtle()
    turtle.backward(10)
    turtle.penup()
    turtle.right(90)
    turtle.forward(20)
    turtle.pendown()
    turtle.forward(5)
    assert lines(turtle) == [((0, 0), (-10, 0)), ((-10, 20), (-10, 25))]
    picture = turtle.picture()
    x, y = picture.origin
    assert x - 10 > 0 and x < picture.width and 0 < y < picture.height - 25


@pytest.mark.parametrize("distance", ["10", None, math.nan, math.inf, 10**400, 10**6])
def test_a_bad_distance_is_refused_and_moves_nothing(distance):
    turtle = Turtle()
    with pytest.raises(CourseworkError):
        turtle.forward(distance)
    assert repr(turtle) == repr(Turtle())


@pytest.fixture(scope="module")
def standard_navigator():
    """The standard library's geometry. Its module imports Tk, which the geometry never uses."""
    tkinter = mock.MagicMock(Frame=object, Tk=object, Canvas=object)
    with mock.patch.dict(sys.modules, tkinter=tkinter):
        return importlib.import_module("turtle").TNavigator


numbers = st.integers(-400, 400) | st.floats(-400, 400).map(lambda number: round(number, 3))
commands = st.one_of(
    st.tuples(st.sampled_from(["fd", "bk", "back", "lt", "rt", "seth", "setx", "sety"]), numbers),
    st.tuples(st.sampled_from(["goto", "setpos", "setposition"]), numbers, numbers),
    st.tuples(st.just("goto"), st.tuples(numbers, numbers)),
    st.tuples(st.just("circle"), numbers, st.none() | numbers, st.integers(1, 9)),
    st.just(("home",)),
)


@given(program=st.lists(commands, max_size=12))
def test_it_goes_where_the_standard_turtle_goes(standard_navigator, program):
    class Tracked(standard_navigator):
        def _goto(self, end):
            path.append((complex(*self.position()), complex(*end)))
            super()._goto(end)

    path, ours, theirs = [], Turtle(), Tracked()
    for name, *arguments in program:
        getattr(ours, name)(*arguments)
        getattr(theirs, name)(*arguments)
        assert ours.pos() == pytest.approx(theirs.pos(), abs=1e-6)
        assert abs((ours.heading() - theirs.heading() + 180) % 360 - 180) < 1e-6
    assert ours.distance(3, 500) == pytest.approx(theirs.distance(3, 500))
    assert ours.towards((3.5, 9000)) == pytest.approx(theirs.towards((3.5, 9000)))
    assert f" {len(path)} line" in repr(ours)
    corners = [0j, *(end for _, end in ours.segments())]
    assert all(min(abs(end - corner) for corner in corners) < 0.08 for _, end in path)


@given(radius=numbers, extent=st.none() | numbers)
def test_an_arc_ends_where_the_standard_turtles_ends(standard_navigator, radius, extent):
    ours, theirs = Turtle(), standard_navigator()
    ours.circle(radius, extent)
    theirs.circle(radius, extent)
    assert ours.pos() == pytest.approx(theirs.pos(), abs=1e-6)
    assert abs((ours.heading() - theirs.heading() + 180) % 360 - 180) < 1e-6


@given(radius=st.floats(0.5, 200), start=st.integers(0, 359), side=st.sampled_from([1, -1]))
def test_a_circle_is_the_same_drawing_wherever_it_starts(radius, start, side):
    def circle(start, side):
        turtle = Turtle()
        turtle.penup()
        turtle.left(start)
        turtle.forward(radius)
        turtle.left(90 * side)
        turtle.pendown()
        turtle.circle(radius * side)
        return turtle

    assert drawing_difference(circle(270, 1), circle(start, side)) is None


def test_a_full_circle_ends_at_heading_0():
    for radius in range(1, 100):
        turtle = Turtle()
        turtle.circle(radius)
        assert "at (0, 0), heading 0°" in repr(turtle)


def test_a_turtle_stands_in_for_the_whole_module():
    turtle = Turtle()
    pen, window = turtle.Turtle(shape="turtle"), turtle.Screen()
    window.colormode(255)
    window.bgcolor("black")
    pen.angle = pen.x = 60  # a program's own attributes
    pen.pencolor(255, 128, 0)
    pen.forward(10)
    window.exitonclick()
    assert (pen.pos(), turtle.pos()) == ((10, 0), (0, 0))
    assert 'fill="black"' in pen.picture().svg and "#ff8000" in turtle.picture().svg


def test_a_turtle_stored_by_an_earlier_release_still_draws():
    zero = {"float": "0.0"}
    stored = {"x": zero, "y": zero, "heading": zero, "is_down": True, "lines": 0, "_strokes": []}
    stored |= {"_path": "", "_pen_was_lifted": False, "_bounds": {"tuple": [zero] * 4}}
    turtle = decode({"objects": [["pictures.Turtle", stored]]})
    koch(turtle, 90, 1)
    assert turtle.picture().alt == "A turtle at (90, 0), heading 0°, 4 lines drawn."


def test_a_stamp_is_drawn_but_is_not_a_line():
    turtle = Turtle()
    turtle.fillcolor("red")
    turtle.stamp()
    turtle.forward(50)
    assert 'fill="red"' in turtle.picture().svg and turtle.segments() == [(0, 50)]


def test_the_player_tells_of_a_turn_in_the_turtles_own_words():
    def turn(turtle):
        turtle.left(90)

    texts = trace(turn, Turtle()).frames().texts
    assert "<Turtle at (0, 0), heading 90°, 0 lines drawn>" in texts
    assert not [text for text in texts if "angle" in text]


def test_a_position_is_a_vector_that_can_be_gone_back_to():
    turtle = Turtle()
    turtle.goto(30, 40)
    here = turtle.position()
    assert (abs(here), (here + (10, 0)) * 0.5, 2 * here - here) == (50, (20, 20), (30, 40))  # noqa: RUF005
    turtle.home()
    turtle.setpos(here)
    assert (turtle.xcor(), turtle.ycor()) == (30, 40)


def test_a_fill_lies_under_its_outline_and_over_what_came_before():
    turtle = Turtle()
    turtle.speed(0)
    turtle.getscreen().tracer(0, 0)
    turtle.dot(8, "Light Blue")
    turtle.color("black", (1, 0, 0))
    turtle.width(5)
    turtle.begin_fill()
    for corner in (40, 0), (0, 30), (0, 0):
        turtle.goto(corner)
    turtle.end_fill()
    turtle.write("<b>")
    shapes = ElementTree.fromstring(turtle.picture().svg).iter()
    paper, dot, fill, outline, text, _ = (each for each in shapes if each.tag not in ("svg", "g"))
    assert (paper.get("fill"), dot.get("fill"), dot.get("r")) == ("white", "lightblue", "4")
    assert (fill.get("fill"), fill.get("points")) == ("#ff0000", "0 0 40 0 0 -30 0 0")
    assert (outline.get("stroke"), outline.get("stroke-width"), text.text) == ("black", "5", "<b>")


def test_a_coloured_drawing_travels_in_a_recording():
    def flag(turtle):
        turtle.colormode(255)
        turtle.fillcolor(0, 128, 255)
        turtle.begin_fill()
        turtle.circle(20)
        turtle.end_fill()

    assert "#0080ff" in Player.from_json(trace(flag, Turtle()).frames().to_json()).html


@pytest.mark.parametrize("colour", ["gren", '"><script>', (2, 0, 0), (1, 0), None])
def test_a_bad_colour_is_refused(colour):
    with pytest.raises(CourseworkError, match="is not a colour"):
        Turtle().pencolor(colour)


def test_two_turtles_share_one_picture():
    first, second = Turtle(), Turtle()
    first.forward(100)
    second.sety(-50)
    picture = turtle_view({"a": first, "again": first, "b": second})
    assert (picture.width, picture.height, picture.alt.count("A turtle")) == (120, 70, 2)
