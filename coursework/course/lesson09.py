"""Lesson 9. The century puzzle."""

import re
from fractions import Fraction
from itertools import combinations_with_replacement, product
from operator import add, mul, sub, truediv
from random import Random

from coursework import expressions, puzzle, trees
from coursework.exercises import FixBug, Lesson, PredictTrace, Quiz, WriteFunction
from coursework.support import CourseworkError, normalise

SMALL_LISTS = [list(numbers) for n in (1, 2, 3) for numbers in product((1, 2, 3), repeat=n)]


def signs_by_product(numbers: list[int], target: int) -> int:
    choices = product(*((number, -number) for number in numbers))
    return sum(sum(terms) == target for terms in choices)


def sums_by_product(digits: str, target: int) -> list[str]:
    gaps = product(("", "+", "-"), repeat=len(digits) - 1)
    texts = ("".join(map(str.__add__, ("", *signs), digits)) for signs in gaps)
    return [text for text in texts if sum(map(int, re.findall(r"-?\d+", text))) == target]


def expressions_by_table(numbers: list[int]) -> dict[Fraction, str]:
    """One expression for each value, built up from the shortest runs of numbers."""
    table = {(at, at + 1): {Fraction(number): str(number)} for at, number in enumerate(numbers)}
    for length in range(2, len(numbers) + 1):
        for first in range(len(numbers) - length + 1):
            end = first + length
            table[first, end] = {
                value: f"({left}{symbol}{right})"
                for cut in range(first + 1, end)
                for a, left in table[first, cut].items()
                for b, right in table[cut, end].items()
                for symbol, value in outcomes(a, b).items()
            }
    return table[0, len(numbers)]


def outcomes(a: Fraction, b: Fraction) -> dict[str, Fraction]:
    return {"+": a + b, "-": a - b, "*": a * b} | ({"/": a / b} if b else {})


def values_by_table(numbers: list[int]) -> set[int | Fraction]:
    values = expressions_by_table(numbers)
    return {int(value) if value.denominator == 1 else value for value in values}


def objection_to_expression(text: str, numbers: list[int], target: int) -> str | None:
    if re.findall(r"[\w.]+", text) != list(map(str, numbers)):
        return "The expression must use each number once, in order, and nothing else."
    if re.search(r"\^|\*\*", normalise(text)):
        return "The only operators are + - * and /."
    if re.search(r"(^|[-+*/(])\s*-", text):
        return "A minus sign must stand between two operands."
    try:
        value = expressions.parse(text).evaluate()
    except CourseworkError:
        return "That is not an infix expression with a value."
    return None if value == target else f"That expression equals {value}, not {target}."


def random_puzzle(random: Random) -> tuple[list[int], int]:
    return random.choices(range(1, 10), k=4), random.choice([10, 24, 100])


