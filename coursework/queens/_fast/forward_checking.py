"""Forward checking, with the free squares of a board as one integer.

Column c owns n + 1 bits: one for each row, and a spare one above them. Placing a queen is a
single `&`. Adding n ones to a column's bits carries into the spare bit unless they are all zero,
so a single `+` finds every column that has no square left.
"""

from collections.abc import Iterator
from functools import cache
from itertools import filterfalse, product

from coursework.queens.placement import Square, squares_in_line
from coursework.support import BROWSER_ADVICE, IN_BROWSER, LimitError

# With this few columns to go, trying them costs less than asking whether they can be filled.
MAX_UNCHECKED_COLUMNS = 12
MAX_STEPS_IN_BROWSER = 2_000_000  # a browser cannot interrupt a search


class ForwardChecker:
    """Sets of squares on an n × n board. `steps` counts without end, to drive a progress bar."""

    def __init__(self, n: int, steps: Iterator[int]) -> None:
        self.n, self.steps = n, steps
        numbers = range(1, n + 1)
        self.columns = [sum(bit(n, (row, column)) for row in numbers) for column in numbers]
        self.rows = [sum(bit(n, (row, column)) for column in numbers) for row in numbers]
        self.all_squares = sum(self.columns)
        self.spare_bits = sum(bit(n, (n + 1, column)) for column in numbers)
        self.unattacked = _unattacked_squares(n)

    def __repr__(self) -> str:
        return f"ForwardChecker(n={self.n})"

    def after(self, free: int, square: Square) -> int:
        """Return the squares of `free` that a queen on `square` does not attack."""
        return free & self.unattacked[bit(self.n, square).bit_length()]

    def choices(self, free: int, column: int) -> Iterator[tuple[int, int]]:
        """Yield each row of `column` that is worth trying, with what it leaves of `free`."""
        viable = self._viable(free, free & self.columns[column - 1])
        if self.n - column <= MAX_UNCHECKED_COLUMNS:
            return viable
        lines = [*self.columns, *self.rows]
        return ((row, left) for row, left in viable if self._can_fill(left, lines))

    def _viable(self, free: int, untried: int) -> Iterator[tuple[int, int]]:
        """Yield (row, what is left of `free`) for each square in `untried` that empties no
        column.
        """
        while untried:
            queen = untried & -untried
            untried ^= queen
            place = queen.bit_length()
            left = free & self.unattacked[place]
            if (left + self.all_squares) & self.spare_bits == self.spare_bits:
                yield place % (self.n + 1), left

    def _can_fill(self, free: int, lines: list[int]) -> bool:
        """Return whether every row and column in `lines` can get a queen on a `free` square."""
        if not lines:
            return True
        if next(self.steps) > MAX_STEPS_IN_BROWSER and IN_BROWSER:
            limit = f"{MAX_STEPS_IN_BROWSER:,}"
            raise LimitError(f"The search took over {limit} steps. {BROWSER_ADVICE}")
        tightest = min(map(free.__and__, lines), key=int.bit_count)  # most constrained first
        for _, left in self._viable(free, tightest):
            queen = left & tightest  # she attacks the rest of her own line
            if self._can_fill(left, list(filterfalse(queen.__and__, lines))):
                return True
        return False


def bit(n: int, square: Square) -> int:
    """Return the set that holds only `square`, on an n × n board."""
    row, column = square
    return 1 << (column - 1) * (n + 1) + row - 1


@cache
def _unattacked_squares(n: int) -> dict[int, int]:
    """Map the bit length of each square's bit to the squares that a queen there leaves free."""
    bits = {
        (row, column): bit(n, (row, column)) for row, column in product(range(1, n + 1), repeat=2)
    }
    board = sum(bits.values())
    return {
        own.bit_length(): board - sum(bits[attacked] for attacked in squares_in_line(n, [square]))
        for square, own in bits.items()
    }
