"""What edited code can reach: its own view of each module, and no way to ask for a huge value."""

import builtins
import math
import operator
import sys
from collections import deque
from collections.abc import Callable, Mapping
from copy import deepcopy
from fractions import Fraction
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

# In items or bits. One operation can at worst square a length, as `text.join(text)` does.
MAX_LENGTH = 10_000
LENGTHS: dict[type, Callable[[Any], int]] = {
    int: int.bit_length,
    Fraction: lambda number: (number.numerator * number.denominator).bit_length(),
    range: lambda numbers: len(numbers[: MAX_LENGTH + 1]),
    **dict.fromkeys((str, bytes, list, tuple, set, frozenset, dict, deque), len),
}
HARMLESS_MODULES = {  # substitutes for those that could do harm, but that answers often import
    "sys": SimpleNamespace(maxsize=sys.maxsize, setrecursionlimit=lambda limit: None),
    "time": SimpleNamespace(sleep=lambda seconds: None, time=float, perf_counter=float),
}


class Stopped(BaseException):
    """The end of a run that went past a limit."""


def private_namespace(given: Mapping[str, Any], built_in: Mapping[str, Any]) -> dict[str, Any]:
    """Return globals for edited code: `given`, with `built_in` added to built-ins that cannot print
    or read.
    """
    own = {name: _private(value) for name, value in given.items()}
    return {"__name__": "__main__", **own, "__builtins__": {**BUILTINS, **built_in}}


def _private(value: Any) -> Any:
    """Return a safe substitute for `value` if it is a module or may make a huge result, or else
    `value`.
    """
    return _View(value) if isinstance(value, ModuleType) else CHECKED.get(id(value), value)


class _View(ModuleType):
    """A module, but with copies of its lists and dictionaries, which an edit might change."""

    def __init__(self, module: ModuleType) -> None:
        super().__init__(module.__name__)
        self.__module = HARMLESS_MODULES.get(module.__name__, module)

    def __getattr__(self, name: str) -> Any:
        value = getattr(self.__module, name)
        is_data = isinstance(value, list | dict | set | deque)
        vars(self)[name] = deepcopy(value) if is_data else _private(value)
        return vars(self)[name]

    @property
    def __all__(self) -> list[str]:
        public = (name for name in dir(self.__module) if not name.startswith("_"))
        return list(getattr(self.__module, "__all__", public))


def _checked(function: Callable[..., Any], length: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap `function` so that it stops the run if `length` says that its result would be huge."""
    return lambda *values: _stop() if length(*values) > MAX_LENGTH else function(*values)


def _repeated(value: Any, count: Any) -> Any:
    """Return the length of `count` copies of `value`, which is about that of a power too."""
    if type(value) in LENGTHS and isinstance(count, int | Fraction):
        return LENGTHS[type(value)](value) * abs(int(count))
    return 0


def _product(left: Any, right: Any) -> Any:
    """Estimate the length of `left * right` where it repeats a sequence. For numbers, return 0."""
    if type(left) is type(right):
        return 0
    items, count = (right, left) if isinstance(right, str | list | tuple) else (left, right)
    return 0 if isinstance(items, int | Fraction) else _repeated(items, count)


def _power(base: Any, exponent: Any, modulus: Any = None) -> Any:
    """Estimate the length in bits of `pow(base, exponent, modulus)`, or return 0 if it must be
    small.
    """
    return 0 if modulus or base in (-1, 0, 1) else _repeated(base, exponent)


def _stop(*_: object) -> NoReturn:
    """End the run by raising `Stopped`, whatever the arguments are."""
    raise Stopped


# The operations in which a number sets the size of the result, and how to tell that size in time.
RESULT_LENGTHS: dict[Callable[..., Any], Callable[..., Any]] = {
    operator.mul: _product,
    operator.pow: _power,
    pow: _power,
    operator.lshift: lambda _, places: places,
    **dict.fromkeys((math.factorial, math.comb, math.perm), lambda n, *_: _repeated(n, n)),
}
CHECKED = {id(function): _checked(function, length) for function, length in RESULT_LENGTHS.items()}
BUILTINS = vars(builtins) | {
    "__import__": lambda *arguments: _View(__import__(*arguments)),
    "__times__": _private(operator.mul),
    "__power__": _private(operator.pow),
    "__shift__": _private(operator.lshift),
    "pow": _private(pow),
    "print": lambda *_, **__: None,
    "input": _stop,
}
