"""The free squares of a board as one integer, so that dead ends show early.

Column c owns n + 1 bits: one for each row, and a spare one above them. Placing a queen is a
single `&`. Adding n ones to a column's bits carries into the spare bit unless they are all zero,
so a single `+` finds every column that has no square left.
"""

from collections.abc import Iterator
from functools import cache

from coursework.queens.squares import Square, squares_in_line

# With this few columns to go, trying them costs less than asking whether they can be filled.
SHORT_SEARCH = 13


class Lookahead:
    """Sets of squares on an n × n board, and what can still be done with them."""

    def __init__(self, n: int) -> None:
        self.n = n
        numbers = range(1, n + 1)
        self.columns = [sum(self.bit((row, column)) for row in numbers) for column in numbers]
        self.rows = [sum(self.bit((row, column)) for column in numbers) for row in numbers]
        self.everything = sum(self.columns)
        self.spare_bits = self.rows[-1] << 1 if n else 0
        self.spared_by = cache(self._spared_by)

    def __repr__(self) -> str:
        return f"Lookahead({self.n})"

    def bit(self, square: Square) -> int:
        """The set that holds just this square."""
        row, column = square
        return 1 << (column - 1) * (self.n + 1) + row - 1

    def _spared_by(self, place: int) -> int:
        """The squares that a queen on bit number `place`, from 1, does not attack."""
        column, row = divmod(place, self.n + 1)
        return self.everything - sum(map(self.bit, squares_in_line(self.n, [(row, column + 1)])))

    def after(self, free: int, square: Square) -> int:
        """The squares that stay free once a queen stands on this one. Her own is among them."""
        return free & self.spared_by(self.bit(square).bit_length())

    def choices(self, free: int, column: int) -> Iterator[tuple[int, int]]:
        """Each row of the column that is worth trying, with the squares that it leaves free."""
        untried = free & self.columns[column - 1]
        while untried:
            queen = untried & -untried
            untried ^= queen
            place = queen.bit_length()
            left = free & self.spared_by(place)
            if (left + self.everything) & self.spare_bits != self.spare_bits:
                continue
            if self.n - column <= SHORT_SEARCH or self.can_fill(left, self.columns + self.rows):
                yield place % (self.n + 1), left

    def can_fill(self, free: int, lines: list[int]) -> bool:
        """Whether each of these rows and columns can get a queen, trying the tightest first."""
        if not lines:
            return True
        untried = min((free & line for line in lines), key=int.bit_count)
        while untried:
            queen = untried & -untried
            untried ^= queen
            others = [line for line in lines if not line & queen]
            if self.can_fill(free & self.spared_by(queen.bit_length()), others):
                return True
        return False
