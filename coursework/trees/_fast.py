"""Trees for a `for` loop, made a block at a time by built-in functions.

A block of trees is all that differ only in how nodes 1 to m (the head) adopt the roots of the
forest that the later nodes make. Two blocks with as many roots are the same but for the roots'
numbers. So one pattern is kept for each kind of block, as a column of bytes for each right link;
`bytes.translate` renumbers it, and `zip` turns the columns into tuples.

The items are those of the textbook steps in `trees.order`. Arrays are filled in `_fast_batches`,
which is apart because a loop must not wait for NumPy.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, compress, filterfalse, product, repeat, starmap
from operator import itemgetter

from coursework.trees.order import algorithm_b
from coursework.trees.tree import Pair, Tree

WORTH_PATTERNS = 2_000  # fewer trees come sooner one by one
MAX_BYTE = 255
MAX_HEAD = 7
MAX_BLOCK = 30_000
MAX_TABLE_ROWS = 16
MAX_WAYS = 2**31  # more rows than any block holds


@dataclass
class Pattern:
    """A block whose roots are single nodes, numbered straight after the head."""

    leaves: bytes  # for each tree, a binary digit for each head node: 1 if it adopts no root
    rights: list[bytes]

    @cached_property
    def pick_lefts(self) -> "itemgetter[tuple[int, ...]]":
        """Return a function that picks each tree's left links from a list of all possible ones."""
        return itemgetter(*self.leaves)


Patterns = dict[tuple[int, int], Pattern]


_unchecked = type.__call__.__get__(Tree)  # what calling Tree would do without its metaclass


def tree_blocks(tree: Tree, wanted: int) -> Iterator[Iterable[Tree]]:
    """Yield the blocks of `pair_blocks(tree, wanted)`, with each pair made into a `Tree`."""
    for pairs in pair_blocks(tree, wanted):
        yield starmap(_unchecked, zip(pairs))  # noqa: RUF058 (zip reuses its tuple; map is slower)


def ranked_blocks(
    tree: Tree, rank: int, wanted: int, record: Callable[[int], None]
) -> Iterator[Iterable[Pair]]:
    """Yield the blocks from `tree`, which has `rank`, and pass each pair's rank to `record`.

    Doing that in a generator would slow the loop by a fifth. Here `record` returns None, so
    `filterfalse` passes every rank on; and no rank is 0, so `compress` passes every pair.
    """
    ranks = filterfalse(record, range(rank, rank + wanted))
    return (compress(pairs, ranks) for pairs in pair_blocks(tree, wanted))


def pair_blocks(tree: Tree, wanted: int) -> Iterator[Iterable[Pair]]:
    """Yield the links of all trees from `tree` on, in blocks sized for reading `wanted`."""
    n = tree.size
    left, right = [0, *tree.left], [0, *tree.right]
    if wanted < WORTH_PATTERNS or n > MAX_BYTE:
        yield _one_by_one(left, right, n)
        return
    # Longer heads mean fewer blocks but larger patterns. The square root balances the two.
    max_head = min((wanted.bit_length() + 6) // 4, MAX_HEAD)
    ways = ways_table(n)
    patterns: Patterns = {}
    node = 1
    while node:
        head = min(node - 1, max_head)
        if ways[head][len(_roots(right, head))] > MAX_BLOCK:
            head -= 1  # then there is one root, since the head is a leftward chain
        yield _pairs(left, right, head, patterns)
        node = _leave_block(left, right, head)


def _one_by_one(left: list[int], right: list[int], n: int) -> Iterator[Pair]:
    """Yield the links of each tree of `n` nodes from (`left`, `right`) on, changing those lists."""
    yield tuple(left[1:]), tuple(right[1:])
    while algorithm_b(left, right, n):
        yield tuple(left[1:]), tuple(right[1:])


def _pairs(left: list[int], right: list[int], head: int, patterns: Patterns) -> Iterable[Pair]:
    """Return the links of each tree in the block that starts at the tree (`left`, `right`).

    In a block, only the links of the first `head` nodes, and of the roots after them, vary.
    `patterns` is a memo.
    """
    if head == 0:
        return [(tuple(left[1:]), tuple(right[1:]))]
    pattern, columns = _block(right, head, patterns)
    choices = [(child, 0) for child in left[1 : head + 1]]
    lefts = list(product(*choices, *zip(left[head + 1 :])))
    rights = [columns.get(node) or repeat(right[node]) for node in range(1, len(right))]
    return zip(pattern.pick_lefts(lefts), zip(*rights, strict=False), strict=False)


def _roots(right: list[int], head: int) -> list[int]:
    """Return the roots of the forest of the nodes after `head`, given the `right` links."""
    roots = [head + 1]
    while right[roots[-1]]:
        roots.append(right[roots[-1]])
    return roots


def _leave_block(left: list[int], right: list[int], head: int) -> int:
    """Relink `left` and `right` from a block's first tree to the next block's first tree.

    Return the node that changed, or 0 after the last block.
    The block's head is its first `head` nodes.
    """
    left[1 : head + 1] = [0] * head
    return algorithm_b(left, right, len(left) - 1)


def _block(right: list[int], head: int, patterns: Patterns) -> tuple[Pattern, dict[int, bytes]]:
    """Return the pattern of the block whose first links are `right`, and the links that vary.

    The block's head is its first `head` nodes. `patterns` is a memo.
    """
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
    """Build the pattern for `head` head nodes and `roots` roots, from smaller `patterns`.

    It joins the blocks in which the head's last node adopts all the roots, and then fewer.
    """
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


def ways_table(n: int) -> list[list[int]]:
    """Return the ballot numbers as table[unopened][depth], for a few rows and depths up to n."""
    table = [[1] * (n + MAX_TABLE_ROWS)]
    for _ in range(1, min(n, MAX_TABLE_ROWS)):
        table.append([min(ways, MAX_WAYS) for ways in accumulate(table[-1][1:])])
    return [row[: n + 1] for row in table]
