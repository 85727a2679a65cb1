"""A recorded function does not sleep: the player sets the pace."""

import inspect
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from coursework.tracing.watching import CallWatcher

REAL_SLEEP = time.sleep


@contextmanager
def without_sleep(function: Callable[..., Any]) -> Iterator[None]:
    """Replace `time.sleep`, also where `from time import sleep` has put it beside the function."""
    beside = getattr(inspect.unwrap(function), "__globals__", vars(sys.modules["__main__"]))
    places = [
        (namespace, name)
        for namespace in (vars(time), beside)
        for name, value in namespace.items()
        if value is REAL_SLEEP
    ]
    for namespace, name in places:
        namespace[name] = _sleep
    try:
        yield
    finally:
        for namespace, name in places:
            namespace[name] = REAL_SLEEP


def _sleep(seconds: float, /) -> None:
    """Libraries and other threads still get the pause that they ask for."""
    if not isinstance(sys._getframe(1).f_trace, CallWatcher):
        REAL_SLEEP(seconds)
