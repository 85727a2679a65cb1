"""Numba, with a sign that shows while it compiles. Only `runtime.compiled` imports this."""

import os
import sys
from collections.abc import Callable
from functools import cache
from multiprocessing import parent_process
from typing import Any

import numba
from numba.core import event
from numba.extending import register_jitable

SIGN = "Compiling to machine code, which takes a few seconds..."

_ours: list[Any] = []


@cache
def jit(function: Callable[..., Any], helpers: tuple[Callable[..., Any], ...]) -> Any:
    """The function, which its first call will compile or load from the disk."""
    for helper in helpers:
        register_jitable(helper)
    try:
        dispatcher = numba.njit(function, nogil=True, cache=True)
    except RuntimeError:  # neither the package nor the user's cache folder is writable
        dispatcher = numba.njit(function, nogil=True)
    _ours.append(dispatcher)
    return dispatcher


def _status_line() -> Callable[[str], None]:
    """A way to show a line of text in a notebook or a terminal. Showing "" takes it away."""
    if os.environ.get("TQDM_DISABLE") or parent_process():  # bars are off, or this is a worker
        return lambda text: None
    if "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel"):
        from IPython.display import display

        # The output starts and ends empty, so no text is saved, and nbval has none to compare.
        output = display({}, raw=True, display_id=True)
        return lambda text: output.update({"text/plain": text} if text else {}, raw=True)
    return _write_on_terminal


def _write_on_terminal(text: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(f"\r{text:{len(SIGN)}}\r", end="", file=sys.stderr, flush=True)


class _Sign(event.Listener):  # type: ignore[misc]
    """Numba calls this only when its cache has missed, and with other threads locked out."""

    def on_start(self, compiling: Any) -> None:
        if compiling.data["dispatcher"] in _ours:
            self.show = _status_line()
            self.show(SIGN)

    def on_end(self, compiling: Any) -> None:
        if compiling.data["dispatcher"] in _ours:
            self.show("")


event.register("numba:compile", _Sign())
