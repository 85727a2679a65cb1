"""Building frames step by step, and knowing their size all along."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from coursework.pictures import Picture
from coursework.pictures.snapshots import Reader
from coursework.pictures.svg import words
from coursework.player.frames import (
    ALT_SEPARATOR,
    MAX_PARTS,
    NOTHING,
    CallRecord,
    Frames,
    PictureRecord,
    Source,
    StepMove,
    compact_json,
    difference,
    json_length,
)
from coursework.player.object_log import ObjectLog
from coursework.player.objects import ObjectsWriter

Sentence = tuple[str, ...]
MAX_PICTURE_LENGTH = 600_000  # characters of SVG
COLOURING = 4  # how much bigger source code becomes once its words are coloured
MAX_SIZE_WITH_SCENES = 1_750_000
MAX_SCENES_SIZE = 700_000
# About how long these are in JSON, without their lists.
CALL_SIZE, MOVE_SIZE, INDEX_SIZE, STEP_SIZE = 22, 28, 5, 3

_EXCUSE = "This picture is too big for the player."
TOO_BIG = Picture(340, 20, (words(170, 10, _EXCUSE),), _EXCUSE)

# A named tuple's own constructor is written in Python, and a run makes very many.
_call = partial(tuple.__new__, CallRecord)
_move = partial(tuple.__new__, StepMove)
OUTCOME = CallRecord._fields.index("outcome")


class FramesWriter:
    """Builds `frames` step by step. `size` is about the length of their JSON so far."""

    def __init__(self) -> None:
        self.frames = Frames()
        self.size = self._steps_counted = 0
        self.add_step = self.frames.steps.append  # given the index of its `move`
        self.calls: list[list[Any]] = []  # the fields of each `CallRecord`
        self._texts: dict[str, int] = {}
        self._markups: dict[str, int] = {}
        self._sentences: dict[Sentence, int] = {}
        self._moves: dict[tuple[Any, ...], int] = {}
        self._pictures: dict[Picture, int] = {}
        self._unpacked: list[tuple[list[int], list[int]]] = []
        self._picture = NOTHING  # the one on show
        self._objects = ObjectLog()

    def text(self, text: str) -> int:
        """Return the index of `text`, which is stored the first time that it is given."""
        if (index := self._texts.get(text)) is None:
            index = self._texts[text] = self._store(self.frames.texts, text)
        return index

    def _markup_index(self, markup: str) -> int:
        if (index := self._markups.get(markup)) is None:
            index = self._markups[markup] = self._store(self.frames.markup, markup)
        return index

    def _store(self, table: list[str], text: str) -> int:
        table.append(text)
        self.size += json_length(text) + 1
        return len(table) - 1

    def sentence(self, sentence: Sentence) -> int:
        if (index := self._sentences.setdefault(sentence, new := len(self._sentences))) == new:
            self.frames.sentences.append([*sentence])
            self.size += json_length("".join(sentence)) + 3 * len(sentence)
        return index

    def move(self, move: tuple[Any, ...]) -> int:
        """Return the index of the `StepMove` with the fields in `move`, which is stored once."""
        if (index := self._moves.setdefault(move, new := len(self._moves))) == new:
            self.size += MOVE_SIZE + INDEX_SIZE * (len(move[6]) + len(move[7]) + len(move[8]))
        return index

    def add_source(self, source: Source) -> int:
        self.size += COLOURING * len(compact_json(source))
        self.frames.sources.append(source)
        return len(self.frames.sources) - 1

    def add_call(
        self,
        source: int,
        parent: int,
        arguments: tuple[int, ...],
        is_cached: bool = False,
        repeats: int = NOTHING,
        is_helper: bool = False,
    ) -> int:
        """Store a call that is about to start, and return its index. See `CallRecord`."""
        self.calls.append([source, parent, NOTHING, arguments, +is_cached, repeats, +is_helper])
        self.size += CALL_SIZE + INDEX_SIZE * len(arguments)
        return len(self.calls) - 1

    def set_outcome(self, call: int, outcome: int) -> None:
        self.calls[call][OUTCOME] = outcome

    def number(self, value: object) -> int:
        """Return the number by which steps refer to the object `value`."""
        return self._objects.number(value)

    def read_objects(self, read: Reader, changed: Iterable[object]) -> None:
        """Take `read` as the objects' reader from the next step on, in which some have `changed`.

        Call it before the last step, and whenever objects have changed or been numbered.
        """
        self._objects.add(len(self.frames.steps), read, changed)

    def picture(self, picture: Picture | None) -> int:
        """Return the index of `picture`, or NOTHING if it is None or is already on show."""
        if picture is None:
            return NOTHING
        index = self._pictures.get(picture)
        if index is None:
            index = self._pictures[picture] = self._add_picture(picture)
        before, self._picture = self._picture, index
        return NOTHING if index == before else index

    def count_steps(self) -> None:
        """Add the latest steps to `size`. Doing so at each step would take too long."""
        steps = self.frames.steps
        self.size += STEP_SIZE * (len(steps) - self._steps_counted)
        self._steps_counted = len(steps)

    def finish(self, wants_objects: bool = False) -> Frames:
        """Return the frames, with an Objects panel. `wants_objects` asks for one in any run."""
        frames = self.frames
        frames.calls, frames.moves = list(map(_call, self.calls)), list(map(_move, self._moves))
        limit = min(self.size + MAX_SCENES_SIZE, MAX_SIZE_WITH_SCENES)
        if self._objects.objects:
            stores = self.text, self._markup_index
            panel = ObjectsWriter(frames, self._objects, *stores, lambda n: self.size + n > limit)
            panel.write(wants_objects)
        return frames

    def _add_picture(self, picture: Picture) -> int:
        length = sum(map(len, picture.parts)) + len(picture.alt)
        stored = sum(map(len, filter(self._markups.__contains__, picture.parts)))
        is_full = self.size + length - stored > MAX_SIZE_WITH_SCENES
        if is_full or length > MAX_PICTURE_LENGTH or len(picture.parts) > MAX_PARTS:
            picture = TOO_BIG
        parts = [self._markup_index(part) for part in picture.parts]
        alt = [self.text(piece) for piece in picture.alt.split(ALT_SEPARATOR)]
        old_parts, old_alt = self._unpacked[self._picture] if self._unpacked else ([], [])
        self._unpacked.append((parts, alt))
        size = round(picture.width), round(picture.height)
        differences = difference(old_parts, parts), difference(old_alt, alt)
        record = PictureRecord(*size, self._picture, *differences, *picture.origin)
        self.frames.pictures.append(record)
        self.size += len(compact_json(record)) + 1
        return len(self.frames.pictures) - 1
