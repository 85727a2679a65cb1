"""What all four ranked iterators promise, and their runs of ranks on other processes."""

import copy
import multiprocessing
import pickle
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from operator import length_hint

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework.ranking import Run, split_ranks
from coursework.ranking.iterator import SLOT_BYTES
from coursework.support import CourseworkError, InputError, InputTypeError, LimitError
from coursework.trees import BinaryTrees, NestedParentheses, catalan
from coursework.tuples import BinaryGrayCode, MixedRadixTuples
from tests.ranking.samples import SMALL, each, same_rows

SINGLE = [
    (BinaryTrees, 0),
    (BinaryTrees, 1),
    (NestedParentheses, 0),
    (NestedParentheses, 1),
    (MixedRadixTuples, []),
    (MixedRadixTuples, [1, 1]),
    (BinaryGrayCode, 0),
]

MEDIUM = [
    (BinaryTrees, 9),
    (NestedParentheses, 9),
    (MixedRadixTuples, [3, 1, 7, 2, 5, 11, 2]),
    (MixedRadixTuples, [1500, 3]),
    (MixedRadixTuples, [2, 2000]),
    (BinaryGrayCode, 12),
]

HUGE = [
    (BinaryTrees, 30),
    (BinaryTrees, 127),
    (BinaryTrees, 128),
    (BinaryTrees, 255),
    (BinaryTrees, 256),
    (NestedParentheses, 70),
    (MixedRadixTuples, [2, 128, 129, 10**18, 3, 10**18]),
    (MixedRadixTuples, [10**18, 2]),
    (BinaryGrayCode, 100),
]

SOURCES = [BinaryTrees(7), NestedParentheses(6), MixedRadixTuples([5, 3, 4]), BinaryGrayCode(6)]


def unranked(items, first, count):
    return [items.unrank(rank) for rank in range(first, first + count)]


@each(SMALL + SINGLE + MEDIUM)
def test_loops_ranks_and_batches_agree_at_every_rank(kind, size):
    items = kind(size)
    expected = unranked(items, 1, items.number())
    assert len(set(expected)) == items.number()
    assert [(items.rank(), item) for item in items] == list(enumerate(expected, start=1))
    assert [items.rank(item) for item in expected] == list(range(1, items.number() + 1))
    assert same_rows(kind(size, compile=False).batches(), expected)


@each(MEDIUM + HUGE)
def test_a_run_may_start_anywhere(kind, size):
    items = kind(size, compile=False)
    for first in (1, 2, items.number() // 3, items.number() - 300, items.number()):
        run = Run(items, first, min(300, items.number() - first + 1))
        expected = unranked(items, run.first, run.count)
        assert list(run) == expected
        assert list(islice(kind(size, rank=first), 300)) == expected
        assert same_rows(run.batches(), expected)


@each(SMALL)
def test_the_starting_rank_holds_for_the_first_pass_only(kind, size):
    everything = list(kind(size))
    items = kind(size, rank=4)
    assert repr(items).endswith(", rank=4)")
    assert everything[0] in items
    assert [item for run in items.split(3) for item in run] == everything
    for twin in (copy.copy(items), copy.deepcopy(items), pickle.loads(pickle.dumps(items))):
        assert list(twin) == everything
    assert list(items) == everything[3:]
    assert list(items) == everything
    items.reset(7)
    assert same_rows(items.batches(), everything[6:])
    assert list(items) == everything
    items.reset(7)
    items.reset()
    assert list(items) == everything


@each(SMALL)
def test_nested_loops_over_one_object(kind, size):
    items = kind(size)
    seen = []
    for outer in items:
        assert items.unrank(items.rank()) == outer
        seen.extend((outer, items.rank()) for _ in items)
    assert seen == [(outer, rank) for outer in items for rank in range(1, items.number() + 1)]


@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from([1, 2, 499, 500, 501])), max_size=9))
def test_rank_follows_whichever_pass_moved_last(moves):
    shapes = BinaryTrees(9)
    passes, taken = [iter(shapes) for _ in range(3)], [0, 0, 0]
    for which, count in moves:
        *_, latest = islice(passes[which], count)
        taken[which] += count
        assert shapes.rank() == shapes.rank(latest) == taken[which]


def test_rank_after_a_loop_and_after_a_reset():
    items = MixedRadixTuples([500])
    with pytest.raises(InputError, match="no item yet"):
        items.rank()
    list(items)
    assert items.rank() == 500
    items.reset()
    with pytest.raises(InputError, match="no item yet"):
        items.rank()


