"""Strips: a few neighbouring columns, filled first so as to cut a count into jobs."""

from collections.abc import Iterator

Strip = tuple[int, ...]  # the row of each of its queens, from 0


def strips(n: int, columns: int) -> Iterator[Strip]:
    """Every safe way to fill this many columns of n rows.

    >>> list(strips(3, 2))
    [(0, 2), (2, 0)]
    """
    if columns == 0:
        yield ()
        return
    for strip in strips(n, columns - 1):
        attacked = attacked_rows(strip, len(strip))
        yield from ((*strip, row) for row in range(n) if row not in attacked)


def attacked_rows(strip: Strip, column: int) -> set[int]:
    """The rows, on the board or off it, that a strip attacks in a column. Its own first is 0."""
    return {row + slope * (column - at) for at, row in enumerate(strip) for slope in (-1, 0, 1)}


def upside_down(n: int, strip: Strip) -> Strip:
    """The strip with its top and bottom swapped."""
    return tuple(n - 1 - row for row in strip)


def upright_strips(n: int, columns: int) -> Iterator[tuple[Strip, int]]:
    """One of each strip and its upside-down image, with the number of strips that it stands for."""
    for strip in strips(n, columns):
        images = {strip, upside_down(n, strip)}
        if strip == min(images):
            yield strip, len(images)
