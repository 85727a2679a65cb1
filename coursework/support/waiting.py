"""A progress bar that only long runs ever show."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

QUIET_SECONDS = 2.0


def with_progress(items: Iterable[Item], total: int | None, label: str) -> Iterator[Item]:
    """The items, with a bar on stderr once they have taken two seconds.

    >>> list(with_progress("abc", 3, "Spelling"))
    ['a', 'b', 'c']
    """
    quiet_until = time.monotonic() + QUIET_SECONDS
    remaining = iter(items)
    for done, item in enumerate(remaining, start=1):
        yield item
        if time.monotonic() > quiet_until:
            # tqdm has a delay of its own, but importing it takes longer than most jobs do.
            from tqdm import tqdm

            yield from tqdm(remaining, desc=label, total=total, initial=done, leave=False)
