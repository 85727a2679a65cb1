"""How large a puzzle each method takes on. Past that it refuses, rather than fill the memory."""

from math import prod

from coursework.puzzle.arithmetic import Value
from coursework.puzzle.parts import Part
from coursework.puzzle.rules import Rules
from coursework.puzzle.tables import Table, table
from coursework.support import InputError, LimitError

MOST_WITH_DECIMAL_POINT = 11
MOST_FOR_EVERY_TREE = 10
MOST_FOR_REACHABLE = 10
MOST_FOR_REACHABLE_WITH = {"concatenate": 9, "decimal_point": 7}
MOST_VALUES = 12_000_000

# With more digits than this in all, arithmetic slows, and only so many numbers are taken.
MOST_WITH_DIGITS = {150: 10, 1_000: 7}


def check_search(rules: Rules, target: Value) -> None:
    """Refuse a puzzle whose search would take too long."""
    if rules.decimal_point:
        _at_most(MOST_WITH_DECIMAL_POINT, rules, "with decimal_point=True")
    _check_digits(rules, *target)


def check_every_tree(rules: Rules, target: Value, method: str) -> None:
    """Refuse what the methods that try every tree cannot do."""
    advice = "Leave method out, to use the default search."
    if rules.concatenate or rules.leading_minus or not rules.parentheses:
        raise InputError(
            f"method={method!r} solves the plain puzzle only: with parentheses, and without "
            f"concatenate, decimal_point or leading_minus. {advice}"
        )
    _at_most(MOST_FOR_EVERY_TREE, rules, f"for method={method!r}", advice)
    _check_digits(rules, *target)


def check_reachable(rules: Rules) -> None:
    """Refuse a puzzle that has too many values to hold."""
    advice = "Give fewer, or ask puzzle.count about one target at a time."
    _at_most(MOST_FOR_REACHABLE, rules, "for reachable", advice)
    for rule, most in MOST_FOR_REACHABLE_WITH.items():
        if getattr(rules, rule):
            _at_most(most, rules, f"for reachable with {rule}=True", advice)
    _check_digits(rules)
    if (values := estimated_values(rules)) > MOST_VALUES:
        raise LimitError(
            f"These numbers would make about {values / 1e6:,.0f} million values, past the limit of "
            f"{MOST_VALUES // 10**6} million. {advice}"
        )


def estimated_values(rules: Rules) -> float:
    """Roughly how many values there are, from how fast the tables of short runs grow."""
    known: dict[Part, Table] = {}
    count, window = len(rules.numbers), 6
    if count < 9:
        return 0

    def size(start: int, stop: int) -> int:
        return len(table(Part("expression", start, stop), rules, known)) or 1

    stops = range(window + 1, count + 1)
    return size(0, window) * prod(size(s - window, s) / size(s - window, s - 1) for s in stops)


def _check_digits(rules: Rules, *others: int) -> None:
    in_all = sum(len(str(abs(number))) for number in (*rules.numbers, *others))
    for digits, most in reversed(MOST_WITH_DIGITS.items()):
        if in_all > digits:
            advice = "Give fewer numbers, or shorter ones."
            _at_most(most, rules, f"when the puzzle has over {digits:,} digits in all", advice)


def _at_most(most: int, rules: Rules, when: str, advice: str = "Give fewer.") -> None:
    if len(rules.numbers) > most:
        raise LimitError(
            f"There are {len(rules.numbers)} numbers, past the limit of {most} {when}. {advice}"
        )
