"""A progress bar that only long runs ever show."""

import time
from collections.abc import Generator, Iterable
from typing import TypeVar

Item = TypeVar("Item")

QUIET_SECONDS = 2.0
PAUSE_SECONDS = 0.5


def with_progress(
    items: Iterable[Item], total: int | None, label: str, *, lazy: bool = False
) -> Generator[Item, None, None]:
    """The items, with a bar on stderr once they have taken two seconds.

    `lazy` items go to a reader who may put them aside, so a pause starts the two seconds again.

    >>> list(with_progress("abc", 3, "Spelling"))
    ['a', 'b', 'c']
    """
    quiet_until = time.monotonic() + QUIET_SECONDS
    remaining = iter(items)
    for done, item in enumerate(remaining, start=1):
        handed_over = time.monotonic() if lazy else None
        yield item
        now = time.monotonic()
        if handed_over is not None and now > handed_over + PAUSE_SECONDS:
            quiet_until = now + QUIET_SECONDS
        if now > quiet_until and done != total:
            # tqdm has a delay of its own, but importing it takes longer than most jobs do.
            from tqdm import tqdm

            yield from tqdm(remaining, desc=label, total=total, initial=done)
