"""Turning and mirroring a solution gives another."""

from collections.abc import Iterable, Iterator
from itertools import count

from coursework.queens._fast.forward_checking import ForwardChecker, bit
from coursework.queens.placement import Placement, Placements
from coursework.queens.search import extensions
from coursework.support import InputError, quoted, require_int, require_ints, with_progress

MAX_CLASSIFIED = 15
MAX_TURNED = 1_000_000


def symmetries(placement: Iterable[int]) -> Placements:
    """Return the distinct clockwise rotations of `placement`, and then their mirror images.

    All eight are made by `queens.symmetry.images`.

    >>> symmetries((2, 4, 1, 3))
    ((2, 4, 1, 3), (3, 1, 4, 2))
    """
    rows = require_ints(placement, "placement", limit=MAX_TURNED)
    if sorted(rows) != list(range(1, len(rows) + 1)):
        raise InputError(
            f"placement must use each row from 1 to {len(rows)} once, and {quoted(rows)} does not."
        )
    return Placements(map(Placement, dict.fromkeys(images(rows))))


def fundamental(n: int) -> Placements:
    """Return the first solution of each symmetry class, for n queens.

    That is each solution which is the least of its `queens.symmetry.images`.

    >>> fundamental(5)
    ((1, 3, 5, 2, 4), (2, 5, 3, 1, 4))
    """
    n = require_int(n, "n", minimum=0, limit=MAX_CLASSIFIED)
    candidates = with_progress(_candidates(n), None, "Comparing solutions")
    return Placements(rows for rows in candidates if rows == min(images(rows)))


def _candidates(n: int) -> Iterator[Placement]:
    """Yield the solutions in which no edge queen is nearer a corner than the first queen is."""
    if n == 0:
        yield Placement()
    checker = ForwardChecker(n, count())
    free = checker.all_squares
    for row in range(1, (n + 1) // 2 + 1):
        yield from extensions((row,), n, checker.after(free, (row, 1)), checker)
        for edge in (1, n):
            for along in (row, n + 1 - row):
                free &= ~(bit(n, (along, edge)) | bit(n, (edge, along)))


def images(rows: tuple[int, ...]) -> list[tuple[int, ...]]:
    """Return the four rotations of the solution `rows`, and then the mirror image of each."""
    turns = [rows]
    for _ in range(3):
        turns.append(_turned(turns[-1]))
    return turns + [turn[::-1] for turn in turns]


def _turned(rows: tuple[int, ...]) -> tuple[int, ...]:
    """Return `rows` after a quarter turn clockwise: the top row becomes the last column."""
    turned = [0] * len(rows)
    for column, row in enumerate(rows, start=1):
        turned[-row] = column
    return tuple(turned)
