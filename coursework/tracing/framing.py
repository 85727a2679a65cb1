"""From a recording's events to the player's steps."""

from coursework.pictures import View
from coursework.player import NOTHING, Action, Frames, FramesWriter, Sentence, Source
from coursework.support import clipped, with_progress
from coursework.tracing import narration
from coursework.tracing.calls import Call, Event, Kind, Variables
from coursework.tracing.describing import describe, describe_error
from coursework.tracing.narration import Progress
from coursework.tracing.room import Room
from coursework.tracing.routines import Routine
from coursework.tracing.scopes import Scope, changing_globals
from coursework.tracing.viewing import Painter

ENTERING = (Kind.CALL, Kind.RESUME)
LEAVING = {Kind.RETURN: Action.RETURN, Kind.YIELD: Action.YIELD, Kind.RAISE: Action.RAISE}
LONGEST_PRINTED = 4_000  # in one step
OUTCOME_WIDTH = 44


class Framer:
    """Shows each statement together with its effect, which only the next event reveals."""

    def __init__(self, writer: FramesWriter, room: Room, view: View | None) -> None:
        self.painter = Painter()
        self._writer = writer
        self._room = room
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
                if self._room.is_over(call):
                    break
        else:
            self._show_unfinished()
        return self._writer.frames

    def _admits(self, kind: Kind, call: Call) -> bool:
        is_placed = call.parent in self._numbers if kind is Kind.CALL else call in self._scopes
        return is_placed and self._room.admits(call)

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
            scope.progress = Progress(line) if self._room.admits_line(call) else None
        elif kind is Kind.PRINT:
            self._printed = clipped(self._printed + str(value), LONGEST_PRINTED)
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
        if call is self._room.focus:
            writer.frames.start = len(writer.frames.steps)
        return scope

    def _show_wait(self, caller: Scope, progress: Progress) -> None:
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
        is_late = self._room.lines_end is not None and call is not self._room.focus
        return is_late and not (call.children or call.yielded or call.changed_arguments)

    def _needs_own_step(self, kind: Kind, call: Call, progress: Progress, line: int) -> bool:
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
