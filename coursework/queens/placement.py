"""Placements of queens: which attack what, whether they are a solution, and how they look."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, product
from typing import Any

from coursework import pictures
from coursework.pictures import Picture
from coursework.support import InputTypeError, quoted, require_int, require_ints, with_progress

Square = tuple[int, int]  # (row, column), both from 1
Attack = tuple[Square, Square]
# The rows column by column (0 or None for an empty one), or {column: row}.
PartialPlacement = Sequence[int | None] | Mapping[int, int]

MAX_QUEENS = 10_000_000
MAX_INSPECTED = 1000
MAX_DRAWN = 100
COLUMNS_AT_ONCE = 100_000  # checked between looks at the clock
MAX_BOARDS_SHOWN = 48
GALLERY_WIDTH = 540  # pixels: what a narrow notebook shows without shrinking it


class Placement(tuple[int, ...]):
    """The row of the queen in each column, or 0 where a column is empty.

    >>> Placement([2, 4, 0, 0]).squares
    ((2, 1), (4, 2))
    """

    __slots__ = ()

    @property
    def squares(self) -> tuple[Square, ...]:
        """Return the (row, column) of each queen."""
        return tuple((row, column) for column, row in enumerate(self, start=1) if row)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Write the rows to IPython's `printer`, or only the first few for a large board."""
        # IPython would write a long tuple one number to a line.
        summary = f"{quoted(self[:MAX_DRAWN])} in {len(self):,} columns"
        printer.text(repr(self) if len(self) <= MAX_DRAWN else summary)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """Return the board's picture for a notebook, or nothing if it cannot be drawn."""
        if not 0 < len(self) <= MAX_DRAWN or not set(self) <= set(range(len(self) + 1)):
            return {}
        return drawing(len(self), self.squares).bundle(repr(self))


