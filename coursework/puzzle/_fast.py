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
from functools import cache, cached_property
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
Origin = tuple[Split, Value, Value]  # a split, with the values of its two operands
Banned = frozenset[Value]

MAX_KEPT = 100  # so few expressions of one value are kept, for the solutions that share them


class SharedTables:
    """The tables and totals that searches for different targets share, under one set of rules."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.max_short = (len(rules.numbers) + 1) // 2
        self.tables: dict[Part, Table] = {}
        self.totals: dict[Part, int] = {}
        self.zeros = cache(lambda part: TableSearch(self, part, ZERO).count())

    def is_short(self, part: Part) -> bool:
        """Return whether `part` has few enough numbers to get a full table."""
        return part.stop - part.start <= self.max_short

    def table(self, part: Part) -> Table:
        """Return the full table of `part`, which must be short."""
        return table(part, self.rules, self.tables)

    def total(self, part: Part) -> int:
        """Return how many expressions of `part` have a value, that is, never divide by zero."""
        if self.is_short(part):
            return sum(self.table(part).values())
        if part not in self.totals:
            total = len(leaves(part, self.rules)) + sum(map(self.total, choices(part)))
            for left, operator, right in splits(part, self.rules):
                barred = self.zeros(right) if operator == "/" else 0
                total += self.total(left) * (self.total(right) - barred)
            self.totals[part] = total
        return self.totals[part]


class TableSearch:
    """A search that counts the expressions of the part `root` whose value is `target`."""

    def __init__(self, shared: SharedTables, root: Part, target: Value) -> None:
        self.shared, self.rules = shared, shared.rules
        self.root, self.target = root, target
        self.wanted: defaultdict[Part, set[Value]] = defaultdict(set, {root: {target}})
        self.tables: dict[Part, Table] = {}
        self.value_sets: dict[Part, ValueSet] = {}

    def count(self, show_progress: bool = False) -> int:
        """Fill the tables, and return how many expressions make the target."""
        parts = parts_within(self.root, shortest=self.shared.max_short + 1)
        steps = [(self._pass_down, part) for part in reversed(parts)]
        steps += [(self._fill, part) for part in parts]
        for step, part in with_progress(steps, len(steps), "Searching") if show_progress else steps:
            if part in self.wanted:
                step(part)
        return self.table(self.root).get(self.target, 0)

    def table(self, part: Part) -> Table:
        """Return the table of `part`: all its values if it is short, or else those wanted."""
        return self.shared.table(part) if self.shared.is_short(part) else self.tables[part]

    def value_set(self, part: Part) -> "ValueSet":
        """Return the values in the table of `part`, in the forms that the sieve reads."""
        if part not in self.value_sets:
            self.value_sets[part] = ValueSet(self.table(part))
        return self.value_sets[part]

    def _pass_down(self, part: Part) -> None:
        """Work out which values of the long parts in `part` are wanted, from those of `part`."""
        wanted = self.wanted[part]
        for choice in choices(part):
            self.wanted[choice] |= wanted
        for left, operator, right in splits(part, self.rules):
            if not self.shared.is_short(left):
                self.wanted[left] |= left_operands(operator, self.table(right), wanted)
            elif not self.shared.is_short(right):
                self.wanted[right] |= right_operands(self.table(left), operator, wanted)

    def _fill(self, part: Part) -> None:
        """Fill the table of `part` as `tables.table` does, but only for the wanted values."""
        wanted = ValueSet(self.wanted[part])
        ways = leaf_table(part, self.rules)
        for choice in choices(part):
            ways = merged(ways, self.tables[choice])
        for split in splits(part, self.rules):
            left, operator, right = split
            lefts, rights = self.value_set(left), self.value_set(right)
            left_ways, right_ways = self.table(left), self.table(right)
            for x, y, value in matches(lefts, operator, rights, wanted):
                ways[value] = ways.get(value, 0) + left_ways[x] * right_ways[y]
            if operator in "*/" and ZERO in wanted.values and (zeros := self._zero_products(split)):
                ways[ZERO] = ways.get(ZERO, 0) + zeros
        self.tables[part] = ways

    def _zero_products(self, split: Split) -> int:
        """Return the number of ways to write `split` as 0 * y, x * 0 or 0 / y."""
        left, operator, right = split
        left_zeros, right_zeros = self.table(left).get(ZERO, 0), self.table(right).get(ZERO, 0)
        ways = left_zeros * (self.shared.total(right) - right_zeros) if left_zeros else 0
        if right_zeros and operator == "*":
            ways += self.shared.total(left) * right_zeros
        return ways


def left_operands(operator: str, ys: Collection[Value], zs: Collection[Value]) -> set[Value]:
    """Return each x for which `x operator y` is in `zs`, for some y in `ys`.

    Where any x would do, as in x * 0 = 0, only 0 is given.

    >>> left_operands("+", [(9, 1)], [(100, 1)])
    {(91, 1)}
    """
    undo = APPLY[INVERSE[operator]]
    if operator in "+-":
        return {undo(z, y) for y in ys for z in zs}
    return {undo(z, y) for y in ys if y != ZERO for z in zs} | ({ZERO} if ZERO in zs else set())


def right_operands(xs: Collection[Value], operator: str, zs: Collection[Value]) -> set[Value]:
    """Return each y for which `x operator y` is in `zs`, for some x in `xs`.

    Where any y would do, as in 0 * y = 0, only 0 is given.
    """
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
        self.origins: dict[Part, dict[Value, list[Origin]]] = {}
        self.kept: dict[tuple[Part, Value], list[Expression]] = {}
        self.exhausted: set[tuple[Part, Banned]] = set()

    def making(self, part: Part, value: Value) -> Iterable[Expression]:
        """Return the expressions of `part` that have `value`."""
        if kept := self.kept.get((part, value)):
            return kept
        ways = self.search.table(part).get(value, 0)
        if ways == 0:
            return ()
        if part.kind in CHOICES:
            made: Iterable[Expression] = (
                e for kind in choices(part) for e in self.making(kind, value)
            )
        elif part.kind in OPERATORS:
            made = self._operations(part, value)
        else:
            made = (spelled(leaf) for leaf in leaves(part, self.rules) if leaf.value == value)
        return made if ways > MAX_KEPT else self.kept.setdefault((part, value), list(made))

    def _operations(self, part: Part, value: Value) -> Iterator[Expression]:
        """Yield the expressions of `part` that equal `value` and have an operator at the top."""
        for (left, operator, right), x, y in self._origins(part).get(value, ()):
            if left.kind == "nothing":
                yield from map(_negated, self.making(right, y))
                continue
            for first in self.making(left, x):
                for second in self.making(right, y):
                    yield Operation(operator, first, second)
        if value == ZERO and part.kind == "product":
            for split in splits(part, self.rules):
                yield from self._zero_products(split)

    def _origins(self, part: Part) -> dict[Value, list[Origin]]:
        """Map each value in the table of `part` to the splits and operand values that make it."""
        if part not in self.origins:
            value_set, origins = self.search.value_set, defaultdict(list)
            for split in splits(part, self.rules):
                left, operator, right = split
                for x, y, value in sorted(
                    matches(value_set(left), operator, value_set(right), value_set(part))
                ):
                    origins[value].append((split, x, y))
            self.origins[part] = origins
        return self.origins[part]

    def _zero_products(self, split: Split) -> Iterator[Expression]:
        """Yield every expression of `split` that has the form 0 * y, x * 0 or 0 / y."""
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
        """Yield the expressions of `part` that have a value, and whose value is not `banned`.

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
        """Yield the expressions of `part` that have a value outside `banned`, with no memo."""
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
            yield from self._avoiding_split(split, banned)

    def _avoiding_split(self, split: Split, banned: Banned) -> Iterator[Expression]:
        """Yield the expressions of `split` whose value is not `banned`.

        One operand is short, and each of its values bans its own values of the other operand.
        """
        left, operator, right = split
        no_zeros = operator in "*/" and ZERO in banned
        bad_divisors = {ZERO} if operator == "/" else set()
        if self.search.shared.is_short(left):
            for x in (x for x in self.search.table(left) if not (x == ZERO and no_zeros)):
                ys = frozenset(right_operands([x], operator, banned) | bad_divisors)
                for second in self.avoiding(right, ys):
                    yield from (Operation(operator, e, second) for e in self.making(left, x))
            return
        for y in self.search.table(right):
            if y not in bad_divisors and not (y == ZERO and no_zeros):
                for first in self.avoiding(left, frozenset(left_operands(operator, [y], banned))):
                    yield from (Operation(operator, first, e) for e in self.making(right, y))


