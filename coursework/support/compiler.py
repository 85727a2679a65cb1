"""Machine code from Numba, where there is Numba, and only once it is needed."""

import threading
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_lock = threading.Lock()


def has_numba() -> bool:
    """Return whether `compiled` can compile here."""
    return find_spec("numba") is not None


def compiled(function: Function, *helpers: Callable[..., Any]) -> Function:
    """Return `function` as machine code, or `function` itself where there is no Numba.

    `helpers` are the plain functions that it calls. Numba is loaded only now, so small jobs need
    not wait for it. The machine code is kept on disk, and runs without the interpreter's lock.
    """
    if not has_numba():
        return function
    from coursework.support._numba import jit

    with _lock:  # or two threads might each make their own, and compile twice
        return cast(Function, jit(function, helpers))
