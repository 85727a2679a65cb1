"""A puzzle's numbers and rules, checked once so that the solvers need not, and its arithmetic.

Values are (numerator, denominator) pairs, several times faster than `Fraction`. A pair is in
lowest terms, with a positive denominator, so equal values are equal pairs.
"""

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from math import gcd, prod
from typing import NamedTuple

from coursework.expressions.arithmetic import TOO_LONG, Number, require_exact
from coursework.expressions.syntax import MAX_DIGITS
from coursework.support import (
    InputError,
    LimitError,
    TextError,
    normalise,
    quoted,
    require_flag,
    require_ints,
    require_text,
)

Numbers = Iterable[int] | str

MAX_NUMBERS = 13
MAX_TEXT = 1000
DIGIT_RANGE = re.compile(r"\s*([0-9])\s*(?:-|\.{2,3}|…|to)\s*([0-9])")
WRITTEN_LIST = re.compile(r"\s*\[[\s,]*(-?[0-9]+[\s,]+)*(-?[0-9]+)?\]")
Value = tuple[int, int]

ZERO = (0, 1)
MAX_EXACT_FLOAT = 2**53  # up to here floats hold whole numbers exactly


class Rules(NamedTuple):
    """A puzzle's numbers, and the operators and options that a solution may use."""

    numbers: tuple[int, ...]
    operators: str
    parentheses: bool
    concatenate: bool
    decimal_point: bool
    leading_minus: bool
    prune: bool

    def __repr__(self) -> str:
        # Short, because a trace shows it in every call.
        return f"<Rules for {quoted(list(self.numbers))} with {self.operators}>"


def read_rules(
    numbers: Numbers,
    operators: str,
    parentheses: bool,
    concatenate: bool,
    decimal_point: bool,
    leading_minus: bool,
    prune: bool,
) -> Rules:
    """Check the arguments of a public call, and return them as `Rules`."""
    rules = Rules(
        read_numbers(numbers),
        _read_operators(operators),
        require_flag(parentheses, "parentheses"),
        require_flag(concatenate, "concatenate") | require_flag(decimal_point, "decimal_point"),
        bool(decimal_point),
        require_flag(leading_minus, "leading_minus"),
        require_flag(prune, "prune"),
    )
    for number in rules.numbers:
        if rules.concatenate and not 0 <= number <= 9:
            raise InputError(
                f"Only single digits can be joined or given a decimal point, not {quoted(number)}. "
                "Give digits from 0 to 9, or turn those rules off."
            )
    return rules


def read_target(target: Number) -> Value:
    """Check `target`, and return it as a pair. A float is refused, because it is inexact."""
    value = require_exact(target, "target").as_integer_ratio()
    _require_short(value, "target")
    return value


def read_numbers(
    numbers: Numbers, name: str = "numbers", limit: int = MAX_NUMBERS
) -> tuple[int, ...]:
    """Check `numbers`, a sequence or text, and return a tuple. Messages call them `name`.

    >>> read_numbers("1, 2, 3"), read_numbers("1-3"), read_numbers("[12, -3]")
    ((1, 2, 3), (1, 2, 3), (12, -3))
    """
    if isinstance(numbers, str):
        numbers = _read_text(require_text(numbers, name, limit=MAX_TEXT), name)
    plain = require_ints(numbers, name, limit=limit)
    if not plain:
        raise InputError(f"{name} is empty. Give at least one number, as in [1, 2, 3].")
    _require_short(plain, name)
    return plain


def has_leading_zero(spelling: str) -> bool:
    """Return whether the number `spelling` starts with a needless zero.

    >>> [has_leading_zero(spelling) for spelling in ("05", "00.5", "0.5", ".05", "0")]
    [True, True, False, False, False]
    """
    return spelling.startswith("0") and spelling[1:2].isdigit()


def largest_size(rules: Rules) -> int:
    """Return a bound on the size |a| + b of any value a/b under `rules`, even unreduced.

    The size of a sum, difference, product or quotient is at most the product of its operands'.
    """
    if rules.concatenate:  # k digits have a size of at most 10**k, or twice that with a point
        return prod(20 if rules.decimal_point else 10 for _ in rules.numbers)
    return prod(abs(number) + 1 for number in rules.numbers)


def _require_short(integers: Iterable[int], name: str) -> None:
    """Raise an error about the argument `name` if any of `integers` has too many digits."""
    longest = max(integers, key=abs)
    if abs(longest) >= TOO_LONG:
        raise LimitError(
            f"{name} holds {quoted(longest)}, past the limit of {MAX_DIGITS:,} digits. "
            "Give a smaller number."
        )


def _read_text(text: str, name: str) -> Iterable[int]:
    """Return the numbers in `text`: digits, a range of digits, or a list in square brackets."""
    plain = normalise(text)
    if ends := DIGIT_RANGE.fullmatch(plain):
        first, last = map(int, ends.groups())
        return range(first, last + 1) if first <= last else range(first, last - 1, -1)
    if WRITTEN_LIST.fullmatch(plain):
        return map(int, re.findall("-?[0-9]+", plain))
    advice = f"{name} takes single digits, a range such as 1-7, or a list such as [12, -3]."
    if stray := re.search(r"[^0-9\s,]", plain):
        at = stray.start()
        raise TextError(f"{quoted(text[at])} is not a digit. {advice}", text, at)
    if len(plain.replace(",", " ").split()) > 1 and (run := re.search("[0-9]{2}", plain)):
        raise TextError(f"Is this one number, or several? {advice}", text, run.start())
    return map(int, re.findall("[0-9]", plain))


def _read_operators(text: str) -> str:
    """Return the operators in `text`, in the order + - * /."""
    plain = normalise(require_text(text, "operators", limit=MAX_TEXT))
    if stray := re.search(r"\*\*|//|[^-+*/\s,]", plain):
        message = f"{quoted(stray[0])} is not an operator here. Choose from + - * /."
        raise TextError(message, text, stray.start())
    return "".join(operator for operator in APPLY if operator in plain)


def add(x: Value, y: Value) -> Value:
    """Return x + y as a (numerator, denominator) pair in lowest terms."""
    (a, b), (c, d) = x, y
    top, bottom = a * d + c * b, b * d
    common = gcd(top, bottom)
    return top // common, bottom // common


def subtract(x: Value, y: Value) -> Value:
    """Return x - y as a (numerator, denominator) pair in lowest terms."""
    (a, b), (c, d) = x, y
    top, bottom = a * d - c * b, b * d
    common = gcd(top, bottom)
    return top // common, bottom // common


def multiply(x: Value, y: Value) -> Value:
    """Return x * y as a (numerator, denominator) pair in lowest terms."""
    (a, b), (c, d) = x, y
    top, bottom = a * c, b * d
    common = gcd(top, bottom)
    return top // common, bottom // common


def divide(x: Value, y: Value) -> Value:
    """Return x / y in lowest terms, where y is not zero."""
    (a, b), (c, d) = x, y
    top, bottom = a * d, b * c
    common = gcd(top, bottom) if c > 0 else -gcd(top, bottom)
    return top // common, bottom // common


APPLY: dict[str, Callable[[Value, Value], Value]] = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": divide,
}
INVERSE = {"+": "-", "-": "+", "*": "/", "/": "*"}


def as_number(value: Value) -> int | Fraction:
    """Return the pair `value`, in lowest terms or not, as an `int` or a `Fraction`.

    >>> as_number((12, 2)), as_number((3, 2))
    (6, Fraction(3, 2))
    """
    top, bottom = value
    return Fraction(top, bottom) if top % bottom else top // bottom
