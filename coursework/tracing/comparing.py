"""Whether two snapshots show the same thing."""

from collections import deque
from typing import Any

from coursework.tracing.snapshots import ATOMS, Abridged, attributes_of, is_plain_class


def same(first: Any, second: Any) -> bool:
    """Like `==`, but `1` is not `True`, cycles are fine, and no `__eq__` of a student's runs.

    >>> same([1, {"a": [2]}], [1, {"a": [2]}]), same([1], [True])
    (True, False)
    """
    return first is second or _same(first, second, set())


def _same(first: Any, second: Any, met: set[tuple[int, int]]) -> bool:
    kind = type(first)
    if first is second or kind is not type(second):
        return first is second
    if kind in ATOMS or kind is set or kind is Abridged:
        return bool(first == second)
    if kind.__name__ == "ndarray":
        return bool(first.shape == second.shape and first.tobytes() == second.tobytes())
    if (id(first), id(second)) in met:
        return True
    met.add((id(first), id(second)))
    ours, theirs = _contents(first), _contents(second)
    if ours is None or theirs is None or len(ours) != len(theirs):
        return False
    pairs = zip(ours, theirs, strict=True)
    return all(one is other or _same(one, other, met) for one, other in pairs)


def _contents(value: Any) -> list[Any] | None:
    """What a copied value holds. None for a shared one, which equals only itself."""
    if isinstance(value, list | tuple | deque):
        return list(value)
    if not isinstance(value, dict):
        kind: Any = type(value)
        if not is_plain_class(kind):
            return None
        value = attributes_of(value)
    return [*value, *value.values()]
