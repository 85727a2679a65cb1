"""The bit-mask search on whole arrays of boards, one column at a time.

NumPy pays Python's overhead once for an array instead of once for a board, and needs no compiler.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from coursework.queens._fast.jobs import (
    Job,
    Strip,
    upright_strips,
)

Boards = NDArray[np.uint32]  # three rows, the masks of `count_from`, and a column for each board

MAX_COLUMNS_IN_JOB = 14  # a fraction of a second
BATCH = 16_384  # boards extended at once: enough to hide the overhead, few enough for the cache


def sizes_below(n: int, start: Strip) -> list[int]:
    """For 0 to n queens, the number of safe boards that begin with this strip.

    >>> sizes_below(4, (1,))
    [0, 1, 1, 1, 1]
    """
    rows = up = down = 0
    for row in start:
        queen = 1 << row
        rows, up, down = rows | queen, (up | queen) >> 1, ((down | queen) << 1) % 2**n
    sizes = [0] * (n + 1)
    _tally(np.array([[rows], [up], [down]], np.uint32), len(start), sizes)
    return sizes


def jobs(n: int) -> Iterator[Job]:
    """Jobs whose results add up to the number of solutions."""
    filled = max(min(n, 1), n - MAX_COLUMNS_IN_JOB)
    return (partial(_count_below, n, *weighted) for weighted in upright_strips(n, filled))


def _count_below(n: int, start: Strip, weight: int) -> int:
    return weight * sizes_below(n, start)[-1]


def _tally(boards: Boards, level: int, sizes: list[int]) -> None:
    sizes[level] += boards.shape[1]
    children = _children(boards, len(sizes) - 1)
    for first in range(0, children.shape[1], BATCH):
        _tally(children[:, first : first + BATCH], level + 1, sizes)


def _children(boards: Boards, n: int) -> Boards:
    """Each round gives every board that still has a safe row a queen on its lowest one."""
    safe = ~(boards[0] | boards[1] | boards[2]) & np.uint32(2**n - 1)
    rounds = []
    while safe.size:
        alive = np.flatnonzero(safe != 0)
        boards, safe = boards.take(alive, axis=1), safe.take(alive)
        queen = safe & -safe
        safe ^= queen
        rounds.append(boards | queen)
    children = np.concatenate(rounds, axis=1)
    children[1] >>= 1
    children[2] <<= 1
    return children
