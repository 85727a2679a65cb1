"""The picture of a recognizer at work."""

from collections.abc import Mapping
from typing import Any

from coursework.pictures import Picture, View, cells
from coursework.support import require_text


def view(text: str = "text", first: str = "first", last: str = "last") -> View:
    """Return a view of a string and two cursors, in the variables named `text`, `first`, `last`.

    What lies outside the cursors is faint. A function may have either cursor, or neither.

    >>> view("word", "i", "j")({"word": "RADAR", "i": 1, "j": 3})
    <Picture: R A D A R, with i at 1, j at 3.>
    """
    for name in (text, first, last):
        require_text(name, "The name of a variable")

    def draw(variables: Mapping[str, Any]) -> Picture | None:
        string = variables.get(text)
        if not isinstance(string, str | list | tuple):
            return None
        cursors = {
            name: variables[name] for name in (first, last) if type(variables.get(name)) is int
        }
        span = cursors.get(first, 0), cursors.get(last, len(string) - 1)
        return cells(string, cursors=cursors, span=span)

    return draw
