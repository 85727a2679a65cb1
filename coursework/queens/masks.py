"""Counting with bit masks: bit r stands for row r of the column being filled.

`rows` holds the rows that are taken, and `up` and `down` those attacked along a diagonal. A step
to the next column moves each diagonal by one row, which is one shift.
"""

from coursework.pictures import taught


@taught()
def count_from(all_rows: int, rows: int = 0, up: int = 0, down: int = 0) -> int:
    """The number of ways to fill the remaining columns.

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
