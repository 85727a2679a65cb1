"""The expression tree, and how it is written in each notation."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Self

from coursework.expressions.arithmetic import TOO_LONG, Number, literal, require_exact
from coursework.expressions.errors import check_digits
from coursework.expressions.evaluate import Values, evaluate
from coursework.expressions.syntax import (
    MAX_CHARACTERS,
    MAX_DIGITS,
    PRECEDENCE,
    SIGN,
    ExpressionNode,
    ExpressionText,
    is_operand,
)
from coursework.expressions.views import tree_picture, whole_view, writing_view
from coursework.pictures import Picture, captioned, taught
from coursework.support import (
    InputError,
    InputTypeError,
    LimitError,
    clipped,
    deep_recursion,
    plain_characters,
    quoted,
    require_flag,
    require_text,
)

MAX_NODES = 2 * MAX_CHARACTERS  # each minus sign of a text makes two nodes
SMALL = 100  # nodes: few enough for a repr, and for Python's own recursion limit
SUMMARY_WIDTH = 100
NEGATION = "~"  # in a pickle, a minus that was written as a sign


class Expression(ExpressionNode):
    """An immutable tree. Get one from `parse`, or build one from `Operand` and `Operation`.

    >>> from coursework.expressions import parse
    >>> e = parse("(a+1)*2")
    >>> e
    <(a + 1) * 2>
    >>> e.operator, e.left.is_leaf, e.right.value
    ('*', False, 2)
    """

    __slots__ = ("_source",)
    _source: ExpressionText | None  # only in the root of a tree that was read from text

    def __init__(self, *_: object) -> None:
        raise InputTypeError("Make an Expression with expressions.parse('1 + 2').")

    @property
    def operator(self) -> str | None:
        """Return one of + - * / ^, or None in a leaf."""
        return None if self.is_leaf else self.symbol

    @property
    def value(self) -> Number | None:
        """Return the number in a leaf, or None for a name or an operator."""
        return literal(self.symbol) if self.is_leaf and not self.symbol.isidentifier() else None

    @property
    def source(self) -> ExpressionText:
        """Return the text that errors point into: as it was typed, or else as it prints."""
        return getattr(self, "_source", None) or ExpressionText(self.infix(), "infix")

    @taught(whole_view)
    def prefix(self) -> str:
        """Return the text with each operator before its operands, by `write_prefix`.

        >>> from coursework.expressions import parse
        >>> parse("a + b * c").prefix()
        '+ a * b c'
        """
        return " ".join(self._written(write_prefix))

    @taught(whole_view)
    def postfix(self) -> str:
        """Return the text with each operator after its operands, by `write_postfix`.

        >>> from coursework.expressions import parse
        >>> parse("a + b * c").postfix()
        'a b c * +'
        """
        return " ".join(self._written(write_postfix))

    @taught(whole_view)
    def infix(self, full: bool = False) -> str:
        """Return the text with the fewest brackets, or if `full`, a pair for each operator.

        `write_infix` and `write_full_infix` are the recursions.

        >>> from coursework.expressions import parse
        >>> parse("a + b * c").infix(full=True)
        '(a + (b * c))'
        """
        write = write_full_infix if require_flag(full, "full") else write_infix
        return "".join(self._written(write))

    def _written(self, write: Callable[[Expression, list[str]], None]) -> list[str]:
        """Return the pieces of text that the recursive function `write` lists for this tree."""
        written: list[str] = []
        if self.size <= SMALL:
            write(self, written)
        else:
            with deep_recursion(self.size):
                write(self, written)
        return written

    @taught(whole_view)
    def evaluate(self, values: Values | None = None) -> Number:
        """Return the exact value, given each name's in `values`. `value_of` is the recursion.

        >>> from coursework.expressions import parse
        >>> parse("x / 6").evaluate({"x": 4})
        Fraction(2, 3)
        """
        return evaluate(self, values, by_stack=False)

    def evaluate_postfix(self, values: Values | None = None) -> Number:
        """Return the exact value, given each name's in `values`, by a stack instead of recursion.

        `value_by_stack` is the loop.

        >>> from coursework.expressions import parse
        >>> parse("7 2 -", "postfix").evaluate_postfix()
        5
        """
        return evaluate(self, values, by_stack=True)

    def picture(self) -> Picture:
        """Draw the tree. A large one is drawn from the top, as far as fits."""
        return captioned(tree_picture(self), self._summary())

    def _summary(self) -> str:
        """Return the expression as short infix text or, if it is large, its size and root
        symbol."""
        if self.size > SMALL:
            return f"an expression of {self.size:,} nodes, with {self.symbol} at the root"
        return clipped(str(self), SUMMARY_WIDTH)

    # Python's own comparing, hashing and pickling would recurse through C, and fail on a deep
    # tree. The symbols in postfix order are flat, and they determine the tree.

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Expression):
            return NotImplemented
        return self is other or (self.size == other.size and self._symbols() == other._symbols())

    def __hash__(self) -> int:
        return hash(self._symbols())

    def __reduce__(self) -> tuple[Callable[..., Expression], tuple[object, ...]]:
        symbols = [NEGATION if node.is_negation else node.symbol for node in self.nodes()]
        return _rebuilt, (symbols, getattr(self, "_source", None))

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __str__(self) -> str:
        return "".join(self._written(write_infix))

    def __repr__(self) -> str:
        return f"<{self._summary()}>"  # short, so that it fits in a box of a call tree


# The three notations differ only in when the operator is written. Each writer appends to a list:
# returning strings would copy the text at every level, which takes quadratic time on a deep tree.


@taught(writing_view)
def write_prefix(node: Expression, written: list[str]) -> None:
    """Append the tree `node` to `written`: the operator, then its operands."""
    written.append(node.symbol)
    if not node.is_leaf:
        write_prefix(node.left, written)
        write_prefix(node.right, written)


@taught(writing_view)
def write_postfix(node: Expression, written: list[str]) -> None:
    """Append the tree `node` to `written`: the operands, then their operator."""
    if not node.is_leaf:
        write_postfix(node.left, written)
        write_postfix(node.right, written)
    written.append(node.symbol)


@taught(writing_view)
def write_infix(node: Expression, written: list[str], needed: int = 0) -> None:
    """Append `node` to `written` as infix, in brackets if its precedence is below `needed`."""
    if node.is_leaf:
        written.append(node.symbol)
        return
    precedence = SIGN if node.is_negation else PRECEDENCE[node.symbol]
    if precedence < needed:
        written.append("(")
    if node.is_negation:
        written.append("-")
        write_infix(node.right, written, SIGN)
    elif node.symbol == "^":
        write_infix(node.left, written, precedence + 1)  # (a ^ b) ^ c is not a ^ b ^ c
        written.append(" ^ ")
        write_infix(node.right, written, SIGN)
    else:
        write_infix(node.left, written, precedence)
        written.append(f" {node.symbol} ")
        write_infix(node.right, written, precedence + 1)  # a - (b - c) is not a - b - c
    if precedence < needed:
        written.append(")")


@taught(writing_view)
def write_full_infix(node: Expression, written: list[str]) -> None:
    """Append `node` to `written` as infix, with brackets round every operation."""
    if node.is_leaf:
        written.append(node.symbol)
        return
    written.append("(")
    if node.is_negation:
        written.append("-")
    else:
        write_full_infix(node.left, written)
        written.append(f" {node.symbol} ")
    write_full_infix(node.right, written)
    written.append(")")


class Operand(Expression):
    """A leaf: a name, or a number that keeps its spelling.

    >>> Operand(".10"), Operand(".10").value
    (<.10>, Fraction(1, 10))
    """

    __slots__ = ()
    __match_args__ = ("symbol",)
    is_leaf = True

    def __init__(self, symbol: str) -> None:
        symbol = plain_characters(require_text(symbol, "An operand's symbol", limit=MAX_CHARACTERS))
        if not is_operand(symbol):
            raise InputError(
                f"{quoted(symbol)} is neither a name nor an unsigned number. "
                "Use number(-3) for a negative number, and parse for anything longer."
            )
        check_digits(symbol)
        self._symbol, self._size = symbol, 1
        self._left = self._right = None


class Operation(Expression):
    """An operator with its two operands, which other trees may share.

    >>> Operation("-", Operand("a"), number(1))
    <a - 1>
    """

    __slots__ = ()
    __match_args__ = ("operator", "left", "right")

    def __init__(self, operator: str, left: Expression, right: Expression) -> None:
        for operand in (left, right):
            if not isinstance(operand, Expression):
                raise InputTypeError(
                    "An operand must be an expression, such as number(3) or Operand('x'), "
                    f"not {quoted(operand)} ({type(operand).__name__})."
                )
        if not isinstance(operator, str) or operator not in PRECEDENCE:
            raise InputError(f"operator must be '+', '-', '*', '/' or '^', not {quoted(operator)}.")
        self._symbol, self._left, self._right = operator, left, right
        self._size = left._size + right._size + 1
        if self._size > MAX_NODES:
            raise LimitError(f"The expression is past the limit of {MAX_NODES:,} nodes.")


class Negation(Operation):
    """The tree of 0 - x, which infix writes as -x.

    >>> Negation(Operand("x"))
    <-x>
    """

    __slots__ = ()
    is_negation = True

    def __init__(self, operand: Expression) -> None:
        super().__init__("-", leaf("0"), operand)


# The parsers have checked their whole text, so they call these two directly.


def leaf(symbol: str) -> Operand:
    """Return `Operand(symbol)`, without its checks."""
    node = object.__new__(Operand)
    node._symbol, node._size = symbol, 1
    node._left = node._right = None
    return node


def joined(operator: str, left: Expression, right: Expression) -> Operation:
    """Return `Operation(operator, left, right)`, without its checks."""
    node = object.__new__(Operation)
    node._symbol, node._left, node._right = operator, left, right
    node._size = left._size + right._size + 1
    return node


def _rebuilt(symbols: list[str], source: ExpressionText | None) -> Expression:
    """Return the tree that was pickled as `symbols`, in postfix order, and its text `source`."""
    trees: list[Expression] = []
    for symbol in symbols:
        if symbol == NEGATION:
            trees[-2:] = [Negation(trees[-1])]
        elif symbol in PRECEDENCE:
            trees[-2:] = [joined(symbol, *trees[-2:])]
        else:
            trees.append(leaf(symbol))
    trees[0]._source = source
    return trees[0]


def number(value: Number) -> Expression:
    """Return the expression for `value`, an `int` or a `Fraction` of either sign.

    >>> number(12), number(Fraction(-1, 3))
    (<12>, <-1 / 3>)
    """
    exact = value if type(value) is int else require_exact(value, "value")
    if isinstance(exact, Fraction):
        return Operation("/", number(exact.numerator), number(exact.denominator))
    if abs(exact) >= TOO_LONG:
        raise LimitError(f"value is {quoted(exact)}, past the limit of {MAX_DIGITS:,} digits.")
    return Negation(number(-exact)) if exact < 0 else Operand(str(exact))
