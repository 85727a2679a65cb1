"""The three kinds of node, for building an expression without its text."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, NoReturn

from coursework.expressions.arithmetic import TOO_LONG, Number, require_exact
from coursework.expressions.source import Source
from coursework.expressions.symbols import MAX_CHARACTERS, MAX_DIGITS, PRECEDENCE, is_operand
from coursework.expressions.syntax import check_digits
from coursework.expressions.tree import Draft, Expression
from coursework.support import (
    InputError,
    InputTypeError,
    LimitError,
    quoted,
    require_text,
)

MAX_NODES = 2 * MAX_CHARACTERS  # each minus sign of a text makes two nodes


class Operand(Expression):
    """A leaf: a name, or a number that keeps its spelling.

    >>> Operand(".10"), Operand(".10").value
    (<.10>, Fraction(1, 10))
    """

    __slots__ = ()
    __match_args__ = ("symbol",)
    is_leaf = True

    def __new__(cls, symbol: str) -> Operand:
        return leaf(_checked_symbol(symbol))


class Operation(Expression):
    """An operator with its two operands, which other trees may share.

    >>> Operation("-", Operand("a"), number(1))
    <a - 1>
    """

    __slots__ = ()
    __match_args__ = ("operator", "left", "right")

    def __new__(cls, operator: str, left: Expression, right: Expression) -> Operation:
        if not (isinstance(left, Expression) and isinstance(right, Expression)):
            _refuse_operand(right if isinstance(left, Expression) else left)
        if not isinstance(operator, str) or operator not in PRECEDENCE:
            raise InputError(f"operator must be '+', '-', '*' or '/', not {quoted(operator)}.")
        if left.size + right.size >= MAX_NODES:
            raise LimitError(f"The expression is past the limit of {MAX_NODES:,} nodes.")
        return joined(operator, left, right, cls)


class Negation(Operation):
    """The tree of 0 - x, which infix writes as -x.

    >>> Negation(Operand("x"))
    <-x>
    """

    __slots__ = ()
    is_negation = True

    def __new__(cls, operand: Expression) -> Operation:  # type: ignore[misc]
        return super().__new__(cls, "-", leaf("0"), operand)


# The parsers have checked their whole text, so they call these two directly.


def leaf(symbol: str) -> Operand:
    """A new leaf, with no questions asked."""
    node: Any = Draft()
    node.symbol, node.size = symbol, 1
    node.left = node.right = None
    node.__class__ = Operand
    return node  # type: ignore[no-any-return]


def joined(operator: str, left: Expression, right: Expression, kind: type = Operation) -> Operation:
    """A new operation, with no questions asked."""
    node: Any = Draft()
    node.symbol, node.left, node.right = operator, left, right
    node.size = left.size + right.size + 1
    node.__class__ = kind
    return node  # type: ignore[no-any-return]


def with_source(root: Expression, source: Source) -> Expression:
    """The root of a tree that has just been read, which now remembers its text."""
    object.__setattr__(root, "_source", source)
    return root


def number(value: Number) -> Expression:
    """The expression for an `int` or a `Fraction`, of either sign.

    >>> number(12), number(Fraction(-1, 3))
    (<12>, <-1 / 3>)
    """
    exact = value if type(value) is int else require_exact(value, "value")
    if isinstance(exact, Fraction):
        return Operation("/", number(exact.numerator), number(exact.denominator))
    if abs(exact) >= TOO_LONG:
        raise LimitError(f"value is {quoted(exact)}, past the limit of {MAX_DIGITS:,} digits.")
    return Negation(number(-exact)) if exact < 0 else Operand(str(exact))


def _checked_symbol(symbol: object) -> str:
    text = str(require_text(symbol, "An operand's symbol", limit=MAX_CHARACTERS))
    if not is_operand(text):
        raise InputError(
            f"{quoted(text)} is neither a name nor an unsigned number. "
            "Use number(-3) for a negative number, and parse for anything longer."
        )
    check_digits(text)
    return text


def _refuse_operand(operand: object) -> NoReturn:
    raise InputTypeError(
        f"An operand must be an expression, such as number(3) or Operand('x'), "
        f"not {quoted(operand)} ({type(operand).__name__})."
    )
