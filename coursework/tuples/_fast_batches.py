"""Filling arrays with tuples, a block at a time.

When a place moves on, the faster places are about to do again what they have just done. So the
rows to come are a copy of the rows before, with that one column changed.
"""

from typing import Any

import numpy as np

from coursework.ranking.batches import Batch, Kernel, copy_cells, repeat_rows
from coursework.tuples import _fast
from coursework.tuples.steps import Digits, add_one, flip_one

LARGE_RADIX = 10_000  # a wheel takes a step for each digit, so a large one saves little by copying
MAX_COPIED_BITS = 32  # a slower bit's block would never fit in a batch
MAX_PERIOD = 10**18  # it must fit NumPy's largest integers


def fill_odometer(rows: Batch, digits: Any, radices: Any, periods: Batch) -> None:
    """Fill the rows with the tuples from `digits` on."""
    done = place = 0
    while done < len(rows):
        if 2 <= place < len(periods) + 2 and periods[place - 2] <= done:
            block = repeat_rows(rows, done, periods[place - 2])
            block[:, place - 1] = digits[place - 1]
            copy_cells(block[-1], digits)
            done += len(block)
        else:
            copy_cells(digits, rows[done])
            done += 1
        place = add_one(digits, radices)


def fill_gray_code(rows: Batch, bits: Any) -> None:
    """Fill the rows with the tuples from `bits` on."""
    done = place = 0
    while done < len(rows):
        if 2 <= place <= MAX_COPIED_BITS and 2 ** (place - 1) <= done:
            block = repeat_rows(rows, done, 2 ** (place - 1))
            block[:, place - 1] = bits[place - 1]
            # The copy should run backwards. That is the same as flipping its top bit.
            half = 2 ** (place - 2)
            block[:half, place - 2] = bits[place - 2]
            block[half:, place - 2] = 1 - bits[place - 2]
            copy_cells(block[-1], bits)
            done += len(block)
        else:
            copy_cells(bits, rows[done])
            done += 1
        place = flip_one(bits)


def odometer_kernel(digits: Digits, radices: Digits) -> Kernel:
    """What fills batches with mixed-radix tuples, from `digits` on."""
    helpers = (add_one, copy_cells, repeat_rows)
    periods = _fast.periods(radices, up_to=MAX_PERIOD)
    tables = (np.array(radices, np.int64), np.array(periods, np.int64))
    largest_digit = max(radices, default=1) - 1
    copies = largest_digit < LARGE_RADIX
    return Kernel(fill_odometer, helpers, digits, (len(digits),), largest_digit, tables, copies)


def gray_kernel(bits: Digits) -> Kernel:
    """What fills batches with a Gray code, from `bits` on."""
    return Kernel(fill_gray_code, (flip_one, copy_cells, repeat_rows), bits, (len(bits),), 1)
