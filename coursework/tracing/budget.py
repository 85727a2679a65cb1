"""What a long run leaves out, so that its player stays small."""

from coursework.player import FramesWriter
from coursework.tracing.recording import Call
from coursework.tracing.stops import Stop

SURE_STEPS = 1_500  # shown line by line, however many calls follow
# Sizes in bytes. The last leaves room within 2 MB for the script, the still and the objects.
SIZE_FOR_LINES = 1_250_000
SIZE_FOR_CALLS = 1_270_000
SIZE_FOR_ALL = 1_300_000
SIZE_OF_A_CALL = 60
CHILDREN_OF_FOCUS = 100

# Nobody steps through all of a run that would never have ended.
RUNAWAY_LEVELS = 8
ENDLESS_STEPS = 300
STOPPED_STEPS = 4_000


class SizeBudget:
    """Decides what is left out. The `focus`, which the player opens at, is always kept."""

    def __init__(
        self, writer: FramesWriter, calls: int, error: BaseException | None, focus: Call | None
    ) -> None:
        self.focus = focus
        self.has_room_for_lines = True
        self.is_cut = False  # whether any call is left out
        self.is_over = False  # whether to show nothing more
        self._size = 0
        self._writer = writer
        self._steps = writer.frames.steps
        self.stop = error if isinstance(error, Stop) else None
        self._calls_to_come = 0 if self.stop else calls
        self._stop_path = set(_path_to(self.stop.call)) if self.stop else set()
        self._kept = {*_path_to(focus), *(focus.children[:CHILDREN_OF_FOCUS] if focus else ())}
        self._has_reached_focus = focus is None
        self._last_step = STOPPED_STEPS

    def admits(self, call: Call, is_new: bool) -> bool:
        """Tell whether there is room to start `call` or, unless it `is_new`, to resume it."""
        self._has_reached_focus |= call is self.focus
        self._calls_to_come -= is_new and self._calls_to_come > 0
        is_long = self.stop is not None and len(self._steps) > STOPPED_STEPS
        if (is_long or self._size > SIZE_FOR_CALLS) and call not in self._kept:
            self.is_cut = True
            return False
        return True

    def measure(self) -> None:
        """Decide what there is still room for. Lines must leave enough for the calls to come."""
        self._size = self._writer.size()
        reserved = SIZE_OF_A_CALL * self._calls_to_come * (len(self._steps) > SURE_STEPS)
        self.has_room_for_lines &= self._size + reserved <= SIZE_FOR_LINES
        self.is_over |= self._size > SIZE_FOR_ALL

    def has_shown(self, stop: Stop, call: Call) -> bool:
        """Tell whether the steps so far, up to one in `call`, make the cause of `stop` plain."""
        if not self._has_reached_focus:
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
    """Return `call`, its caller, and so on to the first call, or [] if `call` is None."""
    return [call, *call.ancestors()] if call else []
