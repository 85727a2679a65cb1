"""The board, its backtracking search for one solution, and the moves which that search makes."""

from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from copy import deepcopy
from functools import wraps
from itertools import count
from typing import Any, Literal, NamedTuple, Self, TypeVar, cast

from coursework.pictures import Picture, Pictured, taught
from coursework.queens.placement import (
    Attack,
    Placement,
    Square,
    drawing,
    in_line,
    pairs_in_line,
)
from coursework.support import require_int, with_progress

Method = TypeVar("Method", bound=Callable[..., bool])

MAX_BOARD = 20
MAX_REPLAY = 16

# The calls made by the search under way, which drive its progress bar. None between searches.
_calls: ContextVar[Iterator[int] | None] = ContextVar("calls", default=None)


def with_checks(place_queens: Method) -> Method:
    """Wrap `place_queens` to check its column, show progress and undo an interrupted search.

    That is done here so that the recursion can read like its pseudocode.
    """

    @wraps(place_queens)
    def method(board: Any, column: int = 1) -> bool:
        calls = _calls.get()
        if calls is None:
            return _whole_search(place_queens, board, column)
        next(calls)
        return place_queens(board, column)

    return cast(Method, method)


def _whole_search(place_queens: Callable[..., bool], board: Any, column: int) -> bool:
    """Run `place_queens` on `board` from `column`, restoring the board if interrupted."""
    column = require_int(column, "column", minimum=1, maximum=board.n + 1)
    before = list(board.queens)
    calls = with_progress(count(), None, "Placing queens")
    token = _calls.set(calls)
    try:
        return place_queens(board, column)
    except KeyboardInterrupt:
        board.queens = before  # or the next search would take these queens as set by hand
        raise
    finally:
        _calls.reset(token)
        calls.close()


def _board_view(variables: Mapping[str, Any]) -> Picture | None:
    """Draw the board `self` in `variables`, with (`row`, `column`) outlined, or return None."""
    board = variables.get("self")
    if not isinstance(board, Board):
        return None
    focus = (variables["row"], variables["column"]) if "row" in variables else None
    return drawing(board.n, board.queens, focus)


class Board(Pictured):
    """An n × n board. Squares are (row, column), both counted from 1.

    >>> board = Board(4)
    >>> board.place_queens()
    True
    >>> board.display()
    . . Q .
    Q . . .
    . . . Q
    . Q . .
    """

    def __init__(self, n: int = 8) -> None:
        advice = "queens.solve looks ahead, and so goes further."
        self.n = require_int(n, "n", minimum=0, limit=MAX_BOARD, advice=advice)
        self.queens: list[Square] = []

    @with_checks
    @taught(view=_board_view)
    def place_queens(self, column: int = 1) -> bool:
        """Fill the columns from `column` on, and return whether that was possible."""
        if column > self.n:
            return True
        if self.has_queen(column):  # set by hand
            return self.is_safe(column) and self.place_queens(column + 1)
        for row in range(1, self.n + 1):
            if not self.is_under_attack(row, column):
                self.set_queen(row, column)
                if self.place_queens(column + 1):
                    return True
                self.remove_queen(row, column)
        return False

    def set_queen(self, row: int, column: int) -> None:
        """Put a queen on (row, column), whether or not the square is safe."""
        square = self._square(row, column)
        if square not in self.queens:
            self.queens.append(square)

    def remove_queen(self, row: int, column: int) -> None:
        """Take any queen off (row, column)."""
        square = self._square(row, column)
        if square in self.queens:
            self.queens.remove(square)

    def clear(self) -> None:
        """Take every queen off the board."""
        self.queens.clear()

    def is_under_attack(self, row: int, column: int) -> bool:
        """Return whether a queen on another square attacks (row, column)."""
        square = self._square(row, column)
        return any(in_line(queen, square) for queen in self.queens)

    def has_queen(self, column: int) -> bool:
        """Return whether there is a queen anywhere in `column`."""
        return bool(self._queens_in(column))

    def is_safe(self, column: int) -> bool:
        """Return whether no queen in `column` is under attack."""
        return not any(self.is_under_attack(*queen) for queen in self._queens_in(column))

    def attacks(self) -> tuple[Attack, ...]:
        """Return each pair of queens that share a row, a column or a diagonal."""
        return pairs_in_line(self.queens)

    def index(self, number: int) -> int:
        """Return the list index, from 0, of row or column `number`, which counts from 1."""
        return require_int(number, "A row or column", minimum=1, maximum=self.n) - 1

    @property
    def placement(self) -> Placement:
        """Return the row of each column's queen (the latest, if it has several), or 0."""
        rows = [0] * self.n
        for row, column in self.queens:
            rows[self.index(column)] = row
        return Placement(rows)

    def display(self) -> None:
        """Print the board as text."""
        print(self)

    def picture(self) -> Picture:
        """Draw the board, with its attacked squares marked and a line for each attack."""
        return drawing(self.n, self.queens)

    def __copy__(self) -> Self:
        return deepcopy(self)  # or a queen set on the copy would stand on this board too

    def __str__(self) -> str:
        squares = [["."] * self.n for _ in range(self.n)]
        for row, column in self.queens:
            squares[self.index(row)][self.index(column)] = "Q"
        return "\n".join(" ".join(line) for line in squares)

    def __repr__(self) -> str:
        return f"<Board {self.placement}>"

    def _square(self, row: int, column: int) -> Square:
        """Return (`row`, `column`), or raise an error if that square is off the board."""
        return (
            require_int(row, "row", minimum=1, maximum=self.n),
            require_int(column, "column", minimum=1, maximum=self.n),
        )

    def _queens_in(self, column: int) -> list[Square]:
        """Return the (row, column) square of each queen in `column`."""
        column = require_int(column, "column", minimum=1, maximum=self.n)
        return [queen for queen in self.queens if queen[1] == column]


class Move(NamedTuple):
    """A queen placed on a square or taken back from it, and the board that this leaves."""

    kind: Literal["place", "backtrack"]
    row: int
    column: int
    placement: Placement


class _RecordingBoard(Board):
    """A board that lists in `moves` every queen that is placed or taken back."""

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.moves: list[Move] = []

    def set_queen(self, row: int, column: int) -> None:
        """Put a queen on (row, column), and record the move."""
        super().set_queen(row, column)
        self.moves.append(Move("place", row, column, self.placement))

    def remove_queen(self, row: int, column: int) -> None:
        """Take the queen off (row, column), and record the move as a backtrack."""
        super().remove_queen(row, column)
        self.moves.append(Move("backtrack", row, column, self.placement))


def moves(n: int) -> tuple[Move, ...]:
    """Return every move that backtracking makes on an n × n board, up to its first solution.

    The search is `queens.Board.place_queens`.

    >>> moves(4)[2]
    Move(kind='backtrack', row=3, column=2, placement=(1, 0, 0, 0))
    """
    board = _RecordingBoard(require_int(n, "n", minimum=0, limit=MAX_REPLAY))
    board.place_queens()
    return tuple(board.moves)
