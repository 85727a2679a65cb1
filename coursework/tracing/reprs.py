"""Values as short text that is the same on every run, and that tells objects apart."""

import re
import sys
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, is_dataclass
from fractions import Fraction
from functools import cached_property
from io import StringIO
from itertools import chain, count, islice
from types import FrameType, GeneratorType
from typing import Any

from coursework.pictures import Turtle
from coursework.support import attributes_of, clipped, quoted
from coursework.tracing.heap import Abridged, Heap, History, Splice
from coursework.tracing.layouts import ATOMS, InstanceLayout
from coursework.tracing.replica import Replica
from coursework.tracing.source import HAS_SILENT_JUMPS, Origin, Routine, origin_of_class

WIDTH = 80
MAX_DEPTH = 12
MAX_REPR_STEPS = 20_000
MAX_SORTED = 20_000
MAX_ARRAY = 1_000  # NumPy abridges larger ones itself
SMALL_NUMBER = 10**9
WHOLE_NUMBERS = frozenset({int, bool})
BRACKETS = {"[": "]", "(": ")", "{": "}"}
ADDRESS = re.compile(r" at 0x[0-9A-Fa-f]+")

Namer = Callable[[Any], str | None]

LABEL_WIDTH = 44
MIN_ARGUMENT_WIDTH = 12
NAME_WIDTH = 26
KEY_WIDTH = 12
MAX_KEYS = 2
KEY_TYPES = (int, float, str)


