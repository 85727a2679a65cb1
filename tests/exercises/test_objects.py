"""Exercises that take and return objects, or work in place."""

import json
from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import check
from coursework.exercises import WriteFunction, run_cell
from coursework.exercises.judgement.compare import WIDTH, shown
from coursework.exercises.values import (
    Instance,
    decode,
    encode,
    frozen,
    is_plain,
    is_tree,
    same,
    size_of,
)
from coursework.linked import Link, Node
from tests.exercises.verdicts import judged


def chain(values):
    head = None
    for value in reversed(values):
        head = Link(value, head)
    return head


def listed(head):
    values = []
    while head:
        values, head = [*values, head.value], head.next
    return values


def through_json(value):
    return decode(json.loads(json.dumps(encode(value))))


class Vertex:
    def __init__(self, name):
        self.name, self.near = name, []


@given(st.lists(st.lists(st.integers(0, 5), max_size=3), min_size=6, max_size=6))
def test_a_graph_survives_json_with_its_sharing_and_cycles(edges):
    vertices = [Vertex(name) for name in range(6)]
    for vertex, near in zip(vertices, edges, strict=True):
        vertex.near = [vertices[at] for at in near]
    copies = through_json(vertices)
    assert [copy.name for copy in copies] == list(range(6))
    for copy, near in zip(copies, edges, strict=True):
        assert list(map(id, copy.near)) == [id(copies[at]) for at in near]
    assert same(copies, through_json(vertices))
    vertices[5].near.append(vertices[0])
    assert not same(copies, through_json(vertices))


def test_a_long_chain_survives_and_is_compared_to_its_end():
    values = list(range(3_000))
    copy = through_json(chain(values))
    assert (type(copy), listed(copy), size_of(copy)) == (Link, values, 3_000)
    assert frozen(copy) == frozen(chain(values)) != frozen(chain([*values[:-1], 0]))


def test_sides_count_and_sharing_does_not():
    leaf = Node(1)
    assert same(Node(2, leaf, leaf), Node(2, Node(1), Node(1)))
    assert not same(Node(2, leaf, None), Node(2, None, leaf))


def test_data_is_not_mistaken_for_the_tags_of_its_json():
    vertex = Vertex("")
    vertex.__dict__ = {"ref": 1, "near": [Vertex("{'ref': 0}")]}
    assert is_plain([vertex, "{'opaque': 1}"])
    assert not is_plain([Vertex(print)])
    assert is_tree(vertex)
    vertex.near *= 2
    assert not is_tree(vertex)


def test_a_name_in_the_json_calls_up_no_other_class():
    forged = {"objects": [["queens.Board", {"n": 1, "__class__": 2}]]}
    assert isinstance(decode(forged), Instance)


REVERSE = WriteFunction(
    name="reverse-links",
    task="Reverse a linked list.",
    starter="def backwards(head): ...",
    oracle=lambda head: chain(listed(head)[::-1]),
    inputs=[chain(range(n)) for n in range(5)],
)
RELINKS = """
def backwards(head):
    if head is None or head.next is None:
        return head
    last = backwards(head.next)
    head.next.next = head
    head.next = None
    return last
"""
OWN_CLASS = """
class Cell:
    __slots__ = ("value", "next")
    def __init__(self, value, next):
        self.value, self.next = value, next
def backwards(head, done=None):
    return backwards(head.next, Cell(head.value, done)) if head else done
"""


@pytest.mark.parametrize("cell", [RELINKS, OWN_CLASS])
def test_a_linked_result_is_judged_by_shape_and_values(cell):
    assert judged(replace(REVERSE, inputs=[*REVERSE.inputs, chain(range(450))]), cell).passed
    assert listed(REVERSE.inputs[3][0]) == [0, 1, 2]


def test_a_leftover_link_makes_a_cycle_that_is_refused():
    report = judged(REVERSE, RELINKS.replace("    head.next = None\n", ""))
    assert not report.passed
    assert listed(report.failing_input[0]) == [0, 1]
    assert dict(report.details)["Yours"] == "Link(1, Link(0, ...))"


def test_a_card_writes_nodes_as_they_would_be_typed():
    cell = "def backwards(head):\n return head and Link(head.value, backwards(head.next))"
    report = judged(REVERSE, run_cell(cell, {"Link": Link})["backwards"])
    assert dict(report.details) == {
        "Call": "backwards(Link(0, Link(1)))",
        "Expected": "Link(1, Link(0))",
        "Yours": "Link(0, Link(1))",
        "Its calls": "backwards(Link(1, None)) → Link(1, None)",
    }
    endless = judged(REVERSE, "def backwards(head): return head and backwards(head)")
    assert "`backwards(Link(0, None))` leads to the very same call" in endless.message


