"""Frames from JSON that anyone may have written, such as a submission in its sandbox."""

import json
import re
from collections.abc import Iterable, Sized
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from coursework.player.frames import (
    FOLDED,
    FORMAT,
    MAX_PARTS,
    NOTHING,
    PANELS,
    Action,
    Frames,
    Pieces,
    Sprite,
    StepMove,
    piece_count,
)
from coursework.support import InputError, require_text

MAX_JSON_LENGTH = 2_000_000
MAX_NUMBER = 10_000_000
MAX_CALL_LENGTH = 5_000  # characters
ADDED_FIELDS = {  # by the format that added them
    2: ("scenes", "showings", "tags", "is_linked"),
    3: ("fans", "folded", "legend", "is_in_place"),
}
MAX_SCENE_LENGTH = 50_000_000  # of all its sprites, wherever they are stored once
MAX_BOX_PARTS = 500
MAX_TOTAL_PARTS = 20_000_000

# The player writes everything else as text. Pictures alone are markup, so they may hold only
# plain shapes: no scripts, styles, links, images or references.
_SHAPE = "g|rect|circle|ellipse|line|path|polygon|polyline|text|tspan"
_PROPERTY = (
    "[cdr]?[xy]|[xy][12]|[dr]|points|width|height|transform|opacity|fill(?:-opacity|-rule)?"
    "|stroke(?:-(?:width|opacity|dasharray|linecap|linejoin))?"
    "|font-(?:size|weight|style)|text-anchor|vector-effect"
)
_ATTRIBUTE = rf' +(?:{_PROPERTY})="(?:(?!(?i:url))[\w #.,%()+-])*"'
SAFE_MARKUP = re.compile(rf"(?:<(?:{_SHAPE})(?:{_ATTRIBUTE})*+ *+/?>|</(?:{_SHAPE})>|[^<>])*+")


def read_frames(text: str) -> Frames:
    """Return the frames in the JSON `text`, if they are well formed and safe to show.

    >>> read_frames('{"title": "<b>"}')
    Traceback (most recent call last):
    coursework.support.errors.InputError: This is not a recording: its fields are wrong.
    """
    require_text(text, "A recording's JSON", limit=MAX_JSON_LENGTH)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise _refusal("it is not JSON") from None
    for added_in, names in ADDED_FIELDS.items():
        if isinstance(data, dict) and data.get("format", 1) == added_in - 1:
            data = {name: getattr(Frames(), name) for name in names} | data | {"format": added_in}
    fields = get_type_hints(Frames)
    _insist(isinstance(data, dict) and data.keys() == fields.keys(), "its fields are wrong")
    frames = Frames(**{name: _as(kind, data[name]) for name, kind in fields.items()})
    _insist(frames.format == FORMAT, "another version of coursework wrote it")
    _insist(all(map(SAFE_MARKUP.fullmatch, frames.markup)), "a picture has more than shapes")
    _insist(set(frames.panels) <= set(PANELS), "a panel is unknown")
    _check_calls(frames)
    _check_pictures(frames)
    _check_steps(frames)
    _check_scenes(frames)
    _check_folded(frames)
    return frames


def _as(kind: Any, value: Any) -> Any:
    """Convert `value` to the type `kind`: a number, a string, a sequence or a named tuple."""
    if isinstance(kind, UnionType):
        kind = get_args(kind)[isinstance(value, list)]
    if kind in (int, str):
        _insist(type(value) is kind, "a value has the wrong type")
        _insist(kind is str or abs(value) <= MAX_NUMBER, "a number is out of range")
        return value
    _insist(isinstance(value, list), "a value has the wrong type")
    if sequence := get_origin(kind):
        return sequence(_as(kind.__args__[0], item) for item in value)
    missing = len(kind._fields) - len(value)  # format 1 lacks the fields that have defaults
    _insist(0 <= missing <= len(kind._field_defaults), "a record has the wrong length")
    return kind(*map(_as, kind.__annotations__.values(), value))


def _check_calls(frames: Frames) -> None:
    """Raise an error unless each call in `frames` has valid indices and arguments, and is short."""
    for index, call in enumerate(frames.calls):
        _check_indices([call.source], frames.sources)
        _check_indices([call.parent, call.repeats], range(index), optional=True)
        _check_indices([call.outcome], frames.texts, optional=True)
        _check_indices(call.arguments, frames.texts)
        parameters = frames.sources[call.source].parameters
        _insist(len(call.arguments) == len(parameters), "a call has the wrong arguments")
        pieces = [frames.sources[call.source].name, *frames.arguments_of(call)]
        _insist(sum(map(len, pieces)) <= MAX_CALL_LENGTH, "a call is too long")


