"""Review: problems that mix the lessons."""

import re
from itertools import product
from random import Random

from coursework.exercises.definition import (
    FixBug,
    PredictTrace,
    WriteFunction,
    WriteGrammar,
    all_strings,
)

INNERMOST_LIST = re.compile(r"\[(x(,x)*)?\]")


def is_list(text: str) -> bool:
    """Shrink each innermost list to an item, until only the outermost is left."""
    while not INNERMOST_LIST.fullmatch(text):
        text, shrunk = INNERMOST_LIST.subn("x", text, count=1)
        if not shrunk:
            return False
    return True


def random_list(random: Random) -> str:
    text = "[x,x]"
    for _ in range(4):
        at = random.choice([place for place, symbol in enumerate(text) if symbol == "x"])
        text = text[:at] + random.choice(["x,x", "[x]", "[x,x]", "[],x"]) + text[at + 1 :]
    return text


def change_by_table(amount: int, coins: list[int]) -> int:
    ways = [1] + [0] * amount
    for coin in coins:
        for total in range(coin, amount + 1):
            ways[total] += ways[total - coin]
    return ways[amount]


def splits_by_product(text: str, words: list[str]) -> list[list[str]]:
    if not text:
        return [[]]
    gaps = product(("", " "), repeat=len(text) - 1)
    splits = ("".join(map(str.__add__, ("", *spaces), text)).split() for spaces in gaps)
    return [split for split in splits if set(split) <= set(words)]


def random_sentence(random: Random) -> tuple[str, list[str]]:
    words = ["a", "an", "ant", "at", "nt", "tan"]
    return "".join(random.choices(words, k=4)), words


def largest_by_table(numbers: list[int], symbols: str) -> int:
    """The least and the greatest value of each run, from the shortest runs up."""
    ends = {(at, at + 1): (number, number) for at, number in enumerate(numbers)}
    for length in range(2, len(numbers) + 1):
        for first in range(len(numbers) - length + 1):
            end = first + length
            values = [
                {"+": x + y, "-": x - y, "*": x * y}[symbols[cut - 1]]
                for cut in range(first + 1, end)
                for x, y in product(ends[first, cut], ends[cut, end])
            ]
            ends[first, end] = min(values), max(values)
    return ends[0, len(numbers)][1]


def random_sum(random: Random) -> tuple[list[int], str]:
    return random.choices(range(1, 10), k=13), "".join(random.choices("+-*", k=12))


EXERCISES = (
    PredictTrace(
        name="peel",
        level="warm-up",
        task='What string does `peel("abcde")` return?',
        code="""
            def peel(word):
                if len(word) <= 1:
                    return word
                return word[-1] + peel(word[1:-1]) + word[0] * 2
        """,
        call='peel("abcde")',
        starter="peeled = ...",
        hints=(
            "Write down the argument of each call, as far as the base case.",
            "Work back from the deepest call. Each caller adds to both ends of what it is given.",
        ),
    ),
    WriteGrammar(
        name="list-grammar",
        task="""A list is a pair of square brackets round any number of items, with commas between
            them. An item is `x` or a list. Write a grammar for lists. `[]`, `[x,x]` and
            `[[x],[],x]` are in the language. `x`, `[x,]` and `[xx]` are not.""",
        starter='list_grammar = """\n\n"""',
        oracle=is_list,
        alphabet="[],x",
        max_length=7,
        random_input=random_list,
        hints=(
            "Use three symbols: one for a list, one for an item, and one for several items.",
            "Several items are one item, or an item, a comma and several items.",
            "Give the empty list an alternative of its own, so that no comma is left hanging.",
        ),
    ),
    FixBug(
        name="fix-change",
        task="""`ways_to_pay(amount, coins)` should count the ways to make an amount from any number
            of coins of the given values. Their order does not matter, so `ways_to_pay(3, [1, 2])`
            should be `2`, for 1 + 1 + 1 and 1 + 2. It is not. Find the bug and fix it.""",
        starter="""
            def ways_to_pay(amount, coins):
                if amount == 0:
                    return 1
                ways = 0
                for coin in coins:
                    if coin <= amount:
                        ways += ways_to_pay(amount - coin, coins)
                return ways
        """,
        oracle=change_by_table,
        inputs=[(amount, coins) for amount in range(7) for coins in ([], [2], [1, 2], [5, 1, 2])],
        random_input=lambda random: (random.randint(8, 14), random.sample(range(1, 8), 3)),
        random_count=6,
        hints=(
            "Look at `trace(ways_to_pay, 3, [1, 2])`. Which two paths pay with the same coins?",
            "Allow each handful in just one order. Once you move on to a coin, which may follow?",
        ),
    ),
    WriteFunction(
        name="split-words",
        task="""Write `split_words(text, words)`, which lists, in any order, every way to cut a text
            into words from a list. A word may be used again, and none is empty.
            `split_words("aab", ["a", "ab", "b"])` is `[["a", "a", "b"], ["a", "ab"]]`, and
            `split_words("", ["a"])` is `[[]]`.""",
        starter="def split_words(text, words):\n    ...",
        oracle=splits_by_product,
        inputs=[
            (text, words)
            for text in all_strings("ab", 4)
            for words in (["a", "ab", "b"], ["aa", "ab", "a"])
        ],
        random_input=random_sentence,
        random_count=6,
        any_order=True,
        backtracking=True,
        hints=(
            "What is the first choice? `text.startswith(word)` tells whether it is allowed.",
            "Trust the call to split the rest of the text. Put your word before each answer.",
            "The empty text has one split, with no words. A text that cannot be split has none.",
        ),
    ),
    WriteFunction(
        name="largest-value",
        level="challenge",
        task="""Write `largest_value(numbers, symbols)`, the largest value that brackets can give
            an expression. `symbols` is a string with a `+`, `-` or `*` for each gap between the
            numbers. `largest_value([1, 2, 3, 4], "-*-")` is `3`, for `1 - (2 * (3 - 4))`.
            With up to 13 numbers, there are too many bracketings to try.""",
        starter="def largest_value(numbers, symbols):\n    ...",
        oracle=largest_by_table,
        inputs=[([2, 5, 1, 4][: len(symbols) + 1], symbols) for symbols in all_strings("+-*", 3)]
        + [([1, 3, 2, 1, 5], "-*--"), ([1, 9, 2, 3, 8], "--*-")],
        random_input=random_sum,
        random_count=3,
        speed_advice="Keep only two values for each run of numbers, and work each run out once.",
        hints=(
            "Try each operator as the last one. Is the largest value of each side all you need?",
            "Subtraction and negative numbers need the smallest too. Let a helper return both.",
            "Name a run by its first and last index, and remember the helper's answers.",
        ),
    ),
)
