"""Independent jobs, run here or on any executor."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from itertools import islice

Job = Callable[[], int]

# On Windows, an interrupt does not end a wait that has no time limit.
WAKE_SECONDS = 0.2


def results_from(executor: Executor, jobs: Iterable[Job], window: int) -> Iterator[int]:
    """The jobs' results as they come. At most `window` are out at once, and none is left queued."""
    waiting = iter(jobs)
    running: set[Future[int]] = set()
    try:
        while True:
            for job in islice(waiting, window - len(running)):
                running.add(executor.submit(job))
            if not running:
                return
            finished, running = wait(running, WAKE_SECONDS, FIRST_COMPLETED)
            for future in finished:
                yield future.result()
    finally:
        for future in running:
            future.cancel()


def results_here(jobs: Iterable[Job], workers: int) -> Iterator[int]:
    """The jobs' results, from this many threads."""
    if workers == 1:
        yield from (job() for job in jobs)
        return
    with ThreadPoolExecutor(workers) as threads:
        yield from results_from(threads, jobs, window=2 * workers)
