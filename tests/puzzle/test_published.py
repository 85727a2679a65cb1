"""Counts from Knuth's exercise 7.2.1.6-122, and the Maple manual's printed solutions."""

import pytest

from coursework import puzzle
from coursework.expressions import parse

SEVEN = [
    "((1 + (2 + 3) * 4 * 5) + 6) - 7",
    "((1 - 2) + 3) + (4 * 5 - 6) * 7",
    "(1 - 2 * 3) + ((4 + 5) + 6) * 7",
    "1 * 2 * ((3 + (4 + 5) * 6) - 7)",
    "(1 + 2 * 3 * 4) * ((5 + 6) - 7)",
    "(1 - 2 * 3) * 4 * 5 * (6 - 7)",
    "(1 - 2 * 3) * 4 * 5 / (6 - 7)",
]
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


@pytest.mark.parametrize(("expected", "rules"), COUNTS)
def test_each_solution_is_different_and_parses_back_to_100(expected, rules):
    texts = [str(solution) for solution in puzzle.solutions(**rules)]
    assert puzzle.count(**rules) == len(texts) == len(set(texts)) == expected
    assert {parse(text).evaluate() for text in texts} == {100}
    assert rules.get("parentheses", True) or "(" not in "".join(texts)


def test_decimal_points():
    assert puzzle.count(decimal_point=True) == 137_375


@pytest.mark.parametrize("method", ["walk", "postfix"])
def test_the_seven_solutions_in_their_printed_order(method):
    assert list(puzzle.solutions(range(1, 8), method=method)) == [parse(text) for text in SEVEN]


def test_the_search_keeps_its_order():
    assert list(puzzle.solutions("1234567")) == [parse(SEVEN[k]) for k in (3, 4, 5, 6, 2, 1, 0)]


def test_the_compiled_machine_finds_what_the_search_does():
    assert set(puzzle.solutions("12345678", method="postfix")) == set(puzzle.solutions("12345678"))


def test_the_compiled_machine_does_not_overflow():
    numbers = [2**64, 2**31 - 1, 2**63 - 1, -(10**30), 3, 2**31 - 2, 2**31 - 2, 10**30]
    target = 2**64 * (2**31 - 1) * (2**63 - 1) - 3
    found = set(puzzle.solutions(numbers, target + 6, method="postfix"))
    assert found == set(puzzle.solutions(numbers, target + 6)) != set()


def test_2284_is_the_first_positive_integer_out_of_reach():
    ways = puzzle.reachable()
    assert next(n for n in range(1, 10_000) if n not in ways) == 2_284
    assert ways[100] == 1_641
    assert puzzle.count(target=2_284) == 0


def test_a_leading_minus_adds_the_solutions_of_the_negated_target():
    assert puzzle.count(leading_minus=True) == puzzle.count() + puzzle.count(target=-100)
