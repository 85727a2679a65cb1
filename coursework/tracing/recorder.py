"""Running a function under the recorder, with stand-ins for the console and for sleep."""

import builtins
import functools
import inspect
import io
import signal
import sys
import threading
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from itertools import islice
from traceback import walk_stack
from types import FrameType, MethodType
from typing import Any, NoReturn

from coursework.support import (
    InputTypeError,
    LimitError,
    collector_paused,
    deep_recursion,
    quoted,
    require_flag,
    require_int,
)
from coursework.tracing import hooks, stops
from coursework.tracing.caches import visible_cache
from coursework.tracing.hooks import Tracer, tracer_of
from coursework.tracing.limits import Limits
from coursework.tracing.reprs import describe
from coursework.tracing.run import TracedRun
from coursework.tracing.source import Origin, origin_of_class
from coursework.tracing.stops import Stop

FRAMES_PER_CALL = 6  # room for the wrappers and comprehensions between two shown calls
MAX_NESTING = 8
MAX_STEPS = 20_000_000
MAX_DEPTH = 5_000  # recursion through a cache uses the C stack, which no limit protects

REAL_SLEEP = time.sleep
UPDATE_WRAPPER = functools.update_wrapper
CACHE: Any = functools._lru_cache_wrapper  # the class of what `functools.cache` makes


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
        tracer = Tracer(function, self.limits, self.lines)
        console = _Console(tracer)
        run = TracedRun(function, tracer.recording)
        depth = FRAMES_PER_CALL * self.limits.max_depth
        with (
            deep_recursion(depth),
            interruptible(tracer),
            console.attached(),
            stand_ins(function) as traced,
            collector_paused(),
        ):
            _watch(lambda: traced(*args, **kwargs), tracer, run)
        if isinstance(run.result, Coroutine):
            run.result.close()  # or Python would warn that it was never awaited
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
    if not callable(function):
        raise InputTypeError(
            f"trace needs a function, not {describe(function, 40)}. "
            "Give the function and its arguments apart: trace(f, 3), not trace(f(3))."
        )
    # Each recording has limits of its own, so none of them would end this kind of runaway.
    under_way = sum(frame.f_code is _watch.__code__ for frame, _ in walk_stack(sys._getframe()))
    if under_way >= MAX_NESTING:
        raise LimitError(
            "trace keeps calling itself. Call it once, outside your function: "
            "it follows the recursive calls unaided."
        )


def _watch(start: Callable[[], Any], tracer: Tracer, run: TracedRun) -> None:
    """Fill in the run's result or error, and put back any debugger's trace function."""
    earlier = sys.gettrace()
    sys.settrace(tracer.on_call)
    try:
        run.result = start()
        if isinstance(run.result, Iterator):
            _exhaust(run, tracer.limits.max_steps)
    except KeyboardInterrupt as interrupt:
        raise interrupt.with_traceback(None) from None  # it may be thousands of calls long
    except SystemExit:
        run.error = stops.exited()
    except BaseException as error:
        run.error = error
    finally:
        sys.settrace(earlier)
        tracer.is_over = True


def _exhaust(run: TracedRun, most: int) -> None:
    items, run.result, run.is_lazy = run.result, [], True
    run.result.extend(islice(items, most + 1))
    if len(run.result) > most:
        raise stops.endless_work()


class _Console:
    """Stands in for the screen and the keyboard."""

    def __init__(self, tracer: Tracer) -> None:
        self.printed: list[str] = []
        self._tracer = tracer
        self._room = tracer.limits.max_output
        self._stderr = sys.stderr

    @contextmanager
    def attached(self) -> Iterator[None]:
        with ExitStack() as restore:
            restore.enter_context(redirect_stdout(_Stream(self._print)))
            restore.enter_context(redirect_stderr(_Stream(self._warn)))
            restore.callback(setattr, builtins, "input", builtins.input)
            builtins.input = self._input
            yield

    def _print(self, text: str) -> None:
        if self._accepts(text):
            self.printed.append(text)
            self._tracer.note_output(text)

    def _warn(self, text: str) -> None:
        """Warnings and progress bars are not the function's output, so they pass through."""
        if self._accepts(text):
            self._stderr.write(text)

    def _accepts(self, text: str) -> bool:
        if self._tracer.stop is not None:
            return False
        self._room -= len(text)
        if self._room < 0:
            self._end(stops.print_flood(self._tracer.limits.max_output))
        return True

    def _input(self, prompt: object = "", /) -> NoReturn:
        self._end(stops.asked_for_input())

    def _end(self, stop: Stop) -> NoReturn:
        if self._tracer.stop is None:
            sys.settrace(None)  # or the recorder would watch itself stopping
            self._tracer.freeze(stop, sys._getframe())
        raise stop


