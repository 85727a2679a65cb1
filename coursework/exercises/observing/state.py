"""What an answer remembers between calls, and putting it back as it was."""

from collections.abc import Iterator
from operator import is_
from typing import Any

from coursework.exercises.observing.survey import Survey

UNSET = object()
SEEDS_KEPT = (2, 4)  # how many first entries of a memo may be its base cases
MOST_MEMOS = 4


class State:
    """The answer's globals, default arguments and caches, as they are now."""

    def __init__(self, survey: Survey) -> None:
        self._caches = survey.caches
        self._contents = [(container, _items(container)) for container in survey.containers]
        self._variables = [(home, name, home.get(name, UNSET)) for home, name in survey.variables]
        self._cells = [(cell, cell.cell_contents) for cell in survey.cells]
        self._attributes = [(cls, *entry) for cls in survey.classes for entry in vars(cls).items()]

    def __enter__(self) -> "State":
        self.restore()
        return self

    def __exit__(self, *_: object) -> None:
        self.restore()

    def has_changed(self) -> bool:
        return (
            any(cache.cache_info().currsize for cache in self._caches)
            or any(not _holds(container, items) for container, items in self._contents)
            or any(home.get(name, UNSET) is not value for home, name, value in self._variables)
            or any(cell.cell_contents is not value for cell, value in self._cells)
            or any(vars(cls).get(name) is not value for cls, name, value in self._attributes)
        )

    def restore(self) -> None:
        """Put everything back, and empty the caches, whose hits would hide the recursion."""
        for cache in self._caches:
            cache.cache_clear()
        for container, items in self._contents:
            if not _holds(container, items):
                refill(container, items)
        for home, name, value in self._variables:
            if value is UNSET:
                home.pop(name, None)
            else:
                home[name] = value
        for cell, value in self._cells:
            cell.cell_contents = value
        for cls, name, value in self._attributes:
            if vars(cls).get(name) is not value:
                setattr(cls, name, value)

    def emptier_memos(self) -> Iterator[tuple[Any, list[Any]]]:
        """Guesses at a container that is a memo, each with what it held before it was used."""
        tables = [pair for pair in self._contents if isinstance(pair[0], dict | list) and pair[1]]
        for container, items in sorted(tables, key=lambda pair: -len(pair[1]))[:MOST_MEMOS]:
            for kept in SEEDS_KEPT:
                if isinstance(container, dict):
                    yield container, items[: 2 * kept]
                else:
                    yield container, items[:kept]
                    yield container, items[:kept] + items[-1:] * (len(items) - kept)


def _items(container: Any) -> list[Any]:
    """The contents as one flat list; for a dict, keys and values by turns."""
    if isinstance(container, dict):
        return [part for entry in container.items() for part in entry]
    return list(container)


def _holds(container: Any, items: list[Any]) -> bool:
    now = _items(container)
    return len(now) == len(items) and all(map(is_, now, items))


def refill(container: Any, items: list[Any]) -> None:
    container.clear()
    if isinstance(container, dict):
        for key, value in zip(items[::2], items[1::2], strict=True):
            container[key] = value
    elif isinstance(container, set):
        container.update(items)
    else:
        container.extend(items)
