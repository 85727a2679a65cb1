import pickle
from base64 import b64decode
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import queens
from tests.queens.oracle import brute_force, is_peaceful, squares_of


def test_construct_solves_every_size_that_has_a_solution():
    assert queens.construct(2) is queens.construct(3) is None
    for n in [0, 1, *range(4, 70)]:
        rows = queens.construct(n)
        assert sorted(rows) == list(range(1, n + 1)) and is_peaceful(squares_of(rows))
    assert queens.is_solution(queens.construct(100_001))


@given(st.lists(st.integers(-1, 6), max_size=5) | st.permutations(range(1, 6)))
def test_is_solution_agrees_with_brute_force(rows):
    assert queens.is_solution(rows) == (tuple(rows) in brute_force(len(rows)))


@given(st.lists(st.integers(0, 5), min_size=5, max_size=5))
def test_attacks_are_the_pairs_that_are_not_at_peace(rows):
    placed = [square for square in squares_of(rows) if square[0]]
    pairs = [(a, b) for a in placed for b in placed if a[1] < b[1] and not is_peaceful([a, b])]
    assert list(queens.attacks(rows)) == pairs
    empty = [(r, c) for r in range(1, 6) for c in range(1, 6) if (r, c) not in placed]
    attacked = [square for square in empty if any(not is_peaceful([square, q]) for q in placed)]
    assert list(queens.attacked_squares(rows)) == attacked


def test_a_placement_is_a_tuple_that_shows_as_a_board():
    rows = queens.solve(4)
    assert pickle.loads(pickle.dumps(rows)) == rows and {rows} == {(2, 4, 1, 3)}
    assert "(2, 1), (4, 2), (1, 3), (3, 4)" in rows._repr_mimebundle_()["text/html"]
    assert queens.fundamental(8)._repr_mimebundle_()["text/html"].count("8 by 8") == 12


@pytest.mark.parametrize("n", [1, 6, 8, 9])
def test_a_gallery_fits_a_narrow_notebook(n):
    html = queens.fundamental(n)._repr_mimebundle_()["text/html"]
    svg = ElementTree.fromstring(b64decode(html.split("base64,")[1].split('"')[0]))
    assert int(svg.get("width")) <= 560


def test_huge_results_display_briefly():
    from IPython.core.formatters import DisplayFormatter

    shown, _ = DisplayFormatter().format(queens.construct(10**5))
    assert list(shown) == ["text/plain"] and shown["text/plain"].endswith("in 100,000 columns")
    shown, _ = DisplayFormatter().format(queens.fundamental(11))
    assert len(shown["text/plain"]) < 3000 and "341" in shown["text/plain"]


def test_an_attack_is_seen_across_a_long_placement():
    rows = list(queens.construct(250_000))
    assert queens.is_solution(rows)
    rows[-1] = rows[0]
    assert not queens.is_solution(rows)


@pytest.mark.parametrize(
    ("rows", "is_drawn"), [((2, 4, 1, 3), True), ((1, 3, 0, 0), True), ((9, 0), False)]
)
def test_a_placement_is_drawn_unless_a_queen_is_off_its_board(rows, is_drawn):
    assert ("text/html" in queens.Placement(rows)._repr_mimebundle_()) == is_drawn
