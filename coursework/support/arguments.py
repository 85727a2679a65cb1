"""Checks that return an argument in its plain form, or say what is wrong with it."""

import operator
from collections.abc import Collection, Iterable, Mapping, Set
from itertools import islice
from typing import Any

from coursework.support.errors import InputError, InputTypeError, LimitError
from coursework.support.text import quoted


def require_int(
    value: Any,
    name: str,
    *,
    minimum: int | None = None,
    maximum: int | None = None,
    limit: int | None = None,
    advice: str = "",
) -> int:
    """Return `value` as an `int`, or raise an error that calls it `name`.

    Past `maximum` a value is meaningless. Past `limit` it is only too big, and the error adds
    `advice`.

    >>> require_int(-1, "n", minimum=0)
    Traceback (most recent call last):
    coursework.support.errors.InputError: n must be at least 0, not -1.
    """
    number = _whole_number(value, name)
    if minimum is not None and number < minimum:
        raise InputError(f"{name} must be at least {quoted(minimum)}, not {quoted(number)}.")
    if maximum is not None and number > maximum:
        raise InputError(f"{name} must be at most {quoted(maximum)}, not {quoted(number)}.")
    if limit is not None and number > limit:
        advice = advice or "Choose a smaller one."
        raise LimitError(f"{name} is {quoted(number)}, past the limit of {limit:,}. {advice}")
    return number


def _whole_number(value: Any, name: str) -> int:
    """Return `value` as an `int`, or raise an error that calls it `name`. A `bool` is refused."""
    if not isinstance(value, bool):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise _wrong_type(value, name, "a whole number")


def require_ints(values: Any, name: str, *, limit: int | None = None) -> tuple[int, ...]:
    """Return `values` as a tuple of at most `limit` integers, or raise an error about `name`."""
    unsuitable = isinstance(values, str | bytes | Set | Mapping)
    if unsuitable or not isinstance(values, Iterable) or getattr(values, "ndim", 1) == 0:
        raise _wrong_type(values, name, "a sequence of whole numbers")
    items = _first_entries(values, None if limit is None else limit + 1)
    if limit is not None and len(items) > limit:
        raise LimitError(f"{name} is past the limit of {limit:,} entries. Give fewer.")
    if set(map(type, items)) <= {int}:
        return items
    entry = f"Each entry of {name}"
    return tuple(_whole_number(item, entry) for item in items)


def _first_entries(values: Any, most: int | None) -> tuple[Any, ...]:
    """Return the first `most` of `values` as a tuple, or all of them if `most` is None."""
    if getattr(values, "ndim", None) == 1 and hasattr(values, "tolist"):
        return tuple(values[:most].tolist())  # NumPy makes plain integers faster than a loop can
    return tuple(islice(values, most))


def require_text(value: Any, name: str, *, limit: int | None = None) -> str:
    """Return `value`, a string of at most `limit` characters, or raise an error about `name`."""
    if not isinstance(value, str):
        raise _wrong_type(value, name, "a string, written in quotes")
    if limit is not None and len(value) > limit:
        raise LimitError(
            f"{name} has {len(value):,} characters, past the limit of {limit:,}. Shorten it."
        )
    return value


def require_choice(value: Any, name: str, choices: Collection[str]) -> str:
    """Return the one of `choices` that `value` spells in any case, or raise an error about `name`.

    >>> require_choice("Prefix", "notation", ["infix", "prefix"])
    'prefix'
    """
    wanted = require_text(value, name).strip().casefold()
    for choice in choices:
        if choice.casefold() == wanted:
            return choice
    listed = ", ".join(map(repr, choices))
    raise InputError(f"{name} must be one of {listed}, not {quoted(value)}.")


def require_flag(value: Any, name: str) -> bool:
    """Return `value` as a `bool`, or raise an error about `name`. The text "False" is refused."""
    if getattr(value, "ndim", 0) or value not in (True, False):
        raise _wrong_type(value, name, "True or False")
    return bool(value)


def _wrong_type(value: object, name: str, wanted: str) -> InputTypeError:
    """Return an error which says that the argument `name` must be `wanted`, and not `value`."""
    return InputTypeError(f"{name} must be {wanted}, not {quoted(value)} ({type(value).__name__}).")
