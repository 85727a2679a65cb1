"""What the Objects panel stores. tests/browser/test_objects_panel.py checks what it displays."""

import random
from collections import defaultdict
from functools import partial

import pytest

from coursework import pictures, trace
from coursework.player import NOTHING, Action, Player, objects, read_frames
from tests.pictures import programs
from tests.pictures.structures import search_tree
from tests.pictures.test_turtle import koch
from tests.tracing.playing import last_picture

ROADS = {"A": ["B", "C"], "B": ["A"], "C": ["B"]}


def described(frames):
    """Everything that the panel says at any step."""
    sprites = (sprite for scene in frames.scenes for sprite in scene.sprites)
    return {frames.texts[sprite.alt] for sprite in sprites if sprite.alt != NOTHING}


def tag_names(frames):
    return {text.split()[0] for text in described(frames) if " is " in text}


@pytest.mark.parametrize("kind", [dict, partial(defaultdict, list)])
def test_a_vertex_without_edges_need_not_be_a_key(kind):
    def visit(g, u):
        for v in g.get(u, ()):
            visit(g, v)

    frames = trace(visit, kind({0: [1, 2], 1: [2]}), 0).frames()
    assert "g is graph of 0 → 1, 0 → 2, 1 → 2" in described(frames)


def test_a_graph_in_an_attribute_is_searched_with_a_stack():
    class Graph:
        def __init__(self):
            self.adj = [[1, 2], [2], [0]]

        def reach(self, start):
            pile, seen, count = [start], [], 0
            while pile:
                top = pile.pop()
                for end in sorted(self.adj[top]):
                    if end not in seen:
                        count += 1
                        seen.append(end)
                        pile.append(end)

    frames = trace(Graph().reach, 0).frames()
    assert frames.is_linked and tag_names(frames) == {"self", "pile", "seen", "top", "end"}


def test_a_box_with_many_names_says_how_many_are_left_out():
    def share(a):
        b = c = d = e = f = g = h = a
        return len({id(one) for one in (b, c, d, e, f, g, h)})

    frames = trace(share, [1]).frames()
    assert "+3 more is list of 1" in described(frames)


def test_rows_of_small_numbers_are_no_graph():
    def total(rows, at):
        return 0 if at == len(rows) else sum(n for n in rows[at]) + total(rows, at + 1)

    assert not trace(total, [[1, 2], [2], [0]], 0).frames().is_linked
    assert not trace(len_of, {1: [3, 2], 2: [], 3: [1]}).frames().is_linked


def len_of(pegs):
    return len(pegs)


def test_a_global_graph_is_drawn():
    def visit(town, seen):
        grade = "A"
        for other in ROADS.get(town, []):
            if other not in seen:
                visit(other, [*seen, other, grade])

    frames = trace(visit, "A", []).frames()
    assert frames.is_linked and tag_names(frames) == {"ROADS", "seen", "town", "other"}


def test_a_list_in_a_class_attribute_is_drawn():
    frames = trace(Stats.note, 7).frames()
    assert "Stats.seen is list of 7" in described(frames)


class Stats:
    seen = []  # noqa: RUF012

    @staticmethod
    def note(value):
        Stats.seen.append(value)


def test_a_long_list_shows_the_cells_at_its_indices():
    def find(items, goal):
        low, high = 0, len(items) - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if items[middle] < goal else (low, middle)
        return low

    said = described(trace(find, list(range(1_000)), 700).frames())
    assert {"middle is 499", "low is 500", "high is 749", "middle is 700"} <= said


def test_a_thousand_inserts_are_drawn_to_the_end():
    run = trace(search_tree, random.Random(1).sample(range(1_000), 1_000))
    player = run.show()
    frames = player.frames
    started = sum(frames.moves[step].action == Action.CALL for step in frames.steps)
    assert started == len(run.calls) and frames.notice == ""
    assert len({box.value for box in frames.folded}) == 1_000
    assert NOTHING not in {showing.scene for showing in frames.showings}
    assert len(player.html.encode()) < 2_000_000


def test_a_folded_run_survives_json():
    frames = trace(search_tree, random.Random(1).sample(range(50), 50)).frames()
    assert frames.folded and read_frames(frames.to_json()) == frames


def test_a_panel_that_runs_out_of_room_still_draws_the_last_step(monkeypatch):
    monkeypatch.setattr(objects, "MAX_WORK", 100)
    frames = trace(programs.avl_tree, range(12)).frames()
    end = len(frames.steps) - 1
    assert frames.sprites_at(20) and not frames.sprites_at(end - 1)
    assert "returned is 7" in {frames.texts[one.alt] for one in frames.sprites_at(end)}


@pytest.mark.audit
def test_a_drawing_of_sixteen_thousand_lines_is_shown():
    player = trace(koch, pictures.Turtle(), 600, 7).show()
    assert last_picture(player.frames).endswith("16,384 lines drawn.")
    assert isinstance(player, Player) and len(player.html.encode()) < 2_000_000
