"""Which of the course's own functions would do an exercise's work. All the others only assist."""

from collections.abc import Iterable
from importlib import import_module
from string import digits
from typing import Any, TypedDict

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
WRAPPERS = {"queens.guarded.<locals>.method": "queens.Board.place_queens"}


class Solvers(TypedDict):
    """What an answer to one exercise may not call, as JSON."""

    barred: list[str]
    allowed: list[str]  # the exceptions


def solvers_of(name: str, inputs: Iterable[tuple[Any, ...]], allowed: Iterable[str]) -> Solvers:
    """The solvers for an exercise that asks for a function of this name, on these inputs."""
    # Given anything but text, a parser can only read what the answer itself has built.
    parsers = PARSERS if any(map(_is_text_to_read, inputs)) else ()
    topics = (topic for topic in TOOLBOXES if _offers(topic, name))
    return {"barred": [*SEARCHES, *parsers, *topics], "allowed": list(allowed)}


def solver_among(full_names: Iterable[str], solvers: Solvers) -> str | None:
    """The short name of the first of these that is a solver.

    >>> solver_among(["coursework.queens.search.solve"], {"barred": ["queens"], "allowed": []})
    'solve'
    """
    for name in (_public(name) for name in full_names if name.startswith("coursework.")):
        if _is_within(name, solvers["barred"]) and not _is_within(name, solvers["allowed"]):
            return name.partition(".__")[0].rpartition(".")[2]
    return None


def _is_text_to_read(arguments: tuple[Any, ...]) -> bool:
    """A run of digits has no structure to find."""
    match arguments:
        case [str(text), *_]:
            return bool(text.strip(digits))
    return False


def _offers(topic: str, name: str) -> bool:
    offered = import_module(f"coursework.{topic}").__all__
    return name in offered or f"is_{name}" in offered


def _public(full_name: str) -> str:
    """The name as a student writes it.

    >>> _public("coursework.queens.search.solve")
    'queens.solve'
    """
    _, topic, *path = full_name.split(".")
    name = ".".join([topic, *path[1:]])
    return WRAPPERS.get(name, name)


def _is_within(name: str, groups: Iterable[str]) -> bool:
    return any(f"{name}.".startswith(f"{group}.") for group in groups)
