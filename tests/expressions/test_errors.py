"""Each error names its cause and points at its place, which ‸ marks here."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework.expressions import parse
from coursework.support import DivisionByZeroError, InputError, InputTypeError, TextError
from tests.expressions.examples import NOTATIONS


def error_at_the_mark(marked, notation, kind):
    text = marked.replace("‸", "")
    with pytest.raises(kind) as raised:
        parse(text, notation).evaluate({"a": 1})
    assert (raised.value.text, raised.value.position) == (text, marked.index("‸"))
    return raised.value


@pytest.mark.parametrize(
    ("marked", "notation", "words"),
    [
        ("1 + ‸* 2", "infix", "operand is missing"),
        ("1 –‸ \r\n", "infix", "operand is missing"),
        ("(‸)", "infix", "operand is missing"),
        ("a ‸b", "infix", "operator is missing"),
        ("1 +\r\n2 ‸3", "infix", "operator is missing"),
        ("‸(1 + (2)", "infix", "unmatched"),
        ("(1) + 2‸)", "infix", "unmatched"),
        ("1 + ‸2x", "infix", "2 * x"),
        ("‸1.5A", "infix", "* to multiply"),
        ("3 ‸x 4", "infix", "To multiply, write *"),
        ("2‸(a)", "infix", "To multiply, write *"),
        ("1‸,5", "infix", "1.5"),
        ("1 ‸000", "infix", "without spaces"),
        ("‸٣", "infix", "neither a name nor a number"),
        ("a/‸/2", "infix", "operand is missing"),
        ("‸1e3", "infix", "1000"),
        ("‸1e-3", "infix", "in full"),
        ("a + ‸5.", "infix", "digit after"),
        ("‸1.2.3", "infix", "once"),
        ("‸[a+b]", "infix", "round brackets"),
        ("a* ‸*2", "infix", "Write a power"),
        ("a ** ‸** 2", "infix", "operand is missing"),
        ("3‸²", "infix", "x ^ 2"),
        ("3‸² 1 +", "postfix", "x ^ 2"),
        ("2 ** ‸(1/2)", "infix", "not rational"),
        ("1 + (-4) ^ ‸.5", "infix", "even root"),
        ("2 ‸1 3 / **", "postfix", "not rational"),
        ("‸AB C **", "postfix", "'AB C ^' or as 'A B C * *'"),
        ("AB + CD - ‸* *", "infix", "operand is missing"),
        ("a ‸= 2", "infix", "one side"),
        ("‸“a+b”", "infix", "not allowed"),
        ("a‸\u00ad+1", "infix", "soft hyphen"),
        ("‸+ab", "infix", "looks like prefix"),
        ("3 ‸4 +", "infix", "looks like postfix"),
        ("3 ‸+ 4", "prefix", "looks like infix"),
        ("+ 10‸", "prefix", "operand is missing"),
        ("- 10‸", "prefix", "operand is missing"),
        ("+ + 1‸", "prefix", "2 operands are missing"),
        ("+ 1 2 ‸3", "prefix", "left over"),
        ("+12‸3", "prefix", "each character"),
        ("+1‸.5", "prefix", "each character"),
        ("+1 *23‸", "prefix", "one operand"),
        ("+ -x 4‸", "prefix", "operand is missing"),
        ("‸(+ 1 2)", "prefix", "no brackets"),
        ("1 ‸+", "postfix", "operand is missing"),
        ("1 ‸2 3 +", "postfix", "left over"),
        ("5 ‸-x +", "postfix", "operand is missing"),
        ("a + ‸rate", "infix", "'rate' has no value"),
        ("*a‸A", "prefix", "only for ['a']"),
        ("𝑎 + ‸𝐴", "infix", "only for ['a']"),
    ],
)
def test_text_errors(marked, notation, words):
    assert words in error_at_the_mark(marked, notation, TextError).message


@pytest.mark.parametrize(
    ("marked", "notation"),
    [
        ("1/‸0", "infix"),
        ("0/1 + (-(-2)) ÷ ‸(a - 1) + 1/0", "infix"),
        ("-1 / ‸-0.0", "infix"),
        ("1 / (2 / ‸0)", "infix"),
        ("+ 1 / 5 ‸- a a", "prefix"),
        ("15‸aa-/+", "postfix"),
        ("2**2 * (a - 1) ** ‸-1", "infix"),
        ("-6 ‸-0 /", "postfix"),
    ],
)
def test_zero_divisors(marked, notation):
    assert isinstance(error_at_the_mark(marked, notation, DivisionByZeroError), ZeroDivisionError)


@pytest.mark.parametrize("text", ["AB/+C", "AB/+ C", "A B / + C"])
def test_no_advice_about_spaces_where_they_are_not_the_problem(text):
    with pytest.raises(TextError) as raised:
        parse(text, "postfix")
    assert raised.value.message == "An operand is missing: '+' needs two before it."


def test_a_subtree_points_into_its_own_text():
    with pytest.raises(DivisionByZeroError) as raised:
        parse("+1/20", "prefix").right.evaluate()
    assert str(raised.value).endswith("\n    2 / 0\n        ^")


@given(st.text("a1.e+-*/() \n–,^²", max_size=10), st.sampled_from(NOTATIONS))
def test_any_text_is_read_or_refused_clearly(text, notation):
    try:
        tree = parse(text, notation)
    except TextError as error:
        assert 0 <= error.position <= len(text)
    else:
        assert parse(str(tree)) == tree


def test_bad_arguments():
    with pytest.raises(TextError, match="empty"):
        parse(" \n")
    with pytest.raises(InputTypeError, match="string"):
        parse(1 + 2)
    with pytest.raises(InputError, match="'postfix'"):
        parse("1", "polish")


@pytest.mark.parametrize("text", ["2ˆ3", "2ⁿ", "2 ×× 3", "2 ** 3 ·· 4"])
def test_what_only_resembles_a_power_is_refused_with_advice_on_powers(text):
    with pytest.raises(TextError, match="Write a power"):
        parse(text)
