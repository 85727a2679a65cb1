"""From a recording's events to the player's steps.

A step shows a statement together with its effect, which only the next event reveals.
"""

from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from typing import Any

from coursework.pictures import View, turtle_view, view_of
from coursework.pictures.formatting import format_error
from coursework.pictures.snapshots import ATOMS
from coursework.player import NOTHING, Action, FramesWriter, Sentence, Source, reference
from coursework.player.writer import OUTCOME
from coursework.support import clipped, with_progress
from coursework.tracing import narration
from coursework.tracing.budget import SizeBudget
from coursework.tracing.labels import Labels
from coursework.tracing.recording import (
    ENTERING,
    ERROR,
    GLOBALS,
    HIT,
    LEAVING,
    LINE,
    PRINT,
    RAISE,
    RESUME,
    RETURN,
    YIELD,
    Call,
    Event,
    Kind,
    Recording,
)
from coursework.tracing.source import Routine
from coursework.tracing.stack import Indices, ShownFrame, StackWriter
from coursework.tracing.states import State
from coursework.tracing.views import Painter

# As plain numbers, which are quicker to look up and to compare.
LINE_STEP, CALL_STEP, RESUME_STEP, RETURN_STEP, YIELD_STEP, RAISE_STEP, END_STEP = map(int, Action)
ACTIONS = {RETURN: RETURN_STEP, HIT: RETURN_STEP, YIELD: YIELD_STEP, RAISE: RAISE_STEP}
BATCH = 200  # events between two measurements of the size
MAX_PRINTED = 4_000  # characters in one step
MAX_COMPARED = 200  # items, to tell that a call is a repeat
MAX_ENTRIES = 20  # of one dict among them
EMPTY_STACK = 1  # the value of a last step that the player has skipped to


