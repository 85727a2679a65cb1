"""One picture differs little from the one before, so only the difference is stored."""

from collections.abc import Iterator, Sequence

from coursework.player.frames import NOTHING, PictureRecord, Pieces

SHORTEST_COPY = 3
ALT_SEPARATOR = ", "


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
        if length >= SHORTEST_COPY:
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


def lengths(records: Sequence[PictureRecord]) -> Iterator[int]:
    """How many parts each picture has."""
    for record in records:
        yield sum(1 if isinstance(piece, int) else piece[1] for piece in record.parts)


def whole(records: Sequence[PictureRecord], index: int) -> tuple[list[int], list[int]]:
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
