"""The public calls: check the puzzle, then hand it to a solver."""

from collections.abc import Iterator

from coursework.expressions import Expression
from coursework.expressions.arithmetic import Number
from coursework.puzzle import limits
from coursework.puzzle.arithmetic import Value, as_number
from coursework.puzzle.attempts import Verdict, verdict
from coursework.puzzle.listing import Listing
from coursework.puzzle.parts import whole
from coursework.puzzle.postfix import postfix
from coursework.puzzle.reach import Reachable, whole_table
from coursework.puzzle.rules import Numbers, Rules, read_rules, read_target
from coursework.puzzle.search import Search, Shared
from coursework.puzzle.walk import expression_of, walk
from coursework.support import require_choice, require_text, with_progress

DIGITS = range(1, 10)
EVERY_TREE = {"walk": walk, "postfix": postfix}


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
    """The expressions that make the target from the numbers in order, one at a time.

    >>> [str(solution) for solution in solutions([1, 2, 3], 6)]
    ['1 * 2 * 3', '1 + 2 + 3']
    """
    rules = read_rules(
        numbers, operators, parentheses, concatenate, decimal_point, leading_minus, prune
    )
    goal = read_target(target)
    method = _checked_method(method, rules, goal)
    if method == "search":
        return _listed(Search(Shared(rules), whole(rules), goal))
    found = EVERY_TREE[method](rules, goal)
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
    """How many expressions `solutions` would give, without building any.

    >>> count("1234567")
    7
    """
    rules = read_rules(
        numbers, operators, parentheses, concatenate, decimal_point, leading_minus, prune
    )
    goal = read_target(target)
    method = _checked_method(method, rules, goal)
    if method == "search":
        return Search(Shared(rules), whole(rules), goal).count(show_progress=True)
    return sum(1 for _ in EVERY_TREE[method](rules, goal))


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
    """Every value that the numbers can make, with how many expressions make it.

    >>> reachable([2, 2])
    {0: 1, 1: 1, 4: 2}
    """
    rules = read_rules(
        numbers, operators, parentheses, concatenate, decimal_point, leading_minus, prune
    )
    limits.check_reachable(rules)
    return Reachable(whole_table(rules))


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
    """Whether a typed attempt solves the puzzle, and if not, why not.

    >>> judge("1 + 3 + 2", [1, 2, 3], 6)
    That makes 6, but it has 3 where 2 is due: use 1, 2, 3, in that order.
    """
    rules = read_rules(
        numbers, operators, parentheses, concatenate, decimal_point, leading_minus, prune=False
    )
    return verdict(require_text(attempt, "attempt"), rules, as_number(read_target(target)))


def _checked_method(method: str, rules: Rules, target: Value) -> str:
    method = require_choice(method, "method", ["search", *EVERY_TREE])
    if method == "search":
        limits.check_search(rules, target)
    else:
        limits.check_every_tree(rules, target, method)
    return method


def _listed(search: Search) -> Iterator[Expression]:
    """Counting fills the tables, from which the solutions are then read."""
    total = search.count(show_progress=True)
    found = Listing(search).making(search.root, search.target)
    yield from with_progress(found, total, "Listing solutions", lazy=True)
