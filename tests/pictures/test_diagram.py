import re
from collections import OrderedDict, deque, namedtuple
from itertools import combinations, permutations
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from coursework import CourseworkError, trace
from coursework.pictures import objects
from coursework.pictures.diagram.graphs import Graph, graph_figure
from tests.pictures.structures import (
    Link,
    Node,
    Vertex,
    chain,
    links,
    reachable,
    read_diagram,
    search_tree,
    title,
)


def texts(picture):
    return list(ElementTree.fromstring(picture.file).itertext())[1:]


@given(st.sampled_from([Link, Node, Vertex]), st.data())
def test_any_links_are_drawn_from_and_to_the_right_boxes(kind, data):
    nodes = [kind(name) for name in range(data.draw(st.integers(1, 9)))]
    any_node = st.sampled_from(nodes)
    for node in nodes:
        if kind is Vertex:
            node.neighbours = data.draw(st.lists(any_node, min_size=1, max_size=3, unique=True))
        for name in {"next", "left", "right"} & vars(node).keys():
            setattr(node, name, data.draw(any_node | st.none()))
    roots = data.draw(st.lists(any_node, min_size=1, max_size=3))
    assume(links(reachable(roots)))  # or else nothing shows that they are nodes
    picture = objects({f"v{place}": root for place, root in enumerate(roots)})
    boxes, arrows = read_diagram(picture.parts)
    assert boxes.keys() == set(map(title, reachable(roots)))
    assert arrows == links(reachable(roots))
    assert not any(one.overlaps(other) for one, other in combinations(boxes.values(), 2))
    for x, y, width, height in boxes.values():
        assert 0 <= x <= picture.width - width and 0 <= y <= picture.height - height


@given(st.lists(st.integers(0, 99), min_size=2, max_size=30, unique=True))
def test_a_search_tree_keeps_left_and_right_apart(keys):
    boxes, arrows = read_diagram(objects({"root": search_tree(keys)}).parts)
    assert len(boxes) == len(keys)
    for parent, child in arrows:
        assert boxes[child].y > boxes[parent].y
        assert (boxes[child].x - boxes[parent].x) * (int(child) - int(parent)) > 0


def test_a_chain_lies_in_a_row_even_with_a_tail():
    class Queue:
        pass

    queue = Queue()
    queue.head = chain([1, 2, 3, 4])
    queue.tail = queue.head.next.next.next
    parts = [part for part in objects({"queue": queue}).parts if "<polygon" not in part]
    boxes, _ = read_diagram(parts)
    assert len({box.y for box in boxes.values()}) == 1
    assert sorted(boxes, key=boxes.get) == ["1", "2", "3", "4"]


def test_one_list_is_drawn_once_and_equal_lists_twice():
    assert texts(objects({"grid": [[7]] * 2})).count("7") == 1
    assert texts(objects({"grid": [[7], [7]]})).count("7") == 2


@pytest.mark.parametrize("order", [*permutations("ABCD")][::3])
def test_two_triangles_that_share_an_edge_are_not_drawn_folded(order):
    edges = tuple((start, end, "1") for start, end in ("AB", "AC", "BD", "CB", "CD"))
    places = graph_figure(Graph(order, edges)).cells
    a, b, c, d = (places[name].centre for name in "ABCD")
    assert ((a - b) / (c - b)).imag * ((d - b) / (c - b)).imag < 0  # on opposite sides of B-C


def test_a_dict_of_neighbours_is_a_graph_with_its_seen_vertices_marked():
    picture = objects({"graph": {"A": ["B", "C"], "B": ["A"], "C": []}, "seen": {"B"}})
    assert "graph of 'A' → 'B', 'A' → 'C', 'B' → 'A';" in picture.alt
    (marked,) = (part for part in picture.parts if "#2da44e" in part)
    assert ">'B'<" in marked


@pytest.mark.parametrize(
    "graph",
    [
        {"A": {"B": 4}, "B": {"A": 5}},
        {"A": [("B", 4)], "B": [("A", 5)]},
        {"A": [(4, "B")], "B": [(5, "A")]},
    ],
)
def test_weights_may_be_kept_in_dicts_or_in_pairs(graph):
    assert objects({"g": graph}).alt == "g is graph of 'A' → 'B' 4, 'B' → 'A' 5."


@pytest.mark.parametrize("graph", [{"A": ["A", "B"], "B": []}, {"A": ["B", "B"], "B": []}])
def test_a_graph_that_its_picture_would_falsify_is_a_plain_dict(graph):
    assert objects({"g": graph}).alt.startswith("g is dict;")


@given(st.sets(st.tuples(st.integers(0, 8), st.integers(0, 8)).filter(lambda e: e[0] != e[1])))
def test_no_edge_of_a_graph_touches_a_third_vertex(edges):
    graph = Graph(tuple("012345678"), tuple(sorted((str(a), str(b), "") for a, b in edges)))
    figure = graph_figure(graph)
    for start, end in figure.lines:
        inner = [start + (end - start) * k / 50 for k in range(1, 50)]
        assert not any(
            left + 1 < z.real < right - 1 and top + 1 < z.imag < bottom - 1
            for left, top, right, bottom in figure.cells.values()
            for z in inner
        )


def test_nested_dicts_have_their_keys_on_the_arrows():
    alt = objects({"trie": {"t": {"o": {}, "e": {}}}}).alt
    assert all(f"dict: '{letter}' → " in alt for letter in "toe")


