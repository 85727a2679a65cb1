"""Items as the rows of NumPy arrays."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from coursework.support import compiled

if TYPE_CHECKING:
    from numpy.typing import NDArray

Batch: TypeAlias = "NDArray[Any]"

BATCH_BYTES = 2**19  # small enough to stay in the processor's cache


@dataclass(frozen=True)
class Kernel:
    """A function that fills arrays with consecutive items, and what it needs to do so."""

    fill: Callable[..., None]
    """`fill(rows, state, *tables)` starts from `state`, and leaves the next item there."""
    step: Callable[..., int]
    """The successor function that `fill` calls."""
    state: Batch
    row_shape: tuple[int, ...]
    tables: tuple[Batch, ...] = ()

    def batches(self, count: int, compile: bool) -> Iterator[Batch]:
        """The next `count` items, each array newly made."""
        import numpy as np

        fill = compiled(self.fill, self.step) if compile else self.fill
        most_rows = max(1, BATCH_BYTES // self.state.nbytes)
        for done in range(0, count, most_rows):
            rows = np.empty((min(most_rows, count - done), *self.row_shape), self.state.dtype)
            fill(rows, self.state, *self.tables)
            yield rows
