"""Where the boxes go, and the way that each arrow takes between them.

The links are cut down to a spanning forest, which `tree.arrange` lays out in levels. The nodes of
a chain stand side by side, as if they were siblings. Other arrows go round through the gaps.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import cycle, pairwise
from math import inf

from coursework.pictures.diagram.boxes import Box, Link
from coursework.pictures.diagram.figures import small_width
from coursework.pictures.diagram.geometry import LABEL_HEIGHT, Rect
from coursework.pictures.tree import Subtree, arrange
from coursework.support import reached_from

Boxes = Mapping[int, Box]  # by the id of the object, oldest first
Edge = tuple[int, int, int]  # the source, the place among its links, and the target

SIBLING_GAP = 14
CHAIN_GAP = 32
LEVEL_GAP = 34
SHELF_GAP = 60  # between two structures, with room for the tags of both
SHELF_WIDTH = 480  # up to which lone boxes stand side by side
LANES = (12, 17, 22)  # how far under a level the arrows that go round run, in turn


@dataclass
class _Branch(Subtree):
    """A subtree of the layout, with the key of its box, or None if it has no box."""

    key: int | None = None  # None for an empty place, which keeps a lone child on its own side


class Layout:
    """The places of some `boxes`. Each stays under its parent in the `earlier` layout if it can."""

    def __init__(self, boxes: Boxes, earlier: "Layout | None" = None) -> None:
        self.places: dict[int, Rect] = {}
        self._boxes, self._edges = boxes, _edges(boxes)
        self._parents: dict[int, Edge] = _spanning_forest(
            boxes, earlier._parents if earlier else {}
        )
        self._floors: dict[int, float] = {}  # the bottom of each box's level
        top = 0.0
        for shelf in self._shelves():
            top = self._place_levels(shelf, top) + SHELF_GAP

    def suits(self, boxes: Boxes) -> bool:
        """Tell whether `boxes` can stay in these places.

        They can if links have only been cut, or if every link that the places do not follow is
        in a structure in flux. Once that is a tree or one chain again, it needs new places.
        """
        for key, box in boxes.items():
            place = self.places.get(key)
            if not place or (place.width, place.height) != (box.figure.width, box.figure.height):
                return False
        edges = set(_edges(boxes))
        between_nodes = {edge for edge in edges if boxes[edge[0]].node and boxes[edge[2]].node}
        misfits = edges.difference(self._edges) | between_nodes.difference(self._parents.values())
        return not misfits or {edge[0] for edge in misfits} <= _in_flux(boxes, self._boxes)

    def _shelves(self) -> list[list[tuple[float, _Branch]]]:
        """Return rows of structures: each structure's invisible root, with its distance across."""
        shelves: list[list[tuple[float, _Branch]]] = []
        used = inf  # of the latest shelf's width; nothing joins one that has several levels
        for roots in self._structures():
            top = _Branch(0, [branch for root in roots for branch in self._row(root)])
            lefts, rights = arrange(top, SIBLING_GAP)
            width, is_flat = max(rights) - min(lefts), len(lefts) == 2
            limit = inf if self._boxes[roots[0]].is_chain else SHELF_WIDTH
            if not (is_flat and len(top.children) == 1 and used + width < limit):
                shelves.append([])
                used = 0
            shelves[-1].append((used - min(lefts), top))
            used += width + CHAIN_GAP if is_flat else inf
        return shelves

    def _structures(self) -> list[list[int]]:
        """Group the roots by what they are connected to. All trees are in the first group."""
        neighbours = _neighbours(self._edges)
        trees = [key for key, box in self._boxes.items() if box.node and not box.is_chain]
        groups = [reached_from(trees, neighbours)] if trees else []
        for key in sorted(self._boxes, key=lambda key: not self._boxes[key].node):
            if not any(key in group for group in groups):
                groups.append(reached_from([key], neighbours))
        roots = [key for key in self._boxes if key not in self._parents]
        return [[root for root in roots if root in group] for group in groups]

    def _row(self, key: int, label: str = "") -> Iterator[_Branch]:
        """Yield the subtree of the box `key`, and then those of the rest of its chain.

        The first is wide enough for `label`, the text on the arrow that leads to it.
        """
        box = self._boxes[key]
        width = max(box.figure.width + (CHAIN_GAP - SIBLING_GAP) * box.is_chain, small_width(label))
        below: list[_Branch] = []
        for place, link in enumerate(box.links):
            if self._parents.get(id(link.target)) == (key, place, id(link.target)):
                below += self._row(id(link.target), link.label)
            elif box.node and not box.node.has_children:
                below.append(_Branch(box.figure.width))
        below = below if any(branch.key for branch in below) else []
        yield _Branch(width, [] if box.is_chain else below, key=key)
        yield from below if box.is_chain else ()

    def _place_levels(self, shelf: list[tuple[float, _Branch]], top: float) -> float:
        """Place the boxes of a `shelf` from `top` downwards, and return the bottom of the last."""
        floor = top
        while shelf := [(x + one.offset, one) for x, parent in shelf for one in parent.children]:
            boxes = [(x, one.key, self._boxes[one.key]) for x, one in shelf if one.key]
            floor = top + max(box.figure.height for _, _, box in boxes)
            for x, key, box in boxes:
                left, figure = round(x - box.figure.width / 2), box.figure
                self.places[key] = Rect(left, top, left + figure.width, top + figure.height)
                self._floors[key] = floor
            has_labels = any(link.label for _, _, box in boxes for link in box.links)
            top = floor + LEVEL_GAP + LABEL_HEIGHT * has_labels
        return floor

    def routes(self, boxes: Boxes) -> Iterator[tuple[int, Link, list[complex]]]:
        """Yield each link of `boxes`, with the key of its source and the points of its arrow."""
        rects, lanes = [self.places[key] for key in boxes], cycle(LANES)
        for key, box in boxes.items():
            source, floor = self.places[key], self._floors[key]
            for link in box.arrows:
                target = self.places[id(link.target)]
                start = link.start + complex(source.left, source.top)
                points = _direct_route(box, link, start, source, floor, target)
                # Nothing stands between one level and the next.
                is_next = not link.is_back and 0 < target.top - floor <= LEVEL_GAP + LABEL_HEIGHT
                others = (
                    [] if is_next else [r for r in rects if r is not source and r is not target]
                )
                if not points or (others and _is_blocked(points, others)):
                    points = _detour(start, floor + next(lanes), source, target, link.label, rects)
                yield key, link, points


