"""What a run's objects held at each step, kept until the Objects panel is drawn from it."""

from typing import Any

from coursework.pictures.snapshots import Reader

# A step, the reader from that step on, and the objects that changed in it or were first met.
Moment = tuple[int, Reader, list[Any]]


class ObjectLog:
    """Numbers the objects that steps refer to, and keeps a reader for each moment."""

    def __init__(self) -> None:
        self.objects: list[Any] = []  # by number
        self.numbers: dict[int, int] = {}  # by id
        self.moments: list[Moment] = []
        self.touched: list[Any] = []  # the objects for the next moment

    def number(self, value: object) -> int:
        """Return the number of `value`, which gets the next one if it has none."""
        if (number := self.numbers.get(id(value))) is None:
            number = self.numbers[id(value)] = len(self.objects)
            self.objects.append(value)
            self.touched.append(value)
        return number

    def add_moment(self, step: int, read: Reader) -> None:
        """Store the `touched` objects, with `read` as the reader from `step` on."""
        self.moments.append((step, read, self.touched))
        self.touched = []
