"""A picture, and the forms in which a notebook or a page shows it."""

from base64 import b64encode
from dataclasses import dataclass
from html import escape

FONT = 'font-family="Menlo,Consolas,DejaVu Sans Mono,monospace" font-size="14"'
MARGIN = 6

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

    @property
    def svg(self) -> str:
        """The picture as inline SVG, in the colour of the text around it."""
        label = f'role="img" aria-label="{escape(self.alt)}" style="max-width:100%;height:auto"'
        return self._document(label, "")

    @property
    def file(self) -> str:
        """The picture as the text of an SVG file."""
        return self._document('xmlns="http://www.w3.org/2000/svg"', OWN_COLOURS)

    @property
    def img(self) -> str:
        """The picture as an `<img>`, which even an untrusted notebook shows."""
        data = b64encode(self.file.encode()).decode()
        return (
            f'<img src="data:image/svg+xml;base64,{data}" alt="{escape(self.alt)}" '
            'style="max-width:100%">'
        )

    def bundle(self, text: str) -> dict[str, str]:
        """What a notebook shows for a value that reads as `text` and looks like this picture."""
        return {"text/plain": text, "text/html": self.img}

    def _document(self, attributes: str, style: str) -> str:
        width, height = round(self.width + 2 * MARGIN), round(self.height + 2 * MARGIN)
        return (
            f'<svg {attributes} width="{width}" height="{height}" '
            f'viewBox="{-MARGIN} {-MARGIN} {width} {height}" {FONT} text-anchor="middle" '
            f'fill="currentColor">{style}{"".join(self.parts)}</svg>'
        )

    def __repr__(self) -> str:
        return f"<Picture: {self.alt}>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.bundle(repr(self))


class Pictured:
    """A value that a notebook shows as its `picture()`."""

    __slots__ = ()

    def picture(self) -> Picture:
        raise NotImplementedError

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.picture().bundle(repr(self))
