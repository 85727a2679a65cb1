"""Values as JSON and back, so that a judge compares data and never a student's objects."""

from collections import deque
from collections.abc import Iterable, Mapping, Set, ValuesView
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

Json = Any

MAX_ITEMS = 50_000  # in one value; a long string counts as many
MAX_NESTING = 100
MAX_INTEGER_BITS = 10_000  # well short of the digits that Python refuses to write out


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data, and so equals no right answer."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


class _TooLargeError(Exception):
    """The value is endless, contains itself, or is far bigger than any right answer."""


def encode(value: object) -> Json:
    """The value as JSON. Anything but plain data leaves only the name of its type.

    >>> encode([1, (2, "a"), print])
    [1, {'tuple': [2, 'a']}, {'opaque': 'builtin_function_or_method'}]
    """
    try:
        return _Encoder().encode(value, 0)
    except _TooLargeError:
        return {"opaque": f"very large {type(value).__name__}"}
    except Exception:  # a student's own container may fail when it is read
        return {"opaque": type(value).__name__}


class _Encoder:
    def __init__(self) -> None:
        self.room = MAX_ITEMS

    def encode(self, value: Any, depth: int) -> Json:
        self.room -= 1 + len(value) // 10 if isinstance(value, str) else 1
        if self.room < 0 or depth > MAX_NESTING:
            raise _TooLargeError
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int | float | str | Fraction):
            return _encode_scalar(value)
        if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
            return self.encode(value.tolist(), depth + 1)
        return self.encode_container(value, depth + 1)

    def encode_container(self, value: Any, depth: int) -> Json:
        if isinstance(value, list | range | deque | ValuesView):
            return self.encode_all(value, depth)
        if isinstance(value, tuple):
            return {"tuple": self.encode_all(value, depth)}
        if isinstance(value, Set):
            return {"set": sorted(self.encode_all(value, depth), key=_natural_order)}
        if isinstance(value, Mapping):
            return {"dict": [self.encode_all(pair, depth) for pair in value.items()]}
        return {"opaque": type(value).__name__}

    def encode_all(self, items: Iterable[Any], depth: int) -> list[Json]:
        return [self.encode(item, depth) for item in items]


def _encode_scalar(value: int | float | str | Fraction) -> Json:
    # The base types' own methods strip a subclass of whatever `==` it has given itself.
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, float):
        return {"float": float.__repr__(value)}
    if isinstance(value, Fraction):
        return {"fraction": [_encode_scalar(value.numerator), _encode_scalar(value.denominator)]}
    if int.bit_length(value) > MAX_INTEGER_BITS:
        raise _TooLargeError
    return int.__int__(value)


def _natural_order(data: Json) -> tuple[float, str]:
    return (data, "") if isinstance(data, int) else (float("inf"), repr(data))


def decode(data: Json) -> Any:
    """A fresh copy of the value that `encode` was given.

    >>> decode(encode({"half": Fraction(1, 2), "moves": [("A", "C")]}))
    {'half': Fraction(1, 2), 'moves': [('A', 'C')]}
    """
    match data:
        case list():
            return [decode(item) for item in data]
        case {"tuple": items}:
            return tuple(decode(items))
        case {"set": items}:
            return {frozen(item) for item in decode(items)}
        case {"dict": pairs}:
            return {frozen(key): value for key, value in decode(pairs)}
        case {"fraction": [numerator, denominator]}:
            return Fraction(int(numerator), int(denominator))
        case {"float": text}:
            return float(text)
        case {"opaque": kind}:
            return Opaque(str(kind))
    return data


def is_plain(value: object) -> bool:
    """Whether the value is plain data through and through."""
    return "{'opaque':" not in repr(encode(value))


def frozen(value: Any) -> Any:
    """A hashable form of plain data, in which a list and a tuple of the same items are equal.

    >>> frozen([1, [2, 3]])
    (1, (2, 3))
    """
    if isinstance(value, list | tuple):
        return tuple(frozen(item) for item in value)
    if isinstance(value, Set):
        return frozenset(value)
    if isinstance(value, Mapping):
        return frozenset((key, frozen(item)) for key, item in value.items())
    return value
