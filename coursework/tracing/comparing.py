"""Whether two snapshots show the same thing."""

from collections import deque
from itertools import compress
from operator import is_not
from typing import Any

from coursework.tracing.snapshots import ATOMS, BUFFERS, Abridged, attributes_of, is_plain_class


def same(first: Any, second: Any) -> bool:
    """Like `==`, but `1` is not `True`, cycles are fine, and no `__eq__` of a student's runs.

    >>> same([1, {"a": [2]}], [1, {"a": [2]}]), same([1], [True])
    (True, False)
    """
    if first is second:
        return True
    if type(first) in ATOMS:
        return type(first) is type(second) and bool(first == second)
    if type(first) is list is type(second) and _hold_the_same_objects(first, second):
        return True  # the usual case: two copies of a flat list
    waiting = [(first, second)]  # no recursion: a tuple may be nested to any depth
    met: set[tuple[int, int]] = set()
    while waiting:
        one, other = waiting.pop()
        if one is other or (id(one), id(other)) in met:
            continue
        if type(one) is not type(other):
            return False
        ours, theirs = _contents(one), _contents(other)
        if ours is None or theirs is None:
            if not _same_leaves(one, other):
                return False
        elif len(ours) == len(theirs):
            met.add((id(one), id(other)))
            waiting += compress(zip(ours, theirs, strict=True), map(is_not, ours, theirs))
        else:
            return False
    return True


def _hold_the_same_objects(one: list[Any], other: list[Any]) -> bool:
    return len(one) == len(other) and not any(map(is_not, one, other))


def _same_leaves(one: Any, other: Any) -> bool:
    """For two objects of one type. One that was shared and not copied equals only itself."""
    kind = type(one)
    if kind.__name__ == "ndarray":
        return bool(one.shape == other.shape and one.tobytes() == other.tobytes())
    return (kind in ATOMS or kind in (set, frozenset, Abridged, *BUFFERS)) and bool(one == other)


def _contents(value: Any) -> list[Any] | None:
    """What a copied container or object holds; None for any other value."""
    if isinstance(value, list | tuple | deque):
        return list(value)
    if not isinstance(value, dict):
        kind: Any = type(value)
        if kind in ATOMS or not is_plain_class(kind):
            return None
        value = attributes_of(value)
    return [*value, *value.values()]
