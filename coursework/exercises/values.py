"""Values as JSON and back, so that a judge compares data and never a student's objects.

An object, such as a node of a linked list, is its class's name and its attributes. Where one first
appears, a table lists it with all the objects that it leads to, and they refer to one another by
number. So a chain of any length, a cycle and a shared node all survive.
"""

import math
import reprlib
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Set, ValuesView
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from pkgutil import resolve_name
from typing import Any

from coursework.support import attributes_of

Json = Any

MAX_ITEMS = 50_000  # in one value; a long string counts as many
MAX_NESTING = 100
MAX_INTEGER_BITS = 10_000  # well short of the digits that Python refuses to write out
TOLERANCE = 1e-9  # for floats, whose rounding depends on the order of the work
# The only classes that a name in the JSON can call up, since it may come from a student's code.
PROVIDED = ("linked.Link", "linked.Node", "pictures.Turtle")
ATOMS = (int, float, str, Fraction, type(None))


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data, and so equals no right answer."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


class Instance:
    """Stands for an object whose class is not at hand."""

    @reprlib.recursive_repr()
    def __repr__(self) -> str:
        attributes = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({attributes})"


class _TooLargeError(Exception):
    """The value is endless, contains itself, or is far bigger than any right answer."""


def encode(value: object) -> Json:
    """Return `value` as JSON. Anything but plain data and objects leaves only the name of its type.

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
    """Turns one value into JSON, numbering its objects and counting its size."""

    def __init__(self) -> None:
        self.room = MAX_ITEMS
        self.numbers: dict[int, int] = {}  # of the objects, by their ids
        self.objects: list[object] = []
        self.is_in_table = False

    def encode(self, value: Any, depth: int) -> Json:
        """Return `value`, nested `depth` levels down, as JSON. Raise an error if it is too large or
        deep.
        """
        self.room -= 1 + len(value) // 10 if isinstance(value, str) else 1
        if self.room < 0 or depth > MAX_NESTING:
            raise _TooLargeError
        # The commonest kinds come first, since a test for an abstract class is slow.
        if value is None or type(value) is bool:
            return value
        if isinstance(value, int):
            return _encode_integer(value)
        if isinstance(value, str):
            return str.__str__(value)  # the base type's method strips a subclass of its own `==`
        if isinstance(value, list):
            return self.encode_all(value, depth + 1)
        if isinstance(value, tuple):
            return {"tuple": self.encode_all(value, depth + 1)}
        return self.encode_other(value, depth + 1)

    def encode_other(self, value: Any, depth: int) -> Json:
        """Return as JSON a `value` at `depth` that is not None, a bool, an int, a string, a list or
        a tuple.
        """
        if isinstance(value, float):
            return {"float": float.__repr__(value)}
        if isinstance(value, Fraction):
            return {"fraction": list(map(_encode_integer, (value.numerator, value.denominator)))}
        if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
            return self.encode(value.tolist(), depth)
        if isinstance(value, range | deque | ValuesView):
            return self.encode_all(value, depth)
        if isinstance(value, Set):
            return {"set": self.encode_all(sorted(value, key=_natural_order), depth)}
        if isinstance(value, Mapping):
            return {"dict": [self.encode_all(pair, depth) for pair in value.items()]}
        if is_object(value):
            return self.encode_object(value, depth)
        return {"opaque": type(value).__name__}

    def encode_all(self, items: Iterable[Any], depth: int) -> list[Json]:
        """Return a list of the JSON for each of `items`, which are nested `depth` levels down."""
        return [self.encode(item, depth) for item in items]

    def encode_object(self, value: object, depth: int) -> Json:
        """Return JSON for the object `value` at `depth`: a table of it and all the objects that it
        leads to, or its number if a table has it.
        """
        first = len(self.objects)
        if self.numbers.setdefault(id(value), first) < first:
            return {"ref": self.numbers[id(value)]}
        self.objects.append(value)
        if self.is_in_table:
            return {"ref": first}
        self.is_in_table = True
        table: list[Json] = []
        while first + len(table) < len(self.objects):  # each row may bring more objects
            each = self.objects[first + len(table)]
            row = {name: self.encode(part, depth) for name, part in attributes_of(each).items()}
            table.append([_class_name(type(each)), row])
        self.is_in_table = False
        return {"objects": table}


def _encode_integer(value: int) -> int:
    """Return `value` as a plain `int`, or raise an error if it has too many bits."""
    if int.bit_length(value) > MAX_INTEGER_BITS:
        raise _TooLargeError
    return int.__int__(value)


def _natural_order(item: Any) -> tuple[Any, str]:
    """Return a key for sorting the items of a set, which is the same in every process."""
    if isinstance(item, int | float | Fraction):
        return item, ""
    return math.inf, repr(encode(_atoms_of(item) if is_object(item) else item))


def is_object(value: object) -> bool:
    """Tell whether `value` is known by its attributes, as a node is and a file is not."""
    package, _, module = type(value).__module__.partition(".")
    if package in sys.stdlib_module_names or isinstance(value, Enum | Iterator) or callable(value):
        return False
    is_tool = package == "coursework" and not module.startswith("course.")
    if is_tool and not isinstance(value, Instance):
        return _class_name(type(value)) in PROVIDED
    return bool(attributes_of(value))


def _class_name(cls: type) -> str:
    """Return the name of `cls`, after its topic if the course provides it, as in "linked.Node"."""
    topic = cls.__module__.removeprefix("coursework.").partition(".")[0]
    name = f"{topic}.{cls.__name__}"
    return name if name in PROVIDED else cls.__name__


def _atoms_of(value: object) -> list[tuple[str, Any]]:
    """Return (name, value) for each attribute of `value` that is a number, a string or None,
    sorted.
    """
    return sorted(pair for pair in attributes_of(value).items() if isinstance(pair[1], ATOMS))


def decode(
    data: Json, classes: Mapping[str, Any] | None = None, integer: Callable[[int], int] = int
) -> Any:
    """Return a fresh copy of the value that `encode` turned into `data`.

    An object gets the class of its name among `classes`, if there is one. No `__init__` runs.
    Each whole number is passed through `integer`.

    >>> decode(encode({"half": Fraction(1, 2), "moves": [("A", "C")]}))
    {'half': Fraction(1, 2), 'moves': [('A', 'C')]}
    """
    return _Decoder(classes or {}, integer).decode(data)


class _Decoder:
    """Rebuilds one value from JSON, with the given `classes`, and `integer` applied to each int."""

    def __init__(self, classes: Mapping[str, Any], integer: Callable[[int], int]) -> None:
        self.classes = classes
        self.integer = integer
        self.objects: list[object] = []

    def decode(self, data: Json) -> Any:
        """Return the value that the JSON `data` stands for."""
        if isinstance(data, list):
            return [self.decode(item) for item in data]
        if isinstance(data, dict):
            return self.decode_tagged(data)
        return self.integer(data) if type(data) is int else data

    def decode_tagged(self, data: dict[str, Json]) -> Any:
        """Return the value for `data`, a dict with one key that names its type, such as {"set":
        [1]}.
        """
        ((tag, content),) = data.items()
        match tag:
            case "tuple":
                return tuple(self.decode(content))
            case "set":
                return set(map(_as_key, self.decode(content)))
            case "dict":
                return {_as_key(key): value for key, value in self.decode(content)}
            case "fraction":
                return Fraction(*map(int, content))
            case "float":
                return float(content)
            case "ref":
                return self.objects[content]
            case "objects":
                return self.decode_objects(content)
        return Opaque(str(data["opaque"]))

    def decode_objects(self, table: list[Json]) -> object:
        """Build and link the objects in `table`, each a class name and attributes. Return the
        first.
        """
        made = [self.blank(name, row) for name, row in table]
        self.objects += made
        for each, (_, row) in zip(made, table, strict=True):
            for name, part in row.items():
                if not name.startswith("__"):
                    object.__setattr__(each, name, self.decode(part))
        return made[0]

    def blank(self, name: str, attributes: Iterable[str]) -> object:
        """Return an empty object of the class called `name`, which can have these `attributes`."""
        cls: Any = self.classes.get(name.rpartition(".")[2])
        if name in PROVIDED and not (_can_hold(cls, attributes) and _sets_all(cls, attributes)):
            return object.__new__(resolve_name("coursework." + name.replace(".", ":")))
        return object.__new__(cls if _can_hold(cls, attributes) else _named_class(name))


def _can_hold(cls: Any, attributes: Iterable[str]) -> bool:
    """Tell whether `cls` is a plain class, whose objects can be given these `attributes`."""
    if getattr(cls, "__new__", None) is not object.__new__ or not isinstance(cls, type):
        return False
    members = [getattr(cls, name, None) for name in attributes]
    has_room = bool(cls.__dictoffset__) or None not in members
    return has_room and not any(isinstance(member, property) for member in members)


def _sets_all(cls: Any, attributes: Iterable[str]) -> bool:
    """Tell whether the `__init__` of `cls` names each of `attributes`."""
    code = getattr(cls.__init__, "__code__", None)
    return code is not None and {*code.co_names, *code.co_varnames}.issuperset(attributes)


@lru_cache(maxsize=256)
def _named_class(name: str) -> type:
    """Return an empty subclass of `Instance` called `name`."""
    return type(name, (Instance,), {})


def _as_key(value: Any) -> Any:
    """Return `value` in a hashable form, with tuples for lists and a frozenset for a set."""
    if isinstance(value, list | tuple):
        return tuple(map(_as_key, value))
    return frozenset(value) if isinstance(value, set) else value


def is_plain(value: object) -> bool:
    """Tell whether `value` and all its parts are plain data or objects, which `encode` keeps."""
    return not any(isinstance(part, Opaque) for part in parts_of(decode(encode(value))))


def is_tree(value: object) -> bool:
    """Tell whether each object within `value` is reached in only one way, and so by no cycle."""
    met = [part for part in parts_of(value, again=True) if is_object(part)]
    return len(met) == len(set(map(id, met)))


def parts_of(value: object, again: bool = False) -> Iterator[Any]:
    """Yield `value` and all that lies within it, each object once.

    With `again`, an object comes as often as it is met, though its parts do not.
    """
    waiting: list[Any] = [value]
    seen: set[int] = set()
    for part in waiting:
        if type(part) in ATOMS:
            pass
        elif isinstance(part, list | tuple | Set):
            waiting += part
        elif isinstance(part, Mapping):
            waiting += [*part, *part.values()]
        elif id(part) in seen and not again:
            continue
        elif id(part) not in seen and is_object(part):
            seen.add(id(part))
            waiting += attributes_of(part).values()
        yield part


def size_of(value: object) -> int:
    """Return the size of `value`: a number's magnitude, its objects, or its items and characters.

    >>> size_of(-7), size_of([5, 9, 2]), size_of(["ab", "cd"])
    (7, 3, 4)
    """
    if isinstance(value, int):
        return abs(value)
    parts = list(parts_of(value))
    atoms = (len(part) if isinstance(part, str) else isinstance(part, ATOMS) for part in parts)
    return 0 if value is None else sum(map(is_object, parts)) or sum(atoms)


def same(expected: Any, actual: Any) -> bool:
    """Tell whether the decoded values `expected` and `actual` have the same shape and contents.

    A list equals a tuple, and a float is met to within rounding. Objects are the same when no
    path along their attributes tells them apart, whatever their classes.

    >>> same([0.1 + 0.2, (1, 2)], (0.3, [1, 2]))
    True
    """
    waiting, met = [(expected, actual)], set()
    while waiting:
        a, b = waiting.pop()
        if a == b or (id(a), id(b)) in met:
            continue
        if is_object(a) and is_object(b):
            met.add((id(a), id(b)))
            a, b = attributes_of(a), attributes_of(b)
        if any(isinstance(a, kind) and isinstance(b, kind) for kind in (list | tuple, Set, dict)):
            if len(a) != len(b):
                return False
            waiting += zip(_in_order(a), _in_order(b), strict=True)
        elif not _is_close(a, b):
            return False
    return True


def _in_order(items: Any) -> Iterable[Any]:
    """Return a dict's pairs or a set's members in a fixed order, and any other `items`
    unchanged."""
    if isinstance(items, dict):
        return [(key, items[key]) for key in sorted(items, key=_natural_order)]
    return sorted(items, key=_natural_order) if isinstance(items, Set) else items


def _is_close(expected: Any, actual: Any) -> bool:
    """Return whether `expected` is a float, and the number `actual` equals it but for rounding."""
    if not (isinstance(expected, float) and isinstance(actual, int | float | Fraction)):
        return False
    if math.isnan(expected):
        return isinstance(actual, float) and math.isnan(actual)
    return math.isclose(expected, actual, rel_tol=TOLERANCE, abs_tol=TOLERANCE)


class FrozenObject:
    """A view of an object that is equal to those of its shape, and whose attributes are frozen."""

    def __init__(self, original: object) -> None:
        self._original = original

    def __getattr__(self, name: str) -> Any:
        return frozen(getattr(self._original, name))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FrozenObject) and same(self._original, other._original)

    def __hash__(self) -> int:
        return hash(frozenset(attributes_of(self._original)))

    def __repr__(self) -> str:
        return repr(self._original)


def frozen(value: Any) -> Any:
    """Return a hashable form of the decoded `value`, in which a list equals a tuple.

    >>> frozen([1, [2, 3]])
    (1, (2, 3))
    """
    if isinstance(value, ATOMS):
        return value
    if isinstance(value, list | tuple):
        return tuple(map(frozen, value))
    if isinstance(value, Set):
        return frozenset(map(frozen, value))
    if isinstance(value, Mapping):
        return frozenset(map(frozen, value.items()))
    return FrozenObject(value) if is_object(value) else value
