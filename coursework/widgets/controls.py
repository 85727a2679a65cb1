"""The controls that ipywidgets lacks: a board to click, and numbers as people type them."""

import re
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import ipywidgets

from coursework import expressions
from coursework.expressions.arithmetic import Number
from coursework.pictures.boards import Square
from coursework.support import (
    DivisionByZeroError,
    InputError,
    TextError,
    normalise,
    quoted,
    require_int,
)

IN_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}([, _'][0-9]{3})+(\.[0-9]+)?")
WHOLE = re.compile(r"[-+]?[0-9]{1,1000}")
# ipywidgets cannot name a slider's handle for a screen reader, and makes a new one whenever the
# bounds change. A widget runs no <script>, but a <style> tells when it has been loaded.
NAME_THE_HANDLE = """<style onload="
    const slider = this.closest('.cw-slider');
    const name = () => slider.querySelector('[role=slider]')
        ?.setAttribute('aria-label', slider.querySelector('.widget-text label').textContent);
    new MutationObserver(name).observe(slider, {childList: true, subtree: true});
    name();
"></style>"""


class Face(NamedTuple):
    """What is on a square, in words, and the classes by which explorer.css draws it."""

    spoken: str
    classes: tuple[str, ...] = ()


class Squares:
    """An n by n grid of buttons, with its rows and columns numbered.

    A button's text is its name for a screen reader, and the style sheet draws its piece. The
    text could not be the piece: a button whose text is emptied keeps the old one in the browser.
    """

    def __init__(self, n: int) -> None:
        self.n = n
        # Each button would otherwise make two more widgets, for its own layout and style.
        shared = {"layout": ipywidgets.Layout(), "style": ipywidgets.ButtonStyle()}
        numbers = range(1, n + 1)
        self.buttons = {square: ipywidgets.Button(**shared) for square in product(numbers, numbers)}
        children = [ipywidgets.Label(str(column or "")) for column in range(n + 1)]
        for row in numbers:
            children += [ipywidgets.Label(str(row)), *(self.buttons[row, k] for k in numbers)]
        layout = {"grid_template_columns": f"20px repeat({n}, var(--side))"}
        self.widget = ipywidgets.GridBox(children, layout=layout).add_class("cw-squares")

    def show(self, face_of: Callable[[Square], Face]) -> None:
        """Show on each square what `face_of` returns for it."""
        for (row, column), button in self.buttons.items():
            face = face_of((row, column))
            with button.hold_sync():
                name = f"Row {row}, column {column}: {face.spoken}"
                button.description = button.tooltip = name
                button._dom_classes = face.classes

    def read(self, text: str) -> Square:
        """Return the square that `text` names, as "3 1", "3,1" or "(3, 1)"."""
        numbers = re.findall(r"-?\d{1,9}", text)
        if len(numbers) != 2:
            raise InputError(f"Type a row and then a column, such as 3 1, not {quoted(text)}.")
        row = require_int(int(numbers[0]), "The row", minimum=1, maximum=self.n)
        return row, require_int(int(numbers[1]), "The column", minimum=1, maximum=self.n)


class Slider:
    """A whole number within bounds, which can be slid or typed."""

    def __init__(self, name: str, value: int, low: int, high: int) -> None:
        self.track = ipywidgets.IntSlider(value, low, high, readout=False, tooltip=name)
        self.box = ipywidgets.Text(f"{self.value:,}", description=name, continuous_update=False)
        self.track.observe(lambda _: self._show(), names="value")
        namer = ipywidgets.HTML(NAME_THE_HANDLE, layout={"display": "none"})
        self.widget = ipywidgets.HBox([self.box, self.track, namer]).add_class("cw-slider")

    @property
    def value(self) -> int:
        """Return the number that the slider is set to."""
        return int(self.track.value)

    def read(self) -> None:
        """Slide to the typed number. If it is refused, the box shows the old one again."""
        try:
            name, track = self.box.description, self.track
            track.value = read_whole_number(self.box.value, name, track.min, track.max)
        finally:
            self._show()

    def _show(self) -> None:
        """Write the slider's number in its text box."""
        self.box.value = f"{self.value:,}"


def read_whole_number(text: str, name: str, low: int, high: int) -> int:
    """Return the whole number in `text`, from `low` to `high`. An error names the box `name`.

    >>> read_whole_number(" 100,000", "Rank", 1, 208_012)
    100000
    """
    plain = _ungrouped(text)
    if WHOLE.fullmatch(plain) and low <= int(plain) <= high:
        return int(plain)
    raise _refusal(text, name, f"a whole number from {low:,} to {high:,}")


def read_number(text: str, name: str) -> Number:
    """Return the exact number in `text`. An error names the box `name`.

    >>> print(read_number("2.5", "Target"), read_number("–1/3", "Target"))
    5/2 -1/3
    """
    try:
        return expressions.parse(_ungrouped(text).removeprefix("+")).evaluate()
    except (TextError, DivisionByZeroError):
        raise _refusal(text, name, "a number, such as 7, -2.5 or 1/3") from None


def _ungrouped(text: str) -> str:
    """Return `text` without the separators between its thousands."""
    plain = normalise(text).strip()
    return re.sub("[, _']", "", plain) if IN_THOUSANDS.fullmatch(plain) else plain


def _refusal(text: str, name: str, wanted: str) -> InputError:
    """Return the error that the box `name` holds `text`, when it should hold `wanted`."""
    if not text.strip():
        return InputError(f"{name} is empty. Type {wanted}.")
    return InputError(f"{name} must be {wanted}, not {quoted(text.strip())}.")
