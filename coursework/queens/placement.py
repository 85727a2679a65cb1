"""Tuples that a notebook shows as boards."""

from typing import Any

from coursework import pictures
from coursework.queens.squares import LARGEST_PICTURE, Square, drawing
from coursework.support import quoted

MOST_BOARDS = 48
BOARDS_IN_A_ROW = 4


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
        boards = [drawing(len(rows), rows.squares) for rows in self[:MOST_BOARDS]]
        starts = range(0, len(boards), BOARDS_IN_A_ROW)
        rows = [pictures.beside(*boards[start : start + BOARDS_IN_A_ROW]) for start in starts]
        gallery = pictures.above(*rows)
        if len(self) > MOST_BOARDS:
            gallery = pictures.captioned(gallery, f"The first {MOST_BOARDS} of {len(self):,}")
        return gallery.bundle(repr(self[:MOST_BOARDS]))
