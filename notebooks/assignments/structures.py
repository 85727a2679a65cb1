"""The questions of the structures assignment. Each oracle works by loops, so none would pass."""

from itertools import (
    chain,
    combinations_with_replacement,
    pairwise,
    permutations,
    product,
    zip_longest,
)
from random import Random

from coursework.classroom import Question
from coursework.exercises import FixBug, WriteFunction
from coursework.linked import Link, Node


def linked(values):
    link = None
    for value in reversed(list(values)):
        link = Link(value, link)
    return link


def values_of(link):
    while link is not None:
        yield link.value
        link = link.next


def interleave(first, second):
    pairs = zip_longest(values_of(first), values_of(second))
    return linked(value for pair in pairs for value in pair if value is not None)


INTERLEAVE = WriteFunction(
    name="interleave",
    task="""Write `interleave(first, second)`, which returns one linked list that takes its values
        from two linked lists in turn, starting with `first`. When either runs out, the rest of the
        other follows. `interleave(Link(1), Link(7, Link(8)))` is `Link(1, Link(7, Link(8)))`. You
        may make new links, or reuse the old ones.""",
    starter="def interleave(first, second):\n    ...",
    oracle=interleave,
    inputs=[
        *(
            (linked([5, 0, 9, 5][:one]), linked([2, 7, 0, 1][:other]))
            for one, other in sorted(product(range(5), repeat=2), key=sum)
        ),
        (linked(["b", ""]), linked([2.5, -(10**12), "a"])),
    ],
    random_input=lambda random: tuple(
        linked(random.choices(range(-3, 10), k=random.randint(3, 9))) for _ in range(2)
    ),
    random_count=4,
    pitfalls={
        "It stops when the shorter list runs out, and loses the rest of the other.": (
            lambda first, second: linked(
                chain.from_iterable(zip(values_of(first), values_of(second), strict=False))
            )
        ),
    },
    hints=(
        "If one list is empty, what is the answer?",
        "After the first value, whose turn is it? The two lists can swap roles.",
    ),
)


def search_tree(values):
    """The tree that comes of inserting these different values in turn."""
    above_root = Node(float("inf"))
    for value in values:
        node, side = above_root, "left"
        while getattr(node, side) is not None:
            node = getattr(node, side)
            side = "left" if value < node.value else "right"
        setattr(node, side, Node(value))
    return above_root.left


def paths_in(tree):
    """Every node in preorder, with the sum of the values down to it and the turns on the way."""
    waiting = [(tree, 0, "")]
    while waiting:
        node, total, turns = waiting.pop()
        if node is not None:
            total += node.value
            yield node, total, turns
            waiting += [(node.right, total, turns + "R"), (node.left, total, turns + "L")]


def preorder(tree):
    return [node.value for node, _, _ in paths_in(tree)]


def is_search_tree(tree):
    values = preorder(tree)
    return len(set(values)) == len(values) and repr(search_tree(values)) == repr(tree)


def random_trim(random):
    tree = search_tree(random.sample(range(-5, 25), random.randint(7, 12)))
    return (tree, *sorted(random.choices(range(-5, 25), k=2)))


FIX_TRIM = FixBug(
    name="fix-trim",
    task="""`trim(node, low, high)` should remove from a search tree every value that is below `low`
        or above `high`, and return the root of what is left. A node that stays must stay below all
        those of its ancestors that stay. `low` is at most `high`. `trim(Node(1, None, Node(2)), 2,
        5)` is `Node(2)`. There are two bugs: find and fix both.""",
    starter="""
        def trim(node, low, high):
            if node is None:
                return None
            if node.value < low:
                return node.right
            if node.value > high:
                return trim(node.left, low, high)
            node.left = trim(node.left, low, high)
            trim(node.right, low, high)
            return node
    """,
    oracle=lambda node, low, high: search_tree(v for v in preorder(node) if low <= v <= high),
    inputs=[
        *(
            (search_tree(values), low, high)
            for size in range(4)
            for values in permutations((0, -3, 4)[:size])
            for low, high in combinations_with_replacement((-3, 0, 4), 2)
        ),
        *(
            (search_tree(root + step for step in (0, -2, 2, -3, -1, 1, 3)), low, high)
            for root in (0, 7, -7)
            for low, high in combinations_with_replacement(range(root - 3, root + 4), 2)
        ),
        (search_tree([0.5, 0.25, 0.75]), 0.3, 0.8),
        (search_tree([10**12, -(10**12), 10**20]), -(10**15), 10**15),
    ],
    random_input=random_trim,
    random_count=16,
    precondition=lambda node, low, high: low <= high and is_search_tree(node),
    hints=(
        "If a node is too small, could anything in its right subtree be out of range too?",
        "A trimmed subtree may have a new root. Who is told?",
    ),
)


