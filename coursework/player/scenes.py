"""The Objects panel. A scene is a stretch of steps during which every object keeps its place.

The whole run is known, so a scene has room from its start for the nodes that are yet to come.
"""

import heapq
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial

from coursework.pictures.object_diagram import (
    MAX_FOLDED_SIZE,
    MAX_WHOLE_SIZE,
    Diagram,
    DiagramPart,
    size_of,
    surroundings,
    tag,
)
from coursework.pictures.object_graph import ObjectGraph, Value
from coursework.pictures.object_shapes import Flow, ObjectBox
from coursework.pictures.object_styles import Styles
from coursework.pictures.svg import Picture, moved
from coursework.player.frames import (
    LEAVING,
    NOTHING,
    Action,
    Frames,
    Scene,
    Sprite,
    StepMove,
    Tag,
    TagPlace,
    reference,
)
from coursework.player.vertices import GraphUses
from coursework.support import clipped

MAX_STACKED_TAGS = 4
ENTERING = (Action.CALL, Action.RESUME)
RESULT = "returned"
SPRITE_SIZE = 34  # in JSON


class Variables:
    """Which objects the variables refer to, read from the steps."""

    def __init__(self, frames: Frames) -> None:
        self.names: dict[int, set[int]] = defaultdict(set)  # each with all that it refers to
        self.work: list[tuple[int, ...]] = []  # at each step, the running call's objects
        self.last_held: dict[int, int] = {}
        self.most_tags: Counter[int] = Counter()
        self._held: dict[int, dict[int, int]] = defaultdict(dict)  # call, name, object
        self._tags: dict[int, Counter[int]] = defaultdict(Counter)  # object, name, how many calls
        stack, started = [NOTHING], 0
        for index in frames.steps:
            move = frames.moves[index]
            if move.action in ENTERING:
                stack.append(started if move.action == Action.CALL else move.value)
                started += move.action == Action.CALL
            self._apply(move, stack[-1])
            if move.action in LEAVING and len(stack) > 1:
                ended = stack.pop()
                for name in [] if move.action == Action.YIELD else list(self._held[ended]):
                    self._set(ended, name, NOTHING)
        # Whoever made the first call still has its arguments.
        kept = [self.work[0], *(held.values() for held in self._held.values())]
        self.last_held.update({n: len(self.work) - 1 for numbers in kept for n in numbers})

    def _apply(self, move: StepMove, call: int) -> None:
        if changes := move.changes:
            for at in range(0, len(changes), 2):
                self._set(call, changes[at], changes[at + 1])
        if others := move.others:
            for at in range(0, len(others), 3):
                self._set(*others[at : at + 3])
        work = tuple(self._held[call].values())
        if move.result != NOTHING:
            work += (move.result,)
            self.last_held[move.result] = len(self.work)
            self._count_tags(move.result, extra=1)
        self.work.append(work)

    def _set(self, call: int, name: int, value: int) -> None:
        held = self._held[call]
        if name in held:
            old = held.pop(name)
            self.last_held[old] = len(self.work) - 1
            self._tags[old][name] -= 1
            if not self._tags[old][name]:
                del self._tags[old][name]
        if value < NOTHING:
            number = held[name] = reference(value)
            self.names[name].add(number)
            self._tags[number][name] += 1
            self._count_tags(number)

    def _count_tags(self, number: int, extra: int = 0) -> None:
        tags = min(len(self._tags[number]) + extra, MAX_STACKED_TAGS)
        if tags > self.most_tags[number]:
            self.most_tags[number] = tags


def _objects_by_name(
    frames: Frames, variables: Variables, graph: ObjectGraph
) -> dict[Value, set[int]]:
    """The objects that each variable or attribute ever refers to."""
    named: dict[Value, set[int]] = defaultdict(set)
    named |= {frames.texts[name]: set(numbers) for name, numbers in variables.names.items()}
    for versions in graph.history:
        record = versions[-1][1]
        for name, value in record.fields if record.container is None else ():
            if isinstance(value, int):
                named[name].add(value)
    return named


