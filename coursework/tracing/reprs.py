"""Values as short text that is the same on every run."""

import re
import sys
from collections import OrderedDict, deque
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, is_dataclass
from fractions import Fraction
from functools import lru_cache
from io import StringIO
from itertools import chain, count, islice, repeat
from types import FrameType, GeneratorType
from typing import Any

from coursework.support import attributes_of, clipped, quoted
from coursework.tracing.heap import Abridged
from coursework.tracing.layouts import ATOMS, INSTANCE, is_named_tuple, layout_of
from coursework.tracing.source import HAS_SILENT_JUMPS, Origin, origin_of_class

WIDTH = 80
MAX_DEPTH = 12
MAX_REPR_STEPS = 20_000
MAX_SORTED = 20_000
MAX_ARRAY = 1_000  # NumPy abridges larger ones itself
SMALL_NUMBER = 10**9
WHOLE_NUMBERS = frozenset({int, bool})
SEQUENCES = (list, tuple)
COLLECTIONS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    deque: ("deque([", "])"),
}
COLLECTIONS |= {set: ("{", "}"), frozenset: ("{", "}")}
BRACKETS = {"[": "]", "(": ")", "{": "}"}
PUNCTUATION = re.compile(r"""(['"])(?:\\.|[^\\])*?(?:\1|\\?$)|[][(){},]""")  # or a string, to skip
ADDRESS = re.compile(r" at 0x[0-9A-Fa-f]+")

Namer = Callable[[Any], str | None]


def describe(value: Any, width: int = WIDTH, namer: Namer | None = None) -> str:
    """Like `repr`, but at most `width` characters, with sets in order and no addresses.

    The `namer` may give a short name for anything inside it.

    >>> describe({"b", "a"}), describe(list(range(10**6)), 20), describe(len)
    ("{'a', 'b'}", '[0, 1, 2, 3, 4, 5, …', 'len')
    """
    if type(value) is int and -SMALL_NUMBER < value < SMALL_NUMBER and width >= 10:
        return repr(value)
    return clipped(_Writer(width, namer).text(value, width, 0), width)


def abbreviated(text: str, width: int) -> str:
    """Like `clipped`, but a list or the like loses whole items and keeps its brackets.

    >>> abbreviated("[[1, 2], [3, 4], [5, 6]]", 16)
    '[[1, 2], …]'
    >>> abbreviated("['(', 'a, b', 'c, d, e']", 21)
    "['(', 'a, b', …]"
    """
    if len(text) <= width or text[0] not in BRACKETS:
        return clipped(text, width)
    depth, end = 0, 1
    for token in PUNCTUATION.finditer(text[: width - 3]):
        at, symbol = token.start(), token[0]
        depth += (symbol in BRACKETS) - (symbol in BRACKETS.values())
        if symbol == "," and depth == 1:
            end = at + 2
    return f"{text[:end]}…{BRACKETS[text[0]]}"


def describe_error(error: BaseException) -> str:
    """An exception's name and the first line of its message.

    >>> describe_error(KeyError("x"))
    "KeyError: 'x'"
    """
    message = _safely(str, error).partition("\n")[0]
    name = type(error).__name__
    return clipped(f"{name}: {message}", 3 * WIDTH) if message else name


def _are_small(items: Sequence[Any]) -> bool:
    """Most values are lists of small numbers, for which `repr` is quickest."""
    return WHOLE_NUMBERS.issuperset(map(type, items)) and sum(map(abs, items)) < SMALL_NUMBER


@dataclass(slots=True)
class _Writer:
    """It stops once the `room` is full, so that a huge value costs no more than a small one."""

    width: int
    namer: Namer | None

    def text(self, value: Any, room: int, depth: int) -> str:
        kind = type(value)
        if depth > MAX_DEPTH:
            return "…"
        if kind in ATOMS:
            return _single(value, self.width)
        if kind in SEQUENCES and _are_small(start := value[: self.width // 3 + 2]):
            return repr(start)  # each item takes at least three characters
        if depth and self.namer and (name := self.namer(value)):
            return name
        if (parts := self._parts(value)) is None:
            return _single(value, self.width)
        text, labelled, closing = parts
        comma = ""
        for label, item in labelled:
            text += comma + label
            if len(text) > room:
                break
            text += self.text(item, room - len(text), depth + 1)
            comma = ", "
        return text + closing

    def _parts(self, value: Any) -> tuple[str, Iterable[tuple[str, Any]], str] | None:
        """The opening, each item after its label, and the closing; None for one with a repr."""
        kind: Any = type(value)
        if kind in COLLECTIONS:
            opening, closing = COLLECTIONS[kind]
            if kind is tuple and len(value) == 1:
                closing = ",)"
            elif opening == "{":
                value = _in_order(value, self.namer)
                opening, closing = (opening, closing) if value else ("set(", ")")
            return opening, zip(repeat(""), value), closing
        if issubclass(kind, dict):
            items = OrderedDict.items(value) if kind is OrderedDict else dict.items(value)
            return "{", ((f"{_brief(k, self.width, self.namer)}: ", v) for k, v in items), "}"
        if kind.__name__ == "ndarray" and value.size <= MAX_ARRAY:  # its repr is slow
            return "array(", [("", value.tolist())], ")"
        if has_own_repr(kind):
            return None
        return f"{kind.__name__}(", [(f"{n}=", v) for n, v in fields_of(value).items()], ")"


def _in_order(members: Collection[Any], namer: Namer | None) -> list[Any]:
    some = list(islice(members, MAX_SORTED))
    if {int}.issuperset(map(type, some)):
        return sorted(some)
    is_plain = {tuple}.issuperset(map(type, some)) and _are_small([*chain(*some)])
    return sorted(some, key=repr if is_plain else lambda member: _brief(member, WIDTH, namer))


def _brief(value: Any, width: int, namer: Namer | None) -> str:
    return (namer and namer(value)) or describe(value, width, namer)


def fields_of(value: Any) -> dict[str, Any]:
    kind: Any = type(value)
    if layout_of(kind) is INSTANCE:
        return value.__dict__  # type: ignore[no-any-return]
    if is_named_tuple(value):
        return dict(zip(type(value)._fields, tuple.__iter__(value), strict=False))
    return attributes_of(value)


@lru_cache(maxsize=256)
def has_own_repr(kind: Any) -> bool:
    """An automatic repr counts as none, as it would not put its sets in order or name its nodes."""
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return getattr(kind.__repr__, "__module__", "") != "collections"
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
