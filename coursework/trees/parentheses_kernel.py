"""Filling arrays with nested parentheses, a block at a time.

A step of Algorithm P turns a `)` into `(`. The rows just before it had `)(` at that place, followed
by every possible ending; the rows to come have `()` there, followed by the same endings. So they
are copied, and two columns change.
"""

from typing import Any

import numpy as np

from coursework.ranking import Batch, Kernel
from coursework.ranking.copying import copy_cells, repeat_rows
from coursework.trees.algorithm_p import algorithm_p
from coursework.trees.ballots import CLOSE, OPEN, Bits, ways_table


def fill_parentheses(rows: Batch, bits: Any, ways: Batch) -> None:
    """Fill the rows with the strings from `bits` on."""
    done = place = 0
    while done < len(rows):
        unopened = np.count_nonzero(bits[place + 1 :] == OPEN)
        depth = len(bits) - place - 2 - 2 * unopened
        if place and unopened < len(ways) and ways[unopened, depth] <= done:
            block = repeat_rows(rows, done, ways[unopened, depth])
            block[:, place] = OPEN
            block[:, place + 1] = CLOSE
            copy_cells(block[-1], bits)
            done += len(block)
        else:
            copy_cells(bits, rows[done])
            done += 1
        place = algorithm_p(bits)


def parentheses_kernel(bits: Bits) -> Kernel:
    """What fills batches with nested parentheses, from `bits` on."""
    helpers = (algorithm_p, copy_cells, repeat_rows)
    ways = np.array(ways_table(len(bits) // 2), np.int64)
    return Kernel(fill_parentheses, helpers, bits, (len(bits),), 1, (ways,))
