"""Numbers as people type them, and a slider that reads them.

The number boxes of ipywidgets drop what they do not expect: 2.5 becomes 25, and 100,000 becomes
100. So every number is typed into a text box, and read here.
"""

import re

import ipywidgets

from coursework import expressions
from coursework.expressions.arithmetic import Number
from coursework.support import DivisionByZeroError, InputError, TextError, normalise, quoted

IN_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}([, _'][0-9]{3})+(\.[0-9]+)?")
WHOLE = re.compile(r"[-+]?[0-9]{1,1000}")


class Slider:
    """A whole number within bounds, which can be slid or typed."""

    def __init__(self, name: str, value: int, low: int, high: int) -> None:
        self.track = ipywidgets.IntSlider(value, low, high, readout=False, tooltip=name)
        self.box = ipywidgets.Text(f"{self.value:,}", description=name, continuous_update=False)
        self.track.observe(lambda _: self._show(), names="value")
        self.widget = ipywidgets.HBox([self.box, self.track]).add_class("cw-slider")

    @property
    def value(self) -> int:
        return int(self.track.value)

    def read(self) -> None:
        """Slide to the typed number. If it is refused, the box shows the old one again."""
        try:
            name, track = self.box.description, self.track
            track.value = read_whole_number(self.box.value, name, track.min, track.max)
        finally:
            self._show()

    def _show(self) -> None:
        self.box.value = f"{self.value:,}"


def read_whole_number(text: str, name: str, low: int, high: int) -> int:
    """The whole number that was typed in the box of this name.

    >>> read_whole_number(" 100,000", "Rank", 1, 208_012)
    100000
    """
    plain = _ungrouped(text)
    if WHOLE.fullmatch(plain) and low <= int(plain) <= high:
        return int(plain)
    raise _refusal(text, name, f"a whole number from {low:,} to {high:,}")


def read_number(text: str, name: str) -> Number:
    """The exact number that was typed under this name.

    >>> print(read_number("2.5", "Target"), read_number("–1/3", "Target"))
    5/2 -1/3
    """
    try:
        return expressions.parse(_ungrouped(text)).evaluate()
    except (TextError, DivisionByZeroError):
        raise _refusal(text, name, "a number, such as 7, -2.5 or 1/3") from None


def _ungrouped(text: str) -> str:
    plain = normalise(text).strip()
    return re.sub("[, _']", "", plain) if IN_THOUSANDS.fullmatch(plain) else plain


def _refusal(text: str, name: str, wanted: str) -> InputError:
    if not text.strip():
        return InputError(f"{name} is empty. Type {wanted}.")
    return InputError(f"{name} must be {wanted}, not {quoted(text.strip())}.")
