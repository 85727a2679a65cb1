"""All that is known about the smallest input on which a function fails."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from coursework.exercises.data import decode
from coursework.exercises.definition import Arguments, WriteFunction
from coursework.exercises.judging.blame import Blame, are_all_right, find_blame
from coursework.exercises.judging.comparing import difference
from coursework.exercises.observing.notes import CallNote, Fault, FunctionNotes, RunNote

Diagnosis = tuple[str, str]  # a code, and its message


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
        calls = self.run["calls"]
        if not self._helpers_fit_the_oracle():
            calls = [
                _unjudged(call) if self._is_within_helper(call, calls) else call for call in calls
            ]
        return find_blame(self.exercise, self.cases, calls, recursive)

    def _helpers_fit_the_oracle(self) -> bool:
        """A helper that seems wrong in a run that passed was never solving the same problem."""
        passed = [run["calls"] for run in self.notes["runs"][: self.position]]
        inner = [call for calls in passed for call in calls if self._is_within_helper(call, calls)]
        return are_all_right(self.exercise, self.cases, inner)

    def _is_within_helper(self, call: CallNote, calls: list[CallNote]) -> bool:
        if call["parent"] is None or call["name"] == self.notes["name"]:
            return False
        return calls[call["parent"]]["name"] in self.notes["recursive_names"]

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


def _unjudged(call: CallNote) -> CallNote:
    bare = call.copy()
    bare.pop("arguments", None)
    return bare


def first_failure(
    exercise: WriteFunction, cases: list[Arguments], notes: FunctionNotes
) -> Failure | None:
    for position, (arguments, run) in enumerate(zip(cases, notes["runs"], strict=False)):
        remark = "" if run["fault"] else difference(exercise, arguments, decode(run["result"]))
        if remark is not None:
            return Failure(exercise, cases, notes, position, remark)
    return None
