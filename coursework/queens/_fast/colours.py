"""Count solutions one colour at a time.

A diagonal has squares of one colour, so the queens on black squares and those on white can clash
only in a row or a column. Decide which rows and columns have their queen on black: a *split*.
Its solutions number (the ways to fill black) × (the ways to fill white), and none is ever built.

A *line* is a row or a column, counted from 0. The queens form four *groups*, by whether their rows
and columns are even or odd. A and B are on black, and c and d on white:

    A c A c    A split gives each group its lines. Let rows 1 and 2 and columns 0 and 3 be black.
    d B d B    Then A has the even ones, row 2 and column 0, and B has row 1 and column 3.
    A c A c    The rest are white: c has row 0 and column 1, and d has row 3 and column 2.
    d B d B    Each colour can be filled in one way, so this split has 1 × 1 solutions.

A group's squares are a board of half the size, where it has few placements. So the ways to fill a
colour are the pairs of placements, one for each group, with no diagonal in common. `_table` gives
each placement of A (or c) a bit, and `_ways` tries one of B (or d) against 32 of them at once.

Turning or mirroring the board changes no count, so only an eighth of the splits need be done.
Start reading at `count_splits`: all that comes before it only shares the splits out among jobs.
"""

from collections.abc import Iterator
from functools import partial
from itertools import product
from math import factorial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coursework.queens._fast.count import Job
from coursework.support import compiled

Word = np.uint32
Index = np.uint64  # unsigned, or Numba would check it for being negative
Words = NDArray[Word]
Numbers = NDArray[np.int64]
Weights = NDArray[np.int8]
Sets = Numbers  # each has a bit for each even line of the board, or for each odd one
# One group's placements, a bit for each:
#   every                 the bit set of them all
#   unattacking[row, column]  the bit set of those that do not attack this square of the other group
#   owners[word]          which set of columns the placements in this word of a bit set use
Table = tuple[Words, Words, Numbers]
# Sets of even rows, each with a weight for each set of odd rows, and for each two sets of columns.
Weighted = Iterator[tuple[int, Numbers, Numbers]]

EVEN, ODD = 0, 1
WORD_BITS = 32
WORDS_AT_ONCE = 8  # the compiled loops handle this many together
MAX_ORDERS_IN_JOB = 2**22  # ways to give a group's rows its columns, safe or not


