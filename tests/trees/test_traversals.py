import sys

from coursework import trees
from coursework.trees import BinaryTrees

SMALL_TREES = [tree for n in range(7) for tree in BinaryTrees(n)]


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
