"""Where the boxes of an object diagram go: chains in rows, trees downwards, graphs spread out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations

from coursework.pictures.object_shapes import (
    AROUND,
    DOWN,
    HEIGHT,
    RIGHT,
    ROW_GAP,
    Flow,
    ObjectBox,
    Point,
    unit,
)
from coursework.pictures.tree import Subtree, arrange

TAG_HEIGHT = 21
LEVEL_GAP = 30
SIBLING_GAP = 18
EMPTY_SLOT = 14
MIN_NODE_ROOM = 48  # so that the labels of neighbouring arrows stay apart
STACK_GAP = 8
BLOCK_GAP = 40
SHELF_WIDTH = 560
EDGE_LENGTH = 112
STRESS_ROUNDS = 30


@dataclass
class Block:
    """The top left corners of some boxes, and the room that they take."""

    places: dict[int, tuple[int, int]] = field(default_factory=dict)
    width: float = 0
    height: float = 0

    def add(self, other: "Block", x: float, y: float) -> None:
        if x == y == 0:
            self.places |= other.places
        else:
            for number, (left, top) in other.places.items():
                self.places[number] = round(x + left), round(y + top)
        self.width = max(self.width, x + other.width)
        self.height = max(self.height, y + other.height)


@dataclass(slots=True)
class NodeRoom(Subtree):
    number: int | None = None  # None for an empty slot


class DiagramLayout:
    """Places for the boxes, each with room above it for so many `tags`."""

    def __init__(self, boxes: Mapping[int, ObjectBox], tags: Mapping[int, int]) -> None:
        self._boxes, self._tags = boxes, tags
        self._links: dict[int, list[int]] = {number: [] for number in boxes}
        for number, box in boxes.items():
            for target in box.targets:
                if target in boxes:
                    self._links[number].append(target)
        self.parents = self._spanning_forest()
        graphs = list(self._graphs())
        self.in_graph = {n: ends for graph in graphs for n, ends in graph.items()}  # neighbours
        self.parents = {
            child: parent
            for child, parent in self.parents.items()
            if child not in self.in_graph and parent not in self.in_graph
        }
        self.children: dict[int, list[int]] = {number: [] for number in boxes}
        for number, targets in self._links.items():
            for target in targets:
                if self.parents.get(target) == number and target not in self.children[number]:
                    self.children[number].append(target)
        self.roots = [n for n in boxes if n not in self.parents and n not in self.in_graph]
        blocks = [*map(self._graph, graphs), *map(self._block, self.roots)]
        self.block = self._shelved(blocks)

    def _spanning_forest(self) -> dict[int, int]:
        """Each box's parent. Links between nodes come first, or `tail` would break up a chain."""
        boxes = self._boxes
        inner = self._links
        if len({box.is_node for box in boxes.values()}) > 1:
            inner = {
                n: [t for t in targets if boxes[t].is_node == boxes[n].is_node]
                for n, targets in inner.items()
            }
        entered = {target for targets in inner.values() for target in targets}
        parents: dict[int, int] = {}
        seen: set[int] = set()
        for root in sorted(boxes, key=lambda number: (number in entered, number)):
            if root not in seen:
                parents.update(_breadth_first(root, inner, seen))
        for number, targets in self._links.items():
            for target in targets:
                if target not in parents and target != _root(number, parents):
                    parents[target] = number
        return parents

    def _graphs(self) -> Iterator[dict[int, list[int]]]:
        """The groups of round boxes that are not trees, with each one's neighbours."""
        round_ones = {n for n, box in self._boxes.items() if box.flow is AROUND}
        edges = [(n, t) for n in sorted(round_ones) for t in self._links[n] if t in round_ones]
        neighbours = defaultdict(list)
        for one, other in edges:
            neighbours[one].append(other)
            neighbours[other].append(one)
        seen: set[int] = set()
        for one, other in edges:
            if one not in seen and self.parents.get(other) != one:
                members = [one, *dict(_breadth_first(one, neighbours, seen))]
                yield {member: neighbours[member] for member in sorted(members)}

    def _headroom(self, number: int) -> int:
        return TAG_HEIGHT * self._tags.get(number, 0)

    def _block(self, root: int) -> Block:
        return self._sideways(root) if self._boxes[root].flow is RIGHT else self._tree(root)

    def _sideways(self, root: int) -> Block:
        """A box, with what it refers to stacked on its right, each level with its reference."""
        box = self._boxes[root]
        ports = {p.target: p.port[1] for p in reversed(box.pointers) if p.port}
        column, top = Block(), float(self._headroom(root))
        for child in self.children[root]:
            block, inner = self._block(child), self._boxes[child]
            entry = block.places[child][1] + inner.top + min(HEIGHT, inner.height - inner.top) / 2
            if not column.places:
                top = max(top, entry - ports[child])
            floor = column.height + STACK_GAP if column.places else 0
            column.add(block, 0, max(floor, top + ports[child] - entry))
        block = Block({root: (0, round(top))}, box.width, top + box.height)
        if column.places:
            block.add(column, box.width + ROW_GAP + 4 * len(ports) - 4, 0)
        return block

    def _tree(self, root: int) -> Block:
        top = self._subtree(root)
        lefts, rights = arrange(top, SIBLING_GAP)
        block, boxes = Block(width=max(rights) - min(lefts)), self._boxes
        level = [(root, top, -min(lefts))]
        while level:
            headroom = TAG_HEIGHT * max([self._tags.get(number, 0) for number, _, _ in level])
            y = round(block.height + max(LEVEL_GAP, headroom + 12) if block.places else headroom)
            below = []
            for number, tree, x in level:
                block.places[number] = round(x - boxes[number].width / 2), y
                for child in tree.children:
                    if child.number is not None:
                        below.append((child.number, child, x + child.offset))
            block.height = y + max([boxes[number].height for number, _, _ in level])
            level = below
        return block

    def _subtree(self, number: int) -> NodeRoom:
        """An empty slot stands for each missing side of a binary node."""
        box, children = self._boxes[number], self.children[number]
        below = [*map(self._subtree, children)] if children else []
        if len(below) == 1 and box.is_node and box.flow is DOWN:
            side = 1 if box.pointers[0].target == children[0] else 0
            below.insert(side, NodeRoom(EMPTY_SLOT + box.width / 2, []))
        return NodeRoom(box.width if box.width > MIN_NODE_ROOM else MIN_NODE_ROOM, below, 0, number)

    def _graph(self, neighbours: dict[int, list[int]]) -> Block:
        indices = {number: index for index, number in enumerate(neighbours)}
        points = spread_out(tuple(tuple(indices[n] for n in ends) for ends in neighbours.values()))
        boxes = [self._boxes[number] for number in neighbours]
        widest, tallest = max(box.width for box in boxes), max(box.height for box in boxes)
        closest = min((abs(one - other) for one, other in combinations(points, 2)), default=1)
        scale = max(EDGE_LENGTH, 1.2 * widest + 50) / min(1, max(closest, 0.5) / 0.8)
        corner = complex(min(point.real for point in points), min(point.imag for point in points))
        headroom = max(map(self._headroom, neighbours))
        middle = complex(widest / 2, tallest / 2 + headroom)
        block = Block()
        for number, box, point in zip(neighbours, boxes, points, strict=True):
            place = (point - corner) * scale + middle - complex(box.width, box.height) / 2
            block.add(Block({number: (0, 0)}, box.width, box.height), place.real, place.imag)
        block.height += headroom  # a vertex may have its tags below it
        return block

    def _shelved(self, blocks: list[Block]) -> Block:
        """The blocks in rows, linked structures first. A chain has a row to itself."""

        def flows(block: Block) -> list[Flow]:
            return [self._boxes[n].flow for n in block.places if self._boxes[n].is_node]

        limit = max([SHELF_WIDTH, *(block.width for block in blocks)])
        whole, x, y, was_chain = Block(), 0.0, 0.0, False
        for block in sorted(blocks, key=lambda block: (not flows(block), min(block.places))):
            is_chain = len(block.places) > 1 and RIGHT in flows(block)
            if x and (is_chain or was_chain or x + block.width > limit):
                x, y = 0, whole.height + LEVEL_GAP
            whole.add(block, x, y)
            x, was_chain = x + block.width + BLOCK_GAP, is_chain
        return whole


