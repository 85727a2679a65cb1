"""What an expression is written with, and its text cut into those tokens."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from coursework.support import normalise

NOTATIONS = ("infix", "prefix", "postfix")
MAX_CHARACTERS = 1_000_000
MAX_DIGITS = 4_000  # Python itself refuses to read more than 4,300

PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2}  # the higher, the more tightly it binds
TIGHTEST = 3  # how a minus sign binds: -a * b is (-a) * b
PUNCTUATION = frozenset("+-*/()")

NUMBER = re.compile(r"[0-9]*\.[0-9]+|[0-9]+")


def is_operand(symbol: str) -> bool:
    """Whether the symbol is a name, an integer or a decimal.

    >>> [is_operand(symbol) for symbol in ("rate", "12", ".5", "2x")]
    [True, True, True, False]
    """
    return symbol.isidentifier() or NUMBER.fullmatch(symbol) is not None


@dataclass(frozen=True)
class Source:
    """Text as it was typed. Only an error needs a position, so none is worked out before then.

    >>> Source("12 × (a–b)", "infix").tokens()
    ['12', '*', '(', 'a', '-', 'b', ')']
    """

    text: str
    notation: str

    def tokens(self) -> list[str]:
        """The operators, the brackets and whatever stands between them."""
        plain = normalise(self.text)
        if self.is_compact():
            return list(plain.strip())
        for mark in PUNCTUATION:
            plain = plain.replace(mark, f" {mark} ")
        return plain.split()

    def is_compact(self) -> bool:
        """Whether each character is a token, as in the prefix expression +a*bc."""
        if self.notation == "infix":
            return False
        words = normalise(self.text).split(maxsplit=1)
        return len(words) == 1 and not is_operand(words[0])

    def position(self, at: int) -> int:
        """Where the token with this index starts; past the last token, the end of the text."""
        plain = normalise(self.text)
        end = 0
        for index, token in enumerate(self.tokens()):
            start = plain.index(token, end)
            if index == at:
                return start
            end = start + len(token)
        return end

    def divisor_position(self, operands_before: int) -> int:
        """Where a divisor starts, given how many operands are written to the left of it."""
        last_before, first_inside = islice(
            self._operands(), operands_before - 1, operands_before + 1
        )
        if self.notation == "prefix":
            return self.position(last_before + 1)
        if self.notation == "postfix":
            return self.position(first_inside)
        return self.position(self.tokens().index("/", last_before) + 1)

    def _operands(self) -> Iterator[int]:
        return (at for at, token in enumerate(self.tokens()) if token not in PUNCTUATION)
