"""From a recording's events to the player's steps, within the player's size."""

from collections.abc import Iterable
from typing import Any

from coursework.pictures import Picture, View, view_of
from coursework.player import NOTHING, Action, FramesWriter, Sentence, Source
from coursework.support import clipped, with_progress
from coursework.tracing import narration
from coursework.tracing.calls import (
    CALL,
    LINE,
    RAISE,
    RESUME,
    RETURN,
    YIELD,
    Call,
    Kind,
    Recording,
    Variables,
)
from coursework.tracing.layouts import ATOMS
from coursework.tracing.narration import RunningStatement
from coursework.tracing.replica import Replica
from coursework.tracing.reprs import describe_error
from coursework.tracing.source import Routine
from coursework.tracing.stack import FRESH_FRAMES, Changes, FrameCard, StackWriter
from coursework.tracing.states import ENTERING, LEAVING, Frame, State
from coursework.tracing.stops import Stop
from coursework.tracing.views import Painter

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

ACTIONS = {Kind.YIELD: Action.YIELD, Kind.RAISE: Action.RAISE}  # any other way out is a return
LINE_STEP, CALL_STEP, RETURN_STEP = Action.LINE, Action.CALL, Action.RETURN  # quick to look up
EVENTS_PER_TICK = 100  # of the progress bar
MAX_PRINTED = 4_000  # in one step
MAX_COMPARED = 200  # items, to tell that a call is a repeat
EMPTY_STACK = 1  # the value of a last step that the player has skipped to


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
        # Below this size there is room for anything, and no need to ask.
        room = min(SIZE_FOR_LINES - SIZE_OF_A_CALL * calls, SIZE_FOR_ALL)
        self.safe_size = -1 if self._stop else room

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
            to_come = 0 if self._stop else self._calls - len(self._writer.frames.calls)
            reserve = SIZE_OF_A_CALL * to_come if len(self._steps) > SURE_STEPS else 0
            if self._writer.size + reserve > SIZE_FOR_LINES:
                self.lines_end = len(self._steps)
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


class Scope:
    """One call on show."""

    __slots__ = (
        "call",
        "card",
        "cells",
        "frame",
        "has_outer",
        "is_open",
        "outer",
        "statement",
        "view",
    )

    def __init__(self, frame: Frame, card: FrameCard, has_outer: bool) -> None:
        self.call = frame.call
        self.frame = frame
        self.card = card
        self.has_outer = has_outer
        self.outer: FrameCard | None = None  # the outer variables that its statements may change
        self.is_open = True  # whether it is on the stack
        self.statement: RunningStatement | None = None
        self.view: View | None = None
        self.cells: tuple[str, ...] = ()  # the closure variables that a frame on show owns


