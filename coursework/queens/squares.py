"""Squares, the lines that join them, and their picture. Arguments are checked elsewhere."""

from collections.abc import Collection
from functools import lru_cache
from itertools import combinations, product

from coursework import pictures

Square = tuple[int, int]  # (row, column), both from 1
Attack = tuple[Square, Square]

LARGEST_PICTURE = 100


def in_line(one: Square, other: Square) -> bool:
    """Whether two different squares share a row, a column or a diagonal.

    >>> in_line((1, 1), (3, 3)), in_line((1, 1), (3, 2))
    (True, False)
    """
    down, across = one[0] - other[0], one[1] - other[1]
    return one != other and (down == 0 or across == 0 or abs(down) == abs(across))


def pairs_in_line(queens: Collection[Square]) -> tuple[Attack, ...]:
    """Each pair of the queens that share a line."""
    return tuple(pair for pair in combinations(queens, 2) if in_line(*pair))


def squares_in_line(n: int, queens: Collection[Square]) -> tuple[Square, ...]:
    """The empty squares that share a line with one of the queens, row by row."""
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


def drawing(n: int, queens: Collection[Square], focus: Square | None = None) -> pictures.Picture:
    """The board with its attacks. On a full board every square is attacked, so none is marked."""
    return _drawing(n, tuple(queens), focus)


@lru_cache(maxsize=256)  # a player asks for the same board at step after step
def _drawing(n: int, queens: tuple[Square, ...], focus: Square | None) -> pictures.Picture:
    attacked = squares_in_line(n, queens) if len(queens) < n else ()
    return pictures.board(n, queens, attacked=attacked, focus=focus, attacks=pairs_in_line(queens))
