"""How each kind of object is taken apart into a list of its contents, and put together again.

Reading never runs the student's code: only the methods of built-in types are used.
"""

from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from operator import attrgetter, is_not
from types import CellType, FunctionType, MemberDescriptorType, SimpleNamespace
from typing import Any

from coursework.pictures.origins import Origin, origin_of_class
from coursework.support import attributes_of

ATOMS = frozenset(
    {int, float, complex, bool, str, bytes, type(None), range, Fraction, FunctionType}
)
UNSET = object()


def _no_items(value: object) -> int:
    return 0


class Layout:
    """A list or a deque. The contents of other kinds of object are made to look like a list's."""

    def __init__(self, base: Any) -> None:
        self.base = base
        self.size: Callable[[Any], int] = getattr(base, "__len__", _no_items)

    def read(self, value: Any) -> list[Any]:
        return list(self.base.__iter__(value))

    def if_changed(self, value: Any, old: list[Any]) -> list[Any] | None:
        """Its contents, unless they are still the old ones."""
        new = self.read(value)
        return new if len(old) != len(new) or any(map(is_not, old, new)) else None

    def empty(self, value: Any) -> Any:
        """A new object like this one, for `fill`."""
        kind: Any = type(value)
        if kind is list:
            return []
        twin = self.base.__new__(_without_finaliser(kind))
        if self.base is deque:
            deque.__init__(twin, (), value.maxlen)
        elif self.base is defaultdict:
            defaultdict.__init__(twin, value.default_factory)
        return twin

    def fill(self, twin: Any, contents: list[Any]) -> None:
        self.base.clear(twin)
        self.base.extend(twin, contents)


class ListLayout(Layout):
    """The commonest, so it is read and filled in the quickest way."""

    def read(self, value: Any) -> list[Any]:
        return list.copy(value)

    def fill(self, twin: Any, contents: list[Any]) -> None:
        list.__init__(twin, contents)


class SetLayout(Layout):
    def fill(self, twin: Any, contents: list[Any]) -> None:
        set.clear(twin)
        set.update(twin, contents)


class DictLayout(Layout):
    """Keys and values by turns."""

    def read(self, value: Any) -> list[Any]:
        return list(chain.from_iterable(self.base.items(value)))

    def fill(self, twin: Any, contents: list[Any]) -> None:
        self.base.clear(twin)
        for key, item in zip(contents[::2], contents[1::2], strict=True):
            self.base.__setitem__(twin, key, item)


class TupleLayout(Layout):
    """A tuple or a frozenset never changes, but what it holds may."""

    def build(self, value: Any, contents: list[Any]) -> Any:
        return self.base.__new__(type(value) if is_named_tuple(value) else self.base, contents)


class BufferLayout(Layout):
    """An array of numbers, as one string of bytes."""

    def __init__(self, base: Any) -> None:
        super().__init__(base)
        self.size = attrgetter("size") if base.__name__ == "ndarray" else len

    def read(self, value: Any) -> list[Any]:
        if _is_numpy(value) and value.dtype.hasobject:
            return list(value.flat)
        return [bytes(value) if self.base is bytearray else value.tobytes()]

    def if_changed(self, value: Any, old: list[Any]) -> list[Any] | None:
        new = super().if_changed(value, old)
        is_bytes = new is not None and {bytes}.issuperset(map(type, old + new))
        return None if is_bytes and old == new else new

    def empty(self, value: Any) -> Any:
        return value.copy() if _is_numpy(value) else value[:0]

    def fill(self, twin: Any, contents: list[Any]) -> None:
        if _is_numpy(twin) and twin.dtype.hasobject:
            for index, item in enumerate(contents):
                twin.flat[index] = item
        elif _is_numpy(twin):
            twin[...] = type(twin)(twin.shape, twin.dtype, contents[0])
        else:
            twin[:] = contents[0] if self.base is bytearray else array(twin.typecode, contents[0])


class InstanceLayout(Layout):
    """The names and values of attributes by turns."""

    def read(self, value: Any) -> list[Any]:
        contents: list[Any] = []
        for pair in value.__dict__.items():
            contents += pair
        return contents

    def if_changed(self, value: Any, old: list[Any]) -> list[Any] | None:
        own, place = value.__dict__, 0
        if 2 * len(own) != len(old):
            return self.read(value)
        for name, item in own.items():
            if name is not old[place] or item is not old[place + 1]:
                return self.read(value)
            place += 2
        return None

    def attributes(self, contents: Sequence[Any]) -> dict[str, Any]:
        attributes, in_turn = {}, iter(contents)
        for name in in_turn:
            attributes[name] = next(in_turn)
        return attributes

    def fill(self, twin: Any, contents: list[Any]) -> None:
        own, in_turn = twin.__dict__, iter(contents)
        own.clear()
        for name in in_turn:
            own[name] = next(in_turn)


