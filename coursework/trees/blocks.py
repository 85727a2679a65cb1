"""Trees for a `for` loop, a block at a time, with no line of Python for each tree.

A block is all the trees that differ only in how nodes 1 to m (the head) adopt the roots of the
forest that the later nodes make. Two blocks with as many roots are the same but for the roots'
numbers. So one pattern is kept for each kind of block, as a column of bytes for each right link;
`bytes.translate` renumbers it, and `zip` turns the columns into tuples.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product, repeat
from operator import itemgetter

from coursework.trees.algorithm_b import algorithm_b
from coursework.trees.ballots import ways_table
from coursework.trees.tree import Pair, Tree

WORTH_PATTERNS = 2_000  # fewer trees come sooner one by one
LARGEST_BYTE = 255
LONGEST_HEAD = 7
LONGEST_BLOCK = 30_000


@dataclass
class Pattern:
    """A block whose roots are single nodes, numbered straight after the head."""

    leaves: bytes  # for each tree, a binary digit for each head node: 1 if it adopts no root
    rights: list[bytes]

    @cached_property
    def pick_lefts(self) -> "itemgetter[tuple[int, ...]]":
        """Each tree's left links, from a list of all that the head can have."""
        return itemgetter(*self.leaves)


Patterns = dict[tuple[int, int], Pattern]


def pair_blocks(tree: Tree, wanted: int) -> Iterator[Iterable[Pair]]:
    """The links of all trees from `tree` on, in blocks that suit reading `wanted` of them."""
    n = tree.size
    left, right = [0, *tree.left], [0, *tree.right]
    if wanted < WORTH_PATTERNS or n > LARGEST_BYTE:
        yield _one_by_one(left, right, n)
        return
    # Longer heads mean fewer blocks but larger patterns. The square root balances the two.
    longest_head = min((wanted.bit_length() + 6) // 4, LONGEST_HEAD)
    ways = ways_table(n)
    patterns: Patterns = {}
    node = 1
    while node:
        head = min(node - 1, longest_head)
        if ways[head][len(_roots(right, head))] > LONGEST_BLOCK:
            head -= 1  # then there is one root, since the head is a leftward chain
        yield _pairs(left, right, head, patterns)
        node = _leave_block(left, right, head)


def _one_by_one(left: list[int], right: list[int], n: int) -> Iterator[Pair]:
    yield tuple(left[1:]), tuple(right[1:])
    while algorithm_b(left, right, n):
        yield tuple(left[1:]), tuple(right[1:])


def _pairs(left: list[int], right: list[int], head: int, patterns: Patterns) -> Iterable[Pair]:
    """The block that starts at this tree."""
    if head == 0:
        return [(tuple(left[1:]), tuple(right[1:]))]
    pattern, columns = _block(right, head, patterns)
    choices = [(child, 0) for child in left[1 : head + 1]]
    lefts = list(product(*choices, *zip(left[head + 1 :])))
    rights = [columns.get(node) or repeat(right[node]) for node in range(1, len(right))]
    return zip(pattern.pick_lefts(lefts), zip(*rights, strict=False), strict=False)


def _roots(right: list[int], head: int) -> list[int]:
    roots = [head + 1]
    while right[roots[-1]]:
        roots.append(right[roots[-1]])
    return roots


def _leave_block(left: list[int], right: list[int], head: int) -> int:
    """Step from a block's first tree to the next block's: in its last, no head node adopts."""
    left[1 : head + 1] = [0] * head
    return algorithm_b(left, right, len(left) - 1)


def _block(right: list[int], head: int, patterns: Patterns) -> tuple[Pattern, dict[int, bytes]]:
    """The pattern of the block that starts at this tree, and the right links that vary in it."""
    roots = _roots(right, head)
    kind = (head, len(roots))
    if kind not in patterns:
        patterns[kind] = _pattern(head, len(roots), patterns)
    pattern = patterns[kind]
    nodes = [*range(1, head + 1), *roots]
    renumbering = bytes([0, *nodes]).ljust(256)
    columns = [column.translate(renumbering) for column in pattern.rights]
    return pattern, dict(zip(nodes, columns, strict=True))


def _pattern(head: int, roots: int, patterns: Patterns) -> Pattern:
    """Join the smaller blocks in which the head's last node adopts all the roots, then fewer."""
    left = [0, *range(2, head + 2), *[0] * roots]
    right = [0, *[0] * head, *range(head + 2, head + roots + 1), 0]
    if head == 0:
        return Pattern(bytes(1), [bytes([link]) for link in right[1:]])
    leaves, rights = b"", [b""] * (head + roots)
    for _ in range(roots + 1):
        part, columns = _block(right, head - 1, patterns)
        one_more_digit = bytes(range(left[head] == 0, 256, 2)).ljust(256)
        leaves += part.leaves.translate(one_more_digit)
        for node in range(1, head + roots + 1):
            rights[node - 1] += columns.get(node) or bytes([right[node]]) * len(part.leaves)
        _leave_block(left, right, head - 1)
    return Pattern(leaves, rights)
