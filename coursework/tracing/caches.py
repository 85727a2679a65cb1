"""Seeing the hits of `functools.cache`, which run no Python: a stand-in takes the cache's place."""

import dis
import functools
import inspect
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, FrameType, FunctionType
from typing import Any

from coursework.tracing.calls import Call, Variables
from coursework.tracing.source import Origin, origin_of_file


def visible_cache(cached: Any) -> Any:
    """A stand-in for a student's cache. Any other is left as it is."""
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


STAND_IN = next(code for code in visible_cache.__code__.co_consts if type(code) is CodeType)


def watch_for_hit(
    frame: FrameType, calls: list[Call], on_hit: Callable[[Any, Variables, Any], None]
) -> Any:
    """The trace function of a stand-in: if that returns without a call, it was a hit.

    Then `on_hit` is given the function, the arguments and the result.
    """
    first = len(calls)

    def on_event(frame: FrameType, event: str, result: Any) -> Any:
        if event == "return":
            local = frame.f_locals
            code = (function := local["cached"].__wrapped__).__code__
            for index in range(first, len(calls)):
                if calls[index].routine.code == code:
                    return None
            has_returned = STAND_IN.co_code[frame.f_lasti] == dis.opmap["RETURN_VALUE"]
            if has_returned and not code.co_flags & inspect.CO_GENERATOR:
                on_hit(function, _bind(function, local["args"], local["kwargs"]), result)
        return on_event

    frame.f_trace_lines = False
    return on_event


def _bind(function: Any, args: tuple[Any, ...], kwargs: Variables) -> Variables:
    """The arguments of a call, by name."""
    code, signature = function.__code__, _signature(function)
    if len(args) == code.co_argcount == len(signature.parameters):
        return dict(zip(signature.parameters, args, strict=True))
    bound = signature.bind(*args, **kwargs)
    bound.apply_defaults()
    return bound.arguments


@functools.lru_cache(maxsize=8)
def _signature(function: Any) -> inspect.Signature:
    return inspect.signature(function, follow_wrapped=False)


def restore(cached: Any) -> None:
    """Let a cached function call itself directly again, and not by way of its stand-in."""
    function = cached.__wrapped__

    def is_stand_in(value: object) -> bool:
        return type(value) is FunctionType and vars(value).get("cache_info") == cached.cache_info

    if is_stand_in(function.__globals__.get(function.__name__)):
        function.__globals__[function.__name__] = cached
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # the cell is empty
            if is_stand_in(cell.cell_contents):
                cell.cell_contents = cached
