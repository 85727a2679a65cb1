"""Iterators and comparisons for the tests of loops and of batches."""

import numpy as np
import pytest

from coursework.trees import BinaryTrees, NestedParentheses
from coursework.tuples import BinaryGrayCode, MixedRadixTuples

SMALL = [
    (BinaryTrees, 5),
    (NestedParentheses, 5),
    (MixedRadixTuples, [2, 4, 1, 3]),
    (BinaryGrayCode, 5),
]


def each(cases):
    return pytest.mark.parametrize(("kind", "size"), cases, ids=lambda value: str(value)[:30])


def same_rows(arrays, items):
    return np.concatenate(list(arrays)).tolist() == np.array(items, np.int64).tolist()
