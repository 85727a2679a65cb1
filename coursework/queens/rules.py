"""Questions about a position: is it a solution, and which queens attack what?"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from coursework.pictures import Picture
from coursework.queens.squares import (
    LARGEST_PICTURE,
    Attack,
    Square,
    drawing,
    pairs_in_line,
    squares_in_line,
)
from coursework.support import InputTypeError, quoted, require_int, require_ints, with_progress

MOST_QUEENS = 10_000_000
LARGEST_INSPECTED = 1000
PIECE = 100_000  # columns checked between looks at the clock

# The rows column by column (0 or None for an empty one), or {column: row}.
Position = Sequence[int | None] | Mapping[int, int]


def is_solution(placement: Iterable[int]) -> bool:
    """Whether every column has a queen, on a row from 1 to n, and none attacks another.

    >>> is_solution((2, 4, 1, 3)), is_solution((1, 2, 3, 4))
    (True, False)
    """
    rows = require_ints(placement, "placement", limit=MOST_QUEENS)
    n = len(rows)
    # A square's row + column names its rising diagonal, and row - column its falling one.
    level, rising, falling = bytearray(n + 1), bytearray(2 * n + 1), bytearray(2 * n + 1)
    starts = range(0, n, PIECE)
    for start in with_progress(starts, len(starts), "Checking"):
        for column, row in enumerate(rows[start : start + PIECE], start=start + 1):
            if not 1 <= row <= n or level[row] or rising[row + column] or falling[row - column]:
                return False
            level[row] = rising[row + column] = falling[row - column] = 1
    return True


def attacks(placement: Position, n: int | None = None) -> tuple[Attack, ...]:
    """Each pair of queens that share a line, as two (row, column) squares.

    >>> attacks((1, 3, 2, 0))
    (((3, 2), (2, 3)),)
    """
    _, queens = require_position(placement, n, LARGEST_INSPECTED)
    return pairs_in_line(queens)


def attacked_squares(placement: Position, n: int | None = None) -> tuple[Square, ...]:
    """The empty (row, column) squares that some queen attacks.

    >>> attacked_squares({1: 1}, n=3)
    ((1, 2), (1, 3), (2, 1), (2, 2), (3, 1), (3, 3))
    """
    n, queens = require_position(placement, n, LARGEST_INSPECTED)
    return squares_in_line(n, set(queens))


def picture(placement: Position, n: int | None = None) -> Picture:
    """The board, with its attacked squares marked and a line for each attack.

    >>> picture([1, 3, 5, 2, 4], n=8).svg.startswith("<svg")
    True
    """
    return drawing(*require_position(placement, n, LARGEST_PICTURE))


def require_position(
    position: Any, n: int | None, limit: int, name: str = "placement"
) -> tuple[int, list[Square]]:
    """The board's size and its queens from left to right. Without `n`, the size that fits."""
    rows = _rows_by_column(position, limit, name)
    if n is None:
        n = max([0, *rows, *rows.values()])
    n = require_int(n, "The board's size", minimum=0, limit=limit)
    for column, row in rows.items():
        require_int(column, f"Each column of {name}", minimum=1, maximum=n)
        require_int(row, f"The row in column {column} of {name}", minimum=0, maximum=n)
    return n, [(row, column) for column, row in sorted(rows.items()) if row]


def _rows_by_column(position: Any, limit: int, name: str) -> dict[int, int]:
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
