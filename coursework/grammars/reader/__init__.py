"""The one reader, which turns every notation into the same rules, and guesses which it is."""

import re
from typing import NamedTuple

from coursework.grammars.analysis import WrittenRules, terminals_of
from coursework.grammars.reader import doubts
from coursework.grammars.reader.notations import COURSE, EBNF, TEXTBOOK
from coursework.grammars.reader.parser import Doubt, Parser
from coursework.grammars.reader.tokens import GrammarText, Token, Tokenizer, is_word
from coursework.support import InputError, TextError

NOTATIONS = ("bnf", "ebnf")


class Reading(NamedTuple):
    """The rules that a text defines, and how it was read."""

    rules: WrittenRules
    notation: str
    words: bool  # whether the terminals are words
    doubts: tuple[Doubt, ...]  # where another reading was plausible
    excepted: frozenset[str]  # names whose characters were copied into an exception, A - B


def read(text: str, notation: str | None = None, words: bool | None = None) -> Reading:
    """The reading of a text. What the arguments leave open, its directives or its style decide.

    >>> read("S → aSb | ε").rules
    {'S': (('a', 'S', 'b'), ())}
    """
    source = GrammarText(text)
    notation = notation or next((name for name in NOTATIONS if name in source.directives), None)
    if words is None and source.directives.keys() & {"words", "characters"}:
        words = "words" in source.directives
    if notation:
        parser = _parser(source, notation, bool(words)).parse()
    else:
        parser = _likeliest(source, bool(words))
    if words is None and _has_words(parser):
        parser = Parser(parser.text, words=True).parse()
    found = [*parser.doubts, *doubts.about_terminals(parser, words_guessed=words is None)]
    if notation is None:
        found += doubts.about_notation(parser)
        notation = parser.notation.name if parser.operators else "bnf"  # as NLTK's rules are
    distinct = tuple(dict.fromkeys(found))
    return Reading(parser.rules, notation, parser.words, distinct, frozenset(parser.excepted))


def _parser(source: GrammarText, notation: str, words: bool) -> Parser:
    bnf = COURSE if source.angled else TEXTBOOK
    return Parser(Tokenizer(source, EBNF if notation == "ebnf" else bnf), words)


def _likeliest(source: GrammarText, words: bool) -> Parser:
    """The text as EBNF if it leaves no doubt, and otherwise as BNF."""
    ebnf, mistake = None, None
    try:
        ebnf = _parser(source, "ebnf", words)
        if _is_surely_ebnf(ebnf.parse()):
            return ebnf
    except InputError as error:
        if not source.angled and (ebnf is None or ebnf.needless):
            raise
        ebnf, mistake = None, error
    try:
        return _parser(source, "bnf", words).parse()
    except TextError as error:
        if isinstance(mistake, TextError) and mistake.position > error.position:
            raise mistake from None  # the reading that got further is the likelier
        if not (ebnf and ebnf.operators):
            raise
        if ebnf.needless and not ebnf.unquoted:
            return ebnf
        message = f"{error.message} If this is EBNF, {doubts.asking('ebnf')}"
        raise TextError(message, error.text, error.position) from None


def _is_surely_ebnf(ebnf: Parser) -> bool:
    """With bare names, quoting terminals settles it. With <names>, BNF has the first claim."""
    if ebnf.needless and not ebnf.source.angled:
        return True
    if ebnf.has_loose_operators or not all(map(str.isalnum, ebnf.unquoted)):
        return False
    if not (ebnf.source.angled and ebnf.needless):
        return ebnf.has_classes and not ebnf.source.angled
    shape = "".join('"' if token.kind == "quoted" else token.text[0] for token in ebnf.tokens)
    if ebnf.unquoted:  # only a quoted choice will do, such as ("+" | "-")
        return bool(re.search(r'[({]"(\|")+[)}]|\["(\|")*\]', shape))
    # Someone who quotes only keywords may mean { and } for themselves.
    quotes_all = min(map(len, ebnf.needless)) == 1 or re.search(r'[(\[{]"|"[)\]}*+?]', shape)
    return bool(quotes_all and (ebnf.operators or ebnf.text.has_comments))


def _has_words(parser: Parser) -> bool:
    """Whether some terminals are words, and the rules do not spell things out themselves."""
    if parser.notation is COURSE or not any(map(is_word, parser.spelled)):
        return False
    terminals = set(terminals_of(parser.rules))
    has_spaces = any(text.isspace() and text[0] in terminals for text in parser.spelled)
    if has_spaces or any(_is_glued(parser, token) for token in parser.tokens):
        return False
    if any(sum(map(_is_keyword, tokens)) > 1 for tokens in parser.alternatives):
        return True
    has_ranges = "-" in parser.operators or {"dots", "class"} & {t.kind for t in parser.tokens}
    return not (has_ranges or terminals >= set("0123456789"))


def _is_glued(parser: Parser, token: Token) -> bool:
    """Whether a name touches letters, as in aSb. Sam may yet be a word."""
    pieces = parser.pieces(token)
    only_names = set(pieces) <= set(parser.text.names)
    return len(pieces) > 1 and not only_names and not token.text.istitle()


def _is_keyword(token: Token) -> bool:
    text = token.text.strip("\"'")
    return token.kind in ("word", "quoted") and text.isalpha() and is_word(text)
