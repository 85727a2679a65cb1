"""A picture: the SVG shapes that it is made of, and ways to show it and to set it beside others."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape

from coursework.support import require_choice

FONT = 'font-family="Menlo,Consolas,DejaVu Sans Mono,monospace" font-size="14"'
MARGIN = 6
CAPTION_HEIGHT = 18
CHARACTER_WIDTH = 8.5  # of the 14-pixel monospace font

# These read on a light and on a dark background. Fills are translucent for the same reason.
BLUE, GREEN, RED, GREY = "#2f81f7", "#2da44e", "#e5534b", "#888"
AMBER, PURPLE = "#d29922", "#a371f7"

_OUTLINES = {
    "plain": f'fill="{GREY}" fill-opacity=".1" stroke="{GREY}"',
    "focus": f'fill="{BLUE}" fill-opacity=".28" stroke="{BLUE}" stroke-width="2.5"',
    "good": f'fill="{GREEN}" fill-opacity=".25" stroke="{GREEN}" stroke-width="2"',
    "bad": f'fill="{RED}" fill-opacity=".22" stroke="{RED}" stroke-width="2" stroke-dasharray="4"',
    "repeat": f'fill="{AMBER}" fill-opacity=".25" stroke="{AMBER}" stroke-dasharray="2"',
    "cached": f'fill="{PURPLE}" fill-opacity=".25" stroke="{PURPLE}" stroke-width="3"',
    "faint": f'fill="none" stroke="{GREY}" stroke-opacity=".4"',
}
FAINT = 'opacity=".45"'
SMALL = 'font-size="11" opacity=".75"'

# An <img> cannot inherit the page's colours, so it brings its own, background included.
OWN_COLOURS = (
    "<style>svg{color:#212121;background:#fff}"
    "@media(prefers-color-scheme:dark){svg{color:#e8e8e8;background:#111}}</style>"
)


@dataclass(frozen=True, repr=False)
class Picture:
    """SVG elements, with their size and a description for those who cannot see them."""

    width: float
    height: float
    parts: tuple[str, ...]
    alt: str
    origin: tuple[int, int] = (0, 0)  # the point that a player holds still as the picture grows

    @property
    def svg(self) -> str:
        """Return the picture as inline SVG, in the colour of the text around it."""
        label = f'role="img" aria-label="{escape(self.alt)}" style="max-width:100%;height:auto"'
        return self._document(label, "")

    @property
    def file(self) -> str:
        """Return the picture as the text of an SVG file."""
        return self._document('xmlns="http://www.w3.org/2000/svg"', OWN_COLOURS)

    @property
    def img(self) -> str:
        """Return the picture as an `<img>`, which even an untrusted notebook shows."""
        return image("svg+xml", self.file.encode(), self.alt)

    def bundle(self, text: str) -> dict[str, str]:
        """Return the MIME bundle of a value that reads as `text` and looks like this picture."""
        return {"text/plain": text, "text/html": self.img}

    def _document(self, attributes: str, style: str) -> str:
        """Return the picture as an <svg> element with extra `attributes`, and the markup `style`
        first.
        """
        width, height = round(self.width + 2 * MARGIN), round(self.height + 2 * MARGIN)
        return (
            f'<svg {attributes} width="{width}" height="{height}" '
            f'viewBox="{-MARGIN} {-MARGIN} {width} {height}" {FONT} text-anchor="middle" '
            f'fill="currentColor">{style}{"".join(self.parts)}</svg>'
        )

    def __repr__(self) -> str:
        return f"<Picture: {self.alt}>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """Return the picture and its text in the forms that a notebook displays."""
        return self.bundle(repr(self))


class Pictured:
    """A value that a notebook shows as its `picture()`."""

    __slots__ = ()

    def picture(self) -> Picture:
        """Draw this value. Each subclass must define this."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """Return the value's picture and its repr in the forms that a notebook displays."""
        return self.picture().bundle(repr(self))


def image(kind: str, data: bytes, alt: str, attributes: str = "") -> str:
    """Return an `<img>` that holds `data`, whose MIME subtype is `kind`.

    `alt` describes it, and `attributes` is more HTML for the tag.
    """
    source = f"data:image/{kind};base64,{b64encode(data).decode()}"
    return f'<img src="{source}" alt="{escape(alt)}" {attributes}style="max-width:100%">'


