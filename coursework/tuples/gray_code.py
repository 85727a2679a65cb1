"""All tuples of bits, in an order that changes one bit at a time."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from coursework.pictures import taught
from coursework.ranking import RankedIterator
from coursework.support import require_int
from coursework.tuples._fast import gray_blocks
from coursework.tuples.mixed_radix import MAX_PLACES, digits_of, require_digits
from coursework.tuples.steps import Digits

if TYPE_CHECKING:
    from coursework.ranking.batches import Kernel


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
        earlier = 0
        for bit in reversed(require_digits(item, [2] * self.n)):
            # Each one so far has reflected the list, which swaps the meanings of 0 and 1.
            earlier = 2 * earlier + (bit ^ earlier % 2)
        return earlier + 1

    def _unrank(self, rank: int) -> Digits:
        earlier = rank - 1
        return digits_of(earlier ^ (earlier >> 1), [2] * self.n)

    def _blocks(self, first: int, wanted: int) -> Iterator[Iterable[Digits]]:
        return gray_blocks(self._unrank(first), reflected_code, first, wanted)

    def _kernel(self, first: int) -> "Kernel":
        from coursework.tuples._fast_batches import gray_kernel

        return gray_kernel(self._unrank(first))


@taught()
def reflected_code(n: int) -> list[Digits]:
    """The code for n - 1 bits with a 0 added, then the same backwards with a 1 added."""
    if n == 0:
        return [()]
    shorter = reflected_code(n - 1)
    return [(*bits, 0) for bits in shorter] + [(*bits, 1) for bits in reversed(shorter)]