def spelled(leaf: Leaf) -> Expression:
    """Return the expression for the single number `leaf`."""
    return number(leaf.value[0]) if leaf.value[0] < 0 else Operand(leaf.spelling)


def _negated(term: Expression) -> Expression:
    """Return `term` with a minus sign on its first factor, which needs no parentheses: -1 * 2."""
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
        """Return the values as a set of floats."""
        return {top / bottom for top, bottom in self.values}

    @cached_property
    def integers(self) -> Terms:
        """Return (value, numerator, denominator) for each value, with the last two as integers."""
        return [(value, *value) for value in self.values]

    @cached_property
    def floats(self) -> Terms:
        """Return (value, numerator, denominator) for each value, with the last two as floats."""
        return [(value, float(value[0]), float(value[1])) for value in self.values]

    @cached_property
    def height(self) -> int:
        """Return the size of the largest numerator or denominator."""
        return max(map(abs, chain.from_iterable(self.values)))


def matches(xs: ValueSet, operator: str, ys: ValueSet, zs: ValueSet) -> list[Match]:
    """Return every (x, y, z) from `xs`, `ys` and `zs` for which `x operator y` is z.

    Products and quotients that involve zero are left out.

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
    """Yield each (x, y, z) from `xs`, `ys` and `zs` for which `x operator y` is z. For * and /,
    skip zero operands.
    """
    apply, values, additive = APPLY[operator], zs.values, operator in "+-"
    for x, y in _candidates(xs, operator, ys, zs):
        if additive or (x[0] and y[0]):
            z = apply(x, y)
            if z in values:
                yield x, y, z


def _candidates(
    xs: ValueSet, operator: str, ys: ValueSet, zs: ValueSet
) -> Iterable[tuple[Value, Value]]:
    """Return the pairs from `xs` and `ys` whose result under `operator` may be in `zs`."""
    try:
        if xs.height * ys.height * 2 < MAX_EXACT_FLOAT:  # floats multiply faster
            return _sift(xs.floats, operator, ys.floats, zs.quotients)
        return _sift(xs.integers, operator, ys.integers, zs.quotients)
    except OverflowError:  # a value is past 10**308, so there is no float to look up
        return product(xs.values, ys.values)


def _sift(xs: Terms, operator: str, ys: Terms, zs: set[float]) -> list[tuple[Value, Value]]:
    """Return the pairs x = a/b and y = c/d for which `x operator y`, as a float, is in `zs`."""
    if operator == "+":
        return [(x, y) for x, a, b in xs for y, c, d in ys if (a * d + c * b) / (b * d) in zs]
    if operator == "-":
        return [(x, y) for x, a, b in xs for y, c, d in ys if (a * d - c * b) / (b * d) in zs]
    if operator == "*":
        return [(x, y) for x, a, b in xs for y, c, d in ys if a * c / (b * d) in zs]
    return [(x, y) for x, a, b in xs for y, c, d in ys if c and a * d / (b * c) in zs]
