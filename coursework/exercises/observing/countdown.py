"""Recursion that only counts: each call passes the whole job on, and the last one does it."""

from collections.abc import Sized
from itertools import pairwise
from typing import Any

from coursework.exercises.data import encode, is_plain
from coursework.exercises.observing.runs import nestings
from coursework.tracing import Call, Kind, Run

Ending = tuple[str, int, str]  # a counter's name, its last value, and what that is measured from


def counter_endings(run: Run, argument: Any) -> set[Ending] | None:
    """Where the counter ended, if that is all that the recursion changed, and otherwise nothing.

    Should it end in the same place on every input, the last call learnt nothing from the others.
    None means that the run did not recurse. It must have been recorded with its variables.
    """
    recursive = {name for name, nesting in nestings(run).items() if nesting > 1}
    chain = [call for call in run.calls if call.name in recursive]
    if not chain:
        return None
    if not _only_hands_on(chain, run):
        return set()
    on_entry = {call: known for kind, call, _, known, _ in run.events if kind is Kind.CALL}
    first, last = on_entry[chain[0]] or {}, on_entry[chain[-1]] or {}
    data = {name: value for name, value in last.items() if not callable(value)}
    changed = [name for name in data if encode(data[name]) != encode(first.get(name))]
    if len(changed) != 1 or type(data[changed[0]]) is not int or not is_plain(data):
        return set()
    size = len(argument) if isinstance(argument, Sized) else 0
    (counter,) = changed
    return {(counter, data[counter], "zero"), (counter, data[counter] - size, "the input's length")}


def _only_hands_on(chain: list[Call], run: Run) -> bool:
    is_straight = all(caller.children == [callee] for caller, callee in pairwise(chain))
    return is_straight and encode(chain[-1].result) == encode(run.result)
