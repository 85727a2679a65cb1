"""Reasons to doubt that an answer's recursion does its work. A doubt never changes a verdict.

There are two measures: how much of the work is done in recursive calls, and whether the results
depend on what those calls return.
"""

import inspect
from collections.abc import Callable, Iterator
from itertools import islice

from coursework.exercises.observer.runs import (
    Answer,
    outcome,
    outermost_recursive,
    result_of,
)
from coursework.exercises.observer.state import SavedState
from coursework.exercises.values import Json, decode, encode, is_plain
from coursework.tracing import Call, TracedRun

MIN_SHARE = 0.05  # of the work
MAX_CALLS_READ = 200
SPARE_STEPS = 5_000
LITTLE_WORK = "nearly all of its work is done outside its recursive calls"
NO_EFFECT = "its results do not seem to come from what its recursive calls return"
ALL_REMEMBERED = "no call recursed, perhaps because a memo already held every result"


class RecursionTally:
    """What the finished runs of one answer show of its recursion."""

    def __init__(self) -> None:
        self._runs: list[tuple[Json, Json, int]] = []  # arguments, result and steps
        self._work = self._work_within = self._most_calls = 0
        self._is_known_early = True  # whether each result was at hand before any recursive call
        self._returned: set[str] = set()  # by recursive helpers that only return a value
        self._results: set[str] = set()  # of the runs in which they did

    def add(self, arguments: Json, run: TracedRun, depths: list[int]) -> None:
        """Add `run`, on `arguments`, to the counts. `depths` has the recursion depth of each of its
        calls.
        """
        work = [1 + call.steps + call.unseen for call in run.calls]
        within = [amount for amount, depth in zip(work, depths, strict=True) if depth > 1]
        self._work += sum(work)
        self._work_within += sum(within) + len(run.cache_hits)
        self._most_calls = max(self._most_calls, len(within))
        self._runs.append((arguments, outcome(run), run.steps))
        if within and self._is_known_early:
            first = next(call for call in run.calls if depths[call.index] > 1)
            self._is_known_early = repr(outcome(run)) in map(repr, map(encode, _at_hand(first)))
        is_helped = within and run.calls[0].name not in run.recursive
        # With more arguments, the answer may rightly give its helpers only some of them.
        if not is_helped or len(arguments) > 1 or len(run.calls) > MAX_CALLS_READ:
            return
        helpers = outermost_recursive(run, depths)
        returned = [result_of(call) for call in helpers]
        only_return = not any(call.changed_variables or call.result is None for call in helpers)
        if only_return and is_plain(returned):
            self._returned.add(repr(encode(returned)))
            self._results.add(repr(outcome(run)))

    def doubt(self, has_memo: bool) -> str:
        """Return a doubt that the recursion does the work, or "". `has_memo` excuses having few
        calls.
        """
        if self._work_within < MIN_SHARE * self._work or (self._most_calls < 2 and not has_memo):
            return LITTLE_WORK
        # If two inputs get the same from the helpers but different results, more is at work.
        has_no_effect = len(self._returned) < len(self._results)
        return NO_EFFECT if has_no_effect or (self._is_known_early and self._most_calls) else ""

    def ignores_its_calls(
        self, answer: Answer, record: Callable[[Json, int], TracedRun], state: SavedState
    ) -> bool:
        """Tell whether `answer` gives the same results when its calls of itself do nothing.

        Its global name is bound to a function that always gives the smallest input's result.
        `record` makes each run, after `state` has restored the answer's variables.
        """
        namespace = getattr(inspect.unwrap(answer), "__globals__", {})
        names = [name for name, value in namespace.items() if value is answer]
        skipped = []

        def stub(*arguments: object, **_: object) -> object:
            skipped.append(arguments)
            return decode(self._runs[0][1])

        try:
            for arguments, result, steps in reversed(self._runs if names else []):
                state.restore()
                namespace.update(dict.fromkeys(names, stub))
                if outcome(record(arguments, steps + SPARE_STEPS)) != result:
                    return False
        finally:
            namespace.update(dict.fromkeys(names, answer))
        return bool(skipped)


def _at_hand(call: Call) -> Iterator[object]:
    """Yield the arguments of `call` and its callers, and what their earlier calls have returned."""
    while call.parent:
        yield from call.values.values()
        earlier = (each for each in call.parent.children if each.index < call.index)
        yield from map(result_of, islice(earlier, MAX_CALLS_READ))
        call = call.parent
