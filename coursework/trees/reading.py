"""From each format to the levels of a forest's nodes, saying what is wrong with a malformed one."""

from typing import Any

from coursework.support import (
    InputError,
    TextError,
    normalise,
    quoted,
    require_ints,
    require_text,
)
from coursework.trees.ballots import CLOSE, OPEN
from coursework.trees.tree import MAX_NODES, require_tree

BIT_OF = {"(": OPEN, "0": OPEN, ")": CLOSE, "1": CLOSE}
SKIPPED = " \n"


def from_bits(value: Any) -> list[int]:
    """Format A, as numbers or as text."""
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
    """Format C."""
    levels = _entries(value, "C")
    deepest = 0
    for node, level in enumerate(levels, start=1):
        if not 0 <= level <= deepest:
            raise _out_of_range("C", levels, node, 0, deepest)
        deepest = level + 1
    return levels


def from_runs(value: Any) -> list[int]:
    """Format D."""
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
    """Format E."""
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
    """Format LR."""
    tree = require_tree(value)
    level_of = [0] * (tree.size + 1)
    for node, (child, sibling) in enumerate(zip(tree.left, tree.right, strict=True), start=1):
        level_of[child] = level_of[node] + 1
        level_of[sibling] = level_of[node]
    return level_of[1:]


def from_matches(value: Any) -> list[int]:
    """Format P."""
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
    """Format S."""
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
    """Format Z."""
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
    return require_ints(value, f"format {name}", limit=MAX_NODES)


def _out_of_range(
    name: str, entries: tuple[int, ...], place: int, low: int, high: int
) -> InputError:
    allowed = f"{low}" if low == high else f"from {low} to {high}"
    return _wrong_entry(name, entries, place, f"it must be {allowed}")


def _wrong_entry(name: str, entries: tuple[int, ...], place: int, rule: str) -> InputError:
    return InputError(
        f"{quoted(entries)} is not in format {name}: "
        f"entry {place:,} is {quoted(entries[place - 1])}, but {rule}."
    )
