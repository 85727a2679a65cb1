"""Count the pairs of masks, one from each of two lists, that have no bit in common.

Trying the pairs one by one would take far too long, so 64 are tried with each machine word.
Cut the masks into six pieces. For each piece and each value that it can have, a table holds a
bit set: the masks of the first list that do not clash with that value. A mask of the second list
looks up its six values, and the masks that are in all six sets are its partners.
"""

import numpy as np
from numpy.typing import NDArray

Word = np.uint64  # unsigned, or Numba would check every index for being negative
Words = NDArray[Word]

PIECES = 6
MAX_WITHOUT_TABLE = 40  # for so few masks, a table costs more than it saves
MAX_IN_TABLE = 4096  # masks, so that it stays in the processor's cache
WORDS_AT_ONCE = 4  # the compiled loop handles this many together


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


HELPERS = (count_disjoint, _table, _row, _count_one_by_one, _count_partners, ones)
