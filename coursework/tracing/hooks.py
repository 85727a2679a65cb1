"""The hooks for `sys.settrace`: one for a whole run, and one for each call in it."""

import ast
import dis
from collections import Counter
from collections.abc import Iterator
from types import FrameType
from typing import Any, NoReturn

from coursework.tracing import stops
from coursework.tracing.calls import (
    CALL,
    LINE,
    MAX_CACHE_HITS,
    RETURN,
    UNBOUND,
    YIELD,
    Call,
    Kind,
    Recording,
    Variables,
)
from coursework.tracing.effects import (
    Effects,
    Suspects,
    effects_by_line,
    is_finite_loop,
    is_idle,
    suspects_of,
)
from coursework.tracing.heap import SMALL_HEAP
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
from coursework.tracing.source import Hidden, Routine, Selection, is_definition, restore_cache
from coursework.tracing.stops import Stop

MAX_DETAILED_STEPS = 60_000  # no player has room for the lines of more
MIN_WORK = 5_000_000  # of the heap
WORK_PER_STEP = 10
WORK_TO_LOOK_UP = 30
SPARE_UNSEEN = 500_000  # a small budget of steps still leaves room for calls of libraries
FIRST_DOUBLING, LAST_DOUBLING = 4, 48  # a value that doubles is huge within these rounds
ROUNDS_PER_WEIGHING = 16 * TICKS_PER_READING  # for values that grow more slowly
ENDLESS_ROUNDS = 500

INLINE, COURSE, LIBRARY, HARMLESS, CACHE, IMPORT, EXIT = Hidden  # quicker than `Hidden.INLINE`
RESUME = dis.opmap["RESUME"]
RETURNS = {dis.opmap[name] for name in ("RETURN_VALUE", "RETURN_CONST") if name in dis.opmap}
YIELDS = {dis.opmap["YIELD_VALUE"], RESUME}  # Python 3.13 reports the instruction after it
NO_SUSPECTS: Suspects = {}
NO_VARIABLES: Variables = {}