class _Stream(io.StringIO):
    def __init__(self, receive: Callable[[str], None]) -> None:
        super().__init__()
        self._receive = receive

    def write(self, text: str, /) -> int:
        self._receive(text)
        return len(text)


@contextmanager
def interruptible(tracer: Tracer) -> Iterator[None]:
    """Tell the tracer of an interrupt, so that it ends the run even if that catches it."""

    def on_interrupt(number: int, frame: FrameType | None) -> None:
        tracer.is_interrupted = True
        if not _is_in_trace_function(frame):  # raising there would switch the recorder off
            raise KeyboardInterrupt

    is_main_thread = threading.current_thread() is threading.main_thread()
    is_ours = is_main_thread and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if is_ours:
        signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield
    finally:
        if is_ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
    if tracer.is_interrupted:
        raise KeyboardInterrupt


def _is_in_trace_function(frame: FrameType | None) -> bool:
    return any(waiting.f_globals is vars(hooks) for waiting, _ in walk_stack(frame))


@contextmanager
def stand_ins(function: Callable[..., Any]) -> Iterator[Callable[..., Any]]:
    """Replace sleep, since the player sets the pace, and the student's caches, to see their hits.

    They are looked for in the function's module, its classes and its closure. Gives what to call.
    """
    inner = inspect.unwrap(function)
    beside = getattr(inner, "__globals__", vars(sys.modules["__main__"]))
    with ExitStack() as restore:
        _replace(restore, vars(time), "sleep")
        for name, value in list(beside.items()):
            if type(value) is CACHE or value is REAL_SLEEP:
                _replace(restore, beside, name)
            elif issubclass(type(value), type) and origin_of_class(value) is Origin.STUDENT:
                for member in [key for key, item in vars(value).items() if type(item) is CACHE]:
                    _replace(restore, value, member)
        for cell in getattr(inner, "__closure__", None) or ():
            with suppress(ValueError):  # the cell is empty
                _replace(restore, cell, "cell_contents")
        restore.callback(setattr, functools, "update_wrapper", functools.update_wrapper)
        functools.update_wrapper = _finish_wrapper
        if type(function) is MethodType:
            yield MethodType(_stand_in_for(function.__func__), function.__self__)
        else:
            yield _stand_in_for(function)


def _replace(restore: ExitStack, home: Any, name: str) -> None:
    """Put a stand-in there, if one is needed, until the end or until the name is rebound."""
    get: Any = home.get if type(home) is dict else functools.partial(_attribute, home)
    put: Any = home.__setitem__ if type(home) is dict else functools.partial(setattr, home)
    if (stand_in := _stand_in_for(original := get(name))) is not original:
        put(name, stand_in)
        restore.callback(lambda: get(name) is stand_in and put(name, original))


def _attribute(home: Any, name: str) -> Any:
    return vars(home).get(name) if isinstance(home, type) else getattr(home, name)


def _stand_in_for(value: Any) -> Any:
    if type(value) is CACHE:
        return visible_cache(value)
    return _sleep if value is REAL_SLEEP else value


def _finish_wrapper(wrapper: Any, *args: Any, **kwargs: Any) -> Any:
    """The last thing that `functools.cache` does, for a cache that is made during the run."""
    return _stand_in_for(UPDATE_WRAPPER(wrapper, *args, **kwargs))


def _sleep(seconds: float, /) -> None:
    """Libraries and other threads still get the pause that they ask for."""
    if tracer_of(sys._getframe(1)) is None:
        REAL_SLEEP(seconds)
