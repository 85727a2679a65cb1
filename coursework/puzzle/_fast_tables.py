"""The tables of `tables.table` as sorted NumPy columns, for puzzles with millions of values.

No fraction is put in lowest terms, which would take most of the time. Even so, `largest_size`
bounds every numerator and denominator, and a puzzle comes here only if floats hold them exactly.

Sorting by the float top / bottom brings equal values together: one division is rounded correctly,
so equal values get the same float, and a larger value never gets a smaller one. The few unequal
values that share a float are then sorted exactly.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coursework.puzzle.rules import Rules, Value, largest_size
from coursework.puzzle.tables import Part, choices, leaves, splits

Column = NDArray[Any]

COUNTER = np.uint32  # the largest puzzle that `reachable` takes has 2.6 billion expressions


@dataclass
class Columns:
    """Values top / bottom, with bottom > 0, and their ways. Once merged, it reads as a `Table`."""

    tops: Column
    bottoms: Column
    ways: Column

    def __len__(self) -> int:
        return len(self.ways)

    def __iter__(self) -> Iterator[Value]:
        return zip(self.tops.data, self.bottoms.data, strict=True)

    def values(self) -> Iterator[int]:
        """Yield the number of ways to make each value, as `values` does for a `Table`."""
        return iter(self.ways.data)

    def reorder(self, places: Any, rows: Any) -> None:
        """Move the entries at the indices `rows` to the indices `places`."""
        for column in (self.tops, self.bottoms, self.ways):
            column[places] = column[rows]

    @cached_property
    def _floats(self) -> Column:
        """Return an array of the values as floats."""
        return self.tops / self.bottoms

    def __getitem__(self, value: Value) -> int:
        top, bottom = value
        row = self._floats.searchsorted(top / bottom)
        while row < len(self) and self._floats.item(row) == top / bottom:
            if self.tops.item(row) * bottom == top * self.bottoms.item(row):
                return int(self.ways[row])
            row += 1
        raise KeyError(value)


def table(part: Part, rules: Rules, known: dict[Part, Columns]) -> Columns:
    """Return the table of `part` as `tables.table` does, with the values in increasing order.

    `known` is the memo.
    """
    if part not in known:
        pieces = [table(choice, rules, known) for choice in choices(part)]
        if sum(map(bool, pieces)) == 1:
            return max(pieces, key=len)
        pieces.append(_leaf_columns(part, rules))
        for left, operator, right in splits(part, rules):
            pieces.append(combined(table(left, rules, known), operator, table(right, rules, known)))
        known[part] = merged(pieces)
    return known[part]


def _leaf_columns(part: Part, rules: Rules) -> Columns:
    """Return the values that `part` can have with no operator under `rules`, as `Columns`."""
    values = [leaf.value for leaf in leaves(part, rules)]
    dtype = np.int32 if largest_size(rules) < 2**31 else np.int64
    tops, bottoms = np.array(values, dtype).reshape(-1, 2).T
    return Columns(tops, bottoms, np.ones(len(values), COUNTER))


def combined(lefts: Columns, operator: str, rights: Columns) -> Columns:
    """Return `x operator y` for every x in `lefts` and y in `rights`, unsorted and unmerged."""
    c, d, ways = rights.tops, rights.bottoms, rights.ways
    if operator == "-":
        rights = Columns(-c, d, ways)
    elif operator == "/":
        rights = Columns((np.sign(c) * d)[c != 0], abs(c)[c != 0], ways[c != 0])
    # Now it is x + y or x * y. With the longer table along the rows, those are long sorted runs.
    x, y = sorted([lefts, rights], key=len)
    if operator in "+-":
        tops = np.outer(x.tops, y.bottoms) + np.outer(x.bottoms, y.tops)
    else:
        tops = np.outer(x.tops, y.tops)
    bottoms, ways = np.outer(x.bottoms, y.bottoms), np.outer(x.ways, y.ways)
    return Columns(tops.ravel(), bottoms.ravel(), ways.ravel())


def merged(pieces: list[Columns]) -> Columns:
    """Return each value in `pieces` once, with its ways summed. Empty `pieces`, to save memory."""
    tops = np.concatenate([piece.tops for piece in pieces])
    bottoms = np.concatenate([piece.bottoms for piece in pieces])
    ways = np.concatenate([piece.ways for piece in pieces])
    pieces.clear()
    rows = Columns(tops, bottoms, ways)
    rows.reorder(slice(None), np.argsort(tops / bottoms, kind="stable"))  # it merges sorted runs
    firsts = np.flatnonzero(_first_of_each_value(rows))
    return Columns(tops[firsts], bottoms[firsts], np.add.reduceat(ways, firsts, dtype=COUNTER))


def _first_of_each_value(rows: Columns) -> Column:
    """Finish sorting `rows` where floats tie, and return whether each row starts a value."""
    tops, bottoms = rows.tops, rows.bottoms
    floats = tops / bottoms
    tied = floats[1:] == floats[:-1]

    def unequal() -> Any:
        # The products may wrap round, but where floats tie they differ by far less than one turn.
        return tops[1:] * bottoms[:-1] != tops[:-1] * bottoms[1:]

    if len(clashing := floats[1:][tied & unequal()]):
        doubtful = np.flatnonzero(np.isin(floats, clashing))
        exactly = sorted(doubtful, key=lambda row: Fraction(tops.item(row), bottoms.item(row)))
        rows.reorder(doubtful, exactly)
    is_first = np.ones(len(rows), bool)
    is_first[1:] = ~tied | unequal()
    return is_first
