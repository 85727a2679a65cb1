"""Notes on a text that could be read in two ways: how it was read, and how to ask for the other."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from coursework.grammars.reader.parser import Parser
from coursework.grammars.reader.tokens import EMPTY_WORD, Token, is_word

_MASKS = {"name": "_", "quoted": '"', "bar": "|"}
# These match the `outline` of a right side.
_LIKE_EBNF = "|".join(
    [
        r"\{[^{}]*[^{}|\s][^{}]*\}|\[[^\[\]]*[^\[\]|\s][^\[\]]*\]",  # {a} and [a]
        r"\([^()|]*[^()|\s][^()|]*\|[^()]*[^()|\s]\s*\)",  # (a | b)
        r'(?:\w+|"+|\([^()]+\))[+*?](?=\s|$|\|)',  # a+
        r"(?<![^\s|])(?:#|//|\(\*|/\*)\s*[^\W_]{2}.*",  # a comment
        r'(?<![^\s|])[^\W_](?:-|\s*\.\.\s*)[^\W_](?![^\s|])|"{3}\s*\.\.\s*"{3}',  # a-z
    ]
)
_LIKE_AN_OPTION = r"(?<=[\w)] )\([_A-Z][\w ]*\)(?![+*?])|(?<![^\s|])\([_A-Z][\w ]*\)(?= [\w(\"])"


class Note(NamedTuple):
    """A message on how some characters were read: as terminals, or as part of the notation."""

    message: str
    as_terminals: str = ""
    as_notation: str = ""

    def applies(self, text: str, meant: set[str], terminals: set[str]) -> bool:
        """Return whether the note may explain the verdict on `text` of a grammar with `terminals`.

        `meant` holds the characters that the grammar's author meant as terminals, if known.
        """
        if self.as_terminals:
            return not meant.issuperset(self.as_terminals)
        signs = self.as_notation
        return (signs in text or signs in meant) and not terminals.issuperset(signs)


def how_to_ask(directive: str) -> str:
    """Return advice on the two ways to ask for `directive`, such as "ebnf" or "words"."""
    argument = {"words": "words=True", "characters": "words=False"}.get(directive)
    argument = argument or f'notation="{directive}"'
    return f"put %{directive} on a line above the rules, or pass {argument} to Grammar."


def outline(tokens: list[Token]) -> str:
    """Return the right side of the rule `tokens`, with names and quotations blanked out.

    >>> outline([Token("arrow", "=", 0, 1), Token("name", "<d>", 2, 5), Token("sign", "+", 5, 6)])
    ' ___+'
    """
    shape = ""
    for before, token in pairwise(tokens):
        masked = _MASKS.get(token.kind, "") * (token.end - token.start)
        shape += " " * (token.start - before.end) + (masked or token.text)
    return shape


def _typed_matches(parser: Parser, pattern: str) -> list[str]:
    """Return each distinct piece of the parser's text whose `outline` matches `pattern`."""
    pieces = (
        parser.source.plain[tokens[0].end :][found.start() : found.end()]
        for _, tokens in parser.text.rules
        for found in re.finditer(pattern, outline(tokens))
    )
    return list(dict.fromkeys(" ".join(piece.split()) for piece in pieces))


def on_terminals(parser: Parser, words_guessed: bool) -> Iterator[Note]:
    """Yield notes on what `parser` took for terminals, but may be names, words or ε.

    `words_guessed` says that the user did not choose between words and characters.
    """
    names = parser.text.names
    angled = [name[1:-1] for name in names if name[0] == "<"]
    capitals_are_names = all(name[0].isupper() for name in names) and any(
        text.islower() or not text.isalpha() for text in parser.unquoted
    )
    for text in parser.unquoted:
        if inside := [name for name in angled if name == text or (name.isupper() and name in text)]:
            message = f"The bare {inside[0]} was read as a terminal."
            yield Note(f"{message} For the rule, write <{inside[0]}>.", inside[0])
        elif text in ("∅", "⌀", "Ø", "Φ"):
            message = f"{text} was read as a terminal. For the empty string, write ε;"
            yield Note(f"{message} for no string at all, leave its alternative out.", text)
        elif capitals_are_names and (capital := re.search(_like(names), text)):
            yield Note(f"{capital[0]} has no rule, so it was read as a terminal.", capital[0])
    for text in (token.text for token in parser.text.tokens if token.kind in ("word", "sign")):
        if EMPTY_WORD.fullmatch(text) and text not in parser.spelled:
            message = f'{text} was read as the empty string. For the text itself, write "{text}".'
            yield Note(message, as_notation=text)
    word = next(filter(is_word, parser.spelled), None)
    if word and words_guessed and not parser.words:
        message = f"{word!r} was read letter by letter. For sentences of words,"
        yield Note(f"{message} {how_to_ask('words')}", as_notation=" ")


def _like(names: list[str]) -> str:
    """Return a pattern for what is spelled like `names`: capitals, or also words such as Det."""
    return "[A-Z]+(?![a-z]{2})" if all(map(str.isupper, names)) else "[A-Z][A-Za-z]*"


def on_notation(parser: Parser) -> Iterator[Note]:
    """Yield notes on the signs that would mean something else if `parser` had another notation."""
    for sign in parser.operators:
        notation = "EBNF" if parser.text.ebnf else "BNF"
        message = f"The rules were read as {notation}, in which that bare {sign} is not a terminal."
        advice = f"; for plain BNF, {how_to_ask('bnf')}" if parser.text.ebnf else "."
        yield Note(
            f'{message} For the character, write "{sign}" in quotes{advice}', as_notation=sign
        )
    pieces = [] if parser.text.ebnf else _typed_matches(parser, _LIKE_EBNF)
    ends = {tokens[-1].text for _, tokens in parser.text.rules}
    if parser.text.is_course_bnf and ends in ({";"}, {"."}):
        pieces.append(f"the {ends.pop()} that ends each rule")
    if signs := re.findall(r"[-()\[\]{}+*?#/.;]", re.sub(r"<[^<>]*>", "", "".join(pieces))):
        yield Note(
            "The rules were read as plain BNF, which takes as terminals the signs in "
            f"{' and '.join(pieces[:2])}. To read them as EBNF, {how_to_ask('ebnf')}",
            "".join(signs),
        )
    # A linguist's grammar has words, and none of a programming language's signs.
    if any(map(is_word, parser.spelled)) and set(parser.unquoted) & set("(+/=;,") == {"("}:
        for typed in _typed_matches(parser, _LIKE_AN_OPTION):
            message = f"The brackets of {typed} were read as terminals. For an optional part,"
            yield Note(f"{message} write [{typed[1:-1]}] and {how_to_ask('ebnf')}", "()")
