"""Every expression of a small puzzle, found with no help from the package."""

from fractions import Fraction
from itertools import product
from operator import add, mul, sub, truediv

APPLY = {"+": add, "-": sub, "*": mul, "/": truediv}


def expressions(
    numbers,
    operators="+-*/",
    parentheses=True,
    concatenate=False,
    decimal_point=False,
    leading_minus=False,
    prune=True,
):
    """(prefix text, value) for each. A tree is a spelling, (operator, left, right) or ("~", x)."""
    found = []
    for spellings in groupings(list(map(str, numbers)), concatenate, decimal_point):
        for tree in trees(spellings, operators):
            if (prune and regroups(tree)) or (not parentheses and needs_parentheses(tree)):
                continue
            for variant in [tree, with_leading_minus(tree)] if leading_minus else [tree]:
                try:
                    found.append((prefix(variant), value(variant)))
                except ZeroDivisionError:
                    continue
    return found


def groupings(items, concatenate, decimal_point):
    if not items:
        yield []
        return
    for size in range(1, len(items) + 1 if concatenate or decimal_point else 2):
        digits = "".join(items[:size])
        points = range(size) if decimal_point else []
        for spelling in [digits, *(f"{digits[:at]}.{digits[at:]}" for at in points)]:
            whole = spelling.partition(".")[0]
            if whole == "" or whole == str(int(whole)):
                for rest in groupings(items[size:], concatenate, decimal_point):
                    yield [spelling, *rest]


def trees(spellings, operators):
    if len(spellings) == 1:
        yield spellings[0]
    for cut in range(1, len(spellings)):
        lefts, rights = trees(spellings[:cut], operators), trees(spellings[cut:], operators)
        yield from product(operators, lefts, rights)


def level(tree):
    return 3 if isinstance(tree, str) else 1 if tree[0] in "+-" else 2


def operations(tree):
    return [] if isinstance(tree, str) else [tree, *operations(tree[1]), *operations(tree[2])]


def regroups(tree):
    return any(level(node) == level(node[2]) for node in operations(tree))


def needs_parentheses(tree):
    return any(level(n[1]) < level(n) or level(n[2]) <= level(n) for n in operations(tree))


def with_leading_minus(tree, within=1):
    if within <= level(tree) < 3:
        return tree[0], with_leading_minus(tree[1], level(tree)), tree[2]
    return "~", tree


def value(tree):
    if isinstance(tree, str):
        return Fraction(tree)
    return -value(tree[1]) if tree[0] == "~" else APPLY[tree[0]](value(tree[1]), value(tree[2]))


def prefix(tree):
    if isinstance(tree, str):
        return tree.replace("-", "- 0 ")
    return " ".join([tree[0].replace("~", "- 0"), *map(prefix, tree[1:])])
