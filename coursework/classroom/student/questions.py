"""A question: an ordinary exercise with points, in one variant or many."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from coursework.exercises import Exercise
from coursework.support import InputError, InputTypeError, quoted, require_int


@dataclass(frozen=True)
class Question:
    """An exercise, or a function that makes one from each of the `variants`."""

    exercise: Exercise | Callable[[Any], Exercise]
    _: KW_ONLY
    points: float
    variants: Iterable[Any] = ()
    seconds: int = 10  # of processor time, for all the inputs together

    def __post_init__(self) -> None:
        object.__setattr__(self, "variants", tuple(self.variants))
        require_int(self.seconds, "seconds", minimum=1)
        if not isinstance(self.points, int | float) or not 0 < self.points < float("inf"):
            raise InputError(f"points must be a number above 0, not {quoted(self.points)}.")
        if not (callable(self.exercise) if self.variants else isinstance(self.exercise, Exercise)):
            raise InputTypeError(
                "A Question takes an exercise, or else `variants` and a function that makes an "
                f"exercise from each. It was given {quoted(self.exercise)}."
            )


class Posed:
    """A question as one class has it. Each variant's exercise is made when it is first needed."""

    def __init__(self, question: Question) -> None:
        self.points = question.points
        self.seconds = question.seconds
        self.variants = tuple(question.variants)
        self._make = question.exercise
        self._made: dict[int, Exercise] = {}
        first = self.exercise(0)
        self.name, self.answer_name, self.starter = first.name, first.answer_name, first.starter

    @property
    def varies(self) -> bool:
        return len(self.variants) > 1

    def exercise(self, index: int) -> Exercise:
        if isinstance(self._make, Exercise):
            return self._make
        if index not in self._made:
            self._made[index] = self._make(self.variants[index])
        return self._made[index]

    def index_for(self, student_id: str) -> int:
        """Which variant goes with an id. The variants themselves differ from class to class."""
        mixed = hashlib.sha256(f"{self.name} {student_id}".encode()).digest()
        return int.from_bytes(mixed) % max(len(self.variants), 1)