def random_tree(random):
    tree = search_tree(random.sample(range(50), random.randint(7, 12)))
    for node, _, _ in list(paths_in(tree)):
        node.value = random.randint(0, 60)
    return (tree,)


def toll_path(tolls):
    left, right = tolls

    def best(tree):
        return max(
            total - left * turns.count("L") - right * turns.count("R")
            for node, total, turns in paths_in(tree)
            if node.left is None and node.right is None
        )

    def by_larger_child(node):
        total = node.value
        while steps := [(to, toll) for to, toll in [(node.left, left), (node.right, right)] if to]:
            node, toll = max(steps, key=lambda step: step[0].value - step[1])
            total += node.value - toll
        return total

    def ending_at_any_gap(tree):
        return max(
            total - left * turns.count("L") - right * turns.count("R")
            for node, total, turns in paths_in(tree)
            if node.left is None or node.right is None
        )

    def ending_at_first_gap(tree):
        gaps = [each for each in paths_in(tree) if each[0].left is None or each[0].right is None]
        return max(
            total - left * turns.count("L") - right * turns.count("R")
            for _, total, turns in gaps
            if sum(turns.startswith(above) for _, _, above in gaps) == 1
        )

    trees = [
        Node(0),
        Node(3),
        Node(1, Node(0)),
        Node(1, None, Node(0)),
        *(Node(2, Node(a), Node(b)) for a, b in [(0, 0), (90, 0), (0, 90), (1, 0), (0, 1)]),
        # The larger child is the worse choice: by one, once the tolls are paid, or further down.
        Node(2, Node(left + 1), Node(right)),
        Node(2, Node(left), Node(right + 1)),
        Node(0, Node(50), Node(0, Node(200))),
        Node(0, Node(0, None, Node(200)), Node(50)),
        Node(0, Node(10**20), Node(10**20 + 99)),
    ]
    return WriteFunction(
        name="toll-path",
        task=f"""You walk down a binary tree from its root to a leaf, and collect the value of every
            node on the way. Each step to a left child **costs {left}**, and each step to a right
            child **costs {right}**. You may not stop before a leaf. Write `toll_path(node)`, the
            most that you can end with, which may be negative. The tree is not empty, and no value
            is negative. `toll_path(Node(50, Node(4)))` is `{best(Node(50, Node(4)))}`.""",
        starter="def toll_path(node):\n    ...",
        oracle=best,
        inputs=[(tree,) for tree in trees],
        random_input=random_tree,
        random_count=6,
        precondition=lambda node: node is not None and min(preorder(node)) >= 0,
        pitfalls={
            "The child that looks better now may lead to less further down.": by_larger_child,
            "It lets the walk end at a node with one child, which is no leaf.": ending_at_any_gap,
            "It stops at a node with one child, but the walk must go on.": ending_at_first_gap,
        },
        hints=("A node with one child is not a leaf, and leaves you no choice.",),
    )


