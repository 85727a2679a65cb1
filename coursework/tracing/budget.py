"""What a long run leaves out, so that its player stays small."""

from coursework.player import FramesWriter
from coursework.tracing.calls import Call
from coursework.tracing.stops import Stop

SURE_STEPS = 1_500  # shown line by line, however many calls follow
# Sizes in bytes. The last leaves room within 2 MB for the script, the still and the objects.
SIZE_FOR_LINES = 850_000
SIZE_FOR_CALLS = 1_100_000
SIZE_FOR_ALL = 1_250_000
SIZE_OF_A_CALL = 60
CHILDREN_OF_FOCUS = 100

# Nobody steps through all of a run that would never have ended.
RUNAWAY_LEVELS = 8
ENDLESS_STEPS = 300
STOPPED_STEPS = 4_000


class SizeBudget:
    """Decides what is left out. The call to open at, and the way to it, are always kept."""

    def __init__(
        self, writer: FramesWriter, calls: int, error: BaseException | None, focus: Call | None
    ) -> None:
        self.focus = focus
        self.lines_end: int | None = None  # the last step that is shown line by line
        self.is_cut = False
        self._writer = writer
        self._steps = writer.frames.steps
        self._calls = calls
        self._stop = error if isinstance(error, Stop) else None
        self._stop_path = set(_path_to(self._stop.call)) if self._stop else set()
        self._kept = {*_path_to(focus), *(focus.children[:CHILDREN_OF_FOCUS] if focus else ())}
        self._focus_is_met = focus is None
        self._last_step = STOPPED_STEPS
        # Up to these sizes there is no need to ask.
        self.room = -1 if self._stop else min(SIZE_FOR_CALLS, SIZE_FOR_ALL)
        self.room_for_lines = -1

    def admits(self, call: Call) -> bool:
        """Whether there is room to start or resume this call."""
        self._focus_is_met |= call is self.focus
        is_full = self._writer.size > SIZE_FOR_CALLS
        is_long = self._stop is not None and len(self._steps) > STOPPED_STEPS
        if (is_full or is_long) and call not in self._kept:
            self.is_cut = True
            return False
        return True

    def admits_line(self, call: Call) -> bool:
        """Whether there is room for a line, once enough is set aside for the calls to come."""
        if self.lines_end is None:
            to_come = 0 if self._stop else self._calls - len(self._writer.calls)
            room = SIZE_FOR_LINES - SIZE_OF_A_CALL * to_come
            is_sure = len(self._steps) <= SURE_STEPS
            if self._writer.size > (SIZE_FOR_LINES if is_sure else room):
                self.lines_end = len(self._steps)
            self.room_for_lines = min(room, self.room)
        return self.lines_end is None or call is self.focus

    def is_over(self, call: Call) -> bool:
        """Whether to show nothing more, after an event in this call."""
        if self._writer.size > SIZE_FOR_ALL or (self._stop and self._has_shown(self._stop, call)):
            self.is_cut = True
            return True
        return False

    def _has_shown(self, stop: Stop, call: Call) -> bool:
        if not self._focus_is_met:
            return False
        if stop.kind == "runaway-recursion":
            start = max(known.depth if known else 0 for known in (stop.repeated, self.focus))
            return call in self._stop_path and call.depth >= start + RUNAWAY_LEVELS
        if stop.kind in ("endless-loop", "print-flood") and call is stop.call:
            self._last_step = min(self._last_step, len(self._steps) + ENDLESS_STEPS)
        if call is self.focus and len(self._steps) == self._writer.frames.start + 1:
            self._last_step = max(self._last_step, len(self._steps) + ENDLESS_STEPS)
        return len(self._steps) > self._last_step


def _path_to(call: Call | None) -> list[Call]:
    return [call, *call.ancestors()] if call else []
