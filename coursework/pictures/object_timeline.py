"""Each object's boxes and pointers through a run, worked out once for all the diagrams of it."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from itertools import chain, pairwise
from operator import itemgetter
from typing import NamedTuple

from coursework.pictures.object_shapes import Flow, ObjectBox, Pointer
from coursework.pictures.object_styles import Styles

# How much is drawn, where a node of a tree counts as 1.
MAX_WHOLE_SIZE = 48
MAX_FOLDED_SIZE = 24
FIRST_STEP = itemgetter(0)
SLOT_AND_TARGET = itemgetter(0, 1)


class Spell(NamedTuple):
    """Some steps during which a box, or one of its pointers, stays as it is."""

    first: int
    stop: int
    box: ObjectBox
    is_new: bool  # its first step made it


class Timeline:
    """An object exists from when it is first seen until its step in `last_steps`."""

    def __init__(self, styles: Styles, last_steps: Mapping[int, int]) -> None:
        self.styles = styles
        self.lives = {
            number: range(steps[0], last_steps.get(number, steps[0]) + 1)
            for number, steps in styles.versions.items()
        }
        self.size = cache(self._size)
        self._boxes = cache(self._new_boxes)
        self._looks = cache(self._new_looks)
        self._pointers = cache(self._new_pointers)

    def exists(self, number: int, steps: range) -> bool:
        """Whether it does at any of these steps."""
        life = self.lives[number]
        return life.start < steps.stop and steps.start < life.stop and bool(life)

    def box(self, number: int, step: int) -> ObjectBox:
        """Its box at that step, or at the nearest at which it exists."""
        boxes = self._boxes(number)
        return boxes[(bisect_right(boxes, step, key=FIRST_STEP) or 1) - 1][1]

    def roomiest(self, number: int, steps: range, moment: int) -> ObjectBox:
        """Its box at that moment, made as big as it ever is during the steps.

        Only a chain's is taken from before the steps, so that a half reversed chain stays one row.
        """
        box = self.box(number, moment)
        if moment < steps.start and box.flow is not Flow.RIGHT:
            box = self.box(number, steps.start)
        for _, _, other, _ in self.looks(number, steps):
            if other.width > box.width or other.height > box.height:
                width, height = max(box.width, other.width), max(box.height, other.height)
                box = box._replace(width=width, height=height)
        return box

    def looks(self, number: int, steps: range) -> list[Spell]:
        """The spells of its box that overlap these steps."""
        looks = self._looks(number)
        if steps.start > looks[0].first or steps.stop <= looks[-1].first:
            start = (bisect_right(looks, steps.start, key=FIRST_STEP) or 1) - 1
            looks = looks[start : bisect_left(looks, steps.stop, key=FIRST_STEP)]
        return looks if looks and steps.start < looks[-1].stop else []

    def pointers(self, number: int, steps: range) -> list[tuple[Pointer, Spell]]:
        """The spells of its pointers that overlap these steps."""
        start, stop = steps.start, steps.stop
        return [one for one in self._pointers(number) if one[1][0] < stop and start < one[1][1]]

    def surroundings(
        self, work: Iterable[int], steps: range, kept: Iterable[int] = ()
    ) -> list[int]:
        """What to draw: all that `work` is connected to or, if that is too much, the nearest.

        Those `kept` are drawn too. Those that are made after the first of the steps may fill a
        folded diagram up to the size of a whole one.
        """
        work = dict.fromkeys(work)
        essential = dict.fromkeys(n for n in [*work, *kept] if self.exists(n, steps))
        others = (n for n in self._nearest_first(work, steps) if n not in essential)
        found: list[int] = []
        size, size_at_first, fitting = 0.0, 0.0, 1
        for number in chain(essential, others):
            found.append(number)
            if (size := size + self.size(number)) > MAX_WHOLE_SIZE:
                return found[:fitting]
            if self.lives[number].start <= steps.start:
                size_at_first += self.size(number)
            if size_at_first <= MAX_FOLDED_SIZE or number in essential:
                fitting = len(found)
        return found

    def _nearest_first(self, work: Collection[int], steps: range) -> Iterator[int]:
        """The work, what holds it, and all that those lead to, before anything higher up."""
        below, above, seen = deque(work), deque[int](), set()
        while below or above:
            number = (below or above).popleft()
            if number not in seen and self.exists(number, steps):
                seen.add(number)
                yield number
                holders = self.styles.holders(number)
                is_higher = len(holders) == 1 and number not in work  # a graph has no up or down
                (above if is_higher else below).extend(holders)
                below.extend(self.styles.targets(number))

    def _size(self, number: int) -> float:
        """How much of a diagram's room it takes at first. A chain runs out of room soonest."""
        box = self.box(number, 0)
        if box.is_node:
            return 4 if box.flow is Flow.RIGHT else 1
        return max(2, box.width * box.height / 4000)

    def _new_boxes(self, number: int) -> list[tuple[int, ObjectBox]]:
        first, *later = self.styles.versions[number]
        steps = [first, *filter(self.lives[number].__contains__, later)]
        return [(step, self.styles.box(number, step)) for step in steps]

    def _new_looks(self, number: int) -> list[Spell]:
        boxes = self._boxes(number)
        changes = boxes[:1] + [
            new for old, new in pairwise(boxes) if new[1].markup != old[1].markup
        ]
        stops = [*map(FIRST_STEP, changes[1:]), self.lives[number].stop]
        return [
            Spell(at, stop, box, at > 0) for (at, box), stop in zip(changes, stops, strict=True)
        ]

    def _new_pointers(self, number: int) -> list[tuple[Pointer, Spell]]:
        """A pointer's spell also ends with the look of its box, since its arrow starts there."""
        spells: list[tuple[Pointer, Spell]] = []
        boxes, stop = self._boxes(number), self.lives[number].stop
        stops: dict[Pointer, int] = {}  # of those that go on into the next box
        for place in reversed(range(len(boxes))):
            (step, box), (_, before) = boxes[place], boxes[max(place - 1, 0)]
            later, stops = stops, {}
            for pointer in box.pointers:
                if place and pointer in before.pointers and box.markup == before.markup:
                    stops[pointer] = later.get(pointer, stop)
                else:
                    is_new = pointer[:2] not in map(SLOT_AND_TARGET, before.pointers)
                    spells.append((pointer, Spell(step, later.get(pointer, stop), box, is_new)))
            stop = step
        return spells