class StepWriter:
    """Writes the steps of `recording`. The player opens at `focus_line` of the budget's focus."""

    def __init__(
        self,
        recording: Recording,
        writer: FramesWriter,
        budget: SizeBudget,
        view: View | None,
        focus_line: int | None = None,
    ) -> None:
        self._recording, self._writer, self._budget = recording, writer, budget
        self._state = State(recording)
        self.painter = Painter(recording, self._state)
        self._view = view or (turtle_view if self.painter.turtles else None)
        statements = budget.focus.routine.statements if budget.focus and focus_line else {}
        self._focus_line = statements[focus_line].line if focus_line in statements else None
        self._stack = StackWriter(recording, writer)
        self._frames = self._stack.frames
        self._unended: dict[Call, ShownFrame] = {}  # on the stack, or generators that have paused
        self._numbers: dict[Call | None, int] = {None: NOTHING}
        self._sources: dict[Routine, int] = {}
        self._first_calls: dict[tuple[Routine, object], Call] = {}  # by function and arguments
        self._foldable = recording.helpers if recording.recursive else set()
        self._printed = ""  # since the last step
        # A run says the same few things many times.
        self._sentence = cache(lambda narrate, *facts: writer.sentences[narrate(*facts)])

    def write(self, last_sentence: Sentence) -> None:
        """Write every step that there is room for, and then a last one with `last_sentence`."""
        budget, stack, unended, is_whole = self._budget, self._stack, self._unended, True
        open_frames, shown_frames = self._state.frames, self._frames
        for kind, call, line, changes, value in chain.from_iterable(self._batches()):
            if kind is GLOBALS:
                stack.set_globals(changes or {})
                continue
            if changes and call in unended:
                stack.rebind(unended[call], changes)
            left_out = len(open_frames) - len(shown_frames)
            is_shown = (
                left_out == 1 and self._admits(kind, call) if kind in ENTERING else not left_out
            )
            if is_whole := is_shown and not budget.is_over:
                self._add_event(kind, call, line, value)
                budget.is_over = bool(budget.stop and budget.has_shown(budget.stop, call))
        self._add_end(last_sentence, is_whole)

    def _batches(self) -> Iterator[Iterator[Event]]:
        """Yield the replay's events a batch at a time, with a progress bar if they take long."""
        events, starts = self._state.replay(), range(0, len(self._recording.events), BATCH)
        for _ in with_progress(starts, len(starts), "Drawing the steps"):
            self._budget.measure()
            yield islice(events, BATCH)

    def _admits(self, kind: Kind, call: Call) -> bool:
        """Tell whether to show `call`, which is starting or resuming as `kind` says."""
        is_placed = call in self._unended if kind is RESUME else call.parent in self._numbers
        return is_placed and self._budget.admits(call, kind is not RESUME)

    def _add_event(self, kind: Kind, call: Call, line: int, value: Any) -> None:
        """Add any steps for an event of this `kind` at `line` of `call`. `value` is what was
        returned, yielded, raised or printed.
        """
        if kind is LINE:
            shown, budget = self._frames[-1], self._budget
            is_admitted = budget.has_room_for_lines or call is budget.focus
            if shown.line or is_admitted:
                self._stack.advance(self._state.time)
                self._finish_statement(shown, line)
            shown.line = line if is_admitted else 0
        elif kind in ENTERING or kind in LEAVING:
            self._stack.advance(self._state.time)
            if kind in ENTERING:
                self._enter(kind, call, line)
            if kind in LEAVING:
                self._leave(kind, self._frames[-1], line, value)
        elif kind is PRINT:
            self._printed = clipped(self._printed + value, MAX_PRINTED)
        elif kind is ERROR:
            self._frames[-1].error = format_error(value) if self._frames[-1].line else ""

    def _finish_statement(self, shown: ShownFrame, next_line: int | None) -> None:
        """Add the step for the statement that has just ended in `shown`, if it is to be shown.

        `next_line` is the line that runs next, or None.
        """
        may_differ = shown.rebound or shown.earlier or shown.version != self._stack.version
        changed = self._stack.tell_changes(shown) if may_differ else ()
        if line := shown.line:
            routine = shown.routine
            facts = routine, line, next_line, shown.has_waited, changed, self._printed, shown.error
            sentence = self._sentence(narration.statement_done, *facts)
            shown.has_waited, shown.error = False, ""
            self._add_step(LINE_STEP, shown, line, sentence, NOTHING, NOTHING, True)

    def _enter(self, kind: Kind, call: Call, line: int) -> None:
        """Add the steps by which `call` starts, or resumes at `line`."""
        routine, caller = call.routine, self._frames[-1] if self._frames else None
        if caller and caller.line and (line or caller.line == call.called_from):
            self._add_wait(caller)
        if kind is RESUME:
            shown = self._unended[call]
            shown.line, shown.has_waited, shown.error = 0, False, ""
            action, value = RESUME_STEP, shown.number
        else:
            shown = self._unended[call] = self._add_call(call)
            action, line = CALL_STEP, routine.heading
            value = caller.routine.shown_lines[call.called_from] if caller else 0
        if caller:
            shown.view, shown.cells = caller.view, caller.cells
        if not caller or caller.routine is not routine:
            shown.view = self._view or view_of(routine.code) or shown.view
            shown.cells = tuple({*routine.code.co_cellvars, *shown.cells})
        self._frames.append(shown)
        self._stack.rebind(shown, shown.frame.bindings)
        sentence = self._sentence(narration.entering, kind, caller is not None)
        self._add_step(action, shown, line, sentence, value)

    def _add_wait(self, caller: ShownFrame) -> None:
        """Add the step in which the statement of `caller` gets as far as a call."""
        if self._printed or not caller.has_waited:
            routine = caller.routine
            sentence = self._sentence(narration.waiting, routine, caller.line, self._printed)
            self._add_step(LINE_STEP, caller, caller.line, sentence)
        caller.has_waited = True

    def _add_call(self, call: Call) -> ShownFrame:
        """Add `call` to the call tree, and return its frame."""
        writer, routine = self._writer, call.routine
        texts = call.label_arguments(self._stack.labels)
        arguments = tuple([writer.texts[text] for text in texts.values()])
        if routine not in self._sources:
            self._sources[routine] = len(self._sources)
            writer.frames.sources.append(Source(routine.name, list(texts), list(routine.lines)))
        number = self._numbers[call] = len(writer.calls)
        source, parent = self._sources[routine], self._numbers[call.parent]
        repeats = self._numbers[self._repeated_call(call, arguments)]
        is_cached, is_helper = +call.is_cache_hit, +(routine in self._foldable)
        writer.calls.append([source, parent, NOTHING, arguments, is_cached, repeats, is_helper])
        if call is self._budget.focus:
            writer.frames.start = len(writer.frames.steps)
        # The player starts a frame's variables off with the texts of its label.
        return ShownFrame(self._state.frames[-1], number, dict(zip(texts, arguments, strict=True)))

    def _repeated_call(self, call: Call, labels: Indices) -> Call | None:
        """Return an earlier call that solved the same subproblem as `call`, if there is one.

        `labels` are the texts of its arguments. A dict may have grown, as a memo does.
        """
        routine = call.routine
        if not call.returned or routine.is_generator or routine not in self._recording.recursive:
            return None
        values = (*call.given.values(), call.gave)
        is_plain = ATOMS.issuperset(map(type, (*values, *call.outer.values())))
        key: object = (labels, values) if is_plain else labels
        if dict in map(type, values):
            given = reversed(call.given.values())  # from the end, since `self` may have no label
            pairs = zip(given, reversed(labels), strict=False)
            key = tuple(id(value) if type(value) is dict else label for value, label in pairs)
        first = self._first_calls.setdefault((routine, key), call)
        return first if first.end < call.start and (is_plain or _is_repeat(first, call)) else None

    def _leave(self, kind: Kind, shown: ShownFrame, line: int, value: Any) -> None:
        """Add the steps by which the call of `shown` hands back `value`, from `line`."""
        call, routine, writer = shown.call, shown.routine, self._writer
        # A `return` or a `yield` is told by the step that hands its value back.
        hands_back = routine.statements[line].returns or kind is YIELD or not routine.definition
        is_told = shown.has_waited if kind is RAISE else hands_back and not self._printed
        if not is_told and shown.line == line > 0:
            self._finish_statement(shown, None)
        has_caller = len(self._frames) > 1
        sentence = self._sentence(narration.leaving, kind, routine, line, value is None, has_caller)
        if kind is RAISE and value is not None:
            entry = text = writer.texts[format_error(value)]
        else:
            entry, text = self._stack.format(value)
        line = routine.heading if kind is HIT else line
        self._add_step(ACTIONS[kind], shown, line, sentence, text, _object_number(entry))
        self._stack.pop()
        if kind is not YIELD:
            writer.calls[shown.number][OUTCOME] = writer.texts[_outcome(call, self._stack.labels)]
            del self._unended[call]

    def _add_step(
        self,
        action: int,
        shown: ShownFrame,
        line: int,
        sentence: int,
        value: int = NOTHING,
        result: int = NOTHING,
        is_done: bool = False,
    ) -> None:
        """Add a step in the frame `shown`. Most arguments are as in a `StepMove`.

        `is_done` tells that the step finishes the statement on `line`.
        """
        writer, picture, printed = self._writer, NOTHING, NOTHING
        changes, others, objects = self._stack.take_changes(shown)
        if shown.view:
            done = shown.routine.statements[line] if is_done else None
            picture = writer.picture(self.painter.picture(shown.view, shown.frame, done))
        if self._printed:
            printed, self._printed = writer.texts[self._printed], ""
        if line == self._focus_line and shown.call is self._budget.focus:
            writer.frames.start = len(writer.frames.steps)
        line = shown.routine.shown_lines[line]
        move = action, line, sentence, value, picture, printed, changes, others, objects, result
        writer.frames.steps.append(writer.moves[move])

    def _add_end(self, sentence: Sentence, is_whole: bool) -> None:
        """Add a last step with the state in which the run ended, even if it is not `is_whole`."""
        writer, stack, frames = self._writer, self._stack, self._state.frames
        stack.advance(self._state.time)
        if is_whole and self._frames and (shown := self._frames[-1]).line:  # it was stopped there
            starts = (f"Line {shown.routine.shown_line(shown.line)} starts.",)
            self._add_step(LINE_STEP, shown, shown.line, writer.sentences[starts])
        for call, shown in self._unended.items():
            if call.returned or call.error is not None:
                outcome = _outcome(call, self._recording.labels_at(call.end))
                writer.calls[shown.number][OUTCOME] = writer.texts[outcome]
        views = (self._view or view_of(frame.call.code) for frame in reversed(frames))
        view = next(filter(None, views), None)
        picture = writer.picture(self.painter.picture(view, frames[-1]) if view else None)
        result = _object_number(stack.format(frames[-1].call.gave if frames else None)[0])
        _, others, objects = stack.take_changes(None)
        told, value = writer.sentences[sentence], NOTHING if is_whole else EMPTY_STACK
        move = END_STEP, 0, told, value, picture, NOTHING, (), others, objects, result
        writer.frames.steps.append(writer.moves[move])


