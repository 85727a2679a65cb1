"""All tuples of bits, in an order that changes one bit at a time."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from operator import add
from typing import Any

from coursework.pictures import taught
from coursework.ranking import Kernel, RankedIterator
from coursework.support import require_int
from coursework.tuples.digits import MAX_PLACES, Digits, digits_of, require_digits
from coursework.tuples.steps import flip_one

MOST_FAST_PLACES = 10


class BinaryGrayCode(RankedIterator[Digits]):
    """All tuples of n bits in the reflected Gray code. The first place changes fastest.

    >>> list(BinaryGrayCode(2))
    [(0, 0), (1, 0), (1, 1), (0, 1)]
    """

    def __init__(self, n: int, rank: int = 1, compile: bool = True) -> None:
        self.n = require_int(n, "n", minimum=0, limit=MAX_PLACES)
        super().__init__(self.n, 2**self.n, rank, compile)

    def _rank(self, item: Any) -> int:
        earlier = 0
        for bit in reversed(require_digits(item, [2] * self.n)):
            # Each one so far has reflected the list, which swaps the meanings of 0 and 1.
            earlier = 2 * earlier + (bit ^ earlier % 2)
        return earlier + 1

    def _unrank(self, rank: int) -> Digits:
        earlier = rank - 1
        return digits_of(earlier ^ (earlier >> 1), [2] * self.n)

    def _blocks(self, first: int, wanted: int) -> Iterator[Iterable[Digits]]:
        """Between flips of the slow bits, the fast ones run forwards and backwards by turns."""
        places = min(self.n, wanted.bit_length(), MOST_FAST_PLACES)
        flips, start = divmod(first - 1, 2**places)
        heads = reflected_code(places)
        if flips % 2:
            heads = heads[::-1]
        tail = list(self._unrank(first)[places:])
        yield map(add, heads[start:], repeat(tuple(tail)))
        while flip_one(tail):
            heads = heads[::-1]
            yield map(add, heads, repeat(tuple(tail)))

    def _kernel(self, first: int) -> Kernel:
        from coursework.tuples.kernels import gray_kernel

        return gray_kernel(self._unrank(first))


@taught()
def reflected_code(n: int) -> list[Digits]:
    """The code for n - 1 bits with a 0 added, then the same backwards with a 1 added."""
    if n == 0:
        return [()]
    shorter = reflected_code(n - 1)
    return [(*bits, 0) for bits in shorter] + [(*bits, 1) for bits in reversed(shorter)]
