"""Lesson 6. Prefix and postfix."""

from collections.abc import Callable
from functools import reduce
from operator import add, mul, sub
from random import Random
from string import ascii_letters, digits
from typing import Any

from coursework import expressions, recognizers
from coursework.exercises import (
    FixBug,
    Lesson,
    OrderLines,
    PredictTrace,
    Quiz,
    WriteFunction,
    WriteGrammar,
    all_strings,
)

Join = Callable[[str, Any, Any], Any]  # combines an operator with its two operands

OPERATIONS = {"+": add, "-": sub, "*": mul}
SAME_OPERAND = "Both operands are read from the same place. The second starts after the first ends."
SHORT_OPERAND = (
    "This assumes that the first operand is one character. It can be a whole expression."
)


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


def is_prefix_of_letters(text: str) -> bool:
    return is_prefix(text) and set(text) <= set(ascii_letters + "+-*/")


def fold(text: str, leaf: Callable[[str], Any], join: Join) -> Any:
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


def misread(text: str, leaf: Callable[[str], Any], join: Join, gap: int) -> Any:
    """Fold `text` as if every second operand started `gap` characters after the first one."""
    values: dict[int, Any] = {}
    for at, symbol in reversed(list(enumerate(text))):
        is_operator = symbol in "+-*/"
        values[at] = (
            join(symbol, values[at + 1], values[at + 1 + gap]) if is_operator else leaf(symbol)
        )
    return values[0]


def as_value(symbol: str, left: int, right: int) -> int:
    return int(OPERATIONS[symbol](left, right))


def as_infix(symbol: str, left: str, right: str) -> str:
    return f"({left}{symbol}{right})"


def as_postfix(symbol: str, left: str, right: str) -> str:
    return left + right + symbol


