"""The Objects panel. A scene is a diagram in which every object keeps its place.

The whole run is known, so a scene has room from its start for the nodes that are yet to come. A
large structure has a scene for each part of it, which is shown whenever the work is there.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, islice
from operator import attrgetter

from coursework.pictures.object_diagram import (
    MAX_FOLDED_SIZE,
    MAX_WHOLE_SIZE,
    Diagram,
    DiagramPart,
    surroundings,
    tag,
)
from coursework.pictures.object_graph import ObjectGraph, Value
from coursework.pictures.object_shapes import Flow
from coursework.pictures.object_styles import Styles
from coursework.pictures.object_timeline import Timeline
from coursework.player.frames import (
    NOTHING,
    Frames,
    Scene,
    Showing,
    Sprite,
    Tag,
    TagPlace,
    reference,
)
from coursework.player.variables import GraphUses, Variables

RESULT = "returned"
SPRITE_SIZE = 34  # in JSON


@dataclass
class Act:
    """Steps during which a structure grows, and may then be rewired, with no new layout."""

    first: int
    stop: int
    settled: int | None = None  # the last step before the rewiring, whose links are laid out
    tangled: set[int] = field(default_factory=set)  # nodes whose links disagree with that layout


@dataclass
class Cast:
    """The objects of a scene, and the steps from its first showing to the end of its last."""

    act: Act
    first: int
    stop: int
    shown: list[int]
    covered: set[int]  # also the work that it was made for, even if not all of that fits
    index: int  # among the scenes


class Director:
    """Cuts a run into scenes and draws them. `text` and `markup` give the index of a string."""

    def __init__(
        self,
        frames: Frames,
        graph: ObjectGraph,
        text: Callable[[str], int],
        markup: Callable[[str], int],
    ) -> None:
        self._frames, self._text, self._markup = frames, text, markup
        self._variables = variables = Variables(frames, graph.steps)
        self._uses = GraphUses(frames.sources if graph.has_containers else [])
        self._named = _objects_by_name(frames, variables, graph)
        walked = {number for name in self._uses.walked for number in self._named[name]}
        self.styles = Styles(graph, variables.last_held, walked)
        self._timeline = Timeline(self.styles, graph.last_steps(variables.last_held))
        self._changed: dict[int, list[int]] = defaultdict(list)  # by step, after the first
        for number, life in self._timeline.lives.items():
            for step in self.styles.versions[number]:
                if step > 0 and step in life:
                    self._changed[step].append(number)
                    variables.work[step] += (number,)
        # The moments: the steps at which the work may change, and the one after the last.
        self._steps, self._work = list(variables.work), list(variables.work.values())
        self._steps.append(len(frames.steps))
        self._unborn = sorted(self._timeline.lives, key=lambda n: -self._timeline.lives[n].start)
        self._alive: list[int] = []
        self._crowded_until = 0

    def tags(self) -> list[Tag]:
        """A tag for each variable that may point at something, and one for a returned object."""
        graphs = {graph for graph, _ in self.styles.vertices.values()}
        holders = [str(name) for name, numbers in self._named.items() if numbers & graphs]
        vertices = set(map(self._text, sorted(self._uses.vertex_names(holders))))
        names = sorted(vertices.union(self._variables.objects))
        drawn = {name: tag(self._frames.texts[name]) for name in names} | {NOTHING: tag(RESULT)}
        return [
            Tag(name, self._markup(markup), width, int(name in vertices))
            for name, (markup, width) in drawn.items()
        ]

    def scenes(self, is_full: Callable[[int], bool]) -> tuple[list[Scene], list[Showing]]:
        """The scenes, and when to show each. Once their size `is_full`, only the end has one."""
        casts: list[Cast] = []
        showings = [showing for act in self._acts() for showing in self._cut(act, casts)]
        scenes: list[Scene] = []
        size, end = 0, len(self._frames.steps)
        horizon = end  # the first step that is not drawn
        for cast in casts:
            if cast.first >= horizon:
                break
            diagram, parts = self._diagram(cast, min(cast.stop, horizon))
            sprites = []
            for part in parts:
                if is_full(size := size + SPRITE_SIZE):
                    horizon = max(part.first, cast.first)
                    break
                sprites.append(self._sprite(part))
            scenes.append(self._scene(diagram, sprites))
        if horizon < end:
            showings = [showing for showing in showings if showing.first < horizon]
            showings += [Showing(horizon, NOTHING), Showing(end - 1, len(scenes))]
            scenes.append(self._last_scene(end))
        return scenes, showings

    def _last_scene(self, end: int) -> Scene:
        work = self._work[-1] + self._work[0]
        shown = surroundings(self._timeline, work, range(end - 1, end))
        diagram, parts = self._diagram(Cast(Act(0, end), end - 1, end, shown, set(), 0), end)
        return self._scene(diagram, list(map(self._sprite, parts)))

    def _acts(self) -> Iterator[Act]:
        """A new one starts when a node is made after a rewiring, or a tangled tree is one again."""
        timeline, end = self._timeline, len(self._frames.steps)
        act, newest = Act(0, end), NOTHING
        for step, numbers in sorted(self._changed.items()):
            is_late = False
            for number in filter(self.styles.is_node, numbers):
                if timeline.lives[number].start == step:
                    newest, is_late = number, is_late or act.settled is not None
                else:
                    self._note_rewiring(act, step, number, newest)
            if is_late or (act.tangled and not self._has_sharing(act.tangled, step)):
                act.stop = step
                yield act
                act = Act(step, end)
        yield act

    def _note_rewiring(self, act: Act, step: int, number: int, newest: int) -> None:
        """A structure grows until it loses a link, or gains one between two of its first nodes.

        To lose a link by making way for the newest node is still to grow.
        """
        box, lives = self._timeline.box, self._timeline.lives
        old, new = box(number, step - 1), box(number, step)
        before, after = old.links, new.links
        gained = [target for _, target in after - before]
        is_loss = not before <= after and newest not in gained
        is_old = bool(gained) and all(lives[n].start == 0 for n in [number, *gained])
        if (is_loss or is_old) and act.settled is None:
            act.settled = max(step - 1, act.first)
        if act.settled is not None and new.flow is not Flow.RIGHT:
            previous = dict(before)
            for slot, target in after - before:
                # A node that moves up into its parent's slot, as in a deletion, can stay put.
                if slot not in previous or target not in box(previous[slot], step - 1).targets:
                    act.tangled.add(number)

    def _has_sharing(self, nodes: Collection[int], step: int) -> bool:
        """Whether two links of nodes lead to any one thing that these lead to."""
        timeline = self._timeline

        def links_from(numbers: Collection[int]) -> Iterator[int]:
            for number in filter(self.styles.is_node, numbers):
                if step in timeline.lives[number]:
                    yield from timeline.box(number, step).targets

        targets = set(links_from(nodes))
        holders = {holder for target in targets for holder in self.styles.holders(target)}
        return sum(target in targets for target in links_from(holders | set(nodes))) > len(targets)

    def _cut(self, act: Act, casts: list[Cast]) -> Iterator[Showing]:
        """Show a scene for as long as it has all the work. Adds the new ones to `casts`."""
        steps, work, depths = self._steps, self._work, self._variables.depths
        start, stop = (bisect_left(steps, step) for step in (act.first, act.stop))
        own = len(casts)
        cast, since = None, start
        for at in range(start, stop):
            if cast and cast.covered.issuperset(work[at]):
                continue
            following = self._cast(act, range(at, stop), cast, casts, own)
            # It may as well start as far back as the way to this work does.
            cut = at
            while cut > since + 1 and following.covered.issuperset(work[cut - 1]):
                if depths[steps[cut - 1]] > depths[steps[cut]]:
                    break
                cut -= 1
            if cast:
                cast.stop = steps[cut]
            cast, since = following, cut
            cast.first, cast.stop = min(cast.first, steps[cut]), act.stop
            yield Showing(steps[cut], cast.index)

    def _cast(
        self, act: Act, moments: range, before: Cast | None, casts: list[Cast], own: int
    ) -> Cast:
        """A scene for the work that comes next: one that has been shown before, if there is one."""
        timeline, at = self._timeline, moments.start
        step, home = self._steps[at], before.covered if before else set()
        alive = self._all_if_few(step)
        # In a folded structure, the work is likely to come back to each part again and again.
        is_part = not alive and any(self.styles.is_node(n) for n in set(self._work[at]) - home)
        room = MAX_WHOLE_SIZE if alive else MAX_FOLDED_SIZE
        work, stop = self._errand(moments, home if is_part else set(), room)
        for cast in reversed(casts[own:]):
            if cast.covered.issuperset(work) and cast.covered.issuperset(alive):
                return cast
        if is_part:
            new = [number for number in work if number not in home]
            way = self._context(new[0], step, home, (room - sum(map(timeline.size, work))) * 2 / 3)
            shown = surroundings(timeline, new[-1:], range(step, act.stop), [*work, *way])
        else:
            steps = range(step, self._steps[stop])
            shown = surroundings(timeline, [*surroundings(timeline, work, steps), *alive], steps)
        casts.append(Cast(act, step, act.stop, shown, {*shown, *work}, len(casts)))
        return casts[-1]

    def _errand(self, moments: range, home: set[int], room: float) -> tuple[list[int], int]:
        """The work that comes next, until it is back `home` or has no room; and where it ends."""
        size, work = self._timeline.size, dict.fromkeys(self._work[moments.start])
        room -= sum(map(size, work))
        for at in moments:
            touched = self._work[at]
            if touched and home.issuperset(touched):
                return list(work), at
            for number in touched:
                if number not in work:
                    if (room := room - size(number)) < 0:
                        return list(work), at
                    work[number] = None
        return list(work), moments.stop

    def _context(self, number: int, step: int, home: set[int], room: float) -> list[int]:
        """As many as fit of what is on show beside the structure, and of the node's ancestors."""
        lives = self._timeline.lives
        beside = [
            one for one in sorted(home) if step in lives[one] and not self.styles.is_node(one)
        ]
        line = [number]
        for child in islice(line, MAX_FOLDED_SIZE):  # which grows on the way
            holders = self.styles.holders(child)
            line += [one for one in holders if step in lives[one] and one not in line][:1]
        context = beside + line[1:]
        sizes = list(accumulate(map(self._timeline.size, context)))
        return context[: bisect_right(sizes, room)]

    def _all_if_few(self, step: int) -> list[int]:
        """All the objects that there are at this step, if they fit in one scene."""
        if step < self._crowded_until:
            return []
        lives = self._timeline.lives
        while self._unborn and lives[self._unborn[-1]].start <= step:
            self._alive.append(self._unborn.pop())
        self._alive = alive = [number for number in self._alive if step in lives[number]]
        if len(alive) > MAX_WHOLE_SIZE:
            self._crowded_until = sorted(lives[n].stop for n in alive)[-MAX_WHOLE_SIZE - 1]
            return []
        return sorted(alive) if sum(map(self._timeline.size, alive)) <= MAX_WHOLE_SIZE else []

    def _diagram(self, cast: Cast, stop: int) -> tuple[Diagram, list[DiagramPart]]:
        steps, settled = range(cast.first, stop), cast.act.settled
        shown = [number for number in sorted(cast.shown) if self._timeline.exists(number, steps)]
        most_tags, vertices = self._variables.most_tags, self.styles.vertices
        tags = {number: most_tags[number] or 2 * (number in vertices) for number in shown}
        moment = stop - 1 if settled is None else min(settled, stop - 1)
        diagram = Diagram(self._timeline, shown, tags, steps, moment)
        return diagram, sorted(diagram.parts(), key=attrgetter("first"))

    def _scene(self, diagram: Diagram, sprites: list[Sprite]) -> Scene:
        places = [TagPlace(self._value(n), *diagram.anchor(n)) for n in diagram.boxes]
        return Scene(diagram.width, diagram.height, sprites, places)

    def _sprite(self, part: DiagramPart) -> Sprite:
        markup, x, y, first, stop, alt, is_new, number = part
        value = NOTHING if number is None else self._value(number)
        said = self._text(alt) if alt else NOTHING
        return Sprite(self._markup(markup), x, y, first, stop - first, value, said, int(is_new))

    def _value(self, number: int) -> int:
        """The value of the variables that point at this object. A vertex is known by its key."""
        vertex = self.styles.vertices.get(number)
        return self._text(vertex[1]) if vertex else reference(number)


def _objects_by_name(
    frames: Frames, variables: Variables, graph: ObjectGraph
) -> dict[Value, set[int]]:
    """The objects that each variable or attribute ever refers to."""
    named: dict[Value, set[int]] = defaultdict(set)
    named |= {frames.texts[name]: set(numbers) for name, numbers in variables.objects.items()}
    for versions in graph.history:
        record = versions[-1][1]
        for name, value in record.fields if record.container is None else ():
            if isinstance(value, int):
                named[name].add(value)
    return named
