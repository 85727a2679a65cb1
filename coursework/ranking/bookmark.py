"""Remembering the rank of the latest item, without slowing the loop.

A line of Python for each item would cost a fifth of the item's time. Instead a pass spends one
ticket on each item, inside `itertools`, and the tickets left tell how far it has got. When another
pass moves, it tears up those tickets, so the first must come back for more and be noticed.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, compress, repeat
from operator import length_hint
from typing import TypeVar

Item = TypeVar("Item")

TICKETS_AT_A_TIME = 500


class _Tickets:
    def __init__(self, after_rank: int) -> None:
        self.unspent = repeat(True, TICKETS_AT_A_TIME)
        self.last_rank = after_rank + TICKETS_AT_A_TIME

    def tear_up(self) -> None:
        self.last_rank -= len(list(self.unspent))


class Bookmark:
    """The rank of the latest item that any of several passes has yielded."""

    def __init__(self) -> None:
        self._tickets: _Tickets | None = None

    def follow(self, items: Iterable[Item], first: int) -> Iterator[Item]:
        """The same items, of which the first has rank `first`."""
        return compress(items, chain.from_iterable(self._issue_tickets(first - 1)))

    def rank(self) -> int | None:
        """The latest rank, or None if there has been none."""
        tickets = self._tickets
        return None if tickets is None else tickets.last_rank - length_hint(tickets.unspent)

    def clear(self) -> None:
        """Forget the latest rank."""
        tickets, self._tickets = self._tickets, None
        if tickets is not None:
            tickets.tear_up()

    def _issue_tickets(self, rank: int) -> Iterator[Iterator[bool]]:
        while True:
            self.clear()
            tickets = self._tickets = _Tickets(rank)
            yield tickets.unspent
            rank = tickets.last_rank
