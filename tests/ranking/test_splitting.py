"""Runs of ranks, here and on other processes."""

import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework.ranking import split_ranks
from coursework.support import CourseworkError
from coursework.trees import BinaryTrees, NestedParentheses
from coursework.tuples import BinaryGrayCode, MixedRadixTuples

SOURCES = [BinaryTrees(7), NestedParentheses(6), MixedRadixTuples([5, 3, 4]), BinaryGrayCode(6)]


def test_the_published_split():
    assert split_ranks(102, 4) == [(1, 26), (27, 26), (53, 25), (78, 25)]


@given(st.integers(0, 300), st.integers(1, 40))
def test_the_parts_cover_each_rank_once_and_evenly(total, parts):
    pairs = split_ranks(total, parts)
    ranks = [rank for first, count in pairs for rank in range(first, first + count)]
    assert ranks == list(range(1, total + 1))
    assert len(pairs) == min(total, parts)
    assert all(abs(count - total / parts) < 1 for _, count in pairs)


@pytest.mark.parametrize(("total", "parts"), [(-1, 2), (5, 0), (5, 2.0), (10**20, 10**9)])
def test_bad_splits(total, parts):
    with pytest.raises(CourseworkError, match=r"total|parts"):
        split_ranks(total, parts)


def test_a_run_covers_its_own_ranks_at_every_pass():
    shapes = BinaryTrees(4, rank=9)
    run = shapes.split(3)[1]
    assert repr(run) == "Run(BinaryTrees(4), first=6, count=5)"
    expected = [shapes.unrank(rank) for rank in range(6, 11)]
    assert list(run) == list(run) == list(pickle.loads(pickle.dumps(run))) == expected


def test_a_run_longer_than_any_loop():
    shapes = BinaryTrees(100)
    run = shapes.split(3)[1]
    assert next(iter(run)) == shapes.unrank(run.first)


def check_runs_on(executor):
    for source in SOURCES:
        parts = list(executor.map(list, source.split(3)))
        assert [item for part in parts for item in part] == list(source)
        assert type(parts[0][0]) is type(source.unrank(1))


def test_runs_on_a_spawned_process_pool():
    with ProcessPoolExecutor(2, mp_context=multiprocessing.get_context("spawn")) as pool:
        check_runs_on(pool)


def test_runs_on_dask():
    from distributed import Client, LocalCluster

    def rows(run):
        return np.concatenate(list(run.batches()))

    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        Client(cluster) as client,
    ):
        check_runs_on(client.get_executor())
        parts = client.gather(client.map(rows, BinaryTrees(8).split(4)))
    assert np.array_equal(np.concatenate(parts), list(BinaryTrees(8)))
