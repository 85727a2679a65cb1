"""A picture of the board in a student's own variable, for stepping through a search."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

from coursework.pictures import Picture, View
from coursework.queens.board import Board
from coursework.queens.squares import LARGEST_PICTURE, drawing
from coursework.support import InputError, quoted, require_int, require_text

Variables = Mapping[str, Any]
Pair = tuple[int, int]  # a row and a column as the student numbers them

SIZE_NAMES = ("n", "N", "size", "board_size", "self.n", "self.size")
ROW_NAMES = ("row", "r")
COLUMN_NAMES = ("column", "col", "c")
QUEEN_MARKS = (1, "1", "Q", "q", "X", "x", "*", "♛", "♕")


def view(name: str = "rows", n: int | None = None, first: int | None = None) -> View:
    """A view of the board in the variable `name`, for `trace(...).show(view=...)`.

    Give the board's size `n`, or the `first` row's number (0 or 1), if they are guessed wrongly.

    >>> view("rows")({"rows": [1, 3], "n": 4}).svg.startswith("<svg")
    True
    """
    if not all(part.isidentifier() for part in require_text(name, "name").split(".")):
        raise InputError(f'name must be a variable\'s name, such as "rows", not {quoted(name)}.')
    if n is not None:
        n = require_int(n, "n", minimum=1, limit=LARGEST_PICTURE)
    if first is not None:
        first = require_int(first, "first", minimum=0, maximum=1)
    return _BoardView(name, n, first)


class _BoardView:
    """One step may not tell how a student numbers the board, so earlier steps are remembered."""

    def __init__(self, name: str, n: int | None, first: int | None) -> None:
        self.name, self.given_size, self.given_first = name, n, first
        self.first = 1
        self.largest = 0
        self.list_grows = False
        self.counter: tuple[str, int] | None = None  # the recursion's variable, and its start

    def __call__(self, variables: Variables) -> Picture | None:
        value = _look_up(variables, self.name)
        if isinstance(value, Board):
            return value.picture()
        if hasattr(value, "tolist"):
            value = value.tolist()
        if not isinstance(value, list | tuple | set | frozenset | dict):
            return None
        n = self.given_size or _number(variables, SIZE_NAMES)
        self._notice_counter(variables)
        if _is_grid(value, n):
            return _picture(len(value), _queens_in_grid(value), first=0)
        queens = self._queens(value, n, variables)
        if queens is None:
            return None
        first = self._first_row()
        reach = max((max(queen) + 1 - first for queen in queens), default=0)
        self.largest = max(self.largest, len(value), reach)
        return _picture(n or self.largest, queens, first)

    def _queens(self, value: Any, n: int | None, variables: Variables) -> list[Pair] | None:
        if isinstance(value, dict):
            value = [(row, column) for column, row in value.items() if not _is_empty(row)]
        elif isinstance(value, list | tuple) and all(map(_is_row, value)):
            return self._queens_in_list(list(value), n, variables)
        if not all(map(_is_pair, value)):
            return None
        self._notice_numbers([number for pair in value for number in pair], n)
        return sorted(map(tuple, value))

    def _queens_in_list(self, rows: list[Any], n: int | None, variables: Variables) -> list[Pair]:
        if n is not None and len(rows) == n + 1 and rows[0] in (None, -1, 0):
            del rows[0]  # a spare entry, so that columns can count from 1
        self.list_grows |= len(rows) < (1 if n is None else n)
        live = None if self.list_grows else self._live_entries(rows, variables)
        if live is not None:
            rows = live
        elif not self.list_grows and self._zeros_are_gaps(rows):
            rows = [row or None for row in rows]
        self._notice_numbers([row for row in rows if not _is_empty(row)], n)
        first = self._first_row()
        queens = [
            (row, column)
            for column, row in enumerate(rows, start=first)
            if not _is_empty(row) and row >= first
        ]
        goes_by_rows = self.counter is not None and self.counter[0] in ROW_NAMES
        return [(column, row) for row, column in queens] if goes_by_rows else queens

    def _live_entries(self, rows: list[Any], variables: Variables) -> list[Any] | None:
        """Many searches never erase a queen: what lies past their counter is left over."""
        if self.counter is None:
            return None
        name, start = self.counter
        counter = _number(variables, (name,))
        if counter is None:
            return None
        filled = max(0, counter - start)
        tried = _number(variables, COLUMN_NAMES if name in ROW_NAMES else ROW_NAMES)
        has_just_placed = tried is not None and rows[filled : filled + 1] == [tried]
        return rows[: filled + has_just_placed]

    def _zeros_are_gaps(self, rows: list[Any]) -> bool:
        if any(map(_is_empty, rows)):
            return False
        is_one_queen = rows.count(0) == 1 and (rows[-1] != 0 or self._first_row() == 0)
        return len(rows) in rows or not is_one_queen

    def _notice_counter(self, variables: Variables) -> None:
        """A search's own parameter comes into scope before the variable of its loop."""
        present = [name for name in ROW_NAMES + COLUMN_NAMES if name in variables]
        if self.counter is None and len(present) == 1 and not self.list_grows:
            start = _number(variables, (present[0],))
            if start is not None and start in (0, 1):
                self.counter = (present[0], start)

    def _notice_numbers(self, numbers: list[int], n: int | None) -> None:
        if 0 in numbers:
            self.first = 0
        elif n in numbers:
            self.first = 1

    def _first_row(self) -> int:
        return self.first if self.given_first is None else self.given_first


def _picture(n: int, queens: list[Pair], first: int) -> Picture | None:
    if not 0 < n <= LARGEST_PICTURE:
        return None
    squares = [(row + 1 - first, column + 1 - first) for row, column in queens]
    return drawing(n, [square for square in squares if 1 <= min(square) <= max(square) <= n])


def _look_up(variables: Variables, name: str) -> Any:
    head, *attributes = name.split(".")
    value = variables.get(head)
    for attribute in attributes:
        value = getattr(value, attribute, None)
    return value


def _number(variables: Variables, names: tuple[str, ...]) -> int | None:
    """The value of the first of these variables that holds a whole number."""
    values = (_look_up(variables, name) for name in names)
    return next((int(value) for value in values if isinstance(value, Integral)), None)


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


def _is_empty(entry: object) -> bool:
    return entry is None or entry == -1


def _is_pair(entry: object) -> bool:
    if not isinstance(entry, list | tuple):
        return False
    return len(entry) == 2 and all(isinstance(number, Integral) for number in entry)
