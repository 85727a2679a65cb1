"""Which entries of a student's list of rows are queens?

One step may not tell. In [0, 0, 0, 0] a zero can be a gap or the top row, and many searches never
erase a queen but just write over her later. So the list is followed from step to step.
"""

from collections.abc import Mapping

Rows = list[int | None]

ROW_NAMES = ("row", "r")
COUNTER_NAMES = (*ROW_NAMES, "column", "col", "c", "k", "i", "level", "depth", "index")


class RowList:
    """Follows one list through a search.

    >>> follower = RowList()
    >>> follower.queens([0, 0, 0, 0], 4, {"col": 0}), follower.queens([0, 0, 0, 0], 4, {"col": 1})
    ([], [0])
    """

    def __init__(self) -> None:
        self.previous: Rows | None = None
        self.grows = False
        self.filled = 0
        self.counter: tuple[str, int] | None = None  # the recursion's parameter, and its start
        self.seeks_counter = True

    @property
    def goes_by_rows(self) -> bool:
        """Whether the list holds the column of each row, and not the other way round."""
        return self.counter is not None and self.counter[0] in ROW_NAMES

    def queens(self, rows: Rows, n: int | None, numbers: Mapping[str, int]) -> Rows:
        """The entries that are in use, with None for a gap. `numbers` are variables in scope."""
        rows = [None if row == -1 else row for row in rows]
        if n is not None and len(rows) == n + 1 and not rows[0] and not self.grows:
            del rows[0]  # a spare entry, so that columns can count from 1
        self._notice_counter(numbers)
        if self.previous is None:
            self.grows = len(rows) < (n or 1)
            self.seeks_counter &= not self.grows
            self.previous, self.filled = rows, _length_in_use(rows)
        if self.grows or len(rows) != len(self.previous):  # a helper may be given just a slice
            return rows
        self._notice_change(self.previous, rows, numbers)
        self.previous = rows
        in_use = rows[: self.filled]
        zeros_are_gaps = len(rows) in rows or (in_use.count(0) > 1 and not self.counter)
        return [row or None for row in in_use] if zeros_are_gaps else in_use

    def _notice_counter(self, numbers: Mapping[str, int]) -> None:
        """A search's own parameter comes into scope before the variable of its loop."""
        if self.seeks_counter and numbers:
            self.seeks_counter = False
            name, start = next(iter(numbers.items()))
            if len(numbers) == 1 and start in (0, 1):
                self.counter = name, start

    def _notice_change(self, before: Rows, rows: Rows, numbers: Mapping[str, int]) -> None:
        changes = [index for index, row in enumerate(rows) if row != before[index]]
        counted = self._counted(numbers)
        if len(changes) > 1:
            self.filled = _length_in_use(rows)
        elif changes:
            index = changes[0]
            is_erased = rows[index] is None or (rows[index] == 0 and index < self.filled)
            self.filled = index if is_erased else index + 1
            if counted not in (index, index + 1):  # so it was something else
                self.counter = None
        elif counted is not None:
            self.filled = max(self.filled, counted)  # a queen may have replaced an equal number

    def _counted(self, numbers: Mapping[str, int]) -> int | None:
        if self.counter is None or self.counter[0] not in numbers:
            return None
        name, start = self.counter
        return numbers[name] - start


def _length_in_use(rows: Rows) -> int:
    """Zeros at the end are gaps, unless one of them completes the rows from 0 to n - 1."""
    if len(rows) > 1 and set(rows) == set(range(len(rows))):
        return len(rows)
    is_gap = (None,) if None in rows else (0,)
    return max((index + 1 for index, row in enumerate(rows) if row not in is_gap), default=0)
