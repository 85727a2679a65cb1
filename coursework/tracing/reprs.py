"""Values as short text that is the same on every run."""

import re
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import is_dataclass
from fractions import Fraction
from itertools import count, islice
from types import FrameType, GeneratorType
from typing import Any

from coursework.support import attributes_of, clipped, quoted
from coursework.tracing.snapshots import Abridged
from coursework.tracing.source import HAS_SILENT_JUMPS, Origin, origin_of_class

WIDTH = 80
MAX_DEPTH = 12
MAX_REPR_STEPS = 20_000
MAX_SORTED = 20_000
MAX_ARRAY = 1_000  # NumPy abridges larger ones itself
SMALL_NUMBER = 10**9
BRACKETS = {"[": "]", "(": ")", "{": "}"}
ADDRESS = re.compile(r" at 0x[0-9A-Fa-f]+")


def describe(value: Any, width: int = WIDTH) -> str:
    """Like `repr`, but at most `width` characters, with sets in order and no addresses.

    >>> describe({"b", "a"}), describe(list(range(10**6)), 20), describe(len)
    ("{'a', 'b'}", '[0, 1, 2, 3, 4, 5, …', 'len')
    """
    if _is_small(value):
        return clipped(repr(value), width)
    text = ""
    for piece in _pieces(value, width, 0):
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


def _is_small(value: Any) -> bool:
    """Most values are a small number or a short list of them, for which `repr` is quickest."""
    items = value if type(value) in (list, tuple) and len(value) <= WIDTH else (value,)
    return {int, bool}.issuperset(map(type, items)) and sum(map(abs, items)) < SMALL_NUMBER


def _pieces(value: Any, width: int, depth: int) -> Iterator[str]:
    """The text in order, lazily, so that a huge value costs no more than a small one."""
    if depth > MAX_DEPTH:
        yield "…"
    elif type(value) in (list, deque, tuple, set, frozenset):
        yield from _collection(value, width, depth)
    elif isinstance(value, dict):
        labelled = ((f"{describe(key, width)}: ", item) for key, item in value.items())
        yield from _listed("{", labelled, "}", width, depth)
    elif type(value).__name__ == "ndarray" and value.size <= MAX_ARRAY:
        yield from _listed("array(", [("", value.tolist())], ")", width, depth)  # its repr is slow
    elif _has_no_repr(value):
        labelled = ((f"{name}=", item) for name, item in attributes_of(value).items())
        yield from _listed(f"{type(value).__name__}(", labelled, ")", width, depth)
    else:
        yield _single(value, width)


def _collection(items: Collection[Any], width: int, depth: int) -> Iterator[str]:
    members: Iterable[Any] = items
    if isinstance(items, tuple):
        opening, closing = "(", ",)" if len(items) == 1 else ")"
    elif isinstance(items, set | frozenset):
        opening, closing = ("{", "}") if items else ("set(", ")")
        members = _in_order(items)
    else:
        opening, closing = ("[", "]") if isinstance(items, list) else ("deque([", "])")
    return _listed(opening, (("", member) for member in members), closing, width, depth)


def _listed(
    opening: str, labelled: Iterable[tuple[str, Any]], closing: str, width: int, depth: int
) -> Iterator[str]:
    yield opening
    for index, (label, item) in enumerate(labelled):
        yield f", {label}" if index else label
        yield from _pieces(item, width, depth + 1)
    yield closing


def _in_order(members: Collection[Any]) -> list[Any]:
    some = list(islice(members, MAX_SORTED))
    return sorted(some, key=None if all(type(member) is int for member in some) else describe)


def _has_no_repr(value: object) -> bool:
    """A dataclass's automatic repr counts as none, as it would not put its sets in order."""
    kind = type(value)
    is_automatic = kind.__repr__ is object.__repr__ or (
        is_dataclass(kind) and hasattr(kind.__repr__, "__wrapped__")
    )
    return is_automatic and origin_of_class(kind) is not Origin.LIBRARY


def _single(value: Any, width: int) -> str:
    if type(value) is int:
        return quoted(value) if value.bit_length() > 3 * min(width, WIDTH) else repr(value)
    if type(value) in (str, bytes):
        return repr(value[: width + 1])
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
        # A stop is worded inside a trace function, where Python would otherwise trace nothing.
        return ADDRESS.sub("", sys.call_tracing(_within_steps, (as_text, value)))
    except Exception:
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
