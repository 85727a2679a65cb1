"""Running a function under the recorder."""

import _signal  # type: ignore[import-not-found]  # `signal` wraps these, at ten times the cost
import signal
import sys
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from itertools import islice
from traceback import walk_stack
from types import FrameType
from typing import Any

from coursework.pictures.formatting import format_value
from coursework.support import (
    InputTypeError,
    LimitError,
    collector_paused,
    deep_recursion,
    quoted,
    require_flag,
    require_int,
)
from coursework.tracing import stops
from coursework.tracing.dispatch import Dispatcher
from coursework.tracing.limits import Limits
from coursework.tracing.patches import Console, patched
from coursework.tracing.run import TracedRun
from coursework.tracing.tracer import Tracer

FRAMES_PER_CALL = 6  # room for the wrappers and comprehensions between two shown calls
MAX_NESTING = 8
MIN_RUNAWAY_DEPTH = 50  # of shown calls, for a RecursionError to be theirs
MAX_STEPS = 20_000_000
MAX_DEPTH = 5_000  # recursion through a cache uses the C stack, which no limit protects


class Recorder:
    """Records runs within limits. With `lines=False` it keeps only the calls, which is faster.

    >>> def forever(n):
    ...     return forever(n)
    >>> Recorder(max_depth=50).trace(forever, 1).error.kind
    'runaway-recursion'
    """

    def __init__(
        self,
        max_steps: int = 500_000,
        *,
        max_depth: int = 1_500,
        max_output: int = 100_000,
        max_slow_seconds: float = 1.0,
        lines: bool = True,
    ) -> None:
        if isinstance(max_slow_seconds, bool) or not isinstance(max_slow_seconds, int | float):
            raise InputTypeError(
                f"max_slow_seconds must be a number, not {quoted(max_slow_seconds)}."
            )
        self.lines = require_flag(lines, "lines")
        self.limits = Limits(
            require_int(max_steps, "max_steps", minimum=1, limit=MAX_STEPS),
            require_int(max_depth, "max_depth", minimum=1, limit=MAX_DEPTH),
            require_int(max_output, "max_output", minimum=0),
            max_slow_seconds,
        )

    def trace(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> TracedRun:
        """Record `function(*args, **kwargs)`. If that gives an iterator, run it to its end."""
        _require_traceable(function)
        tracer = Tracer(self.limits, self.lines)
        console = Console(tracer)
        run = TracedRun(function, tracer.recording)
        depth = FRAMES_PER_CALL * self.limits.max_depth
        with (
            deep_recursion(depth),
            _interruptible(tracer),
            patched(function, console) as traced,
            collector_paused(),
        ):
            _watch(lambda: traced(*args, **kwargs), tracer, run)
        if isinstance(run.result, Coroutine):
            run.result.close()  # or Python would warn that it was never awaited
        if isinstance(run.error, RecursionError) and tracer.stop is None:
            tracer.stop = _stack_overflow(run)
        if tracer.stop is not None:
            run.error = tracer.stop.with_traceback(None)
        if run.error is not None and not run.is_lazy:
            run.result = None
        run.steps = tracer.steps
        run.has_all_lines = tracer.keeps_lines == self.lines
        run.output = "".join(console.printed)
        run.library_calls = tuple(tracer.library_calls)
        return run

    __call__ = trace


def trace(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> TracedRun:
    """Record `function(*args, **kwargs)`. In a notebook, the result displays as the player.

    >>> def factorial(n):
    ...     return 1 if n == 0 else n * factorial(n - 1)
    >>> trace(factorial, 3)
    <Run of factorial(3): returned 6, after 4 calls>
    """
    return Recorder().trace(function, *args, **kwargs)


def _require_traceable(function: object) -> None:
    """Raise an error if `function` is not callable, or if calls of `trace` are nested too
    deeply."""
    if not callable(function):
        raise InputTypeError(
            f"trace needs a function, not {format_value(function, 40)}. "
            "Give the function and its arguments apart: trace(f, 3), not trace(f(3))."
        )
    # Each recording has limits of its own, so none of them would end this kind of runaway.
    frames = walk_stack(sys._getframe()) if sys.gettrace() else ()
    if sum(frame.f_code is _watch.__code__ for frame, _ in frames) >= MAX_NESTING:
        raise LimitError(
            "trace keeps calling itself. Call it once, outside your function: "
            "it follows the recursive calls unaided."
        )


def _watch(start: Callable[[], Any], tracer: Tracer, run: TracedRun) -> None:
    """Call `start` under `tracer`, and fill in the result or the error of `run`."""
    earlier = sys.gettrace()  # perhaps a debugger's
    sys.settrace(Dispatcher(tracer, run.function).on_call)
    try:
        run.result = start()
        if isinstance(run.result, Iterator):
            _exhaust(run, tracer.limits.max_steps)
    except KeyboardInterrupt as interrupt:
        raise interrupt.with_traceback(None) from None  # it may be thousands of calls long
    except SystemExit:
        run.error = stops.stop("exit")
    except BaseException as error:
        run.error = error
    finally:
        sys.settrace(earlier)
        tracer.is_over = True


def _stack_overflow(run: TracedRun) -> stops.Stop | None:
    """Return the stop for a `run` whose own calls overflowed the stack; None if they did not.

    Recursion through C code, as through a cache, can reach Python's limit before the recorder's.
    """
    last = run.calls[-1] if run.calls else None
    if last is None or last.returned or last.depth < MIN_RUNAWAY_DEPTH:
        return None
    stop = stops.runaway_recursion([last, *last.ancestors()][::-1])
    stop.call = last
    return stop


def _exhaust(run: TracedRun, most: int) -> None:
    """Replace the iterator in `run.result` with a list of its items, up to `most` of them."""
    items, run.result, run.is_lazy = run.result, [], True
    run.result.extend(islice(items, most + 1))
    if len(run.result) > most:
        raise stops.stop("endless-loop", "The function")


@contextmanager
def _interruptible(tracer: Tracer) -> Iterator[None]:
    """Tell `tracer` of an interrupt, so that it ends the run even if the function catches it."""

    def on_interrupt(number: int, frame: FrameType | None) -> None:
        tracer.is_interrupted = True
        if not _is_in_trace_function(frame):  # raising there would switch the recorder off
            raise KeyboardInterrupt

    is_main_thread = threading.current_thread() is threading.main_thread()
    is_ours = is_main_thread and _signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if is_ours:
        _signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield
    finally:
        if is_ours:
            _signal.signal(signal.SIGINT, signal.default_int_handler)
    if tracer.is_interrupted:
        raise KeyboardInterrupt


def _is_in_trace_function(frame: FrameType | None) -> bool:
    """Return whether `frame`, or any of its callers, is running the recorder's own tracing code."""
    modules = (waiting.f_globals.get("__name__") for waiting, _ in walk_stack(frame))
    return not {Dispatcher.__module__, Tracer.__module__}.isdisjoint(modules)
