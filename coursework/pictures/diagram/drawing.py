"""The diagram of the objects that some variables reach, at one moment or at each in turn."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any, NamedTuple

from coursework.pictures.diagram.boxes import (
    Box,
    Link,
    entries_of,
    graph_box,
    node_box,
    row_box,
    table_box,
)
from coursework.pictures.diagram.figures import ELIDED, LINE_HEIGHT, Slot, small_width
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
from coursework.support import InputTypeError, clipped, first_few, quoted, reached_from

Label = tuple[str, Role, str]  # a tag's name, role and description

LEFT_OUT = Box(ELIDED, "…")
MAX_BOXES = 48
MAX_LINKS_IN_A_STILL = 12  # of a chain, since a still cannot be scrolled
MAX_SAMPLED = 500  # objects, to learn which classes are nodes
MAX_PLAIN_VARIABLES = 8
LIT = 'fill="#f0750f" fill-opacity=".25" stroke="#f0750f" stroke-width="2"'
LEADER = f'stroke="{GREY}" stroke-width="1.5"'
# The emphasis of a part: none, made by this step, or a tag of the running call.
PLAIN, NEW, RUNNING = range(3)


class Part(NamedTuple):
    """A piece of SVG, and where it is drawn from."""

    markup: str
    x: int
    y: int
    alt: str = ""
    node: int | None = None  # the id of the object, if this is a node's box


Parts = dict[Part, int]  # each with its emphasis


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
    structure, overlay = diagram.draw(tags, graphs)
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
        self.read: Reader = take_snapshot
        self._types, self._most_boxes, self._most_links = types, most_boxes, most_links
        self._objects: dict[int, tuple[int, Any]] = {}  # by id, each with its rank in age
        self._nodes: dict[int, Box] = {}  # each is kept until something that it shows changes
        self._changes: dict[int, set[str]] = {}  # the slots that changed last, by id
        self._has_new_changes = False
        self._options: object = None  # what the boxes depend on, besides the objects
        self._targets: dict[int, list[int]] = {}  # of each box's arrows
        self._rows: dict[int, tuple[int, str]] = {}  # for a table's row, the table and the index
        self._boxes: dict[int, Box] = {}
        self._layout = Layout({})
        self._structure: Parts = {}
        self._solids: list[Rect] = []
        self._lines: list[Segment] = []
        self._spots: dict[Hashable, Rect] = {}  # where each stack of tags last stood

    def advance(self, read: Reader, touched: Iterable[Any]) -> None:
        """Move on to the moment of `read`. No objects have changed but some of the `touched`."""
        before, self.read = self.read, read
        changed = {id(value): value for value in touched if before(value) is not read(value)}
        on_show = {*self._boxes, *(id(held) for one in self._boxes.values() for held in one.merged)}
        self._changes = {
            key: {slot for slot, _ in _contents(value, read) - _contents(value, before)}
            for key, value in changed.items()
            if key in on_show
        }
        self._nodes = {
            key: one
            for key, one in self._nodes.items()
            if changed.keys().isdisjoint([key, *map(id, one.inner)])
        }
        self._has_new_changes = bool(changed)

    def draw(self, tags: Sequence[Tag], graphs: Collection[int] = ()) -> tuple[Parts, Parts]:
        """Return the boxes and arrows of the objects that `tags` reach, and what lies over them.

        `graphs` holds the ids of lists and dicts of numbers that are known to be adjacency lists.
        While the boxes stay the same, the first result is the very same dict.
        """
        # Indices choose which cells of a long row are shown, and sets colour a graph's vertices.
        follows_tags = self.has_graph or LEFT_OUT in self._boxes.values()
        options = (
            len(graphs),
            [(id(t.target), t.name, t.slot) for t in tags if t.slot or follows_tags],
        )
        reached = reached_from([id(tag.target) for tag in tags], self._targets)
        if self._has_new_changes or options != self._options or reached != self._targets.keys():
            self._options = options
            self._update_boxes(tags, graphs)
        lit = self._lit_cells() if self._has_new_changes else {}
        self._has_new_changes = False
        return self._structure, lit | self._tag_parts(tags)

    def _update_boxes(self, tags: Sequence[Tag], graphs: Collection[int]) -> None:
        """Rebuild and lay out the boxes of the objects that `tags` reach. `graphs` has the ids of
        those that the code walks as graphs.
        """
        boxes = self._gather(tags, graphs, set())
        if shared := _shared_containers(boxes):
            boxes = self._gather(tags, graphs, shared)
        self._targets = {
            key: [id(link.target) for link in one.arrows] for key, one in boxes.items()
        }
        self._rows = {
            id(row): (key, str(index))
            for key, one in boxes.items()
            for index, row in enumerate(() if one.node else one.merged)
        }
        oldest_first = sorted(boxes.keys() - self._rows, key=self._objects.__getitem__)
        self._arrange({key: boxes[key] for key in oldest_first})

    def _gather(
        self, tags: Sequence[Tag], graphs: Collection[int], shared: set[int]
    ) -> dict[int, Box]:
        """Return a box for each object that `tags` reach, nearest first, while there is room.

        `graphs` has the ids of known adjacency lists, and `shared` of containers that need their
        own box.
        """
        boxes: dict[int, Box] = {}
        room = float(self._most_boxes)
        # Containers wait, so that they can name the nodes that have boxes by then.
        waiting, containers = deque(tag.target for tag in tags), deque[Any]()
        while waiting or containers:
            is_due = not waiting
            value = (waiting or containers).popleft()
            if (key := id(value)) in boxes:
                continue
            if room <= 0 or (snapshot := self.read(value)) is None:
                one = LEFT_OUT
            elif snapshot.container and not is_due:
                containers.append(value)
                continue
            elif node := self._types.get(sort_of(snapshot)):
                one = self._nodes[key] = self._nodes.get(key) or node_box(snapshot, node, self.read)
                if shared.intersection(map(id, one.merged)):
                    one = node_box(snapshot, node, self.read, merges_children=False)
            elif graph := read_graph(value, self.read, key in graphs):
                self.has_graph = True
                held = {tag.name: tag.target for tag in tags if tag.slot is None}
                one = graph_box(graph, held, self.read)
            else:
                wanted = self._wanted(tags, value, snapshot)
                table = table_box(snapshot, self.read, wanted, shared)
                one = table or row_box(snapshot, self.read, wanted[0], _names(boxes, snapshot))
            boxes[key] = one
            self._objects.setdefault(key, (len(self._objects), value))
            waiting += [link.target for link in one.arrows]
            size = max(1 if one.node else 2, len(one.links) / 2)
            room -= self._most_boxes / self._most_links if one.is_chain else size
        return boxes

    def _wanted(
        self, tags: Sequence[Tag], value: Any, snapshot: Snapshot
    ) -> tuple[set[str], set[str]]:
        """Return the rows and columns to show of a large `value`: its indices and changes.

        The indices come from `tags`. `snapshot` is that of `value`.
        """
        rows, columns = {*self._changes.get(id(value), ())}, set[str]()
        for tag in tags:
            if tag.target is value and tag.slot:
                (columns if tag.is_column else rows).add(tag.slot)
        for index, row in enumerate(snapshot.items if self._changes else ()):
            if id(row) in self._changes:
                rows.add(str(index))
                columns |= self._changes[id(row)]
        return rows, columns

    def _arrange(self, boxes: dict[int, Box]) -> None:
        """Place `boxes`, route their arrows, and note what tags must keep clear of."""
        self.work += len(boxes)
        if boxes.keys() == self._boxes.keys() and all(
            one is self._boxes[key] or one.looks_like(self._boxes[key])
            for key, one in boxes.items()
        ):
            self._boxes = boxes
            return
        if not self._layout.suits(boxes):
            self._layout = Layout(boxes, self._layout)
        earlier, self._boxes, self._spots = self._boxes, boxes, {}
        self._structure, self._solids, self._lines = parts, solids, lines = {}, [], []
        for key, one in boxes.items():
            place, figure = self._layout.places[key], one.figure
            x, y = round(place.left), round(place.top)
            if one.node:
                is_new = bool(earlier) and key not in earlier
                parts[Part("".join(figure.parts), x, y, "", key)] = NEW * is_new
            else:
                parts.update((Part(markup, x, y), PLAIN) for markup in figure.parts)
            solids += [solid.moved(x, y) for solid in figure.solids] or [place]
            lines += [(a + complex(x, y), b + complex(x, y)) for a, b in figure.lines]
        corners = []
        for key, link, points in self._layout.routes(boxes):
            x, y = round(points[0].real), round(points[0].imag)
            way = tuple([point - complex(x, y) for point in points])
            markup = arrow(way, link.label, DASHED if link.is_back else SOLID)
            alt = f"{boxes[key].name}: {link.label or link.slot} → {boxes[id(link.target)].name}"
            is_new = (old := earlier.get(key)) is not boxes[key] and _is_new(link, old)
            parts[Part(markup, x, y, alt)] = NEW * is_new
            lines += pairwise(points)
            if link.label:
                solids.append(around(points[-1] - 8j, small_width(link.label), LABEL_HEIGHT))
            if len(points) > 2:  # it may go round the outside
                corners += [around(point, 2, 2) for point in points]
        self.area = bounds([self.area, *solids, *corners])
        self.work += len(parts) // 20

    def _lit_cells(self) -> Parts:
        """Return an orange patch for each cell that has just changed."""
        parts: Parts = {}
        changes = self._changes
        for key, one in [(k, one) for k, one in self._boxes.items() if k in changes or one.merged]:
            slots: list[Slot] = [*sorted(changes.get(key, ()))]
            for row, held in enumerate(one.merged):
                slots += [(str(row), column) for column in sorted(changes.get(id(held), ()))]
            for cell in filter(None, (self._cell(key, slot) for slot in slots)):
                patch = box(1, 1, cell.width - 2, cell.height - 2, LIT, 3)
                parts[Part(patch, round(cell.left), round(cell.top))] = NEW
        return parts

    def _cell(self, key: int, slot: Slot) -> Rect | None:
        """Return where the box `key` shows `slot`, or the heading of the row of that name."""
        cells, place = self._boxes[key].figure.cells, self._layout.places[key]
        cell = cells.get(slot) or (cells.get((slot, "")) if isinstance(slot, str) else None)
        return cell and cell.moved(place.left, place.top)

    def _tag_parts(self, tags: Sequence[Tag]) -> Parts:
        """Return the `tags`, stacked where they share a target."""
        stacks: dict[tuple[Rect, bool], tuple[Label, ...]] = defaultdict(tuple)
        for tag in sorted(tags, key=lambda tag: tag.slot is None):  # indices need their own spots
            key, row = self._rows.get(id(tag.target), (id(tag.target), ""))
            if tag.name and (target := self._target(tag, key, row)):
                meaning = tag.slot or (f"row {row}" if row else self._boxes[key].name)
                is_index = tag.slot is not None and bool(self._boxes[key].figure.ports)
                if is_index:  # a line from above must stop at the cell's heading
                    target = target._replace(top=target.top - LINE_HEIGHT)
                stacks[target, is_index] += ((tag.name, tag.role, f"{tag.name} is {meaning}"),)
        parts: Parts = {}
        taken: list[Rect] = []
        for (target, is_index), stack in stacks.items():
            size = max(tag_figure(*label[:2])[1] for label in stack), TAG_HEIGHT * len(stack)
            spot = self._spots.get((target, size))
            if spot is None or spot.overlaps_any(taken):
                spot = free_spot(target, size, self._solids + taken, self._lines, is_index)
                self._spots[target, size], self.area = spot, bounds([self.area, spot])
            taken.append(spot)
            parts |= _stacked(stack, spot, target)
        return parts

    def _target(self, tag: Tag, key: int, row: str) -> Rect | None:
        """Return what `tag` points at in the box `key`, where its object may be just one `row`."""
        place = self._layout.places[key]
        if tag.slot is not None:
            return self._cell(key, ("", tag.slot) if tag.is_column or row else tag.slot)
        if row:
            return self._cell(key, row)
        left, top, right, _ = place
        return place if self._boxes[key].node else Rect(left, top, min(right, left + 30), top + 16)


@lru_cache(maxsize=1024)
def _stacked(stack: tuple[Label, ...], spot: Rect, target: Rect) -> Parts:
    """Return the described tags in `stack`, piled up in `spot`, with a line to their `target`."""
    parts: Parts = {}
    for level, (name, role, alt) in enumerate(stack, start=1):
        x, y = round(spot.centre.real), round(spot.top + level * TAG_HEIGHT)
        emphasis = PLAIN if role is Role.WAITING else RUNNING
        parts[Part(tag_figure(name, role)[0], x, y, alt)] = emphasis
    start = spot.nearest(target.centre)
    end = target.nearest(start + (target.centre - start) / 8)
    leader = Part(stroke([0, end - start], LEADER), round(start.real), round(start.imag))
    return parts | {leader: PLAIN}


def _is_new(link: Link, before: Box | None) -> bool:
    """Tell whether the box that was there `before` lacked this `link`."""
    return before is not None and not any(
        old.target is link.target and (old.slot == link.slot or not before.node)
        for old in before.arrows
    )


def _contents(value: Any, read: Reader) -> set[tuple[str, Any]]:
    """Return the entries of `value`, in a form that compares without any student's `__eq__`."""
    if (snapshot := read(value)) is None:
        return set()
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


def _shared_containers(boxes: Mapping[int, Box]) -> set[int]:
    """Return the ids of containers that are merged into one of `boxes`, but need their own."""
    holders = [one for one in boxes.values() if one.merged]
    targets = (link.target for one in boxes.values() for link in one.links if holders)
    uses = Counter(map(id, [*targets, *(held for one in holders for held in one.merged)]))
    return {
        id(held)
        for one in holders
        for held in one.merged
        # Only one arrow's label fits over a box.
        if uses[id(held)] > 1 or any(link.label and uses[id(link.target)] > 1 for link in one.links)
    }
