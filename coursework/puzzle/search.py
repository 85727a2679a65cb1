"""Meet in the middle: full tables for short runs, and only the wanted values for long ones.

A table grows about six times with each number, so nearly all the work of `tables.table` goes
into the longest runs, of whose values the target needs very few. Work backwards to find those:
if 1 + x is to be 100, then the only x wanted is 99.

A run is long if it has more than about half of the numbers. Whatever stands beside a long run is
then short, with a full table, and so the wanted values can be passed down from the target.
Then the long tables are filled from the bottom up, keeping only what is wanted.

Zero is the exception: 0 * x is 0 for every x that has a value at all, so those are counted apart.
"""

from collections import defaultdict
from collections.abc import Collection

from coursework.puzzle.arithmetic import APPLY, INVERSE, ZERO, Value, divide
from coursework.puzzle.parts import Part, Split, choices, parts_within, splits
from coursework.puzzle.rules import Rules
from coursework.puzzle.sieve import Pool, matches
from coursework.puzzle.tables import Table, leaf_table, merged, table
from coursework.support import with_progress


class Shared:
    """What searches for different targets have in common, under one set of rules."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.longest_short = (len(rules.numbers) + 1) // 2
        self.tables: dict[Part, Table] = {}
        self.totals: dict[Part, int] = {}
        self.zeros: dict[Part, int] = {}

    def is_short(self, part: Part) -> bool:
        """Whether the part gets a full table."""
        return part.stop - part.start <= self.longest_short

    def table(self, part: Part) -> Table:
        """The full table of a short part."""
        return table(part, self.rules, self.tables)

    def total(self, part: Part) -> int:
        """How many expressions of the part have a value, that is, never divide by zero."""
        if part not in self.totals:
            self.totals[part] = self._total(part)
        return self.totals[part]

    def _total(self, part: Part) -> int:
        if self.is_short(part):
            return sum(self.table(part).values())
        total = sum(leaf_table(part, self.rules).values()) + sum(map(self.total, choices(part)))
        for left, operator, right in splits(part, self.rules):
            barred = self._zeros(right) if operator == "/" else 0
            total += self.total(left) * (self.total(right) - barred)
        return total

    def _zeros(self, part: Part) -> int:
        if part not in self.zeros:
            self.zeros[part] = Search(self, part, ZERO).count()
        return self.zeros[part]


class Search:
    """The tables that lead to one target."""

    def __init__(self, shared: Shared, root: Part, target: Value) -> None:
        self.shared, self.rules = shared, shared.rules
        self.root, self.target = root, target
        self.wanted: defaultdict[Part, set[Value]] = defaultdict(set, {root: {target}})
        self.tables: dict[Part, Table] = {}
        self.pools: dict[Part, Pool] = {}

    def count(self, show_progress: bool = False) -> int:
        """How many expressions make the target. This fills the tables."""
        parts = parts_within(self.root, shortest=self.shared.longest_short + 1)
        steps = [(self._pass_down, part) for part in reversed(parts)]
        steps += [(self._fill, part) for part in parts]
        for step, part in with_progress(steps, len(steps), "Searching") if show_progress else steps:
            if part in self.wanted:
                step(part)
        return self.table(self.root).get(self.target, 0)

    def table(self, part: Part) -> Table:
        """The part's values with their ways: all of them if it is short, or else those wanted."""
        return self.shared.table(part) if self.shared.is_short(part) else self.tables[part]

    def pool(self, part: Part) -> Pool:
        """The values in the part's table, ready for the sieve."""
        if part not in self.pools:
            self.pools[part] = Pool(self.table(part))
        return self.pools[part]

    def _pass_down(self, part: Part) -> None:
        """From what is wanted of the part, work out what is wanted of the long parts in it."""
        wanted = self.wanted[part]
        for choice in choices(part):
            self.wanted[choice] |= wanted
        for left, operator, right in splits(part, self.rules):
            if not self.shared.is_short(left):
                self.wanted[left] |= left_operands(operator, self.table(right), wanted)
            elif not self.shared.is_short(right):
                self.wanted[right] |= right_operands(self.table(left), operator, wanted)

    def _fill(self, part: Part) -> None:
        """As `tables.table`, but only for the wanted values."""
        wanted = Pool(self.wanted[part])
        ways = leaf_table(part, self.rules)
        for choice in choices(part):
            ways = merged(ways, self.tables[choice])
        for split in splits(part, self.rules):
            left, operator, right = split
            lefts, rights = self.pool(left), self.pool(right)
            left_ways, right_ways = self.table(left), self.table(right)
            for x, y, value in matches(lefts, operator, rights, wanted):
                ways[value] = ways.get(value, 0) + left_ways[x] * right_ways[y]
            if operator in "*/" and ZERO in wanted.values and (zeros := self._zero_products(split)):
                ways[ZERO] = ways.get(ZERO, 0) + zeros
        self.tables[part] = ways

    def _zero_products(self, split: Split) -> int:
        """The ways to write 0 * y, x * 0 or 0 / y."""
        left, operator, right = split
        left_zeros, right_zeros = self.table(left).get(ZERO, 0), self.table(right).get(ZERO, 0)
        ways = 0
        if left_zeros:
            ways += left_zeros * (self.shared.total(right) - right_zeros)
        if right_zeros and operator == "*":
            ways += self.shared.total(left) * right_zeros
        return ways


def left_operands(operator: str, ys: Collection[Value], zs: Collection[Value]) -> set[Value]:
    """The x that solve x `operator` y = z. Where that is any x at all, only 0 is given.

    >>> left_operands("+", [(9, 1)], [(100, 1)])
    {(91, 1)}
    """
    undo = APPLY[INVERSE[operator]]
    if operator in "+-":
        return {undo(z, y) for y in ys for z in zs}
    return {undo(z, y) for y in ys if y != ZERO for z in zs} | ({ZERO} if ZERO in zs else set())


def right_operands(xs: Collection[Value], operator: str, zs: Collection[Value]) -> set[Value]:
    """The y that solve x `operator` y = z, and 0 if a product or quotient is to be 0."""
    if operator in "+*":
        return left_operands(operator, xs, zs)
    if operator == "-":
        return left_operands("+", zs, xs)
    return {divide(x, z) for z in zs if z != ZERO for x in xs} | ({ZERO} if ZERO in zs else set())
