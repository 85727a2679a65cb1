import copy
import pickle

import numpy as np
import pytest

from coursework import trees
from coursework.support import InputError, InputTypeError
from coursework.trees import Tree

TREE = Tree((2, 0, 4, 0), (0, 3, 0, 0))


def test_a_tree_is_an_immutable_pair():
    tree = Tree([2, 0], np.array([0, 0]))
    assert tree == ((2, 0), (0, 0)) == (tree.left, tree.right)
    assert hash(tree) == hash(((2, 0), (0, 0)))
    assert Tree(left=(2, 0), right=(0, 0)) == tree
    for twin in (copy.deepcopy(tree), pickle.loads(pickle.dumps(tree))):
        assert (type(twin), twin) == (Tree, tree)
    with pytest.raises(AttributeError):
        tree.left = ()


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        (((2, 0), (0,)), "left has length 2 and right 1"),
        (((0, 0), (0, 0)), "Node 2 is not joined"),
        (((2, 0), (2, 0)), "right child of node 1 is 2, but that node is already"),
        (((2, 1), (0, 0)), "left child of node 2 is 1, but that node is already"),
        (((3, 0, 0), (2, 0, 0)), "next node in preorder is 2"),
        (((5, 0), (0, 0)), "nodes are 1 to 2"),
        (((-1,), (0,)), "Write 0 for no child"),
    ],
)
def test_malformed_links(pair, message):
    with pytest.raises(InputError, match=message):
        Tree(*pair)


@pytest.mark.parametrize("value", [None, 3, "()", (1, 2), (0, 1, 0, 1), {(), (0,)}, np.array(1)])
def test_what_is_no_pair_of_links(value):
    with pytest.raises(InputTypeError, match=r"pair|sequence"):
        trees.height(value)


def test_a_tree_displays_as_its_picture():
    bundle = TREE._repr_mimebundle_()
    assert bundle["text/plain"] == "Tree(left=(2, 0, 4, 0), right=(0, 3, 0, 0))"
    assert 'alt="A tree: 1 (2 (none, 3 (4, none)), none)."' in bundle["text/html"]
