"""Lesson 12. Linked structures."""

from itertools import product
from random import Random
from typing import Any

from coursework import pictures
from coursework.course.linked_inputs import (
    NUMBER_LISTS,
    SMALL_LISTS,
    SMALL_NESTINGS,
    flat_numbers,
    linked_list,
    list_values,
    nodes_by_level,
    opened_once,
    random_linked_list,
    random_nesting,
    random_tree,
    search_tree,
    small_trees,
    unusual_trees,
)
from coursework.exercises import (
    FixBug,
    Lesson,
    OrderLines,
    PredictTrace,
    Quiz,
    WriteFunction,
    run_cell,
)
from coursework.linked import Link, Node


def _random_position(random: Random) -> tuple[Link | None, int]:
    link = random_linked_list(random)
    return link, random.randrange(len([*list_values(link)]))


def _reversed_list(link: Link | None) -> Link | None:
    return linked_list([*list_values(link)][::-1])


def _reversed_with_cycle(link: Link | None) -> Link | None:
    """Return the list at `link` reversed, but with the old first link's arrow left as it was."""
    if link is None or link.next is None:
        return link
    first = _reversed_with_cycle(link.next)
    link.next.next = link
    return first


def _without_first(link: Link | None, value: Any) -> Link | None:
    values = [*list_values(link)]
    if value in values:
        values.remove(value)
    return linked_list(values)


def _without_skipping(link: Link | None, value: Any) -> Link | None:
    """Return the list at `link` without `value`, but never test the link after a removed one."""
    if link is not None and link.value == value:
        link = link.next
    return link and Link(link.value, _without_skipping(link.next, value))


def _leaves_if_one_child_counts(node: Node | None) -> int:
    if node is None or node.left is None or node.right is None:
        return int(node is not None)
    return _leaves_if_one_child_counts(node.left) + _leaves_if_one_child_counts(node.right)


def _mirror_by_loop(root: Node | None) -> None:
    for node in nodes_by_level(root):
        node.left, node.right = node.right, node.left


def _mirror_root_only(root: Node | None) -> None:
    if root is not None:
        root.left, root.right = root.right, root.left


def _paths_from(root: Node | None) -> dict[Node, list[Any]]:
    """Return the values on the path from `root` to each node of its tree."""
    paths = {root: [root.value]} if root else {}
    for node in nodes_by_level(root):
        for child in filter(None, (node.left, node.right)):
            paths[child] = [*paths[node], child.value]
    return paths


def _paths_to_leaves(root: Node | None) -> list[list[Any]]:
    return [path for node, path in _paths_from(root).items() if not (node.left or node.right)]


def _paths_to_empty_subtrees(root: Node | None) -> list[list[Any]]:
    paths = _paths_from(root).items()
    ends = [path for node, path in paths for child in (node.left, node.right) if child is None]
    return ends or [[]]


_TREES = [
    *small_trees(4),
    *unusual_trees(),
    Node(7, Node(7, Node(7)), Node(7)),
    Node("B", Node("C"), Node("")),
]

