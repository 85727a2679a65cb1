"""A picture of the board in a student's own variable, for stepping through a search."""

import ast
from collections.abc import Collection, Mapping
from functools import lru_cache
from numbers import Integral
from typing import Any, NamedTuple

from coursework.pictures import Picture, View
from coursework.queens.board import Board
from coursework.queens.placement import MAX_DRAWN, Square, drawing
from coursework.support import InputError, quoted, require_choice, require_int, require_text
from coursework.support.syntax import parsed

Variables = Mapping[str, Any]
Pair = tuple[int, int]  # a row and a column as the student numbers them
Entries = list[int | None]

SIZE_NAMES = ("n", "N", "size", "board_size", "self.n", "self.size")
BOARD_ATTRIBUTES = ("queens", "rows", "grid", "board", "cells", "squares")
QUEEN_MARKS = (1, "1", "Q", "q", "X", "x", "*", "♛", "♕")
ROW_NAMES = ("row", "r")
COLUMN_LIST_NAMES = ("cols", "columns")


def view(
    name: str = "rows", n: int | None = None, first: int | None = None, by: str | None = None
) -> View:
    """Return a view of the board in the variable `name`, for `trace(...).show(view=...)`.

    `n` is the board's size, and `first` is the number of its first row, 0 or 1. With
    `by="row"` a list or dict holds a column for each row; with `by="column"`, a row for each
    column. Whatever is not given is read from the running code.

    >>> view("placed", by="row")({"placed": [2, 4], "n": 4})
    <Picture: A board, 4 by 4, with queens at (row, column) (1, 2), (2, 4).>
    """
    if not all(part.isidentifier() for part in require_text(name, "name").split(".")):
        raise InputError(f'name must be a variable\'s name, such as "rows", not {quoted(name)}.')
    if n is not None:
        n = require_int(n, "n", minimum=1, limit=MAX_DRAWN)
    if first is not None:
        first = require_int(first, "first", minimum=0, maximum=1)
    if by is not None:
        by = require_choice(by, "by", ("row", "column"))
    return _BoardView(name, n, first, by)


class _Assignment(NamedTuple):
    """A statement such as `rows[col] = row`."""

    subscript: str  # the code between the brackets
    variable: str  # the variable whose value is assigned, or "" for other code


class _BoardView:
    """One step may not show how a search numbers its squares, so the view remembers each clue."""

    def __init__(self, name: str, n: int | None, first: int | None, by: str | None) -> None:
        self.name, self.n, self.by, self.is_first_given = name, n, by, first is not None
        self.first = 1 if first is None else first
        self.is_by_row = by == "row" if by else name.rpartition(".")[2] in COLUMN_LIST_NAMES
        self.largest = 0  # stands in for a size that is not known
        self.grows = False  # whether the list gains an entry for each queen
        self.previous: Entries | None = None
        self.queen_variable = ""  # the first whose value went into the list, such as `row`
        self.filled = 0  # how many entries of a list of fixed length are in use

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
        queens = self._queens(value, n, variables, name or self.name)
        if queens is None:
            return None
        reach = max((max(queen) + 1 - self.first for queen in queens), default=0)
        self.largest = max(self.largest, len(value), reach)
        is_like_board = n and holder is not None and self.first == 1
        in_hand = _square_in_hand(variables, n) if n and is_like_board else None
        return _picture(n or self.largest, queens, self.first, in_hand)

    def _queens(
        self, value: Any, n: int | None, variables: Variables, name: str
    ) -> list[Pair] | None:
        """Return the queens in the collection `value`, or None if it is not a board."""
        pairs: list[Any]
        if isinstance(value, list | tuple) and all(map(_is_entry, value)):
            entries = self._entries_in_use(value, n, variables, name)
            self._notice_first(entries, n)
            pairs = [pair for pair in enumerate(entries, self.first) if pair[1] is not None]
        else:
            is_dict = isinstance(value, dict)
            pairs = [p for p in value.items() if p[1] not in (None, -1)] if is_dict else [*value]
            if not all(map(_is_pair, pairs)):
                return None
            self._notice_first([number for pair in pairs for number in pair], n)
            if not is_dict:
                return sorted(map(tuple, pairs))
            self._read_assignment(variables, name)
        return pairs if self.is_by_row else [(row, column) for column, row in pairs]

    def _entries_in_use(
        self, value: Collection[int | None], n: int | None, variables: Variables, name: str
    ) -> Entries:
        """Return the entries of the list `value` that are not left over, with None for a gap."""
        entries = [None if entry == -1 else entry for entry in value]
        spare = int(n is not None and len(entries) == n + 1 and not entries[0] and not self.grows)
        del entries[:spare]  # an entry in front, so that the columns can count from 1
        if self.previous is None:
            self.grows = len(entries) < (n or 1)
            self.previous, self.filled = entries, _length_in_use(entries)
        if self.grows or len(entries) != len(self.previous):  # a helper may be given a slice
            return entries
        self._notice_changes(self.previous, entries)
        self.previous = entries
        # Only the statement shows that a queen went on row 0 of `[0] * n`, or came off it.
        assignment = self._read_assignment(variables, name)
        if assignment and isinstance(index := variables.get(assignment.subscript), int):
            self.queen_variable = self.queen_variable or assignment.variable
            if assignment.variable and assignment.variable == self.queen_variable:
                self.filled = index - spare + 1
            elif entries[index - spare : index - spare + 1] == [0]:
                self.filled = index - spare
        in_use = entries[: self.filled]
        zeros_are_gaps = len(entries) in entries or (self.is_first_given and self.first == 1)
        return [entry or None for entry in in_use] if zeros_are_gaps else in_use

    def _notice_changes(self, before: Entries, entries: Entries) -> None:
        """Update `filled`, the number of a list's `entries` that are queens, from those `before`.

        Entries after the one just written are left over from a dead end, and are not drawn.
        """
        changes = [index for index, entry in enumerate(entries) if entry != before[index]]
        if len(changes) > 1:
            self.filled = _length_in_use(entries)
        elif changes:
            index = changes[0]
            is_erased = entries[index] is None or (entries[index] == 0 and index < self.filled)
            self.filled = index if is_erased else index + 1

    def _read_assignment(self, variables: Variables, name: str) -> _Assignment | None:
        """Return what this step assigned to an item of `name`, and note if it was by row."""
        assignment = _assignment(getattr(variables, "statement", ""), name.rpartition(".")[2])
        if assignment and assignment.subscript in ROW_NAMES and not self.by:
            self.is_by_row = True
        return assignment

    def _notice_first(self, numbers: Collection[int | None], n: int | None) -> None:
        """Note whether squares count from 0 or 1, if `numbers` includes 0 or the board's size
        `n`.
        """
        if self.is_first_given:
            return
        if n is not None and n in numbers:
            self.first = 1
        elif 0 in numbers:
            self.first = 0


