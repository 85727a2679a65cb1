"""Lesson 9. The century puzzle."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, product
from operator import add, mul, sub, truediv
from random import Random

from coursework import expressions, puzzle, trees
from coursework.exercises import FixBug, Lesson, OrderLines, PredictTrace, Quiz, WriteFunction
from coursework.support import CourseworkError, normalise

SMALL_LISTS = [list(numbers) for n in (1, 2, 3) for numbers in product((1, 2, 3), repeat=n)]


def signs_by_product(numbers: list[int], target: int) -> int:
    choices = product(*((number, -number) for number in numbers))
    return sum(sum(terms) == target for terms in choices)


def fillings(digits: str, symbols: Sequence[str]) -> list[str]:
    """List every way to put one of `symbols` in each gap between `digits`."""
    gaps = product(symbols, repeat=len(digits) - 1)
    return ["".join(map(str.__add__, ("", *signs), digits)) for signs in gaps]


def sums_by_product(digits: str, target: int, symbols: Sequence[str] = ("", "+", "-")) -> list[str]:
    texts = fillings(digits, symbols)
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


def values_from_the_left(numbers: list[int], symbols: str) -> dict[Fraction, str]:
    """Return an expression for each value that `symbols` make of `numbers`, from left to right."""
    made = {Fraction(numbers[0]): str(numbers[0])}
    for number in numbers[1:]:
        made = {
            value: f"({text}{symbol}{number})"
            for so_far, text in made.items()
            for symbol, value in outcomes(so_far, Fraction(number)).items()
            if symbol in symbols
        }
    return made


def value_from_the_right(text: str) -> int:
    """Return the value of a sum if each sign in `text` applied to everything after it."""
    total, sign = 0, 1
    for term in re.findall(r"-?\d+", text):
        sign *= -1 if term.startswith("-") else 1
        total += sign * abs(int(term))
    return total


def random_reach(random: Random) -> tuple[list[int], int]:
    numbers = random.choices(range(1, 10), k=6)
    return numbers, int(
        random.choice(list(values_from_the_left(numbers, "+*")))
    ) + random.randrange(2)


def signs_stopping_at_zero(numbers: list[int], target: int) -> int:
    """Count the ways to sign `numbers`, taking any start that makes `target` as one whole way."""
    ways, remaining = 0, [target]
    for number in numbers:
        ways += remaining.count(0)
        remaining = [left + term for left in remaining if left for term in (number, -number)]
    return ways + remaining.count(0)


EXERCISES = (
    OrderLines(
        name="order-attempts",
        level="warm-up",
        task="""Build `attempts(digits)`, which lists every way to put `+` or `*` in each gap of a
            string of one or more digits. `attempts("12")` is `["1+2", "1*2"]`.""",
        starter="def attempts(digits):\n    ...",
        lines=(
            "for rest in attempts(digits[1:]):",
            'for symbol in "+*":',
            "found = []",
            "found.append(digits[0] + symbol + rest)",
            "if len(digits) == 1:",
            "return [digits]",
            "return found",
        ),
        distractors=("return []",),
        oracle=lambda digits: fillings(digits, "+*"),
        inputs=["1", "0", "12", "77", "123", "9054", "12345"],
        any_order=True,
        precondition=lambda digits: re.fullmatch("[0-9]{1,7}", digits),
        hints=(
            "One digit has no gaps. That is still one attempt.",
            "Every symbol goes with every attempt for the rest, so one loop is inside the other.",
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
        inputs=[(list(range(1, n + 1)), target) for n in range(5) for target in (0, 1, -1, 2, 3, 6)]
        + [([0], 0), ([2, 2], 0), ([3, 0], 3), ([10**19, 1], 10**19 - 1), ([10**19, 1], 10**19)],
        random_input=lambda random: (random.choices(range(6), k=7), random.randint(-6, 6)),
        random_count=6,
        precondition=lambda numbers, target: all(number >= 0 for number in numbers),
        pitfalls={
            "This stops as soon as the target is reached. Every number must get a sign.": (
                signs_stopping_at_zero
            ),
            "This adds each number or leaves it out. It should add it or subtract it.": (
                lambda numbers, target: signs_by_product(numbers, 2 * target - sum(numbers))
            ),
        },
        hints=(
            "With no numbers left, there is one way or there is none. What decides?",
            "Once the first number has its sign, what must the others add up to?",
        ),
    ),
    PredictTrace(
        name="shape-program",
        level="warm-up",
        task="""This is `flatten` for two plain lists. What list does
            `to_program(1, [2, 0, 0], [0, 3, 0])` return? Draw the tree first.""",
        code="""
            def to_program(node, left, right):
                if node == 0:
                    return [0]
                first = to_program(left[node - 1], left, right)
                second = to_program(right[node - 1], left, right)
                return first + second + [node]
        """,
        call="to_program(1, [2, 0, 0], [0, 3, 0])",
        starter="shape_program = ...",
        hints=(
            "Node 2 is the left child of node 1, and node 3 is the right child of node 2.",
            "Each empty subtree gives a 0. A node's number comes after both of its subtrees.",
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
            "Nothing is remembered, so there is a new call for `[2]` each time that it is needed.",
        ),
    ),
    WriteFunction(
        name="reach-target",
        task="""A simple calculator has no precedence: it works from left to right. Write
            `reach_target(numbers, target)`, which says whether `+` or `*` in each gap can make the
            whole number `target`. The list has one or more positive whole numbers.
            `reach_target([1, 2, 3], 9)` is `True`, for (1 + 2) × 3, and
            `reach_target([1, 2, 3], 7)` is `False`.""",
        starter="def reach_target(numbers, target):\n    ...",
        oracle=lambda numbers, target: target in values_from_the_left(numbers, "+*"),
        inputs=[
            *product([[2], [1, 1], [2, 3], [1, 2, 3], [3, 1, 2]], range(-1, 11)),
            ([4, 2, 5, 3], 90),
            ([10**19, 3], 3 * 10**19),
            ([10**19, 3], 3 * 10**19 + 3),
        ],
        random_input=random_reach,
        precondition=lambda numbers, target: len(numbers) <= 8 and min(numbers) >= 1,
        hints=(
            "Work backwards from the last number. With one number, compare it with the target.",
            "If the last operator is `+`, the other numbers must make `target - numbers[-1]`.",
            "The last operator can be `*` only if `target % numbers[-1] == 0`. Divide with `//`.",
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
        pitfalls={
            "This never joins digits. A gap may also hold nothing, as in `12-3`.": (
                lambda digits, target: sums_by_product(digits, target, "+-")
            ),
            "Here a minus sign applies to everything after it. It should apply only to the next "
            "number.": (
                lambda digits, target: [
                    text
                    for text in fillings(digits, ("", "+", "-"))
                    if value_from_the_right(text) == target
                ]
            ),
        },
        hints=(
            "Choose the last number: it is the last digit, the last two, and so on.",
            "If it is added, the digits before it must make `target - number`. If subtracted?",
            "When that number takes all the digits it has no sign, and must equal the target.",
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
        pitfalls={
            "Working only from left to right misses solutions such as `1-(2+3)*4`, which need "
            "brackets on the right.": (
                lambda numbers, target: values_from_the_left(numbers, "+-*/").get(target)
            ),
        },
        hints=(
            "Solve a bigger problem: for a run of numbers, find every value with an expression.",
            "Cut the run in each place, and combine each left value with each right one.",
            "Use `Fraction`, skip a zero divisor, and put brackets around everything you build.",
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
        "Which of these does the rule prune? Draw the trees.",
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
            "That makes the bug hard to notice.",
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
            "`100 + 1 / 1000`": "It is wrong by a thousandth, and is correctly refused.",
            "`1 / 49 * 49 * 100`": "Floats make it 99.99999999999999, but it is exactly 100, and "
            "is correctly accepted. This is what the tolerance is for.",
            "`100 + 1 / 1000 / 2000`": "It is not 100, but it is accepted. The test cannot tell a "
            "real difference from a rounding error.",
            "`100 * 1000 / 2000`": "It is 50, and is correctly refused.",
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
            256: "That counts the ways to cut the whole string. Many of them use the same run.",
        },
    ),
)

LESSON = Lesson(9, EXERCISES, QUIZZES)