EXERCISES = (
    PredictTrace(
        name="follow-the-links",
        level="warm-up",
        task="Draw the boxes and arrows. Which three letters does `relink()` return, as a string?",
        code="""
            from coursework.linked import Link

            def relink():
                word = Link("C", Link("O", Link("A", Link("T"))))
                word.next = word.next.next
                return word.value + word.next.value + word.next.next.value
        """,
        call="relink()",
        starter="relink_returns = ...",
        hints=(
            "At first, `word.next` is the link for O. Which link is `word.next.next`?",
            "The assignment changes one arrow: the arrow that leaves C. Put your answer in quotes.",
        ),
    ),
    OrderLines(
        name="order-link-total",
        level="warm-up",
        task="""Build `link_total(link)`, which adds up the numbers in a linked list. For example,
            `link_total(Link(4, Link(5)))` is `9`. The empty list has the total 0.""",
        starter="def link_total(link):\n    ...",
        lines=(
            "if link is None:",
            "rest = link_total(link.next)",
            "return 0",
            "return link.value + rest",
        ),
        distractors=(
            "if link.next is None:",
            "rest = link_total(link)",
        ),
        oracle=lambda link: sum(list_values(link)),
        inputs=map(linked_list, NUMBER_LISTS),
        random_input=random_linked_list,
        random_count=4,
        hints=(
            "Test for the empty list first. `None` has no `value` and no `next`.",
            "The recursive call must get a shorter list.",
        ),
    ),
    WriteFunction(
        name="value-at",
        level="warm-up",
        task="""Write `value_at(link, index)`, which returns the value at that index of a linked
            list. The first value has index 0, and the list is always long enough. For example,
            `value_at(Link(7, Link(8, Link(9))), 1)` is `8`.""",
        starter="def value_at(link, index):\n    ...",
        oracle=lambda link, index: [*list_values(link)][index],
        inputs=[(linked_list(each), index) for each in SMALL_LISTS for index in range(len(each))],
        random_input=_random_position,
        random_count=6,
        precondition=lambda link, index: 0 <= index < len([*list_values(link)]),
        pitfalls={
            "This returns the link. The task asks for the `value` in that link.": (
                lambda link, index: linked_list([*list_values(link)][index:])
            ),
        },
        hints=(
            "For which index can you answer at once, without following an arrow?",
            "Index 3 of this list is index 2 of the shorter list `link.next`.",
        ),
    ),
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
        name="reverse-links",
        task="""Write `reverse_links(link, done=None)`, which reverses a linked list by turning its
            arrows, and returns the new first link. Do not make any new `Link`. For example,
            `reverse_links(Link(1, Link(2, Link(3))))` is `Link(3, Link(2, Link(1)))`. The
            parameter `done` is for your recursive calls: it is `None` in the first call.""",
        starter="def reverse_links(link, done=None):\n    ...",
        oracle=_reversed_list,
        inputs=map(linked_list, SMALL_LISTS),
        random_input=random_linked_list,
        random_count=4,
        forbidden=("Link",),
        pitfalls={
            "Only the first link is left. Save `link.next` in a variable before you change it.": (
                lambda link: link and Link(link.value)
            ),
            "The old first link still points to the second, so the list never ends. Its `next` "
            "must become `None`.": _reversed_with_cycle,
        },
        hints=(
            "The base case is the same as in `reversed_copy`: when no link is left, return `done`.",
            "Save the rest of the list in a variable. Only then make `link` point to `done`.",
            "Now `link` is the first link of the finished part. Pass it on as the new `done`.",
        ),
    ),
    WriteFunction(
        name="count-leaves",
        level="warm-up",
        task="""Write `count_leaves(node)`, which returns the number of leaves in a binary tree.
            For example, `count_leaves(Node(2, Node(1), Node(3)))` is `2`. The empty tree has
            none.""",
        starter="def count_leaves(node):\n    ...",
        oracle=lambda root: len(_paths_to_leaves(root)),
        inputs=_TREES,
        random_input=random_tree,
        pitfalls={
            "This counts the empty subtrees. The empty tree has 0 leaves, and a leaf counts 1.": (
                lambda root: len(nodes_by_level(root)) + 1
            ),
            "This counts every node. Count a node only if it has no children.": (
                lambda root: len(nodes_by_level(root))
            ),
            "A node with one child is not a leaf. Both of its subtrees must be `None`.": (
                _leaves_if_one_child_counts
            ),
        },
        hints=(
            "There are two easy cases: the empty tree, and a node with no children.",
            "A node with only one child is not a leaf.",
            "Any other tree has the leaves of its left subtree, and those of its right.",
        ),
    ),
    PredictTrace(
        name="right-to-left",
        level="warm-up",
        task="""This traversal is none of our three. Draw the tree first. What does
            `visit(Node(4, Node(9, Node(1), Node(6)), Node(2, Node(7))))` print? Give the numbers
            in order, as a list.""",
        code="""
            from coursework.linked import Node

            def visit(node):
                if node is not None:
                    visit(node.right)
                    print(node.value)
                    visit(node.left)
        """,
        call="visit(Node(4, Node(9, Node(1), Node(6)), Node(2, Node(7))))",
        ask="printed",
        starter="visit_prints = ...",
        hints=(
            "The root is 4, with 9 on its left and 2 on its right. The 7 is the left child of 2.",
            "The whole right subtree is printed before the root. Use the same rule at every node.",
        ),
    ),
    WriteFunction(
        name="flatten",
        task="""A *nested list* holds numbers and other nested lists. Write `flatten(nested)`,
            which returns a plain list of all its numbers, from left to right. For example,
            `flatten([1, [[2], 3], []])` is `[1, 2, 3]`. You can test an item with
            `isinstance(item, list)`.""",
        starter="def flatten(nested):\n    ...",
        oracle=flat_numbers,
        inputs=SMALL_NESTINGS,
        random_input=random_nesting,
        random_count=20,
        pitfalls={
            "Each inner list is added as one item. Add its items one by one, with `+=`.": list,
            "Only the outer lists are opened. Flatten an inner list before you add its items.": (
                opened_once
            ),
        },
        hints=(
            "Loop over the items, as `folder_size` does. Each item is a number or a list.",
            "Add a number to the result. What does the call give you for a list?",
            "`append` adds one item. To add all the items of a list, use `+=`.",
        ),
    ),
    WriteFunction(
        name="without",
        task="""Write `without(link, value)`, which returns the linked list with every copy of
            `value` removed. For example, `without(Link(1, Link(2, Link(1))), 1)` is `Link(2)`.
            You may make new links, or reuse the old ones.""",
        starter="def without(link, value):\n    ...",
        oracle=lambda link, value: linked_list(each for each in list_values(link) if each != value),
        inputs=[
            *(
                (linked_list(values), value)
                for n in range(4)
                for values in product((1, 2, 0), repeat=n)
                for value in (1, 0)
            ),
            (linked_list([1000, -1000, 1000]), 1000),
            (linked_list([0.5, 2.5]), 2.5),
            (linked_list(["to", "be", "", "to"]), "to"),
        ],
        random_input=lambda random: (
            linked_list(random.choices(range(4), k=random.randint(5, 12))),
            random.randrange(4),
        ),
        pitfalls={
            "Only the first match is removed. The rest of the list may hold the value too.": (
                _without_first
            ),
            "The link after a removed link is never tested. It may hold the value too.": (
                _without_skipping
            ),
            "The right values are kept, but in reverse order. Add each link after the call "
            "returns.": lambda link, value: linked_list(
                each for each in list_values(_reversed_list(link)) if each != value
            ),
        },
        hints=(
            "What is left of the empty list?",
            "Trust the call: `without(link.next, value)` is the rest, without the value.",
            "If the first value must be removed, return that rest. If not, put a link in front.",
        ),
    ),
    FixBug(
        name="fix-mirror",
        task="""`mirror(node)` should change a binary tree into its mirror image, by swapping left
            and right at every node. But some nodes disappear, and others appear on both sides. Find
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
        inputs=_TREES,
        random_input=random_tree,
        in_place=True,
        pitfalls={
            "The given tree does not change. Assign to `node.left` and `node.right`.": (
                lambda root: None
            ),
            "Only the root's children are swapped. Mirror both subtrees too.": _mirror_root_only,
        },
        hints=(
            "Step through `trace(mirror, Node(2, Node(1), Node(3)))`, and watch the arrows.",
            "After the first assignment, what still points to the old left subtree?",
        ),
    ),
    WriteFunction(
        name="leaf-paths",
        level="challenge",
        task="""Write `leaf_paths(node)`, which returns a list of all the paths from the root to a
            leaf, in any order. Each path is a list of values. For example,
            `leaf_paths(Node(2, Node(1), Node(3)))` is `[[2, 1], [2, 3]]`. The empty tree has no
            paths.""",
        starter="def leaf_paths(node):\n    ...",
        oracle=_paths_to_leaves,
        inputs=_TREES,
        random_input=random_tree,
        random_count=6,
        any_order=True,
        pitfalls={
            "A path ends at every `None` here. A path must end only at a leaf, and only once.": (
                _paths_to_empty_subtrees
            ),
            "Each path runs from a leaf up to the root. Put the node's value at the front.": (
                lambda root: [path[::-1] for path in _paths_to_leaves(root)]
            ),
        },
        hints=(
            "There are two base cases, as in `count_leaves`. A leaf gives `[[node.value]]`.",
            "Trust the calls to give all the paths of the left subtree, and of the right subtree.",
            "Put `node.value` in front of each of those paths.",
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
_ARROW_FIRST = """\
link = Link("A", Link("N", Link("T")))
done = None
link.next = done
done = link
link = link.next
"""


def _postorder_key(value: int) -> list[float]:
    """Return a key that sorts `value` after all the values below it in the quiz's tree."""
    paths = _paths_from(search_tree(_QUIZ_TREE)).values()
    return [*next(path for path in paths if path[-1] == value), float("inf")]


QUIZZES = (
    Quiz(
        "change-through-b",
        "After these four lines, what does `values(a)` give?",
        code=_SHARING,
        options={
            "`[1, 2, 3]`": "That would be right if `Link(9, a.next)` copied the rest of `a`. It "
            "only stores an arrow to it.",
            "`[1, 7, 3]`": "Both lists lead to the same second link, but their first links differ.",
            "`[8, 7, 3]`": "That is `values(b)`. The first link of `b` is new, and not in `a`.",
            "`[1, 2, 7]`": "`b.next` is `a.next`, which is the second link of `a`, not the third.",
        },
        key=lambda values: values == str([*list_values(run_cell(_SHARING, {"Link": Link})["a"])]),
    ),
    Quiz(
        "turn-the-arrow-first",
        "We try to move the first link of ANT to `done`. What is `link` after these lines?",
        code=_ARROW_FIRST,
        options={
            "The link for N": "That was `link.next` before the third line changed it.",
            "The link for A": "`done` is the link for A. The last line moves `link` on.",
            "`None`": "The third line set `link.next` to `None`. Nothing points to N any more, so "
            "the rest of the list is lost.",
        },
        key=lambda link: link == str(run_cell(_ARROW_FIRST, {"Link": Link})["link"]),
    ),
    Quiz(
        "list-in-postorder",
        "List the values of this tree in postorder.",
        picture=lambda: pictures.objects({"root": search_tree(_QUIZ_TREE)}),
        key=lambda: sorted(_QUIZ_TREE, key=_postorder_key),
        explanation="The left subtree gives 1 3 4 2, the right gives 9 8, and the root is last.",
        mistakes={
            "1 2 3 4 5 8 9": "That is inorder. In postorder, a node follows both of its subtrees.",
            "5 2 1 4 3 8 9": "That is preorder. In postorder, a node follows both of its subtrees.",
            "3 1 4 9 2 8 5": "That goes level by level. Finish the whole left subtree first.",
            "1 2 3 4 8 9 5": "The root is last, but each subtree must be in postorder too.",
        },
    ),
)

LESSON = Lesson(12, EXERCISES, QUIZZES)
