"""Items as the rows of arrays, compiled or not."""

import subprocess
import sys
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursework.ranking import batches
from coursework.trees import BinaryTrees, NestedParentheses
from coursework.tuples import BinaryGrayCode, MixedRadixTuples
from tests.ranking.samples import SMALL, each, same_rows


@each(
    [(BinaryTrees, 13), (NestedParentheses, 13), (MixedRadixTuples, [7] * 7), (BinaryGrayCode, 20)]
)
def test_compiled_batches_hold_the_same_items_as_a_loop(kind, size, monkeypatch):
    monkeypatch.setattr(batches, "MAX_BATCH_BYTES", 2**20)
    arrays = list(kind(size, rank=4321).batches())
    assert len(arrays) > 2
    rows = np.concatenate(arrays)
    assert len(rows) == kind(size).number() - 4320
    sampled = list(islice(kind(size, rank=4321), 0, None, 37))
    assert same_rows([rows[::37]], sampled)
    plain = next(kind(size, rank=4321, compile=False).batches())
    assert np.array_equal(rows[: len(plain)], plain)


@each(SMALL)
@given(data=st.data())
def test_batches_of_any_size_are_the_callers_to_change(kind, size, data):
    items = kind(size, compile=False)
    kept = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "MAX_BATCH_BYTES", data.draw(st.integers(10, 300)))
        for batch in items.batches():
            kept.append(batch.copy())
            batch[:] = 0
    assert same_rows(kept, list(items))


def test_small_jobs_and_first_looks_never_load_the_compiler():
    script = """
import sys
from coursework.trees import BinaryTrees
from coursework.tuples import MixedRadixTuples
list(BinaryTrees(10)), list(MixedRadixTuples([4] * 8))
assert "numpy" not in sys.modules
list(MixedRadixTuples([4] * 6).batches())
list(BinaryTrees(9).batches()), next(BinaryTrees(30).batches()), next(BinaryTrees(30).batches())
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
