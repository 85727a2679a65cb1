"""Independent jobs, run here or on any executor, and added up."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing
from itertools import chain, islice

from coursework.support import with_progress

Job = Callable[[], int]
Results = Generator[int, None, None]

MOST_LISTED = 5000  # more jobs than this are made only as they are needed
WAKE_SECONDS = 0.2  # on Windows, an interrupt does not end a wait that has no time limit


def total_of(jobs: Iterator[Job], workers: int, executor: Executor | None = None) -> int:
    """The sum of the jobs' results, from the executor or else from this many threads.

    >>> total_of(iter([lambda: 1, lambda: 2]), workers=2)
    3
    """
    listed = list(islice(jobs, MOST_LISTED))
    number = len(listed) if len(listed) < MOST_LISTED else None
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