def last_scene(frames: Frames) -> Picture:
    """The objects at the last step, as a still."""
    scene, end = frames.scenes[-1], len(frames.steps) - 1
    sprites = [one for one in scene.sprites if one.first + one.steps > end]
    parts = tuple(moved(frames.markup[one.markup], one.x, one.y) for one in sprites)
    alt = "; ".join(frames.texts[one.alt] for one in sprites if one.alt != NOTHING)
    return Picture(scene.width, scene.height, parts, clipped(f"The objects at the end: {alt}", 600))


def last_steps(graph: ObjectGraph, last_held: dict[int, int]) -> dict[int, int]:
    """The last step at which each object can be reached from a variable, by widest paths."""
    last: dict[int, int] = {}
    queue = [(-step, number) for number, step in last_held.items()]
    heapq.heapify(queue)
    while queue:
        step, number = heapq.heappop(queue)
        if number in last:
            continue
        last[number] = -step
        versions = graph.history[number]
        ends = [start - 1 for start, _ in versions[1:]] + [-step]
        for (_, record), end in zip(versions, ends, strict=True):
            for target in record.references:
                heapq.heappush(queue, (-min(end, -step), target))
    return last


@dataclass
class Stretch:
    """The steps of one scene, and what happens in them."""

    first: int
    last: int = 0
    settled: int | None = None  # the step whose links are laid out, once rewiring has begun
    is_tangled: bool = False  # a tree's links no longer agree with that layout
    work: dict[int, None] = field(default_factory=dict)
    size: float = 0


