"""The order of the trees and of nested parentheses: successors, ranks and random choice.

The successors are Knuth's Algorithms B and P (The Art of Computer Programming, 7.2.1.6).

The rest comes from counting the ways to finish a string of parentheses.
Write ways(unopened, depth) for the number of ways to finish, with `unopened` pairs still to start
and `depth` of them waiting to be closed. The next character closes a pair or opens one, so

    ways(unopened, depth) = ways(unopened, depth - 1) + ways(unopened - 1, depth + 1)

These are the ballot numbers. Each is a simple fraction of its neighbour, so ranking needs no table.
"""

from collections.abc import Iterable, Iterator
from math import comb
from random import Random

from coursework.pictures import taught
from coursework.support import require_int
from coursework.trees.formats import to_links
from coursework.trees.tree import (
    CLOSE,
    MAX_NODES,
    OPEN,
    Bits,
    Tree,
    TreeLike,
    require_tree,
    trusted_tree,
)
from coursework.trees.views import forest_view, links_view, parentheses_view

MAX_RANKED_NODES = 5_000


@taught(view=links_view)
def algorithm_b(left: list[int], right: list[int], n: int) -> int:
    """Relink `left` and `right` as the next tree. Return the changed node, or 0 at the end."""
    # Find the first node with a left child. Those before it start again, as a leftward chain.
    node = 1
    while node < n and left[node] == 0:
        right[node] = 0
        left[node] = node + 1
        node += 1
    if node >= n:
        return 0
    # From that child, follow right links to the last node.
    before = 0
    last = left[node]
    while right[last] != 0:
        before = last
        last = right[last]
    # Cut it off, and make it the node's right child.
    if before == 0:
        left[node] = 0
    else:
        right[before] = 0
    right[last] = right[node]
    right[node] = last
    return node


def successor(tree: TreeLike) -> Tree | None:
    """Return the tree that follows `tree` in rank, or None after the last.

    This is one step of `trees.algorithm_b`.

    >>> successor(((2, 3, 0), (0, 0, 0)))
    Tree(left=(0, 3, 0), right=(2, 0, 0))
    """
    tree = require_tree(tree)
    left, right = [0, *tree.left], [0, *tree.right]  # so that left[k] describes node k
    if algorithm_b(left, right, tree.size) == 0:
        return None
    return trusted_tree(left[1:], right[1:])


@taught(view=parentheses_view)
def algorithm_p(bits: list[int]) -> int:
    """Rewrite `bits` as the next string. Return the first changed place, or 0 at the end."""
    # Find the last ")(", closing all the "(" that come after its ")".
    place = len(bits) - 1
    while place > 0 and bits[place] == CLOSE:
        place -= 1
    taken = 0
    while place > 0 and bits[place] == OPEN:
        bits[place] = CLOSE
        taken += 1
        place -= 1
    if place <= 0:
        return 0
    # Open one of them at that ")", and the others as late as can be: "()()()".
    bits[place] = OPEN
    for pair in range(1, taken):
        bits[len(bits) - 2 * pair] = OPEN
    return place


def catalan(n: int) -> int:
    """Return the number of binary trees with n nodes, or of ways to nest n pairs of parentheses.

    >>> [catalan(n) for n in range(8)]
    [1, 1, 2, 5, 14, 42, 132, 429]
    """
    n = require_int(n, "n", minimum=0, limit=MAX_RANKED_NODES)
    return comb(2 * n, n) // (n + 1)


def closing_odds(unopened: int, depth: int) -> tuple[int, int]:
    """Return the fraction of the ways to finish a string that go on with `)`, as (top, bottom).

    `unopened` pairs are still to start, and `depth` pairs are open.
    """
    return depth * (unopened + depth + 1), (depth + 1) * (2 * unopened + depth)


def ways_that_close(ways: int, unopened: int, depth: int) -> int:
    """Return how many of the `ways` to finish a string of parentheses go on with `)`.

    `unopened` pairs are still to be opened, and `depth` are open now.
    """
    closing, out_of = closing_odds(unopened, depth)
    return ways * closing // out_of


def rank_of_bits(n: int, bits: Iterable[int]) -> int:
    """Return the rank of `bits`, a string of n nested pairs, in the order that puts `)` first."""
    rank = 1
    ways, unopened, depth = catalan(n), n, 0
    for bit in bits:
        closing = ways_that_close(ways, unopened, depth)
        if bit == CLOSE:
            ways, depth = closing, depth - 1
        else:
            rank += closing  # every string that closes here comes earlier
            ways, unopened, depth = ways - closing, unopened - 1, depth + 1
    return rank


@taught(view=parentheses_view)
def bits_of_rank(n: int, rank: int) -> Bits:
    """Return the string of n nested pairs at `rank`, by Knuth's Algorithm U."""
    bits = []
    ways, unopened, depth = catalan(n), n, 0
    for _ in range(2 * n):
        closing = ways_that_close(ways, unopened, depth)
        if rank <= closing:
            bits.append(CLOSE)
            ways, depth = closing, depth - 1
        else:
            bits.append(OPEN)
            rank -= closing
            ways, unopened, depth = ways - closing, unopened - 1, depth + 1
    return tuple(bits)


# To rank a tree, read it as a forest, built from node n down to node 1. Each node adopts as its
# children the first few roots that stand so far, and becomes a root itself. Algorithm B's order
# puts "adopt another" before "stop". Adopting is like closing a parenthesis and stopping like
# opening one, so the ballot numbers say how many trees lie each way.


@taught(view=forest_view)
def unrank_tree(n: int, rank: int) -> Tree:
    """Return the tree of n nodes at `rank`."""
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
    """Return the rank of `tree` among those of its size, by `trees.rank_of_bits`."""
    return rank_of_bits(tree.size, _choices(tree))


def _choices(tree: Tree) -> Iterator[int]:
    """Yield, from the last node of `tree` to the first, CLOSE for each child and then OPEN."""
    left, right = tree
    for child in reversed(left):
        while child:
            yield CLOSE
            child = right[child - 1]
        yield OPEN


def random_tree(n: int, seed: int | None = None) -> Tree:
    """Return a tree of n nodes, chosen uniformly. The same `seed` gives the same tree.

    >>> random_tree(1000, seed=7) == random_tree(1000, seed=7)
    True
    """
    n = require_int(n, "n", minimum=0, limit=MAX_NODES)
    random = Random(None if seed is None else require_int(seed, "seed"))
    # Knuth's Algorithm W: write parentheses, closing with the odds that all strings do so here.
    levels: list[int] = []
    depth = 0
    while len(levels) < n:
        closing, out_of = closing_odds(n - len(levels), depth)
        if random.randrange(out_of) < closing:
            depth -= 1
        else:
            levels.append(depth)
            depth += 1
    return to_links(levels)
