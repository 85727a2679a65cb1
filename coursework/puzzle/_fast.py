"""Meet in the middle: full tables for short runs, and only the wanted values for long ones.

A table grows about six times with each number, so nearly all the work of `tables.table` goes
into the longest runs, of whose values the target needs very few. Work backwards to find those:
if 1 + x is to be 100, then the only x wanted is 99.

A run is long if it has more than about half of the numbers. Whatever stands beside a long run is
then short, with a full table, and so the wanted values can be passed down from the target.
Then the long tables are filled from the bottom up, keeping only what is wanted.

Zero is the exception: 0 * x is 0 for every x that has a value at all, so those are counted apart.

`TableSearch` counts the solutions and `Reconstruction` writes them out. `matches` is their inner
loop.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain, product

from coursework.expressions import Expression, Negation, Operand, Operation, number
from coursework.puzzle.rules import APPLY, INVERSE, MAX_EXACT_FLOAT, ZERO, Rules, Value, divide
from coursework.puzzle.tables import (
    CHOICES,
    OPERATORS,
    Leaf,
    Part,
    Split,
    Table,
    choices,
    leaf_table,
    leaves,
    merged,
    parts_within,
    splits,
    table,
)
from coursework.support import with_progress

Match = tuple[Value, Value, Value]
Terms = list[tuple[Value, float, float]]
Recipe = tuple[Split, Value, Value]  # a split, with the values of its two operands
Banned = frozenset[Value]

MAX_KEPT = 100  # so few expressions of one value are kept, for the solutions that share them


class SharedTables:
    """What searches for different targets have in common, under one set of rules."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.max_short = (len(rules.numbers) + 1) // 2
        self.tables: dict[Part, Table] = {}
        self.totals: dict[Part, int] = {}
        self.zeros: dict[Part, int] = {}

    def is_short(self, part: Part) -> bool:
        """Whether the part gets a full table."""
        return part.stop - part.start <= self.max_short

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
            self.zeros[part] = TableSearch(self, part, ZERO).count()
        return self.zeros[part]


class TableSearch:
    """The tables that lead to one target."""

    def __init__(self, shared: SharedTables, root: Part, target: Value) -> None:
        self.shared, self.rules = shared, shared.rules
        self.root, self.target = root, target
        self.wanted: defaultdict[Part, set[Value]] = defaultdict(set, {root: {target}})
        self.tables: dict[Part, Table] = {}
        self.pools: dict[Part, ValueSet] = {}

    def count(self, show_progress: bool = False) -> int:
        """How many expressions make the target. This fills the tables."""
        parts = parts_within(self.root, shortest=self.shared.max_short + 1)
        steps = [(self._pass_down, part) for part in reversed(parts)]
        steps += [(self._fill, part) for part in parts]
        for step, part in with_progress(steps, len(steps), "Searching") if show_progress else steps:
            if part in self.wanted:
                step(part)
        return self.table(self.root).get(self.target, 0)

    def table(self, part: Part) -> Table:
        """The part's values with their ways: all of them if it is short, or else those wanted."""
        return self.shared.table(part) if self.shared.is_short(part) else self.tables[part]

    def pool(self, part: Part) -> "ValueSet":
        """The values in the part's table, ready for the sieve."""
        if part not in self.pools:
            self.pools[part] = ValueSet(self.table(part))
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
        wanted = ValueSet(self.wanted[part])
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


