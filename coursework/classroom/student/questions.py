"""A question: an ordinary exercise with points, in one variant or many, and its table of results.

A release carries the tables for the visible inputs. The marker judges by tables too, so that an
instructor's oracle is never run on arguments of a student's choosing.
"""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any

from coursework.exercises import Exercise, FixBug, WriteFunction, WriteGrammar, all_strings
from coursework.exercises.definition import Arguments, Seed
from coursework.exercises.values import Json, decode, encode, frozen
from coursework.support import InputError, InputTypeError, LimitError, quoted, require_int

CODE_FIELDS = ("oracle", "inputs", "random_input", "tried")
MAX_STRINGS = 100_000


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


class PosedQuestion:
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


@dataclass(frozen=True, kw_only=True, repr=False)
class _TabledFunction(WriteFunction):
    tried: Sequence[Arguments]

    def cases(self, seed: Seed | None = None) -> list[Arguments]:
        return list(self.tried)


@dataclass(frozen=True, kw_only=True, repr=False)
class _TabledBug(_TabledFunction, FixBug):
    pass


@dataclass(frozen=True, kw_only=True, repr=False)
class _TabledGrammar(WriteGrammar):
    tried: Sequence[str]

    def longer_strings(self, seed: Seed | None = None) -> list[str]:
        return list(self.tried)


def to_table(exercise: Exercise, seed: Seed | None = None) -> Json:
    """The exercise as JSON. A seed adds the hidden inputs."""
    names = [field.name for field in fields(exercise) if field.name not in CODE_FIELDS]
    plain = {name: getattr(exercise, name) for name in names}
    if isinstance(exercise, WriteGrammar):
        return {"fields": plain, **_grammar_table(exercise, seed)}
    if not isinstance(exercise, WriteFunction) or any(map(callable, plain.values())):
        raise InputError(
            f"{exercise.name!r} cannot be a question, as its check would give the answer away. "
            "Ask for a function or a grammar, with no `canonical` or `objection`."
        )
    cases = exercise.cases(seed)
    return {
        "fields": plain,
        "kind": "bug" if isinstance(exercise, FixBug) else "function",
        "small": sum(case in exercise.inputs for case in cases),
        "tried": [encode(list(case)) for case in cases],
        "results": [_result(exercise, case) for case in cases],
    }


def _result(exercise: WriteFunction, case: Arguments) -> Json:
    try:
        return encode(exercise.expected(case))
    except Exception as error:
        raise InputError(
            f"The oracle of {exercise.name!r} fails on {quoted(case)}, with {error!r}."
        ) from error


def _grammar_table(exercise: WriteGrammar, seed: Seed | None) -> Json:
    if len(exercise.alphabet) ** exercise.max_length > MAX_STRINGS:
        raise LimitError(
            f"{exercise.name!r} has over {MAX_STRINGS:,} strings of {exercise.max_length} "
            "characters. Give it a smaller alphabet or max_length."
        )
    longer = exercise.longer_strings(seed)
    strings = all_strings(exercise.alphabet, exercise.max_length) + longer
    return {"kind": "grammar", "tried": longer, "accepted": list(filter(exercise.oracle, strings))}


def from_table(table: Json) -> Exercise:
    """An exercise that tries the table's inputs, and knows the results of no others.

    >>> from coursework.exercises import find
    >>> from_table(to_table(find("palindrome"))).oracle("aa")
    True
    """
    if table["kind"] == "grammar":
        accepts = set(table["accepted"]).__contains__
        return _TabledGrammar(**table["fields"], oracle=accepts, tried=table["tried"])
    cases = [tuple(decode(case)) for case in table["tried"]]
    results = dict(zip(map(frozen, cases), table["results"], strict=True))
    return (_TabledBug if table["kind"] == "bug" else _TabledFunction)(
        **table["fields"],
        oracle=lambda *arguments: decode(results[frozen(arguments)]),
        inputs=cases[: table["small"]],
        tried=cases,
    )