EXERCISES = (
    PredictTrace(
        name="bracketings",
        level="warm-up",
        task="""`bracketings` counts the ways to bracket a run of numbers. How many calls does
            `bracketings([1, 2, 3])` make, counting the first?""",
        code="""
            def bracketings(numbers):
                if len(numbers) == 1:
                    return 1
                ways = 0
                for cut in range(1, len(numbers)):
                    left, right = numbers[:cut], numbers[cut:]
                    ways += bracketings(left) * bracketings(right)
                return ways
        """,
        call="bracketings([1, 2, 3])",
        ask="calls",
        starter="bracketings_calls = ...",
        hints=(
            "Count the calls for one number, and then for two. Use those for three.",
            "Nothing is remembered, so `[2]` is asked about each time that it turns up.",
        ),
    ),
    WriteFunction(
        name="count-signs",
        level="warm-up",
        task="""Write `count_signs(numbers, target)`, which counts the ways to put `+` or `-` before
            every number so that the total is `target`. `count_signs([1, 2, 3], 0)` is `2`, for
            `+1+2-3` and `-1-2+3`. The total of no numbers is 0.""",
        starter="def count_signs(numbers, target):\n    ...",
        oracle=signs_by_product,
        inputs=[
            (list(range(1, n + 1)), target) for n in range(5) for target in (0, 1, -1, 2, 3, 6)
        ],
        random_input=lambda random: (random.choices(range(6), k=7), random.randint(-6, 6)),
        random_count=6,
        precondition=lambda numbers, target: all(number >= 0 for number in numbers),
        hints=(
            "With no numbers left, there is one way or there is none. What decides?",
            "Once the first number has its sign, what must the others add up to?",
        ),
    ),
    WriteFunction(
        name="century-sums",
        task="""Write `century_sums(digits, target)`, which lists, in any order, every way to reach
            `target` by putting `+`, `-` or nothing between the digits of a string. It has at least
            one digit, and no zeros. `century_sums("1234", 10)` is `["1+2+3+4"]`, and
            `century_sums("123", 9)` is `["12-3"]`.""",
        starter="def century_sums(digits, target):\n    ...",
        oracle=sums_by_product,
        inputs=[
            *product(["1", "12", "123", "1234"], (1, -1, 0, 2, 3, 9, 10, 12, 46)),
            *[("111", 1), ("987", 987), ("1234", 1234), ("1234", -233), ("5678", 559)],
        ],
        random_input=lambda random: ("".join(random.choices("1234", k=6)), random.randint(0, 30)),
        random_count=4,
        any_order=True,
        canonical=lambda sums: [text.replace(" ", "") for text in sums],
        backtracking=True,
        precondition=lambda digits, target: re.fullmatch("[1-9]+", digits),
        hints=(
            "Choose the last number: it is the last digit, the last two, and so on.",
            "If it is added, the digits before it must make `target - number`. If subtracted?",
            "When that number takes all the digits it has no sign, and must equal the target.",
        ),
    ),
    FixBug(
        name="fix-values",
        task="""`all_values(numbers)` should return the set of exact values that `+ - * /` and
            brackets can make from a list of numbers, kept in order. It works for `[1, 2]`, but
            not for `[1, 3]` or `[1, 1, 1]`. There are two bugs: find and fix both.""",
        starter="""
            from fractions import Fraction


            def all_values(numbers):
                if len(numbers) == 1:
                    return {numbers[0]}
                values = set()
                for cut in range(1, len(numbers)):
                    for a in all_values(numbers[:cut]):
                        for b in all_values(numbers[cut:]):
                            values |= {a + b, a - b, a * b, a / b}
                return values
        """,
        oracle=values_by_table,
        inputs=[*SMALL_LISTS, [8, 7, 4, 2]],
        random_input=lambda random: random.choices(range(10), k=4),
        random_count=3,
        any_order=True,
        canonical=set,
        precondition=lambda numbers: len(numbers) in range(1, 5) and min(numbers) >= 0,
        hints=(
            "Is `1 / 3` exactly a third? `Fraction(1) / 3` is.",
            "`1 - 1` is a value too. What should happen when it is the divisor?",
        ),
    ),
    WriteFunction(
        name="century-solver",
        level="challenge",
        task="""Write `solve_century(numbers, target)`, which returns any infix expression that
            equals `target` exactly, or `None` if there is none. It uses one to four positive
            numbers, in order, with `+ - * /` between them and any brackets.
            `solve_century([1, 2, 3], 9)` might be `"((1+2)*3)"`.""",
        starter="from fractions import Fraction\n\n\ndef solve_century(numbers, target):\n    ...",
        oracle=lambda numbers, target: expressions_by_table(numbers).get(target),
        inputs=[
            *((numbers, goal) for numbers in ([1], [1, 2], [6, 3]) for goal in (1, 2, 3, 0, -1)),
            *((numbers, goal) for numbers in ([1, 2, 3], [4, 2, 2]) for goal in (9, 4, 0, -5, 11)),
            ([12, 3], 4),
            ([7, 2], 3),
            ([1, 2, 4], -1),
            ([1, 2, 3], -3),
            ([5, 2, 2], 8),
            ([1, 2, 3, 4], 24),
            ([2, 3, 4, 7], 55),  # needs brackets on both sides
            ([6, 1, 3, 4], 24),  # needs a fraction on the way
            ([8, 3, 8, 3], 24),  # floats miss this one
        ],
        random_input=random_puzzle,
        random_count=3,
        objection=objection_to_expression,
        allowed=("ranking", "trees", "tuples"),  # the lesson's own search is built on them
        precondition=lambda numbers, target: len(numbers) <= 4 and min(numbers) >= 1,
        hints=(
            "Solve a bigger problem: for a run of numbers, find every value with an expression.",
            "Cut the run in each place, and combine each left value with each right one.",
            "Use `Fraction`, skip a zero divisor, and put brackets round everything you build.",
        ),
    ),
)


_APPLY = {"+": add, "-": sub, "*": mul, "/": truediv}
_SHARES_LOST = {
    "None of them": (0, 0),
    "A few in every hundred": (0.01, 0.1),
    "About half of them": (0.4, 0.6),
    "Nearly all of them": (0.9, 1),
}


