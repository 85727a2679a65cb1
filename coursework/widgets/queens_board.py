"""Place queens by hand."""

from collections.abc import Iterator

from coursework import queens
from coursework.pictures.boards import Square
from coursework.queens.rules import Position, require_position
from coursework.widgets.explorer import Explorer
from coursework.widgets.scene import Note, Part, as_html
from coursework.widgets.squares import LARGEST_BOARD, Squares, require_size


class QueensExplorer(Explorer):
    """Place queens, see what they attack, and ask whether the position can be completed."""

    title = "Place the queens"

    def __init__(self, n: int = 8, placement: Position = ()) -> None:
        self.n, placed = require_position(placement, require_size(n), LARGEST_BOARD)
        self.rows = {column: row for row, column in placed}
        self.squares = Squares(self.n, lambda square: self.act(lambda: self.toggle(square)))
        self.move = self.move_box("row column", lambda text: self.toggle(self.squares.read(text)))
        self.ask = self.button("Can it be completed?", self.completions)
        self.clear = self.button("Clear", self.rows.clear)
        super().__init__([self.squares.widget], [self.move, self.ask, self.clear])

    def toggle(self, square: Square) -> None:
        """Move the column's queen to this square, or take her off if she is already there."""
        row, column = square
        if self.rows.pop(column, None) != row:
            self.rows[column] = row

    def completions(self) -> Note:
        if queens.solve(self.n, fixed=self.rows):
            return Note("Yes: a solution has all of these queens in it.", "good")
        if self.rows:
            return Note("No: no solution has all of these queens in it. Take one back.", "bad")
        return Note(f"No: a {self.n} by {self.n} board has no solution at all.", "bad")

    def scene(self) -> Iterator[Part]:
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
        return as_html([queens.picture(self.rows, self.n)], still=True)
