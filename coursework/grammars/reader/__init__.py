"""The one reader, which turns every notation into the same rules."""

from dataclasses import dataclass

from coursework.grammars.analysis import WrittenRules
from coursework.grammars.reader import doubts
from coursework.grammars.reader.bnf import BnfReader, needlessly_quoted
from coursework.grammars.reader.ebnf import EbnfReader
from coursework.grammars.reader.tokens import GrammarText
from coursework.support import InputError, TextError

READERS = {"bnf": BnfReader, "ebnf": EbnfReader}


@dataclass(frozen=True)
class Reading:
    """The rules that a text defines, and how it was read."""

    rules: WrittenRules
    notation: str
    words: bool  # whether the terminals are words
    doubts: tuple[doubts.Doubt, ...]  # where another reading was plausible
    excepted: frozenset[str]  # names whose characters were copied into an exception, A - B


def read(text: str, notation: str | None = None, words: bool | None = None) -> Reading:
    """The reading of a text. What the arguments leave open, its directives or its style decide.

    >>> read("S → aSb | ε").rules
    {'S': (('a', 'S', 'b'), ())}
    """
    source = GrammarText(text)
    notation = notation or next((name for name in READERS if name in source.directives), None)
    if words is None and source.directives.keys() & {"words", "characters"}:
        words = "words" in source.directives
    reader = READERS[notation](source, bool(words)) if notation else _likeliest(source, bool(words))
    if words is None and reader.has_words():
        reader = type(reader)(source, words=True)
    elif words is None and reader.terminal_words:
        reader.doubts.append(doubts.read_as_letters(reader.terminal_words[0]))
    if notation is None:
        reader.doubts += reader.doubts_on_notation()
    found = tuple(dict.fromkeys(reader.doubts))
    # Quoted terminals alone, as in NLTK, are read by EBNF's reader but do not make a text EBNF.
    notation = notation or (
        "ebnf" if isinstance(reader, EbnfReader) and reader.operators else "bnf"
    )
    return Reading(reader.rules, notation, reader.words, found, frozenset(reader.excepted))


def _likeliest(source: GrammarText, words: bool) -> BnfReader:
    """The text as EBNF if it leaves no doubt, and otherwise as BNF."""
    try:
        ebnf = EbnfReader(source, words)
    except InputError as error:
        return _not_ebnf(source, words, error)
    if ebnf.leaves_no_doubt():
        return ebnf
    try:
        return BnfReader(source, words)
    except TextError as error:
        if not ebnf.operators:
            raise
        if ebnf.quoted and not ebnf.unquoted:
            return ebnf
        message = f"{error.message} If this is EBNF, {doubts.asking('ebnf')}"
        raise TextError(message, error.text, error.position) from None


def _not_ebnf(source: GrammarText, words: bool, mistake: InputError) -> BnfReader:
    """The reading of a text that fails as EBNF, unless EBNF is what it was meant to be."""
    if not source.angled and needlessly_quoted(source.rules(ebnf=True)):
        raise mistake
    try:
        return BnfReader(source, words)
    except TextError as error:
        got_further = isinstance(mistake, TextError) and mistake.position > error.position
        raise (mistake if got_further else error) from None
