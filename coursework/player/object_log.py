"""What a run's objects held at each step, kept until the Objects panel is drawn from it."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from coursework.pictures.snapshots import ATOMS, Reader


class Moment(NamedTuple):
    """A step at which some objects have changed, or have been met for the first time."""

    step: int
    read: Reader
    touched: list[Any]


class ObjectLog:
    """Numbers the objects that steps refer to, and keeps a reader for each moment."""

    def __init__(self) -> None:
        self.objects: list[Any] = []  # by number
        self.numbers: dict[int, int] = {}  # by id
        self.moments: list[Moment] = []
        self._logged = 0  # how many of the objects are in some moment

    def number(self, value: object) -> int:
        """Return the number of `value`, which gets the next one if it has none."""
        if (number := self.numbers.get(id(value))) is None:
            number = self.numbers[id(value)] = len(self.objects)
            self.objects.append(value)
        return number

    def add(self, step: int, read: Reader, changed: Iterable[object]) -> None:
        """Note that `read` gives the objects from `step` on, and which of them have `changed`."""
        self.moments.append(Moment(step, read, [*changed, *self.objects[self._logged :]]))
        self._logged = len(self.objects)

    def versions(self, last_step: int) -> Iterator[tuple[Any, Reader]]:
        """Yield each object with a reader when it appears or changes, up to `last_step`.

        When a container changes, its holder comes too, as a node does for its list of children.
        """
        holders: dict[int, Any] = {}  # the first of each object
        for _, read, touched in takewhile(lambda moment: moment.step <= last_step, self.moments):
            waiting = touched.copy()
            for value in waiting:  # the list grows as the loop runs
                yield value, read
                if (snapshot := read(value)) and snapshot.container and id(value) in holders:
                    yield holders[id(value)], read
                parts = snapshot.parts if snapshot else ()
                for part in () if ATOMS.issuperset(map(type, parts)) else parts:
                    if type(part) not in ATOMS and id(part) not in holders:
                        holders[id(part)] = value
                        waiting.append(part)
