"""The hooks for `sys.settrace`: one for a whole run, and one for each call in it."""

import ast
import dis
from collections import Counter
from dataclasses import dataclass
from operator import is_not
from types import FrameType
from typing import Any, NoReturn

from coursework.tracing import stops
from coursework.tracing.calls import Call, Event, Kind, Variables
from coursework.tracing.limits import (
    TICKS_PER_READING,
    SlowTime,
    Unwinder,
    huge_variable,
    is_near_recursion_limit,
)
from coursework.tracing.selection import Hidden, Selection
from coursework.tracing.snapshots import Camera, is_definition
from coursework.tracing.source import Routine
from coursework.tracing.stops import Stop

# No player has room for more, so past these a run takes fewer snapshots.
DETAILED_STEPS = 60_000
DETAILED_EVENTS = 100_000
SPARE_UNSEEN = 500_000  # a small budget of steps still leaves room for calls of libraries
DOUBLING_ROUNDS = range(4, 48)  # a value that doubles each time is huge within these
ROUNDS_PER_WEIGHING = 16 * TICKS_PER_READING  # for values that grow more slowly
ENDLESS_ROUNDS = 500

INLINE = Hidden.INLINE
RESUME = dis.opmap["RESUME"]
RETURNS = {dis.opmap[name] for name in ("RETURN_VALUE", "RETURN_CONST") if name in dis.opmap}
YIELDS = {dis.opmap["YIELD_VALUE"], RESUME}  # Python 3.13 reports the instruction after it


@dataclass(frozen=True)
class Limits:
    max_steps: int
    max_depth: int
    max_output: int
    max_slow_seconds: float


