"""Operations on one tree: traversals, height, mirror images and rotations."""

from collections.abc import Callable, Sequence

from coursework.pictures import taught
from coursework.support import InputError, deep_recursion, require_int
from coursework.trees.formats import from_links, to_links, to_matches
from coursework.trees.tree import Tree, TreeLike, require_tree, trusted_tree
from coursework.trees.views import traversal_view


def preorder(tree: TreeLike) -> tuple[int, ...]:
    """Return the nodes of `tree`, each before its subtrees. That is always 1, 2, ..., n.

    The recursion is `trees.visit_preorder`.

    >>> preorder(((2, 0, 0), (3, 0, 0)))
    (1, 2, 3)
    """
    return _traverse(visit_preorder, require_tree(tree))


@taught(view=traversal_view)
def visit_preorder(tree: Tree, node: int, visited: list[int]) -> None:
    """Add the subtree of `tree` at `node` to `visited`, in preorder."""
    if node != 0:
        visited.append(node)
        visit_preorder(tree, tree.left[node - 1], visited)
        visit_preorder(tree, tree.right[node - 1], visited)


def inorder(tree: TreeLike) -> tuple[int, ...]:
    """Return the nodes of `tree`, each between its left subtree and its right.

    The recursion is `trees.visit_inorder`.

    >>> inorder(((2, 0, 0), (3, 0, 0)))
    (2, 1, 3)
    """
    return _traverse(visit_inorder, require_tree(tree))


@taught(view=traversal_view)
def visit_inorder(tree: Tree, node: int, visited: list[int]) -> None:
    """Add the subtree of `tree` at `node` to `visited`, in inorder."""
    if node != 0:
        visit_inorder(tree, tree.left[node - 1], visited)
        visited.append(node)
        visit_inorder(tree, tree.right[node - 1], visited)


def postorder(tree: TreeLike) -> tuple[int, ...]:
    """Return the nodes of `tree`, each after its subtrees.

    The recursion is `trees.visit_postorder`.

    >>> postorder(((2, 0, 0), (3, 0, 0)))
    (2, 3, 1)
    """
    return _traverse(visit_postorder, require_tree(tree))


@taught(view=traversal_view)
def visit_postorder(tree: Tree, node: int, visited: list[int]) -> None:
    """Add the subtree of `tree` at `node` to `visited`, in postorder."""
    if node != 0:
        visit_postorder(tree, tree.left[node - 1], visited)
        visit_postorder(tree, tree.right[node - 1], visited)
        visited.append(node)


def level_order(tree: TreeLike) -> tuple[int, ...]:
    """Return the nodes of `tree` level by level from the root, each level from left to right.

    >>> level_order(((2, 3, 0, 0), (4, 0, 0, 0)))
    (1, 2, 4, 3)
    """
    left, right = require_tree(tree)
    queue = [1] if left else []
    for node in queue:
        queue.extend(child for child in (left[node - 1], right[node - 1]) if child)
    return tuple(queue)


def height(tree: TreeLike) -> int:
    """Return the number of nodes on the longest path down `tree`: 0 for the empty tree.

    The recursion is `trees.height_below`.

    >>> height(((2, 3, 0, 0), (4, 0, 0, 0)))
    3
    """
    tree = require_tree(tree)
    with deep_recursion(tree.size):
        return height_below(tree, tree.root)


@taught(view=traversal_view)
def height_below(tree: Tree, node: int) -> int:
    """Return the height of the subtree of `tree` at `node`."""
    if node == 0:
        return 0
    return 1 + max(
        height_below(tree, tree.left[node - 1]), height_below(tree, tree.right[node - 1])
    )


def _traverse(visit: Callable[[Tree, int, list[int]], None], tree: Tree) -> tuple[int, ...]:
    """Return the nodes of `tree` in the order in which the recursive function `visit` lists
    them."""
    visited: list[int] = []
    with deep_recursion(tree.size):
        visit(tree, tree.root, visited)
    return tuple(visited)


def conjugate(tree: TreeLike) -> Tree:
    """Return the tree whose forest is the mirror image of the forest of `tree`.

    >>> conjugate(((2, 3, 0, 0), (4, 0, 0, 0)))
    Tree(left=(0, 3, 4, 0), right=(2, 0, 0, 0))
    """
    levels = from_links(tree)
    # In a mirror, the node that closes last is the first to open.
    return to_links([levels[node - 1] for node in reversed(to_matches(levels))])


def transpose(tree: TreeLike) -> Tree:
    """Return the mirror image of `tree`, in which left and right links are swapped.

    >>> transpose(((2, 3, 0, 0), (4, 0, 0, 0)))
    Tree(left=(2, 0, 0, 0), right=(3, 0, 4, 0))
    """
    tree = require_tree(tree)
    return _renumbered(tree.root, [0, *tree.right], [0, *tree.left])


def rotate_left(tree: TreeLike, node: int = 1) -> Tree:
    """Return `tree` with the right child of `node` lifted into its place: a(bc) becomes (ab)c.

    The links are changed by `trees.operations.lift_child`.

    >>> rotate_left(((0, 0), (2, 0)))
    Tree(left=(2, 0), right=(0, 0))
    """
    left, right = ([0, *links] for links in require_tree(tree))
    root = lift_child(node, "right", right, left)
    return _renumbered(root, left, right)


def rotate_right(tree: TreeLike, node: int = 1) -> Tree:
    """Return `tree` with the left child of `node` lifted into its place: (ab)c becomes a(bc).

    The links are changed by `trees.operations.lift_child`.

    >>> rotate_right(((2, 0), (0, 0)))
    Tree(left=(0, 0), right=(2, 0))
    """
    left, right = ([0, *links] for links in require_tree(tree))
    root = lift_child(node, "left", left, right)
    return _renumbered(root, left, right)


def lift_child(node: int, side: str, near: list[int], far: list[int]) -> int:
    """Relink `near` and `far` so that `near[node]` becomes the parent of `node`.

    Return the new root. `near` holds the links on the child's `side`, and `far` the others.
    """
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
    """Return the tree below `root` with the links `left` and `right`, renumbered in preorder."""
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
