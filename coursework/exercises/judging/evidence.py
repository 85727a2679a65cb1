"""All that is known about the smallest input on which a function fails."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from coursework.exercises.data import decode
from coursework.exercises.definition import Arguments, WriteFunction
from coursework.exercises.judging.blame import Blame, find_blame
from coursework.exercises.judging.comparing import difference
from coursework.exercises.observing.notes import Fault, FunctionNotes, RunNote


@dataclass(frozen=True)
class Failure:
    exercise: WriteFunction
    cases: list[Arguments]
    notes: FunctionNotes
    position: int  # among the cases
    remark: str  # on the result

    @property
    def arguments(self) -> Arguments:
        return self.cases[self.position]

    @property
    def run(self) -> RunNote:
        return self.notes["runs"][self.position]

    @property
    def fault(self) -> Fault | None:
        return self.run["fault"]

    @cached_property
    def actual(self) -> Any:
        return decode(self.run["result"])

    @cached_property
    def expected(self) -> Any:
        return self.exercise.expected(self.arguments)

    @cached_property
    def blame(self) -> Blame | None:
        """None after a fault, or when the run was too long for its calls to be kept."""
        if self.fault or not self.run["calls"]:
            return None
        recursive = self.notes["recursive_names"]
        return find_blame(self.exercise, self.cases, self.run["calls"], recursive)

    @property
    def focus(self) -> int | None:
        """The call at which to open the player."""
        if self.fault:
            is_just_long = self.fault["kind"] in ("too-many-steps", "too-slow")
            return None if is_just_long else self.fault["call"]
        return self.blame.index if self.blame else None

    @property
    def tries_recursion(self) -> bool:
        return self.notes["mentions_itself"] or bool(self.notes["recursive_names"])


def first_failure(
    exercise: WriteFunction, cases: list[Arguments], notes: FunctionNotes
) -> Failure | None:
    for position, (arguments, run) in enumerate(zip(cases, notes["runs"], strict=False)):
        remark = "" if run["fault"] else difference(exercise, arguments, decode(run["result"]))
        if remark is not None:
            return Failure(exercise, cases, notes, position, remark)
    return None
