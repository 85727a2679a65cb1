"""Counting like an odometer whose wheels have different sizes."""

from collections.abc import Iterable, Iterator, Sequence
from math import prod

from coursework.ranking import RankedIterator
from coursework.support import require_ints


def add_one(digits: list[int], radices: Sequence[int]) -> int:
    for place in range(len(digits)):
        if digits[place] < radices[place] - 1:
            digits[place] += 1
            return place + 1
        digits[place] = 0
    return 0


class MixedRadixTuples(RankedIterator[tuple[int, ...]]):
    """All tuples whose k-th digit is below the k-th radix. The first place changes fastest."""

    def __init__(self, radices: Iterable[int], rank: int = 1, compile: bool = True) -> None:
        self.radices = require_ints(radices, "radices", limit=5000)
        super().__init__(list(self.radices), prod(self.radices), rank, compile)

    def _rank(self, item: Iterable[int]) -> int:
        earlier = 0
        for digit, radix in reversed(list(zip(item, self.radices, strict=True))):
            earlier = earlier * radix + digit
        return earlier + 1

    def _unrank(self, rank: int) -> tuple[int, ...]:
        digits, earlier = [], rank - 1
        for radix in self.radices:
            earlier, digit = divmod(earlier, radix)
            digits.append(digit)
        return tuple(digits)

    def _items(self, first: int, count: int) -> Iterator[tuple[int, ...]]:
        digits = list(self._unrank(first))
        for _ in range(count):
            yield tuple(digits)
            add_one(digits, self.radices)
