"""What shows while someone waits: a bar for a long loop, and a notice while Numba compiles."""

import os
import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace
from typing import TypeVar

from coursework.support.runtime import IN_BROWSER, ipython_shell

Item = TypeVar("Item")

QUIET_SECONDS = 2.0
PAUSE_SECONDS = 0.5

_notice_ended = float("-inf")


def with_progress(
    items: Iterable[Item], total: int | None, label: str, *, lazy: bool = False
) -> Generator[Item, None, None]:
    """Yield `items`, and after two seconds show a bar, with `label` and `total`.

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
        if now > max(quiet_until, _notice_ended + QUIET_SECONDS) and done != total:
            # tqdm has a delay of its own, but importing it takes longer than most jobs do.
            from tqdm import tqdm

            bar = partial(tqdm, remaining, desc=label, total=total, initial=done)
            if IN_BROWSER or hasattr(ipython_shell(), "kernel"):  # stderr would stay there, in red
                tqdm.monitor_interval = 0  # its monitor is a thread, and a browser has none
                show = _status_line(0)
                yield from bar(file=SimpleNamespace(write=show), ascii=False, leave=False)
                show("")
            else:
                yield from bar()
            sys.stderr.flush()  # or in a notebook the bar's last line break lands in later output


@contextmanager
def notice(text: str) -> Iterator[None]:
    """Show `text` in a notebook or terminal within this block. The wait starts no progress bar."""
    global _notice_ended
    show = _status_line(len(text))
    show(text)
    try:
        yield
    finally:
        show("")
        _notice_ended = time.monotonic()


def _status_line(width: int) -> Callable[[str], object]:
    """Return a function that shows a line of text of up to `width`, or removes it when given ""."""
    from multiprocessing import parent_process

    if os.environ.get("TQDM_DISABLE") or parent_process():  # bars are off, or this is a worker
        return lambda text: None
    if hasattr(ipython_shell(), "kernel"):
        from IPython.display import display

        # The output starts and ends empty, so no text is saved, and nbval has none to compare.
        output = display({}, raw=True, display_id=True)
        return lambda text: output.update({"text/plain": text} if text else {}, raw=True)
    if sys.stderr and sys.stderr.isatty():
        return lambda text: print(f"\r{text:{width}}\r", end="", file=sys.stderr, flush=True)
    return lambda text: None
