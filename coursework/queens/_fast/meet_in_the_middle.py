"""Count solutions by meeting in the middle.

Decide which rows have their queen in the west half of the board and which in the east: a
*split*. Each half can then be filled alone, and only the diagonals that cross the middle can
make two halves clash. With sixteen queens a split has about 1,200 ways to fill each half, and
the work of filling one half is no longer repeated for every way to fill the other.

Evgeny Kluev's counter, which suggested this one, does the same with quarters.

The columns between the two halves are the *spine*, and their queens are placed first. An even
board has no spine and an odd one has one column, until the halves reach their widest.

Mirrors leave a quarter of the work. A spine of one column leaves an eighth: of a solution's eight
images, just one has the middle column's queen in the north, and the middle row's queen in the west
and nearer to the edge. (If they are the same queen, in the centre, only the mirrors are used.)
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from coursework.queens._fast.count import Job, Strip, attacked_rows, strips, upside_down
from coursework.support import compiled

Word = np.uint64  # unsigned, or Numba would check every index for being negative
Words = NDArray[Word]
Numbers = NDArray[np.int64]
Weights = NDArray[np.int8]

WEST, EAST = 0, 1
COLUMNS_AT = Word(40)
MAX_HALF_WIDTH = 9  # matching the long lists of wider halves costs more than a spine

PIECES = 6
MAX_WITHOUT_TABLE = 40  # for so few masks, a table costs more than it saves
MAX_IN_TABLE = 4096  # masks, so that it stays in the processor's cache
WORDS_AT_ONCE = 4  # the compiled loop handles this many together


def jobs(n: int) -> Iterator[Job]:
    """Jobs whose results add up to the number of solutions.

    >>> sum(job() for job in jobs(8))
    92
    """
    width = min(n // 2, MAX_HALF_WIDTH)
    every_split = np.flatnonzero(np.bitwise_count(np.arange(4**width)) == width)
    size = _splits_in_a_job(n)
    for spine in strips(n, n - 2 * width):
        if spine != min(_images(n, spine)):
            continue
        # The middle rows go first: they have the most diagonals in common.
        rows = sorted(set(range(n)) - set(spine), key=lambda row: (abs(2 * row + 1 - n), row))
        allowed = _allowed(n, spine, rows)
        splits, weights = _unmirrored(n, spine, every_split)
        for first in range(0, len(splits), size):
            part = slice(first, first + size)
            yield partial(_count, n, np.array(rows), allowed, splits[part], weights[part])


def _count(n: int, rows: Numbers, allowed: Words, splits: Numbers, weights: Weights) -> int:
    with np.errstate(over="ignore"):  # uncompiled, NumPy would warn that -word wraps round
        return compiled(count_splits, *HELPERS)(n, rows, allowed, splits, weights)


def _splits_in_a_job(n: int) -> int:
    """Enough to be worth sending to a worker, yet done in a fraction of a second."""
    if n < 16:
        return 512
    # The wider the spine, the fewer squares it leaves to the halves.
    return min(256 << max(0, n - 2 * MAX_HALF_WIDTH), 8192)


def _images(n: int, spine: Strip) -> set[Strip]:
    flipped = upside_down(n, spine)
    return {spine, spine[::-1], flipped, flipped[::-1]}


def _allowed(n: int, spine: Strip, rows: list[int]) -> Words:
    """For each side and row, a bit for each column in which its queen may stand."""
    width = len(rows) // 2
    allowed = [[2**width - 1] * n, [2**width - 1] * n]
    for side, first_column in enumerate((-width, len(spine))):
        for column in range(width):
            for row in attacked_rows(spine, first_column + column):
                if 0 <= row < n:
                    allowed[side][row] &= ~(1 << column)
    if len(spine) == 1:
        allowed[WEST][n // 2] &= 2 ** spine[0] - 1  # nearer to the edge than the spine's queen
    return np.array(allowed, Word).take(rows, axis=1)


def _unmirrored(n: int, spine: Strip, splits: Numbers) -> tuple[Numbers, Weights]:
    """The splits to count, and how many solutions each of theirs stands for."""
    spines = len(_images(n, spine))
    last = splits[-1] | splits[0]  # a bit for every row
    if spines == 1:
        # Turning the board upside down swaps the rows in pairs; a mirror swaps west and east.
        odd_bits = last // 3
        flipped = (splits & odd_bits) << 1 | (splits >> 1) & odd_bits
        is_first = (splits <= flipped) & (splits <= last - flipped) & (splits < last - splits)
        is_symmetric = (splits == flipped) | (splits == last - flipped)
        return splits[is_first], np.where(is_symmetric[is_first], 2, 4).astype(np.int8)
    if len(spine) == 1:
        # The middle row is the highest bit. No queen is nearer to the edge than one on it.
        western = splits[: len(splits) // 2 if spine[0] else 0]
        return western, np.full_like(western, 8, np.int8)
    return splits, np.full_like(splits, spines, np.int8)


# Halves grow a row at a time, a whole list at once. The lists lie end to end on a stack, so the
# next split keeps them for as many rows as it shares out in the same way.
#
# A half is two words. The first has a bit for each rising diagonal in use and, above those, for
# each column. The second has a bit for each falling diagonal.


def count_splits(n: int, rows: Numbers, allowed: Words, splits: Numbers, weights: Weights) -> int:
    """The solutions of each split, times its weight, added up.

    A split has a bit for the side of each of `rows`, the highest bit for the first.
    `allowed[side, step]` has a bit for each column in which `rows[step]` may have its queen.
    """
    steps, width = len(rows), len(rows) // 2
    stack = np.zeros(1024, Word)
    edges = np.zeros(steps + 2, np.int64)  # list k is stack[edges[k] : edges[k + 1]]
    edges[1] = 2  # list 0 holds just the empty half
    latest, unfilled = np.empty(2, np.int64), np.empty(2, np.int64)  # for each side
    total, previous = 0, ~splits[0]
    for number, split in enumerate(splits):
        latest[:], unfilled[:] = 0, width
        for step in range(steps):
            side = split >> (steps - 1 - step) & 1
            if (split ^ previous) >> (steps - 1 - step):
                start, end, top = edges[latest[side]], edges[latest[side] + 1], edges[step + 1]
                while len(stack) < top + (end - start) * unfilled[side]:
                    stack = np.concatenate((stack, stack))
                edges[step + 2] = _extend(
                    stack, start, end, top, n, rows[step], allowed[side, step], unfilled[side]
                )
            latest[side] = step + 1
            unfilled[side] -= 1
        west = _crossing(stack, edges[latest[WEST]], edges[latest[WEST] + 1], n - width, width)
        east = _crossing(stack, edges[latest[EAST]], edges[latest[EAST] + 1], 0, width)
        total += int(weights[number]) * count_disjoint(west, east, 4 * width - 2)
        previous = split
    return total


def _extend(
    stack: Words, start: int, end: int, top: int, n: int, row: int, allowed: Word, unfilled: int
) -> int:
    """Push each way to give a half of stack[start:end] a queen in this row. Return the new top.

    A wrongly guessed `if` costs a processor more than a wasted write. So every try is written,
    and the top moves up only if there was a queen to place.
    """
    up, down = Word(row), Word(n - 1 - row)
    for index in range(start, end, 2):
        rising, falling = stack[Word(index)], stack[Word(index + 1)]
        safe = allowed & ~(rising >> COLUMNS_AT | rising >> up | falling >> down)
        for _ in range(unfilled):
            queen = safe & -safe
            safe ^= queen
            stack[Word(top)] = rising | queen << COLUMNS_AT | queen << up
            stack[Word(top + 1)] = falling | queen << down
            top += 2 * int(queen != 0)
    return top


def _crossing(stack: Words, start: int, end: int, first: int, width: int) -> Words:
    """For each half, one mask of its diagonals that reach the other half, from bit `first` on."""
    shift, bits = Word(first), Word(2 * width - 1)
    keep = (Word(1) << bits) - Word(1)
    masks = np.empty((end - start) // 2, Word)
    for index in range(len(masks)):
        rising, falling = stack[Word(start + 2 * index)], stack[Word(start + 2 * index + 1)]
        masks[index] = (rising >> shift & keep) << bits | (falling >> shift & keep)
    return masks


# Count the pairs of masks, one from each of two lists, that have no bit in common.
#
# Trying the pairs one by one would take far too long, so 64 are tried with each machine word. Cut
# the masks into six pieces. For each piece and each value that it can have, a table holds a bit
# set: the masks of the first list that do not clash with that value. A mask of the second list
# looks up its six values, and the masks that are in all six sets are its partners.


def count_disjoint(masks: Words, others: Words, bits: int) -> int:
    """The number of pairs with `mask & other == 0`, for masks of this many bits.

    >>> count_disjoint(np.array([1, 2, 3], Word), np.array([1, 4], Word), bits=3)
    4
    """
    if len(masks) <= MAX_WITHOUT_TABLE:
        return _count_one_by_one(masks, others)
    piece_bits = Word(-(-bits // PIECES))
    blocks = -(-len(masks) // MAX_IN_TABLE)
    total = 0
    for number in range(blocks):
        block = masks[len(masks) * number // blocks : len(masks) * (number + 1) // blocks]
        total += _count_partners(_table(block, piece_bits), others, piece_bits)
    return total


def _count_one_by_one(masks: Words, others: Words) -> int:
    total = 0
    for mask in masks:
        for index in range(len(others)):
            total += int(mask & others[index] == 0)
    return total


def _table(block: Words, piece_bits: Word) -> Words:
    """Row (piece, value) has a bit set for each mask whose piece uses only bits of the value."""
    width = -(-len(block) // (64 * WORDS_AT_ONCE)) * WORDS_AT_ONCE
    table = np.zeros((PIECES << int(piece_bits), width), Word)
    for index, mask in enumerate(block):
        for piece in range(PIECES):
            table[_row(mask, piece, piece_bits), Word(index >> 6)] |= Word(1) << Word(index & 63)
    # So far a row has only the exact matches. Bit by bit, add the row that lacks that bit.
    words = table.reshape(-1)
    for bit in range(piece_bits):
        step = width << int(bit)
        for start in range(0, len(words), 2 * step):
            for word in range(start, start + step):
                words[Word(word + step)] |= words[Word(word)]
    return table


def _row(mask: Word, piece: int, piece_bits: Word) -> Word:
    value = (mask >> Word(piece) * piece_bits) & ((Word(1) << piece_bits) - Word(1))
    return (Word(piece) << piece_bits) + value


def _count_partners(table: Words, others: Words, piece_bits: Word) -> int:
    total = Word(0)
    for other in others:
        for word in range(table.shape[1]):
            partners = ~Word(0)
            for piece in range(PIECES):
                partners &= table[_row(~other, piece, piece_bits), word]
            total += ones(partners)
    return int(total)


def ones(word: Word) -> Word:
    """`int.bit_count`, which Numba lacks. The compiler knows this loop, and makes it one step."""
    number = Word(0)
    while word:
        word &= word - Word(1)
        number += Word(1)
    return number


HELPERS = (
    _extend,
    _crossing,
    count_disjoint,
    _table,
    _row,
    _count_one_by_one,
    _count_partners,
    ones,
)