def _direct_route(
    box: Box, link: Link, start: complex, source: Rect, floor: float, target: Rect
) -> list[complex]:
    """Return the points of a short arrow for `link`, from `start` on `box` (placed at `source`, on
    a level that ends at `floor`) to `target`, or [] if there is none.
    """
    if link.is_back and source != target:
        ends = source.edge_towards(target.centre), target.edge_towards(source.centre)
        return [end + 9j * (source.top == target.top) for end in ends]
    if box.is_chain and target.top == source.top and target.left > source.right:
        return [start, complex(target.left, min(start.imag, target.bottom - 6))]
    is_node = box.node is not None and not box.is_chain
    return descent(start, floor, target, link.label, is_node) if target.top > floor else []


def _detour(
    start: complex, lane: float, source: Rect, target: Rect, label: str, rects: list[Rect]
) -> list[complex]:
    """Return the points of an arrow from `start` on `source`, down to the height `lane`, and on to
    `target` through gaps among `rects`, with room for `label`.
    """
    if target.top == source.top and not label:
        side, way = (target.right, 1) if target.left <= source.left else (target.left, -1)
        corners = [(side + 13 * way, lane), (side, target.bottom - 6)]
    else:
        over = target.top - 16 - LABEL_HEIGHT * bool(label)
        sides = (x for rect in rects for x in (rect.left - 7, rect.right + 7))
        channel = min(
            (x for x in sides if not _is_blocked([x + lane * 1j, x + over * 1j], rects)),
            key=lambda x: abs(x - start.real) + abs(x - target.centre.real),
        )
        x = target.grown(-4).nearest(channel).real
        corners = [(channel, lane), (channel, over), (x, over), (x, target.top)]
    return [start, complex(start.real, lane), *(complex(*corner) for corner in corners)]


def descent(start: complex, floor: float, target: Rect, label: str, is_node: bool) -> list[complex]:
    """Return the points of an arrow from `start`, on a level that ends at `floor`, to `target`.

    It leaves room for `label`. If its source `is_node`, a short arrow is one straight line.
    """
    x = (target.left + target.right) / 2
    if not label:  # lean towards the source, so that two arrows do not share a tip
        x += (start.real - x) / (5 if is_node else 2)
        x = min(max(x, target.left + 8), target.right - 8)
    tip = complex(x, target.top)
    if is_node and abs(x - start.real) <= 2 * LEVEL_GAP and floor - start.imag < LABEL_HEIGHT:
        return [start, tip]
    return [
        start,
        complex(start.real, floor + 6),
        tip - (14 + LABEL_HEIGHT * bool(label)) * 1j,
        tip,
    ]


def _is_blocked(points: list[complex], rects: list[Rect]) -> bool:
    """Tell whether the line through `points` enters any of `rects`."""
    segments = list(pairwise(points))
    top, bottom = min(point.imag for point in points), max(point.imag for point in points)
    return any(
        one.is_crossed_by(segments) for one in rects if one.top < bottom and top < one.bottom
    )


def _edges(boxes: Boxes) -> list[Edge]:
    """Return (source's key, link's index, target's key) for each forward link among `boxes`."""
    return [
        (key, place, id(link.target))
        for key, box in boxes.items()
        for place, link in enumerate(box.links)
        if link.target is not None
    ]


def _neighbours(edges: list[Edge]) -> dict[int, list[int]]:
    """Return the boxes next to each box, along `edges` in either direction."""
    neighbours = defaultdict(list)
    for source, _, target in edges:
        neighbours[source].append(target)
        neighbours[target].append(source)
    return neighbours


def _spanning_forest(boxes: Boxes, earlier: Mapping[int, Edge]) -> dict[int, Edge]:
    """Choose the edge that each box hangs from: a node's if it can, and then an `earlier` one."""
    parents: dict[int, Edge] = {}
    ranked = sorted(_edges(boxes), key=lambda e: (not boxes[e[0]].node, earlier.get(e[2]) != e))
    for edge in ranked:
        source, _, target = edge
        while source != target and source in parents:
            source = parents[source][0]
        if source != target:  # or else the edge would close a cycle
            parents.setdefault(target, edge)
    return parents


def _in_flux(boxes: Boxes, earlier: Boxes) -> set[int]:
    """Return the nodes of structures that share a node or have a cycle, and of broken chains.

    Chains count as broken while there are several, unless there were more among `earlier`.
    """
    nodes = {key: box for key, box in boxes.items() if box.node}
    edges = [edge for edge in _edges(nodes) if edge[2] in nodes]
    forest = set(_spanning_forest(nodes, {}).values())
    knots = [edge[0] for edge in edges if edge not in forest]
    if len(heads := _heads(boxes)) >= max(2, len(_heads(earlier))):
        knots += heads
    return reached_from(knots, _neighbours(edges))


def _heads(boxes: Boxes) -> set[int]:
    """Return the first node of each chain among `boxes`."""
    chains = {key: box for key, box in boxes.items() if box.is_chain}
    return chains.keys() - {target for _, _, target in _edges(chains)}
