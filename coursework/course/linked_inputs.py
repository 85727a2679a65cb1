"""Linked lists and binary trees for the exercises on them, built and read with loops."""

from collections.abc import Iterable, Iterator
from itertools import permutations
from random import Random
from typing import Any

from coursework.linked import Link, Node


def linked_list(values: Iterable[Any]) -> Link | None:
    """Return a linked list of `values`, in their order."""
    first = None
    for value in reversed(list(values)):
        first = Link(value, first)
    return first


def list_values(link: Link | None) -> Iterator[Any]:
    """Yield the values of the linked list that starts at `link`."""
    while link is not None:
        yield link.value
        link = link.next


def random_linked_list(random: Random) -> Link | None:
    """Return a linked list of 5 to 12 small integers."""
    return linked_list(random.choices(range(-9, 30), k=random.randint(5, 12)))


def search_tree(values: Iterable[Any]) -> Node | None:
    """Return the search tree made by inserting `values` in turn. An equal value goes right."""
    above_root = Node(None)
    for value in values:
        parent, side = above_root, "left"
        while (node := getattr(parent, side)) is not None:
            parent, side = node, "left" if value < node.value else "right"
        setattr(parent, side, Node(value))
    return above_root.left


def nodes_by_level(root: Node | None) -> list[Node]:
    """Return the nodes of the tree at `root`, level by level from the top."""
    nodes = [root] if root else []
    for node in nodes:
        nodes += filter(None, (node.left, node.right))
    return nodes


def nodes_in_order(root: Node | None) -> list[Node]:
    """Return the nodes of the tree at `root` from left to right, which is inorder."""
    nodes = [root] if root else []
    for node in nodes_by_level(root):
        at = nodes.index(node)
        nodes[at : at + 1] = filter(None, (node.left, node, node.right))
    return nodes


def small_trees(max_nodes: int) -> list[Node | None]:
    """Return a search tree on 1 to n for each order of insertion, and each n to `max_nodes`."""
    orders = (order for n in range(max_nodes + 1) for order in permutations(range(1, n + 1)))
    return list(map(search_tree, orders))


def random_tree(random: Random) -> Node | None:
    """Return a search tree of 6 to 14 small integers."""
    return search_tree(random.sample(range(-20, 21), random.randint(6, 14)))


def unusual_trees() -> list[Node | None]:
    """Return search trees whose values are zero, negative, fractional or very large."""
    return [
        search_tree(values)
        for values in (
            (0,),
            (5, 0),
            (0, -1, 1),
            (1, 0.5, 1.5, 1.25),
            (0, 10**30, -(10**30)),
            (10**30, 10**31),
            (-(10**30), -(10**31)),
        )
    ]


def random_nesting(random: Random) -> list[Any]:
    """Return a list of small integers and further such lists, some of them empty."""
    items: list[Any] = random.choices(range(-3, 10), k=random.randint(4, 10))
    for _ in range(random.randint(3, 8)):
        start = random.randint(0, len(items))
        end = start + random.randint(0, 3)
        items[start:end] = [items[start:end]]
    return items


def opened_once(nested: list[Any]) -> list[Any]:
    """Return `nested` with each list directly inside it replaced by that list's items."""
    return [x for item in nested for x in (item if isinstance(item, list) else [item])]


def flat_numbers(nested: list[Any]) -> list[Any]:
    """Return all the numbers in `nested`, from left to right."""
    while any(isinstance(item, list) for item in nested):
        nested = opened_once(nested)
    return nested


NUMBER_LISTS: list[list[Any]] = [[], [1], [1, 2], [0, 5], [3, 1, 2], [7, 7, 4], [-1, 0.5, 10**12]]
SMALL_LISTS = [*NUMBER_LISTS, ["B", "", "A", "C"]]
SMALL_NESTINGS: list[list[Any]] = [
    *([], [1], [[]], [2, 1], [[1]], [0, [2]], [[2], 1], [[], 1], [[[1]]], [[1, 1], [3]]),
    *([0.5], [-4, [2.5]], [[10**12], [[0], -7]]),
]
