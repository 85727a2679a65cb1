"""What replaces the console, `time.sleep` and caches while a function is recorded."""

import builtins
import functools
import inspect
import io
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any, NoReturn

from coursework.pictures.origins import Origin, origin_of_class, origin_of_file
from coursework.tracing import stops
from coursework.tracing.stops import Stop
from coursework.tracing.tracer import Tracer, tracer_of

REAL_SLEEP = time.sleep
UPDATE_WRAPPER = functools.update_wrapper
CACHE_CLASS: Any = functools._lru_cache_wrapper  # of what `functools.cache` makes

Place = tuple[Any, str]  # a namespace, a class or a closure's cell, and a name in it


class Console:
    """Replaces the screen and the keyboard."""

    def __init__(self, tracer: Tracer) -> None:
        self.printed: list[str] = []
        self._tracer = tracer
        self._room = tracer.limits.max_output
        self._stderr = sys.stderr

    def print(self, text: str) -> None:
        """Record `text` as the run's output, or end the run if it has printed too much."""
        if self._accepts(text):
            self.printed.append(text)
            self._tracer.note_output(text)

    def warn(self, text: str) -> None:
        """Pass `text` on to the real stderr: a warning is not the function's output."""
        if self._accepts(text):
            self._stderr.write(text)

    def input(self, prompt: object = "", /) -> NoReturn:
        """End the run, since a recorded function cannot read the keyboard. `prompt` is ignored."""
        self._end(stops.stop("input"))

    def _accepts(self, text: str) -> bool:
        """Tell whether the run is still going. End it, if `text` is more than it may print."""
        if self._tracer.stop is not None:
            return False
        self._room -= len(text)
        if self._room < 0:
            self._end(stops.stop("print-flood", self._tracer.limits.max_output))
        return True

    def _end(self, stop: Stop) -> NoReturn:
        """Stop recording, if that has not happened yet, and raise `stop`."""
        if self._tracer.stop is None:
            sys.settrace(None)  # or the recorder would watch itself stopping
            self._tracer.freeze(stop, sys._getframe())
        raise stop


class _Stream(io.StringIO):
    """A text stream that passes whatever is written to the function `receive`."""

    def __init__(self, receive: Callable[[str], None]) -> None:
        super().__init__()
        self._receive = receive

    def write(self, text: str, /) -> int:
        """Pass `text` to the receiving function, and return its length."""
        self._receive(text)
        return len(text)


@contextmanager
def patched(function: Callable[..., Any], console: Console) -> Iterator[Callable[..., Any]]:
    """Put `console` and the other replacements in place. Yield what to call for `function`."""
    originals = [(place, _value_at(place)) for place in _places(function)]
    patches = [(place, value, _replacement(value)) for place, value in originals]
    before = sys.stdout, sys.stderr, builtins.input, functools.update_wrapper
    try:
        sys.stdout, sys.stderr = _Stream(console.print), _Stream(console.warn)
        builtins.input, functools.update_wrapper = console.input, _update_wrapper
        for place, _, replacement in patches:
            _put_at(place, replacement)
        if type(function) is MethodType:
            yield MethodType(_replacement(function.__func__), function.__self__)
        else:
            yield _replacement(function)
    finally:
        sys.stdout, sys.stderr, builtins.input, functools.update_wrapper = before
        for place, original, replacement in patches:
            if _value_at(place) is replacement:  # or else the run has rebound the name
                _put_at(place, original)


def _places(function: Callable[..., Any]) -> Iterator[Place]:
    """Yield where `sleep` and caches are, in the module, classes and closure of `function`."""
    inner = inspect.unwrap(function)
    module = getattr(inner, "__globals__", vars(sys.modules["__main__"]))
    yield vars(time), "sleep"
    for name, value in list(module.items()):
        if type(value) is CACHE_CLASS or value is REAL_SLEEP:
            yield module, name
        elif issubclass(type(value), type) and origin_of_class(value) is Origin.STUDENT:
            members = vars(value).items()
            yield from ((value, key) for key, member in members if type(member) is CACHE_CLASS)
    for place in _cells(inner):
        if type(value := _value_at(place)) is CACHE_CLASS or value is REAL_SLEEP:
            yield place


def _cells(function: object) -> list[Place]:
    """Return the place of each variable in the closure of `function`."""
    return [(cell, "cell_contents") for cell in getattr(function, "__closure__", None) or ()]


def _value_at(place: Place) -> Any:
    """Return the value at `place`, a (dict, class or closure cell, name) pair, or None if unset."""
    home, name = place
    if not isinstance(home, CellType):
        return (vars(home) if isinstance(home, type) else home).get(name)
    with suppress(ValueError):  # the cell is empty
        return home.cell_contents
    return None


def _put_at(place: Place, value: object) -> None:
    """Store `value` at `place`, a (dict, class or closure cell, name) pair."""
    home, name = place
    if isinstance(home, dict):
        home[name] = value
    else:
        setattr(home, name, value)


def _replacement(value: Any) -> Any:
    """Return what to use for `value` while recording: a wrapper for a cache, an instant `sleep` for
    `time.sleep`, and otherwise `value`.
    """
    if type(value) is CACHE_CLASS:
        return _wrap_cache(value)
    return _sleep if value is REAL_SLEEP else value


def _update_wrapper(wrapper: Any, *args: Any, **kwargs: Any) -> Any:
    """Do `functools.update_wrapper` on `wrapper`, and wrap it if it is a cache, so that caches made
    during a run reveal their hits.
    """
    return _replacement(UPDATE_WRAPPER(wrapper, *args, **kwargs))


def _sleep(seconds: float, /) -> None:
    """Return at once to a shown function. Libraries and other threads still get their pause."""
    if tracer_of(sys._getframe(1)) is None:
        REAL_SLEEP(seconds)


def _wrap_cache(cached: Any) -> Any:
    """Return a Python function that calls `cached`, whose hits would otherwise go unseen."""
    function = cached.__wrapped__
    code = getattr(function, "__code__", None)
    if code is None or origin_of_file(code.co_filename) is not Origin.STUDENT:
        return cached

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return cached(*args, **kwargs)

    UPDATE_WRAPPER(wrapper, cached)
    vars(wrapper).update(
        cache_info=cached.cache_info, cache_clear=cached.cache_clear, __wrapped__=function
    )
    return wrapper


# Found by name: from Python 3.14, the wrapper's annotations have a code object too.
CACHE_WRAPPER_CODE = next(
    code
    for code in _wrap_cache.__code__.co_consts
    if type(code) is CodeType and code.co_name == "wrapper"
)


def unwrap_cache(cached: Any) -> None:
    """Let the function behind `cached` call its cache directly again, without the wrapper."""
    function = cached.__wrapped__
    for place in [(function.__globals__, function.__name__), *_cells(function)]:
        value = _value_at(place)
        if type(value) is FunctionType and vars(value).get("cache_info") == cached.cache_info:
            _put_at(place, cached)
