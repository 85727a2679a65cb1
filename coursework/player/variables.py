"""What the Objects panel knows of variables: the objects that they hold, and which are vertices."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import compress
from typing import Any

from coursework.pictures.object_graph import ObjectGraph
from coursework.pictures.object_styles import Styles
from coursework.player.frames import LEAVING, NOTHING, Action, Frames, Source, reference
from coursework.support import reached_from
from coursework.support.syntax import own_nodes, parsed

MAX_TAGS = 4  # on one object
CALL, RESUME, YIELD = map(int, [Action.CALL, Action.RESUME, Action.YIELD])  # quick to compare

# A function, and a name in it; "stack[]" stands for the items of `stack`.
Variable = tuple[str, str]


class Variables:
    """Which objects the variables refer to, read from the steps.

    `steps` are those at which the running call's objects may change, and those `also`.
    """

    def __init__(self, frames: Frames, also: Iterable[int]) -> None:
        self.steps: list[int] = []
        self.work: list[tuple[int, ...]] = []  # those objects, at each of them
        self.depths: list[int] = []  # of the stack, likewise
        self.last_held: dict[int, int] = {}
        self.objects: dict[int, set[int]] = defaultdict(set)  # all that each name refers to
        self.most_tags: dict[int, int] = defaultdict(int)
        self._names: dict[int, list[int]] = defaultdict(list)  # each object's, in all the calls
        self._held: dict[int, dict[int, int]] = defaultdict(dict)  # call, name, object
        matters = [move.action or move.changes or move.others for move in frames.moves]
        wanted = [matters[move] for move in frames.steps]
        for step in [0, *also]:
            wanted[step] = True
        self._read(frames, [*wanted, False])
        # Whoever made the first call still has its arguments.
        for numbers in [self.work[0], *map(dict.values, filter(None, self._held.values()))]:
            self.last_held.update(dict.fromkeys(numbers, len(wanted) - 1))

    def _read(self, frames: Frames, wanted: list[Any]) -> None:
        """It runs for every call and return, so it is one piece."""
        moves, indices = frames.moves, frames.steps
        steps, work, depths = self.steps, self.work, self.depths
        stack, held, started = [], self._held[NOTHING], 0
        for step in compress(range(len(wanted)), wanted):
            action, _, _, value, _, _, changes, others, _, result = moves[indices[step]]
            if action == CALL:
                stack.append(held)
                held = self._held[started] = {}
                started += 1
            elif action == RESUME:
                stack.append(held)
                held = self._held[value]
            while changes:
                self._set(held, changes[0], changes[1], step)
                changes = changes[2:]
            while others:
                self._set(self._held[others[0]], others[1], others[2], step)
                others = others[3:]
            steps.append(step)
            depths.append(len(stack))
            if result == NOTHING:
                work.append((*held.values(),) if held else ())
            else:
                work.append((*held.values(), result))
                self._hand_back(result, step)
            if action in LEAVING and stack:
                if held and action != YIELD:
                    self._release(held, step)
                held = stack.pop()
                if not wanted[step + 1]:
                    steps.append(step + 1)
                    depths.append(len(stack))
                    work.append((*held.values(),))

    def _hand_back(self, number: int, step: int) -> None:
        self.last_held[number] = step
        if len(self._names[number]) >= self.most_tags[number]:
            self._count_tags(number, 1)

    def _set(self, held: dict[int, int], name: int, value: int, step: int) -> None:
        if name in held:
            number = held.pop(name)
            self.last_held[number] = step - 1
            self._names[number].remove(name)
        if value < NOTHING:
            number = held[name] = reference(value)
            (names := self._names[number]).append(name)
            self.objects[name].add(number)
            if len(names) > self.most_tags[number]:
                self._count_tags(number, 0)

    def _release(self, held: dict[int, int], step: int) -> None:
        for name in held:
            self.last_held[number := held[name]] = step
            self._names[number].remove(name)
        held.clear()

    def _count_tags(self, number: int, extra: int) -> None:
        if (most := self.most_tags[number]) < MAX_TAGS:
            tags = len({*self._names[number]}) + extra
            if tags > most:
                self.most_tags[number] = min(tags, MAX_TAGS)


class GraphUses:
    """How some functions index and loop over tables, each known by its variable or attribute.

    Values cannot tell which variables stand for vertices: a `depth` of 1 equals vertex 1.

    >>> lines = ["def f(g, u, depth):", "    for v in g[u]:", "        f(g, v, depth + 1)"]
    >>> uses = GraphUses([Source("f", [], lines)])
    >>> uses.walked, sorted(uses.vertex_names({"g"}))
    ({'g'}, ['u', 'v'])
    """

    def __init__(self, sources: Iterable[Source]) -> None:
        self._indices: dict[str, set[Variable]] = defaultdict(set)  # `u` in `g[u]`
        self._neighbours: dict[str, set[Variable]] = defaultdict(set)  # `v` in `for v in g[u]`
        self._origins: dict[Variable, set[Variable]] = defaultdict(set)  # of each one's values
        self._bound: set[Variable] = set()
        statements = (top for source in sources for top in parsed("\n".join(source.lines)).body)
        functions = [top for top in statements if isinstance(top, ast.FunctionDef)]
        self._parameters = {one.name: [arg.arg for arg in one.args.args] for one in functions}
        for function in functions:
            self._bound.update((function.name, arg.arg) for arg in function.args.args)
            for node in own_nodes(ast.Module(function.body, []), ast.FunctionDef):
                self._read(function.name, node)
                self._read_flow(function.name, node)

    @property
    def walked(self) -> set[str]:
        """The tables in which what is found under one index goes on to be an index."""
        return {g for g, ends in self._neighbours.items() if ends & self._sources(self._indices[g])}

    def vertex_names(self, graphs: Collection[str]) -> set[str]:
        """The names that stand for a vertex of these, in every function that binds them."""
        seeds = (self._indices[graph] | self._neighbours[graph] for graph in graphs)
        vertices = self._sources(set().union(*seeds))
        others = {name for _, name in self._bound - vertices}
        return {name for _, name in self._bound & vertices} - others

    def _sources(self, variables: set[Variable]) -> set[Variable]:
        """Those variables, and all from which they get their values."""
        return reached_from(variables, self._origins)

    def _read(self, function: str, node: ast.AST) -> None:
        match node:
            case ast.Name(name, ast.Store()):
                self._bound.add((function, name))
            case ast.Subscript(table, ast.Name(index)) | ast.Call(
                ast.Attribute(table, "get"), [ast.Name(index), *_]
            ):
                self._indices[_last_name(table)].add((function, index))
            case ast.For(target, items) | ast.comprehension(target, items):
                self._read_loop(function, target, items)

    def _read_flow(self, function: str, node: ast.AST) -> None:
        match node:
            case ast.Assign([ast.Name(name)], ast.Name(origin)):
                self._origins[function, name].add((function, origin))
            case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(pile, "pop" | "popleft"))):
                self._origins[function, name].add((function, f"{_last_name(pile)}[]"))
            case ast.Call(ast.Attribute(pile, "append"), [ast.Name(name)]):
                self._origins[function, f"{_last_name(pile)}[]"].add((function, name))
            case ast.Compare(ast.Name(one), [ast.Eq() | ast.NotEq()], [ast.Name(other)]):
                self._origins[function, one].add((function, other))
                self._origins[function, other].add((function, one))
            case ast.Call(callee, arguments):
                name = _last_name(callee)
                parameters = self._parameters.get(name, [])[isinstance(callee, ast.Attribute) :]
                for parameter, argument in zip(parameters, arguments, strict=False):
                    if isinstance(argument, ast.Name):
                        self._origins[name, parameter].add((function, argument.id))

    def _read_loop(self, function: str, target: ast.expr, items: ast.expr) -> None:
        match target, items:
            case _, ast.Call(ast.Name("sorted" | "reversed" | "list"), [inner]):
                self._read_loop(function, target, inner)
            case ast.Tuple([key, _]), ast.Call(ast.Attribute(inner, "items")):
                self._read_loop(function, key, inner)
            case ast.Name(name), ast.Subscript(table) | ast.Call(ast.Attribute(table, "get")):
                self._neighbours[_last_name(table)].add((function, name))


def is_linked(name: str, value: object, sources: Iterable[Source]) -> bool:
    """Whether the value of this variable would be drawn as a chain, a tree or a graph."""
    graph = ObjectGraph()
    top = graph.number(value)
    graph.read(step=0)
    return Styles(graph, [top], [top] if name in GraphUses(sources).walked else []).has_nodes


def _last_name(node: ast.expr) -> str:
    """`edges`, for both `edges` and `self.edges`."""
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")
