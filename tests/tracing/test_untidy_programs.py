"""Programs with a student's own names and habits are drawn as well as the course's."""

from collections import namedtuple
from functools import cache

import pytest

from coursework import pictures, trace
from coursework.player import NOTHING
from coursework.player.call_tree import Drawing, call_trees
from coursework.tracing import Recorder, budget, dispatch
from tests.pictures.structures import read_diagram
from tests.tracing.playing import stacks
from tests.tracing.test_to_frames import sentences

COUNT = 0
Tree = namedtuple("Tree", "left k right")


class Knot:
    def __init__(self, k, up=None):
        self.height, self.k, self.r, self.l, self.up = 1, k, None, None, up


def insert(knot, k, up=None):
    if knot is None:
        return Knot(k, up)
    side = "l" if k < knot.k else "r"
    setattr(knot, side, insert(getattr(knot, side), k, knot))
    return knot


def knots(*keys):
    root = None
    for k in keys:
        root = insert(root, k)
    return root


def test_a_tree_with_other_names_and_parent_links_is_a_tree_of_its_keys():
    boxes, _ = read_diagram(pictures.objects({"root": knots(5, 3, 8, 4)}).parts)
    assert boxes["3"].x < boxes["4"].x < boxes["8"].x and boxes["3"].x < boxes["5"].x
    assert boxes["5"].y < boxes["3"].y == boxes["8"].y < boxes["4"].y
    assert trace(insert, knots(5, 3, 8), 4).calls[1].label == "insert(Knot(3), 4, Knot(5))"


@pytest.mark.parametrize("names", [("after", "before"), ("before", "after")])
def test_a_doubly_linked_list_lies_in_a_row(names):
    kind = type("Cell", (), {})
    cells = [kind() for _ in range(4)]
    for at, cell in enumerate(cells):
        ends = {"before": cells[at - 1] if at else None, "after": [*cells, None][at + 1]}
        vars(cell).update({"n": at} | {name: ends[name] for name in names})
    boxes, _ = read_diagram(pictures.objects({"head": cells[0]}).parts)
    assert len({box.y for box in boxes.values()}) == 1
    assert sorted(boxes, key=boxes.get) == ["0", "1", "2", "3"]


def test_a_node_that_takes_anothers_key_does_not_take_its_name():
    def look(one, other):
        pass

    def copy_up(root):
        root.k = root.r.k
        look(root, root.r)

    assert trace(copy_up, knots(5, 8)).calls[1].label == "look(Knot(8)#2, Knot(8))"


def test_a_tree_of_named_tuples_is_drawn_and_its_copies_are_told_apart():
    def grown(tree, k):
        return Tree(None, k, None) if tree is None else tree._replace(right=grown(tree.right, k))

    run = trace(grown, Tree(Tree(None, 1, None), 4, None), 7)
    frames = run.frames()
    assert frames.is_linked
    assert (run.calls[0].label, frames.outcome_of(frames.calls[0])) == (
        "grown(Tree(4), 7)",
        "→ Tree(4)#2",
    )


def test_a_recursive_merge_is_folded_away():
    def merge(a, b):
        if not a or not b:
            return a + b
        return [a[0], *merge(a[1:], b)] if a[0] < b[0] else [b[0], *merge(a, b[1:])]

    def sort(a):
        return a if len(a) < 2 else merge(sort(a[: len(a) // 2]), sort(a[len(a) // 2 :]))

    tree = call_trees(trace(sort, [5, 2, 8, 1, 9, 3, 7, 4]).frames())[0]
    assert isinstance(tree, Drawing) and tree.picture.svg.count("data-key") == 15


def test_calls_that_work_on_one_list_are_labelled_by_their_bounds():
    def flip(items, low, high):
        if low < high:
            items[low], items[high] = items[high], items[low]
            flip(items, low, (low + high) // 2)
            flip(items, (low + high) // 2 + 1, high)

    tree = call_trees(trace(flip, [5, 2, 8, 1, 9, 3], 0, 5).frames())[0]
    assert tree.caption.startswith("labels read flip(low, high)")


def test_a_condition_on_one_line_is_told_only_when_it_is_known():
    def guarded(n):
        if n < 0: raise ValueError  # fmt: skip  # noqa: E701
        try:
            if n > 0: return n  # fmt: skip  # noqa: E701
        finally:
            n = 0

    told = sentences(trace(guarded, 1))
    assert "On line 2, n < 0 is false." in told
    assert not any("n > 0 is false" in sentence for sentence in told)


def test_calls_that_are_left_out_still_change_the_last_step(monkeypatch):
    def outer():
        total = 0

        def inner(n):
            global COUNT
            nonlocal total
            COUNT, total = COUNT + 1, total + 1
            return n and inner(n - 1) + inner(n - 1)

        inner(7)

    monkeypatch.setattr(budget, "SIZE_FOR_CALLS", 5_000)
    frames = trace(outer).frames()
    assert len(frames.calls) < 100 and frames.moves[frames.steps[-1]].value == NOTHING
    assert stacks(frames)[-1][0] == {"COUNT": str(COUNT)}
    assert stacks(frames)[-2][1] == {"total": "255"}


def test_a_cache_goes_on_working_once_its_hits_are_no_longer_noted(monkeypatch):
    def routes(size):
        @cache
        def to(x, y):
            return to(x - 1, y) + to(x, y - 1) if x and y else 1

        return to(size, size), to.cache_info().misses

    monkeypatch.setattr(dispatch, "MAX_CACHE_HITS", 5)
    assert Recorder().trace(routes, 20).result == routes(20) == (137_846_528_820, 440)
