"""A graph that is kept as adjacency lists, drawn as vertices and edges.

Vertices are placed by stress majorization, which makes the distance between two of them follow
the length of the shortest path. If an edge would then touch a third vertex, they go on a circle.
"""

import cmath
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, combinations, count, product
from math import inf
from random import Random
from typing import Any, NamedTuple

from coursework.pictures.diagram.figures import CELL_HEIGHT, Figure, Slot, small_width
from coursework.pictures.diagram.geometry import Rect, Segment, around, arrowhead, bounds, stroke
from coursework.pictures.diagram.nodes import text_of
from coursework.pictures.snapshots import ATOMS, Reader, Snapshot, is_linked
from coursework.pictures.svg import GREY, box, outline, text_width, words
from coursework.support import clipped

MAX_VERTICES = 30
MAX_NAME_LENGTH = 16
EDGE_LENGTH = 84
LONG_NAME = 70  # pixels
PIECE_GAP = 1.3  # edges, between vertices that no path joins
ROUNDS = 60
SHUFFLED_VERTICES = 24  # in all the extra tries at a layout, so a small graph gets more tries
CAPTION_HEIGHT = 44  # with room for a tag over the top vertex
NOT_A_KEY = f'fill="none" stroke="{GREY}" stroke-dasharray="4 3"'


class Graph(NamedTuple):
    """A graph whose vertices and weights are given as text."""

    keys: tuple[str, ...]  # the vertices that have an adjacency list
    edges: tuple[tuple[str, str, str], ...]  # from, to, and a weight or ""

    @property
    def vertices(self) -> list[str]:
        """Return every vertex once: the keys, and then those that only an edge leads to."""
        return [*dict.fromkeys([*self.keys, *(end for _, end, _ in self.edges)])]


def read_graph(value: Any, read: Reader, is_walked: bool) -> Graph | None:
    """Return the graph in the dict or list `value`, unless a picture of it would lose something.

    Numbers may be indices or keys by chance, so they make a graph only if it `is_walked` as one.
    """
    table = read(value)
    if not table or table.length not in range(1, MAX_VERTICES + 1):
        return None
    has_names = table.is_dict and int not in map(type, table.keys)
    if not (is_walked or has_names) or (table.is_dict and not is_linked(value, read)):
        return None
    rows = [row for row in map(read, table.items) if row and row.container and row.is_whole]
    if len(rows) != table.length or len({row.is_dict for row in rows}) > 1:
        return None
    keys = table.keys if table.is_dict else range(len(rows))
    names = [text_of(key, read) for key in keys]
    edges = [
        (name, text_of(end, read), "" if weight is None else text_of(weight, read, 8))
        for name, ends in zip(names, _weighted_ends(rows, {*names}, read), strict=True)
        for end, weight in ends
        if type(weight) in ATOMS
    ]
    graph = Graph(tuple(names), tuple(sorted(edges)))
    pairs = {(start, end) for start, end, _ in edges if start != end}
    is_simple = len(pairs) == sum(len(row.items) for row in rows) and len({*names}) == len(names)
    most = MAX_VERTICES if table.is_dict else len(rows)
    return graph if is_simple and len(graph.vertices) <= most else None


def _weighted_ends(rows: list[Snapshot], keys: set[str], read: Reader) -> list[list[Sequence[Any]]]:
    """Return the edges in each of `rows` as (vertex, weight), with None for no weight.

    `keys` are the vertices' texts, which show which half of a pair is the vertex.
    """

    def count_keys(values: Iterable[Any]) -> int:
        return sum(text_of(value, read) in keys for value in values)

    if all(row.is_dict for row in rows):
        return [[*zip(row.keys, row.items, strict=True)] for row in rows]
    pairs = [[end.items if end else () for end in map(read, row.items)] for row in rows]
    ends = [end for row in rows for end in row.items]
    if {len(pair) for pair in chain(*pairs)} != {2} or count_keys(ends):
        return [[(end, None) for end in row.items] for row in rows]
    firsts, seconds = zip(*chain(*pairs), strict=True)
    direction = 1 if count_keys(firsts) >= count_keys(seconds) else -1
    return [[pair[::direction] for pair in row] for row in pairs]


