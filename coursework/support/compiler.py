"""Numba, loaded only when a job is big enough to repay the wait."""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def has_numba() -> bool:
    """Whether `compiled` can compile here."""
    return find_spec("numba") is not None


def compiled(function: Function, *helpers: Callable[..., Any]) -> Function:
    """The function as machine code, or the function itself where there is no Numba.

    `helpers` are the plain functions that it calls. The machine code is kept on disk, and runs
    without the interpreter's lock, so threads can share a job.
    """
    return cast(Function, _compile(function, helpers)) if has_numba() else function


@cache
def _compile(function: Callable[..., Any], helpers: tuple[Callable[..., Any], ...]) -> Any:
    import numba
    from numba.extending import register_jitable

    for helper in helpers:
        register_jitable(helper)
    try:
        return numba.njit(function, nogil=True, cache=True)
    except RuntimeError:  # neither the package nor the user's cache folder is writable
        return numba.njit(function, nogil=True)
