"""Successors, ranks and random trees."""

from collections import Counter
from itertools import product
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import trees
from coursework.support import InputTypeError, LimitError
from coursework.trees import BinaryTrees, NestedParentheses, Tree, algorithm_p


@pytest.mark.parametrize("n", range(11))
def test_a_loop_gives_what_algorithm_b_does_step_by_step(n):
    expected = [BinaryTrees(n).unrank(1)]
    while (tree := trees.successor(expected[-1])) is not None:
        expected.append(tree)
    assert len(expected) == comb(2 * n, n) - comb(2 * n, n + 1) == trees.catalan(n)
    assert list(BinaryTrees(n)) == expected
    assert {type(tree) for tree in BinaryTrees(n)} == {Tree}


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


@given(st.integers(0, 1000), st.integers())
def test_rank_and_unrank_round_trip(n, seed):
    tree, shapes = trees.random_tree(n, seed), BinaryTrees(n)
    rank = shapes.rank(tree)
    assert shapes.unrank(rank) == tree
    assert trees.successor(tree) == (shapes.unrank(rank + 1) if rank < shapes.number() else None)


def test_random_trees_are_uniform():
    counts = Counter(trees.random_tree(5, seed) for seed in range(42 * 200))
    assert set(counts) == set(BinaryTrees(5))
    chi_squared = sum((count - 200) ** 2 / 200 for count in counts.values())
    assert chi_squared < 74.7  # the 99.9th percentile with 41 degrees of freedom


def test_random_tree_arguments():
    assert trees.random_tree(0) == ((), ())
    assert trees.random_tree(200) != trees.random_tree(200)
    with pytest.raises(LimitError, match="1,000,000"):
        trees.random_tree(1_000_001)
    with pytest.raises(InputTypeError, match="seed"):
        trees.random_tree(3, seed=1.5)
