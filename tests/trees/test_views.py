"""Stepping through the taught functions."""

import pytest

from coursework import trace, trees
from coursework.trees import BinaryTrees, NestedParentheses, Tree, views

TREE = Tree((2, 0, 4, 0), (0, 3, 0, 0))


@pytest.mark.parametrize(
    ("function", "argument", "taught", "drawn"),
    [
        (trees.successor, TREE, "algorithm_b", "cut off"),
        (BinaryTrees(4).unrank, 3, "unrank_tree", "forest so far"),
        (NestedParentheses(3).unrank, 3, "bits_of_rank", "( ( ) )"),
        (trees.inorder, TREE, "visit_inorder", "visited: 2 4 3 1"),
        (trees.height, TREE, "height_below", "A tree: 1"),
    ],
)
def test_stepping_through(function, argument, taught, drawn):
    run = trace(function, argument)
    assert run.result == function(argument)
    assert {call.name for call in run.calls[1:]} == {taught}
    assert drawn in run.frames().to_json()


def test_a_piece_that_is_cut_off_is_still_drawn():
    variables = {"left": [0, 2, 0, 0], "right": [0, 0, 0, 0], "node": 1, "last": 3}
    assert views.links_view(variables).alt.endswith("A tree: 1 (2, none). cut off. A tree: 3.")
