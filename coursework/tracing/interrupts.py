"""Interrupting a run, in a way that a bare `except` cannot undo."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

from coursework.tracing import watching


@contextmanager
def interruptible(watcher: watching.Watcher) -> Iterator[None]:
    """Tell the watcher of an interrupt, so that it ends the run even if that catches it."""

    def on_interrupt(number: int, frame: FrameType | None) -> None:
        watcher.is_interrupted = True
        if not _is_in_trace_function(frame):  # raising there would switch the recorder off
            raise KeyboardInterrupt

    is_main_thread = threading.current_thread() is threading.main_thread()
    is_ours = is_main_thread and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if is_ours:
        signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield
    finally:
        if is_ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
    if watcher.is_interrupted:
        raise KeyboardInterrupt


def _is_in_trace_function(frame: FrameType | None) -> bool:
    return any(waiting.f_globals is vars(watching) for waiting, _ in walk_stack(frame))