class Tracer:
    """Follows one run, and ends it at a limit."""

    def __init__(self, function: object, limits: Limits, lines: bool) -> None:
        self.limits = limits
        self.lines = lines
        self.selection = Selection(function)
        self.camera = Camera()
        self.calls: list[Call] = []
        self.events: list[Event] = []
        self.stack: list[CallTracer] = []
        self.library_calls: Counter[str] = Counter()
        self.steps = 0
        self.stop: Stop | None = None
        self.has_all_lines = True
        self.is_over = False
        self.is_interrupted = False
        self._imports = 0  # those under way
        self._unseen = 0
        self._max_unseen = SPARE_UNSEEN + limits.max_steps
        self._slow_time = SlowTime()

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        """The function for `sys.settrace`."""
        role = self.selection.role_of(frame)
        if role is INLINE:  # by far the commonest: each round of a generator expression
            return self.on_hidden_event
        if not isinstance(role, Routine):
            return self._on_hidden_call(frame, role)
        if role.is_generator:
            suspended = frame.f_trace
            if isinstance(suspended, CallTracer) and suspended.run is self:
                return suspended.resume(frame)
            if suspended is not None or frame.f_code.co_code[frame.f_lasti] != RESUME:
                return self.on_hidden_event  # left from an earlier run, or closed unstarted
        return CallTracer(self, role, frame)

    def _on_hidden_call(self, frame: FrameType, role: Hidden) -> Any:
        if role is Hidden.EXIT:
            self.end(stops.exited(), frame)
        if role is Hidden.IMPORT:
            self._imports += 1
            return self._on_import_event
        if self._imports:  # stopping half way could leave the module broken for good
            return None
        if role is Hidden.COURSE and frame.f_back and self.selection.is_watched(frame.f_back):
            self.library_calls[f"{frame.f_globals['__name__']}.{frame.f_code.co_qualname}"] += 1
        self.count_unseen(frame)
        return None

    def _on_import_event(self, frame: FrameType, event: str, arg: Any) -> Any:
        self._imports -= event == "return"
        return self._on_import_event

    def on_hidden_event(self, frame: FrameType, event: str, arg: Any) -> Any:
        if event == "line" and not self.is_over:
            self.count_unseen(frame)
        return frame.f_trace

    def count_step(self, frame: FrameType) -> None:
        if self.steps >= self.limits.max_steps:
            self.end(self._out_of_steps(), frame)
        self.steps += 1
        if self.steps % TICKS_PER_READING == 0:
            self._check_time(frame)

    def count_unseen(self, frame: FrameType) -> None:
        """Work that is not a step has a budget too, or an endless comprehension would hang."""
        self._unseen += 1
        if self.stack:
            self.stack[-1].call.unseen += 1
        if self._unseen > self._max_unseen:
            self.end(self._endless_loop() or self._endless_line() or self._out_of_steps(), frame)
        if self._unseen % TICKS_PER_READING == 0:
            self._check_unseen(frame)

    def _check_unseen(self, frame: FrameType) -> None:
        self._check_time(frame)
        if is_near_recursion_limit():
            self.end(stops.runaway_library(), frame)
        if self._unseen % ROUNDS_PER_WEIGHING == 0:
            caller = frame.f_back  # a generator expression may be feeding the list it runs over
            if caller and self.selection.is_watched(caller):
                self.check_sizes(caller.f_locals, frame)

    def _check_time(self, frame: FrameType) -> None:
        if self.is_interrupted:
            self.end(stops.interrupted(), frame)
        if self._slow_time.reading(self.camera.work) > self.limits.max_slow_seconds:
            self.end(stops.too_slow(), frame)

    def check_sizes(self, variables: Variables, frame: FrameType) -> None:
        if name := huge_variable(variables):
            self.end(stops.huge_value(name), frame)

    def _out_of_steps(self) -> Stop:
        return self._endless_loop() or stops.too_many_steps(self.steps, len(self.calls))

    def _endless_line(self) -> Stop | None:
        if not self.stack:
            return stops.endless_line(None, 0)
        top = max(self.stack, key=lambda waiting: waiting.call.unseen)
        is_to_blame = top.call.unseen > self._unseen // 2
        return stops.endless_line(top.call, top.line) if is_to_blame else None

    def _endless_loop(self) -> Stop | None:
        loops = [(top.call, *loop) for top in self.stack for loop in top.rounds.items()]
        longest = max(loops, key=lambda loop: loop[2], default=None)
        if longest and longest[2] >= min(ENDLESS_ROUNDS, max(self.steps // 20, 20)):
            return stops.endless_loop(*longest)
        return None

    def end(self, stop: Stop, frame: FrameType) -> NoReturn:
        """End the run from within a trace function."""
        self.freeze(stop, frame).raise_in(frame)

    def freeze(self, stop: Stop, frame: FrameType) -> Unwinder:
        """Record nothing more, and see to it that the frames come to an end."""
        self.stop, self.is_over = stop, True
        stop.call = stop.call or (self.stack[-1].call if self.stack else None)
        unwinder = Unwinder(stop, self.selection.is_watched)
        unwinder.take_over(frame)
        return unwinder

    def note_output(self, text: str) -> None:
        if self.stack:
            top = self.stack[-1]
            self.events.append((Kind.PRINT, top.call, top.line, None, text))


class CallTracer:
    """Follows one call. Its frame keeps it, also while a generator is suspended."""

    __slots__ = ("arguments", "call", "error", "error_at", "line", "rounds", "routine", "run")

    def __init__(self, run: Tracer, routine: Routine, frame: FrameType) -> None:
        self.run = run
        self.routine = routine
        self.line = 0  # where the running statement starts
        self.rounds: dict[int, int] = {}  # how often the loop on each line has gone round
        self.error: BaseException | None = None
        self.error_at = -1
        if routine.silent_jumps:
            frame.f_trace_opcodes = True
        local = frame.f_locals
        self.arguments = {name: local[name] for name in routine.parameters if name in local}
        if len(run.stack) >= DOUBLING_ROUNDS.start:
            run.check_sizes(self.arguments, frame)
        if len(run.stack) >= run.limits.max_depth:
            run.end(stops.runaway_recursion([waiting.call for waiting in run.stack]), frame)
        run.count_step(frame)
        self.call: Call = self._new_call()
        run.stack.append(self)
        run.events.append((Kind.CALL, self.call, 0, self._variables(frame), None))

    def _new_call(self) -> Call:
        run = self.run
        parent, line = (run.stack[-1].call, run.stack[-1].line) if run.stack else (None, 0)
        call = Call(len(run.calls), self.routine, run.camera.snapshot(self.arguments), parent, line)
        run.calls.append(call)
        if parent:
            parent.children.append(call)
        return call

    def resume(self, frame: FrameType) -> "CallTracer":
        self.run.count_step(frame)
        self.run.stack.append(self)
        self.run.events.append((Kind.RESUME, self.call, self.line, self._variables(frame), None))
        return self

    def __call__(self, frame: FrameType, event: str, arg: Any) -> Any:
        if self.run.is_over:
            return None
        if event == "line":
            self._on_line(frame)
        elif event == "return":
            self._on_leave(frame, arg)
        elif event == "exception":
            return self._on_exception(frame, arg[1])
        elif frame.f_lasti in self.routine.silent_jumps:
            self._on_line(frame)
        return self

    def _on_line(self, frame: FrameType) -> None:
        run, call, previous = self.run, self.call, self.line
        line = self.routine.starts.get(frame.f_lineno) or frame.f_lineno
        if line == previous and line not in self.routine.one_line_loops:
            run.count_unseen(frame)
            return
        run.count_step(frame)
        call.steps += 1
        self.line = line
        if line <= previous:
            self._on_backward_jump(frame)
        elif line in self.rounds:
            del self.rounds[line]  # the loop starts afresh
        if run.lines and run.has_all_lines:
            run.events.append((Kind.LINE, call, line, self._variables(frame), None))
            run.has_all_lines = run.steps < DETAILED_STEPS and not run.camera.is_tired

    def _on_backward_jump(self, frame: FrameType) -> None:
        if type(self.routine.statements.get(self.line)) is ast.With:
            return
        self.call.loops += 1
        rounds = self.rounds[self.line] = self.rounds.get(self.line, 0) + 1
        if rounds in DOUBLING_ROUNDS:
            self.run.check_sizes(frame.f_locals, frame)
        elif rounds % ROUNDS_PER_WEIGHING == 0:
            self.run.check_sizes({**self._globals(frame), **frame.f_locals}, frame)

    def _on_exception(self, frame: FrameType, error: BaseException) -> Any:
        run = self.run
        if isinstance(error, GeneratorExit) and run.events[-1][:2] == (Kind.RESUME, self.call):
            # Clearing away an unfinished generator is no step: only some versions report it.
            run.steps -= 1
            run.events.pop()
            run.stack.pop()
            return run.on_hidden_event
        self.error, self.error_at = error, frame.f_lasti
        if run.lines and not isinstance(error, StopIteration):  # as each generator ends
            run.events.append((Kind.ERROR, self.call, self.line, None, error))
        return self

    def _on_leave(self, frame: FrameType, value: Any) -> None:
        run, call = self.run, self.call
        run.count_step(frame)
        instruction = frame.f_code.co_code[frame.f_lasti]
        value = run.camera.snapshot_of(value)
        if instruction in RETURNS:
            kind, call.returned, call.result = Kind.RETURN, True, value
        elif instruction in YIELDS and frame.f_lasti != self.error_at:
            kind = Kind.YIELD
            call.yielded.append(value)
        else:
            kind, call.error, value = Kind.RAISE, self.error, self.error
        # An argument that needed no copy at the call needs none now.
        was_copied = any(map(is_not, call.values.values(), self.arguments.values()))
        if was_copied and kind is not Kind.YIELD:
            call.exit_values = run.camera.snapshot(self.arguments)
        self.error_at = -1
        run.events.append((kind, call, self.line, self._variables(frame), value))
        run.stack.pop()

    def _variables(self, frame: FrameType) -> Variables | None:
        """The local and closure variables, and the global ones that the function names."""
        run = self.run
        if not run.lines or len(run.events) > DETAILED_EVENTS:
            return None
        variables = dict(frame.f_locals)
        for name, value in self._globals(frame).items():
            variables.setdefault(name, value)
        return run.camera.snapshot(variables)

    def _globals(self, frame: FrameType) -> Variables:
        namespace = frame.f_globals
        named = (name for name in self.routine.global_names if name in namespace)
        return {name: namespace[name] for name in named if not is_definition(namespace[name])}
