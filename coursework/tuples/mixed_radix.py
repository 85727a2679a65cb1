"""Counting like an odometer whose wheels have different sizes."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, cycle, islice, product, repeat, takewhile
from math import prod
from operator import mul
from typing import Any

from coursework.ranking import Kernel, RankedIterator
from coursework.support import require_int, require_ints
from coursework.tuples.digits import MAX_PLACES, Digits, digits_of, require_digits, value_of
from coursework.tuples.steps import add_one

MAX_RADIX = 10**18  # a digit must fit NumPy's largest integers
LONGEST_CYCLE = 256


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
        """A block is one turn of a wheel, while faster wheels cycle and slower ones wait."""
        if not self.radices:
            yield [()]
            return
        wheel = len(self._periods(up_to=min(wanted, LONGEST_CYCLE))[: len(self.radices) - 1])
        fast, radix, slow = self.radices[:wheel], self.radices[wheel], self.radices[wheel + 1 :]
        period, columns = prod(fast), _columns(fast)
        start, *tail = self._unrank(first)[wheel:]

        def turn(start: int) -> Iterator[Digits]:
            digits: Iterable[int] = range(start, radix)
            if period > 1:
                digits = chain.from_iterable(map(repeat, digits, repeat(period)))
            return zip(*map(cycle, columns), digits, *map(repeat, tail), strict=False)

        yield islice(turn(start), (first - 1) % period, None)
        while add_one(tail, slow):
            yield turn(0)

    def _kernel(self, first: int) -> Kernel:
        from coursework.tuples.kernels import odometer_kernel

        return odometer_kernel(self._unrank(first), self.radices, self._periods(up_to=MAX_RADIX))

    def _periods(self, up_to: int) -> list[int]:
        """After how many tuples the first wheel repeats, and the first two, and so on."""
        return list(takewhile(lambda period: period <= up_to, accumulate(self.radices, mul)))


def _columns(radices: Digits) -> list[Digits]:
    """What each wheel shows, until they all return to 0."""
    last_place_first = product(*map(range, reversed(radices)))
    return list(zip(*last_place_first, strict=True))[::-1]
