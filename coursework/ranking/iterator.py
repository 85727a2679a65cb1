"""The base class of the ranked iterators, and the runs of ranks that it splits into."""

import sys
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, chain, islice
from operator import length_hint
from typing import Any, Generic, TypeVar, cast

from coursework.ranking.batches import Batch, BatchFiller
from coursework.support import (
    IN_BROWSER,
    CourseworkError,
    InputError,
    LimitError,
    quoted,
    require_flag,
    require_int,
)

Item = TypeVar("Item", bound=tuple[Any, ...])
Piece = TypeVar("Piece")

MAX_PRINTED_ROWS = 1_000_000
MAX_PARTS = 1_000_000
MAX_PRINTED_CHARACTERS = 200_000_000
MAX_LISTED_BYTES = 10**9 if IN_BROWSER else 3 * 10**9
SLOT_BYTES = 16  # an item's place in a list, and what the allocator rounds the item up by
LOOP_ADVICE = "Loop over them, or take a few with itertools.islice."


class RankedIterator(ABC, Generic[Item]):
    """All objects of one kind in a fixed order. An object's rank is its place, counted from 1.

    A pass is a loop, or a call of `print` or `batches`. `rank=` says where the first one starts;
    later passes, and those of a copy, start at 1.
    """

    def __init__(self, argument: object, total: int, rank: int, compile: bool) -> None:
        self.compile = require_flag(compile, "compile")
        self._argument = argument
        self._total = total
        self._latest: deque[int] = deque(maxlen=1)  # the rank last yielded, if there is one
        self._newest_pass = Run(self, 1, 0)
        self.reset(rank)

    def number(self) -> int:
        """Return how many items there are from rank 1, without listing them."""
        return self._total

    def rank(self, item: Any = None) -> int:
        """Return the rank of `item`, or with no item, that of the latest item yielded."""
        if item is not None:
            return self._rank(item)
        if not self._latest:
            raise InputError(
                f"{self._name()} has yielded no item yet. "
                "Call rank() in a loop over it, or give rank an item."
            )
        return self._latest[0]

    def unrank(self, rank: int) -> Item:
        """Return the item at `rank`, found by arithmetic."""
        return self._unrank(self._require_rank(rank))

    def reset(self, rank: int = 1) -> None:
        """Start the next pass at `rank`. Loops already under way carry on."""
        self._first = self._require_rank(rank)
        self._latest.clear()

    def __iter__(self) -> Iterator[Item]:
        return self._counted(self._start_pass())

    def __length_hint__(self) -> int:
        # `list` starts its pass first, and asks afterwards.
        return length_hint(self._newest_pass)

    def batches(self) -> Iterator[Batch]:
        """Yield the items as the rows of NumPy arrays, which the caller may keep or change."""
        return self._start_pass().batches()

    def split(self, parts: int) -> list["Run[Item]"]:
        """Divide all the ranks into `parts` picklable runs of nearly equal length, none empty."""
        return [Run(self, first, count) for first, count in split_ranks(self._total, parts)]

    def print(self, count: int | None = None, show_rank: bool = False) -> None:
        """Print the items, or the first `count`, one to a row, each after its rank if
        `show_rank`.
        """
        show_rank = require_flag(show_rank, "show_rank")
        ranks = range(self._first, self._first + self._rows_to_print(count))
        # Python writes a Decimal of any length, but no integer of more than 4,300 digits.
        width = len(str(Decimal(ranks.stop - 1)))
        for rank, item in zip(ranks, self, strict=False):
            label = f"{Decimal(rank):>{width}}: " if show_rank else ""
            print(label + self._row(item))

    def __contains__(self, item: object) -> bool:
        try:
            self._rank(item)
        except CourseworkError:
            return False
        return True

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._argument, 1, self.compile)

    def __repr__(self) -> str:
        return self._name("" if self._first == 1 else f", rank={quoted(self._first)}")

    def _name(self, options: str = "") -> str:
        """Return text like "BinaryTrees(4)", with the text `options` added after the argument."""
        return f"{type(self).__name__}({quoted(self._argument)}{options})"

    def _start_pass(self) -> "Run[Item]":
        """Return the run from the starting rank to the last, and make the next pass start at 1."""
        first, self._first = self._first, 1
        run = self._newest_pass = Run(self, first, self._total - first + 1)
        return run

    def _counted(self, run: "Run[Item]") -> Iterator[Item]:
        """Yield the items of `run`, recording the rank of each for `rank()`."""
        for rank, item in enumerate(run, start=run.first):
            self._latest.append(rank)
            yield item

    def _require_rank(self, rank: int) -> int:
        """Return `rank` as an `int`, or raise an error unless it is from 1 to the number of
        items."""
        rank = require_int(rank, "rank")
        if not 1 <= rank <= self._total:
            raise InputError(
                f"{self._name()} has no rank {quoted(rank)}. "
                f"Choose one from 1 to {quoted(self._total)}."
            )
        return rank

    def _rows_to_print(self, count: int | None) -> int:
        """Return how many rows `print(count)` would print, or raise an error if that is too
        many."""
        rows = self._total - self._first + 1
        if count is not None:
            rows = min(rows, require_int(count, "count", minimum=0))
        width = len(self._row(self._unrank(self._total))) + 1
        most = min(MAX_PRINTED_ROWS, MAX_PRINTED_CHARACTERS // width)
        if rows > most:
            raise LimitError(
                f"That is {quoted(rows)} rows, past the limit of {most:,} for rows this long. "
                "Print the first few, as in print(count=20)."
            )
        return rows

    # What each kind of item supplies.

    def _row(self, item: Item) -> str:
        """Return `item` as `print` shows it."""
        return " ".join(map(str, item))

    def _item_bytes(self) -> int:
        """Estimate the memory that one item takes, apart from what it shares with others."""
        return sys.getsizeof(self._unrank(1))

    @abstractmethod
    def _rank(self, item: Any) -> int:
        """Check `item`, and return its rank."""

    @abstractmethod
    def _unrank(self, rank: int) -> Item:
        """Return the item at `rank`, which is known to be valid."""

    @abstractmethod
    def _items(self, first: int, wanted: int) -> Iterator[Item]:
        """Yield all items from rank `first` on. The caller will read at most `wanted`."""

    @abstractmethod
    def _filler(self, first: int) -> BatchFiller:
        """Return a `BatchFiller` that starts at rank `first`."""


@dataclass(frozen=True, repr=False)
class Run(Generic[Item]):
    """The `count` items of `source` from rank `first` on, the same at every pass."""

    source: RankedIterator[Item]
    first: int
    count: int

    @property
    def last(self) -> int:
        """Return the rank of the last item."""
        return self.first + self.count - 1

    def __iter__(self) -> Iterator[Item]:
        items = self.source._items(self.first, self.count)
        # islice cannot count past sys.maxsize, but nor will any loop get that far.
        if self.last == self.source.number() or self.count > sys.maxsize:
            return items
        return islice(items, self.count)

    def __length_hint__(self) -> int:
        """Return `count`, or refuse if a list of the items would fill the memory.

        `list` calls this before it starts.
        """
        _require_room(self.count, self.source._item_bytes() + SLOT_BYTES)
        return self.count

    def batches(self) -> Iterator[Batch]:
        """Yield the run's items as the rows of NumPy arrays, which the caller may keep."""
        filler = self.source._filler(self.first)
        arrays = filler.batches(self.count, self.source.compile)
        return checked_chain([arrays], lambda: _require_room(self.count, filler.row_bytes))

    def __repr__(self) -> str:
        return f"Run({self.source._name()}, first={quoted(self.first)}, count={quoted(self.count)})"


def stepped(
    first: tuple[int, ...], step: Callable[..., int], *arguments: object
) -> Iterator[tuple[int, ...]]:
    """Yield `first` and its successors: `step` changes a list in place, or returns 0 at the end.

    >>> from coursework.tuples.steps import add_one
    >>> list(stepped((1, 0), add_one, [2, 2]))
    [(1, 0), (0, 1), (1, 1)]
    """
    yield first
    item = list(first)
    while step(item, *arguments):
        yield tuple(item)


def checked_chain(
    blocks: Iterable[Iterable[Piece]], check: Callable[[], object]
) -> Iterator[Piece]:
    """Return `chain.from_iterable(blocks)`, for which `list` calls `check` before it starts."""
    pieces = cast(_CheckedChain, _CheckedChain.from_iterable(blocks))
    pieces.check = check
    return pieces


class _CheckedChain(chain[Any]):
    """An `itertools.chain` that calls `check` when `list` asks for its length."""

    check: Callable[[], object]

    def __length_hint__(self) -> int:
        self.check()
        return 0


def _require_room(count: int, each: int, advice: str = LOOP_ADVICE) -> None:
    """Raise an error, ending in `advice`, if `count` items of `each` bytes would fill the
    memory.
    """
    if count * each > MAX_LISTED_BYTES:
        raise LimitError(
            f"A list of {quoted(count)} items would fill the memory. The limit is "
            f"{MAX_LISTED_BYTES // 10**9} GB, which holds about {MAX_LISTED_BYTES // each:,} "
            f"of these. {advice}"
        )


def split_ranks(total: int, parts: int) -> list[tuple[int, int]]:
    """Divide ranks 1 to `total` evenly into at most `parts` nonempty `(first, count)` pairs.

    >>> split_ranks(102, 4)
    [(1, 26), (27, 26), (53, 25), (78, 25)]
    >>> split_ranks(2, 4)
    [(1, 1), (2, 1)]
    """
    total = require_int(total, "total", minimum=0)
    parts = require_int(parts, "parts", minimum=1, limit=MAX_PARTS)
    _require_room(min(parts, total), 2 * sys.getsizeof(total), "Ask for fewer parts.")
    share, left_over = divmod(total, parts)
    counts = [share + 1 if part < left_over else share for part in range(min(parts, total))]
    return list(zip(accumulate(counts, initial=1), counts, strict=False))
