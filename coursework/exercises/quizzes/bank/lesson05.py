"""Recognizers."""

from coursework import recognizers
from coursework.exercises.quizzes.definition import Quiz
from coursework.tracing import trace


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

QUIZZES = [
    Quiz(
        "identifier-calls",
        '`2abc` is not an identifier. How many calls does `is_id("2abc")` make to find that out, '
        "counting the first?",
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
]
