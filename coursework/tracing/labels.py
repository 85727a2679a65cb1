"""What linked objects and calls are called, so that a reader can tell them apart."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Any

from coursework.pictures import Turtle
from coursework.pictures.object_styles import most_telling_first
from coursework.support import clipped
from coursework.tracing.heap import Abridged, Heap, History
from coursework.tracing.layouts import INSTANCE, InstanceLayout, is_named_tuple
from coursework.tracing.replica import Replica
from coursework.tracing.reprs import WIDTH, abbreviated, describe, fields_of, has_own_repr
from coursework.tracing.source import Routine

LABEL_WIDTH = 44
MIN_ARGUMENT_WIDTH = 12
NAME_WIDTH = 26
KEY_WIDTH = 12
MAX_KEYS = 2
MAX_SAMPLE = 50  # objects of a class, by which to judge its attributes
KEY_TYPES = (int, float, str)


class NodeClass:
    """Names for the objects of one linked class.

    A node is called by what it holds, as in `Node(30)`. The second with that key is `Node(30)#2`,
    and those that hold no number or string are `TrieNode#1`, `TrieNode#2` and so on.
    """

    def __init__(self, members: list[History], heap: Heap) -> None:
        self._members = members
        self._heap = heap
        seen: dict[str, set[Any]] = defaultdict(set)
        for member in members[:MAX_SAMPLE]:
            for fields in _first_versions(member):
                for name, key in fields.items():
                    if type(key) in KEY_TYPES:
                        seen[name].add(key)
        self._order = most_telling_first(seen)
        self._first_ranks: dict[History, int] = {}
        self._ranks: dict[Any, dict[History, int]] = defaultdict(dict)  # for each key
        for member in members:
            key = self._first_key(member)
            self._first_ranks[member] = self._ranks[key][member] = len(self._ranks[key]) + 1

    def name(self, history: History, twin: Any) -> str:
        keys = self._sorted(fields_of(twin))
        rank = self._rank(history, keys[0] if keys else None)
        suffix = f"#{rank}" if rank > 1 else ""
        if self._reads_well and not (text := describe(twin, NAME_WIDTH)).endswith("…"):
            return text + suffix
        if not keys:
            return f"{type(twin).__name__}#{rank}"
        inside = describe(keys[0], KEY_WIDTH)
        for key in keys[1:MAX_KEYS]:
            inside += f", {describe(key, KEY_WIDTH)}"
        return f"{type(twin).__name__}({inside}){suffix}"

    def _first_key(self, member: History) -> Any:
        for fields in _first_versions(member):
            if fields and (keys := self._sorted(fields)):
                return keys[0]
        return None

    def _sorted(self, fields: Mapping[str, Any]) -> list[Any]:
        keys = []
        for name in self._order:
            if type(key := fields.get(name)) in KEY_TYPES:
                keys.append(key)
        return keys

    def _rank(self, history: History, key: Any) -> int:
        """A node whose key changes keeps its number, unless another with that key has it."""
        ranks = self._ranks[key]
        if history not in ranks:
            own = self._first_ranks[history]
            ranks[history] = max(ranks.values()) + 1 if own in ranks.values() else own
        return ranks[history]

    @cached_property
    def _reads_well(self) -> bool:
        """Whether the class's own repr suits a name, to judge by its first and last objects."""
        ends = self._members[0], self._members[-1]
        twins = (Replica(self._heap, one.times[-1]).twin(one.value) for one in ends)
        kind: Any = type(ends[0].value)
        return has_own_repr(kind) and not any(
            describe(twin, NAME_WIDTH).endswith("…") for twin in twins
        )


def _first_versions(history: History) -> Iterator[dict[str, Any]]:
    """The attributes that it had in each."""
    for change in history.changes[:MAX_SAMPLE]:
        if type(change) is tuple:
            if isinstance(history.layout, InstanceLayout):
                yield history.layout.attributes(change)
            else:
                yield dict(zip(type(history.value)._fields, change, strict=False))


def node_classes(heap: Heap) -> dict[type, NodeClass]:
    """The classes of linked objects, whose full text would be that of all the others too."""
    members: dict[type, list[History]] = defaultdict(list)
    for history in heap.histories.values():
        members[type(history.value)].append(history)
    return {
        kind: NodeClass(own, heap)
        for kind, own in members.items()
        if _has_fields(own[0]) and any(_holds_its_like(one, heap) for one in own)
    }


def _holds_its_like(history: History, heap: Heap) -> bool:
    """Whether it ever held an object of its class's family, directly or in containers."""
    family = tuple(base for base in type(history.value).__mro__[:-1] if base is not tuple)
    level = {history}
    for _ in range(3):
        level = {held for one in level for held in one.ever_held(heap.histories)}
        if any(issubclass(type(one.value), family) for one in level):
            return True
        level = {one for one in level if not _has_fields(one)}
    return False


def _has_fields(history: History) -> bool:
    return isinstance(history.layout, InstanceLayout) or is_named_tuple(history.value)


