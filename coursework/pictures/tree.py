"""The one picture of a labelled tree: shapes, parse trees, expressions and calls."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from operator import sub
from typing import Self, TypeVar

from coursework.pictures.svg import FAINT, Picture, box, line, outline, text_width, words
from coursework.support import clipped

Node = TypeVar("Node")
Contour = tuple[list[float], list[float]]  # the left and right edges of a subtree, level by level

NODE_HEIGHT = 26
NOTE_HEIGHT = 14
EDGE_HEIGHT = 18
GAP = 10
MAX_LABEL_LENGTH = 36
MAX_NODES = 150
MAX_LEVELS = 24


@dataclass(slots=True)
class Subtree:
    """The room that a node takes, and the nodes below it. `arrange` sets the offsets."""

    width: float
    children: list[Self] = field(default_factory=list)
    offset: float = 0  # from the centre of its parent


@dataclass
class _Box(Subtree):
    """A node as drawn. An empty slot has no label: it takes up room, but is not seen."""

    width: float = NODE_HEIGHT
    label: str | None = None
    mark: str | None = None
    note: str | None = None
    key: int | None = None

    def __post_init__(self) -> None:
        longest = max(self.label or "", self.note or "", key=len)
        if len(longest) > 2:
            self.width = text_width(longest) + 14


def labelled_tree(
    root: Node | None,
    *,
    children: Callable[[Node], Iterable[Node | None]],
    label: Callable[[Node], object],
    mark: Callable[[Node], str | None] | None = None,
    alt: str | None = None,
    note: Callable[[Node], str] | None = None,
    key: Callable[[Node], int] | None = None,
    label_length: int = MAX_LABEL_LENGTH,
) -> Picture:
    """Draw the tree under `root`, of any type. What does not fit is drawn as "…".

    A child that is None is an empty slot, which keeps a lone child on its own side. A node's
    mark is "focus", "good", "bad", "faint" or None. Its note is a second line under its label.
    With a key, the node and the edge above it form a `<g data-key>` that a script can restyle.
    Labels are cut to `label_length`, and `alt` replaces the picture's own description.

    >>> labelled_tree(1, children=lambda k: [2 * k, 2 * k + 1] if k < 3 else [], label=str)
    <Picture: A tree: 1 (2 (4, 5), 3).>
    """
    if root is None:
        return Picture(90, NODE_HEIGHT, (words(45, 13, "empty tree", FAINT),), "The empty tree.")

    def boxed(node: Node | None) -> _Box:
        if node is None:
            return _Box()
        text = clipped(str(label(node)), label_length)
        marked, noted = mark and mark(node), note and note(node)
        return _Box(label=text, mark=marked, note=noted, key=key and key(node))

    top = _top_levels(root, children, boxed)
    lefts, rights = arrange(top)
    left, right = min(lefts), max(rights)
    node_height = NODE_HEIGHT + (NOTE_HEIGHT if note else 0)
    height = len(lefts) * (node_height + EDGE_HEIGHT) - EDGE_HEIGHT
    parts = tuple(_drawn(top, -left, 0, node_height))
    return Picture(right - left, height, parts, alt or f"A tree: {clipped(_spoken(top), 400)}.")


def _top_levels(
    root: Node,
    children: Callable[[Node], Iterable[Node | None]],
    boxed: Callable[[Node | None], _Box],
) -> _Box:
    """Return boxes for as much of the tree under `root` as fits, breadth first.

    `children` gives a node's children, and `boxed` makes its box.
    """
    top = boxed(root)
    room = MAX_NODES - 1
    waiting = deque([(root, top, 1)])
    while waiting:
        node, parent, level = waiting.popleft()
        below = list(islice(children(node), MAX_NODES))
        real = sum(child is not None for child in below)
        if real and (real > room or level == MAX_LEVELS):
            parent.children = [_Box(label="…", mark="faint")]
        elif real:
            room -= real
            parent.children = [boxed(child) for child in below]
            for child, drawn in zip(below, parent.children, strict=True):
                if child is not None:
                    waiting.append((child, drawn, level + 1))
    return top


def arrange(node: Subtree, gap: float = GAP) -> Contour:
    """Set the offsets under `node` by the Reingold-Tilford method, and return its contour.

    Neighbouring subtrees are at least `gap` apart.
    """
    if not node.children:
        return [-node.width / 2], [node.width / 2]
    lefts, rights = arrange(node.children[0], gap)
    offset = node.children[0].offset = 0
    for child in node.children[1:]:
        its_lefts, its_rights = arrange(child, gap)
        offset = child.offset = max(map(sub, rights, its_lefts)) + gap
        for level in range(len(its_lefts)):
            its_lefts[level] += offset
            its_rights[level] += offset
        lefts += its_lefts[len(lefts) :]
        rights[: len(its_rights)] = its_rights
    middle = round(offset / 2)
    for child in node.children:
        child.offset -= middle
    half = node.width / 2
    for level in range(len(lefts)):
        lefts[level] -= middle
        rights[level] -= middle
    return [-half, *lefts], [half, *rights]


def _drawn(node: _Box, x: float, y: float, height: float) -> Iterator[str]:
    """Yield the SVG of `node` at (x, y) and of all the nodes below it, each `height` tall."""
    shapes = list(_shapes(node, x, y, height))
    yield from shapes if node.key is None else [f'<g data-key="{node.key}">', *shapes, "</g>"]
    for child in node.children:
        if child.label is not None:
            yield from _drawn(child, x + child.offset, y + height + EDGE_HEIGHT, height)


def _shapes(node: _Box, x: float, y: float, height: float) -> Iterator[str]:
    """Yield the SVG of the edge from the parent of `node`, and then of `node` itself.

    The node is `height` tall, and the middle of its top is at (x, y).
    """
    if y > 0:
        yield line(x - node.offset, y - EDGE_HEIGHT, x, y)
    radius = NODE_HEIGHT / 2 if node.note is None else NOTE_HEIGHT / 2
    yield box(x - node.width / 2, y, node.width, height, outline(node.mark), radius)
    yield words(x, y + NODE_HEIGHT / 2, node.label or "", FAINT if node.mark == "faint" else "")
    if node.note:
        yield words(x, y + NODE_HEIGHT / 2 + NOTE_HEIGHT + 2, node.note)


def _spoken(node: _Box) -> str:
    """Return the tree under `node` as text like "a (b, c)", for a screen reader."""
    name = "none" if node.label is None else node.label or "node"
    return f"{name} ({', '.join(map(_spoken, node.children))})" if node.children else name