def _object_number(entry: int) -> int:
    """Return the number of the object that a variable's `entry` refers to, or else NOTHING."""
    return reference(entry) if entry < NOTHING else NOTHING


def _outcome(call: Call, labels: Labels) -> str:
    """Return the text under `call` in the call tree. `labels` must be at the time of its end."""
    if call.error is not None:
        return f"✗ {type(call.error).__name__}"
    if call.routine.is_generator:
        return f"yielded {len(call.yield_times):,}" if call.yield_times else "nothing"
    return "→ " + labels.brief(call.gave)


def _is_repeat(first: Call, call: Call) -> bool:
    """Tell whether `call` had the same problem as the call `first`, and gave the same answer."""
    are_equal, theirs, ours = (
        call.recording.heap.are_equal,
        _problem(first, first),
        _problem(call, first),
    )
    return bool(
        are_equal(theirs, first.start, ours, call.start, MAX_COMPARED)
        and are_equal([first.gave], first.end, [call.gave], call.end, MAX_COMPARED)
    )


def _problem(call: Call, first: Call) -> list[Any]:
    """Return the arguments and outer objects of `call`, but not outer counters.

    A dict gives only its oldest entries: as many as it had when the call `first` started.
    """
    heap, problem = call.recording.heap, list[Any]()
    outer = [value for value in call.outer.values() if id(value) in heap.histories]
    for value in (*call.given.values(), *outer):
        if type(value) is dict and (history := heap.histories.get(id(value))):
            count, now = min(len(history.at(first.start).keys), MAX_ENTRIES), history.at(call.start)
            problem += *now.keys[:count], *now.items[:count]
        else:
            problem.append(value)
    return problem
