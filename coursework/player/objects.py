"""The Objects panel: each step's diagram, stored as sprites that last while they stay the same.

A run with many nodes would take too long to draw step by step, so it gets `folded` diagrams.
"""

from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from coursework.pictures.diagram.drawing import MAX_LINKS_IN_A_STILL, Diagram, Part, Parts
from coursework.pictures.diagram.nodes import node_types, text_of
from coursework.pictures.diagram.tags import Role, Tag
from coursework.pictures.snapshots import Reader, take_snapshot
from coursework.player.folded import RESULT, box_versions, write_folded
from coursework.player.frames import (
    FOLDED,
    LEAVING,
    NOTHING,
    Action,
    Frames,
    Scene,
    Showing,
    StepMove,
    reference,
)
from coursework.player.indices import Indices
from coursework.player.object_log import ObjectLog

Scope = dict[str, int]  # variables, with their values as a `StepMove` gives them

SHORT_RUN = 1_500  # steps; a longer run without nodes gets the panel only on request
MAX_UNFOLDED_NODES = 40
MAX_BOXES = 80
MAX_BOXES_AT_THE_END = 15  # of a folded run
MAX_TAGS_ON_A_BOX = 6
MAX_FRAMES = 60  # on top of the stack, whose variables are drawn
MAX_WORK = 40_000  # boxes placed, which takes about two seconds
SPRITE_SIZE = 30  # in the player


class ObjectsWriter:
    """Adds the Objects panel to finished `frames`.

    `text` and `markup` store a string and return its index. `is_full` tells whether so many more
    bytes would make the player too big.
    """

    def __init__(
        self,
        frames: Frames,
        log: ObjectLog,
        text: Callable[[str], int],
        markup: Callable[[str], int],
        is_full: Callable[[int], bool],
    ) -> None:
        self._frames, self._log = frames, log
        self._text, self._markup, self._is_full = text, markup, is_full
        self._types = node_types(log.versions(SHORT_RUN))
        self._diagram = Diagram(self._types, MAX_BOXES, MAX_BOXES)
        self._indices = Indices(frames.sources)
        self._graphs: set[int] = set()  # the ids of the objects that the code walks as graphs
        self._sprites: list[list[Any]] = []  # a part, its emphasis, its first step and its stop
        self._layers: list[tuple[Parts, dict[Part, list[Any]]]] = [({}, {}), ({}, {})]

    def write(self, is_asked: bool) -> None:
        """Draw the panel, unless the run is long, has no nodes and is not `is_asked` for."""
        frames, end = self._frames, len(self._frames.steps)
        versions = box_versions(self._log, self._types) if self._types else []
        if len({id(value) for _, value, box in versions if box.node}) > MAX_UNFOLDED_NODES:
            showings = [Showing(0, FOLDED)]
            self._diagram = Diagram(self._types, MAX_BOXES_AT_THE_END, MAX_LINKS_IN_A_STILL)
            stop = write_folded(frames, versions, self._log, self._markup, self._is_full)
        elif self._types or is_asked or end <= SHORT_RUN:
            showings, stop = [Showing(0, 0)], self._draw_steps()
        else:
            return
        if stop < end or frames.folded:
            self._show(stop, ({}, {}))
            read, last = self._log.moments[-1].read, frames.moves[frames.steps[-1]]
            self._show(end - 1, self._draw(read, [_last_globals(frames)], last))
            showings += [Showing(stop, NOTHING)] * (stop < end) + [Showing(end - 1, 0)]
        if self._sprites or frames.folded:
            frames.scenes, frames.showings = [self._scene()], showings
            frames.legend = ". ".join(node.legend for node in self._types.values())
            frames.is_linked = int(bool(self._types) or self._diagram.has_graph)

    def _draw_steps(self) -> int:
        """Draw each step until the player is full, and return the first step that is not drawn."""
        readers = {moment.step: moment.read for moment in self._log.moments}
        read: Reader = take_snapshot
        for step, (scopes, move) in enumerate(_variables(self._frames)):
            if self._is_full(SPRITE_SIZE * len(self._sprites)) or self._diagram.work > MAX_WORK:
                return step
            read = readers.get(step, read)
            self._show(step, self._draw(read, scopes, move))
        return len(self._frames.steps)

    def _draw(self, read: Reader, scopes: list[Scope], move: StepMove) -> tuple[Parts, Parts]:
        """Draw the variables in `scopes`, which are the globals and then the stack."""
        running = scopes[-1] if len(scopes) > 1 and move.action != Action.END else {}
        tags: dict[int, dict[str, Tag]] = {}  # by value, and then by name
        for scope in [running, *scopes[:-MAX_FRAMES:-1], *scopes[:2]]:
            role = Role.RUNNING if scope is running else Role.WAITING
            for name, value in scope.items():
                if value < NOTHING and name not in (names := tags.setdefault(value, {})):
                    names[name] = Tag(name, self._object(value), role)
        found = [tag for names in tags.values() for tag in _first_tags([*names.values()])]
        if move.result != NOTHING:
            found.insert(0, Tag(RESULT, self._log.objects[move.result], Role.RESULT))
        elif move.action == Action.END:  # the caller still has what it passed in
            given = self._frames.moves[self._frames.steps[0]].changes[1::2]
            found += [Tag("", self._object(value)) for value in given if value < NOTHING]
        indices = self._index_tags(read, ChainMap(*scopes[:-MAX_FRAMES:-1], scopes[0]), running)
        self._frames.is_in_place |= any(
            tag.name in self._indices.assigned and not issubclass(type(tag.target), dict)
            for tag in indices
        )
        return self._diagram.draw(read, found + indices, self._graphs)

    def _index_tags(self, read: Reader, visible: Mapping[str, int], running: Scope) -> list[Tag]:
        """Return a tag for each `running` variable that is an index of a `visible` object."""
        owner = read(self._object(running.get("self", NOTHING)))
        attributes, tags = owner.fields if owner else {}, []
        for name, variable, is_column in self._indices.uses:
            target = self._object(visible[name]) if name in visible else attributes.get(name)
            if name in self._indices.graphs:
                self._graphs.add(id(target))
            if (index := running.get(variable, NOTHING)) != NOTHING and read(target):
                is_text = index > NOTHING
                slot = self._frames.texts[index] if is_text else text_of(self._object(index), read)
                tags.append(Tag(variable, target, Role.RUNNING, slot, is_column))
        return tags

    def _object(self, value: int) -> Any:
        """Return the object that a variable with this `value` holds, or None for a plain value."""
        return self._log.objects[reference(value)] if value < NOTHING else None

    def _show(self, step: int, drawing: tuple[Parts, Parts]) -> None:
        """Start a sprite for each part of `drawing` that is new at `step`, and stop the others."""
        for layer, parts in enumerate(drawing):
            before, sprites = self._layers[layer]
            if parts is not before:
                for part in sprites.keys() - parts.keys():
                    sprites.pop(part)[-1] = step
                for part, emphasis in parts.items():
                    if part not in sprites:
                        sprites[part] = [part, emphasis, step, len(self._frames.steps)]
                        self._sprites.append(sprites[part])
                        self._markup(part.markup)
                self._layers[layer] = parts, sprites

    def _scene(self) -> Scene:
        """Return all the sprites, moved so that the drawing starts at (0, 0)."""
        area, numbers = self._diagram.area, self._log.numbers
        fields: list[int] = []
        for (markup, x, y, alt, node), emphasis, first, stop in self._sprites:
            value = reference(numbers.setdefault(node, len(numbers))) if node else NOTHING
            fields += self._markup(markup), x - round(area.left), y - round(area.top), first
            fields += stop - first, value, self._text(alt) if alt else NOTHING, int(emphasis)
        return Scene(round(area.width), round(area.height), fields, [])


