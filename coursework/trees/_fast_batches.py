"""Filling arrays with trees, mostly by copying earlier rows.

A step of Algorithm B moves one node's last child to its right. The nodes before it then run
through all their arrangements again, and many of those they have just been through: all that keep
the node and the moved child together. So those rows are copied from earlier in the batch, and the
same three links are changed in each. Algorithm B takes one step for every few dozen rows.
"""

from typing import Any

import numpy as np

from coursework.ranking.batches import Batch
from coursework.trees.order import algorithm_b

STRIP = 128  # rows relinked straight after they are copied, while they are in the fastest cache


def fill_trees(rows: Batch, tree: Any, ways: Batch) -> None:
    """Fill `rows` with the trees from `tree` on, which holds a 0, the left links and the right.

    `ways` is the table of ballot numbers from `ways_table`.
    """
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
    """Return how many rows can be copied after a step at `node`, and from how many rows back.

    `right` holds the tree's right links, and `ways` the ballot numbers from `ways_table`.
    """
    if not 1 < node <= len(ways):
        return 0, 0
    later_roots = 0
    root = right[right[node]]
    while root:
        later_roots += 1
        root = right[root]
    return ways[node - 1, later_roots], ways[node - 1, later_roots + 1]


def relink(rows: Batch, node: int, moved: int, side: int, cut: int) -> None:
    """Change in each of `rows` the three links that Algorithm B changed at `node`.

    The child `moved` becomes the right link of `node`, and the link to it from the node `cut` is
    cleared: the left if `side` is 0, and otherwise the right.
    """
    for row in range(len(rows)):
        rows[row, 1, moved - 1] = rows[row, 1, node - 1]
        rows[row, 1, node - 1] = moved
        rows[row, side, cut - 1] = 0


def copy_cells(source: Batch, target: Batch) -> None:
    """Do `target[:] = source`, for which Numba would first copy `source` in case they overlap."""
    np.positive(source, target)


HELPERS = (algorithm_b, copy_cells, rows_to_copy, relink)
