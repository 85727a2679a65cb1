"""From a recording's events to the player's steps, within the player's size."""

from coursework.pictures import View, view_of
from coursework.player import NOTHING, Action, Frames, FramesWriter, Sentence, Source
from coursework.support import clipped, with_progress
from coursework.tracing import narration
from coursework.tracing.calls import Call, Event, Kind, Variables
from coursework.tracing.narration import RunningStatement
from coursework.tracing.reprs import describe, describe_error
from coursework.tracing.snapshots import is_definition, same
from coursework.tracing.source import Origin, Routine, origin_of_file
from coursework.tracing.stops import Stop
from coursework.tracing.views import Painter

ENTERING = (Kind.CALL, Kind.RESUME)
LEAVING = {Kind.RETURN: Action.RETURN, Kind.YIELD: Action.YIELD, Kind.RAISE: Action.RAISE}
MAX_PRINTED = 4_000  # in one step
OUTCOME_WIDTH = 44

MAX_VARIABLES = 40

SURE_STEPS = 1_500  # shown line by line, however many calls follow
# Sizes in bytes. The last leaves room within 2 MB for the script, the still and one more step.
SIZE_FOR_LINES = 850_000
SIZE_FOR_CALLS = 1_200_000
SIZE_FOR_ALL = 1_500_000
SIZE_OF_A_CALL = 60
CHILDREN_OF_FOCUS = 100

# Nobody steps through all of a run that would never have ended.
RUNAWAY_LEVELS = 8
ENDLESS_STEPS = 300
STOPPED_STEPS = 4_000


def changing_globals(events: list[Event]) -> set[str]:
    """The student's global variables that change during a run. Constants would only be clutter."""
    first_values: Variables = {}
    changing: set[str] = set()
    for _, call, _, variables, _ in events:
        if variables is None or origin_of_file(call.routine.code.co_filename) is Origin.COURSE:
            continue
        for name in call.routine.global_names:
            if name in changing or name not in variables:
                continue
            if not same(first_values.setdefault(name, variables[name]), variables[name]):
                changing.add(name)
    return changing


class Scope:
    """One call, as the player knows it so far."""

    def __init__(self, call: Call, number: int, shown_globals: set[str]) -> None:
        self.call = call
        self.number = number  # among the calls on show
        self.progress: RunningStatement | None = None
        self.view: View | None = None
        self.variables: Variables = call.values
        self.texts = call.brief_arguments()
        self._described: Variables = {}
        self._callers: dict[Routine, Variables] = {}
        self._outer: Variables = {}
        self._constants = set(call.routine.global_names) - shown_globals

    def enter(self, caller: "Scope | None") -> None:
        """Take on the callers' view and variables, but not those of this same function.

        Otherwise a caller's loop variable would show before this call had set its own.
        """
        routine = self.call.routine
        self.view = view_of(routine.code) or (caller.view if caller else None)
        self._callers = {**caller._callers, caller.call.routine: caller.variables} if caller else {}
        self._callers.pop(routine, None)
        self._outer = {}
        for variables in self._callers.values():
            self._outer.update(variables)

    def visible(self) -> Variables:
        """What a view sees: the call's own variables, over those of its callers."""
        return self._outer | self.variables

    def update(self, variables: Variables | None) -> dict[str, str | None]:
        """Move on to a snapshot. Gives the new text of each changed variable; None if deleted."""
        if variables is None:
            return {}
        self.variables = variables
        changes: dict[str, str | None] = {}
        for name in self._names(variables):
            value = variables[name]
            if name not in self._described or not same(self._described[name], value):
                self._described[name] = value
                if (text := describe(value)) != self.texts.get(name):
                    changes[name] = self.texts[name] = text
        for name in sorted(self.texts.keys() - variables.keys()):
            changes[name] = None
            del self.texts[name]
            self._described.pop(name, None)
        return changes

    def _names(self, variables: Variables) -> list[str]:
        """In an order that does not depend on the version of Python."""
        return [
            name
            for name in sorted(variables)[:MAX_VARIABLES]
            if name in self.texts or not (name in self._constants or is_definition(variables[name]))
        ]


