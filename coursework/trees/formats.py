"""Eight ways to write a tree down (The Art of Computer Programming, 7.2.1.6).

A binary tree stands for a forest: left is first child, right is next sibling. Every format is read
into the levels of the forest's nodes (format C) and written from them.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple, overload

from coursework.support import (
    InputError,
    TextError,
    normalise,
    quoted,
    require_choice,
    require_ints,
    require_text,
)
from coursework.trees.tree import CLOSE, MAX_NODES, OPEN, Bits, Tree, require_tree, trusted_tree

Levels = Sequence[int]

BIT_OF = {"(": OPEN, "0": OPEN, ")": CLOSE, "1": CLOSE}
SKIPPED = " \n"


@overload
def convert(value: Any, source: str, target: Literal["LR"]) -> Tree: ...
@overload
def convert(
    value: Any, source: str, target: Literal["A", "C", "D", "E", "P", "S", "Z"]
) -> tuple[int, ...]: ...
@overload
def convert(value: Any, source: str, target: str) -> Tree | tuple[int, ...]: ...
def convert(value: Any, source: str, target: str) -> Tree | tuple[int, ...]:
    """Convert `value` from the format `source` to the format `target`: see `FORMATS`.

    Each format has a reader and a writer, such as `trees.formats.from_bits` and
    `trees.formats.to_links`. The forest's levels pass from one to the other.

    >>> convert("(()(()))", "A", "LR")
    Tree(left=(2, 0, 4, 0), right=(0, 3, 0, 0))
    >>> convert((0, 1, 1, 2), "C", "S")
    (3, 0, 1, 0)
    """
    read = _FORMATS[require_choice(source, "source", _FORMATS)].read
    write = _FORMATS[require_choice(target, "target", _FORMATS)].write
    return write(read(value))


def parentheses(value: Any, source: str = "LR") -> str:
    """Return `value`, a tree in the format `source`, as text with parentheses for each node.

    >>> parentheses(((2, 0, 4, 0), (0, 3, 0, 0))), parentheses((0, 1, 0, 1), "A")
    ('(()(()))', '()()')
    """
    return "".join(["()"[bit] for bit in convert(value, source, "A")])


def require_bits(value: Any) -> Bits:
    """Check `value`, nested parentheses as bits or as text, and return it as a tuple of bits."""
    return convert(value, "A", "A")


# From each format to levels, saying what is wrong with a malformed value.


def from_bits(value: Any) -> list[int]:
    """Return the levels of the nodes of `value`, in format A: parentheses as bits or as text."""
    if isinstance(value, str):
        value = _bits_in_text(value)
    bits = require_ints(value, "format A", limit=2 * MAX_NODES)
    levels = []
    depth = 0
    for place, bit in enumerate(bits, start=1):
        if bit == OPEN:
            levels.append(depth)
            depth += 1
        elif bit == CLOSE and depth > 0:
            depth -= 1
        else:
            rule = "no ( is open there" if bit == CLOSE else "it must be 0 for ( or 1 for )"
            raise _wrong_entry("A", bits, place, rule)
    if depth:
        raise InputError(f"{quoted(bits)} is not in format A: it leaves {depth:,} ( open. Add 1s.")
    return levels


def _bits_in_text(text: str) -> list[int]:
    """Return the parentheses in `text` as bits, 0 for `(`. Raise an error unless they balance."""
    # There is room for a space after every character.
    plain = normalise(require_text(text, "format A", limit=4 * MAX_NODES))
    bits, unclosed = [], []
    for position, character in enumerate(plain):
        if character in SKIPPED:
            continue
        if character not in BIT_OF:
            raise TextError(f"{character!r} is no parenthesis. Use ( and ).", text, position)
        bits.append(BIT_OF[character])
        if bits[-1] == OPEN:
            unclosed.append(position)
        elif unclosed:
            unclosed.pop()
        else:
            raise TextError("This ) closes nothing. Remove it, or add a (.", text, position)
    if unclosed:
        raise TextError("This ( is never closed. Add a ).", text, unclosed[-1])
    return bits


def from_levels(value: Any) -> tuple[int, ...]:
    """Check `value`, in format C (each node's level), and return it as a tuple."""
    levels = _entries(value, "C")
    deepest = 0
    for node, level in enumerate(levels, start=1):
        if not 0 <= level <= deepest:
            raise _out_of_range("C", levels, node, 0, deepest)
        deepest = level + 1
    return levels


def from_runs(value: Any) -> list[int]:
    """Return the levels of the nodes of `value`, in format D: the run of `)` after each `(`."""
    runs = _entries(value, "D")
    levels = []
    depth = 0
    for node, run in enumerate(runs, start=1):
        levels.append(depth)
        depth += 1
        fewest = depth if node == len(runs) else 0
        if not fewest <= run <= depth:
            raise _out_of_range("D", runs, node, fewest, depth)
        depth -= run
    return levels


def from_children(value: Any) -> list[int]:
    """Return the levels of the nodes of `value`, in format E: each node's number of children."""
    counts = _entries(value, "E")
    levels = []
    promised: list[int] = []  # the levels of the children still to come
    for node, count in enumerate(counts, start=1):
        level = promised.pop() if promised else 0
        levels.append(level)
        spare_nodes = len(counts) - node - len(promised)
        if not 0 <= count <= spare_nodes:
            raise _out_of_range("E", counts, node, 0, spare_nodes)
        promised += [level + 1] * count
    return levels


def from_links(value: Any) -> list[int]:
    """Return the levels of the forest nodes of `value`, in format LR: left and right links."""
    tree = require_tree(value)
    level_of = [0] * (tree.size + 1)
    for node, (child, sibling) in enumerate(zip(tree.left, tree.right, strict=True), start=1):
        level_of[child] = level_of[node] + 1
        level_of[sibling] = level_of[node]
    return level_of[1:]


def from_matches(value: Any) -> list[int]:
    """Return the levels of the nodes of `value`, in format P: which `(` each `)` matches."""
    matches = _entries(value, "P")
    levels: list[int] = []
    unclosed: list[int] = []
    for place, node in enumerate(matches, start=1):
        if not 1 <= node <= len(matches):
            raise _out_of_range("P", matches, place, 1, len(matches))
        while len(levels) < node:
            levels.append(len(unclosed))
            unclosed.append(len(levels))
        if not unclosed or unclosed[-1] != node:
            rule = f"{unclosed[-1]} must close first" if node in unclosed else "that came earlier"
            raise _wrong_entry("P", matches, place, rule)
        unclosed.pop()
    return levels


def from_descendants(value: Any) -> list[int]:
    """Return the levels of the nodes of `value`, in format S: each node's descendant count."""
    counts = _entries(value, "S")
    levels = []
    ends = [len(counts)]  # the last node of the forest, then of each ancestor's subtree
    for node, count in enumerate(counts, start=1):
        while ends[-1] < node:
            ends.pop()
        if not 0 <= count <= ends[-1] - node:
            raise _out_of_range("S", counts, node, 0, ends[-1] - node)
        levels.append(len(ends) - 1)
        ends.append(node + count)
    return levels


def from_positions(value: Any) -> list[int]:
    """Return the levels of the nodes of `value`, in format Z: the position of each `(`."""
    positions = _entries(value, "Z")
    levels = []
    earliest = 1
    for node, position in enumerate(positions, start=1):
        latest = 2 * node - 1
        if not earliest <= position <= latest:
            raise _out_of_range("Z", positions, node, earliest, latest)
        levels.append(latest - position)
        earliest = position + 1
    return levels


def _entries(value: Any, name: str) -> tuple[int, ...]:
    """Return `value` as a tuple of integers, or raise an error that names the format `name`."""
    return require_ints(value, f"format {name}", limit=MAX_NODES)


def _out_of_range(
    name: str, entries: tuple[int, ...], place: int, low: int, high: int
) -> InputError:
    """Return the error that entry `place` (from 1) of `entries`, in format `name`, is not from
    `low` to `high`.
    """
    allowed = f"{low}" if low == high else f"from {low} to {high}"
    return _wrong_entry(name, entries, place, f"it must be {allowed}")


def _wrong_entry(name: str, entries: tuple[int, ...], place: int, rule: str) -> InputError:
    """Return the error that entry `place` (from 1) of `entries` breaks `rule` of format `name`."""
    return InputError(
        f"{quoted(entries)} is not in format {name}: "
        f"entry {place:,} is {quoted(entries[place - 1])}, but {rule}."
    )


# From levels, in preorder, to each format.


def to_positions(levels: Levels) -> tuple[int, ...]:
    """Convert `levels` to format Z, the position of each `(`.

    Each earlier node has written two characters, but an ancestor only one.
    """
    return tuple(2 * earlier - level + 1 for earlier, level in enumerate(levels))


def to_bits(levels: Levels) -> tuple[int, ...]:
    """Convert `levels` to format A, with 0 for `(` and 1 for `)`."""
    string = [CLOSE] * (2 * len(levels))
    for position in to_positions(levels):
        string[position - 1] = OPEN
    return tuple(string)


def to_runs(levels: Levels) -> tuple[int, ...]:
    """Convert `levels` to format D, the number of `)` directly after each `(`."""
    return tuple(level + 1 - next_level for level, next_level in pairwise([*levels, 0]))


def to_children(levels: Levels) -> tuple[int, ...]:
    """Convert `levels` to format E, each node's number of children."""
    counts = [0] * len(levels)
    latest_at = [0] * len(levels)
    for node, level in enumerate(levels):
        latest_at[level] = node
        if level:
            counts[latest_at[level - 1]] += 1
    return tuple(counts)


def to_links(levels: Levels) -> Tree:
    """Convert `levels` to format LR, a `Tree`."""
    left, right = [0] * (len(levels) + 1), [0] * (len(levels) + 1)
    latest_at = [0] * len(levels)
    previous_level = -1
    for node, level in enumerate(levels, start=1):
        if level > previous_level:
            left[node - 1] = node
        else:
            right[latest_at[level]] = node
        latest_at[level], previous_level = node, level
    return trusted_tree(left[1:], right[1:])


def to_matches(levels: Levels) -> tuple[int, ...]:
    """Convert `levels` to format P, the number of the `(` that each `)` matches."""
    return tuple(node for node, _ in _closings(levels))


def to_descendants(levels: Levels) -> tuple[int, ...]:
    """Convert `levels` to format S, each node's number of descendants."""
    counts = [0] * len(levels)
    for node, last_descendant in _closings(levels):
        counts[node - 1] = last_descendant - node
    return tuple(counts)


def _closings(levels: Levels) -> Iterator[tuple[int, int]]:
    """Yield, for each `)` of the forest `levels`, the node it closes and the latest one opened."""
    unclosed = []
    for node, run in enumerate(to_runs(levels), start=1):
        unclosed.append(node)
        for _ in range(run):
            yield unclosed.pop(), node


class Format(NamedTuple):
    """What a format's entries mean, and how to get between it and levels."""

    meaning: str
    read: Callable[[Any], Sequence[int]]
    write: Callable[[Sequence[int]], Tree | tuple[int, ...]]


_FORMATS = {
    "A": Format("2n bits: 0 is ( and 1 is )", from_bits, to_bits),
    "C": Format("the level of each forest node", from_levels, tuple),
    "D": Format("how many ) come directly after each (", from_runs, to_runs),
    "E": Format("how many children each forest node has", from_children, to_children),
    "LR": Format("each node's left and right child", from_links, to_links),
    "P": Format("which ( each ) matches", from_matches, to_matches),
    "S": Format("how many descendants each forest node has", from_descendants, to_descendants),
    "Z": Format("the position of each (, from 1", from_positions, to_positions),
}

FORMATS = {name: entry.meaning for name, entry in _FORMATS.items()}
