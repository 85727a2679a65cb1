from itertools import product

import pytest

from coursework import trees
from coursework.support import InputError, LimitError, TextError
from coursework.trees import FORMATS, BinaryTrees, convert

PUBLISHED = {
    "A": (0, 0, 1, 0, 0, 1, 1, 1),
    "C": (0, 1, 1, 2),
    "D": (0, 1, 0, 3),
    "E": (2, 0, 1, 0),
    "LR": ((2, 0, 4, 0), (0, 3, 0, 0)),
    "P": (2, 4, 3, 1),
    "S": (3, 0, 1, 0),
    "Z": (1, 2, 4, 5),
}


@pytest.mark.parametrize("source", FORMATS)
def test_the_published_example_between_all_formats(source):
    assert {name: convert(PUBLISHED[source], source, name) for name in FORMATS} == PUBLISHED


@pytest.mark.parametrize("name", FORMATS)
def test_every_small_tree_survives_a_round_trip(name):
    for n in range(8):
        for tree in BinaryTrees(n):
            assert convert(convert(tree, "LR", name), name, "LR") == tree


def candidates(name, n):
    if name == "LR":
        return product(product(range(-1, n + 2), repeat=n), repeat=2)
    if name == "A":
        return product(range(3), repeat=2 * n)
    return product(range(-1, 2 * n + 1), repeat=n)


def is_accepted(value, name):
    try:
        convert(value, name, "C")
    except InputError:
        return False
    return True


@pytest.mark.parametrize("name", FORMATS)
def test_only_real_trees_are_accepted(name):
    for n in range(4 if name == "LR" else 5):
        accepted = {value for value in candidates(name, n) if is_accepted(value, name)}
        assert accepted == {convert(tree, "LR", name) for tree in BinaryTrees(n)}


@pytest.mark.parametrize(
    ("value", "name", "message"),
    [
        ((0, 1, 1, 0), "A", r"entry 3 is 1, but no \( is open"),
        ((0, 0, 1), "A", r"leaves 1 \( open"),
        ((0, 2), "C", "entry 2 is 2, but it must be from 0 to 1"),
        ((0, 1), "D", "entry 2 is 1, but it must be 2"),
        ((10**5000, 0), "E", r"entry 1 is about 10\*\*5000"),
        ((3, 1, 2), "P", "2 must close first"),
        ((1, 1), "P", "came earlier"),
        ((1, 1, 0), "S", "entry 2 is 1, but it must be 0"),
        ((0, 1), "Z", "entry 1 is 0, but it must be 1"),
        ((0,), "X", "source must be one of 'A', 'C'"),
    ],
)
def test_the_message_names_the_fault(value, name, message):
    with pytest.raises(InputError, match=message):
        convert(value, name, "LR")


@pytest.mark.parametrize(
    "text", ["(()(()))", "( ()\u00a0(()) )\r\n", "00100111", "0 0 1 0 0 1 1 1"]
)
def test_format_a_as_people_type_it(text):
    assert convert(text, "a", "lr") == PUBLISHED["LR"]
    assert trees.parentheses(text, "A") == "(()(()))"


@pytest.mark.parametrize(("text", "position"), [("( ))", 3), ("()(()", 2), ("([])", 1)])
def test_a_caret_points_at_bad_text(text, position):
    with pytest.raises(TextError) as caught:
        convert(text, "A", "LR")
    assert caught.value.position == position


@pytest.mark.parametrize("name", FORMATS)
def test_any_depth(name):
    levels = tuple(range(20_000))
    assert convert(convert(levels, "C", name), name, "C") == levels


def test_past_the_limit():
    with pytest.raises(LimitError, match="1,000,000"):
        convert(range(10**12), "C", "A")
