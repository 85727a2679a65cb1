"""Views: how the variables of a running call become a picture."""

from collections.abc import Callable, Mapping, Sequence
from types import CodeType
from typing import Any, Protocol, TypeVar

from coursework.pictures.sequences import cells, pegs
from coursework.pictures.svg import Picture

Function = TypeVar("Function", bound=Callable[..., Any])


class View(Protocol):
    """Draws a call's variables (its own, over its callers'), or gives None if it cannot yet."""

    def __call__(self, variables: Mapping[str, Any], /) -> Picture | None: ...


# Keyed by code, because a running frame knows its code but not its function.
_views: dict[CodeType, View | None] = {}


def taught(view: View | None = None) -> Callable[[Function], Function]:
    """Return a decorator that lets students step into a course function, drawn by `view`."""

    def mark(function: Function) -> Function:
        _views[function.__code__] = view
        return function

    return mark


def is_taught(code: CodeType) -> bool:
    """Return whether `code` belongs to a function that is decorated with `taught`."""
    return code in _views


def view_of(code: CodeType) -> View | None:
    """Return the view that `taught` gave to the function with this `code`, or None."""
    return _views.get(code)


def text_view(text: str, *cursors: str) -> View:
    """Return a view of the string or list in the variable `text`, with the named `cursors`.

    >>> text_view("word", "first")({"word": "AB", "first": 1})
    <Picture: A B, with first at 1.>
    """

    def view(variables: Mapping[str, Any]) -> Picture | None:
        if not isinstance(variables.get(text), Sequence):
            return None
        places = {name: variables[name] for name in cursors if type(variables.get(name)) is int}
        return cells(variables[text], cursors=places)

    return view


def pegs_view(name: str) -> View:
    """Return a view of the Hanoi pegs in the variable `name`: a dict or list of lists of discs."""

    def view(variables: Mapping[str, Any]) -> Picture | None:
        towers = variables.get(name)
        if isinstance(towers, list | tuple):
            towers = dict(enumerate(towers))
        return pegs(towers) if isinstance(towers, Mapping) else None

    return view
