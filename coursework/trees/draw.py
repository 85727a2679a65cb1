"""Pictures of trees, of the forests that they stand for, and of their parentheses."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from coursework.pictures import Picture, above, captioned, cells, tiled
from coursework.support import (
    InputError,
    InputTypeError,
    LimitError,
    quoted,
    require_flag,
    require_int,
)
from coursework.trees.formats import convert, parentheses
from coursework.trees.order import rank_tree
from coursework.trees.tree import Tree, TreeLike, require_tree
from coursework.trees.views import sketch_forest, sketch_tree

MAX_GALLERY = 500
GALLERY_WIDTH = 880
GALLERY_GAP = 28
MAX_NODES_RANKED_IN_CAPTION = 20


def tree_picture(
    tree: TreeLike, *, labels: Sequence[object] | None = None, focus: int | None = None
) -> Picture:
    """Draw `tree`, with the node `focus` marked. `labels` replace the nodes' numbers.

    >>> tree_picture(((2, 0, 0), (3, 0, 0)), labels="+ab")
    <Picture: A tree: + (a, b).>
    """
    tree = require_tree(tree)
    if labels is not None:
        labels = _listed(labels, "labels", tree.size + 1)
        if len(labels) != tree.size:
            raise InputError(f"Give a label for each node, {tree.size:,} in all.")
    marks = _marks(focus, tree)
    return sketch_tree([0, *tree.left], [0, *tree.right], marks, labels)


def forest_picture(tree: TreeLike, *, focus: int | None = None) -> Picture:
    """Draw the forest that `tree` stands for: left is first child, and right is next sibling.

    The node `focus` is marked.

    >>> forest_picture(((2, 0, 0, 0), (4, 3, 0, 0)))
    <Picture: A tree: 1 (2, 3). A tree: 4.>
    """
    tree = require_tree(tree)
    marks = _marks(focus, tree)
    return sketch_forest([0, *tree.left], [0, *tree.right], [1] if tree.size else [], marks)


def parentheses_picture(tree: TreeLike, *, focus: int | None = None) -> Picture:
    """Draw the parentheses of `tree`, numbered from 1, with the pair of node `focus` marked.

    >>> parentheses_picture(((2, 0), (0, 0)), focus=2)
    <Picture: ( ( ) ), with opens at 2, closes at 3.>
    """
    tree = require_tree(tree)
    if focus is None:
        return cells(parentheses(tree), first_index=1)
    focus = _require_node(focus, tree)
    opens = convert(tree, "LR", "Z")[focus - 1]
    closes = opens + 2 * convert(tree, "LR", "S")[focus - 1] + 1
    cursors = {"opens": opens, "closes": closes}
    return cells(parentheses(tree), cursors=cursors, span=(opens, closes), first_index=1)


def gallery(
    trees: Iterable[TreeLike],
    *,
    captions: Iterable[object] | None = None,
    columns: int | None = None,
    forests: bool = False,
) -> Picture:
    """Draw `trees`, or their forests, in a grid. The default caption of a tree is its rank.

    The grid has `columns` columns, or else as many as fit.

    >>> gallery([((0, 0), (2, 0)), ((2, 0), (0, 0))])
    <Picture: rank 2. A tree: 1 (none, 2). rank 1. A tree: 1 (2, none).>
    """
    shown = [require_tree(tree) for tree in _listed(trees, "trees", MAX_GALLERY + 1)]
    if len(shown) > MAX_GALLERY:
        raise LimitError(
            f"A gallery holds at most {MAX_GALLERY} trees. Take a few with itertools.islice."
        )
    draw = forest_picture if require_flag(forests, "forests") else tree_picture
    if captions is None:
        captions = map(_rank_caption, shown)
    texts = _listed(captions, "captions", len(shown))
    if len(texts) < len(shown):
        raise InputError(f"Give a caption for each tree, {len(shown)} in all, not {len(texts)}.")
    panels = [captioned(draw(tree), str(text)) for tree, text in zip(shown, texts, strict=True)]
    if not panels:
        return Picture(0, 0, (), "No trees.")
    if columns is not None:
        columns = require_int(columns, "columns", minimum=1)
    width = max(panel.width for panel in panels)
    panels = [_centred(panel, width) for panel in panels]
    return tiled(panels, GALLERY_WIDTH, GALLERY_GAP, GALLERY_GAP, columns)


def _centred(panel: Picture, width: float) -> Picture:
    """Return the picture `panel`, centred in a space at least `width` wide."""
    return replace(above(panel, Picture(width, 0, (), ""), gap=0), alt=panel.alt)


def _rank_caption(tree: Tree) -> str:
    """Return a caption like "rank 5" for `tree`, or its number of nodes if it is large."""
    if tree.size > MAX_NODES_RANKED_IN_CAPTION:
        return f"{tree.size:,} nodes"
    return f"rank {rank_tree(tree):,}"


def _marks(focus: int | None, tree: Tree) -> dict[int, str]:
    """Return marks that highlight the node `focus` of `tree`, or no marks if `focus` is None."""
    return {} if focus is None else {_require_node(focus, tree): "focus"}


def _require_node(focus: int, tree: Tree) -> int:
    """Return `focus` as an `int`, or raise an error unless it numbers a node of `tree`."""
    return require_int(focus, "focus", minimum=1, maximum=tree.size)


def _listed(values: Any, name: str, most: int) -> list[Any]:
    """Return the first `most` of `values`, which must be an iterable other than one tree.

    An error calls the argument `name`.
    """
    is_single = isinstance(values, Tree) or getattr(values, "ndim", 1) == 0
    if is_single or not isinstance(values, Iterable):
        raise InputTypeError(f"{name} must be a list or another iterable, not {quoted(values)}.")
    return list(islice(values, most))
