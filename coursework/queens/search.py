"""Finding the solutions, and counting them.

They come in the board's order: column by column, each from the top row down.
"""

import itertools
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing
from typing import Any

from coursework.pictures import Picture, taught
from coursework.queens._fast.forward_checking import ForwardChecker
from coursework.queens.board import Board
from coursework.queens.placement import (
    PartialPlacement,
    Placement,
    Square,
    drawing,
    require_placement,
)
from coursework.support import (
    BROWSER_ADVICE,
    IN_BROWSER,
    InputTypeError,
    has_numba,
    quoted,
    require_int,
    usable_cores,
    with_progress,
)

MAX_SEARCH = 29
MAX_PLAIN_SEARCH = 9
MAX_PLAIN_COUNT = 10  # up to here, the taught recursion ends before NumPy could be loaded
MAX_UNCOMPILED_COUNT = 12
MAX_IN_BROWSER = 15
MAX_LOCAL_COUNT = 20
MAX_CLUSTER_COUNT = 27
MAX_MEASURED = 16
MAX_WORKERS = 10_000
ASSUMED_WORKERS = 64  # an executor does not say how many it has


def solve(n: int, fixed: PartialPlacement | None = None) -> Placement | None:
    """Return the first of `solutions(n, fixed)`, or None if there is none.

    The textbook search is `queens.Board.place_queens`. It is too slow for large boards, which go
    to `queens.search.extensions` and get the same answer.

    >>> solve(8), solve(3)
    ((1, 5, 8, 6, 3, 7, 2, 4), None)
    """
    n, queens = _require_problem(n, fixed)
    if n > MAX_PLAIN_SEARCH:
        return next(_completions(n, queens), None)
    board = Board(n)
    for row, column in queens:
        board.set_queen(row, column)
    return board.placement if board.place_queens() else None


def solutions(n: int, fixed: PartialPlacement | None = None) -> Iterator[Placement]:
    """Yield every solution for n queens. `fixed` maps a column to its queen's row.

    The search is `queens.search.extensions`: backtracking, with forward checking.

    >>> list(solutions(4)), list(solutions(4, fixed={1: 3}))
    ([(2, 4, 1, 3), (3, 1, 4, 2)], [(3, 1, 4, 2)])
    """
    return _completions(*_require_problem(n, fixed))


def _rows_view(variables: Mapping[str, Any]) -> Picture:
    """Draw the queens of `rows` in `variables`, on a board of size `n`."""
    return drawing(variables["n"], Placement(variables["rows"]).squares)


@taught(view=_rows_view)
def extensions(
    rows: tuple[int, ...], n: int, free: int, checker: ForwardChecker
) -> Iterator[Placement]:
    """Yield every solution that starts with `rows` and uses only squares in `free`.

    Forward checking: each queen strikes out the squares that she attacks, and the checker offers
    no row that would leave a later column without a square.
    """
    if len(rows) == n:
        yield Placement(rows)
        return
    for row, still_free in checker.choices(free, len(rows) + 1):
        yield from extensions((*rows, row), n, still_free, checker)


def _completions(n: int, queens: list[Square]) -> Iterator[Placement]:
    """Yield every solution on an n × n board that includes the squares in `queens`."""
    # One bar serves a search that finds many solutions, and one that looks long for the next.
    steps = with_progress(itertools.count(), None, "Searching", lazy=True)
    checker = ForwardChecker(n, steps)
    free = checker.all_squares
    for queen in queens:
        free = checker.after(free, queen)
    with closing(steps):
        for placement in extensions((), n, free, checker):
            next(steps)
            yield placement


def _require_problem(n: int, fixed: PartialPlacement | None) -> tuple[int, list[Square]]:
    """Check `n` and `fixed`, and return the size and the fixed queens' squares."""
    advice = "queens.construct(n) gives one solution for a board of any size."
    n = require_int(n, "n", minimum=0, limit=MAX_SEARCH, advice=advice)
    return require_placement(() if fixed is None else fixed, n, MAX_SEARCH, "fixed")


