"""Lesson 12. Linked structures."""

from collections.abc import Iterable, Iterator
from itertools import pairwise, permutations, product
from random import Random
from typing import Any

from coursework import pictures
from coursework.exercises import FixBug, Lesson, PredictTrace, Quiz, WriteFunction, run_cell
from coursework.linked import Link, Node


def _chain(values: Iterable[int]) -> Link | None:
    first = None
    for value in reversed(list(values)):
        first = Link(value, first)
    return first


def _values(link: Link | None) -> Iterator[int]:
    while link is not None:
        yield link.value
        link = link.next


def _search_tree(values: Iterable[int]) -> Node | None:
    above_root = Node(float("inf"))
    for value in values:
        parent, side = above_root, "left"
        while (node := getattr(parent, side)) is not None:
            parent, side = node, "left" if value < node.value else "right"
        setattr(parent, side, Node(value))
    return above_root.left


def _nodes(node: Node | None) -> list[Node]:
    """From left to right."""
    nodes: list[Node] = []
    waiting: list[Node] = []
    while node is not None or waiting:
        if node is not None:
            waiting.append(node)
            node = node.left
        else:
            nodes.append(waiting.pop())
            node = nodes[-1].right
    return nodes


def _small_trees(max_nodes: int) -> list[Node | None]:
    orders = (order for n in range(max_nodes + 1) for order in permutations(range(1, n + 1)))
    return list(map(_search_tree, orders))


def _random_tree(random: Random) -> Node | None:
    return _search_tree(random.sample(range(-20, 21), random.randint(6, 14)))


def _relabelled_trees(max_nodes: int) -> Iterator[Node | None]:
    """Every shape, with every choice of the values -1, 0 and 1. Repeats come last."""
    for n in range(max_nodes + 1):
        choices = sorted(product((1, 0, -1), repeat=n), key=lambda values: -len(set(values)))
        for values, order in product(choices, permutations(range(n))):
            tree = _search_tree(order)
            for node, value in zip(_nodes(tree), values, strict=True):
                node.value = value
            yield tree


def _nearly_search_tree(random: Random) -> Node | None:
    tree = _random_tree(random)
    if random.random() < 0.6:
        first, second = random.choice(list(pairwise(_nodes(tree))))
        first.value, second.value = second.value, first.value
    return tree


def _mirror_by_loop(root: Node | None) -> None:
    for node in _nodes(root):
        node.left, node.right = node.right, node.left


def _flat(nested: list[Any]) -> list[Any]:
    while any(isinstance(item, list) for item in nested):
        nested = [x for item in nested for x in (item if isinstance(item, list) else [item])]
    return nested


def _random_nesting(random: Random) -> list[Any]:
    items: list[Any] = random.choices(range(-3, 10), k=random.randint(4, 10))
    for _ in range(random.randint(3, 8)):
        start = random.randint(0, len(items))
        end = start + random.randint(0, 3)
        items[start:end] = [items[start:end]]
    return items