def describe(
    value: Any, width: int = WIDTH, namer: Namer | None = None, opened: bool = False
) -> str:
    """Like `repr`, but at most `width` characters, with sets in order and no addresses.

    The `namer` may give a short name for any part. If `opened`, it is not asked about the whole.

    >>> describe({"b", "a"}), describe(list(range(10**6)), 20), describe(len)
    ("{'a', 'b'}", '[0, 1, 2, 3, 4, 5, …', 'len')
    """
    if type(value) is int and -SMALL_NUMBER < value < SMALL_NUMBER and width >= 10:
        return repr(value)
    if type(value) in (list, tuple) and _starts_small(value, width):
        return clipped(repr(value[: width // 3 + 2]), width)
    if value is None or type(value) is bool:
        return clipped(repr(value), width)
    if namer and not opened and (name := namer(value)):
        return clipped(name, width)
    text = ""
    for piece in _Writer(width, namer).pieces(value, 0):
        text += piece
        if len(text) > width:
            break
    return clipped(text, width)


def abbreviated(text: str, width: int) -> str:
    """Like `clipped`, but a list or the like loses whole items and keeps its brackets.

    >>> abbreviated("[[1, 2], [3, 4], [5, 6]]", 16)
    '[[1, 2], …]'
    """
    if len(text) <= width or text[0] not in BRACKETS:
        return clipped(text, width)
    depth, end = 0, 1
    for at, symbol in enumerate(text[: width - 3]):
        depth += (symbol in BRACKETS) - (symbol in BRACKETS.values())
        if symbol == "," and depth == 1:
            end = at + 2
    return f"{text[:end]}…{BRACKETS[text[0]]}"


def counted(number: int, noun: str) -> str:
    """The number with its noun.

    >>> counted(1, "call"), counted(2057, "call")
    ('1 call', '2,057 calls')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def describe_error(error: BaseException) -> str:
    """An exception's name and the first line of its message.

    >>> describe_error(KeyError("x"))
    "KeyError: 'x'"
    """
    message = _safely(str, error).partition("\n")[0]
    name = type(error).__name__
    return clipped(f"{name}: {message}", 3 * WIDTH) if message else name


def _starts_small(items: Sequence[Any], width: int) -> bool:
    """Most values are lists of small numbers, for which `repr` is quickest."""
    start = items[: width // 3 + 2]  # each takes at least three characters
    return WHOLE_NUMBERS.issuperset(map(type, start)) and sum(map(abs, start)) < SMALL_NUMBER


@dataclass
class _Writer:
    """Gives the text in order, lazily, so that a huge value costs no more than a small one."""

    width: int
    namer: Namer | None

    def pieces(self, value: Any, depth: int) -> Iterable[str]:
        kind = type(value)
        if depth > MAX_DEPTH:
            return "…"
        if kind in ATOMS:
            return (_single(value, self.width),)
        if kind in (list, tuple) and _starts_small(value, self.width):
            return (repr(value[: self.width // 3 + 2]),)
        if kind in (list, deque, tuple, set, frozenset):
            return self._collection(value, depth)
        if depth and self.namer and (name := self.namer(value)):
            return (name,)
        if issubclass(kind, dict):
            items = OrderedDict.items(value) if kind is OrderedDict else dict.items(value)
            labelled = ((f"{describe(k, self.width, self.namer)}: ", item) for k, item in items)
            return self._listed("{", labelled, "}", depth)
        if kind.__name__ == "ndarray" and value.size <= MAX_ARRAY:  # its repr is slow
            return self._listed("array(", [("", value.tolist())], ")", depth)
        if not has_own_repr(value):
            labelled = ((f"{name}=", item) for name, item in attributes_of(value).items())
            return self._listed(f"{kind.__name__}(", labelled, ")", depth)
        return (_single(value, self.width),)

    def _collection(self, items: Collection[Any], depth: int) -> Iterator[str]:
        members: Iterable[Any] = items
        if isinstance(items, tuple):
            opening, closing = "(", ",)" if len(items) == 1 else ")"
        elif isinstance(items, set | frozenset):
            opening, closing = ("{", "}") if items else ("set(", ")")
            members = _in_order(items, self.namer)
        else:
            opening, closing = ("[", "]") if isinstance(items, list) else ("deque([", "])")
        return self._listed(opening, (("", member) for member in members), closing, depth)

    def _listed(
        self, opening: str, labelled: Iterable[tuple[str, Any]], closing: str, depth: int
    ) -> Iterator[str]:
        yield opening
        for index, (label, item) in enumerate(labelled):
            yield f", {label}" if index else label
            yield from self.pieces(item, depth + 1)
        yield closing


def _in_order(members: Collection[Any], namer: Namer | None) -> list[Any]:
    some = list(islice(members, MAX_SORTED))
    if {int}.issuperset(map(type, some)):
        return sorted(some)
    is_plain = {tuple}.issuperset(map(type, some)) and _starts_small(
        [*chain(*some)], 3 * MAX_SORTED
    )
    return sorted(some, key=repr if is_plain else lambda member: describe(member, WIDTH, namer))


def has_own_repr(value: object) -> bool:
    """A dataclass's automatic repr counts as none, as it would not put its sets in order."""
    kind = type(value)
    is_automatic = kind.__repr__ is object.__repr__ or (
        is_dataclass(kind) and hasattr(kind.__repr__, "__wrapped__")
    )
    return not is_automatic or origin_of_class(kind) is Origin.LIBRARY


def _single(value: Any, width: int) -> str:
    if type(value) is int:
        return quoted(value) if value.bit_length() > 3 * min(width, WIDTH) else repr(value)
    if type(value) in (str, bytes):
        return repr(value[: width + 1])
    if value is None or type(value) in (bool, float):
        return repr(value)
    if type(value) is Fraction:
        return _safely(str, value)
    if isinstance(value, Abridged):
        return _abridged(value)
    if isinstance(value, GeneratorType):
        return f"<generator {value.__name__}>"
    if callable(value) and hasattr(value, "__name__"):
        return str(value.__name__)
    return " ".join(_safely(repr, value)[: 10 * width].split())


def _abridged(value: Abridged) -> str:
    if value.length is None:
        return f"{value.kind.__name__}(…)"
    if not value.start:
        return f"<{value.kind.__name__} of {value.length:,} items>"
    start = ", ".join(describe(item, 12) for item in value.start)
    return f"[{start}, … {value.length:,} items]"


def _safely(as_text: Callable[[object], str], value: object) -> str:
    """A student's `__repr__` may fail or never end on an object that is half changed."""
    try:
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):  # or it may print
            # A stop is worded inside a trace function, where Python would otherwise trace nothing.
            return ADDRESS.sub("", sys.call_tracing(_within_steps, (as_text, value)))
    except (Exception, SystemExit):
        return f"{type(value).__name__}(…)"


def _within_steps(as_text: Callable[[object], str], value: object) -> str:
    steps = count()

    def end_if_endless(frame: FrameType, event: str, arg: Any) -> Any:
        frame.f_trace_opcodes = HAS_SILENT_JUMPS
        if next(steps) > MAX_REPR_STEPS:
            raise TimeoutError
        return end_if_endless

    earlier = sys.gettrace()
    sys.settrace(end_if_endless)
    try:
        return as_text(value)
    finally:
        sys.settrace(earlier)


class Names:
    """Names for linked objects, whose full text would be that of all the others too.

    A node is called by what it holds, as in `Node(30)`. The second with that key is `Node(30)#2`,
    and those that hold no number or string are `TrieNode#1`, `TrieNode#2` and so on.
    """

    def __init__(self, heap: Heap) -> None:
        self._heap = heap
        self._histories = heap.histories
        self._has_short_repr: dict[type, bool] = {}

    def describe(self, value: Any, replica: Replica, width: int = 80, opened: bool = False) -> str:
        """The text of a recorded value. If `opened`, a node shows its attributes, not its name."""
        if id(value) not in self._histories:
            return describe(value, width)
        twin = replica.twin(value)
        if not self._ranks:
            return describe(twin, width)
        return describe(twin, width, lambda part: self._name(part, replica), opened)

    def _name(self, twin: Any, replica: Replica) -> str | None:
        history = replica.originals.get(id(twin))
        if history is None or (rank := self._ranks.get(history)) is None:
            return None
        suffix = f"#{rank}" if rank > 1 else ""
        if self._reads_well(history) and not (text := describe(twin, NAME_WIDTH)).endswith("…"):
            return text + suffix
        keys = [item for item in attributes_of(twin).values() if type(item) in KEY_TYPES]
        inside = ", ".join([describe(key, KEY_WIDTH) for key in keys[:MAX_KEYS]])
        return type(twin).__name__ + (f"({inside}){suffix}" if keys else f"#{rank}")

    def _reads_well(self, history: History) -> bool:
        """Whether the class's own repr suits a name, to judge by its first and last objects."""
        kind = type(history.value)
        if kind not in self._has_short_repr:
            own = [one for one in self._ranks if type(one.value) is kind]
            twins = (
                Replica(self._heap, one.times[-1]).twin(one.value) for one in (own[0], own[-1])
            )
            self._has_short_repr[kind] = has_own_repr(history.value) and not any(
                describe(twin, NAME_WIDTH).endswith("…") for twin in twins
            )
        return self._has_short_repr[kind]

    @cached_property
    def _ranks(self) -> dict[History, int]:
        """For each object of a linked class, its place among those that began with its key."""
        instances = [h for h in self._histories.values() if isinstance(h.layout, InstanceLayout)]
        linked: set[type] = set()
        for history in instances:
            if type(history.value) not in linked and self._holds_its_like(history):
                linked.add(type(history.value))
        counts: Counter[object] = Counter()
        ranks = {}
        for history in instances:
            if type(history.value) in linked:
                key = type(history.value), _first_key(history)
                ranks[history] = counts[key] = counts[key] + 1
        return ranks

    def _holds_its_like(self, history: History) -> bool:
        """Whether it ever held an object of its class's family, directly or in containers."""
        family = type(history.value).__mro__[:-1]
        level = {history}
        for _ in range(3):
            held = (self._histories.get(id(item)) for one in level for item in ever_held(one))
            level = set(filter(None, held))
            if any(issubclass(type(one.value), family) for one in level):
                return True
            level = {one for one in level if not isinstance(one.layout, InstanceLayout)}
        return False


def ever_held(history: History) -> Iterator[Any]:
    for change in history.changes:
        if not isinstance(change, Abridged):
            yield from change.items if isinstance(change, Splice) else change


def _first_key(history: History) -> Any:
    wholes = (change for change in history.changes if type(change) is tuple)
    return next((item for whole in wholes for item in whole[1::2] if type(item) in KEY_TYPES), None)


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
