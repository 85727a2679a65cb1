"""A finished table as users see it: a mapping from each value to its number of expressions."""

from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from fractions import Fraction
from heapq import merge
from itertools import islice
from typing import TYPE_CHECKING

from coursework.expressions.arithmetic import Number, displayable
from coursework.puzzle.rules import Value, as_number
from coursework.puzzle.tables import Table
from coursework.support import with_progress

if TYPE_CHECKING:  # a small puzzle must not wait for NumPy
    from coursework.puzzle._fast_tables import Columns

MAX_SHOWN = 30  # entries in a repr
SORTED_AT_ONCE = 250_000  # values


class Reachable(Mapping[Number, int]):
    """A read-only dictionary from each value, in increasing order, to its number of expressions.

    There may be millions, so they are turned into fractions only when looped over.
    """

    def __init__(self, ways: "Table | Columns") -> None:
        self._ways = ways

    def __len__(self) -> int:
        return len(self._ways)

    def __getitem__(self, value: Number) -> int:
        try:
            # Adding 0 turns away a string, which Fraction would read, and int NumPy's integers.
            top, bottom = Fraction(value + 0).as_integer_ratio()
            return self._ways[int(top), int(bottom)]
        except (KeyError, TypeError, ValueError, OverflowError):
            raise KeyError(value) from None

    def __iter__(self) -> Iterator[Number]:
        return (as_number(value) for value, _ in self._entries())

    def items(self) -> ItemsView[Number, int]:
        """Return a view of the (value, number of expressions) pairs, by increasing value."""
        return _Items(self)

    def values(self) -> ValuesView[int]:
        """Return a view of each value's number of expressions, by increasing value."""
        return _Values(self)

    def _entries(self) -> Iterator[tuple[Value, int]]:
        """Yield ((numerator, denominator), number of expressions) by increasing value."""
        if isinstance(self._ways, dict):
            return _in_order(self._ways)
        return zip(self._ways, self._ways.values(), strict=True)

    def __repr__(self) -> str:
        if len(self) > MAX_SHOWN:
            return f"<{len(self):,} values, made by {sum(self._ways.values()):,} expressions>"
        return repr({displayable(value): ways for value, ways in self.items()})


def _in_order(ways: Table) -> Iterator[tuple[Value, int]]:
    """Return the entries of `ways` by increasing value.

    They are sorted in pieces and then merged, because one huge sort could not be interrupted.
    """
    # Unequal a/b and c/d differ by at least 1/(b*d), so this scale keeps them apart.
    scale = max((bottom for _, bottom in ways), default=1) ** 2

    def size(value: Value) -> int:
        return value[0] * scale // value[1]

    unsorted, starts = iter(ways), range(0, len(ways), SORTED_AT_ONCE)
    pieces = [
        sorted(islice(unsorted, SORTED_AT_ONCE), key=size)
        for _ in with_progress(starts, len(starts), "Sorting values")
    ]
    return ((value, ways[value]) for value in merge(*pieces, key=size))


class _Items(ItemsView[Number, int]):
    """The items of a `Reachable`, read in one pass instead of by a look-up for each key."""

    _mapping: Reachable

    def __iter__(self) -> Iterator[tuple[Number, int]]:
        return ((as_number(value), ways) for value, ways in self._mapping._entries())


class _Values(ValuesView[int]):
    """The counts in a `Reachable`, read without turning its keys into fractions."""

    _mapping: Reachable

    def __iter__(self) -> Iterator[int]:
        return (ways for _, ways in self._mapping._entries())
