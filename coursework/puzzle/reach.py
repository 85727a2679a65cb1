"""Every value that the numbers can make."""

from collections.abc import Callable, ItemsView, Iterator, Mapping, ValuesView
from fractions import Fraction
from functools import partial
from heapq import merge
from itertools import islice

from coursework.expressions.arithmetic import Number, displayable
from coursework.puzzle.arithmetic import Value, as_number
from coursework.puzzle.parts import Part, choices, parts_within, splits, whole
from coursework.puzzle.rules import Rules
from coursework.puzzle.tables import Table, combine, leaf_table, merged, table
from coursework.support import with_progress

SHOWN = 30  # entries in a repr
PIECE = 250_000  # values sorted at a time
LONG_RUN = 7  # numbers, whose table takes long enough to be a step of its own


def whole_table(rules: Rules) -> Table:
    """The table of the whole puzzle, as `table` would make it.

    It is by far the largest, so it is made in steps that show progress, and in one piece.
    """
    root, known = whole(rules), dict[Part, Table]()
    ways: Table = {}

    def add_split(left: Part, operator: str, right: Part) -> None:
        combine(table(left, rules, known), operator, table(right, rules, known), ways)

    steps: list[Callable[[], object]] = [
        partial(table, part, rules, known)
        for part in parts_within(root, shortest=LONG_RUN)
        if part.kind in ("sum", "product") and part.stop - part.start < root.stop
    ]
    for part in _narrowest(root):
        ways = merged(ways, leaf_table(part, rules))
        steps += [partial(add_split, *split) for split in splits(part, rules)]
    for step in with_progress(steps, len(steps), "Finding values"):
        step()
    return ways


def _narrowest(part: Part) -> list[Part]:
    """The kinds that make up the part, and are not themselves choices."""
    return [narrow for choice in choices(part) for narrow in _narrowest(choice)] or [part]


class Reachable(Mapping[Number, int]):
    """A read-only dictionary from each value, in increasing order, to its number of expressions.

    There may be millions, so they are sorted and turned into fractions only when looped over.
    """

    def __init__(self, ways: Table) -> None:
        self._ways = ways

    def __len__(self) -> int:
        return len(self._ways)

    def __getitem__(self, value: Number) -> int:
        try:
            # Adding 0 turns away a string, which Fraction would read.
            return self._ways[Fraction(value + 0).as_integer_ratio()]
        except (KeyError, TypeError, ValueError, OverflowError):
            raise KeyError(value) from None

    def __iter__(self) -> Iterator[Number]:
        return map(as_number, self._in_order())

    def items(self) -> ItemsView[Number, int]:
        return _Items(self)

    def values(self) -> ValuesView[int]:
        return _Values(self)

    def _in_order(self) -> Iterator[Value]:
        """Sorted in pieces and then merged, because one huge sort could not be interrupted."""
        # Unequal a/b and c/d differ by at least 1/(b*d), so this scale keeps them apart.
        scale = max((bottom for _, bottom in self._ways), default=1) ** 2

        def size(value: Value) -> int:
            return value[0] * scale // value[1]

        unsorted, starts = iter(self._ways), range(0, len(self), PIECE)
        pieces = [
            sorted(islice(unsorted, PIECE), key=size)
            for _ in with_progress(starts, len(starts), "Sorting values")
        ]
        return merge(*pieces, key=size)

    def __repr__(self) -> str:
        if len(self) > SHOWN:
            return f"<{len(self):,} values, made by {sum(self._ways.values()):,} expressions>"
        return repr({displayable(value): ways for value, ways in self.items()})


class _Items(ItemsView[Number, int]):
    """As the inherited view, but without looking each value up again."""

    _mapping: Reachable

    def __iter__(self) -> Iterator[tuple[Number, int]]:
        ways = self._mapping._ways
        return ((as_number(value), ways[value]) for value in self._mapping._in_order())


class _Values(ValuesView[int]):
    """As the inherited view, but without making any fractions."""

    _mapping: Reachable

    def __iter__(self) -> Iterator[int]:
        return map(self._mapping._ways.__getitem__, self._mapping._in_order())
