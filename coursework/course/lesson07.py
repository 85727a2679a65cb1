"""Lesson 7. All binary trees. A shape is `None` or a pair `(left, right)`."""

from collections.abc import Callable, Iterable
from itertools import product
from math import comb
from random import Random
from typing import Any

from coursework import trees
from coursework.exercises import FixBug, Lesson, OrderLines, PredictTrace, Quiz, WriteFunction

Shape = tuple[Any, Any] | None


def catalan_by_formula(n: int) -> int:
    return comb(2 * n, n) // (n + 1)


def shapes_by_table(n: int, pair: Callable[..., Iterable[Any]] = product) -> list[Shape]:
    """List the shapes with `n` nodes, by the left subtree's size, then by left, then by right."""
    table: list[list[Shape]] = [[None]]
    for size in range(1, n + 1):
        splits = (pair(table[left], table[size - 1 - left]) for left in range(size))
        table.append([shape for split in splits for shape in split])
    return table[n]


def is_shape(shape: Any) -> bool:
    parts = [shape]
    for part in parts:
        parts += part or ()
    return all(part is None or len(part) == 2 for part in parts)


def random_shape(random: Random) -> tuple[Shape]:
    parts: list[Any] = [None] * random.randint(6, 20)
    while len(parts) > 1:
        at = random.randrange(len(parts) - 1)
        parts[at : at + 2] = [(parts[at], parts[at + 1])]
    return (parts[0],)


def height_by_levels(shape: Shape) -> int:
    height, level = 0, [shape]
    while any(level):
        height, level = height + 1, [child for node in level if node for child in node]
    return height


def links_by_stack(shape: Shape) -> tuple[list[int], list[int]]:
    left: list[int] = []
    right: list[int] = []
    waiting = [(shape, [0], 0)]  # a subtree, and the slot that is to hold its number
    while waiting:
        node, links, slot = waiting.pop()
        if node is not None:
            left.append(0)
            right.append(0)
            links[slot] = len(left)
            waiting += [(node[1], right, len(left) - 1), (node[0], left, len(left) - 1)]
    return left, right


SMALL_SHAPES = [(shape,) for n in range(5) for shape in shapes_by_table(n)]


def node_count(shape: Shape) -> int:
    return len(links_by_stack(shape)[0])


def edge_length(shape: Shape, side: int) -> int:
    """Count the nodes of `shape` on the path that always goes left (0) or always right (1)."""
    length = 0
    while shape:
        length, shape = length + 1, shape[side]
    return length


def size_by_queue(left: list[int], right: list[int], node: int) -> int:
    nodes = [node] if node else []
    for each in nodes:  # the list grows as it is read
        nodes += filter(None, (left[each - 1], right[each - 1]))
    return len(nodes)


def is_subtree(left: list[int], right: list[int], node: int) -> bool:
    """Return whether `left` and `right` are a tree's arrays, and `node` is 0 or is in it."""
    children = sorted(filter(None, left + right))
    goes_down = all(c == 0 or c > at for links in (left, right) for at, c in enumerate(links, 1))
    is_tree = len(left) == len(right) and children == list(range(2, len(left) + 1)) and goes_down
    return is_tree and 0 <= node <= len(left)


def catalan_by_adding(n: int) -> int:
    counts = [1]
    for _ in range(n):
        counts.append(2 * sum(counts))
    return counts[n]


