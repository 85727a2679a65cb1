"""The few SVG elements that all pictures are made of, and their colours."""

from html import escape

CHARACTER_WIDTH = 8.5  # of the 14-pixel monospace font

# These read on a light and on a dark background. Fills are translucent for the same reason.
BLUE, GREEN, RED, GREY = "#2f81f7", "#2da44e", "#e5534b", "#888"

_OUTLINES = {
    None: f'fill="{GREY}" fill-opacity=".1" stroke="{GREY}"',
    "focus": f'fill="{BLUE}" fill-opacity=".28" stroke="{BLUE}" stroke-width="2.5"',
    "good": f'fill="{GREEN}" fill-opacity=".25" stroke="{GREEN}" stroke-width="2"',
    "bad": f'fill="{RED}" fill-opacity=".22" stroke="{RED}" stroke-width="2" stroke-dasharray="4"',
    "faint": f'fill="none" stroke="{GREY}" stroke-opacity=".4"',
}
FAINT = 'opacity=".45"'
SMALL = 'font-size="11" opacity=".75"'


def outline(mark: str | None) -> str:
    """The style of a shape with this mark. Marks differ in their line too, not just in colour."""
    return _OUTLINES[mark]


def box(x: float, y: float, width: float, height: float, style: str, radius: float = 0) -> str:
    corner = f' rx="{radius:g}"' if radius else ""
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}"{corner} {style}/>'


def line(x1: float, y1: float, x2: float, y2: float, style: str = f'stroke="{GREY}"') -> str:
    return f'<path d="M{x1:g} {y1:g}L{x2:g} {y2:g}" {style}/>'


def words(x: float, y: float, text: str, style: str = "") -> str:
    """Text centred on (x, y)."""
    # XML forbids control characters, even escaped.
    if not text.isprintable():
        text = "".join(symbol if symbol.isprintable() else "·" for symbol in text)
    attributes = f'x="{x:g}" y="{y:g}" dy=".35em" {style}'.rstrip()
    return f"<text {attributes}>{escape(text, quote=False)}</text>"


def text_width(text: str) -> float:
    return CHARACTER_WIDTH * len(text)
