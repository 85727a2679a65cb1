"""Seeing the hits of `functools.cache`, which run no Python: a stand-in takes the cache's place."""

import dis
import functools
import inspect
from contextlib import suppress
from types import CodeType, FrameType, FunctionType
from typing import TYPE_CHECKING, Any

from coursework.tracing.calls import MAX_CACHE_HITS, Variables
from coursework.tracing.limits import TICKS_PER_READING
from coursework.tracing.source import Origin, Routine, origin_of_file

if TYPE_CHECKING:
    from coursework.tracing.hooks import Tracer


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


def watch_for_hit(run: "Tracer", frame: FrameType) -> Any:
    """The trace function of a stand-in: if that returns without a call, it was a hit."""
    calls, first = run.recording.calls, len(run.recording.calls)
    if len(run.recording.cache_hits) >= MAX_CACHE_HITS:
        if run.steps % TICKS_PER_READING == 0:  # no more hits are wanted, and it is slow
            _restore(frame.f_locals["cached"])
        return None

    def on_event(frame: FrameType, event: str, result: Any) -> Any:
        if event == "return" and not run.is_over:
            local = frame.f_locals
            routine = run.selection.routine_behind(function := local["cached"].__wrapped__)
            for index in range(first, len(calls)):
                if calls[index].routine is routine:
                    return None
            has_returned = dis.opname[STAND_IN.co_code[frame.f_lasti]] == "RETURN_VALUE"
            if has_returned and not routine.is_generator:
                arguments = _bind(routine, function, local["args"], local["kwargs"])
                run.note_hit(routine, arguments, result)
        return on_event

    frame.f_trace_lines = False
    return on_event


def _bind(routine: Routine, function: Any, args: tuple[Any, ...], kwargs: Variables) -> Variables:
    """The arguments of a call, by name."""
    if len(args) == routine.code.co_argcount == len(routine.parameters):
        return dict(zip(routine.parameters, args, strict=True))
    bound = _signature(function).bind(*args, **kwargs)
    bound.apply_defaults()
    return bound.arguments


@functools.lru_cache(maxsize=8)
def _signature(function: Any) -> inspect.Signature:
    return inspect.signature(function, follow_wrapped=False)


def _restore(cached: Any) -> None:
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
