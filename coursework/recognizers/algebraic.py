"""Prefix, postfix and infix expressions, in which an operand is one letter or digit.

Each recursive function finds the other end of the expression at a given index, or returns -1.
Knowing where one operand ends saves trying every way to split the text, so the time is linear.
"""

import string

from coursework.pictures import taught
from coursework.recognizers.views import view
from coursework.recognizers.words import room_for
from coursework.support import normalise, require_int

OPERANDS = frozenset(string.ascii_letters + string.digits)
OPERATORS = frozenset("+-*/")


@taught(view())
def end_prefix(text: str, first: int = 0, last: int | None = None) -> int:
    """Return the index where the prefix expression at `first` in `text` ends, by `last`, or -1.

    `recognizers.prefix_end??` shows the recursion.

    >>> end_prefix("+*ab-cd"), end_prefix("+*ab-cd", 1), end_prefix("+*ab-cd", 1, 2)
    (6, 3, -1)
    """
    with room_for(text):
        text, first = normalise(text), require_int(first, "first")
        last = len(text) - 1 if last is None else min(require_int(last, "last"), len(text) - 1)
        return prefix_end(text, first, last) if first >= 0 else -1


@taught(view())
def is_prefix(text: str) -> bool:
    """Return whether `text` is one prefix expression.

    `recognizers.prefix_end??` shows the recursion.

    >>> is_prefix("– * 3 8 + 6 5"), is_prefix("+ab c")
    (True, False)
    """
    with room_for(text):
        text = _without_spaces(text)
        return text != "" and prefix_end(text, 0, len(text) - 1) == len(text) - 1


@taught(view())
def prefix_end(text: str, first: int, last: int) -> int:
    """<prefix> = <operand> | <operator> <prefix> <prefix>"""
    first = _past_spaces(text, first, last)
    if first > last:
        return -1
    if text[first] in OPERANDS:
        return first
    if text[first] in OPERATORS:
        first_end = prefix_end(text, first + 1, last)
        if first_end != -1:
            return prefix_end(text, first_end + 1, last)
    return -1


@taught(view())
def is_postfix(text: str) -> bool:
    """Return whether `text` is one postfix expression.

    `recognizers.postfix_start??` shows the recursion.

    >>> is_postfix("ab+c*"), is_postfix("ab/+c")
    (True, False)
    """
    with room_for(text):
        text = _without_spaces(text)
        return postfix_start(text, len(text) - 1) == 0


@taught(view())
def postfix_start(text: str, last: int) -> int:
    """<postfix> = <operand> | <postfix> <postfix> <operator>"""
    if last < 0:
        return -1
    if text[last] in OPERANDS:
        return last
    if text[last] in OPERATORS:
        second_start = postfix_start(text, last - 1)
        if second_start != -1:
            return postfix_start(text, second_start - 1)
    return -1


@taught(view())
def is_infix(text: str) -> bool:
    """Return whether `text` is one infix expression, with or without brackets.

    `recognizers.infix_end??` and `recognizers.factor_end??` show the recursion.

    >>> is_infix("a / (b + c)"), is_infix("a / (b + c")
    (True, False)
    """
    with room_for(text):
        text = _without_spaces(text)
        return text != "" and infix_end(text, 0) == len(text) - 1


@taught(view())
def infix_end(text: str, first: int) -> int:
    """<infix> = <factor> | <factor> <operator> <infix>"""
    end = factor_end(text, first)
    if end != -1 and _character(text, end + 1) in OPERATORS:
        return infix_end(text, end + 2)
    return end


@taught(view())
def factor_end(text: str, first: int) -> int:
    """<factor> = <operand> | ( <infix> )"""
    if _character(text, first) in OPERANDS:
        return first
    if _character(text, first) == "(":
        end = infix_end(text, first + 1)
        if end != -1 and _character(text, end + 1) == ")":
            return end + 1
    return -1


@taught(view())
def is_fully_parenthesized(text: str) -> bool:
    """Return whether `text` is one infix expression with one pair of brackets per operator.

    `recognizers.full_end??` shows the recursion.

    >>> is_fully_parenthesized("(A + ((B – C) * D))"), is_fully_parenthesized("A + B")
    (True, False)
    """
    with room_for(text):
        text = _without_spaces(text)
        return text != "" and full_end(text, 0) == len(text) - 1


@taught(view())
def full_end(text: str, first: int) -> int:
    """<full> = <operand> | ( <full> <operator> <full> )"""
    if _character(text, first) in OPERANDS:
        return first
    if _character(text, first) != "(":
        return -1
    left_end = full_end(text, first + 1)
    if left_end == -1 or _character(text, left_end + 1) not in OPERATORS:
        return -1
    right_end = full_end(text, left_end + 2)
    if right_end == -1 or _character(text, right_end + 1) != ")":
        return -1
    return right_end + 1


def _character(text: str, index: int) -> str:
    """Return the character of `text` at `index`, or "" past the end."""
    return text[index : index + 1]


def _without_spaces(text: str) -> str:
    """Return `text` with all white space removed, and plain characters for look-alikes."""
    return "".join(normalise(text).split())


def _past_spaces(text: str, first: int, last: int) -> int:
    """Return the index of the first non-space in `text` from `first` to `last`, or `last` + 1."""
    while first <= last and text[first].isspace():
        first += 1
    return first