def _breadth_first(
    root: int, links: Mapping[int, Iterable[int]], seen: set[int]
) -> Iterator[tuple[int, int]]:
    """Each vertex that the root leads to and that is not yet seen, with its parent."""
    seen.add(root)
    queue = [root]
    for parent in queue:
        for child in links[parent]:
            if child not in seen:
                seen.add(child)
                queue.append(child)
                yield child, parent


def _root(number: int, parents: Mapping[int, int]) -> int:
    while number in parents:
        number = parents[number]
    return number


@lru_cache(maxsize=64)
def spread_out(neighbours: tuple[tuple[int, ...], ...]) -> list[Point]:
    """Points whose distances are close to those in a connected graph, by stress majorization.

    >>> one, other = spread_out(((1,), (0,)))
    >>> round(abs(one - other), 3)
    1.0
    """
    distances = [_distances_from(vertex, neighbours) for vertex in range(len(neighbours))]
    points = _first_guess(distances)
    for _ in range(STRESS_ROUNDS):
        for vertex, row in enumerate(distances):
            points[vertex] = _relaxed(points[vertex], points, row)
    spans = (other - one for one, other in combinations(points, 2))
    longest = max(spans, key=lambda span: round(abs(span), 6), default=1)
    return [point / unit(longest) for point in points]  # turned, so that it lies flat


def _distances_from(start: int, neighbours: tuple[tuple[int, ...], ...]) -> list[int]:
    distances = [0] * len(neighbours)
    for vertex, parent in _breadth_first(start, dict(enumerate(neighbours)), set()):
        distances[vertex] = distances[parent] + 1
    return distances


def _first_guess(distances: list[list[int]]) -> list[Point]:
    """Each vertex by its distances from four that lie far apart; no two in the same place."""
    vertices = range(len(distances))
    west = distances[0]
    east = distances[max(vertices, key=west.__getitem__)]
    north = distances[max(vertices, key=lambda v: min(west[v], east[v]))]
    south = distances[max(vertices, key=lambda v: (min(west[v], east[v], north[v]), north[v]))]
    return [
        complex(west[v] - east[v], north[v] - south[v]) / 2 + complex(v % 3, v) / 50
        for v in vertices
    ]


def _relaxed(point: Point, points: list[Point], distances: list[int]) -> Point:
    """The mean of where the others would have this point; near ones count for most."""
    total, weights = 0j, 0.0
    for other, wanted in zip(points, distances, strict=True):
        if wanted:
            total += (other + wanted * unit(point - other)) / wanted**2
            weights += 1 / wanted**2
    return total / weights if weights else point
