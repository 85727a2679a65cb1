"""Listing and searching, on alphabets too large to try in full."""

import re
from itertools import islice

import pytest

from coursework import grammars, recognizers
from coursework.grammars import Grammar, automaton
from coursework.support import InputError, InputTypeError, LimitError


def _two_letter_palindrome(word):
    return word == word[::-1] and len(set(word)) <= 2


def test_the_slides_identifier_grammar_misses_a_two_letter_word():
    faulty, full = Grammar(grammars.FAULTY_IDENTIFIER), Grammar(grammars.IDENTIFIER)
    found = faulty.disagreement(recognizers.is_identifier)
    assert (found, found.accepted_by, found.rejected_by) == ("aa", "the recognizer", "the grammar")
    assert faulty.disagreement(full).accepted_by == "the other grammar"
    assert full.disagreement(faulty).tree == full.parse("aa")


@pytest.mark.parametrize(
    ("text", "recognizer"),
    [
        (grammars.ANBN, recognizers.is_anbn),
        (grammars.IDENTIFIER, recognizers.is_identifier),
        (grammars.PREFIX, recognizers.is_prefix),
        (grammars.POSTFIX, recognizers.is_postfix),
        (grammars.INFIX, recognizers.is_infix),
        (grammars.AMBIGUOUS_INFIX, recognizers.is_infix),
        (grammars.FULLY_PARENTHESIZED, recognizers.is_fully_parenthesized),
    ],
)
def test_standard_grammars_agree_with_their_recognizers(text, recognizer):
    assert Grammar(text).disagreement(recognizer, max_strings=10_000) is None


def test_characters_that_only_the_recognizer_knows():
    palindromes = Grammar(grammars.PALINDROME)
    assert palindromes.disagreement(recognizers.is_palindrome) == "0"
    assert not palindromes.disagreement(recognizers.is_palindrome, alphabet=palindromes.alphabet)
    no_division = Grammar(grammars.PREFIX.replace(" | /", ""))
    assert no_division.disagreement(recognizers.is_prefix) == "/aa"
    no_brackets = Grammar(grammars.INFIX.replace(" | ( <sum> )", ""))
    assert no_brackets.disagreement(recognizers.is_infix) == "(a)"
    assert Grammar("<s> = a").disagreement(lambda w: w in ("a", "é"), alphabet="aé") == "é"


@pytest.mark.parametrize(
    ("text", "recognizer", "length"),
    [
        (grammars.IDENTIFIER, lambda w: recognizers.is_identifier(w) and len(w) < 8, 8),
        (grammars.IDENTIFIER, lambda w: recognizers.is_identifier(w) and w != "ab01ba10", 8),
        (grammars.IDENTIFIER, lambda w: recognizers.is_identifier(w) and w[4:5] != "7", 5),
        (grammars.IDENTIFIER, lambda w: re.fullmatch(r"[A-Za-z_]\w*(\.\w\w)?", w), 4),
        (grammars.IDENTIFIER, lambda w: re.fullmatch(r"(?!.*\d_[A-Z])[A-Za-z_]\w*", w), 4),
        (
            grammars.PALINDROME,
            lambda w: re.fullmatch("[A-Za-z]*", w) and _two_letter_palindrome(w),
            5,
        ),
        (grammars.PALINDROME, lambda w: (w.isalpha() or not w) and w[:1] == w[-1:], 4),
        (grammars.INFIX, lambda w: recognizers.is_infix(w) and "*(" not in w, 5),
        (grammars.INFIX, lambda w: recognizers.is_infix(w.replace(")(", ")*(")), 6),
    ],
)
def test_faults_that_show_only_in_longer_strings(text, recognizer, length):
    grammar = Grammar(text)
    found = grammar.disagreement(recognizer)
    assert len(found) == length
    assert grammar.accepts(found) == found.in_grammar != bool(recognizer(found))


def test_grammars_that_differ_only_on_three_different_letters():
    letters = "\n<x> = a | ... | z"
    pairs = ["a a <x> | ... | z z <x>", "a <x> a | ... | z <x> z", "<x> a a | ... | <x> z z"]
    repeating = Grammar("<s> = " + " | ".join(pairs) + letters)
    assert Grammar("<s> = <x> <x> <x>" + letters).disagreement(repeating) == "abc"


def test_finding_the_empty_string_counts_as_finding_something():
    ambiguity = Grammar("<s> = ε | <s>").ambiguous_string()
    disagreement = Grammar("<s> = AB | A <s> B").disagreement(recognizers.is_anbn)
    for found in (ambiguity, disagreement):
        assert found and found == "" and repr(found).startswith("The empty string")


