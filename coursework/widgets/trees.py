"""Slide through all binary trees, in the order of Algorithm B."""

from collections.abc import Iterator

from coursework import pictures, trees
from coursework.support import require_int
from coursework.widgets.base import Explorer, Part

MAX_NODES = 12


class TreeGallery(Explorer):
    """The tree of each rank, in every format, with its picture and its forest."""

    title = "Tree gallery"

    def __init__(self, n: int = 4, rank: int = 1) -> None:
        n = require_int(n, "n", minimum=1, limit=MAX_NODES)
        rank = require_int(rank, "rank", minimum=1, maximum=trees.catalan(n))
        self.nodes = self.slider("Nodes", n, 1, MAX_NODES)
        self.rank = self.slider("Rank", rank, 1, trees.catalan(n))
        super().__init__([self.nodes.widget, self.rank.widget])

    def scene(self) -> Iterator[Part]:
        """Yield the tree that the sliders choose: its rank, its pictures and its formats."""
        shapes = trees.BinaryTrees(self.nodes.value)
        self.rank.track.max = shapes.number()
        tree = shapes.unrank(self.rank.value)
        yield {
            "Rank": f"{self.rank.value:,} of {shapes.number():,}",
            "Parentheses": trees.parentheses(tree),
        }
        yield pictures.beside(
            pictures.captioned(trees.tree_picture(tree), "Binary tree"),
            pictures.captioned(trees.forest_picture(tree), "Forest"),
            gap=48,
        )
        yield _formats(tree)


def _formats(tree: trees.Tree) -> dict[str, str]:
    """Return a table of `tree` written in every format, keyed by each format's description."""
    rows: dict[str, tuple[object, ...]] = {
        "L: each node's left child": tree.left,
        "R: each node's right child": tree.right,
    }
    for name, meaning in trees.FORMATS.items():
        if name != "LR":
            rows[f"{name}: {meaning}"] = trees.convert(tree, "LR", name)
    return {name: " ".join(map(str, entries)) for name, entries in rows.items()}
