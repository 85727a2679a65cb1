import numpy as np
import pytest

from coursework import trees
from coursework.support import InputError, InputTypeError, LimitError
from coursework.trees import BinaryTrees, Tree

TREE = Tree((2, 0, 4, 0), (0, 3, 0, 0))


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


def test_a_numpy_scalar_is_no_list_of_trees():
    with pytest.raises(InputTypeError, match="trees must be a list"):
        trees.gallery(np.array(3))
