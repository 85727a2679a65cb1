"""A count as independent jobs, run here or on any executor, and added up.

A job of the level-order search starts from a board whose first few columns are filled.
"""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing
from functools import partial
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from coursework.support import with_progress

Masks = tuple[int, int, int]  # one board, as `rows`, `up` and `down` in `count_from`
Job = Callable[[], int]
Results = Generator[int, None, None]

MAX_LISTED_JOBS = 5000  # more jobs than this are made only as they are needed
WAKE_SECONDS = 0.2  # on Windows, an interrupt does not end a wait that has no time limit
Boards = NDArray[np.uint32]  # three rows, the masks of `count_from`, and a column for each board

MAX_COLUMNS_IN_JOB = 14  # a fraction of a second
BATCH = 16_384  # boards extended at once: enough to hide the overhead, few enough for the cache


def total_of(jobs: Iterator[Job], workers: int, executor: Executor | None = None) -> int:
    """Return the sum of the results of `jobs`, run on `executor` or else on `workers` threads.

    >>> total_of(iter([lambda: 1, lambda: 2]), workers=2)
    3
    """
    if executor is None and workers > 1:
        threads = ThreadPoolExecutor(workers)
        try:
            return total_of(jobs, workers, threads)
        finally:
            threads.shutdown(wait=False)  # an interrupt need not wait for the running jobs
    listed = list(islice(jobs, MAX_LISTED_JOBS))
    number = len(listed) if len(listed) < MAX_LISTED_JOBS else None
    jobs = chain(listed, jobs)
    results = _results_from(executor, jobs, workers) if executor else (job() for job in jobs)
    with closing(results):
        return sum(with_progress(results, number, "Counting"))


def _results_from(executor: Executor, jobs: Iterator[Job], workers: int) -> Results:
    """Yield the results of `jobs` as `executor` finishes them, with at most `2 * workers`
    submitted.
    """
    running: set[Future[int]] = set()
    try:
        while True:
            for job in islice(jobs, 2 * workers - len(running)):
                running.add(executor.submit(job))
            if not running:
                return
            finished, running = wait(running, WAKE_SECONDS, FIRST_COMPLETED)
            for future in finished:
                yield future.result()
    finally:
        for future in running:
            future.cancel()


# Level order: the bit-mask search on whole arrays of boards, one column at a time.
#
# NumPy pays Python's overhead once for an array instead of once for a board, and needs no
# compiler.


def starting_boards(n: int, filled: int) -> Iterator[tuple[Masks, int]]:
    """Yield the safe ways to fill `filled` columns with the first queen in the top half.

    Each comes with its weight: 2 if it also stands for its mirror image, and otherwise 1.

    >>> list(starting_boards(3, 1))
    [((1, 0, 2), 2), ((2, 1, 4), 1)]
    """
    if filled == 0:
        yield (0, 0, 0), 1
        return
    for (rows, up, down), weight in starting_boards(n, filled - 1):
        for row in range(n if rows else (n + 1) // 2):
            if not (queen := 1 << row) & (rows | up | down):
                masks = rows | queen, (up | queen) >> 1, ((down | queen) << 1) % 2**n
                yield masks, weight if rows or 2 * row == n - 1 else 2


def sizes_below(n: int, start: Masks) -> list[int]:
    """Return, for 0 to n queens, the number of safe boards that extend the board `start`."""
    sizes = [0] * (n + 1)
    _tally(np.array(start, np.uint32).reshape(3, 1), start[0].bit_count(), sizes)
    return sizes


def level_order_jobs(n: int) -> Iterator[Job]:
    """Yield jobs whose results add up to the number of solutions for n queens."""
    filled = max(min(n, 1), n - MAX_COLUMNS_IN_JOB)
    return (partial(_count_below, n, *weighted) for weighted in starting_boards(n, filled))


def _count_below(n: int, start: Masks, weight: int) -> int:
    """Return `weight` times the number of solutions for `n` queens that extend the board
    `start`."""
    return weight * sizes_below(n, start)[-1]


def _tally(boards: Boards, level: int, sizes: list[int]) -> None:
    """Add `boards`, which have `level` queens, and their extensions to the counts in `sizes`."""
    sizes[level] += boards.shape[1]
    children = _children(boards, len(sizes) - 1)
    for first in range(0, children.shape[1], BATCH):
        _tally(children[:, first : first + BATCH], level + 1, sizes)


def _children(boards: Boards, n: int) -> Boards:
    """Return every safe way to add a queen in the next column of one of `boards`.

    Each round gives every board that still has a safe row a queen on the lowest such row.
    """
    safe = ~(boards[0] | boards[1] | boards[2]) & np.uint32(2**n - 1)
    rounds = []
    while safe.size:
        alive = np.flatnonzero(safe != 0)
        boards, safe = boards.take(alive, axis=1), safe.take(alive)
        queen = safe & -safe
        safe ^= queen
        rounds.append(boards | queen)
    children = np.concatenate(rounds, axis=1)
    children[1] >>= 1
    children[2] <<= 1
    return children
