"""The tracers: one for a whole run, and one for each call in it, which is its frame's hook.

They work at every step, where each further call would be felt, so some of them are long.
"""

import ast
from collections import Counter
from collections.abc import Collection, Iterator
from types import FrameType
from typing import Any, NoReturn

from coursework.tracing import stops
from coursework.tracing.calls import (
    CALL,
    LINE,
    RAISE,
    RESUME,
    RETURN,
    UNBOUND,
    YIELD,
    Call,
    Kind,
    Recording,
    Variables,
    is_data,
)
from coursework.tracing.effects import (
    Effects,
    Suspects,
    effects_by_line,
    hides_changes,
    is_harmless,
    suspects_of,
)
from coursework.tracing.heap import SMALL_HEAP, unknown
from coursework.tracing.layouts import ATOMS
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
from coursework.tracing.source import Routine
from coursework.tracing.stops import Stop

MAX_DETAILED_STEPS = 60_000  # no player has room for the lines of more
MIN_WORK = 5_000_000  # of the heap
WORK_PER_STEP = 10
WORK_TO_LOOK_UP = 30
SPARE_UNSEEN = 500_000  # a small budget of steps still leaves room for calls of libraries
FIRST_DOUBLING, LAST_DOUBLING = 4, 48  # a value that doubles is huge within these rounds
ROUNDS_PER_WEIGHING = 16 * TICKS_PER_READING  # for values that grow more slowly

NO_SUSPECTS: Suspects = {}
NO_STATEMENT = Effects(0)


