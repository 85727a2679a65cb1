"""The texts of recorded values. A linked node gets a short name, to tell calls apart."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, MappingView
from functools import cached_property
from typing import Any

from coursework.pictures import Turtle
from coursework.pictures.formatting import (
    WIDTH,
    Printer,
    abbreviate,
    format_atom,
    format_value,
    has_own_repr,
)
from coursework.pictures.snapshots import Snapshot
from coursework.support import clipped
from coursework.tracing.copies import Copies
from coursework.tracing.heap import Heap
from coursework.tracing.probes import History
from coursework.tracing.source import Routine

LABEL_WIDTH = 44
MIN_ARGUMENT_WIDTH = 12
NAME_WIDTH = 26
KEY_WIDTH = 12
MAX_REPR_LENGTH = 10 * WIDTH
KEY_TYPES = (int, float, str)
ANY_OBJECT = 0  # in place of an id


class NodeNames:
    """Names for the `members` of one linked class, taken from their attribute `title`.

    A node is called by what it holds, as in `Node(30)`. The second with that key is `Node(30)#2`,
    and those that hold no number or string are `Trie#1`, `Trie#2` and so on.
    """

    def __init__(self, members: list[History], title: str, heap: Heap) -> None:
        self._members, self._title, self._heap = members, title, heap
        self._first_ranks: dict[int, int] = {}  # by id
        self._ranks: dict[str, dict[int, int]] = defaultdict(dict)  # for each key, by id
        for member in members:
            ranks = self._ranks[next(filter(None, map(self._key, member.snapshots)), "")]
            self._first_ranks[id(member.value)] = ranks[id(member.value)] = len(ranks) + 1

    def name(self, node: Any, snapshot: Snapshot, own_repr: str | None) -> str:
        """Return the name of `node`, which holds `snapshot`. A short `own_repr` is used."""
        ranks = self._ranks[key := self._key(snapshot)]
        if id(node) not in ranks:  # its key has changed: it keeps its number, unless that is taken
            own = self._first_ranks[id(node)]
            ranks[id(node)] = max(ranks.values()) + 1 if own in ranks.values() else own
        rank, kind = ranks[id(node)], snapshot.kind.__name__
        suffix = f"#{rank}" if rank > 1 else ""
        if own_repr and len(own_repr) <= NAME_WIDTH:
            return own_repr + suffix
        return f"{kind}({key}){suffix}" if key else f"{kind}#{rank}"

    @cached_property
    def has_short_repr(self) -> bool:
        """Tell whether the class's `__repr__` suits a name, for its first and last objects."""
        ends = self._members[0], self._members[-1]
        copies = (Copies(self._heap, one.times[-1]).of(one.value) for one in ends)
        kind: Any = type(ends[0].value)
        return has_own_repr(kind) and all(len(format_value(one)) <= NAME_WIDTH for one in copies)

    def _key(self, snapshot: Snapshot) -> str:
        """Return the title attribute in `snapshot` as short text, or "" unless it is a number or
        string.
        """
        value = snapshot.attributes.get(self._title)
        return clipped(format_atom(value, KEY_WIDTH), KEY_WIDTH) if type(value) in KEY_TYPES else ""


