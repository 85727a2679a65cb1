"""Several pictures as one."""

from collections.abc import Sequence
from dataclasses import replace

from coursework.pictures.svg import Picture, text_width, words

CAPTION_HEIGHT = 18


def beside(*pictures: Picture, gap: float = 24) -> Picture:
    """The pictures in a row, with their tops level."""
    parts: list[str] = []
    x = 0.0
    for picture in pictures:
        parts += _moved(picture, x, 0)
        x += picture.width + gap
    height = max((picture.height for picture in pictures), default=0)
    return Picture(max(x - gap, 0), height, tuple(parts), _joint_alt(pictures))


def above(*pictures: Picture, gap: float = 12) -> Picture:
    """The pictures in a column, centred."""
    width = max((picture.width for picture in pictures), default=0)
    parts: list[str] = []
    y = 0.0
    for picture in pictures:
        parts += _moved(picture, (width - picture.width) / 2, y)
        y += picture.height + gap
    return Picture(width, max(y - gap, 0), tuple(parts), _joint_alt(pictures))


def tiled(
    pictures: Sequence[Picture],
    width: float,
    gap: float,
    row_gap: float,
    columns: int | None = None,
) -> Picture:
    """Pictures of one width in rows of `columns`, or else of as many as fit in `width`."""
    step = pictures[0].width + gap
    columns = min(columns or max(1, int((width + gap) // step)), len(pictures))
    starts = range(0, len(pictures), columns)
    rows = [beside(*pictures[start : start + columns], gap=gap) for start in starts]
    # A short last row is as wide as the others, so that its columns stay in line.
    return above(*(replace(row, width=columns * step - gap) for row in rows), gap=row_gap)


def captioned(picture: Picture, text: str) -> Picture:
    """The picture with a line of text over it."""
    width = text_width(text)
    caption = Picture(width, CAPTION_HEIGHT, (words(width / 2, CAPTION_HEIGHT / 2, text),), text)
    return above(caption, picture, gap=6)


def _moved(picture: Picture, x: float, y: float) -> tuple[str, ...]:
    if x == y == 0:
        return picture.parts
    # Left as separate parts, so that the player can store just those that change.
    return (f'<g transform="translate({x:g} {y:g})">', *picture.parts, "</g>")


def _joint_alt(pictures: tuple[Picture, ...]) -> str:
    return " ".join(picture.alt.rstrip(".") + "." for picture in pictures)
