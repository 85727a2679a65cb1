"""How large a puzzle each method takes on. Past that it refuses, rather than fill the memory."""

from coursework.puzzle.arithmetic import Value
from coursework.puzzle.parts import Part
from coursework.puzzle.rules import Rules
from coursework.puzzle.tables import Table, table
from coursework.support import InputError, LimitError

MOST_WITH_DECIMAL_POINT = 11
MOST_FOR_EVERY_TREE = 10
MOST_FOR_REACHABLE = 10
MOST_FOR_REACHABLE_WITH = {"concatenate": 9, "decimal_point": 7}

# Long numbers slow the arithmetic. Past so many digits in all, there may be only so many numbers.
MOST_PAST_DIGITS = {10_000: 8, 1_000: 10, 300: 12}
MOST_FOR_REACHABLE_PAST_DIGITS = {1_000: 6, 100: 8}

MOST_VALUES = 12_000_000  # about 3 GB
SURE_TO_FIT = 8  # numbers, which cannot make that many values
SAMPLE_RUN = 6  # numbers, whose table takes a few milliseconds


def check_search(rules: Rules, target: Value) -> None:
    """Refuse a puzzle whose search would take too long."""
    if rules.decimal_point:
        _at_most(MOST_WITH_DECIMAL_POINT, rules, "with decimal_point=True")
    _check_digits(MOST_PAST_DIGITS, rules, *target)


def check_every_tree(rules: Rules, target: Value, method: str) -> None:
    """Refuse what the methods that try every tree cannot do."""
    advice = "Leave method out, to use the default search."
    if rules.concatenate or rules.leading_minus or not rules.parentheses:
        raise InputError(
            f"method={method!r} solves the plain puzzle only: with parentheses, and without "
            f"concatenate, decimal_point or leading_minus. {advice}"
        )
    _at_most(MOST_FOR_EVERY_TREE, rules, f"for method={method!r}", advice)
    _check_digits(MOST_PAST_DIGITS, rules, *target)


def check_reachable(rules: Rules) -> None:
    """Refuse a puzzle that has too many values to hold."""
    advice = "Give fewer, or ask puzzle.count about one target at a time."
    _at_most(MOST_FOR_REACHABLE, rules, "for reachable", advice)
    for rule, most in MOST_FOR_REACHABLE_WITH.items():
        if getattr(rules, rule):
            _at_most(most, rules, f"for reachable with {rule}=True", advice)
    _check_digits(MOST_FOR_REACHABLE_PAST_DIGITS, rules)
    if len(rules.numbers) > SURE_TO_FIT and (values := estimated_values(rules)) > MOST_VALUES:
        raise LimitError(
            f"These numbers would make about {values / 1e6:,.0f} million values, past the limit of "
            f"{MOST_VALUES // 10**6} million. {advice}"
        )


def estimated_values(rules: Rules) -> float:
    """Roughly how many values there are, if each number multiplies them as in a short run."""
    known: dict[Part, Table] = {}

    def size(start: int, stop: int) -> int:
        return len(table(Part("expression", start, stop), rules, known)) or 1

    values = size(0, SAMPLE_RUN) * (2.0 if rules.leading_minus else 1.0)
    for stop in range(SAMPLE_RUN + 1, len(rules.numbers) + 1):
        values *= size(stop - SAMPLE_RUN, stop) / size(stop - SAMPLE_RUN, stop - 1)
    return values


def _check_digits(most_past: dict[int, int], rules: Rules, *others: int) -> None:
    in_all = sum(len(str(abs(number))) for number in (*rules.numbers, *others))
    for digits, most in most_past.items():
        if in_all > digits:
            advice = "Give fewer numbers, or shorter ones."
            _at_most(most, rules, f"when the puzzle has over {digits:,} digits in all", advice)


def _at_most(most: int, rules: Rules, when: str, advice: str = "Give fewer.") -> None:
    if len(rules.numbers) > most:
        raise LimitError(
            f"There are {len(rules.numbers)} numbers, past the limit of {most} {when}. {advice}"
        )