def test_going_round_a_cycle_of_links_is_not_put_down_to_a_base_case():
    cell = "def last(head): return last(head.next) if head.next else head\n"
    cell += "def backwards(head):\n if head: head.next = Link(9, head)\n return head and last(head)"
    report = judged(REVERSE, run_cell(cell, {"Link": Link})["backwards"])
    assert "the links go round in a cycle" in report.message


subtrees = st.recursive(st.none(), lambda tree: st.builds(Node, st.integers(-9, 99), tree, tree))


@given(st.lists(subtrees, max_size=2))
def test_what_a_card_shows_of_trees_can_be_pasted(trees):
    text = shown(trees)
    assert len(text) <= WIDTH
    assert text.endswith("…") or same(eval(text), trees)


def test_a_huge_or_altered_structure_is_shown_briefly_and_truly():
    shared = None
    for level in range(60):
        shared = Node(level, shared, shared)
    assert shown(shared).startswith("Node(59, Node(58, ")
    assert shown(chain(range(3_000))).startswith("Link(0, Link(1, ")
    altered = Link(1)
    altered.rest = 2
    assert shown([altered, Link(3)]) == "[Link(value=1, next=None, rest=2), Link(3)]"


def test_other_attributes_are_named():
    report = judged(REVERSE, OWN_CLASS.replace("next", "rest").replace("head.rest", "head.next"))
    assert "Its attributes should be `value`, `next`." in report.text()


class Folder:
    def __init__(self, size, *inside):
        self.size, self.inside = size, list(inside)

    def everything(self):
        folders = [self]
        for folder in folders:
            folders += folder.inside
        return folders


def test_each_side_gets_the_inputs_in_its_own_class():
    exercise = WriteFunction(
        name="disk",
        task="Add up the sizes.",
        starter="def total(folder): ...",
        oracle=lambda top: sum(folder.size for folder in top.everything()),
        inputs=[Folder(1), Folder(1, Folder(2), Folder(4)), Folder(1, Folder(2, Folder(8)))],
    )
    method = (
        "class Folder:\n def total(self): return self.size + sum(f.total() for f in self.inside)"
    )
    assert check(exercise, run_cell(method)["Folder"].total).passed
    assert judged(exercise, "def total(f): return f.size + sum(map(total, f.inside))").passed


QUICKSORT = """
def quicksort(items, low=0, high=None):
    high = len(items) - 1 if high is None else high
    if low < high:
        border = low
        for at in range(low, high):
            if items[at] < items[high]:
                items[at], items[border] = items[border], items[at]
                border += 1
        items[high], items[border] = items[border], items[high]
        quicksort(items, low, border - 1)
        quicksort(items, border + 1, high)
"""
ON_A_COPY = """
def quicksort(items):
    if not items:
        return []
    smaller = quicksort([item for item in items[1:] if item < items[0]])
    return smaller + items[:1] + quicksort([item for item in items[1:] if item >= items[0]])
"""


def sorting(oracle, in_place):
    return WriteFunction(
        name="quicksort",
        task="Sort the list.",
        starter="def quicksort(items): ...",
        oracle=oracle,
        inputs=[list(order) for n in range(5) for order in permutations(range(n))],
        in_place=in_place,
    )


@pytest.mark.parametrize("oracle", [sorted, list.sort])
def test_work_in_place_is_judged_by_the_first_argument(oracle):
    exercise = sorting(oracle, in_place=True)
    assert judged(exercise, QUICKSORT).passed
    assert not judged(exercise, QUICKSORT.replace("border + 1", "border + 2")).passed
    report = judged(exercise, ON_A_COPY)
    assert report.failing_input == ([1, 0],)
    assert "leaves its first argument as it was" in report.text()
    assert judged(exercise, "def quicksort(items): items.sort()").diagnosis == "not-recursive"


def test_a_helper_may_work_in_place_on_what_is_then_returned():
    cell = QUICKSORT.replace("quicksort", "tidy") + "def quicksort(xs):\n tidy(xs)\n return xs"
    assert judged(sorting(sorted, in_place=False), cell).passed
