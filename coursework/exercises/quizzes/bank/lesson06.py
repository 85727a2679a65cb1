"""Prefix and postfix."""

from operator import add, mul, sub

from coursework import expressions, recognizers
from coursework.exercises.quizzes.definition import Quiz

_APPLY = {"+": add, "-": sub, "*": mul}


def _value_by_deleting(text: str) -> int:
    """The lesson's faulty evaluator, whose deletion its caller never sees."""
    symbol, text = text[0], text[1:]
    if symbol.isdigit():
        return int(symbol)
    return int(_APPLY[symbol](_value_by_deleting(text), _value_by_deleting(text)))


def _stack_after(postfix: str) -> list[int]:
    stack: list[int] = []
    for symbol in postfix:
        if symbol.isdigit():
            stack.append(int(symbol))
        else:
            stack[-2:] = [_APPLY[symbol](*stack[-2:])]
    return stack


QUIZZES = [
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
            "own operands, so they need not all be at the front.",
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
            5: "That is what it ought to return. What is in the caller's `text` when it makes its "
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
]
