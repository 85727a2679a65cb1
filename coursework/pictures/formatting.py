"""The one printer of values: short text that is the same on every run.

It reads objects through their snapshots, so it prints a recorded value as well as a live one.
"""

import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import lru_cache
from io import StringIO
from itertools import count, repeat
from types import FrameType, GeneratorType
from typing import Any

from coursework.pictures.snapshots import ATOMS, Reader, Snapshot, container_of, take_snapshot
from coursework.support import clipped, quoted

WIDTH = 80
MAX_DEPTH = 12
MAX_REPR_STEPS = 20_000
SMALL_NUMBER = 10**9
WHOLE_NUMBERS = frozenset({int, bool})
BRACKETS = {"[": "]", "(": ")", "{": "}"}
CONTAINER_BRACKETS = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    deque: ("deque([", "])"),
    set: ("{", "}"),
    frozenset: ("{", "}"),
}
PUNCTUATION = re.compile(r"""(['"])(?:\\.|[^\\])*?(?:\1|\\?$)|[][(){},]""")  # or a string, to skip
ADDRESS = re.compile(r" at 0x[0-9A-Fa-f]+")

LabelledParts = Iterable[tuple[str, Any]]


def format_value(
    value: Any, width: int = WIDTH, read: Reader = take_snapshot, *, as_typed: bool = False
) -> str:
    """Return `value` as text like its `repr`, in at most `width` characters.

    Sets are in order, and addresses are left out. `read` supplies each object's contents.
    With `as_typed`, a dataclass is written as a call without keywords: `Link(1, Link(2))`.

    >>> format_value({"b", "a"}), format_value(list(range(1000)), 20), format_value(len)
    ("{'a', 'b'}", '[0, 1, 2, 3, 4, 5, …', 'len')
    """
    return Printer(read, as_typed).format(value, width)


def format_error(error: BaseException) -> str:
    """Return the name of the exception `error` and the first line of its message.

    >>> format_error(KeyError("x"))
    "KeyError: 'x'"
    """
    message = _call_safely(str, error).partition("\n")[0]
    name = type(error).__name__
    return clipped(f"{name}: {message}", 3 * WIDTH) if message else name


def abbreviate(text: str, width: int) -> str:
    """Cut `text` to `width` characters. A list or the like loses whole items, not its brackets.

    >>> abbreviate("[[1, 2], [3, 4], [5, 6]]", 16), abbreviate("['(', 'a, b', 'c, d, e']", 21)
    ('[[1, 2], …]', "['(', 'a, b', …]")
    """
    if len(text) <= width or text[0] not in BRACKETS:
        return clipped(text, width)
    depth, end = 0, 1
    for token in PUNCTUATION.finditer(text[: width - 3]):
        depth += (token[0] in BRACKETS) - (token[0] in BRACKETS.values())
        if token[0] == "," and depth == 1:
            end = token.start() + 2
    return f"{text[:end]}…{BRACKETS[text[0]]}"