@taught()
def count_from(all_rows: int, rows: int = 0, up: int = 0, down: int = 0) -> int:
    """Return the number of ways to fill the remaining columns.

    Bit r of a mask stands for row r of the column being filled. `rows` holds the rows that are
    taken, and `up` and `down` those attacked along a diagonal. A step to the next column moves
    each diagonal by one row, which is one shift.

    >>> count_from(0b11111111)
    92
    """
    if rows == all_rows:
        return 1
    total = 0
    safe = all_rows & ~(rows | up | down)
    while safe:
        queen = safe & -safe  # the lowest bit that is set
        safe ^= queen
        total += count_from(all_rows, rows | queen, (up | queen) >> 1, (down | queen) << 1)
    return total


def count(n: int, workers: int | None = None, executor: Executor | None = None) -> int:
    """Return the number of solutions for n queens, found by `workers` threads or on `executor`.

    The textbook recursion is `queens.count_from`. Larger boards are cut into jobs for tuned code.

    >>> count(8)
    92
    """
    _refuse_if_too_big_for_a_browser(n)
    if executor is not None and not isinstance(executor, Executor):
        raise InputTypeError(
            f"executor must be a concurrent.futures.Executor, not {quoted(executor)}. "
            "Use ProcessPoolExecutor(), or client.get_executor() with Dask."
        )
    limit = MAX_LOCAL_COUNT if executor is None else MAX_CLUSTER_COUNT
    advice = f"With executor= on a cluster, n can be up to {MAX_CLUSTER_COUNT}."
    n = require_int(n, "n", minimum=0, limit=limit, advice=advice)
    if workers is not None:
        workers = require_int(workers, "workers", minimum=1, limit=MAX_WORKERS)
    if executor is None and n <= MAX_PLAIN_COUNT:
        return count_from(2**n - 1)
    from coursework.queens._fast.count import total_of  # this loads NumPy

    if executor is not None:
        # Run a tiny job first, so that Numba compiles once, with a notice, not in each worker.
        next(_jobs(min(n, MAX_UNCOMPILED_COUNT + 1)))()
        return total_of(_jobs(n), workers or ASSUMED_WORKERS, executor)
    cores = usable_cores()
    return total_of(_jobs(n), min(workers or cores, cores))


def level_sizes(n: int) -> tuple[int, ...]:
    """Return the number of safe ways to fill the first 0, 1, … n columns of an n × n board.

    These are the numbers of calls that `queens.count_from` makes at each depth.

    >>> level_sizes(4)
    (1, 4, 6, 4, 2)
    """
    _refuse_if_too_big_for_a_browser(n)
    n = require_int(n, "n", minimum=0, limit=MAX_MEASURED)
    from coursework.queens._fast.count import sizes_below, starting_boards

    sizes = [1] + [0] * n
    first_columns = list(starting_boards(n, 1) if n else ())
    for start, weight in with_progress(first_columns, len(first_columns), "Measuring the tree"):
        for level, size in enumerate(sizes_below(n, start)):
            sizes[level] += weight * size
    return tuple(sizes)


def _jobs(n: int) -> Iterator[Callable[[], int]]:
    """Yield jobs that count the solutions for n queens, by the fastest method available."""
    from coursework.queens._fast import colours
    from coursework.queens._fast.count import level_order_jobs

    if n > MAX_UNCOMPILED_COUNT and has_numba():
        return colours.jobs(n)
    return level_order_jobs(n)


def _refuse_if_too_big_for_a_browser(n: int) -> None:
    """Raise an error if Python is running in a browser and the board size `n` is past its limit."""
    if IN_BROWSER:
        require_int(n, "n", limit=MAX_IN_BROWSER, advice=BROWSER_ADVICE)
