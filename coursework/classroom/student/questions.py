"""A question: an ordinary exercise or quiz with points, in one variant or many."""

import hashlib
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from random import Random
from typing import Any

from coursework.classroom.student.tables import as_exercise
from coursework.exercises import Exercise, Quiz
from coursework.exercises.practising import families
from coursework.support import InputError, InputTypeError, quoted, require_int, require_text


@dataclass(frozen=True)
class Group:
    """Some of a question's inputs, and what an answer earns if it is right on all of those."""

    name: str
    _: KW_ONLY
    points: float
    when: Callable[..., object]  # given an input's arguments, says whether it is in the group

    def __post_init__(self) -> None:
        require_text(self.name, "A group's name")
        _require_points(self.points)
        if not callable(self.when):
            raise InputTypeError(f"when must be a function of an input, not {quoted(self.when)}.")


@dataclass(frozen=True)
class Question:
    """An exercise or a quiz, or a function that makes one from each of the `variants`."""

    exercise: Exercise | Quiz | Callable[[Any], Exercise | Quiz]
    _: KW_ONLY
    points: float
    variants: Iterable[Any] = ()
    seconds: int = 10  # of processor time, for all the inputs together
    groups: Sequence[Group] = ()
    model_answer: str | Callable[[Any], str] = ""  # a cell, or a function from a variant to one

    def __post_init__(self) -> None:
        object.__setattr__(self, "variants", tuple(self.variants))
        require_int(self.seconds, "seconds", minimum=1)
        _require_points(self.points)
        is_ready = isinstance(self.exercise, Exercise | Quiz)
        if not (callable(self.exercise) if self.variants else is_ready):
            raise InputTypeError(
                "A Question takes an exercise, or else `variants` and a function that makes an "
                f"exercise from each. It was given {quoted(self.exercise)}."
            )
        if not (isinstance(self.model_answer, str) or self.variants):
            raise InputTypeError("model_answer must be the text of a cell, in quotes.")
        self._check_groups()

    def _check_groups(self) -> None:
        """Refuse groups of the wrong type, with the same name, or worth too much in all."""
        if not isinstance(self.groups, Sequence) or {*map(type, self.groups)} - {Group}:
            raise InputTypeError(f"groups must be a list of Group, not {quoted(self.groups)}.")
        if len({group.name for group in self.groups}) < len(self.groups):
            raise InputError("Each group of a question needs a name of its own.")
        if round(sum(group.points for group in self.groups), 6) > self.points:
            raise InputError(f"The groups are worth more than the {self.points:g} points in all.")


def practice_question(name: str, lesson: int, family: int | None = None) -> Callable[[Any], Quiz]:
    """Return a function from a variant to a fresh practice quiz on `lesson`, called `name`.

    The lesson's kinds of quiz are numbered from 1. `family` gives every student the same kind.
    """
    kinds = families(lesson)
    if family is not None:
        kinds = [kinds[require_int(family, "family", minimum=1, maximum=len(kinds)) - 1]]

    def quiz_for(variant: Any) -> Quiz:
        random = Random(f"graded {name} {variant!r}")
        return replace(random.choice(kinds)(random), name=name)

    return quiz_for


def _require_points(points: float) -> None:
    """Raise an error unless `points` is a finite number above 0."""
    is_number = isinstance(points, int | float) and not isinstance(points, bool)
    if not (is_number and 0 < points < math.inf):
        raise InputError(f"points must be a number above 0, not {quoted(points)}.")


class PosedQuestion:
    """A question as one class has it. Each variant's exercise is made when it is first needed."""

    def __init__(self, question: Question) -> None:
        self.points, self.seconds, self.groups = question.points, question.seconds, question.groups
        self.variants = tuple(question.variants)
        self._question = question
        self._made: dict[int, Exercise] = {}
        first = self.exercise(0)
        self.name, self.answer_name, self.starter = first.name, first.answer_name, first.starter

    @property
    def varies(self) -> bool:
        """Return whether the question has more than one variant."""
        return len(self.variants) > 1

    def exercise(self, index: int) -> Exercise:
        """Return the exercise of the variant at `index`."""
        if index not in self._made:
            given = self._question.exercise
            self._made[index] = as_exercise(
                given(self.variants[index]) if callable(given) else given
            )
        return self._made[index]

    def model_answer(self, index: int) -> str:
        """Return the model answer to the variant at `index`, or "" if there is none."""
        model = self._question.model_answer
        return model if isinstance(model, str) else model(self.variants[index])

    def index_for(self, student_id: str) -> int:
        """Return the index of the variant for `student_id`. Each class has other variants."""
        mixed = hashlib.sha256(f"{self.name} {student_id}".encode()).digest()
        return int.from_bytes(mixed) % max(len(self.variants), 1)
