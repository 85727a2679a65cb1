"""Write out the expressions that a search has counted, one at a time.

The tables say which values each part can have, so following them down from the target never
meets a dead end.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from coursework.expressions import Expression, Negation, Operand, Operation, number
from coursework.puzzle.arithmetic import ZERO, Value
from coursework.puzzle.parts import CHOICES, OPERATORS, Leaf, Part, Split, choices, leaves, splits
from coursework.puzzle.search import Search, left_operands, right_operands
from coursework.puzzle.sieve import matches

Recipe = tuple[Split, Value, Value]  # a split, with the values of its two operands
Banned = frozenset[Value]

FEW = 100  # so few expressions of one value are kept, for the solutions that share them


class Listing:
    """The expressions behind the tables of a finished search."""

    def __init__(self, search: Search) -> None:
        self.search, self.rules = search, search.rules
        self.recipes: dict[Part, dict[Value, list[Recipe]]] = {}
        self.kept: dict[tuple[Part, Value], list[Expression]] = {}
        self.barren: set[tuple[Part, Banned]] = set()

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
        return made if ways > FEW else self.kept.setdefault((part, value), list(made))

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
        if (part, banned) in self.barren:
            return
        expressions = self._avoiding(part, banned)
        first = next(expressions, None)
        if first is None:
            self.barren.add((part, banned))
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
