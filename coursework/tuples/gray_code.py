"""All tuples of bits, in an order that changes one bit at a time."""

from collections.abc import Iterator
from typing import Any

from coursework.pictures import taught
from coursework.ranking import Batch, BatchFiller, RankedIterator, stepped
from coursework.support import require_int
from coursework.tuples.mixed_radix import MAX_PLACES, digits_of, require_digits
from coursework.tuples.steps import Digits, flip_one


class BinaryGrayCode(RankedIterator[Digits]):
    """All tuples of n bits in the reflected Gray code. The first place changes fastest.

    The recursive definition is `tuples.gray_code.reflected_code`, and from one tuple to the next
    is `tuples.steps.flip_one`.

    >>> list(BinaryGrayCode(2))
    [(0, 0), (1, 0), (1, 1), (0, 1)]
    """

    def __init__(self, n: int, rank: int = 1, compile: bool = True) -> None:
        self.n = require_int(n, "n", minimum=0, limit=MAX_PLACES)
        super().__init__(self.n, 2**self.n, rank, compile)

    def _rank(self, item: Any) -> int:
        """Check the tuple of bits `item`, and return its place in the Gray code, from 1."""
        earlier = 0
        for bit in reversed(require_digits(item, [2] * self.n)):
            # Each one so far has reflected the list, which swaps the meanings of 0 and 1.
            earlier = 2 * earlier + (bit ^ earlier % 2)
        return earlier + 1

    def _unrank(self, rank: int) -> Digits:
        """Return the tuple of bits at `rank` in the Gray code, counted from 1."""
        earlier = rank - 1
        return digits_of(earlier ^ (earlier >> 1), [2] * self.n)

    def _items(self, first: int, wanted: int) -> Iterator[Digits]:
        """Yield all tuples of bits from rank `first` on. `wanted` is unused."""
        return stepped(self._unrank(first), flip_one)

    def _filler(self, first: int) -> BatchFiller:
        """Return a `BatchFiller` that writes tuples of bits into arrays, from rank `first` on."""
        return BatchFiller(_fill, (flip_one,), self._unrank(first), (self.n,), 1)


def _fill(rows: Batch, bits: Batch) -> None:
    """Fill `rows` with consecutive tuples of the Gray code, starting at `bits`."""
    for row in rows:
        row[:] = bits
        flip_one(bits)


@taught()
def reflected_code(n: int) -> list[Digits]:
    """Return the n-bit Gray code: the shorter code plus a 0, then its reverse plus a 1."""
    if n == 0:
        return [()]
    shorter = reflected_code(n - 1)
    return [(*bits, 0) for bits in shorter] + [(*bits, 1) for bits in reversed(shorter)]
