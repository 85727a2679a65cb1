"""Two boards of queens: one to fill by hand, and one on which to make the search's own moves."""

from collections.abc import Iterator

from coursework import queens
from coursework.pictures.boards import Square
from coursework.queens.placement import PartialPlacement, require_placement
from coursework.support import require_int
from coursework.widgets.base import Explorer, Note, Part, as_html
from coursework.widgets.controls import Face, Squares

MAX_BOARD = 12
FINISHED = Note("The search is over. Press Start again for another go.")


class Chessboard(Squares):
    """Squares that show queens, and all that they attack."""

    def __init__(self, n: int) -> None:
        super().__init__(require_int(n, "n", minimum=1, limit=MAX_BOARD))

    def show_queens(self, rows: dict[int, int]) -> None:
        """Show the queens of `rows`, which maps each column to its queen's row."""
        attacked = set(queens.attacked_squares(rows, self.n))
        clashing = {square for pair in queens.attacks(rows, self.n) for square in pair}

        def face(square: Square) -> Face:
            row, column = square
            shade = "cw-dark" if (row + column) % 2 else "cw-light"
            if square in clashing:
                return Face("queen under attack", ("cw-queen", "cw-clash"))
            if rows.get(column) == row:
                return Face("queen", ("cw-queen", shade))
            if square in attacked:
                return Face("attacked", ("cw-attacked", shade))
            return Face("safe", (shade,))

        self.show(face)


class QueensExplorer(Explorer):
    """Place queens, see what they attack, and ask whether the position can be completed."""

    title = "Place the queens"

    def __init__(self, n: int = 8, placement: PartialPlacement = ()) -> None:
        self.squares = Chessboard(n)
        self.n, placed = require_placement(placement, self.squares.n, MAX_BOARD)
        self.rows = {column: row for row, column in placed}
        self.move = self.board(self.squares, self.toggle)
        self.ask = self.button("Can it be completed?", self.completions)
        self.clear = self.button("Clear", self.rows.clear)
        super().__init__([self.squares.widget], [self.move, self.ask, self.clear])

    def toggle(self, square: Square) -> Note | None:
        """Move the column's queen to `square`, or take her off if she is already there."""
        row, column = square
        old_row = self.rows.pop(column, None)
        if old_row != row:
            self.rows[column] = row
        if old_row in (None, row):
            return None
        return Note(f"A column holds one queen, so she moved from row {old_row} to row {row}.")

    def completions(self) -> Note:
        """Return a note that says whether some solution includes all the queens now on the
        board."""
        if queens.solve(self.n, fixed=self.rows):
            return Note("Yes: a solution has all of these queens in it.", "good")
        if self.rows:
            return Note("No: no solution has all of these queens in it. Take one back.", "bad")
        return Note(f"No: a {self.n} by {self.n} board has no solution at all.", "bad")

    def scene(self) -> Iterator[Part]:
        """Update the board, and yield a note on attacks or progress, and each column's row."""
        self.squares.show_queens(self.rows)
        if attacks := queens.attacks(self.rows, self.n):
            pairs = "; ".join(f"{one} and {other}" for one, other in attacks)
            yield Note(f"These queens attack each other, as (row, column): {pairs}.", "bad")
        elif len(self.rows) == self.n:
            yield Note("Solved! No queen attacks another.", "good")
        else:
            yield Note(f"{len(self.rows)} of {self.n} placed. Click a square to add or remove one.")
        rows = (str(self.rows.get(column, "_")) for column in range(1, self.n + 1))
        yield {"Row in each column": " ".join(rows)}

    def still(self) -> str:
        """Return static HTML of the board, for readers with no kernel."""
        return as_html([queens.picture(self.rows, self.n)], still=True)


class BeTheAlgorithm(Explorer):
    """Make the next placement or backtrack, as `Board.place_queens` would."""

    title = "Be the algorithm"

    def __init__(self, n: int = 4, start: int = 0) -> None:
        self.squares = Chessboard(n)
        self.n = self.squares.n
        self.moves = queens.moves(self.n)
        self.start = require_int(start, "start", minimum=0, maximum=len(self.moves))
        self.done = self.start
        self.move = self.board(self.squares, self.click)
        self.back = self.button("Backtrack", self.backtrack)
        self.reveal = self.button("Show me", self.advance)
        self.again = self.button("Start again", self.restart)
        super().__init__([self.squares.widget], [self.move, self.back, self.reveal, self.again])

    @property
    def rows(self) -> dict[int, int]:
        """Return the queens that stand on the board now, as {column: row}."""
        squares = self.moves[self.done - 1].placement.squares if self.done else ()
        return {column: row for row, column in squares}

    @property
    def due(self) -> queens.Move | None:
        """Return the move that the algorithm makes next, or None if the search is over."""
        return self.moves[self.done] if self.done < len(self.moves) else None

    def click(self, square: Square) -> Note:
        """Make the algorithm's next move if it is on `square`, and return a note on why or why
        not."""
        if (due := self.due) is None:
            return FINISHED
        if square == (due.row, due.column):
            return self.advance()
        return Note(self._objection(square, due), "bad")

    def backtrack(self) -> Note:
        """Take the last queen back if the algorithm does so next. Return a note on why or why
        not."""
        if self.due and self.due.kind == "place":
            return Note(f"Not yet: column {self.due.column} has a safe square left to try.", "bad")
        return self.advance()

    def advance(self) -> Note:
        """Make the algorithm's next move, and return a note that explains it."""
        if (due := self.due) is None:
            return FINISHED
        self.done += 1
        if due.kind == "place":
            return Note(f"Row {due.row} is the next safe square in column {due.column}.", "good")
        dead_end = f"Column {due.column + 1} has nothing left to try"
        return Note(
            f"{dead_end}, so the queen leaves row {due.row} of column {due.column}.", "good"
        )

    def restart(self) -> None:
        """Go back to the move at which the explorer started."""
        self.done = self.start

    def _objection(self, square: Square, due: queens.Move) -> str:
        """Return a sentence on why `square` is the wrong choice, when the right move is `due`."""
        row, column = square
        current = len(self.rows) + 1
        if column != current:
            return f"The search goes from left to right, and is now in column {current}."
        if square in queens.attacked_squares(self.rows, self.n):
            return f"Row {row} of column {column} is under attack."
        if due.kind == "place" and row > due.row:
            return "That square is safe, but the search tries the rows from the top down."
        return f"Row {row} has been tried with these queens already, and led to a dead end."

    def scene(self) -> Iterator[Part]:
        """Update the board, and yield a prompt for the next move or the result, and the rows so
        far.
        """
        self.squares.show_queens(self.rows)
        if self.due:
            column = len(self.rows) + 1
            yield Note(f"Move {self.done + 1}: place a queen in column {column}, or backtrack?")
        elif self.rows:
            yield Note(f"Solved in {self.done} moves, just as the algorithm does it.", "good")
        else:
            yield Note("Every choice has failed, so this board has no solution.", "good")
        yield {"Rows so far": " ".join(map(str, self.rows.values())) or "none"}

    def still(self) -> str:
        """Return static HTML of the board and its notes, for readers with no kernel."""
        return as_html([queens.picture(self.rows, self.n), *self.parts], still=True)
