"""All binary trees of one size."""

from collections.abc import Iterable, Iterator
from itertools import chain

from coursework.ranking import Kernel, RankedIterator
from coursework.support import InputError, require_int
from coursework.trees.ballots import MAX_RANKED_NODES, catalan
from coursework.trees.blocks import pair_blocks
from coursework.trees.tree import Pair, Tree, TreeLike, require_tree, trusted_trees
from coursework.trees.tree_ranks import rank_tree, unrank_tree


class BinaryTrees(RankedIterator[Tree]):
    """All binary trees of n nodes, in the order of Knuth's Algorithm B.

    >>> BinaryTrees(2).print(show_rank=True)
    1: 2 0 - 0 0
    2: 0 0 - 2 0
    """

    def __init__(self, n: int, rank: int = 1, compile: bool = True) -> None:
        self.n = require_int(n, "n", minimum=0, limit=MAX_RANKED_NODES)
        super().__init__(self.n, catalan(self.n), rank, compile)

    def pairs(self) -> Iterator[Pair]:
        """A pass that yields plain `(left, right)` tuples, which are quicker to make than Trees.

        >>> list(BinaryTrees(2).pairs())
        [((2, 0), (0, 0)), ((0, 0), (2, 0))]
        """
        run = self._start_pass()
        blocks = pair_blocks(self._unrank(run.first), run.count)
        return self._bookmark.follow(chain.from_iterable(blocks), run.first)

    def _row(self, item: Tree) -> str:
        return " ".join(map(str, [*item.left, "-", *item.right]))

    def _rank(self, item: TreeLike) -> int:
        tree = require_tree(item)
        if tree.size != self.n:
            raise InputError(
                f"The number of nodes is {tree.size:,}, not {self.n:,}. "
                f"Rank that tree with BinaryTrees({tree.size})."
            )
        return rank_tree(tree)

    def _unrank(self, rank: int) -> Tree:
        return unrank_tree(self.n, rank)

    def _blocks(self, first: int, wanted: int) -> Iterator[Iterable[Tree]]:
        return map(trusted_trees, pair_blocks(self._unrank(first), wanted))

    def _kernel(self, first: int) -> Kernel:
        from coursework.trees.tree_kernel import tree_kernel

        return tree_kernel(self._unrank(first))