class Reconstruction:
    """The expressions behind the tables of a finished search, written one at a time.

    The tables say which values each part can have, so following them down from the target never
    meets a dead end.
    """

    def __init__(self, search: TableSearch) -> None:
        self.search, self.rules = search, search.rules
        self.recipes: dict[Part, dict[Value, list[Recipe]]] = {}
        self.kept: dict[tuple[Part, Value], list[Expression]] = {}
        self.exhausted: set[tuple[Part, Banned]] = set()

    def making(self, part: Part, value: Value) -> Iterable[Expression]:
        """The expressions of the part that have this value."""
        if kept := self.kept.get((part, value)):
            return kept
        ways = self.search.table(part).get(value, 0)
        if ways == 0:
            return ()
        if part.kind in CHOICES:
            made = self._chosen(part, value)
        elif part.kind in OPERATORS:
            made = self._operations(part, value)
        else:
            made = (spelled(leaf) for leaf in leaves(part, self.rules) if leaf.value == value)
        return made if ways > MAX_KEPT else self.kept.setdefault((part, value), list(made))

    def _chosen(self, part: Part, value: Value) -> Iterator[Expression]:
        for choice in choices(part):
            yield from self.making(choice, value)

    def _operations(self, part: Part, value: Value) -> Iterator[Expression]:
        for (left, operator, right), x, y in self._recipes(part).get(value, ()):
            if left.kind == "nothing":
                yield from map(_negated, self.making(right, y))
                continue
            for first in self.making(left, x):
                for second in self.making(right, y):
                    yield Operation(operator, first, second)
        if value == ZERO and part.kind == "product":
            for split in splits(part, self.rules):
                yield from self._zero_products(split)

    def _recipes(self, part: Part) -> dict[Value, list[Recipe]]:
        """How each value in the part's table is made. Counting had no need to note this."""
        if part not in self.recipes:
            pool, recipes = self.search.pool, defaultdict(list)
            for split in splits(part, self.rules):
                left, operator, right = split
                for x, y, value in sorted(matches(pool(left), operator, pool(right), pool(part))):
                    recipes[value].append((split, x, y))
            self.recipes[part] = recipes
        return self.recipes[part]

    def _zero_products(self, split: Split) -> Iterator[Expression]:
        """Every 0 * y, x * 0 and 0 / y."""
        left, operator, right = split
        if ZERO in self.search.table(left):
            for second in self.avoiding(right, frozenset([ZERO])):
                for zero in self.making(left, ZERO):
                    yield Operation(operator, zero, second)
        if operator == "*" and ZERO in self.search.table(right):
            for first in self.avoiding(left, frozenset()):
                for zero in self.making(right, ZERO):
                    yield Operation(operator, first, zero)

    def avoiding(self, part: Part, banned: Banned) -> Iterator[Expression]:
        """The expressions of the part that have a value, but not a banned one.

        Among many zeros there may be none. Noting that saves searching the same part again.
        """
        if (part, banned) in self.exhausted:
            return
        expressions = self._avoiding(part, banned)
        first = next(expressions, None)
        if first is None:
            self.exhausted.add((part, banned))
        else:
            yield first
            yield from expressions

    def _avoiding(self, part: Part, banned: Banned) -> Iterator[Expression]:
        if self.search.shared.is_short(part):
            for value in self.search.table(part):
                if value not in banned:
                    yield from self.making(part, value)
            return
        for leaf in leaves(part, self.rules):
            if leaf.value not in banned:
                yield spelled(leaf)
        for choice in choices(part):
            yield from self.avoiding(choice, banned)
        for split in splits(part, self.rules):
            if self.search.shared.is_short(split[0]):
                yield from self._avoiding_after(split, banned)
            else:
                yield from self._avoiding_before(split, banned)

    def _avoiding_after(self, split: Split, banned: Banned) -> Iterator[Expression]:
        """Each value of a short left operand bans its own values of the right one."""
        left, operator, right = split
        for x in self.search.table(left):
            if operator in "*/" and x == ZERO and ZERO in banned:
                continue
            ys = right_operands([x], operator, banned)
            for second in self.avoiding(right, frozenset(ys | {ZERO} if operator == "/" else ys)):
                for first in self.making(left, x):
                    yield Operation(operator, first, second)

    def _avoiding_before(self, split: Split, banned: Banned) -> Iterator[Expression]:
        """Each value of a short right operand bans its own values of the left one."""
        left, operator, right = split
        for y in self.search.table(right):
            if y == ZERO and (operator == "/" or (operator == "*" and ZERO in banned)):
                continue
            for first in self.avoiding(left, frozenset(left_operands(operator, [y], banned))):
                for second in self.making(right, y):
                    yield Operation(operator, first, second)


def spelled(leaf: Leaf) -> Expression:
    """The expression for one number."""
    return number(leaf.value[0]) if leaf.value[0] < 0 else Operand(leaf.spelling)


