"""New trees from old: mirror images and rotations."""

from collections.abc import Sequence

from coursework.support import InputError, require_int
from coursework.trees.formats import from_links, to_links, to_matches
from coursework.trees.tree import (
    Tree,
    TreeLike,
    require_tree,
    trusted_tree,
)


def conjugate(tree: TreeLike) -> Tree:
    """The tree whose forest is the mirror image of this one's.

    >>> conjugate(((2, 3, 0, 0), (4, 0, 0, 0)))
    Tree(left=(0, 3, 4, 0), right=(2, 0, 0, 0))
    """
    levels = from_links(tree)
    # In a mirror, the node that closes last is the first to open.
    return to_links([levels[node - 1] for node in reversed(to_matches(levels))])


def transpose(tree: TreeLike) -> Tree:
    """The mirror image of the binary tree: every left link becomes a right one.

    >>> transpose(((2, 3, 0, 0), (4, 0, 0, 0)))
    Tree(left=(2, 0, 0, 0), right=(3, 0, 4, 0))
    """
    tree = require_tree(tree)
    return _renumbered(tree.root, [0, *tree.right], [0, *tree.left])


def rotate_left(tree: TreeLike, node: int = 1) -> Tree:
    """The tree with the node's right child lifted into its place: a(bc) becomes (ab)c.

    The links are changed by `trees.transforms.lift_child`.

    >>> rotate_left(((0, 0), (2, 0)))
    Tree(left=(2, 0), right=(0, 0))
    """
    left, right = ([0, *links] for links in require_tree(tree))
    root = lift_child(node, "right", right, left)
    return _renumbered(root, left, right)


def rotate_right(tree: TreeLike, node: int = 1) -> Tree:
    """The tree with the node's left child lifted into its place: (ab)c becomes a(bc).

    The links are changed by `trees.transforms.lift_child`.

    >>> rotate_right(((2, 0), (0, 0)))
    Tree(left=(0, 0), right=(2, 0))
    """
    left, right = ([0, *links] for links in require_tree(tree))
    root = lift_child(node, "left", left, right)
    return _renumbered(root, left, right)


def lift_child(node: int, side: str, near: list[int], far: list[int]) -> int:
    """Relink so that the node's child in `near` becomes its parent, and return the root."""
    if len(near) == 1:
        raise InputError("The empty tree has no node to rotate.")
    node = require_int(node, "node", minimum=1, maximum=len(near) - 1)
    child = near[node]
    if child == 0:
        raise InputError(f"Node {node} has no {side} child to lift. Rotate at a node that has one.")
    for links in (near, far):
        if node in links:
            links[links.index(node)] = child
    near[node], far[child] = far[child], node
    return child if node == 1 else 1


def _renumbered(root: int, left: Sequence[int], right: Sequence[int]) -> Tree:
    """The tree that these links make, with its nodes numbered in preorder."""
    order = []
    number = [0] * len(left)
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node:
            order.append(node)
            number[node] = len(order)
            waiting += right[node], left[node]
    return trusted_tree(
        [number[left[node]] for node in order], [number[right[node]] for node in order]
    )
