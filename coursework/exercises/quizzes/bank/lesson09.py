"""The century puzzle."""

from itertools import combinations_with_replacement
from operator import add, mul, sub, truediv

from coursework import expressions, puzzle, trees
from coursework.exercises.quizzes.definition import Quiz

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


QUIZZES = [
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
]
