"""Whether definitions that mention one another are recursive."""

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter


def has_cycle(mentions: Mapping[str, Iterable[str]]) -> bool:
    """Whether some name leads back to itself.

    >>> has_cycle({"even": ["odd"], "odd": ["even"]}), has_cycle({"area": ["square"]})
    (True, False)
    """
    try:
        TopologicalSorter(mentions).prepare()
    except CycleError:
        return True
    return False
