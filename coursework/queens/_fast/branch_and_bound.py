"""Can a board be completed? A compiled search, for positions that defeat forward checking.

Queens packed into one part of the board leave room in every row and column, yet too few
diagonals near the centre. Algebra shows this early. Measure rows r and columns c from the middle
of the empty ones. Since (r + c)² + (r - c)² = 2r² + 2c², the squared distances of the missing
queens' diagonals have a sum that is known in advance. If even the nearest free diagonals add up
to more, there is no solution.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from coursework.queens._fast.colours import ones
from coursework.support import compiled

Masks = NDArray[np.int64]

STEPS_AT_ONCE = 200_000  # compiled code cannot be interrupted, so it returns this often

# A stack entry has the empty rows and columns, the rising and falling diagonals in use, the
# column being filled, and its untried rows.
UNTRIED = 5


def can_complete(allowed: list[int], ticks: Iterator[int]) -> bool:
    """Whether a solution has each column's queen on one of the rows in that column's mask.

    >>> from itertools import count
    >>> can_complete([0b0010, 15, 15, 15], count()), can_complete([0b0001, 15, 15, 15], count())
    (True, False)
    """
    n = len(allowed)
    advance = compiled(
        _advance, _choose, _safe, _exceeds_bound, _nearest, _spread, _lowest, _size, ones
    )
    stack = np.zeros((n + 1, 6), np.int64)
    stack[0] = 2**n - 1, 2**n - 1, 0, 0, 0, allowed[0]
    depth, masks = 0, np.array(allowed, np.int64)
    while depth not in (-1, n):
        next(ticks)
        depth = advance(masks, stack, depth)
    return depth == n


def _advance(allowed: Masks, stack: Masks, depth: int) -> int:
    """Search on for a while. Return the depth reached: n for a solution, and -1 for none."""
    n = len(allowed)
    for _ in range(STEPS_AT_ONCE):
        if depth in (-1, n):
            break
        rows, columns, rising, falling, column, untried = stack[depth]
        if not untried:
            depth -= 1
            continue
        queen = untried & -untried
        stack[depth, UNTRIED] ^= queen
        depth += 1
        rows, columns = rows ^ queen, columns ^ 1 << column
        rising, falling = rising | queen << column, falling | queen << (n - 1 - column)
        column, untried = _choose(allowed, rows, columns, rising, falling)
        stack[depth] = rows, columns, rising, falling, column, untried
    return depth


def _choose(allowed: Masks, rows: int, columns: int, rising: int, falling: int) -> tuple[int, int]:
    """The column to fill next and the rows to try there, which are none at a dead end."""
    n = len(allowed)
    best, fewest = (0, 0), n + 1
    once = twice = free_rising = free_falling = 0  # rows with at least one safe square, and two
    for column in range(n):
        if columns >> column & 1:
            safe = _safe(allowed, column, rows, rising, falling)
            once, twice = once | safe, twice | once & safe
            free_rising |= safe << column
            free_falling |= safe << (n - 1 - column)
            if _size(safe) < fewest:
                best, fewest = (column, safe), _size(safe)
    if fewest == 0 or once != rows or _exceeds_bound(n, rows, columns, free_rising, free_falling):
        return 0, 0
    if fewest == 1 or twice == rows:
        return best
    for column in range(n):
        safe = _safe(allowed, column, rows, rising, falling)
        if columns >> column & 1 and safe & ~twice:  # some row has no other square
            return column, safe & ~twice
    return best


def _safe(allowed: Masks, column: int, rows: int, rising: int, falling: int) -> int:
    attacked = rising >> column | falling >> (len(allowed) - 1 - column)
    return int(allowed[column] & rows & ~attacked)


def _exceeds_bound(n: int, rows: int, columns: int, rising: int, falling: int) -> bool:
    """Whether the free diagonals are too few, or too far from the middle.

    Distances are multiplied by the number of missing queens, to keep them whole.
    """
    missing = _size(rows)
    if min(_size(rising), _size(falling)) < missing:
        return True
    row_sum, row_spread = _spread(rows, missing)
    column_sum, column_spread = _spread(columns, missing)
    least = _nearest(rising, missing, row_sum + column_sum)
    least += _nearest(falling, missing, row_sum + missing * (n - 1) - column_sum)
    return least > 2 * (row_spread + column_spread)


def _spread(lines: int, missing: int) -> tuple[int, int]:
    """The sum of the lines' numbers, and of their squared distances from their middle."""
    total = squares = 0
    while lines:
        number = _lowest(lines)
        total, squares = total + number, squares + number * number
        lines &= lines - 1
    return total, missing * (missing * squares - total * total)


def _nearest(diagonals: int, missing: int, middle: int) -> int:
    """The least sum of squared distances from the middle that this many diagonals can have."""
    ahead, behind = diagonals, diagonals
    least = total = seen = 0
    while ahead:  # slide a window of that many along the diagonals
        total += (missing * _lowest(ahead) - middle) ** 2
        ahead &= ahead - 1
        seen += 1
        if seen > missing:
            total -= (missing * _lowest(behind) - middle) ** 2
            behind &= behind - 1
        least = total if seen <= missing else min(least, total)
    return least


def _lowest(mask: int) -> int:
    """The number of the lowest bit that is set."""
    return _size(~mask & (mask - 1))


def _size(mask: int) -> int:
    return int(ones(mask))
