"""An exercise's inputs, by number, and whether a trial gets each of them right."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from coursework.exercises.definition import Arguments, WriteFunction
from coursework.exercises.judgement.compare import difference
from coursework.exercises.repair.namespace import Stopped
from coursework.exercises.repair.trial import MAX_FRAMES, Trial
from coursework.exercises.values import Json, decode, encode
from coursework.pictures import Turtle

STEPS_PER_LINE_DRAWN = 8


class Outcome(NamedTuple):
    """What one run gave. A "runaway" went too deep or grew too large, and a "stop" ran too long."""

    kind: Literal["right", "wrong", "error", "runaway", "stop"]
    text: str = ""  # tells one wrong result, or one error, from another

    @property
    def is_right(self) -> bool:
        """Return whether the run gave a right result."""
        return self.kind == "right"


class Suite:
    """Numbered inputs to test trials on. The oracle is slow, so each verdict is remembered."""

    def __init__(self, exercise: WriteFunction, cases: Iterable[Arguments]) -> None:
        self.exercise = exercise
        self.cases: list[Arguments] = []
        self.data: list[Json] = []
        self._numbers: dict[str, int] = {}
        self._right: dict[int, Any] = {}  # the first result that was found to be
        self._verdicts: dict[tuple[int, str], Outcome] = {}
        for case in cases:
            self.add(case)

    def add(self, case: Arguments) -> int:
        """Add the input `case`, unless the suite has it already, and return its number."""
        data = encode(list(case))
        at = self._numbers.setdefault(repr(data), len(self.cases))
        if at == len(self.cases):
            self.cases.append(case)
            self.data.append(data)
        return at

    def run(self, trial: Trial, at: int, max_steps: int, max_frames: int = MAX_FRAMES) -> Any:
        """Return the result of `trial` on input `at` or, for work in place, its first argument.

        Raise `Stopped` if it takes over `max_steps`, or goes over `max_frames` deep.
        """
        arguments = decode(self.data[at], trial.namespace)
        try:
            result = trial.run(arguments, max_steps, max_frames)
        finally:  # one step may draw many lines, as `circle` does
            turtles = (each for each in arguments if isinstance(each, Turtle))
            trial.charge += sum(STEPS_PER_LINE_DRAWN * turtle._lines for turtle in turtles)
        return arguments[0] if self.exercise.in_place else result

    def attempt(self, trial: Trial, at: int, max_steps: int, frames: int = MAX_FRAMES) -> Outcome:
        """Return the outcome of `trial` on input `at`, allowing it `max_steps` and a depth of
        `frames`.
        """
        try:
            result = self.run(trial, at, max_steps, frames)
            right = self._right.get(at, Stopped)
            is_known = type(result) is type(right) and result == right  # far quicker than judging
        except (Stopped, RecursionError, MemoryError):
            return Outcome("stop" if trial.steps > max_steps else "runaway")
        except (Exception, SystemExit) as error:
            return Outcome("error", type(error).__name__)
        return Outcome("right") if is_known else self.judge(at, result)

    def judge(self, at: int, result: Any) -> Outcome:
        """Return the check's own verdict on `result`, for input `at`."""
        data = encode(result)
        if (key := (at, repr(data))) not in self._verdicts:
            if difference(self.exercise, self.cases[at], decode(data)) is not None:
                self._verdicts[key] = Outcome("wrong", key[1])
            else:
                self._verdicts[key] = Outcome("right")
                self._right.setdefault(at, decode(data))
        return self._verdicts[key]