def with_run(random, size):
    """A sorted list, of which the target takes up from a third to a half."""
    target, copies = random.randint(-20, 20), random.randint(size // 3, size // 2)
    others = [target + random.choice([-1, 1]) * random.randint(1, 9) for _ in range(size - copies)]
    return sorted(others + [target] * copies), target


OCCURRENCES = WriteFunction(
    name="occurrences",
    task="""Write `occurrences(items, target)`, which returns how many times `target` is in a sorted
        list of whole numbers. `occurrences([1, 4, 4, 4, 9], 4)` is `3`. The work must be
        O(log *n*), even if much of the list is the target. Do not use `count`, `index` or the
        `bisect` module.""",
    starter="def occurrences(items, target):\n    ...",
    oracle=lambda items, target: items.count(target),
    inputs=[
        *(
            (list(items), target)
            for size in range(4)
            for items in combinations_with_replacement((0, 2), size)
            for target in range(-1, 4)
        ),
        *(([1, 2, 3, 3, 4, 6, 7], target) for target in range(9)),
        ([-(10**20), -(10**20), 10**12], -(10**20)),
        ([-5, 10**20, 10**20, 10**20 + 1], 10**20),
        *(with_run(Random(size), size) for size in range(8, 25)),
    ],
    random_input=lambda random: with_run(random, random.randint(400, 600)),
    random_count=4,
    precondition=lambda items, target: items == sorted(items),
    forbidden=("count", "index", "bisect", "bisect_left", "bisect_right"),
    growth="log n",
    speed_advice="Do not visit every copy. Search for where the copies start, and where they end.",
    hints=(
        "Let a helper find the first index whose item is at least a given number.",
        "Two such searches give you both ends of the run.",
    ),
)


def best_stretch(changes):
    best = ending_here = changes[0]
    for change in changes[1:]:
        ending_here = max(ending_here, 0) + change
        best = max(best, ending_here)
    return best


def random_changes(random, size):
    return (random.choices(range(-20, 21), k=size),)


BEST_STRETCH = WriteFunction(
    name="best-stretch",
    task="""A *stretch* of a list is one or more items that stand next to each other. Write
        `best_stretch(changes)`, the largest sum of any stretch of a list that is not empty.
        `best_stretch([2, -5, 4, -1, 3, -2])` is `6`, from 4, -1 and 3. The work must be
        O(*n* log *n*), so you cannot try every stretch.""",
    starter="def best_stretch(changes):\n    ...",
    oracle=best_stretch,
    inputs=[
        *((list(each),) for size in (1, 2, 3) for each in product((-2, 0, 3), repeat=size)),
        ([-3, -1, -2],),
        ([-3 * 10**20, -(10**20), -2 * 10**20],),
        ([10**20, -1, 10**20],),
        *(random_changes(Random(size), size) for size in range(4, 17)),
    ],
    random_input=lambda random: random_changes(random, random.randint(260, 300)),
    random_count=3,
    precondition=bool,
    pitfalls={
        "It counts the empty stretch, as 0. A stretch has at least one item.": (
            lambda changes: max(0, best_stretch(changes))
        ),
    },
    growth="n log n",
    speed_advice="Solve each half, and then find the best stretch that crosses the middle.",
    hints=(
        "The best stretch is in the left half, is in the right half, or crosses the middle.",
        "One that crosses is the best ending of the left half, and the best start of the right.",
    ),
)


def join_piles(rates):
    left, right, fee = rates

    def cheapest(piles):
        costs = {(at, at + 1): 0 for at in range(len(piles))}
        for size in range(2, len(piles) + 1):
            for start in range(len(piles) - size + 1):
                end = start + size
                costs[start, end] = fee + min(
                    (costs[start, cut] + left * sum(piles[start:cut]))
                    + (costs[cut, end] + right * sum(piles[cut:end]))
                    for cut in range(start + 1, end)
                )
        return costs[0, len(piles)]

    def cheapest_join_first(piles):
        piles, total = list(piles), 0
        while costs := [left * a + right * b + fee for a, b in pairwise(piles)]:
            at = costs.index(min(costs))
            piles[at : at + 2] = [piles[at] + piles[at + 1]]
            total += costs[at]
        return total

    large = [(6, 4, 4, 6), (1, 2, 90, 3), (3, 90, 2, 1, 7), (10**20, 10**20, 1)]
    small = [each for size in (1, 2, 3) for each in product((1, 9), repeat=size)]
    return WriteFunction(
        name="join-piles",
        task=f"""Piles of stones stand in a row, and must be joined into one, two neighbours at a
            time. A join costs **{left} for each stone in the left pile**, plus **{right} for each
            stone in the right pile**, plus **a fee of {fee}**. Write `join_piles(piles)`, the least
            total cost. `piles` is a tuple of 1 to 12 positive sizes, so you must remember answers.
            `join_piles((5,))` is `0`, and `join_piles((1, 2))` is `{cheapest((1, 2))}`.""",
        starter="def join_piles(piles):\n    ...",
        oracle=cheapest,
        inputs=[(each,) for each in [*small, *large]],
        random_input=lambda random: (tuple(random.choices(range(1, 40), k=12)),),
        random_count=2,
        precondition=lambda piles: len(piles) > 0 and min(piles) > 0,
        pitfalls={
            "Making the cheapest join first can make the later joins dearer.": cheapest_join_first,
        },
        speed_advice="The same runs of piles come up again and again. Remember their costs.",
        hints=(
            "Think of the last join. It joins some first piles, by then one, to all the rest.",
            "Try every place for that cut. Slices of a tuple can be the keys of a memo.",
        ),
    )


RATES = [(*pair, fee) for pair in permutations(range(2, 10), 2) for fee in range(2, 22)]

QUESTIONS = [
    Question(INTERLEAVE, points=3),
    Question(FIX_TRIM, points=3),
    Question(toll_path, points=3, variants=permutations(range(2, 40), 2)),
    Question(OCCURRENCES, points=3),
    Question(BEST_STRETCH, points=4),
    Question(join_piles, points=4, variants=RATES),
]
