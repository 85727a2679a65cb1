"""A step-through as plain data. Whatever repeats is stored once, and named by its index."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

FORMAT = 3
NOTHING = -1  # in place of an index
FOLDED = -2  # in place of the index of a scene
PANELS = ("code", "picture", "objects", "stack", "tree", "output")
MAX_PARTS = 10_000  # in one picture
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


ENTERING = frozenset({Action.CALL.value, Action.RESUME.value})
LEAVING = frozenset({Action.RETURN.value, Action.YIELD.value, Action.RAISE.value})


class Source(NamedTuple):
    """A function as the player lists it: its name, its parameters and its lines."""

    name: str
    parameters: list[str]
    lines: list[str]


class CallRecord(NamedTuple):
    """One call. Its function, caller, outcome and arguments are indices into the frames' lists."""

    source: int
    parent: int
    outcome: int  # a text, such as "→ 6"
    arguments: tuple[int, ...]  # texts, one for each parameter
    is_cached: int = 0  # a cache answered it
    repeats: int = NOTHING  # the first call that solved the same problem
    is_helper: int = 0  # the tree may fold it into its caller


class StepMove(NamedTuple):
    """What happens in a step. Many steps share one move.

    A variable's value is the index of a text, a `reference` to an object, or NOTHING once deleted.
    """

    action: int
    line: int  # from 1; 0 for none
    sentence: int
    # The text that goes back. For CALL, the caller's line; for RESUME, the call; for END, 1 if
    # the steps that would empty the stack are left out.
    value: int
    picture: int  # NOTHING keeps the one before
    printed: int
    changes: tuple[int, ...]  # in the running call: a name, its value, the next name, …
    others: tuple[int, ...] = ()  # elsewhere: a call (NOTHING for a global), a name, its value, …
    objects: tuple[int, ...] = ()  # an object's number, its text from now on, …
    result: int = NOTHING  # the number of the object that goes back


def reference(number: int) -> int:
    """Turn an object's `number` into a variable's value, or such a value back into the number.

    >>> reference(0), reference(reference(0))
    (-2, 0)
    """
    return -2 - number


# A piece is the index of a text, or [start, length]: a stretch copied from the base picture.
Pieces = list[int | list[int]]


class PictureRecord(NamedTuple):
    """A picture, whose parts and description are stored as differences from the picture `base`."""

    width: int
    height: int
    base: int
    parts: Pieces
    alt: Pieces
    x: int = 0  # its origin
    y: int = 0


class Sprite(NamedTuple):
    """A box, an arrow or a tag of the Objects panel."""

    markup: int
    x: int
    y: int
    first: int  # it is on show from this step
    steps: int  # for so many
    value: int  # for a box, the value of the variables that point at it
    alt: int
    emphasis: int  # 1 if its first step made it; 2 for a tag of the running call


class TagPlace(NamedTuple):
    """Where the variables with this value have their tags. Only format 2 wrote these."""

    value: int
    x: int
    y: int
    side: int  # they lie left of the point (-1), centred on it (0) or right of it (1)
    rise: int  # from one to the next


class Tag(NamedTuple):
    """A variable's name, for the script to put at a `TagPlace` or beside a `FoldedBox`."""

    name: int  # NOTHING for the object that goes back
    markup: int
    width: int
    is_vertex: int = 0  # it also stands on the vertex whose key it equals


class Scene(NamedTuple):
    """Sprites that share one canvas. Format 2 may have several scenes."""

    width: int
    height: int
    fields: list[int]  # of one `Sprite` after another, since a run has so many
    places: list[TagPlace]

    @property
    def sprites(self) -> list[Sprite]:
        """Return the scene's sprites, unpacked from its flat list of `fields`."""
        size = len(Sprite._fields)
        return [Sprite(*self.fields[at : at + size]) for at in range(0, len(self.fields), size)]


class Showing(NamedTuple):
    """The scene that is on show from this step until the next showing."""

    first: int
    scene: int  # FOLDED, or NOTHING where the panel had no more room


class Fan(NamedTuple):
    """The arrows from a box to a row of children, in a folded diagram."""

    markup: int
    width: int  # of the box
    height: int
    is_node: int
    places: tuple[int, ...]  # the middle of each child's top edge: x, y, x, y, …


