"""The trace functions, which turn what Python reports into a recording.

A `Tracer` follows the whole run, and a `FrameTracer` one call. Python does not report that an
object has changed, so they look. They can skip that only when a statement has stored nothing and
has called only functions that were traced themselves.
"""

import ast
from collections.abc import Iterable, Iterator
from math import inf
from types import FrameType, FunctionType
from typing import Any, NoReturn

from coursework.pictures.snapshots import ATOMS
from coursework.tracing import stops
from coursework.tracing.limits import (
    MAX_ITEMS,
    SIZED,
    TICKS_PER_READING,
    Limits,
    SlowTime,
    Unwinder,
    huge_variable,
    is_near_recursion_limit,
)
from coursework.tracing.recording import (
    CALL,
    ERROR,
    GLOBALS,
    HIT,
    LINE,
    LOCALS,
    PRINT,
    RAISE,
    RESUME,
    RETURN,
    UNBOUND,
    YIELD,
    Call,
    Recording,
    Variables,
    is_data,
)
from coursework.tracing.source import Routine, Statement
from coursework.tracing.stops import Stop

MAX_DETAILED_STEPS = 75_000  # no player has room for the lines of more
# The heap's budget, in its units of work. Without lines it is looked at less often.
MIN_WORK, WORK_PER_STEP, WORK_PER_STEP_WITHOUT_LINES = 15_000_000, 40, 30
SPARE_UNSEEN = 600_000  # a small budget of steps still leaves room for calls of libraries
FIRST_DOUBLING, LAST_DOUBLING = 4, 48  # a value that doubles is huge within these rounds
ROUNDS_PER_SIZE_CHECK = 16 * TICKS_PER_READING  # for values that grow more slowly
UNKNOWN = -1
PLAIN_DATA = ATOMS - {FunctionType}  # a function may have attributes
NO_STATEMENT = Statement(0)