EXERCISES = (
    PredictTrace(
        name="shared-tail",
        level="warm-up",
        task="What does `double_both()` return? Give the three numbers as a list.",
        code="""
            from coursework.linked import Link

            def double(link):
                if link is not None:
                    link.value = 2 * link.value
                    double(link.next)

            def double_both():
                a = Link(1, Link(3))
                b = Link(5, a.next)
                double(a)
                double(b)
                return [a.value, a.next.value, b.value]
        """,
        call="double_both()",
        starter="double_both_returns = ...",
        hints=(
            "Draw the boxes and arrows. How many links are made in all?",
            "Which links does `double(a)` reach, and which does `double(b)`?",
        ),
    ),
    WriteFunction(
        name="count-leaves",
        level="warm-up",
        task="""Write `count_leaves(node)`, which returns the number of leaves in a binary tree.
            For example, `count_leaves(Node(2, Node(1), Node(3)))` is `2`. The empty tree has
            none.""",
        starter="def count_leaves(node):\n    ...",
        oracle=lambda root: sum(not (node.left or node.right) for node in _nodes(root)),
        inputs=_small_trees(4),
        random_input=_random_tree,
        hints=(
            "There are two easy cases: the empty tree, and a node with no children.",
            "A node with only one child is not a leaf.",
            "Any other tree has the leaves of its left subtree, and those of its right.",
        ),
    ),
    WriteFunction(
        name="without",
        task="""Write `without(link, value)`, which returns a linked list of all the other values,
            in their order. For example, `without(Link(1, Link(2, Link(1))), 1)` is `Link(2)`.
            You may make new links, or reuse the old ones.""",
        starter="def without(link, value):\n    ...",
        oracle=lambda link, value: _chain(each for each in _values(link) if each != value),
        inputs=[
            (_chain(values), value)
            for n in range(4)
            for values in product((1, 2, 0), repeat=n)
            for value in (1, 0)
        ],
        random_input=lambda random: (
            _chain(random.choices(range(4), k=random.randint(5, 12))),
            random.randrange(4),
        ),
        hints=(
            "What is left of the empty list?",
            "Trust the call: `without(link.next, value)` is the rest of the list, cleaned up.",
            "If the first value must go, that is the whole answer. If not, put a link in front.",
        ),
    ),
    FixBug(
        name="fix-mirror",
        task="""`mirror(node)` should change a binary tree into its mirror image, by swapping left
            and right at every node. But some nodes vanish, and others appear on both sides. Find
            the bug and fix it. Change the tree itself, and not a copy.""",
        starter="""
            def mirror(node):
                if node is not None:
                    node.left = node.right
                    node.right = node.left
                    mirror(node.left)
                    mirror(node.right)
        """,
        oracle=_mirror_by_loop,
        inputs=_small_trees(4),
        random_input=_random_tree,
        in_place=True,
        hints=(
            "Step through `trace(mirror, Node(2, Node(1), Node(3)))`, and watch the arrows.",
            "After the first assignment, what still points to the old left subtree?",
        ),
    ),
    WriteFunction(
        name="flatten",
        task="""A *nested list* holds numbers and other nested lists. Write `flatten(nested)`,
            which returns a plain list of all its numbers, from left to right. For example,
            `flatten([1, [[2], 3], []])` is `[1, 2, 3]`. You can test an item with
            `isinstance(item, list)`.""",
        starter="def flatten(nested):\n    ...",
        oracle=_flat,
        inputs=[[], [1], [[]], [2, 1], [[1]], [0, [2]], [[2], 1], [[], 1], [[[1]]], [[1, 1], [3]]],
        random_input=_random_nesting,
        random_count=20,
        hints=(
            "Go through the items with a loop, as `folder_size` does. Each is one of two kinds.",
            "A number goes straight into the result. What does the call give you for a list?",
            "`append` adds one item. To add all the items of a list, use `+=`.",
        ),
    ),
    WriteFunction(
        name="is-search-tree",
        level="challenge",
        task="""Write `is_search_tree(node)`, which says whether a binary tree of numbers is a
            search tree. At every node, *all* the values in the left subtree must be smaller, and
            all those in the right subtree larger. The empty tree is a search tree.""",
        starter="def is_search_tree(node):\n    ...",
        oracle=lambda root: all(a.value < b.value for a, b in pairwise(_nodes(root))),
        inputs=[*_relabelled_trees(3), *_small_trees(4)],
        random_input=_nearly_search_tree,
        random_count=20,
        hints=(
            "Comparing a node with its children is not enough. Try 5, with a left child 2 whose "
            "right child is 8.",
            "Write a helper that also takes `low` and `high`: every value in its subtree must "
            "lie between them. At the root there are no limits.",
            'Going left, the node\'s value is the new `high`. `float("inf")` is larger than any '
            "number.",
        ),
    ),
)

