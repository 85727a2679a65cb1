"""Counting the ways to finish a string of parentheses, which is all that ranking needs.

Write ways(unopened, depth) for the number of ways to finish, with `unopened` pairs still to start
and `depth` of them waiting to be closed. The next character closes a pair or opens one, so

    ways(unopened, depth) = ways(unopened, depth - 1) + ways(unopened - 1, depth + 1)

These are the ballot numbers. Each is a simple fraction of its neighbour, so ranking needs no table.
"""

from collections.abc import Iterable
from itertools import accumulate
from math import comb
from typing import TypeAlias

from coursework.pictures import taught
from coursework.support import require_int
from coursework.trees.views import parentheses_view

Bits: TypeAlias = tuple[int, ...]

OPEN, CLOSE = 0, 1
MAX_RANKED_NODES = 5_000
TABLE_ROWS = 16
PLENTY = 2**31  # more rows than any block holds


def catalan(n: int) -> int:
    """How many binary trees have n nodes, and how many ways n pairs of parentheses nest.

    >>> [catalan(n) for n in range(8)]
    [1, 1, 2, 5, 14, 42, 132, 429]
    """
    n = require_int(n, "n", minimum=0, limit=MAX_RANKED_NODES)
    return comb(2 * n, n) // (n + 1)


def closing_odds(unopened: int, depth: int) -> tuple[int, int]:
    """The fraction of all ways to finish that close a pair next: numerator and denominator."""
    return depth * (unopened + depth + 1), (depth + 1) * (2 * unopened + depth)


def ways_that_close(ways: int, unopened: int, depth: int) -> int:
    """ways(unopened, depth - 1), given `ways`, which is ways(unopened, depth)."""
    closing, out_of = closing_odds(unopened, depth)
    return ways * closing // out_of


def rank_of_bits(n: int, bits: Iterable[int]) -> int:
    """The rank of n nested pairs, in the order that tries `)` before `(`."""
    rank = 1
    ways, unopened, depth = catalan(n), n, 0
    for bit in bits:
        closing = ways_that_close(ways, unopened, depth)
        if bit == CLOSE:
            ways, depth = closing, depth - 1
        else:
            rank += closing  # every string that closes here comes earlier
            ways, unopened, depth = ways - closing, unopened - 1, depth + 1
    return rank


@taught(view=parentheses_view)
def bits_of_rank(n: int, rank: int) -> Bits:
    """The n nested pairs of that rank: Knuth's Algorithm U."""
    bits = []
    ways, unopened, depth = catalan(n), n, 0
    for _ in range(2 * n):
        closing = ways_that_close(ways, unopened, depth)
        if rank <= closing:
            bits.append(CLOSE)
            ways, depth = closing, depth - 1
        else:
            bits.append(OPEN)
            rank -= closing
            ways, unopened, depth = ways - closing, unopened - 1, depth + 1
    return tuple(bits)


def ways_table(n: int) -> list[list[int]]:
    """table[unopened][depth] for the first few `unopened` and depths to n, capped at PLENTY."""
    table = [[1] * (n + TABLE_ROWS)]
    for _ in range(1, min(n, TABLE_ROWS)):
        table.append([min(ways, PLENTY) for ways in accumulate(table[-1][1:])])
    return [row[: n + 1] for row in table]
