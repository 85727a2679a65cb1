"""What happens around `Board.place_queens`, so that its recursion can read like the pseudocode."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import wraps
from itertools import count
from typing import Any, TypeVar, cast

from coursework.support import require_int, with_progress

Search = TypeVar("Search", bound=Callable[..., bool])

_calls: ContextVar[Iterator[int] | None] = ContextVar(
    "calls", default=None
)  # None between searches


def supervised(place_queens: Search) -> Search:
    """The method, with its column checked, progress shown, and no half-made board left behind."""

    @wraps(place_queens)
    def method(board: Any, column: int = 1) -> bool:
        calls = _calls.get()
        if calls is None:
            return _whole_search(place_queens, board, column)
        next(calls)
        return place_queens(board, column)

    return cast(Search, method)


def _whole_search(place_queens: Callable[..., bool], board: Any, column: int) -> bool:
    column = require_int(column, "column", minimum=1, maximum=board.n + 1)
    before = list(board.queens)
    calls = with_progress(count(), None, "Placing queens")
    token = _calls.set(calls)
    try:
        return place_queens(board, column)
    except KeyboardInterrupt:
        board.queens = before  # or the next search would take these queens as set by hand
        raise
    finally:
        _calls.reset(token)
        calls.close()