class Labels(Printer):
    """Prints recorded values as they were at `time`, with each node called by its name.

    It remembers each text, and which objects it read to make it, until one of those changes.
    """

    def __init__(self, heap: Heap, node_names: dict[type, NodeNames], time: int) -> None:
        super().__init__(self._read)
        self.time = time
        self._heap, self._node_names = heap, node_names
        self._copies = Copies(heap, time)
        # These are all by id. The recording keeps every value alive, so no id is used twice.
        self._texts: dict[int, str] = {}
        self._names: dict[int, str | None] = {}
        self._dependents: dict[int, set[int]] = defaultdict(set)
        self._printing = ANY_OBJECT
        self._long_reprs: set[type] = set()

    def full(self, value: Any) -> str:
        """Return the text of `value`, in which a node shows its attributes."""
        if (text := self._texts.get(id(value))) is None:
            self._printing = id(value)
            text = self._texts[id(value)] = self.format(value)
        return text

    def brief(self, value: Any) -> str:
        """Return the name of `value` if it is a node, and otherwise its text."""
        self._printing = key = id(value)
        if type(value) in self._node_names:
            return self._names.get(key) or self.short_name(value) or self.full(value)
        return self._texts.get(key) or self.full(value)

    def forget(self, changed: Iterable[int]) -> list[int]:
        """Drop each text that shows an object whose id is in `changed`. Return the texts' keys."""
        outdated = [*changed]
        for key in [ANY_OBJECT, *outdated]:
            outdated += self._dependents.pop(key, ())
        for key in outdated:
            self._texts.pop(key, None)
            self._names.pop(key, None)
        return outdated

    def _read(self, value: Any) -> Snapshot | None:
        """Return the snapshot of `value` at `time`, and note that the text being made depends on
        it.
        """
        if id(value) != self._printing:
            self._dependents[id(value)].add(self._printing)
        return self._heap.read(self.time, value)

    def short_name(self, value: Any) -> str | None:
        """Return the name of `value` if it is a linked node, and otherwise None."""
        if (names := self._node_names.get(type(value))) is None:
            return None
        snapshot = self._read(value)
        if names.has_short_repr:
            self._dependents[ANY_OBJECT].update((self._printing, id(value)))
        if id(value) not in self._names and snapshot and snapshot.is_whole:
            own_repr = self.own_repr(value) if names.has_short_repr else None
            self._names[id(value)] = names.name(value, snapshot, own_repr)
        return self._names.get(id(value))

    def own_repr(self, value: Any) -> str | None:
        """Return the repr of `value` as it was at `time`, or None if that is unknown or too
        long."""
        kind = type(value)
        if id(value) not in self._heap.histories:
            # A library's object has no snapshots, so its text would be that of the run's end.
            may_change = kind.__hash__ is None or issubclass(kind, Iterator | MappingView)
            return None if may_change else super().own_repr(value)
        if kind in self._long_reprs:
            return None
        self._dependents[ANY_OBJECT].add(self._printing)  # a `__repr__` may read anything
        self._copies.advance(self.time)
        text = super().own_repr(self._copies.of(value)) or ""
        if kind in self._node_names and len(text) > MAX_REPR_LENGTH:
            self._long_reprs.add(kind)  # it writes out the whole structure, at every step
        return text

    def arguments(
        self, routine: Routine, given: Mapping[str, Any], callers: Mapping[str, Any]
    ) -> dict[str, str]:
        """Return the arguments `given` to `routine` as written in a call, shortened to fit.

        A long dict or set that was also among the `callers` arguments is written as `{…}`.
        """
        texts = {}
        excess = -LABEL_WIDTH if len(given) > 1 else -WIDTH - 2
        for name, value in given.items():
            prefix = routine.parameters[name]
            text = self._with_prefix(prefix, value) if prefix else self._argument(value)
            is_handed_on = len(text) > NAME_WIDTH and callers.get(name) is value
            texts[name] = "{…}" if is_handed_on and text[0] == "{" and len(given) > 1 else text
            excess += len(texts[name]) + 2
        for name in sorted(texts, key=lambda name: -len(texts[name])) if excess > 0 else ():
            shorter = abbreviate(texts[name], max(len(texts[name]) - excess, MIN_ARGUMENT_WIDTH))
            excess -= len(texts[name]) - len(shorter)
            texts[name] = shorter
        return texts

    def _argument(self, value: Any) -> str:
        """Return short text for `value` as an argument of a call: "turtle" for a turtle."""
        if Turtle in type(value).__mro__:
            return "turtle"  # where it stands is plain from its picture
        return _short_float(value) if type(value) is float else self.brief(value)

    def _with_prefix(self, prefix: str, value: Any) -> str:
        """Return `value` as written in a call after `prefix`, such as "key=". For a prefix of * or
        **, return its items.
        """
        gathered = self._heap.read(self.time, value) if prefix[0] == "*" else None
        if gathered is None or not gathered.is_whole:
            return prefix + self.brief(value)
        keywords = [f"{key}=" for key in gathered.keys] or [""] * LABEL_WIDTH
        return ", ".join(map(str.__add__, keywords, map(self.brief, gathered.items)))


def _short_float(number: float) -> str:
    """Return the first few digits of `number`, not rounded.

    >>> _short_float(140 / 3), _short_float(0.125), _short_float(1e-20 / 3)
    ('46.66…', '0.125', '3.3333333333333333e-21')
    """
    text = repr(number)
    kept = max(text.find(".") + 3, len(text) - len(text.lstrip("-0.")) + 4)
    return text if "e" in text or len(text) <= kept + 3 else f"{text[:kept]}…"
