"""Boxes and arrows: objects as they really are, with their sharing and their cycles."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from coursework.pictures.object_graph import ObjectGraph
from coursework.pictures.object_layout import TAG_HEIGHT, DiagramLayout
from coursework.pictures.object_shapes import (
    HEIGHT,
    BoxOutline,
    Curve,
    Flow,
    ObjectBox,
    Point,
    Pointer,
    across,
    arrow,
    sideways,
    stub,
    underneath,
    unit,
)
from coursework.pictures.object_styles import Styles
from coursework.pictures.svg import Picture, box, moved, text_width, words
from coursework.support import InputTypeError, clipped, quoted

BoxOf = Callable[[int], ObjectBox | None]  # None for an object that does not exist at the time

# How much is drawn, where a node of a tree counts as 1.
MAX_WHOLE_SIZE = 48
MAX_FOLDED_SIZE = 24
MAX_TAG_LENGTH = 16
MAX_PLAIN_VARIABLES = 8
SIDE_MARGIN = 34  # for tags and stubs that stick out
BOTTOM_MARGIN = 34  # for arrows that pass under a row
TAG_COLOUR = "#1f6feb"


class DiagramPart(NamedTuple):
    """Markup, the point that it is drawn from, and what it shows in words."""

    markup: str
    x: int
    y: int
    alt: str = ""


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
    styles = Styles(graph, set(held.values()))
    box_of = partial(styles.box, step=0)
    shown = surroundings(held.values(), styles, box_of)
    diagram = Diagram({n: box_of(n) for n in shown}, Counter(held.values()), styles)
    tags = list(_tags(held, diagram))
    parts: list[DiagramPart] = []
    for number in shown:
        parts += diagram.parts(number, box_of).values()
    plain = [f"{name} = {value}" for name, value in values.items() if name not in held]
    diagram.add_notes([clipped(text, 60) for text in plain[:MAX_PLAIN_VARIABLES]], size=14)
    parts += diagram.notes
    alt = "; ".join(part.alt for part in tags + parts if part.alt) or "No objects"
    markup = (moved(markup, x, y) for markup, x, y, _ in parts + tags)
    return Picture(diagram.width, diagram.height, tuple(markup), f"{clipped(alt, 600)}.")


def _tags(held: Mapping[str, int], diagram: "Diagram") -> Iterator[DiagramPart]:
    stacked: Counter[int] = Counter()
    for name, number in held.items():
        if number in diagram.boxes:
            (markup, width), (x, y, side, rise) = tag(name), diagram.anchor(number)
            top = y - rise * stacked[number]
            yield DiagramPart(
                markup, x + side * width // 2, top, f"{name} is {diagram.boxes[number].name}"
            )
            stacked[number] += 1


def tag(name: str) -> tuple[str, int]:
    """The markup and width of a variable's name, which stands on the point (0, 0)."""
    name = clipped(name, MAX_TAG_LENGTH)
    width = 2 * round(text_width(name) * 13 / 28 + 6)
    plate = box(-width / 2, -TAG_HEIGHT - 2, width, TAG_HEIGHT - 2, f'fill="{TAG_COLOUR}"', 5)
    text = words(0, -TAG_HEIGHT / 2 - 3, name, 'fill="#fff" font-size="13" font-weight="600"')
    return plate + text, width


def size_of(box: ObjectBox) -> float:
    """How much of a diagram's room the box takes. A chain runs out of room soonest."""
    if box.is_node:
        return 4 if box.flow is Flow.RIGHT else 1
    return max(2, box.width * box.height / 4000)


