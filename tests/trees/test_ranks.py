from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import trees
from coursework.support import InputTypeError, LimitError
from coursework.trees import BinaryTrees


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
