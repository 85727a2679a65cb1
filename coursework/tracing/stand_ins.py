"""What takes the place of the console, of sleep and of caches while a function is recorded."""

import builtins
import functools
import inspect
import io
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FunctionType, MethodType
from typing import Any, NoReturn

from coursework.tracing import stops
from coursework.tracing.hooks import Tracer, tracer_of
from coursework.tracing.layouts import put_at, value_at
from coursework.tracing.source import Origin, origin_of_class, origin_of_file
from coursework.tracing.stops import Stop

REAL_SLEEP = time.sleep
UPDATE_WRAPPER = functools.update_wrapper
CACHE: Any = functools._lru_cache_wrapper  # the class of what `functools.cache` makes


class Console:
    """Stands in for the screen and the keyboard."""

    def __init__(self, tracer: Tracer) -> None:
        self.printed: list[str] = []
        self._tracer = tracer
        self._room = tracer.limits.max_output
        self._stderr = sys.stderr

    def print(self, text: str) -> None:
        if self._accepts(text):
            self.printed.append(text)
            self._tracer.note_output(text)

    def warn(self, text: str) -> None:
        """Warnings and progress bars are not the function's output, so they pass through."""
        if self._accepts(text):
            self._stderr.write(text)

    def input(self, prompt: object = "", /) -> NoReturn:
        self._end(stops.stop("input"))

    def _accepts(self, text: str) -> bool:
        if self._tracer.stop is not None:
            return False
        self._room -= len(text)
        if self._room < 0:
            self._end(stops.stop("print-flood", self._tracer.limits.max_output))
        return True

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
def stand_ins(function: Callable[..., Any], console: Console) -> Iterator[Callable[..., Any]]:
    """Put them all in their places. Gives what to call."""
    originals = [(home, name, value_at(home, name)) for home, name in _places(function)]
    replaced = [(home, name, value, _stand_in_for(value)) for home, name, value in originals]
    before = sys.stdout, sys.stderr, builtins.input, functools.update_wrapper
    try:
        sys.stdout, sys.stderr = _Stream(console.print), _Stream(console.warn)
        builtins.input, functools.update_wrapper = console.input, _finish_wrapper
        for home, name, _, stand_in in replaced:
            put_at(home, name, stand_in)
        if type(function) is MethodType:
            yield MethodType(_stand_in_for(function.__func__), function.__self__)
        else:
            yield _stand_in_for(function)
    finally:
        sys.stdout, sys.stderr, builtins.input, functools.update_wrapper = before
        for home, name, original, stand_in in replaced:
            if value_at(home, name) is stand_in:  # or else the run has rebound the name
                put_at(home, name, original)


def _places(function: Callable[..., Any]) -> Iterator[tuple[Any, str]]:
    """Where sleep and caches are, in the function's module, its classes and its closure."""
    inner = inspect.unwrap(function)
    beside = getattr(inner, "__globals__", vars(sys.modules["__main__"]))
    yield vars(time), "sleep"
    for name, value in list(beside.items()):
        if type(value) is CACHE or value is REAL_SLEEP:
            yield beside, name
        elif issubclass(type(value), type) and origin_of_class(value) is Origin.STUDENT:
            yield from ((value, key) for key, item in vars(value).items() if type(item) is CACHE)
    for cell in getattr(inner, "__closure__", None) or ():
        if type(value := value_at(cell, "cell_contents")) is CACHE or value is REAL_SLEEP:
            yield cell, "cell_contents"


def _stand_in_for(value: Any) -> Any:
    if type(value) is CACHE:
        return _visible_cache(value)
    return _sleep if value is REAL_SLEEP else value


def _finish_wrapper(wrapper: Any, *args: Any, **kwargs: Any) -> Any:
    """The last thing that `functools.cache` does, for a cache that is made during the run."""
    return _stand_in_for(UPDATE_WRAPPER(wrapper, *args, **kwargs))


def _sleep(seconds: float, /) -> None:
    """The player sets the pace. Libraries and other threads still get their pause."""
    if tracer_of(sys._getframe(1)) is None:
        REAL_SLEEP(seconds)


def _visible_cache(cached: Any) -> Any:
    """A stand-in for a student's cache, whose hits would run no Python to be seen."""
    function = cached.__wrapped__
    code = getattr(function, "__code__", None)
    if code is None or origin_of_file(code.co_filename) is not Origin.STUDENT:
        return cached

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        return cached(*args, **kwargs)

    functools.update_wrapper(stand_in, cached)
    vars(stand_in).update(
        cache_info=cached.cache_info, cache_clear=cached.cache_clear, __wrapped__=function
    )
    return stand_in


CACHE_STAND_IN = next(code for code in _visible_cache.__code__.co_consts if type(code) is CodeType)


def restore_cache(cached: Any) -> None:
    """Let a cached function call itself directly again, and not by way of its stand-in."""
    function = cached.__wrapped__

    def is_stand_in(value: object) -> bool:
        return type(value) is FunctionType and vars(value).get("cache_info") == cached.cache_info

    cells = [(cell, "cell_contents") for cell in function.__closure__ or ()]
    for home, name in [(function.__globals__, function.__name__), *cells]:
        if is_stand_in(value_at(home, name)):
            put_at(home, name, cached)
