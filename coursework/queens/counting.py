"""How many solutions there are, and how big the search for them is."""

from concurrent.futures import Executor

from coursework.queens.masks import count_from
from coursework.support import require_int


def count(n: int, workers: int | None = None, executor: Executor | None = None) -> int:
    """The number of solutions.

    >>> count(8)
    92
    """
    n = require_int(n, "n", minimum=0, limit=20)
    return count_from(2**n - 1) if n < 11 else level_sizes(n)[-1]


def level_sizes(n: int) -> tuple[int, ...]:
    """The search tree's size by level: the safe ways to fill the first 0, 1, … n columns.

    >>> level_sizes(4)
    (1, 4, 6, 4, 2)
    """
    from coursework.queens.levels import sizes_below

    return tuple(sizes_below(require_int(n, "n", minimum=0, limit=16), ()))
