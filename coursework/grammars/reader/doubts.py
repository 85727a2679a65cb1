"""Where a text could be read in two ways: which way it was read, and how to ask for the other."""

import re
from collections.abc import Iterator
from itertools import pairwise

from coursework.grammars.analysis import terminals_of
from coursework.grammars.reader.notations import COURSE, EBNF
from coursework.grammars.reader.parser import Doubt, Parser, read_as_text
from coursework.grammars.reader.tokens import SURE_ARROW, Token, is_word
from coursework.grammars.writer import distance

EMPTY_SETS = frozenset("∅⌀ØΦ")

_MASKS = {"name": "_", "quoted": '"', "bar": "|"}
# These match the shape of a right side.
_LIKE_EBNF = (
    r"\{[^{}]*[^{}|\s][^{}]*\}|\[[^\[\]]*[^\[\]|\s][^\[\]]*\]",  # {a} and [a]
    r"\([^()|]*[^()|\s][^()|]*\|[^()]*[^()|\s]\s*\)",  # (a | b)
    r'(?:\w+|"+|\([^()]+\))[+*?](?=\s|$|\|)',  # a+
    r"(?<![^\s|])(?:#|//|\(\*|/\*)\s*[^\W_]{2}.*",  # a comment
    r'(?<![^\s|])(?P<low>\w)(?:-|\s*\.\.\s*)(?P<high>\w)(?![^\s|])|"{3}\s*\.\.\s*"{3}',  # a-z
)
_LIKE_AN_ASIDE = r"[^|\s] +(\(\d+\)|\([a-z]+(?: [a-z]{2,})+\))(?=$| {2,}\|)"
_LIKE_AN_OPTION = r"(?<=[\w)] )\([_A-Z][\w ]*\)(?![+*?])|(?<![^\s|])\([_A-Z][\w ]*\)(?= [\w(])"


def asking(directive: str) -> str:
    """The two ways to ask for a reading. Only the first is open to the answer to an exercise."""
    argument = {"words": "words=True", "characters": "words=False"}.get(directive)
    argument = argument or f'notation="{directive}"'
    return f"put %{directive} on a line above the rules, or pass {argument} to Grammar."


def _shape(tokens: list[Token]) -> str:
    """What follows a rule's arrow, with each name all underscores and each quotation all quotes.

    >>> _shape([Token("arrow", "=", 0, 1), Token("name", "<d>", 2, 5), Token("sign", "+", 5, 6)])
    ' ___+'
    """
    shape = ""
    for before, token in pairwise(tokens):
        masked = _MASKS.get(token.kind, "") * (token.end - token.start)
        shape += " " * (token.start - before.end) + (masked or token.text)
    return shape


def _found(parser: Parser, *patterns: str) -> Iterator[tuple[str, str, re.Match[str]]]:
    """Each match in a rule's shape, after the rule's name and what was typed there."""
    for name, tokens in parser.text.rules:
        typed, shape = parser.source.plain[tokens[0].end : tokens[-1].end], _shape(tokens)
        for pattern in patterns:
            for found in re.finditer(pattern, shape):
                yield name, " ".join(typed[found.start() : found.end()].split()), found


def about_terminals(parser: Parser, words_guessed: bool) -> Iterator[Doubt]:
    """Doubts about terminals that look like names, the empty set, words or an optional part."""
    unquoted = dict.fromkeys(parser.unquoted)
    capitals_are_names = all(name[0].isupper() for name in parser.text.names) and any(
        text.islower() or not text.isalpha() for text in unquoted
    )
    angled = [name[1:-1] for name in parser.text.names if name[0] == "<"]
    for text in unquoted:
        if inside := [name for name in angled if name == text or (name.isupper() and name in text)]:
            message = f"The bare {inside[0]} was read as a terminal."
            yield Doubt(f"{message} For the rule, write <{inside[0]}>.", inside[0])
        elif text in EMPTY_SETS:
            message = f"{text} was read as a terminal. For the empty string, write ε;"
            yield Doubt(f"{message} for no string at all, leave its alternative out.", text)
        elif capitals_are_names and (capital := _capital(text, parser.text.names)):
            yield Doubt(f"{capital} has no rule, so it was read as a terminal.", capital)
    word = next(filter(is_word, parser.spelled), None)
    if word and words_guessed and not parser.words:
        message = f"{word!r} was read letter by letter. For sentences of words, {asking('words')}"
        yield Doubt(message, as_operators=" ")