def test_a_tree_of_dicts_is_a_tree():
    def node(data, *children):
        return {"data": data, "children": list(children)}

    boxes, arrows = read_diagram(objects({"root": node(1, node(2), node(3, node(4)))}).parts)
    assert arrows == [("1", "2"), ("1", "3"), ("3", "4")]
    assert boxes["1"].y < boxes["2"].y == boxes["3"].y < boxes["4"].y


def test_the_leaves_of_a_tree_may_have_a_class_of_their_own():
    class Term:
        def __init__(self, **attributes):
            vars(self).update(attributes)

    total, number = (type(name, (Term,), {}) for name in ("Sum", "Number"))
    root = total(sign="+", left=number(value=1), right=number(value=2))
    assert read_diagram(objects({"root": root}).parts)[1] == [("'+'", "1"), ("'+'", "2")]


def test_a_chain_of_objects_is_a_chain():
    point = namedtuple("Point", "x y")
    boxes, arrows = read_diagram(objects({"head": chain([point(1, 2), point(3, 4)])}).parts)
    assert arrows == [("Point(x=1, y=2)", "Point(x=3, y=4)")]
    assert len({box.y for box in boxes.values()}) == 1


def test_children_that_two_nodes_share_have_a_box_of_their_own():
    first, second = Vertex("a"), Vertex("b")
    second.neighbours = first.neighbours = [Vertex("c")]
    alt = objects({"first": first, "second": second}).alt
    assert "'a': neighbours → list; 'b': neighbours → list; list: 0 → 'c'" in alt


def test_keys_that_are_objects_are_written_out():
    assert "Link(value=1, next=…" in " ".join(texts(objects({"seen": {Link(1): 0}})))


def test_a_value_in_a_node_is_written_as_it_was_at_that_step():
    class Count:
        def __init__(self):
            self.n = 1

        def __repr__(self):
            return f"<{self.n}>"

    def bump(head):
        head.value.n = 2

    frames = trace(bump, chain([Count(), Count()])).frames()
    first, last = (frames.sprites_at(step) for step in (0, len(frames.steps) - 1))
    assert not any("2" in "".join(re.findall(">(.*?)<", frames.markup[s.markup])) for s in first)
    assert any("Count(n=2)" in frames.markup[sprite.markup] for sprite in last)


def test_every_attribute_and_item_of_a_modest_object_is_shown():
    five = SimpleNamespace(a=101, b=102, c=103, d=104, e=105)
    shown = set(texts(objects({"five": five, "items": list(range(200, 218))})))
    assert {*map(str, [*range(101, 106), *range(200, 218)])} <= shown


def test_a_large_structure_is_folded_round_the_variables():
    head = middle = chain(range(5_000))
    for _ in range(2_500):
        middle = middle.next
    picture = objects({"head": head, "middle": middle})
    boxes, _ = read_diagram(picture.parts)
    assert {"0", "1", "2500", "2501"} <= boxes.keys() and len(boxes) <= 14
    assert "…" in texts(picture)


def test_none_of_the_objects_own_code_runs():
    def refuse(*_):
        raise AssertionError

    methods = dict.fromkeys(["__repr__", "__str__", "__eq__", "__len__", "__iter__"], refuse)
    node, stack = type("Odd", (Link,), methods)(1), type("Stack", (list,), methods)([2])
    assert {"1", "2", "Stack"} <= set(texts(objects({"node": node, "stack": stack})))


def binary(key, left, right):
    node = Node(key)
    node.left, node.right = left, right
    return node


plain = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=30)
values = st.recursive(
    plain | st.frozensets(plain),
    lambda inner: (
        st.lists(inner)
        | st.tuples(inner, inner)
        | st.dictionaries(plain, inner)
        | st.builds(deque, st.lists(inner))
        | st.builds(Link, inner, inner)
        | st.builds(binary, inner, inner, inner)
        | st.builds(namedtuple("Pair", "first rest"), inner, inner)
    ),
    max_leaves=20,
)


@given(st.dictionaries(st.text(max_size=5), values, max_size=3))
def test_any_values_give_a_picture_whose_text_stays_text(variables):
    picture = objects(variables | {"<b>": ["</text><b>"]})
    assert not any(
        element.tag.endswith("}b") for element in ElementTree.fromstring(picture.file).iter()
    )


def test_what_is_not_shown_is_marked():
    shown = texts(objects({"big": list(range(1_000)), "huge": set(range(30_000))}))
    assert {"list of 1,000 items", "999", "…", "set of 30,000 items"} <= set(shown)


def test_an_array_is_a_row_or_a_table():
    assert objects({"a": np.arange(3)}).alt == "a is ndarray of 0 1 2."
    assert objects({"a": np.arange(4).reshape(2, 2)}).alt == "a is table of 0 1 / 2 3."


def test_an_ordered_dict_is_drawn_in_its_own_order():
    recent = OrderedDict(a=1, b=2)
    recent.move_to_end("a")
    assert "OrderedDict with 'b' 2, 'a' 1" in objects({"recent": recent}).alt


def test_a_subclass_of_list_shows_its_attributes():
    stack = type("Stack", (list,), {})([7])
    stack.limit = 3
    assert "Stack with 0 7, .limit 3" in objects({"stack": stack}).alt


def test_a_value_without_a_name_is_refused():
    with pytest.raises(CourseworkError, match="names with their values"):
        objects(chain([1]))
