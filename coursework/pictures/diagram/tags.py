"""Tags: the names of variables, each put in a free spot beside what the variable points at."""

from collections.abc import Iterator, Sequence
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from coursework.pictures.diagram.figures import small_width
from coursework.pictures.diagram.geometry import Rect, Segment, around
from coursework.pictures.svg import GREY, box, words
from coursework.support import clipped

TAG_HEIGHT = 18
MAX_NAME_LENGTH = 24
DISTANCES = (5, 24, 43, 62, 90, 130, 200, 300)  # from what the tag points at, nearest first


class Role(Enum):
    """Whose variable a tag is. The value is its style."""

    RUNNING = 'fill="#1f6feb"'
    RESULT = 'fill="#1a7f37"'
    WAITING = f'fill="{GREY}" fill-opacity=".25"'


class Tag(NamedTuple):
    """A variable that holds the object `target`, or else one of its slots."""

    name: str  # "" to draw the object without a tag
    target: Any
    role: Role = Role.RUNNING
    slot: str | None = None  # the index or key that the variable holds, as text
    is_column: bool = False  # it is the second index, as `j` in `table[i][j]`


@lru_cache(maxsize=1024)
def tag_figure(name: str, role: Role) -> tuple[str, int]:
    """Return the SVG and the width of a tag that reads `name`, coloured for `role`, standing on (0,
    0).
    """
    name = clipped(name, MAX_NAME_LENGTH)
    width = 2 * round(small_width(name) * 0.55) + 10
    colour = "" if role is Role.WAITING else 'fill="#fff" font-weight="600"'
    plate = box(-width / 2, 1 - TAG_HEIGHT, width, TAG_HEIGHT - 1, role.value, 5)
    return plate + words(0, -TAG_HEIGHT / 2, name, f'font-size="12" {colour}'), width


def free_spot(
    target: Rect,
    size: tuple[int, int],
    solids: Sequence[Rect],
    lines: Sequence[Segment],
    prefers_under: bool,
) -> Rect:
    """Return a place of this `size` near `target`, clear of all `solids` and `lines`.

    Places below `target` are tried first if `prefers_under`, and otherwise those above it.
    """
    width, height = size
    for spot in _spots(target, width, height, prefers_under):
        if not (spot.grown(1).overlaps_any(solids) or spot.grown(2).is_crossed_by(lines)):
            return spot
    top = min(solid.top for solid in solids) - height
    return around(complex(target.centre.real, top), width, height)


def _spots(target: Rect, width: int, height: int, prefers_under: bool) -> Iterator[Rect]:
    """Yield places of this `width` and `height` around `target`, nearest first: below it before
    above it if `prefers_under`.
    """
    x, y, aside = round(target.centre.real), round(target.centre.imag), width / 2 + 5
    for distance in DISTANCES:
        top, bottom = target.top - distance - height / 2, target.bottom + distance + height / 2
        left, right = target.left - distance - width / 2, target.right + distance + width / 2
        over = (x, top), (x - aside, top), (x + aside, top)
        under = (x, bottom), (x + 10 - aside, bottom), (x + aside - 10, bottom)
        beside = (left, y), (right, y), (left, top), (right, top)
        for centre in (under + over if prefers_under else over + under) + beside:
            yield around(complex(*centre), width, height)
