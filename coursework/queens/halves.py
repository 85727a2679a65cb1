"""Count solutions by meeting in the middle.

Decide which rows have their queen in the west half of the board and which in the east: a
*split*. Each half can then be filled alone, and only the diagonals that cross the middle can
make two halves clash. With sixteen queens a split has about 1,200 ways to fill each half, and
the work of filling one half is no longer repeated for every way to fill the other.

Evgeny Kluev's counter, which suggested this one, does the same with quarters.

Halves grow a row at a time, a whole list at once. The lists lie end to end on a stack, so the
next split keeps them for as many rows as it shares out in the same way.

A half is two words. The first has a bit for each rising diagonal in use and, above those, for
each column. The second has a bit for each falling diagonal.
"""

import numpy as np
from numpy.typing import NDArray

from coursework.queens import matching
from coursework.queens.matching import Word, Words, count_disjoint

Numbers = NDArray[np.int64]
Weights = NDArray[np.int8]

WEST, EAST = 0, 1
COLUMNS_AT = Word(40)


def count_splits(n: int, rows: Numbers, allowed: Words, splits: Numbers, weights: Weights) -> int:
    """The solutions of each split, times its weight, added up.

    A split has a bit for the side of each of `rows`, the highest bit for the first.
    `allowed[side, step]` has a bit for each column in which `rows[step]` may have its queen.
    """
    steps, width = len(rows), len(rows) // 2
    stack = np.zeros(1024, Word)
    edges = np.zeros(steps + 2, np.int64)  # list k is stack[edges[k] : edges[k + 1]]
    edges[1] = 2  # list 0 holds just the empty half
    latest, unfilled = np.empty(2, np.int64), np.empty(2, np.int64)  # for each side
    total, previous = 0, ~splits[0]
    for number, split in enumerate(splits):
        latest[:], unfilled[:] = 0, width
        for step in range(steps):
            side = split >> (steps - 1 - step) & 1
            if (split ^ previous) >> (steps - 1 - step):
                start, end, top = edges[latest[side]], edges[latest[side] + 1], edges[step + 1]
                while len(stack) < top + (end - start) * unfilled[side]:
                    stack = np.concatenate((stack, stack))
                edges[step + 2] = _extend(
                    stack, start, end, top, n, rows[step], allowed[side, step], unfilled[side]
                )
            latest[side] = step + 1
            unfilled[side] -= 1
        west = _crossing(stack, edges[latest[WEST]], edges[latest[WEST] + 1], n - width, width)
        east = _crossing(stack, edges[latest[EAST]], edges[latest[EAST] + 1], 0, width)
        total += int(weights[number]) * count_disjoint(west, east, 4 * width - 2)
        previous = split
    return total


def _extend(
    stack: Words, start: int, end: int, top: int, n: int, row: int, allowed: Word, unfilled: int
) -> int:
    """Push each way to give a half of stack[start:end] a queen in this row. Return the new top.

    A wrongly guessed `if` costs a processor more than a wasted write. So every try is written,
    and the top moves up only if there was a queen to place.
    """
    up, down = Word(row), Word(n - 1 - row)
    for index in range(start, end, 2):
        rising, falling = stack[Word(index)], stack[Word(index + 1)]
        safe = allowed & ~(rising >> COLUMNS_AT | rising >> up | falling >> down)
        for _ in range(unfilled):
            queen = safe & -safe
            safe ^= queen
            stack[Word(top)] = rising | queen << COLUMNS_AT | queen << up
            stack[Word(top + 1)] = falling | queen << down
            top += 2 * int(queen != 0)
    return top


def _crossing(stack: Words, start: int, end: int, first: int, width: int) -> Words:
    """For each half, one mask of its diagonals that reach the other half, from bit `first` on."""
    shift, bits = Word(first), Word(2 * width - 1)
    keep = (Word(1) << bits) - Word(1)
    masks = np.empty((end - start) // 2, Word)
    for index in range(len(masks)):
        rising, falling = stack[Word(start + 2 * index)], stack[Word(start + 2 * index + 1)]
        masks[index] = (rising >> shift & keep) << bits | (falling >> shift & keep)
    return masks


HELPERS = (_extend, _crossing, *matching.HELPERS)
