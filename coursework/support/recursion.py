"""Room for recursion as deep as the input."""

import sys
import threading
from types import TracebackType

from coursework.support.errors import CourseworkError

SPARE_FRAMES = 50
HIGHEST_LIMIT = 2**31 - 1  # Python keeps it in a C int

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
            sys.setrecursionlimit(min(limit + self.depth + SPARE_FRAMES, HIGHEST_LIMIT))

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
