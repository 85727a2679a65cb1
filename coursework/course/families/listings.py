"""Families of questions on listing and ranking trees and tuples, and on the century puzzle."""

from random import Random

from coursework import trees
from coursework.course.families.languages import bracketings
from coursework.course.families.programs import choice, family
from coursework.exercises import Quiz
from coursework.expressions import Expression, Operation, parse
from coursework.trees import catalan
from coursework.tuples import BinaryGrayCode, MixedRadixTuples

CATALAN = "The Catalan numbers, from C(0), are 1, 1, 2, 5, 14, 42, 132."


def _neighbours(rank: int, count: int) -> list[int]:
    """Return the ranks near `rank` that lie between 1 and `count`."""
    return [other for other in (rank + 1, rank - 2, rank + 2, rank - 3) if 1 <= other <= count]


@family
def next_forest(random: Random) -> Quiz | None:
    listing = trees.BinaryTrees(random.randint(4, 5))
    rank = random.randrange(1, listing.number())
    tree = listing.unrank(rank)
    parent, child = next((node, first) for node, first in enumerate(tree.left, 1) if first)
    while tree.right[child - 1]:
        child = tree.right[child - 1]
    why = (
        f"Node {parent} is the first that has children. "
        f"Its last child, node {child}, moves to the right of node {parent}."
    )
    if parent > 1:
        why += " Then each skipped node, nearest first, takes the trees to its right as children."
    right, *wrong = (
        (f"`{trees.parentheses(listing.unrank(other))}`", why)
        for other in (rank + 1, *_neighbours(rank + 1, listing.number()))
    )
    question = f"Follow Algorithm B by hand. Which forest comes after `{trees.parentheses(tree)}`?"
    return choice(question, right, wrong, random, picture=lambda: trees.forest_picture(tree))


@family
def parentheses(random: Random) -> Quiz | None:
    tree = trees.random_tree(random.randint(4, 5), seed=random.getrandbits(32))
    why = "Write `(`, the left subtree, `)`, and then the right subtree."
    mistakes = {
        trees.transpose(tree): "That swaps left and right.",
        trees.conjugate(tree): "That is the answer, seen in a mirror.",
        trees.random_tree(tree.size, seed=random.getrandbits(32)): "That is another tree.",
    }
    wrong = [(f"`{trees.parentheses(one)}`", f"{how} {why}") for one, how in mistakes.items()]
    question = "Which parentheses stand for this binary tree?"
    right = f"`{trees.parentheses(tree)}`", why
    return choice(question, right, wrong, random, picture=lambda: trees.tree_picture(tree))


@family
def tree_count(random: Random) -> Quiz | None:
    n, side = random.randint(4, 7), random.choice(("left", "right"))
    k = random.randrange(n)
    near, far = catalan(k), catalan(n - 1 - k)
    why = f"The subtrees have sizes {k} and {n - 1 - k}, so there are {near} × {far} pairs."
    wrong = [
        (str(near + far), f"Each left subtree goes with each right one, so multiply. {why}"),
        (str(near * catalan(n - k)), f"The root is one of the {n} nodes. {why}"),
        (str(catalan(n)), f"That is all the trees of {n} nodes. {why}"),
    ]
    question = f"How many binary trees of {n} nodes have a {side} subtree of size {k}? {CATALAN}"
    return choice(question, (str(near * far), why), wrong, random)


def _odometer(random: Random) -> tuple[list[int], MixedRadixTuples, int, str]:
    """Return some radices, their tuples, a rank, and how its tuple spells that rank."""
    radices = [random.randint(2, 5) for _ in range(3)]
    tuples = MixedRadixTuples(radices)
    rank = random.randint(4, tuples.number())
    a, b, c = tuples.unrank(rank)
    sum_ = f"{a} + {b} × {radices[0]} + {c} × {radices[0] * radices[1]}"
    return radices, tuples, rank, f"`{(a, b, c)}` has {sum_} = {rank - 1} tuples before it."


ODOMETER = "The first place changes fastest, and ranks count from 1."


@family
def rank_of_tuple(random: Random) -> Quiz | None:
    radices, tuples, rank, why = _odometer(random)
    digits = tuples.unrank(rank)
    backwards = MixedRadixTuples(radices[::-1]).rank(digits[::-1])
    wrong = [
        (str(rank - 1), f"Ranks count from 1. {why}"),
        (str(backwards), f"That makes the last place change fastest. {why}"),
        (str(rank + radices[0]), why),
    ]
    question = f"With the radices `{radices}`, what is the rank of `{digits}`? {ODOMETER}"
    return choice(question, (str(rank), why), wrong, random)


