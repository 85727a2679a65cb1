"""Filling arrays with trees and with nested parentheses, mostly by copying earlier rows.

A step of Algorithm B moves one node's last child to its right. The nodes before it then run
through all their arrangements again, and many of those they have just been through: all that keep
the node and the moved child together. So those rows are copied from earlier in the batch, and the
same three links are changed in each. Algorithm B takes one step for every few dozen rows.

A step of Algorithm P turns a `)` into `(`. The rows just before it had `)(` at that place, followed
by every possible ending; the rows to come have `()` there, followed by the same endings. So they
are copied, and two columns change.
"""

from typing import Any

import numpy as np

from coursework.ranking.batches import Batch, Kernel, copy_cells, repeat_rows
from coursework.trees._fast import ways_table
from coursework.trees.order import algorithm_b, algorithm_p
from coursework.trees.tree import CLOSE, OPEN, Bits, Tree

STRIP = 128  # rows relinked straight after they are copied, while they are in the fastest cache


def fill_trees(rows: Batch, tree: Any, ways: Batch) -> None:
    """Fill the rows with the trees from `tree` on, which is a 0, the left links and the right."""
    n = rows.shape[2]
    cells, width = rows.reshape(-1), 2 * n
    left, right, links = tree[: n + 1], tree[n:], tree[1:]
    done = node = 0
    while done < len(rows):
        count, back = rows_to_copy(right, node, ways)
        if count > 1 and back <= done:
            end = min(done + count, len(rows))
            side, cut = 0, node  # to find the link that the step cut
            while tree[side * n + cut]:
                side, cut = 1, int(tree[side * n + cut])
            for start in range(done, end, STRIP):
                stop = min(start + STRIP, end)
                earlier = cells[(start - back) * width : (stop - back) * width]
                copy_cells(earlier, cells[start * width : stop * width])
                relink(rows[start:stop], node, right[node], side, cut)
            copy_cells(cells[(end - 1) * width : end * width], links)
            done = end
        else:
            copy_cells(links, cells[done * width : (done + 1) * width])
            done += 1
        node = algorithm_b(left, right, n)


def rows_to_copy(right: Batch, node: int, ways: Batch) -> tuple[int, int]:
    """How many rows can be copied after a step at `node`, and from how many rows back."""
    if not 1 < node <= len(ways):
        return 0, 0
    later_roots = 0
    root = right[right[node]]
    while root:
        later_roots += 1
        root = right[root]
    return ways[node - 1, later_roots], ways[node - 1, later_roots + 1]


def relink(rows: Batch, node: int, moved: int, side: int, cut: int) -> None:
    """Change in each row the three links that Algorithm B changed."""
    for row in range(len(rows)):
        rows[row, 1, moved - 1] = rows[row, 1, node - 1]
        rows[row, 1, node - 1] = moved
        rows[row, side, cut - 1] = 0


def tree_kernel(tree: Tree) -> Kernel:
    """What fills batches with binary trees, from `tree` on."""
    n = tree.size
    helpers = (algorithm_b, copy_cells, rows_to_copy, relink)
    ways = np.array(ways_table(n), np.int64)
    start = (0, *tree.left, *tree.right)
    return Kernel(fill_trees, helpers, start, (2, n), n, (ways,), mostly_copies=False)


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
