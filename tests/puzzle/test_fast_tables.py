"""The NumPy tables, against brute force in `Fraction`s and against the plain tables."""

import pickle
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import puzzle
from coursework.puzzle import api
from coursework.puzzle._fast_tables import COUNTER, Columns, merged
from coursework.trees import catalan
from tests.puzzle import brute_force
from tests.puzzle.samples import RULES, SMALL

# Three or four of these come near the limits of 32-bit integers and of exact floats.
WIDE = st.sampled_from([0, 1, -1, 214, 1289, 1290, -1289, 9740, 208_062, 208_063, 2**26, 2**31 - 2])


def reachable(numbers, most_plain, **rules):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(api, "MAX_PLAIN", most_plain)
        patch.setattr(api, "MAX_PLAIN_WITH_DECIMAL_POINT", most_plain)
        return puzzle.reachable(numbers, **rules)


def assert_agrees(numbers, **rules):
    expected = Counter(value for _, value in brute_force.expressions(numbers, **rules))
    ways = reachable(numbers, 0, **rules)
    assert list(ways.items()) == sorted(expected.items())
    assert dict(ways) == expected
    assert not any(value + Fraction(1, 10**40) in ways for value in expected)


@given(st.lists(SMALL, min_size=1, max_size=5) | st.lists(WIDE, min_size=1, max_size=4), RULES)
def test_any_numbers(numbers, rules):
    assert_agrees(numbers, **rules)


@given(st.text("00199", min_size=1, max_size=4), RULES, st.booleans())
def test_joined_digits(digits, rules, point):
    assert_agrees(digits, **rules, concatenate=True, decimal_point=point)


def test_values_that_share_a_float_stay_apart_and_in_order():
    numbers = [2**20, 1, 2**20, 1, 2, 3]
    ways = reachable(numbers, 0)
    assert isinstance(ways._ways, Columns) and len(set(map(float, ways))) < len(ways)
    assert list(ways.items()) == list(reachable(numbers, 10).items())
    assert dict(ways) == dict(ways.items())


@pytest.mark.parametrize(("dtype", "n"), [(np.int32, 2**29), (np.int64, 2**51)])
def test_ties_are_told_apart_where_the_products_wrap_round(dtype, n):
    pairs = [(n + 1, n), (n + 2, n + 1), (2 * n + 2, 2 * n), (n + 3, n + 2), (n + 2, n + 1)]
    table = merged([Columns(*np.array(pairs, dtype).T, np.ones(5, COUNTER))])
    found = [(Fraction(*value), ways) for value, ways in zip(table, table.values(), strict=True)]
    assert found == sorted(Counter(Fraction(*pair) for pair in pairs).items())


def test_the_most_expressions_fit_the_counter():
    n = api.MAX_FOR_REACHABLE
    assert 2 * catalan(n - 1) * 4 ** (n - 1) < np.iinfo(COUNTER).max
    ways = puzzle.reachable([1] * n, prune=False, leading_minus=True)
    assert ways == reachable([1] * n, n, prune=False, leading_minus=True)


def test_it_reads_like_a_dictionary():
    ways = reachable([1, 2], 0)
    assert repr(ways) == "{-1: 1, Fraction(1, 2): 1, 2: 1, 3: 1}"
    assert (ways[np.int8(3)], ways[0.5], ways.get(7), list(ways.values())) == (1, 1, None, [1] * 4)
    assert not any(key in ways for key in ["3", None, 10**400, float("nan"), float("inf")])
    assert pickle.loads(pickle.dumps(ways)) == ways
