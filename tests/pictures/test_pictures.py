from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import CourseworkError, pictures

SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = '</text><b a="&">\0'

trees = st.recursive(
    st.tuples(st.text("ab", max_size=9), st.just([])),
    lambda inner: st.tuples(st.text("ab", max_size=9), st.lists(inner, max_size=4)),
    max_leaves=20,
)


def elements(picture, tag):
    return list(ElementTree.fromstring(picture.file).iter(SVG + tag))


def drawn(tree):
    return pictures.labelled_tree(tree, children=lambda node: node[1], label=lambda node: node[0])


def size(tree):
    return 1 + sum(map(size, tree[1]))


@given(trees)
def test_every_node_is_drawn_inside_the_picture_and_none_overlap(tree):
    picture = drawn(tree)
    boxes = [
        [float(box.get(name)) for name in ("x", "y", "width")] for box in elements(picture, "rect")
    ]
    assert len(boxes) == size(tree)
    assert all(x >= 0 and x + width <= picture.width for x, _, width in boxes)
    for (x1, y1, width), (x2, y2, _) in combinations(sorted(boxes), 2):
        assert y1 != y2 or x1 + width < x2


def test_a_lone_child_stays_on_its_own_side():
    for children, sign in [([("b", []), None], -1), ([None, ("b", [])], 1)]:
        parent, child = (float(text.get("x")) for text in elements(drawn(("a", children)), "text"))
        assert (child - parent) * sign > 0


@pytest.mark.parametrize("branches", [1, 2])
def test_an_endless_tree_is_cut_short(branches):
    picture = pictures.labelled_tree(0, children=lambda n: [n + 1] * branches, label=str)
    assert "…" in [text.text for text in elements(picture, "text")]
    assert len(picture.svg) < 100_000


@pytest.mark.parametrize(
    "picture",
    [
        drawn((HOSTILE, [])),
        pictures.cells(HOSTILE, cursors={HOSTILE: 0}, title=HOSTILE),
        pictures.stack([HOSTILE], HOSTILE),
        pictures.grid([[HOSTILE]]),
        pictures.pegs({"<b>": [1]}),
    ],
)
def test_text_stays_text(picture):
    assert not elements(picture, "b")
    assert "<b" not in picture.svg + picture.img


def test_a_queen_stands_under_its_column_and_beside_its_row():
    texts = elements(pictures.board(4, [(2, 3)]), "text")
    columns, rows, (queen,) = texts[:4], texts[4:8], texts[8:]
    assert (queen.get("x"), queen.get("y")) == (columns[2].get("x"), rows[1].get("y"))


@pytest.mark.parametrize("square", [(0, 1), (2, 5)])
def test_a_queen_off_the_board_is_refused(square):
    with pytest.raises(CourseworkError, match="from 1 to 4"):
        pictures.board(4, [square])


def test_an_unknown_mark_is_refused():
    with pytest.raises(CourseworkError, match=r"'good'.*not 'red'"):
        pictures.grid(["X"], marks={(1, 1): "red"})


def test_the_names_of_cursors_share_a_row_unless_they_would_touch():
    picture = pictures.cells(range(12), cursors={"low": 0, "middle": 9, "high": 9, "i": 4})
    rows = {text.text: text.get("y") for text in ElementTree.fromstring(picture.svg).iter()}
    assert rows["low"] == rows["i"] == rows["middle"] != rows["high"]


def test_a_long_string_is_shown_around_its_cursor():
    picture = pictures.cells("a" * 500_000 + "b" + "a" * 499_999, cursors={"i": 500_000})
    assert "b" in [text.text for text in elements(picture, "text")]
    assert len(picture.svg) < 20_000


def test_any_change_to_a_plots_data_changes_its_text():
    plot, changed = (pictures.growth_plot([1, 2, 3], {"f": [1, y, 9]}) for y in (4, 5))
    assert repr(plot) != repr(changed)
    assert plot.png().startswith(b"\x89PNG")


def test_a_plot_needs_a_value_for_each_x():
    with pytest.raises(CourseworkError, match="2 values for 3"):
        pictures.growth_plot([1, 2, 3], {"f": [1, 2]})