class Tracer:
    """Follows one run, and ends it at a limit."""

    def __init__(self, limits: Limits, lines: bool) -> None:
        self.limits = limits
        self.lines = lines
        self.keeps_lines = lines  # until the run grows too long
        self.watched_codes: set[int] = set()  # the ids of those that are shown
        self.recording = Recording(max(MIN_WORK, WORK_PER_STEP * limits.max_steps))
        self.calls, self.events = self.recording.calls, self.recording.events
        self.heap = self.recording.heap
        self.stack: list[CallTracer] = []
        self.owners: list[CallTracer] = []  # those on the stack whose variables others rebind
        self.globals: Variables = {}  # replaced at each change, so that calls can keep it
        self.library_calls: Counter[str] = Counter()
        self.steps = 0
        self.next_check = 0  # the count of steps at which to look at the limits again
        self.stop: Stop | None = None
        self.is_over = False
        self.is_interrupted = False
        self._tables: dict[Routine, dict[int, Effects]] = {}
        self._real_globals: Variables = {}  # functions and classes too
        self._unseen = 0
        self._max_unseen = SPARE_UNSEEN + limits.max_steps
        self._slow_time = SlowTime()

    def is_watched(self, frame: FrameType) -> bool:
        """Whether the frame was met during this run, and is shown or part of one that is."""
        return id(frame.f_code) in self.watched_codes

    def on_hidden_event(self, frame: FrameType, event: str, arg: Any) -> Any:
        """Work that is not a step has a budget too, or an endless comprehension would hang."""
        if event == "line" and not self.is_over:
            self._unseen += 1
            if self.stack:
                self.stack[-1].call.unseen += 1
            if self._unseen % TICKS_PER_READING == 0:
                self._check_unseen(frame)
        return frame.f_trace

    def note_hit(self, routine: Routine, arguments: Variables, result: Any) -> None:
        parent, line = self.pause_caller()
        given = self.heap.see_all(arguments)
        call = Call(self.recording, routine, given, self.globals, parent, line)
        call.is_cache_hit, call.returned, call.gave = True, True, self.heap.see(result)
        self.recording.cache_hits.append(call)
        self.events.append((Kind.HIT, call, 0, given, call.gave))

    def note_output(self, text: str) -> None:
        if self.stack:
            top = self.stack[-1]
            self.events.append((Kind.PRINT, top.call, top.effects.line, None, text))

    # Keeping the heap and the variables up to date

    def table_of(self, routine: Routine, frame: FrameType) -> dict[int, Effects]:
        """The effects of its lines, given what its global names stand for in this run."""
        if (table := self._tables.get(routine)) is None:
            outer, built_in = frame.f_globals, frame.f_builtins
            named = {name: outer.get(name, built_in.get(name)) for name in routine.global_names}
            harmless = frozenset(name for name, value in named.items() if is_harmless(value))
            table = self._tables[routine] = effects_by_line(routine, harmless)
            if hides_changes(routine):
                self.heap.distrust()
        return table

    def suspect_all(self) -> None:
        """Code that is not followed is running, and it may change anything."""
        if self.stack:
            self.stack[-1].suspects = None

    def pause_caller(self) -> tuple[Call | None, int]:
        """Record what has happened before another call takes over. Gives who waits, and where."""
        if not self.stack:
            self.heap.scan(self.roots)
            return None, 0
        caller = self.stack[-1]
        effects, routine = caller.effects, caller.routine
        is_due = caller.suspects is None or (caller.suspects and not effects.is_late)
        if is_due or caller.is_behind or self.heap.is_restless:
            caller.update_heap()
        if routine.rebinds_globals or (caller.suspects is None and self.globals):
            self.read_globals(caller)
        if effects.bound_early and caller.is_detailed:
            caller.reread(effects.bound_early)
        if self.owners and routine.free_names:
            self.reread_owners()
        return caller.call, effects.line

    def roots(self) -> Iterator[Any]:
        yield from self.globals.values()
        for waiting in self.stack:
            yield from waiting.arguments.values()
            yield from waiting.variables.values()

    def read_globals(self, tracer: "CallTracer") -> None:
        namespace, known = tracer.frame.f_globals, self._real_globals
        for name in tracer.routine.global_names:
            value = namespace.get(name, UNBOUND)
            if value is not known.get(name, UNBOUND) and not self.heap.is_spent:
                if name in known and callable(value) and not is_harmless(value):
                    self.heap.distrust()  # calls by this name may have been ruled out
                known[name] = value
                if is_data(value) or name in self.globals:
                    self.globals = self.globals.copy()
                    self.globals.pop(name, None)
                    if is_data(value):
                        self.globals[name] = self.heap.see(value)
                    self.recording.globals.append(self.globals)
                    self.events.append((Kind.GLOBALS, tracer.call, 0, self.globals, None))

    def reread_owners(self) -> None:
        """The running call may have rebound a variable of one that is waiting."""
        for owner in self.owners:
            if owner is not self.stack[-1]:
                owner.reread(owner.routine.shared_names)

    # Limits

    def check_limits(self, frame: FrameType) -> None:
        """Due before a step, once `steps` has reached `next_check`."""
        if self.steps >= self.limits.max_steps:
            self.end(stops.out_of_steps(self.stack, self.steps, self.calls), frame)
        self.next_check = min(self.steps + TICKS_PER_READING, self.limits.max_steps)
        if self.steps > MAX_DETAILED_STEPS or self.heap.is_spent:
            self.keeps_lines = False
        if self.steps:
            self._check_time(frame)

    def _check_unseen(self, frame: FrameType) -> None:
        if self._unseen > self._max_unseen:
            self.end(stops.out_of_steps(self.stack, self.steps, self.calls, self._unseen), frame)
        self._check_time(frame)
        if is_near_recursion_limit():
            self.end(stops.stop("runaway-recursion"), frame)
        if self._unseen % ROUNDS_PER_WEIGHING == 0:
            caller = frame.f_back  # a generator expression may be feeding the list it runs over
            if caller and self.is_watched(caller):
                self.check_sizes(caller.f_locals, frame)

    def _check_time(self, frame: FrameType) -> None:
        if self.is_interrupted:
            self.end(stops.stop("interrupt"), frame)
        if self._slow_time.reading(self.heap.work) > self.limits.max_slow_seconds:
            self.end(stops.stop("too-slow"), frame)

    def check_sizes(self, variables: Variables, frame: FrameType) -> None:
        if name := huge_variable(variables):
            self.end(stops.stop("huge-value", name), frame)

    def end(self, stop: Stop, frame: FrameType) -> NoReturn:
        """End the run from within a trace function."""
        self.freeze(stop, frame).raise_in(frame)

    def freeze(self, stop: Stop, frame: FrameType) -> Unwinder:
        """Record the state, within a statement, and see to it that the frames come to an end."""
        self.stop, self.is_over = stop, True
        if self.stack:
            top = self.stack[-1]
            stop.call = stop.call or top.call
            self.heap.revive(self.roots)
            self.suspect_all()
            self.pause_caller()
            names = sorted({*top.routine.variable_names} - top.routine.comprehension_names)
            self.events.append((Kind.LOCALS, top.call, top.effects.line, top.rebind(names), None))
        unwinder = Unwinder(stop, self.is_watched)
        unwinder.take_over(frame)
        return unwinder


