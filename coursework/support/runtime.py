"""The running interpreter: room to recurse, the collector and objects' slots."""

import gc
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import MemberDescriptorType, TracebackType
from typing import Any

from coursework.support.errors import CourseworkError

IN_BROWSER = sys.platform == "emscripten"  # Pyodide: no threads, no Numba and no interrupt
BROWSER_ADVICE = (
    "In a browser, Python has no Numba and no threads, and cannot be interrupted. "
    "Choose a smaller job, or install the course."
)
SPARE_FRAMES = 50
MAX_RECURSION_LIMIT = 2**31 - 1  # Python keeps it in a C int

# The limit is shared by all threads, so it is restored when the last of them has finished.
_lock = threading.RLock()
_limits_before: list[int] = []


class deep_recursion:  # noqa: N801 (used like a function, as contextlib.suppress is)
    """Within this block, Python functions may recurse `depth` calls deeper than usual.

    Recursion that passes through C (`repr`, `==`, pickle, `functools.cache`) gains nothing.

    >>> def count_down(n):
    ...     return 0 if n == 0 else 1 + count_down(n - 1)
    >>> with deep_recursion(100_000):
    ...     count_down(100_000)
    100000
    """

    def __init__(self, depth: int) -> None:
        self.depth = depth

    def __enter__(self) -> None:
        with _lock:
            limit = sys.getrecursionlimit()
            _limits_before.append(limit)
            sys.setrecursionlimit(min(limit + self.depth + SPARE_FRAMES, MAX_RECURSION_LIMIT))

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        with _lock:
            original = _limits_before.pop()
            if not _limits_before:
                sys.setrecursionlimit(original)
        if isinstance(error, CourseworkError | KeyboardInterrupt) and traceback is not None:
            # A notebook would take minutes to format a traceback 100,000 calls deep.
            traceback.tb_next = None


def ipython_shell() -> Any:
    """Return the running IPython shell, or None, without the slow import of IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def usable_cores() -> int:
    """Return how many cores this process may run on, which may be fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def collector_paused() -> Iterator[None]:
    """Turn the garbage collector off within this block, so that a large structure builds fast."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def attributes_of(value: object) -> dict[str, Any]:
    """Return the attributes in the dictionary and slots of `value`, running none of its code.

    >>> attributes_of(deep_recursion(5))
    {'depth': 5}
    """
    kind = type(value)
    attributes = dict(object.__getattribute__(value, "__dict__")) if kind.__dictoffset__ else {}
    for cls in reversed(kind.__mro__[:-1]):
        if "__slots__" in vars(cls):
            # Python sorts the slots by name, which would put a tree's `hi` before its `lo`.
            as_declared = {**dict.fromkeys(vars(cls)["__slots__"]), **vars(cls)}
            for name, slot in as_declared.items():
                if isinstance(slot, MemberDescriptorType):
                    with suppress(AttributeError):  # the slot is empty
                        attributes[name] = slot.__get__(value)
    return attributes
