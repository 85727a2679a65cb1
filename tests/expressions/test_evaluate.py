"""Exact values."""

import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework.expressions import parse
from coursework.support import DivisionByZeroError, InputTypeError, LimitError, TextError
from tests.expressions.examples import VALUES, exact_trees, python_value


def test_known_values():
    assert parse("– * 3 8 + 6 5", "prefix").evaluate() == 13
    assert parse("A + (B – C) * D").evaluate({"A": 1, "B": 5, "C": 2, "D": 3}) == 10
    assert parse(".1 + .2").evaluate() == Fraction(3, 10)


@given(exact_trees)
def test_both_methods_agree_with_python(tree):
    for method in (tree.evaluate, tree.evaluate_postfix):
        try:
            expected = python_value(tree.infix())
        except ZeroDivisionError:
            with pytest.raises(DivisionByZeroError) as raised:
                method(VALUES)
            assert raised.value.text[: raised.value.position].endswith(("/ ", "^ "))
        else:
            assert method(VALUES) == expected
            assert type(method(VALUES)) is (int if expected.denominator == 1 else Fraction)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2 ^ 3 ^ 2", 512),
        ("2 ** 3 ** 2", 512),
        ("(2 ^ 3) ^ 2", 64),
        ("-2 ^ 2", -4),
        ("2 ^ -2 * 8", 2),
        ("0 ^ 0", 1),
        ("0 ^ .5", 0),
        ("(4 / 9) ^ -1.5", Fraction(27, 8)),
        ("(-8) ^ (1 / 3)", -2),
        ("(-1) ^ (10 ^ 4000 + 1)", -1),
        ("1 ^ (1 / 10 ^ 4000)", 1),
        ("(7 ^ 30000) ^ (1 / 10000)", 343),
        ("10 ^ 99999 / 10 ^ 99998", 10),
    ],
)
def test_powers(text, value):
    result = parse(text).evaluate()
    assert (result, type(result)) == (value, type(value))


@given(st.integers(2, 10**60), st.integers(2, 40))
def test_a_root_is_exact_or_refused(root, degree):
    tree = parse("x ^ (1 / n)")
    assert tree.evaluate({"x": root**degree, "n": degree}) == root
    for near in (root**degree - 1, root**degree + 1):
        with pytest.raises(TextError, match="not rational"):
            tree.evaluate({"x": near, "n": degree})


@pytest.mark.parametrize(
    "text",
    [
        "9 ^ 9 ^ 9",
        "9 ^ 9 ^ 9 ^ 9",
        "10 ^ 100001",
        ".5 ^ 10 ^ 400",
        "2 ^ -9 ^ 9",
        "*".join(["9^99999"] * 999),
    ],
    ids=range(6),
)
def test_a_power_past_the_limit_is_refused(text):
    with pytest.raises(LimitError, match="100,000 digits"):
        parse(text).evaluate()


def test_without_a_power_a_result_may_be_longer():
    assert parse("x * x").evaluate({"x": 1 << 400_000}) == 1 << 800_000


def test_letters_from_an_equation_editor_are_the_plain_ones():
    tree = parse("𝐴 + (𝐵 − 𝐶) × ℎ")
    assert tree == parse("A + (B - C) * h")
    assert tree.evaluate({"A": 1, "𝐵": 5, "C": 2, "h": 3}) == 10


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
