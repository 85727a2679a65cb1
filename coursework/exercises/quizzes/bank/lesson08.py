"""Ranking and unranking."""

from fractions import Fraction
from itertools import pairwise

from coursework import trees, tuples
from coursework.exercises.quizzes.definition import Quiz

_PAIRS = 40


def _places_flipped() -> list[int]:
    return [
        place + 1
        for before, after in pairwise(tuples.BinaryGrayCode(3))
        for place in range(3)
        if before[place] != after[place]
    ]


def _is_about_the_calls_made(option: str) -> bool:
    """One call for each character, up to the last "(", and one more for the base case."""
    bits = trees.NestedParentheses(_PAIRS).unrank(10**21)
    calls = trees.parentheses(bits, "A").rindex("(") + 2
    estimate = int(option.removeprefix("About ").replace(",", ""))
    return estimate / 2 < calls < estimate * 2


def _chance_of_growing(tree: trees.Tree, node: int = 1) -> Fraction:
    """Each node picks one size for its left subtree, out of as many as it heads nodes."""
    if node == 0:
        return Fraction(1)
    left, right = tree.left[node - 1], tree.right[node - 1]
    return _chance_of_growing(tree, left) * _chance_of_growing(tree, right) / _size(tree, node)


def _size(tree: trees.Tree, node: int) -> int:
    if node == 0:
        return 0
    return 1 + _size(tree, tree.left[node - 1]) + _size(tree, tree.right[node - 1])


QUIZZES = [
    Quiz(
        "lock-rank",
        "Now go the other way, without looking at the grid. On the lock with radices 2, 4 and 3, "
        "what is the rank of the setting `121`?",
        key=lambda: tuples.MixedRadixTuples([2, 4, 3]).rank((1, 2, 1)),
        explanation="The last digit skips 1 block of 8, the middle one 2 blocks of 2, and the "
        "first 1 setting. So 13 come before it.",
        mistakes={
            13: "That many settings come before it. Ranks count from 1.",
            20: "That would be its rank if the last wheel turned fastest. Here the first one does.",
        },
    ),
    Quiz(
        "gray-flips",
        "Call the places 1, 2 and 3. Which places does `run_through([0, 0, 0], 3)` flip, in order?",
        key=_places_flipped,
        explanation="The flips for two bits are 1 2 1. They happen once before place 3 flips, and "
        "once after.",
        mistakes={
            "3 2 1 1 2 1 1": "That is the order in which the calls start. Each flips its bit only "
            "when its first recursive call has returned.",
            "1 2 3": "Each call makes two recursive calls. Eight tuples need seven flips.",
        },
    ),
    Quiz(
        "unranking-calls",
        f"How many calls of `nesting_at` find the string of {_PAIRS} pairs that has rank 10²¹?",
        options={
            "About 20": "That is roughly the number of digits in the rank. But each call writes "
            "only one character.",
            "About 80": "Each call writes one character, and there are 80 to write. The size of "
            "the rank hardly matters.",
            "About 1,600": "That is 40 × 40, which is nearer the number of answers that `endings` "
            "remembers. `nesting_at` never branches.",
            "About 1,000,000,000": "No string is visited on the way. One subtraction skips a whole "
            "block, however large.",
        },
        key=_is_about_the_calls_made,
    ),
    Quiz(
        "fair-trees",
        "There are five trees with three nodes. What is the chance that `grown(3, random)` gives "
        "the one whose root has two children?",
        options={
            Fraction(1, 6): "That is the chance of each of the other four, which share two sizes "
            "of left subtree between them.",
            Fraction(1, 5): "That would be fair. But it is the sizes of the left subtree that are "
            "equally likely, not the trees.",
            Fraction(1, 3): "The left subtree gets 0, 1 or 2 nodes. One time in three it gets 1, "
            "and only this tree has that.",
            Fraction(1, 2): "The left subtree has three possible sizes, not two.",
        },
        key=lambda chance: chance == _chance_of_growing(trees.Tree([2, 0, 0], [3, 0, 0])),
    ),
]
