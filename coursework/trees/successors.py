"""From one tree to the next, and from one nesting of parentheses to the next.

These are Knuth's Algorithms B and P (The Art of Computer Programming, 7.2.1.6).
"""

from coursework.pictures import taught
from coursework.trees.tree import (
    CLOSE,
    OPEN,
    Tree,
    TreeLike,
    require_tree,
    trusted_tree,
)
from coursework.trees.views import links_view, parentheses_view


@taught(view=links_view)
def algorithm_b(left: list[int], right: list[int], n: int) -> int:
    """Relink the tree as the next one. Return the node that changed, or 0 after the last tree."""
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
    """The tree of the next rank, or None after the last.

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
    """Rewrite the bits as the next string. Return the first place that changed, or 0 at the end."""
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