def _first_tags(tags: list[Tag]) -> list[Tag]:
    """Return as many of one box's `tags` as there is room for, with a last that counts the rest."""
    if len(tags) <= MAX_TAGS_ON_A_BOX:
        return tags
    kept = tags[: MAX_TAGS_ON_A_BOX - 1]
    return [*kept, Tag(f"+{len(tags) - len(kept)} more", tags[0].target, Role.WAITING)]


def _variables(frames: Frames) -> Iterator[tuple[list[Scope], StepMove]]:
    """Yield the globals and the stack's variables at each step of `frames`, with its move."""
    scopes: dict[int, Scope] = {NOTHING: {}}  # by call
    stack = [scopes[NOTHING]]
    for move in map(frames.moves.__getitem__, frames.steps):
        if move.action == Action.CALL:
            call = frames.calls[len(scopes) - 1]
            stack.append(
                dict(zip(frames.sources[call.source].parameters, call.arguments, strict=True))
            )
            scopes[len(scopes) - 1] = stack[-1]
        elif move.action == Action.RESUME:
            stack.append(scopes[move.value])
        for at in range(0, len(move.changes), 2):
            stack[-1][frames.texts[move.changes[at]]] = move.changes[at + 1]
        for at in range(0, len(move.others), 3):
            scopes[move.others[at]][frames.texts[move.others[at + 1]]] = move.others[at + 2]
        yield stack[:1] if move.action == Action.END and move.value == 1 else stack, move
        if move.action in LEAVING:
            stack.pop()


def _last_globals(frames: Frames) -> Scope:
    """Return the globals at the end of `frames`, without the cost of following the stack."""
    scope: Scope = {}
    for others in filter(None, (frames.moves[step].others for step in frames.steps)):
        for call, name, value in zip(others[::3], others[1::3], others[2::3], strict=True):
            if call == NOTHING:
                scope[frames.texts[name]] = value
    return scope
