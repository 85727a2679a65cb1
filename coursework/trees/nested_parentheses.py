"""All the ways to nest n pairs of parentheses."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import repeat
from operator import add
from typing import Any

from coursework.ranking import Kernel, RankedIterator
from coursework.support import InputError, require_int
from coursework.trees.algorithm_p import algorithm_p
from coursework.trees.ballots import (
    CLOSE,
    MAX_RANKED_NODES,
    OPEN,
    Bits,
    bits_of_rank,
    catalan,
    rank_of_bits,
)
from coursework.trees.formats import require_bits

LONGEST_ENDING = 14


class NestedParentheses(RankedIterator[Bits]):
    """All strings of n nested pairs, in the order of Knuth's Algorithm P. 0 is `(` and 1 is `)`.

    >>> list(NestedParentheses(2))
    [(0, 1, 0, 1), (0, 0, 1, 1)]
    """

    def __init__(self, n: int, rank: int = 1, compile: bool = True) -> None:
        self.n = require_int(n, "n", minimum=0, limit=MAX_RANKED_NODES)
        super().__init__(self.n, catalan(self.n), rank, compile)

    def _rank(self, item: Any) -> int:
        bits = require_bits(item)
        pairs = len(bits) // 2
        if pairs != self.n:
            raise InputError(
                f"The number of pairs is {pairs:,}, not {self.n:,}. "
                f"Rank them with NestedParentheses({pairs})."
            )
        return rank_of_bits(self.n, bits)

    def _unrank(self, rank: int) -> Bits:
        return bits_of_rank(self.n, rank)

    def _blocks(self, first: int, wanted: int) -> Iterator[Iterable[Bits]]:
        """A beginning's possible endings depend only on its depth, so they are listed once."""

        @cache
        def endings(unopened: int, depth: int) -> list[Bits]:
            if unopened == 0:
                return [(CLOSE,) * depth]
            closing = endings(unopened, depth - 1) if depth else []
            opening = endings(unopened - 1, depth + 1)
            return [(CLOSE, *rest) for rest in closing] + [(OPEN, *rest) for rest in opening]

        length = min(2 * self.n, wanted.bit_length(), LONGEST_ENDING)
        cut = 2 * self.n - length
        bits = list(self._unrank(first))
        while True:
            ending = tuple(bits[cut:])
            unopened = ending.count(OPEN)
            choices = endings(unopened, length - 2 * unopened)
            yield map(add, repeat(tuple(bits[:cut])), choices[choices.index(ending) :])
            bits[cut:] = choices[-1]
            if not algorithm_p(bits):
                return

    def _kernel(self, first: int) -> Kernel:
        from coursework.trees.parentheses_kernel import parentheses_kernel

        return parentheses_kernel(self._unrank(first))
