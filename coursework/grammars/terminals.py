"""A grammar's strings as rows of terminals, which are either characters or words."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from coursework.grammars.analysis import Body, Symbol


class Lexer(NamedTuple):
    """Cuts a text into terminals, which the separator joins again."""

    pattern: re.Pattern[str]
    separator: str

    def split(self, text: str) -> Body:
        """Return `text` cut into a tuple of terminals."""
        return tuple(self.pattern.findall(text))


CHARACTERS = Lexer(re.compile(".", re.DOTALL), "")


def word_lexer(terminals: Iterable[Symbol]) -> Lexer:
    """Return a lexer for the words `terminals`, which need spaces except beside punctuation.

    >>> word_lexer(["id", "+", ":="]).split("id:=id + idea")
    ('id', ':=', 'id', '+', 'idea')
    """
    longest_first = sorted(terminals, key=len, reverse=True)
    # Where the rules spell numbers or names themselves, their characters may touch.
    singles = "".join(word for word in longest_first if len(word) == 1 and word.isalnum())
    spelled = [rf"[{singles}](?=[{singles}]*(?!\w))"] if singles else []
    whole = [re.escape(word) + (r"(?!\w)" if word[-1].isalnum() else "") for word in longest_first]
    starts = [rf"(?<![^\W\d]){word}" if word[0].isalpha() else word for word in whole]
    return Lexer(re.compile("|".join([*starts, *spelled, r"\w+|\S"])), " ")
