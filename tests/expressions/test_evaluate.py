"""Exact values."""

import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

from coursework.expressions import parse
from coursework.support import DivisionByZeroError, InputTypeError
from tests.expressions.examples import VALUES, python_value, trees


def test_known_values():
    assert parse("– * 3 8 + 6 5", "prefix").evaluate() == 13
    assert parse("A + (B – C) * D").evaluate({"A": 1, "B": 5, "C": 2, "D": 3}) == 10
    assert parse(".1 + .2").evaluate() == Fraction(3, 10)


@given(trees)
def test_both_methods_agree_with_python(tree):
    for method in (tree.evaluate, tree.evaluate_postfix):
        try:
            expected = python_value(tree.infix())
        except ZeroDivisionError:
            with pytest.raises(DivisionByZeroError) as raised:
                method(VALUES)
            assert raised.value.text[: raised.value.position].endswith("/ ")
        else:
            assert method(VALUES) == expected
            assert type(method(VALUES)) is (int if expected.denominator == 1 else Fraction)


def test_numpy_integers_do_not_overflow():
    assert parse("x * x").evaluate({"x": np.int64(2**40), "unused": "text"}) == 2**80


@pytest.mark.parametrize("value", [0.1, "3", True, None])
def test_a_value_must_be_exact(value):
    with pytest.raises(InputTypeError, match="'x' must be an int or a Fraction"):
        parse("x").evaluate({"x": value})


def test_values_must_be_a_mapping():
    with pytest.raises(InputTypeError, match="dictionary"):
        parse("x").evaluate([3])


@pytest.mark.parametrize("value", [10**4000, 10**5000 - 1, -(7**9000)], ids=["10", "99", "7"])
def test_a_long_result_shows_its_ends(value):
    digits = str(Decimal(abs(value)))
    shown = f"{'-' * (value < 0)}{digits[:20]}…{digits[-20:]} ({len(digits):,} digits)"
    result = parse("x").evaluate({"x": value})
    assert result == value == pickle.loads(pickle.dumps(result))
    assert repr(result) == str(result) == f"{result}" == shown


def test_a_long_fraction_shows_its_ends():
    nines = "9" * 4000
    result = parse(f"1 / {nines} / {nines}").evaluate()
    assert result == Fraction(1, int(nines) ** 2)
    assert str(result) == f"{result}" == f"1/{'9' * 20}…{'0' * 19}1 (8,000 digits)"
    assert repr(result).startswith("Fraction(1, 999")
