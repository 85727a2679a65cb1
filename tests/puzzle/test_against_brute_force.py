from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import puzzle
from coursework.expressions import parse
from tests.puzzle import brute_force

OPERATORS = st.just("+-*/") | st.sets(st.sampled_from("+-*/")).map(sorted).map("".join)
SMALL = st.sampled_from([0, 0, 1, 1, 2, 3, -1, -2, 6])
# Around the places where floats stop being exact, where they overflow, and the machine's prime.
HUGE = st.sampled_from(
    [0, 1, -1, 2**26 + 1, 2**31 - 1, 2**31, 2**53, 2**53 + 1, -(2**63), 2**64, 10**200, 10**400]
)
FLAGS = {"parentheses": st.booleans(), "leading_minus": st.booleans(), "prune": st.booleans()}
RULES = st.fixed_dictionaries({"operators": OPERATORS, **FLAGS})


def targets_for(every, data):
    values = sorted({value for _, value in every} | {Fraction(1, 7)})
    return [0, data.draw(st.sampled_from(values)), data.draw(st.sampled_from(values))]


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


@given(st.lists(SMALL, min_size=7, max_size=8), RULES, st.data())
def test_the_search_agrees_with_the_full_tables(numbers, rules, data):
    ways = puzzle.reachable(numbers, **rules)
    for target in [0, data.draw(st.sampled_from([1, *ways]))]:
        assert puzzle.count(numbers, target, **rules) == ways.get(target, 0)
