"""Which box suits each object. This is judged from its whole history, so that it never flickers."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sized
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from coursework.pictures.object_graph import MAX_FIELDS, ObjectGraph, ObjectRecord, Value
from coursework.pictures.object_shapes import (
    Caption,
    ObjectBox,
    Pointer,
    binary_box,
    chain_box,
    row_box,
    table_box,
    vertex_box,
)
from coursework.support import clipped

MAX_ITEMS = 16
MAX_LINES = 3
MAX_LINE_LENGTH = 24
BACK_NAMES = ("parent", "prev", "previous")
SIDE_NAME = re.compile(r"_*(l|r|(left|right).*|[lr]_?child)")
KEY_NAMES = ("key", "value", "val", "data", "item", "name", "label")
GRAPH_LEGENDS = {
    "key": "the dict: arrows go from a key to those in its value",
    "index": "the list: arrows go from an index to those in its item",
}
BRACKETS: dict[type | None, str] = {tuple: "()", set: "{}", frozenset: "{}", dict: "{}"}


class ClassStyle(NamedTuple):
    """What each attribute of a class is for."""

    texts: tuple[str, ...]
    onward: list[str]  # one reference each
    back: list[str]  # likewise, to a parent or a previous node
    fans: list[str]  # a container of references each
    flag: str  # True or False, and drawn as a ring
    is_node: bool  # its objects refer to their own kind


def most_telling_first(values: Mapping[str, Sized]) -> list[str]:
    """The attributes, given the values that each has had, starting with the best name for a node.

    >>> most_telling_first({"height": {1, 2}, "k": {30, 50, 70}, "colour": {"red"}})
    ['k', 'height', 'colour']
    """
    keys = [name for name in values if name.lstrip("_") in KEY_NAMES]
    first = keys[:1] or sorted(values, key=lambda name: -len(values[name]))[:1]
    return list(dict.fromkeys([*first, *values]))


class Styles:
    """The box of each object at each step. `held` are the objects that variables refer to.

    A list of lists is taken for a graph only if it is among those known to be `walked` as one.
    """

    def __init__(
        self, graph: ObjectGraph, held: Collection[int], walked: Collection[int] = ()
    ) -> None:
        self.vertices: dict[int, tuple[int, str]] = {}  # each with its graph and its key
        for number, versions in list(enumerate(graph.history)):
            if versions[0][1].container is dict or number in walked:
                lists = _adjacency_lists(graph, number, may_add_sinks=number in walked)
                self.vertices |= {vertex: (number, key) for key, vertex in lists.items()}
        self._graph = graph
        self._first = [versions[0][1] for versions in graph.history]
        self._targets = [
            [*{n: None for _, record in versions for n in record.references}]
            for versions in graph.history
        ]
        self._holders: dict[int, list[int]] = defaultdict(list)
        for number, targets in enumerate(self._targets):
            for target in targets:
                self._holders[target].append(number)
        self._owners = self._find_owners(held)  # a container drawn as part of an instance
        self._classes = self._class_styles()
        containers = [n for n, record in enumerate(self._first) if record.container]
        self._nested_dicts = set(filter(self._is_nested_dict, containers))
        self._node_lists = set(filter(self._lists_nodes, containers))
        self.nodes = self._find_nodes()  # the objects that are part of a linked structure
        self._blanks: dict[str, ObjectBox] = {}  # of each class, as `__init__` starts
        self._seen = self._set_of_vertices()
        self.versions = self._version_steps()  # the steps at which each object's box changes

    @property
    def has_nodes(self) -> bool:
        """Whether any objects form a linked structure."""
        has_linked_class = any(style.is_node for style in self._classes.values())
        return has_linked_class or bool(self.vertices or self._nested_dicts)

    def _find_nodes(self) -> set[int]:
        kinds = {kind for kind, style in self._classes.items() if style.is_node}
        instances = {
            n for n, one in enumerate(self._first) if one.kind in kinds and not one.container
        }
        return instances.union(self.vertices, self._nested_dicts)

    def targets(self, number: int) -> Iterator[int]:
        """The objects with boxes that this one ever refers to."""
        if number in self.vertices:
            yield from self.box(number, 0).targets
        for target in self._targets[number]:
            yield from self._targets[target] if target in self._owners else [target]

    def holders(self, number: int) -> list[int]:
        """The objects with boxes that ever refer to this one."""
        holders = self._holders.get(number, [])
        return [self._owners.get(one, one) for one in holders] if self._owners else holders

    def legend(self, kind: str) -> str:
        """What the parts of a node's box stand for, since it has no room to say."""
        style = self._classes.get(kind)
        seen = "; green is in the set" * (self._seen is not None)
        if style is None:
            return GRAPH_LEGENDS[kind] + seen if kind in GRAPH_LEGENDS else ""
        parts = list(style.texts[:1])
        parts += [f"arrows are {', '.join(style.onward + style.fans)}"]
        parts += [f"dashes are {name}" for name in style.back]
        parts += [f"green is {style.flag}=True"] if style.flag else []
        return f"{kind}: {'; '.join(parts)}{seen}"

    def _find_owners(self, held: Collection[int]) -> dict[int, int]:
        """A container that only one attribute ever refers to needs no box of its own."""
        owners = {}
        for number, record in enumerate(self._first):
            holders = self._holders.get(number, ())
            if record.container is None or number in held or len(holders) != 1:
                continue
            owner, versions = self._first[holders[0]], self._graph.history[holders[0]]
            if (
                owner.container is None
                and all(self._first[target].kind == owner.kind for target in self._targets[number])
                and all(version.references.count(number) <= 1 for _, version in versions)
            ):
                owners[number] = holders[0]
        return owners

    def _class_styles(self) -> dict[str, ClassStyle]:
        values: dict[str, dict[Value, set[Value]]] = defaultdict(lambda: defaultdict(set))
        for versions in self._graph.history:
            for _, record in versions:
                if record.fields and record.container is None:
                    by_name = values[record.kind]
                    for name, value in record.fields:
                        by_name[name].add(value)
        return {kind: self._class_style(kind, by_name) for kind, by_name in values.items()}

    def _class_style(self, kind: str, values: dict[Any, set[Value]]) -> ClassStyle:
        links, fans, flag, texts, is_node = [], [], "", {}, False
        for name, seen in values.items():
            objects = {value for value in seen if isinstance(value, int)}
            direct = objects - self._owners.keys()
            is_link_name = name in ("next", *BACK_NAMES) or bool(SIDE_NAME.fullmatch(name))
            is_unused_link = seen == {"None"} and is_link_name
            if any(self._targets[number] for number in objects - direct):
                fans.append(name)
            elif direct or is_unused_link:
                links.append(name)
                is_node |= is_unused_link or any(self._leads_to(n, kind) for n in direct)
            elif seen <= {"True", "False"} and not flag:
                flag = name
            else:
                texts[name] = seen
        is_node |= bool(fans)
        back = [name for name in links if name in BACK_NAMES]
        unsided = [name for name in links if not SIDE_NAME.fullmatch(name)]
        if is_node and unsided and not back and len(links + fans) > 1:
            back = self._mirror_link(kind, unsided)
        onward = [name for name in links if name not in back]
        if not onward and not fans:
            onward, back = links, []
        elif all(map(SIDE_NAME.fullmatch, onward)):
            onward.sort(key=lambda name: name.lstrip("_"))  # left before right
        return ClassStyle(tuple(most_telling_first(texts)), onward, back, fans, flag, is_node)

    def _mirror_link(self, kind: str, names: list[str]) -> list[str]:
        """Which of these, if any, mostly leads back along the others, at the start or the end."""
        scores = dict.fromkeys(names, (0.0, False))
        for version in (0, -1):
            edges = self._edges_by_name(kind, version)
            for name in names:
                back = {(target, source) for source, target in edges[name]}
                others = set().union(*(edges[other] for other in edges if other != name))
                if len(back & others) >= 2:
                    # Both links of a chain mirror each other. Its head has none that leads back.
                    head = min(map(min, others))
                    score = len(back & others) / len(back | others), all(t != head for _, t in back)
                    scores[name] = max(scores[name], score)
        best = max(reversed(names), key=scores.__getitem__)
        return [best] if scores[best][0] >= 0.5 else []

    def _edges_by_name(self, kind: str, version: int) -> dict[Value, set[tuple[int, int]]]:
        history = self._graph.history
        edges: dict[Value, set[tuple[int, int]]] = defaultdict(set)
        for number, versions in enumerate(history):
            record = versions[version][1]
            for name, value in record.fields if record.kind == kind else ():
                if isinstance(value, int):
                    ends = (
                        history[value][version][1].references if value in self._owners else [value]
                    )
                    edges[name].update((number, end) for end in ends)
        return edges

    def _leads_to(self, number: int, kind: str) -> bool:
        inside = self._targets[number] if self._first[number].container else []
        return any(self._first[other].kind == kind for other in [number, *inside])

    @cached_property
    def _names(self) -> dict[int, str]:
        """The nodes that their title identifies, at every step."""
        titles: dict[int, set[str]] = {}
        for number, versions in enumerate(self._graph.history):
            style = self._classes.get(self._first[number].kind)
            if style and style.is_node and style.texts:
                found = (dict(record.fields).get(style.texts[0]) for _, record in versions)
                titles[number] = {title for title in found if isinstance(title, str)}
        counts = Counter(title for seen in titles.values() for title in seen)
        return {
            number: _bare(*seen)
            for number, seen in titles.items()
            if len(seen) == 1 and counts[min(seen)] == 1
        }

    def _set_of_vertices(self) -> int | None:
        """The one set that holds only vertices, such as a search's `seen`. They wear its ring."""
        keys = {key for _, key in self.vertices.values()}
        found = []
        for number, versions in enumerate(self._graph.history):
            if self._first[number].container is set and number not in self._owners:
                members = {member for _, record in versions for _, member in record.fields}
                is_whole = all(record.length == len(record.fields) for _, record in versions)
                if is_whole and members and members <= keys | self._names.keys():
                    found.append(number)
        has_own_rings = any(style.flag for style in self._classes.values())
        return found[0] if len(found) == 1 and not has_own_rings else None

    def _is_seen(self, member: Value, step: int) -> bool:
        if self._seen is None or step < self._graph.history[self._seen][0][0]:
            return False
        return ("", member) in self._graph.record(self._seen, step).fields

    def _version_steps(self) -> dict[int, list[int]]:
        steps: dict[int, set[int]] = defaultdict(set)
        for number, versions in enumerate(self._graph.history):
            own = steps[self._owners.get(number, number)]
            for step, _ in versions:
                own.add(step)
        vertex_of: dict[Value, int] = {key: number for number, (_, key) in self.vertices.items()}
        before: set[Value] = set()
        for step, record in [] if self._seen is None else self._graph.history[self._seen]:
            members = {member for _, member in record.fields}
            for member in members ^ before:
                own = steps[member if isinstance(member, int) else vertex_of[member]]
                own.add(max(step, min(own)))
            before = members
        return {number: sorted(found) for number, found in steps.items()}

    def _is_nested_dict(self, number: int) -> bool:
        def is_dict(other: int) -> bool:
            is_free = other not in self.vertices and other not in self._owners
            return self._first[other].container is dict and is_free

        return is_dict(number) and any(
            map(is_dict, [*self._targets[number], *self._holders.get(number, ())])
        )

    def box(self, number: int, step: int) -> ObjectBox:
        """The object as it is drawn at that step."""
        record = self._graph.record(number, step)
        if number in self.vertices:
            graph, key = self.vertices[number]
            vertex_of = dict(self._first[graph].fields)
            edges = [Pointer(str(end), vertex_of[end], None, text) for end, text in _edges(record)]
            kind = "key" if self._first[graph].container is dict else "index"
            return vertex_box(kind, Caption(_bare(key), (), self._is_seen(key, step)), edges)
        if record.container is None:
            if record.fields or self._seen is not None:
                return self._instance_box(number, record, step)
            if record.kind not in self._blanks:
                self._blanks[record.kind] = self._instance_box(number, record, step)
            return self._blanks[record.kind]
        if self._targets[number] and self._targets[number][0] in self.vertices:
            return row_box(record.kind, [f"{record.length} vertices"])
        if number in self._nested_dicts:
            fields = record.fields + record.extras
            lines = [f"{key}: {value}" for key, value in fields if isinstance(value, str)]
            return vertex_box(record.kind, Caption("", _few(lines)), list(_fan(record, "")))
        return self._container_box(number, record)

    def _container_box(self, number: int, record: ObjectRecord) -> ObjectBox:
        fields = list(record.fields[:MAX_ITEMS])
        if number in self._node_lists:
            fields = [(key, self._mention(value)) for key, value in fields]
        if record.length > len(fields):
            more = record.length - len(fields)
            fields.append(("…", f"+{more:,}" if fields else f"{more:,} items"))
        has_only_references = all(isinstance(value, int) for _, value in fields[:MAX_ITEMS])
        if record.container is dict or has_only_references or record.extras:
            rows = [
                (self._mention(key), value) for key, value in [*fields, *record.extras[:MAX_ITEMS]]
            ]
            return table_box(record.kind, rows)
        return row_box(record.kind, [value for _, value in fields])

    def _lists_nodes(self, number: int) -> bool:
        """Arrows from a set of visited nodes would hide the graph, so it names them instead."""
        targets = self._targets[number]
        holders = (holder for target in targets for holder in self.holders(target))
        is_linked = any(holder in self._names for holder in holders)
        return is_linked and all(target in self._names for target in targets)

    def _mention(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        return f"→{self._names.get(value) or self._first[value].kind}"

    def _instance_box(self, number: int, record: ObjectRecord, step: int) -> ObjectBox:
        kind, style = record.kind, self._classes.get(record.kind)
        raw: dict[Any, Value] = dict(record.fields)
        values = {name: self._inlined(v, step) for name, v in raw.items()} if self._owners else raw
        if style is None or not style.is_node:
            rows = list(values.items())
            return table_box(kind, rows[:MAX_ITEMS] + [("…", "")] * (len(rows) > MAX_ITEMS))
        is_ringed = values.get(style.flag) == "True" or self._is_seen(number, step)
        caption = _caption(style.texts, (*map(values.get, style.texts),), is_ringed)
        onward, back = [], []
        for name in style.onward:
            onward.append((name, values.get(name, "")))
        for name in style.back:
            back.append(Pointer(name, values.get(name, ""), is_back=True))
        if not style.fans and len(onward) == 1:
            return chain_box(kind, caption, onward[0], back)
        if not style.fans and len(onward) == 2:
            return binary_box(kind, caption, onward[0], onward[1], back)
        pointers = [Pointer(name, target, None, name) for name, target in onward] + back
        for name in style.fans:
            if isinstance(container := raw.get(name), int) and container in self._owners:
                pointers += _fan(self._graph.record(container, step), name)
            elif isinstance(container, int):
                pointers.append(Pointer(name, container, None, name))
        return vertex_box(kind, caption, pointers)

    def _inlined(self, value: Value, step: int) -> Value:
        """The value, or the text of a container that has no box of its own."""
        if isinstance(value, str) or value not in self._owners:
            return value
        record = self._graph.record(value, step)
        items = [
            f"{self._mention(key)}: " * (record.container is dict) + self._mention(item)
            for key, item in record.fields
        ]
        items += ["…"] * (record.length > len(items))
        brackets = BRACKETS.get(record.container, "[]")
        return brackets[0] + clipped(", ".join(items), MAX_LINE_LENGTH) + brackets[1]


def _adjacency_lists(graph: ObjectGraph, number: int, may_add_sinks: bool) -> dict[str, int]:
    """The containers of a table by their keys, if they hold only its keys and never change.

    A vertex without edges is often left out of a dict, or is added by a defaultdict when the search
    gets there. It is then recorded as if it had had an empty list from the start.
    """
    history = graph.history
    (start, first), (_, table) = history[number][0], history[number][-1]
    lists = {key: v for key, v in table.fields if isinstance(key, str) and isinstance(v, int)}
    if not (table.container and 1 < len(set(lists.values())) == table.length):
        return {}
    if not all(len(history[v]) == 1 and _is_flat(history[v][0][1]) for v in lists.values()):
        return {}
    ends = dict.fromkeys(str(end) for v in lists.values() for end, _ in _edges(history[v][0][1]))
    sinks = [end for end in ends if end not in lists]
    late = [vertex for _, vertex in table.fields[first.length :] if isinstance(vertex, int)]
    if not ends or any(text.endswith("…") for text in [*lists, *ends]):
        return {}
    if sinks or len(history[number]) > 1:
        only_grows = all(one.fields == table.fields[: one.length] for _, one in history[number])
        is_fixed = only_grows and not any(history[vertex][0][1].length for vertex in late)
        fits = table.container is dict and len(lists) + len(sinks) <= MAX_FIELDS
        if not (may_add_sinks and is_fixed and fits):
            return {}
        lists |= {end: graph.number([]) for end in sinks}
        graph.read(start)
        for vertex in late:
            history[vertex] = [(start, history[vertex][0][1])]
        whole = ObjectRecord(table.kind, dict, (*lists.items(),), len(lists), [*lists.values()])
        history[number] = [(start, whole)]
    return lists


def _is_flat(record: ObjectRecord) -> bool:
    """Whether it is a container of different plain values, all of which were read."""
    ends = {end for end, _ in _edges(record)}
    return bool(record.container) and not record.references and record.length == len(ends)


def _edges(record: ObjectRecord) -> list[tuple[Value, str]]:
    """The neighbours that an adjacency list names, each with its weight if it has one."""
    if record.container is dict:
        return [(key, str(weight)) for key, weight in record.fields]
    return [(item, "") for _, item in record.fields]


def _fan(record: ObjectRecord, name: str) -> Iterator[Pointer]:
    """An arrow for each reference in a container, labelled with its key where that tells more."""
    is_keyed = record.container is dict or any(isinstance(value, str) for _, value in record.fields)
    for key, value in record.fields:
        if isinstance(key, int):
            yield Pointer(f"{name}[{key}]", key, None, value if isinstance(value, str) else "")
        if isinstance(value, int) and isinstance(key, str) and is_keyed:
            yield Pointer(f"{name}[{key}]", value, None, _bare(key))
        elif isinstance(value, int):
            yield Pointer(f"{name}[→{value}]", value)
        elif name and isinstance(key, str):
            yield Pointer(f"{name}[{key}]", value)
    if record.length > len(record.fields):
        yield Pointer(name, "…")


@lru_cache(maxsize=1024)
def _caption(names: tuple[str, ...], values: tuple[Value | None, ...], is_ringed: bool) -> Caption:
    """The first attribute is the title. One that an object lacks has the value None."""
    lines = [f"{name}={value}" for name, value in zip(names[1:], values[1:], strict=True) if value]
    return Caption(_bare(str(values[0] or "")) if values else "", _few(lines), is_ringed)


def _few(lines: list[str]) -> tuple[str, ...]:
    shown = lines if len(lines) <= MAX_LINES else [*lines[: MAX_LINES - 1], "…"]
    return tuple(clipped(text, MAX_LINE_LENGTH) for text in shown)


def _bare(text: str) -> str:
    """A word without its quotes, unless it would then read as another value.

    >>> _bare("'A'"), _bare("'1'"), _bare("'None'")
    ('A', "'1'", "'None'")
    """
    word = text[1:-1]
    is_word = text.startswith("'") and word.isalpha() and word not in ("None", "True", "False")
    return word if is_word else text
