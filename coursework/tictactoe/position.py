"""A tic-tac-toe position, and the games that can follow it. Squares are 1 to 9, row by row."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from coursework.pictures import Picture, Pictured, grid
from coursework.support import (
    InputError,
    InputTypeError,
    TextError,
    normalise,
    quoted,
    require_int,
    require_text,
)

EMPTY = "."
LINES = ((1, 2, 3), (4, 5, 6), (7, 8, 9), (1, 4, 7), (2, 5, 8), (3, 6, 9), (1, 5, 9), (3, 5, 7))
SPELLINGS = {"X": "X", "x": "X", "O": "O", "o": "O", "0": "O", ".": EMPTY, "-": EMPTY, "_": EMPTY}
SEPARATORS = " \n/|,"
MAX_TEXT = 1000


@dataclass(frozen=True, init=False, repr=False, slots=True)
class Position(Pictured):
    """Nine squares, each X, O or a dot, as they can arise when X moves first.

    >>> Position().play(5).play(1)
    Position('O.. .X. ...')
    """

    cells: str

    def __init__(self, text: str = "... ... ...") -> None:
        object.__setattr__(self, "cells", _read_cells(text))
        _require_reachable(self)

    @property
    def player(self) -> str:
        """Return whose turn it is: "X" or "O"."""
        return "X" if self.cells.count(EMPTY) % 2 else "O"

    @property
    def winning_squares(self) -> tuple[int, ...]:
        """Return the squares of every completed line."""
        return _squares_in_lines(self.cells)

    @property
    def winner(self) -> str | None:
        """Return the player who has three in a line, or None."""
        squares = self.winning_squares
        return self.cells[squares[0] - 1] if squares else None

    @property
    def is_over(self) -> bool:
        """Return whether someone has won or the board is full."""
        return EMPTY not in self.cells or bool(self.winning_squares)

    @property
    def moves(self) -> tuple[int, ...]:
        """Return the squares that can be played."""
        if self.winning_squares:
            return ()
        return tuple([square for square, cell in enumerate(self.cells, start=1) if cell == EMPTY])

    def play(self, square: int) -> "Position":
        """Return the position after the player marks `square`."""
        square = _require_square(square)
        if self.is_over:
            raise InputError(f"The game is over in {self!r}. Start another with Position().")
        if square not in self.moves:
            raise InputError(f"Square {square} is taken. Choose one of {self.moves}.")
        return self._marked(square, self.player)

    def children(self) -> list["Position"]:
        """Return the position after each of `moves`."""
        player = self.player
        return [self._marked(square, player) for square in self.moves]

    def picture(self, notes: Mapping[int, object] | None = None) -> Picture:
        """Draw the grid with any winning line marked. `notes` maps empty squares to text."""
        noted = {} if notes is None else _read_notes(notes)
        texts = [
            noted.get(square, "") if cell == EMPTY else cell
            for square, cell in enumerate(self.cells, start=1)
        ]
        marks = {row_and_column(square): "faint" for square in noted}
        marks |= {row_and_column(square): "good" for square in self.winning_squares}
        return grid([texts[:3], texts[3:6], texts[6:]], marks=marks)

    def __str__(self) -> str:
        return "\n".join(" ".join(self.cells[start : start + 3]) for start in (0, 3, 6))

    def __repr__(self) -> str:
        return f"Position('{self.cells[:3]} {self.cells[3:6]} {self.cells[6:]}')"

    def _marked(self, square: int, player: str) -> "Position":
        """Return a new position with the mark of `player` on `square`, without any checks."""
        # A legal move needs none of the checks that typed text does, and searches make thousands.
        child = object.__new__(Position)
        object.__setattr__(child, "cells", self.cells[: square - 1] + player + self.cells[square:])
        return child


def require_position(value: Any) -> Position:
    """Return `value`, a `Position` or the text of one, as a `Position`."""
    return value if isinstance(value, Position) else Position(value)


def _read_notes(notes: Any) -> dict[int, str]:
    """Check `notes`, a dict from square to note, and return it with each note as text."""
    if not isinstance(notes, Mapping):
        raise InputTypeError(f"notes must be a dict from square to text, not {quoted(notes)}.")
    return {  # brackets keep a value of 0 from looking like an O
        _require_square(square): note if isinstance(note, str) else f"({note})"
        for square, note in notes.items()
    }


def _require_square(square: Any) -> int:
    """Return `square` as an `int`, or raise an error unless it is from 1 to 9."""
    return require_int(square, "square", minimum=1, maximum=9)


def row_and_column(square: int) -> tuple[int, int]:
    """Return the row and the column of `square`, all counted from 1."""
    row, column = divmod(square - 1, 3)
    return row + 1, column + 1


@cache  # there are only 3**9 grids
def _squares_in_lines(cells: str) -> tuple[int, ...]:
    """Return the squares, in order, of every line of three equal marks in the board `cells`."""
    squares: set[int] = set()
    for a, b, c in LINES:
        if cells[a - 1] == cells[b - 1] == cells[c - 1] != EMPTY:
            squares |= {a, b, c}
    return tuple(sorted(squares))


def _read_cells(text: str) -> str:
    """Return the board typed in `text` as nine characters, each X, O or a dot, or raise an
    error."""
    cells = ""
    for place, character in enumerate(normalise(require_text(text, "position", limit=MAX_TEXT))):
        if character in SPELLINGS:
            cells += SPELLINGS[character]
        elif character == "…":  # a word processor's three dots
            cells += EMPTY * 3
        elif character not in SEPARATORS:
            raise TextError("A square is X, O or a dot.", text, place)
    if len(cells) != 9:
        raise InputError(
            f"A position has 9 squares, and {quoted(text)} has {len(cells)}. "
            'Write a dot for each empty one, as in "XO. .X. ...".'
        )
    return cells


def _require_reachable(position: Position) -> None:
    """Raise an error unless `position` can arise in a game in which X moves first."""
    crosses, noughts = position.cells.count("X"), position.cells.count("O")
    if crosses - noughts not in (0, 1):
        raise InputError(
            f"{position!r} has {crosses} X and {noughts} O. "
            "X moves first, so X must have as many marks as O, or one more."
        )
    if any(position.cells[square - 1] == position.player for square in position.winning_squares):
        raise InputError(f"In {position!r}, play went on after {position.player} had won.")


START = Position()


class Games(NamedTuple):
    """Numbers of games, by how they end."""

    x_wins: int
    o_wins: int
    draws: int

    @property
    def total(self) -> int:
        """Return the number of games."""
        return sum(self)


ONE_GAME = {"X": Games(1, 0, 0), "O": Games(0, 1, 0), None: Games(0, 0, 1)}


def count_games(position: Position | str = START) -> Games:
    """Return the numbers of ways to play from `position` to a win for X, a win for O, or a draw.

    >>> count_games("XOX OXO ...")
    Games(x_wins=4, o_wins=0, draws=0)
    """

    @cache
    def games_from(position: Position) -> Games:
        if position.is_over:
            return ONE_GAME[position.winner]
        x_wins, o_wins, draws = zip(*map(games_from, position.children()), strict=True)
        return Games(sum(x_wins), sum(o_wins), sum(draws))

    return games_from(require_position(position))


def positions(position: Position | str = START) -> tuple[Position, ...]:
    """Return `position` and all that can follow it, each once, with the fewest marks first.

    >>> len(positions())
    5478
    """
    found: list[Position] = []
    level = [require_position(position)]
    while level:
        found += level
        level = list(dict.fromkeys(child for parent in level for child in parent.children()))
    return tuple(found)
