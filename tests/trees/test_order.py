"""The order of the trees and of the parentheses."""

import copy
import pickle
from itertools import islice, product
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import trees
from coursework.support import InputError, InputTypeError
from coursework.trees import BinaryTrees, NestedParentheses, Tree
from coursework.trees.algorithm_p import algorithm_p

MAPLE_ROWS = """\
2 3 4 0 - 0 0 0 0
0 3 4 0 - 2 0 0 0
2 0 4 0 - 0 3 0 0
2 0 4 0 - 3 0 0 0
0 0 4 0 - 2 3 0 0
2 3 0 0 - 0 0 4 0
0 3 0 0 - 2 0 4 0
2 3 0 0 - 0 4 0 0
2 3 0 0 - 4 0 0 0
0 3 0 0 - 2 4 0 0
2 0 0 0 - 0 3 4 0
2 0 0 0 - 4 3 0 0
2 0 0 0 - 3 0 4 0
0 0 0 0 - 2 3 4 0
"""


def test_the_published_rows(capsys):
    BinaryTrees(4).print()
    assert capsys.readouterr().out == MAPLE_ROWS


def test_the_empty_tree():
    assert list(BinaryTrees(0)) == [((), ())]
    assert next(BinaryTrees(0).batches()).shape == (1, 2, 0)


@pytest.mark.parametrize("n", range(11))
def test_a_loop_gives_what_algorithm_b_does_step_by_step(n):
    expected = [BinaryTrees(n).unrank(1)]
    while (tree := trees.successor(expected[-1])) is not None:
        expected.append(tree)
    assert len(expected) == comb(2 * n, n) - comb(2 * n, n + 1) == trees.catalan(n)
    assert list(BinaryTrees(n)) == expected
    assert {type(tree) for tree in BinaryTrees(n)} == {Tree}


def test_pairs_are_a_pass_of_plain_tuples():
    shapes = BinaryTrees(9, rank=100)
    pairs = {shapes.rank(): pair for pair in shapes.pairs()}
    assert pairs == {rank: shapes.unrank(rank) for rank in range(100, 4863)}
    assert type(pairs[100]) is tuple
    assert list(shapes.pairs()) == list(shapes)


@pytest.mark.parametrize("n", [16, 60])
def test_a_loop_among_trees_with_many_roots(n):
    shapes = BinaryTrees(n)
    first = shapes.number() - 150_000
    shapes.reset(first)
    sampled = list(islice(shapes, 0, None, 1000))
    assert sampled == [shapes.unrank(rank) for rank in range(first, shapes.number() + 1, 1000)]


@pytest.mark.parametrize("n", range(3, 9))
@pytest.mark.parametrize("name", ["S", "E"])
def test_the_order_is_decreasing_colexicographic(n, name):
    backwards = [trees.convert(tree, "LR", name)[::-1] for tree in BinaryTrees(n)]
    assert backwards == sorted(backwards, reverse=True)


@given(st.integers(0, 1000), st.integers())
def test_rank_and_unrank_round_trip(n, seed):
    tree, shapes = trees.random_tree(n, seed), BinaryTrees(n)
    rank = shapes.rank(tree)
    assert shapes.unrank(rank) == tree
    assert trees.successor(tree) == (shapes.unrank(rank + 1) if rank < shapes.number() else None)


@pytest.mark.parametrize("n", range(8))
def test_parentheses_are_the_balanced_strings_with_close_before_open(n):
    def is_balanced(bits):
        return sum(bits) == n and all(2 * sum(bits[:end]) <= end for end in range(2 * n))

    expected = list(filter(is_balanced, product((1, 0), repeat=2 * n)))
    assert list(NestedParentheses(n)) == expected
    bits = list(expected[0])
    for following in expected[1:]:
        assert algorithm_p(bits)
        assert tuple(bits) == following
    assert not algorithm_p(bits)


def test_the_published_parentheses():
    spelled = ["".join(map(str, bits)) for bits in NestedParentheses(4)]
    assert spelled[:3] + spelled[-1:] == ["01010101", "01010011", "01001101", "00001111"]
    assert NestedParentheses(4).rank("()()(())") == 2


def test_an_item_of_another_size():
    with pytest.raises(InputError, match=r"BinaryTrees\(1\)"):
        BinaryTrees(4).rank(((0,), (0,)))
    with pytest.raises(InputError, match=r"NestedParentheses\(1\)"):
        NestedParentheses(4).rank("()")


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
