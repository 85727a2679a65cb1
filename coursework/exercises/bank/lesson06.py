"""Prefix and postfix."""

import operator
from collections.abc import Callable
from random import Random
from typing import Any

from coursework.exercises.definition import (
    FixBug,
    PredictTrace,
    WriteFunction,
    WriteGrammar,
    all_strings,
)

OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def end_by_counting(text: str, first: int) -> int:
    """An operator asks for one more operand than was owed, and an operand pays one off."""
    owed = 1
    for at in range(first, len(text)):
        owed += 1 if text[at] in "+-*/" else -1
        if owed == 0:
            return at
    return -1


def is_prefix(text: str) -> bool:
    return end_by_counting(text, 0) == len(text) - 1 >= 0


def fold(text: str, leaf: Callable[[str], Any], join: Callable[[str, Any, Any], Any]) -> Any:
    """Read a prefix expression backwards with a stack."""
    stack: list[Any] = []
    for symbol in reversed(text):
        stack.append(join(symbol, stack.pop(), stack.pop()) if symbol in "+-*/" else leaf(symbol))
    (whole,) = stack
    return whole


def all_prefix(operators: str, operands: str) -> list[str]:
    return list(filter(is_prefix, all_strings(operands + operators, 5)))


def random_prefix(random: Random, operators: str = "+-*/", operands: str = "abcxyz") -> str:
    parts = random.choices(operands, k=random.randint(4, 10))
    while len(parts) > 1:
        at = random.randrange(len(parts) - 1)
        parts[at : at + 2] = [random.choice(operators) + parts[at] + parts[at + 1]]
    return parts[0]


EXERCISES = (
    PredictTrace(
        name="skip-order",
        level="warm-up",
        task="""`skip` returns the position just after the prefix expression that starts at `at`.
            What does `skip("*+abc", 0)` print? Give the symbols in order, as one string.""",
        code="""
            def skip(text, at):
                after = at + 1
                if text[at] in "+-*/":
                    after = skip(text, skip(text, after))
                print(text[at])
                return after
        """,
        call='skip("*+abc", 0)',
        ask="printed",
        starter="skip_prints = ...",
        hints=(
            "An operand is printed at once. When is an operator printed?",
            "Draw the tree. A call prints its symbol only after both its operands are done.",
        ),
    ),
    WriteGrammar(
        name="postfix-grammar",
        level="warm-up",
        task="""Write a grammar for postfix expressions whose operands are `a` and `b`, and whose
            operators are `+` and `*`. `a` and `ab+a*` are in the language.""",
        starter='postfix_grammar = """\n\n"""',
        oracle=lambda text: set(text) <= set("ab+*") and is_prefix(text[::-1]),
        alphabet="ab+*",
        max_length=5,
        random_input=lambda random: random_prefix(random, "+*", "ab")[::-1],
        hints=(
            "The simplest expression has no operator at all.",
            "Any other ends with an operator. What are the two things that come before it?",
        ),
    ),
    WriteFunction(
        name="end-prefix",
        task="""Write `end_prefix(text, first)`, which returns the index of the last character of
            the prefix expression that starts at index `first`, or `-1` if no whole expression
            starts there. The text holds only letters and `+ - * /`. `end_prefix("+a*bcd", 0)` is
            `4`, and `end_prefix("+a", 0)` is `-1`.""",
        starter="def end_prefix(text, first):\n    ...",
        oracle=end_by_counting,
        inputs=[(text, at) for text in all_strings("a+", 5) for at in range(min(len(text), 2) + 1)],
        random_input=lambda random: (random_prefix(random) + "a", random.randint(0, 2)),
        hints=(
            "There are two base cases: `first` is past the end, or it points at a letter.",
            "After an operator come two expressions. The second starts just after the first ends.",
            "If the first of the two is not there, give up without looking for the second.",
        ),
    ),
    WriteFunction(
        name="evaluate-prefix",
        task="""Write `evaluate_prefix(text)`, which finds by recursion the value of a well-formed
            prefix expression made of single digits and `+ - *`, with no spaces.
            `evaluate_prefix("-*45+12")` is `17`.""",
        starter="def evaluate_prefix(text):\n    ...",
        oracle=lambda text: fold(text, int, lambda symbol, a, b: OPERATIONS[symbol](a, b)),
        inputs=["0", *all_prefix("+-*", "23")],
        random_input=lambda random: random_prefix(random, "+-*", "0123456789"),
        hints=(
            "To read the second operand, you must know where the first one ended.",
            "Let a helper take a position, and return both a value and the next position.",
            "A digit gives its value and `at + 1`. An operator calls the helper twice in a row.",
        ),
    ),
    FixBug(
        name="fix-to-infix",
        task="""`to_infix(text)` should turn a prefix expression into fully parenthesized infix,
            but `to_infix("+ab")` gives `"(a+a)"`. Find the bug and fix it.""",
        starter="""
            def to_infix(text):
                symbol = text[0]
                text = text[1:]  # use up the first character
                if symbol not in "+-*/":
                    return symbol
                left = to_infix(text)
                right = to_infix(text)
                return "(" + left + symbol + right + ")"
        """,
        oracle=lambda text: fold(text, str, lambda symbol, a, b: f"({a}{symbol}{b})"),
        inputs=all_prefix("+-", "ab"),
        random_input=random_prefix,
        hints=(
            "`text = text[1:]` changes one call's own variable. What does its caller still see?",
            "The second call must start where the first one stopped.",
            "Let a helper return the unread text with its answer, or let all calls share a list.",
        ),
    ),
    WriteFunction(
        name="prefix-to-postfix",
        level="challenge",
        task="""Write a recursive `to_postfix(text)`, which turns a well-formed prefix expression
            made of letters and `+ - * /` into postfix, with no spaces. `to_postfix("*+abc")` is
            `"ab+c*"`.""",
        starter="def to_postfix(text):\n    ...",
        oracle=lambda text: fold(text, str, lambda symbol, a, b: a + b + symbol),
        inputs=all_prefix("+/", "ab"),
        random_input=random_prefix,
        hints=(
            "Reversing the text is not enough: the operands must keep their order.",
            "Convert the first operand, then the second, and put the operator after both.",
            "Your `end_prefix` can tell you where the first operand ends.",
        ),
    ),
)