def _capital(text: str, names: list[str]) -> str:
    """The part of a terminal that is spelled as the names are."""
    if text.istitle() and not text.isupper():
        return text if any(name.istitle() and len(name) > 1 for name in names) else ""
    return text if text.isupper() else "".join(re.findall("[A-Z]", text)[:1])


def about_notation(parser: Parser) -> Iterator[Doubt]:
    """Doubts that arise only when the notation had to be guessed."""
    if parser.notation is not EBNF:
        yield from _stray_text(parser)
        yield from _like_ebnf(parser)
        yield from _rare_habits(parser)
    for sign in dict.fromkeys(parser.operators if parser.notation is EBNF else ()):
        message = (
            f"The rules were read as EBNF, in which a bare {sign} is not a terminal. "
            f'For the character, write "{sign}" in quotes; for plain BNF, {asking("bnf")}'
        )
        yield Doubt(message, as_operators=sign)


def _stray_text(parser: Parser) -> Iterator[Doubt]:
    """Terminals that may be another rule, or a note in the margin."""
    for name, arrow, _ in _found(parser, SURE_ARROW):
        advice = "A rule starts on a new line, with only its name before the arrow."
        yield Doubt(f"The {arrow} in the rule for {name} was read as text. {advice}", arrow)
    for *_, aside in _found(parser, _LIKE_AN_ASIDE):
        advice = "Put a remark on a line of its own, after a #."
        yield Doubt(f"{aside[1]} was read as terminals. {advice}", aside[1])


def _like_ebnf(parser: Parser) -> Iterator[Doubt]:
    """One doubt for all that would mean something else in EBNF."""
    pieces = [
        typed
        for _, typed, found in _found(parser, *_LIKE_EBNF)
        if not found.lastgroup or distance((found["low"],), (found["high"],))
    ]
    pieces = list(dict.fromkeys(pieces))
    kept = [f"the signs in {' and '.join(pieces[:2])}"] if pieces else []
    signs = "".join(re.findall(r"[-()\[\]{}+*?#/.]", re.sub(r"<[^<>]*>", "", "".join(pieces))))
    ends = {tokens[-1].text for _, tokens in parser.text.rules}
    if parser.notation is COURSE and ends in ({";"}, {"."}):
        signs += ends.pop()
        kept.append(f"the {signs[-1]} that ends each rule")
    if kept:
        yield Doubt(
            f"The rules were read as plain BNF, which takes as terminals {', and '.join(kept)}. "
            f"To read them as EBNF, {asking('ebnf')}",
            signs,
        )


def _rare_habits(parser: Parser) -> Iterator[Doubt]:
    """Some books write a context before the arrow, / for |, e for ε, or (Det) for an option."""
    for name in parser.rules:
        if re.fullmatch("[a-z][A-Z][a-z]?", name):
            advice = "A context-free rule has one symbol before its arrow."
            yield Doubt(f"{name} was read as one name. {advice}", name)
    terminals = set(terminals_of(parser.rules))
    bodies = [body for alternatives in parser.rules.values() for body in alternatives]
    if "/" in terminals and len(bodies) == len(parser.rules):
        yield Doubt("/ was read as a terminal. Between alternatives, write |.", "/")
    if ("e",) in bodies and () not in bodies and not {"d", "f", "E"} & terminals:
        yield read_as_text("e")
    # A linguist's grammar has words, and none of a programming language's signs.
    if any(map(is_word, parser.spelled)) and terminals.isdisjoint("+/=;,"):
        for _, typed, _ in _found(parser, _LIKE_AN_OPTION):
            message = f"The brackets of {typed} were read as terminals. For an optional part,"
            yield Doubt(f"{message} write [{typed[1:-1]}] and {asking('ebnf')}", "()")
