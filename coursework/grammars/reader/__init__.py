"""The reader: grammar text in, in any notation, and rules out.

`tokens` cuts the text up and `parser` builds the rules. This module chooses between BNF and EBNF,
and between characters and words, and `notes` tells the user where another choice was plausible.
"""

import re
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from coursework.grammars.analysis import WrittenRules
from coursework.grammars.reader import notes
from coursework.grammars.reader.parser import Parser
from coursework.grammars.reader.tokens import GrammarText, Token, Tokenizer, is_word
from coursework.support import InputError

NOTATIONS = ("bnf", "ebnf")
# In the outline of a rule, the signs of E+E, E + E, E - E, ( E ) and [ ] look like terminals.
_LIKE_TERMINALS = r"_[+*?]_| [+*?]|_ +-|\([^()|]*\)(?![+*?])|[\[{] *[\]}]"


class Reading(NamedTuple):
    """The rules that a text defines, and how it was read."""

    rules: WrittenRules
    notation: str
    words: bool  # whether the terminals are words
    notes: tuple[notes.Note, ...]
    excepted: frozenset[str]  # names whose characters were copied into an exception, A - B


def read(text: str, notation: str | None = None, words: bool | None = None) -> Reading:
    """Read the grammar `text`. Its directives or style decide a `notation` or `words` of None.

    >>> read("S → aSb | ε").rules
    {'S': (('a', 'S', 'b'), ())}
    """
    source = GrammarText(text)
    notation = notation or next((name for name in NOTATIONS if name in source.directives), None)
    if words is None and source.directives.keys() & {"words", "characters"}:
        words = "words" in source.directives
    ebnf = notation == "ebnf" if notation else _is_ebnf(source)
    parser = Parser(Tokenizer(source, ebnf), bool(words))
    if words is None and _has_words(parser):
        parser = Parser(parser.text, words=True)
    found = list(notes.on_terminals(parser, words_guessed=words is None))
    if notation is None:
        found += notes.on_notation(parser)
        notation = "ebnf" if ebnf and parser.operators else "bnf"  # as NLTK's rules are
    distinct = tuple(dict.fromkeys(found))
    return Reading(parser.rules, notation, parser.words, distinct, frozenset(parser.excepted))


def _is_ebnf(source: GrammarText) -> bool:
    """Return whether `source` shows that it is EBNF, by its quoted terminals or its classes."""
    if not source.angled and Tokenizer(source, ebnf=True).quoted_by_choice:
        return True
    with suppress(InputError):
        parser = Parser(Tokenizer(source, ebnf=True), words=False)
        shape = "\n".join(notes.outline(tokens) for _, tokens in parser.text.rules)
        if re.search(_LIKE_TERMINALS, shape) or not all(map(str.isalnum, parser.unquoted)):
            return False
        if not source.angled:
            return any(map(_is_sure_class, parser.text.tokens))
        if parser.unquoted:  # only a quoted choice will do, such as ("+" | "-")
            return bool(re.search(r'[({] *"+( *\| *"+)+ *[)}]|\[ *"+( *\| *"+)* *\]', shape))
        # Someone who quotes only keywords may mean { and } for themselves.
        quoted = parser.text.quoted_by_choice - {"\\"}
        touches_operator = re.search(r'[(\[{] *"|" *[)\]}*+?]', shape)
        return any(len(text) == 1 or touches_operator for text in quoted)
    return False


def _is_sure_class(token: Token) -> bool:
    """Return whether `token` is like [0-9], [^a] or #x20, which make little sense as terminals."""
    return token.kind in ("class", "code") and bool(re.search(r"\w-\w|^\[\^|^#x..", token.text))


def _has_words(parser: Parser) -> bool:
    """Return whether `parser` found words for terminals, in rules that do not spell things out."""
    tokens = parser.text.tokens
    if parser.text.is_course_bnf or not any(map(is_word, parser.spelled)):
        return False
    if any(map(str.isspace, parser.spelled)) or any(_is_glued(parser, token) for token in tokens):
        return False
    alternatives = (group for _, group in groupby(tokens, lambda token: token.opens))
    if any(sum(map(_is_keyword, alternative)) > 1 for alternative in alternatives):
        return True
    has_ranges = "-" in parser.operators or {"dots", "class"} & {token.kind for token in tokens}
    return not (has_ranges or set("".join(parser.spelled)) >= set("0123456789"))


def _is_glued(parser: Parser, token: Token) -> bool:
    """Return whether `token` holds a name that touches letters, as aSb does, but not Sam."""
    pieces = parser.pieces(token)
    only_names = set(pieces) <= set(parser.text.names)
    return len(pieces) > 1 and not only_names and not token.text.istitle()


def _is_keyword(token: Token) -> bool:
    """Return whether `token`, quoted or not, is all letters and looks like a word, such as "if"."""
    text = token.text.strip("\"'")
    return token.kind in ("word", "quoted") and text.isalpha() and is_word(text)
