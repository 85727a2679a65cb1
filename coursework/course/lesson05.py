"""Lesson 5. Recognizers."""

import re
from itertools import accumulate
from random import Random
from string import ascii_letters, digits

from coursework import recognizers
from coursework.course.lesson04 import is_anb2n, is_balanced, random_anb2n, random_brackets
from coursework.exercises import (
    FixBug,
    Lesson,
    OrderLines,
    PredictTrace,
    Quiz,
    WriteFunction,
    all_strings,
)
from coursework.tracing import trace

EDGES = "/09:@A[^`z{ .\n"  # the ends of the letters and of the digits, and their neighbours


def with_a_slip(text: str, alphabet: str, random: Random) -> str:
    """The text, half the time with one character drawn afresh."""
    at = random.randrange(len(text))
    return random.choice([text, text[:at] + random.choice(alphabet) + text[at + 1 :]])


def random_palindrome(random: Random) -> str:
    half = "".join(random.choices("abcAB1 ,", k=random.randint(3, 12)))
    return with_a_slip(half + random.choice(["", "x"]) + half[::-1], "abcAB", random)


def random_name(random: Random) -> str:
    name = random.choice("xyZ_") + "".join(random.choices("abYZ_059", k=random.randint(4, 16)))
    return with_a_slip(name, "-$ 7", random)


def random_anbn(random: Random) -> str:
    n = random.randint(4, 12)
    return with_a_slip("A" * n + "B" * n, "ABC", random)


def is_mirrored(text: str) -> bool:
    return text == text[::-1]


def random_part(random: Random) -> tuple[str, int, int]:
    before, middle = "x" * random.randint(0, 3), random_palindrome(random)
    return before + middle + "yz", len(before), len(before) + len(middle) - 1


def depths(text: str, openers: str, closers: str) -> list[int]:
    """Return how many of the brackets in `text` are open, at the start and after each character."""
    return [*accumulate(((c in openers) - (c in closers) for c in text), initial=0)]


def counts_match(text: str, openers: str, closers: str) -> bool:
    levels = depths(text, openers, closers)
    return min(levels) == levels[-1] == 0


