"""The shape of a binary tree, as two tuples of links."""

from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import islice
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from coursework.pictures import Picture, Pictured
from coursework.support import InputError, InputTypeError, quoted, require_ints
from coursework.trees.views import sketch_tree

Links: TypeAlias = tuple[int, ...]
Pair: TypeAlias = tuple[Links, Links]
TreeLike: TypeAlias = Sequence[Sequence[int]]
Bits: TypeAlias = tuple[int, ...]  # a tree written as nested parentheses

OPEN, CLOSE = 0, 1
MAX_NODES = 1_000_000
MAX_NODES_IN_REPR = 100


class _Checked(type):
    """Checks the links when `Tree` is called. A `__new__` would slow the unchecked route too."""

    def __call__(cls, left: Iterable[int], right: Iterable[int]) -> Any:
        left = require_ints(left, "left", limit=MAX_NODES)
        right = require_ints(right, "right", limit=MAX_NODES)
        _check_links(left, right)
        return super().__call__((left, right))


class Tree(tuple[Links, Links], Pictured, metaclass=_Checked):
    """A binary tree whose nodes are numbered from 1 in preorder.

    Entry k-1 of `left` and of `right` is a child of node k, or 0 where it has none.

    >>> left, right = Tree([2, 0, 0], [3, 0, 0])
    >>> left, right
    ((2, 0, 0), (3, 0, 0))
    """

    __slots__ = ()
    __match_args__ = ("left", "right")

    if TYPE_CHECKING:

        def __new__(cls, left: Iterable[int], right: Iterable[int]) -> Self: ...

    @property
    def left(self) -> Links:
        """Return the left child of each node."""
        return self[0]

    @property
    def right(self) -> Links:
        """Return the right child of each node."""
        return self[1]

    @property
    def size(self) -> int:
        """Return the number of nodes."""
        return len(self.left)

    @property
    def root(self) -> int:
        """Return the root's number, which is 1, or 0 for the empty tree."""
        return min(self.size, 1)

    def picture(self) -> Picture:
        """Draw the tree."""
        return sketch_tree([0, *self.left], [0, *self.right], {})

    def __repr__(self) -> str:
        show = repr if self.size <= MAX_NODES_IN_REPR else quoted
        return f"Tree(left={show(self.left)}, right={show(self.right)})"


def trusted_tree(left: Iterable[int], right: Iterable[int]) -> Tree:
    """Return a `Tree` with the links `left` and `right`, without checking them."""
    return tuple.__new__(Tree, (tuple(left), tuple(right)))


def require_tree(value: Any) -> Tree:
    """Check `value`, a `Tree` or any `(left, right)` pair, and return it as a `Tree`."""
    if isinstance(value, Tree):
        return value
    ordered = isinstance(value, Iterable) and not isinstance(value, str | bytes | Set | Mapping)
    pair = tuple(islice(value, 3)) if ordered and getattr(value, "ndim", 1) > 0 else ()
    if len(pair) != 2:
        raise InputTypeError(
            f"A tree is a (left, right) pair such as ((2, 0), (0, 0)), not {quoted(value)}. "
            "trees.convert reads the other formats."
        )
    return Tree(*pair)


def _check_links(left: Links, right: Links) -> None:
    """Raise an error unless a preorder walk of `left` and `right` meets just nodes 1 to n."""
    n = len(left)
    if len(right) != n:
        raise InputError(
            f"left has length {n:,} and right {len(right):,}. Give both an entry for each node."
        )
    waiting = [(1, "", 0)] if n else []
    for expected in range(1, n + 1):
        if not waiting:
            raise InputError(f"Node {expected} is not joined to the root. Link to it in preorder.")
        node, side, parent = waiting.pop()
        if node != expected:
            raise _wrong_link(node, side, parent, expected, n)
        if right[node - 1]:
            waiting.append((right[node - 1], "right", node))
        if left[node - 1]:
            waiting.append((left[node - 1], "left", node))
    if waiting:
        raise _wrong_link(*waiting.pop(), n + 1, n)


def _wrong_link(node: int, side: str, parent: int, expected: int, n: int) -> InputError:
    """Return the error for a `side` link from `parent` to `node` in a tree of `n` nodes, where
    preorder calls for the node `expected`.
    """
    if not 1 <= node <= n:
        reason = f"the nodes are 1 to {n}. Write 0 for no child."
    elif node < expected:
        reason = "that node is already in the tree. Link to each node once."
    else:
        reason = f"the next node in preorder is {expected}. Number the nodes in preorder."
    return InputError(f"The {side} child of node {parent} is {quoted(node)}, but {reason}")
