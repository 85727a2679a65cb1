"""The errors that bad input raises, and how they show that input."""

import math
import reprlib

CONTEXT = 35  # characters shown on each side of a caret


class CourseworkError(Exception):
    """The root of every error that the course raises."""


class InputError(CourseworkError, ValueError):
    """A value of the right type that makes no sense here."""


class InputTypeError(CourseworkError, TypeError):
    """A value of the wrong type."""


class LimitError(InputError):
    """Input past one of the stated limits."""


class _PointingError(CourseworkError):
    """An error that points at its place in a text, when it has one."""

    def __init__(self, message: str, text: str | None = None, position: int = 0) -> None:
        super().__init__(message)
        self.message = message
        self.text = text
        self.position = position

    def __str__(self) -> str:
        if self.text is None:
            return self.message
        return f"{self.message}\n{_line_with_caret(self.text, self.position)}"


class TextError(_PointingError, InputError):
    """Text that cannot be read.

    >>> print(TextError("An operand is missing.", "1 + * 2", 4))
    An operand is missing.
        1 + * 2
            ^
    """


class DivisionByZeroError(_PointingError, ZeroDivisionError):
    """An expression that has no value."""


def _line_with_caret(text: str, position: int) -> str:
    before = text[:position].rpartition("\n")[2]
    after = text[position:].partition("\n")[0].rstrip()
    if len(before) > CONTEXT:
        before = "…" + before[-CONTEXT:]
    if len(after) > CONTEXT:
        after = after[:CONTEXT] + "…"
    line = (before + after).replace("\t", " ")
    return f"    {line}\n    {' ' * len(before)}^"


class _ShortRepr(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        # Python refuses to write out an integer of more than 4,300 digits.
        if abs(x) < 10**self.maxlong:
            return repr(x)
        sign = "-" if x < 0 else ""
        return f"about {sign}10**{math.floor(math.log10(abs(x)))}"


def quoted(value: object) -> str:
    """A repr that is short enough for a message, however large the value.

    >>> quoted("abc"), quoted(list(range(100))), quoted(10**5000)
    ("'abc'", '[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, ...]', 'about 10**5000')
    """
    short = _ShortRepr()
    short.maxlist = short.maxtuple = 12
    short.maxstring = short.maxother = 60
    return short.repr(value)
