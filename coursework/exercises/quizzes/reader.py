"""Typed answers read for what they mean, so that 2,057 is 2057 and 26/2 is 13."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational

from coursework import expressions
from coursework.support import (
    CourseworkError,
    InputError,
    InputTypeError,
    normalise,
    quoted,
    require_text,
)

MAX_ANSWER_LENGTH = 1_000
_GROUPED_DIGITS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:(?:, ?|[ _])\d{3})+(?![\d,])")
_SEPARATOR = re.compile(r"\s*(?:,|;|->|→|\n)\s*")
_LISTING_COMMA = re.compile(r"(?<!\d),|,(?!\d)")
_BETWEEN_NUMBERS = re.compile(r"(?<=\d)(?:-|,? and )(?=\d)")
_ARTICLE = re.compile(r"^(?:an?|the) (?=\w)")
_YES_OR_NO = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}
_NAMES_OF_NOTHING = ("empty string", "the empty string", "ε")


@dataclass(frozen=True)
class Reader:
    """Reads answers of the same kind as a key. Two answers agree when their meanings are equal.

    >>> Reader(2057).meaning("2,057") == Reader(2057).meaning("4114/2")
    True
    """

    key: object
    notation: str | None = None  # of a key that is an expression
    exact: bool = False  # whether letter case and spaces count in words

    @property
    def wanted(self) -> str:
        """Return words for the kind of answer to ask the student for."""
        if self.notation:
            return f"an expression in {self.notation}"
        if isinstance(self.key, bool):
            return "yes or no"
        if isinstance(self.key, Rational):
            return "a number"
        if isinstance(self.key, str):
            return "a string" if self.exact else "a word or phrase"
        order = "any order" if isinstance(self.key, Set) else "order"
        return f"the items in {order}, with commas between them"

    @property
    def leeway(self) -> str:
        """Return words on how an answer may differ from the key, for a student who compares by
        eye.
        """
        if self.notation:
            return "Spaces and needless brackets do not matter."
        if isinstance(self.key, bool) or self.exact:
            return "Yours must be the same."
        if isinstance(self.key, Rational):
            return "Yours must have the same value."
        if isinstance(self.key, str):
            return "Capitals do not matter."
        order = "any order" if isinstance(self.key, Set) else "the same order"
        return f"Yours must have the same items, in {order}."

    def meaning(self, answer: object) -> object:
        """Return `answer` in one standard form. Raise a CourseworkError if it is of another
        kind.
        """
        if self.notation:
            return expressions.parse(self._text_in_notation(answer), self.notation)
        if isinstance(self.key, bool):
            return _truth(answer)
        if isinstance(self.key, Rational):
            return _number(answer)
        if isinstance(self.key, str):
            return self._words(answer)
        return self._items(answer)

    def is_key(self, meaning: object) -> bool:
        """Return whether an answer with this `meaning` is right. An expression may be in either
        case.
        """
        right = self.meaning(self.key)
        if self.notation and not self.exact:
            return self._text_in_notation(meaning).lower() == self._text_in_notation(right).lower()
        return meaning == right

    def written(self) -> str:
        """Return the key, as a student might type it."""
        if self.notation:
            return self._text_in_notation(self.meaning(self.key))
        if isinstance(self.key, bool):
            return "yes" if self.key else "no"
        if isinstance(self.key, int):
            return f"{self.key:,}"
        if isinstance(self.key, Rational | str):
            return str(self.key) or "the empty string"
        return ", ".join(str(item) or '""' for item in self._key_items()) or "[]"

    def _text_in_notation(self, answer: object) -> str:
        """Return `answer`, an expression or its text, as text to parse in the quiz's notation."""
        if isinstance(answer, expressions.Expression):
            return str(getattr(answer, str(self.notation))())
        text = _unquoted(_text(answer))
        return text if self.notation == "infix" else _LISTING_COMMA.sub(" ", text)

    def _words(self, answer: object) -> str:
        """Return `answer` as text to compare. Unless `exact`, drop its case, hyphens, article and
        full stop.
        """
        text = _unquoted(_text(answer))
        if text.lower() in _NAMES_OF_NOTHING:
            return ""
        if self.exact:
            return text
        words = re.sub(r"(?<=\w)-(?=\w)", " ", text.casefold()).split()
        return _ARTICLE.sub("", _unquoted(" ".join(words).removesuffix(".")))

    def _key_items(self) -> list[object]:
        """Return the key's items as a list, sorted for a set. Refuse any but all numbers or all
        strings.
        """
        is_collection = isinstance(self.key, Sequence | Set)
        items = list(self.key) if isinstance(self.key, Sequence | Set) else []
        are_words = all(isinstance(item, str) for item in items)
        if not (is_collection and (are_words or all(isinstance(item, Rational) for item in items))):
            raise InputTypeError(
                "A typed key is an int, a Fraction, a bool, a string, an expression with its "
                f"notation, or a sequence or set of numbers or of strings, not {quoted(self.key)}."
            )
        return sorted(items) if isinstance(self.key, Set) else items

    def _items(self, answer: object) -> object:
        """Return the meaning of each item of `answer`: in a frozenset if the key is a set, or else
        a tuple.
        """
        key_items = self._key_items()
        if isinstance(answer, str) or not isinstance(answer, Iterable):
            answer = _pieces(_text(answer), key_items)
        elif isinstance(answer, Mapping) or not hasattr(answer, "__len__"):
            raise InputTypeError(f"{quoted(answer)} is not a list of items.")
        elif isinstance(answer, Set) and not isinstance(self.key, Set):
            raise InputTypeError("A set has no order, and here the order matters.")
        item_reader = Reader(key_items[0] if key_items else "", exact=self.exact)
        meanings = map(item_reader.meaning, answer)
        return frozenset(meanings) if isinstance(self.key, Set) else tuple(meanings)


