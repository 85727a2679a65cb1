"""One solution with no search at all."""

from coursework.queens.placement import Placement
from coursework.queens.rules import MOST_QUEENS
from coursework.support import require_int


def construct(n: int) -> Placement | None:
    """A solution made of two staircases of knight's moves, or None for n = 2 and 3.

    >>> construct(6)
    (2, 4, 6, 1, 3, 5)
    """
    n = require_int(n, "n", minimum=0, limit=MOST_QUEENS)
    if n in (2, 3):
        return None
    evens, odds = list(range(2, n + 1, 2)), list(range(1, n + 1, 2))
    # For these two remainders the staircases would share diagonals, so a few queens move.
    if n % 6 == 2:
        odds = [3, 1, *odds[3:], 5]
    elif n % 6 == 3:
        evens, odds = [*evens[1:], 2], [*odds[2:], 1, 3]
    return Placement(evens + odds)