def surroundings(work: Iterable[int], styles: Styles, box_of: BoxOf) -> list[int]:
    """The objects to draw: all that `work` is connected to or, if that is too much, the nearest."""
    queue = list(dict.fromkeys(work))
    found, seen, size, fitting = [], set(queue), 0.0, 0
    essential = len(queue)
    for index, number in enumerate(queue):
        if (box := box_of(number)) is None:
            continue
        found.append(number)
        size += size_of(box)
        if size <= MAX_FOLDED_SIZE or (index < essential and size <= MAX_WHOLE_SIZE):
            fitting = len(found)
        if size > MAX_WHOLE_SIZE:
            return found[: max(fitting, 1)]
        new = [other for other in styles.neighbours(number) if other not in seen]
        seen.update(new)
        queue += dict.fromkeys(new)
    return found


class Diagram:
    """Objects with fixed places. Their boxes and arrows may change while they keep them."""

    def __init__(
        self, boxes: Mapping[int, ObjectBox], tags: Mapping[int, int], styles: Styles
    ) -> None:
        self.boxes, self._styles = boxes, styles
        self._layout = layout = DiagramLayout(boxes, tags)
        roots = (n for n in boxes if n not in layout.parents and n not in layout.in_graph)
        self._cut_off = {n for n in roots if boxes[n].is_node and self._hidden_holders(n)}
        top = HEIGHT if any(not tags.get(number) for number in self._cut_off) else 0
        margin = SIDE_MARGIN * (2 if layout.in_graph else 1)
        self._places = {
            number: (x + margin, y + top) for number, (x, y) in layout.block.places.items()
        }
        self.width = round(layout.block.width) + 2 * margin
        self.height = round(layout.block.height) + top + BOTTOM_MARGIN * bool(boxes)
        self.height += TAG_HEIGHT * bool(layout.in_graph)
        self.notes: list[DiagramPart] = []
        kinds = dict.fromkeys(box.kind for box in boxes.values() if box.is_node)
        self.add_notes(filter(None, map(styles.legend, kinds)), size=11)

    def add_notes(self, texts: Iterable[str], size: int) -> None:
        """Lines of text under the diagram."""
        for text in texts:
            markup = words(0, 0, text, f'font-size="{size}" text-anchor="start" opacity=".8"')
            self.notes.append(DiagramPart(markup, SIDE_MARGIN, self.height + size // 2, text))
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
        if parent is None or self.boxes[parent].flow is Flow.RIGHT:
            return Anchor(middle, y, 0)
        side = -1 if middle < self._places[parent][0] + self.boxes[parent].width // 2 - 2 else 1
        return Anchor(middle + side * (4 if box.flow is Flow.AROUND else -3), y, side)

    def _clearest_side(self, number: int) -> Anchor:
        """Above, left of, right of or below a vertex: wherever its arrows are not."""
        outline = self._outline(number, self.boxes[number])
        x, y = outline.centre
        spots = {
            (0, -1): Anchor(x, outline.top, 0),
            (-1, 0): Anchor(outline.left - 3, y + TAG_HEIGHT // 2, -1),
            (1, 0): Anchor(outline.right + 3, y + TAG_HEIGHT // 2, 1),
            (0, 1): Anchor(x, outline.bottom + 6 + TAG_HEIGHT, 0, -TAG_HEIGHT),
        }
        ends = (self._outline(n, self.boxes[n]).centre for n in self._layout.in_graph[number])
        ways = [unit(end_x - x, end_y - y) for end_x, end_y in ends]

        def crowding(spot: tuple[int, int]) -> float:
            return max(0.45, *(round(spot[0] * dx + spot[1] * dy, 2) for dx, dy in ways))

        return spots[min(spots, key=crowding)]

    def parts(self, number: int, box_of: BoxOf) -> dict[object, DiagramPart]:
        """An object's box under the key None, and what leaves it under each pointer."""
        box = box_of(number)
        if box is None:
            return {}
        x, y = self._places[number]
        parts: dict[object, DiagramPart] = {None: DiagramPart(box.markup, x, y)}
        holders = map(box_of, self._hidden_holders(number) if number in self._cut_off else ())
        if any(holder and number in holder.targets for holder in holders):
            parts["cut off"] = _entry_stub(box, x, y)
        for pointer in box.pointers:
            target = pointer.target
            if isinstance(target, int) and target in self._places:
                parts[pointer.slot, target] = self._arrow(number, pointer, target, box_of)
            elif pointer.port and isinstance(target, int) and self._is_mid_chain(number):
                parts[pointer.slot, target] = DiagramPart(
                    _back_stub(box), *_shifted(pointer.port, x, y)
                )
            elif pointer.port:
                text = target if isinstance(target, str) else "…"
                markup = stub(text, box.flow, box.height - pointer.port[1])
                parts[pointer.slot, target] = DiagramPart(markup, *_shifted(pointer.port, x, y))
            elif target not in ("None", "") and not pointer.is_back:
                parts["more"] = DiagramPart(
                    stub("…", Flow.AROUND, 0), x + box.width // 2, y + box.height
                )
        return parts

    def _is_mid_chain(self, number: int) -> bool:
        box = self.boxes[number]
        return box.is_node and box.flow is Flow.RIGHT and number in self._layout.parents.values()

    def _hidden_holders(self, number: int) -> list[int]:
        """The objects that are folded away, and refer to this one at some time."""
        return [holder for holder in self._styles.holders(number) if holder not in self.boxes]

    def _arrow(self, number: int, pointer: Pointer, target: int, box_of: BoxOf) -> DiagramPart:
        box, goal = box_of(number) or self.boxes[number], box_of(target) or self.boxes[target]
        source, end = self._outline(number, box), self._outline(target, goal)
        x, y = _shifted(pointer.port, *self._places[number]) if pointer.port else source.centre
        source, end = source.moved(-x, -y), end.moved(-x, -y)
        is_child = self._layout.parents.get(target) == number
        if box.flow is Flow.RIGHT and is_child and end.left > source.right and pointer.port:
            curve = sideways(end)
        elif number == target or (abs(end.top - source.top) < 4 and box.flow is not Flow.AROUND):
            curve = underneath(source, end, bool(pointer.port), box.flow is Flow.RIGHT)
        else:
            end = end._replace(top=end.top - goal.top)  # it stops short of a heading
            others = [] if is_child else self._obstacles((number, target), x, y, box_of)
            curve = across(None if pointer.port else source, end, pointer.is_back, others)
        markup = arrow(curve, bool(pointer.port), pointer.label, pointer.is_back)
        slot = pointer.label or pointer.slot.partition("[")[0]
        return DiagramPart(markup, x, y, f"{box.name}: {slot} → {goal.name}")

    def _outline(self, number: int, box: ObjectBox) -> BoxOutline:
        x, y = self._places[number]
        return BoxOutline(x, y + box.top, x + box.width, y + box.height, box.flow is Flow.AROUND)

    def _obstacles(self, ends: tuple[int, int], x: int, y: int, box_of: BoxOf) -> list[BoxOutline]:
        others = (other for other in self.boxes if other not in ends and box_of(other))
        return [self._outline(other, self.boxes[other]).moved(-x, -y) for other in others]


def _shifted(point: Point, x: int, y: int) -> tuple[int, int]:
    return round(point[0]) + x, round(point[1]) + y


def _back_stub(box: ObjectBox) -> str:
    """An arrow to what is folded away, where one to the right would seem to reach the next box."""
    x = -box.width - 4
    return arrow(((0, 0), (0, 44), (x / 2, 44), (x, 28)), True, "", False) + words(x - 9, 20, "…")


def _entry_stub(box: ObjectBox, x: int, y: int) -> DiagramPart:
    """An arrow from what is folded away."""
    if box.flow is Flow.RIGHT:
        curve: Curve = (-20, 0), (-15, 0), (-10, 0), (-1, 0)
        markup = arrow(curve, False, "", False) + words(-28, 0, "…")
        return DiagramPart(markup, x, y + HEIGHT // 2)
    curve = (-18, -12), (-12, -8), (-6, -4), (0, 0)
    return DiagramPart(arrow(curve, False, "", False) + words(-25, -19, "…"), x + 2, y + 2)
