"""Dynamic programming: work out once what each run of the numbers can make.

The digits 1 to 9 have ten million expressions, but only 45 runs. An expression's value depends
on the values of its two operands, and not on how they were written. So a table keeps each value
once, with the number of ways to make it, and a longer run is built from the tables of shorter ones.

The rules of the puzzle amount to a grammar. With parentheses and pruning it is

    <expression> = <number> | <sum> | <product>
    <term>       = <number> | <product>
    <factor>     = <number> | <sum>
    <sum>        = <expression> + <term>   | <expression> - <term>
    <product>    = <expression> * <factor> | <expression> / <factor>

so 1 + (2 + 3), which only regroups 1 + 2 + 3, cannot be written. A leading minus adds

    <whole>      = <expression> | <negated>
    <negated>    = <nothing> - <term> | <negated> + <term> | <negated> - <term>
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from coursework.pictures import Picture, cells, taught
from coursework.puzzle.rules import APPLY, ZERO, Rules, Value, divide, has_leading_zero


class Part(NamedTuple):
    """The expressions of one kind that use numbers[start:stop]."""

    kind: str
    start: int
    stop: int

    def __repr__(self) -> str:
        return f"{self.kind}[{self.start}:{self.stop}]"


class Leaf(NamedTuple):
    """One number in an expression."""

    value: Value
    spelling: str


Split = tuple[Part, str, Part]
Table = dict[Value, int]


CHOICES = {
    "whole": ("expression", "negated"),
    "expression": ("term", "sum"),
    "term": ("number", "product"),
    "factor": ("number", "sum"),
}
# On one run of numbers, a kind is made only of kinds that come before it here.
KINDS = ("number", "product", "sum", "term", "factor", "expression", "negated", "whole")
OPERATORS = {"sum": "+-", "negated": "+-", "product": "*/"}


def run_view(variables: Mapping[str, Any]) -> Picture:
    """Draw the puzzle's numbers, with those outside the `part` in `variables` faint."""
    kind, start, stop = variables["part"]
    return cells(variables["rules"].numbers, span=(start, stop - 1), title=kind)


@taught(run_view)
def table(part: Part, rules: Rules, known: dict[Part, Table]) -> Table:
    """Return every value that `part` can have, with its number of ways. `known` is the memo."""
    if part in known:
        return known[part]
    ways = leaf_table(part, rules)
    for choice in choices(part):
        ways = merged(ways, table(choice, rules, known))
    for left, operator, right in splits(part, rules):
        combine(table(left, rules, known), operator, table(right, rules, known), ways)
    known[part] = ways
    return ways


def combine(lefts: Table, operator: str, rights: Table, ways: Table) -> None:
    """Count in `ways` the result of `operator` on each of `lefts` with each of `rights`.

    >>> ways = {}
    >>> combine({(6, 1): 2}, "/", {(4, 1): 5, (0, 1): 1}, ways)
    >>> ways
    {(3, 2): 10}
    """
    apply = APPLY[operator]
    for y, right_ways in rights.items():
        if operator == "/" and y == ZERO:
            continue
        for x, left_ways in lefts.items():
            value = apply(x, y)
            ways[value] = ways.get(value, 0) + left_ways * right_ways


def leaf_table(part: Part, rules: Rules) -> Table:
    """Return the values that `part` has with no operator, with the number of ways of each."""
    ways: Table = {}
    for value, _ in leaves(part, rules):
        ways[value] = ways.get(value, 0) + 1
    return ways


def merged(first: Table, second: Table) -> Table:
    """Return a table with the ways of both `first` and `second`. It may be one of those two."""
    if not first or not second:
        return first or second
    both = first | second
    for value in first.keys() & second.keys():
        both[value] += first[value]
    return both


def whole(rules: Rules) -> Part:
    """Return the part that covers the whole puzzle `rules`."""
    return Part("whole" if rules.leading_minus else "expression", 0, len(rules.numbers))


def parts_within(outer: Part, shortest: int) -> list[Part]:
    """Return the parts of at least `shortest` numbers inside `outer`, each after its own parts."""
    return [
        Part(kind, start, start + length)
        for length in range(shortest, outer.stop - outer.start + 1)
        for start in range(outer.start, outer.stop - length + 1)
        for kind in KINDS
    ]


def choices(part: Part) -> list[Part]:
    """Return the narrower kinds of part that make up `part`, if it is a choice between them.

    >>> choices(Part("term", 0, 3))
    [number[0:3], product[0:3]]
    """
    kind, start, stop = part
    return [Part(choice, start, stop) for choice in CHOICES.get(kind, ())]


def splits(part: Part, rules: Rules) -> list[Split]:
    """Return every (left, operator, right) that can stand at the top of `part`."""
    kind, start, stop = part
    if kind not in OPERATORS:
        return []
    operators = [operator for operator in OPERATORS[kind] if operator in rules.operators]
    left_kind, right_kind = _operand_kinds(kind, rules)
    found = []
    for middle in range(start + 1, stop):
        left, right = Part(left_kind, start, middle), Part(right_kind, middle, stop)
        for operator in operators:
            found.append((left, operator, right))
    if kind == "negated":
        found.append((Part("nothing", start, start), "-", Part("term", start, stop)))
    return found


def _operand_kinds(kind: str, rules: Rules) -> tuple[str, str]:
    """Return the kinds of part that `rules` allow left and right of the operator in a `kind`
    part."""
    regroups = rules.parentheses and not rules.prune
    if kind != "product":
        left = "negated" if kind == "negated" else "expression"
        return left, "expression" if regroups else "term"
    if not rules.parentheses:
        return "term", "number"
    return "expression", "expression" if regroups else "factor"


def leaves(part: Part, rules: Rules) -> list[Leaf]:
    """Return each way to write `part` with no operator."""
    kind, start, stop = part
    if kind == "nothing":
        return [Leaf(ZERO, "")]
    if kind != "number" or (stop - start > 1 and not rules.concatenate):
        return []
    digits = "".join(map(str, rules.numbers[start:stop]))
    found = [Leaf((int(digits), 1), digits)]
    if rules.decimal_point:
        for point in range(len(digits)):
            value = divide((int(digits), 1), (10 ** (len(digits) - point), 1))
            found.append(Leaf(value, f"{digits[:point]}.{digits[point:]}"))
    return [leaf for leaf in found if not has_leading_zero(leaf.spelling)]
