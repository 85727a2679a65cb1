import subprocess
import sys
from concurrent.futures import Executor, Future
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import queens
from coursework.support import InputError, InputTypeError, LimitError
from tests.queens.oracle import COUNTS, brute_force, fillings, is_peaceful, squares_of


@pytest.mark.parametrize("n", range(17))
def test_counts_are_the_published_ones(n):
    assert queens.count(n) == COUNTS[n]


def test_lesson_sized_calls_load_no_compiler():
    script = """
import sys
from coursework import queens, tictactoe
queens.count(10), queens.fundamental(8), queens.solve(20), tictactoe.best_move()
assert "numpy" not in sys.modules
queens.count(12), queens.level_sizes(12)
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_level_sizes():
    assert queens.level_sizes(8) == (1, 8, 42, 140, 344, 568, 550, 312, 92)
    for n in range(8):
        expected = [len(list(fillings(range(k), range(n)))) for k in range(n + 1)]
        assert list(queens.level_sizes(n)) == expected


class SlowCluster(Executor):
    """Finishes no job, except the one that fails."""

    def __init__(self, failing_job):
        self.futures, self.failing_job = [], failing_job

    def submit(self, job):
        self.futures.append(future := Future())
        if len(self.futures) == self.failing_job:
            future.set_exception(OSError("the cluster is down"))
        return future


def test_limits_and_bad_arguments():
    with pytest.raises(LimitError, match="executor="):
        queens.count(21)
    with pytest.raises(LimitError, match="27"):
        queens.count(28, executor=SlowCluster(1))
    with pytest.raises(InputError, match="workers"):
        queens.count(8, workers=0)
    with pytest.raises(InputTypeError, match="whole number"):
        queens.count(8.0)
    with pytest.raises(LimitError):
        queens.level_sizes(17)


@pytest.mark.parametrize("n", range(9))
def test_solutions_are_those_of_brute_force_in_order(n):
    assert list(queens.solutions(n)) == brute_force(n)
    assert queens.solve(n) == next(iter(brute_force(n)), None)


@pytest.mark.parametrize("n", [10, 13, 14, 15, 17, 19])
def test_forward_checking_finds_the_same_first_solution_as_the_slides(n):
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


def test_queens_that_attack_each_other_in_the_last_columns_are_noticed():
    assert queens.solve(29, {28: 5, 29: 6}) is None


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
