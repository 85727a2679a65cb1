"""Linked lists and trees as a student would type them, which is far shorter than their repr."""

from typing import Any

from coursework.linked import Link, Node
from coursework.support import clipped
from coursework.tracing import Call, describe

BRIEF = 80  # characters, for a value within a sentence


def as_typed(value: Any, width: int = BRIEF, within: tuple[object, ...] = ()) -> str:
    """Like `describe`, but without the names of a node's attributes, or its last `None`s.

    A lone node keeps them, since in the player `Link(1)` names the first link of any list.

    >>> as_typed([Link(1, Link(2)), Node(2, None, Node(3)), Link(1)])
    '[Link(1, Link(2)), Node(2, None, Node(3)), Link(1, None)]'
    """
    if not is_node(value):
        return describe(value, width, lambda part: _name(part, width, within))
    if value in within:
        return "..."  # a cycle
    parts = [getattr(value, name) for name in value.__match_args__]
    is_lone = not within and all(part is None for part in parts[1:])
    while len(parts) > 1 and parts[-1] is None and not is_lone:
        parts.pop()
    text = f"{type(value).__name__}("
    for part in parts:
        if len(text) < width:
            text += as_typed(part, width - len(text), (*within, value)) + ", "
    return clipped(text.removesuffix(", ") + ")", width)


def _name(part: object, width: int, within: tuple[object, ...]) -> str | None:
    return as_typed(part, width, within) if is_node(part) else None


def label_of(call: Call) -> str:
    """The player calls a whole tree `Node(2)`, after its root, but on a card that is a leaf."""
    is_positional = len(call.given) == call.routine.code.co_argcount and "self" not in call.given
    if is_positional and any(map(is_node, call.given.values())):
        return f"{call.name}({', '.join(map(as_typed, call.values.values()))})"
    return call.label


def is_node(value: Any) -> bool:
    """A ready-made one, with just the attributes that it was made with."""
    return type(value) in (Link, Node) and set(vars(value)) == set(value.__match_args__)
