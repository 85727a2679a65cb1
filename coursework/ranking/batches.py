"""Items as the rows of NumPy arrays, filled by a function that Numba compiles for large jobs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import prod
from typing import Any, TypeAlias

from coursework.support import compiled

Batch: TypeAlias = Any  # a NumPy array: NumPy is loaded only when a batch is made

MAX_BATCH_BYTES = 6 * 2**20  # the larger a batch of trees, the more is copied from earlier rows
OPENING_ROWS = 1_000
WORTH_COMPILING = 500_000  # fewer rows take about as long without Numba as Numba takes to load

_already_compiled: set[tuple[Callable[..., None], int]] = set()


@dataclass(frozen=True)
class BatchFiller:
    """A function that fills arrays with consecutive items, and all that it needs."""

    fill: Callable[..., None]  # fill(rows, item, *tables) starts at item, and moves it on
    helpers: tuple[Callable[..., Any], ...]  # the functions that fill calls
    item: tuple[int, ...]
    row_shape: tuple[int, ...]
    largest_entry: int
    tables: tuple[Any, ...] = ()  # lists of integers, which fill gets as arrays

    @property
    def entry_bytes(self) -> int:
        """Return the size of the smallest signed type that holds the entries."""
        return next(size for size in (1, 2, 4, 8) if self.largest_entry < 2 ** (8 * size - 1))

    @property
    def row_bytes(self) -> int:
        """Return the memory that one item takes in a batch."""
        return self.entry_bytes * max(1, prod(self.row_shape))

    def batches(self, count: int, compile: bool) -> Iterator[Batch]:
        """Yield the next `count` items as the rows of arrays. `compile` allows Numba."""
        import numpy as np

        item = np.array(self.item, f"i{self.entry_bytes}")
        tables = [np.array(table, np.int64) for table in self.tables]
        max_rows = MAX_BATCH_BYTES // self.row_bytes
        version = (self.fill, self.entry_bytes)

        def batch(fill: Callable[..., None], size: int) -> Batch:
            rows = np.empty((size, *self.row_shape), item.dtype)
            fill(rows, item, *tables)
            return rows

        if compile and count >= WORTH_COMPILING and version not in _already_compiled:
            # Someone who only looks at the first batch should not wait for the compiler.
            opening = min(OPENING_ROWS, max_rows)
            yield batch(self.fill, opening)
            count -= opening
            _already_compiled.add(version)
        use_numba = compile and version in _already_compiled
        fill = compiled(self.fill, *self.helpers) if use_numba else self.fill
        for done in range(0, count, max_rows):
            yield batch(fill, min(max_rows, count - done))
