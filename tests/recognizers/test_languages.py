"""Each recognizer against a definition of its language that uses no recursion."""

import re
import sys
from itertools import product

import numpy as np
import pytest

from coursework import recognizers
from coursework.recognizers import (
    end_prefix,
    is_anbn,
    is_fully_parenthesized,
    is_identifier,
    is_infix,
    is_palindrome,
    is_postfix,
    is_prefix,
)
from coursework.support import InputTypeError, LimitError

ALL = [getattr(recognizers, name) for name in recognizers.__all__ if name.startswith("is_")]
ALL.append(end_prefix)


def strings(alphabet, longest):
    for length in range(longest + 1):
        yield from map("".join, product(alphabet, repeat=length))


def shrinks_to_an_operand(rule):
    def accepts(text):
        text, changes = text.replace(" ", ""), 1
        while changes:
            text, changes = re.subn(rule, "a", text)
        return text == "a"

    return accepts


PREFIX = shrinks_to_an_operand(r"\+aa")


@pytest.mark.parametrize(
    ("recognizer", "definition", "alphabet", "longest"),
    [
        (is_identifier, lambda w: w.isascii() and w.isidentifier(), "aZ_7 é$\n", 4),
        (is_palindrome, lambda w: w == w[::-1], "aA –-", 5),
        (is_anbn, lambda w: w == "A" * (len(w) // 2) + "B" * (len(w) // 2), "ABa ", 6),
        (is_prefix, PREFIX, "a+ (", 7),
        (is_postfix, shrinks_to_an_operand(r"aa\+"), "a+ (", 7),
        (is_infix, shrinks_to_an_operand(r"a\+a|\(a\)"), "a+()", 7),
        (is_fully_parenthesized, shrinks_to_an_operand(r"\(a\+a\)"), "a+()", 7),
    ],
)
def test_every_short_string(recognizer, definition, alphabet, longest):
    for word in strings(alphabet, longest):
        assert recognizer(word) is definition(word), word


def test_end_prefix_on_every_part_of_every_short_string():
    for text in strings("a+ ", 5):
        for first, last in product(range(-1, 7), repeat=2):
            ends = range(first, min(last + 1, len(text))) if first >= 0 else []
            expected = next((end for end in ends if PREFIX(text[first : end + 1])), -1)
            assert end_prefix(text, first, last) == expected, (text, first, last)


def test_the_review_question_has_one_expression_in_each_notation():
    options = ["/a+bc", "abc+/", "ab/+c", "a / (b + c)"]
    assert list(filter(is_prefix, options)) == ["/a+bc"]
    assert list(filter(is_postfix, options)) == ["abc+/"]
    assert list(filter(is_infix, options)) == ["a / (b + c)"]


def test_pasted_expressions():
    assert is_prefix("\ufeff– × 3\u00a08 ÷ 6 5\r\n")
    assert is_postfix("3 8 ∗\n6 5 + −\n")
    assert is_infix("A+(B–C)*D")
    assert is_fully_parenthesized("( A + ( ( B – C ) * D ))")
    assert end_prefix("–\r\n3 8 9") == 5


@pytest.mark.parametrize("text", ["12", "-a", "a+_", "a+é", "a+²", "1.5", "a^b"])
def test_an_operand_is_one_plain_letter_or_digit(text):
    assert not is_infix(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Madam I’m Adam", True), ("1a2", False), ("?!", True), ("E\u0301té", True), ("éte", False)],
)
def test_letters_only(text, expected):
    assert is_palindrome(text, letters_only=True) is expected


@pytest.mark.parametrize(
    ("recognizer", "start", "middle", "end", "times"),
    [
        (is_identifier, "a", "", "1", 500_000),
        (is_palindrome, "a", "", "a", 500_000),
        (is_anbn, "A", "", "B", 500_000),
        (is_prefix, "+", "a", "b", 499_999),
        (is_postfix, "a", "b", "+", 499_999),
        (is_infix, "(", "a", ")", 499_999),
        (is_fully_parenthesized, "(", "a", "+b)", 249_999),
    ],
)
def test_the_deepest_text(recognizer, start, middle, end, times):
    limit = sys.getrecursionlimit()
    assert recognizer(start * times + middle + end * times)
    assert sys.getrecursionlimit() == limit


def test_text_that_only_opens_or_grows_when_folded():
    assert not is_infix("(" * 1_000_000)
    assert end_prefix("+" * 1_000_000) == -1
    assert is_palindrome("ß" * 100_000, letters_only=True)


@pytest.mark.parametrize("recognizer", ALL)
def test_bad_input(recognizer):
    for value in (None, 121, b"a", ["a"]):
        with pytest.raises(InputTypeError, match="text must be a string"):
            recognizer(value)
    with pytest.raises(LimitError, match="1,000,000"):
        recognizer("a" * 1_000_001)


def test_other_arguments():
    assert end_prefix("+ab", np.int64(1), np.int8(2)) == 1
    with pytest.raises(InputTypeError, match="first"):
        end_prefix("+ab", "0")
    with pytest.raises(InputTypeError, match="letters_only"):
        is_palindrome("a", "False")


@pytest.mark.parametrize("recognizer", ALL)
def test_each_names_the_exported_function_that_holds_its_recursion(recognizer):
    names = re.findall(r"`recognizers\.(\w+)\?\?`", recognizer.__doc__)
    assert names and names[0] in recognizer.__code__.co_names
    assert all(getattr(recognizers, name).__doc__.startswith("<") for name in names)
