"""The public calls: check the puzzle, then hand it to a solver.

Each solver has a largest puzzle. Past that a call refuses, rather than fill the memory.
"""

from collections.abc import Callable, Iterator
from typing import TypeVar

from coursework.expressions import Expression
from coursework.expressions.arithmetic import Number
from coursework.puzzle._fast import Reconstruction, SharedTables, TableSearch
from coursework.puzzle.attempts import Verdict, verdict
from coursework.puzzle.brute_force import expression_of, postfix, walk
from coursework.puzzle.rules import (
    MAX_EXACT_FLOAT,
    Numbers,
    Rules,
    Value,
    as_number,
    largest_size,
    read_rules,
    read_target,
)
from coursework.puzzle.tables import Part, Table, parts_within, table, whole
from coursework.puzzle.values import Reachable
from coursework.support import (
    BROWSER_ADVICE,
    IN_BROWSER,
    InputError,
    LimitError,
    require_choice,
    require_text,
    with_progress,
)

Ways = TypeVar("Ways")

DIGITS = range(1, 10)
BRUTE_FORCE = {"walk": walk, "postfix": postfix}

MAX_WITH_DECIMAL_POINT = 11
MAX_FOR_BRUTE_FORCE = 10
MAX_FOR_BRUTE_FORCE_IN_BROWSER = 8
MAX_FOR_REACHABLE = 10
MAX_FOR_REACHABLE_WITH = {"concatenate": 9, "decimal_point": 7}

# Long numbers slow the arithmetic. Past so many digits in all, there may be only so many numbers.
MAX_PAST_DIGITS = {10_000: 8, 1_000: 10, 300: 12}
MAX_FOR_REACHABLE_PAST_DIGITS = {1_000: 6, 100: 8}

MAX_VALUES = 3_000_000 if IN_BROWSER else 12_000_000  # long numbers then take 3 GB
MAX_UNESTIMATED = 8  # numbers, which cannot make that many values
SAMPLE_RUN = 6  # numbers, whose table takes a few milliseconds
LONG_RUN = 7  # numbers, whose table takes long enough to be a step of its own

# Up to so many numbers, the plain tables take about as long as loading NumPy would.
MAX_PLAIN = 7
MAX_PLAIN_WITH_DECIMAL_POINT = 4


def solutions(
    numbers: Numbers = DIGITS,
    target: Number = 100,
    *,
    operators: str = "+-*/",
    parentheses: bool = True,
    concatenate: bool = False,
    decimal_point: bool = False,
    leading_minus: bool = False,
    prune: bool = True,
    method: str = "search",
) -> Iterator[Expression]:
    """Yield the expressions that make `target` from `numbers`, kept in their order.

    The textbook algorithms are `puzzle.brute_force.walk`, which tries every tree, and
    `puzzle.tables.table`, which shares subproblems. The default search is a tuned form of that.
    A solution may use `operators` and, as allowed, `parentheses`, joined digits (`concatenate`), a
    `decimal_point` and a `leading_minus`. `prune` leaves out those that only regroup another, as a
    + (b + c) does. `method` is "search", "walk" or "postfix".

    >>> [str(solution) for solution in solutions([1, 2, 3], 6)]
    ['1 * 2 * 3', '1 + 2 + 3']
    """
    rules = read_rules(
        numbers, operators, parentheses, concatenate, decimal_point, leading_minus, prune
    )
    goal = read_target(target)
    method = _checked_method(method, rules, goal)
    if method == "search":
        return _listed(rules, goal)
    found = BRUTE_FORCE[method](rules, goal)
    return (expression_of(tree.root, tree, codes, iter(rules.numbers)) for tree, codes in found)


def count(
    numbers: Numbers = DIGITS,
    target: Number = 100,
    *,
    operators: str = "+-*/",
    parentheses: bool = True,
    concatenate: bool = False,
    decimal_point: bool = False,
    leading_minus: bool = False,
    prune: bool = True,
    method: str = "search",
) -> int:
    """Return how many expressions make `target` from `numbers`, without building any.

    The textbook algorithms are `puzzle.brute_force.walk`, which tries every tree, and
    `puzzle.tables.table`, which shares subproblems. The default search is a tuned form of that.
    The options are as for `solutions`.

    >>> count("1234567")
    7
    """
    rules = read_rules(
        numbers, operators, parentheses, concatenate, decimal_point, leading_minus, prune
    )
    goal = read_target(target)
    method = _checked_method(method, rules, goal)
    if method == "search":
        return TableSearch(SharedTables(rules), whole(rules), goal).count(show_progress=True)
    return sum(1 for _ in BRUTE_FORCE[method](rules, goal))


def reachable(
    numbers: Numbers = DIGITS,
    *,
    operators: str = "+-*/",
    parentheses: bool = True,
    concatenate: bool = False,
    decimal_point: bool = False,
    leading_minus: bool = False,
    prune: bool = True,
) -> Reachable:
    """Return every value that `numbers` can make, with how many expressions make it.

    The recursion is `puzzle.tables.table`. A large puzzle runs a tuned form of that.
    The options are as for `solutions`.

    >>> reachable([2, 2])
    {0: 1, 1: 1, 4: 2}
    """
    rules = read_rules(
        numbers, operators, parentheses, concatenate, decimal_point, leading_minus, prune
    )
    _check_reachable(rules)
    most = MAX_PLAIN_WITH_DECIMAL_POINT if rules.decimal_point else MAX_PLAIN
    if len(rules.numbers) <= most or largest_size(rules) > MAX_EXACT_FLOAT:
        return Reachable(_whole_table(table, rules))
    from coursework.puzzle import _fast_tables

    return Reachable(_whole_table(_fast_tables.table, rules))


