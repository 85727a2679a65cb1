"""Pictures, and stepping through the taught functions."""

import numpy as np
import pytest

from coursework import trace, trees
from coursework.support import InputError, InputTypeError, LimitError
from coursework.trees import BinaryTrees, NestedParentheses, Tree, views

TREE = Tree((2, 0, 4, 0), (0, 3, 0, 0))


def test_a_tree_displays_as_its_picture():
    bundle = TREE._repr_mimebundle_()
    assert bundle["text/plain"] == "Tree(left=(2, 0, 4, 0), right=(0, 3, 0, 0))"
    assert 'alt="A tree: 1 (2 (none, 3 (4, none)), none)."' in bundle["text/html"]


def test_the_forest_and_the_parentheses():
    assert trees.forest_picture(TREE).alt == "A tree: 1 (2, 3 (4))."
    picture = trees.parentheses_picture(TREE, focus=3)
    assert picture.alt == "( ( ) ( ( ) ) ), with opens at 4, closes at 7."


@pytest.mark.parametrize("draw", [trees.tree_picture, trees.forest_picture])
def test_trees_and_focuses_all_look_different(draw):
    drawings = {draw(tree, focus=node).parts for tree in BinaryTrees(4) for node in (None, 1, 4)}
    assert len(drawings) == 14 * 3


@pytest.mark.parametrize(
    "draw", [trees.tree_picture, trees.forest_picture, trees.parentheses_picture]
)
def test_empty_deep_and_wide_trees_stay_small(draw):
    for levels in ([], range(20_000), [0] * 20_000, [0] + [1] * 20_000):
        assert len(draw(trees.convert(levels, "C", "LR")).svg) < 20_000
    with pytest.raises(InputError, match="focus must be at most 4"):
        draw(TREE, focus=5)


def test_labels_stay_text():
    assert "<b>" not in trees.tree_picture(TREE, labels=["<b>", 1, 2, 3]).svg
    with pytest.raises(InputError, match="4 in all"):
        trees.tree_picture(TREE, labels="abc")


def test_a_gallery_wraps_to_fit_the_page():
    picture = trees.gallery(BinaryTrees(5))
    assert picture.width <= 880
    assert all(f">rank {rank}<" in picture.svg for rank in range(1, 43))
    assert trees.gallery(BinaryTrees(5), columns=2).height > 2 * picture.height
    assert trees.gallery([TREE], captions=["mine"], forests=True).alt == (
        "mine. A tree: 1 (2, 3 (4))."
    )


def test_bad_galleries():
    with pytest.raises(LimitError, match="islice"):
        trees.gallery(BinaryTrees(40))
    with pytest.raises(InputTypeError, match="must be a list"):
        trees.gallery(TREE)
    with pytest.raises(InputError, match="a caption for each tree"):
        trees.gallery([TREE, TREE], captions=["one"])


@pytest.mark.parametrize(
    ("function", "argument", "taught", "drawn"),
    [
        (trees.successor, TREE, "algorithm_b", "cut off"),
        (BinaryTrees(4).unrank, 3, "unrank_tree", "forest so far"),
        (NestedParentheses(3).unrank, 3, "bits_of_rank", "( ( ) )"),
        (trees.inorder, TREE, "_inorder", "visited: 2 4 3 1"),
        (trees.height, TREE, "_height", "A tree: 1"),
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


def test_a_numpy_scalar_is_no_list_of_trees():
    with pytest.raises(InputTypeError, match="trees must be a list"):
        trees.gallery(np.array(3))
