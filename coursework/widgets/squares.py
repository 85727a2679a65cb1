"""A board of buttons, for the explorers in which the student makes moves."""

import re
from collections.abc import Callable, Collection
from itertools import product
from typing import NamedTuple

import ipywidgets

from coursework import queens
from coursework.pictures.boards import Square
from coursework.support import InputError, quoted, require_int

LARGEST_BOARD = 12


class Face(NamedTuple):
    """What is on a square, in words, and the classes by which explorer.css draws it."""

    spoken: str
    classes: tuple[str, ...] = ()


class Squares:
    """An n by n grid of buttons, with its rows and columns numbered.

    A button's text is its name for a screen reader, and the style sheet draws its piece. The
    text could not be the piece: a button whose text is emptied keeps the old one in the browser.
    """

    def __init__(self, n: int, on_click: Callable[[Square], None]) -> None:
        self.n = n
        # Each button would otherwise make two more widgets, for its own layout and style.
        shared = {"layout": ipywidgets.Layout(), "style": ipywidgets.ButtonStyle()}
        numbers = range(1, n + 1)
        self.buttons = {square: ipywidgets.Button(**shared) for square in product(numbers, numbers)}
        for square, button in self.buttons.items():
            button.on_click(lambda _, square=square: on_click(square))
        children = [ipywidgets.Label(str(column or "")) for column in range(n + 1)]
        for row in numbers:
            children += [ipywidgets.Label(str(row)), *(self.buttons[row, k] for k in numbers)]
        layout = {"grid_template_columns": f"20px repeat({n}, var(--side))"}
        self.widget = ipywidgets.GridBox(children, layout=layout).add_class("cw-squares")

    def show(self, face_of: Callable[[Square], Face]) -> None:
        for (row, column), button in self.buttons.items():
            face = face_of((row, column))
            with button.hold_sync():
                name = f"Row {row}, column {column}: {face.spoken}"
                button.description = button.tooltip = name
                button._dom_classes = face.classes

    def show_queens(self, rows: dict[int, int]) -> None:
        """Show a queen in each of these columns, on its row, and all that they attack."""
        attacked = set(queens.attacked_squares(rows, self.n))
        clashing = {square for pair in queens.attacks(rows, self.n) for square in pair}
        self.show(lambda square: _chess_face(square, rows, attacked, clashing))

    def read(self, text: str) -> Square:
        """The square that typed text names, as "3 1", "3,1" or "(3, 1)"."""
        numbers = re.findall(r"-?\d{1,9}", text)
        if len(numbers) != 2:
            raise InputError(f"Type a row and then a column, such as 3 1, not {quoted(text)}.")
        row = require_int(int(numbers[0]), "The row", minimum=1, maximum=self.n)
        return row, require_int(int(numbers[1]), "The column", minimum=1, maximum=self.n)


def require_size(n: int) -> int:
    return require_int(n, "n", minimum=1, limit=LARGEST_BOARD)


def _chess_face(
    square: Square, rows: dict[int, int], attacked: Collection[Square], clashing: Collection[Square]
) -> Face:
    row, column = square
    shade = "cw-dark" if (row + column) % 2 else "cw-light"
    if square in clashing:
        return Face("queen under attack", ("cw-queen", "cw-clash"))
    if rows.get(column) == row:
        return Face("queen", ("cw-queen", shade))
    if square in attacked:
        return Face("attacked", ("cw-attacked", shade))
    return Face("safe", (shade,))
