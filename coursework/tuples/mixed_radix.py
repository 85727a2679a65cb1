"""Counting like an odometer whose wheels have different sizes. The least significant is first."""

from collections.abc import Iterable, Iterator, Sequence
from math import prod
from typing import Any

from coursework.pictures import taught, text_view
from coursework.ranking import Batch, BatchFiller, RankedIterator, stepped
from coursework.support import InputError, quoted, require_int, require_ints
from coursework.tuples.steps import Digits, add_one

MAX_PLACES = 5_000
MAX_RADIX = 10**18  # a digit must fit NumPy's largest integers
MAX_SHARED_INT = 256
INT_BYTES = 32


class MixedRadixTuples(RankedIterator[Digits]):
    """All tuples whose k-th digit is below the k-th radix. The first place changes fastest.

    From one tuple to the next is `tuples.steps.add_one`. Ranking is `tuples.mixed_radix.value_of`,
    and unranking `tuples.mixed_radix.digits_of`.

    >>> list(MixedRadixTuples([2, 3]))
    [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2), (1, 2)]
    """

    def __init__(self, radices: Iterable[int], rank: int = 1, compile: bool = True) -> None:
        self.radices = require_ints(radices, "radices", limit=MAX_PLACES)
        for radix in self.radices:
            require_int(radix, "A radix", minimum=1, limit=MAX_RADIX)
        super().__init__(list(self.radices), prod(self.radices), rank, compile)

    def _item_bytes(self) -> int:
        """Estimate the memory that one tuple takes, in bytes."""
        # Python shares its small integers, but a large wheel may make a new one for each tuple.
        return super()._item_bytes() + INT_BYTES * (max(self.radices, default=0) > MAX_SHARED_INT)

    def _rank(self, item: Any) -> int:
        """Check the tuple of digits `item`, and return its rank: its value plus 1."""
        return value_of(require_digits(item, self.radices), self.radices) + 1

    def _unrank(self, rank: int) -> Digits:
        """Return the tuple of digits at `rank`, counted from 1."""
        return digits_of(rank - 1, self.radices)

    def _items(self, first: int, wanted: int) -> Iterator[Digits]:
        """Yield all tuples of digits from rank `first` on. `wanted` is unused."""
        return stepped(self._unrank(first), add_one, self.radices)

    def _filler(self, first: int) -> BatchFiller:
        """Return a `BatchFiller` that writes tuples of digits into arrays, from rank `first` on."""
        digits, largest = self._unrank(first), max(self.radices, default=1) - 1
        return BatchFiller(_fill, (add_one,), digits, (len(digits),), largest, (self.radices,))


def _fill(rows: Batch, digits: Batch, radices: Batch) -> None:
    """Fill `rows` with consecutive tuples in `radices`, starting at `digits`."""
    for row in rows:
        row[:] = digits
        add_one(digits, radices)


def value_of(digits: Sequence[int], radices: Sequence[int]) -> int:
    """Return the number that `digits` spell in `radices`, least significant digit first."""
    value = 0
    for digit, radix in zip(reversed(digits), reversed(radices), strict=True):
        value = value * radix + digit
    return value


@taught(view=text_view("digits"))
def digits_of(value: int, radices: Sequence[int]) -> Digits:
    """Return the digits of `value` in `radices`, least significant digit first."""
    digits = []
    for radix in radices:
        value, digit = divmod(value, radix)
        digits.append(digit)
    return tuple(digits)


def require_digits(value: Any, radices: Sequence[int]) -> Digits:
    """Check that `value` has one valid digit for each of `radices`, and return it as a tuple."""
    digits = require_ints(value, "the tuple", limit=MAX_PLACES)
    if len(digits) != len(radices):
        raise InputError(
            f"{quoted(digits)} has length {len(digits):,}. "
            f"Give a digit for each place, {len(radices):,} in all."
        )
    for place, (digit, radix) in enumerate(zip(digits, radices, strict=True), start=1):
        if not 0 <= digit < radix:
            raise InputError(
                f"Place {place} holds {quoted(digit)}. Use a digit from 0 to {quoted(radix - 1)}."
            )
    return digits
