"""Counting like an odometer whose wheels have different sizes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, product, repeat, takewhile
from math import prod
from operator import mul
from typing import Any

from coursework.ranking import Kernel, RankedIterator
from coursework.support import require_int, require_ints
from coursework.tuples.digits import MAX_PLACES, Digits, digits_of, require_digits, value_of
from coursework.tuples.steps import add_one

MAX_RADIX = 10**18  # a digit must fit NumPy's largest integers
LONGEST_BLOCK = 1_024


class MixedRadixTuples(RankedIterator[Digits]):
    """All tuples whose k-th digit is below the k-th radix. The first place changes fastest.

    >>> list(MixedRadixTuples([2, 3]))
    [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2), (1, 2)]
    """

    def __init__(self, radices: Iterable[int], rank: int = 1, compile: bool = True) -> None:
        self.radices = require_ints(radices, "radices", limit=MAX_PLACES)
        for radix in self.radices:
            require_int(radix, "A radix", minimum=1, limit=MAX_RADIX)
        super().__init__(list(self.radices), prod(self.radices), rank, compile)

    def _rank(self, item: Any) -> int:
        return value_of(require_digits(item, self.radices), self.radices) + 1

    def _unrank(self, rank: int) -> Digits:
        return digits_of(rank - 1, self.radices)

    def _blocks(self, first: int, wanted: int) -> Iterator[Iterable[Digits]]:
        """The fast wheels show the same columns between any two moves of the slow ones."""
        if not self.radices:
            yield [()]
            return
        places = max(1, len(self._periods(up_to=min(wanted, LONGEST_BLOCK))))
        fast, slow = self.radices[:places], self.radices[places:]
        columns = _columns(fast)
        moves, start = divmod(first - 1, prod(fast))
        tail = list(digits_of(moves, slow))
        yield zip(*(column[start:] for column in columns), *map(repeat, tail), strict=False)
        while add_one(tail, slow):
            yield zip(*columns, *map(repeat, tail), strict=False)

    def _kernel(self, first: int) -> Kernel:
        from coursework.tuples.kernels import odometer_kernel

        return odometer_kernel(self._unrank(first), self.radices, self._periods(up_to=MAX_RADIX))

    def _periods(self, up_to: int) -> list[int]:
        """After how many tuples the first wheel repeats, and the first two, and so on."""
        return list(takewhile(lambda period: period <= up_to, accumulate(self.radices, mul)))


def _columns(radices: Digits) -> Sequence[Sequence[int]]:
    """What each wheel shows, until they all return to 0."""
    if len(radices) == 1:
        return [range(radices[0])]  # a single wheel may be too large to list
    last_place_first = product(*map(range, reversed(radices)))
    return list(zip(*last_place_first, strict=True))[::-1]
