"""What an expression is made of: the tokens of its text, and the nodes of its tree."""

import re
from dataclasses import dataclass, replace
from itertools import combinations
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

# Prefix and postfix can be cut into tokens in other ways, which are tried when the plain one fails.
POWER = r"(?<!\*)\*\*(?!\*)"
OPTIONAL_TOKENS = (
    POWER,
    rf"(?<!\S)-(?:{NUMBER.pattern})(?![\w.])",  # a negative number
    r"[^\W\d_](?=[^\W\d_]*(?![\w.]))",  # one of several letters that touch
)


def is_operand(symbol: str) -> bool:
    """Return whether `symbol` is a name, an integer or a decimal.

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
    extra_tokens: tuple[str, ...] = ()  # some of OPTIONAL_TOKENS

    def tokens(self) -> list[str]:
        """Return the operators, the brackets and what stands between them. A power is always ^."""
        plain = normalise(self.text)
        spellings = self._spellings(plain)
        if "**" not in plain:
            return spellings
        return ["^" if token == "**" else token for token in spellings]

    def _spellings(self, plain: str) -> list[str]:
        """Return the tokens of `plain`, the normalised text, each as it was spelled."""
        patterns = (POWER,) if self.notation == "infix" and "**" in plain else self.extra_tokens
        if patterns:
            rest = r"\S" if self.is_compact() else r"[^-+*/^()\s]+|\S"
            # Only stars make a power: 2 ×× 3 is a slip of the finger.
            kept = re.sub(
                r"\*\*",
                lambda pair: "**" if self.text.startswith(STARS, pair.start()) else "* *",
                plain,
            )
            return re.findall("|".join([*patterns, rest]), kept)
        if self.is_compact():
            return list(plain.strip())
        for mark in PUNCTUATION:
            plain = plain.replace(mark, f" {mark} ")
        return plain.split()

    def readings(self) -> list["ExpressionText"]:
        """Return the text with each choice of `OPTIONAL_TOKENS`. Infix has no such choices.

        >>> ExpressionText("6 2 **", "postfix").readings()[0].tokens()
        ['6', '2', '^']
        """
        counts = () if self.notation == "infix" else (1, 2, 3)
        choices = (chosen for count in counts for chosen in combinations(OPTIONAL_TOKENS, count))
        return [replace(self, extra_tokens=chosen) for chosen in choices]

    def is_compact(self) -> bool:
        """Return whether each character is a token, as in the prefix expression +a*bc."""
        words = [] if self.notation == "infix" else normalise(self.text).split(maxsplit=1)
        return len(words) == 1 and not is_operand(words[0])

    def position(self, at: int) -> int:
        """Return where the token with index `at` starts, or past the last token, the text's end."""
        plain = normalise(self.text)
        end = 0
        for index, token in enumerate(self._spellings(plain)):
            start = plain.index(token, end)
            if index == at:
                return start
            end = start + len(token)
        return end

    def right_position(self, operator: str, operands_before: int) -> int:
        """Return where the right operand of `operator` starts, after `operands_before` operands."""
        tokens = self.tokens()
        operands = [at for at, token in enumerate(tokens) if token not in PUNCTUATION]
        if self.notation == "postfix":
            return self.position(operands[operands_before])
        before = operands[operands_before - 1]
        return self.position(
            1 + (before if self.notation == "prefix" else tokens.index(operator, before))
        )


def _read_only(field: str) -> Any:
    """Return a property that reads the attribute `field`, and refuses to be set or deleted."""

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
        """Return the text that errors point into."""
        raise NotImplementedError

    def nodes(self) -> list[Self]:
        """Return every node, in postfix order.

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
        """Return the names that need a value, each once, from left to right.

        >>> from coursework.expressions import parse
        >>> parse("x * x + 1").names()
        ('x',)
        """
        return tuple(filter(str.isidentifier, dict.fromkeys(self._symbols())))

    def _symbols(self) -> tuple[str, ...]:
        """Return the symbol of every node, in postfix order."""
        return tuple([node._symbol for node in self.nodes()])
