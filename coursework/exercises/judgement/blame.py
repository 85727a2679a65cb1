"""The smallest input on which a function fails, and the call to blame for it.

This is Shapiro's algorithmic debugging: the call at fault is one whose own answer is wrong, though
the answers of the calls that it makes are right.
"""

from collections.abc import Sized
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from coursework.exercises.definition import Arguments, Request, WriteFunction
from coursework.exercises.judgement.compare import MISFITS, difference
from coursework.exercises.observer.notes import CallNote, Fault, FunctionNotes, RunNote
from coursework.exercises.values import decode, is_object, is_tree, size_of


class Blame(NamedTuple):
    """The deepest call that is known to be wrong."""

    position: int  # in call order
    call: CallNote
    below: list[CallNote]  # the recursive calls that it led to
    trusts_below: bool  # whether there are some, and all are known to be right


@dataclass(frozen=True)
class Failure:
    """All that is known about the smallest input on which a function fails."""

    exercise: WriteFunction
    cases: list[Arguments]
    small: int  # how many of the cases come before the random ones
    notes: FunctionNotes
    position: int  # among the cases
    remark: str  # on the result

    @property
    def arguments(self) -> Arguments:
        """Return the input on which the function fails."""
        return self.cases[self.position]

    @property
    def run(self) -> RunNote:
        """Return the note on the run with the failing input."""
        return self.notes["runs"][self.position]

    @property
    def fault(self) -> Fault | None:
        """Return the exception or stop that ended the failing run, or None if it gave a result."""
        return self.run["fault"]

    @cached_property
    def actual(self) -> Any:
        """Return the result that the student's function gave for the failing input."""
        return decode(self.run["result"])

    @cached_property
    def expected(self) -> Any:
        """Return the oracle's result for the failing input."""
        return self.exercise.expected(self.arguments)

    @cached_property
    def blame(self) -> Blame | None:
        """Return the call to blame, or None if the run has no notes on its calls."""
        if not (calls := self.run["calls"]):
            return None
        verdicts = self._verdicts(calls)
        paths: list[tuple[int, ...]] = []
        for at, call in enumerate(calls):
            paths.append((at,) if call["parent"] is None else (*paths[call["parent"]], at))
        wrong = [at for at, verdict in enumerate(verdicts) if verdict is False]
        blamed = max(wrong, key=lambda at: len(paths[at]), default=0)  # the first call is wrong
        within = (at for at, path in enumerate(paths) if blamed in path[:-1])
        below = [at for at in within if calls[at]["name"] in self.notes["recursive_names"]]
        are_right = bool(below) and all(verdicts[at] for at in below)
        return Blame(blamed, calls[blamed], [calls[at] for at in below], are_right)

    def _verdicts(self, calls: list[CallNote]) -> list[bool | None]:
        """Return whether each of `calls` is right, or None where that is not known.

        A helper that seems wrong in a run that passed was never solving the same problem.
        """
        passed = (call for run in self.notes["runs"][: self.position] for call in run["calls"])
        strangers = {call["name"] for call in passed if self._is_right(call) is False}
        return [None if call["name"] in strangers else self._is_right(call) for call in calls]

    def _is_right(self, call: CallNote) -> bool | None:
        """Return whether the result of `call` is right, or None if the oracle cannot say."""
        if "arguments" not in call or call["gave"] is None:
            return None
        exercise, arguments = self.exercise, tuple(decode(call["arguments"]))
        with suppress(*MISFITS):  # the oracle was not written for such arguments
            is_tried = all(map(_is_like, arguments, zip(*self.cases, strict=False)))
            if is_tried and (exercise.precondition is None or exercise.precondition(*arguments)):
                return difference(exercise, arguments, decode(call["result"])) is None
        return None


def remark_on(exercise: WriteFunction, arguments: Arguments, run: RunNote) -> str | None:
    """Return None if `run` gave a right result for `arguments`; otherwise a remark, or ""."""
    return "" if run["fault"] else difference(exercise, arguments, decode(run["result"]))


def first_failure(
    exercise: WriteFunction, request: Request, notes: FunctionNotes
) -> tuple[Failure | None, tuple[int, ...]]:
    """Return the failure to report from the runs in `notes` on the inputs of `request`, or None,
    and the positions of the right results.

    A run that was only slow is a failure if speed counts, or if it hides most of the inputs. One
    that the processor's clock stopped says nothing of speed, since machines differ.
    """
    cases, runs = [tuple(decode(each)) for each in request["inputs"]], notes["runs"]
    remarks = [remark_on(exercise, *pair) for pair in zip(cases, runs, strict=False)]
    slow = [at for at, run in enumerate(runs) if run["is_slow"]]
    wrong = [at for at, remark in enumerate(remarks) if remark is not None and at not in slow]
    if 2 * (len(runs) - len(slow)) < request["small"]:
        wrong += slow
    elif exercise.speed_counts:
        wrong += [at for at in slow if not is_stopped_by_clock(runs[at])]
    right = tuple(at for at, remark in enumerate(remarks) if remark is None)
    if not wrong:
        return None, right
    at = wrong[0]
    return Failure(exercise, cases, request["small"], notes, at, remarks[at] or ""), right


def is_stopped_by_clock(run: RunNote) -> bool:
    """Tell whether `run` was stopped for its processor time, and not for its steps."""
    return run["fault"] is not None and run["fault"]["kind"] == "too-slow"


def _is_like(argument: Any, tried: tuple[Any, ...]) -> bool:
    """Tell whether `argument` is of a type and size that lies among the values `tried`."""
    alike = [value for value in tried if type(value) is type(argument)]
    if not alike or argument is None:
        return bool(alike)
    if is_object(argument):  # an oracle may never leave a cycle that a faulty answer has made
        size = size_of(argument)
        return is_tree(argument) and any(size <= size_of(each) for each in reversed(alike))
    if isinstance(argument, Sized):
        return min(map(len, alike)) <= len(argument) <= max(map(len, alike))
    return bool(min(alike) <= argument <= max(alike))
