"""Slide through all binary trees, in the order of Algorithm B."""

from collections.abc import Iterator

import ipywidgets

from coursework import pictures, trees
from coursework.support import require_int
from coursework.widgets.explorer import Explorer
from coursework.widgets.scene import Part

MOST_NODES = 12


class TreeGallery(Explorer):
    """The tree of each rank, with its L and R arrays, its parentheses and its forest."""

    title = "Tree gallery"

    def __init__(self, n: int = 4, rank: int = 1) -> None:
        n = require_int(n, "n", minimum=1, limit=MOST_NODES)
        rank = require_int(rank, "rank", minimum=1, maximum=trees.catalan(n))
        nodes = ipywidgets.IntSlider(n, 1, MOST_NODES, description="Nodes")
        self.nodes = self.watch(nodes, self.fit_ranks)
        self.rank = self.watch(ipywidgets.IntSlider(rank, 1, trees.catalan(n), description="Rank"))
        super().__init__([self.nodes, self.rank])

    def fit_ranks(self) -> None:
        self.rank.max = trees.catalan(self.nodes.value)

    def scene(self) -> Iterator[Part]:
        shapes = trees.BinaryTrees(self.nodes.value)
        tree = shapes.unrank(self.rank.value)
        yield {
            "Rank": f"{self.rank.value:,} of {shapes.number():,}",
            "L": " ".join(map(str, tree.left)),
            "R": " ".join(map(str, tree.right)),
            "Parentheses": trees.parentheses(tree),
        }
        yield pictures.beside(
            pictures.captioned(trees.tree_picture(tree), "Binary tree"),
            pictures.captioned(trees.forest_picture(tree), "Forest"),
            gap=48,
        )