class Placements(tuple[Placement, ...]):
    """Placements that a notebook shows side by side."""

    __slots__ = ()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Write the first placements to IPython's `printer`, and their total if some are left
        out."""
        printer.pretty(self[:MAX_BOARDS_SHOWN])
        if len(self) > MAX_BOARDS_SHOWN:
            printer.text(f"\nThe first {MAX_BOARDS_SHOWN} of {len(self):,}")

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """Return a gallery of the first boards for a notebook, or nothing if none can be drawn."""
        if not self or not 0 < len(self[0]) <= MAX_DRAWN:
            return {}
        shown = self[:MAX_BOARDS_SHOWN]
        boards = [pictures.board(len(rows), rows.squares, small=True) for rows in shown]
        gallery = pictures.tiled(boards, GALLERY_WIDTH, gap=20, row_gap=12)
        if len(self) > MAX_BOARDS_SHOWN:
            gallery = pictures.captioned(gallery, f"The first {MAX_BOARDS_SHOWN} of {len(self):,}")
        return gallery.bundle(repr(shown))


def in_line(one: Square, other: Square) -> bool:
    """Return whether squares `one` and `other` differ, and share a row, a column or a diagonal.

    >>> in_line((1, 1), (3, 3)), in_line((1, 1), (3, 2))
    (True, False)
    """
    down, across = one[0] - other[0], one[1] - other[1]
    return one != other and (down == 0 or across == 0 or abs(down) == abs(across))


def is_solution(placement: Iterable[int]) -> bool:
    """Return whether `placement` has a queen in every column, on rows 1 to n, none attacked.

    >>> is_solution((2, 4, 1, 3)), is_solution((1, 2, 3, 4))
    (True, False)
    """
    rows = require_ints(placement, "placement", limit=MAX_QUEENS)
    n = len(rows)
    # A square's row + column names its rising diagonal, and row - column its falling one.
    level, rising, falling = bytearray(n + 1), bytearray(2 * n + 1), bytearray(2 * n + 1)
    starts = range(0, n, COLUMNS_AT_ONCE)
    for start in with_progress(starts, len(starts), "Checking"):
        for column, row in enumerate(rows[start : start + COLUMNS_AT_ONCE], start=start + 1):
            if not 1 <= row <= n or level[row] or rising[row + column] or falling[row - column]:
                return False
            level[row] = rising[row + column] = falling[row - column] = 1
    return True


def attacks(placement: PartialPlacement, n: int | None = None) -> tuple[Attack, ...]:
    """Return each pair of queens in `placement` that share a line, as (row, column) squares.

    The test for each pair is `queens.in_line`.

    >>> attacks((1, 3, 2, 0))
    (((3, 2), (2, 3)),)
    """
    _, queens = require_placement(placement, n, MAX_INSPECTED)
    return pairs_in_line(queens)


def attacked_squares(placement: PartialPlacement, n: int | None = None) -> tuple[Square, ...]:
    """Return the empty (row, column) squares that some queen in `placement` attacks.

    They are the squares that are `queens.in_line` with a queen.

    >>> attacked_squares({1: 1}, n=3)
    ((1, 2), (1, 3), (2, 1), (2, 2), (3, 1), (3, 3))
    """
    n, queens = require_placement(placement, n, MAX_INSPECTED)
    return squares_in_line(n, set(queens))


def pairs_in_line(queens: Collection[Square]) -> tuple[Attack, ...]:
    """Return each pair of `queens` that share a row, a column or a diagonal."""
    return tuple(pair for pair in combinations(queens, 2) if in_line(*pair))


def squares_in_line(n: int, queens: Collection[Square]) -> tuple[Square, ...]:
    """Return the empty squares of an n × n board that `queens` attack, row by row."""
    rows = {row for row, _ in queens}
    columns = {column for _, column in queens}
    rising = {row + column for row, column in queens}
    falling = {row - column for row, column in queens}
    return tuple(
        (row, column)
        for row, column in product(range(1, n + 1), repeat=2)
        if row in rows or column in columns or row + column in rising or row - column in falling
        if (row, column) not in queens
    )


def construct(n: int) -> Placement | None:
    """Return a solution for n queens by formula, or None for n = 2 and 3.

    The queens stand on two staircases of knight's moves.

    >>> construct(6)
    (2, 4, 6, 1, 3, 5)
    """
    n = require_int(n, "n", minimum=0, limit=MAX_QUEENS)
    if n in (2, 3):
        return None
    evens, odds = list(range(2, n + 1, 2)), list(range(1, n + 1, 2))
    # For these two remainders the staircases would share diagonals, so a few queens move.
    if n % 6 == 2:
        odds = [3, 1, *odds[3:], 5]
    elif n % 6 == 3:
        evens, odds = [*evens[1:], 2], [*odds[2:], 1, 3]
    return Placement(evens + odds)


def picture(placement: PartialPlacement, n: int | None = None) -> Picture:
    """Draw `placement`, with its attacked squares marked and a line for each attack.

    >>> picture([1, 3, 5, 2, 4], n=8).svg.startswith("<svg")
    True
    """
    return drawing(*require_placement(placement, n, MAX_DRAWN))


def drawing(n: int, queens: Collection[Square], focus: Square | None = None) -> Picture:
    """Draw `queens` and their attacks on an n × n board, with the square `focus` outlined."""
    return _drawing(n, tuple(queens), focus)


@lru_cache(maxsize=256)  # a player asks for the same board at step after step
def _drawing(n: int, queens: tuple[Square, ...], focus: Square | None) -> Picture:
    """Draw `queens` and their attacks on an n × n board, with the square `focus` outlined."""
    attacked = squares_in_line(n, queens) if len(queens) < n else ()
    return pictures.board(n, queens, attacked=attacked, focus=focus, attacks=pairs_in_line(queens))


def require_placement(
    position: Any, n: int | None, limit: int, name: str = "placement"
) -> tuple[int, list[Square]]:
    """Check `position`, and return the board's size and its queens from left to right.

    Without `n`, the size is the smallest that fits. Messages call the argument `name`.
    A board larger than `limit` is refused.
    """
    rows = _rows_by_column(position, limit, name)
    if n is None:
        n = max([0, *rows, *rows.values()])
    n = require_int(n, "The board's size", minimum=0, limit=limit)
    for column, row in rows.items():
        require_int(column, f"Each column of {name}", minimum=1, maximum=n)
        require_int(row, f"The row in column {column} of {name}", minimum=0, maximum=n)
    return n, [(row, column) for column, row in sorted(rows.items()) if row]


def _rows_by_column(position: Any, limit: int, name: str) -> dict[int, int]:
    """Return `position`, a list or a dict, as a dict from column to row.

    Refuse one with over `limit` columns. Messages call the argument `name`.
    """
    if isinstance(position, Mapping):
        columns = require_ints(list(position), f"the columns of {name}", limit=limit)
        rows = require_ints(list(position.values()), f"the rows of {name}")
        for column, row in zip(columns, rows, strict=True):
            require_int(row, f"The row in column {column} of {name}", minimum=1)
        return dict(zip(columns, rows, strict=True))
    if isinstance(position, list | tuple):
        position = (0 if row is None else row for row in position)
    elif not hasattr(position, "__getitem__"):
        raise InputTypeError(
            f"{name} must be a list of rows or a dict from column to row, not {quoted(position)}."
        )
    return dict(enumerate(require_ints(position, name, limit=limit), start=1))
