"""A function's results as a dict, which is quicker to ask than `functools.cache`."""

from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


class Memo(dict[Any, Result]):
    """Works out each value when its key is first looked up.

    >>> lengths = Memo(len)
    >>> lengths["four"], lengths
    (4, {'four': 4})
    """

    __slots__ = ("_function",)

    def __init__(self, function: Callable[[Any], Result]) -> None:
        self._function = function

    def __missing__(self, key: Any) -> Result:
        result = self[key] = self._function(key)
        return result
