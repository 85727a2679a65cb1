"""Boxes and arrows: objects as they really are, with their sharing and their cycles."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from coursework.pictures.object_graph import ObjectGraph, Value
from coursework.pictures.object_layout import TAG_HEIGHT, DiagramLayout
from coursework.pictures.object_shapes import (
    AROUND,
    HEIGHT,
    MORE,
    RIGHT,
    SLASH,
    BoxOutline,
    ObjectBox,
    Pointer,
    arrow,
    back_stub,
    entry_stub,
    route,
    stub,
    unit,
)
from coursework.pictures.object_styles import Styles
from coursework.pictures.object_timeline import Spell, Timeline
from coursework.pictures.svg import Picture, box, moved, text_width, words
from coursework.support import InputTypeError, clipped, quoted

Obstacles = tuple[int, int, list[BoxOutline]]  # from one step until another

MAX_TAG_LENGTH = 16
MAX_PLAIN_VARIABLES = 8
SIDE_MARGIN = 34  # for tags and stubs that stick out
BOTTOM_MARGIN = 34  # for arrows that pass under a row
TAG_COLOUR = "#1f6feb"
LOOK = itemgetter(0, 1, 2, 5)  # of a part: its markup, place and description
STILL = range(1)  # the steps of a picture that does not move


# Markup; the x and y that it is drawn from; the first step at which it is there, and the first at
# which it is not; its description; whether its first step made it; and the object whose box it is.
# A plain tuple, since a run makes so many.
DiagramPart = tuple[str, int, int, int, int, str, bool, int | None]


class Anchor(NamedTuple):
    """Where the tags of an object's variables start."""

    x: int
    y: int
    side: int  # they lie left of the point (-1), centred on it (0) or right of it (1)
    rise: int = TAG_HEIGHT  # from one to the next


def objects(variables: Mapping[str, Any]) -> Picture:
    """Boxes and arrows for the objects that these names refer to. It is also a view.

    >>> row = [0, 0]
    >>> objects({"grid": [row, row], "first": row})
    <Picture: grid is list; first is list of 0 0; list: 0 → list of 0 0; list: 1 → list of 0 0.>
    """
    if not isinstance(variables, Mapping):
        raise InputTypeError(
            f'objects takes names with their values, such as {{"head": head}}, '
            f"not {quoted(type(variables).__name__)}."
        )
    graph = ObjectGraph()
    values = {
        str(name): graph.value(value) for name, value in variables.items() if not callable(value)
    }
    graph.read(step=0)
    held = {name: value for name, value in values.items() if isinstance(value, int)}
    timeline = Timeline(Styles(graph, set(held.values())), {})
    shown = timeline.surroundings(held.values(), STILL)
    diagram = Diagram(timeline, shown, Counter(held.values()), STILL, moment=0)
    plain = [f"{name} = {value}" for name, value in values.items() if name not in held]
    diagram.add_notes([clipped(text, 60) for text in plain[:MAX_PLAIN_VARIABLES]], size=14)
    tags, parts = list(_tags(held, diagram)), diagram.parts()
    alt = "; ".join(alt for *_, alt, _, _ in tags + parts if alt) or "No objects"
    markup = (moved(markup, x, y) for markup, x, y, *_ in parts + tags)
    return Picture(diagram.width, diagram.height, tuple(markup), f"{clipped(alt, 600)}.")


def _tags(held: Mapping[str, int], diagram: "Diagram") -> Iterator[DiagramPart]:
    stacked: Counter[int] = Counter()
    for name, number in held.items():
        if number in diagram.boxes:
            (markup, width), (x, y, side, rise) = tag(name), diagram.anchor(number)
            alt = f"{name} is {diagram.boxes[number].name}"
            x, y = x + side * width // 2, y - rise * stacked[number]
            yield markup, x, y, 0, 1, alt, False, None
            stacked[number] += 1


def tag(name: str) -> tuple[str, int]:
    """The markup and width of a variable's name, which stands on the point (0, 0)."""
    name = clipped(name, MAX_TAG_LENGTH)
    width = 2 * round(text_width(name) * 13 / 28 + 6)
    plate = box(-width / 2, -TAG_HEIGHT - 2, width, TAG_HEIGHT - 2, f'fill="{TAG_COLOUR}"', 5)
    text = words(0, -TAG_HEIGHT / 2 - 3, name, 'fill="#fff" font-size="13" font-weight="600"')
    return plate + text, width


