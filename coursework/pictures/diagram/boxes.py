"""From the snapshot of one object to its box: a figure, and the links that leave it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from coursework.pictures.diagram.figures import (
    GAP,
    NULL,
    POINTER,
    Entry,
    Figure,
    node_figure,
    row_figure,
    table_figure,
)
from coursework.pictures.diagram.graphs import Graph, graph_figure
from coursework.pictures.diagram.nodes import NodeType, PlainPrinter, fields_of, text_of
from coursework.pictures.formatting import format_value
from coursework.pictures.snapshots import ATOMS, Reader, Snapshot, reachable
from coursework.support import clipped

MAX_TEXT_LENGTH = 22
MAX_CELLS = 32  # in a row, and children of a node
MAX_TABLE_SIDE = 20
CELLS_AT_START = 6  # of a row that is too long
MAX_INNER = 10  # objects; more than this cannot be written in one cell


class Link(NamedTuple):
    """An arrow that leaves a box, or an empty place for one."""

    slot: str
    target: Any  # the object, or None
    start: complex  # within the box
    label: str = ""
    is_back: bool = False


@dataclass(eq=False)
class Box:
    """One object as the diagram shows it."""

    figure: Figure
    name: str  # in descriptions
    links: Sequence[Link] = ()
    back_links: Sequence[Link] = ()  # such as `parent`, which the layout does not follow
    node: NodeType | None = None
    merged: Sequence[Any] = ()  # a table's rows, or a node's container of children
    inner: Sequence[Any] = ()  # the other objects that a node's box shows, merged or as text
    is_chain: bool = False

    @cached_property
    def arrows(self) -> list[Link]:
        """Return the box's forward and back links that point at an object."""
        return [link for link in (*self.links, *self.back_links) if link.target is not None]

    def looks_like(self, other: "Box") -> bool:
        """Tell whether the box `other` has the same figure, and arrows to the same objects."""
        return self.figure is other.figure and [
            (id(link.target), link.label) for link in self.arrows
        ] == [(id(link.target), link.label) for link in other.arrows]


def entries_of(snapshot: Snapshot, read: Reader) -> list[tuple[str, Any]]:
    """Return each value that `snapshot` holds, with its slot: an index, a key or an attribute."""
    items: Sequence[Any] = snapshot.items
    if snapshot.container is None:
        return list(snapshot.fields.items())
    if _is_set(snapshot):
        items = PlainPrinter(read).sorted_members(items)
        slots: Iterable[str] = (text_of(item, read) for item in items)
    elif snapshot.is_dict:
        slots = (text_of(key, read) for key in snapshot.keys)
    else:
        slots = map(str, range(len(items)))
    extras = [(f".{name}", value) for name, value in snapshot.fields.items()]
    return [*zip(slots, items, strict=True), *extras]


def node_box(snapshot: Snapshot, node: NodeType, read: Reader, merges_children: bool = True) -> Box:
    """Return the box for `snapshot`, a node of the type `node`. If it `merges_children`, their
    container needs no box.
    """
    fields = fields_of(snapshot)
    title, notes, ring, inner = _node_texts(fields, node, read)
    # Until `__init__` has made the container, the node has no children.
    held = fields.get(node.links[0], ()) if node.has_children else None
    children = _children(held, read) if merges_children and held is not None else None
    if children is None:
        ports = tuple([(name, _port_text(fields, name, read)) for name in node.links])
        figure = node_figure(title, notes, ports, ring, node.is_chain)
        links = [
            Link(name, fields[name] if text == POINTER else None, figure.cells[name].centre)
            for name, text in ports
        ]
    else:
        figure = node_figure(title, notes, (), ring)
        bottom = complex(figure.width / 2, figure.height)
        links = [Link(node.links[0], child, bottom, label) for label, child in children]
    back_links = [
        Link(name, fields[name], complex(figure.width / 4, figure.height), is_back=True)
        for name in node.back_links
        if read(fields.get(name))
    ]
    merged = [] if children is None or type(held) is tuple else [held]
    inner += [] if held is None else [held]
    return Box(figure, title[1] or node.name, links, back_links, node, merged, inner, node.is_chain)


