"""The Objects panel for a run with many nodes, where only the way to one node is unfolded.

A box with arrows to a row of children is a fan. Each level of the picture holds the children of
just one box, so fans can hang from one another without overlapping. A box is therefore drawn only
when its own object changes, and the script hangs up the fans that a step needs.
"""

from collections import defaultdict
from collections.abc import Mapping
from itertools import chain
from typing import Any

from coursework.pictures.diagram.boxes import Box, node_box, row_box
from coursework.pictures.diagram.geometry import LABEL_HEIGHT, Rect, arrow
from coursework.pictures.diagram.layout import LEVEL_GAP, SIBLING_GAP, descent
from coursework.pictures.diagram.nodes import NodeTypes, sort_of
from coursework.pictures.diagram.tags import Role, tag_figure
from coursework.pictures.snapshots import ATOMS
from coursework.pictures.tree import Subtree, arrange
from coursework.player.frames import NOTHING, Fan, FoldedBox, Frames, Tag, compact_json, reference
from coursework.player.object_log import ObjectLog

Version = tuple[int, Any, Box]  # from this step on, this object has this box
Markup = Mapping[str, int]  # gives the index of any SVG
Port = tuple[complex, str, bool]  # where an arrow starts, its label, and whether there is one

RESULT = "returned"
BOX_SIZE, INDEX_SIZE = 16, 3  # in the player


def box_versions(log: ObjectLog, types: NodeTypes) -> list[Version]:
    """Return each box of the run in `log`, in order. Containers that lead nowhere have none.

    An object whose type is in `types` is drawn as a node.
    """
    versions: list[Version] = []
    drawn = {id(None)}
    showers: dict[int, dict[int, Any]] = defaultdict(dict)  # the nodes that show each object
    for step, read, touched in log.moments:
        due = {id(one): one for one in touched if id(one) in drawn or id(one) in log.numbers}
        for value in touched:
            due |= showers.get(id(value), ())
        waiting = list(due.values())
        for value in waiting:  # the list grows as the loop runs
            if (snapshot := read(value)) is None:
                continue
            if node := types.get(sort_of(snapshot)):
                box = node_box(snapshot, node, read)
            elif id(value) in drawn or not ATOMS.issuperset(map(type, snapshot.parts)):
                box = row_box(snapshot, read)
            else:
                continue
            drawn.add(id(value))
            versions.append((step, value, box))
            for inner in box.inner:
                showers[id(inner)][id(value)] = value
            for target in [link.target for link in box.links if id(link.target) not in drawn]:
                drawn.add(id(target))
                waiting += [] if id(target) in due else [target]
    return versions


def write_folded(
    frames: Frames, versions: list[Version], log: ObjectLog, markup: Markup, room: int
) -> int:
    """Add `versions` to `frames` in `room` bytes. Return the first step that is not drawn.

    `log` numbers the objects, and `markup` gives each piece of SVG its index.
    """
    frames.tags = _tags(frames, markup)
    targets = {id(link.target) for _, _, box in versions for link in box.links}
    widest = max((box.figure.width for _, one, box in versions if id(one) in targets), default=0)
    results = {move.result for move in frames.moves} - {NOTHING}
    is_returned = any(id(log.objects[number]) in targets for number in results)
    widths = (tag.width for tag in frames.tags if tag.name != NOTHING or is_returned)
    pitch = widest + max(widths, default=0)  # of siblings, each with its tags on the right
    fans: dict[tuple[int, int, bool, tuple[Port, ...]], int] = {}
    number, stored = log.number, len(markup)
    for step, value, box in versions:
        if room < 0:
            return step
        ports = tuple([(link.start, link.label, link.target is not None) for link in box.links])
        shape = box.figure.width, box.figure.height, box.node is not None, ports
        if (fan := fans.get(shape)) is None:
            fan = fans[shape] = len(frames.fans)
            frames.fans.append(_fan(*shape, pitch, markup))
        parts = tuple([markup[part] for part in box.figure.parts if part])
        held = [reference(number(link.target)) for link in box.links if link.target is not None]
        frames.folded.append(FoldedBox(step, reference(number(value)), fan, parts, tuple(held)))
        room -= BOX_SIZE + INDEX_SIZE * (len(parts) + len(held))
        if len(markup) > stored:
            room, stored = room - len(compact_json(frames.markup[stored:])), len(markup)
    return len(frames.steps)


def _tags(frames: Frames, markup: Markup) -> list[Tag]:
    """Return a tag for each variable that ever holds an object, and one for a returned object.

    `markup` gives each tag's SVG its index.
    """
    changes = [*chain.from_iterable(move.changes for move in frames.moves)]
    others = [*chain.from_iterable(move.others for move in frames.moves)]
    variables = zip(changes[::2] + others[1::3], changes[1::2] + others[2::3], strict=True)
    names = {NOTHING, *(name for name, value in variables if value < NOTHING)}
    texts = {name: RESULT if name == NOTHING else frames.texts[name] for name in sorted(names)}
    figures = {name: tag_figure(text, Role.RUNNING) for name, text in texts.items()}
    return [Tag(name, markup[svg], width) for name, (svg, width) in figures.items()]


def _fan(
    width: int,
    height: int,
    is_node: bool,
    ports: tuple[Port, ...],
    pitch: int,
    markup: Markup,
) -> Fan:
    """Return the arrows from the `ports` of a `width` by `height` box to children that are each
    `pitch` wide. `is_node` allows straight arrows, and `markup` gives their SVG its index.
    """
    top = Subtree(width, [Subtree(pitch) for _ in ports])
    arrange(top, SIBLING_GAP)
    y = height + LEVEL_GAP - 6 + LABEL_HEIGHT * any(label for _, label, _ in ports)
    y += 5 * max(len(ports) - 2, 0)  # so that the arrows of a wide fan stay apart
    arrows, places = "", list[int]()
    for (start, label, has_target), child in zip(ports, top.children, strict=True):
        if has_target:
            x = round(width / 2 + child.offset)
            arrows += arrow(
                (*descent(start, height, Rect(x - 8, y, x + 8, y), label, is_node),), label
            )
            places += x, y
    return Fan(markup[arrows], width, height, int(is_node), tuple(places))
