"""The order of the trees and of the parentheses, as loops give it."""

from itertools import islice

import pytest

from coursework import trees
from coursework.support import InputError
from coursework.trees import BinaryTrees, NestedParentheses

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


def test_the_published_parentheses():
    spelled = ["".join(map(str, bits)) for bits in NestedParentheses(4)]
    assert spelled[:3] + spelled[-1:] == ["01010101", "01010011", "01001101", "00001111"]
    assert NestedParentheses(4).rank("()()(())") == 2


def test_an_item_of_another_size():
    with pytest.raises(InputError, match=r"BinaryTrees\(1\)"):
        BinaryTrees(4).rank(((0,), (0,)))
    with pytest.raises(InputError, match=r"NestedParentheses\(1\)"):
        NestedParentheses(4).rank("()")
