"""Directed graphs, given as a mapping from each node to those that it points at."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def transitive_closure(edges: Mapping[Node, Iterable[Node]]) -> dict[Node, set[Node]]:
    """All that each node leads to, by Warshall's algorithm. A node on a cycle leads to itself.

    >>> reached = transitive_closure({"main": ["even"], "even": ["odd"], "odd": ["even"]})
    >>> [name for name in reached if name in reached[name]], sorted(reached["main"])
    (['even', 'odd'], ['even', 'odd'])
    """
    reached = {node: set(onward) for node, onward in edges.items()}
    for middle, beyond in reached.items():
        for onward in reached.values():
            if middle in onward:
                onward |= beyond
    return reached
