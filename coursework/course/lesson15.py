"""Lesson 15. Recursion and loops.

Where a task asks for a loop, its oracle is recursive, so that the oracle is not an answer.
"""

from collections.abc import Iterable
from random import Random
from typing import Any

from coursework import pictures
from coursework.course.linked_inputs import (
    SMALL_LISTS,
    SMALL_NESTINGS,
    flat_numbers,
    linked_list,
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
    all_strings,
)
from coursework.linked import Link, Node


def _binary_value(digits: str, value: int = 0) -> int:
    return int(f"{value:b}{digits}", 2)


def _collatz_steps(n: int, steps: int = 0) -> int:
    if n == 1:
        return steps
    return _collatz_steps(3 * n + 1 if n % 2 else n // 2, steps + 1)


def _fibonacci(n: int, current: int = 0, following: int = 1) -> int:
    return _fibonacci(n - 1, following, current + following) if n else current


def _nested_total(item: Any) -> Any:
    return sum(map(_nested_total, item)) if isinstance(item, list) else item


def _sum_of_numbers(items: list[Any]) -> Any:
    return sum(item for item in items if not isinstance(item, list))


def _search(items: list[int], target: int, smallest_part: int = 1) -> int | None:
    """Return the index of `target`. A part of `items` below `smallest_part` is not searched."""
    if len(items) < smallest_part:
        return None
    middle = (len(items) - 1) // 2
    if target <= items[middle]:
        return middle if target == items[middle] else _search(items[:middle], target, smallest_part)
    found = _search(items[middle + 1 :], target, smallest_part)
    return None if found is None else middle + 1 + found


def _random_search(random: Random, length: int) -> tuple[list[int], int]:
    items = sorted(random.sample(range(-2 * length, 2 * length), length))
    return items, random.choice(items[length // 2 :]) + random.randint(0, 1)


def _reversed_copy(link: Link | None, done: Link | None = None) -> Link | None:
    return _reversed_copy(link.next, Link(link.value, done)) if link else done


def _inorder(node: Node | None) -> list[Any]:
    return [*_inorder(node.left), node.value, *_inorder(node.right)] if node else []


def _preorder(node: Node | None) -> list[Any]:
    return [node.value, *_preorder(node.left), *_preorder(node.right)] if node else []


EXERCISES = (
    PredictTrace(
        name="most-open-calls",
        level="warm-up",
        task="""What is the largest number of calls that are open at the same time during
            `split(12)`? Count the first call too.""",
        code="""
            def split(n):
                if n <= 1:
                    return 1
                return split(n // 3) + split(n // 2)
        """,
        call="split(12)",
        ask="depth",
        starter="split_depth = ...",
        hints=(
            "Draw the call tree. The open calls always lie on one path down from the top.",
            "The longest path takes `n // 2` each time. Count the calls on that path.",
        ),
    ),
    OrderLines(
        name="order-count-odd",
        level="warm-up",
        task="""Build `count_odd(numbers, count)`, which counts the odd numbers in a list. The
            accumulator `count` says how many have been found so far. For example,
            `count_odd([3, 4, 7], 0)` is `2`.""",
        starter="def count_odd(numbers, count):\n    ...",
        lines=(
            "count = count + 1",
            "if numbers == []:",
            "if numbers[0] % 2 == 1:",
            "return count",
            "return count_odd(numbers[1:], count)",
        ),
        distractors=(
            "count = 0",
            "return 0",
        ),
        oracle=lambda numbers, count: count + sum(number % 2 for number in numbers),
        inputs=[
            (numbers, count)
            for numbers in ([], [1], [2], [3, 4], [0, 5], [3, 4, 7], [-3, 9, 10**12 + 1])
            for count in (0, 2)
        ],
        random_input=lambda random: (random.choices(range(-9, 30), k=random.randint(5, 12)), 0),
        random_count=4,
        precondition=lambda numbers, count: all(isinstance(each, int) for each in numbers),
        pitfalls={
            "Every call returns 0, so the count is lost. The base case must return the "
            "accumulator.": lambda numbers, count: 0,
        },
        hints=(
            "When the list is empty, the accumulator holds the answer.",
            "Change `count` before the call. The call is made for odd and even numbers.",
        ),
    ),
    WriteFunction(
        name="binary-value",
        level="warm-up",
        task="""To read a binary number from the left, start with the value 0. For each digit,
            double the value and add `int(digit)`. So `"110"` gives 1, then 3, then 6. Write
            `binary_value(digits, value)`, where the accumulator `value` is the value so far. For
            example, `binary_value("110", 0)` is `6`, and `binary_value("0", 3)` is `6` too.""",
        starter="def binary_value(digits, value):\n    ...",
        oracle=_binary_value,
        inputs=[(digits, value) for digits in all_strings("01", 3) for value in (0, 1, 5)],
        random_input=lambda random: ("".join(random.choices("01", k=random.randint(5, 70))), 0),
        random_count=4,
        precondition=lambda digits, value: set(digits) <= set("01") and value >= 0,
        pitfalls={
            "The base case returns 0, so the work is lost. Return the accumulator.": (
                lambda digits, value: 0
            ),
            "The digits are read from the right. Take `digits[0]` first.": (
                lambda digits, value: _binary_value(digits[::-1], value)
            ),
        },
        hints=(
            "When no digits are left, the accumulator is the answer.",
            "`int(digits[0])` is the first digit. Pass on `digits[1:]` and the new value.",
        ),
    ),
    WriteFunction(
        name="collatz-loop",
        level="warm-up",
        task="""This function counts the steps from `n` down to 1. An even number is halved, and an
            odd number becomes `3 * n + 1`.

            ```python
            def steps_from(n, steps=0):
                if n == 1:
                    return steps
                if n % 2 == 0:
                    return steps_from(n // 2, steps + 1)
                return steps_from(3 * n + 1, steps + 1)
            ```

            Write `collatz_steps(n)`, which does the same with a loop and no recursion. For
            example, `collatz_steps(6)` is `8`.""",
        starter="def collatz_steps(n):\n    ...",
        oracle=_collatz_steps,
        inputs=[*range(1, 11), 27, 2**60 + 2],
        random_input=lambda random: random.randint(30, 1_000),
        random_count=4,
        precondition=lambda n: n >= 1,
        recursive=False,
        forbidden=("recursion",),
        pitfalls={
            "This counts one step too many. The accumulator starts at 0.": (
                lambda n: _collatz_steps(n, 1)
            ),
        },
        hints=(
            "Start with `steps = 0`. The loop runs while the base case is *not* reached.",
            "In the loop, give `n` and `steps` the values that the tail call would pass.",
        ),
    ),
    FixBug(
        name="fix-fib-loop",
        task="""The Fibonacci numbers are 0, 1, 1, 2, 3, 5, and so on: each is the sum of the two
            before it. `loop_fib(n)` should return the one at index `n`, so `loop_fib(6)` is `8`.
            Its loop was made from the tail call `fib(n - 1, following, current + following)`.
            Find the bug and fix it, with no recursion.""",
        starter="""
            def loop_fib(n):
                current, following = 0, 1
                while n > 0:
                    n = n - 1
                    current = following
                    following = current + following
                return current
        """,
        oracle=_fibonacci,
        inputs=range(9),
        random_input=lambda random: random.randint(10, 100),
        random_count=4,
        precondition=lambda n: n >= 0,
        recursive=False,
        forbidden=("recursion",),
        pitfalls={
            "The second assignment uses a value that the first has already changed. Assign both "
            "variables in one statement.": lambda n: 2 ** (n - 1) if n else 0,
        },
        hints=(
            "A call computes all its arguments from the old values. Does the loop do that?",
            "`a, b = x, y` computes both `x` and `y` before it changes `a` or `b`.",
        ),
    ),
    PredictTrace(
        name="pop-order",
        level="warm-up",
        task="""What does `pop_all(5)` print? Keep the stack on paper. Give the numbers in order,
            as a list.""",
        code="""
            def pop_all(n):
                stack = [n]
                while stack:
                    n = stack.pop()
                    print(n)
                    if n > 2:
                        stack.append(n - 1)
                        stack.append(n - 3)
        """,
        call="pop_all(5)",
        ask="printed",
        starter="pop_all_prints = ...",
        hints=(
            "After the first round of the loop, the stack is `[4, 2]`.",
            "`pop` takes the item at the right end, which was pushed last.",
        ),
    ),
    WriteFunction(
        name="nested-total",
        task="""A *nested list* holds numbers and other nested lists. Write `nested_total(nested)`,
            which adds up all its numbers, with a stack and no recursion. For example,
            `nested_total([1, [[2], 3], []])` is `6`. You can test an item with
            `isinstance(item, list)`.""",
        starter="def nested_total(nested):\n    ...",
        oracle=_nested_total,
        inputs=[*SMALL_NESTINGS, [[[[[[[4]]]]], 1]]],
        random_input=random_nesting,
        random_count=8,
        recursive=False,
        forbidden=("recursion",),
        pitfalls={
            "The numbers in the inner lists are never added. Push each inner list on the stack.": (
                _sum_of_numbers
            ),
            "Only two levels are read. Lists can be nested to any depth, so use a stack.": (
                lambda nested: _sum_of_numbers(opened_once(nested))
            ),
            "This counts the numbers. The task asks for their sum.": (
                lambda nested: len(flat_numbers(nested))
            ),
        },
        hints=(
            "Start with `stack = [nested]` and a total of 0. Loop while the stack is not empty.",
            "Pop one item. If it is a number, add it. If it is a list, push each of its items.",
        ),
    ),
    WriteFunction(
        name="search-by-loop",
        task="""Both recursive calls of binary search are tail calls. Write
            `loop_search(items, target)` with a loop and no recursion. It returns the index of
            `target` in a sorted list of different numbers, or `None` if `target` is not there. For
            example, `loop_search([2, 5, 8], 8)` is `2`. The work must be O(log *n*).""",
        starter="def loop_search(items, target):\n    ...",
        oracle=_search,
        inputs=[
            *((list(range(0, 2 * n, 2)), target) for n in range(5) for target in range(-1, 2 * n)),
            *(([-7, -4, -2, 1, 3], target) for target in (-7, -4, 2, -1)),
            ([-(10**30), 0.25, 0.5, 10**30], 0.25),
            *(_random_search(Random(n), n) for n in range(8, 17)),
        ],
        random_input=lambda random: _random_search(random, random.randint(400, 500)),
        random_count=4,
        precondition=lambda items, target: items == sorted(set(items)),
        recursive=False,
        forbidden=("recursion", "index", "bisect.bisect", "bisect.bisect_left"),
        growth="log n",
        speed_advice="Look at the middle, and keep only one half.",
        pitfalls={
            "The loop stops while one item is still left to check. Continue while `low <= high`.": (
                lambda items, target: _search(items, target, smallest_part=2)
            ),
        },
        hints=(
            "The parameters `low` and `high` become variables. They start at the two ends.",
            "The base case was `low > high`, so the loop runs while `low <= high`.",
            "Each tail call changed only one argument. Change that variable in the same way.",
        ),
    ),
    WriteFunction(
        name="reverse-by-loop",
        task="""Write `loop_reverse(link)`, which reverses a linked list by turning its arrows, and
            returns the new first link. Use a loop, with no recursion and no new `Link`. For
            example, `loop_reverse(Link(1, Link(2)))` is `Link(2, Link(1))`.""",
        starter="def loop_reverse(link):\n    ...",
        oracle=_reversed_copy,
        inputs=map(linked_list, SMALL_LISTS),
        random_input=random_linked_list,
        random_count=4,
        recursive=False,
        forbidden=("recursion", "Link"),
        pitfalls={
            "Only the first link is left. Save `link.next` in a variable before you change it.": (
                lambda link: link and Link(link.value)
            ),
            "At the end of the loop, `link` is `None`. Return the finished part.": lambda link: (
                None
            ),
        },
        hints=(
            "Keep the finished part in an accumulator `done`, which starts as `None`.",
            "In each round, save the rest of the list, and then make `link` point to `done`.",
            "The tail call would be `reverse_links(rest, link)`. Assign those two values to `link` "
            "and `done`.",
        ),
    ),
    WriteFunction(
        name="inorder-by-loop",
        level="challenge",
        task="""Write `loop_inorder(root)`, which returns the values of a binary tree in inorder:
            the left subtree, then the node, then the right subtree. Use a stack and no recursion.
            For example, `loop_inorder(Node(5, Node(9), Node(1)))` is `[9, 5, 1]`.""",
        starter="def loop_inorder(root):\n    ...",
        oracle=_inorder,
        inputs=[
            *small_trees(4),
            *unusual_trees(),
            Node(5, Node(9), Node(1)),
            Node(2, None, Node(3, Node(2))),
            Node("A", Node("A", None, Node("")), Node("B")),
        ],
        random_input=random_tree,
        random_count=6,
        recursive=False,
        forbidden=("recursion",),
        pitfalls={
            "This is preorder. A node must wait until its left subtree has been listed.": _preorder,
            "The values are sorted. Inorder gives sorted values only in a search tree.": (
                lambda root: sorted(_inorder(root))
            ),
            "The order is reversed. Push last what must be done first.": (
                lambda root: _inorder(root)[::-1]
            ),
            "This goes level by level. Take the newest item from the stack, with `pop()`.": (
                lambda root: [node.value for node in nodes_by_level(root)]
            ),
        },
        hints=(
            "Start from `postorder_by_loop`, with its two kinds of job.",
            "A visit must lead to three jobs: visit the left, list the node, visit the right.",
            "The job that is pushed last is done first. So push the three jobs in reverse order.",
        ),
    ),
)


def _pivot_comparisons(digits: str) -> int:
    """Return how many items quicksort compares with a pivot, for the list written in `digits`."""
    parts = [digits.split()]
    for part in parts:
        if len(part) > 1:
            parts += [[x for x in part if x < part[0]], [x for x in part if x > part[0]]]
    return sum(len(part) - 1 for part in parts if part)


def _right_first(values: Iterable[int]) -> list[int]:
    """Return the search tree of `values` as each node, its right subtree and then its left."""
    visited, stack = [], [search_tree(values)]
    while stack:
        if node := stack.pop():
            visited.append(node.value)
            stack += [node.left, node.right]
    return visited


_FULL_TREE = (4, 2, 6, 1, 3, 5, 7)
_ORDERS = {
    "`4 2 6 1 3 5 7`": "Every pivot splits its list exactly in half. This is the best case, with "
    "10 items compared.",
    "`3 7 1 5 2 6 4`": "It looks the least sorted, but its pivots split their lists quite well.",
    "`1 2 3 4 5 6 7`": "Every pivot is the smallest of its list, so each call removes just one "
    "item. That makes 6 + 5 + 4 + 3 + 2 + 1 = 21 items compared.",
}

QUIZZES = (
    Quiz(
        "open-calls-by-halves",
        "`by_halves` makes 2,047 calls to add up 1,024 items. What is the largest number of calls "
        "that are open at the same time?",
        options={
            2: "A call makes two calls, but each of those makes more calls before it returns.",
            11: "One call of each size is open: 1,024, 512, 256, and so on down to 1.",
            1024: "That is the number of base cases. Each returns before the next one starts.",
            2047: "The calls for the left half have all returned before the right half starts.",
        },
        key=lambda calls: calls == (1024).bit_length(),
    ),
    Quiz(
        "which-is-a-tail-call",
        "In which of these lines is the call of `f` a tail call?",
        options={
            "`return 1 + f(n - 1)`": "The call is written last, but the caller must still add 1.",
            "`return f(n - 1, total + n)`": "The addition happens before the call. The caller "
            "returns the call's result unchanged.",
            "`return max(n, f(n - 1))`": "The caller must still pass the result to `max`.",
            "`return f(n - 1) == 0`": "The caller must still compare the result with 0.",
        },
        key="`return f(n - 1, total + n)`",
    ),
    Quiz(
        "deep-tail-call",
        "`sum_onto` makes only tail calls. What happens in Python when we run "
        "`sum_onto(100_000, 0)`?",
        options={
            "It returns the sum, because no call needs to wait": "That happens in some languages. "
            "Python keeps every call open until it returns.",
            "It returns the sum, but very slowly": "Speed is not the problem. Think of the call "
            "stack.",
            "It goes too deep, as `sum_to` does": "Python treats a tail call like any other call, "
            "so each one needs a frame.",
        },
        key="It goes too deep, as `sum_to` does",
    ),
    Quiz(
        "hardest-for-quicksort",
        "On which of these lists does `quicksort` compare the most items with a pivot?",
        options=_ORDERS,
        key=lambda digits: (
            digits == max((order.strip("`") for order in _ORDERS), key=_pivot_comparisons)
        ),
    ),
    Quiz(
        "order-from-a-stack",
        "Suppose that we swap the two lines that push, so that `node.left` is pushed first. In "
        "what order does the loop list this tree?",
        picture=lambda: pictures.objects({"root": search_tree(_FULL_TREE)}),
        options={
            "`4 2 1 3 6 5 7`": "The left subtree is pushed first, so it is not popped first.",
            "`4 2 6 1 3 5 7`": "That would be right if the loop took the oldest item. `pop` takes "
            "the newest.",
            "`4 6 7 5 2 3 1`": "Each node is followed by all of its right subtree, and then by "
            "its left.",
            "`4 6 2 7 5 3 1`": "The children of 6 are pushed on top of 2, so they are popped "
            "before it.",
        },
        key=lambda order: list(map(int, order.split())) == _right_first(_FULL_TREE),
    ),
    Quiz(
        "loop-or-recursion",
        "In Python, which of these jobs needs a loop, because plain recursion would go too deep?",
        options={
            "Merge sort on a million items": "Each call halves its list, so the depth is about 20.",
            "Adding up a linked list of a million values": "There is one open call for each link. "
            "A loop with an accumulator needs only one frame.",
            "Finding the size of a folder that holds a million files": "The depth is the number of "
            "folders inside each other, and that is usually small.",
        },
        key="Adding up a linked list of a million values",
    ),
)

LESSON = Lesson(15, EXERCISES, QUIZZES)