EXERCISES = (
    OrderLines(
        name="order-empty",
        level="warm-up",
        task="""Build `count_empty(shape)`, which counts the empty subtrees of a shape.
            `count_empty(None)` is `1`, and `count_empty((None, None))` is `2`.""",
        starter="def count_empty(shape):\n    ...",
        lines=(
            "if shape is None:",
            "left, right = shape",
            "return 1",
            "return count_empty(left) + count_empty(right)",
        ),
        distractors=("return 0", "return 1 + count_empty(left) + count_empty(right)"),
        oracle=lambda shape: node_count(shape) + 1,
        inputs=SMALL_SHAPES,
        random_input=random_shape,
        random_count=4,
        precondition=is_shape,
        hints=(
            "`None` is not a pair, so test for it before you take `left` and `right`.",
            "`size` counts 1 for each node and 0 for each empty subtree. This does the opposite.",
        ),
    ),
    WriteFunction(
        name="height",
        level="warm-up",
        task="""A shape is `None` when empty, and otherwise a pair `(left, right)`. Write
            `height(shape)`, the number of nodes on its longest path down from the root.
            `height(None)` is `0`, and `height(((None, None), None))` is `2`.""",
        starter="def height(shape):\n    ...",
        oracle=height_by_levels,
        inputs=SMALL_SHAPES,
        random_input=random_shape,
        precondition=is_shape,
        pitfalls={
            "This counts all the nodes. The height counts only those on the longest path.": (
                node_count
            ),
            "This follows only the left side. The longest path may go right.": (
                lambda shape: edge_length(shape, 0)
            ),
            "This follows only the two outer edges. The longest path may turn both left and "
            "right.": (lambda shape: max(edge_length(shape, 0), edge_length(shape, 1))),
        },
        hints=(
            "The empty shape is the only base case that you need.",
            "Trust the calls for both subtrees. Which answer matters, and what does the root add?",
        ),
    ),
    WriteFunction(
        name="catalan",
        task="""Write `catalan(n)`, which counts the binary trees with `n >= 0` nodes by sharing
            the nodes between the two subtrees in every way. `catalan(3)` is `5`.""",
        starter="def catalan(n):\n    ...",
        oracle=catalan_by_formula,
        inputs=range(9),
        shortcuts=("math.comb", "math.factorial"),
        precondition=lambda n: n >= 0,
        pitfalls={
            "This adds the counts of the two sides. But every left subtree goes with every "
            "right one.": catalan_by_adding,
        },
        hints=(
            "There is one tree with no nodes: the empty one.",
            "The root takes one node. If `k` go to the left, how many go to the right?",
            "Any left subtree goes with any right one, so multiply. Then add over every `k`.",
        ),
    ),
    WriteFunction(
        name="subtree-size",
        task="""The lists `left` and `right` are a tree's arrays `L` and `R`, so node `k` has entry
            `k - 1`. Write `subtree_size(left, right, node)`, which counts that node and all the
            nodes under it. Node 0 is the empty tree.
            `subtree_size([2, 0, 4, 0, 0], [5, 3, 0, 0, 0], 2)` is `3`.""",
        starter="def subtree_size(left, right, node):\n    ...",
        oracle=size_by_queue,
        inputs=[
            (*links_by_stack(shape), node)
            for n in range(5)
            for shape in shapes_by_table(n)
            for node in range(n + 1)
        ],
        random_input=lambda random: (*links_by_stack(*random_shape(random)), random.randint(1, 4)),
        random_count=6,
        precondition=is_subtree,
        hints=(
            "Follow `size`. The base case is now `node == 0`.",
            "The two children are `left[node - 1]` and `right[node - 1]`.",
        ),
    ),
    PredictTrace(
        name="parentheses-of-a-shape",
        level="warm-up",
        task="""A shape is `None` when empty, and otherwise a pair `(left, right)`. What string does
            `parentheses(((None, (None, None)), (None, None)))` return?""",
        code="""
            def parentheses(shape):
                if shape is None:
                    return ""
                left, right = shape
                inside = parentheses(left)
                return "(" + inside + ")" + parentheses(right)
        """,
        call="parentheses(((None, (None, None)), (None, None)))",
        starter="shape_as_parentheses = ...",
        hints=(
            "Draw the shape first. It has four nodes, and each node gives one pair of brackets.",
            "A node's left subtree goes inside its brackets, and its right subtree after them.",
        ),
    ),
    WriteFunction(
        name="all-shapes",
        task="""A shape is `None` when empty, and otherwise a pair `(left, right)`. Write
            `all_shapes(n)`, which lists every shape with `n >= 0` nodes, in any order.
            `all_shapes(2)` might be `[(None, (None, None)), ((None, None), None)]`.""",
        starter="def all_shapes(n):\n    ...",
        oracle=shapes_by_table,
        inputs=range(7),
        any_order=True,
        precondition=lambda n: n >= 0,
        pitfalls={
            "This pairs each left subtree with at most one right subtree. It goes with all of "
            "them.": (lambda n: shapes_by_table(n, zip)),
        },
        hints=(
            "Follow `catalan`, with lists in place of numbers. Its base case returns 1. Which "
            "list has that one shape?",
            "For each size of left subtree, pair every left shape with every right shape.",
        ),
    ),
    FixBug(
        name="fix-slow-count",
        task="""`count_shapes(n)` gives the right answers, but `count_shapes(30)` would take years.
            Keep it recursive, and make it quick.""",
        starter="""
            def count_shapes(n):
                known = {0: 1}
                if n not in known:
                    known[n] = 0
                    for left in range(n):
                        right = n - 1 - left
                        known[n] += count_shapes(left) * count_shapes(right)
                return known[n]
        """,
        oracle=catalan_by_formula,
        inputs=range(7),
        random_input=lambda random: random.randint(33, 40),
        random_count=3,
        shortcuts=("math.comb", "math.factorial"),
        speed_advice="Remember each answer in one place that all the calls share.",
        max_steps=50_000,
        precondition=lambda n: n >= 0,
        hints=(
            "Look at `trace(count_shapes, 4)`. How often is `count_shapes(1)` calculated?",
            "How many dictionaries called `known` are there, and how long does each one last?",
        ),
    ),
    WriteFunction(
        name="links",
        level="challenge",
        task="""Number the nodes of a shape from 1 in preorder. Write `links(shape)`, which returns
            the lists `(L, R)`: entry `k - 1` of each is the number of node `k`'s left or right
            child, or 0 for none. `links(((None, None), (None, None)))` is
            `([2, 0, 0], [3, 0, 0])`.""",
        starter="def links(shape):\n    ...",
        oracle=links_by_stack,
        inputs=SMALL_SHAPES,
        random_input=random_shape,
        precondition=is_shape,
        hints=(
            "Let a helper add a subtree to two shared lists, and return the number of its root.",
            "A node takes its number, and a place in each list, before its subtrees take theirs.",
            "The empty subtree adds nothing, and its number is 0.",
        ),
    ),
)