def test_only_the_ambiguous_standard_grammar_is_ambiguous():
    found = {text: Grammar(text).ambiguous_string(12) for text in grammars.STANDARD.values()}
    assert {text: word for text, word in found.items() if word} == {
        grammars.AMBIGUOUS_INFIX: "a+a+a"
    }


def test_the_dangling_else_among_keywords_and_names():
    grammar = Grammar(
        "<s> = <name> ; | if <s> | if <s> else <s>\n<name> = <x> | <name> <x>\n<x> = A | ... | Z"
    )
    assert grammar.ambiguous_string() is None
    assert grammar.ambiguous_string(max_length=20) == "ififA;elseA;"


def test_strings_are_counted_and_indexed_without_being_listed():
    identifiers = Grammar(grammars.IDENTIFIER).strings(8)
    assert identifiers.counts() == (0, *(53 * 63**n for n in range(8)))
    assert (identifiers[53], identifiers[-1]) == ("A0", "z" * 8)
    assert identifiers[52:54] == ["z", "A0"]
    assert "x_1" in identifiers and "1x" not in identifiers and "x" * 9 not in identifiers
    assert list(islice(Grammar(grammars.PALINDROME).strings(300), 3)) == ["", "A", "B"]
    assert Grammar(grammars.BALANCED).strings(12).counts()[::2] == (1, 1, 2, 5, 14, 42, 132)
    assert Grammar(grammars.ANBN).strings(300)[-1] == "A" * 150 + "B" * 150
    with pytest.raises(IndexError):
        Grammar(grammars.ANBN).strings(2)[2]


def test_a_very_long_alternative_does_not_overflow_the_stack():
    assert Grammar("<s> = " + "<t>" * 1500 + "\n<t> = a | ε").strings(1) == ["", "a"]


def test_refusals():
    grammar = Grammar(grammars.ANBN)
    with pytest.raises(InputError, match="IndexError on ''"):
        grammar.disagreement(lambda word: word[0] == "A")
    with pytest.raises(InputTypeError, match=r"Grammar\(\)"):
        grammar.disagreement(grammars.ANBN)
    with pytest.raises(InputError, match="at least 0"):
        grammar.strings(-1)
    with pytest.raises(LimitError):
        grammar.ambiguous_string(301)
    with pytest.raises(LimitError, match="max_length=6"):
        len(Grammar(grammars.PALINDROME).strings(8))
    with pytest.raises(LimitError, match="counts"):
        len(Grammar(grammars.PREFIX).strings(300))


BRACKETS = "S → ε | (S)S | [S]S"


def is_nested(word):
    while (shorter := word.replace("()", "").replace("[]", "")) != word:
        word = shorter
    return not word


@pytest.fixture
def few_steps(monkeypatch):
    monkeypatch.setattr(automaton, "MAX_STEPS", 3_000)


@pytest.mark.parametrize("rival", [is_nested, Grammar("S → ε | S(S) | S[S]")])
def test_the_length_that_a_refusal_offers_works(few_steps, rival):
    with pytest.raises(LimitError) as caught:
        Grammar(BRACKETS).disagreement(rival, 300, max_strings=500)
    offered = int(re.search(r"max_length=(\d+)", str(caught.value))[1])
    assert offered > 6 and Grammar(BRACKETS).disagreement(rival, offered, max_strings=500) is None


def test_a_search_that_cannot_finish_asks_little_but_still_finds_a_short_fault(few_steps):
    asked = []
    with pytest.raises(LimitError):
        Grammar(BRACKETS).disagreement(lambda word: asked.append(word) or is_nested(word), 300)
    assert len(asked) < 10_000
    found = Grammar(BRACKETS).disagreement(lambda word: is_nested(word) and len(word) < 6, 300)
    assert found == "((()))"


def test_membership_needs_no_search_that_could_be_refused(few_steps):
    palindromes = Grammar(grammars.PALINDROME).strings(20)
    assert "abcddcba" in palindromes and "abcdabcd" not in palindromes


@pytest.mark.parametrize("max_length", [5, 8, 20])
def test_a_list_that_would_fill_the_memory_is_refused(max_length):
    identifiers = Grammar(grammars.IDENTIFIER).strings(max_length)
    for job in (list, sorted, lambda words: words[:], lambda words: words[: 10**30]):
        with pytest.raises(LimitError, match=r"\[:20\]"):
            job(identifiers)
    assert identifiers[-2:] == ["z" * (max_length - 1) + last for last in "yz"]
    assert identifiers != ["A"] and identifiers[5:2] == []
    with pytest.raises(InputTypeError, match="whole number"):
        identifiers["a"]
