"""Between a tree and its rank in Algorithm B's order, by arithmetic.

Read the tree as a forest, and build it from node n down to node 1. Each node adopts as its
children the first few roots that stand so far, and becomes a root itself. Algorithm B's order puts
"adopt another" before "stop". Adopting is like closing a parenthesis and stopping like opening
one, so the ballot numbers say how many trees lie each way.
"""

from collections.abc import Iterator

from coursework.pictures import taught
from coursework.trees.ballots import CLOSE, OPEN, catalan, rank_of_bits, ways_that_close
from coursework.trees.tree import Tree, trusted_tree
from coursework.trees.views import forest_view


@taught(view=forest_view)
def unrank_tree(n: int, rank: int) -> Tree:
    """The tree of n nodes with that rank."""
    left, right = [0] * (n + 1), [0] * (n + 1)
    roots: list[int] = []
    candidates = catalan(n)
    for node in range(n, 0, -1):
        child = 0
        adopting = ways_that_close(candidates, node, len(roots))
        while rank <= adopting:
            if child == 0:
                left[node] = roots[-1]
            else:
                right[child] = roots[-1]
            child = roots.pop()
            candidates = adopting
            adopting = ways_that_close(candidates, node, len(roots))
        # Skip the trees in which this node adopts another.
        rank -= adopting
        candidates -= adopting
        roots.append(node)
    while len(roots) > 1:
        root = roots.pop()
        right[root] = roots[-1]
    return trusted_tree(left[1:], right[1:])


def rank_tree(tree: Tree) -> int:
    """The rank of a tree among those of its size."""
    return rank_of_bits(tree.size, _choices(tree))


def _choices(tree: Tree) -> Iterator[int]:
    left, right = tree
    for child in reversed(left):
        while child:
            yield CLOSE
            child = right[child - 1]
        yield OPEN