def _node_texts(
    fields: Mapping[str, Any], node: NodeType, read: Reader
) -> tuple[Entry, tuple[Entry, ...], str, list[Any]]:
    """Return the title, notes and ring that show a node's `fields`, and the objects in them."""
    texts, ring, inner = {}, "", list[Any]()
    for name, value in fields.items():
        if name == node.flag and type(value) is bool:
            ring = name * value
        elif name not in node.links and not (
            name in node.back_links and (value is None or read(value))
        ):
            texts[name] = text_of(value, read, MAX_TEXT_LENGTH)
            inner += () if type(value) in ATOMS else islice(reachable([value], read), MAX_INNER)
    return (node.title, texts.pop(node.title, "")), tuple(texts.items()), ring, inner


def _children(container: Any, read: Reader) -> list[tuple[str, Any]] | None:
    """Return each child in `container` with its arrow's label, or None if arrows cannot show it."""
    snapshot = read(container)
    if not (snapshot and snapshot.container and snapshot.length in range(MAX_CELLS + 1)):
        return None
    entries = entries_of(snapshot, read) if snapshot.items else []
    # Only the empty places of a list may be passed over.
    children = [(slot, item) for slot, item in entries if item is not None or snapshot.is_dict]
    if not all(read(item) for _, item in children):
        return None
    has_labels = snapshot.is_dict or len(children) < len(entries)
    return [(clipped(slot, MAX_TEXT_LENGTH) * has_labels, item) for slot, item in children]


def _port_text(fields: Mapping[str, Any], name: str, read: Reader) -> str:
    """Return what the cell of the link `name` shows. It is blank until the attribute is set."""
    if (value := fields.get(name)) is None:
        return NULL if name in fields else ""
    return POINTER if read(value) else text_of(value, read, MAX_TEXT_LENGTH)


def row_box(
    snapshot: Snapshot,
    read: Reader,
    wanted: Collection[str] = (),
    names: Mapping[int, str] | None = None,
) -> Box:
    """Return a box with a cell for each entry of `snapshot` or, if it is long, those near `wanted`
    slots.

    An object whose id is in `names` is referred to by that name, and not by an arrow.
    """
    entries, names = entries_of(snapshot, read), names or {}
    shown = _window([slot for slot, _ in entries], wanted, MAX_CELLS)
    cells, targets = [], []
    for slot, item in (entries[place] if place is not None else (GAP, None) for place in shown):
        if id(item) in names:
            cells.append((slot, f"→{names[id(item)]}"))
        elif _is_plain(item, read):
            cells.append((slot, GAP if slot == GAP else text_of(item, read, MAX_TEXT_LENGTH)))
        else:
            cells.append((slot, POINTER))
            targets.append((len(cells) - 1, slot, item))
    title = kind = snapshot.kind.__name__
    if not snapshot.is_whole or None in shown:
        cells += [(GAP, GAP)] * (not snapshot.is_whole)
        title += f" of {snapshot.length:,} items" if snapshot.length else ""
    elif snapshot.container and not entries:
        title = f"empty {kind}"
    if len(snapshot.shape) > 1:
        title = f"{kind} of shape {snapshot.shape}, flattened"
    is_set = _is_set(snapshot)
    is_sequence = bool(snapshot.container) and not (snapshot.is_dict or is_set)
    figure = row_figure("" if title == "list" else title, tuple(cells), is_sequence, is_set)
    links = [Link(slot, item, figure.ports[place]) for place, slot, item in targets]
    return Box(
        figure, _row_name(title, cells, (is_sequence or is_set) and not snapshot.fields), links
    )


def _row_name(title: str, cells: list[tuple[str, str]], has_bare_items: bool) -> str:
    """Return words for a row called `title`, from its (slot, text) `cells` that are not pointers.
    With `has_bare_items`, the slots are left out.
    """
    plain = [(slot, text) for slot, text in cells if text != POINTER]
    if has_bare_items:
        return f"{title} of {' '.join(text for _, text in plain)}" if plain else title
    return f"{title} with {', '.join(map(' '.join, plain))}" if plain else title


