"""Exact arithmetic on (numerator, denominator) pairs, several times faster than `Fraction`.

A pair is in lowest terms, with a positive denominator, so equal values are equal pairs.
"""

from collections.abc import Callable
from fractions import Fraction
from math import gcd

Value = tuple[int, int]

ZERO = (0, 1)


def add(x: Value, y: Value) -> Value:
    (a, b), (c, d) = x, y
    top, bottom = a * d + c * b, b * d
    common = gcd(top, bottom)
    return top // common, bottom // common


def subtract(x: Value, y: Value) -> Value:
    (a, b), (c, d) = x, y
    top, bottom = a * d - c * b, b * d
    common = gcd(top, bottom)
    return top // common, bottom // common


def multiply(x: Value, y: Value) -> Value:
    (a, b), (c, d) = x, y
    top, bottom = a * c, b * d
    common = gcd(top, bottom)
    return top // common, bottom // common


def divide(x: Value, y: Value) -> Value:
    """The quotient, where y is not zero."""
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
    """The pair as users see it.

    >>> as_number((6, 1)), as_number((3, 2))
    (6, Fraction(3, 2))
    """
    top, bottom = value
    return top if bottom == 1 else Fraction(top, bottom)
