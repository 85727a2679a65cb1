import math
import re
from itertools import pairwise

import pytest

from coursework import CourseworkError
from coursework.pictures import Turtle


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
