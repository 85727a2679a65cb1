"""Recursion that only does a chore, such as finding a length, for code that solves the problem.

A chore is known by what it returns on every input, and not by its name or its source.
"""

import re
from collections.abc import Collection, Iterator
from math import factorial
from typing import Any

from coursework.exercises.data import decode, encode
from coursework.exercises.observing.runs import outermost_calls
from coursework.exercises.observing.subproblems import result_of
from coursework.tracing import Call, Run

LARGEST_COUNT = 1_000
MANY_TESTS = 100  # in one run: the mark of a search
FEWEST_ENTRIES = 4  # of a table, so that a result is not in it by chance


class Chores:
    """Gathers, run by run, the chores that each recursive function might be doing."""

    def __init__(self) -> None:
        self._possible: dict[str, set[str]] = {}
        self._is_the_task = True
        self._returns_its_input = True
        self._most_calls = 0
        self._results: set[str] = set()

    def learn_from(self, run: Run, recursive: Collection[str]) -> None:
        if run.error is not None or not all(self._possible.values()):
            return
        calls = outermost_calls(run, recursive)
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
            return len(self._results) >= FEWEST_ENTRIES
        if chore == "copy":
            return not self._returns_its_input
        return not self._is_the_task


def _is_straight(call: Call, recursive: Collection[str]) -> bool:
    """Whether the recursion from this call never branches."""
    while len(onward := [child for child in call.children if child.name in recursive]) == 1:
        (call,) = onward
    return not onward


def _chores(call: Call, run: Run) -> Iterator[str]:
    result = _plain(result_of(call))
    if type(result) is bool:
        if type(run.result) is not bool:
            yield "test"
        return
    for argument in _plain_arguments(call):
        if type(argument) is int and 0 <= argument <= LARGEST_COUNT:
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


def _settles(call: Call, run: Run) -> bool:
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