@family
def tuple_of_rank(random: Random) -> Quiz | None:
    radices, tuples, rank, why = _odometer(random)
    others = _neighbours(rank, tuples.number())
    wrong = [(f"`{tuples.unrank(other)}`", f"That has rank {other}. {why}") for other in others]
    question = f"With the radices `{radices}`, which tuple has rank {rank}? {ODOMETER}"
    return choice(question, (f"`{tuples.unrank(rank)}`", why), wrong, random)


@family
def gray_code_of_rank(random: Random) -> Quiz | None:
    code = BinaryGrayCode(n := random.randint(3, 5))
    rank, half = random.randint(2, 2**n), 2 ** (n - 1)
    texts = [f"`{''.join(map(str, bits))}`" for bits in code]
    why = f"The first {half} strings are the code for {n - 1} bits, with a 0 at the end."
    if rank > half:
        why = (
            f"The last {half} strings are the code for {n - 1} bits backwards, with a 1 at the "
            f"end. So start with the string of rank {2**n + 1 - rank} in that code."
        )
    others = _neighbours(rank, 2**n)
    wrong = [(texts[other - 1], f"That has rank {other}. {why}") for other in others]
    question = (
        f"The Gray code for 2 bits is `00`, `10`, `11`, `01`. "
        f"Which string has rank {rank} in the code for {n} bits?"
    )
    return choice(question, (texts[rank - 1], why), wrong, random)


@family
def expression_count(random: Random) -> Quiz | None:
    n, operators = random.randint(3, 6), random.sample("+-*/", random.randint(2, 4))
    shapes, kinds = catalan(n - 1), len(operators)
    why = f"There are {shapes} shapes, each with {n - 1} operators: {shapes} × {kinds}^{n - 1}."
    wrong = [
        (f"{kinds ** (n - 1):,}", f"That is for one shape only. {why}"),
        (f"{shapes * kinds:,}", f"Each operator is chosen separately. {why}"),
        (f"{catalan(n) * kinds**n:,}", f"There is one operator fewer than there are digits. {why}"),
    ]
    question = (
        f"How many expression trees have the digits 1 to {n} in order, and operators from "
        f"`{' '.join(sorted(operators, key='+-*/'.index))}`? {CATALAN}"
    )
    return choice(question, (f"{shapes * kinds ** (n - 1):,}", why), wrong, random)


@family
def reachable_value(random: Random) -> Quiz | None:
    digits = random.sample(range(2, 8), 3)
    pairs = (first + second for first in "+*" for second in "+*")
    made = {parse(text).evaluate(): text for pair in pairs for text in bracketings(digits, pair)}
    value = random.choice(list(made))
    why = f"The values are {', '.join(map(str, sorted(made)))}."
    near = [int(one) + step for one in made for step in (-1, 1, 2) if one + step not in made]
    wrong = [(str(one), why) for one in random.sample(near, len(near))]
    row = " ".join(map(str, digits))
    question = f"Which value can `{row}` make, in this order, with `+`, `*` and brackets?"
    return choice(question, (str(value), f"It is `{parse(made[value])}`."), wrong, random)


def _pruned_node(tree: Expression) -> Operation | None:
    """Return a node of `tree` whose operator is of the same kind as its right child's."""
    for node in tree.nodes():
        match node:
            case Operation(right=Operation(symbol=below)) if (node.symbol in "+-") == (
                below in "+-"
            ):
                return node
    return None


@family
def pruning(random: Random) -> Quiz | None:
    texts = (
        random.choice(list(bracketings("1234", random.choices("+-*/", k=3)))) for _ in range(9)
    )
    nodes = {f"`{text[1:-1]}`": _pruned_node(parse(text)) for text in texts}
    kept = "No operator here is in the same family as its right child."
    wrong = [(text, kept) for text, node in nodes.items() if node is None]
    for text, node in nodes.items():
        if node is not None:
            why = f"In `{node}`, the operator and its right child are in the same family."
            question = (
                "`+` and `-` are one family, and `*` and `/` another. We prune a tree if a node "
                "and its right child are in the same family. Which of these do we prune?"
            )
            return choice(question, (text, why), wrong, random)
    return None
