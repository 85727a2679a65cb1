"""The Objects panel: each step's diagram, stored as sprites that last while they stay the same.

A run with many nodes would take too long to draw step by step, so it gets `folded` diagrams.
"""

from collections import ChainMap, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from operator import attrgetter
from typing import Any

from coursework.pictures.diagram.drawing import MAX_LINKS_IN_A_STILL, Diagram, Part, Parts
from coursework.pictures.diagram.nodes import NodeTypes, text_of
from coursework.pictures.diagram.tags import Role, Tag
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
    compact_json,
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
LINE, CALL, RESUME, *_, END = map(int, Action)  # plain numbers are quicker to look up


class ObjectsWriter:
    """Adds the Objects panel to finished `frames`.

    `texts` and `markup` give the index of any string. The panel may take `room` bytes.
    """

    def __init__(
        self,
        frames: Frames,
        log: ObjectLog,
        types: NodeTypes,
        texts: Mapping[str, int],
        markup: Mapping[str, int],
        room: int,
    ) -> None:
        self._frames, self._log, self._types = frames, log, types
        self._texts, self._markup, self._room = texts, markup, room
        self._diagram = Diagram(self._types, MAX_BOXES, MAX_BOXES)
        self._graphs: set[int] = set()  # the ids of the objects that the code walks as graphs
        self._sprites: list[list[int]] = []  # their fields, with the step that ends each last
        self._layers: list[tuple[Parts, dict[Part, list[int]]]] = [({}, {}), ({}, {})]

    @cached_property
    def _indices(self) -> Indices:
        """Return which variables the run's source code uses as indices."""
        return Indices(self._frames.sources)

    def write(self, is_asked: bool) -> None:
        """Draw the panel, unless the run is long, has no nodes and is not `is_asked` for."""
        frames, end = self._frames, len(self._frames.steps)
        versions = box_versions(self._log, self._types) if self._types else []
        if len({id(value) for _, value, box in versions if box.node}) > MAX_UNFOLDED_NODES:
            showings = [Showing(0, FOLDED)]
            stop = write_folded(frames, versions, self._log, self._markup, self._room)
        elif self._types or is_asked or end <= SHORT_RUN:
            showings, stop = [Showing(0, 0)], self._draw_steps()
        else:
            return
        if stop < end or frames.folded:
            self._show(stop, ({}, {}))
            self._draw_last_step()
            showings += [Showing(stop, NOTHING)] * (stop < end) + [Showing(end - 1, 0)]
        if self._sprites or frames.folded:
            frames.scenes, frames.showings = [self._scene()], showings
            frames.legend = ". ".join(node.legend for node in self._types.values())
            frames.is_linked = int(bool(self._types) or self._diagram.has_graph)

    def _draw_steps(self) -> int:
        """Draw each step until the player is full, and return the first step that is not drawn."""
        moments = {step: (read, touched) for step, read, touched in self._log.moments}
        is_stack_new = True
        for step, (scopes, move) in enumerate(_variables(self._frames)):
            if self._room < 0 or self._diagram.work > MAX_WORK:
                return step
            if step in moments:
                self._diagram.advance(*moments[step])
            is_line = move.action == LINE
            # Most steps only test a condition, which leaves the picture as it is.
            if step in moments or is_stack_new or not is_line or move.changes or move.others:
                self._show(step, self._draw(scopes, move))
            is_stack_new = step in moments or move.action in LEAVING
        return len(self._frames.steps)

    def _draw_last_step(self) -> None:
        """Draw the globals and the result, in a run whose earlier steps were not all drawn."""
        frames, area = self._frames, self._diagram.area
        moves = [frames.moves[step] for step in frames.steps]
        scopes: dict[int, Scope] = defaultdict(dict)
        for others in filter(None, map(attrgetter("others"), moves)):
            _assign_others(scopes, others, frames.texts)
        limits = (MAX_BOXES_AT_THE_END, MAX_LINKS_IN_A_STILL) if frames.folded else (MAX_BOXES,) * 2
        self._diagram = Diagram(self._types, *limits)
        self._diagram.area = area
        self._diagram.advance(self._log.moments[-1][1], [])
        self._show(len(moves) - 1, self._draw([scopes[NOTHING]], moves[-1]))

    def _draw(self, scopes: list[Scope], move: StepMove) -> tuple[Parts, Parts]:
        """Draw the variables in `scopes`, which are the globals and then the stack.

        `move` is the step's own, and gives any returned object to tag.
        """
        running = scopes[-1] if len(scopes) > 1 and move.action != END else {}
        tags: dict[int, dict[str, Tag]] = {}  # by value, and then by name
        for scope in [running, *scopes[:-MAX_FRAMES:-1], *scopes[:2]]:
            role = Role.RUNNING if scope is running else Role.WAITING
            for name, value in scope.items():
                if value < NOTHING and name not in (names := tags.setdefault(value, {})):
                    names[name] = Tag(name, self._object(value), role)
        found = [tag for names in tags.values() for tag in _first_tags([*names.values()])]
        if move.result != NOTHING:
            found.insert(0, Tag(RESULT, self._log.objects[move.result], Role.RESULT))
        elif move.action == END:  # the caller still has what it passed in
            given = self._frames.moves[self._frames.steps[0]].changes[1::2]
            found += [Tag("", self._object(value)) for value in given if value < NOTHING]
        found += self._index_tags(scopes, running) if self._indices.uses else []
        return self._diagram.draw(found, self._graphs)

    def _index_tags(self, scopes: list[Scope], running: Scope) -> list[Tag]:
        """Return a tag for each `running` variable that is an index of an object in `scopes`."""
        read, visible = self._diagram.read, ChainMap(*scopes[:-MAX_FRAMES:-1], scopes[0])
        owner = read(self._object(running.get("self", NOTHING)))
        attributes, tags = owner.fields if owner else {}, []
        for name, variable, is_column in self._indices.uses:
            target = self._object(visible[name]) if name in visible else attributes.get(name)
            if name in self._indices.graphs:
                self._graphs.add(id(target))
            if (index := running.get(variable, NOTHING)) != NOTHING and (table := read(target)):
                is_text = index > NOTHING
                slot = self._frames.texts[index] if is_text else text_of(self._object(index), read)
                tags.append(Tag(variable, target, Role.RUNNING, slot, is_column))
                self._frames.is_in_place |= variable in self._indices.assigned and not table.is_dict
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
                        sprites[part] = self._add_sprite(part, emphasis, step)
                self._layers[layer] = parts, sprites

    def _add_sprite(self, part: Part, emphasis: int, step: int) -> list[int]:
        """Add a sprite that shows `part` from `step` to the end, and return its fields.

        `emphasis` is PLAIN, NEW or RUNNING.
        """
        markup, x, y, alt, node = part
        self._room -= SPRITE_SIZE + (0 if markup in self._markup else len(compact_json(markup)))
        self._room -= 0 if alt in self._texts else len(alt)
        numbers, stop = self._log.numbers, len(self._frames.steps)
        value = reference(numbers.setdefault(node, len(numbers))) if node else NOTHING
        description = self._texts[alt] if alt else NOTHING
        self._sprites.append(
            [self._markup[markup], x, y, step, value, description, +emphasis, stop]
        )
        return self._sprites[-1]

    def _scene(self) -> Scene:
        """Return all the sprites, moved so that the drawing starts at (0, 0)."""
        area, fields = self._diagram.area, list[int]()
        left, top = round(area.left), round(area.top)
        for markup, x, y, first, *others, stop in self._sprites:
            fields += markup, x - left, y - top, first, stop - first, *others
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
        if move.action == CALL:
            call = frames.calls[len(scopes) - 1]
            stack.append(
                dict(zip(frames.sources[call.source].parameters, call.arguments, strict=True))
            )
            scopes[len(scopes) - 1] = stack[-1]
        elif move.action == RESUME:
            stack.append(scopes[move.value])
        for at in range(0, len(move.changes), 2):
            stack[-1][frames.texts[move.changes[at]]] = move.changes[at + 1]
        _assign_others(scopes, move.others, frames.texts)
        yield stack[:1] if move.action == END and move.value == 1 else stack, move
        if move.action in LEAVING:
            stack.pop()


def _assign_others(scopes: dict[int, Scope], others: tuple[int, ...], texts: list[str]) -> None:
    """Make the changes in `others`, the field of a `StepMove`, to each call's `scopes`.

    `others` is a flat run of (call, index of a name in `texts`, value).
    """
    for at in range(0, len(others), 3):
        scopes[others[at]][texts[others[at + 1]]] = others[at + 2]