class CallTracer:
    """Follows one call. Its frame keeps it, also while a generator is suspended."""

    __slots__ = (
        "arguments", "call", "effects", "error", "frame", "is_behind", "is_detailed",
        "rounds", "routine", "run", "suspects", "table", "variables",
    )  # fmt: skip

    def __init__(self, run: Tracer, routine: Routine, frame: FrameType) -> None:
        self.run = run
        self.routine = routine
        self.frame = frame
        self.rounds: dict[int, tuple[int, int]] = {}  # of the loop on each line, and since when
        self.error: tuple[BaseException | None, int] = None, -1  # the latest, and its instruction
        self.effects = NO_STATEMENT  # of the running statement
        self.suspects: Suspects | None = NO_SUSPECTS  # what that may change; None for anything
        self.is_behind = False  # earlier statements may have made changes that are not recorded
        self.variables: Variables = frame.f_locals.copy()  # as last recorded
        if routine.has_only_parameters:
            self.arguments = arguments = self.variables  # until one is rebound
        else:
            self.arguments = arguments = {n: self.variables[n] for n in routine.parameters}
        stack = run.stack
        if (depth := len(stack)) >= FIRST_DOUBLING and (huge := huge_variable(arguments)):
            run.end(stops.stop("huge-value", huge), frame)
        if depth >= run.limits.max_depth:
            run.end(stops.runaway_recursion([waiting.call for waiting in stack]), frame)
        if run.steps >= run.next_check:
            run.check_limits(frame)
        run.steps += 1
        self.is_detailed = run.keeps_lines  # whether its locals are recorded
        parent, line = run.pause_caller()
        seen = run.heap.see_all(arguments)
        call = Call(run.recording, routine, seen, run.globals, parent, line)
        self.call: Call = call
        if parent is None or parent.routine is not routine:
            self.table: dict[int, Effects] = run.table_of(routine, frame)
            run.read_globals(self)
            call.outer = call.outer_at_end = run.globals
            call.start = call.end = len(run.events)
        else:
            self.table = stack[-1].table
        if routine.free_names:
            seen = run.heap.see_all(self.variables.copy())
            call.outer = call.outer_at_end = self._outer(seen)
        if routine.silent_jumps:
            frame.f_trace_opcodes = True
        if routine.shared_names and self.is_detailed:
            run.owners.append(self)
        if parent is not None:
            parent.children.append(call)
        run.calls.append(call)
        stack.append(self)
        run.events.append((CALL, call, 0, seen, None))

    def _outer(self, variables: Variables) -> Variables:
        outer = self.run.globals.copy()
        for name in self.routine.free_names:
            if is_data(value := variables.get(name, UNBOUND)):
                outer[name] = value
        return outer

    def resume(self) -> None:
        run = self.run
        if run.steps >= run.next_check:
            run.check_limits(self.frame)
        run.steps += 1
        run.pause_caller()
        run.stack.append(self)
        if self.routine.shared_names and self.is_detailed:
            run.owners.append(self)
        if not run.heap.is_spent:  # nothing has watched its objects meanwhile
            run.heap.see_all(self.arguments)
            run.heap.see_all(self.variables)
        self.suspects = None if self.effects.may_change else NO_SUSPECTS
        run.read_globals(self)
        run.events.append((RESUME, self.call, self.effects.line, self._changes(), None))

    def on_event(self, frame: FrameType, event: str, arg: Any) -> Any:  # noqa: C901
        """The frame's trace function. Most events start a statement, so that is done here."""
        run = self.run
        if run.is_over:
            return None
        if event != "line":
            if event == "return":
                return self._on_leave(frame, arg)
            if event == "exception":
                return self._on_exception(frame, arg[1])
            if frame.f_lasti not in self.routine.silent_jumps:
                return frame.f_trace
        previous, effects = self.effects, self.table[frame.f_lineno]
        line = effects.line
        if effects is previous and line not in self.routine.one_line_loops:
            return run.on_hidden_event(frame, "line", None)
        if run.steps >= run.next_check:
            run.check_limits(frame)
        run.steps += 1
        self.call.steps += 1
        if line <= previous.line:
            self._on_backward_jump(frame, line)
        elif line in self.rounds:
            del self.rounds[line]  # the loop starts afresh
        if self.suspects is not NO_SUSPECTS or run.heap.is_restless:
            if run.keeps_lines or run.heap.scan_work > SMALL_HEAP:
                self.update_heap()
            else:
                self.is_behind = True  # no event looks until the next call or return
        if run.keeps_lines:
            has_news = previous.binds or self.suspects is None or self.routine.rebinds_globals
            changes = self._changes() if has_news else None
            run.events.append((LINE, self.call, line, changes, None))
        self.effects = effects
        self.suspects = self._find_suspects() if effects.may_change else NO_SUSPECTS
        return frame.f_trace

    def _find_suspects(self) -> Suspects | None:
        effects, heap = self.effects, self.run.heap
        if effects.owner:
            is_recorded = effects.is_steady and self.run.keeps_lines
            local = self.variables if is_recorded else self.frame.f_locals  # which is slow
            if (value := local.get(effects.owner, UNBOUND)) is not UNBOUND:
                return NO_SUSPECTS if type(value) in ATOMS else {(id(value), None): value}
        if heap.scan_work <= SMALL_HEAP or heap.is_unpredictable:
            return None
        heap.work += WORK_TO_LOOK_UP
        return suspects_of(effects, self.frame)

    def update_heap(self) -> None:
        heap = self.run.heap
        if self.suspects is None or self.is_behind or heap.is_unpredictable:
            self.is_behind = False
            if heap.watched:
                heap.scan(self.run.roots)
            return
        for key in self.suspects:
            heap.refresh(self.suspects[key], key[1])
        if heap.defaultdicts:
            heap.refresh_defaultdicts()

    def _changes(self) -> Variables | None:
        """Record the outer variables, and give those of its own that have been rebound."""
        run, routine = self.run, self.routine
        if routine.rebinds_globals or (self.suspects is None and self.is_detailed):
            run.read_globals(self)
        if run.owners and routine.free_names:
            run.reread_owners()
        if run.keeps_lines:
            return self.rebind(self.effects.binds)
        return self.rebind(routine.variable_names if self.is_detailed else routine.free_names)

    def reread(self, names: tuple[str, ...]) -> None:
        """Record what has become of these variables, in the middle of a statement."""
        if changes := self.rebind(names):
            self.run.events.append((Kind.LOCALS, self.call, self.effects.line, changes, None))

    def rebind(self, names: Collection[str]) -> Variables:
        known, changes = self.variables, {}
        local = self.frame.f_locals if names else known
        for name in names:
            if (value := local.get(name, UNBOUND)) is not known.get(name, UNBOUND):
                if known is self.arguments:
                    known = self.variables = known.copy()
                known[name] = value
                changes[name] = value if type(value) in ATOMS else self.run.heap.see(value)
        return changes

    def _on_backward_jump(self, frame: FrameType, line: int) -> None:
        if type(self.routine.statements.get(line)) is ast.With:
            return
        self.call.loops += 1
        rounds, since = self.rounds.get(line) or (0, self.run.steps)
        self.rounds[line] = (rounds := rounds + 1), since
        if FIRST_DOUBLING <= rounds < LAST_DOUBLING:
            self.run.check_sizes(frame.f_locals, frame)
        elif rounds % ROUNDS_PER_WEIGHING == 0:
            named = {name: frame.f_globals.get(name) for name in self.routine.global_names}
            self.run.check_sizes({**named, **frame.f_locals}, frame)

    def _on_exception(self, frame: FrameType, error: BaseException) -> Any:
        run = self.run
        if isinstance(error, GeneratorExit) and run.events[-1][:2] == (RESUME, self.call):
            # Clearing away an unfinished generator is no step: only some versions report it.
            run.steps -= 1
            run.events.pop()
            self._pop()
            run.suspect_all()
            del self.frame
            return run.on_hidden_event
        self.error = error, frame.f_lasti
        if run.lines and not isinstance(error, StopIteration):  # as each generator ends
            run.events.append((Kind.ERROR, self.call, self.effects.line, None, error))
        return frame.f_trace

    def _on_leave(self, frame: FrameType, value: Any) -> None:
        run, call, routine, heap = self.run, self.call, self.routine, self.run.heap
        if run.steps >= run.next_check:
            run.check_limits(frame)
        if type(value) in SIZED and len(value) > MAX_ITEMS and len(run.stack) > 1:
            run.end(stops.stop("huge-value", "the result"), frame)  # it may double at every return
        run.steps += 1
        instruction = frame.f_lasti
        is_yield = instruction in routine.yields and instruction != self.error[1]
        if len(run.stack) == 1 and not is_yield:  # however much was given up, the end is recorded
            heap.revive(run.roots)
            run.read_globals(self)
            self.is_detailed = True
        if self.suspects is not NO_SUSPECTS or self.is_behind or heap.is_restless:
            self.update_heap()
        if run.keeps_lines:
            has_news = self.effects.binds or self.suspects is None
        else:
            has_news = routine.free_names or self.is_detailed
        changes = self._changes() if has_news or routine.rebinds_globals else None
        value = value if type(value) in ATOMS else heap.see(value)
        call.last_line = line = self.effects.line
        if is_yield:
            call.yield_times.append(len(run.events))
            run.events.append((YIELD, call, line, changes, value))
            self.error = None, -1
            return self._pop()
        call.end = len(run.events)
        call.outer_at_end = self._outer(self.variables) if routine.free_names else run.globals
        if heap.spent_at is not None:
            call.outer = call.outer_at_end = {}  # they are no longer followed
            call.given_at_end = unknown(call.given) if heap.is_spent else self.arguments
        if instruction in routine.returns:
            call.returned, call.gave = True, value
            run.events.append((RETURN, call, line, changes, value))
        else:
            call.error = self.error[0]
            run.events.append((RAISE, call, line, changes, call.error))
        del self.frame  # which holds this tracer: without a circle, its locals are freed at once
        return self._pop()

    def _pop(self) -> None:
        run = self.run
        run.stack.pop()
        if run.owners and run.owners[-1] is self:
            run.owners.pop()
        if run.stack and not (caller := run.stack[-1]).effects.is_steady:
            caller.suspect_more()

    def suspect_more(self) -> None:
        """A call that has just ended may have rebound the names in the running statement."""
        if self.suspects is not None and (more := self._find_suspects()) is not NO_SUSPECTS:
            self.suspects = None if more is None else self.suspects | more


def tracer_of(frame: FrameType) -> CallTracer | None:
    """The tracer that follows this frame, if one does."""
    owner = getattr(frame.f_trace, "__self__", None)
    return owner if isinstance(owner, CallTracer) else None
