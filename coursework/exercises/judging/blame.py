"""Finding the call that first went wrong: its own answer is wrong, and its sub-calls' are right."""

from collections.abc import Sized
from dataclasses import dataclass
from typing import Any

from coursework.exercises.data import decode
from coursework.exercises.definition import Arguments, WriteFunction
from coursework.exercises.judging.comparing import MISFITS, difference
from coursework.exercises.observing.notes import CallNote


@dataclass(frozen=True)
class Blame:
    index: int
    arguments: Arguments
    below: list[CallNote]  # the recursive calls that it led to
    trusts_below: bool  # whether there are some, and all are known to be right


def find_blame(
    exercise: WriteFunction, cases: list[Arguments], calls: list[CallNote], recursive: list[str]
) -> Blame:
    """The deepest call known to be wrong. The first call always is."""
    verdicts = [_is_right(exercise, cases, call) for call in calls]
    paths: list[tuple[int, ...]] = []
    for at, call in enumerate(calls):
        paths.append((at,) if call["parent"] is None else (*paths[call["parent"]], at))
    wrong = [at for at, verdict in enumerate(verdicts) if verdict is False]
    index = max(wrong, key=lambda at: len(paths[at]), default=0)
    below = [
        at for at, path in enumerate(paths) if index in path[:-1] and calls[at]["name"] in recursive
    ]
    return Blame(
        index,
        tuple(decode(calls[index].get("arguments", []))),
        [calls[at] for at in below],
        trusts_below=bool(below) and all(verdicts[at] for at in below),
    )


def are_all_right(exercise: WriteFunction, cases: list[Arguments], calls: list[CallNote]) -> bool:
    """Whether the oracle finds fault with none of the calls."""
    return all(_is_right(exercise, cases, call) is not False for call in calls)


def _is_right(exercise: WriteFunction, cases: list[Arguments], call: CallNote) -> bool | None:
    """None where the oracle cannot say."""
    if "arguments" not in call or call["gave"] is None:
        return None
    arguments = tuple(decode(call["arguments"]))
    columns = zip(*cases, strict=False)
    if not all(map(_is_like, arguments, columns)):
        return None
    try:
        return difference(exercise, arguments, decode(call["result"])) is None
    except MISFITS:  # the oracle was not written for such arguments
        return None


def _is_like(argument: Any, tried: tuple[Any, ...]) -> bool:
    """Whether the argument is of a type and size that the exercise itself tries."""
    alike = [value for value in tried if type(value) is type(argument)]
    if not alike or argument is None:
        return bool(alike)
    if isinstance(argument, Sized):
        return min(map(len, alike)) <= len(argument) <= max(map(len, alike))
    return bool(min(alike) <= argument <= max(alike))
