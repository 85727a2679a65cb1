"""What a run may spend, apart from steps and depth."""

import gc
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from timeit import repeat
from typing import Any

MAX_ITEMS = 10_000_000
MAX_BITS = 2_000_000
GROWING = frozenset({str, list, tuple, set})
LIFTED_LIMIT = 50_000  # code that asks for more knows its depth, which is slow to measure
TICKS_PER_READING = 64
SLOW_TICK = 20e-6  # seconds; an ordinary statement takes a tenth of this, recording included
COPYING_TIME = 60e-9  # seconds allowed for each unit of `Camera.work`
LONGEST_READING = 0.4  # one long wait, such as an import, does not end a run
YARDSTICK = "for n in range(2000): n * n"
YARDSTICK_TIME = 100e-6  # seconds, on the kind of machine that the times above suit


class SlowWork:
    """Processor time spent in statements far slower than ordinary ones.

    Counting steps cannot end a loop that searches an ever longer list. Ordinary statements
    add nothing here, so a slow or busy machine does not end a run that a fast one finishes.
    """

    def __init__(self) -> None:
        self._seconds = 0.0
        self._slowness = machine_slowness()
        self._copying = 0
        self._clocks = time.thread_time(), time.perf_counter()

    def reading(self, copying: int) -> float:
        """The total so far, without the recorder's own copying. Read every few ticks."""
        earlier, self._clocks = self._clocks, (time.thread_time(), time.perf_counter())
        allowed, self._copying = COPYING_TIME * (copying - self._copying), copying
        worked = (self._clocks[0] - earlier[0]) / self._slowness - allowed
        waited = (self._clocks[1] - earlier[1]) / self._slowness - allowed
        # Windows counts processor time in jumps of 16 ms, so the wall clock has to agree.
        if min(worked, waited) > SLOW_TICK * TICKS_PER_READING:
            self._seconds += min(worked, LONGEST_READING)
        return self._seconds


@cache
def machine_slowness() -> float:
    """How many times longer than usual this machine takes over ordinary statements."""
    return max(1.0, min(repeat(YARDSTICK, timer=time.perf_counter, number=1)) / YARDSTICK_TIME)


@contextmanager
def collector_paused() -> Iterator[None]:
    """The garbage collector would search a growing recording again and again."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def is_near_recursion_limit() -> bool:
    """At the limit the trace function itself would fail, and Python would switch it off."""
    limit = sys.getrecursionlimit()
    if limit > LIFTED_LIMIT:
        return False
    try:
        sys._getframe(limit - 2 * TICKS_PER_READING)
    except ValueError:
        return False
    return True


def huge_variable(variables: Mapping[str, Any]) -> str | None:
    """The name of a value that would fill the memory if it doubled a few more times.

    >>> huge_variable({"n": 3, "text": "ab" * MAX_ITEMS})
    'text'
    """
    for name, value in variables.items():
        kind = type(value)
        if kind is int:
            if value.bit_length() > MAX_BITS:
                return name
        elif kind in (str, list, tuple, dict) and _size(value) > MAX_ITEMS:
            return name
    return None


def _size(items: Any) -> int:
    """The length or, where the items themselves grow from first to last, about their total."""
    values = items.values() if isinstance(items, dict) else items
    first: Any = next(iter(values), 0)
    if type(first) not in GROWING or type(last := next(reversed(values))) not in GROWING:
        return len(items)
    return len(items) * max(1, abs(len(last) - len(first)) // 2)
