"""Every game and every position that can follow a position."""

from functools import cache
from typing import NamedTuple

from coursework.tictactoe.position import START, Position, require_position


class Games(NamedTuple):
    """Numbers of games, by how they end."""

    x_wins: int
    o_wins: int
    draws: int

    @property
    def total(self) -> int:
        """The number of games."""
        return sum(self)


ONE_GAME = {"X": Games(1, 0, 0), "O": Games(0, 1, 0), None: Games(0, 0, 1)}


def count_games(position: Position | str = START) -> Games:
    """The different ways to play on to the end.

    >>> count_games("XOX OXO ...")
    Games(x_wins=4, o_wins=0, draws=0)
    """

    @cache
    def games_from(position: Position) -> Games:
        if position.is_over:
            return ONE_GAME[position.winner]
        x_wins, o_wins, draws = zip(*map(games_from, position.children()), strict=True)
        return Games(sum(x_wins), sum(o_wins), sum(draws))

    return games_from(require_position(position))


def positions(position: Position | str = START) -> tuple[Position, ...]:
    """This position and all that can follow it, each once, with the fewest marks first.

    >>> len(positions())
    5478
    """
    found: list[Position] = []
    level = [require_position(position)]
    while level:
        found += level
        level = list(dict.fromkeys(child for parent in level for child in parent.children()))
    return tuple(found)
