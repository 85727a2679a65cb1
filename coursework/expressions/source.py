"""The text of an expression: its tokens, and where each of them was typed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from coursework.expressions.symbols import PUNCTUATION, is_operand
from coursework.support import normalise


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
