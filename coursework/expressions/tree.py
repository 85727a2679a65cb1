"""The expression tree: operands at the leaves, operators above them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, NoReturn, Self

from coursework.expressions import evaluation, writing
from coursework.expressions.arithmetic import Number, literal
from coursework.expressions.source import Source
from coursework.expressions.views import tree_picture, whole_view
from coursework.pictures import Picture, Pictured, captioned, taught
from coursework.support import (
    InputTypeError,
    deep_recursion,
    require_flag,
)

SMALL = 100  # nodes: few enough for a repr, and for Python's own recursion limit
SUMMARY_WIDTH = 100


class Draft(Pictured):
    """A node that is still being filled in. Changing its class then freezes it.

    That is quicker than a frozen dataclass, which pays a call for each field.
    """

    __slots__ = ("_source", "left", "right", "size", "symbol")

    symbol: str  # what the node shows: an operator, a name or a number
    left: Expression | Any  # None in a leaf
    right: Expression | Any
    size: int  # how many nodes the tree has


class Expression(Draft):
    """An immutable tree. Get one from `parse`, or build one from `Operand` and `Operation`.

    >>> from coursework.expressions import parse
    >>> e = parse("(a+1)*2")
    >>> e
    <(a + 1) * 2>
    >>> e.operator, e.left.is_leaf, e.right.value
    ('*', False, 2)
    """

    __slots__ = ()
    is_leaf: ClassVar[bool] = False
    is_negation: ClassVar[bool] = False

    def __new__(cls, *_: object) -> Self:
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

        >>> from coursework.expressions import parse
        >>> parse("a + b * c").prefix()
        '+ a * b c'
        """
        return " ".join(self._written(writing.write_prefix))

    @taught(whole_view)
    def postfix(self) -> str:
        """The text with each operator after its operands.

        >>> from coursework.expressions import parse
        >>> parse("a + b * c").postfix()
        'a b c * +'
        """
        return " ".join(self._written(writing.write_postfix))

    @taught(whole_view)
    def infix(self, full: bool = False) -> str:
        """The text with the fewest brackets that keep the tree, or a pair for every operator.

        >>> from coursework.expressions import parse
        >>> parse("a + b * c").infix(full=True)
        '(a + (b * c))'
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

        >>> from coursework.expressions import parse
        >>> parse("x / 6").evaluate({"x": 4})
        Fraction(2, 3)
        """
        return evaluation.evaluate(self, values, by_stack=False)

    def evaluate_postfix(self, values: evaluation.Values | None = None) -> Number:
        """The same value, found as a calculator reads postfix: left to right, with a stack.

        >>> from coursework.expressions import parse
        >>> parse("7 2 -", "postfix").evaluate_postfix()
        5
        """
        return evaluation.evaluate(self, values, by_stack=True)

    def nodes(self) -> list[Expression]:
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
                unvisited += node.left, node.right
        return backwards[::-1]

    def names(self) -> tuple[str, ...]:
        """The names that need a value, each once, from left to right.

        >>> from coursework.expressions import parse
        >>> parse("x * x + 1").names()
        ('x',)
        """
        return tuple(filter(str.isidentifier, dict.fromkeys(self._symbols())))

    def picture(self) -> Picture:
        """The tree as a notebook draws it; a large one is drawn from the top, as far as fits."""
        return captioned(tree_picture(self), self._summary())

    def _summary(self) -> str:
        if self.size > SMALL:
            return f"an expression of {self.size:,} nodes, with {self.symbol} at the root"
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

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("An expression cannot be changed. Build a new one with Operation.")

    __delattr__ = __setattr__

    def __str__(self) -> str:
        return "".join(self._written(writing.write_infix))

    def __repr__(self) -> str:
        return f"<{self._summary()}>"  # short, so that it fits in a box of a call tree