class Printer:
    """Formats values. It stops when the line is full, so a huge value costs little."""

    def __init__(self, read: Reader = take_snapshot, as_typed: bool = False) -> None:
        self.read = read
        self._as_typed = as_typed
        self._open: list[int] = []  # the ids of the objects being written, to notice a cycle

    def format(self, value: Any, width: int = WIDTH) -> str:
        """Return `value` as text of at most `width` characters."""
        text = self._text(value, width, width, 0)
        return text if len(text) <= width else clipped(text, width)

    def short_name(self, value: Any) -> str | None:
        """Return a name to write for `value` inside another object. A subclass may have one."""
        return None

    def own_repr(self, value: Any) -> str | None:
        """Return what the `__repr__` of `value` gives, or None to write out its attributes."""
        return " ".join(_call_safely(repr, value)[: 100 * WIDTH].split())

    def sorted_members(self, members: Sequence[Any]) -> list[Any]:
        """Return the `members` of a set in an order that does not depend on their hashes."""
        if {int}.issuperset(map(type, members)):
            return sorted(members)
        return sorted(members, key=lambda member: self._text(member, WIDTH, WIDTH, 1))

    def _text(self, value: Any, width: int, room: int, depth: int) -> str:
        """Return the text of `value`, nested `depth` levels down, in a line of `width` characters
        of which `room` are left.
        """
        if type(value) in ATOMS:
            return format_atom(value, width)
        if depth > MAX_DEPTH:
            return "…"
        if depth and (name := self.short_name(value)):
            return name
        if id(value) in self._open:
            return "..."
        if (snapshot := self.read(value)) is None:
            return _name_of(value) or self.own_repr(value) or f"<{type(value).__name__} object>"
        if not snapshot.is_whole:
            return format_abridged(snapshot.kind, snapshot.length, snapshot.items)
        if has_own_repr(snapshot.kind) and (text := self.own_repr(value)) is not None:
            return text
        if snapshot.container is list and _are_small(start := snapshot.items[: room // 3 + 2]):
            return repr([*start])  # the usual case, and each item takes at least three characters
        return self._parts_text(value, snapshot, width, room, depth)

    def _parts_text(self, value: Any, snapshot: Snapshot, width: int, room: int, depth: int) -> str:
        """Return the text of `value`, written part by part until `room` characters are used.

        `snapshot` holds its parts. It is nested `depth` levels down, in a line of `width`
        characters.
        """
        text, parts, closing = self._outline(snapshot, width, depth)
        comma = ""
        self._open.append(id(value))
        for label, part in parts:
            text += comma + label
            if len(text) > room:
                break
            text += self._text(part, width, room - len(text), depth + 1)
            comma = ", "
        self._open.pop()
        return text + closing

    def _outline(
        self, snapshot: Snapshot, width: int, depth: int
    ) -> tuple[str, LabelledParts, str]:
        """Return the opening text of `snapshot`, each part after its label, and the closing.

        It is nested `depth` levels down, in a line of `width` characters.
        """
        items, container, name = snapshot.items, snapshot.container, snapshot.kind.__name__
        if container is None:
            return f"{name}(", self._arguments(snapshot), ")"
        if snapshot.is_dict:
            labels = (f"{self._text(key, width, width, depth + 1)}: " for key in snapshot.keys)
            return "{", zip(labels, items, strict=True), "}"
        if container not in CONTAINER_BRACKETS:
            rows = _nested(items, snapshot.shape or (len(items),))
            return f"{name.removeprefix('nd')}(", [("", rows)], ")"
        opening, closing = CONTAINER_BRACKETS[container]
        if opening == "{" and not items:
            return "set(", (), ")"
        members = self.sorted_members(items) if opening == "{" else items
        is_single = container is tuple and len(items) == 1
        return opening, zip(repeat(""), members), ",)" if is_single else closing

    def _arguments(self, instance: Snapshot) -> LabelledParts:
        """Return the attributes of `instance`, as the arguments of a call that would make it."""
        declared = fields(instance.kind) if self._as_typed and is_dataclass(instance.kind) else ()
        if not declared or [field.name for field in declared] != list(instance.attributes):
            return [(f"{name}=", value) for name, value in instance.fields.items()]
        values = list(instance.attributes.values())
        while values and values[-1] is declared[len(values) - 1].default:
            values.pop()
        # `Link(1)` is the player's name for the first link of any list, so a lone one is in full.
        is_lone = len(values) == 1 and not self._open
        return zip(repeat(""), instance.attributes.values() if is_lone else values)


@lru_cache(maxsize=256)
def has_own_repr(kind: Any) -> bool:
    """Tell whether someone wrote a `__repr__` for the class `kind`.

    Those of containers, dataclasses and named tuples do not count: `Printer` does their work.
    """
    method = kind.__repr__
    if not hasattr(method, "__code__") or (is_dataclass(kind) and hasattr(method, "__wrapped__")):
        return False
    is_container = container_of(kind) or issubclass(kind, tuple)
    return not (is_container and method.__module__ == "collections")


def format_abridged(kind: type, length: int | None, start: Sequence[Any]) -> str:
    """Return the text for an object of class `kind` of which only `length` and `start` are known.

    >>> format_abridged(list, 50_000, (1, 2)), format_abridged(set, None, ())
    ('[1, 2, … 50,000 items]', 'set(…)')
    """
    if length is None:
        return f"{kind.__name__}(…)"
    if not start or not ATOMS.issuperset(map(type, start)):
        return f"<{kind.__name__} of {length:,} items>"
    return f"[{', '.join(format_value(item, 12) for item in start)}, … {length:,} items]"


def _are_small(items: Sequence[Any]) -> bool:
    """Return whether `items` are all integers or bools, and are small enough to print as they
    are."""
    return WHOLE_NUMBERS.issuperset(map(type, items)) and sum(map(abs, items)) < SMALL_NUMBER


class _Row(list[Any]):
    """A row of an array, made only to be printed."""


def _nested(items: Sequence[Any], shape: tuple[int, ...]) -> list[Any]:
    """Return the flat `items` of an array as nested lists of that `shape`."""
    if len(shape) == 1 or not items:
        return _Row(items)
    size = len(items) // shape[0]
    return _Row(_nested(items[at : at + size], shape[1:]) for at in range(0, len(items), size))


def format_atom(value: Any, width: int) -> str:
    """Return the text of a `value` without parts. It may be a little longer than `width`."""
    kind = type(value)
    if kind is int:
        return quoted(value) if value.bit_length() > 3 * min(width, WIDTH) else repr(value)
    if kind is str or kind is bytes:
        return repr(value[: width + 1])
    if kind is Fraction:
        return _call_safely(str, value)
    return _name_of(value) or repr(value)


def _name_of(value: Any) -> str:
    """Return the name of a function, a class or a generator, and "" for any other `value`."""
    if type(value) is GeneratorType:
        return f"<generator {value.__name__}>"
    return str(getattr(value, "__name__", "")) if callable(value) else ""


def _call_safely(to_text: Callable[[object], str], value: object) -> str:
    """Return `to_text(value)`, though a student's `__repr__` may fail, print or never end."""
    try:
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            # This may run inside a trace function, where Python would otherwise trace nothing.
            return ADDRESS.sub("", sys.call_tracing(_call_with_step_limit, (to_text, value)))
    except (Exception, SystemExit):
        return f"{type(value).__name__}(…)"


def _call_with_step_limit(to_text: Callable[[object], str], value: object) -> str:
    """Return `to_text(value)`, or raise `TimeoutError` if it takes too many steps."""
    steps = count()

    def count_step(frame: FrameType, event: str, arg: Any) -> Any:
        frame.f_trace_opcodes = sys.version_info < (3, 12)  # `while True: pass` reports no lines
        if next(steps) > MAX_REPR_STEPS:
            raise TimeoutError
        return count_step

    earlier = sys.gettrace()
    sys.settrace(count_step)
    try:
        return to_text(value)
    finally:
        sys.settrace(earlier)
