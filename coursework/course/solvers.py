"""Which of the package's functions would do an exercise's work. All the others only assist."""

from collections.abc import Iterable
from importlib import import_module
from string import digits
from typing import Any

# A name stands for itself and for all that lies within it.
SEARCHES = (
    "puzzle.count",
    "puzzle.reachable",
    "puzzle.solutions",
    "queens.Board.place_queens",
    "queens.construct",
    "queens.count",
    "queens.count_from",
    "queens.fundamental",
    "queens.level_sizes",
    "queens.moves",
    "queens.solutions",
    "queens.solve",
    "ranking.RankedIterator.__iter__",
    "ranking.RankedIterator.rank",
    "ranking.RankedIterator.unrank",
    "trees.convert",
    "tuples",
)
PARSERS = ("expressions.parse", "grammars")
TOOLBOXES = ("recognizers", "trees")  # topics of small functions, some of which are exercises
# A decorated function runs under the name of its wrapper.
WRAPPERS = {"queens.with_checks.<locals>.method": "queens.Board.place_queens"}


def barred(name: str, inputs: Iterable[tuple[Any, ...]]) -> list[str]:
    """The solvers for an exercise that asks for a function of this name, on these inputs."""
    # Given anything but text, a parser can only read what the answer itself has built.
    parsers = PARSERS if any(map(_is_text_to_read, inputs)) else ()
    return [*SEARCHES, *parsers, *(topic for topic in TOOLBOXES if _offers(topic, name))]


def _is_text_to_read(arguments: tuple[Any, ...]) -> bool:
    """A run of digits has no structure to find."""
    match arguments:
        case [str(text), *_]:
            return bool(text.strip(digits))
    return False


def _offers(topic: str, name: str) -> bool:
    offered = import_module(f"coursework.{topic}").__all__
    return name in offered or f"is_{name}" in offered
