"""Visiting a tree's nodes in each of the usual orders, and measuring its height."""

from collections.abc import Callable

from coursework.pictures import taught
from coursework.support import deep_recursion
from coursework.trees.tree import (
    Tree,
    TreeLike,
    require_tree,
)
from coursework.trees.views import traversal_view


def preorder(tree: TreeLike) -> tuple[int, ...]:
    """Each node before its subtrees. That is how nodes are numbered, so this is 1, 2, ..., n.

    The recursion is `trees.visit_preorder`.

    >>> preorder(((2, 0, 0), (3, 0, 0)))
    (1, 2, 3)
    """
    return _traverse(visit_preorder, require_tree(tree))


@taught(view=traversal_view)
def visit_preorder(tree: Tree, node: int, visited: list[int]) -> None:
    """Add the subtree at this node to `visited`, in preorder."""
    if node != 0:
        visited.append(node)
        visit_preorder(tree, tree.left[node - 1], visited)
        visit_preorder(tree, tree.right[node - 1], visited)


def inorder(tree: TreeLike) -> tuple[int, ...]:
    """Each node between its left subtree and its right.

    The recursion is `trees.visit_inorder`.

    >>> inorder(((2, 0, 0), (3, 0, 0)))
    (2, 1, 3)
    """
    return _traverse(visit_inorder, require_tree(tree))


@taught(view=traversal_view)
def visit_inorder(tree: Tree, node: int, visited: list[int]) -> None:
    """Add the subtree at this node to `visited`, in inorder."""
    if node != 0:
        visit_inorder(tree, tree.left[node - 1], visited)
        visited.append(node)
        visit_inorder(tree, tree.right[node - 1], visited)


def postorder(tree: TreeLike) -> tuple[int, ...]:
    """Each node after its subtrees.

    The recursion is `trees.visit_postorder`.

    >>> postorder(((2, 0, 0), (3, 0, 0)))
    (2, 3, 1)
    """
    return _traverse(visit_postorder, require_tree(tree))


@taught(view=traversal_view)
def visit_postorder(tree: Tree, node: int, visited: list[int]) -> None:
    """Add the subtree at this node to `visited`, in postorder."""
    if node != 0:
        visit_postorder(tree, tree.left[node - 1], visited)
        visit_postorder(tree, tree.right[node - 1], visited)
        visited.append(node)


def level_order(tree: TreeLike) -> tuple[int, ...]:
    """The root, then its children, then theirs, each level from left to right.

    >>> level_order(((2, 3, 0, 0), (4, 0, 0, 0)))
    (1, 2, 4, 3)
    """
    left, right = require_tree(tree)
    queue = [1] if left else []
    for node in queue:
        queue.extend(child for child in (left[node - 1], right[node - 1]) if child)
    return tuple(queue)


def height(tree: TreeLike) -> int:
    """The number of nodes on the longest path down from the root: 0 for the empty tree.

    The recursion is `trees.height_below`.

    >>> height(((2, 3, 0, 0), (4, 0, 0, 0)))
    3
    """
    tree = require_tree(tree)
    with deep_recursion(tree.size):
        return height_below(tree, tree.root)


@taught(view=traversal_view)
def height_below(tree: Tree, node: int) -> int:
    """The height of the subtree at this node."""
    if node == 0:
        return 0
    return 1 + max(
        height_below(tree, tree.left[node - 1]), height_below(tree, tree.right[node - 1])
    )


def _traverse(visit: Callable[[Tree, int, list[int]], None], tree: Tree) -> tuple[int, ...]:
    visited: list[int] = []
    with deep_recursion(tree.size):
        visit(tree, tree.root, visited)
    return tuple(visited)