class Labeller:
    """The texts of recorded values, at a replica's time, with each node called by its name."""

    def __init__(self, classes: dict[type, NodeClass], replica: Replica) -> None:
        self._classes = classes
        self._replica = replica
        self._briefs: dict[int, str] = {}  # the recording keeps every value, and so its id

    def brief(self, value: Any) -> str:
        if (text := self._briefs.get(id(value))) is None:
            twin = self._replica.twin(value)
            if type(value) in self._classes and type(twin) is not Abridged:
                text = self._classes[type(value)].name(self._replica.originals[id(twin)], twin)
            else:
                text = describe(twin, WIDTH, self._name if self._classes else None)
            self._briefs[id(value)] = text
        return text

    def full(self, value: Any) -> str:
        """The same, except that a node shows its attributes."""
        kind: Any = type(value)
        if kind not in self._classes:
            return self.brief(value)
        twin, history = self._replica.twin(value), self._replica.heap.histories[id(value)]
        if history.layout is not INSTANCE or type(twin) is Abridged or has_own_repr(kind):
            return describe(twin, WIDTH, self._name)
        contents: Any = history.at(self._replica.time)  # most of these have their texts already
        parts, in_turn = [], iter(contents)
        for name in in_turn:
            parts.append(f"{name}={self.brief(next(in_turn))}")
        return clipped(f"{kind.__name__}({', '.join(parts)})", WIDTH)

    def _name(self, twin: Any) -> str | None:
        history = self._replica.originals.get(id(twin))
        is_node = history is not None and type(history.value) in self._classes
        return self.brief(history.value) if history and is_node else None

    def forget(self, changed: list[History]) -> set[History]:
        """The replica has moved on. Gives the objects whose texts may now differ."""
        ends, outdated = self._named_by_keys, {*changed}
        reworded = [one for one in changed if type(one.value) not in ends or self._is_renamed(one)]
        for history in self._replica.with_holders(reworded, ends) if reworded else ():
            self._briefs.pop(id(history.value), None)
            outdated.add(history)
        return outdated

    def _is_renamed(self, node: History) -> bool:
        """If its name was never asked for, no text has it."""
        name = self._briefs.pop(id(node.value), None)
        return name is not None and name != self.brief(node.value)

    @cached_property
    def _named_by_keys(self) -> Collection[type]:
        """A change inside such a node leaves its name alone, unless a `__repr__` might look."""
        samples: dict[Any, History] = {
            type(one.value): one for one in self._replica.heap.histories.values()
        }
        may_look = any(_has_fields(one) and has_own_repr(kind) for kind, one in samples.items())
        return () if may_look else self._classes

    def arguments(
        self, routine: Routine, given: dict[str, Any], callers: dict[str, Any]
    ) -> dict[str, str]:
        """The arguments as they would be written, the longest cut short to fit a label."""
        texts = {}
        excess = -LABEL_WIDTH if len(given) > 1 else -WIDTH - 2
        for name, value in given.items():
            if sign := routine.parameters[name]:
                text = self._as_written(sign, value)
            else:
                text = self.label(value)
                if len(text) > NAME_WIDTH and _is_baggage(name, given, callers):
                    text = "{…}"
            texts[name] = text
            excess += len(text) + 2
        return _shortened(texts, excess) if excess > 0 else texts

    def label(self, value: Any) -> str:
        """The value as an argument, if there is room."""
        if issubclass(type(value), Turtle):
            return "turtle"  # where it stands is plain from its picture
        return _short_float(value) if type(value) is float else self.brief(value)

    def _as_written(self, sign: str, value: Any) -> str:
        """What `*args` and `**kwargs` have gathered is spread out again."""
        if sign == "*" and type(value) is tuple:
            return ", ".join(map(self.brief, value[:LABEL_WIDTH]))
        if sign == "**" and type(options := self._replica.twin(value)) is dict:
            return ", ".join(f"{name}={describe(item)}" for name, item in options.items())
        return sign + self.brief(value)


def sure_width(routine: Routine) -> int:
    """An argument that is no longer than this is written as its `label`, whatever the others."""
    if any(routine.parameters.values()):
        return -1
    return LABEL_WIDTH // 2 - 2 if len(routine.parameters) <= 2 else MIN_ARGUMENT_WIDTH


def _shortened(texts: dict[str, str], excess: int) -> dict[str, str]:
    for name in sorted(texts, key=lambda name: -len(texts[name])):
        brief = abbreviated(texts[name], max(len(texts[name]) - excess, MIN_ARGUMENT_WIDTH))
        excess -= len(texts[name]) - len(brief)
        texts[name] = brief
    return texts


def _short_float(number: float) -> str:
    """The first digits, not rounded.

    >>> _short_float(140 / 3), _short_float(0.125), _short_float(1e-20 / 3)
    ('46.66…', '0.125', '3.3333333333333333e-21')
    """
    text = repr(number)
    kept = max(text.find(".") + 3, len(text) - len(text.lstrip("-0.")) + 4)
    return text if "e" in text or len(text) <= kept + 3 else f"{text[:kept]}…"


def _is_baggage(name: str, given: Mapping[str, Any], callers: Mapping[str, Any]) -> bool:
    """Whether it is a memo or a set of places seen, handed on beside arguments that do differ."""
    value = given[name]
    if callers.get(name) is not value or not isinstance(value, set | dict):
        return False
    return any(callers.get(other) is not item for other, item in given.items())