def _check_pictures(frames: Frames) -> None:
    """Raise an error unless the pictures in `frames` have valid indices and are within the
    limits."""
    lengths = {NOTHING: (0, 0)}
    for index, picture in enumerate(frames.pictures):
        _check_indices([picture.base], range(index), optional=True)
        parts, alt = lengths[picture.base]
        lengths[index] = (
            _checked_length(picture.parts, parts, frames.markup),
            _checked_length(picture.alt, alt, frames.texts),
        )
    _insist(sum(map(sum, lengths.values())) <= MAX_TOTAL_PARTS, "its pictures are too big")


def _checked_length(pieces: Pieces, base_length: int, table: Sized) -> int:
    """Return how many items `pieces` stand for. Raise an error unless each is an index of `table`
    or a copy from within `base_length` items.
    """
    _check_indices((piece for piece in pieces if isinstance(piece, int)), table)
    for copy in (piece for piece in pieces if isinstance(piece, list)):
        fits = len(copy) == 2 and min(copy) >= 0 and sum(copy) <= base_length
        _insist(fits, "a picture copies what is not there")
    _insist((length := piece_count(pieces)) <= MAX_PARTS, "a picture is too big")
    return length


def _check_steps(frames: Frames) -> None:
    """Raise an error unless the steps of `frames` have valid indices, and match its calls."""
    for move in frames.moves:
        _check_indices([move.action], Action)
        _check_indices([move.sentence], frames.sentences)
        _check_indices([move.picture], frames.pictures, optional=True)
        _check_indices([move.printed], frames.texts, optional=True)
        _check_variables(move, frames)
        if move.action == Action.RESUME:
            _check_indices([move.value], frames.calls)
        elif move.action not in (Action.CALL, Action.END):
            _check_indices([move.value], frames.texts, optional=True)
    _check_indices(frames.steps, frames.moves)
    _check_indices([frames.start], frames.steps)
    started = sum(frames.moves[step].action == Action.CALL for step in frames.steps)
    _insist(started == len(frames.calls), "its steps do not match its calls")


def _check_variables(move: StepMove, frames: Frames) -> None:
    """Raise an error unless the changes in `move` are complete, and are valid indices in
    `frames`."""
    changes, others, objects = move.changes, move.others, move.objects
    _insist(len(changes) % 2 == len(others) % 3 == len(objects) % 2 == 0, "a change is incomplete")
    _check_indices([*changes[::2], *others[1::3], *objects[1::2]], frames.texts)
    _check_indices(others[::3], frames.calls, optional=True)
    _check_indices((value for value in changes[1::2] + others[2::3] if value >= 0), frames.texts)


def _check_scenes(frames: Frames) -> None:
    """Raise an error unless the scenes and tags of `frames` have valid indices and sizes."""
    _check_indices((tag.markup for tag in frames.tags), frames.markup)
    _check_indices((tag.name for tag in frames.tags), frames.texts, optional=True)
    _check_indices((showing.first for showing in frames.showings), frames.steps)
    shown = (showing.scene for showing in frames.showings if showing.scene != FOLDED)
    _check_indices(shown, frames.scenes, optional=True)
    for scene in frames.scenes:
        _insist(len(scene.fields) % len(Sprite._fields) == 0, "a sprite is incomplete")
        sprites = scene.sprites
        _check_indices((sprite.markup for sprite in sprites), frames.markup)
        markup = (frames.markup[sprite.markup] for sprite in sprites)
        _insist(sum(map(len, markup)) <= MAX_SCENE_LENGTH, "a scene is too big")
        _check_indices((sprite.alt for sprite in sprites), frames.texts, optional=True)


def _check_folded(frames: Frames) -> None:
    """Raise an error unless the folded diagram of `frames` has valid indices and sizes."""
    _check_indices((fan.markup for fan in frames.fans), frames.markup)
    for box in frames.folded:
        _check_indices(box.parts, frames.markup)
        _check_indices([box.fan], frames.fans)
        places = frames.fans[box.fan].places
        _insist(len(places) == 2 * len(box.children), "a box has the wrong children")
        _insist(len(box.parts) + len(places) <= MAX_BOX_PARTS, "a box is too big")


def _check_indices(indices: Iterable[int], table: Sized, *, optional: bool = False) -> None:
    """Raise an error unless all `indices` lie within `table`. `optional` also allows NOTHING."""
    allowed = range(NOTHING if optional else 0, len(table))
    _insist(all(index in allowed for index in indices), "an index is out of range")


def _insist(condition: bool, problem: str) -> None:
    """Raise an error that names `problem`, unless `condition` is true."""
    if not condition:
        raise _refusal(problem)


def _refusal(problem: str) -> InputError:
    """Return the error that some JSON is not a recording, because of `problem`."""
    return InputError(f"This is not a recording: {problem}.")
