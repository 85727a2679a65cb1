"""From a recording's events to the player's steps."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from operator import is_
from typing import Any

from coursework.pictures import View, view_of
from coursework.pictures.memo import Memo
from coursework.player import NOTHING, Action, FramesWriter, Sentence, Source
from coursework.player.frames import StepMove
from coursework.support import clipped, with_progress
from coursework.tracing import narration
from coursework.tracing.budget import SizeBudget
from coursework.tracing.calls import (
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
    Variables,
)
from coursework.tracing.labels import Labeller, sure_width
from coursework.tracing.layouts import ATOMS
from coursework.tracing.replica import Replica
from coursework.tracing.reprs import describe_error
from coursework.tracing.source import Routine
from coursework.tracing.stack import FRESH_FRAMES, Card, Flat, Look, StackWriter
from coursework.tracing.views import Painter

# As plain numbers, which are quicker to look up and to compare.
LINE_STEP, CALL_STEP, RESUME_STEP, RETURN_STEP, YIELD_STEP, RAISE_STEP, END_STEP = map(int, Action)
ACTIONS = {RETURN: RETURN_STEP, HIT: RETURN_STEP, YIELD: YIELD_STEP, RAISE: RAISE_STEP}
BATCH = 100  # events
MAX_PRINTED = 4_000  # in one step
MAX_COMPARED = 200  # items, to tell that a call is a repeat
EMPTY_STACK = 1  # the value of a last step that the player has skipped to


class FramesBuilder:
    """Shows each statement together with its effect, which only the next event reveals."""

    def __init__(
        self, recording: Recording, writer: FramesWriter, budget: SizeBudget, view: View | None
    ) -> None:
        self._recording, self._writer, self._budget, self._view = recording, writer, budget, view
        self._replica = Replica(recording.heap, 0)
        self.painter = Painter(recording, self._replica)
        self._stack = StackWriter(recording, self._replica, writer)
        self._cards = self._stack.cards
        self._unended: dict[Call, Card] = {}  # on the stack, or generators that have paused
        self._numbers: dict[Call | None, int] = {None: NOTHING}
        self._sources: dict[Routine, tuple[int, list[str], int]] = {}
        self._recursive = {one for one in recording.recursive if not one.is_generator}
        self._foldable = recording.foldable
        self._first_calls: dict[Routine, dict[object, Call]] = defaultdict(dict)  # by arguments
        self._own_views = Memo(lambda routine: view or view_of(routine.code))
        self._printed = ""  # since the last step
        self._entering = self._indexed(narration.entering)
        self._leaving = self._indexed(narration.leaving)
        self._waiting = self._indexed(narration.waiting)
        self._done = self._indexed(narration.statement_done)
        self._quiet_line = Memo(partial(_quiet_move, writer, narration.statement_done))
        self._quiet_wait = Memo(partial(_quiet_move, writer, narration.waiting))

    def _indexed(self, narrate: Callable[..., Sentence]) -> Memo[int]:
        """A loop or a recursion says the same few things again and again."""
        sentence = self._writer.sentence
        return Memo(lambda facts: sentence(narrate(*facts)))

    def add_all(self, last_sentence: Sentence) -> None:
        is_whole = self._add_events(enumerate(chain.from_iterable(self._batches())))
        self._add_end(last_sentence, is_whole)

    def _batches(self) -> Iterator[list[Event]]:
        events = self._recording.events
        starts = range(0, len(events), BATCH)
        for start in with_progress(starts, len(starts), "Drawing the steps"):
            yield events[start : start + BATCH]
            self._writer.count_steps()

    def _add_events(self, events: Iterator[tuple[int, Event]]) -> bool:  # noqa: C901
        """Gives whether the last of them is shown. It runs for every event, so it is one piece."""
        cards, replica, budget, writer = self._cards, self._replica, self._budget, self._writer
        stack, numbers = self._stack, self._numbers
        add_step, quiet_line = writer.add_step, self._quiet_line
        for time, (kind, call, line, changes, value) in events:
            if kind is LINE:
                card = cards[-1]
                if changes:
                    card.rebind(changes)
                elif (
                    card.is_quiet
                    and time < replica.next_change
                    and not stack.has_news
                    and writer.size <= budget.room_for_lines
                ):
                    if card.line:  # the commonest step, and a known one as a rule
                        add_step(quiet_line[card.routine, card.line, line, card.has_waited])
                    card.line, card.has_waited = line, False
                    continue
                if not card.line and budget.lines_end is not None and call is not budget.focus:
                    continue
            elif kind in ENTERING:
                is_placed = call in self._unended if kind is RESUME else call.parent in numbers
                if not is_placed or (writer.size > budget.room and not budget.admits(call)):
                    self._note(kind, call, changes)
                    if kind is not HIT and not self._leave_out(events, calls=1):
                        return False
                    continue
            elif kind not in LEAVING:
                self._add_aside(kind, call, changes, value)
                continue
            if time < replica.next_change:
                replica.time = time
            else:
                self._catch_up(time)
            if kind is LINE:
                self._next_statement(card, line)
                is_shown = writer.size <= budget.room_for_lines or budget.admits_line(call)
                card.line = line if is_shown else 0
            elif kind in ENTERING:
                self._enter(kind, call, line, changes or {})
            if kind in LEAVING:
                if changes and kind is not HIT:
                    cards[-1].rebind(changes)
                self._leave(kind, cards[-1], line, value)
            if writer.size > budget.room and budget.is_over(call):
                return self._leave_out(events, calls=len(self._recording.events))
        return True

    def _leave_out(self, events: Iterator[tuple[int, Event]], calls: int) -> bool:
        """Read on until so many calls have been left. Gives whether that has happened."""
        for _, (kind, call, _, changes, _) in events:
            if changes and (kind is GLOBALS or call in self._unended):
                self._note(kind, call, changes)
            if kind is not LINE and not (calls := calls + (kind in ENTERING) - (kind in LEAVING)):
                return True
        return False

    def _add_aside(self, kind: Kind, call: Call, changes: Variables | None, value: Any) -> None:
        if self._cards:
            self._cards[-1].is_quiet = False
        if kind is PRINT:
            self._printed = clipped(self._printed + value, MAX_PRINTED)
        elif kind is ERROR:
            self._cards[-1].error = describe_error(value) if self._cards[-1].line else ""
        else:
            self._note(kind, call, changes)

    def _note(self, kind: Kind, call: Call, changes: Variables | None) -> None:
        """Variables have been rebound, but not in the course of a step."""
        if kind is GLOBALS:
            self._stack.set_globals(changes or {})
        elif changes and (card := self._unended.get(call)):
            card.rebind(changes)
            if kind is Kind.LOCALS and card in self._cards:
                self._stack.note_stale(card)

    def _catch_up(self, time: int) -> None:
        if changed := self._stack.catch_up(time):
            self.painter.notice(changed)

    def _next_statement(self, card: Card, next_line: int | None) -> None:
        """Show the statement that has just ended, if that is to be shown."""
        stack, time = self._stack, self._replica.time
        if card.rebound or card.is_outdated:
            stack.update(card)
        has_changes = card.earlier or stack.changed_at == time
        changed = stack.take_changes_to_tell(card, time) if has_changes else ()
        if line := card.line:
            routine, printed = card.routine, self._printed
            facts = routine, line, next_line, card.has_waited, changed, printed, card.error
            if changed and changed[0][1][0] == "=":  # a value written out is seldom said twice
                sentence = self._writer.sentence(narration.statement_done(*facts))
            else:
                sentence = self._done[facts]
            card.has_waited, card.error = False, ""
            self._step(LINE_STEP, card, line, sentence)

    def _enter(self, kind: Kind, call: Call, line: int, variables: Variables) -> None:
        cards, routine = self._cards, call.routine
        if caller := cards[-1] if cards else None:
            if caller.line and (line or caller.line == call.called_from):
                self._show_wait(caller)
            if caller.rebound or caller.unsent:
                self._stack.note_stale(caller)
        if kind is RESUME:
            card = self._unended[call]
            card.rebind(variables)
            card.outdate()
            card.line, card.has_waited, card.error = 0, False, ""
            action, value = RESUME_STEP, card.number
        else:
            card = self._unended[call] = self._new_card(call, variables)
            action, line = CALL_STEP, routine.heading
            value = caller.routine.shown_lines[call.called_from] if caller else 0
        if caller and caller.routine is routine:
            card.view, card.cells = caller.view, caller.cells
        else:
            card.view = self._own_views[routine] or (caller.view if caller else None)
            card.cells = caller.cells if caller else ()
            if routine.code.co_cellvars:
                card.cells = tuple({*routine.code.co_cellvars, *card.cells})
        cards.append(card)
        self._step(action, card, line, self._entering[kind, caller is not None], value)

    def _show_wait(self, caller: Card) -> None:
        if caller.is_quiet and not self._stack.has_news:
            if not caller.has_waited:
                self._writer.add_step(self._quiet_wait[caller.routine, caller.line, ""])
        elif self._printed or not caller.has_waited:
            sentence = self._waiting[caller.routine, caller.line, self._printed]
            self._step(LINE_STEP, caller, caller.line, sentence)
        caller.has_waited = True

    def _new_card(self, call: Call, variables: Variables) -> Card:
        writer, routine, stack = self._writer, call.routine, self._stack
        source, names, width = self._sources.get(routine) or self._add_source(call)
        card = Card(call)
        arguments = stack.start(card, names, width)
        may_repeat = call.returned and routine in self._recursive
        card.number = self._numbers[call] = writer.add_call(
            source,
            self._numbers[call.parent],
            arguments,
            call.is_cache_hit,
            self._numbers[self._earlier_like(card, arguments)] if may_repeat else NOTHING,
            routine in self._foldable,
        )
        if call is self._budget.focus:
            writer.frames.start = len(writer.frames.steps)
        if len(variables) > len(names):  # `self`, or those of a closure
            for name in variables:
                if name not in names:
                    card.rebound[name] = variables[name]
        if stack.shown_globals:
            card.is_outdated = True
        return card

    def _add_source(self, call: Call) -> tuple[int, list[str], int]:
        """Gives its index, the parameters that a label shows, and their `sure_width`."""
        routine, names = call.routine, list(call.brief_arguments(self._stack.labeller))
        source = self._writer.add_source(Source(routine.name, names, list(routine.lines)))
        self._sources[routine] = source, names, sure_width(routine)
        return self._sources[routine]

    def _earlier_like(self, card: Card, arguments: Flat) -> Call | None:
        """The first call of a recursion to have solved this very subproblem.

        A dict that both were given may differ, since it is likely to be a memo.
        """
        call, plain = card.call, None
        key: object = arguments
        if not card.objects:
            values = (*call.given.values(), call.gave)
            if not call.outer and ATOMS.issuperset(map(type, values)):
                key = plain = arguments, values
        for name in card.objects:
            if type(card.objects[name]) is dict:
                labelled = zip(map(call.given.get, card.looks), arguments, strict=True)
                key = tuple(id(one) if type(one) is dict else text for one, text in labelled)
        first = self._first_calls[card.routine].setdefault(key, call)
        if first is call or first.end > call.start:
            return None
        if plain:
            return first
        return first if _is_repeat(first, call) else None

    def _leave(self, kind: Kind, card: Card, line: int, value: Any) -> None:
        call, routine, cards, stack = card.call, card.routine, self._cards, self._stack
        # A `return` or `yield` is told by the step that hands the value back.
        if kind is RAISE:
            is_told = card.has_waited
        else:
            is_told = line in routine.return_lines or kind is YIELD or not routine.statements
            is_told = is_told and not self._printed
        if not is_told and card.line == line > 0:  # or else its lines are not shown
            self._next_statement(card, None)
        depth = len(cards) - 1
        sentence = self._leaving[kind, routine, line, call.gave is None, depth > 0]
        if kind is RAISE and value is not None:
            look = Look(NOTHING, self._writer.text(describe_error(value)))
        else:
            look = stack.look(value)
        line = routine.heading if kind is HIT else line
        self._step(ACTIONS[kind], card, line, sentence, look.text, look.number)
        cards.pop()
        if depth >= FRESH_FRAMES:
            stack.note_stale(cards[-FRESH_FRAMES])
        if kind is not YIELD:
            if (outcome := look.outcome) == NOTHING or routine.is_generator:
                outcome = self._writer.text(_outcome(call, stack.labeller))
                look.outcome = NOTHING if routine.is_generator else outcome
            self._writer.set_outcome(card.number, outcome)
            del self._unended[call]

    def _step(
        self,
        action: int,
        card: Card,
        line: int,
        sentence: int,
        value: int = NOTHING,
        result: int = NOTHING,
    ) -> None:
        stack, writer, picture, printed = self._stack, self._writer, NOTHING, NOTHING
        others: Flat = ()
        objects: Flat = ()
        if stack.has_news or not card.is_quiet:
            if card.rebound or card.is_outdated:
                stack.update(card)
            if stack.has_news or card.routine.free_names:
                others, objects = stack.take_news(card)
            if card.view:
                picture = writer.picture(self.painter.picture(card.view, len(self._cards) - 1))
            if self._printed:
                printed, self._printed = writer.text(self._printed), ""
            card.is_quiet = not (card.earlier or card.view or card.error or stack.has_news)
        line = card.routine.shown_lines[line]
        move = action, line, sentence, value, picture, printed, card.unsent, others, objects, result
        writer.add_step(writer.move(move))
        card.unsent = ()

    def _add_end(self, sentence: Sentence, is_whole: bool) -> None:
        """However much was left out, the last step shows the state in which the run ended."""
        events, writer, stack = self._recording.events, self._writer, self._stack
        self._catch_up(len(events) - 1)
        if is_whole and self._cards and (card := self._cards[-1]).line:  # it was stopped there
            starts = (f"Line {card.routine.shown_line(card.line)} starts.",)
            self._step(LINE_STEP, card, card.line, writer.sentence(starts))
        for call, card in self._unended.items():
            if call.returned or call.error is not None:
                outcome = _outcome(call, call.labeller_at(call.end))
                writer.set_outcome(card.number, writer.text(outcome))
        picture = writer.picture(self.painter.last_picture(self._view))
        result = stack.look(events[-1][1].gave if events else None).number
        others, objects = stack.take_news(None)
        value = NOTHING if is_whole else EMPTY_STACK
        told = writer.sentence(sentence)
        move = StepMove(END_STEP, 0, told, value, picture, NOTHING, (), others, objects, result)
        writer.add_step(writer.move(move))


def _quiet_move(
    writer: FramesWriter, narrate: Callable[..., Sentence], facts: tuple[Any, ...]
) -> int:
    """That of a statement that has changed nothing."""
    routine, line, *_ = facts
    sentence, line = writer.sentence(narrate(*facts)), routine.shown_lines[line]
    return writer.move(StepMove(LINE_STEP, line, sentence, NOTHING, NOTHING, NOTHING, ()))


def _outcome(call: Call, labeller: Labeller) -> str:
    if call.error is not None:
        return f"✗ {type(call.error).__name__}"
    if call.routine.is_generator:
        return f"yielded {len(call.yield_times):,}" if call.yield_times else "nothing"
    return "→ " + labeller.brief(call.gave)


def _is_repeat(first: Call, call: Call) -> bool:
    """Whether it had the same problem, and gave the same answer."""
    old, new, same = _problem(first), _problem(call), call.recording.heap.same
    ours, theirs = [*old, first.gave], [*new, call.gave]
    is_plain = len(old) == len(new) and ATOMS.issuperset(map(type, ours))
    if is_plain and all(map(is_, ours, theirs)):  # as in a recursion that counts its calls
        return True
    if not same(old, first.start, new, call.start, MAX_COMPARED):
        return False
    return bool(same([first.gave], first.end, [call.gave], call.end, MAX_COMPARED))


def _problem(call: Call) -> list[Any]:
    """All that the call has to go on, but for dicts and for counters that are kept outside it."""
    values, histories = [], call.recording.heap.histories
    for value in call.given.values():
        if type(value) is not dict:
            values.append(value)
    for value in call.outer.values():
        if id(value) in histories and type(value) is not dict:
            values.append(value)
    return values
