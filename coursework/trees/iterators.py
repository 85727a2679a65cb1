"""All binary trees of one size, and all the ways to nest that many pairs of parentheses."""

from collections.abc import Iterator
from itertools import chain
from sys import getsizeof
from typing import Any

from coursework.ranking import Batch, BatchFiller, RankedIterator, checked_chain, stepped
from coursework.support import InputError, require_int
from coursework.trees._fast import MAX_BYTE, ranked_blocks, tree_blocks, ways_table
from coursework.trees.formats import require_bits
from coursework.trees.order import (
    MAX_RANKED_NODES,
    algorithm_p,
    bits_of_rank,
    catalan,
    rank_of_bits,
    rank_tree,
    unrank_tree,
)
from coursework.trees.tree import Bits, Pair, Tree, TreeLike, require_tree


class BinaryTrees(RankedIterator[Tree]):
    """All binary trees of n nodes, in the order of Knuth's Algorithm B.

    From one tree to the next is `trees.algorithm_b`. Ranking is `trees.rank_tree`, and unranking
    `trees.unrank_tree`. Loops and batches give the same trees, but many at a time.

    >>> BinaryTrees(2).print(show_rank=True)
    1: 2 0 - 0 0
    2: 0 0 - 2 0
    """

    def __init__(self, n: int, rank: int = 1, compile: bool = True) -> None:
        self.n = require_int(n, "n", minimum=0, limit=MAX_RANKED_NODES)
        super().__init__(self.n, catalan(self.n), rank, compile)

    def pairs(self) -> Iterator[Pair]:
        """Yield the trees as plain `(left, right)` tuples, which are quicker to make than Trees.

        >>> list(BinaryTrees(2).pairs())
        [((2, 0), (0, 0)), ((0, 0), (2, 0))]
        """
        run = self._start_pass()
        blocks = ranked_blocks(self._unrank(run.first), run.first, run.count, self._latest.append)
        return checked_chain(blocks, run.__length_hint__)

    def _item_bytes(self) -> int:
        """Estimate the memory that one tree takes, in bytes."""
        # The trees of a block share a few tuples of left links.
        links = getsizeof((0,) * self.n) * (2 if self.n > MAX_BYTE else 1.2)
        return getsizeof(((), ())) + int(links)

    def _row(self, item: Tree) -> str:
        """Return the tree `item` as one line: its left links, a dash, and its right links."""
        return " ".join(map(str, [*item.left, "-", *item.right]))

    def _rank(self, item: TreeLike) -> int:
        """Return the rank of the tree `item`, from 1, or raise an error unless it has n nodes."""
        tree = require_tree(item)
        if tree.size != self.n:
            raise InputError(
                f"The number of nodes is {tree.size:,}, not {self.n:,}. "
                f"Rank that tree with BinaryTrees({tree.size})."
            )
        return rank_tree(tree)

    def _unrank(self, rank: int) -> Tree:
        """Return the tree of n nodes at `rank`, counted from 1."""
        return unrank_tree(self.n, rank)

    def _items(self, first: int, wanted: int) -> Iterator[Tree]:
        """Yield all trees from rank `first` on. The caller will read at most `wanted`."""
        return chain.from_iterable(tree_blocks(self._unrank(first), wanted))

    def _filler(self, first: int) -> BatchFiller:
        """Return a `BatchFiller` that writes trees' links into arrays, from rank `first` on."""
        from coursework.trees._fast_batches import HELPERS, fill_trees  # this loads NumPy

        n, (left, right) = self.n, self._unrank(first)
        return BatchFiller(fill_trees, HELPERS, (0, *left, *right), (2, n), n, (ways_table(n),))


class NestedParentheses(RankedIterator[Bits]):
    """All strings of n nested pairs, in the order of Knuth's Algorithm P. 0 is `(` and 1 is `)`.

    From one string to the next is `trees.algorithm_p`. Ranking is `trees.rank_of_bits`, and
    unranking `trees.bits_of_rank`. Loops and batches give the same strings, but many at a time.

    >>> list(NestedParentheses(2))
    [(0, 1, 0, 1), (0, 0, 1, 1)]
    """

    def __init__(self, n: int, rank: int = 1, compile: bool = True) -> None:
        self.n = require_int(n, "n", minimum=0, limit=MAX_RANKED_NODES)
        super().__init__(self.n, catalan(self.n), rank, compile)

    def _rank(self, item: Any) -> int:
        """Return the rank of the parentheses `item`, or raise an error unless it has n pairs."""
        bits = require_bits(item)
        pairs = len(bits) // 2
        if pairs != self.n:
            raise InputError(
                f"The number of pairs is {pairs:,}, not {self.n:,}. "
                f"Rank them with NestedParentheses({pairs})."
            )
        return rank_of_bits(self.n, bits)

    def _unrank(self, rank: int) -> Bits:
        """Return the string of parentheses at `rank`, counted from 1, as bits."""
        return bits_of_rank(self.n, rank)

    def _items(self, first: int, wanted: int) -> Iterator[Bits]:
        """Yield all strings of parentheses from rank `first` on, as bits. `wanted` is unused."""
        return stepped(self._unrank(first), algorithm_p)

    def _filler(self, first: int) -> BatchFiller:
        """Return a `BatchFiller` that writes the strings into arrays, from rank `first` on."""
        return BatchFiller(_fill, (algorithm_p,), self._unrank(first), (2 * self.n,), 1)


def _fill(rows: Batch, bits: Batch) -> None:
    """Fill `rows` with consecutive strings of nested parentheses, starting at `bits`."""
    for row in rows:
        row[:] = bits
        algorithm_p(bits)