def judge(
    attempt: str,
    numbers: Numbers = DIGITS,
    target: Number = 100,
    *,
    operators: str = "+-*/",
    parentheses: bool = True,
    concatenate: bool = False,
    decimal_point: bool = False,
    leading_minus: bool = False,
) -> Verdict:
    """Return a verdict on whether the text `attempt` makes `target` from `numbers`, and why.

    The attempt is parsed, evaluated and held to each rule by `puzzle.attempts.verdict`.
    The options are as for `solutions`.

    >>> judge("1 + 3 + 2", [1, 2, 3], 6)
    That makes 6, but it has 3 where 2 is due: use 1, 2, 3, in that order.
    """
    rules = read_rules(
        numbers, operators, parentheses, concatenate, decimal_point, leading_minus, prune=False
    )
    return verdict(require_text(attempt, "attempt"), rules, as_number(read_target(target)))


def _checked_method(method: str, rules: Rules, target: Value) -> str:
    """Return `method` in its plain spelling, or refuse a puzzle that it cannot solve in time."""
    method = require_choice(method, "method", ["search", *BRUTE_FORCE])
    if method in BRUTE_FORCE:
        advice = "Leave method out, to use the default search."
        if rules.concatenate or rules.leading_minus or not rules.parentheses:
            raise InputError(
                f"method={method!r} solves the plain puzzle only: with parentheses, and without "
                f"concatenate, decimal_point or leading_minus. {advice}"
            )
        most = MAX_FOR_BRUTE_FORCE_IN_BROWSER if IN_BROWSER else MAX_FOR_BRUTE_FORCE
        _at_most(most, rules, f"for method={method!r}", BROWSER_ADVICE if IN_BROWSER else advice)
    elif rules.decimal_point:
        _at_most(MAX_WITH_DECIMAL_POINT, rules, "with decimal_point=True")
    _check_digits(MAX_PAST_DIGITS, rules, *target)
    return method


def counted_solutions(rules: Rules, target: Value) -> tuple[int, Iterator[Expression]]:
    """Return the number of solutions for `target` under `rules`, and an iterator of them."""
    search = TableSearch(SharedTables(rules), whole(rules), target)
    total = search.count(show_progress=True)
    found = Reconstruction(search).making(search.root, target)
    return total, with_progress(found, total, "Listing solutions", lazy=True)


def _listed(rules: Rules, target: Value) -> Iterator[Expression]:
    """Yield the solutions for `target`, searching only when the first one is asked for."""
    yield from counted_solutions(rules, target)[1]


def _whole_table(table_of: Callable[[Part, Rules, dict[Part, Ways]], Ways], rules: Rules) -> Ways:
    """Return the table of the whole puzzle `rules`, made by `table_of`, with a progress bar."""
    root, known = whole(rules), dict[Part, Ways]()
    steps = [part for part in parts_within(root, LONG_RUN) if part.kind in ("sum", "product")]
    for part in with_progress([*steps, root], len(steps) + 1, "Finding values"):
        ways = table_of(part, rules, known)
    return ways


def _check_reachable(rules: Rules) -> None:
    """Refuse the puzzle `rules` if it has too many values to hold."""
    advice = "Give fewer, or ask puzzle.count about one target at a time."
    _at_most(MAX_FOR_REACHABLE, rules, "for reachable", advice)
    for rule, most in MAX_FOR_REACHABLE_WITH.items():
        if getattr(rules, rule):
            _at_most(most, rules, f"for reachable with {rule}=True", advice)
    _check_digits(MAX_FOR_REACHABLE_PAST_DIGITS, rules)
    if len(rules.numbers) > MAX_UNESTIMATED and (values := _estimated_values(rules)) > MAX_VALUES:
        raise LimitError(
            f"These numbers would make about {values / 1e6:,.0f} million values, past the limit of "
            f"{MAX_VALUES // 10**6} million{' in a browser' * IN_BROWSER}. {advice}"
        )


def _estimated_values(rules: Rules) -> float:
    """Estimate how many values `rules` can make, from how short runs of the numbers grow."""
    known: dict[Part, Table] = {}

    def size(start: int, stop: int) -> int:
        return len(table(Part("expression", start, stop), rules, known)) or 1

    values = size(0, SAMPLE_RUN) * (2.0 if rules.leading_minus else 1.0)
    for stop in range(SAMPLE_RUN + 1, len(rules.numbers) + 1):
        values *= size(stop - SAMPLE_RUN, stop) / size(stop - SAMPLE_RUN, stop - 1)
    return values


def _check_digits(most_past: dict[int, int], rules: Rules, *others: int) -> None:
    """Refuse the puzzle `rules` if it has too many numbers for their total digits, with those of
    `others`. `most_past` maps a count of digits to the most numbers allowed past that count.
    """
    in_all = sum(len(str(abs(number))) for number in (*rules.numbers, *others))
    for digits, most in most_past.items():
        if in_all > digits:
            advice = "Give fewer numbers, or shorter ones."
            _at_most(most, rules, f"when the puzzle has over {digits:,} digits in all", advice)


def _at_most(most: int, rules: Rules, when: str, advice: str = "Give fewer.") -> None:
    """Raise an error if `rules` has over `most` numbers. `when` and `advice` go in the message."""
    if len(rules.numbers) > most:
        raise LimitError(
            f"There are {len(rules.numbers)} numbers, past the limit of {most} {when}. {advice}"
        )
