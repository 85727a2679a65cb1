"""Nodes for linked lists and binary trees. They are plain: change them as you like.

Two nodes are equal only if they are the same node, as with a class of your own.
"""

from dataclasses import dataclass
from typing import Any

__all__ = ["Link", "Node"]


@dataclass(eq=False)
class Link:
    """One link of a linked list. The empty list is None.

    >>> numbers = Link(1, Link(2))
    >>> numbers.next
    Link(value=2, next=None)
    """

    value: Any
    next: "Link | None" = None


@dataclass(eq=False)
class Node:
    """One node of a binary tree. The empty tree is None.

    >>> tree = Node(2, Node(1))
    >>> tree.left.value, tree.right
    (1, None)
    """

    value: Any
    left: "Node | None" = None
    right: "Node | None" = None
