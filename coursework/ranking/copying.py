"""Copying within a batch, in ways that are quick both in NumPy and under Numba."""

import numpy as np

from coursework.ranking.batches import Batch


def copy_cells(source: Batch, target: Batch) -> None:
    """target[:] = source, which Numba would first copy aside in case the two overlap."""
    np.positive(source, target)


def repeat_rows(rows: Batch, done: int, count: int) -> Batch:
    """Write the `count` rows before row `done` again, as far as they fit, and return the copy."""
    block = rows[done : done + count]
    earlier = rows[done - count : done - count + len(block)]
    copy_cells(earlier.reshape(-1), block.reshape(-1))
    return block
