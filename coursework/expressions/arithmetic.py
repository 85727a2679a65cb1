"""Exact numbers: reading them, combining them, and showing the very long ones."""

import math
import operator
from fractions import Fraction
from numbers import Rational

from coursework.expressions.syntax import MAX_DIGITS
from coursework.support import InputTypeError, LimitError, TextError, quoted

Number = int | Fraction

MAX_POWER_DIGITS = 100_000  # of any number on the way to the value of an expression with a power
SHOWN_DIGITS = 20  # at each end of a number that is too long to show
TOO_LONG = 10**MAX_DIGITS
_EXACT_ALREADY = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def literal(symbol: str) -> Number:
    """Return the value of the number spelled `symbol`.

    >>> literal("12"), literal(".10"), literal("1.0")
    (12, Fraction(1, 10), 1)
    """
    return _simplest(Fraction(symbol)) if "." in symbol else int(symbol)


def calculate(symbol: str, left: Number, right: Number) -> Number:
    """Return the exact result of `left symbol right`, as an `int` whenever it is whole.

    >>> calculate("/", 1, 3), calculate("/", 6, 3)
    (Fraction(1, 3), 2)
    """
    if symbol == "/":
        return _simplest(Fraction(left) / right)
    if symbol == "^":
        return power(left, right)
    return _simplest(_EXACT_ALREADY[symbol](left, right))


def power(base: Number, exponent: Number) -> Number:
    """Return `base` to the `exponent`, exactly. A fraction takes a real, rational root.

    >>> power(2, -2), power(Fraction(-8, 27), Fraction(2, 3))
    (Fraction(1, 4), Fraction(4, 9))
    """
    degree = exponent.denominator
    if base < 0 and degree % 2 == 0:
        raise TextError("This exponent takes an even root of a negative number, which has none.")
    root = Fraction(_root(base.numerator, degree), _root(base.denominator, degree))
    if (size := _logarithm(root)) and abs(exponent.numerator) >= MAX_POWER_DIGITS / size:
        raise _too_long()
    return _simplest(root**exponent.numerator)


def require_short(value: Number) -> Number:
    """Return `value`, or refuse it if it is past the limit for an expression with a power."""
    if _logarithm(value) >= MAX_POWER_DIGITS:
        raise _too_long()
    return value


def _logarithm(value: Number) -> float:
    """Return log10 of the larger in size of the numerator and the denominator of `value`."""
    return math.log10(max(abs(value.numerator), value.denominator))


def _too_long() -> LimitError:
    """Return the error for a result with too many digits, in an expression that has powers."""
    return LimitError(f"With powers, a result may have at most {MAX_POWER_DIGITS:,} digits.")


def _root(number: int, degree: int) -> int:
    """Return the integer root of `number` with `degree`, or raise an error if there is none."""
    size = abs(number)
    if degree == 1 or size <= 1:
        return number
    if degree > size.bit_length() or (root := _near_root(size, degree)) ** degree != size:
        raise TextError(
            "This exponent gives a result that is not rational, and arithmetic here is exact."
        )
    return root if number > 0 else -root


def _near_root(number: int, degree: int) -> int:
    """Return the root of `number` to within 1, by Newton's method from that of its upper half."""
    half = number.bit_length() // degree // 2
    if half < 20:
        return round(2 ** (math.log2(number) / degree))
    root = (_near_root(number >> degree * half, degree) + 1) << half
    while (lower := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
        root = lower
    return root


def _simplest(value: Number) -> Number:
    """Return `value` as an `int` if it is whole, and otherwise unchanged."""
    return value.numerator if value.denominator == 1 else value


def require_exact(value: object, name: str) -> Number:
    """Return `value` as a plain `int` or `Fraction`, or raise an error that calls it `name`."""
    if isinstance(value, Rational) and not isinstance(value, bool):
        return _simplest(Fraction(int(value.numerator), int(value.denominator)))
    raise InputTypeError(
        f"{name} must be an int or a Fraction, not {quoted(value)} ({type(value).__name__}). "
        'Arithmetic here is exact: write 0.1 as Fraction("0.1"), from the module fractions.'
    )


def displayable(value: Number) -> Number:
    """Return `value` in a form that is safe to print: Python writes at most 4,300 digits.

    >>> displayable(10**5000 + 7)
    10000000000000000000…00000000000000000007 (5,001 digits)
    """
    if abs(value.numerator) < TOO_LONG and value.denominator < TOO_LONG:
        return value
    return LongInt(value) if isinstance(value, int) else LongFraction(value)


class LongInt(int):
    """An exact integer that shows only its two ends."""

    def __repr__(self) -> str:
        return _abbreviated(self)


class LongFraction(Fraction):
    """An exact fraction that shows only the ends of its two parts."""

    def __repr__(self) -> str:
        return f"Fraction({_abbreviated(self.numerator)}, {_abbreviated(self.denominator)})"

    def __str__(self) -> str:
        return f"{_abbreviated(self.numerator)}/{_abbreviated(self.denominator)}"

    def __format__(self, spec: str, /) -> str:
        # From Python 3.13, a Fraction in an f-string no longer goes through `str`.
        return super().__format__(spec) if spec else str(self)


def _abbreviated(number: int) -> str:
    """Return `number` as text: if it is long, only its first and last digits and its length."""
    size = abs(number)
    if size < 10 ** (3 * SHOWN_DIGITS):
        return str(int(number))
    # The logarithm may be out by one, so take spare digits and count them.
    dropped = int(math.log10(size)) - SHOWN_DIGITS
    start = str(size // 10**dropped)
    end = str(size % 10**SHOWN_DIGITS).zfill(SHOWN_DIGITS)
    sign = "-" if number < 0 else ""
    return f"{sign}{start[:SHOWN_DIGITS]}…{end} ({dropped + len(start):,} digits)"