class Tracer:
    """Follows one run, and ends it at a limit."""

    def __init__(self, limits: Limits, lines: bool) -> None:
        self.limits = limits
        self.lines = self.keeps_lines = lines  # the second, until the run grows too long
        work_per_step = WORK_PER_STEP if lines else WORK_PER_STEP_WITHOUT_LINES
        self.recording = Recording(max(MIN_WORK, work_per_step * limits.max_steps))
        self.events, self.heap = self.recording.events, self.recording.heap
        self.stack: list[FrameTracer] = []
        self.closure_owners: list[FrameTracer] = []  # those whose variables inner functions rebind
        self.globals: Variables = {}  # as recorded; replaced at each change, so calls can keep it
        self.real_globals: Variables = {}  # functions and classes too
        self.class_attributes: list[Any] = []  # the objects among them
        self.has_rebound_outer = False  # whether a function with `global` or `nonlocal` has run
        self.watched_codes: set[int] = set()  # the ids of the code that is shown
        self.library_calls: dict[str, None] = {}  # the course's functions, in order
        self.steps = 0
        self.next_check = 0  # the count of steps at which to check the limits again
        self.stop: Stop | None = None
        self.is_over = self.is_interrupted = False
        self._unseen = 0
        self._slow_time = SlowTime()

    def is_watched(self, frame: FrameType) -> bool:
        """Tell whether `frame` is of a function that is shown, or of a comprehension in one."""
        return id(frame.f_code) in self.watched_codes

    def on_hidden_event(self, frame: FrameType, event: str, arg: Any) -> Any:
        """Count a "line" `event` in `frame` as work that is not a step, and return the frame's
        trace function. Such work has a budget too, or a comprehension could hang.
        """
        if event == "line" and not self.is_over:
            self._unseen += 1
            if self.stack:
                self.stack[-1].call.unseen += 1
                self.stack[-1].traced_writes = UNKNOWN
            if self._unseen % TICKS_PER_READING == 0:
                self._check_unseen(frame)
        return frame.f_trace

    def note_hit(self, routine: Routine, arguments: Variables, result: Any) -> None:
        """Record that a cache has answered a call of `routine` on `arguments` with `result`."""
        parent, line = self.pause_caller(routine.called_as)
        given = self.watch_all(arguments)
        call = Call(self.recording, routine, given, self.globals, parent, line)
        call.is_cache_hit, call.returned, call.gave = True, True, self.heap.watch(result)
        self.recording.cache_hits.append(call)
        self.events.append((HIT, call, 0, given, call.gave))
        if self.stack:
            self.stack[-1].received += (result,)

    def note_output(self, text: str) -> None:
        """Record that the running statement has printed `text`."""
        if self.stack:
            top = self.stack[-1]
            self.events.append((PRINT, top.call, top.statement.line, None, text))

    def pause_caller(self, callee: str) -> tuple[Call | None, int]:
        """Record all that has happened before a call of `callee`. Return who waits, and where."""
        if not self.stack:
            self.heap.look_everywhere(self.roots)
            return None, 0
        caller = self.stack[-1]
        caller.pause(callee)
        return caller.call, caller.statement.line

    # Objects and variables

    def roots(self) -> Iterator[Any]:
        """Yield the values of all variables, and the arguments of all open calls."""
        yield from self.real_globals.values()
        for waiting in self.stack:
            yield from (*waiting.arguments.values(), *waiting.variables.values())
            yield from waiting.received

    def watch_all(self, variables: Variables) -> Variables:
        """Have the heap watch the values of `variables`, and return what to record for them."""
        for name, value in variables.items():
            if type(value) not in ATOMS and (recorded := self.heap.watch(value)) is not value:
                variables = variables | {name: recorded}
        return variables

    def read_globals(self, reader: "FrameTracer") -> None:
        """Record new values of the globals that `reader` names, and of any class attribute."""
        namespace = reader.frame.f_globals
        for name in reader.routine.global_names:
            if (value := namespace.get(name, UNBOUND)) is not self.real_globals.get(name, UNBOUND):
                self._set_global(name, value, reader.call)
        if self.heap.classes:
            self.read_classes(reader.call)

    def read_classes(self, call: Call) -> None:
        """Record new values of class attributes, as events of `call`."""
        for kind in [kind for kind, probe in self.heap.classes.items() if probe.has_changed()]:
            self._read_class(kind, call)

    def _read_class(self, kind: type, call: Call) -> None:
        """Record the data attributes of the class `kind` as globals, such as `Stats.count`.

        Each change becomes an event of `call`.
        """
        prefix = f"{kind.__name__}."
        now = {name: UNBOUND for name in self.real_globals if name.startswith(prefix)}
        for name, value in vars(kind).items():
            is_special = name.startswith(("__", "_abc_", "_field")) or hasattr(
                type(value), "__get__"
            )
            now |= {} if is_special else {prefix + name: value}
        for name, value in now.items():
            if value is not self.real_globals.get(name, UNBOUND):
                self._set_global(name, value, call)
        values = (value for name, value in self.real_globals.items() if "." in name)
        self.class_attributes = [value for value in values if type(value) not in ATOMS]

    def _set_global(self, name: str, value: Any, call: Call) -> None:
        """Record that the global `name` now has `value`, as an event of `call` if it is data to
        show.
        """
        self.real_globals[name] = value
        recorded = self.heap.watch(value)
        if is_data(value) or name in self.globals:
            self.globals = self.globals | {name: recorded}
            if not is_data(value):
                del self.globals[name]
            self.recording.globals.append(self.globals)
            self.events.append((GLOBALS, call, 0, self.globals, None))

    # Limits

    def count_step(self, frame: FrameType) -> None:
        """Count a step that is about to happen in `frame`, or end the run at a limit."""
        if self.steps >= self.next_check:
            if self.steps >= self.limits.max_steps:
                self.end(stops.out_of_steps(self.stack, self.steps, self.recording.calls), frame)
            self.next_check = min(self.steps + TICKS_PER_READING, self.limits.max_steps)
            self.keeps_lines &= self.steps <= MAX_DETAILED_STEPS and not self.heap.is_spent
            self._check_time(frame)
        self.steps += 1

    def _check_unseen(self, frame: FrameType) -> None:
        """End the run in `frame` if hidden code has used too many steps, or too much time, stack or
        memory.
        """
        if self._unseen > SPARE_UNSEEN + self.limits.max_steps:
            calls = self.recording.calls
            self.end(stops.out_of_steps(self.stack, self.steps, calls, self._unseen), frame)
        self._check_time(frame)
        if is_near_recursion_limit():
            self.end(stops.stop("runaway-recursion"), frame)
        caller = frame.f_back  # a generator expression may be feeding the list that it runs over
        if self._unseen % ROUNDS_PER_SIZE_CHECK == 0 and caller and self.is_watched(caller):
            self.check_sizes(caller.f_locals, frame)

    def _check_time(self, frame: FrameType) -> None:
        """End the run in `frame` if it has been interrupted, or has used up its processor time."""
        if self.is_interrupted:
            self.end(stops.stop("interrupt"), frame)
        if self._slow_time.reading(self.heap.work) > self.limits.max_slow_seconds:
            self.end(stops.stop("too-slow"), frame)

    def check_sizes(self, variables: Variables, frame: FrameType) -> None:
        """End the run, in `frame`, if one of `variables` has grown huge."""
        if name := huge_variable(variables):
            self.end(stops.stop("huge-value", name), frame)

    def end(self, stop: Stop, frame: FrameType) -> NoReturn:
        """End the run by raising `stop` in `frame`. Call this only from a trace function."""
        self.freeze(stop, frame).raise_in(frame)

    def freeze(self, stop: Stop, frame: FrameType) -> Unwinder:
        """End the recording with `stop`, and return the trace function that unwinds the stack of
        `frame`.
        """
        self.stop, self.is_over = stop, True
        if self.stack:
            top = self.stack[-1]
            stop.call = stop.call or top.call
            self.heap.look_one_last_time(self.roots())
            top.traced_writes = UNKNOWN
            top.pause("")
            changes = top.rebound(top.routine.steady_names)
            self.events.append((LOCALS, top.call, top.statement.line, changes, None))
        unwinder = Unwinder(stop, self.is_watched)
        unwinder.take_over(frame)
        return unwinder


