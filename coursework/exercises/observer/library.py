"""Noticing that an answer calls one of the course's own functions to do its work."""

from collections.abc import Iterable

from coursework.exercises.values import Json


def solver_among(full_names: Iterable[str], solvers: Json) -> str | None:
    """Return the short name of the first of `full_names` that `exercise.solvers()` bars.

    >>> solvers = {"barred": ["queens"], "allowed": [], "wrappers": {}}
    >>> solver_among(["coursework.queens.search.solve"], solvers)
    'solve'
    """
    for name in (_public(name) for name in full_names if name.startswith("coursework.")):
        name = str(solvers["wrappers"].get(name, name))
        if _is_within(name, solvers["barred"]) and not _is_within(name, solvers["allowed"]):
            return name.partition(".__")[0].rpartition(".")[2]
    return None


def _public(full_name: str) -> str:
    """Return `full_name` as a student writes it, without the package and the module.

    >>> _public("coursework.queens.search.solve")
    'queens.solve'
    """
    _, topic, *path = full_name.split(".")
    return ".".join([topic, *path[1:]])


def _is_within(name: str, groups: Iterable[str]) -> bool:
    """Return whether the dotted `name` is one of `groups`, or lies inside one, as a.b does in a."""
    return any(f"{name}.".startswith(f"{group}.") for group in groups)
