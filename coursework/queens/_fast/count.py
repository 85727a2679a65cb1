"""A count as independent jobs, run here or on any executor, and added up.

A job of the level-order search starts from a *strip*: the first few columns, already filled.
"""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing
from functools import partial
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from coursework.support import with_progress

Strip = tuple[int, ...]  # the row of each of its queens, from 0
Job = Callable[[], int]
Results = Generator[int, None, None]

MAX_LISTED_JOBS = 5000  # more jobs than this are made only as they are needed
WAKE_SECONDS = 0.2  # on Windows, an interrupt does not end a wait that has no time limit
Boards = NDArray[np.uint32]  # three rows, the masks of `count_from`, and a column for each board

MAX_COLUMNS_IN_JOB = 14  # a fraction of a second
BATCH = 16_384  # boards extended at once: enough to hide the overhead, few enough for the cache


def strips(n: int, columns: int) -> Iterator[Strip]:
    """Every safe way to fill this many columns of n rows.

    >>> list(strips(3, 2))
    [(0, 2), (2, 0)]
    """
    if columns == 0:
        yield ()
        return
    for strip in strips(n, columns - 1):
        steps = enumerate(reversed(strip), start=1)
        attacked = {row + slope * step for step, row in steps for slope in (-1, 0, 1)}
        yield from ((*strip, row) for row in range(n) if row not in attacked)


def upright_strips(n: int, columns: int) -> Iterator[tuple[Strip, int]]:
    """One of each strip and its upside-down image, with the number of strips that it stands for."""
    for strip in strips(n, columns):
        images = {strip, tuple(n - 1 - row for row in strip)}
        if strip == min(images):
            yield strip, len(images)


def total_of(jobs: Iterator[Job], workers: int, executor: Executor | None = None) -> int:
    """The sum of the jobs' results, from the executor or else from this many threads.

    >>> total_of(iter([lambda: 1, lambda: 2]), workers=2)
    3
    """
    listed = list(islice(jobs, MAX_LISTED_JOBS))
    number = len(listed) if len(listed) < MAX_LISTED_JOBS else None
    every_job = chain(listed, jobs)
    if executor is not None:
        results = _results_from(executor, every_job, workers)
    elif workers > 1:
        results = _results_from_threads(every_job, workers)
    else:
        results = (job() for job in every_job)
    with closing(results):
        return sum(with_progress(results, number, "Counting"))


def _results_from(executor: Executor, jobs: Iterator[Job], workers: int) -> Results:
    """The results as they come. Each worker has one job in hand and at most one waiting."""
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


def _results_from_threads(jobs: Iterator[Job], workers: int) -> Results:
    threads = ThreadPoolExecutor(workers)
    try:
        yield from _results_from(threads, jobs, workers)
    finally:
        threads.shutdown(wait=False)  # an interrupt need not wait for the jobs in hand


# Level order: the bit-mask search on whole arrays of boards, one column at a time.
#
# NumPy pays Python's overhead once for an array instead of once for a board, and needs no
# compiler.


def sizes_below(n: int, start: Strip) -> list[int]:
    """For 0 to n queens, the number of safe boards that begin with this strip.

    >>> sizes_below(4, (1,))
    [0, 1, 1, 1, 1]
    """
    rows = up = down = 0
    for row in start:
        queen = 1 << row
        rows, up, down = rows | queen, (up | queen) >> 1, ((down | queen) << 1) % 2**n
    sizes = [0] * (n + 1)
    _tally(np.array([[rows], [up], [down]], np.uint32), len(start), sizes)
    return sizes


def level_order_jobs(n: int) -> Iterator[Job]:
    """Jobs whose results add up to the number of solutions."""
    filled = max(min(n, 1), n - MAX_COLUMNS_IN_JOB)
    return (partial(_count_below, n, *weighted) for weighted in upright_strips(n, filled))


def _count_below(n: int, start: Strip, weight: int) -> int:
    return weight * sizes_below(n, start)[-1]


def _tally(boards: Boards, level: int, sizes: list[int]) -> None:
    sizes[level] += boards.shape[1]
    children = _children(boards, len(sizes) - 1)
    for first in range(0, children.shape[1], BATCH):
        _tally(children[:, first : first + BATCH], level + 1, sizes)


def _children(boards: Boards, n: int) -> Boards:
    """Each round gives every board that still has a safe row a queen on its lowest one."""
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
