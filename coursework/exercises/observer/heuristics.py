"""Heuristics for "is it recursive?": whether recursion does an answer's work.

No test can decide that, so these are guesses, and all of them are in this file. Recursion is taken
to do the work if it goes deeper on larger inputs, if the results change when it is cut off, and if
it is more than a countdown, a chore, or a small job beside a big loop.
"""

import inspect
import re
import sys
from collections.abc import Callable, Collection, Iterator, Sized
from functools import cache
from itertools import pairwise
from math import factorial
from types import CodeType, FrameType, FunctionType
from typing import Any

from coursework.exercises.observer.runs import (
    Recursion,
    RunNote,
    down_to,
    note_run,
    outcome,
    result_of,
)
from coursework.exercises.observer.state import Dependencies, Remedy, Snapshot, is_students
from coursework.exercises.values import Json, decode, encode, is_plain, size_of
from coursework.tracing import Call, TracedRun, describe

DIFFERENT_DEPTHS = 3  # a wrapper that calls itself once shows two
FRESH_RUNS = 8
MAX_TINY = 4  # the size of inputs that may be too small to take any answer to those depths
SPARE_STEPS = 5_000
LONG_SEARCH = 20_000  # steps: far more than setting up a board or a table takes
LOPSIDED = 100
CONSTANTS = ("None", "True", "False", "''", "[]")  # True and False serve as 1 and 0 too
MAX_COUNT = 1_000
MANY_TESTS = 100  # in one run: the mark of a search
MIN_ENTRIES = 4  # of a table, so that a result is not in it by chance
MAX_SET_UP_STEPS = 30  # outside a recursion, which are never worth a person's time
MAX_CALLS_SEARCHED = 400  # in one run, for a helper that has the result early

Trials = list[tuple[Json, RunNote]]  # inputs, each with its run
Ending = tuple[str, int, str]  # a counter's name, its last value, and what that is measured from


class Signs:
    """What the runs that are judged show of the recursion, gathered one run at a time."""

    def __init__(self) -> None:
        self.recursive: set[str] = set()  # the functions' names
        self.chores = Chores()
        self.only_hands_on = True
        self._early_solvers: list[set[str]] = []
        self._results: set[str] = set()

    def learn_from(self, run: TracedRun, recursion: Recursion) -> None:
        self.recursive |= recursion.names
        if run.error is not None:
            return
        self.chores.learn_from(run, self.recursive)
        if not recursion.calls:  # it met a base case, or a memo that was already filled
            return
        self.only_hands_on = self.only_hands_on and _only_hands_on(recursion.calls, run)
        if all(self._early_solvers) and len(run.calls) <= MAX_CALLS_SEARCHED:
            self._results.add(result := describe(result_of(run.calls[0])))
            self._early_solvers.append(_early_solvers(run, recursion, result))

    def works_outside(self, runs: list[RunNote]) -> bool:
        """Whether most steps lie outside the recursion, or the result is known before it ends.

        That is too weak a sign to fail an answer, but a marker should look at it.
        """
        recursing = [run for run in runs if run["nesting"] > 1]
        outside = [run["work_outside"] for run in recursing]
        within = sum(run["work_within"] for run in recursing)
        if sum(outside) > within and max(outside) > MAX_SET_UP_STEPS:
            return True
        is_coincidence = len(self._results) < 2
        return not is_coincidence and bool(set.intersection(*self._early_solvers))


def _early_solvers(run: TracedRun, recursion: Recursion, result: str) -> set[str]:
    """The helpers whose one call gave the whole result, with the recursion still to come."""
    return {
        call.name
        for call in run.calls[: recursion.calls[-1].index]
        if run.recording.counts[call.routine] == 1
        and not any(call in later.ancestors() for later in recursion.calls)
        and describe(result_of(call)) == result
    }