def table_box(
    snapshot: Snapshot,
    read: Reader,
    wanted: tuple[Collection[str], Collection[str]],
    shared: set[int],
) -> Box | None:
    """Return a table if `snapshot` is of a list of flat lists or a 2-D array, and otherwise None.

    A large table shows the parts near the `wanted` rows and columns. No row may be `shared`.
    """
    items = snapshot.items
    if len(snapshot.shape) == 2 and snapshot.is_whole and items:
        width = snapshot.shape[1]
        rows = [items[start : start + width] for start in range(0, len(items), width)]
    elif (
        snapshot.kind is list
        and {*map(type, items)} == {list}
        and shared.isdisjoint(map(id, items))
    ):
        rows = [row.items for row in map(read, items) if row and row.is_whole]
        if len(rows) != snapshot.length or not all(ATOMS.issuperset(map(type, r)) for r in rows):
            return None
    else:
        return None
    sizes = len(rows), max(map(len, rows))
    shown_rows, columns = (
        _window([*map(str, range(size))], near, MAX_TABLE_SIDE)
        for size, near in zip(sizes, wanted, strict=True)
    )
    body = tuple(
        (GAP, ()) if place is None else (str(place), _table_row(rows[place], columns))
        for place in shown_rows
    )
    figure = table_figure(tuple(GAP if one is None else str(one) for one in columns), body)
    name = "table of " + " / ".join(" ".join(texts) or "empty" for _, texts in body)
    return Box(figure, name, merged=() if snapshot.shape else items)


def _table_row(items: Sequence[Any], columns: list[int | None]) -> tuple[str, ...]:
    """Return the texts of the `items` in these `columns`, up to the end of the row."""
    texts, last = [], -1
    for column in columns:
        last = last + 1 if column is None else column
        if last < len(items):
            texts.append(GAP if column is None else format_value(items[column], MAX_TEXT_LENGTH))
    return tuple(texts)


def graph_box(graph: Graph, variables: Mapping[str, Any], read: Reader) -> Box:
    """Return the box of `graph`. The first of `variables` that holds only vertices is marked."""
    figure = graph_figure(graph)
    for name, value in variables.items():
        if not (members := read(value)) or members.container not in (set, list):
            continue
        marked = frozenset(text_of(member, read) for member in members.items[:MAX_CELLS])
        if marked and len(marked) == members.length and marked <= {*graph.keys}:
            figure = graph_figure(graph, marked, f"green: in {name}")
            break
    edges = (f"{start} → {end} {weight}".rstrip() for start, end, weight in graph.edges)
    return Box(figure, f"graph of {', '.join(edges) or 'no edges'}")


def _window(slots: Sequence[str], wanted: Collection[str], most: int) -> list[int | None]:
    """Return the places of the `slots` to show, with None for each stretch that is left out.

    All are shown if there are at most `most`. Otherwise the ends are, and those near `wanted`.

    >>> _window("abcdefghijklmnop", "l", most=10)
    [0, 1, 2, 3, 4, 5, None, 10, 11, 12, None, 15]
    """
    if len(slots) <= most:
        return [*range(len(slots))]
    centres = [place for place, slot in enumerate(slots) if slot in wanted][: most // 4]
    near = {place + step for place in centres for step in (-1, 0, 1)}
    places = sorted({*range(CELLS_AT_START), len(slots) - 1, *near} - {-1, len(slots)})
    shown: list[int | None] = []
    for place in places:
        shown += [None, place] if shown and shown[-1] != place - 1 else [place]
    return shown


def _is_set(snapshot: Snapshot) -> bool:
    """Return whether `snapshot` is of a set or a frozenset."""
    return snapshot.container in (set, frozenset)


def _is_plain(value: Any, read: Reader) -> bool:
    """Tell whether `value` is written in its holder's cell, as an atom or a short tuple is."""
    if type(value) is tuple and ATOMS.issuperset(map(type, value)):
        return len(format_value(value)) <= MAX_TEXT_LENGTH
    return type(value) in ATOMS or read(value) is None
