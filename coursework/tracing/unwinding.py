"""Ending a run in a way that no `except` can undo."""

import dis
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn

from coursework.tracing.stops import Stop

ENTERING_HANDLER = dis.opmap["PUSH_EXC_INFO"]


class Unwinder:
    """The trace function once a run is stopped.

    Handlers and `finally` blocks may tidy up, but each new call or backward jump raises the
    stop again. Without those, whatever code catches it soon runs out.
    """

    def __init__(self, stop: Stop, is_watched: Callable[[FrameType], bool]) -> None:
        self._stop = stop
        self._is_watched = is_watched

    def take_over(self, frame: FrameType | None) -> None:
        """Replace the recorder in this frame and in those that wait for it."""
        sys.settrace(self._on_call)
        while frame is not None:
            if self._is_watched(frame):
                frame.f_trace = self._line_watcher(frame)
            frame = frame.f_back

    def raise_in(self, frame: FrameType) -> NoReturn:
        """Raise the stop from a trace function, and go on tracing."""
        frame.f_trace = _WhenDropped(lambda: self._resume(frame))
        raise self._stop.with_traceback(None)

    def _resume(self, frame: FrameType) -> None:
        sys.settrace(self._on_call)
        frame.f_trace = self._line_watcher(frame) if self._is_watched(frame) else None

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        if not self._is_watched(frame):
            return None
        is_resumed_generator = frame.f_trace is not None  # perhaps only to be closed
        if not is_resumed_generator:
            self.raise_in(frame)
        return self._line_watcher(frame)

    def _line_watcher(self, start: FrameType) -> Callable[[FrameType, str, Any], Any]:
        latest_line = start.f_lineno or 0
        latest_instruction = -1

        def on_event(frame: FrameType, event: str, arg: Any) -> Any:
            nonlocal latest_line, latest_instruction
            if event == "line":
                went_back, latest_line = frame.f_lineno <= latest_line, frame.f_lineno
                if went_back and frame.f_code.co_code[frame.f_lasti] != ENTERING_HANDLER:
                    self.raise_in(frame)
            elif event == "opcode":  # only where `Routine.silent_jumps` asks for these
                if frame.f_lasti == latest_instruction:
                    self.raise_in(frame)
                latest_instruction = frame.f_lasti
            return on_event

        return on_event


class _WhenDropped:
    """Python switches off a trace function that raises, then drops the frame's `f_trace`.

    Left in `f_trace`, this object is dropped at just the moment to switch tracing back on.
    """

    def __init__(self, action: Callable[[], None]) -> None:
        self._action = action

    def __call__(self, frame: FrameType, event: str, arg: Any) -> None:
        """Never called, but `f_trace` should hold a trace function."""

    def __del__(self) -> None:
        self._action()
