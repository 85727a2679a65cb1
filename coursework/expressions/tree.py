"""The expression tree: operands at the leaves, operators above them."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from operator import attrgetter
from typing import ClassVar, NoReturn, Self

from coursework.expressions import evaluation, writing
from coursework.expressions.arithmetic import TOO_LONG, Number, literal, require_exact
from coursework.expressions.source import Source
from coursework.expressions.symbols import MAX_CHARACTERS, MAX_DIGITS, PRECEDENCE, is_operand
from coursework.expressions.syntax import check_digits
from coursework.expressions.views import tree_picture, whole_view
from coursework.pictures import Picture, Pictured, captioned, taught
from coursework.support import (
    InputError,
    InputTypeError,
    LimitError,
    deep_recursion,
    quoted,
    require_flag,
    require_text,
)

MAX_NODES = 2 * MAX_CHARACTERS  # each minus sign of a text makes two nodes
SMALL = 100  # nodes: few enough for a repr, and for Python's own recursion limit
SUMMARY_WIDTH = 100


class Expression(Pictured):
    """An immutable tree. Get one from `parse`, or build one from `Operand` and `Operation`.

    >>> e = Operation("*", Operation("+", Operand("a"), number(1)), number(2))
    >>> e
    <Expression (a + 1) * 2>
    >>> e.operator, e.left.is_leaf, e.right.value
    ('*', False, 2)
    """

    __slots__ = ("_source", "_symbol")

    _symbol: str
    _source: Source
    _left: Expression | None = None  # a leaf keeps these three as they are
    _right: Expression | None = None
    _size = 1

    symbol = property(attrgetter("_symbol"), doc="The operator, name or number at this node.")
    left = property(attrgetter("_left"), doc="The left operand, or None in a leaf.")
    right = property(attrgetter("_right"), doc="The right operand, or None in a leaf.")
    size = property(attrgetter("_size"), doc="How many nodes the tree has.")
    is_leaf: ClassVar[bool] = False
    is_negation: ClassVar[bool] = False

    def __init__(self, *_: object) -> None:
        raise InputTypeError("Make an Expression with expressions.parse('1 + 2').")

    @property
    def operator(self) -> str | None:
        """One of + - * /, or None in a leaf."""
        return None if self.is_leaf else self.symbol

    @property
    def value(self) -> Number | None:
        """The number in a leaf, or None for a name or an operator."""
        return literal(self.symbol) if self.is_leaf and not self.symbol.isidentifier() else None

    @property
    def source(self) -> Source:
        """The text that errors point into: as it was typed, or else as it prints."""
        return getattr(self, "_source", None) or Source(self.infix(), "infix")

    @taught(whole_view)
    def prefix(self) -> str:
        """The text with each operator before its operands.

        >>> number(-3).prefix()
        '- 0 3'
        """
        return " ".join(self._written(writing.write_prefix))

    @taught(whole_view)
    def postfix(self) -> str:
        """The text with each operator after its operands.

        >>> number(-3).postfix()
        '0 3 -'
        """
        return " ".join(self._written(writing.write_postfix))

    @taught(whole_view)
    def infix(self, full: bool = False) -> str:
        """The text with the fewest brackets that keep the tree, or a pair for every operator.

        >>> number(Fraction(1, 2)).infix(full=True)
        '(1 / 2)'
        """
        write = writing.write_full_infix if require_flag(full, "full") else writing.write_infix
        return "".join(self._written(write))

    def _written(self, write: Callable[[Expression, list[str]], None]) -> list[str]:
        written: list[str] = []
        if self.size <= SMALL:
            write(self, written)
        else:
            with deep_recursion(self.size):
                write(self, written)
        return written

    @taught(whole_view)
    def evaluate(self, values: evaluation.Values | None = None) -> Number:
        """The exact value, given the value of each name.

        >>> Operation("/", Operand("x"), number(6)).evaluate({"x": 4})
        Fraction(2, 3)
        """
        return evaluation.evaluate(self, values, by_stack=False)

    def evaluate_postfix(self, values: evaluation.Values | None = None) -> Number:
        """The same value, found as a calculator reads postfix: left to right, with a stack.

        >>> Operation("-", number(7), number(2)).evaluate_postfix()
        5
        """
        return evaluation.evaluate(self, values, by_stack=True)

    def nodes(self) -> list[Expression]:
        """Every node, in postfix order.

        >>> number(-3).nodes()
        [<Expression 0>, <Expression 3>, <Expression -3>]
        """
        backwards = []
        unvisited = [self]
        while unvisited:
            node = unvisited.pop()
            backwards.append(node)
            if not node.is_leaf:
                unvisited += node.left, node.right
        return backwards[::-1]

    def names(self) -> tuple[str, ...]:
        """The names that need a value, each once, from left to right.

        >>> Operation("+", Operand("x"), number(1)).names()
        ('x',)
        """
        return tuple(filter(str.isidentifier, dict.fromkeys(self._symbols())))

    def picture(self) -> Picture:
        """The tree as a notebook draws it; a large one is drawn from the top, as far as fits."""
        return captioned(tree_picture(self), self._summary())

    def _summary(self) -> str:
        if self.size > SMALL:
            return f"{self.size:,} nodes, with {self.symbol} at the root"
        text = str(self)
        return text if len(text) <= SUMMARY_WIDTH else text[:SUMMARY_WIDTH] + "…"

    # Python's own comparing, hashing and pickling would recurse through C, and fail on a deep
    # tree. The symbols in postfix order are flat, and they determine the tree.

    def _symbols(self) -> tuple[str, ...]:
        return tuple([node.symbol for node in self.nodes()])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Expression):
            return NotImplemented
        return self is other or (self.size == other.size and self._symbols() == other._symbols())

    def __hash__(self) -> int:
        return hash(self._symbols())

    def __reduce__(self) -> tuple[Callable[[Source], Expression], tuple[Source]]:
        from coursework.expressions.reading import read  # which imports this module

        return read, (self.source,)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __str__(self) -> str:
        return "".join(self._written(writing.write_infix))

    def __repr__(self) -> str:
        return f"<Expression {'of ' if self.size > SMALL else ''}{self._summary()}>"


class Operand(Expression):
    """A leaf: a name, or a number that keeps its spelling.

    >>> Operand(".10"), Operand(".10").value
    (<Expression .10>, Fraction(1, 10))
    """

    __slots__ = ()
    __match_args__ = ("symbol",)
    is_leaf = True

    def __init__(self, symbol: str) -> None:
        if type(symbol) is not str or len(symbol) > MAX_DIGITS or not is_operand(symbol):
            symbol = _checked_symbol(symbol)
        self._symbol = symbol


class Operation(Expression):
    """An operator with its two operands, which other trees may share.

    >>> Operation("-", Operand("a"), number(1))
    <Expression a - 1>
    """

    __slots__ = ("_left", "_right", "_size")
    __match_args__ = ("operator", "left", "right")

    def __init__(self, operator: str, left: Expression, right: Expression) -> None:
        if not (isinstance(left, Expression) and isinstance(right, Expression)):
            _refuse_operand(right if isinstance(left, Expression) else left)
        if not isinstance(operator, str) or operator not in PRECEDENCE:
            raise InputError(f"operator must be '+', '-', '*' or '/', not {quoted(operator)}.")
        self._symbol = operator
        self._left = left
        self._right = right
        self._size = left._size + right._size + 1
        if self._size > MAX_NODES:
            raise LimitError(f"The expression is past the limit of {MAX_NODES:,} nodes.")


class Negation(Operation):
    """The tree of 0 - x, which infix writes as -x.

    >>> Negation(Operand("x"))
    <Expression -x>
    """

    __slots__ = ()
    is_negation = True

    def __init__(self, operand: Expression) -> None:
        super().__init__("-", Operand("0"), operand)


def checked_leaf(token: str) -> Expression:
    """`Operand(token)` in half the time, for a token whose spelling has been checked."""
    leaf = object.__new__(Operand)
    leaf._symbol = token
    return leaf


def with_source(root: Expression, source: Source) -> Expression:
    """The root of a tree that has just been read, which now remembers its text."""
    root._source = source
    return root


def number(value: Number) -> Expression:
    """The expression for an `int` or a `Fraction`, of either sign.

    >>> number(12), number(Fraction(-1, 3))
    (<Expression 12>, <Expression -1 / 3>)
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