def _is_pruned(text: str) -> bool:
    expression = expressions.parse(text)
    return expression not in set(puzzle.solutions("1234", expression.evaluate()))


def _in_floats(expression: expressions.Expression) -> float:
    stack: list[float] = []
    for node in expression.nodes():
        if node.is_leaf:
            stack.append(float(node.symbol))
        else:
            y, x = stack.pop(), stack.pop()
            stack.append(_APPLY[node.symbol](x, y))
    return stack.pop()


def _is_the_share_lost(option: str) -> bool:
    is_lost = [_in_floats(solution) != 100 for solution in puzzle.solutions()]
    least, most = _SHARES_LOST[option]
    return least <= sum(is_lost) / len(is_lost) <= most


def _fools_the_tolerance(text: str) -> bool:
    miss = Fraction(expressions.parse(text).evaluate()) - 100
    return 0 < abs(miss) < Fraction(1, 1_000_000)


QUIZZES = (
    Quiz(
        "century-trials",
        "Nine digits need 8 operators, and there are 1,430 shapes with 8 nodes. Roughly how many "
        "trials is that, with `+ - * /` to choose from?",
        options={
            "46,000": "That is 1,430 × 8 × 4. But each node's choice goes with every choice at the "
            "others, so the 4s multiply.",
            "67,000": "That is 1,430 + 4⁸. Every tuple of operators is tried on every shape.",
            "6,000,000": "That is 1,430 × 8⁴. There are 4 choices, made 8 times.",
            "94,000,000": "Each of the 1,430 shapes takes 4⁸ = 65,536 tuples of operators.",
        },
        key=lambda guess: int(guess.replace(",", "")) == round(trees.catalan(8) * 4**8, -6),
    ),
    Quiz(
        "pruned",
        "Which of these does the rule prune? Sketch the trees.",
        options={
            "`1 - 2 + 3 * 4`": "The `-` is the left child of `+`. Only right children matter.",
            "`1 + 2 / (3 * 4)`": "The `*` is the right child of `/`. The search keeps "
            "`1 + 2 / 3 / 4` instead.",
            "`1 - 2 * (3 + 4)`": "Going down the right links, the families alternate: `-`, `*`, "
            "`+`.",
            "`(1 + 2) * (3 - 4)`": "The `+` and the `-` are in one family, but neither is a child "
            "of the other.",
        },
        key=_is_pruned,
    ),
    Quiz(
        "float-trap",
        "Each of these solutions is exactly 100. How many will fail the test `== 100` in floats?",
        options={
            "None of them": "Floats hold small whole numbers exactly, but some solutions pass "
            "through values such as 5/6 on the way.",
            "A few in every hundred": "Most either stay exact or are rounded back to 100 by luck. "
            "That makes the fault hard to notice.",
            "About half of them": "Many solutions use only whole numbers and halves, which floats "
            "hold exactly. In the rest, the errors often cancel.",
            "Nearly all of them": "Floats are exact on small whole numbers, and many solutions "
            "need nothing else.",
        },
        key=_is_the_share_lost,
    ),
    Quiz(
        "close-enough",
        "The machine accepts a value that is within a millionth of 100. Which of these does it "
        "judge wrongly?",
        options={
            "`100 + 1 / 1000`": "It misses by a thousandth, and is rightly refused.",
            "`1 / 49 * 49 * 100`": "Floats make it 99.99999999999999, but it is exactly 100, and "
            "is rightly accepted. This is what the tolerance is for.",
            "`100 + 1 / 1000 / 2000`": "It is not 100, but it is accepted. The test cannot tell a "
            "real difference from a rounding error.",
            "`100 * 1000 / 2000`": "It is 50, and is rightly refused.",
        },
        key=_fools_the_tolerance,
    ),
    Quiz(
        "century-runs",
        "`345` is a run of `123456789`, and so are `7` and the whole string. How many runs are "
        "there, and so how many tables?",
        key=lambda: len(list(combinations_with_replacement(range(9), 2))),
        explanation="There are 9 runs of one digit, 8 of two, and so on down to 1 of nine.",
        mistakes={
            36: "That leaves out the runs of a single digit.",
            511: "That counts every choice of digits. Those in a run must be neighbours.",
            256: "That counts the ways to cut up the whole string. Many of them use the same run.",
        },
    ),
)

LESSON = Lesson(9, EXERCISES, QUIZZES)