EXERCISES = (
    OrderLines(
        name="order-subtract",
        level="warm-up",
        task="""Build `subtract_all(numbers)`, which puts `-` between one or more numbers, and
            groups from the left. `subtract_all([8, 4, 2])` is `2`, because it means
            (8 − 4) − 2.""",
        starter="def subtract_all(numbers):\n    ...",
        lines=(
            "if len(numbers) == 1:",
            "left = subtract_all(numbers[:-1])",
            "return left - numbers[-1]",
            "return numbers[0]",
        ),
        distractors=("return numbers[0] - right", "right = subtract_all(numbers[1:])"),
        oracle=lambda numbers: numbers[0] - sum(numbers[1:]),
        inputs=[[8], [0], [8, 4], [-1, 5], [8, 4, 2], [3, 3, 0, -7], [10**19, 1, 2], [0.5, 2]],
        random_input=lambda random: random.choices(range(-9, 30), k=random.randint(5, 10)),
        random_count=4,
        precondition=lambda numbers: len(numbers) >= 1,
        pitfalls={
            "This groups from the right, as in 8 − (4 − 2).": (
                lambda numbers: sum(numbers[::2]) - sum(numbers[1::2])
            ),
        },
        hints=(
            "In (8 − 4) − 2, which subtraction is done last? What are its two operands?",
            "The rule is `<sum> - <product>`, so the recursive part is on the left.",
        ),
    ),
    WriteFunction(
        name="bracket-powers",
        level="warm-up",
        task="""Write `bracket_powers(operands)`, which puts `^` between the characters of a string,
            with brackets that group from the right. The string has at least one character.
            `bracket_powers("a")` is `"a"`, and `bracket_powers("abc")` is `"(a^(b^c))"`.""",
        starter="def bracket_powers(operands):\n    ...",
        oracle=lambda operands: (
            "".join(f"({c}^" for c in operands[:-1]) + operands[-1] + ")" * (len(operands) - 1)
        ),
        inputs=["a", "7", "ab", "aa", "abc", "232", "Xyzw"],
        random_input=lambda random: "".join(random.choices("abcXY0123", k=random.randint(5, 12))),
        random_count=4,
        precondition=str.isalnum,
        pitfalls={
            "This groups from the left. Powers group from the right.": (
                lambda operands: reduce(lambda left, right: as_infix("^", left, right), operands)
            ),
        },
        hints=(
            "Follow the rule for `<power>`. One operand is the base case, and needs no brackets.",
            "Otherwise the left operand is `operands[0]`. Trust the call for the right operand.",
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
    WriteFunction(
        name="end-prefix",
        task="""Write `end_prefix(text, first)`, which returns the index of the last character of
            the prefix expression that starts at index `first`, or `-1` if no whole expression
            starts there. The text holds only letters and `+ - * /`. `end_prefix("+a*bcd", 0)` is
            `4`, and `end_prefix("+a", 0)` is `-1`.""",
        starter="def end_prefix(text, first):\n    ...",
        oracle=end_by_counting,
        inputs=[
            *((text, at) for text in all_strings("a+", 5) for at in range(min(len(text), 2) + 1)),
            ("a", 2),
            ("/*a*a--yc+a", 0),
            *((f"{symbol}Az", 0) for symbol in "-*/"),
        ],
        random_input=lambda random: (random_prefix(random) + "a", random.randint(0, 2)),
        precondition=lambda text, first: first >= 0 and set(text) <= set(ascii_letters + "+-*/"),
        hints=(
            "There are two base cases: `first` is past the end, or it points at a letter.",
            "After an operator come two expressions. The second starts just after the first ends.",
            "If the first of the two is not there, return `-1` without looking for the second.",
        ),
    ),
    WriteFunction(
        name="evaluate-prefix",
        task="""Write `evaluate_prefix(text)`, which finds by recursion the value of a correct
            prefix expression made of single digits and `+ - *`, with no spaces.
            `evaluate_prefix("-*45+12")` is `17`.""",
        starter="def evaluate_prefix(text):\n    ...",
        oracle=lambda text: fold(text, int, as_value),
        inputs=["0", *all_prefix("+-*", "23"), "*-19-90", "*" * 17 + "9" * 18],
        random_input=lambda random: random_prefix(random, "+-*", "0123456789"),
        precondition=lambda text: is_prefix(text) and set(text) <= set(digits + "+-*"),
        pitfalls={
            SAME_OPERAND: (lambda text: misread(text, int, as_value, 0)),
            SHORT_OPERAND: (lambda text: misread(text, int, as_value, 1)),
        },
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
        oracle=lambda text: fold(text, str, as_infix),
        inputs=[*all_prefix("+-", "ab"), "*A/zZ"],
        random_input=random_prefix,
        precondition=is_prefix_of_letters,
        pitfalls={
            SAME_OPERAND: (lambda text: misread(text, str, as_infix, 0)),
            SHORT_OPERAND: (lambda text: misread(text, str, as_infix, 1)),
        },
        hints=(
            "`text = text[1:]` changes one call's own variable. What does its caller still see?",
            "The second call must start where the first one stopped.",
            "Let a helper return the unread text with its answer, or let all calls share a list.",
        ),
    ),
    WriteFunction(
        name="prefix-to-postfix",
        level="challenge",
        task="""Write a recursive `to_postfix(text)`, which turns a correct prefix expression made
            of letters and `+ - * /` into postfix, with no spaces. `to_postfix("*+abc")` is
            `"ab+c*"`.""",
        starter="def to_postfix(text):\n    ...",
        oracle=lambda text: fold(text, str, as_postfix),
        inputs=[*all_prefix("+/", "ab"), "*A-zZ"],
        random_input=random_prefix,
        precondition=is_prefix_of_letters,
        pitfalls={
            "This is the text backwards, which swaps the operands. They must keep their order.": (
                lambda text: text[::-1]
            ),
            SAME_OPERAND: (lambda text: misread(text, str, as_postfix, 0)),
            SHORT_OPERAND: (lambda text: misread(text, str, as_postfix, 1)),
        },
        hints=(
            "Reversing the text is not enough: the operands must keep their order.",
            "Convert the first operand, then the second, and put the operator after both.",
            "Your `end_prefix` can tell you where the first operand ends.",
        ),
    ),
)


def _value_by_deleting(text: str) -> int:
    """The lesson's faulty evaluator, whose deletion its caller never sees."""
    symbol, text = text[0], text[1:]
    if symbol.isdigit():
        return int(symbol)
    return int(OPERATIONS[symbol](_value_by_deleting(text), _value_by_deleting(text)))


def _stack_after(postfix: str) -> list[int]:
    stack: list[int] = []
    for symbol in postfix:
        if symbol.isdigit():
            stack.append(int(symbol))
        else:
            stack[-2:] = [OPERATIONS[symbol](*stack[-2:])]
    return stack


QUIZZES = (
    Quiz(
        "power-tower",
        "By this rule, what is the value of `2 ^ 3 ^ 2`?",
        code="<power> = <digit> | <digit> ^ <power>",
        key=lambda: expressions.parse("2 ^ 3 ^ 2").evaluate(),
        explanation="The left operand of `^` is only ever a digit, so the string can only be "
        "`2 ^ (3 ^ 2)`, which is `2 ^ 9`.",
        mistakes={
            64: "That is `(2 ^ 3) ^ 2`. Can this rule put a whole power to the left of a `^`?",
            12: "That is `2 * 3 * 2`. A power multiplies repeatedly: `2 ^ 3` is `2 * 2 * 2`.",
        },
    ),
    Quiz(
        "write-prefix",
        "Write `a * (b - c) + d` in prefix notation.",
        key=lambda: expressions.parse("a * (b - c) + d").prefix(),
        notation="prefix",
        explanation="The `+` is done last, so it is written first. Its operands are `* a - b c` "
        "and `d`.",
        mistakes={
            "* a + - b c d": "That is `a * (b - c + d)`. Start with the operator that is done "
            "last.",
            "+ d * - c b a": "That is the postfix form read backwards, which swaps every pair of "
            "operands. They must keep their order.",
            "+ * - a b c d": "That is `(a - b) * c + d`. Each operator goes directly before its "
            "own operands, so they are not always all at the front.",
        },
    ),
    Quiz(
        "operand-end",
        "In `*-w+xyz`, the first operand of `*` starts at index 1. At which index is its last "
        "character?",
        key=lambda: recognizers.end_prefix("*-w+xyz", 1),
        explanation="The `-` needs two operands: `w`, and then the whole of `+xy`. That leaves "
        "`z` as the second operand of `*`.",
        mistakes={
            2: "`-w` is not complete: `-` needs a second operand.",
            3: "The second operand of `-` starts at index 3, but `+` needs operands of its own.",
            4: "`+x` is not complete: `+` needs a second operand.",
            6: "The whole expression ends there. The `z` belongs to `*`.",
        },
    ),
    Quiz(
        "deleting-evaluator",
        '`-83` means `8 - 3`. What does `value_by_deleting("-83")` return?',
        key=lambda: _value_by_deleting("-83"),
        explanation="Both calls are given `83`, so both read the `8`. The first one shortens only "
        "its own `text`.",
        mistakes={
            5: "That is what it should return. What is in the caller's `text` when it makes its "
            "second call?",
            -5: "The operands are not swapped. Look at the string that each call is given.",
            -83: "It reads one character at a time, so `-` is an operator here.",
        },
    ),
    Quiz(
        "postfix-stack",
        "The machine has read the first five symbols of `973-2*-`. What is on its stack, from the "
        "bottom up?",
        key=lambda: _stack_after("973-2"),
        explanation="It pushes 9, 7 and 3. The `-` replaces the top two by `7 - 3`. Then it "
        "pushes 2.",
        mistakes={
            "9 -4 2": "The value that is popped first is the right operand, so it is `7 - 3`.",
            "2 4 9": "Those are the right values, but from the top down.",
            "2 3 2": "An operator takes the top two values, not the bottom two.",
        },
    ),
)

LESSON = Lesson(6, EXERCISES, QUIZZES)
