"""Which classes are the nodes of linked structures, and which of their attributes are links.

One leaf cannot tell, since all its links are None. So the answer comes from many snapshots.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

from coursework.pictures.formatting import WIDTH, Printer, format_atom
from coursework.pictures.snapshots import ATOMS, Reader, Snapshot, is_linked, is_same_sort
from coursework.support import clipped

Sample = tuple[Snapshot, Reader]

MAX_KEYS = 8  # of a dict that serves as a node
# Names only choose how a node is laid out. Under any other names it is drawn just as truly.
TITLE_NAMES = ("key", "value", "val", "data", "name", "label", "item")
BACK_NAMES = frozenset({"prev", "previous", "before", "parent", "up"})
RIGHT_NAMES = frozenset({"right", "r", "right_child"})


class NodeType(NamedTuple):
    """The parts that the attributes of one class play in its nodes' boxes."""

    name: str
    title: str  # the attribute that is written large, if any
    flag: str  # the attribute that is drawn as a ring while it is True, if any
    links: tuple[str, ...]
    back_links: tuple[str, ...]
    has_children: bool  # its one link is a container of nodes

    @property
    def is_chain(self) -> bool:
        """Return whether these nodes form a linked list: one forward link, and no list of
        children."""
        return len(self.links) == 1 and not self.has_children

    @property
    def legend(self) -> str:
        """Return a line that says which attribute each part of a box stands for."""
        meanings = {
            "shows": self.title,
            "arrows are": ", ".join(self.links),
            "dashed is": ", ".join(self.back_links),
            "a green ring means": self.flag and f"{self.flag}=True",
        }
        return f"{self.name}: " + "; ".join(f"{k} {v}" for k, v in meanings.items() if v)


NodeTypes = Mapping[Hashable, NodeType]  # by `sort_of`


class PlainPrinter(Printer):
    """Writes out attributes. An object's own `__repr__` would show it as it is after the run."""

    def own_repr(self, value: Any) -> str | None:
        """Return None if `value` has a snapshot, so that its parts are written out, or else its
        repr.
        """
        return None if self.read(value) else super().own_repr(value)


def text_of(value: Any, read: Reader, width: int = WIDTH) -> str:
    """Return what `read` knows of `value`, in at most `width` characters."""
    if type(value) in ATOMS:
        return clipped(format_atom(value, width), width)
    return PlainPrinter(read).format(value, width)


def sort_of(snapshot: Snapshot) -> Hashable:
    """Return what `snapshot` shares with nodes of its type: its class, or a dict's keys; or else
    None.
    """
    if snapshot.container is None:
        kind: type = snapshot.kind
        return kind
    keys = snapshot.keys
    return frozenset(keys) if 1 < len(keys) <= MAX_KEYS and {*map(type, keys)} == {str} else None


def fields_of(snapshot: Snapshot) -> dict[str, Any]:
    """Return the attributes in the node's `snapshot`, or its items if it is a dict."""
    if snapshot.container is None:
        return snapshot.fields
    return dict(zip(snapshot.keys, snapshot.items, strict=True))


def node_types(objects: Iterable[tuple[Any, Reader]]) -> NodeTypes:
    """Return the types of node among `objects`, each of which comes with its reader."""
    samples: dict[Hashable, list[Sample]] = defaultdict(list)
    linked: dict[Hashable, Snapshot] = {}
    for value, read in objects:
        if (snapshot := read(value)) and (sort := sort_of(snapshot)):
            samples[sort].append((snapshot, read))
            # A dict that holds only containers is a trie or a graph, and not a record.
            is_record = not snapshot.container or not ATOMS.isdisjoint(map(type, snapshot.items))
            if sort not in linked and is_record and is_linked(value, read):
                linked[sort] = snapshot
    sorts = {
        sort: found
        for sort, found in samples.items()
        if any(is_same_sort(node, found[0][0]) for node in linked.values())
    }
    return {sort: _node_type(found, sorts) for sort, found in sorts.items()}


def _node_type(samples: list[Sample], sorts: Mapping[Hashable, object]) -> NodeType:
    """Return the type of the nodes in `samples`, given all the `sorts` that are nodes."""
    values: dict[str, set[Any]] = defaultdict(set)  # what each attribute held, other than None
    links, containers = set(), set()
    for snapshot, read in samples:
        for name, value in fields_of(snapshot).items():
            seen, held = values[name], read(value)
            if held is None:
                seen.update([value] if type(value) in ATOMS else [id(value)])
            elif sort_of(held) in sorts:
                links.add(name)
            elif any(item and sort_of(item) in sorts for item in map(read, held.items)):
                containers.add(name)
            else:
                seen.add(id(value))
            seen.discard(None)
    # Beside a container of children, an attribute that is always None is a value.
    links |= containers or {name for name in values if not values[name]} - {*TITLE_NAMES}
    plain = [name for name in values if name not in links]
    flags = [name for name in plain if {*map(type, values[name])} == {bool}]
    # The title is an attribute with a usual name for one, or else the one that varies most.
    others = [name for name in plain if name not in flags]
    titles = [name for name in others if name.lstrip("_") in TITLE_NAMES]
    titles += sorted(others, key=lambda name: -len(values[name]))
    back = tuple(name for name in values if name in links & BACK_NAMES and links - BACK_NAMES)
    forward = [name for name in values if name in links and name not in back]
    return NodeType(
        name=samples[0][0].kind.__name__,
        title=titles[0] if titles else "",
        flag=flags[0] if len(flags) == 1 else "",
        links=tuple(sorted(forward, key=RIGHT_NAMES.__contains__)),
        back_links=back,
        has_children=len(forward) == 1 and forward[0] in containers,
    )
