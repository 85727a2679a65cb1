"""Building frames step by step, and knowing their size all along."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from coursework.pictures import Picture
from coursework.player.frames import (
    ALT_SEPARATOR,
    NOTHING,
    Action,
    CallRecord,
    Frames,
    Move,
    PictureRecord,
    Source,
    compact_json,
    difference,
)

Sentence = tuple[str, ...]
MAX_PICTURE_LENGTH = 80_000  # characters of SVG
COLOURING = 4  # how much bigger source code becomes once its words are coloured
OUTCOME_SIZE = 4


class FramesWriter:
    """Adds to `frames`. `size` is about the length of their JSON."""

    def __init__(self) -> None:
        self.frames = Frames()
        self.size = 0
        self._indices: dict[tuple[int, Hashable], int] = {}
        self._pictures: list[tuple[list[int], list[int]]] = []
        self._picture = NOTHING  # the one on show

    def add_source(self, source: Source) -> int:
        self.size += (COLOURING - 1) * len(compact_json(source))
        return self._append(self.frames.sources, source)

    def add_call(self, source: int, parent: int, arguments: Sequence[str]) -> int:
        self.size += OUTCOME_SIZE
        record = CallRecord(source, parent, NOTHING, [self.text(text) for text in arguments])
        return self._append(self.frames.calls, record)

    def set_outcome(self, call: int, outcome: str) -> None:
        self.frames.calls[call] = self.frames.calls[call]._replace(outcome=self.text(outcome))

    def add_step(
        self,
        action: Action,
        line: int,
        sentence: Sentence,
        *,
        value: int = NOTHING,
        picture: Picture | None = None,
        printed: str = "",
        changes: Mapping[str, str | None] | None = None,
    ) -> None:
        """One more step. A change to None deletes the variable."""
        said = self._shared(self.frames.sentences, sentence, list(sentence))
        flat = [self.text(text) for change in (changes or {}).items() for text in change]
        fields = (action, line, said, value, self._show(picture), self.text(printed or None))
        move = self._shared(self.frames.moves, (*fields, *flat), Move(*fields, flat))
        self.frames.steps.append(move)
        self.size += len(str(move)) + 1

    def text(self, text: str | None) -> int:
        return NOTHING if text is None else self._shared(self.frames.texts, text, text)

    def _show(self, picture: Picture | None) -> int:
        """The picture's index, or NOTHING if it is on show already."""
        if picture is None:
            return NOTHING
        key = (id(self.frames.pictures), picture)
        if key not in self._indices:
            self._indices[key] = self._add_picture(picture)
        before, self._picture = self._picture, self._indices[key]
        return NOTHING if self._picture == before else self._picture

    def _add_picture(self, picture: Picture) -> int:
        if sum(map(len, picture.parts)) + len(picture.alt) > MAX_PICTURE_LENGTH:
            picture = Picture(0, 0, (), "This picture is too big for the player.")
        parts = [self._shared(self.frames.markup, part, part) for part in picture.parts]
        alt = [self.text(piece) for piece in picture.alt.split(ALT_SEPARATOR)]
        old_parts, old_alt = self._pictures[self._picture] if self._pictures else ([], [])
        self._pictures.append((parts, alt))
        size = round(picture.width), round(picture.height)
        differences = difference(old_parts, parts), difference(old_alt, alt)
        return self._append(self.frames.pictures, PictureRecord(*size, self._picture, *differences))

    def _shared(self, table: list[Any], key: Hashable, entry: object) -> int:
        """The index of the entry in the table, where it is added the first time."""
        index = self._indices.get((id(table), key))
        if index is None:
            index = self._indices[id(table), key] = self._append(table, entry)
        return index

    def _append(self, table: list[Any], entry: object) -> int:
        table.append(entry)
        self.size += len(compact_json(entry)) + 1
        return len(table) - 1
