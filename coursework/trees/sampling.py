"""Random trees, with every tree of a size equally likely."""

from random import Random

from coursework.support import require_int
from coursework.trees import writing
from coursework.trees.ballots import closing_odds
from coursework.trees.tree import MAX_NODES, Tree


def random_tree(n: int, seed: int | None = None) -> Tree:
    """One of the trees of n nodes, chosen uniformly. The same seed gives the same tree.

    >>> random_tree(1000, seed=7) == random_tree(1000, seed=7)
    True
    """
    n = require_int(n, "n", minimum=0, limit=MAX_NODES)
    random = Random(None if seed is None else require_int(seed, "seed"))
    # Knuth's Algorithm W: write parentheses, closing with the odds that all strings do so here.
    levels: list[int] = []
    depth = 0
    while len(levels) < n:
        closing, out_of = closing_odds(n - len(levels), depth)
        if random.randrange(out_of) < closing:
            depth -= 1
        else:
            levels.append(depth)
            depth += 1
    return writing.links(levels)