@lru_cache(maxsize=64)
def graph_figure(graph: Graph, marked: frozenset[str] = frozenset(), meaning: str = "") -> Figure:
    """Draw `graph`, with its `marked` vertices in green, and their `meaning` in the caption."""
    places = _places(graph)
    notes = ["dashed: not a key"] * (len(places) > len(graph.keys)) + [meaning] * bool(meaning)
    caption = "; ".join([f"graph with {len(graph.keys)} keys", *notes])
    parts = [words(0, 8, caption, 'font-size="11" opacity=".75" text-anchor="start"')]
    for name, rect in places.items():
        style = outline("good" if name in marked else None)
        shape = box(
            *rect[:2], rect.width, rect.height, style if name in graph.keys else NOT_A_KEY, 14
        )
        parts.append(shape + words(rect.centre.real, rect.centre.imag, _label(name)))
    edges, labels, lines = _edge_parts(graph)
    solids = [Rect(0, 0, small_width(caption), 16), *places.values(), *labels]
    size = bounds(solids)
    cells: dict[Slot, Rect] = dict(places.items())
    return Figure(round(size.right), round(size.bottom), (*parts, *edges), cells, (), solids, lines)


@lru_cache(maxsize=64)
def _edge_parts(graph: Graph) -> tuple[list[str], list[Rect], list[Segment]]:
    """Return the SVG of each edge of `graph`, the places of the weights, and the edges' lines."""
    places, lines = _places(graph), _lines(graph, _places(graph))
    parts: list[str] = []
    labels: list[Rect] = []
    for (start, end, weight), (tail, tip) in lines.items():
        markup = arrowhead(tail, tip) + arrowhead(tip, tail) * ((end, start, weight) in graph.edges)
        if weight:  # it stands in a gap in its own line
            others = [line for line in lines.values() if line != (tail, tip)]
            spots = [
                around(tail + (tip - tail) * share, small_width(weight) + 6, 14)
                for share in (0.5, 0.4, 0.6, 0.3, 0.7, 0.22, 0.78)
            ]
            solids = [*places.values(), *labels]
            spot = min(spots, key=lambda one: (one.overlaps_any(solids), one.is_crossed_by(others)))
            labels.append(spot)
            markup += stroke([tail, spot.edge_towards(tail)]) + stroke(
                [spot.edge_towards(tip), tip]
            )
            markup += words(
                round(spot.centre.real), round(spot.centre.imag), weight, 'font-size="12"'
            )
        else:
            markup += stroke([tail, tip])
        parts.append(markup)
    return parts, labels, [*lines.values()]


def _lines(graph: Graph, places: Mapping[str, Rect]) -> dict[tuple[str, str, str], Segment]:
    """Return the line of each edge of `graph`, between its vertices' `places`. Two opposite edges
    share one line if their weights are equal.
    """
    weights = {(start, end): weight for start, end, weight in graph.edges}
    lines = {}
    for (start, end), weight in weights.items():
        opposite = weights.get((end, start))
        if opposite != weight or start < end:
            first, last = places[start].grown(1), places[end].grown(1)
            way = last.centre - first.centre
            shift = 0 if opposite in (None, weight) else 7j * way / abs(way)
            ends = first.edge_towards(last.centre), last.edge_towards(first.centre)
            lines[start, end, weight] = ends[0] + shift, ends[1] + shift
    return lines


