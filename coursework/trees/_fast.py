"""Trees and parentheses for a `for` loop, made a block at a time by built-in functions.

A block of trees is all that differ only in how nodes 1 to m (the head) adopt the roots of the
forest that the later nodes make. Two blocks with as many roots are the same but for the roots'
numbers. So one pattern is kept for each kind of block, as a column of bytes for each right link;
`bytes.translate` renumbers it, and `zip` turns the columns into tuples.

The items are those of the textbook steps in `trees.order`. Arrays are filled in `_fast_batches`,
which is apart because a loop must not wait for NumPy.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, compress, filterfalse, product, repeat, starmap
from operator import add, itemgetter

from coursework.trees.order import algorithm_b, algorithm_p
from coursework.trees.tree import CLOSE, OPEN, Bits, Pair, Tree

WORTH_PATTERNS = 2_000  # fewer trees come sooner one by one
MAX_BYTE = 255
MAX_HEAD = 7
MAX_BLOCK = 30_000
MAX_ENDING = 14
MAX_TABLE_ROWS = 16
MAX_WAYS = 2**31  # more rows than any block holds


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


_unchecked = type.__call__.__get__(Tree)  # what calling Tree would do without its metaclass


def tree_blocks(tree: Tree, wanted: int) -> Iterator[Iterable[Tree]]:
    """`pair_blocks` as Trees: `trusted_tree` for each pair, but with no Python call."""
    for pairs in pair_blocks(tree, wanted):
        yield starmap(_unchecked, zip(pairs))  # noqa: RUF058 (zip reuses its tuple; map is slower)


def counted_blocks(
    tree: Tree, rank: int, wanted: int, note: Callable[[int], None]
) -> Iterator[Iterable[Pair]]:
    """`pair_blocks` from `tree`, which has this rank. Each pair's rank is given to `note`.

    Doing that in a generator would slow the loop by a fifth. Here `note` returns None, so
    `filterfalse` passes every rank on; and no rank is 0, so `compress` passes every pair.
    """
    ranks = filterfalse(note, range(rank, rank + wanted))
    return (compress(pairs, ranks) for pairs in pair_blocks(tree, wanted))


def pair_blocks(tree: Tree, wanted: int) -> Iterator[Iterable[Pair]]:
    """The links of all trees from `tree` on, in blocks that suit reading `wanted` of them."""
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


def parentheses_blocks(first: Bits, wanted: int) -> Iterator[Iterable[Bits]]:
    """All strings from `first` on. A block is one beginning with each of its endings.

    A beginning's possible endings depend only on its depth, so they are listed once.
    """

    @cache
    def endings(unopened: int, depth: int) -> list[Bits]:
        if unopened == 0:
            return [(CLOSE,) * depth]
        closing = endings(unopened, depth - 1) if depth else []
        opening = endings(unopened - 1, depth + 1)
        return [(CLOSE, *rest) for rest in closing] + [(OPEN, *rest) for rest in opening]

    length = min(len(first), wanted.bit_length(), MAX_ENDING)
    cut = len(first) - length
    bits = list(first)
    while True:
        ending = tuple(bits[cut:])
        unopened = ending.count(OPEN)
        choices = endings(unopened, length - 2 * unopened)
        yield map(add, repeat(tuple(bits[:cut])), choices[choices.index(ending) :])
        bits[cut:] = choices[-1]
        if not algorithm_p(bits):
            return


def ways_table(n: int) -> list[list[int]]:
    """The ballot numbers as table[unopened][depth], for a few `unopened` and depths to n."""
    table = [[1] * (n + MAX_TABLE_ROWS)]
    for _ in range(1, min(n, MAX_TABLE_ROWS)):
        table.append([min(ways, MAX_WAYS) for ways in accumulate(table[-1][1:])])
    return [row[: n + 1] for row in table]
