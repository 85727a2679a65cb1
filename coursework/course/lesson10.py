"""Lesson 10. Review: problems that mix the lessons."""

import re
from collections.abc import Callable
from functools import cache
from itertools import groupby, product
from random import Random

from coursework import expressions, recognizers, trees, tuples
from coursework.exercises import (
    FixBug,
    Lesson,
    OrderLines,
    PredictTrace,
    Quiz,
    WriteFunction,
    WriteGrammar,
    all_strings,
    run_cell,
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


def largest_by_table(numbers: list[int], symbols: str, other: Callable[..., int] = min) -> int:
    """Return the largest value, keeping for each run of `numbers` its largest and one `other`."""
    ends = {(at, at + 1): (number, number) for at, number in enumerate(numbers)}
    for length in range(2, len(numbers) + 1):
        for first in range(len(numbers) - length + 1):
            end = first + length
            values = [
                {"+": x + y, "-": x - y, "*": x * y}[symbols[cut - 1]]
                for cut in range(first + 1, end)
                for x, y in product(ends[first, cut], ends[cut, end])
            ]
            ends[first, end] = other(values), max(values)
    return ends[0, len(numbers)][1]


# In each, the best needs another pairing of a least or a greatest value with one on its other side.
TRICKY_SUMS = [
    ([1, 3, 2, 1, 5], "-*--"),
    ([1, 9, 2, 3, 8], "--*-"),
    ([3, 7, 5, 1, 1, 9, 6, 7], "-*-*-*-"),
    ([2, 7, 10, 4], "*-+"),
    ([-2, 5, 0, 6], "+-*"),
    ([-5, 2, -4, 0, 6], "*++*"),
    ([-3, 5, -5, -3, -3], "-+**"),
    ([-3, -2, 4, 2, -2], "-*++"),
    ([6, 1, 7, 4, 0, -3], "--*-+"),
    ([-1, 4, 6, 3, 4, 4], "*-*--"),
    ([-3, -4, -4, -5, 0, 3], "+**-+"),
    ([1, 1, -2, -4, 6, -1], "-+-+*"),
]


def random_sum(random: Random) -> tuple[list[int], str]:
    return random.choices(range(1, 10), k=13), "".join(random.choices("+-*", k=12))


def rows_without(pattern: str, seats: int) -> list[str]:
    return [row for row in map("".join, product("oX", repeat=seats)) if pattern not in row]


def change_without_repeats(amount: int, coins: list[int]) -> int:
    return [*map(sum, product(*((0, coin) for coin in coins)))].count(amount)


def value_from_the_left(numbers: list[int], symbols: str) -> int:
    value = numbers[0]
    for symbol, number in zip(symbols, numbers[1:], strict=True):
        value = {"+": value + number, "-": value - number, "*": value * number}[symbol]
    return value


def split_greedily(text: str, words: list[str]) -> list[list[str]]:
    """Return the split that always takes the first of `words` that fits, if that succeeds."""
    split = []
    while word := next((word for word in words if text.startswith(word)), ""):
        split.append(word)
        text = text.removeprefix(word)
    return [] if text else [split]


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
    OrderLines(
        name="order-squeeze",
        level="warm-up",
        task="""Build `squeeze(text)`, which keeps only one of each group of equal characters that
            are next to each other. `squeeze("aaabccaa")` is `"abca"`.""",
        starter="def squeeze(text):\n    ...",
        lines=(
            "if len(text) <= 1:",
            "if text[0] == text[1]:",
            "rest = squeeze(text[1:])",
            "return rest",
            "return text",
            "return text[0] + rest",
        ),
        distractors=('if text == "":', "rest = squeeze(text[2:])"),
        oracle=lambda text: "".join(character for character, _ in groupby(text)),
        inputs=[*all_strings("ab", 4), "Aa  1"],
        random_input=lambda random: "".join(random.choices("xxyz", k=random.randint(5, 16))),
        random_count=4,
        precondition=lambda text: True,
        hints=(
            "The step looks at `text[1]`. Which strings must the base case deal with?",
            "Trust the call for `text[1:]`. Then decide whether to keep the first character.",
        ),
    ),
    WriteGrammar(
        name="list-grammar",
        task="""A list is a pair of square brackets around any number of items, with commas between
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
            "Give the empty list an alternative of its own, so that a list never ends with a "
            "comma.",
        ),
    ),
    WriteFunction(
        name="no-three",
        task="""Now two people may sit next to each other, but three may not. Write
            `count_no_three(n)`, which counts the seatings of `n >= 0` seats that have no `XXX`.
            `count_no_three(3)` is `7`, and `count_no_three(0)` is `1`.""",
        starter="def count_no_three(n):\n    ...",
        oracle=lambda n: len(rows_without("XXX", n)),
        inputs=range(10),
        precondition=lambda n: 0 <= n <= 12,
        pitfalls={
            "These are the counts for the old rule. Now two people may sit together.": (
                lambda n: len(rows_without("XX", n))
            ),
        },
        hints=(
            "A long seating starts with `o`, `Xo` or `XXo`. What can follow each of those?",
            "The step needs three smaller answers, so there are three base cases.",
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
        inputs=[(amount, coins) for amount in range(7) for coins in ([], [2], [1, 2], [5, 1, 2])]
        + [(9, [3, 2, 1])],
        random_input=lambda random: (random.randint(8, 14), random.sample(range(1, 8), 3)),
        random_count=6,
        precondition=lambda amount, coins: (
            amount >= 0 and min(coins, default=1) >= 1 and len(set(coins)) == len(coins)
        ),
        pitfalls={
            "This uses each coin at most once. A coin's value may be used many times.": (
                change_without_repeats
            ),
        },
        hints=(
            "Look at `trace(ways_to_pay, 3, [1, 2])`. Which two paths pay with the same coins?",
            "Allow each set of coins in only one order. After you use a coin, which coins may "
            "follow it?",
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
        ]
        + [("", []), ("a", []), ("abcab", ["abcab", "abc", "ab"])],
        random_input=random_sentence,
        random_count=6,
        any_order=True,
        backtracking=True,
        precondition=lambda text, words: (
            all(words) and len(set(words)) == len(words) and " " not in text
        ),
        pitfalls={
            "This takes only the first word that fits. Other words may lead to more splits.": (
                split_greedily
            ),
            "This takes only the longest word that fits. Shorter words may lead to more splits.": (
                lambda text, words: split_greedily(text, sorted(words, key=len, reverse=True))
            ),
        },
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
        inputs=[
            *(([2, 5, 1, 4][: len(symbols) + 1], symbols) for symbols in all_strings("+-*", 3)),
            *sorted(TRICKY_SUMS, key=lambda case: len(case[1])),
            ([-2 * 10**12, -5 * 10**12, -(10**12)], "+-"),
            ([2 * 10**12, 5 * 10**12, 10**12, 4 * 10**12], "--+"),
        ],
        random_input=random_sum,
        random_count=3,
        speed_advice="Keep only two values for each run of numbers, and solve each run only once.",
        precondition=lambda numbers, symbols: (
            len(symbols) == len(numbers) - 1 < 13 and set(symbols) <= set("+-*")
        ),
        pitfalls={
            "The largest value of each side is not enough. To subtract a smaller value gives "
            "more.": (lambda numbers, symbols: largest_by_table(numbers, symbols, max)),
            "This works only from left to right. Other brackets can give a larger value.": (
                value_from_the_left
            ),
        },
        hints=(
            "Try each operator as the last one. Is the largest value of each side all you need?",
            "Subtraction and negative numbers need the smallest too. Let a helper return both.",
            "Name a run by its first and last index, and remember the helper's answers.",
        ),
    ),
)


_CUTS = {
    "w[1:]": slice(1, None),
    "w[:-1]": slice(None, -1),
    "w[1:-1]": slice(1, -1),
    "w[:2]": slice(None, 2),
    "w[::2]": slice(None, None, 2),
}


def _keeps_every_palindrome(cut: str) -> bool:
    palindromes = filter(recognizers.is_palindrome, all_strings("ab", 6))
    return all(recognizers.is_palindrome(word[_CUTS[cut]]) for word in palindromes)


def _seatings(seats: int) -> list[str]:
    return [row for row in all_strings("oX", seats) if len(row) == seats and "XX" not in row]


def _calls_with_a_cache(seats: int) -> int:
    @cache
    def count(n: int) -> int:
        return n + 1 if n <= 1 else count(n - 1) + count(n - 2)

    count(seats)
    return count.cache_info().misses


_DROPPED = """\
def length(text):
    if text == "":
        return 0
    1 + length(text[1:])"""
_PREFIX = "- * 3 8 + 6 5"
_CROWDED_ROW = "XooXXo"

QUIZZES = (
    Quiz(
        "review-returns",
        'What does `length("a")` return?',
        code=_DROPPED,
        options={
            "`0`": "The inner call returns 0, but only to the call that made it.",
            "`1`": "The last line calculates 1, and then does nothing with it.",
            "`None`": "The last line has no `return`, so its value is lost. A function that ends "
            "without one gives `None`.",
        },
        key=lambda result: result == repr(run_cell(_DROPPED)["length"]("a")),
    ),
    Quiz(
        "review-base-case",
        "The only base case of `f(n)` is `n == 0`. Which recursive call is sure to reach it, from "
        "every positive whole number?",
        options={
            "`f(n - 2)`": "An odd number steps over it: 3, 1, -1 and so on.",
            "`f(n // 2)`": "Halving makes every positive number smaller, and never negative. The "
            "last step is from 1 to 0.",
            "`f(n % 2)`": "An odd number goes to 1, and `1 % 2` is 1 again.",
            "`f(n + 1)`": "The problem grows, so it moves away from the base case.",
        },
        key="`f(n // 2)`",
    ),
    Quiz(
        "review-guessing",
        "A program fills in a puzzle by making a guess and continuing. At a dead end it takes "
        "back its latest guess and tries another. What is this technique called?",
        options={
            "Induction": "Induction is a way to prove that a recursion is right. It searches for "
            "nothing.",
            "Recursion": "Recursion is the usual way to write such a program, but most recursive "
            "functions, such as factorial, never guess or take anything back.",
            "Backtracking": "Choose, explore, undo: the guesses are taken back in the reverse of "
            "the order in which they were made.",
            "Iteration": "Iteration only repeats a step. Nothing in it says to undo one.",
        },
        key="Backtracking",
    ),
    Quiz(
        "review-queens-step",
        "The eight queens solver puts down a queen and calls itself. In what way is the problem "
        "that it gives to the call smaller?",
        options={
            "One column fewer is left to fill": "Each call deals with one column. The base case "
            "comes when no column is left.",
            "One square fewer is left to try": "Squares are tried by the loop within one call. "
            "After a queen is placed, the rest of her column is never offered to the next call.",
            "The board is one row and one column smaller": "The board keeps its size. Later "
            "queens must still avoid the earlier queens' diagonals, so it is not a new 7 × 7 "
            "puzzle.",
            "Half as many columns are left to fill": "Then eight columns would take about three "
            "calls, and each call places only one queen.",
        },
        key="One column fewer is left to fill",
    ),
    Quiz(
        "review-language",
        "In this course, what is a language?",
        options={
            "A set of rules": "That is a grammar. Different grammars can define one language.",
            "A set of symbols": "That is an alphabet. A language is made from one.",
            "A set of strings of letters": "That is too few: `+a*bc` and `(())` belong to "
            "languages, and their symbols are not all letters.",
            "A set of strings of symbols": "Any symbols are allowed, and the set may be infinite. "
            "A grammar describes it, and a recognizer tests what belongs to it.",
        },
        key="A set of strings of symbols",
    ),
    Quiz(
        "review-set-notation",
        "Let `Programs = {w : w is a string that obeys Python's syntax}`. What follows?",
        options={
            "Every string is in `Programs`": "The condition after the colon keeps only some "
            "strings. `def (` is not one of them.",
            "Every member of `Programs` is a string": "The set is made by choosing strings, so a "
            "whole program is one string, with its line breaks.",
            "Every member of `Programs` runs without error": "Syntax is only about form. `1 / 0` "
            "is written correctly, and fails when it is run.",
            "Every member of `Programs` is a language": "The whole set is the language. Each "
            "member is one string of it.",
        },
        key="Every member of `Programs` is a string",
    ),
    Quiz(
        "review-recognizer",
        "Which of these acts as a recognizer for the language of Java programs?",
        options={
            "The Java compiler": "Given any text, it decides whether the text obeys the syntax, "
            "before it translates anything.",
            "The Java grammar": "The grammar defines the language, but is not an algorithm. A "
            "recognizer is a program that follows it.",
            "A plain text editor": "It will save any string at all, whether a program or not.",
            "A program's unit tests": "They ask whether one program does the right thing, which "
            "is about meaning. They cannot even start unless its syntax is right.",
        },
        key="The Java compiler",
    ),
    Quiz(
        "review-palindrome-step",
        "`w` is a palindrome. Which of these is sure to be a palindrome too?",
        options={
            "`w[1:]`": "Without its first letter, `level` is `evel`.",
            "`w[:-1]`": "Without its last letter, `level` is `leve`.",
            "`w[:2]`": "The first two letters of `level` are `le`.",
            "`w[1:-1]`": "Taking off both ends leaves each of the other letters opposite its "
            "partner. This is the recognizer's recursive step.",
            "`w[::2]`": "It works for `level`, but every second letter of `noon` gives `no`.",
        },
        key=_keeps_every_palindrome,
    ),
    Quiz(
        "review-palindrome",
        "Which of these strings is a palindrome?",
        options={
            "`murmur`": "It repeats its first half. A palindrome mirrors it.",
            "`redder`": "The ends match, then those of `edde`, then those of `dd`, which leaves "
            "the empty string.",
            "`reader`": "The two outer pairs match, but `ad` is left in the middle.",
            "`banana`": "Its ends, `b` and `a`, differ. Only `anana` is a palindrome.",
        },
        key=recognizers.is_palindrome,
    ),
    Quiz(
        "review-anbn",
        "Which of these strings has the form AⁿBⁿ?",
        options={
            "`ABABAB`": "That is `AB` three times. In AⁿBⁿ every A comes before every B.",
            "`AAABB`": "The order is right, but both letters must appear the same n times.",
            "`AAABBB`": "A run of n A's and then a run of n B's, here with n = 3.",
            "`AnBn`": "The n is a count, not a character of the string.",
        },
        key=recognizers.is_anbn,
    ),
    Quiz(
        "review-infix",
        "Which of these is written in infix notation?",
        options={
            "`* - x y z`": "Each operator comes before its operands, so this is prefix.",
            "`x y - z *`": "Each operator comes after its operands, so this is postfix.",
            "`x y - * z`": "This is in no notation: `-` follows its operands, while `*` stands "
            "between its own.",
            "`(x - y) * z`": "Each operator stands between its operands. Of the three notations, "
            "only infix ever needs brackets.",
        },
        key=recognizers.is_infix,
    ),
    Quiz(
        "review-prefix-value",
        f"Work out the value of the prefix expression `{_PREFIX}`.",
        key=lambda: expressions.parse(_PREFIX, "prefix").evaluate(),
        explanation="The first operand of `-` is `* 3 8`, which is 24. Its second is `+ 6 5`, "
        "which is 11.",
        mistakes={
            -13: "The operands of `-` are in the wrong order. The one that is read first goes on "
            "the left.",
            23: "That is `3 * 8 - 6 + 5`. The whole of `+ 6 5` is one operand, and all of it is "
            "subtracted.",
            24: "That is only the first operand of `-`. A second one follows it.",
            11: "That is only the second operand of `-`. It is subtracted from the first.",
        },
    ),
    Quiz(
        "review-shapes",
        "There are 2 binary trees with two nodes, and 5 with three. How many trees with six nodes "
        "have exactly two in the root's left subtree?",
        key=lambda: trees.catalan(2) * trees.catalan(3),
        explanation="The root takes one node, which leaves three for the right. Each of the 2 left "
        "subtrees goes with each of the 5 right ones.",
        mistakes={
            7: "Every left subtree goes with every right one, so multiply.",
            28: "That puts four nodes on the right. The root is one of the six.",
        },
    ),
    Quiz(
        "review-unrank",
        "A lock has two wheels. The first shows 0 to 2 and turns fastest, and the second shows 0 "
        "to 3. The setting `00` has rank 1. Which has rank 8?",
        options={
            "`12`": "Seven settings come before it: two blocks of 3, so the second wheel shows 2, "
            "and 1 more, so the first shows 1.",
            "`22`": "That has 8 settings before it, so its rank is 9.",
            "`13`": "That would be so if the second wheel turned fastest.",
            "`21`": "The number of whole blocks is the digit of the slow wheel, the second.",
        },
        key=lambda text: tuples.MixedRadixTuples([3, 4]).rank(tuple(map(int, text))) == 8,
    ),
    Quiz(
        "review-sharing",
        "A solver tries every operator on every shape, and is too slow. Which change gains more "
        "and more as digits are added?",
        options={
            "Compiling it": "Each trial gets cheaper by a fixed factor, but there are as many.",
            "Using floats instead of fractions": "That too gains a fixed factor, and can make the "
            "answers wrong.",
            "Using four computers": "That divides the time by four at best, however many digits "
            "there are.",
            "Working out each run of digits only once": "The more digits there are, the more "
            "trials hold the same run, and so the more work is saved.",
        },
        key="Working out each run of digits only once",
    ),
    Quiz(
        "seating-stops",
        f'What is `first` in the deepest call that `is_seating("{_CROWDED_ROW}")` makes?',
        options={
            0: "The text starts with `Xo`, so the first call makes another.",
            2: "There is an `o` at index 2, so this call makes another.",
            3: "The calls have `first` = 0, 2 and 3. No alternative starts with `XX`, so that call "
            "returns `False`, and each caller passes it on.",
            4: "The second `X` of the pair is at index 4, but no call steps past the first.",
            6: "Only an accepted string is read to its end.",
        },
        key=lambda first: first == _CROWDED_ROW.index("XX"),
    ),
    Quiz(
        "seating-count",
        "Three seats have 5 seatings, and four have 8. Use the grammar: how many do six have?",
        key=lambda: len(_seatings(6)),
        explanation="Five seats have 8 + 5 = 13, which answers the opening puzzle. Of the seatings "
        "of six, 13 start with `o` and 8 with `Xo`.",
        mistakes={
            13: "That is the number for five seats. Go one step further.",
            64: "That counts every string of six symbols, even those with `XX`.",
            14: "The gaps do not stay at 3. Split the seatings by how they start.",
        },
    ),
    Quiz(
        "seating-calls",
        "Starting with an empty cache, how many times does the body of `count` run for "
        "`count(15)`?",
        key=lambda: _calls_with_a_cache(15),
        explanation="Once for each `n` from 15 down to 0. Every other call is answered from the "
        "cache.",
        mistakes={
            15: "Nearly. `count(2)` needs `count(0)` as well as `count(1)`.",
            29: "That includes the calls that the cache answers, which never reach the body.",
        },
    ),
)

LESSON = Lesson(10, EXERCISES, QUIZZES)
