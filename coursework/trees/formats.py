"""Eight ways to write a tree down (The Art of Computer Programming, 7.2.1.6).

A binary tree stands for a forest: left is first child, right is next sibling. Every format is read
into the levels of the forest's nodes (format C) and written from them.
"""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, overload

from coursework.support import require_choice
from coursework.trees import reading, writing
from coursework.trees.ballots import Bits
from coursework.trees.tree import Tree


class Format(NamedTuple):
    """What a format's entries mean, and how to get between it and levels."""

    meaning: str
    read: Callable[[Any], Sequence[int]]
    write: Callable[[Sequence[int]], Tree | tuple[int, ...]]


_FORMATS = {
    "A": Format("2n bits: 0 is ( and 1 is )", reading.from_bits, writing.bits),
    "C": Format("the level of each forest node", reading.from_levels, tuple),
    "D": Format("how many ) come directly after each (", reading.from_runs, writing.runs),
    "E": Format("how many children each forest node has", reading.from_children, writing.children),
    "LR": Format("each node's left and right child", reading.from_links, writing.links),
    "P": Format("which ( each ) matches", reading.from_matches, writing.matches),
    "S": Format(
        "how many descendants each forest node has", reading.from_descendants, writing.descendants
    ),
    "Z": Format("the position of each (, from 1", reading.from_positions, writing.positions),
}

FORMATS = {name: entry.meaning for name, entry in _FORMATS.items()}


@overload
def convert(value: Any, source: str, target: Literal["LR"]) -> Tree: ...
@overload
def convert(
    value: Any, source: str, target: Literal["A", "C", "D", "E", "P", "S", "Z"]
) -> tuple[int, ...]: ...
@overload
def convert(value: Any, source: str, target: str) -> Tree | tuple[int, ...]: ...
def convert(value: Any, source: str, target: str) -> Tree | tuple[int, ...]:
    """The same tree in another of the `FORMATS`. Format A may also be given as text.

    >>> convert("(()(()))", "A", "LR")
    Tree(left=(2, 0, 4, 0), right=(0, 3, 0, 0))
    >>> convert((0, 1, 1, 2), "C", "S")
    (3, 0, 1, 0)
    """
    read = _FORMATS[require_choice(source, "source", _FORMATS)].read
    write = _FORMATS[require_choice(target, "target", _FORMATS)].write
    return write(read(value))


def parentheses(value: Any, source: str = "LR") -> str:
    """The tree as text, with a pair of parentheses for each node of its forest.

    >>> parentheses(((2, 0, 4, 0), (0, 3, 0, 0))), parentheses((0, 1, 0, 1), "A")
    ('(()(()))', '()()')
    """
    return "".join(["()"[bit] for bit in convert(value, source, "A")])


def require_bits(value: Any) -> Bits:
    """The value, nested parentheses as bits or as text, as a tuple of bits."""
    return convert(value, "A", "A")
