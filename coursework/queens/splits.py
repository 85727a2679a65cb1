"""Cut the count into jobs for halves.py, leaving out those that mirror another.

The columns between the two halves are the *spine*, and their queens are placed first. An even
board has no spine and an odd one has one column, until the halves reach their widest.

Mirrors leave a quarter of the work. A spine of one column leaves an eighth: of a solution's eight
images, just one has the middle column's queen in the north, and the middle row's queen in the west
and nearer to the edge. (If they are the same queen, in the centre, only the mirrors are used.)
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from coursework.queens import halves
from coursework.queens.halves import WEST, Numbers, Weights
from coursework.queens.matching import Word, Words
from coursework.queens.sharing import Job
from coursework.queens.strips import Strip, attacked_rows, strips, upside_down
from coursework.support import compiled

WIDEST_HALF = 9  # wider halves have lists so long that matching them costs more than a spine


def jobs(n: int) -> Iterator[Job]:
    """Jobs whose results add up to the number of solutions.

    >>> sum(job() for job in jobs(8))
    92
    """
    width = min(n // 2, WIDEST_HALF)
    every_split = np.flatnonzero(np.bitwise_count(np.arange(4**width)) == width)
    size = _splits_in_a_job(n)
    for spine in strips(n, n - 2 * width):
        if spine != min(_images(n, spine)):
            continue
        # The middle rows go first: they have the most diagonals in common.
        rows = sorted(set(range(n)) - set(spine), key=lambda row: (abs(2 * row + 1 - n), row))
        allowed = _allowed(n, spine, rows)
        splits, weights = _unmirrored(n, spine, every_split)
        for first in range(0, len(splits), size):
            part = slice(first, first + size)
            yield partial(_count, n, np.array(rows), allowed, splits[part], weights[part])


def _count(n: int, rows: Numbers, allowed: Words, splits: Numbers, weights: Weights) -> int:
    with np.errstate(over="ignore"):  # uncompiled, NumPy would warn that -word wraps round
        return compiled(halves.count_splits, *halves.HELPERS)(n, rows, allowed, splits, weights)


def _splits_in_a_job(n: int) -> int:
    """Enough to be worth sending to a worker, yet done in a fraction of a second."""
    if n < 16:
        return 512
    # The wider the spine, the fewer squares it leaves to the halves.
    return min(256 << max(0, n - 2 * WIDEST_HALF), 8192)


def _images(n: int, spine: Strip) -> set[Strip]:
    flipped = upside_down(n, spine)
    return {spine, spine[::-1], flipped, flipped[::-1]}


def _allowed(n: int, spine: Strip, rows: list[int]) -> Words:
    """For each side and row, a bit for each column in which its queen may stand."""
    width = len(rows) // 2
    allowed = [[2**width - 1] * n, [2**width - 1] * n]
    for side, first_column in enumerate((-width, len(spine))):
        for column in range(width):
            for row in attacked_rows(spine, first_column + column):
                if 0 <= row < n:
                    allowed[side][row] &= ~(1 << column)
    if len(spine) == 1:
        allowed[WEST][n // 2] &= 2 ** spine[0] - 1  # nearer to the edge than the spine's queen
    return np.array(allowed, Word).take(rows, axis=1)


def _unmirrored(n: int, spine: Strip, splits: Numbers) -> tuple[Numbers, Weights]:
    """The splits to count, and how many solutions each of theirs stands for."""
    spines = len(_images(n, spine))
    last = splits[-1] | splits[0]  # a bit for every row
    if spines == 1:
        # Turning the board upside down swaps the rows in pairs; a mirror swaps west and east.
        odd_bits = last // 3
        flipped = (splits & odd_bits) << 1 | (splits >> 1) & odd_bits
        is_first = (splits <= flipped) & (splits <= last - flipped) & (splits < last - splits)
        is_symmetric = (splits == flipped) | (splits == last - flipped)
        return splits[is_first], np.where(is_symmetric[is_first], 2, 4).astype(np.int8)
    if len(spine) == 1:
        # The middle row is the highest bit. No queen is nearer to the edge than one on it.
        western = splits[: len(splits) // 2 if spine[0] else 0]
        return western, np.full_like(western, 8, np.int8)
    return splits, np.full_like(splits, spines, np.int8)
