"""The two solvers that try every tree."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import puzzle
from coursework.expressions import parse
from tests.puzzle import brute_force
from tests.puzzle.samples import HUGE, OPERATORS, SEVEN, SMALL, targets_for


@given(st.lists(SMALL | HUGE, min_size=1, max_size=4), OPERATORS, st.booleans(), st.data())
def test_the_methods_that_try_every_tree(numbers, operators, prune, data):
    rules = {"operators": operators, "prune": prune}
    every = brute_force.expressions(numbers, **rules)
    for target in targets_for(every, data):
        expected = sorted(text for text, value in every if value == target)
        walked = list(puzzle.solutions(numbers, target, method="walk", **rules))
        assert sorted(solution.prefix() for solution in walked) == expected
        assert list(puzzle.solutions(numbers, target, method="postfix", **rules)) == walked
        assert puzzle.count(numbers, target, method="postfix", **rules) == len(expected)


@pytest.mark.parametrize("method", ["walk", "postfix"])
def test_the_seven_solutions_in_their_printed_order(method):
    assert list(puzzle.solutions(range(1, 8), method=method)) == [parse(text) for text in SEVEN]


def test_the_compiled_machine_finds_what_the_search_does():
    assert set(puzzle.solutions("12345678", method="postfix")) == set(puzzle.solutions("12345678"))


def test_the_compiled_machine_does_not_overflow():
    numbers = [2**64, 2**31 - 1, 2**63 - 1, -(10**30), 3, 2**31 - 2, 2**31 - 2, 10**30]
    target = 2**64 * (2**31 - 1) * (2**63 - 1) - 3
    found = set(puzzle.solutions(numbers, target + 6, method="postfix"))
    assert found == set(puzzle.solutions(numbers, target + 6)) != set()
