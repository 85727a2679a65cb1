"""The default search, against brute force and published counts."""

from collections import Counter
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import puzzle
from coursework.expressions import parse
from tests.puzzle import brute_force
from tests.puzzle.samples import HUGE, RULES, SEVEN, SMALL, targets_for

FLAT = {"parentheses": False, "concatenate": True}

COUNTS = [
    (7, {"numbers": "1234567"}),
    (37, {"numbers": "1234567", "prune": False}),
    (314, {"numbers": range(1, 9)}),
    (1_641, {}),
    (17_238, {"prune": False}),
    (3_366, {"concatenate": True}),
    (3, {"parentheses": False, "operators": "+*"}),
    (11, {**FLAT, "operators": "+-"}),
    (12, {**FLAT, "operators": "+-", "leading_minus": True}),
    (101, FLAT),
]


def assert_agrees(numbers, rules, data):
    every = brute_force.expressions(numbers, **rules)
    assert puzzle.reachable(numbers, **rules) == Counter(value for _, value in every)
    for target in targets_for(every, data):
        expected = sorted(text for text, value in every if value == target)
        found = list(puzzle.solutions(numbers, target, **rules))
        assert sorted(solution.prefix() for solution in found) == expected
        assert puzzle.count(numbers, target, **rules) == len(expected)
        judged_by = {name: rule for name, rule in rules.items() if name != "prune"}
        for solution in found[:: len(found) // 10 + 1]:
            assert parse(str(solution)) == solution
            assert puzzle.judge(str(solution), numbers, target, **judged_by).solved


@given(st.lists(SMALL, min_size=1, max_size=5), RULES, st.data())
def test_zeros_negatives_and_repeats(numbers, rules, data):
    assert_agrees(numbers, rules, data)


@given(st.lists(HUGE, min_size=2, max_size=4), RULES, st.data())
def test_huge_numbers(numbers, rules, data):
    assert_agrees(numbers, rules, data)


@given(st.text("00125", min_size=1, max_size=4), RULES, st.booleans(), st.data())
def test_joined_digits(digits, rules, point, data):
    assert_agrees(digits, {**rules, "concatenate": not point, "decimal_point": point}, data)


@pytest.mark.parametrize("numbers", ["000000", "010010", "011203", "312110", "200001"])
def test_zero_times_a_long_run(numbers):
    every = brute_force.expressions(numbers)
    for target in (0, 1):
        expected = sorted(text for text, value in every if value == target)
        assert sorted(e.prefix() for e in puzzle.solutions(numbers, target)) == expected
        assert puzzle.count(numbers, target) == len(expected)


@given(st.lists(SMALL, min_size=7, max_size=8), RULES, st.data())
def test_the_search_agrees_with_the_full_tables(numbers, rules, data):
    ways = puzzle.reachable(numbers, **rules)
    for target in [0, data.draw(st.sampled_from([1, *ways]))]:
        assert puzzle.count(numbers, target, **rules) == ways.get(target, 0)


def test_thirteen_zeros():
    # Every division is by zero, so the count is of pruned trees with + - * alone.
    sums, products = {1: 0}, {1: 0}
    for n in range(2, 14):
        wholes = {k: sums[k] + products[k] + (k == 1) for k in sums}
        sums[n] = sum(2 * wholes[k] * (wholes[n - k] - sums[n - k]) for k in wholes)
        products[n] = sum(wholes[k] * (wholes[n - k] - products[n - k]) for k in wholes)
    assert puzzle.count([0] * 13, 0) == sums[13] + products[13]


@pytest.mark.parametrize("numbers", ["0" * 13, "0000001000000", "0" * 12 + "1", "0123456789"])
def test_billions_of_solutions_come_one_at_a_time(numbers):
    first = list(islice(puzzle.solutions(numbers, 0), 300))
    assert len(set(first)) == 300
    assert {solution.evaluate() for solution in first} == {0}


@pytest.mark.parametrize(("expected", "rules"), COUNTS)
def test_each_solution_is_different_and_parses_back_to_100(expected, rules):
    texts = [str(solution) for solution in puzzle.solutions(**rules)]
    assert puzzle.count(**rules) == len(texts) == len(set(texts)) == expected
    assert {parse(text).evaluate() for text in texts} == {100}
    assert rules.get("parentheses", True) or "(" not in "".join(texts)


def test_decimal_points():
    assert puzzle.count(decimal_point=True) == 137_375


def test_the_search_keeps_its_order():
    assert list(puzzle.solutions("1234567")) == [parse(SEVEN[k]) for k in (3, 4, 5, 6, 2, 1, 0)]


def test_a_leading_minus_adds_the_solutions_of_the_negated_target():
    assert puzzle.count(leading_minus=True) == puzzle.count() + puzzle.count(target=-100)