class SizeBudget:
    """Decides what is left out. The call to open at, and the way to it, are always kept."""

    def __init__(
        self, writer: FramesWriter, calls: int, error: BaseException | None, focus: Call | None
    ) -> None:
        self.focus = focus
        self.lines_end: int | None = None  # the last step that is shown line by line
        self.is_cut = False
        self._writer = writer
        self._calls = calls
        self._stop = error if isinstance(error, Stop) else None
        self._stop_path = set(_path_to(self._stop.call)) if self._stop else set()
        self._kept = {*_path_to(focus), *(focus.children[:CHILDREN_OF_FOCUS] if focus else ())}
        self._focus_is_met = focus is None
        self._last_step = STOPPED_STEPS

    def admits(self, call: Call) -> bool:
        """Whether there is room to start or resume this call."""
        self._focus_is_met |= call is self.focus
        is_full = self._writer.size > SIZE_FOR_CALLS
        is_long = self._stop is not None and self._steps > STOPPED_STEPS
        if (is_full or is_long) and call not in self._kept:
            self.is_cut = True
            return False
        return True

    def admits_line(self, call: Call) -> bool:
        """Whether there is room for a line, once enough is set aside for the calls to come."""
        if self.lines_end is None:
            to_come = 0 if self._stop else self._calls - len(self._writer.frames.calls)
            reserve = SIZE_OF_A_CALL * to_come if self._steps > SURE_STEPS else 0
            if self._writer.size + reserve > SIZE_FOR_LINES:
                self.lines_end = self._steps
        return self.lines_end is None or call is self.focus

    def is_over(self, call: Call) -> bool:
        """Whether to show nothing more, after an event in this call."""
        is_over = self._writer.size > SIZE_FOR_ALL or self._has_shown_the_trouble(call)
        self.is_cut |= is_over
        return is_over

    def _has_shown_the_trouble(self, call: Call) -> bool:
        stop = self._stop
        if stop is None or not self._focus_is_met:
            return False
        if stop.kind == "runaway-recursion":
            start = max(known.depth if known else 0 for known in (stop.repeated, self.focus))
            return call in self._stop_path and call.depth >= start + RUNAWAY_LEVELS
        if stop.kind in ("endless-loop", "print-flood") and call is stop.call:
            self._last_step = min(self._last_step, self._steps + ENDLESS_STEPS)
        if call is self.focus and self._steps == self._writer.frames.start + 1:
            self._last_step = max(self._last_step, self._steps + ENDLESS_STEPS)
        return self._steps > self._last_step

    @property
    def _steps(self) -> int:
        return len(self._writer.frames.steps)


def _path_to(call: Call | None) -> list[Call]:
    return [call, *call.ancestors()] if call else []


