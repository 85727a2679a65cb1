"""What linked objects and calls are called, so that a reader can tell them apart."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import Any

from coursework.pictures import Turtle
from coursework.pictures.object_styles import most_telling_first
from coursework.tracing.heap import Abridged, Heap, History, Splice
from coursework.tracing.layouts import ATOMS, InstanceLayout, SubclassLayout, is_named_tuple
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
    """Names for the objects of one linked class."""

    def __init__(self, members: list[History], heap: Heap) -> None:
        self._members = members
        self._heap = heap
        seen: dict[str, set[Any]] = defaultdict(set)
        for member in members[:MAX_SAMPLE]:
            for keys in _keys_over_time(member):
                for name, key in keys.items():
                    seen[name].add(key)
        self._order = most_telling_first(seen)
        self._first_ranks: dict[History, int] = {}
        self._ranks: dict[Any, dict[History, int]] = defaultdict(dict)  # for each key
        for member in members:
            key = next(chain.from_iterable(map(self._sorted, _keys_over_time(member))), None)
            self._first_ranks[member] = self._ranks[key][member] = len(self._ranks[key]) + 1

    def name(self, history: History, twin: Any) -> str:
        keys = self._sorted(fields_of(twin))
        rank = self._rank(history, keys[0] if keys else None)
        suffix = f"#{rank}" if rank > 1 else ""
        if self._reads_well and not (text := describe(twin, NAME_WIDTH)).endswith("…"):
            return text + suffix
        inside = ", ".join([describe(key, KEY_WIDTH) for key in keys[:MAX_KEYS]])
        return type(twin).__name__ + (f"({inside}){suffix}" if keys else f"#{rank}")

    def _sorted(self, fields: Mapping[str, Any]) -> list[Any]:
        return [fields[name] for name in self._order if type(fields.get(name)) in KEY_TYPES]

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
        return has_own_repr(ends[0].value) and not any(
            describe(twin, NAME_WIDTH).endswith("…") for twin in twins
        )


def _keys_over_time(history: History) -> Iterator[dict[str, Any]]:
    """The attributes that hold a number or a string, in each of its first versions."""
    for change in history.changes[:MAX_SAMPLE]:
        if type(change) is tuple:
            if is_named_tuple(history.value):
                pairs = zip(type(history.value)._fields, change, strict=False)
            else:
                has_items = isinstance(history.layout, SubclassLayout)
                own = change[1 : 1 + change[0]] if has_items else change
                pairs = zip(own[::2], own[1::2], strict=True)
            yield {name: item for name, item in pairs if type(item) in KEY_TYPES}


class Names:
    """Names for linked objects, whose full text would be that of all the others too.

    A node is called by what it holds, as in `Node(30)`. The second with that key is `Node(30)#2`,
    and those that hold no number or string are `TrieNode#1`, `TrieNode#2` and so on.
    """

    def __init__(self, heap: Heap) -> None:
        self._histories = heap.histories
        members: dict[type, list[History]] = defaultdict(list)
        for history in heap.histories.values():
            members[type(history.value)].append(history)
        self._classes = {
            kind: NodeClass(own, heap)
            for kind, own in members.items()
            if _has_fields(own[0]) and any(map(self._holds_its_like, own))
        }

    def describe(self, value: Any, replica: Replica, opened: bool = False) -> str:
        """The text of a recorded value. If `opened`, a node shows its attributes, not its name."""
        if (history := self._histories.get(id(value))) is None:
            return describe(value)
        known = replica.texts
        if known is None or (opened and type(value) in self._classes):
            return self._text(value, replica, opened)
        if (text := known.get(history)) is None:
            text = known[history] = self._text(value, replica, opened=False)
        return text

    def _text(self, value: Any, replica: Replica, opened: bool) -> str:
        twin = replica.twin(value)
        if not self._classes:
            return describe(twin)
        if not opened and type(value) in self._classes and type(twin) is not Abridged:
            return self._classes[type(value)].name(self._histories[id(value)], twin)
        return describe(twin, WIDTH, lambda part: self._name(part, replica))

    def _name(self, twin: Any, replica: Replica) -> str | None:
        history = replica.originals.get(id(twin))
        is_node = history is not None and type(history.value) in self._classes
        return self.describe(history.value, replica) if history and is_node else None

    def _holds_its_like(self, history: History) -> bool:
        """Whether it ever held an object of its class's family, directly or in containers."""
        family = tuple(base for base in type(history.value).__mro__[:-1] if base is not tuple)
        level = {history}
        for _ in range(3):
            held = (self._histories.get(id(item)) for one in level for item in ever_held(one))
            level = set(filter(None, held))
            if any(issubclass(type(one.value), family) for one in level):
                return True
            level = {one for one in level if not _has_fields(one)}
        return False


def _has_fields(history: History) -> bool:
    return isinstance(history.layout, InstanceLayout) or is_named_tuple(history.value)


def ever_held(history: History) -> Iterator[Any]:
    for change in history.changes:
        if not isinstance(change, Abridged):
            yield from change.items if isinstance(change, Splice) else change


def argument_texts(
    routine: Routine,
    given: Mapping[str, Any],
    callers: Mapping[str, Any],
    replica: Replica,
    names: Names,
) -> dict[str, str]:
    """The arguments as they would be written, the longest cut short to fit a label."""
    texts = {}
    excess = -LABEL_WIDTH if len(given) > 1 else -WIDTH - 2
    for name, value in given.items():
        if sign := routine.parameters[name]:
            text = _as_written(sign, value, replica, names)
        elif type(value) in ATOMS:
            text = _short_float(value) if type(value) is float else describe(value)
        else:
            text = names.describe(value, replica)
            if isinstance(value, Turtle):
                text = "turtle"  # where it stands is plain from its picture
            elif len(text) > NAME_WIDTH and _is_baggage(name, given, callers):
                text = "{…}"
        texts[name] = text
        excess += len(text) + 2
    for name in sorted(texts, key=lambda name: -len(texts[name])) if excess > 0 else ():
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


def _as_written(sign: str, value: Any, replica: Replica, names: Names) -> str:
    """What `*args` and `**kwargs` have gathered is spread out again."""
    if sign == "*" and type(value) is tuple:
        return ", ".join(names.describe(item, replica) for item in value[:LABEL_WIDTH])
    if sign == "**" and type(options := replica.twin(value)) is dict:
        return ", ".join(f"{name}={describe(item)}" for name, item in options.items())
    return sign + names.describe(value, replica)