class Probe:
    """Runs an answer again in altered ways, to see what part its recursion plays."""

    def __init__(
        self, record: Callable[..., TracedRun], snapshot: Snapshot, max_steps: int
    ) -> None:
        self._record = record  # takes the arguments, the steps allowed, and whether to keep lines
        self._snapshot = snapshot
        self._max_steps = max_steps
        self._reset_memo: Remedy | None = None

    def role_of_recursion(self, finished: Trials, signs: Signs) -> str:
        """One of "needed", "token", "idle", "shallow" and "absent"."""
        trials = finished[::-1]  # the largest tell the most
        role = self._role_in(trials, signs)
        if role != "needed" and (larger := self._enlarged(trials)):
            return self._role_in(larger + trials, signs)
        return role

    def _role_in(self, trials: Trials, signs: Signs) -> str:
        depths = {run["nesting"] for _, run in trials} - {0}
        could_recurse = max(depths, default=0) > 1 or self._snapshot.dependencies.mentions_itself
        if len(depths) < DIFFERENT_DEPTHS and could_recurse:
            depths = self._depths_without_memory(trials[:FRESH_RUNS], depths)
        if len(depths) < DIFFERENT_DEPTHS:
            return "shallow" if max(depths, default=0) > 1 else "absent"
        if any(self._survives_cut(trials, constant) for constant in CONSTANTS):
            return "idle"
        if _works_elsewhere(trials[0][1]) or signs.chores.are_all_it_does():
            return "token"
        return "token" if signs.only_hands_on and self._only_counts(trials) else "needed"

    def _enlarged(self, trials: Trials) -> Trials:
        """Runs on inputs twice as large, where the author's are all tiny. None is judged."""
        if any(size_of(value) > MAX_TINY for arguments, _ in trials for value in decode(arguments)):
            return []
        self._reset_memo, larger = None, []
        for arguments, _ in trials[:FRESH_RUNS]:
            doubled = [2 * each if type(each) in (int, str, list) else each for each in arguments]
            run = self._run_afresh(doubled, SPARE_STEPS)
            if run.error is None:
                larger.append((doubled, note_run(run, Recursion(run))))
        return larger

    def _depths_without_memory(self, trials: Trials, known: set[int]) -> set[int]:
        """A memo hides recursion, whether these runs filled it or the student's own did."""
        for reset in (None, *self._snapshot.memo_resets()):
            self._reset_memo = reset
            depths = set(known)
            for arguments, note in trials:
                run = self._run_afresh(arguments, self._max_steps)
                if outcome(run) != note["result"]:
                    break
                depths.add(max(Recursion(run).nesting, 1))
                if len(depths) >= DIFFERENT_DEPTHS:
                    return depths
        return known

    def _survives_cut(self, trials: Trials, constant: str) -> bool:
        for arguments, note in trials:
            work = note["steps"] + note["work_within"] + note["work_outside"]
            with Cut(self._snapshot.dependencies, constant, work + SPARE_STEPS) as cut:
                run = self._run_afresh(arguments, note["steps"] + SPARE_STEPS)
            if outcome(run) != note["result"] or not cut.is_complete:
                return False
        return True

    def _only_counts(self, trials: Trials) -> bool:
        common: set[Ending] | None = None
        for arguments, note in trials:
            if note["steps"] > SPARE_STEPS or not arguments:
                return False
            run = self._run_afresh(arguments, self._max_steps, lines=True)
            endings = _counter_endings(run, decode(arguments[0]))
            if endings is not None:
                common = endings if common is None else common & endings
                if not common:
                    return False
        return common is not None

    def _run_afresh(self, arguments: Json, max_steps: int, lines: bool = False) -> TracedRun:
        self._snapshot.restore()
        if self._reset_memo is not None:
            self._reset_memo()
        return self._record(arguments, max_steps, lines)


def _works_elsewhere(run: RunNote) -> bool:
    """Whether a long search ran beside the recursion, and not within it."""
    return run["work_outside"] > max(LONG_SEARCH, LOPSIDED * run["work_within"])


