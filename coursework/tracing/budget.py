"""What a run may spend, apart from steps and depth."""

import sys
import time
from collections.abc import Mapping
from typing import Any

MAX_ITEMS = 10_000_000
MAX_BITS = 2_000_000
LIFTED_LIMIT = 50_000  # code that asks for more knows its depth, which is slow to measure
TICKS_PER_READING = 64
SLOW_TICK = 20e-6  # seconds; an ordinary statement takes a tenth of this, recording included
COPYING_TIME = 60e-9  # seconds allowed for each unit of `Camera.work`
LONGEST_READING = 0.4  # one long wait, such as an import, does not end a run


class SlowWork:
    """Processor time spent in statements far slower than ordinary ones.

    Counting steps cannot end a loop that searches an ever longer list. Ordinary statements
    add nothing here, so a slow or busy machine does not end a run that a fast one finishes.
    """

    def __init__(self) -> None:
        self._seconds = 0.0
        self._last_reading = time.thread_time()

    def reading(self, copying: int) -> float:
        """The total so far, without the recorder's own copying. Read every few ticks."""
        now = time.thread_time() - COPYING_TIME * copying
        elapsed, self._last_reading = now - self._last_reading, now
        if elapsed > SLOW_TICK * TICKS_PER_READING:
            self._seconds += min(elapsed, LONGEST_READING)
        return self._seconds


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
        elif kind in (str, list, tuple) and len(value) > MAX_ITEMS:
            return name
    return None
