"""The smallest input on which a function fails, and the call to blame for it.

This is Shapiro's algorithmic debugging: the call at fault is one whose own answer is wrong, though
the answers of the calls that it makes are right.
"""

from collections.abc import Sized
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from coursework.exercises.definition import Arguments, WriteFunction
from coursework.exercises.judgement.compare import MISFITS, difference
from coursework.exercises.observer.runs import CallNote, Fault, FunctionNotes, RunNote
from coursework.exercises.values import decode, is_object, is_tree, size_of

Diagnosis = tuple[str, str]  # a code, and its message


@dataclass(frozen=True)
class Blame:
    index: int
    arguments: Arguments
    below: list[CallNote]  # the recursive calls that it led to
    trusts_below: bool  # whether there are some, and all are known to be right


@dataclass(frozen=True)
class Failure:
    """All that is known about the smallest input on which a function fails."""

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
        """The deepest call known to be wrong. None after a fault, or if no calls were kept."""
        if self.fault or not self.run["calls"]:
            return None
        calls, recursive = self.run["calls"], self.notes["recursive_names"]
        verdicts = self._verdicts(calls)
        paths: list[tuple[int, ...]] = []
        for at, call in enumerate(calls):
            paths.append((at,) if call["parent"] is None else (*paths[call["parent"]], at))
        wrong = [at for at, verdict in enumerate(verdicts) if verdict is False]
        index = max(wrong, key=lambda at: len(paths[at]), default=0)  # the first call is wrong
        within = (at for at, path in enumerate(paths) if index in path[:-1])
        below = [at for at in within if calls[at]["name"] in recursive]
        arguments = tuple(decode(calls[index].get("arguments", [])))
        are_right = bool(below) and all(verdicts[at] for at in below)
        return Blame(index, arguments, [calls[at] for at in below], are_right)

    def _verdicts(self, calls: list[CallNote]) -> list[bool | None]:
        """A helper that seems wrong in a run that passed was never solving the same problem."""
        passed = [run["calls"] for run in self.notes["runs"][: self.position]]
        inner = (call for each in passed for call in each if self._is_within_helper(call, each))
        helpers_fit = False not in map(self._is_right, inner)
        return [
            self._is_right(call) if helpers_fit or not self._is_within_helper(call, calls) else None
            for call in calls
        ]

    def _is_right(self, call: CallNote) -> bool | None:
        """None where the oracle cannot say."""
        if "arguments" not in call or call["gave"] is None:
            return None
        exercise, arguments = self.exercise, tuple(decode(call["arguments"]))
        if not all(map(_is_like, arguments, zip(*self.cases, strict=False))):
            return None
        try:
            if exercise.precondition is not None and not exercise.precondition(*arguments):
                return None
            return difference(exercise, arguments, decode(call["result"])) is None
        except MISFITS:  # the oracle was not written for such arguments
            return None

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
    def is_base_case_wrong(self) -> bool:
        """On a larger input, a call that does not recurse may only have failed a test."""
        blame = self.blame
        if blame is None or blame.below or not blame.arguments:
            return False
        is_recursive = self.run["calls"][blame.index]["name"] in self.notes["recursive_names"]
        return is_recursive and all(map(_is_tiny, blame.arguments, self.cases[0]))

    @property
    def tries_recursion(self) -> bool:
        may_loop = not self.exercise.recursive
        return may_loop or self.notes["mentions_itself"] or bool(self.notes["recursive_names"])


def _is_tiny(argument: object, smallest: object) -> bool:
    size = len(argument) if isinstance(argument, str | list) else argument
    return argument == smallest or size in (0, 1)


def first_failure(
    exercise: WriteFunction, cases: list[Arguments], notes: FunctionNotes
) -> Failure | None:
    for position, (arguments, run) in enumerate(zip(cases, notes["runs"], strict=False)):
        if run["is_slow"]:
            continue
        remark = "" if run["fault"] else difference(exercise, arguments, decode(run["result"]))
        if remark is not None:
            return Failure(exercise, cases, notes, position, remark)
    slow = [at for at, run in enumerate(notes["runs"]) if run["is_slow"]]
    is_mostly_unseen = 2 * (len(notes["runs"]) - len(slow)) < len(tuple(exercise.inputs))
    if slow and (exercise.speed_counts or is_mostly_unseen):
        return Failure(exercise, cases, notes, slow[0], "")
    return None


def _is_like(argument: Any, tried: tuple[Any, ...]) -> bool:
    """Whether the argument is of a type and size that the exercise itself tries."""
    alike = [value for value in tried if type(value) is type(argument)]
    if not alike or argument is None:
        return bool(alike)
    if is_object(argument):  # an oracle may never leave a cycle that a faulty answer has made
        return is_tree(argument) and size_of(argument) <= max(map(size_of, alike))
    if isinstance(argument, Sized):
        return min(map(len, alike)) <= len(argument) <= max(map(len, alike))
    return bool(min(alike) <= argument <= max(alike))