# Cutting the recursive calls off, to see whether the answer needs them


class _OverrunError(Exception):
    """With its calls cut off, the answer has gone on for far longer than it did with them."""


class Cut:
    """Within this block, every recursive call of a student's function returns `constant`.

    While a function runs, its code is swapped for a stand-in. The running call keeps the real
    code, so only the calls that it makes to itself are affected.
    """

    def __init__(self, dependencies: Dependencies, constant: str, max_calls: int) -> None:
        self._known = dependencies.functions
        self._constant = constant
        self._calls_left = max_calls  # rounds of generator expressions count, though not steps
        self._running: dict[CodeType, list[FunctionType]] = {}
        self.is_complete = True  # false if some recursive call got through, or the run overran

    def __enter__(self) -> "Cut":
        self._earlier = sys.getprofile()
        sys.setprofile(self._notice)
        return self

    def __exit__(self, *_: object) -> None:
        sys.setprofile(self._earlier)
        for code in list(self._running):
            self._mend(code)

    def _notice(self, frame: FrameType, event: str, _: Any) -> None:
        if event not in ("call", "return"):
            return
        code = frame.f_code
        self._calls_left -= event == "call" and bool(self._running)
        if self._calls_left < 0 and is_students(code):
            self.is_complete = False
            raise _OverrunError
        if event == "return":
            self._mend(code)
        elif code in self._running:
            self.is_complete = False
        elif is_students(code) and code.co_flags & inspect.CO_NEWLOCALS:
            self._running[code] = [
                function for function in self._functions_near(frame) if function.__code__ is code
            ]
            for function in self._running[code]:
                function.__code__ = _stand_in(code, self._constant)

    def _mend(self, code: CodeType) -> None:
        for function in self._running.pop(code, ()):
            function.__code__ = code

    def _functions_near(self, frame: FrameType) -> Iterator[FunctionType]:
        """A frame does not know its function, but an inner one has itself among its variables."""
        yield from self._known
        if frame.f_code.co_freevars:
            for value in frame.f_locals.values():
                function = inspect.unwrap(value) if callable(value) else None
                if isinstance(function, FunctionType):
                    yield function


@cache
def _compiled(free_variables: int, body: str) -> CodeType:
    names = "".join(f"free{number}, " for number in range(free_variables))
    source = f"def outer({names}):\n def stand_in(*_, **__):\n  [{names}]\n  {body}"
    outer = _inner_code(compile(source, __file__, "exec"))
    return _inner_code(outer)


def _inner_code(code: CodeType) -> CodeType:
    return next(constant for constant in code.co_consts if isinstance(constant, CodeType))


def _stand_in(code: CodeType, constant: str) -> CodeType:
    """Python lets code replace code only if it is of the same kind, with as many free variables."""
    is_generator = code.co_flags & inspect.CO_GENERATOR
    return _compiled(
        len(code.co_freevars), "yield from ()" if is_generator else f"return {constant}"
    )


# Recursion that only counts: each call passes the whole job on, and the last one does it


def _counter_endings(run: TracedRun, argument: Any) -> set[Ending] | None:
    """Where the counter ended, if that is all that the recursion changed, and otherwise nothing.

    Should it end in the same place on every input, the last call learnt nothing from the others.
    None means that the run did not recurse.
    """
    chain = Recursion(run).calls
    if not chain:
        return None
    if not _only_hands_on(chain, run):
        return set()
    first, last = (call.outer_values | call.values for call in (chain[0], chain[-1]))
    data = {name: value for name, value in last.items() if not callable(value)}
    changed = [name for name in data if encode(data[name]) != encode(first.get(name))]
    if len(changed) != 1 or type(data[changed[0]]) is not int or not is_plain(data):
        return set()
    size = len(argument) if isinstance(argument, Sized) else 0
    (counter,) = changed
    return {(counter, data[counter], "zero"), (counter, data[counter] - size, "the input's length")}


