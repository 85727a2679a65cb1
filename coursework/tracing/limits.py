"""What a run may spend, and how it is ended in a way that no `except` can undo."""

import dis
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from timeit import repeat
from types import FrameType
from typing import Any, NoReturn

from coursework.support import IN_BROWSER
from coursework.tracing.stops import Stop

MAX_ITEMS = 10_000_000
MAX_BITS = 2_000_000
GROWING = frozenset({str, list, tuple, set})
SIZED = frozenset({str, list, tuple, dict})
LIFTED_LIMIT = 50_000  # code that asks for more knows its depth, which is slow to measure
TICKS_PER_READING = 64
TIME_PER_TICK = 6e-6  # seconds; an ordinary statement takes a third of this, recording included
TIME_PER_WORK = 60e-9  # seconds allowed for each unit of `Heap.work`
MAX_READING = 0.4  # one long operation, such as an import, does not end a run
YARDSTICK = "for n in range(2000): n * n"
YARDSTICK_TIME = 100e-6  # seconds, on the kind of machine that the times above suit

ENTERING_HANDLER = dis.opmap["PUSH_EXC_INFO"]


@dataclass(frozen=True)
class Limits:
    """The most steps, depth of calls, printed characters and slow seconds that a run may use."""

    max_steps: int
    max_depth: int
    max_output: int
    max_slow_seconds: float


class SlowTime:
    """Measures the processor time that is spent beyond what ordinary statements would take.

    Counting steps cannot end a loop that searches an ever longer list. Ordinary statements add
    nothing here, and waiting for a busy machine is not counted. Pyodide has no processor clock,
    so there the total stays at 0.
    """

    def __init__(self) -> None:
        self._clock = processor_clock()
        self._slowness = machine_slowness()
        self._latest = self._clock(), 0
        self._seconds = 0.0

    def reading(self, heap_work: int) -> float:
        """Return the total so far, given the heap's own `heap_work`. Call it every few ticks."""
        (then, earlier_work), self._latest = self._latest, (self._clock(), heap_work)
        allowed = TIME_PER_TICK * TICKS_PER_READING + TIME_PER_WORK * (heap_work - earlier_work)
        spent = (self._latest[0] - then) / self._slowness
        # Quick ticks make up for slow ones, since Windows counts time in jumps of 16 ms.
        self._seconds = max(0.0, self._seconds + min(spent - allowed, MAX_READING))
        return self._seconds


def processor_clock() -> Callable[[], float]:
    """Return the clock of this thread's processor time or, without one, a clock that stays at 0."""
    return float if IN_BROWSER else getattr(time, "thread_time", float)


@cache
def machine_slowness() -> float:
    """Return how many times longer than usual this machine takes over ordinary statements."""
    return max(1.0, min(repeat(YARDSTICK, timer=processor_clock(), number=1)) / YARDSTICK_TIME)


def is_near_recursion_limit() -> bool:
    """Tell whether the stack is so deep that the trace function would soon fail."""
    limit = sys.getrecursionlimit()
    if limit > LIFTED_LIMIT:
        return False
    try:
        sys._getframe(limit - 2 * TICKS_PER_READING)
    except ValueError:
        return False
    return True


def huge_variable(variables: Mapping[str, Any]) -> str | None:
    """Return the name among `variables` of a value that would fill the memory if it kept doubling.

    >>> huge_variable({"n": 3, "text": "ab" * MAX_ITEMS})
    'text'
    """
    for name in variables:
        kind = type(value := variables[name])
        if kind is int:
            if value.bit_length() > MAX_BITS:
                return name
        elif kind in SIZED and _size(value) > MAX_ITEMS:
            return name
    return None


def _size(items: Any) -> int:
    """Return the length of `items` or, if they grow from first to last, about their total."""
    if not items:
        return 0
    if type(items) is dict:
        first, last = next(iter(items.values())), next(reversed(items.values()))
    else:
        first, last = items[0], items[-1]
    if type(first) not in GROWING or type(last) not in GROWING:
        return len(items)
    return len(items) * max(1, abs(len(last) - len(first)) // 2)


class Unwinder:
    """The trace function once a run is stopped.

    Handlers and `finally` blocks may tidy up, but each new call or backward jump raises the
    stop again. Without those, whatever code catches it soon runs out.
    """

    def __init__(self, stop: Stop, is_watched: Callable[[FrameType], bool]) -> None:
        self._stop = stop
        self._is_watched = is_watched

    def take_over(self, frame: FrameType | None) -> None:
        """Replace the recorder in `frame` and in the frames that wait for it."""
        sys.settrace(self._on_call)
        while frame is not None:
            if self._is_watched(frame):
                frame.f_trace = self._line_hook(frame)
            frame = frame.f_back

    def raise_in(self, frame: FrameType) -> NoReturn:
        """Raise the stop in `frame` from its trace function, and go on tracing."""
        frame.f_trace = _WhenDropped(lambda: self._resume(frame))
        raise self._stop.with_traceback(None)

    def _resume(self, frame: FrameType) -> None:
        """Switch tracing back on after a stop was raised in `frame`, so that it can be raised
        again.
        """
        sys.settrace(self._on_call)
        frame.f_trace = self._line_hook(frame) if self._is_watched(frame) else None

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        """Raise the stop in a new `frame` of shown code, or return a trace function if it is a
        generator that resumes.
        """
        if not self._is_watched(frame):
            return None
        is_resumed_generator = frame.f_trace is not None  # perhaps only to be closed
        if not is_resumed_generator:
            self.raise_in(frame)
        return self._line_hook(frame)

    def _line_hook(self, start: FrameType) -> Callable[[FrameType, str, Any], Any]:
        """Return a trace function for the frame `start` that raises the stop if a loop goes
        round."""
        latest_line = start.f_lineno or 0
        latest_instruction = -1

        def on_event(frame: FrameType, event: str, arg: Any) -> Any:
            nonlocal latest_line, latest_instruction
            if event == "line":
                went_back, latest_line = frame.f_lineno <= latest_line, frame.f_lineno
                if went_back and frame.f_code.co_code[frame.f_lasti] != ENTERING_HANDLER:
                    self.raise_in(frame)
            elif event == "opcode":  # only where `Routine.silent_jumps` asks for these
                if frame.f_lasti == latest_instruction:
                    self.raise_in(frame)
                latest_instruction = frame.f_lasti
            return on_event

        return on_event


class _WhenDropped:
    """Python switches off a trace function that raises, then drops the frame's `f_trace`.

    Left in `f_trace`, this object is dropped at just the moment to switch tracing back on.
    """

    def __init__(self, action: Callable[[], None]) -> None:
        self._action = action

    def __call__(self, frame: FrameType, event: str, arg: Any) -> None:
        """Do nothing: this is never called, but `f_trace` should hold a trace function."""

    def __del__(self) -> None:
        self._action()
