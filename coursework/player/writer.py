"""Building frames step by step, and keeping track of their size."""

from functools import partial
from itertools import chain
from operator import itemgetter
from typing import Any, TypeVar

from coursework.pictures import Picture
from coursework.pictures.diagram.nodes import NodeTypes
from coursework.pictures.svg import words
from coursework.player.frames import (
    ALT_SEPARATOR,
    MAX_PARTS,
    NOTHING,
    CallRecord,
    Frames,
    PictureRecord,
    StepMove,
    compact_json,
    difference,
)
from coursework.player.object_log import ObjectLog
from coursework.player.objects import ObjectsWriter

Item = TypeVar("Item")
Sentence = tuple[str, ...]
MAX_PICTURE_LENGTH = 600_000  # characters of SVG
COLOURING = 4  # how much bigger source code becomes once its words are coloured
MAX_SIZE_WITH_SCENES = 1_750_000
MAX_SCENES_SIZE = 700_000
# About how long these are in JSON, without their lists.
CALL_SIZE, MOVE_SIZE, INDEX_SIZE, STEP_SIZE = 22, 28, 5, 3

_EXCUSE = "This picture is too big for the player."
TOO_BIG = Picture(340, 20, (words(170, 10, _EXCUSE),), _EXCUSE)

OUTCOME = CallRecord._fields.index("outcome")
_lists_of_move = itemgetter(*map(StepMove._fields.index, ("changes", "others", "objects")))
_arguments_of_call = itemgetter(CallRecord._fields.index("arguments"))


class Table(dict[Item, int]):
    """Gives the index of any item in the list `stored`, to which a new item is added.

    >>> texts = Table([])
    >>> texts["a"], texts["b"], texts["a"], texts.stored
    (0, 1, 0, ['a', 'b'])
    """

    def __init__(self, stored: list[Item]) -> None:
        self.stored = stored

    def __missing__(self, item: Item) -> int:
        index = self[item] = len(self)
        self.stored.append(item)
        return index


class FramesWriter:
    """Builds `frames` step by step. Look an item up in one of its tables to store it."""

    def __init__(self) -> None:
        self.frames = frames = Frames()
        self.texts, self.markup = Table(frames.texts), Table(frames.markup)
        self.sentences: Table[Sentence] = Table([])
        # Named tuples are slow to make, so these hold the fields of `StepMove`s and `CallRecord`s.
        self.moves: Table[tuple[Any, ...]] = Table([])
        self.calls: list[list[Any]] = []
        self.objects = ObjectLog()
        self._pictures: dict[Picture, int] = {}
        self._unpacked: list[tuple[list[int], list[int]]] = []
        self._picture = NOTHING  # the one on show
        self._size = 0  # without the steps
        self._measured = [0] * 7  # how many items of each list that size includes

    def size(self) -> int:
        """Return about how long the frames are so far, as JSON."""
        frames = self.frames
        lists: list[list[Any]] = [self.moves.stored, self.calls, frames.sources]
        lists += frames.texts, frames.markup, self.sentences.stored, frames.pictures
        unmeasured = [items[start:] for items, start in zip(lists, self._measured, strict=True)]
        self._measured = list(map(len, lists))
        moves, calls, sources, *others = unmeasured
        indices = chain(*map(_lists_of_move, moves), map(_arguments_of_call, calls))
        self._size += MOVE_SIZE * len(moves) + CALL_SIZE * len(calls)
        self._size += INDEX_SIZE * sum(map(len, indices))
        self._size += len(compact_json([*chain(*others), *sources * COLOURING])) - len("[]")
        return self._size + STEP_SIZE * len(frames.steps)

    def picture(self, picture: Picture | None) -> int:
        """Return the index of `picture`, or NOTHING if it is None or is already on show."""
        if picture is None:
            return NOTHING
        index = self._pictures.get(picture)
        if index is None:
            index = self._pictures[picture] = self._add_picture(picture)
        before, self._picture = self._picture, index
        return NOTHING if index == before else index

    def finish(self, node_types: NodeTypes, wants_objects: bool = False) -> Frames:
        """Return the frames, with an Objects panel. `wants_objects` asks for one in any run."""
        frames = self.frames
        frames.calls = list(map(partial(tuple.__new__, CallRecord), self.calls))
        frames.moves = list(map(partial(tuple.__new__, StepMove), self.moves))
        frames.sentences = list(map(list, self.sentences))
        if self.objects.objects:
            room = min(MAX_SCENES_SIZE, MAX_SIZE_WITH_SCENES - self.size())
            panel = ObjectsWriter(frames, self.objects, node_types, self.texts, self.markup, room)
            panel.write(wants_objects)
        return frames

    def _add_picture(self, picture: Picture) -> int:
        """Store `picture` as a difference from the one on show, and return its index. One that is
        too big is replaced by a notice.
        """
        length = sum(map(len, picture.parts)) + len(picture.alt)
        stored = sum(map(len, filter(self.markup.__contains__, picture.parts)))
        is_full = self.size() + length - stored > MAX_SIZE_WITH_SCENES
        if is_full or length > MAX_PICTURE_LENGTH or len(picture.parts) > MAX_PARTS:
            picture = TOO_BIG
        parts = [self.markup[part] for part in picture.parts]
        alt = [self.texts[piece] for piece in picture.alt.split(ALT_SEPARATOR)]
        old_parts, old_alt = self._unpacked[self._picture] if self._unpacked else ([], [])
        self._unpacked.append((parts, alt))
        size = round(picture.width), round(picture.height)
        differences = difference(old_parts, parts), difference(old_alt, alt)
        self.frames.pictures.append(
            PictureRecord(*size, self._picture, *differences, *picture.origin)
        )
        return len(self.frames.pictures) - 1
