"""The diagram of the objects that some variables reach, at one moment or at each in turn."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any, NamedTuple, TypeVar

from coursework.pictures.diagram.boxes import (
    MAX_TABLE_SIDE,
    Box,
    Link,
    entries_of,
    graph_box,
    node_box,
    row_box,
    table_box,
)
from coursework.pictures.diagram.figures import ELIDED, Slot, small_width
from coursework.pictures.diagram.geometry import (
    DASHED,
    LABEL_HEIGHT,
    SOLID,
    Rect,
    Segment,
    around,
    arrow,
    bounds,
    stroke,
)
from coursework.pictures.diagram.graphs import read_graph
from coursework.pictures.diagram.layout import Layout
from coursework.pictures.diagram.nodes import NodeTypes, node_types, sort_of
from coursework.pictures.diagram.tags import TAG_HEIGHT, Role, Tag, free_spot, tag_figure
from coursework.pictures.formatting import format_value
from coursework.pictures.snapshots import (
    ATOMS,
    Reader,
    Snapshot,
    reachable,
    take_snapshot,
)
from coursework.pictures.svg import GREY, Picture, box, moved, words
from coursework.support import InputTypeError, clipped, first_few, quoted

Result = TypeVar("Result")
Label = tuple[str, Role, str]  # a tag's name, role and description

LEFT_OUT = Box(ELIDED, "…")
MAX_BOXES = 48
MAX_LINKS_IN_A_STILL = 12  # of a chain, since a still cannot be scrolled
MAX_SAMPLED = 500  # objects, to learn which classes are nodes
MAX_PLAIN_VARIABLES = 8
LIT = 'fill="#f0750f" fill-opacity=".25" stroke="#f0750f" stroke-width="2"'
LEADER = f'stroke="{GREY}" stroke-width="1.5"'


class Emphasis(IntEnum):
    NONE = 0
    NEW = 1  # this step made it
    RUNNING = 2  # a tag of the running call


class Part(NamedTuple):
    """A piece of SVG, and where it is drawn from."""

    markup: str
    x: int
    y: int
    alt: str = ""
    node: int | None = None  # the id of the object, if this is a node's box


Parts = dict[Part, Emphasis]


def objects(variables: Mapping[str, Any]) -> Picture:
    """Draw boxes and arrows for the objects that `variables` refer to. It also serves as a view.

    >>> row = [0, 0]
    >>> objects({"grid": [row, row], "first": row})
    <Picture: grid is list; first is list of 0 0; list: 0 → list of 0 0; list: 1 → list of 0 0.>
    """
    if not isinstance(variables, Mapping):
        raise InputTypeError(
            f'objects takes names with their values, such as {{"head": head}}, '
            f"not {quoted(type(variables).__name__)}."
        )
    named = [(str(name), value) for name, value in variables.items() if not callable(value)]
    tags = [Tag(name, value) for name, value in named if take_snapshot(value)]
    sample = islice(reachable(tag.target for tag in tags), MAX_SAMPLED)
    types = node_types((value, take_snapshot) for value in sample)
    diagram = Diagram(types, MAX_BOXES, MAX_LINKS_IN_A_STILL)
    graphs = {id(tag.target) for tag in tags if isinstance(tag.target, dict)}
    structure, overlay = diagram.draw(take_snapshot, tags, graphs)
    plain = [f"{n} = {format_value(value, 40)}" for n, value in named if not take_snapshot(value)]
    notes = [*first_few(plain, MAX_PLAIN_VARIABLES), *(node.legend for node in types.values())]
    area, parts = diagram.area, [*overlay, *structure]
    for note in notes:
        markup = words(0, 14, note, 'font-size="11" text-anchor="start" opacity=".8"')
        parts.append(Part(markup, round(area.left), round(area.bottom), note))
        area = bounds([area, Rect(0, 0, small_width(note), 18).moved(area.left, area.bottom)])
    alt = "; ".join(part.alt for part in parts if part.alt) or "No objects"
    shapes = (moved(part.markup, part.x - area.left, part.y - area.top) for part in parts)
    return Picture(area.width, area.height, tuple(shapes), f"{clipped(alt, 600)}.")


class Diagram:
    """Draws the objects of a run, step after step.

    What is drawn depends only on the step. Earlier steps decide only what is lit as changed, and
    whether the boxes can stay in their places.
    """

    def __init__(self, types: NodeTypes, most_boxes: int, most_links: int) -> None:
        self.area = Rect(0, 0, 0, 0)  # that all the drawings so far have covered
        self.has_graph = False
        self.work = 0  # about how many boxes it has placed
        self._types, self._most_boxes, self._most_links = types, most_boxes, most_links
        self._read: Reader = take_snapshot
        self._tags: Sequence[Tag] = ()
        self._graphs: Collection[int] = ()
        self._layout = Layout({})
        self._objects: dict[int, tuple[int, Any]] = {}  # by id, each with its rank in age
        self._boxes: dict[int, Box] = {}
        self._changes: dict[int, set[str]] = {}  # the slots that changed last, by id
        self._cache: dict[Hashable, Any] = {}  # until any object changes
        self._inputs: object = None  # of the latest drawing
        self._structure: Parts = {}
        self._overlay: Parts = {}  # its tags
        self._solids: list[Rect] = []
        self._lines: list[Segment] = []
        self._spots: dict[Hashable, Rect] = {}  # where each stack of tags last stood

    def draw(
        self, read: Reader, tags: Sequence[Tag], graphs: Collection[int] = ()
    ) -> tuple[Parts, Parts]:
        """Return the boxes and arrows of the objects that `tags` reach, and what lies over them.

        `graphs` holds the ids of lists and dicts of numbers that are known to be adjacency lists.
        While nothing changes, the first result is the very same dict.
        """
        inputs = read, len(graphs), [(tag.name, id(tag.target), *tag[2:]) for tag in tags]
        if inputs == self._inputs:  # as at most steps, which only test a condition
            return self._structure, self._overlay
        changes = self._move_on(read) if read is not self._read else {}
        self._tags, self._graphs = tags, graphs
        boxes = self._gather(frozenset())
        if shared := _shared_containers(boxes):
            boxes = self._gather(shared)
        rows = {
            id(row): (key, str(index))
            for key, one in boxes.items()
            for index, row in enumerate(() if one.node else one.merged)
        }
        oldest_first = sorted(boxes.keys() - rows, key=self._objects.__getitem__)
        boxes = {key: boxes[key] for key in oldest_first}
        if boxes != self._boxes:
            self._arrange(boxes)
        self._inputs, self._overlay = inputs, self._tag_parts(tags, rows)
        return self._structure, self._lit_cells(changes) | self._overlay

    def _move_on(self, read: Reader) -> dict[int, set[str]]:
        """Go to the moment of `read`, and return the changed slots of each object on show."""
        before, self._read, self._cache = self._read, read, {}
        shown = (
            value
            for key, one in self._boxes.items()
            for value in (self._objects[key][1], *one.merged)
        )
        self._changes = {
            id(value): {slot for slot, _ in _contents(new, read) - _contents(old, before)}
            for value in shown
            if (old := before(value)) and (new := read(value)) and new is not old
        }
        return self._changes

    def _gather(self, shared: frozenset[int]) -> dict[int, Box]:
        """Return a box for each object that the tags reach, nearest first, while there is room."""
        boxes: dict[int, Box] = {}
        room = float(self._most_boxes)
        # Containers wait, so that they can name the nodes that have boxes by then.
        waiting, containers = deque(tag.target for tag in self._tags), deque[Any]()
        while waiting or containers:
            is_due = not waiting
            value = (waiting or containers).popleft()
            if id(value) in boxes:
                continue
            if not is_due and (snapshot := self._read(value)) and snapshot.container:
                containers.append(value)
                continue
            one = boxes[id(value)] = self._box(value, shared, boxes) if room > 0 else LEFT_OUT
            self._objects.setdefault(id(value), (len(self._objects), value))
            waiting += [link.target for link in one.arrows if link.target is not None]
            size = max(1 if one.node else 2, len(one.links) / 2)
            room -= self._most_boxes / self._most_links if one.is_chain else size
        return boxes

    def _box(self, value: Any, shared: frozenset[int], boxes: Mapping[int, Box]) -> Box:
        """Return `value` as a node, a graph, a table or a row, given the `boxes` so far."""
        read, key = self._read, id(value)
        if (snapshot := read(value)) is None:
            return LEFT_OUT
        if node := self._types.get(sort_of(snapshot)):
            return self._cached((key, shared), node_box, snapshot, node, read, shared)
        is_walked = key in self._graphs
        if graph := self._cached((key, is_walked), read_graph, value, read, is_walked):
            self.has_graph = True
            held = ((tag.name, read(tag.target)) for tag in self._tags if tag.slot is None)
            sets = {name: one for name, one in held if one and one.container in (set, list)}
            return self._cached((key, *sets.items()), graph_box, graph, sets, read)
        wanted, names = self._wanted(value, snapshot), _names(boxes, snapshot)
        table = self._cached((key, wanted, shared), table_box, snapshot, read, wanted, shared)
        return table or self._cached(
            (key, wanted, *names.items()), row_box, snapshot, read, wanted[0], names
        )

    def _wanted(self, value: Any, snapshot: Snapshot) -> tuple[frozenset[str], frozenset[str]]:
        """Return the rows and columns to show of a large `value`: its indices and changes."""
        rows, columns = {*self._changes.get(id(value), ())}, set[str]()
        for tag in self._tags:
            if tag.target is value and tag.slot:
                (columns if tag.is_column else rows).add(tag.slot)
        for index, row in enumerate(
            () if ATOMS.issuperset(map(type, snapshot.items)) else snapshot.items
        ):
            if id(row) in self._changes:
                rows.add(str(index))
                columns |= self._changes[id(row)]
        return frozenset(rows if len(snapshot.items) > MAX_TABLE_SIDE else ()), frozenset(columns)

    def _cached(self, key: Hashable, compute: Callable[..., Result], *arguments: Any) -> Result:
        """Return `compute(*arguments)`, which is kept under `key` until any object changes."""
        if (compute, key) not in self._cache:
            self._cache[compute, key] = compute(*arguments)
        result: Result = self._cache[compute, key]
        return result

    def _arrange(self, boxes: dict[int, Box]) -> None:
        """Place `boxes`, route their arrows, and note what tags must keep clear of."""
        if not self._layout.suits(boxes):
            self._layout = Layout(boxes, self._layout)
        earlier, self._boxes, self._spots = self._boxes, boxes, {}
        self._structure, self._solids, self._lines = parts, solids, lines = {}, [], []
        for key, one in boxes.items():
            place, figure = self._layout.places[key], one.figure
            x, y = round(place.left), round(place.top)
            if one.node:
                is_new = bool(earlier) and key not in earlier
                parts[Part("".join(figure.parts), x, y, "", key)] = Emphasis(is_new)
            else:
                parts.update((Part(markup, x, y), Emphasis.NONE) for markup in figure.parts)
            solids += [solid.moved(x, y) for solid in figure.solids] or [place]
            lines += [(a + complex(x, y), b + complex(x, y)) for a, b in figure.lines]
        for key, link, points in self._layout.routes(boxes):
            x, y = round(points[0].real), round(points[0].imag)
            way = tuple(point - complex(x, y) for point in points)
            markup = arrow(way, link.label, DASHED if link.is_back else SOLID)
            alt = f"{boxes[key].name}: {link.label or link.slot} → {boxes[id(link.target)].name}"
            parts[Part(markup, x, y, alt)] = Emphasis(_is_new(link, earlier.get(key)))
            lines += pairwise(points)
            if link.label:
                solids.append(around(points[-1] - 8j, small_width(link.label), LABEL_HEIGHT))
        self.area = bounds([self.area, *solids, *(around(end, 2, 2) for _, end in lines)])
        self.work += len(boxes) + len(parts) // 20

    def _lit_cells(self, changes: Mapping[int, set[str]]) -> Parts:
        """Return an orange patch for each cell that shows one of these `changes`."""
        parts: Parts = {}
        for key, one in self._boxes.items() if changes else ():
            slots: list[Slot] = [*sorted(changes.get(key, ()))]
            for row, held in enumerate(one.merged):
                slots += [(str(row), column) for column in sorted(changes.get(id(held), ()))]
            for cell in filter(None, (self._cell(key, slot) for slot in slots)):
                patch = box(1, 1, cell.width - 2, cell.height - 2, LIT, 3)
                parts[Part(patch, round(cell.left), round(cell.top))] = Emphasis.NEW
        return parts

    def _cell(self, key: int, slot: Slot) -> Rect | None:
        """Return where the box `key` shows `slot`, or the heading of the row of that name."""
        cells, place = self._boxes[key].figure.cells, self._layout.places[key]
        cell = cells.get(slot) or (cells.get((slot, "")) if isinstance(slot, str) else None)
        return cell and cell.moved(place.left, place.top)

    def _tag_parts(self, tags: Sequence[Tag], rows: Mapping[int, tuple[int, str]]) -> Parts:
        """Return the `tags`, stacked where they share a target. `rows` are those of tables."""
        stacks: dict[Rect, tuple[Label, ...]] = defaultdict(tuple)
        for tag in sorted(tags, key=lambda tag: tag.slot is None):  # indices need their own spots
            key, row = rows.get(id(tag.target), (id(tag.target), ""))
            if tag.name and (target := self._target(tag, key, row)):
                meaning = tag.slot or (f"row {row}" if row else self._boxes[key].name)
                stacks[target] += ((tag.name, tag.role, f"{tag.name} is {meaning}"),)
        parts: Parts = {}
        taken: list[Rect] = []
        for target, stack in stacks.items():
            size = max(tag_figure(*label[:2])[1] for label in stack), TAG_HEIGHT * len(stack)
            spot = self._spots.get((target, size))
            if spot is None or spot.overlaps_any(taken):
                spot = free_spot(target, *size, self._solids + taken, self._lines)
                self._spots[target, size] = spot
            taken.append(spot)
            parts |= _stacked(stack, spot, target)
        self.area = bounds([self.area, *taken])
        return parts

    def _target(self, tag: Tag, key: int, row: str) -> Rect | None:
        """Return what `tag` points at in the box `key`, where its object may be just one `row`."""
        place = self._layout.places[key]
        if tag.slot is not None:
            return self._cell(key, ("", tag.slot) if tag.is_column or row else tag.slot)
        if row:
            return self._cell(key, row)
        corner = Rect(0, 0, min(place.width, 30), 16).moved(place.left, place.top)
        return place if self._boxes[key].node else corner


@lru_cache(maxsize=1024)
def _stacked(stack: tuple[Label, ...], spot: Rect, target: Rect) -> Parts:
    """Return the described tags in `stack`, piled up in `spot`, with a line to their `target`."""
    parts: Parts = {}
    for level, (name, role, alt) in enumerate(stack, start=1):
        x, y = round(spot.centre.real), round(spot.top + level * TAG_HEIGHT)
        emphasis = Emphasis.NONE if role is Role.WAITING else Emphasis.RUNNING
        parts[Part(tag_figure(name, role)[0], x, y, alt)] = emphasis
    start = spot.nearest(target.centre)
    end = target.nearest(start + (target.centre - start) / 8)
    leader = Part(stroke([0, end - start], LEADER), round(start.real), round(start.imag))
    return parts | {leader: Emphasis.NONE}


def _is_new(link: Link, before: Box | None) -> bool:
    """Tell whether the box that was there `before` lacked this `link`."""
    return before is not None and not any(
        old.target is link.target and (old.slot == link.slot or not before.node)
        for old in before.arrows
    )


def _contents(snapshot: Snapshot, read: Reader) -> set[tuple[str, Any]]:
    """Return the entries of `snapshot`, in a form that compares without any student's `__eq__`."""
    entries = entries_of(snapshot, read)
    if snapshot.is_dict:  # a dict that is drawn as a node has its keys as slots
        entries += [p for p in zip(snapshot.keys, snapshot.items, strict=True) if type(p[0]) is str]
    return {(slot, item if type(item) in ATOMS else id(item)) for slot, item in entries}


def _names(boxes: Mapping[int, Box], snapshot: Snapshot) -> dict[int, str]:
    """Return names for those items of `snapshot` that are nodes among `boxes`, by their ids."""
    if ATOMS.issuperset(map(type, snapshot.items)):
        return {}
    nodes = {key: one.name for key, one in boxes.items() if one.node}
    uses = Counter(nodes.values())
    return {key: nodes[key] for key in map(id, snapshot.items) if uses[nodes.get(key, "")] == 1}


def _shared_containers(boxes: Mapping[int, Box]) -> frozenset[int]:
    """Return the ids of containers that are merged into one of `boxes`, but need their own."""
    holders = [one for one in boxes.values() if one.merged]
    targets = (link.target for one in boxes.values() for link in one.links if holders)
    uses = Counter(map(id, [*targets, *(held for one in holders for held in one.merged)]))
    return frozenset(
        id(held)
        for one in holders
        for held in one.merged
        # Only one arrow's label fits over a box.
        if uses[id(held)] > 1 or any(link.label and uses[id(link.target)] > 1 for link in one.links)
    )
