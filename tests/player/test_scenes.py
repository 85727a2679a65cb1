"""The Objects panel, written straight from live objects and read back from its geometry."""

import random
from itertools import combinations

import numpy as np
import pytest

from coursework import trace
from coursework.pictures.snapshots import take_snapshot
from coursework.pictures.svg import moved
from coursework.player import Action, FramesWriter, Player, Source, read_frames, writer
from coursework.player.frames import StepMove, reference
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


class Recording:
    """One call, whose steps are made by hand."""

    def __init__(self, **variables):
        self.writer = FramesWriter()
        self.writer.add_call(self.writer.add_source(Source("f", [], [])), -1, ())
        self.step(action=Action.CALL, **variables)

    def step(self, *mutated, action=Action.LINE, **variables):
        text, changes = self.writer.text, ()
        for name, value in variables.items():
            entry = text("None") if value is None else reference(self.writer.number(value))
            changes += text(name), entry
        self.writer.read_objects(take_snapshot, mutated)
        sentence = self.writer.sentence(("Step.",))
        self.writer.add_step(self.writer.move(StepMove(action, 0, sentence, -1, -1, -1, changes)))

    def diagrams(self, steps=None):
        frames = read_frames(self.writer.finish().to_json())
        assert len(Player(frames).html) < 2_000_000
        for step in steps or range(len(frames.steps)):
            shown = frames.sprites_at(step)
            yield read_diagram(moved(frames.markup[one.markup], one.x, one.y) for one in shown)


def relink(node, target, choose):
    if not isinstance(node, Vertex):
        setattr(node, choose(list(vars(node))[1:]), target)
        return node
    if target in node.neighbours:
        node.neighbours.remove(target)
    elif target:
        node.neighbours.append(target)
    return node.neighbours


@pytest.mark.parametrize("seed", range(45))
def test_every_step_shows_the_links_that_there_are(seed):
    choose, kind = random.Random(seed).choice, [Link, Node, Vertex][seed % 3]
    first, made = kind(0), 1
    relink(first, first, choose)
    variables = {"a": first}
    recording, expected = Recording(**variables), [(["0"], links([first]))]
    for _ in range(40):
        nodes = reachable([first, *variables.values()])
        target = choose([*nodes, None])
        if made < 10 and choose([True, False, False]):
            target, made = kind(made), made + 1
        if choose([True, True, False]):
            recording.step(relink(choose(nodes), target, choose))
        else:
            variables[name := choose("abc")] = target
            recording.step(**{name: target})
        nodes = reachable([first, *variables.values()])
        expected.append((sorted(map(title, nodes)), links(nodes)))
    for (boxes, arrows), wanted in zip(recording.diagrams(), expected, strict=True):
        assert (sorted(boxes), arrows) == wanted
        assert not any(one.overlaps(other) for one, other in combinations(boxes.values(), 2))


def reversal(length):
    head, previous = chain(range(length)), None
    recording = Recording(head=head)
    while head:
        rest, head.next = head.next, previous
        recording.step(head, rest=rest)
        previous, head = head, rest
        recording.step(previous=previous, head=head)
    return recording


def test_nodes_keep_their_places_in_a_reversal_and_only_the_changed_link_is_marked():
    recording = reversal(6)
    diagrams = list(recording.diagrams())
    assert all(boxes == diagrams[0][0] for boxes, _ in diagrams)
    assert diagrams[-1][1] == [(str(k + 1), str(k)) for k in range(5)]
    frames = recording.writer.frames
    (new,) = (one for one in frames.sprites_at(5) if one.is_new and one.first == 5)
    assert frames.texts[new.alt] == "2: next → 1"


def test_a_chain_has_a_gap_ready_for_the_link_that_is_spliced_in():
    head = chain([1, 3])
    recording = Recording(head=head)
    recording.step(new=(new := Link(2, head.next)))
    head.next = new
    recording.step(head)
    (before, _), _, (after, _) = recording.diagrams()
    assert before.items() < after.items()
    assert sorted(after, key=after.get) == ["1", "2", "3"]


def test_a_tree_keeps_its_places_through_an_insertion_and_a_deletion():
    root = search_tree([5, 2, 8, 3])
    recording = Recording(root=root)
    root.right.left = Node(7)
    recording.step(root.right)
    root.left = root.left.right
    recording.step(root)
    before, grown, after = (boxes for boxes, _ in recording.diagrams())
    assert before.items() < grown.items() > after.items()
    assert "2" not in after


