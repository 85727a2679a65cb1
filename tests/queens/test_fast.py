"""The tuned searches against plain ones, and counts that are shared among workers."""

import _thread
import multiprocessing
import os
import random
import threading
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from math import comb, prod

import numpy as np
import pytest

from coursework import queens, support
from coursework.queens import search
from coursework.queens._fast import colours, forward_checking
from coursework.queens._fast import count as fast_count
from coursework.support import InputTypeError, has_numba
from tests.queens.oracle import COUNTS, brute_force, fillings, is_peaceful

needs_numba = pytest.mark.skipif(not has_numba(), reason="too slow uncompiled")


def total(jobs):
    return sum(job() for job in jobs)


@pytest.mark.parametrize("n", range(2, 12))
def test_each_method_gives_the_same_count(n):
    assert (
        total(colours.jobs(n))
        == total(fast_count.level_order_jobs(n))
        == queens.count_from(2**n - 1)
    )


@needs_numba
@pytest.mark.parametrize("n", range(12, len(COUNTS)))
def test_counts_by_colour_are_the_published_ones(n):
    assert total(colours.jobs(n)) == COUNTS[n]


@pytest.mark.parametrize("n", [9, 10])
def test_small_jobs_give_the_same_count(monkeypatch, n):
    monkeypatch.setattr(colours, "MAX_ORDERS_IN_JOB", 18)
    monkeypatch.setattr(colours, "_rows_in_job", lambda n: 2)
    monkeypatch.setattr(fast_count, "MAX_COLUMNS_IN_JOB", 6)
    assert total(colours.jobs(n)) == total(fast_count.level_order_jobs(n)) == COUNTS[n]


@pytest.mark.parametrize("n", range(17, 23))
def test_the_weights_stand_for_every_split_once(n):
    evens, odds = (n + 1) // 2, n // 2
    splits = sum((comb(evens, white) * comb(odds, white)) ** 2 for white in range(odds + 1))
    jobs = (job.args for job in colours.jobs(n))
    assert sum(int(by_rows.sum()) * int(weights.sum()) for *_, by_rows, weights in jobs) == splits


def ways_to_fill(rows, columns, placed=()):
    """One colour, by plain search. Each column comes with the parity of the rows that it serves."""
    if not rows:
        return 1
    squares = [(rows[0], column) for parity, column in columns if parity == rows[0] % 2]
    safe = (one for one in squares if all(is_peaceful([one, queen]) for queen in placed))
    return sum(ways_to_fill(rows[1:], columns, (*placed, square)) for square in safe)


@needs_numba
@pytest.mark.parametrize("n", [26, 27])
def test_a_split_of_the_largest_boards_agrees_with_plain_search(n):
    squares = [(row - 1, column - 1) for row, column in queens.solve(n).squares]
    black = [square for square in squares if sum(square) % 2 == 0]
    expected = prod(
        ways_to_fill(sorted(row for row, _ in colour), [(r % 2, c) for r, c in colour])
        for colour in (black, set(squares) - set(black))
    )
    even_rows, *others = (
        sum(1 << line // 2 for line in lines if line % 2 == parity)
        for lines in zip(*black, strict=True)
        for parity in (0, 1)
    )
    split = even_rows, *np.array(others)[:, None]
    assert colours._count(n, split, np.ones(1, int), np.ones((1, 1), np.int8)) == expected > 1


@pytest.mark.filterwarnings("error")
def test_a_worker_without_numba_runs_the_same_jobs(monkeypatch):
    monkeypatch.setattr(colours, "compiled", lambda function, *helpers: function)
    assert [total(colours.jobs(n)) for n in (8, 9)] == COUNTS[8:10]


def test_counting_needs_no_numba(monkeypatch):
    monkeypatch.setattr(search, "has_numba", lambda: False)
    monkeypatch.setattr(colours, "jobs", None)
    assert queens.count(13) == COUNTS[13]


def test_a_spawned_process_pool_counts():
    with ProcessPoolExecutor(2, mp_context=multiprocessing.get_context("spawn")) as pool:
        for n in (0, 1, 8, 13):
            assert queens.count(n, executor=pool) == COUNTS[n]


@needs_numba
def test_the_caller_compiles_before_any_worker_can(monkeypatch):
    threads = []

    def compiled(*functions):
        threads.append(threading.current_thread())
        return support.compiled(*functions)

    monkeypatch.setattr(colours, "compiled", compiled)
    with ThreadPoolExecutor(2) as pool:
        assert queens.count(14, executor=pool) == COUNTS[14]
    assert threads[0] is threading.current_thread()
    assert threading.current_thread() not in threads[1:]


def test_dask_counts_although_a_worker_dies(monkeypatch, tmp_path):
    distributed = pytest.importorskip("distributed")
    marker = tmp_path / "died"

    def fatal(job):
        try:
            marker.touch(exist_ok=False)
        except FileExistsError:
            return job()
        os._exit(1)

    jobs = list(search._jobs(15))
    jobs[len(jobs) // 2] = partial(fatal, jobs[len(jobs) // 2])
    monkeypatch.setattr(search, "_jobs", lambda n: iter(jobs))
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        assert queens.count(15, executor=client.get_executor()) == COUNTS[15]
        with pytest.raises(InputTypeError, match="get_executor"):
            queens.count(15, executor=client)
    assert marker.exists()


class SlowCluster(Executor):
    """Finishes no job, except the one that fails."""

    def __init__(self, failing_job):
        self.futures, self.failing_job = [], failing_job

    def submit(self, job):
        self.futures.append(future := Future())
        if len(self.futures) == self.failing_job:
            future.set_exception(OSError("the cluster is down"))
        return future


@pytest.mark.parametrize("numba_is_there", [True, False])
def test_only_a_few_jobs_are_out_at_once_and_a_failure_cancels_them(monkeypatch, numba_is_there):
    monkeypatch.setattr(search, "has_numba", lambda: numba_is_there)
    cluster = SlowCluster(failing_job=1)
    with pytest.raises(OSError, match="down"):
        queens.count(27, workers=5, executor=cluster)
    assert len(cluster.futures) == 10
    assert all(future.cancelled() for future in cluster.futures[1:])


@pytest.mark.parametrize("workers", [1, 2])
def test_an_interrupt_ends_the_count_and_starts_no_more_jobs(monkeypatch, workers):
    started = []

    def job():
        started.append(1)
        if len(started) == 3:
            _thread.interrupt_main()
        threading.Event().wait(0.01)
        return 0

    monkeypatch.setattr(search, "_jobs", lambda n: iter([job] * 1000))
    with pytest.raises(KeyboardInterrupt):
        queens.count(20, workers)
    assert len(started) < 10


def test_looking_ahead_keeps_every_solution(monkeypatch):
    monkeypatch.setattr(forward_checking, "MAX_UNCHECKED_COLUMNS", 0)
    assert list(queens.solutions(8)) == brute_force(8)
    assert len(set(queens.solutions(10))) == COUNTS[10]


@pytest.mark.parametrize("seed", range(5))
def test_completions_of_a_large_board_agree_with_plain_search(seed):
    chance = random.Random(seed)
    kept = chance.sample(queens.construct(29).squares, 18)
    columns = sorted(set(range(1, 30)) - {column for _, column in kept})
    found = queens.solutions(29, {column: row for row, column in kept})
    expected = fillings(columns, range(1, 30), tuple(kept))
    assert [set(rows.squares) for rows in found] == [set(squares) for squares in expected]