@lru_cache
def _assignment(statement: str, name: str) -> _Assignment | None:
    """Read `statement` as an assignment to an item of the variable or attribute `name`.

    >>> _assignment("self.rows[col] = 0", "rows")
    _Assignment(subscript='col', variable='')
    """
    match parsed(statement.strip()).body:
        case [ast.Assign([ast.Subscript(ast.Name(held) | ast.Attribute(_, held), index)], value)]:
            if held == name:
                return _Assignment(ast.unparse(index), getattr(value, "id", ""))
    return None


def _square_in_hand(variables: Variables, n: int) -> Square | None:
    """Return the square that the variables `row` and `column` name, if they name one."""
    match list(_numbers(variables, ("row", "column", "col")).items()):
        case [("row", row), (_, column)] if 1 <= row <= n and 1 <= column <= n:
            return row, column
    return None


def _picture(
    n: int, queens: list[Pair], first: int, in_hand: Square | None = None
) -> Picture | None:
    """Draw `queens`, numbered from `first`, on an n × n board with `in_hand` outlined, or return
    None if the size cannot be drawn.
    """
    if not 0 < n <= MAX_DRAWN:
        return None
    squares = [(row + 1 - first, column + 1 - first) for row, column in queens]
    return drawing(
        n, [square for square in squares if 1 <= min(square) <= max(square) <= n], in_hand
    )


def _look_up(variables: Variables, name: str) -> Any:
    """Return the value of a dotted `name`, such as "self.rows", in `variables`, or None."""
    head, *attributes = name.split(".")
    value = variables.get(head) if head else None
    for attribute in attributes:
        value = getattr(value, attribute, None)
    return value


def _numbers(variables: Variables, names: tuple[str, ...]) -> dict[str, int]:
    """Return the variables among `names` that hold whole numbers."""
    values = {name: _look_up(variables, name) for name in names}
    return {name: int(value) for name, value in values.items() if isinstance(value, Integral)}


def _is_grid(value: Any, n: int | None) -> bool:
    """Return whether `value` is a square list of rows. A 2 × 2 one counts only if the size `n` is
    2.
    """
    if not isinstance(value, list | tuple) or not value:
        return False
    if not all(isinstance(line, list | tuple | str) and len(line) == len(value) for line in value):
        return False
    return len(value) != 2 or n == 2  # otherwise it is two (row, column) pairs


def _queens_in_grid(grid: Any) -> list[Pair]:
    """Return the (row, column), from 0, of each cell of `grid` that holds a queen's mark."""
    return [
        (row, column)
        for row, line in enumerate(grid)
        for column, mark in enumerate(line)
        if mark in QUEEN_MARKS
    ]


def _is_entry(entry: object) -> bool:
    """Return whether `entry` is an integer or None."""
    return entry is None or isinstance(entry, Integral)


def _is_pair(entry: object) -> bool:
    """Return whether `entry` is a list or tuple of two integers."""
    if not isinstance(entry, list | tuple):
        return False
    return len(entry) == 2 and all(isinstance(number, Integral) for number in entry)


def _length_in_use(entries: Entries) -> int:
    """Count the `entries` before the gaps at the end. A 0 that completes 0 to n - 1 is no gap."""
    if len(entries) > 1 and set(entries) == set(range(len(entries))):
        return len(entries)
    gap = None if None in entries else 0
    return max((index + 1 for index, entry in enumerate(entries) if entry != gap), default=0)
