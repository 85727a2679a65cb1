"""The base class of the ranked iterators."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from decimal import Decimal
from itertools import filterfalse
from typing import Any, Generic, TypeVar

from coursework.ranking.batches import Batch
from coursework.ranking.splitting import split_ranks
from coursework.support import (
    CourseworkError,
    InputError,
    LimitError,
    quoted,
    require_flag,
    require_int,
)

Item = TypeVar("Item", bound=tuple[Any, ...])

MAX_PRINTED_ROWS = 1_000_000


class RankedIterator(ABC, Generic[Item]):
    """All objects of one kind in a fixed order, where an object's place is its rank, from 1."""

    def __init__(self, argument: object, total: int, rank: int, compile: bool) -> None:
        self._argument = argument
        self._total = total
        self._compile = require_flag(compile, "compile")
        self._latest: deque[Item] = deque(maxlen=1)
        self.reset(rank)

    @abstractmethod
    def _rank(self, item: Any) -> int:
        """The rank of an item that has yet to be checked."""

    @abstractmethod
    def _unrank(self, rank: int) -> Item:
        """The item of a valid rank."""

    @abstractmethod
    def _items(self, first: int, count: int) -> Iterator[Item]:
        """The `count` items from rank `first` on."""

    def _row(self, item: Item) -> str:
        return " ".join(map(str, item))

    def number(self) -> int:
        """How many items there are from rank 1, found without listing them."""
        return self._total

    def rank(self, item: Any = None) -> int:
        """The rank of the item; with none given, of the latest item yielded."""
        if item is not None:
            return self._rank(item)
        if not self._latest:
            raise InputError(
                f"{self!r} has yielded nothing yet. Call rank() inside a loop, or give it an item."
            )
        return self._rank(self._latest[0])

    def unrank(self, rank: int) -> Item:
        """The item of that rank, found by arithmetic."""
        return self._unrank(self._require_rank(rank))

    def reset(self, rank: int = 1) -> None:
        """Start the next pass at that rank. Passes already under way carry on."""
        self._first = self._require_rank(rank)
        self._latest.clear()

    def __iter__(self) -> Iterator[Item]:
        return filterfalse(self._latest.append, self._start_pass())

    def _start_pass(self) -> "Run[Item]":
        first, self._first = self._first, 1
        return Run(self, first, self._total - first + 1)

    def _require_rank(self, rank: int) -> int:
        return require_int(rank, "rank", minimum=1, maximum=self._total)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({quoted(self._argument)})"


class Run(Generic[Item]):
    """Consecutive ranks."""

    def __init__(self, source: RankedIterator[Item], first: int, count: int) -> None:
        self.source, self.first, self.count = source, first, count

    def __iter__(self) -> Iterator[Item]:
        return self.source._items(self.first, self.count)
