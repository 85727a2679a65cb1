"""Grammar text, as the slides print it and as people mistype it."""

import string
import warnings

import pytest

from coursework import grammars
from coursework.grammars import Grammar, GrammarWarning
from coursework.support import InputTypeError, LimitError, TextError

SLIDES = {
    "identifier": (
        [
            "< identifier > = < letter > | < identifier > < digit >",
            "< letter > =a|b|. . . |z|A|B|. . . |Z|_",
            "< digit > =0|1|. . . |9",
        ],
        ["q", "_", "Z42"],
        ["", "ab", "4"],
    ),
    "palindrome": (
        [
            "<pal > = empty string | < ch > | a <pal > a |. . . | z <pal> z",
            "| A < pal > A |. . . | Z < pal > Z",
            "< ch > = a | b |. . . | z | A | B |. . . | Z",
        ],
        ["", "RADAR", "mQQm"],
        ["Aa", "ab", "1"],
    ),
    "anbn": (["< legal word > = empty string | A < legal word > B"], ["", "AABB"], ["ABAB"]),
    "prefix": (
        [
            "< prefix > = <identifier> | < operator > < prefix 1> < prefix 2 >",
            "< operator > = + | - | * | /",
            "< identifier > = A | B |. . . | Z",
        ],
        ["+A*BC", "–MN"],
        ["+A", "+ab", "A+B"],
    ),
}


@pytest.mark.parametrize("heading", ["", "Grammar: ", "\ufeff\n  Grammar\n"])
@pytest.mark.parametrize("joint", ["\n", " ", "\r\n", "\n\n\t", "\u00a0"])
@pytest.mark.parametrize("name", SLIDES)
def test_the_slides_grammars_work_as_pasted(name, joint, heading):
    lines, members, others = SLIDES[name]
    grammar = Grammar(heading + joint.join(lines) + joint)
    assert grammar == Grammar("\n".join(lines))
    assert all(word in grammar.strings(5) for word in members if "–" not in word)
    assert not any(word in grammar.strings(5) for word in others)


@pytest.mark.parametrize("name", SLIDES)
def test_the_slides_grammars_accept_their_languages(name):
    lines, members, others = SLIDES[name]
    grammar = Grammar("\n".join(lines))
    assert all(map(grammar.accepts, members))
    assert not any(map(grammar.accepts, others))


@pytest.mark.parametrize(
    ("text", "strings"),
    [
        *[(f"<s> {sign} a | ε", ["", "a"]) for sign in ["=", "::=", "->", "→", "–>"]],
        *[(f"<s> = 0 | {dots} | 3", list("0123")) for dots in ["...", ". . .", "…"]],
        ("<s> = a | b | ... | z", list(string.ascii_lowercase)),
        ("<s> = aA | ... | cC", ["aA", "bB", "cC"]),
        ("""<s> = "|" | "<" | " " | '"' | “if x” | "" """, ["", " ", '"', "<", "|", "if x"]),
        ("<s> = Empty  String | a b", ["", "ab"]),
        ("<s> = a |\n b\n | c\n<s> = d | a", list("abcd")),
        ("<s> = <t1> <t 2> <t_3>\n<t> = a\n<t 2> = b", ["aba"]),
        ("<s> = <x> = <x>\n<x> = a", ["a=a"]),
        ("<s> = (<x> -> <x>)\n<x> = a", ["(a->a)"]),
        ("<s> = a × b | a − b", ["a*b", "a-b"]),
    ],
)
def test_notation(text, strings):
    grammar = Grammar(text)
    assert list(grammar.strings(6)) == strings
    assert Grammar(repr(grammar)).rules == grammar.rules


@pytest.mark.parametrize(
    ("text", "cause", "place"),
    [
        ("", "starts with a name", ""),
        ("-> aSb", "starts with a name", "->"),
        ("<word> = A <wrod> B", "<wrod> is undefined.*Did you mean <word>", "<wrod>"),
        ("<s> = <letter>", "Add a rule", "<letter>"),
        ("<s> = a <s b", "starts no name", "<s b"),
        ('<s> = "a', "never closed", '"a'),
        ("<s> = a | | b", "write empty string", "| |"),
        ("<s> =", "write empty string", "="),
        ("<s> = a\nt = b", "neither starts a rule", "t ="),
        ("<s> = a <s> = b", "start a new line", "= b"),
        ("<s> = a | ...", "both of its ends", "..."),
        ("<s> = a ... z", "bar on each side", "..."),
        ("<s> = z | ... | a", "join no range", "..."),
        ("<s> = A | ... | z", "join no range", "..."),
        ("<s> = 1 | ... | 10", "join no range", "..."),
        ("<s> = a | ... | ... | z", "bar on each side", "... | z"),
        ("<s> = 0 | 2 | ... | 8", "one at a time", "..."),
    ],
)
def test_errors_name_the_cause_and_point_at_it(text, cause, place):
    with pytest.raises(TextError, match=cause) as caught:
        Grammar(text)
    assert text[caught.value.position :].startswith(place)


def test_useless_symbols_warn():
    text = "<s> = a | <loop>\n<loop> = b <loop>\n<spare> = c"
    with pytest.warns(GrammarWarning) as caught:
        grammar = Grammar(text)
    messages = tuple(str(warning.message) for warning in caught)
    assert [message.split(":")[0] for message in messages] == [
        "<loop> is unproductive",
        "<spare> is unreachable",
    ]
    assert grammar.strings() == ["a"]
    with warnings.catch_warnings(action="error"):
        assert Grammar(text, warn=False).warnings == messages


@pytest.mark.parametrize("text", grammars.STANDARD.values())
def test_standard_grammars_are_clean_and_read_back(text):
    grammar = Grammar(text)
    assert grammar.warnings == ()
    assert Grammar(repr(grammar)).rules == grammar.rules


def test_refusals():
    with pytest.raises(InputTypeError):
        Grammar(["<s> = a"])
    with pytest.raises(LimitError, match="characters"):
        Grammar("<s> = " + "a" * 5_000)
    with pytest.raises(LimitError, match="alternatives"):
        Grammar("<s> = " + " | ".join(f"{n}a | ... | {n}z" for n in range(100)))


def test_other_books_signs_can_still_be_meant_as_terminals():
    grammar = Grammar('<s> = "λ" | λx | "empty" | > | <t>\n<t> =>=')
    assert grammar.strings() == [">", "λ", ">=", "λx", "empty"]
    assert Grammar(repr(grammar)) == grammar
