"""Directed graphs, given as a mapping from each node to those that it points at."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reached_from(starts: Iterable[Node], edges: Mapping[Node, Iterable[Node]]) -> set[Node]:
    """Return the nodes in `starts`, and all that they lead to along `edges`."""
    found = set(starts)
    waiting = list(found)
    while waiting:
        new = set(edges.get(waiting.pop(), ())) - found
        waiting += new
        found |= new
    return found


def transitive_closure(edges: Mapping[Node, Iterable[Node]]) -> dict[Node, set[Node]]:
    """Map each node of `edges` to all that it leads to. A node on a cycle leads to itself.

    >>> reached = transitive_closure({"main": ["even"], "even": ["odd"], "odd": ["even"]})
    >>> [name for name in reached if name in reached[name]], sorted(reached["main"])
    (['even', 'odd'], ['even', 'odd'])
    """
    return {node: reached_from(onward, edges) for node, onward in edges.items()}