class Tracer:
    """Follows one run, and ends it at a limit."""

    def __init__(self, function: object, limits: Limits, lines: bool) -> None:
        self.limits = limits
        self.lines = lines
        self.selection = Selection(function)
        self.recording = Recording(max(MIN_WORK, WORK_PER_STEP * limits.max_steps))
        self.calls, self.events = self.recording.calls, self.recording.events
        self.heap = self.recording.heap
        self.stack: list[CallTracer] = []
        self.owners: list[CallTracer] = []  # those on the stack whose variables others rebind
        self.globals: Variables = {}  # replaced at each change, so that calls can keep it
        self.library_calls: Counter[str] = Counter()
        self.steps = 0
        self.stop: Stop | None = None
        self.has_all_lines = True
        self.is_over = False
        self.is_interrupted = False
        self._real_globals: Variables = {}  # functions and classes too
        self.next_check = 0  # the count of steps at which to look at the limits again
        self._may_revive = True
        self._imports = 0  # those under way
        self._unseen = 0
        self._max_unseen = SPARE_UNSEEN + limits.max_steps
        self._slow_time = SlowTime()

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        """The function for `sys.settrace`."""
        role = self.selection.roles.get(id(frame.f_code)) or self.selection.new_role(frame)
        if role is INLINE:  # by far the commonest: each round of a generator expression
            if self.stack and (top := self.stack[-1]).suspects is not None:
                is_its_own = top.routine.starts.get(frame.f_code.co_firstlineno) == top.line
                top.suspects = top.suspects if is_its_own else None
            return self.on_hidden_event
        if role is CACHE:
            if len(self.recording.cache_hits) < MAX_CACHE_HITS:
                return self._cache_hook(frame)
            if self.steps % TICKS_PER_READING == 0:  # no more hits are wanted, and it is slow
                restore_cache(frame.f_locals["cached"])
            return None
        if not isinstance(role, Routine):
            return self._on_hidden_call(frame, role)
        if role.is_generator:
            suspended = frame.f_trace
            if (tracer := tracer_of(frame)) and tracer.run is self:
                tracer.resume(frame)
                return suspended
            if suspended is not None or frame.f_code.co_code[frame.f_lasti] != RESUME:
                self.suspect_all()
                return self.on_hidden_event  # left from an earlier run, or closed unstarted
        return CallTracer(self, role, frame).on_event

    def _on_hidden_call(self, frame: FrameType, role: Hidden) -> Any:
        if role is EXIT:
            self.end(stops.exited(), frame)
        if role is not HARMLESS:
            self.suspect_all()
        if role is IMPORT:
            self._imports += 1
            return self._on_import_event
        if self._imports:  # stopping half way could leave the module broken for good
            return None
        if role is COURSE and frame.f_back and self.selection.is_watched(frame.f_back):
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

    def _cache_hook(self, frame: FrameType) -> Any:
        """For a cache's stand-in: if that returns without calling the function, it was a hit."""
        frame.f_trace_lines = False
        first = len(self.calls)

        def on_event(frame: FrameType, event: str, result: Any) -> Any:
            if event == "return" and not self.is_over:
                local = frame.f_locals
                routine = self.selection.routine_behind(function := local["cached"].__wrapped__)
                for index in range(first, len(self.calls)):
                    if self.calls[index].routine is routine:
                        return None
                if frame.f_code.co_code[frame.f_lasti] in RETURNS and not routine.is_generator:
                    arguments = routine.bind(function, local["args"], local["kwargs"])
                    self._note_hit(routine, arguments, result)
            return on_event

        return on_event

    def _note_hit(self, routine: Routine, arguments: Variables, result: Any) -> None:
        parent, line = self.pause_caller()
        call = Call(self.recording, routine, self.see_all(arguments), self.globals, parent, line)
        call.is_cache_hit, call.returned, call.gave = True, True, self.heap.see(result)
        self.recording.cache_hits.append(call)
        self.events.append((Kind.HIT, call, 0, call.given, call.gave))

    def note_output(self, text: str) -> None:
        if self.stack:
            top = self.stack[-1]
            self.events.append((Kind.PRINT, top.call, top.line, None, text))

    # Keeping the heap and the variables up to date

    def suspect_all(self) -> None:
        """Code that is not followed is running, and it may change anything."""
        if self.stack:
            self.stack[-1].suspects = None

    def pause_caller(self) -> tuple[Call | None, int]:
        """Record what has happened before another call takes over. Gives who waits, and where."""
        if self.stack:
            caller = self.stack[-1]
            caller.pause()
            return caller.call, caller.line
        if self.heap.watched:
            self.heap.scan(self.roots)
        return None, 0

    def roots(self) -> Iterator[Any]:
        yield from self.globals.values()
        for waiting in self.stack:
            yield from waiting.arguments.values()
            yield from waiting.variables.values()

    def see_all(self, variables: Variables) -> Variables:
        if self.heap.is_spent:
            return self.heap.stand_ins(variables)
        self.heap.see_all(variables.values())
        return variables

    def read_globals(self, tracer: "CallTracer") -> None:
        namespace, known = tracer.frame.f_globals, self._real_globals
        for name in tracer.routine.global_names:
            value = namespace.get(name, UNBOUND)
            if value is not known.get(name, UNBOUND) and not self.heap.is_spent:
                known[name] = value
                is_data = value is not UNBOUND and not is_definition(value)
                if is_data or name in self.globals:
                    self.globals = {key: item for key, item in self.globals.items() if key != name}
                    self.globals |= {name: self.heap.see(value)} if is_data else {}
                    self.recording.add_aside((Kind.GLOBALS, tracer.call, 0, self.globals, None))

    def revive_heap(self) -> None:
        """However much a run has given up on the way, its end is recorded."""
        if self.heap.is_spent and self._may_revive:
            self._may_revive = False
            self.heap.revive(self.roots())

    # Limits

    def check_limits(self, frame: FrameType) -> None:
        """Due before a step, once `steps` has reached `next_check`."""
        if self.steps >= self.limits.max_steps:
            self.end(self._out_of_steps(), frame)
        self.next_check = min(self.steps + TICKS_PER_READING, self.limits.max_steps)
        if self.steps:
            self._check_time(frame)

    def count_unseen(self, frame: FrameType) -> None:
        """Work that is not a step has a budget too, or an endless comprehension would hang."""
        self._unseen += 1
        if self.stack:
            self.stack[-1].call.unseen += 1
        if self._unseen > self._max_unseen:
            self.end(self._long_loop() or self._endless_line() or self._out_of_steps(), frame)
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
        if self._slow_time.reading(self.heap.work) > self.limits.max_slow_seconds:
            self.end(stops.too_slow(), frame)

    def check_sizes(self, variables: Variables, frame: FrameType) -> None:
        if name := huge_variable(variables):
            self.end(stops.huge_value(name), frame)

    def _out_of_steps(self) -> Stop:
        return self._long_loop() or stops.too_many_steps(self.steps, len(self.calls))

    def _endless_line(self) -> Stop | None:
        if not self.stack:
            return stops.endless_line(None, 0)
        top = max(self.stack, key=lambda waiting: waiting.call.unseen)
        is_to_blame = top.call.unseen > self._unseen // 2
        return stops.endless_line(top.call, top.line) if is_to_blame else None

    def _long_loop(self) -> Stop | None:
        """Blame a loop that has gone round and round for most of the run, if it need not end."""
        enough = min(ENDLESS_ROUNDS, max(self.steps // 20, 20))
        loops = [
            (rounds, top, line)
            for top in self.stack
            for line, (rounds, since) in top.rounds.items()
            if since <= self.steps // 2 and top.routine.is_in_loop(top.line, line)
        ]
        loops.sort(key=lambda loop: -loop[0])
        for rounds, top, line in loops:
            if rounds >= enough and not is_finite_loop(top.routine.statements.get(line), top.frame):
                return stops.endless_loop(top.call, line, rounds)
        if loops and loops[0][1].call.steps > self.steps // 2:
            rounds, top, line = loops[0]
            return stops.too_many_rounds(top.call, line, rounds, self.steps)
        return None

    def end(self, stop: Stop, frame: FrameType) -> NoReturn:
        """End the run from within a trace function."""
        self.freeze(stop, frame).raise_in(frame)

    def freeze(self, stop: Stop, frame: FrameType) -> Unwinder:
        """Record nothing more, and see to it that the frames come to an end."""
        self.stop, self.is_over = stop, True
        if self.stack:
            stop.call = stop.call or self.stack[-1].call
            self.revive_heap()
            self.stack[-1].note_last_state()
        unwinder = Unwinder(stop, self.selection.is_watched)
        unwinder.take_over(frame)
        return unwinder


class CallTracer:
    """Follows one call. Its frame keeps it, also while a generator is suspended.

    The two longest methods run at every step, where each further call would be felt.
    """

    __slots__ = (
        "arguments",
        "call",
        "effects",
        "effects_by_line",
        "error",
        "error_at",
        "frame",
        "is_behind",
        "is_detailed",
        "line",
        "rounds",
        "routine",
        "run",
        "suspects",
        "variables",
    )

    def __init__(self, run: Tracer, routine: Routine, frame: FrameType) -> None:  # noqa: C901
        self.run = run
        self.routine = routine
        self.frame = frame
        self.line = 0  # where the running statement starts
        self.rounds: dict[int, tuple[int, int]] = {}  # of the loop on each line, and since when
        self.error: BaseException | None = None
        self.error_at = -1
        self.is_detailed = run.lines and run.has_all_lines  # whether its locals are recorded
        self.effects: Effects | None = None  # of the running statement
        self.suspects: Suspects | None = NO_SUSPECTS  # what that may change; None for anything
        self.effects_by_line = effects_by_line(routine)
        self.is_behind = False  # earlier statements may have made changes that are not recorded
        if routine.silent_jumps:
            frame.f_trace_opcodes = True
        self.variables = local = frame.f_locals.copy()  # as last recorded
        arguments: Variables = {}
        self.arguments = arguments
        for name in routine.parameters:
            if name in local:
                arguments[name] = local[name]
        is_plain = ATOMS.issuperset(map(type, arguments.values()))
        if (depth := len(run.stack)) >= FIRST_DOUBLING and (huge := huge_variable(arguments)):
            run.end(stops.huge_value(huge), frame)
        if depth >= run.limits.max_depth:
            run.end(stops.runaway_recursion([waiting.call for waiting in run.stack]), frame)
        if run.steps >= run.next_check:
            run.check_limits(frame)
        run.steps += 1
        parent, line = run.pause_caller()
        seen = arguments if is_plain else run.see_all(arguments)
        self.call: Call = Call(run.recording, routine, seen, run.globals, parent, line)
        call = self.call
        if not run.heap.is_spent:
            run.read_globals(self)
        if routine.free_names:
            seen = run.see_all(local.copy())
        call.outer = call.outer_at_end = self._outer(seen) if routine.free_names else run.globals
        call.start = call.end = len(run.events)
        run.calls.append(call)
        if parent:
            parent.children.append(call)
        if routine.hides_changes:
            run.heap.is_unpredictable = True
        run.stack.append(self)
        if routine.shared_names and self.is_detailed:
            run.owners.append(self)
        run.events.append((CALL, call, 0, seen, None))

    def _outer(self, variables: Variables) -> Variables:
        named = (name for name in self.routine.free_names if name in variables)
        closure = {name: variables[name] for name in named if not is_definition(variables[name])}
        return self.run.globals | closure

    def _pop(self) -> None:
        run = self.run
        run.stack.pop()
        if run.owners and run.owners[-1] is self:
            run.owners.pop()
        if run.stack and (caller := run.stack[-1]).suspects is not None and caller.effects:
            more = caller.find_suspects(caller.effects)  # this call may have rebound its names
            if more is not NO_SUSPECTS:
                caller.suspects = None if more is None else caller.suspects | more

    def resume(self, frame: FrameType) -> None:
        run = self.run
        if run.steps >= run.next_check:
            run.check_limits(frame)
        run.steps += 1
        run.pause_caller()
        run.stack.append(self)
        if self.routine.shared_names and self.is_detailed:
            run.owners.append(self)
        if not run.heap.is_spent:  # nothing has watched its objects meanwhile
            run.see_all(self.arguments), run.see_all(self.variables)
        self.suspects = None if self.effects or not self.is_detailed else NO_SUSPECTS
        run.read_globals(self)
        changes = self._changes(self.is_detailed)
        run.events.append((Kind.RESUME, self.call, self.line, changes, None))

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
        previous, line = self.line, frame.f_lineno
        line = self.routine.starts.get(line, line)
        if line == previous and line not in self.routine.one_line_loops:
            run.count_unseen(frame)
            return frame.f_trace
        if run.steps >= run.next_check:
            run.check_limits(frame)
        run.steps += 1
        self.call.steps += 1
        self.line = line
        if line <= previous:
            self._on_backward_jump(frame)
        elif line in self.rounds:
            del self.rounds[line]  # the loop starts afresh
        heap = run.heap
        if self.is_detailed and run.has_all_lines:
            if heap.watched:
                self._update_heap()
            run.events.append((LINE, self.call, line, self._changes(True), None))
            run.has_all_lines = run.steps < MAX_DETAILED_STEPS and not heap.is_spent
        elif heap.scan_work > SMALL_HEAP:
            self._update_heap()
        elif self.suspects is not NO_SUSPECTS:
            self.is_behind = True  # no event looks until the next call or return
        effects = self.effects = self.effects_by_line[line]
        if effects is None:
            self.suspects = NO_SUSPECTS
        else:
            self.suspects = self.find_suspects(effects) if heap.watched else None
        return frame.f_trace

    def find_suspects(self, effects: Effects) -> Suspects | None:
        if is_idle(effects, self.frame):
            return NO_SUSPECTS
        heap = self.run.heap
        if heap.scan_work <= SMALL_HEAP or heap.is_unpredictable:
            return None
        heap.work += WORK_TO_LOOK_UP
        return suspects_of(effects, self.frame)

    def _update_heap(self) -> None:
        heap = self.run.heap
        if self.suspects is None or self.is_behind or heap.is_unpredictable:
            self.is_behind = False
            heap.scan(self.run.roots)
            return
        if self.suspects:
            for (_, place), value in self.suspects.items():
                heap.refresh(value, place)
        if heap.defaultdicts:
            heap.refresh_defaultdicts()

    def pause(self) -> None:
        """The running statement makes a call."""
        run = self.run
        if run.heap.watched:
            self._update_heap()
        if run.globals and (self.routine.rebinds_globals or self.suspects is not NO_SUSPECTS):
            run.read_globals(self)
        if self.is_detailed and self.effects and self.effects.bound_early:
            self._reread(self.effects.bound_early)
        if run.owners and self.routine.free_names:
            self._reread_owners()

    def _reread_owners(self) -> None:
        """This call may have rebound a variable of one that is waiting."""
        for owner in self.run.owners:
            if owner is not self:
                owner._reread(owner.routine.shared_names)

    def note_last_state(self) -> None:
        """The run is stopped, within a statement."""
        self.suspects = None
        self.pause()
        names = {*self.variables, *self.frame.f_locals} - self.routine.comprehension_names
        self._reread(names, always=True)

    def _reread(self, names: set[str], always: bool = False) -> None:
        local = self.frame.f_locals
        changes = self._rebind({name: local.get(name, UNBOUND) for name in sorted(names)})
        if changes or always:
            self.run.recording.add_aside((Kind.LOCALS, self.call, self.line, changes, None))

    def _changes(self, of_all: bool) -> Variables | None:
        """Record the outer variables, and give those of its own that have been rebound."""
        run, routine = self.run, self.routine
        if routine.rebinds_globals or (of_all and self.suspects is not NO_SUSPECTS):
            run.read_globals(self)
        if routine.free_names:
            self._reread_owners()
        elif not of_all:
            return None
        local = self.frame.f_locals
        if not of_all:
            return self._rebind({n: local.get(n, UNBOUND) for n in routine.free_names})
        changes = self._rebind(local)
        if len(self.variables) > len(local):
            changes |= self._rebind({name: UNBOUND for name in self.variables if name not in local})
        return changes

    def _rebind(self, present: Variables) -> Variables:
        known, changes = self.variables, {}
        for name, value in present.items():
            if known.get(name, UNBOUND) is not value:
                if value is UNBOUND:
                    del known[name]
                else:
                    known[name] = value
                changes[name] = value if type(value) in ATOMS else self.run.heap.see(value)
        return changes

    def _on_backward_jump(self, frame: FrameType) -> None:
        if type(self.routine.statements.get(self.line)) is ast.With:
            return
        self.call.loops += 1
        rounds, since = self.rounds.get(self.line) or (0, self.run.steps)
        self.rounds[self.line] = (rounds := rounds + 1), since
        if FIRST_DOUBLING <= rounds < LAST_DOUBLING:
            self.run.check_sizes(frame.f_locals, frame)
        elif rounds % ROUNDS_PER_WEIGHING == 0:
            named = {name: frame.f_globals.get(name) for name in self.routine.global_names}
            self.run.check_sizes({**named, **frame.f_locals}, frame)

    def _on_exception(self, frame: FrameType, error: BaseException) -> Any:
        run = self.run
        if isinstance(error, GeneratorExit) and run.events[-1][:2] == (Kind.RESUME, self.call):
            # Clearing away an unfinished generator is no step: only some versions report it.
            run.steps -= 1
            run.events.pop()
            self._pop()
            run.suspect_all()
            del self.frame
            return run.on_hidden_event
        self.error, self.error_at = error, frame.f_lasti
        if run.lines and not isinstance(error, StopIteration):  # as each generator ends
            run.events.append((Kind.ERROR, self.call, self.line, None, error))
        return frame.f_trace

    def _on_leave(self, frame: FrameType, value: Any) -> None:
        run, call, heap = self.run, self.call, self.run.heap
        if run.steps >= run.next_check:
            run.check_limits(frame)
        if type(value) in SIZED and len(value) > MAX_ITEMS and len(run.stack) > 1:
            run.end(stops.huge_value("the result"), frame)  # it may double at every return
        run.steps += 1
        instruction = frame.f_code.co_code[frame.f_lasti]
        is_yield = instruction in YIELDS and frame.f_lasti != self.error_at
        is_end = len(run.stack) == 1 and not is_yield
        if is_end:
            run.revive_heap()
            run.read_globals(self)
        if heap.watched:
            self._update_heap()
        of_all, routine = self.is_detailed or is_end, self.routine
        has_news = of_all or routine.rebinds_globals or routine.free_names
        changes = self._changes(of_all) if has_news else None
        value = value if type(value) in ATOMS else heap.see(value)
        call.last_line, self.error_at = self.line, -1
        if is_yield:
            kind = YIELD
            call.yield_times.append(len(run.events))
        elif instruction in RETURNS:
            kind, call.returned, call.gave = RETURN, True, value
        else:
            kind, call.error, value = Kind.RAISE, self.error, self.error
        if not is_yield:
            self._note_end()
        run.events.append((kind, call, self.line, changes, value))
        self._pop()

    def _note_end(self) -> None:
        run, call = self.run, self.call
        call.end = len(run.events)
        call.outer_at_end = self._outer(self.variables) if self.routine.free_names else run.globals
        if run.heap.spent_at is not None:
            call.outer = call.outer_at_end = NO_VARIABLES  # they are no longer followed
            call.arguments_at_end = None if run.heap.is_spent else self.arguments
        del self.frame  # which holds this tracer: without a circle, its locals are freed at once


def tracer_of(frame: FrameType) -> CallTracer | None:
    """The tracer that follows this frame, if one does."""
    owner = getattr(frame.f_trace, "__self__", None)
    return owner if isinstance(owner, CallTracer) else None