def ends_match(text: str) -> bool:
    pairs = (text[at] + text[-1 - at] for at in range((len(text) + 1) // 2))
    return all(pair in ("()", "[]") for pair in pairs)


def vanishes(text: str, part: str) -> bool:
    """Return whether deleting `part` again and again leaves nothing of `text`."""
    while part in text:
        text = text.replace(part, "", 1)
    return not text


EXERCISES = (
    OrderLines(
        name="order-sheep",
        level="warm-up",
        task="""A sheep says `ba`, `baa`, `baaa` and so on. The grammar is `<baa> = b a | <baa> a`.
            Build its recognizer, `is_baa(text)`. `is_baa("baaa")` is `True`, and `is_baa("b")` is
            `False`.""",
        starter="def is_baa(text):\n    ...",
        lines=(
            'if text == "ba":',
            'if text.endswith("a"):',
            "return False",
            "return True",
            "return is_baa(text[:-1])",
        ),
        distractors=("return is_baa(text[1:])",),
        oracle=lambda text: bool(re.fullmatch("ba+", text)),
        inputs=[*all_strings("ab", 4), "bA", "bac", "ca", "baca"],
        random_input=lambda random: with_a_slip("b" + "a" * random.randint(5, 15), "abc", random),
        precondition=lambda text: True,
        hints=(
            "`ba` also ends with `a`, so the order of the two tests matters.",
            "The rule adds an `a` at the right end. So which end must the call remove?",
        ),
    ),
    WriteFunction(
        name="identifier",
        task="""Write `identifier(text)`, which follows the grammar
            `<identifier> = <letter> | <identifier> <letter> | <identifier> <digit>`. The letters
            are `a` to `z`, `A` to `Z` and `_`, and the text has no accents or other alphabets.
            `identifier("x_1")` is `True`, and `identifier("1x")` is `False`.""",
        starter="def identifier(text):\n    ...",
        oracle=lambda text: bool(re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", text)),
        inputs=[
            *all_strings("a1_-Z", 3),
            *EDGES,
            *("a" + edge for edge in EDGES),
            ascii_letters + digits,
        ],
        random_input=random_name,
        precondition=str.isascii,
        pitfalls={
            "This refuses `_`, which counts as a letter.": (
                lambda text: bool(re.fullmatch("[A-Za-z][A-Za-z0-9]*", text))
            ),
            "This needs a letter at the end. An identifier needs one at the start.": (
                lambda text: bool(re.fullmatch("[A-Za-z0-9_]*[A-Za-z_]", text))
            ),
            "Some characters between `A` and `z`, such as `[` and `^`, are not letters.": (
                lambda text: bool(re.fullmatch("[A-z][A-z0-9]*", text))
            ),
        },
        hints=(
            "The grammar derives no empty string, and only some strings of one character.",
            "The grammar grows a name at its right end, so look at `text[-1]` and `text[:-1]`.",
        ),
    ),
    WriteFunction(
        name="palindrome",
        level="warm-up",
        task="""Write `palindrome(text)`, which says whether a string reads the same in both
            directions. Every character counts exactly as it is, so `"noon"` is a palindrome and
            `"Noon"` is not.""",
        starter="def palindrome(text):\n    ...",
        oracle=lambda text: text == text[::-1],
        inputs=sorted(
            [*all_strings("ab", 6), "Aa", "a ", "a,", "12", "a a", "abca", "éxé"], key=len
        ),
        random_input=random_palindrome,
        random_count=16,
        precondition=lambda text: True,
        pitfalls={
            "This ignores the difference between capital and small letters. Here it counts.": (
                lambda text: is_mirrored(text.lower())
            ),
            "This ignores spaces. Here every character counts.": (
                lambda text: is_mirrored(text.replace(" ", ""))
            ),
        },
        hints=(
            "The grammar has two base cases. Which strings are so short that they are always "
            "palindromes?",
            "The ends of a longer string must match. What must be true of the part between them?",
            "`text[1:-1]` is the string without its first and last characters.",
        ),
    ),
    FixBug(
        name="fix-anbn",
        task="""`anbn(text)` should say whether a string is some `A`s followed by as many `B`s. It
            accepts strings that it should not. Find the bug and fix it.""",
        starter="""
            def anbn(text):
                if len(text) <= 1:
                    return True
                return text[0] == "A" and text[-1] == "B" and anbn(text[1:-1])
        """,
        oracle=lambda text: text == "A" * (len(text) // 2) + "B" * (len(text) // 2),
        inputs=[*all_strings("AB", 6), "C", "AC", "CB", "@B", "A@", "ab", "ACB", "ACCB"],
        random_input=random_anbn,
        precondition=lambda text: True,
        hints=(
            'Try `anbn("AAB")`. Which call is the first to give a wrong answer?',
            "Compare the base case with the grammar: `<word> = empty string | A <word> B`.",
        ),
    ),
    WriteFunction(
        name="palindrome-between",
        task="""Write `pal_between(text, first, last)`, which says whether the characters from index
            `first` to index `last` form a palindrome. Both ends are included. Move the indices, and
            do not slice. `pal_between("xnoony", 1, 4)` is `True`. If `first > last`, the part is
            empty.""",
        starter="def pal_between(text, first, last):\n    ...",
        oracle=lambda text, first, last: is_mirrored(text[first : last + 1]),
        inputs=[
            *((text, 0, len(text) - 1) for text in all_strings("ab", 4)),
            *(("xabay", first, last) for first in range(5) for last in range(first - 1, 5)),
            ("Aa", 0, 1),
            ("abcdba", 0, 5),
        ],
        random_input=random_part,
        precondition=lambda text, first, last: 0 <= first <= last + 1 <= len(text),
        pitfalls={
            "This tests the whole string, and not only the part from `first` to `last`.": (
                lambda text, first, last: is_mirrored(text)
            ),
        },
        hints=(
            "A part with no characters, or with one, is a palindrome. What are the indices then?",
            "Compare `text[first]` with `text[last]`. Then move both indices inwards by one.",
        ),
    ),
    PredictTrace(
        name="pair-ends",
        level="warm-up",
        task="""This shorter version assumes that the pair is written correctly, and it prints each
            result. What does `skip_pair("(x(xx))", 0)` print? Give the numbers in order, as a
            list.""",
        code="""
            def skip_pair(text, at):
                if text[at] == "x":
                    end = at + 1
                else:
                    middle = skip_pair(text, at + 1)
                    end = skip_pair(text, middle) + 1
                print(end)
                return end
        """,
        call='skip_pair("(x(xx))", 0)',
        ask="printed",
        starter="skip_pair_prints = ...",
        hints=(
            "Write the indices 0 to 6 under the characters. There are five pairs: each `x` is one.",
            "A call prints the index just after its pair, and only when its own calls are done.",
        ),
    ),
    PredictTrace(
        name="mirror-calls",
        level="warm-up",
        task='How many calls does `mirrored("abcxdcba")` make, counting the first?',
        code="""
            def mirrored(text):
                if len(text) > 1 and text[0] == text[-1]:
                    return text[0] + mirrored(text[1:-1])
                return ""
        """,
        call='mirrored("abcxdcba")',
        ask="calls",
        starter="mirrored_calls = ...",
        hints=(
            "Write down the argument of each call, one below another.",
            "A call whose two ends differ makes no call of its own. But it still counts.",
        ),
    ),
    WriteFunction(
        name="anb2n",
        task="""Write `anb2n(text)`, which says whether a string is in AⁿB²ⁿ: some `A`s, and then
            twice as many `B`s. The empty string and `"AABBBB"` are in the language.""",
        starter="def anb2n(text):\n    ...",
        oracle=is_anb2n,
        inputs=sorted(
            [*all_strings("AB", 6), "CBB", "ACB", "ABC", "abb", "AABBBBB", "AAABBBBBB"], key=len
        ),
        random_input=random_anb2n,
        precondition=lambda text: True,
        pitfalls={
            "This only counts the letters. All the `A`s must also come before the `B`s.": (
                lambda text: text.count("B") == 2 * text.count("A")
            ),
            "Deleting `ABB` from any place also accepts strings that have an `A` after a `B`.": (
                lambda text: vanishes(text, "ABB")
            ),
        },
        hints=(
            "Start from the grammar: `<word> = empty string | A <word> B B`.",
            "Each alternative is one case. `startswith` and `endswith` are safe on short strings.",
        ),
    ),
    WriteFunction(
        name="balanced",
        level="challenge",
        task="""Write `balanced(text)`, which says whether a string of round and square brackets is
            balanced: each bracket has a partner of its own kind, and no two pairs cross. `""` and
            `"([])[]"` are, while `"([)]"` and `"(("` are not.""",
        starter="def balanced(text):\n    ...",
        oracle=is_balanced,
        inputs=[
            *all_strings("()[]", 4),
            "()()()",
            "(())()",
            "(()())",
            "([])[]",
            "(([)])",
            "([(]))",
            "()[]()[]()([][]",
        ],
        random_input=lambda random: with_a_slip(
            random_brackets(random, ("()", "[]")), "()[]", random
        ),
        precondition=lambda text: set(text) <= set("()[]"),
        pitfalls={
            "This pairs the first bracket with the last. In `()[]`, those two are not a pair.": (
                ends_match
            ),
            "This counts each kind of bracket separately, so it does not notice that `([)]` "
            "crosses.": (
                lambda text: counts_match(text, "(", ")") and counts_match(text, "[", "]")
            ),
            "This lets a bracket be closed by one of the other kind.": (
                lambda text: counts_match(text, "([", ")]")
            ),
        },
        hints=(
            "One grammar is `<s> = empty string | ( <s> ) <s> | [ <s> ] <s>`.",
            "The first bracket's partner is not always the last. Let a helper say where an `<s>` "
            "ends.",
            "After an opening bracket, read an `<s>`, check the closing bracket, and read another "
            "`<s>`.",
        ),
    ),
)


def _hasty_pal(text: str) -> bool:
    """The lesson's recognizer that forgets the empty string."""
    if len(text) == 1:
        return True
    if text[0] == text[-1]:
        return _hasty_pal(text[1:-1])
    return False


def _crashes_hasty_pal(text: str) -> bool:
    try:
        _hasty_pal(text)
    except IndexError:
        return True
    return False


def _identifier_calls(text: str) -> int:
    return len(trace(recognizers.words.identifier, text, len(text) - 1).calls)


def _copied(length: int) -> int:
    """How many characters the slices of a palindrome of this length hold in all."""
    return sum(range(length - 2, 0, -2))


_GROWTH = {"About the same": 1, "About twice as many": 2, "About four times as many": 4}

QUIZZES = (
    Quiz(
        "identifier-calls",
        "`2abc` is not an identifier. How many calls does a recognizer that follows the grammar "
        "make to find that out, counting the first?",
        key=lambda: _identifier_calls("2abc"),
        explanation="It works from the right: `2abc`, `2ab`, `2a`, `2`. Only the base case needs "
        "a letter.",
        mistakes={
            1: "You see the `2` at once, but the first call looks only at the last character.",
            3: "Three calls remove a letter each. One more is needed to look at the `2`.",
            5: "A string of one character is a base case, so the empty string is never reached.",
        },
    ),
    Quiz(
        "one-base-case",
        "`hasty_pal` has only one of the grammar's two base cases. Which string crashes it?",
        options={
            "`noon`": "The calls go `noon`, `oo` and then the empty string, which has no "
            "`text[0]`. An even length steps over 1.",
            "`level`": "The lengths go 5, 3, 1, and reach the base case.",
            "`moon`": "The ends differ, so the first call returns `False`.",
            "`a`": "This is the base case that it does have.",
        },
        key=_crashes_hasty_pal,
    ),
    Quiz(
        "slicing-growth",
        "A palindrome recognizer passes `text[1:-1]` to each call. You give it a palindrome that "
        "is twice as long as before. How many characters do its slices copy now?",
        options={
            "About the same": "Each call compares just two characters, but its slice copies all "
            "the others.",
            "About twice as many": "There are twice as many calls, but each has more to copy too.",
            "About four times as many": "There are twice as many slices, and on average each is "
            "twice as long.",
        },
        key=lambda option: _GROWTH[option] == round(_copied(400) / _copied(200)),
    ),
)

LESSON = Lesson(5, EXERCISES, QUIZZES)