def test_print_is_a_pass_and_lines_up_the_ranks(capsys):
    shapes = BinaryTrees(4, rank=9)
    shapes.print(2, show_rank=True)
    shapes.print(count=1)
    shapes.print(count=0)
    assert capsys.readouterr().out.splitlines() == [
        " 9: 2 3 0 0 - 4 0 0 0",
        "10: 0 3 0 0 - 2 4 0 0",
        "2 3 4 0 - 0 0 0 0",
    ]
    assert shapes.rank() == 1


@pytest.mark.parametrize("items", [BinaryTrees(30), BinaryGrayCode(5000)])
def test_print_refuses_a_flood_of_rows_or_of_characters(items):
    with pytest.raises(LimitError, match="count=20"):
        items.print(count=10**7 // items.n * 11)


@pytest.mark.parametrize(
    "items",
    [
        BinaryGrayCode(24),
        BinaryTrees(16),
        NestedParentheses(16),
        MixedRadixTuples([40_000_000]),
        MixedRadixTuples([10] * 5 + [1] * 4000),
        BinaryTrees(5000, rank=catalan(5000) - 50_000),
    ],
    ids=lambda items: repr(items)[:30],
)
def test_a_list_too_large_for_the_memory_is_refused(items):
    for collect, too_many in [(list, items), (sorted, items), (list, items.split(1)[0])]:
        with pytest.raises(LimitError, match=r"3 GB.*islice"):
            collect(too_many)
    items.reset(items.number() - 1)
    assert len(list(items)) == 2


def test_so_is_a_list_of_pairs_of_batches_or_of_parts():
    for too_many in (BinaryTrees(16).pairs(), BinaryTrees(18).batches()):
        with pytest.raises(LimitError, match="islice"):
            list(too_many)
        assert len(list(islice(too_many, 1))) == 1
    with pytest.raises(LimitError, match="fewer parts"):
        MixedRadixTuples([10**18] * 5000).split(10**6)


@pytest.mark.parametrize(
    "items",
    [BinaryGrayCode(23), BinaryTrees(15), NestedParentheses(15), MixedRadixTuples([20_000_000])],
    ids=repr,
)
def test_the_largest_lists_are_let_through(items):
    assert length_hint(items.split(1)[0]) == items.number()


@each([(BinaryTrees, 12), (BinaryTrees, 300), (BinaryGrayCode, 90), (MixedRadixTuples, [10**6])])
def test_the_estimate_is_near_the_memory_that_a_list_takes(kind, size):
    items = kind(size)
    run = Run(items, items.number() // 3, 2_000 if size == 300 else 40_000)
    tracemalloc.start()
    listed = list(run)
    taken, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 0.7 < taken / len(listed) / (items._item_bytes() + SLOT_BYTES) < 1.1


def test_ranks_too_long_for_python_to_write(capsys):
    items = MixedRadixTuples([10] * 5000, rank=10**4999)
    assert "about 10**4999" in repr(items)
    assert "about 10**4999" in repr(items.split(2)[1])
    items.print(1, show_rank=True)
    assert capsys.readouterr().out.startswith("1" + "0" * 4999 + ": 9 9 ")
    with pytest.raises(InputError, match=r"from 1 to about 10\*\*5000"):
        items.unrank(10**6000)


@each(SMALL)
def test_bad_ranks_and_options(kind, size):
    items = kind(size)
    for use in (items.unrank, items.reset, lambda rank: kind(size, rank=rank)):
        for rank in (0, -1, items.number() + 1):
            with pytest.raises(InputError, match=f"from 1 to {items.number()}"):
                use(rank)
        for rank in (1.0, "1", True, None):
            with pytest.raises(InputTypeError, match="whole number"):
                use(rank)
    with pytest.raises(InputTypeError, match="True or False"):
        kind(size, compile="False")
    assert items.unrank(np.int8(3)) == items.unrank(3)
    assert items.rank(next(items.batches())[2]) == 3
    assert 5 not in items
    assert (9, 9) not in items


@pytest.mark.parametrize("kind", [BinaryTrees, NestedParentheses, BinaryGrayCode])
def test_the_largest_size_works_and_the_next_is_refused(kind):
    items = kind(5000)
    rank = items.number() // 7
    items.reset(rank)
    assert [items.rank(item) for item in islice(items, 2)] == [rank, rank + 1]
    with pytest.raises(LimitError, match="5,000"):
        kind(5001)
    with pytest.raises(InputError, match="at least 0"):
        kind(-1)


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
