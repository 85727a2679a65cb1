"""What a student sees while stepping through the tree algorithms.

The sketches draw links as they stand, even halfway through a change. Entry k of their lists
describes node k.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from coursework.pictures import Picture, above, beside, captioned, cells, labelled_tree

Variables = Mapping[str, Any]

MAX_PIECES = 3
MAX_TREES_IN_FOREST = 20


def links_view(variables: Variables) -> Picture | None:
    """Draw the lists `left` and `right` in `variables`, their tree, and any cut-off pieces."""
    if not _has_lists(variables, "left", "right"):
        return None
    left, right = variables["left"], variables["right"]
    cursors = {name: variables[name] for name in ("node", "before", "last") if variables.get(name)}
    marks = {cursors.get("last", 0): "good", cursors.get("node", 0): "focus"}
    linked = {*left, *right}
    loose = [node for node in range(2, len(left)) if node not in linked]
    pieces = [sketch_tree(left, right, marks, root=root) for root in loose[:MAX_PIECES]]
    drawn = beside(
        sketch_tree(left, right, marks), *(captioned(piece, "cut off") for piece in pieces)
    )
    return beside(_arrays(left, right, cursors), drawn, gap=0)


def forest_view(variables: Variables) -> Picture | None:
    """Draw the lists `left` and `right` in `variables`, and the forest built so far."""
    if not _has_lists(variables, "left", "right", "roots") or "node" not in variables:
        return None
    left, right, roots, node = (variables[name] for name in ("left", "right", "roots", "node"))
    linked = {*left, *right}
    firsts = [root for root in dict.fromkeys([node, *reversed(roots)]) if root not in linked]
    forest = sketch_forest(left, right, firsts, {node: "focus"})
    return beside(_arrays(left, right, {"node": node}), captioned(forest, "forest so far"), gap=0)


def traversal_view(variables: Variables) -> Picture | None:
    """Draw the `tree` in `variables`, with `node` and the `visited` nodes marked."""
    if not _has_lists(variables, "tree"):
        return None
    left, right = variables["tree"]
    visited = variables["visited"] if _has_lists(variables, "visited") else []
    marks = dict.fromkeys(visited, "good") | {variables.get("node", 0): "focus"}
    tree = sketch_tree([0, *left], [0, *right], marks)
    return above(tree, cells(visited, title="visited", first_index=1)) if visited else tree


def parentheses_view(variables: Variables) -> Picture | None:
    """Draw the `bits` in `variables` as parentheses, with a cursor at `place`."""
    if not _has_lists(variables, "bits"):
        return None
    cursors = {"place": variables["place"]} if "place" in variables else {}
    return cells(["()"[bit] for bit in variables["bits"]], cursors=cursors)


def _has_lists(variables: Variables, *names: str) -> bool:
    """Return whether each of `names` is a sequence in `variables`."""
    return all(isinstance(variables.get(name), Sequence) for name in names)


def _arrays(left: Sequence[int], right: Sequence[int], cursors: Mapping[str, int]) -> Picture:
    """Draw the link lists `left` and `right` as two rows of cells, with named `cursors`."""
    # Both arrays always have a cursor, which keeps their columns in line.
    return above(
        cells(left[1:], first_index=1, title="L", cursors={"node": cursors.get("node", 1)}),
        cells(right[1:], first_index=1, title="R", cursors=cursors or {"node": 1}),
        gap=0,
    )


def sketch_tree(
    left: Sequence[int],
    right: Sequence[int],
    marks: Mapping[int, str],
    labels: Sequence[object] | None = None,
    root: int = 1,
) -> Picture:
    """Draw the binary tree below `root` from the links `left` and `right`, unchecked.

    `marks` highlights nodes, and `labels` replace their numbers.
    """
    return labelled_tree(
        root if root < len(left) else None,
        children=lambda node: (left[node] or None, right[node] or None),
        label=lambda node: node if labels is None else labels[node - 1],
        mark=marks.get,
    )


def sketch_forest(
    left: Sequence[int], right: Sequence[int], firsts: Sequence[int], marks: Mapping[int, str]
) -> Picture:
    """Draw the forest whose roots are `firsts` and their later siblings, unchecked.

    `left` holds each node's first child, and `right` its next sibling. `marks` highlights nodes.
    """

    def siblings(node: int) -> Iterator[int]:
        while node:
            yield node
            node = right[node]

    def sketch(root: int | None) -> Picture:
        return labelled_tree(
            root, children=lambda node: siblings(left[node]), label=str, mark=marks.get
        )

    roots = [root for first in firsts for root in siblings(first)]
    if not roots:
        return sketch(None)
    forest = beside(*map(sketch, roots[:MAX_TREES_IN_FOREST]), gap=14)
    if len(roots) > MAX_TREES_IN_FOREST:
        return captioned(forest, f"{MAX_TREES_IN_FOREST} of {len(roots):,} trees")
    return forest
