"""A grammar's strings as rows of terminals, which are either characters or words."""

import re
from collections.abc import Iterable, Sequence

from coursework.grammars.analysis import Rules, Symbol, is_terminal

FIRST_CODE = 0xF0000  # Unicode keeps these characters for private use


class Characters:
    """Each character of a string is a terminal, and the searches can take them as they are."""

    separator = ""

    def split(self, text: str) -> list[tuple[int, Symbol]]:
        """The terminals of a text, each after its position."""
        return list(enumerate(text))

    def encoded(self, terminals: Iterable[Symbol]) -> str:
        """The terminals as the searches take them: one character each."""
        return "".join(terminals)

    def decoded(self, codes: str) -> str:
        """The text that a search has found."""
        return codes

    def encoded_rules(self, rules: Rules) -> Rules:
        """The rules as the searches take them."""
        return {
            head: tuple(
                tuple(self.encoded([symbol]) if is_terminal(symbol) else symbol for symbol in body)
                for body in bodies
            )
            for head, bodies in rules.items()
        }


class Words(Characters):
    """Terminals with spaces between them. A space may be left out, except beside a word.

    >>> [word for _, word in Words(["id", "+", ":="]).split("id:=id + idea")]
    ['id', ':=', 'id', '+', 'idea']
    """

    separator = " "

    def __init__(self, terminals: Sequence[Symbol]) -> None:
        self._codes = {word: chr(FIRST_CODE + at) for at, word in enumerate(sorted(set(terminals)))}
        self._words = {code: word for word, code in self._codes.items()}
        longest_first = sorted(self._codes, key=len, reverse=True)
        # Where the rules spell numbers or names themselves, their characters may touch.
        singles = "".join(word for word in longest_first if len(word) == 1 and word.isalnum())
        spelled = [rf"[{singles}](?=[{singles}]*(?!\w))"] if singles else []
        whole = [
            re.escape(word) + (r"(?!\w)" if word[-1].isalnum() else "") for word in longest_first
        ]
        starts = [rf"(?<![^\W\d]){word}" if word[0].isalpha() else word for word in whole]
        self._pattern = re.compile("|".join([*starts, *spelled, r"\w+|\S"]))

    def split(self, text: str) -> list[tuple[int, Symbol]]:
        return [(found.start(), found[0]) for found in self._pattern.finditer(text)]

    def encoded(self, terminals: Iterable[Symbol]) -> str:
        return "".join(self._codes.get(word, "?") for word in terminals)

    def decoded(self, codes: str) -> str:
        return " ".join(self._words[code] for code in codes)
