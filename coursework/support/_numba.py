"""Numba, with a notice that shows while it compiles. Only `compiler.compiled` imports this."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from typing import Any

import numba
from numba.core import event
from numba.extending import register_jitable

from coursework.support.progress import notice

NOTICE = "Compiling to machine code, which takes a few seconds..."

_ours: list[Any] = []
_showing = ExitStack()


@cache
def jit(function: Callable[..., Any], helpers: tuple[Callable[..., Any], ...]) -> Any:
    """Return `function`, which calls `helpers`, to be compiled or loaded at its first call."""
    for helper in helpers:
        register_jitable(helper)
    try:
        dispatcher = numba.njit(function, nogil=True, cache=True)
    except RuntimeError:  # neither the package nor the user's cache folder is writable
        dispatcher = numba.njit(function, nogil=True)
    _ours.append(dispatcher)
    return dispatcher


class _Notice(event.Listener):  # type: ignore[misc]
    """Shows the notice. Numba calls this only on a cache miss, with other threads locked out."""

    def on_start(self, compiling: Any) -> None:
        """Show the notice if the event `compiling` is for one of this package's functions."""
        if compiling.data["dispatcher"] in _ours:
            _showing.enter_context(notice(NOTICE))

    def on_end(self, compiling: Any) -> None:
        """Remove the notice if the event `compiling` is for one of this package's functions."""
        if compiling.data["dispatcher"] in _ours:
            _showing.close()


event.register("numba:compile", _Notice())
