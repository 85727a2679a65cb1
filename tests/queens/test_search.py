import pickle
import random
from base64 import b64decode
from itertools import count, islice
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import queens
from coursework.queens import crowded, lookahead
from coursework.support import InputError, InputTypeError, LimitError, has_numba
from tests.queens.oracle import CLASSES, COUNTS, brute_force, fillings, is_peaceful, squares_of


@pytest.mark.parametrize("n", range(9))
def test_solutions_are_those_of_brute_force_in_order(n):
    assert list(queens.solutions(n)) == brute_force(n)
    assert queens.solve(n) == next(iter(brute_force(n)), None)


@pytest.mark.parametrize("n", [10, 13, 14, 15, 17, 19])
def test_looking_ahead_finds_the_same_first_solution_as_the_slides(n):
    board = queens.Board(n)
    assert board.place_queens()
    assert queens.solve(n) == board.placement


def test_the_largest_board_is_solved():
    first, second = islice(queens.solutions(29), 2)
    assert is_peaceful(squares_of(first)) and is_peaceful(squares_of(second))
    assert len(first) == 29 and first < second


@given(st.dictionaries(st.integers(1, 7), st.integers(1, 7), max_size=4))
def test_fixed_queens_select_among_the_solutions(fixed):
    expected = [rows for rows in brute_force(7) if all(rows[c - 1] == r for c, r in fixed.items())]
    assert list(queens.solutions(7, fixed)) == expected
    assert queens.solve(7, fixed) == next(iter(expected), None)


def test_fixed_may_be_a_partly_filled_placement():
    for fixed in ([0, 1], (None, 1, None, None), np.array([0, 1]), {np.int64(2): np.int8(1)}):
        assert queens.solve(4, fixed) == (3, 1, 4, 2)


@pytest.mark.parametrize("patience", [0, 5, 10**9])
def test_each_look_ahead_keeps_every_solution(monkeypatch, patience):
    monkeypatch.setattr(lookahead, "SHORT_SEARCH", 0)
    monkeypatch.setattr(lookahead, "PATIENCE", patience)
    assert list(queens.solutions(8)) == brute_force(8)
    assert len(set(queens.solutions(10))) == COUNTS[10]


@pytest.mark.parametrize("is_compiled", [True, False])
def test_the_crowded_search_agrees_with_brute_force(monkeypatch, is_compiled):
    if not is_compiled:
        monkeypatch.setattr(crowded, "compiled", lambda function, *helpers: function)
    chance = random.Random(1)
    answers = []
    for _ in range(150):
        allowed = [chance.getrandbits(8) | chance.getrandbits(8) & 0x5A for _ in range(8)]
        fits = (
            all(mask >> row - 1 & 1 for mask, row in zip(allowed, rows, strict=True))
            for rows in brute_force(8)
        )
        answers.append(any(fits))
        assert crowded.can_complete(allowed, count()) == answers[-1]
    assert 20 < sum(answers) < 130


@pytest.mark.parametrize("seed", range(5))
def test_completions_of_a_large_board_agree_with_plain_search(monkeypatch, seed):
    monkeypatch.setattr(lookahead, "PATIENCE", 0)
    chance = random.Random(seed)
    kept = chance.sample(queens.construct(29).squares, 18)
    columns = sorted(set(range(1, 30)) - {column for _, column in kept})
    found = queens.solutions(29, {column: row for row, column in kept})
    expected = fillings(columns, range(1, 30), tuple(kept))
    assert [set(rows.squares) for rows in found] == [set(squares) for squares in expected]


def test_queens_that_attack_each_other_in_the_last_columns_are_noticed():
    assert queens.solve(29, {28: 5, 29: 6}) is None


@pytest.mark.skipif(not has_numba(), reason="only the compiled search weighs the diagonals")
def test_a_crowded_corner_is_found_impossible():
    assert queens.solve(29, queens.construct(10)) is None


@pytest.mark.parametrize("n", range(1, 11))
def test_fundamental_solutions_cover_each_class_once(n):
    classes = [queens.symmetries(rows) for rows in queens.fundamental(n)]
    assert len(classes) == CLASSES[n - 1]
    assert sorted(rows for images in classes for rows in images) == list(queens.solutions(n))
    assert all(images[0] == min(images) for images in classes)


def test_the_second_symmetry_is_a_clockwise_turn():
    rows = queens.solve(8)
    turned = {(column, 9 - row) for row, column in rows.squares}
    assert set(queens.symmetries(rows)[1].squares) == turned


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


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: queens.solutions(30), LimitError, "construct"),
        (lambda: queens.solve(-1), InputError, "at least 0"),
        (lambda: queens.solve("8"), InputTypeError, "whole number"),
        (lambda: queens.solutions(8, {0: 1}), InputError, "column of fixed"),
        (lambda: queens.solutions(8, {1: 0}), InputError, "row in column 1"),
        (lambda: queens.solutions(8, {1: 9}), InputError, "at most 8"),
        (lambda: queens.solutions(8, {(1, 4)}), InputTypeError, "dict from column to row"),
        (lambda: queens.construct(10**7 + 1), LimitError, "10,000,000"),
        (lambda: queens.is_solution(None), InputTypeError, "sequence"),
        (lambda: queens.symmetries((1, 1)), InputError, "each row"),
        (lambda: queens.fundamental(16), LimitError, "15"),
        (lambda: queens.attacks([10**9]), LimitError, "1,000"),
    ],
)
def test_bad_input_is_refused_at_the_call(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_an_attack_is_seen_across_a_long_placement():
    rows = list(queens.construct(250_000))
    assert queens.is_solution(rows)
    rows[-1] = rows[0]
    assert not queens.is_solution(rows)
