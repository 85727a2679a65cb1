"""Slow, obvious answers, and published ones."""

from functools import cache
from itertools import combinations, permutations

# OEIS A000170 from n = 0, and A002562 from n = 1.
COUNTS = [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512]
COUNTS += [95815104, 666090624]
CLASSES = [1, 0, 0, 1, 2, 1, 6, 12, 46, 92]


def is_peaceful(squares):
    return all(
        r != s and c != d and abs(r - s) != abs(c - d)
        for (r, c), (s, d) in combinations(squares, 2)
    )


def squares_of(rows):
    return [(row, column) for column, row in enumerate(rows, start=1)]


@cache
def brute_force(n):
    return [rows for rows in permutations(range(1, n + 1)) if is_peaceful(squares_of(rows))]


def fillings(columns, rows, placed=()):
    """Every way to add a queen to each of the columns, on these rows."""
    if not columns:
        yield placed
        return
    for row in rows:
        if all(is_peaceful([queen, (row, columns[0])]) for queen in placed):
            yield from fillings(columns[1:], rows, (*placed, (row, columns[0])))
