"""How many solutions there are, and how big the search for them is."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor

from coursework.queens.masks import count_from
from coursework.queens.sharing import Job, total_of
from coursework.queens.strips import upright_strips
from coursework.support import InputTypeError, has_numba, quoted, require_int, with_progress

LARGEST_PLAIN = 10  # up to here, the taught recursion ends before NumPy could be loaded
LARGEST_UNCOMPILED = 12
LARGEST_LOCAL = 20
LARGEST_SHARED = 27
LARGEST_TREE = 16
MOST_WORKERS = 10_000
ASSUMED_WORKERS = 64  # an executor does not say how many it has


def count(n: int, workers: int | None = None, executor: Executor | None = None) -> int:
    """The number of solutions, counted by `workers` threads (one a core) or on an executor.

    >>> count(8)
    92
    """
    n = _require_size(n, executor)
    if workers is not None:
        workers = require_int(workers, "workers", minimum=1, limit=MOST_WORKERS)
    if executor is not None:
        return total_of(_jobs(n), workers or ASSUMED_WORKERS, executor)
    if n <= LARGEST_PLAIN:
        return count_from(2**n - 1)
    cores = os.cpu_count() or 1
    return total_of(_jobs(n), min(workers or cores, cores))


def level_sizes(n: int) -> tuple[int, ...]:
    """The search tree's size by level: the safe ways to fill the first 0, 1, … n columns.

    >>> level_sizes(4)
    (1, 4, 6, 4, 2)
    """
    n = require_int(n, "n", minimum=0, limit=LARGEST_TREE)
    from coursework.queens.levels import sizes_below

    sizes = [1] + [0] * n
    first_columns = list(upright_strips(n, 1))
    for strip, weight in with_progress(first_columns, len(first_columns), "Measuring the tree"):
        for level, size in enumerate(sizes_below(n, strip)):
            sizes[level] += weight * size
    return tuple(sizes)


def _jobs(n: int) -> Iterator[Job]:
    from coursework.queens import levels, splits  # these load NumPy

    return splits.jobs(n) if n > LARGEST_UNCOMPILED and has_numba() else levels.jobs(n)


def _require_size(n: int, executor: object) -> int:
    if executor is None:
        advice = f"With executor= on a cluster, n can be up to {LARGEST_SHARED}."
        return require_int(n, "n", minimum=0, limit=LARGEST_LOCAL, advice=advice)
    if not isinstance(executor, Executor):
        raise InputTypeError(
            f"executor must be a concurrent.futures.Executor, not {quoted(executor)}. "
            "Use ProcessPoolExecutor(), or client.get_executor() with Dask."
        )
    return require_int(n, "n", minimum=0, limit=LARGEST_SHARED)
