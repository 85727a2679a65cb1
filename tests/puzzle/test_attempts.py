from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import puzzle
from coursework.support import InputTypeError

FLAT = {"parentheses": False}

MINUS = {"leading_minus": True}


@pytest.mark.parametrize(
    "attempt",
    [
        "1 + ((((((2 - 3) - 4) - 5) + 6) + 7) + 8) * 9 = 100",
        "100 = 1 + 2 + 3 + 4 + 5 + 6 + 7 + 8 × 9\r\n",
        "1+(2+3)+4+5+6+7+8·9 =",
        "(1\u00a0+ 2 – 3 – 4) × (5 − 6 − 7 − 8 − 9)",
    ],
)
def test_solutions_as_people_type_them(attempt):
    verdict = puzzle.judge(attempt)
    assert (verdict.value, verdict.legal, verdict.solved, bool(verdict)) == (100, True, True, True)


def test_a_legal_attempt_that_misses():
    verdict = puzzle.judge("1 + 2 / 3 = 2", "123", 2)
    assert (verdict.value, verdict.legal, bool(verdict)) == (Fraction(5, 3), True, False)
    assert verdict.reason == "That keeps the rules, but makes 5/3, which is 1/3 less than 2."


@pytest.mark.parametrize(
    ("attempt", "rules", "value", "reason"),
    [
        ("1 + 3 + 2", {}, 6, "has 3 where 2 is due"),
        ("1 + 2", {}, 3, "leaves out 3"),
        ("1 + 2 + 3 + 0", {}, 6, "goes on to 0"),
        ("12 - 3", {}, 9, "12 joins numbers"),
        ("21 - 3", {"concatenate": True}, 18, "has 2 where 1 is due"),
        ("1.2 * 3", {"concatenate": True}, Fraction(18, 5), "1.2 has a decimal point"),
        ("01 + 2 + 3", {}, 6, "needless zero"),
        ("1 * 2 * 3", {"operators": "+-"}, 6, "* is not allowed"),
        ("(1 + 2) + 3", FLAT, 6, "parentheses are not allowed"),
        ("-1 + 2 + 3", {}, 4, "may only subtract"),
        ("1 - -2 + 3", MINUS, 6, "only the first term"),
        ("(-1 + 2) * 3", MINUS, 3, "only the first term"),
        ("-(1 + 2) + 3", MINUS, 0, "only the first term"),
        ("--1 + 2 + 3", MINUS, 6, "only the first term"),
        ("1 ^ 2 * 3", {}, None, "Powers are not allowed"),
        ("1 + 2 ** 3", {}, None, "Powers are not allowed"),
        ("1 + x + 3", {}, None, "not 'x'"),
        ("1 / (3 - 3)", {}, None, "Division by zero"),
        ("1 + * 3", {}, None, "1 + * 3\n        ^"),
        (" = 6", {}, None, "uses 1, 2, 3"),
        ("  \n", {}, None, "uses 1, 2, 3"),
        pytest.param("(" * 100_000, {}, None, "100,000 characters", id="long"),
    ],
)
def test_the_reason_names_the_broken_rule(attempt, rules, value, reason):
    verdict = puzzle.judge(attempt, "123", 6, **rules)
    assert (verdict.value, verdict.legal, verdict.solved) == (value, False, False)
    assert reason in verdict.reason


@pytest.mark.parametrize(
    ("attempt", "numbers", "rules"),
    [
        ("1 - (-3)", [1, -3], FLAT),
        ("-1 - -3", [-1, -3], {"operators": "-"}),
        ("-(1 * 2) + 3", "123", MINUS),
        ("-(1 + 2) * 3", "123", MINUS),
        ("-1 + 2", "12", {"operators": "+", **MINUS}),
        ("1.0 / .05", "1005", {"decimal_point": True}),
        pytest.param("(" * 450 + "1" + ")" * 450, "1", {}, id="deep"),
    ],
)
def test_legal_attempts(attempt, numbers, rules):
    assert puzzle.judge(attempt, numbers, **rules).legal


@given(st.text("0123 .+-*/()=x²", max_size=12))
def test_any_text_gets_a_verdict(attempt):
    verdict = puzzle.judge(attempt, "123", 6)
    assert verdict.reason
    assert not verdict.legal or verdict.value in puzzle.reachable("123")


def test_an_attempt_without_its_quotes():
    with pytest.raises(InputTypeError, match="in quotes"):
        puzzle.judge(1 + 2 + 3)
