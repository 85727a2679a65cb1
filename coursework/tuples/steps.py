"""From one tuple to the next. A step returns the place that moved on, from 1, or 0 at the end."""

from collections.abc import Sequence

from coursework.pictures import taught, text_view

Digits = tuple[int, ...]


@taught(view=text_view("digits", "place"))
def add_one(digits: list[int], radices: Sequence[int]) -> int:
    """Add one to `digits` in place, and return the place that grew (from 1), or 0 at the end."""
    for place in range(len(digits)):
        if digits[place] < radices[place] - 1:
            digits[place] += 1
            return place + 1
        digits[place] = 0
    return 0


@taught(view=text_view("bits", "place"))
def flip_one(bits: list[int]) -> int:
    """Flip one of `bits` to get the next Gray code, and return its place (from 1), or 0.

    With an even number of ones, flip the first bit; otherwise flip the bit after the first one.
    """
    odd = False
    for bit in bits:
        odd ^= bit == 1
    place = 0
    if odd:
        while bits[place] == 0:
            place += 1
        place += 1
    if place == len(bits):
        return 0
    bits[place] = 1 - bits[place]
    return place + 1
