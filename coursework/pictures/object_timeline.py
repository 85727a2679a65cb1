"""Each object's boxes and pointers through a run, worked out once for all the diagrams of it."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import itemgetter

from coursework.pictures.memo import Memo
from coursework.pictures.object_shapes import RIGHT, ObjectBox, Pointer
from coursework.pictures.object_styles import Styles

# How much is drawn, where a node of a tree counts as 1.
MAX_WHOLE_SIZE = 48
MAX_FOLDED_SIZE = 24
FIRST_STEP = itemgetter(0)
SLOT_AND_TARGET = itemgetter(0, 1)

# Some steps, from one until another, during which a box or one of its pointers stays as it is.
# Then come the box, and whether the first of those steps made it so.
Spell = tuple[int, int, ObjectBox, bool]
# An object's boxes, after the steps at which they appear; and the step at which its life stops.
Boxes = tuple[list[int], list[ObjectBox], int]


class Timeline:
    """An object exists from when it is first seen until its step in `last_steps`."""

    def __init__(self, styles: Styles, last_steps: Mapping[int, int]) -> None:
        self.styles = styles
        self.lives = {
            number: range(steps[0], last_steps.get(number, steps[0]) + 1)
            for number, steps in styles.versions.items()
        }
        self._boxes = Memo(partial(_boxes, styles, self.lives))
        self._looks = Memo(partial(_looks, self._boxes))
        self._pointers = Memo(partial(_pointers, self._boxes))
        self.size = Memo(partial(_size, self._boxes)).__getitem__

    def exists(self, number: int, steps: range) -> bool:
        """Whether it does at any of these steps."""
        life = self.lives[number]
        return life.start < steps.stop and steps.start < life.stop and bool(life)

    def box(self, number: int, step: int) -> ObjectBox:
        """Its box at that step, or at the nearest at which it exists."""
        steps, boxes, _ = self._boxes[number]
        return boxes[bisect_right(steps, step, 1) - 1]

    def roomiest(self, number: int, steps: range, moment: int) -> ObjectBox:
        """Its box at that moment, made as big as it ever is during the steps.

        Only a chain's is taken from before the steps, so that a half reversed chain stays one row.
        """
        box = self.box(number, moment)
        if moment < steps.start and box.flow is not RIGHT:
            box = self.box(number, steps.start)
        for _, _, other, _ in self.looks(number, steps):
            if other.width > box.width or other.height > box.height:
                width, height = max(box.width, other.width), max(box.height, other.height)
                box = replace(box, width=width, height=height)
        return box

    def looks(self, number: int, steps: range) -> list[Spell]:
        """The spells of its box that overlap these steps."""
        looks = self._looks[number]
        if steps.start > looks[0][0] or steps.stop <= looks[-1][0]:
            start = bisect_right(looks, steps.start, 1, key=FIRST_STEP) - 1
            looks = looks[start : bisect_left(looks, steps.stop, key=FIRST_STEP)]
        return looks if looks and steps.start < looks[-1][1] else []

    def pointers(self, number: int, steps: range) -> list[tuple[Pointer, Spell]]:
        """The spells of its pointers that overlap these steps."""
        start, stop = steps.start, steps.stop
        return [one for one in self._pointers[number] if one[1][0] < stop and start < one[1][1]]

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


def _boxes(styles: Styles, lives: Mapping[int, range], number: int) -> Boxes:
    first, *later = styles.versions[number]
    steps = [first, *filter(lives[number].__contains__, later)]
    return steps, [styles.box(number, step) for step in steps], lives[number].stop


def _size(boxes_of: Memo[Boxes], number: int) -> float:
    """How much of a diagram's room it takes at first. A chain runs out of room soonest."""
    box = boxes_of[number][1][0]
    if box.is_node:
        return 4 if box.flow is RIGHT else 1
    return max(2, box.width * box.height / 4000)


def _looks(boxes_of: Memo[Boxes], number: int) -> list[Spell]:
    steps, boxes, stop = boxes_of[number]
    looks: list[Spell] = []
    for place in reversed(range(len(boxes))):
        if not place or boxes[place].markup != boxes[place - 1].markup:
            looks.append((steps[place], stop, boxes[place], steps[place] > 0))
            stop = steps[place]
    return looks[::-1]


def _pointers(boxes_of: Memo[Boxes], number: int) -> list[tuple[Pointer, Spell]]:
    """A pointer's spell also ends with the look of its box, since its arrow starts there."""
    spells: list[tuple[Pointer, Spell]] = []
    steps, boxes, stop = boxes_of[number]
    stops: dict[Pointer, int] = {}  # of those that go on into the next box
    for place in reversed(range(len(boxes))):
        step, box, before = steps[place], boxes[place], boxes[place and place - 1]
        later, stops = stops, {}
        for pointer in box.pointers:
            until, was_there = later.get(pointer, stop), pointer in before.pointers
            if place and was_there and box.markup == before.markup:
                stops[pointer] = until
            else:
                is_old = was_there or pointer[:2] in map(SLOT_AND_TARGET, before.pointers)
                spells.append((pointer, (step, until, box, not is_old)))
        stop = step
    return spells
