"""Links drawn as they stand, even halfway through a change. Entry k of a list describes node k."""

from collections.abc import Iterator, Mapping, Sequence

from coursework.pictures import Picture, beside, captioned, labelled_tree

MOST_TREES_IN_FOREST = 20


def sketch_tree(
    left: Sequence[int],
    right: Sequence[int],
    marks: Mapping[int, str],
    labels: Sequence[object] | None = None,
    root: int = 1,
) -> Picture:
    """The binary tree below `root`."""
    return labelled_tree(
        root if root < len(left) else None,
        children=lambda node: (left[node] or None, right[node] or None),
        label=lambda node: node if labels is None else labels[node - 1],
        mark=marks.get,
    )


def sketch_forest(
    left: Sequence[int], right: Sequence[int], firsts: Sequence[int], marks: Mapping[int, str]
) -> Picture:
    """The forest whose roots are the `firsts` and their later siblings."""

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
    forest = beside(*map(sketch, roots[:MOST_TREES_IN_FOREST]), gap=14)
    if len(roots) > MOST_TREES_IN_FOREST:
        return captioned(forest, f"{MOST_TREES_IN_FOREST} of {len(roots):,} trees")
    return forest