def jobs(n: int) -> Iterator[Job]:
    """Yield jobs whose results add up to the number of solutions for n queens.

    >>> sum(job() for job in jobs(8))
    92
    """
    evens, odds = (n + 1) // 2, n // 2
    weighted = _odd_board_weights if n % 2 else _even_board_weights
    for size in range(evens - odds, evens + 1):  # of group A
        # Team c has the other even rows, and as many odd columns. B has the odd columns left over.
        even_sets, odd_sets = _sets(evens, size), _sets(odds, odds - (evens - size))
        columns_in_job = max(1, MAX_ORDERS_IN_JOB // factorial(max(size, evens - size)))
        for even_rows, by_rows, by_columns in weighted(evens, even_sets, odd_sets):
            even_parts = _parts(by_columns.sum(axis=1), columns_in_job)
            odd_parts = _parts(by_columns.sum(axis=0), columns_in_job)
            for even, odd in product(even_parts, odd_parts):
                weights = by_columns[even].take(odd, axis=1).astype(np.int8)
                for part in _parts(by_rows, _rows_in_job(n)):
                    splits = even_rows, odd_sets[part], even_sets[even], odd_sets[odd]
                    yield partial(_count, n, splits, by_rows[part], weights)


def _count(n: int, splits: tuple[int, Sets, Sets, Sets], by_rows: Numbers, weights: Weights) -> int:
    """Return the weighted number of solutions over `splits`, by the compiled `count_splits`.

    `weights` weighs each pair of sets of columns, and `by_rows` each set of odd rows.
    """
    return int(by_rows @ compiled(count_splits, *HELPERS)(n, *splits, weights))


def _sets(lines: int, size: int) -> Sets:
    """Return every way to choose `size` of `lines` lines, as bit masks."""
    return np.flatnonzero(np.bitwise_count(np.arange(2**lines)) == size)


def _rows_in_job(n: int) -> int:
    """Return how many sets of odd rows one job takes, so that it ends in seconds at most."""
    return max(1, 256 >> 2 * max(0, n - 20))


def _parts(weights: Numbers, size: int) -> list[Numbers]:
    """Return the positions of the nonzero `weights`, in chunks of `size`."""
    positions = weights.nonzero()[0]
    return [positions[first : first + size] for first in range(0, len(positions), size)]


# Three symmetries each swap two numbers that describe a split. So each halves the work: count a
# split twice if its first number is the greater, and not at all if it is the smaller. A set's *key*
# is a number that the earlier symmetries leave alone, so that the three choices do not interfere.


def _odd_board_weights(lines: int, even_sets: Sets, odd_sets: Sets) -> Weighted:
    """Yield the weights of the splits of an odd board that has `lines` even rows.

    Turning the board upside down reverses the even rows, and a mirror reverses the even columns.
    """
    images = _reversed(even_sets, lines)
    keys, upright = np.maximum(even_sets, images), _weight(even_sets, images)
    alike = np.ones_like(odd_sets)
    for rows in np.flatnonzero(upright):
        transposed = _weight(keys[rows], keys)  # the even rows against the even columns
        yield int(even_sets[rows]), upright[rows] * alike, np.outer(upright * transposed, alike)


def _even_board_weights(lines: int, even_sets: Sets, odd_sets: Sets) -> Weighted:
    """Yield the weights of the splits of an even board that has `lines` even rows.

    A mirror swaps the colours. A half turn makes the odd lines the even ones, reversed.
    """
    every, turned = 2**lines - 1, _reversed(odd_sets, lines)
    keys, odd_keys = np.maximum(even_sets, every - even_sets), np.maximum(turned, every - turned)
    column_keys = np.maximum.outer(keys, odd_keys)
    for rows in even_sets[even_sets == keys].tolist():  # each stands for its mirror image too
        # The even rows against the odd rows, and then, for a transpose, against the columns.
        yield rows, 2 * _weight(rows, odd_keys), _weight(rows, column_keys)


def _weight(first: int | Numbers, second: Numbers) -> Numbers:
    """Return 2 where `first` is greater than `second`, 1 where they are equal, and otherwise 0."""
    signs: Numbers = np.sign(first - second)
    return 1 + signs


def _reversed(sets: Sets, lines: int) -> Sets:
    """Return `sets` with the lowest `lines` bits of each mask in reverse order."""
    bits = np.arange(lines)
    return (sets[:, None] >> bits & 1) @ (1 << bits[::-1])


# The compiled part.


def count_splits(
    n: int, even_rows: int, odd_rows: Sets, even_columns: Sets, odd_columns: Sets, weights: Weights
) -> Numbers:
    """Return, for each set in `odd_rows`, the weighted solutions over all the sets of columns.

    The arguments name the lines that have their queen on black, and `^` gives the white ones.
    """
    evens, odds = 2 ** ((n + 1) // 2) - 1, 2 ** (n // 2) - 1
    black_even, black_odd = _numbering(even_columns, evens), _numbering(odd_columns, odds)
    white_even = _numbering(evens ^ even_columns, evens)
    white_odd = _numbering(odds ^ odd_columns, odds)
    black_table = _table(n, even_rows, black_even, EVEN)
    white_table = _table(n, evens ^ even_rows, white_odd, ODD)
    totals = np.zeros(len(odd_rows), np.int64)
    for number, rows in enumerate(odd_rows):
        black = _ways(black_table, rows, black_odd, len(odd_columns), len(even_columns))
        white = _ways(white_table, odds ^ rows, white_even, len(even_columns), len(odd_columns))
        total = 0
        for even in range(len(even_columns)):
            for odd in range(len(odd_columns)):
                total += weights[even, odd] * black[odd, even] * white[even, odd]
        totals[number] = total
    return totals


def _numbering(sets: Sets, every: int) -> Numbers:
    """Return, for each subset of `every`, the index of one of `sets` that contains it, or -1.

    So a finished placement can look up its set, and an unfinished one whether it can reach any.
    """
    numbering = np.full(every + 1, -1, np.int64)
    for number, members in enumerate(sets):
        numbering[members] = number
    for members in range(every, 0, -1):
        for line in range(bit_count(every) if numbering[members] >= 0 else 0):
            numbering[members & ~(1 << line)] = numbering[members]
    return numbering


def _placements(rows: Numbers, numbering: Numbers) -> Numbers:
    """Return each safe way to put queens in `rows` and in a set of columns from `numbering`.

    A placement is the three masks of `count_from`, and its queens' columns as hexadecimal digits.
    A wrongly guessed `if` costs a processor more than a wasted write, so every try is written.
    """
    every = len(numbering) - 1
    boards = np.zeros((1, 4), np.int64)
    for step, row in enumerate(rows):
        gap, tries = row - rows[max(step - 1, 0)], bit_count(every) - step
        longer, top = np.empty((len(boards) * tries + 1, 4), np.int64), 0
        for board in range(len(boards)):
            columns, digits = boards[board, 0], boards[board, 3]
            up, down = boards[board, 1] >> gap, boards[board, 2] << gap
            safe = every & ~(columns | up | down)
            for _ in range(tries):
                queen = safe & -safe
                safe ^= queen
                at = Index(top)
                longer[at, 0] = columns | queen
                longer[at, 1], longer[at, 2] = up | queen, down | queen
                longer[at, 3] = digits << 4 | bit_count(every & queen - 1)
                top += int(queen != 0) & int(numbering[Index(columns | queen)] >= 0)
        boards = longer[:top]
    return boards


def _members(lines: int) -> Numbers:
    """Return the positions of the bits that are set in `lines`."""
    return np.array([line for line in range(16) if lines >> line & 1], np.int64)


def _table(n: int, even_rows: int, numbering: Numbers, parity: int) -> Table:
    """Return bit sets of the placements in `even_rows` and in columns of the given `parity`.

    `numbering` gives the index of each allowed set of columns.
    """
    rows = _members(even_rows)
    placements = _placements(rows, numbering)
    positions, owners = _packed(placements[:, 0], numbering)
    width = -(-len(owners) // WORDS_AT_ONCE) * WORDS_AT_ONCE
    every = np.zeros(width, Word)
    rising, falling = np.zeros((2 * n, width), Word), np.zeros((2 * n, width), Word)
    for index, position in enumerate(positions):
        word, bit = position // WORD_BITS, Word(1 << position % WORD_BITS)
        every[word] |= bit
        for digit in range(len(rows)):
            row, column = 2 * rows[~digit], 2 * (placements[index, 3] >> 4 * digit & 15) + parity
            rising[row + column, word] |= bit
            falling[row - column + n, word] |= bit
    unattacking = np.empty((n // 2, (n + 1) // 2, width), Word)
    for row in range(1, n, 2):
        for column in range(1 - parity, n, 2):
            for word in range(width):
                attacking = rising[row + column, word] | falling[row - column + n, word]
                unattacking[row // 2, column // 2, word] = ~attacking
    return every, unattacking, owners


def _packed(columns: Sets, numbering: Numbers) -> tuple[Numbers, Numbers]:
    """Return a bit position for each placement, and the set of columns of each word of bits.

    Placements share a word only if their entries in `columns` are equal.
    """
    positions, owners, words = np.empty_like(columns), np.empty_like(columns), 0
    next_free = np.zeros_like(numbering)
    for index, members in enumerate(columns):
        if next_free[members] % WORD_BITS == 0:
            next_free[members], owners[words] = words * WORD_BITS, numbering[members]
            words += 1
        positions[index] = next_free[members]
        next_free[members] += 1
    return positions, owners[:words]


def _ways(table: Table, odd_rows: int, numbering: Numbers, sets: int, table_sets: int) -> Numbers:
    """Count the ways to place queens safely on the board's squares of one colour.

    One group of queens stands in the rows of the bit mask `odd_rows`, and the other is a placement
    from `table`. The result has `sets` rows and `table_sets` columns: one for each set of board
    columns that the first and the second group can use, in the order of `numbering`.

    `compatible[k]` holds the table's placements that do not attack this group's first k queens.
    The next placement mostly begins with the same queens, and then reuses it.
    """
    every, unattacking, owners = table
    rows, width = _members(odd_rows), len(every)
    placements = _placements(rows, numbering)
    pairs, compatible = np.zeros((sets, width), Word), np.empty((len(rows) + 1, width), Word)
    for word in range(width):
        compatible[0, word] = every[word]
    previous = -1
    for index in range(len(placements)):
        own, digits = Index(numbering[placements[index, 0]]), placements[index, 3]
        for k in range(len(rows)):
            shift = 4 * (len(rows) - 1 - k)
            if (digits ^ previous) >> shift:
                row, column = Index(rows[k]), Index(digits >> shift & 15)
                for word in range(width):
                    compatible[k + 1, word] = compatible[k, word] & unattacking[row, column, word]
        for word in range(width):
            # The compiler recognises `bit_count` only for 64 bits.
            pairs[own, word] += bit_count(np.uint64(compatible[len(rows), word]))
        previous = digits
    ways = np.zeros((sets, table_sets), np.int64)
    for number in range(sets):
        for word, owner in enumerate(owners):
            ways[number, Index(owner)] += pairs[number, word]
    return ways


def bit_count(word: int | np.integer[Any]) -> int:
    """Count the bits set in `word`. Numba lacks `int.bit_count`, but makes this one step."""
    bits, number = np.uint64(word), 0
    while bits:
        bits &= bits - np.uint64(1)
        number += 1
    return number


HELPERS = (_numbering, _placements, _members, _table, _packed, _ways, bit_count)
