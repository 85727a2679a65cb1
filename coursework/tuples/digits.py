"""Tuples of digits as numbers, with the least significant place first."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from coursework.pictures import taught, text_view
from coursework.support import InputError, quoted, require_ints

Digits: TypeAlias = tuple[int, ...]

MAX_PLACES = 5_000


def require_digits(value: Any, radices: Sequence[int]) -> Digits:
    """The value as a tuple with one digit, from 0 up to below the radix, for each place."""
    digits = require_ints(value, "the tuple", limit=MAX_PLACES)
    if len(digits) != len(radices):
        raise InputError(
            f"{quoted(digits)} has length {len(digits):,}. "
            f"Give a digit for each place, {len(radices):,} in all."
        )
    for place, (digit, radix) in enumerate(zip(digits, radices, strict=True), start=1):
        if not 0 <= digit < radix:
            raise InputError(
                f"Place {place} holds {quoted(digit)}. Use a digit from 0 to {quoted(radix - 1)}."
            )
    return digits


def value_of(digits: Sequence[int], radices: Sequence[int]) -> int:
    """The number that the digits spell."""
    value = 0
    for digit, radix in zip(reversed(digits), reversed(radices), strict=True):
        value = value * radix + digit
    return value


@taught(view=text_view("digits"))
def digits_of(value: int, radices: Sequence[int]) -> Digits:
    """The digits that spell the number."""
    digits = []
    for radix in radices:
        value, digit = divmod(value, radix)
        digits.append(digit)
    return tuple(digits)
