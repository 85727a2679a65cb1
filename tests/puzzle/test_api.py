import subprocess
import sys
from fractions import Fraction
from itertools import count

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
        ({"operators": "+**"}, TextError, r"'\*\*' is not an operator"),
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


def test_the_longest_numbers():
    longest = 10**4000 - 1
    assert [str(s) for s in puzzle.solutions([longest, longest], 1)] == [f"{longest} / {longest}"]
    assert "(8,000 digits): 1" in repr(puzzle.reachable([longest, longest]))


def test_small_jobs_load_no_compiler():
    script = (
        "import sys; from coursework import puzzle; puzzle.count();"
        "puzzle.count('12345', method='postfix'); print({'numpy', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