class Diagram:
    """Objects that keep their places during some steps, while their boxes and arrows change.

    The places suit the links that there are at the step `moment`.
    """

    def __init__(
        self,
        timeline: Timeline,
        numbers: Iterable[int],
        tags: Mapping[int, int],
        steps: range,
        moment: int,
    ) -> None:
        self._timeline, self._steps = timeline, steps
        self.boxes = boxes = {n: timeline.roomiest(n, steps, moment) for n in numbers}
        self._layout = layout = DiagramLayout(boxes, tags)
        self._cut_off = {n for n in layout.roots if boxes[n].is_node and self._hidden_holders(n)}
        top = HEIGHT if any(not tags.get(number) for number in self._cut_off) else 0
        margin = SIDE_MARGIN * (2 if layout.in_graph else 1)
        self._places = {n: (x + margin, y + top) for n, (x, y) in layout.block.places.items()}
        self.width = round(layout.block.width) + 2 * margin
        self.height = round(layout.block.height) + top + BOTTOM_MARGIN * bool(boxes)
        self._notes: list[DiagramPart] = []
        kinds = dict.fromkeys(box.kind for box in boxes.values() if box.is_node)
        self.add_notes(filter(None, map(timeline.styles.legend, kinds)), size=11)

    def add_notes(self, texts: Iterable[str], size: int) -> None:
        """Lines of text under the diagram."""
        for text in texts:
            markup = words(0, 0, text, f'font-size="{size}" text-anchor="start" opacity=".8"')
            y, steps = self.height + size // 2, self._steps
            self._notes.append((markup, SIDE_MARGIN, y, steps.start, steps.stop, text, False, None))
            self.height += size + 5
            self.width = max(self.width, SIDE_MARGIN + round(text_width(text) * size / 14))

    def anchor(self, number: int) -> Anchor:
        """Above the box, and clear of the arrow from its parent."""
        (x, y), box = self._places[number], self.boxes[number]
        parent = self._layout.parents.get(number)
        if not box.is_node:
            return Anchor(x, y + 3, 1)
        if number in self._layout.in_graph:
            return self._clearest_side(number)
        middle = x + box.width // 2
        if parent is None or self.boxes[parent].flow is RIGHT:
            return Anchor(middle, y, 0)
        side = -1 if middle < self._places[parent][0] + self.boxes[parent].width // 2 - 2 else 1
        return Anchor(middle + side * (4 if box.flow is AROUND else -3), y, side)

    def _clearest_side(self, number: int) -> Anchor:
        """Above, left of, right of or below a vertex: wherever its arrows are not."""
        outline = self.boxes[number].outline(*self._places[number])
        x, y = outline.centre
        spots = {
            -1j: Anchor(x, outline.top, 0),
            -1: Anchor(outline.left - 3, y + TAG_HEIGHT // 2, -1),
            1: Anchor(outline.right + 3, y + TAG_HEIGHT // 2, 1),
            1j: Anchor(x, outline.bottom + 6 + TAG_HEIGHT, 0, -TAG_HEIGHT),
        }
        ends = (self.boxes[n].outline(*self._places[n]) for n in self._layout.in_graph[number])
        ways = [unit(complex(*end.centre) - complex(x, y)) for end in ends]
        crowding = {
            spot: max(0.45, *(round((way / spot).real, 2) for way in ways)) for spot in spots
        }
        return spots[min(spots, key=crowding.__getitem__)]

    def parts(self) -> list[DiagramPart]:
        """Each box and what leaves it, for as long as each stays the same; and then the notes."""
        parts: list[DiagramPart] = []
        for number in self.boxes:
            x, y = self._places[number]
            for first, stop, look, is_new in self._timeline.looks(number, self._steps):
                parts.append((look.markup, x, y, first, stop, "", is_new, number))
            if number in self._cut_off:
                parts += _joined(self._entry_stubs(number))
            parts += self._pointer_parts(number)
        return parts + self._notes

    def _pointer_parts(self, number: int) -> list[DiagramPart]:
        parts: list[DiagramPart] = []
        more: list[DiagramPart] = []
        x, y = self._places[number]
        for pointer, spell in self._timeline.pointers(number, self._steps):
            target, port, (first, stop, box, is_new) = pointer.target, pointer.port, spell
            if isinstance(target, int) and target in self._places:
                parts += self._arrows(number, pointer, target, spell)
            elif port and target != "":
                markup = SLASH if target == "None" else self._stub(number, target, box, port)
                parts.append((markup, x + port[0], y + port[1], first, stop, "", is_new, None))
            elif target not in ("None", "") and not pointer.is_back:
                side = x + box.width, y + box.height // 2
                more.append((MORE, *side, first, stop, "", False, None))
        return parts + _joined(more) if more else parts

    def _stub(self, number: int, target: Value, box: ObjectBox, port: tuple[int, int]) -> str:
        """What stands for a plain value, or for an object that is folded away."""
        if isinstance(target, str):
            return stub(target, box.flow, box.height - port[1])
        if box.is_node and box.flow is RIGHT and self._layout.children[number]:
            return back_stub(box.width)
        return stub("…", box.flow, box.height - port[1])

    def _hidden_holders(self, number: int) -> list[int]:
        """The objects that are folded away, and refer to this one at some time."""
        return [one for one in self._timeline.styles.holders(number) if one not in self.boxes]

    def _entry_stubs(self, number: int) -> Iterator[DiagramPart]:
        markup, (x, y) = entry_stub(self.boxes[number].flow), self._places[number]
        for holder in self._hidden_holders(number):
            for pointer, (first, stop, _, _) in self._timeline.pointers(holder, self._steps):
                if pointer.target == number and not pointer.is_back:
                    yield markup, x, y, first, stop, "", False, None

    def _arrows(
        self, number: int, pointer: Pointer, target: int, spell: Spell
    ) -> list[DiagramPart]:
        """The arrow, drawn again whenever its target looks different."""
        start, end, box, is_new = spell
        (x, y), (end_x, end_y) = self._places[number], self._places[target]
        start_x, start_y = pointer.port or box.outline(0, 0).centre
        source, x, y = box.outline(-start_x, -start_y), x + start_x, y + start_y
        is_child = self._layout.parents.get(target) == number
        slot = pointer.label or pointer.slot.partition("[")[0]
        steps = self._steps
        if steps.start < start or end < steps.stop:
            steps = range(max(start, steps.start), min(end, steps.stop))
        parts: list[DiagramPart] = []
        for first, stop, goal, _ in self._timeline.looks(target, steps):
            first, stop = first if first > start else start, stop if stop < end else end
            outline, alt = goal.outline(end_x - x, end_y - y), f"{box.name}: {slot} → {goal.name}"
            ways: Iterable[Obstacles] = [(first, stop, [])]
            if not is_child:
                ways = self._obstacles(range(first, stop), (number, target), x, y)
            for since, until, others in ways:
                curve = route(box, pointer, source, outline, goal.top, is_child, others)
                markup = arrow(curve, bool(pointer.port), pointer.label, pointer.is_back)
                parts.append((markup, x, y, since, until, alt, is_new and since == start, None))
        return parts if is_child else _joined(parts)

    def _obstacles(
        self, steps: range, ends: tuple[int, int], x: int, y: int
    ) -> Iterator[Obstacles]:
        """The other boxes as seen from a point: at first, and again whenever a node has gone."""
        lives = self._timeline.lives
        others = {
            number: self.boxes[number].outline(left - x, top - y)
            for number, (left, top) in self._places.items()
            if number not in ends
        }
        gone = {lives[n].stop for n in others if self.boxes[n].is_node and lives[n].stop in steps}
        for first, stop in pairwise(sorted({steps.start, *gone, steps.stop})):
            shown = max(first, self._steps.start)
            yield first, stop, [box for number, box in others.items() if shown in lives[number]]


def _joined(parts: Iterable[DiagramPart]) -> list[DiagramPart]:
    """The parts, with one in place of several that look the same and whose steps meet."""
    joined: list[DiagramPart] = []
    for part in sorted(parts):
        last = joined[-1] if joined else None
        if last and LOOK(last) == LOOK(part) and part[3] <= last[4]:
            joined[-1] = (*last[:4], max(last[4], part[4]), *last[5:])
        else:
            joined.append(part)
    return joined