def _text(answer: object) -> str:
    """Return `answer`, a string or an exact number, as plain trimmed text. Refuse any other
    type."""
    if isinstance(answer, Rational):
        answer = quoted(answer) if isinstance(answer, int) else str(answer)
    if not isinstance(answer, str):
        raise InputTypeError(f"Give the answer as text, in quotes, and not as {quoted(answer)}.")
    return normalise(require_text(answer, "The answer", limit=MAX_ANSWER_LENGTH)).strip()


def _unquoted(text: str) -> str:
    """Return `text` without the pair of quotes or backticks around it, if it has one."""
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\"`"
    return text[1:-1] if is_quoted else text


def _truth(answer: object) -> bool:
    """Return True or False for an `answer` such as "yes" or "false", or raise an error."""
    word = (
        _unquoted(_text(answer if isinstance(answer, str) else quoted(answer)))
        .lower()
        .removesuffix(".")
    )
    if word not in _YES_OR_NO:
        raise InputError(f"{quoted(answer)} is neither yes nor no.")
    return _YES_OR_NO[word]


def _number(answer: object) -> Fraction:
    """Return `answer`, a number or text such as "2,057" or "26/2", as a `Fraction`, or raise an
    error.
    """
    if isinstance(answer, Rational) and not isinstance(answer, bool):
        return Fraction(int(answer.numerator), int(answer.denominator))
    if isinstance(answer, float) and math.isfinite(answer):
        # Python has already rounded a 1/3 that was typed without quotes.
        simple = Fraction(answer).limit_denominator()
        return simple if float(simple) == answer else Fraction(answer)
    if isinstance(answer, str):
        text = _unquoted(_text(answer))
        text = _GROUPED_DIGITS.sub(lambda found: re.sub(r"\D", "", found[0]), text)
        if re.search(r"\d,\d", text):
            raise InputError(
                f"The comma in {quoted(answer)} is unclear: write thousands as in 2,500, "
                "and a decimal as in 2.5."
            )
        with suppress(CourseworkError):  # the parser's advice is about algebra
            expression = expressions.parse(text.removeprefix("+").removesuffix("."))
            # With powers, "2 ^ 3 ^ 2" would answer the question of what it equals.
            if all(node.symbol != "^" for node in expression.nodes()):
                return Fraction(expression.evaluate())
    raise InputError(f"{quoted(answer)} is not a number: write one in digits, with nothing else.")


def _pieces(text: str, key_items: list[object]) -> list[str]:
    """Split a `text` like "1, 3" or "[1 3]" into items. "13" is split too, if each of `key_items`
    is one character.
    """
    spelt = [str(item) for item in key_items]
    outer = text[:1] + text[-1:]
    if outer in ("()", "[]", "{}") and not any(item.startswith(outer[0]) for item in spelt):
        text = text[1:-1].strip()
    if not text:
        return []
    if all(item.isdigit() for item in spelt):
        text = _BETWEEN_NUMBERS.sub(",", text)
    pieces = _SEPARATOR.split(text.removesuffix(","))
    if not any(" " in item for item in spelt):
        pieces = [word for piece in pieces for word in piece.split() or [""]]
    if len(pieces) == 1 and len(spelt) > 1 and all(len(item) == 1 for item in spelt):
        return list(pieces[0])
    return pieces
