import _thread
import multiprocessing
import os
import subprocess
import sys
import threading
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from functools import partial
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework import queens
from coursework.queens import counting, levels, matching, splits
from coursework.support import InputError, InputTypeError, LimitError, has_numba
from tests.queens.oracle import COUNTS, fillings, is_peaceful

needs_numba = pytest.mark.skipif(not has_numba(), reason="too slow uncompiled")


def total(jobs):
    return sum(job() for job in jobs)


@pytest.mark.parametrize("n", range(17))
def test_counts_are_the_published_ones(n):
    assert queens.count(n) == COUNTS[n]


@pytest.mark.parametrize("n", range(2, 12))
def test_each_method_gives_the_same_count(n):
    assert total(splits.jobs(n)) == total(levels.jobs(n)) == queens.count_from(2**n - 1)


@pytest.mark.parametrize(("n", "width"), list(product([9, 10], [2, 3, 4])))
def test_a_wide_spine_gives_the_same_count(monkeypatch, n, width):
    monkeypatch.setattr(splits, "WIDEST_HALF", width)
    monkeypatch.setattr(levels, "COLUMNS_IN_A_JOB", 2 * width)
    assert total(splits.jobs(n)) == total(levels.jobs(n)) == COUNTS[n]


@needs_numba
def test_splits_of_the_largest_board_agree_with_plain_search():
    solution = queens.construct(27)
    spine = tuple(row - 1 for row in solution[9:18])
    rows = sorted(set(range(27)) - set(spine))
    east = [row for row in rows if row + 1 in solution[18:]]
    west = [row for row in rows if row not in east]
    placed = tuple((row, 9 + column) for column, row in enumerate(spine))
    halves = product(fillings(range(9), west, placed), fillings(range(18, 27), east, placed))
    expected = sum(is_peaceful({*one, *other}) for one, other in halves)
    split = np.array([sum(1 << 17 - rows.index(row) for row in east)])
    allowed = splits._allowed(27, spine, rows)
    assert splits._count(27, np.array(rows), allowed, split, np.ones(1, np.int8)) == expected > 0


@given(st.lists(st.integers(0, 2**34 - 1), max_size=9), st.integers(0, 2**32), st.integers(0, 99))
def test_matching_agrees_with_trying_each_pair(others, seed, size):
    masks = np.bitwise_and.reduce(np.random.default_rng(seed).integers(2**34, size=(4, size)))
    expected = sum(mask & other == 0 for mask in masks.tolist() for other in others)
    words = masks.astype(np.uint64), np.array(others, np.uint64)
    assert matching.count_disjoint(*words, 34) == expected


@pytest.mark.filterwarnings("error")
def test_a_worker_without_numba_runs_the_same_jobs(monkeypatch):
    monkeypatch.setattr(splits, "compiled", lambda function, *helpers: function)
    monkeypatch.setattr(matching, "FEW", 4)
    monkeypatch.setattr(matching, "BLOCK", 6)
    assert total(splits.jobs(10)) == COUNTS[10]


def test_counting_needs_no_numba(monkeypatch):
    monkeypatch.setattr(counting, "has_numba", lambda: False)
    monkeypatch.setattr(splits, "jobs", None)
    assert queens.count(13) == COUNTS[13]


def test_lesson_sized_calls_load_no_compiler():
    script = """
import sys
from coursework import queens, tictactoe
queens.count(10), queens.fundamental(8), queens.solve(20), tictactoe.best_move()
assert "numpy" not in sys.modules
queens.count(12), queens.level_sizes(12)
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_level_sizes():
    assert queens.level_sizes(8) == (1, 8, 42, 140, 344, 568, 550, 312, 92)
    for n in range(8):
        expected = [len(list(fillings(range(k), range(n)))) for k in range(n + 1)]
        assert list(queens.level_sizes(n)) == expected


def test_a_spawned_process_pool_counts():
    with ProcessPoolExecutor(2, mp_context=multiprocessing.get_context("spawn")) as pool:
        for n in (0, 1, 8, 13):
            assert queens.count(n, executor=pool) == COUNTS[n]


def test_dask_counts_although_a_worker_dies(monkeypatch, tmp_path):
    distributed = pytest.importorskip("distributed")
    marker = tmp_path / "died"

    def fatal(job):
        try:
            marker.touch(exist_ok=False)
        except FileExistsError:
            return job()
        os._exit(1)

    jobs = list(counting._jobs(15))
    jobs[len(jobs) // 2] = partial(fatal, jobs[len(jobs) // 2])
    monkeypatch.setattr(counting, "_jobs", lambda n: iter(jobs))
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
    monkeypatch.setattr(counting, "has_numba", lambda: numba_is_there)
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

    monkeypatch.setattr(counting, "_jobs", lambda n: iter([job] * 1000))
    with pytest.raises(KeyboardInterrupt):
        queens.count(20, workers)
    assert len(started) < 10


def test_limits_and_bad_arguments():
    with pytest.raises(LimitError, match="executor="):
        queens.count(21)
    with pytest.raises(LimitError, match="27"):
        queens.count(28, executor=SlowCluster(1))
    with pytest.raises(InputError, match="workers"):
        queens.count(8, workers=0)
    with pytest.raises(InputTypeError, match="whole number"):
        queens.count(8.0)
    with pytest.raises(LimitError):
        queens.level_sizes(17)
