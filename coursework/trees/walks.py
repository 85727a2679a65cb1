"""Visiting a tree's nodes in each of the usual orders, and measuring its height."""

from collections.abc import Callable

from coursework.pictures import taught
from coursework.support import deep_recursion
from coursework.trees.tree import Tree, TreeLike, require_tree
from coursework.trees.views import walk_view


def preorder(tree: TreeLike) -> tuple[int, ...]:
    """Each node before its subtrees. That is how nodes are numbered, so this is 1, 2, ..., n.

    >>> preorder(((2, 0, 0), (3, 0, 0)))
    (1, 2, 3)
    """
    return _walk(_preorder, require_tree(tree))


def inorder(tree: TreeLike) -> tuple[int, ...]:
    """Each node between its left subtree and its right.

    >>> inorder(((2, 0, 0), (3, 0, 0)))
    (2, 1, 3)
    """
    return _walk(_inorder, require_tree(tree))


def postorder(tree: TreeLike) -> tuple[int, ...]:
    """Each node after its subtrees.

    >>> postorder(((2, 0, 0), (3, 0, 0)))
    (2, 3, 1)
    """
    return _walk(_postorder, require_tree(tree))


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

    >>> height(((2, 3, 0, 0), (4, 0, 0, 0)))
    3
    """
    tree = require_tree(tree)
    with deep_recursion(tree.size):
        return _height(tree, tree.root)


def _walk(visit: Callable[[Tree, int, list[int]], None], tree: Tree) -> tuple[int, ...]:
    visited: list[int] = []
    with deep_recursion(tree.size):
        visit(tree, tree.root, visited)
    return tuple(visited)


@taught(view=walk_view)
def _preorder(tree: Tree, node: int, visited: list[int]) -> None:
    if node != 0:
        visited.append(node)
        _preorder(tree, tree.left[node - 1], visited)
        _preorder(tree, tree.right[node - 1], visited)


@taught(view=walk_view)
def _inorder(tree: Tree, node: int, visited: list[int]) -> None:
    if node != 0:
        _inorder(tree, tree.left[node - 1], visited)
        visited.append(node)
        _inorder(tree, tree.right[node - 1], visited)


@taught(view=walk_view)
def _postorder(tree: Tree, node: int, visited: list[int]) -> None:
    if node != 0:
        _postorder(tree, tree.left[node - 1], visited)
        _postorder(tree, tree.right[node - 1], visited)
        visited.append(node)


@taught(view=walk_view)
def _height(tree: Tree, node: int) -> int:
    if node == 0:
        return 0
    return 1 + max(_height(tree, tree.left[node - 1]), _height(tree, tree.right[node - 1]))
