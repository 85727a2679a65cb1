"""Items as the rows of NumPy arrays, filled by a kernel that Numba compiles for large jobs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coursework.support import compiled

Batch = NDArray[Any]

MAX_BATCH_BYTES = 6 * 2**20  # the larger a batch, the more of it is copied from earlier rows
OPENING_ROWS = 1_000

# Fewer rows than these take less time without Numba than Numba takes to load.
WORTH_COMPILING_STEPS = 500_000  # where Python does some work for each row
WORTH_COMPILING_COPIES = 50_000_000  # where NumPy copies nearly all of them

_already_compiled: set[tuple[Callable[..., None], str]] = set()


@dataclass(frozen=True)
class Kernel:
    """A function that fills arrays with consecutive items, and all that it needs."""

    fill: Callable[..., None]  # fill(rows, item, *tables) starts at item, and moves it on
    helpers: tuple[Callable[..., Any], ...]  # the functions that fill calls
    item: tuple[int, ...]
    row_shape: tuple[int, ...]
    largest_entry: int
    tables: tuple[Batch, ...] = ()
    mostly_copies: bool = True

    @property
    def dtype(self) -> np.dtype[Any]:
        """The smallest signed type that holds the entries."""
        return np.min_scalar_type(-self.largest_entry - 1)

    @property
    def row_bytes(self) -> int:
        """The memory that one item takes."""
        return self.dtype.itemsize * max(1, prod(self.row_shape))

    def batches(self, count: int, compile: bool) -> Iterator[Batch]:
        """The next `count` items, as the rows of arrays."""
        item = np.array(self.item, self.dtype)
        max_rows = MAX_BATCH_BYTES // self.row_bytes
        version = (self.fill, item.dtype.name)

        def batch(fill: Callable[..., None], size: int) -> Batch:
            rows = np.empty((size, *self.row_shape), item.dtype)
            fill(rows, item, *self.tables)
            return rows

        enough = WORTH_COMPILING_COPIES if self.mostly_copies else WORTH_COMPILING_STEPS
        if compile and count >= enough and version not in _already_compiled:
            # Someone who only looks at the first batch should not wait for the compiler.
            opening = min(OPENING_ROWS, max_rows)
            yield batch(self.fill, opening)
            count -= opening
            _already_compiled.add(version)
        use_numba = compile and version in _already_compiled
        fill = compiled(self.fill, *self.helpers) if use_numba else self.fill
        for done in range(0, count, max_rows):
            yield batch(fill, min(max_rows, count - done))


def copy_cells(source: Batch, target: Batch) -> None:
    """target[:] = source, which Numba would first copy aside in case the two overlap."""
    np.positive(source, target)


def repeat_rows(rows: Batch, done: int, count: int) -> Batch:
    """Write the `count` rows before row `done` again, as far as they fit, and return the copy."""
    block = rows[done : done + count]
    earlier = rows[done - count : done - count + len(block)]
    copy_cells(earlier.reshape(-1), block.reshape(-1))
    return block
