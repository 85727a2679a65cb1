"""Sharing ranks out among workers."""

from coursework.support import require_int

MAX_PARTS = 1_000_000


def split_ranks(total: int, parts: int) -> list[tuple[int, int]]:
    """Ranks 1 to `total` as `(first, count)` pairs, as even as can be and none of them empty.

    >>> split_ranks(102, 4)
    [(1, 26), (27, 26), (53, 25), (78, 25)]
    >>> split_ranks(2, 4)
    [(1, 1), (2, 1)]
    """
    total = require_int(total, "total", minimum=0)
    parts = require_int(parts, "parts", minimum=1, limit=MAX_PARTS)
    share, left_over = divmod(total, parts)
    pairs = []
    first = 1
    for part in range(min(parts, total)):
        count = share + 1 if part < left_over else share
        pairs.append((first, count))
        first += count
    return pairs