class FramesBuilder:
    """Shows each statement together with its effect, which only the next event reveals."""

    def __init__(self, writer: FramesWriter, budget: SizeBudget, view: View | None) -> None:
        self.painter = Painter()
        self._writer = writer
        self._budget = budget
        self._view = view
        self._stack: list[Scope] = []
        self._scopes: dict[Call, Scope] = {}  # the calls on show that have not ended
        self._numbers: dict[Call | None, int] = {None: NOTHING}
        self._sources: dict[Routine, int] = {}
        self._skipped = 0  # how many calls that are left out are running
        self._printed = ""
        self._shown_globals: set[str] = set()

    def add_all(self, events: list[Event]) -> Frames:
        self._shown_globals = changing_globals(events)
        for event in with_progress(events, len(events), "Drawing the steps"):
            kind, call = event[:2]
            if kind in ENTERING and (self._skipped or not self._admits(kind, call)):
                self._skipped += 1
            elif self._skipped:
                self._skipped -= kind in LEAVING
            else:
                self._add(*event)
                if self._budget.is_over(call):
                    break
        else:
            self._show_unfinished()
        return self._writer.frames

    def _admits(self, kind: Kind, call: Call) -> bool:
        is_placed = call.parent in self._numbers if kind is Kind.CALL else call in self._scopes
        return is_placed and self._budget.admits(call)

    def _add(
        self, kind: Kind, call: Call, line: int, seen: Variables | None, value: object
    ) -> None:
        if kind in ENTERING:
            self._enter(kind, call, line, seen)
            return
        scope = self._stack[-1]
        if kind in LEAVING:
            self._leave(kind, scope, line, seen, value)
        elif kind is Kind.LINE:
            self._finish_statement(scope, seen, line)
            scope.progress = RunningStatement(line) if self._budget.admits_line(call) else None
        elif kind is Kind.PRINT:
            self._printed = clipped(self._printed + str(value), MAX_PRINTED)
        elif scope.progress and isinstance(value, BaseException):
            scope.progress.error = value

    def _enter(self, kind: Kind, call: Call, line: int, seen: Variables | None) -> None:
        caller = self._stack[-1] if self._stack else None
        if caller and caller.progress and (line or caller.progress.line == call.called_from):
            self._show_wait(caller, caller.progress)
        scope = self._scopes[call] if kind is Kind.RESUME else self._new_scope(call)
        scope.enter(caller)
        scope.progress = None
        self._stack.append(scope)
        sentence = narration.entering(kind, caller is not None)
        if kind is Kind.RESUME:
            self._step(Action.RESUME, scope, line, sentence, scope.update(seen), scope.number)
        else:
            changes = scope.update(seen or call.values)
            waits_at = caller.call.routine.shown_line(call.called_from) if caller else 0
            self._step(Action.CALL, scope, call.routine.heading, sentence, changes, waits_at)

    def _new_scope(self, call: Call) -> Scope:
        writer, routine = self._writer, call.routine
        scope = self._scopes[call] = Scope(call, len(writer.frames.calls), self._shown_globals)
        if routine not in self._sources:
            source = Source(routine.name, list(scope.texts), list(routine.lines))
            self._sources[routine] = writer.add_source(source)
        parent, arguments = self._numbers[call.parent], list(scope.texts.values())
        self._numbers[call] = writer.add_call(self._sources[routine], parent, arguments)
        if call is self._budget.focus:
            writer.frames.start = len(writer.frames.steps)
        return scope

    def _show_wait(self, caller: Scope, progress: RunningStatement) -> None:
        progress.printed = self._printed
        if progress.printed or not progress.has_waited:
            sentence = narration.waiting(caller.call.routine, progress)
            self._step(Action.LINE, caller, progress.line, sentence, {})
        progress.has_waited = True

    def _finish_statement(self, scope: Scope, seen: Variables | None, line: int | None) -> None:
        progress, scope.progress = scope.progress, None
        if progress is None:
            return
        changes = scope.update(seen)
        progress.changed = [name for name, text in changes.items() if text is not None]
        progress.printed, progress.next_line = self._printed, line
        sentence = narration.statement_done(scope.call.routine, progress)
        self._step(Action.LINE, scope, progress.line, sentence, changes)

    def _leave(
        self, kind: Kind, scope: Scope, line: int, seen: Variables | None, value: object
    ) -> None:
        call = scope.call
        if scope.progress and self._needs_own_step(kind, call, scope.progress, line):
            self._finish_statement(scope, seen, None)
        sentence = narration.leaving(kind, call, line, len(self._stack) > 1)
        text = describe_error(call.error) if kind is Kind.RAISE and call.error else describe(value)
        changes = {} if self._is_passed_over(scope) else scope.update(seen)
        self._step(LEAVING[kind], scope, line, sentence, changes, self._writer.text(text))
        self._stack.pop()
        if kind is not Kind.YIELD:
            self._writer.set_outcome(scope.number, _outcome(call))
            del self._scopes[call]

    def _is_passed_over(self, scope: Scope) -> bool:
        """Late in a long run, the scratch variables of a small helper are not worth a picture."""
        call = scope.call
        is_late = self._budget.lines_end is not None and call is not self._budget.focus
        return is_late and not (call.children or call.yielded or call.changed_arguments)

    def _needs_own_step(
        self, kind: Kind, call: Call, progress: RunningStatement, line: int
    ) -> bool:
        """A `return` or `yield` is told by the step that hands the value back."""
        if progress.line != line:  # the recorder has stopped keeping lines
            return False
        if kind is Kind.RAISE:
            return not progress.has_waited
        hands_back = kind is Kind.YIELD or narration.can_return(call.routine, line)
        is_unread = not call.routine.statements  # a lambda, or a function without source
        return bool(self._printed) or not (hands_back or is_unread)

    def _show_unfinished(self) -> None:
        """A stopped run ends within a statement."""
        if self._stack and (progress := self._stack[-1].progress):
            scope = self._stack[-1]
            sentence = (f"Line {scope.call.routine.shown_line(progress.line)} starts.",)
            self._step(Action.LINE, scope, progress.line, sentence, {})

    def _step(
        self,
        action: Action,
        scope: Scope,
        line: int,
        sentence: Sentence,
        changes: dict[str, str | None],
        value: int = NOTHING,
    ) -> None:
        view = self._view or scope.view
        picture = self.painter.picture(view, scope.visible()) if view else None
        printed, self._printed = self._printed, ""
        shown_line = scope.call.routine.shown_line(line)
        self._writer.add_step(
            action,
            shown_line,
            sentence,
            value=value,
            picture=picture,
            printed=printed,
            changes=changes,
        )


def _outcome(call: Call) -> str:
    if call.error is not None:
        return f"✗ {type(call.error).__name__}"
    if call.routine.is_generator:
        return f"yielded {len(call.yielded):,}" if call.yielded else "nothing"
    return f"→ {describe(call.result, OUTCOME_WIDTH)}"