@lru_cache(maxsize=64)
def _places(graph: Graph) -> dict[str, Rect]:
    """Return a place for each vertex of `graph`, such that no edge touches a third vertex."""
    names = graph.vertices
    widths = [2 * round(text_width(_label(name)) / 2) + 14 for name in names]
    turns = [cmath.rect(len(names) / 6, cmath.tau * k / len(names)) for k in range(len(names))]
    circle = [complex(round(-point.real, 3), round(-point.imag, 3)) for point in turns]
    # A wide picture of long names would not fit, so their long axis stands upright.
    relaxed = [z * 1j ** (max(widths) > LONG_NAME) for z in _least_stressed(circle, graph)]
    room = 1.2 if any(weight for _, _, weight in graph.edges) else 1.0  # for the weights
    tries = [(relaxed, room), (relaxed, 1.25 * room), *((circle, 1.2**k) for k in range(8))]
    for points, scale in tries:
        across = scale * max(EDGE_LENGTH, max(widths) + 24)
        down = scale * (EDGE_LENGTH - 20 * (max(widths) > LONG_NAME))
        centres = [
            complex(round(point.real * across), round(point.imag * down)) for point in points
        ]
        rects = [around(z, width, CELL_HEIGHT) for z, width in zip(centres, widths, strict=True)]
        x, y = min(rect.left for rect in rects), min(rect.top for rect in rects) - CAPTION_HEIGHT
        places = {name: rect.moved(-x, -y) for name, rect in zip(names, rects, strict=True)}
        if _is_clear(graph, places):
            break
    return places


def _is_clear(graph: Graph, places: Mapping[str, Rect]) -> bool:
    """Tell whether each vertex in `places` is clear of the others, and of their edges."""
    if any(one.grown(14).overlaps_any([other]) for one, other in combinations(places.values(), 2)):
        return False
    lines = _lines(graph, places)
    return not any(
        rect.grown(3).is_crossed_by(lines[edge] for edge in lines if name not in edge[:2])
        for name, rect in places.items()
    )


def _distances(graph: Graph) -> list[list[float]]:
    """Return the number of edges between each two vertices of `graph`, by Floyd and Warshall's
    method.
    """
    index = dict(zip(graph.vertices, count()))
    distances = [[0 if i == j else inf for j in index.values()] for i in index.values()]
    for start, end, _ in graph.edges:
        distances[index[start]][index[end]] = distances[index[end]][index[start]] = 1
    for k, i, j in product(index.values(), repeat=3):
        distances[i][j] = min(distances[i][j], distances[i][k] + distances[k][j])
    most = len(index) ** 0.5 + 1  # which bends a long path
    return [[PIECE_GAP if one == inf else min(one, most) for one in row] for row in distances]


def _least_stressed(circle: list[complex], graph: Graph) -> list[complex]:
    """Return the best layout of `graph` from several orders of `circle`, as one may stay folded."""
    distances, size = _distances(graph), len(circle)

    def stress(points: list[complex]) -> float:
        pairs = combinations(range(size), 2)
        errors = (abs(points[i] - points[j]) / distances[i][j] - 1 for i, j in pairs)
        return round(sum(error**2 for error in errors), 1)

    shuffled = [Random(seed).sample(circle, size) for seed in range(SHUFFLED_VERTICES // size)]
    return min((_relaxed(start, distances) for start in [circle, *shuffled]), key=stress)


def _relaxed(start: Sequence[complex], distances: list[list[float]]) -> list[complex]:
    """Move the points in `start` towards these `distances`, and turn their long axis level."""
    points = list(start)
    for _, (i, row) in product(range(ROUNDS), enumerate(distances)):
        pulls = [
            (other + (points[i] - other) * distance / (abs(points[i] - other) or 1), distance**-2)
            for other, distance in zip(points, row, strict=True)
            if distance
        ]
        if pulls:
            points[i] = sum(goal * weight for goal, weight in pulls) / sum(w for _, w in pulls)
    centre = sum(points) / len(points)
    # A symmetric graph has no long axis. Rounding errors, which vary by machine, must not pick one.
    spread = 1e6 * sum((point - centre) ** 2 for point in points)
    axis = cmath.sqrt(complex(round(spread.real), round(spread.imag)) / 1e6) or 1
    if round(((points[0] - centre) / axis).real, 3) > 0:  # the first vertex goes on the left
        axis = -axis
    return [(point - centre) / axis * abs(axis) for point in points]


def _label(name: str) -> str:
    """Return the vertex's `name`, cut short if it is too long to draw."""
    return clipped(name, MAX_NAME_LENGTH)