_ARRAYS = ((2, 3, 0, 0), (0, 4, 0, 0))
_FLAT_FOREST = "()()()"
_THREE_NODES = {
    "A chain of left links": ((2, 3, 0), (0, 0, 0)),
    "A root with two children": ((2, 0, 0), (3, 0, 0)),
    "A chain of right links": ((0, 0, 0), (2, 3, 0)),
}
_BEFORE_THE_STEP = "()()(())"


def _has_two_children(node: int) -> bool:
    return all(links[node - 1] for links in _ARRAYS)


def _is_the_flat_forest(description: str) -> bool:
    return trees.parentheses(_THREE_NODES[description]) == _FLAT_FOREST


def _comes_next(nesting: str) -> bool:
    before = trees.convert(_BEFORE_THE_STEP, "A", "LR")
    return trees.successor(before) == trees.convert(nesting, "A", "LR")


QUIZZES = (
    Quiz(
        "five-numbers",
        "One, two, three and four numbers can be bracketed in 1, 1, 2 and 5 ways. In how many ways "
        "can five numbers be bracketed? Take the cuts one at a time.",
        key=lambda: trees.catalan(4),
        explanation="The four cuts give 1 × 5, 1 × 2, 2 × 1 and 5 × 1 ways.",
        mistakes={
            18: "That adds the two sides of each cut. Any left answer goes with any right one, so "
            "multiply them.",
            24: "That counts the orders in which to do four subtractions. Two orders can give the "
            "same brackets, as they do in `(8-4)-(2-1)`.",
            10: "That covers the two cuts at the ends. There are two more in the middle.",
        },
    ),
    Quiz(
        "read-the-arrays",
        "Draw the tree with `L = 2 3 0 0` and `R = 0 4 0 0`. Which node has two children?",
        options={
            1: "The first entries are 2 and 0, so node 1 has only a left child.",
            2: "The second entries are 3 and 4: its left child and its right child.",
            3: "The third entries are both 0, so node 3 has no children.",
            4: "The 4 in `R` says that node 4 is a child. Its own entries, the last, are both 0.",
        },
        key=_has_two_children,
    ),
    Quiz(
        "flat-forest",
        f"Which binary tree do the parentheses `{_FLAT_FOREST}` stand for?",
        options={
            "A chain of left links": "A left link goes to a child in the forest, so that chain is "
            "`((()))`.",
            "A root with two children": "Its left child goes inside its pair and its right child "
            "after it, which gives `(())()`.",
            "A chain of right links": "No pair has anything inside it, so there are no left links. "
            "Each node's right link goes to its next sibling.",
        },
        key=_is_the_flat_forest,
    ),
    Quiz(
        "next-tree",
        f"Follow the three steps by hand. Which forest comes after `{_BEFORE_THE_STEP}`?",
        options={
            "`((()()))`": "Node 3 loses node 4, which becomes its sibling. Then node 2 takes "
            "nodes 3 and 4 as its children, and node 1 takes node 2.",
            "`()()()()`": "That is right after step 2. Step 3 must still visit nodes 2 and 1.",
            "`((()))()`": "In step 3, node 2 takes every tree to its right: node 4 as well as 3.",
            "`()(()())`": "Node 2 has had its turn in step 3, but node 1 was skipped too.",
        },
        key=_comes_next,
        picture=lambda: trees.forest_picture(trees.convert(_BEFORE_THE_STEP, "A", "LR")),
    ),
)

LESSON = Lesson(7, EXERCISES, QUIZZES)
