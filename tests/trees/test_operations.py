"""Traversals, mirrors and rotations, against trees written as nested pairs."""

import sys

import pytest

from coursework import trees
from coursework.support import InputError
from coursework.trees import BinaryTrees

SMALL_TREES = [tree for n in range(7) for tree in BinaryTrees(n)]


def nested(tree, node=1):
    if node == 0 or tree.size == 0:
        return None
    return nested(tree, tree.left[node - 1]), nested(tree, tree.right[node - 1])


def mirrored(pair):
    return pair and (mirrored(pair[1]), mirrored(pair[0]))


def rotated_right(tree, target, node=1):
    if node == 0:
        return None
    if node == target:
        (a, b), c = nested(tree, node)
        return a, (b, c)
    return tuple(rotated_right(tree, target, links[node - 1]) for links in tree)


def test_the_published_mirrors():
    pair = ((2, 3, 0, 0), (4, 0, 0, 0))
    assert trees.conjugate(pair) == ((0, 3, 4, 0), (2, 0, 0, 0))
    assert trees.transpose(pair) == ((2, 0, 0, 0), (3, 0, 4, 0))


def test_mirrors():
    for tree in SMALL_TREES:
        backwards = trees.parentheses(tree)[::-1].translate(str.maketrans("()", ")("))
        assert trees.parentheses(trees.conjugate(tree)) == backwards
        assert nested(trees.Tree(*trees.transpose(tree))) == mirrored(nested(tree))


def test_rotations_and_their_inverses():
    for tree in SMALL_TREES:
        for node in (node for node, child in enumerate(tree.left, start=1) if child):
            turned = trees.Tree(*trees.rotate_right(tree, node))
            assert nested(turned) == rotated_right(tree, node)
            assert trees.rotate_left(turned, node) == tree


def test_impossible_rotations():
    with pytest.raises(InputError, match="Node 1 has no right child"):
        trees.rotate_left(((2, 0), (0, 0)))
    with pytest.raises(InputError, match="at most 2"):
        trees.rotate_right(((2, 0), (0, 0)), 3)
    with pytest.raises(InputError, match="empty tree"):
        trees.rotate_right(((), ()))


def test_walks_sort_the_nodes_by_their_paths_from_the_root():
    for tree in SMALL_TREES:
        paths = {1: ""} if tree.size else {}
        for node, (left, right) in enumerate(zip(*tree, strict=True), start=1):
            paths |= {left: paths[node] + "L", right: paths[node] + "R"}
        paths.pop(0, None)
        for walk, stop in [(trees.preorder, "A"), (trees.inorder, "M"), (trees.postorder, "Z")]:
            assert [paths[node] + stop for node in walk(tree)] == sorted(
                path + stop for path in paths.values()
            )
        by_level = sorted((len(path), path, node) for node, path in paths.items())
        assert trees.level_order(tree) == tuple(node for *_, node in by_level)
        assert trees.height(tree) == max((len(path) + 1 for path in paths.values()), default=0)


def test_any_depth():
    n, limit = 50_000, sys.getrecursionlimit()
    chain = trees.convert(range(n), "C", "LR")
    assert trees.height(chain) == n
    assert trees.inorder(chain) == trees.postorder(chain) == trees.preorder(chain)[::-1]
    assert trees.transpose(chain) == chain[::-1]
    assert trees.conjugate(chain) == chain
    assert trees.height(trees.rotate_right(chain)) == n - 1
    assert len(repr(chain)) < 200
    assert sys.getrecursionlimit() == limit
