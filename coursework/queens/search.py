"""Solutions in the board's order: column by column, each from the top row down."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from itertools import count
from typing import Any

from coursework.pictures import Picture, taught
from coursework.queens.board import Board
from coursework.queens.lookahead import Lookahead, lookahead
from coursework.queens.placement import Placement
from coursework.queens.rules import Position, require_position
from coursework.queens.squares import Square, drawing
from coursework.support import require_int, with_progress

LARGEST_SEARCH = 29
LARGEST_PLAIN_SEARCH = 9


def solve(n: int, fixed: Position | None = None) -> Placement | None:
    """The first of `solutions(n, fixed)`, or None if there is none.

    >>> solve(8), solve(3)
    ((1, 5, 8, 6, 3, 7, 2, 4), None)
    """
    n, queens = _require_problem(n, fixed)
    if n > LARGEST_PLAIN_SEARCH:
        return next(_completions(n, queens), None)
    board = Board(n)
    for row, column in queens:
        board.set_queen(row, column)
    return board.placement if board.place_queens() else None


def solutions(n: int, fixed: Position | None = None) -> Iterator[Placement]:
    """Every solution, found as it is asked for. `fixed` maps a column to its queen's row.

    >>> list(solutions(4)), list(solutions(4, fixed={1: 3}))
    ([(2, 4, 1, 3), (3, 1, 4, 2)], [(3, 1, 4, 2)])
    """
    return _completions(*_require_problem(n, fixed))


def _rows_view(variables: Mapping[str, Any]) -> Picture:
    return drawing(variables["n"], Placement(variables["rows"]).squares)


@taught(view=_rows_view)
def extensions(rows: tuple[int, ...], n: int, free: int, look: Lookahead) -> Iterator[Placement]:
    """Every solution that starts with these rows and keeps to the free squares."""
    if len(rows) == n:
        yield Placement(rows)
        return
    for row, still_free in look.choices(free, len(rows) + 1):
        yield from extensions((*rows, row), n, still_free, look)


def _completions(n: int, queens: list[Square]) -> Iterator[Placement]:
    # One bar serves a search that finds many solutions, and one that looks long for the next.
    ticks = with_progress(count(), None, "Searching", lazy=True)
    look = lookahead(n, ticks)
    free = look.everything
    for queen in queens:
        free = look.after(free, queen)
    with closing(ticks):
        for placement in extensions((), n, free, look):
            next(ticks)
            yield placement


def _require_problem(n: int, fixed: Position | None) -> tuple[int, list[Square]]:
    advice = "queens.construct(n) gives one solution for a board of any size."
    n = require_int(n, "n", minimum=0, limit=LARGEST_SEARCH, advice=advice)
    return require_position(() if fixed is None else fixed, n, LARGEST_SEARCH, "fixed")
