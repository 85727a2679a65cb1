"""Tuples that a notebook shows as boards."""

from typing import Any

from coursework import pictures
from coursework.queens.squares import LARGEST_PICTURE, Square, drawing
from coursework.support import quoted

MOST_BOARDS = 48
GALLERY_WIDTH = 560  # pixels: what a narrow notebook shows without shrinking it
GALLERY_GAP = 20


class Placement(tuple[int, ...]):
    """The row of the queen in each column, or 0 where a column is empty.

    >>> Placement([2, 4, 0, 0]).squares
    ((2, 1), (4, 2))
    """

    __slots__ = ()

    @property
    def squares(self) -> tuple[Square, ...]:
        """The (row, column) of each queen."""
        return tuple((row, column) for column, row in enumerate(self, start=1) if row)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        # IPython would write a long tuple one number to a line.
        is_short = len(self) <= LARGEST_PICTURE
        printer.text(repr(self) if is_short else f"{quoted(self[:100])} in {len(self):,} columns")

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        if not 0 < len(self) <= LARGEST_PICTURE:
            return {}
        return drawing(len(self), self.squares).bundle(repr(self))


class Placements(tuple[Placement, ...]):
    """Placements that a notebook shows side by side."""

    __slots__ = ()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.pretty(self[:MOST_BOARDS])
        if len(self) > MOST_BOARDS:
            printer.text(f"\nThe first {MOST_BOARDS} of {len(self):,}")

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        if not self or not 0 < len(self[0]) <= LARGEST_PICTURE:
            return {}
        gallery = _gallery(self[:MOST_BOARDS])
        if len(self) > MOST_BOARDS:
            gallery = pictures.captioned(gallery, f"The first {MOST_BOARDS} of {len(self):,}")
        return gallery.bundle(repr(self[:MOST_BOARDS]))


def _gallery(solutions: tuple[Placement, ...]) -> pictures.Picture:
    boards = [pictures.board(len(rows), rows.squares, small=True) for rows in solutions]
    in_a_row = int(GALLERY_WIDTH // (boards[0].width + GALLERY_GAP))
    lines = [boards[start : start + in_a_row] for start in range(0, len(boards), in_a_row)]
    return pictures.above(*(pictures.beside(*line, gap=GALLERY_GAP) for line in lines))