def _only_hands_on(chain: list[Call], run: TracedRun) -> bool:
    is_straight = all(caller.children == [callee] for caller, callee in pairwise(chain))
    return is_straight and encode(chain[-1].result) == encode(run.result)


# Recursion that only does a chore, such as finding a length, for code that solves the problem


class Chores:
    """Gathers, run by run, the chores that each recursive function might be doing.

    A chore is known by what it returns on every input, and not by its name or its source.
    """

    def __init__(self) -> None:
        self._possible: dict[str, set[str]] = {}
        self._is_the_task = True
        self._returns_its_input = True
        self._most_calls = 0
        self._results: set[str] = set()

    def learn_from(self, run: TracedRun, recursive: Collection[str]) -> None:
        if not all(self._possible.values()):
            return
        calls, _ = down_to(recursive, run)
        for call in calls:
            chores = set(_chores(call, run)) if _is_straight(call, recursive) else set()
            self._possible[call.name] = chores & self._possible.get(call.name, chores)
            self._is_the_task = self._is_the_task and _settles(call, run)
        self._most_calls = max(self._most_calls, len(calls))
        self._results.add(repr(encode(run.result)))
        if run.calls and _plain(run.result) not in _plain_arguments(run.calls[0]):
            self._returns_its_input = False

    def are_all_it_does(self) -> bool:
        """Whether every recursive function does a chore, and the task asks for more than that."""
        return bool(self._possible) and all(
            any(map(self._is_convincing, chores)) for chores in self._possible.values()
        )

    def _is_convincing(self, chore: str) -> bool:
        if chore == "test":
            return self._most_calls >= MANY_TESTS
        if chore.startswith("look-up"):
            return len(self._results) >= MIN_ENTRIES
        if chore == "copy":
            return not self._returns_its_input
        return not self._is_the_task


def _is_straight(call: Call, recursive: Collection[str]) -> bool:
    """Whether the recursion from this call never branches."""
    while len(onward := [child for child in call.children if child.name in recursive]) == 1:
        (call,) = onward
    return not onward


def _chores(call: Call, run: TracedRun) -> Iterator[str]:
    result = _plain(result_of(call))
    if type(result) is bool:
        if type(run.result) is not bool:
            yield "test"
        return
    for argument in _plain_arguments(call):
        if type(argument) is int and 0 <= argument <= MAX_COUNT:
            yield from _chores_on_number(argument, result)
        elif isinstance(argument, str | list | tuple):
            yield from _chores_on_sequence(list(argument), result)


def _chores_on_number(number: int, result: Any) -> Iterator[str]:
    if result == number:
        yield "count"
    if result == factorial(number):
        yield "factorial"
    if _items(result) in (list(range(number)), list(range(1, number + 1))):
        yield "range"


def _chores_on_sequence(items: list[Any], result: Any) -> Iterator[str]:
    if result == len(items):
        yield "length"
    if _items(result) == items:
        yield "copy"
    if _items(result) == items[::-1]:
        yield "reversal"
    if result in items:
        yield f"look-up in {items}"  # so it must be the same table in every run


def _settles(call: Call, run: TracedRun) -> bool:
    """Whether the answer only reformats the call's result, or compares with a reversal."""
    result, answer = _plain(result_of(call)), _plain(run.result)
    if type(answer) is bool:
        return "reversal" in _chores(call, run)
    return _spelling(result) == _spelling(answer)


def _plain_arguments(call: Call) -> list[Any]:
    return [_plain(value) for value in call.values.values()]


def _plain(value: Any) -> Any:
    """A copy that can be compared without running any of the student's code."""
    return decode(encode(value))


def _items(value: Any) -> Any:
    return list(value) if isinstance(value, str | list | tuple) else value


def _spelling(value: Any) -> list[str]:
    return re.findall(r"\w", str(value))
