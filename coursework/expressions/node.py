"""The shape of an expression tree, which is all that its algorithms and pictures need."""

from operator import attrgetter
from typing import Any, ClassVar, NoReturn, Self

from coursework.expressions.tokens import ExpressionText
from coursework.pictures import Pictured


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
