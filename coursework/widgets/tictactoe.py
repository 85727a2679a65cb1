"""Tic-tac-toe against minimax."""

import re
from collections.abc import Iterator

from coursework import tictactoe
from coursework.pictures.boards import Square
from coursework.tictactoe.position import EMPTY, START, Position, require_position, row_and_column
from coursework.tictactoe.strategy import SCORES
from coursework.widgets.base import Explorer, Note, Part, as_html
from coursework.widgets.controls import Face, Squares

OUTCOMES = {1: "win", 0: "draw", -1: "lose"}
SQUARE_NUMBER = re.compile(r"\s*[1-9]\s*")
GAME_OVER = Note("The game is over. Press New game to play again.")


class NumberedSquares(Squares):
    """Squares that may also be typed by their numbers, as `Position.play` takes them."""

    def read(self, text: str) -> Square:
        """Return the (row, column) that `text` names, by a number from 1 to 9 or by row and
        column."""
        return row_and_column(int(text)) if SQUARE_NUMBER.fullmatch(text) else super().read(text)


class TicTacToeExplorer(Explorer):
    """Play whoever's turn it is. Each empty square says how the game ends if you choose it."""

    title = "Tic-tac-toe against minimax"

    def __init__(self, position: Position | str = START) -> None:
        self.start = self.position = require_position(position)
        self.student = self.start.player
        self.outcomes: dict[int, str] = {}
        self.squares = NumberedSquares(3)
        self.squares.widget.add_class("cw-large")
        self.move = self.board(self.squares, self.play)
        self.swap = self.button("Swap sides", self.reply)
        self.again = self.button("New game", self.restart)
        super().__init__([self.squares.widget], [self.move, self.swap, self.again])

    def play(self, square: Square) -> Note | None:
        """Mark `square` for the student and let minimax reply. Return a note on the reply or
        refusal.
        """
        if self.position.is_over:
            return GAME_OVER
        if _number(square) not in self.position.moves:
            return Note("That square is taken. Choose an empty one.", "bad")
        self.position = self.position.play(_number(square))
        return None if self.position.is_over else self.reply()

    def reply(self) -> Note:
        """Let minimax make the next move, give the student the other side, and return a note on
        it."""
        if self.position.is_over:
            return GAME_OVER
        player, number = self.position.player, tictactoe.best_move(self.position)
        self.position = self.position.play(number)
        self.student = "O" if player == "X" else "X"
        row, column = row_and_column(number)
        return Note(f"Minimax puts {player} on row {row}, column {column}.")

    def restart(self) -> None:
        """Go back to the starting position, with the student to move."""
        self.position, self.student = self.start, self.start.player

    def scene(self) -> Iterator[Part]:
        """Update the squares, and yield a note on the state of the game, and the board as text."""
        position = self.position
        values = tictactoe.move_values(position)
        self.outcomes = {move: OUTCOMES[values[move] * SCORES[position.player]] for move in values}
        self.squares.show(self._face)
        if position.winner == self.student:
            yield Note(f"{position.winner} has won: you beat minimax.", "good")
        elif position.winner:
            yield Note(f"{position.winner} has won: minimax beat you.", "bad")
        elif position.is_over:
            yield Note("The game is drawn.")
        else:
            yield Note(f"You are {position.player}. Each square shows your result with best play.")
        yield {"Board, row by row": str(position).replace("\n", " / ")}

    def _face(self, square: Square) -> Face:
        """Return how `square` looks: its mark or, if it is empty, the result of playing there."""
        number = _number(square)
        mark = self.position.cells[number - 1]
        if mark == EMPTY:
            outcome = self.outcomes.get(number)
            return Face(f"empty, {outcome}", (f"cw-{outcome}",)) if outcome else Face("empty")
        line = "cw-won" if mark == self.student else "cw-clash"
        shade = line if number in self.position.winning_squares else "cw-dark"
        return Face(mark, (f"cw-{mark.lower()}", shade))

    def still(self) -> str:
        """Return static HTML of the board and its first note, for readers with no kernel."""
        return as_html([self.position.picture(self.outcomes), self.parts[0]], still=True)


def _number(square: Square) -> int:
    """Return the number, 1 to 9 row by row, of the (row, column) `square`."""
    row, column = square
    return 3 * (row - 1) + column
