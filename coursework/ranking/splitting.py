"""Runs of consecutive ranks, to share out among workers."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from coursework.ranking.batches import Batch
from coursework.support import LimitError, quoted, require_int

if TYPE_CHECKING:
    from coursework.ranking.iterator import RankedIterator

Item = TypeVar("Item", bound=tuple[Any, ...])

MAX_PARTS = 1_000_000
MAX_LISTED = 20_000_000


@dataclass(frozen=True, repr=False)
class Run(Generic[Item]):
    """The `count` items of `source` from rank `first` on, the same at every pass."""

    source: "RankedIterator[Item]"
    first: int
    count: int

    @property
    def last(self) -> int:
        """The rank of the last item."""
        return self.first + self.count - 1

    def __iter__(self) -> Iterator[Item]:
        items = chain.from_iterable(self.source._blocks(self.first, self.count))
        # islice cannot count past sys.maxsize, but nor will any loop get that far.
        if self.last == self.source.number() or self.count > sys.maxsize:
            return items
        return islice(items, self.count)

    def __length_hint__(self) -> int:
        """`list` asks for this before it starts, which is the chance to save the kernel."""
        if self.count > MAX_LISTED:
            raise LimitError(
                f"A list of {quoted(self.count)} items would fill the memory; the limit is "
                f"{MAX_LISTED:,}. Loop over them, or take a few with itertools.islice."
            )
        return self.count

    def batches(self) -> Iterator[Batch]:
        """The same items as the rows of NumPy arrays, each array the caller's to keep."""
        return self.source._kernel(self.first).batches(self.count, self.source.compile)

    def __repr__(self) -> str:
        return f"Run({self.source._name()}, first={quoted(self.first)}, count={quoted(self.count)})"


def split_ranks(total: int, parts: int) -> list[tuple[int, int]]:
    """Ranks 1 to `total` as `(first, count)` pairs, as even as can be and none of them empty.

    >>> split_ranks(102, 4)
    [(1, 26), (27, 26), (53, 25), (78, 25)]
    >>> split_ranks(2, 4)
    [(1, 1), (2, 1)]
    """
    total = require_int(total, "total", minimum=0)
    parts = require_int(parts, "parts", minimum=1, limit=MAX_PARTS)
    share, left_over = divmod(total, parts)
    pairs = []
    first = 1
    for part in range(min(parts, total)):
        count = share + 1 if part < left_over else share
        pairs.append((first, count))
        first += count
    return pairs