def outline(mark: str | None) -> str:
    """Return the SVG style for `mark`. Marks differ in their line, and not just in colour."""
    return _OUTLINES[require_choice("plain" if mark is None else mark, "A mark", _OUTLINES)]


def box(x: float, y: float, width: float, height: float, style: str, radius: float = 0) -> str:
    """Return the SVG of a `width` by `height` rectangle whose top left is (x, y), with the
    attributes `style` and corners of this `radius`.
    """
    corner = f' rx="{radius:g}"' if radius else ""
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}"{corner} {style}/>'


def line(x1: float, y1: float, x2: float, y2: float, style: str = f'stroke="{GREY}"') -> str:
    """Return the SVG of a line from (x1, y1) to (x2, y2), with the attributes `style`."""
    return f'<path d="M{x1:g} {y1:g}L{x2:g} {y2:g}" {style}/>'


def words(x: float, y: float, text: str, style: str = "") -> str:
    """Return the SVG of `text`, centred on (x, y), with the attributes `style`."""
    # XML forbids control characters, even escaped.
    if not text.isprintable():
        text = "".join(symbol if symbol.isprintable() else "·" for symbol in text)
    attributes = f'x="{x:g}" y="{y:g}" dy=".35em" {style}'.rstrip()
    return f"<text {attributes}>{escape(text, quote=False)}</text>"


def moved(markup: str, x: float, y: float) -> str:
    """Return the SVG `markup` shifted `x` to the right and `y` down."""
    return f'<g transform="translate({x:g} {y:g})">{markup}</g>'


def text_width(text: str) -> float:
    """Return the width of `text` in pixels, in the pictures' fixed-width font."""
    return CHARACTER_WIDTH * len(text)


def beside(*pictures: Picture, gap: float = 24) -> Picture:
    """Join `pictures` in a row, `gap` pixels apart, with their tops level."""
    parts: list[str] = []
    x = 0.0
    for picture in pictures:
        parts += _moved_parts(picture, x, 0)
        x += picture.width + gap
    height = max((picture.height for picture in pictures), default=0)
    return Picture(max(x - gap, 0), height, tuple(parts), _joint_alt(pictures))


def above(*pictures: Picture, gap: float = 12) -> Picture:
    """Join `pictures` in a column, centred, `gap` pixels apart."""
    width = max((picture.width for picture in pictures), default=0)
    parts: list[str] = []
    y = 0.0
    for picture in pictures:
        parts += _moved_parts(picture, (width - picture.width) / 2, y)
        y += picture.height + gap
    return Picture(width, max(y - gap, 0), tuple(parts), _joint_alt(pictures))


def tiled(
    pictures: Sequence[Picture],
    width: float,
    gap: float,
    row_gap: float,
    columns: int | None = None,
) -> Picture:
    """Set `pictures` of equal width in rows of `columns`, or of as many as fit in `width`.

    They are `gap` pixels apart, and the rows are `row_gap` apart.
    """
    step = pictures[0].width + gap
    columns = min(columns or max(1, int((width + gap) // step)), len(pictures))
    starts = range(0, len(pictures), columns)
    rows = [beside(*pictures[start : start + columns], gap=gap) for start in starts]
    # A short last row is as wide as the others, so that its columns stay in line.
    return above(*(replace(row, width=columns * step - gap) for row in rows), gap=row_gap)


def captioned(picture: Picture, text: str) -> Picture:
    """Return `picture` with a line of `text` over it."""
    width = text_width(text)
    caption = Picture(width, CAPTION_HEIGHT, (words(width / 2, CAPTION_HEIGHT / 2, text),), text)
    return above(caption, picture, gap=6)


def _moved_parts(picture: Picture, x: float, y: float) -> tuple[str, ...]:
    """Return the SVG elements of `picture`, shifted `x` to the right and `y` down."""
    if x == y == 0:
        return picture.parts
    # Left as separate parts, so that the player can store just those that change.
    return (f'<g transform="translate({x:g} {y:g})">', *picture.parts, "</g>")


def _joint_alt(pictures: tuple[Picture, ...]) -> str:
    """Return the descriptions of `pictures` joined into one, a sentence for each."""
    return " ".join(picture.alt.rstrip(".") + "." for picture in pictures)
