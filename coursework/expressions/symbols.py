"""What an expression is written with: operators, names and numbers."""

import re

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
