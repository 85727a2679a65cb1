"""Growth plots, drawn by matplotlib, or shown as a table where that cannot be loaded."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from html import escape
from io import BytesIO
from itertools import cycle
from typing import TYPE_CHECKING

from coursework.pictures.svg import BLUE, GREEN, PURPLE, RED, image
from coursework.support import IN_BROWSER, InputError, quoted

if TYPE_CHECKING:
    from matplotlib.axes import Axes

INK = "#7d7d7d"  # readable on both themes, since the plot has no background
LINES = [(BLUE, "o"), (RED, "s"), (GREEN, "^"), (PURPLE, "D"), ("#bf8700", "v")]
INCHES = (5.6, 3.2)
# In a browser, matplotlib comes from another site, and we cannot know how it might fail.
LOAD_FAILURE = Exception if IN_BROWSER else ImportError


@dataclass(frozen=True, repr=False)
class Plot:
    """Named lines over the same values of x."""

    xs: tuple[float, ...]
    lines: tuple[tuple[str, tuple[float, ...]], ...]
    xlabel: str
    ylabel: str
    log: bool

    @property
    def alt(self) -> str:
        """Return a sentence that describes the plot, with the first and last value of each line."""
        scale = ", on a log scale" if self.log else ""
        ends = "; ".join(
            f"{name} from {_written(ys[0])} to {_written(ys[-1])}" for name, ys in self.lines
        )
        return f"A plot of {self.ylabel} against {self.xlabel}{scale}: {ends}."

    def png(self) -> bytes:
        """Draw the plot with matplotlib, and return it as a PNG image."""
        from matplotlib.figure import Figure

        figure = Figure(figsize=INCHES, layout="constrained")
        axes = figure.add_subplot(yscale="log" if self.log else "linear")
        for (name, ys), (colour, marker) in zip(self.lines, cycle(LINES)):
            axes.plot(self.xs, ys, label=name, color=colour, marker=marker, markersize=4)
        self._label(axes)
        file = BytesIO()
        figure.savefig(file, format="png", dpi=150, transparent=True, metadata={"Software": None})
        return file.getvalue()

    def _label(self, axes: "Axes") -> None:
        """Give the matplotlib `axes` their labels, ticks, grid and legend, in a colour for any
        theme.
        """
        axes.set_xlabel(self.xlabel, color=INK)
        axes.set_ylabel(self.ylabel, color=INK)
        axes.locator_params(axis="x", integer=True)
        if not self.log:
            axes.yaxis.set_major_formatter(lambda y, _: _written(y))
        axes.tick_params(which="both", colors=INK)
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["bottom", "left"]].set_color(INK)
        axes.grid(color=INK, alpha=0.2)
        axes.legend(frameon=False, labelcolor=INK)

    def __repr__(self) -> str:
        # The image differs between versions of matplotlib, so nbval compares this digest instead.
        digest = sha256(repr((self.xs, self.lines)).encode()).hexdigest()[:8]
        return f"<Plot {digest}: {self.alt}>"

    def _repr_html_(self) -> str:
        """Return the plot as an HTML image, or as a table if matplotlib cannot be loaded."""
        try:
            return image("png", self.png(), self.alt, f'width="{INCHES[0] * 100:g}" ')
        except LOAD_FAILURE:
            return self._table()

    def _table(self) -> str:
        """Return the plot's values as an HTML table, under a note that matplotlib is missing."""
        names = [self.xlabel, *(name for name, _ in self.lines)]
        head = "".join(f'<th scope="col">{escape(str(name))}</th>' for name in names)
        rows = zip(self.xs, *(ys for _, ys in self.lines), strict=True)
        cells = ("".join(f"<td>{_written(value)}</td>" for value in row) for row in rows)
        body = "".join(f"<tr>{row}</tr>" for row in cells)
        about = escape(f"{self.ylabel} against {self.xlabel}")
        return (
            f"<p>Here are the values of a plot of {about}, as matplotlib could not be loaded.</p>"
            f'<table style="margin-left:0"><thead><tr>{head}</tr></thead>'
            f"<tbody>{body}</tbody></table>"
        )


def _written(y: float) -> str:
    """Write the count `y` in full, unless it has more digits than a float holds."""
    return f"{y:,.0f}" if 1e6 <= y < 1e15 else f"{y:,.6g}"


def growth_plot(
    xs: Iterable[float],
    lines: Mapping[str, Iterable[float]],
    *,
    xlabel: str = "n",
    ylabel: str = "count",
    log: bool = True,
) -> Plot:
    """Plot each of the named `lines` against `xs`, on a log scale unless `log` is false.

    >>> growth_plot([1, 2, 3], {"moves": [1, 3, 7]}, log=False).alt
    'A plot of count against n: moves from 1 to 7.'
    """
    points = tuple(map(float, xs))
    series = tuple((name, tuple(map(float, ys))) for name, ys in lines.items())
    for name, ys in series:
        if not ys or len(ys) != len(points):
            raise InputError(
                f"The line {quoted(name)} has {len(ys)} values for {len(points)} values of "
                f"{xlabel}. Give one for each, and at least one."
            )
    return Plot(points, series, xlabel, ylabel, log)
