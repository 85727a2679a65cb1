"""Lesson 5. Recognizers."""

import re
from random import Random
from string import ascii_letters, digits

from coursework import recognizers
from coursework.course.lesson04 import is_anb2n, is_balanced, random_anb2n, random_brackets
from coursework.exercises import FixBug, Lesson, PredictTrace, Quiz, WriteFunction, all_strings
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


EXERCISES = (
    PredictTrace(
        name="mirror-calls",
        level="warm-up",
        task='How many calls does `mirrored("abcxdcba")` make, counting the first?',
        code="""
            def mirrored(text):
                if len(text) <= 1:
                    return True
                return text[0] == text[-1] and mirrored(text[1:-1])
        """,
        call='mirrored("abcxdcba")',
        ask="calls",
        starter="mirrored_calls = ...",
        hints=(
            "Write down the argument of each call, one below another.",
            "When the left side of `and` is false, Python never evaluates the right side.",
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
        inputs=sorted([*all_strings("ab", 6), "Aa", "a ", "a,", "12", "a a", "abca"], key=len),
        random_input=random_palindrome,
        random_count=16,
        precondition=lambda text: True,
        hints=(
            "The grammar has two base cases. Which strings are too short to fail?",
            "The ends of a longer string must match. What must be true of the part between them?",
            "`text[1:-1]` is the string without its first and last characters.",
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
        hints=(
            "The grammar derives no empty string, and only some strings of one character.",
            "The grammar grows a name at its right end, so look at `text[-1]` and `text[:-1]`.",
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
        hints=(
            "Start from the grammar: `<word> = empty string | A <word> B B`.",
            "Each alternative is one case. `startswith` and `endswith` are safe on short strings.",
        ),
    ),
    WriteFunction(
        name="balanced",
        level="challenge",
        task="""Write `balanced(text)`, which says whether a string of round and square brackets is
            properly nested. `""` and `"([])[]"` are, while `"([)]"` and `"(("` are not.""",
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
        hints=(
            "One grammar is `<s> = empty string | ( <s> ) <s> | [ <s> ] <s>`.",
            "The first bracket's partner need not be last. Let a helper say where an `<s>` ends.",
            "After an opener, read an `<s>`, demand the right closer, and read another `<s>`.",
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
        explanation="It works from the right: `2abc`, `2ab`, `2a`, `2`. Only the base case "
        "insists on a letter.",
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
            "`level`": "The lengths go 5, 3, 1, and land on the base case.",
            "`moon`": "The ends differ, so the first call returns `False`.",
            "`a`": "This is the base case that it does have.",
        },
        key=_crashes_hasty_pal,
    ),
    Quiz(
        "slicing-growth",
        "You give `is_pal` a palindrome that is twice as long as the last one. How many "
        "characters do its slices copy, compared with before?",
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
