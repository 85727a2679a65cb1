"""The Objects panel's guarantees, checked at every step against what the program held.

The truth comes from a view, which reads the objects' attributes and knows nothing of the diagram.
"""

import random
from itertools import pairwise
from pathlib import Path

import pytest
from playwright.sync_api import expect

from coursework import trace
from coursework.pictures import Picture
from coursework.player import NOTHING, Player
from tests.pictures import programs
from tests.pictures.programs import Avl, Family, Trie
from tests.pictures.structures import Link, Node, chain, reverse, search_tree

pytestmark = pytest.mark.browser

READ_PANEL = Path(__file__).with_name("diagram.js").read_text(encoding="utf-8")
NOTEBOOK_WIDTH = 860  # of an output in JupyterLab, in a window 1,280 pixels wide
NODES = (Link, Node, Avl, Family)


@pytest.fixture(scope="module")
def play(browser):
    """Give a function that returns, for each step of a run, what is displayed and `truth`."""
    page = browser.new_page(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
    errors = []
    page.on("pageerror", errors.append)

    def play(run, truth=lambda variables: None, every=1):
        truths = []

        def view(variables):
            truths.append(truth(variables))
            return Picture(len(truths), 1, (), "")

        frames = run.frames(view, panels=["code", "objects", "stack"])
        page.set_content(f'<div style="width:{NOTEBOOK_WIDTH}px">{Player(frames).html}</div>')
        held, latest = [], None
        for move in (frames.moves[step] for step in frames.steps[:-1]):
            if move.picture != NOTHING:
                latest = truths[frames.pictures[move.picture].width - 1]
            held.append(latest)
        steps = list(range(0, len(held), every))
        shown = page.locator(".player").evaluate(READ_PANEL, steps)
        for step, one in zip(steps, shown, strict=True):
            assert (step, one["covered"], one["isInView"]) == (step, [], True)
            assert one["smallestType"] >= 9
        panel = page.locator(".objects").bounding_box()
        assert panel["y"] + panel["height"] <= 720
        assert errors == []
        return list(zip(shown, held[::every], strict=True))

    play.page = page
    yield play
    page.close()


def title(node):
    return repr(next(iter(vars(node).values()), None))


def slots(node):
    if isinstance(node, Family):
        return node.children
    return [getattr(node, name, None) for name in ("left", "right") if hasattr(node, "left")] or [
        getattr(node, "next", None)
    ]


def links(variables):
    """The title of each node that the variables reach, with its children's titles or None."""
    values = [
        item for one in variables.values() for item in (one if isinstance(one, list) else [one])
    ]
    waiting, found = [one for one in values if isinstance(one, NODES) and vars(one)], {}
    for node in waiting:
        if title(node) not in found:
            found[title(node)] = [child and title(child) for child in slots(node)]
            waiting += filter(None, slots(node))
    return found


def by_title(shown):
    return {node["texts"][0]: node for node in reversed(shown["nodes"]) if node["texts"]}


def arrows_from(shown, node):
    leaving = [a for a in shown["arrows"] if a["from"] >= 0 and shown["nodes"][a["from"]] is node]
    return sorted(leaving, key=lambda arrow: (round(arrow["start"]), arrow["end"]))


def children(shown, node):
    return [shown["nodes"][arrow["to"]]["texts"][0] for arrow in arrows_from(shown, node)]


def is_forest(edges):
    """Whether no node has two parents, and every node is below a root."""
    below = [child for found in edges.values() for child in found]
    reached = [name for name in edges if name not in below]
    if len(below) != len(set(below)):
        return False
    for name in reached:
        reached += edges[name]
    return len(reached) == len(edges)


def check_links(shown, truth):
    nodes = by_title(shown)
    for name, held in truth.items():
        assert children(shown, nodes[name]) == list(filter(None, held))
        if len(held) == 2 and None in held:  # a lone child's arrow leaves on its own side
            for arrow in arrows_from(shown, nodes[name]):
                assert (arrow["start"] < nodes[name]["middle"]) == (held[1] is None)


def check_tree_shape(shown, truth):
    nodes = by_title(shown)
    for name, held in truth.items():
        below = [nodes[child] for child in held if child]
        assert all(child["y"] > nodes[name]["y"] for child in below)
        assert all(a["x"] < b["x"] and a["y"] == b["y"] for a, b in pairwise(below))
        if len(held) == 2 and len(below) == 1:
            assert (below[0]["x"] < nodes[name]["x"]) == (held[1] is None)


def places(shown):
    return {name: (node["x"], node["y"]) for name, node in by_title(shown).items()}


def relinking(seed):
    chance = random.Random(seed)
    moves = [
        (chance.randrange(6), chance.choice(["left", "right"]), chance.choice([None, *range(6)]))
        for _ in range(12)
    ]
    return programs.relink, programs.loose_nodes(6), moves


def inserting_and_deleting(seed):
    keys = random.Random(seed).sample(range(100), 9)
    return programs.delete, search_tree(keys), keys[seed % 3]


def family():
    return Family("a", Family("b", Family("e"), Family("f")), Family("c"), Family("d", Family("g")))


TREE_PROGRAMS = {
    "right rotation": lambda: (programs.avl_tree, [30, 20, 10]),
    "root deletion": lambda: (programs.delete, search_tree([50, 30, 70, 60, 80, 65]), 50),
    "mirror": lambda: (programs.mirror, family()),
    "level order": lambda: (programs.breadth_first, search_tree([4, 2, 6, 1, 3, 7])),
    **{f"relinking {k}": lambda k=k: relinking(k) for k in (0, 23)},
    **{f"deleting {k}": lambda k=k: inserting_and_deleting(k) for k in range(1)},
}
MORE_TREE_PROGRAMS = {
    "double rotation": lambda: (programs.avl_tree, [10, 30, 20, 40, 35]),
    **{f"relinking {k}": lambda k=k: relinking(k) for k in range(1, 23)},
    **{f"deleting {k}": lambda k=k: inserting_and_deleting(k) for k in range(1, 10)},
    **{
        f"balancing {k}": lambda k=k: (programs.avl_tree, random.Random(k).sample(range(100), 9))
        for k in range(2)
    },
}


@pytest.mark.parametrize(
    "program",
    [
        *(pytest.param(make, id=name) for name, make in TREE_PROGRAMS.items()),
        *(pytest.param(m, id=n, marks=pytest.mark.audit) for n, m in MORE_TREE_PROGRAMS.items()),
    ],
)
def test_a_tree_is_drawn_as_it_is_and_keeps_its_places_in_flux(play, program):
    steps = play(trace(*program()), links)
    for (before, _), (shown, truth) in pairwise([steps[0], *steps]):
        check_links(shown, truth)
        edges = {name: children(shown, node) for name, node in by_title(shown).items()}
        if is_forest(edges):
            check_tree_shape(shown, truth)
        elif program.__defaults__ is None and places(shown).keys() == places(before).keys():
            assert places(shown) == places(before)


@pytest.mark.parametrize("name", ["reversal", "merge"])
def test_a_chain_keeps_its_places_until_it_is_one_chain_again(play, name):
    run = trace(reverse, chain([1, 2, 3, 4]))
    if name == "merge":
        run = trace(programs.merge_chains, chain([1, 4, 6]), chain([2, 3, 7]))
    steps = play(run, links)
    for shown, truth in steps:
        check_links(shown, truth)
    moves = [places(s) for s, _ in steps if len(places(s)) == len(places(steps[-1][0]))]
    assert sum(before != after for before, after in pairwise(moves)) == 1 + (name == "merge")
    order = ["4", "3", "2", "1"] if name == "reversal" else ["0", "1", "2", "3", "4", "6", "7"]
    assert sorted(moves[-1], key=moves[-1].get) == order
    assert len({y for _, y in moves[-1].values()}) == 1


def test_a_trie_spells_its_words(play):
    def words_below(node, start=""):
        found = [start] * getattr(node, "is_word", False)
        for letter, child in getattr(node, "children", {}).items():
            found += [f"{start}{letter}?", *words_below(child, start + letter)]
        return found

    def words_shown(shown, node, start=""):
        found = [start] * node["hasRing"]
        for arrow in arrows_from(shown, node):
            word = start + arrow["label"].strip("'")
            found += [f"{word}?", *words_shown(shown, shown["nodes"][arrow["to"]], word)]
        return found

    run = trace(programs.trie_of, ["to", "tea", "in", "inn"])
    steps = play(run, lambda variables: words_below(variables.get("root", Trie())))
    for shown, truth in steps:
        root = min(shown["nodes"], key=lambda node: (node["y"], node["x"]), default=None)
        assert (words_shown(shown, root) if root else []) == truth
    assert [word for word in truth if "?" not in word] == ["to", "tea", "in", "inn"]


@pytest.mark.parametrize(
    ("function", "size", "every"),
    [pytest.param(search_tree, 1_000, 997, marks=pytest.mark.audit), (programs.avl_tree, 45, 67)],
)
def test_a_large_tree_is_unfolded_on_the_way_to_the_running_node(play, function, size, every):
    run = trace(function, random.Random(1).sample(range(size), size))
    steps = play(run, links if size < 100 else lambda variables: {}, every)
    for shown, truth in steps[1:]:
        assert shown["nodes"]
        for name, node in by_title(shown).items():
            if name in truth and not node["isFolded"]:
                assert children(shown, node) == list(filter(None, truth[name]))
            for arrow in arrows_from(shown, node) if size > 100 else ():
                child = shown["nodes"][arrow["to"]]
                assert (int(child["texts"][0]) < int(name)) == (child["x"] < node["x"])
                assert child["y"] > node["y"]


def test_nodes_glide_to_their_new_places(play):
    page = play.page
    page.emulate_media(reduced_motion="no-preference")
    page.set_content(trace(programs.mirror, family()).show().html)
    gliding = """svg => [...svg.querySelectorAll(".object")]
        .filter(one => one.getAnimations().length).map(one => one.textContent)"""
    moved = page.locator(".objects svg").evaluate(
        f"async svg => {{ svg.getRootNode().querySelector('[data-do=next]').click(); await 0;"
        f" return ({gliding})(svg) }}"
    )
    page.emulate_media(reduced_motion="reduce")
    assert {"'b'", "'d'", "'e'", "'g'"} <= set(moved)


def lines_of(shown):
    """The texts outside the tags, in lines from top to bottom."""
    lines = {}
    for text in sorted(shown["texts"], key=lambda text: text["x"]):
        lines.setdefault(next((y for y in lines if abs(y - text["y"]) < 5), text["y"]), []).append(
            text
        )
    return [lines[y] for y in sorted(lines)]


def nearest(texts, tag, axis):
    return min(texts, key=lambda text: abs(text[axis] - tag[axis]))["text"]


@pytest.mark.parametrize(
    ("call", "names"),
    [
        ((programs.quicksort, [38, 27, 43, 3, 9, 82, 10], 0, 6), {"low", "high", "i", "j"}),
        ((programs.sift_down, [1, 9, 8, 7, 6, 5, 4, 3], 0, 8), {"root", "child"}),
    ],
)
def test_an_array_shows_its_indices_and_the_cells_that_changed(play, call, names):
    array = "items" if "low" in names else "heap"
    run = trace(*call)
    assert run.frames().is_in_place
    steps = play(run, lambda variables: {**variables, array: list(variables[array])})
    tagged = set()
    for (_, before), (shown, held) in pairwise([steps[0], *steps]):
        indices, items = lines_of(shown)
        assert [one["text"] for one in indices] == [str(k) for k in range(len(held[array]))]
        assert [int(one["text"]) for one in items] == held[array]
        changed = [new for old, new in zip(before[array], held[array], strict=True) if old != new]
        assert sorted(map(int, shown["lit"])) == sorted(changed)
        for tag in (tag for tag in shown["tags"] if tag["name"] != array):
            tagged.add(tag["name"])
            if 0 <= held[tag["name"]] < len(items):
                assert abs(int(nearest(indices, tag, "x")) - held[tag["name"]]) <= (
                    len(tag["name"]) > 1
                )
    assert tagged == names


def test_a_table_numbers_its_rows_and_columns_and_lights_one_cell(play):
    def truth(variables):
        return [row.copy() for row in variables.get("table", [])], dict(variables)

    steps = play(trace(programs.count_routes, 3, 4), truth)
    lit = []
    for shown, (table, held) in steps[1:]:
        columns, *rows = lines_of(shown)
        assert [one["text"] for one in columns] == ["0", "1", "2", "3"]
        assert [[int(one["text"]) for one in row] for row in rows] == [
            [number, *row] for number, row in enumerate(table)
        ]
        for tag in shown["tags"]:
            if tag["name"] == "i":
                assert nearest([row[0] for row in rows], tag, "y") == str(held["i"])
            elif tag["name"] == "j":
                assert nearest(columns, tag, "x") == str(held["j"])
        lit += [shown["lit"]] * bool(shown["lit"])
    assert lit == [["2"], ["3"], ["4"], ["3"], ["6"], ["10"]]


# Each edge of a graph: the texts nearest to its ends, its weight, and how many heads it has.
EDGES = """svg => {
    const names = [...svg.querySelectorAll("rect[rx='14'] + text")];
    const nameAt = (head, point) => {
        const { x, y } = point.matrixTransform(head.getScreenCTM());
        const gap = name => {
            const r = name.previousSibling.getBoundingClientRect();
            return Math.max(r.left - x, x - r.right, r.top - y, y - r.bottom);
        };
        return names.toSorted((a, b) => gap(a) - gap(b))[0].textContent.replaceAll("'", "");
    };
    return [...svg.querySelectorAll("g > polygon:first-child")].flatMap(head => {
        const edge = head.parentNode, weight = edge.querySelector("text")?.textContent ?? "";
        const from = nameAt(head, edge.querySelector("path").getPointAtLength(0));
        const to = nameAt(head, head.points[0]);
        const isTwoWay = edge.querySelectorAll("polygon").length === 2;
        return [[from, to, weight], ...isTwoWay ? [[to, from, weight]] : []];
    });
}"""


def edges_shown(play):
    return sorted(map(tuple, play.page.locator(".objects svg").evaluate(EDGES)))


@pytest.mark.parametrize(
    "graph", [programs.CITIES, [[1, 2], [2], [0, 3], []]], ids=["dict", "list"]
)
def test_a_search_shows_its_graph_and_tags_only_its_vertices(play, graph):
    named = graph if isinstance(graph, dict) else dict(enumerate(graph))
    run = trace(programs.visit, graph, next(iter(named)), set())
    for shown, town in play(run, lambda variables: repr(variables["town"])):
        tags = {tag["name"]: tag for tag in shown["tags"]}
        assert tags.keys() <= {"graph", "seen", "town", "other"}
        vertex = next(text for text in shown["texts"] if text["text"] == town)
        assert abs(complex(tags["town"]["x"] - vertex["x"], tags["town"]["y"] - vertex["y"])) < 110
    assert edges_shown(play) == sorted((str(a), str(b), "") for a in named for b in named[a])


def test_a_weighted_graph_shows_each_weight_on_its_edge(play):
    play(trace(programs.shortest, programs.ROADS, "A"))
    roads = programs.ROADS
    assert edges_shown(play) == sorted((a, b, str(w)) for a in roads for b, w in roads[a])


def test_a_vertex_that_is_not_a_key_is_marked(play):
    play(trace(programs.visit, {"A": ["B", "C"], "B": ["D"], "C": []}, "A", set()))
    panel = play.page.locator(".objects svg")
    expect(panel).to_contain_text("graph with 3 keys; dashed: not a key")
    expect(panel.locator("rect[stroke-dasharray] + text")).to_have_text(["'D'"])


def test_a_long_run_has_the_panel_if_it_is_asked_for(play):
    run = trace(programs.flood, [[0] * 11 for _ in range(11)], 5, 5)
    steps = play(run, lambda variables: [row.copy() for row in variables["grid"]], every=600)
    assert len(run.frames().steps) > 2_400
    for shown, grid in steps:
        assert [[int(one["text"]) for one in row[1:]] for row in lines_of(shown)[1:]] == grid
