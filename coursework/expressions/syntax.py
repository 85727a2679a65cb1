"""What an expression is made of: the tokens of its text, and the nodes of its tree."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice
from operator import attrgetter
from typing import Any, ClassVar, NoReturn, Self

from coursework.pictures import Pictured
from coursework.support import normalise

NOTATIONS = ("infix", "prefix", "postfix")
MAX_CHARACTERS = 1_000_000
MAX_DIGITS = 4_000  # Python itself refuses to read more than 4,300

PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 4}  # the higher, the more tightly it binds
SIGN = 3  # how a minus sign binds: -a * b is (-a) * b, but -a ^ b is -(a ^ b)
PUNCTUATION = frozenset("+-*/^()")
STARS = ("**", "∗∗", "＊＊")

NUMBER = re.compile(r"[0-9]*\.[0-9]+|[0-9]+")
NEGATIVE = re.compile(rf"(?<!\S)-(?:{NUMBER.pattern})(?![\w.])")

# Prefix and postfix can be cut into tokens in other ways, which are tried when the plain one fails.
# Each has the pattern of its tokens, and a way to write the same thing that leaves no doubt.
HABITS = {
    "power": (r"(?<!\*)\*\*(?!\*)", "write ^ for a power"),
    "negative": (NEGATIVE.pattern, "write a negative number as a subtraction from 0"),
    "letters": (r"[^\W\d_](?=[^\W\d_]*(?![\w.]))", "put a space between operands"),
}


def is_operand(symbol: str) -> bool:
    """Whether the symbol is a name, an integer or a decimal.

    >>> [is_operand(symbol) for symbol in ("rate", "12", ".5", "2x")]
    [True, True, True, False]
    """
    return symbol.isidentifier() or NUMBER.fullmatch(symbol) is not None


@dataclass(frozen=True)
class ExpressionText:
    """Text as it was typed. Only an error needs a position, so none is worked out before then.

    >>> ExpressionText("12 × (a–b)", "infix").tokens()
    ['12', '*', '(', 'a', '-', 'b', ')']
    """

    text: str
    notation: str
    habits: tuple[str, ...] = ()

    def tokens(self) -> list[str]:
        """The operators, the brackets and whatever stands between them. A power is always ^."""
        plain = normalise(self.text)
        spellings = self._spellings(plain)
        if "**" not in plain:
            return spellings
        return ["^" if token == "**" else token for token in spellings]

    def _spellings(self, plain: str) -> list[str]:
        habits = ("power",) if self.notation == "infix" and "**" in plain else self.habits
        if habits:
            rest = r"\S" if self.is_compact() else r"[^-+*/^()\s]+|\S"
            # Only stars make a power: 2 ×× 3 is a slip of the finger.
            kept = re.sub(
                r"\*\*",
                lambda pair: "**" if self.text.startswith(STARS, pair.start()) else "* *",
                plain,
            )
            return re.findall("|".join([*(HABITS[habit][0] for habit in habits), rest]), kept)
        if self.is_compact():
            return list(plain.strip())
        for mark in PUNCTUATION:
            plain = plain.replace(mark, f" {mark} ")
        return plain.split()

    def other_readings(self) -> list["ExpressionText"]:
        """The same text with each choice of the habits that it shows, the fewest first.

        >>> [other.tokens() for other in ExpressionText("6 -2 *", "postfix").other_readings()]
        [['6', '-2', '*']]
        """
        if self.notation == "infix":
            return []
        plain = self.tokens()
        shown = [habit for habit in HABITS if replace(self, habits=(habit,)).tokens() != plain]
        choices = (
            chosen for count in range(len(shown)) for chosen in combinations(shown, count + 1)
        )
        return [replace(self, habits=chosen) for chosen in choices]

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
        for index, token in enumerate(self._spellings(plain)):
            start = plain.index(token, end)
            if index == at:
                return start
            end = start + len(token)
        return end

    def right_position(self, operator: str, operands_before: int) -> int:
        """Where an operator's right operand starts, given how many operands come before that."""
        last_before, first_inside = islice(
            self._operands(), operands_before - 1, operands_before + 1
        )
        if self.notation == "prefix":
            return self.position(last_before + 1)
        if self.notation == "postfix":
            return self.position(first_inside)
        return self.position(self.tokens().index(operator, last_before) + 1)

    def _operands(self) -> Iterator[int]:
        return (at for at, token in enumerate(self.tokens()) if token not in PUNCTUATION)


def _read_only(field: str) -> Any:
    def refuse(*_: object) -> NoReturn:
        raise AttributeError("An expression cannot be changed. Build a new one with Operation.")

    return property(attrgetter(field), refuse, refuse)


class ExpressionNode(Pictured):
    """A symbol and, unless it is a leaf, two operands. `Expression` adds the methods."""

    __slots__ = ("_left", "_right", "_size", "_symbol")
    _symbol: str
    _left: Any
    _right: Any
    _size: int

    symbol: str = _read_only("_symbol")  # an operator, a name or a number
    left: Any = _read_only("_left")  # None in a leaf
    right: Any = _read_only("_right")
    size: int = _read_only("_size")  # how many nodes the tree has

    is_leaf: ClassVar[bool] = False
    is_negation: ClassVar[bool] = False

    @property
    def source(self) -> ExpressionText:
        """The text that errors point into."""
        raise NotImplementedError

    def nodes(self) -> list[Self]:
        """Every node, in postfix order.

        >>> from coursework.expressions import parse
        >>> parse("a + 1").nodes()
        [<a>, <1>, <a + 1>]
        """
        backwards = []
        unvisited = [self]
        while unvisited:
            node = unvisited.pop()
            backwards.append(node)
            if not node.is_leaf:
                unvisited += node._left, node._right
        return backwards[::-1]

    def names(self) -> tuple[str, ...]:
        """The names that need a value, each once, from left to right.

        >>> from coursework.expressions import parse
        >>> parse("x * x + 1").names()
        ('x',)
        """
        return tuple(filter(str.isidentifier, dict.fromkeys(self._symbols())))

    def _symbols(self) -> tuple[str, ...]:
        return tuple([node._symbol for node in self.nodes()])