class FoldedBox(NamedTuple):
    """An object's box in a folded diagram, from the step `first` until the object's next box."""

    first: int
    value: int  # of the variables that point at it
    fan: int
    parts: tuple[int, ...]  # markup
    children: tuple[int, ...]  # their values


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
    moves: list[StepMove] = field(default_factory=list)
    steps: list[int] = field(default_factory=list)
    scenes: list[Scene] = field(default_factory=list)
    showings: list[Showing] = field(default_factory=list)
    tags: list[Tag] = field(default_factory=list)
    fans: list[Fan] = field(default_factory=list)
    folded: list[FoldedBox] = field(default_factory=list)
    legend: str = ""  # says what the parts of a node stand for
    is_linked: int = 0  # the objects form a chain, a tree or a graph
    is_in_place: int = 0  # the code changes the items of a list through index variables
    format: int = FORMAT

    def to_json(self) -> str:
        """Return the frames as JSON, which `read_frames` reads back."""
        return compact_json(vars(self))

    def sprites_at(self, step: int) -> list[Sprite]:
        """Return the sprites that the Objects panel shows at `step`, unless it is folded."""
        scenes = [NOTHING, *(scene for first, scene in self.showings if first <= step)]
        sprites = [] if scenes[-1] < 0 else self.scenes[scenes[-1]].sprites
        return [one for one in sprites if one.first <= step < one.first + one.steps]

    def arguments_of(self, call: CallRecord) -> list[str]:
        """Return the text of each argument of `call`."""
        return [self.texts[argument] for argument in call.arguments]

    def label_of(self, call: CallRecord) -> str:
        """Return `call` as it would be written, such as "fib(3)"."""
        name, parameters, _ = self.sources[call.source]
        return call_text(name, self.arguments_of(call), is_method=parameters[:1] == ["self"])

    def outcome_of(self, call: CallRecord) -> str:
        """Return the text that says how `call` ended, such as "→ 5", or "" if there is none."""
        return "" if call.outcome == NOTHING else self.texts[call.outcome]


def call_text(name: str, arguments: Iterable[str], *, is_method: bool = False) -> str:
    """Write a call of `name`. An empty argument stands for `*args` or `**kwargs` with none.

    >>> call_text("f", ["1", "", "z=2"]), call_text("f", ["Node(3)", "1"], is_method=True)
    ('f(1, z=2)', 'Node(3).f(1)')
    """
    if is_method:
        receiver, *arguments = arguments
        name = f"{receiver}.{name}"
    return f"{name}({', '.join(filter(None, arguments))})"


_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def compact_json(data: object) -> str:
    r"""Return `data` as JSON that is safe inside a <script> element.

    >>> print(compact_json(["</script>", 1]))
    ["\u003c/script>",1]
    """
    return _ENCODER.encode(data).replace("<", r"\u003c")


# One picture differs little from the one before, so only the difference is stored.


def difference(base: Sequence[int], items: Sequence[int]) -> Pieces:
    """Return `items`, with each stretch that is also in `base` written as [start, length].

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
    """Return the items that `difference` turned into `pieces`, given the same `base`.

    >>> rebuilt([1, 2, 3, 4], [9, [1, 3], 1])
    [9, 2, 3, 4, 1]
    """
    items: list[int] = []
    for piece in pieces:
        items += [piece] if isinstance(piece, int) else base[piece[0] : piece[0] + piece[1]]
    return items


def piece_count(pieces: Pieces) -> int:
    """Count the items that `pieces` stand for."""
    return sum(1 if isinstance(piece, int) else piece[1] for piece in pieces)


def unpacked_picture(records: Sequence[PictureRecord], index: int) -> tuple[list[int], list[int]]:
    """Return the indices of the parts of `records[index]`, and those of its description."""
    chain = []
    while index != NOTHING:
        chain.append(records[index])
        index = records[index].base
    parts: list[int] = []
    alt: list[int] = []
    for record in reversed(chain):
        parts, alt = rebuilt(parts, record.parts), rebuilt(alt, record.alt)
    return parts, alt
