"""A turtle's work is judged by its picture alone."""

from random import Random

import pytest

from coursework import check
from coursework.exercises import WriteFunction
from coursework.exercises.judgement.drawing import drawing_difference, uncovered
from coursework.pictures import Turtle


def stairs_by_loop(turtle, n):
    for _ in range(n):
        turtle.forward(20)
        turtle.left(90)
        turtle.forward(10)
        turtle.right(90)


STAIRS = WriteFunction(
    name="drawn-stairs",
    task="Draw n stairs.",
    starter="def stairs(turtle, n): ...",
    oracle=stairs_by_loop,
    inputs=[(Turtle(), n) for n in range(20)],
    in_place=True,
)


def from_the_top(turtle, n):
    if n > 0:
        turtle.penup()
        stairs_by_loop(turtle, 1)
        from_the_top(turtle, n - 1)
        turtle.pendown()
        turtle.left(90)
        turtle.backward(10)
        turtle.right(90)
        for distance in (-7, 3, -16):
            turtle.forward(distance)


def too_tall(turtle, n):
    if n > 0:
        turtle.forward(20)
        turtle.left(90)
        turtle.forward(11)
        turtle.right(90)
        too_tall(turtle, n - 1)


def test_lines_may_be_reordered_reversed_split_and_retraced():
    assert check(STAIRS, from_the_top).passed


def test_one_pixel_too_many_is_refused_and_shown():
    report = check(STAIRS, too_tall)
    assert report.details == (("Call", "too_tall(Turtle(), 1)"),)
    assert "do not belong" in report.remark
    assert report.exhibit.startswith("<img")
    assert "Yours (thick red: extra)" in report.exhibit


def unit_edges(walk):
    """The edges of a square grid that the walk inks."""
    place, edges = 0j, set()
    for quarter, length, is_down in walk:
        for _ in range(length):
            if is_down:
                edges.add(2 * place + 1j**quarter)
            place += 1j**quarter
    return edges


def drawn(walk, tilt):
    turtle = Turtle()
    for quarter, length, is_down in walk:
        turtle.pendown() if is_down else turtle.penup()
        turtle.setheading(tilt + 90 * quarter)
        turtle.forward(7 * length)
    return turtle


@pytest.mark.parametrize("tilt", [0, 37])
def test_the_verdict_agrees_with_counting_the_edges_of_a_grid(tilt):
    random = Random(tilt)
    walks = [
        [(random.randrange(4), random.randrange(3), random.random() < 0.8) for _ in range(3)]
        for _ in range(50)
    ]
    pictures = [(unit_edges(walk), drawn(walk, tilt)) for walk in walks]
    for edges, turtle in pictures:
        for other_edges, other in pictures:
            assert (drawing_difference(turtle, other) is None) == (edges == other_edges)
            assert any(uncovered(turtle.segments(), other.segments())) == bool(edges - other_edges)