class SlotsLayout(InstanceLayout):
    """An instance that may have slots, or a `__getattribute__` that must not run."""

    if_changed = Layout.if_changed

    def read(self, value: Any) -> list[Any]:
        return [*chain(*attributes_of(value).items())]

    def fill(self, twin: Any, contents: list[Any]) -> None:
        kind = type(twin)
        own = object.__getattribute__(twin, "__dict__") if kind.__dictoffset__ else {}
        own.clear()
        for name in attributes_of(twin):
            object.__delattr__(twin, name)
        for name, item in zip(contents[::2], contents[1::2], strict=True):
            if isinstance(getattr(kind, name, None), MemberDescriptorType):
                object.__setattr__(twin, name, item)
            else:
                own[name] = item  # not by way of a property of the same name


class SubclassLayout(SlotsLayout):
    """A student's `class Stack(list)`: how long the attributes are, those, and then the items."""

    def __init__(self, items: Layout) -> None:
        super().__init__(items.base)
        self.items = items

    def read(self, value: Any) -> list[Any]:
        attributes = super().read(value)
        return [len(attributes), *attributes, *self.items.read(value)]

    def attributes(self, contents: Sequence[Any]) -> dict[str, Any]:
        return super().attributes(contents[1 : 1 + contents[0]])

    def fill(self, twin: Any, contents: list[Any]) -> None:
        super().fill(twin, contents[1 : 1 + contents[0]])
        self.items.fill(twin, contents[1 + contents[0] :])


LIST, DICT, INSTANCE = ListLayout(list), DictLayout(dict), InstanceLayout(object)
BUILT_IN: dict[type, Layout] = {
    list: LIST,
    deque: Layout(deque),
    set: SetLayout(set),
    dict: DICT,
    Counter: DICT,
    defaultdict: DictLayout(defaultdict),
    OrderedDict: DictLayout(OrderedDict),
    bytearray: BufferLayout(bytearray),
    array: BufferLayout(array),
    SimpleNamespace: InstanceLayout(SimpleNamespace),
}


@lru_cache(maxsize=256)
def layout_of(cls: type) -> Layout | None:
    """None if its objects are kept as they are: atoms, frozen objects and those of libraries."""
    if cls in BUILT_IN:
        return BUILT_IN[cls]
    if issubclass(cls, Enum):
        return None
    if issubclass(cls, tuple | frozenset):
        return TupleLayout(tuple if issubclass(cls, tuple) else frozenset)
    origin = origin_of_class(cls)
    if origin is Origin.LIBRARY:
        return BufferLayout(cls) if cls.__name__ == "ndarray" else None
    is_frozen = cls.__setattr__ is not object.__setattr__ or hasattr(cls, "__deepcopy__")
    if origin is Origin.COURSE and is_frozen:
        return None
    base = next((BUILT_IN[base] for base in cls.__mro__ if base in BUILT_IN), None)
    if base is not None and not isinstance(base, BufferLayout):
        return SlotsLayout(base.base) if isinstance(base, InstanceLayout) else SubclassLayout(base)
    if not _is_only_attributes(cls):
        return None
    has_slots = any("__slots__" in vars(base) for base in cls.__mro__)
    is_plain = not has_slots and cls.__getattribute__ is object.__getattribute__
    return INSTANCE if is_plain else SlotsLayout(object)


def is_named_tuple(value: object) -> bool:
    return issubclass(type(value), tuple) and hasattr(type(value), "_fields")


def _is_only_attributes(cls: type) -> bool:
    try:
        object.__new__(_without_finaliser(cls))
    except TypeError:  # it is built on a type written in C
        return False
    return True


@lru_cache(maxsize=256)
def _without_finaliser(cls: type) -> Any:
    """The class for a twin, which must not run `__del__` when it is thrown away."""
    if not hasattr(cls, "__del__"):
        return cls
    members = {"__del__": lambda self: None, "__slots__": (), "__module__": cls.__module__}
    return type(cls.__name__, (cls,), members)


def _is_numpy(value: object) -> bool:
    return type(value).__name__ == "ndarray"


def value_at(home: Any, name: str) -> Any:
    """What a namespace, a class or a closure's cell holds under the name, or else `UNSET`."""
    if not isinstance(home, CellType):
        return (vars(home) if isinstance(home, type) else home).get(name, UNSET)
    with suppress(ValueError):  # the cell is empty
        return home.cell_contents
    return UNSET


def put_at(home: Any, name: str, value: object) -> None:
    """Put back what `value_at` gave, or put something in its place."""
    if not isinstance(home, dict):
        setattr(home, name, value)
    elif value is UNSET:
        del home[name]
    else:
        home[name] = value
