"""From the levels of a forest's nodes, in preorder, to each of the other formats."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from coursework.trees.ballots import CLOSE, OPEN
from coursework.trees.tree import Tree, trusted_tree

Levels = Sequence[int]


def positions(levels: Levels) -> tuple[int, ...]:
    """Format Z. Each earlier node has written two characters, but an ancestor only one."""
    return tuple(2 * earlier - level + 1 for earlier, level in enumerate(levels))


def bits(levels: Levels) -> tuple[int, ...]:
    """Format A."""
    string = [CLOSE] * (2 * len(levels))
    for position in positions(levels):
        string[position - 1] = OPEN
    return tuple(string)


def runs(levels: Levels) -> tuple[int, ...]:
    """Format D."""
    return tuple(level + 1 - next_level for level, next_level in pairwise([*levels, 0]))


def children(levels: Levels) -> tuple[int, ...]:
    """Format E."""
    counts = [0] * len(levels)
    latest_at = [0] * len(levels)
    for node, level in enumerate(levels):
        latest_at[level] = node
        if level:
            counts[latest_at[level - 1]] += 1
    return tuple(counts)


def links(levels: Levels) -> Tree:
    """Format LR."""
    left, right = [0] * (len(levels) + 1), [0] * (len(levels) + 1)
    latest_at = [0] * len(levels)
    previous_level = -1
    for node, level in enumerate(levels, start=1):
        if level > previous_level:
            left[node - 1] = node
        else:
            right[latest_at[level]] = node
        latest_at[level], previous_level = node, level
    return trusted_tree(left[1:], right[1:])


def matches(levels: Levels) -> tuple[int, ...]:
    """Format P."""
    return tuple(node for node, _ in _closings(levels))


def descendants(levels: Levels) -> tuple[int, ...]:
    """Format S."""
    counts = [0] * len(levels)
    for node, last_descendant in _closings(levels):
        counts[node - 1] = last_descendant - node
    return tuple(counts)


def _closings(levels: Levels) -> Iterator[tuple[int, int]]:
    """For each `)`, the node that it closes and the latest node opened."""
    unclosed = []
    for node, run in enumerate(runs(levels), start=1):
        unclosed.append(node)
        for _ in range(run):
            yield unclosed.pop(), node
