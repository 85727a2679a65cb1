"""Whether a result is right, and what can be said about one that is not."""

from collections import Counter
from typing import Any

from coursework.exercises.definition import Arguments, ExerciseError, WriteFunction
from coursework.exercises.judgement.drawing import drawing_difference
from coursework.exercises.values import Opaque, frozen, is_object, is_tree, parts_of, same
from coursework.pictures import Turtle
from coursework.pictures.formatting import format_value
from coursework.support import attributes_of

WIDTH = 240
# What a comparison written for right answers may raise on a result of another shape.
MISFITS = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError)
WRONG_FORM = "The result does not have the form that the task asks for."


def difference(exercise: WriteFunction, arguments: Arguments, actual: Any) -> str | None:
    """Return None if `actual` is a right result for `arguments`; otherwise a remark, or ""."""
    expected = exercise.expected(arguments)
    if isinstance(actual, Opaque):
        return f"The result is a `{actual.kind}`, which is not what the task asks for."
    if expected is None or actual is None:
        return None if expected is actual else _difference_of_existence(exercise, expected)
    try:
        if exercise.objection is not None:
            return exercise.objection(frozen(actual), *arguments)
        if isinstance(expected, Turtle):
            return drawing_difference(expected, actual)
        remark = _difference_of_values(exercise, expected, actual)
    except MISFITS:
        return WRONG_FORM
    except Exception as error:
        raise ExerciseError(exercise.name, f"its comparison fails, with {error!r}.") from error
    if remark is not None and exercise.in_place and same(arguments[0], actual):
        return (
            "It leaves its first argument as it was, and the task is to change that value itself."
        )
    return remark


def is_same_result(exercise: WriteFunction, first: Any, second: Any) -> bool:
    """Tell whether `first` and `second` are equal, by the exercise's way of comparing."""
    try:
        if isinstance(first, Turtle):
            return drawing_difference(first, second) is None
        return same(first, second) or _difference_of_values(exercise, first, second) is None
    except MISFITS:
        return False


def _difference_of_existence(exercise: WriteFunction, expected: Any) -> str:
    """Return a remark on whether a solution exists, going by `expected`, or "" unless `exercise`
    accepts any valid solution.
    """
    if exercise.objection is None:
        return ""
    if expected is None:
        return "It has no solution, so the result should be `None`."
    return "It has a solution."


def _difference_of_values(exercise: WriteFunction, expected: Any, actual: Any) -> str | None:
    """Return None if `actual` matches `expected` by the rules of `exercise`; otherwise a remark, or
    "".
    """
    if _is_collection(expected) != _is_collection(actual):
        return WRONG_FORM
    if exercise.canonical is not None:
        expected, actual = exercise.canonical(expected), exercise.canonical(actual)
    if exercise.any_order:
        return _difference_of_items(list(expected), list(actual))
    if same(expected, actual):
        return None
    if _is_collection(expected) and _difference_of_items(list(expected), list(actual)) is None:
        return "The items are right, but their order is not."
    if isinstance(actual, str) != isinstance(expected, str) or is_object(actual) != is_object(
        expected
    ):
        return WRONG_FORM
    if (
        is_object(actual)
        and (names := attributes_of(expected).keys()) != attributes_of(actual).keys()
    ):
        return f"Its attributes should be `{'`, `'.join(names)}`."
    if is_object(actual) and is_tree(expected) and not is_tree(actual):
        return "Following its links leads to the same object twice."
    if isinstance(actual, float) and isinstance(expected, int):
        return "The result is a float. `/` always gives one; `//` keeps to whole numbers."
    return ""


def _difference_of_items(expected: list[Any], actual: list[Any]) -> str | None:
    """Return None if `actual` has the items of `expected` in any order; otherwise a remark on one
    item.
    """
    wanted, given = Counter(map(frozen, expected)), Counter(map(frozen, actual))
    if wanted == given or _match_roughly(expected, actual):
        return None
    rounded = [item for item in actual if isinstance(item, float) and item not in wanted]
    if rounded and not any(isinstance(item, float) for item in expected):
        return f"`{_least(rounded)}` is a float, and so not exact."
    if missing := [item for item in expected if frozen(item) not in given]:
        return f"`{_least(missing)}` is missing."
    if strangers := [item for item in actual if frozen(item) not in wanted]:
        return f"`{_least(strangers)}` does not belong."
    miscounted = [item for item in actual if given[frozen(item)] != wanted[frozen(item)]]
    often = "too often" if given - wanted else "too seldom"
    return f"`{_least(miscounted)}` appears {often}."


def _match_roughly(expected: list[Any], actual: list[Any]) -> bool:
    """Tell whether the items of `expected` and `actual` pair off, allowing for floats' rounding."""
    if len(expected) != len(actual) or float not in map(type, parts_of(expected)):
        return False
    unmatched = sorted(actual, key=_numbers_in)  # so that a match is seldom far to seek
    for item in sorted(expected, key=_numbers_in):
        at = next((at for at, other in enumerate(unmatched) if same(item, other)), None)
        if at is None:
            return False
        del unmatched[at]
    return True


def _numbers_in(value: object) -> list[float]:
    """Return every integer and float within `value`, at any depth."""
    return [part for part in parts_of(value) if isinstance(part, int | float)]


def _least(items: list[Any]) -> str:
    """Return the shortest of `items` as text, whatever order they come in."""
    return min(map(shown, items), key=lambda text: (len(text), text))


def _is_collection(value: object) -> bool:
    """Return whether `value` is a list, a tuple, a set or a dict."""
    return isinstance(value, list | tuple | set | frozenset | dict)


def shown(value: object) -> str:
    """Return `value` as a card shows it, with links and nodes as a student would type them."""
    is_new_turtle = isinstance(value, Turtle) and vars(value) == vars(Turtle())
    return "Turtle()" if is_new_turtle else format_value(value, WIDTH, as_typed=True)
