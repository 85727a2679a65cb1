"""The diagram of the objects that some variables reach, at one moment or at each in turn."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from enum import IntEnum
from itertools import islice, pairwise
from typing import Any, NamedTuple, TypeVar

from coursework.pictures.diagram import boxes as make
from coursework.pictures.diagram.boxes import Box, entries_of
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
from coursework.pictures.diagram.graphs import MAX_VERTICES, Graph, read_graph
from coursework.pictures.diagram.layout import Layout
from coursework.pictures.diagram.nodes import NodeTypes, node_types, sort_of
from coursework.pictures.diagram.tags import TAG_HEIGHT, Role, Tag, free_spot, tag_figure
from coursework.pictures.formatting import format_value
from coursework.pictures.snapshots import (
    ATOMS,
    Reader,
    Snapshot,
    container_of,
    is_linked,
    reachable,
    take_snapshot,
)
from coursework.pictures.svg import GREY, Picture, box, moved, words
from coursework.support import InputTypeError, clipped, first_few, quoted

Result = TypeVar("Result")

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
        self._ages: dict[int, int] = {}
        self._boxes: dict[int, Box] = {}
        self._shown: dict[int, tuple[Any, Snapshot | None]] = {}  # each object, as last drawn
        self._changes: dict[int, set[str]] = {}  # the slots of each object's latest change
        self._cache: dict[Hashable, Any] = {}  # until any object changes
        self._structure: Parts = {}
        self._solids: list[Rect] = []
        self._lines: list[Segment] = []

    def draw(
        self, read: Reader, tags: Sequence[Tag], graphs: Collection[int] = ()
    ) -> tuple[Parts, Parts]:
        """Return the boxes and arrows of the objects that `tags` reach, and what lies over them.

        `graphs` holds the ids of lists and dicts of numbers that are known to be adjacency lists.
        While nothing changes, the first result is the very same dict.
        """
        changes = self._move_on(read) if read is not self._read else {}
        self._tags, self._graphs = tags, graphs
        boxes, values = self._gather(frozenset())
        if shared := _shared_containers(boxes):
            boxes, values = self._gather(shared)
        rows = {
            id(row): (key, str(index))
            for key, one in boxes.items()
            for index, row in enumerate(() if one.node else one.merged)
        }
        boxes = {key: boxes[key] for key in sorted(boxes.keys() - rows, key=self._ages.__getitem__)}
        if boxes != self._boxes:
            self._arrange(boxes)
            values += [held for one in boxes.values() for held in one.merged]
            self._shown = {id(value): (value, read(value)) for value in values}
        return self._structure, self._lit_cells(changes) | self._tag_parts(tags, rows)

    def _move_on(self, read: Reader) -> dict[int, set[str]]:
        """Go to the moment of `read`, and return the changed slots of each object on show."""
        before, self._read, self._cache = self._read, read, {}
        changes = {
            key: {slot for slot, _ in _contents(new, read) - _contents(old, before)}
            for key, (value, old) in self._shown.items()
            if old and (new := read(value)) and new is not old
        }
        self._changes |= changes
        return changes

    def _gather(self, shared: frozenset[int]) -> tuple[dict[int, Box], list[Any]]:
        """Return a box for each object that the tags reach, nearest first, and those objects."""
        boxes: dict[int, Box] = {}
        values, room = [], float(self._most_boxes)
        # Containers wait, so that they can name the nodes that have boxes by then.
        waiting: tuple[list[Any], list[Any]] = [], []
        found = [tag.target for tag in self._tags]
        while found or any(waiting):
            for value in found:
                waiting[container_of(type(value)) is not None].append(value)
            value, found = (waiting[0] or waiting[1]).pop(0), []
            if id(value) not in boxes:
                one = boxes[id(value)] = self._box(value, shared, boxes) if room > 0 else LEFT_OUT
                values.append(value)
                self._ages.setdefault(id(value), len(self._ages))
                found = [link.target for link in one.arrows if link.target is not None]
                size = max(1 if one.node else 2, len(found) / 2)
                room -= self._most_boxes / self._most_links if one.is_chain else size
        return boxes, values

    def _box(self, value: Any, shared: frozenset[int], boxes: Mapping[int, Box]) -> Box:
        """Return `value` as a node, a graph, a table or a row, given the `boxes` so far."""
        read = self._read
        if (snapshot := read(value)) is None:
            return LEFT_OUT
        if node := self._types.get(sort_of(snapshot)):
            return self._cached((id(value), shared), make.node_box, snapshot, node, read, shared)
        if graph := self._cached(
            (id(value), id(value) in self._graphs), self._graph, value, snapshot
        ):
            held = ((tag.name, read(tag.target)) for tag in self._tags if tag.slot is None)
            sets = tuple((name, one) for name, one in held if one and one.container is set)
            return self._cached((id(value), sets), make.graph_box, graph, dict(sets), read)
        # A long row or a large table shows what is near its indices and its latest change.
        indices = [tag for tag in self._tags if tag.target is value and tag.slot]
        rows = {tag.slot or "" for tag in indices if not tag.is_column} | self._changes.get(
            id(value), set()
        )
        wanted = frozenset(rows), frozenset(tag.slot or "" for tag in indices if tag.is_column)
        if shared.isdisjoint(map(id, snapshot.items if shared else ())) and (
            table := self._cached((id(value), wanted), make.table_box, snapshot, read, wanted)
        ):
            return table
        names = _names(boxes, snapshot)
        key = id(value), wanted, *names.items()
        return self._cached(key, make.row_box, snapshot, read, rows, names)

    def _cached(self, key: Hashable, compute: Callable[..., Result], *arguments: Any) -> Result:
        """Return `compute(*arguments)`, which is kept under `key` until any object changes."""
        if (compute, key) not in self._cache:
            self._cache[compute, key] = compute(*arguments)
        result: Result = self._cache[compute, key]
        return result

    def _graph(self, value: Any, snapshot: Snapshot) -> Graph | None:
        """Return `value` as a graph, if it is one. Mere numbers must be known to be one."""
        is_known = id(value) in self._graphs
        if snapshot.is_dict:
            is_known = is_known or int not in map(type, snapshot.keys)
            is_known = (
                is_known
                and snapshot.length in range(MAX_VERTICES + 1)
                and is_linked(value, self._read)
            )
        graph = read_graph(snapshot, self._read) if is_known else None
        self.has_graph |= graph is not None
        return graph

    def _arrange(self, boxes: dict[int, Box]) -> None:
        """Place `boxes`, route their arrows, and note what tags must keep clear of."""
        if not self._layout.suits(boxes):
            self._layout = Layout(boxes, self._layout)
        earlier, self._boxes = self._boxes, boxes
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
            solids += [around(points[-1] - 8j, small_width(link.label), LABEL_HEIGHT)] * bool(
                link.label
            )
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
        stacks: dict[Rect, list[tuple[Tag, str]]] = defaultdict(list)
        for tag in sorted(tags, key=lambda tag: tag.slot is None):  # indices need their own spots
            key, slot = rows.get(id(tag.target), (id(tag.target), ""))
            if tag.name and (target := self._target(tag, key, slot)):
                meaning = tag.slot or (f"row {slot}" if slot else self._boxes[key].name)
                stacks[target].append((tag, f"{tag.name} is {meaning}"))
        parts: Parts = {}
        solids = self._solids.copy()
        for target, stack in stacks.items():
            figures = [tag_figure(tag.name, tag.role) for tag, _ in stack]
            size = max(width for _, width in figures), TAG_HEIGHT * len(stack)
            solids.append(spot := free_spot(target, *size, solids, self._lines))
            parts |= _stacked(stack, spot, target)
        self.area = bounds([self.area, *solids[len(self._solids) :]])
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


def _stacked(stack: list[tuple[Tag, str]], spot: Rect, target: Rect) -> Parts:
    """Return the described tags in `stack`, piled up in `spot`, with a line to their `target`."""
    parts: Parts = {}
    for level, (tag, alt) in enumerate(stack, start=1):
        x, y = round(spot.centre.real), round(spot.top + level * TAG_HEIGHT)
        emphasis = Emphasis.NONE if tag.role is Role.WAITING else Emphasis.RUNNING
        parts[Part(tag_figure(tag.name, tag.role)[0], x, y, alt)] = emphasis
    start = spot.nearest(target.centre)
    end = target.nearest(start + (target.centre - start) / 8)
    leader = Part(stroke([0, end - start], LEADER), round(start.real), round(start.imag))
    return parts | {leader: Emphasis.NONE}


def _is_new(link: make.Link, before: Box | None) -> bool:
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
