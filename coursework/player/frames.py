"""A step-through as plain data. Whatever repeats is stored once, and named by its index."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

NOTHING = -1  # in place of an index
PANELS = ("code", "picture", "stack", "tree", "output")
MIN_COPY = 3
ALT_SEPARATOR = ", "


class Action(IntEnum):
    """What a step does to the stack. A call that leaves is still on it during that step."""

    LINE = 0
    CALL = 1
    RESUME = 2
    RETURN = 3
    YIELD = 4
    RAISE = 5
    END = 6


class Source(NamedTuple):
    name: str
    parameters: list[str]
    lines: list[str]


class CallRecord(NamedTuple):
    source: int
    parent: int
    outcome: int  # a text, such as "→ 6"
    arguments: list[int]  # texts, one for each parameter


class Move(NamedTuple):
    """What happens in a step. Many steps share one move."""

    action: int
    line: int  # from 1; 0 for none
    sentence: int
    value: int  # the text that goes back; for CALL, the caller's line; for RESUME, the call
    picture: int  # NOTHING keeps the one before
    printed: int
    changes: list[int]  # texts: a name, its value (NOTHING once deleted), the next name, …


# A piece is the index of a text, or [start, length]: a stretch copied from the base picture.
Pieces = list[int | list[int]]


class PictureRecord(NamedTuple):
    width: int
    height: int
    base: int
    parts: Pieces
    alt: Pieces


@dataclass
class Frames:
    """All that the player shows.

    A sentence alternates between words and code. Code starts with "=" if it is literal, "$" if
    it names a variable of the running call, or is one of "@call", "@caller" and "@value".
    """

    title: str = ""
    summary: str = ""
    notice: str = ""
    start: int = 0
    panels: list[str] = field(default_factory=list)  # those open at first; empty for the usual
    texts: list[str] = field(default_factory=list)
    markup: list[str] = field(default_factory=list)  # SVG elements, kept apart from mere text
    sentences: list[list[str]] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    calls: list[CallRecord] = field(default_factory=list)
    pictures: list[PictureRecord] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    steps: list[int] = field(default_factory=list)

    def to_json(self) -> str:
        """The frames as JSON, which `read_frames` reads back."""
        return compact_json(vars(self))

    def arguments_of(self, call: CallRecord) -> list[str]:
        return [self.texts[argument] for argument in call.arguments]

    def label_of(self, call: CallRecord) -> str:
        return call_text(self.sources[call.source].name, self.arguments_of(call))

    def outcome_of(self, call: CallRecord) -> str:
        return "" if call.outcome == NOTHING else self.texts[call.outcome]


def call_text(name: str, arguments: Iterable[str]) -> str:
    """A call as it is written. An empty argument stands for `*args` or `**kwargs` with none.

    >>> call_text("f", ["1", "", "z=2"])
    'f(1, z=2)'
    """
    return f"{name}({', '.join(filter(None, arguments))})"


_ENCODER = json.JSONEncoder(separators=(",", ":"))


def compact_json(data: object) -> str:
    r"""JSON that is safe inside a <script> element.

    >>> print(compact_json(["</script>", 1]))
    ["\u003c/script>",1]
    """
    return _ENCODER.encode(data).replace("<", r"\u003c")


# One picture differs little from the one before, so only the difference is stored.


def difference(base: Sequence[int], items: Sequence[int]) -> Pieces:
    """The items, with stretches that the base has too written as [start, length].

    >>> difference([1, 2, 3, 4], [9, 2, 3, 4, 1])
    [9, [1, 3], 1]
    """
    places = {item: place for place, item in reversed(list(enumerate(base)))}
    pieces: Pieces = []
    at = 0
    while at < len(items):
        start = places.get(items[at], len(base))
        length, longest = 0, min(len(base) - start, len(items) - at)
        while length < longest and base[start + length] == items[at + length]:
            length += 1
        if length >= MIN_COPY:
            pieces.append([start, length])
            at += length
        else:
            pieces.append(items[at])
            at += 1
    return pieces


def rebuilt(base: Sequence[int], pieces: Pieces) -> list[int]:
    """The inverse of `difference`.

    >>> rebuilt([1, 2, 3, 4], [9, [1, 3], 1])
    [9, 2, 3, 4, 1]
    """
    items: list[int] = []
    for piece in pieces:
        items += [piece] if isinstance(piece, int) else base[piece[0] : piece[0] + piece[1]]
    return items


def part_counts(records: Sequence[PictureRecord]) -> Iterator[int]:
    """How many parts each picture has."""
    for record in records:
        yield sum(1 if isinstance(piece, int) else piece[1] for piece in record.parts)


def unpacked_picture(records: Sequence[PictureRecord], index: int) -> tuple[list[int], list[int]]:
    """All the parts of one picture, and all the pieces of its description."""
    chain = []
    while index != NOTHING:
        chain.append(records[index])
        index = records[index].base
    parts: list[int] = []
    alt: list[int] = []
    for record in reversed(chain):
        parts, alt = rebuilt(parts, record.parts), rebuilt(alt, record.alt)
    return parts, alt