def _negated(term: Expression) -> Expression:
    """The term with a minus sign on its first factor, which needs no parentheses: -1 * 2."""
    if term.symbol in ("*", "/"):
        return Operation(term.symbol, _negated(term.left), term.right)
    return Negation(term)


# The sieve finds every x + y = z (or -, *, /) among three sets of values.
#
# Any two of x, y and z fix the third. So loop over the two smallest sets, and look the third up.
#
# Nearly every look-up fails, and putting a fraction in lowest terms would cost more than all the
# rest. So a sieve comes first: divide the exact numerator by the exact denominator, and look that
# float up. One division is rounded correctly, so equal fractions give the very same float, and no
# match is lost. Unequal fractions might too, so the few that pass are then checked exactly.


class ValueSet:
    """A set of values, with the forms of it that the sieve reads."""

    def __init__(self, values: Collection[Value]) -> None:
        self.values = values
        self.size = len(values)

    @cached_property
    def quotients(self) -> set[float]:
        return {top / bottom for top, bottom in self.values}

    @cached_property
    def integers(self) -> Terms:
        return [(value, *value) for value in self.values]

    @cached_property
    def floats(self) -> Terms:
        return [(value, float(value[0]), float(value[1])) for value in self.values]

    @cached_property
    def height(self) -> int:
        """The size of the largest numerator or denominator."""
        return max(map(abs, chain.from_iterable(self.values)))


def matches(xs: ValueSet, operator: str, ys: ValueSet, zs: ValueSet) -> list[Match]:
    """Every (x, y, z) with x `operator` y = z, but for products and quotients that involve zero.

    >>> matches(ValueSet({(1, 1), (2, 1)}), "/", ValueSet({(4, 1), (5, 1)}), ValueSet({(1, 2)}))
    [((2, 1), (4, 1), (1, 2))]
    """
    if not (xs.size and ys.size and zs.size):
        return []
    largest = max(xs.size, ys.size, zs.size)
    if zs.size == largest:
        return list(_look_up(xs, operator, ys, zs))
    if xs.size == largest:
        return [(x, y, z) for z, y, x in _look_up(zs, INVERSE[operator], ys, xs)]
    if operator in "+*":
        return [(x, y, z) for z, x, y in _look_up(zs, INVERSE[operator], xs, ys)]
    return [(x, y, z) for x, z, y in _look_up(xs, operator, zs, ys)]


def _look_up(xs: ValueSet, operator: str, ys: ValueSet, zs: ValueSet) -> Iterator[Match]:
    apply, values, additive = APPLY[operator], zs.values, operator in "+-"
    for x, y in _suspects(xs, operator, ys, zs):
        if additive or (x[0] and y[0]):
            z = apply(x, y)
            if z in values:
                yield x, y, z


def _suspects(
    xs: ValueSet, operator: str, ys: ValueSet, zs: ValueSet
) -> Iterable[tuple[Value, Value]]:
    """The pairs that pass the sieve."""
    try:
        if xs.height * ys.height * 2 < MAX_EXACT_FLOAT:  # floats multiply faster
            return _sift(xs.floats, operator, ys.floats, zs.quotients)
        return _sift(xs.integers, operator, ys.integers, zs.quotients)
    except OverflowError:  # a value is past 10**308, so there is no float to look up
        return product(xs.values, ys.values)


def _sift(xs: Terms, operator: str, ys: Terms, zs: set[float]) -> list[tuple[Value, Value]]:
    """The pairs x = a/b and y = c/d whose result, as a float, is among `zs`."""
    if operator == "+":
        return [(x, y) for x, a, b in xs for y, c, d in ys if (a * d + c * b) / (b * d) in zs]
    if operator == "-":
        return [(x, y) for x, a, b in xs for y, c, d in ys if (a * d - c * b) / (b * d) in zs]
    if operator == "*":
        return [(x, y) for x, a, b in xs for y, c, d in ys if a * c / (b * d) in zs]
    return [(x, y) for x, a, b in xs for y, c, d in ys if c and a * d / (b * c) in zs]
