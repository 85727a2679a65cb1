"""Perfect play. A value is 1 if X can force a win, -1 if O can, and otherwise 0."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from coursework.pictures import Picture, taught
from coursework.support import InputError
from coursework.tictactoe.position import START, Position, require_position

SCORES = {"X": 1, None: 0, "O": -1}


def _position_view(variables: Mapping[str, Any]) -> Picture | None:
    """Draw the `position` in `variables`, or return None if there is none."""
    position = variables.get("position")
    return position.picture() if isinstance(position, Position) else None


@cache  # 549,946 calls from the empty board become 5,478, one for each position
@taught(view=_position_view)
def value_of(position: Position) -> int:
    """Return the minimax value of `position`: X picks the highest value, and O the lowest."""
    if position.is_over:
        return SCORES[position.winner]
    values = [value_of(child) for child in position.children()]
    return max(values) if position.player == "X" else min(values)


def minimax(position: Position | str = START) -> int:
    """Return the result of perfect play from `position`: 1 if X wins, -1 if O wins, or 0.

    The recursion is `tictactoe.strategy.value_of`.

    >>> minimax(), minimax("XO. ... ...")
    (0, 1)
    """
    value_of.cache_clear()  # or a trace would show only what no earlier call had worked out
    return value_of(require_position(position))


def move_values(position: Position | str = START) -> dict[int, int]:
    """Return a dict from each move in `position` to the minimax value after it.

    The recursion is `tictactoe.strategy.value_of`.

    >>> move_values("XOX OOX ...")
    {7: -1, 8: 0, 9: 1}
    """
    position = require_position(position)
    value_of.cache_clear()
    return {square: value_of(position.play(square)) for square in position.moves}


def best_move(position: Position | str = START) -> int:
    """Return a best square in `position`: one that wins at once, or else blocks, or the first.

    >>> best_move("XX. OO. ...")
    3
    """
    position = require_position(position)
    if position.is_over:
        raise InputError(f"The game is over in {position!r}, so there is no move to choose.")
    values = move_values(position)

    def merit(square: int) -> tuple[int, bool, bool]:
        after = position.play(square)
        is_safe = not any(reply.winner for reply in after.children())
        return values[square] * SCORES[position.player], after.winner is not None, is_safe

    return max(values, key=merit)
