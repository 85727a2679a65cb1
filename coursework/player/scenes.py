"""The Objects panel, as scenes: diagrams in which every object keeps its place."""

from collections import defaultdict
from collections.abc import Callable
from operator import itemgetter

from coursework.pictures.object_diagram import Diagram, tag
from coursework.pictures.object_graph import ObjectGraph, Value
from coursework.pictures.object_styles import Styles
from coursework.pictures.object_timeline import Timeline
from coursework.player.casting import Cast, Casting
from coursework.player.frames import (
    NOTHING,
    Frames,
    Scene,
    Showing,
    Tag,
    TagPlace,
    reference,
)
from coursework.player.variables import GraphUses, Variables

RESULT = "returned"
SPRITE_SIZE = 34  # in JSON
FIRST_STEP = itemgetter(3)  # of a `DiagramPart`


class Director:
    """Draws the scenes of a run. `text` and `markup` give the index of a string."""

    def __init__(
        self,
        frames: Frames,
        graph: ObjectGraph,
        text: Callable[[str], int],
        markup: Callable[[str], int],
    ) -> None:
        self._frames, self._text, self._markup = frames, text, markup
        self._variables = variables = Variables(frames, graph.steps)
        self._uses = GraphUses(frames.sources)
        self._named = _objects_by_name(frames, variables, graph)
        walked = {number for name in self._uses.walked for number in self._named[name]}
        self.styles = Styles(graph, variables.last_held, walked)
        self._timeline = Timeline(self.styles, graph.last_steps(variables.last_held))
        self._size = 0  # of the sprites so far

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
        end = horizon = len(self._frames.steps)  # the first step that is not drawn
        casting = Casting(self._timeline, self._variables, end)
        scenes: list[Scene] = []
        indices: dict[Cast, int] = {}
        showings: list[Showing] = []
        for step, cast in casting.showings():
            if step < horizon and cast not in indices:
                scene, cut = self._scene(cast, min(cast.stop, horizon), is_full)
                indices[cast], horizon = len(scenes), horizon if cut is None else cut
                scenes.append(scene)
            if step < horizon:
                showings.append(Showing(step, indices[cast]))
        if horizon < end:
            showings += [Showing(horizon, NOTHING), Showing(end - 1, len(scenes))]
            scenes.append(self._scene(casting.finale(), end, lambda size: False)[0])
        return scenes, showings

    def _scene(
        self, cast: Cast, stop: int, is_full: Callable[[int], bool]
    ) -> tuple[Scene, int | None]:
        """The cast as drawn until `stop`, and the step before that, if any, that had no room."""
        text, markup = self._text, self._markup
        steps, vertices = range(cast.first, stop), self.styles.vertices
        shown = [number for number in sorted(cast.shown) if self._timeline.exists(number, steps)]
        tags = {n: self._variables.most_tags[n] or 2 * (n in vertices) for n in shown}
        diagram = Diagram(self._timeline, shown, tags, steps, min(cast.settled, stop - 1))
        # The variables that point at a vertex hold its key.
        values = {n: text(vertices[n][1]) if n in vertices else reference(n) for n in shown}
        places = [TagPlace(value, *diagram.anchor(number)) for number, value in values.items()]
        fields: list[int] = []
        scene = Scene(diagram.width, diagram.height, fields, places)
        for part in sorted(diagram.parts(), key=FIRST_STEP):
            drawn, x, y, first, until, alt, is_new, number = part
            if is_full(self._size):
                return scene, max(first, cast.first)
            self._size += SPRITE_SIZE
            value = NOTHING if number is None else values[number]
            said = text(alt) if alt else NOTHING
            fields += markup(drawn), x, y, first, until - first, value, said, +is_new
        return scene, None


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
