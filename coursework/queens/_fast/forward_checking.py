"""Forward checking, with the free squares of a board as one integer.

Column c owns n + 1 bits: one for each row, and a spare one above them. Placing a queen is a
single `&`. Adding n ones to a column's bits carries into the spare bit unless they are all zero,
so a single `+` finds every column that has no square left.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count, filterfalse

from coursework.queens.placement import Square
from coursework.support import BROWSER_ADVICE, IN_BROWSER, LimitError, has_numba

# With this few columns to go, trying them costs less than asking whether they can be filled.
MAX_UNCHECKED_COLUMNS = 12
MAX_UNCOMPILED_STEPS = 180_000  # about a second: shorter searches never wait for the compiler
MAX_STEPS_IN_BROWSER = 2_000_000


@dataclass(frozen=True)
class ForwardChecker:
    """Sets of squares on an n × n board, and what can still be done with them."""

    n: int
    everything: int = field(repr=False)
    spare_bits: int = field(repr=False)
    columns: tuple[int, ...] = field(repr=False)
    rows: tuple[int, ...] = field(repr=False)
    spared: dict[int, int] = field(repr=False)  # for a queen on each bit, what she does not attack
    budget: Iterator[int] = field(repr=False)  # the steps left before the compiler is called
    ticks: Iterator[int] = field(repr=False)  # taken while it works, to drive a progress bar

    def after(self, free: int, square: Square) -> int:
        """The squares that stay free once a queen stands on this one. Her own is among them."""
        return free & self.spared[bit(self.n, square).bit_length()]

    def choices(self, free: int, column: int) -> Iterator[tuple[int, int]]:
        """Each row of the column that is worth trying, with the squares that it leaves free."""
        hopeful = self._placings(free, free & self.columns[column - 1])
        if self.n - column <= MAX_UNCHECKED_COLUMNS:
            return hopeful
        lines = [*self.columns, *self.rows]
        return ((row, left) for row, left in hopeful if self._can_fill(left, lines))

    def _placings(self, free: int, untried: int) -> Iterator[tuple[int, int]]:
        """Like `choices`, among the untried squares: those that leave every column a square."""
        while untried:
            queen = untried & -untried
            untried ^= queen
            place = queen.bit_length()
            left = free & self.spared[place]
            if (left + self.everything) & self.spare_bits == self.spare_bits:
                yield place % (self.n + 1), left

    def _can_fill(self, free: int, lines: list[int]) -> bool:
        """Whether each of these rows and columns can get a queen, most constrained first."""
        if not lines:
            return True
        next(self.ticks)
        if next(self.budget, None) is None:
            return self._can_fill_compiled(free)
        tightest = min(map(free.__and__, lines), key=int.bit_count)
        for _, left in self._placings(free, tightest):
            queen = left & tightest  # she attacks the rest of her own line
            if self._can_fill(left, list(filterfalse(queen.__and__, lines))):
                return True
        return False

    def _can_fill_compiled(self, free: int) -> bool:
        from coursework.queens._fast.branch_and_bound import can_complete

        shifts = range(0, self.n * (self.n + 1), self.n + 1)
        return can_complete([free >> shift & self.columns[0] for shift in shifts], self.ticks)


def forward_checker(n: int, ticks: Iterator[int]) -> ForwardChecker:
    """The checker for one search, whose `ticks` must never run out."""
    may_compile = n > MAX_UNCHECKED_COLUMNS and has_numba()
    budget = iter(range(MAX_UNCOMPILED_STEPS)) if may_compile else _plain_budget()
    return replace(_tables(n), budget=budget, ticks=ticks)


def _plain_budget() -> Iterator[int]:
    """With no compiler to call, a search goes on: unless nobody could interrupt it."""
    yield from range(MAX_STEPS_IN_BROWSER) if IN_BROWSER else count()
    raise LimitError(f"The search took over {MAX_STEPS_IN_BROWSER:,} steps. {BROWSER_ADVICE}")


def bit(n: int, square: Square) -> int:
    """The set that holds just this square."""
    row, column = square
    return 1 << (column - 1) * (n + 1) + row - 1


@cache
def _tables(n: int) -> ForwardChecker:
    numbers = range(1, n + 1)
    squares = [(row, column) for row in numbers for column in numbers]
    columns = [sum(bit(n, (row, column)) for row in numbers) for column in numbers]
    rows = [sum(bit(n, (row, column)) for column in numbers) for row in numbers]
    rising: dict[int, int] = defaultdict(int)
    falling: dict[int, int] = defaultdict(int)
    for row, column in squares:
        rising[row + column] |= bit(n, (row, column))
        falling[row - column] |= bit(n, (row, column))
    everything, spared = sum(columns), {}
    for row, column in squares:
        own = bit(n, (row, column))
        lines = rows[row - 1] | columns[column - 1] | rising[row + column] | falling[row - column]
        spared[own.bit_length()] = everything & ~lines | own
    spare_bits = sum(bit(n, (n + 1, column)) for column in numbers)
    return ForwardChecker(
        n, everything, spare_bits, tuple(columns), tuple(rows), spared, count(), count()
    )
