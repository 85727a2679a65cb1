"""Share the subproblems: work out once what each run of the numbers can make.

The digits 1 to 9 have ten million expressions, but only 45 runs. An expression's value depends
on the values of its two operands, and not on how they were written. So a table keeps each value
once, with the number of ways to make it, and a longer run is built from the tables of shorter ones.
"""

from collections.abc import Mapping
from typing import Any

from coursework.pictures import Picture, cells, taught
from coursework.puzzle.arithmetic import APPLY, ZERO, Value
from coursework.puzzle.parts import Part, choices, leaves, splits
from coursework.puzzle.rules import Rules

Table = dict[Value, int]


def run_view(variables: Mapping[str, Any]) -> Picture:
    """The numbers, with those outside the current part faint."""
    kind, start, stop = variables["part"]
    return cells(variables["rules"].numbers, span=(start, stop - 1), title=kind)


@taught(run_view)
def table(part: Part, rules: Rules, known: dict[Part, Table]) -> Table:
    """Every value that the part can have, with its number of ways."""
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
    """Count in `ways` every left value joined to every right value.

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
    """The values that the part has with no operator."""
    ways: Table = {}
    for value, _ in leaves(part, rules):
        ways[value] = ways.get(value, 0) + 1
    return ways


def merged(first: Table, second: Table) -> Table:
    """One table with the ways of both. Finished tables never change, so it may be one of them."""
    if not first or not second:
        return first or second
    both = first | second
    for value in first.keys() & second.keys():
        both[value] += first[value]
    return both