_SHARING = """\
a = Link(1, Link(2, Link(3)))
b = Link(9, a.next)
b.next.value = 7
b.value = 8
"""
_QUIZ_TREE = (5, 2, 8, 1, 4, 9, 3)
_FULL_TREE = (4, 2, 6, 1, 3, 5, 7)


def _right_first(values: Iterable[int]) -> list[int]:
    """Each node, then its right subtree, then its left: postorder, backwards."""
    visited, stack = [], [_search_tree(values)]
    while stack:
        if node := stack.pop():
            visited.append(node.value)
            stack += [node.left, node.right]
    return visited


def _levels(values: Iterable[int]) -> int:
    count, level = 0, [_search_tree(values)]
    while nodes := list(filter(None, level)):
        count, level = count + 1, [child for node in nodes for child in (node.left, node.right)]
    return count


QUIZZES = (
    Quiz(
        "change-through-b",
        "After these four lines, what does `values(a)` give?",
        code=_SHARING,
        options={
            "`[1, 2, 3]`": "That would be so if `Link(9, a.next)` copied the rest of `a`. It "
            "only stores an arrow to it.",
            "`[1, 7, 3]`": "Both lists lead to the same second link, but their first links differ.",
            "`[8, 7, 3]`": "That is `values(b)`. The first link of `b` is new, and not in `a`.",
            "`[1, 2, 7]`": "`b.next` is `a.next`, which is the second link of `a`, not the third.",
        },
        key=lambda values: values == str([*_values(run_cell(_SHARING, {"Link": Link})["a"])]),
    ),
    Quiz(
        "levels-after-inserts",
        "How many levels has the tree `build([1, 2, 3, 4, 5, 6, 7])`? The root is one level.",
        options={
            2: "A node has at most two children, so two levels hold only three nodes.",
            3: "Seven nodes could fit on three levels. But `insert` never moves a node, so the "
            "first value stays at the root.",
            4: "That would need some nodes to have two children. Does any value ever go left?",
            7: "Every value goes to the right of all the earlier ones, on a level of its own.",
        },
        key=lambda levels: levels == _levels(range(1, 8)),
    ),
    Quiz(
        "list-in-postorder",
        "List the values of this tree in postorder.",
        picture=lambda: pictures.objects({"root": _search_tree(_QUIZ_TREE)}),
        key=lambda: _right_first(_QUIZ_TREE)[::-1],
        explanation="The left subtree gives 1 3 4 2, the right gives 9 8, and the root is last.",
        mistakes={
            "1 2 3 4 5 8 9": "That is inorder. In postorder, a node follows both of its subtrees.",
            "5 2 1 4 3 8 9": "That is preorder. In postorder, a node follows both of its subtrees.",
            "3 1 4 9 2 8 5": "That goes level by level. Finish the whole left subtree first.",
            "1 2 3 4 8 9 5": "The root is last, but each subtree must be in postorder too.",
        },
    ),
    Quiz(
        "order-from-a-stack",
        "Suppose that we swap the two lines that push, so that `node.left` is pushed first. In "
        "what order does the loop list this tree?",
        picture=lambda: pictures.objects({"root": _search_tree(_FULL_TREE)}),
        options={
            "`4 2 1 3 6 5 7`": "The left subtree is pushed first, so it does not come off first.",
            "`4 2 6 1 3 5 7`": "That would be so if the loop took the oldest item. `pop` takes "
            "the newest.",
            "`4 6 7 5 2 3 1`": "Each node is followed by all of its right subtree, and then by "
            "its left.",
            "`4 6 2 7 5 3 1`": "The children of 6 are pushed on top of 2, so they come off "
            "before it.",
        },
        key=lambda order: list(map(int, order.split())) == _right_first(_FULL_TREE),
    ),
)

LESSON = Lesson(12, EXERCISES, QUIZZES)
