"""The moves that `Board.place_queens` makes, written down as it makes them."""

from typing import Literal, NamedTuple

from coursework.queens.board import Board
from coursework.queens.placement import Placement
from coursework.support import require_int

LARGEST_REPLAY = 16


class Move(NamedTuple):
    """A queen placed on a square or taken back from it, and the board that this leaves."""

    kind: Literal["place", "backtrack"]
    row: int
    column: int
    placement: Placement


class _WatchedBoard(Board):
    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.moves: list[Move] = []

    def set_queen(self, row: int, column: int) -> None:
        super().set_queen(row, column)
        self.moves.append(Move("place", row, column, self.placement))

    def remove_queen(self, row: int, column: int) -> None:
        super().remove_queen(row, column)
        self.moves.append(Move("backtrack", row, column, self.placement))


def moves(n: int) -> tuple[Move, ...]:
    """Every move of the board's search, until it finds a solution or gives up.

    >>> moves(4)[2]
    Move(kind='backtrack', row=3, column=2, placement=(1, 0, 0, 0))
    """
    board = _WatchedBoard(require_int(n, "n", minimum=0, limit=LARGEST_REPLAY))
    board.place_queens()
    return tuple(board.moves)