class FrameTracer:
    """Follows one call. Its frame keeps it, also while a generator is suspended."""

    __slots__ = (
        "arguments", "call", "error", "frame", "has_locals", "is_behind", "received",
        "rounds", "routine", "statement", "traced_writes", "tracer", "variables",
    )  # fmt: skip
    call: Call  # from `start` on

    def __init__(self, tracer: Tracer, routine: Routine, frame: FrameType) -> None:
        self.tracer, self.routine, self.frame = tracer, routine, frame
        self.variables: Variables = frame.f_locals.copy()  # as last recorded
        self.arguments = self.variables.copy()
        if not routine.has_simple_parameters:
            self.arguments = {name: self.variables[name] for name in routine.parameters}
        self.has_locals = tracer.keeps_lines  # whether its own variables are recorded
        self.rounds: dict[int, tuple[int, int]] = {}  # of the loop on each line, and since when
        self.error: tuple[BaseException | None, int] = None, -1  # the latest, and its instruction
        self.is_behind = False  # earlier statements may have made changes that are not recorded
        self.statement = NO_STATEMENT
        # How many of the statement's writes have turned out to be calls of traced functions, which
        # record their own changes. UNKNOWN once any other code has run.
        self.traced_writes = 0
        self.received: tuple[Any, ...] = ()  # what those calls may have handed to the statement

    def start(self) -> None:
        """Record the start of the call."""
        tracer, routine, frame, stack = self.tracer, self.routine, self.frame, self.tracer.stack
        if len(stack) >= FIRST_DOUBLING:
            tracer.check_sizes(self.arguments, frame)
        if len(stack) >= tracer.limits.max_depth:
            tracer.end(stops.runaway_recursion([waiting.call for waiting in stack]), frame)
        tracer.count_step(frame)
        parent, line = tracer.pause_caller(routine.called_as)
        given = variables = tracer.watch_all(self.arguments)
        call = self.call = Call(tracer.recording, routine, given, tracer.globals, parent, line)
        if parent is None or parent.routine is not routine:
            tracer.has_rebound_outer |= routine.rebinds_outer
            tracer.read_globals(self)
            call.outer = call.outer_at_end = tracer.globals
            call.start = call.end = len(tracer.events)
        if routine.free_names:
            variables = tracer.watch_all(self.variables.copy())
            call.outer = call.outer_at_end = self._outer_variables()
        if routine.silent_jumps:
            frame.f_trace_opcodes = True
        if parent is not None:
            parent.children.append(call)
        tracer.recording.calls.append(call)
        self._push()
        tracer.events.append((CALL, call, 0, variables, None))

    def resume(self) -> None:
        """Record that the generator goes on from where it paused."""
        tracer = self.tracer
        tracer.count_step(self.frame)
        tracer.pause_caller("")
        self._push()
        for variables in self.arguments, self.variables:  # the heap may have dropped them
            tracer.watch_all(variables)
        tracer.read_globals(self)
        self.traced_writes = UNKNOWN if self.statement.writes else 0
        tracer.events.append((RESUME, self.call, self.statement.line, self._changes(), None))

    def pause(self, callee: str) -> None:
        """Record what the running statement has done so far, before it calls `callee`."""
        is_direct = self.routine.call_sites.get(self.frame.f_lasti) == (self.traced_writes, callee)
        if not is_direct:  # code written in C may have run first, or may be making this call
            self.traced_writes = UNKNOWN
        if not is_direct or self.is_behind or self.tracer.heap.changes_on_reading:
            self._look()
        self.traced_writes += is_direct
        if self.routine.rebinds_outer:
            self._read_outer_variables()
        if self.statement.binds_before_call and self.has_locals:
            self._reread(self.routine.steady_names)

    def on_event(self, frame: FrameType, event: str, arg: Any) -> Any:
        """Record a line, return or exception `event` in `frame`, with its `arg`. This is its
        `f_trace`.
        """
        if self.tracer.is_over:
            return None
        if event == "line" or (event == "opcode" and frame.f_lasti in self.routine.silent_jumps):
            self._on_line(frame)
        elif event == "return":
            self._on_leave(frame, arg)
        elif event == "exception":
            return self._on_exception(frame, arg[1])
        return frame.f_trace

    def _on_line(self, frame: FrameType) -> None:
        """Count the statement that `frame` is starting, and record what the previous one
        changed."""
        tracer, previous = self.tracer, self.statement
        statement = self.routine.statements[frame.f_lineno]
        if statement is previous and not statement.is_one_line_loop:
            tracer.on_hidden_event(frame, "line", None)
            return
        tracer.count_step(frame)
        self.call.steps += 1
        if statement.line <= previous.line:
            self._on_backward_jump(frame, statement)
        elif statement.line in self.rounds:
            del self.rounds[statement.line]  # the loop starts afresh
        may_have_changed = self.traced_writes != previous.writes or tracer.heap.changes_on_reading
        if tracer.keeps_lines:
            if may_have_changed:
                self._look()
            changes = self._changes() if previous.binds or self.routine.rebinds_outer else None
            tracer.events.append((LINE, self.call, statement.line, changes, None))
        elif may_have_changed:
            self.is_behind = True  # no event needs the objects before the next call or return
        self.statement, self.traced_writes, self.received = statement, 0, ()

    def _on_backward_jump(self, frame: FrameType, loop: Statement) -> None:
        """Count a round of `loop`, and now and then check that no variable of `frame` has grown
        huge.
        """
        if type(loop.node) is ast.With:
            return
        self.call.loops += 1
        rounds, since = self.rounds.get(loop.line) or (0, self.tracer.steps)
        self.rounds[loop.line] = (rounds := rounds + 1), since
        if FIRST_DOUBLING <= rounds < LAST_DOUBLING:
            self.tracer.check_sizes(frame.f_locals, frame)
        elif rounds % ROUNDS_PER_SIZE_CHECK == 0:
            named = {name: frame.f_globals.get(name) for name in self.routine.global_names}
            self.tracer.check_sizes({**named, **frame.f_locals}, frame)

    def _on_exception(self, frame: FrameType, error: BaseException) -> Any:
        """Record that `error` was raised in `frame`, unless it only closes a generator. Return the
        frame's next trace function.
        """
        tracer = self.tracer
        if isinstance(error, GeneratorExit) and tracer.events[-1][:2] == (RESUME, self.call):
            # Clearing away an unfinished generator is no step: only some versions report it.
            tracer.steps -= 1
            tracer.events.pop()
            self._pop()
            del self.frame
            return tracer.on_hidden_event
        self.error, self.traced_writes = (error, frame.f_lasti), UNKNOWN
        if tracer.lines and not isinstance(error, StopIteration):  # as each generator ends
            tracer.events.append((ERROR, self.call, self.statement.line, None, error))
        return frame.f_trace

    def _on_leave(self, frame: FrameType, value: Any) -> None:
        """Record that `frame` returns or yields `value`, or raises, and take it off the stack."""
        tracer, call, routine, heap = self.tracer, self.call, self.routine, self.tracer.heap
        if type(value) in SIZED and len(value) > MAX_ITEMS and len(tracer.stack) > 1:
            tracer.end(stops.stop("huge-value", "the result"), frame)  # it may double each time
        tracer.count_step(frame)
        is_yield = frame.f_lasti in routine.yields and frame.f_lasti != self.error[1]
        if len(tracer.stack) == 1 and not is_yield:  # however much was given up, record the end
            heap.look_one_last_time(tracer.roots())
            self.has_locals = self.is_behind = True
        is_late = self.has_locals and not tracer.keeps_lines  # its variables were not kept up
        if self.traced_writes != self.statement.writes or self.is_behind or heap.changes_on_reading:
            self._look()
        may_have_rebound = self.statement.binds or routine.rebinds_outer or is_late
        changes = self._changes() if may_have_rebound else None
        recorded = heap.watch(value)
        line = call.last_line = self.statement.line
        if is_yield:
            call.yield_times.append(len(tracer.events))
            tracer.events.append((YIELD, call, line, changes, recorded))
            self.error = None, -1
        else:
            call.end = len(tracer.events)
            call.outer_at_end = self._outer_variables() if routine.free_names else tracer.globals
            if frame.f_lasti in routine.returns:
                call.returned, call.gave = True, recorded
                tracer.events.append((RETURN, call, line, changes, recorded))
            else:
                call.error = self.error[0]
                tracer.events.append((RAISE, call, line, changes, call.error))
            del self.frame  # which holds this tracer: without a cycle, its locals are freed at once
        self._pop()
        if tracer.stack and (caller := tracer.stack[-1]).traced_writes > 0:
            # After `__init__`, the statement has the new object, which is the first argument.
            caller.received += (value, *self.arguments.values())

    def _push(self) -> None:
        """Put this call on the tracer's stack."""
        self.tracer.stack.append(self)
        if self.routine.shared_names and self.has_locals:
            self.tracer.closure_owners.append(self)

    def _pop(self) -> None:
        """Take this call off the tracer's stack."""
        owners = self.tracer.closure_owners
        self.tracer.stack.pop()
        if owners and owners[-1] is self:
            owners.pop()

    def _look(self) -> None:
        """Record the changes that have been made to objects."""
        tracer, statement, reach = self.tracer, self.statement, self._reach()
        # A store reaches only as far as its target's links, but other code may go any distance.
        only_stores = self.traced_writes == statement.calls and not tracer.heap.changes_on_reading
        depth = statement.store_depth if only_stores and not statement.binds_before_call else inf
        if reach is None or not tracer.heap.look_near(reach, depth):
            tracer.heap.look_everywhere(tracer.roots)
            tracer.read_globals(self)
            self.is_behind = False
        elif tracer.heap.classes:
            tracer.read_classes(self.call)

    def _reach(self) -> list[Any] | None:
        """Return the values that the running statement has had to work on; None if unknown."""
        tracer, local, traced_writes = self.tracer, self.variables, self.traced_writes
        if traced_writes == UNKNOWN or self.is_behind or not tracer.keeps_lines:
            return None
        if traced_writes and tracer.has_rebound_outer:  # a name may have had other values
            return None
        values = [*self.received, *tracer.class_attributes]
        for name in self.statement.names:
            value = local[name] if name in local else tracer.real_globals.get(name)
            if type(value) not in PLAIN_DATA and value is not UNBOUND:
                values.append(value)
        return values

    def _changes(self) -> Variables | None:
        """Record changes to outer variables, and return the frame's own that have been rebound."""
        if self.routine.rebinds_outer:
            self._read_outer_variables()
        return self.rebound(
            self.routine.variable_names if self.has_locals else self.routine.free_names
        )

    def _read_outer_variables(self) -> None:
        """Record new values of the globals, and of the variables that waiting calls share with
        closures.
        """
        self.tracer.read_globals(self)
        for owner in self.tracer.closure_owners:
            if owner is not self:
                owner._reread(owner.routine.shared_names)

    def _reread(self, names: Iterable[str]) -> None:
        """Record new values of the variables `names`, in the middle of a statement."""
        if changes := self.rebound(names):
            self.tracer.events.append((LOCALS, self.call, self.statement.line, changes, None))
            self.traced_writes = UNKNOWN

    def rebound(self, names: Iterable[str]) -> Variables | None:
        """Return the variables among `names` that have new values, which the heap now watches."""
        known, local, changes = self.variables, self.frame.f_locals, {}
        for name in names:
            if (value := local.get(name, UNBOUND)) is not known.get(name, UNBOUND):
                known[name] = value
                changes[name] = self.tracer.heap.watch(value)
        return changes or None

    def _outer_variables(self) -> Variables:
        """Return the globals and the closure's variables, as they are to be recorded."""
        closure = {name: self.variables.get(name, UNBOUND) for name in self.routine.free_names}
        data = {name: value for name, value in closure.items() if is_data(value)}
        return self.tracer.globals | self.tracer.watch_all(data)


def tracer_of(frame: FrameType) -> FrameTracer | None:
    """Return the tracer that follows `frame`, if one does."""
    owner = getattr(frame.f_trace, "__self__", None)
    return owner if isinstance(owner, FrameTracer) else None