def test_a_rotated_tree_is_laid_out_afresh():
    old = search_tree([4, 2, 1, 3, 5])
    recording, new = Recording(old=old, new=old.left), old.left
    old.left = new.right
    recording.step(old)
    new.right = old
    recording.step(new)
    *_, (boxes, arrows) = recording.diagrams()
    assert all(boxes[child].y > boxes[parent].y for parent, child in arrows)


def test_a_long_chain_is_folded_round_the_work():
    for step, (boxes, _) in enumerate(reversal(60).diagrams()):
        assert len(boxes) <= 12
        assert str(min(step // 2, 59)) in boxes
        assert len({box.y for box in boxes.values()}) == 1


def test_an_arrow_comes_from_the_folded_part_only_while_one_really_does():
    frames = reversal(60).writer.finish()
    for step in range(len(frames.steps)):
        markup = [frames.markup[one.markup] for one in frames.sprites_at(step)]
        folded = [text for text in markup if "…" in text]
        # The work is where the two halves part, so every such arrow starts at a link's dot.
        assert folded and all("<circle" in text for text in folded)


def test_a_mirrored_tree_has_each_child_on_its_side_at_every_step():
    root = search_tree([4, 2, 6, 1, 3])
    recording = Recording(root=root)
    for node in (root.left, root):
        node.left, node.right = node.right, node.left
        recording.step(node)
    leaves = [sorted("136", key=boxes.get) for boxes, _ in recording.diagrams()]
    assert leaves == [list("136"), list("316"), list("631")]


def test_two_chains_that_are_joined_keep_their_rows():
    one, other = chain([1, 2]), chain([3, 4])
    recording = Recording(one=one, other=other)
    one.next.next = other.next
    recording.step(one.next)
    (before, _), (after, _) = recording.diagrams()
    assert before == after
    assert before["1"].y == before["2"].y < before["3"].y == before["4"].y


def descend(recording, root, key):
    """Step down to the node with that key, or with room for it. Gives it and its parent."""
    parent, node = None, root
    while True:
        recording.step(node=node)
        child = node.left if key < node.key else node.right
        if key == node.key or child is None:
            return node, parent
        parent, node = node, child


def test_a_growing_tree_has_few_scenes_and_each_shows_the_work_truly():
    first, *keys = random.Random(2).sample(range(120), 120)
    root = Node(first)
    recording, checks = Recording(root=root), {}
    for key in keys:
        node, _ = descend(recording, root, key)
        setattr(node, "left" if key < node.key else "right", Node(key))
        recording.step(node)
        checks[len(recording.writer.frames.steps) - 1] = str(key), links(reachable([root]))
    for (key, wanted), (boxes, arrows) in zip(
        checks.values(), recording.diagrams(checks), strict=True
    ):
        assert {str(first), key} <= boxes.keys() and len(boxes) <= 48
        assert arrows == [link for link in wanted if boxes.keys() >= set(link)]
    frames = recording.writer.frames
    assert len(frames.scenes) < 12 < len(frames.showings)


def test_earlier_deletions_leave_no_arrow_pointing_up_a_large_tree():
    keys = random.Random(3).sample(range(150), 150)
    root = search_tree(keys)
    recording = Recording(root=root)
    for key in keys[1:]:
        node, parent = descend(recording, root, key)
        if not (node.left and node.right):
            setattr(parent, "left" if parent.left is node else "right", node.left or node.right)
            recording.step(parent)
    for boxes, arrows in recording.diagrams(range(0, len(recording.writer.frames.steps), 10)):
        assert all(boxes[child].y > boxes[parent].y for parent, child in arrows)


def test_a_list_that_changes_thousands_of_times_leaves_the_player_within_its_size():
    def churn(head):
        row = list(range(16))
        for count in range(2_500):
            row[count % 16] = count

    player = trace(churn, chain([1, 2])).show()
    frames = player.frames
    assert len(player.html) < 2_000_000
    assert frames.sprites_at(100) and not frames.sprites_at(len(frames.steps) - 100)
    assert frames.sprites_at(len(frames.steps) - 1)


def test_an_array_that_is_not_drawn_is_not_called_empty():
    frames = trace(lambda numbers: 0, np.arange(3)).frames()
    (array,) = (frames.markup[one.markup] for one in frames.sprites_at(0))
    assert "ndarray" in array and "empty" not in array


def test_past_its_size_the_panel_still_ends_on_the_last_step(monkeypatch):
    monkeypatch.setattr(writer, "MAX_SCENES_SIZE", 10_000)
    diagrams = list(reversal(200).diagrams())
    assert diagrams[-2] == ({}, [])
    assert ("199", "198") in diagrams[-1][1]