class FramesBuilder:
    """Shows each statement together with its effect, which only the next event reveals."""

    def __init__(
        self, recording: Recording, writer: FramesWriter, budget: SizeBudget, view: View | None
    ) -> None:
        self.painter = Painter()
        self._recording = recording
        self._writer = writer
        self._budget = budget
        self._view = view
        self._state = State(recording)
        self._values = StackWriter(recording, self._state, writer)
        self._globals_card = FrameCard(NOTHING, {})
        self._stack: list[Scope] = []
        self._scopes: dict[Call, Scope] = {}  # the calls on show that have not ended
        self._numbers: dict[Call | None, int] = {None: NOTHING}
        self._sources: dict[Routine, tuple[int, View | None]] = {}
        self._first_calls: dict[tuple[object, ...], Call] = {}  # by function and arguments
        self._sentences: dict[tuple[object, ...], Sentence] = {}
        self._stale: dict[Scope, None] = {}  # those to bring up to date in the next step
        self._skipped = 0  # how many calls that are left out are running
        self._is_over = False  # nothing more is shown, but for the last step
        # A generator's frame may outlive the call that runs it, so then every event must be read.
        has_generators = any(routine.is_generator for routine in recording.counts)
        self._last_passable = 0 if has_generators else len(recording.events) - 1
        self._printed = ""
        self._caught_up = -1  # the time that the objects have been brought to

    def add_all(self, last_sentence: Sentence) -> None:
        count, time = len(self._recording.events), 0
        ticks = range(EVENTS_PER_TICK, count + EVENTS_PER_TICK, EVENTS_PER_TICK)
        for tick in with_progress(ticks, len(ticks), "Drawing the steps"):
            time = self._add_events(time, min(tick, count))
        self._add_end(last_sentence, self._is_over or self._skipped > 0)

    def _add_events(self, time: int, stop: int) -> int:
        """Gives the time to go on from, which is later than `stop` if a long call is left out."""
        events, state, budget = self._recording.events, self._state, self._budget
        writer = self._writer
        while time < stop:
            kind, call, line, _, value = events[time]
            is_left_out = self._is_over or self._skipped > 0
            if kind in ENTERING:
                is_left_out = is_left_out or not self._admits(kind, call)
                if is_left_out and kind is CALL and time < call.end < self._last_passable:
                    time = self._pass_over(call)
                    continue
                self._skipped += is_left_out and kind not in LEAVING
            elif is_left_out:
                self._skipped -= kind in LEAVING
            state.rebind(time)
            time += 1
            if is_left_out:
                self._note_aside(kind, call)
                continue
            if kind is not LINE:
                self._add(kind, call, line, value)
            else:
                scope = self._stack[-1]
                if scope.statement:
                    self._finish_statement(scope, scope.statement, line)
                elif budget.lines_end is not None and call is not budget.focus:
                    continue
                if writer.size < budget.safe_size or budget.admits_line(call):
                    self._start_statement(scope, line)
            self._is_over = writer.size > budget.safe_size and budget.is_over(call)
        return time

    def _pass_over(self, call: Call) -> int:
        for time in self._state.asides_within(call):
            self._state.rebind(time)
            self._note_aside(*self._recording.events[time][:2])
        return call.end + 1

    def _note_aside(self, kind: Kind, call: Call) -> None:
        if call in self._scopes and kind is Kind.LOCALS:
            self._stale[self._scopes[call]] = None

    def _admits(self, kind: Kind, call: Call) -> bool:
        is_placed = call in self._scopes if kind is RESUME else call.parent in self._numbers
        return is_placed and self._budget.admits(call)

    def _add(self, kind: Kind, call: Call, line: int, value: Any) -> None:
        if kind in ENTERING:
            self._enter(kind, call, line)
        if kind in LEAVING:
            self._leave(kind, self._stack[-1], line, value)
        elif kind is CALL:
            return
        elif kind is Kind.PRINT:
            self._printed = clipped(self._printed + str(value), MAX_PRINTED)
        elif kind is Kind.ERROR and (statement := self._stack[-1].statement):
            statement.error = value
        else:
            self._note_aside(kind, call)

    def _enter(self, kind: Kind, call: Call, line: int) -> None:
        self._catch_up()
        caller = self._stack[-1] if self._stack else None
        if caller:
            if caller.statement and (line or caller.statement.line == call.called_from):
                self._show_wait(caller, caller.statement)
            if caller.frame.rebound or caller.card.unsent:
                self._stale[caller] = None
        scope = self._scopes[call] if kind is RESUME else self._new_scope(call)
        scope.statement, scope.is_open = None, True
        scope.view = self._sources[call.routine][1] or (caller.view if caller else None)
        scope.cells = caller.cells if caller else ()
        if own := call.routine.code.co_cellvars:
            scope.cells = tuple({*scope.cells, *own})
        self._stack.append(scope)
        sentence = narration.entering(kind, caller is not None)
        if kind is RESUME:
            self._step(Action.RESUME, scope, line, sentence, scope.card.number)
        else:
            waits_at = caller.call.routine.shown_line(call.called_from) if caller else 0
            self._step(CALL_STEP, scope, call.routine.heading, sentence, waits_at)

    def _new_scope(self, call: Call) -> Scope:
        writer, routine = self._writer, call.routine
        texts = call.brief_arguments(self._state.replica)
        if routine not in self._sources:
            source = writer.add_source(Source(routine.name, list(texts), list(routine.lines)))
            self._sources[routine] = source, view_of(routine.code)
        number = self._numbers[call] = writer.add_call(
            self._sources[routine][0],
            self._numbers[call.parent],
            list(texts.values()),
            cached=call.is_cache_hit,
            repeats=self._numbers[self._earlier_like(call, texts)],
            helper=routine in self._recording.foldable,
        )
        if call is self._budget.focus:
            writer.frames.start = len(writer.frames.steps)
        card, frame = FrameCard(number, {}), self._state.frames[-1]
        for name, text in texts.items():
            card.looks[name] = text, text
            if type(call.given[name]) is int and text.isdigit():
                del frame.rebound[name]  # the label shows all of it
        has_outer = bool(routine.free_names or self._values.shown_globals)
        scope = self._scopes[call] = Scope(frame, card, has_outer)
        return scope

    def _earlier_like(self, call: Call, texts: dict[str, str]) -> Call | None:
        """The first call of a recursion to have solved this very subproblem.

        A dict that both were given may differ, since it is likely to be a memo.
        """
        if call.routine not in self._recording.recursive or not call.returned:
            return None
        given = call.given
        key: tuple[object, ...] = (call.routine,)
        for name, text in texts.items():
            key += (id(given[name]) if type(given[name]) is dict else text,)
        first = self._first_calls.setdefault(key, call)
        if first is call or first.end > call.start or call.routine.is_generator:
            return None
        ours, theirs = (*first.given.values(), first.gave), (*given.values(), call.gave)
        if not call.outer and ATOMS.issuperset(map(type, ours + theirs)):
            return first if ours == theirs else None
        same = self._recording.heap.same
        is_repeat = same(_problem(first), first.start, _problem(call), call.start, MAX_COMPARED)
        is_repeat = is_repeat and same([first.gave], first.end, [call.gave], call.end, MAX_COMPARED)
        return first if is_repeat else None

    def _show_wait(self, caller: Scope, statement: RunningStatement) -> None:
        statement.printed = self._printed
        if statement.printed or not statement.has_waited:
            sentence = narration.waiting(caller.call.routine, statement)
            self._step(LINE_STEP, caller, statement.line, sentence)
        statement.has_waited = True

    def _start_statement(self, scope: Scope, line: int) -> None:
        if self._caught_up != self._state.time:  # or the statement before has just seen to this
            self._bring_up_to_date(scope)
        scope.card.earlier.clear()
        if scope.outer:
            scope.outer.earlier.clear()
        scope.statement = RunningStatement(line)

    def _finish_statement(
        self, scope: Scope, statement: RunningStatement, line: int | None
    ) -> None:
        scope.statement = None
        self._bring_up_to_date(scope)
        if scope.card.earlier or scope.outer or self._values.changed_at == self._caught_up:
            statement.changed = self._changes_to_tell(scope)
        statement.printed, statement.next_line = self._printed, line
        self._step(LINE_STEP, scope, statement.line, self._told(scope.call.routine, statement))

    def _bring_up_to_date(self, scope: Scope) -> None:
        self._catch_up()
        if scope.frame.rebound or scope.card.epoch != self._values.epoch:
            self._update(scope)
        if scope.has_outer:
            self._update_outer(scope)

    def _changes_to_tell(self, scope: Scope) -> tuple[tuple[str, str], ...]:
        """Attributes and then variables, each with the code for its new value."""
        told: tuple[tuple[str, str], ...] = ()
        if self._values.changed_at == self._caught_up:
            for name, text in self._values.new_attributes(scope.frame.bindings).items():
                told += ((name, f"={text}"),)
        changed = {}
        for name in scope.card.changed_names(bool(told)):
            changed[name] = f"${name}"
        if outer := scope.outer:
            for name in outer.changed_names(bool(told)):
                changed[name] = f"={outer.looks[name][1]}"
        return told + tuple(sorted(changed.items()) if len(changed) > 1 else changed.items())

    def _told(self, routine: Routine, statement: RunningStatement) -> Sentence:
        """A loop or a recursion says the same few things again and again."""
        if statement.printed or statement.error is not None:
            return narration.statement_done(routine, statement)
        key = routine, statement.line, statement.next_line, statement.has_waited, statement.changed
        if (sentence := self._sentences.get(key)) is None:
            sentence = self._sentences[key] = narration.statement_done(routine, statement)
        return sentence

    def _update(self, scope: Scope) -> None:
        rebound = scope.frame.rebound
        for name in scope.call.routine.free_names:
            rebound.pop(name, None)  # it is shown in the frame that owns it
        self._values.update(scope.card, rebound)
        rebound.clear()

    def _update_outer(self, scope: Scope) -> None:
        routine, bindings = scope.call.routine, scope.frame.bindings
        closure = {name: bindings[name] for name in routine.free_names if name in bindings}
        scope.outer = scope.outer or FrameCard(NOTHING, {})
        self._values.replace(scope.outer, self._globals(routine.global_names) | closure)

    def _globals(self, names: Iterable[str]) -> Variables:
        known, shown = self._state.global_bindings, self._values.shown_globals
        return {name: known[name] for name in names if name in shown and name in known}

    def _leave(self, kind: Kind, scope: Scope, line: int, value: Any) -> None:
        call = scope.call
        self._catch_up()
        if scope.statement and self._needs_own_step(kind, call, scope.statement, line):
            self._finish_statement(scope, scope.statement, None)
        sentence = narration.leaving(kind, call, line, len(self._stack) > 1)
        entry, text = self._values.look(value)
        if kind is RAISE and value is not None:
            entry = text = describe_error(value)
        result = entry if isinstance(entry, int) else NOTHING
        line = line or (call.routine.heading if kind is Kind.HIT else 0)
        self._step(
            ACTIONS.get(kind, RETURN_STEP), scope, line, sentence, self._writer.text(text), result
        )
        self._stack.pop().is_open = False
        if len(self._stack) >= FRESH_FRAMES:
            self._stale[self._stack[-FRESH_FRAMES]] = None
        if kind is not YIELD:
            is_plain = kind is RETURN and type(value) in ATOMS and not call.routine.is_generator
            outcome = f"→ {text}" if is_plain else self._outcome(call, self._state.replica)
            self._writer.set_outcome(scope.card.number, outcome)
            del self._scopes[call]

    def _outcome(self, call: Call, replica: Replica) -> str:
        if call.error is not None:
            return f"✗ {type(call.error).__name__}"
        if call.routine.is_generator:
            return f"yielded {len(call.yield_times):,}" if call.yield_times else "nothing"
        return "→ " + self._recording.names.describe(call.gave, replica)

    def _needs_own_step(
        self, kind: Kind, call: Call, statement: RunningStatement, line: int
    ) -> bool:
        """A `return` or `yield` is told by the step that hands the value back."""
        if statement.line != line:  # the recorder has stopped keeping lines
            return False
        if kind is RAISE:
            return not statement.has_waited
        hands_back = kind is YIELD or narration.can_return(call.routine, line)
        is_unread = not call.routine.statements  # a lambda, or a function without source
        return bool(self._printed) or not (hands_back or is_unread)

    def _add_end(self, sentence: Sentence, has_skipped: bool) -> None:
        """However much was left out, the last step shows the state in which the run ended."""
        self._catch_up()
        if not has_skipped and self._stack and (statement := self._stack[-1].statement):
            scope = self._stack[-1]  # a stopped run ends within a statement
            starts = (f"Line {scope.call.routine.shown_line(statement.line)} starts.",)
            self._step(Action.LINE, scope, statement.line, starts)
        for call, scope in self._scopes.items():
            if call.returned or call.error is not None:
                replica = Replica(self._recording.heap, call.end)
                self._writer.set_outcome(scope.card.number, self._outcome(call, replica))
        frames = self._state.frames
        views = (view_of(frame.call.routine.code) for frame in reversed(frames))
        picture = self._picture(next(filter(None, views), None), frames[-1]) if frames else None
        gave = self._values.look(frames[0].call.gave)[0] if frames else ""
        if has_skipped:
            self._stale.clear()
        others = self._other_cards(None)
        self._writer.add_step(
            Action.END,
            0,
            sentence,
            value=EMPTY_STACK if has_skipped else NOTHING,
            picture=picture,
            others=others,
            objects=self._values.new_texts,
            mutated=self._values.mutated,
            result=gave if isinstance(gave, int) else NOTHING,
        )

    def _catch_up(self) -> None:
        time = self._caught_up = self._state.time
        replica = self._state.replica
        if time < replica.next_change:
            replica.time = time
        elif affected := self._values.catch_up(time):
            self.painter.notice(affected)
            self._stale.update(dict.fromkeys(self._stack[-FRESH_FRAMES:]))

    def _picture(self, own_view: View | None, frame: Frame) -> Picture | None:
        view, time = self._view or own_view, self._state.time
        spent_at = self._recording.heap.spent_at
        if view is None or (spent_at and spent_at <= time < len(self._recording.events) - 1):
            return None
        is_its_own = view is view_of(frame.call.routine.code)
        return self.painter.picture(view, self._state.visible(frame, own_first=is_its_own))

    def _other_cards(self, top: Scope | None) -> dict[int, Changes]:
        """The changes in the frames that wait, and in the variables that are in no frame."""
        others = {}
        for scope in self._stale:
            if scope is not top and scope.is_open:
                self._update(scope)
                if scope.card.unsent:
                    others[scope.card.number] = scope.card.take_changes()
        self._stale.clear()
        if (top.has_outer if top else self._values.shown_globals) or self._globals_card.looks:
            outer = self._globals(self._state.global_bindings)
            if top:
                bindings = top.frame.bindings
                free = (name for name in top.call.routine.free_names if name not in top.cells)
                outer |= {name: bindings[name] for name in free if name in bindings}
            self._values.replace(self._globals_card, outer)
            if self._globals_card.unsent:
                others[NOTHING] = self._globals_card.take_changes()
        return others

    def _step(
        self,
        action: Action,
        scope: Scope,
        line: int,
        sentence: Sentence,
        value: int = NOTHING,
        result: int = NOTHING,
    ) -> None:
        card, values, others = scope.card, self._values, None
        if scope.frame.rebound or card.epoch != values.epoch:
            self._update(scope)
        if self._stale or scope.has_outer or self._globals_card.looks:
            others = self._other_cards(scope)
        self._writer.add_step(
            action,
            scope.call.routine.shown_line(line),
            sentence,
            value=value,
            picture=self._picture(scope.view, scope.frame) if self._view or scope.view else None,
            printed=self._printed,
            changes=card.take_changes() if card.unsent else None,
            others=others,
            objects=values.new_texts,
            mutated=values.mutated,
            result=result,
        )
        self._printed = ""
        if values.new_texts or values.mutated:
            values.new_texts, values.mutated = {}, []


def _problem(call: Call) -> list[Any]:
    """All that the call has to go on, but for dicts and for counters that are kept outside it."""
    values = [value for value in call.given.values() if type(value) is not dict]
    if call.outer:
        histories = call.recording.heap.histories
        values += [v for v in call.outer.values() if id(v) in histories and type(v) is not dict]
    return values