class Director:
    """Cuts a run into scenes and draws them. `text` and `markup` give the index of a string."""

    def __init__(
        self,
        frames: Frames,
        graph: ObjectGraph,
        text: Callable[[str], int],
        markup: Callable[[str], int],
    ) -> None:
        self._frames, self._text, self._markup = frames, text, markup
        self._variables = variables = Variables(frames)
        self._uses = GraphUses(frames.sources)
        self._named = _objects_by_name(frames, variables, graph)
        walked = {number for name in self._uses.walked for number in self._named[name]}
        self.styles = styles = Styles(graph, variables.last_held, walked)
        ends = last_steps(graph, variables.last_held)
        self._lives = {
            number: range(steps[0], ends.get(number, steps[0]) + 1)
            for number, steps in styles.versions.items()
        }
        self._changed: dict[int, list[int]] = defaultdict(list)
        self._gone: dict[int, list[int]] = defaultdict(list)
        for number, steps in styles.versions.items():
            for step in steps:
                self._changed[step].append(number)
            self._gone[self._lives[number].stop].append(number)
        self._size = cache(self._size_at_birth)
        self._newest = NOTHING  # the latest node to be made
        self._alive: set[int] = set()
        self._size_alive = 0.0

    def tags(self) -> list[Tag]:
        """A tag for each variable that may point at something, and one for a returned object."""
        graphs = {graph for graph, _ in self.styles.vertices.values()}
        holders = [str(name) for name, numbers in self._named.items() if numbers & graphs]
        vertices = set(map(self._text, sorted(self._uses.vertex_names(holders))))
        names = sorted(vertices.union(self._variables.names))
        drawn = {name: tag(self._frames.texts[name]) for name in names} | {NOTHING: tag(RESULT)}
        return [
            Tag(name, self._markup(markup), width, int(name in vertices))
            for name, (markup, width) in drawn.items()
        ]

    def scenes(self, is_full: Callable[[int], bool]) -> Iterator[Scene]:
        """The scenes in order. Once their size `is_full`, only the last step has one."""
        size, end = 0, len(self._frames.steps) - 1
        for stretch in self._stretches():
            if is_full(size):
                yield Scene(stretch.first, 0, 0, [], [])
                if stretch.first < end:
                    yield self._scene(Stretch(end, end, work=dict.fromkeys(self._last_work())))
                return
            scene = self._scene(stretch)
            size += SPRITE_SIZE * (len(scene.sprites) + len(scene.places) // 2)
            yield scene

    def _last_work(self) -> tuple[int, ...]:
        return self._variables.work[-1] + self._variables.work[0]

    def _stretches(self) -> Iterator[Stretch]:
        stretch, before = Stretch(0), None
        for step, work in enumerate(self._variables.work):
            if step in self._changed or step in self._gone:
                self._count_alive(step)
            if step in self._changed or work != before:
                touched = [*work, *(self._changed.get(step, ()) if step else ())]
                needs_new_layout = step > 0 and self._needs_new_layout(stretch, step)
                if step > stretch.first and (needs_new_layout or self._outgrows(stretch, touched)):
                    yield replace(stretch, last=step - 1)
                    moved_on = replace(stretch, first=step, work={}, size=0)
                    stretch = Stretch(step) if needs_new_layout else moved_on
                self._add_work(stretch, touched)
            before = work
        yield replace(stretch, last=len(self._variables.work) - 1)

    def _count_alive(self, step: int) -> None:
        for number in self._changed.get(step, ()):
            if self._lives[number].start == step and self._lives[number]:
                self._alive.add(number)
                self._size_alive += self._size(number)
        for number in self._alive.intersection(self._gone.get(step, ())):
            self._alive.remove(number)
            self._size_alive -= self._size(number)

    def _size_at_birth(self, number: int) -> float:
        return size_of(self.styles.box(number, self._lives[number].start))

    def _add_work(self, stretch: Stretch, touched: list[int]) -> None:
        for number in touched:
            if number not in stretch.work:
                stretch.work[number] = None
                stretch.size += self._size(number)

    def _outgrows(self, stretch: Stretch, touched: list[int]) -> bool:
        extra = sum(map(self._size, set(touched).difference(stretch.work)))
        limit = MAX_WHOLE_SIZE if self._size_alive <= MAX_WHOLE_SIZE else MAX_FOLDED_SIZE
        return extra > 0 and stretch.size + extra > limit

    def _needs_new_layout(self, stretch: Stretch, step: int) -> bool:
        """Whether a node is made after the places are settled, or a tangled tree is one again."""
        is_late = False
        for number in self._changed.get(step, ()):
            box = self.styles.box(number, step)
            if box.is_node and self._lives[number].start == step:
                self._newest = number
                is_late |= stretch.settled is not None
            elif box.is_node:
                self._note_rewiring(stretch, step, number)
        return is_late or (stretch.is_tangled and not self._has_sharing(stretch, step))

    def _note_rewiring(self, stretch: Stretch, step: int, number: int) -> None:
        """A structure grows until it loses a link, or gains one between two of its first nodes.

        To lose a link by making way for the newest node is still to grow.
        """
        old, new = self.styles.box(number, step - 1), self.styles.box(number, step)
        gained = [target for _, target in new.links - old.links]
        is_loss = bool(old.links - new.links) and self._newest not in gained
        is_old = bool(gained) and all(self._lives[n].start == 0 for n in [number, *gained])
        if (is_loss or is_old) and stretch.settled is None:
            stretch.settled = max(step - 1, stretch.first)
        if stretch.settled is not None and new.flow is not Flow.RIGHT:
            previous = {pointer.slot: pointer.target for pointer in old.pointers}
            for slot, target in new.links - old.links:
                stretch.is_tangled |= not self._is_under(target, previous.get(slot), step - 1)

    def _is_under(self, number: int, top: object, step: int) -> bool:
        """A node that moves up into its ancestor's slot, as in a deletion, can stay where it is."""
        if not isinstance(top, int):
            return False
        return number == top or number in self.styles.box(top, step).targets

    def _has_sharing(self, stretch: Stretch, step: int) -> bool:
        boxes = (self.styles.box(n, step) for n in stretch.work if step in self._lives[n])
        targets = [target for box in boxes if box.is_node for target in box.targets]
        return len(set(targets)) < len(targets)

    def _scene(self, stretch: Stretch) -> Scene:
        diagram = self._diagram(stretch)
        first, last = stretch.first, stretch.last
        sprites = [self._sprite(note, first, last, NOTHING, False) for note in diagram.notes]
        places = []
        deaths = {self._lives[n].stop for n, box in diagram.boxes.items() if box.is_node}
        steps = [first, *sorted(step for step in deaths if first < step <= last), last + 1]
        for number in diagram.boxes:
            _, key = self.styles.vertices.get(number, (0, ""))
            value = self._text(key) if key else reference(number)
            places.append(TagPlace(value, *diagram.anchor(number)))
            sprites += self._sprites(diagram, number, value, steps)
        return Scene(first, diagram.width, diagram.height, sprites, places)

    def _diagram(self, stretch: Stretch) -> Diagram:
        styles, lives = self.styles, self._lives
        moment = stretch.last if stretch.settled is None else stretch.settled

        def box_of(number: int) -> ObjectBox | None:
            life = lives[number]
            if life.start > stretch.last or life.stop <= stretch.first:
                return None
            return styles.box(number, min(moment, life.stop - 1))

        shown = surroundings(stretch.work, styles, box_of)
        if self._size_alive <= MAX_WHOLE_SIZE:  # the waiting calls' objects fit too
            shown = surroundings([*shown, *sorted(self._alive)], styles, box_of)
        boxes = {n: self._roomiest(n, box, stretch) for n in sorted(shown) if (box := box_of(n))}
        tags = {n: self._variables.most_tags[n] or 2 * (n in styles.vertices) for n in boxes}
        return Diagram(boxes, tags, styles)

    def _roomiest(self, number: int, box: ObjectBox, stretch: Stretch) -> ObjectBox:
        """The box, as big as it ever is in the scene."""
        for step in [stretch.first, *self._versions(number, stretch.first, stretch.last)]:
            other = self.styles.box(number, step)
            if other.width > box.width or other.height > box.height:
                width, height = max(box.width, other.width), max(box.height, other.height)
                box = box._replace(width=width, height=height)
        return box

    def _versions(self, number: int, first: int, last: int) -> list[int]:
        steps = self.styles.versions[number]
        return steps[bisect_right(steps, first) : bisect_right(steps, last)]

    def _sprites(
        self, diagram: Diagram, number: int, value: int, steps: list[int]
    ) -> Iterator[Sprite]:
        """The parts of one object, each with the steps during which it is on show.

        `steps` are the scene's first, those at which a node no longer blocks an arrow's way, and
        the one after its last.
        """
        life, styles = self._lives[number], self.styles
        first, last = max(steps[0], life.start), min(steps[-1], life.stop) - 1
        moments = {first, *self._versions(number, first, last)}
        moments.update(steps[bisect_right(steps, first) : bisect_right(steps, last)])
        for step in sorted(moments):  # an arrow follows a box that changes its size
            for target in styles.box(number, step).targets:
                if target in diagram.boxes and not diagram.boxes[target].is_node:
                    moments.update(self._versions(target, first, last))
        showing: dict[tuple[object, DiagramPart], int] = {}
        for step in [*sorted(moments), last + 1]:
            parts = {} if step > last else diagram.parts(number, partial(self._box_at, step))
            for key, part in [pair for pair in showing if parts.get(pair[0]) != pair[1]]:
                start = showing.pop((key, part))
                is_new = self._is_new(number, key, start)
                yield self._sprite(part, start, step - 1, NOTHING if key else value, is_new)
            for pair in parts.items():
                if pair[1].markup:
                    showing.setdefault(pair, step)

    def _box_at(self, step: int, number: int) -> ObjectBox | None:
        return self.styles.box(number, step) if step in self._lives[number] else None

    def _is_new(self, number: int, key: object, step: int) -> bool:
        """Whether the step itself made this part, as opposed to bringing it into view."""
        if step == 0 or number not in self._changed.get(step, ()):
            return False
        if step == self._lives[number].start:
            return key is None
        old, new = self.styles.box(number, step - 1), self.styles.box(number, step)
        if key is None:
            return old.markup != new.markup
        return isinstance(key, tuple) and key not in [pointer[:2] for pointer in old.pointers]

    def _sprite(self, part: DiagramPart, first: int, last: int, value: int, is_new: bool) -> Sprite:
        alt = self._text(part.alt) if part.alt else NOTHING
        markup = self._markup(part.markup)
        return Sprite(markup, part.x, part.y, first, last - first + 1, value, alt, int(is_new))
