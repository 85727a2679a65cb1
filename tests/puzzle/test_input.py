import pickle
import subprocess
import sys
from fractions import Fraction
from itertools import count, islice

import numpy as np
import pytest

from coursework import puzzle
from coursework.support import InputError, InputTypeError, LimitError, TextError

PRIMES = [101, 211, 307, 401, 503, 601, 701, 809, 907, 1009]


@pytest.mark.parametrize(
    "numbers",
    ["1234567", " 1 2 3 4 5 6 7\r\n", "1, 2,3,\u00a04,5,6,7", np.arange(1, 8, dtype="i1")],
)
def test_numbers_as_people_give_them(numbers):
    assert puzzle.count(numbers, np.int8(100)) == 7


def test_operators_in_any_order_or_spelling():
    assert list(puzzle.solutions("1234567", operators="÷, ×, –, +")) == list(
        puzzle.solutions("1234567")
    )


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"numbers": []}, InputError, "empty"),
        ({"numbers": 123456789}, InputTypeError, "123456789"),
        ({"numbers": {1, 2}}, InputTypeError, "sequence"),
        ({"numbers": [1, 2.5]}, InputTypeError, "2.5"),
        ({"numbers": "1-2-3"}, TextError, "'-' is not a digit"),
        ({"numbers": "12 3"}, TextError, "one number, or several"),
        ({"target": 0.1}, InputTypeError, "Fraction"),
        ({"target": "100"}, InputTypeError, "'100'"),
        ({"operators": "+^"}, TextError, "not an operator"),
        ({"operators": "+**"}, TextError, r"no \*\* operator"),
        ({"prune": "False"}, InputTypeError, "True or False"),
        ({"method": "fast"}, InputError, "'walk'"),
        ({"numbers": [1, 23], "concatenate": True}, InputError, "not 23"),
        ({"numbers": [-1, 2], "decimal_point": True}, InputError, "not -1"),
        ({"method": "walk", "concatenate": True}, InputError, "plain puzzle"),
        ({"method": "postfix", "parentheses": False}, InputError, "plain puzzle"),
        ({"numbers": count()}, LimitError, "13"),
        ({"numbers": range(14)}, LimitError, "13"),
        ({"numbers": "1" * 12, "decimal_point": True}, LimitError, "limit of 11"),
        ({"numbers": range(11), "method": "walk"}, LimitError, "limit of 10"),
        ({"numbers": range(11), "method": "postfix"}, LimitError, "limit of 10"),
        ({"numbers": [10**4000]}, LimitError, "4,000 digits"),
        ({"target": Fraction(1, 10**4000)}, LimitError, "4,000 digits"),
        ({"numbers": [10**30] * 13}, LimitError, "300 digits"),
        ({"numbers": [10**2000] * 9}, LimitError, "10,000 digits"),
        ({"numbers": [10**200] * 11}, LimitError, "1,000 digits"),
    ],
)
@pytest.mark.parametrize("call", [puzzle.count, puzzle.solutions])
def test_bad_input_is_refused_at_the_call(call, arguments, error, message):
    with pytest.raises(error, match=message):
        call(**arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"numbers": range(11)}, "limit of 10"),
        ({"numbers": range(10), "concatenate": True}, "limit of 9"),
        ({"numbers": range(8), "decimal_point": True}, "limit of 7"),
        ({"numbers": PRIMES}, "million values"),
        ({"numbers": range(1, 11), "leading_minus": True}, "million values"),
        ({"numbers": [10**20] * 9}, "100 digits"),
        ({"numbers": [10**200] * 7}, "1,000 digits"),
    ],
)
def test_the_limits_of_reachable(arguments, message):
    with pytest.raises(LimitError, match=message):
        puzzle.reachable(**arguments)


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


def test_the_longest_numbers():
    longest = 10**4000 - 1
    assert [str(s) for s in puzzle.solutions([longest, longest], 1)] == [f"{longest} / {longest}"]
    assert "(8,000 digits): 1" in repr(puzzle.reachable([longest, longest]))


def test_reachable_reads_like_a_dictionary_in_increasing_order():
    ways = puzzle.reachable([1, 2])
    assert list(ways.items()) == [(-1, 1), (Fraction(1, 2), 1), (2, 1), (3, 1)]
    assert [type(value) for value in ways] == [int, Fraction, int, int]
    assert (ways[np.int64(3)], ways[0.5], ways.get(7), sum(ways.values())) == (1, 1, None, 4)
    assert not any(key in ways for key in ["3", None, (3, 1), float("nan"), float("inf")])
    assert pickle.loads(pickle.dumps(ways)) == ways == dict(ways)


def test_values_too_close_for_floats_are_still_in_order(monkeypatch):
    monkeypatch.setattr("coursework.puzzle.reach.PIECE", 50)
    values = list(puzzle.reachable([10**30, 3, 10**30 + 1, 7]))
    assert len(values) > 100
    assert values == sorted(set(values))


def test_small_jobs_load_no_compiler():
    script = (
        "import sys; from coursework import puzzle; puzzle.count();"
        "puzzle.count('12345', method='postfix'); print({'numpy', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
