"""The errors that bad input raises, and how they point at its place in a text."""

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
    """Return the line of `text` around index `position`, with a ^ under that character."""
    before = text[:position].rpartition("\n")[2]
    after = text[position:].partition("\n")[0].rstrip()
    if len(before) > CONTEXT:
        before = "…" + before[-CONTEXT:]
    if len(after) > CONTEXT:
        after = after[:CONTEXT] + "…"
    line = (before + after).replace("\t", " ")
    return f"    {line}\n    {' ' * len(before)}^"
