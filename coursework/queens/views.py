"""A picture of the board in a student's own variable, for stepping through a search."""

from collections.abc import Collection, Mapping
from numbers import Integral
from typing import Any

from coursework.pictures import Picture, View
from coursework.queens.board import Board
from coursework.queens.placement import MAX_DRAWN, Square, drawing
from coursework.support import InputError, quoted, require_int, require_text

Variables = Mapping[str, Any]
Pair = tuple[int, int]  # a row and a column as the student numbers them
Rows = list[int | None]

SIZE_NAMES = ("n", "N", "size", "board_size", "self.n", "self.size")
BOARD_ATTRIBUTES = ("queens", "rows", "grid", "board", "cells", "squares")
QUEEN_MARKS = (1, "1", "Q", "q", "X", "x", "*", "♛", "♕")
ROW_NAMES = ("row", "r")
COUNTER_NAMES = (*ROW_NAMES, "column", "col", "c", "k", "i", "level", "depth", "index")


def view(name: str = "rows", n: int | None = None, first: int | None = None) -> View:
    """A view of the board in the variable `name`, for `trace(...).show(view=...)`.

    Give the board's size `n`, or the `first` row's number (0 or 1), if they are guessed wrongly.

    >>> view("rows")({"rows": [1, 3], "n": 4}).svg.startswith("<svg")
    True
    """
    if not all(part.isidentifier() for part in require_text(name, "name").split(".")):
        raise InputError(f'name must be a variable\'s name, such as "rows", not {quoted(name)}.')
    if n is not None:
        n = require_int(n, "n", minimum=1, limit=MAX_DRAWN)
    if first is not None:
        first = require_int(first, "first", minimum=0, maximum=1)
    return _BoardView(name, n, first)


class _BoardView:
    """One step may not tell whether rows count from 0 or 1, so the latest clue is remembered."""

    def __init__(self, name: str, n: int | None, first: int | None) -> None:
        self.name, self.n, self.is_first_given = name, n, first is not None
        self.first = 1 if first is None else first
        self.largest = 0  # stands in for a size that is not known
        self.row_tracker = _RowTracker()

    def __call__(self, variables: Variables) -> Picture | None:
        value = _look_up(variables, self.name)
        if isinstance(value, Board):
            return drawing(value.n, value.queens, _square_in_hand(variables, value.n))
        holder = _look_up(variables, self.name.rpartition(".")[0])
        name = next((name for name in BOARD_ATTRIBUTES if hasattr(value, name)), None)
        if name and not isinstance(value, Collection):
            holder, value = value, getattr(value, name)  # an object of the student's own class
        if hasattr(value, "tolist"):
            value = value.tolist()
        if not isinstance(value, list | tuple | set | frozenset | dict):
            return None
        sizes = _numbers({"self": holder}, SIZE_NAMES) or _numbers(variables, SIZE_NAMES)
        n = self.n or next(iter(sizes.values()), None)
        if _is_grid(value, n):
            return _picture(len(value), _queens_in_grid(value), first=0)
        queens = self._queens(value, n, variables)
        if queens is None:
            return None
        reach = max((max(queen) + 1 - self.first for queen in queens), default=0)
        self.largest = max(self.largest, len(value), reach)
        is_like_board = n and holder is not None and self.first == 1
        in_hand = _square_in_hand(variables, n) if n and is_like_board else None
        return _picture(n or self.largest, queens, self.first, in_hand)

    def _queens(self, value: Any, n: int | None, variables: Variables) -> list[Pair] | None:
        if isinstance(value, list | tuple) and all(map(_is_row, value)):
            return self._queens_in_list(list(value), n, variables)
        if isinstance(value, dict):
            value = [(row, column) for column, row in value.items() if row not in (None, -1)]
        if not all(map(_is_pair, value)):
            return None
        self._notice_first([number for pair in value for number in pair], n)
        return sorted(map(tuple, value))

    def _queens_in_list(self, rows: Rows, n: int | None, variables: Variables) -> list[Pair]:
        rows = self.row_tracker.queens(rows, n, _numbers(variables, COUNTER_NAMES))
        self._notice_first(rows, n)
        queens = [(row, column) for column, row in enumerate(rows, self.first) if row is not None]
        return (
            [(column, row) for row, column in queens] if self.row_tracker.goes_by_rows else queens
        )

    def _notice_first(self, numbers: Collection[int | None], n: int | None) -> None:
        if self.is_first_given:
            return
        if n is not None and n in numbers:
            self.first = 1
        elif 0 in numbers:
            self.first = 0


def _square_in_hand(variables: Variables, n: int) -> Square | None:
    """The square that `row` and `column` name, if they name one."""
    match list(_numbers(variables, ("row", "column", "col")).items()):
        case [("row", row), (_, column)] if 1 <= row <= n and 1 <= column <= n:
            return row, column
    return None


def _picture(
    n: int, queens: list[Pair], first: int, in_hand: Square | None = None
) -> Picture | None:
    if not 0 < n <= MAX_DRAWN:
        return None
    squares = [(row + 1 - first, column + 1 - first) for row, column in queens]
    return drawing(
        n, [square for square in squares if 1 <= min(square) <= max(square) <= n], in_hand
    )


def _look_up(variables: Variables, name: str) -> Any:
    head, *attributes = name.split(".")
    value = variables.get(head) if head else None
    for attribute in attributes:
        value = getattr(value, attribute, None)
    return value


def _numbers(variables: Variables, names: tuple[str, ...]) -> dict[str, int]:
    """Those of the named variables that hold whole numbers."""
    values = {name: _look_up(variables, name) for name in names}
    return {name: int(value) for name, value in values.items() if isinstance(value, Integral)}


def _is_grid(value: Any, n: int | None) -> bool:
    if not isinstance(value, list | tuple) or not value:
        return False
    if not all(isinstance(line, list | tuple | str) and len(line) == len(value) for line in value):
        return False
    return len(value) != 2 or n == 2  # otherwise it is two (row, column) pairs


def _queens_in_grid(grid: Any) -> list[Pair]:
    return [
        (row, column)
        for row, line in enumerate(grid)
        for column, mark in enumerate(line)
        if mark in QUEEN_MARKS
    ]


def _is_row(entry: object) -> bool:
    return entry is None or isinstance(entry, Integral)


def _is_pair(entry: object) -> bool:
    if not isinstance(entry, list | tuple):
        return False
    return len(entry) == 2 and all(isinstance(number, Integral) for number in entry)


class _RowTracker:
    """Follows a student's list of rows through a search, to tell which entries are queens.

    One step may not tell. In [0, 0, 0, 0] a zero can be a gap or the top row, and many searches
    never erase a queen but just write over her later.

    >>> tracker = _RowTracker()
    >>> tracker.queens([0, 0, 0, 0], 4, {"col": 0}), tracker.queens([0, 0, 0, 0], 4, {"col": 1})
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
