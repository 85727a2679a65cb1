"""All binary trees of one size."""

from collections.abc import Iterator

from coursework.ranking import RankedIterator
from coursework.support import InputError, require_int
from coursework.trees.algorithm_b import algorithm_b
from coursework.trees.ballots import MAX_RANKED_NODES, catalan
from coursework.trees.tree import Tree, TreeLike, require_tree, trusted_tree
from coursework.trees.tree_ranks import rank_tree, unrank_tree


class BinaryTrees(RankedIterator[Tree]):
    """All binary trees of n nodes, in the order of Knuth's Algorithm B."""

    def __init__(self, n: int, rank: int = 1, compile: bool = True) -> None:
        self.n = require_int(n, "n", minimum=0, limit=MAX_RANKED_NODES)
        super().__init__(self.n, catalan(self.n), rank, compile)

    def _rank(self, item: TreeLike) -> int:
        tree = require_tree(item)
        if tree.size != self.n:
            raise InputError(f"That tree has {tree.size:,} nodes, not {self.n:,}.")
        return rank_tree(tree)

    def _unrank(self, rank: int) -> Tree:
        return unrank_tree(self.n, rank)

    def _items(self, first: int, count: int) -> Iterator[Tree]:
        left, right = ([0, *links] for links in self._unrank(first))
        for _ in range(count):
            yield trusted_tree(left[1:], right[1:])
            algorithm_b(left, right, self.n)
