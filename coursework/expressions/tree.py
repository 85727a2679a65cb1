"""The expression tree: operands at the leaves, operators above them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

from coursework.expressions import writing
from coursework.expressions.symbols import PRECEDENCE, is_operand
from coursework.support import InputError, deep_recursion, quoted, require_int


class Expression:
    """An immutable tree."""

    __slots__ = ("size", "symbol")

    symbol: str
    size: int
    left: Expression | Any
    right: Expression | Any
    is_leaf: ClassVar[bool] = False
    is_negation: ClassVar[bool] = False

    def prefix(self) -> str:
        return " ".join(self._written(writing.write_prefix))

    def postfix(self) -> str:
        return " ".join(self._written(writing.write_postfix))

    def infix(self, full: bool = False) -> str:
        return "".join(self._written(writing.write_full_infix if full else writing.write_infix))

    def _written(self, write: Callable[[Expression, list[str]], None]) -> list[str]:
        written: list[str] = []
        if self.size < 50:
            write(self, written)
        else:
            with deep_recursion(self.size):
                write(self, written)
        return written

    def __str__(self) -> str:
        return self.infix()

    def __repr__(self) -> str:
        return f"<Expression {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expression) and self.prefix() == other.prefix()

    def __hash__(self) -> int:
        return hash(self.prefix())

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("An expression cannot be changed. Build a new one.")


class Operand(Expression):
    """A leaf: a name, or a number as it is spelled ("x", "12", "1.0", ".10")."""

    __slots__ = ()
    is_leaf = True
    left = right = None

    def __init__(self, symbol: str) -> None:
        if not is_operand(symbol):
            raise InputError(f"{quoted(symbol)} is neither a name nor a number.")
        _set_symbol(self, symbol)
        _set_size(self, 1)


class Operation(Expression):
    """An operator with its two operands."""

    __slots__ = ("left", "right")

    def __init__(self, operator: str, left: Expression, right: Expression) -> None:
        if operator not in PRECEDENCE:
            raise InputError(f"{quoted(operator)} is not an operator.")
        _set_symbol(self, operator)
        _set_size(self, left.size + right.size + 1)
        _set_left(self, left)
        _set_right(self, right)


class Negation(Operation):
    """The tree of 0 - x, which infix writes as -x."""

    __slots__ = ()
    is_negation = True

    def __init__(self, operand: Expression) -> None:
        super().__init__("-", Operand("0"), operand)


_set_symbol = vars(Expression)["symbol"].__set__
_set_size = vars(Expression)["size"].__set__
_set_left = vars(Operation)["left"].__set__
_set_right = vars(Operation)["right"].__set__


def number(value: int) -> Expression:
    """The expression for an integer, which may be negative."""
    value = require_int(value, "value")
    return Negation(number(-value)) if value < 0 else Operand(str(value))
