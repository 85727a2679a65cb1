"""The call stack as the player shows it, and what must be sent to keep that true."""

import sys
from dataclasses import dataclass
from typing import Any

from coursework.pictures import View
from coursework.pictures.memo import Memo
from coursework.player import NOTHING, FramesWriter, Source, is_linked, reference
from coursework.tracing.calls import UNBOUND, Call, Recording, Variables, is_data
from coursework.tracing.heap import Abridged, History
from coursework.tracing.labels import Labeller
from coursework.tracing.layouts import InstanceLayout, is_named_tuple
from coursework.tracing.replica import Replica
from coursework.tracing.reprs import WIDTH

MAX_VARIABLES = 40
MAX_TOLD = 3  # objects whose attributes one sentence tells of
FRESH_FRAMES = 21  # the player lists no more than these

Flat = tuple[int, ...]  # as in a `StepMove`


@dataclass(slots=True, eq=False)
class Look:
    """The indices of a value's texts, which hold until it changes."""

    entry: int  # as a variable's value in a `StepMove`
    text: int
    may_change: bool = False
    number: int = NOTHING  # if it is an object of the Objects panel
    depth: int = sys.maxsize  # no card below this one has it
    # These are filled in when they are first needed.
    label: int = NOTHING  # as an argument
    label_width: int = WIDTH
    outcome: int = NOTHING  # as a result


GONE = Look(NOTHING, NOTHING)


class Card:
    """A call on show, and its variables.

    Those of its closure and the globals are here too, to be told of, but are not sent as its own.
    """

    __slots__ = (
        "call", "cells", "earlier", "error", "has_waited", "is_outdated", "is_quiet",
        "line", "looks", "number", "objects", "rebound", "routine", "unsent", "view",
    )  # fmt: skip

    def __init__(self, call: Call) -> None:
        self.call, self.routine = call, call.routine
        self.number = NOTHING  # among the calls on show
        self.view: View | None = None
        self.cells: tuple[str, ...] = ()  # the closure variables that it or a card below owns
        self.looks: dict[str, Look] = {}
        self.objects: Variables = {}  # those whose looks may change without their being rebound
        self.is_outdated = False  # whether some of those have, or some globals
        self.rebound: Variables = {}  # those that have not been looked at since
        self.unsent: Flat = ()
        self.is_quiet = False  # nothing has happened to it since its last step
        # Of the running statement:
        self.line = 0  # if it is to be shown
        self.has_waited = False  # whether it has made a call
        self.error = ""
        self.earlier: dict[str, Look] = {}  # of the variables that it has changed

    def rebind(self, changes: Variables) -> None:
        self.rebound |= changes
        self.is_quiet = False

    def name_for(self, value: Any) -> str:
        """The first by the alphabet of the variables that hold this object, if any does."""
        first = ""
        for name, held in self.objects.items():
            if held is value and (not first or name < first):
                first = name
        return first

    def outdate(self) -> None:
        self.is_outdated, self.is_quiet = True, False


class StackWriter:
    """Each object has one text, so one change shows in every frame that holds the object."""

    def __init__(self, recording: Recording, replica: Replica, writer: FramesWriter) -> None:
        self.cards: list[Card] = []  # outermost first
        self.labeller = Labeller(recording.node_classes, replica)
        self.shown_globals = shown = _globals_to_show(recording)
        self._globals_in = Memo(lambda routine: [n for n in routine.global_names if n in shown])
        self.has_news = True  # whether a step has more to send than its own card's changes
        self.changed_at = -1  # when objects last changed
        self._latest: tuple[int, list[History]] = 0, []  # since when, and which
        self._histories = recording.heap.histories
        self._replica, self._writer, self._text = replica, writer, writer.text
        self._looks = {id(UNBOUND): GONE}  # the recording keeps every value, and so its id
        self._outdated: dict[int, int] = {}  # the values, in a move, of the looks just dropped
        self._texts: dict[int, int] = {}  # of the objects, as last sent
        self._new_texts: Flat = ()
        self._mutated: list[Any] = []
        self._stale: dict[Card, None] = {}  # those that wait, and have something to send
        self._globals: Variables = {}
        self._outside: dict[str, int] = {}  # the variables that are in no frame, as last sent
        self._shows_closure = False  # whether some of those may go with the next step

    def start(self, card: Card, names: list[str], sure_width: int) -> Flat:
        """Gives the texts of the call's label, with which the player starts off its variables."""
        given, depth, fitted = card.call.given, len(self.cards), None
        arguments: Flat = ()
        for name in names:
            value = given[name]
            look = card.looks[name] = self._looks.get(id(value)) or self.look(value)
            if look.label_width <= sure_width or self._finds_label(look, value, sure_width):
                label = look.label
            else:
                fitted = fitted or card.call.brief_arguments(self.labeller)
                label = self._text(fitted[name])
            if look.entry != label:
                card.unsent += self._text(name), look.entry
            if look.may_change:
                card.objects[name] = value
                if depth < look.depth:
                    look.depth = depth
            arguments += (label,)
        return arguments

    def _finds_label(self, look: Look, value: Any, sure_width: int) -> bool:
        """A short label is the same in every call."""
        if len(label := self.labeller.label(value)) > sure_width:
            return False
        look.label, look.label_width = self._text(label), len(label)
        return True

    def note_stale(self, card: Card) -> None:
        """A card that waits may have changed."""
        card.outdate()
        self._stale[card] = None
        self.has_news = True

    def set_globals(self, variables: Variables) -> None:
        self._globals = {name: variables[name] for name in variables if name in self.shown_globals}
        self.has_news = True
        for card in self.cards[-FRESH_FRAMES:]:
            if not card.is_outdated:
                card.outdate()

    def catch_up(self, time: int) -> list[History]:
        """Bring the objects to that time. Gives those that have changed."""
        earlier = self._replica.time
        if changed := self._replica.advance(time):
            self.changed_at, self._latest, self.has_news = time, (earlier, changed), True
            for history in changed:
                self._mutated.append(self._replica.twin(history.value))
            self._drop_looks(self.labeller.forget(changed))
        return changed

    def _drop_looks(self, histories: set[History]) -> None:
        outdated, depth = self._outdated, len(self.cards)
        for history in histories:
            if look := self._looks.pop(key := id(history.value), None):
                outdated[key] = look.entry
                depth = look.depth if look.depth < depth else depth
        for card in self.cards[max(depth, len(self.cards) - FRESH_FRAMES) :]:
            for value in card.objects.values():
                if id(value) in outdated:
                    card.outdate()
                    break

    def look(self, value: Any) -> Look:
        if look := self._looks.get(key := id(value)):
            return look
        entry = text = self._text(self.labeller.full(value))
        number = NOTHING
        if may_change := key in self._histories:
            twin = self._replica.twin(value)
            if (twin is not value or is_named_tuple(twin)) and type(twin) is not Abridged:
                if self._texts.get(number := self._writer.number(twin)) != entry:
                    self._texts[number] = entry
                    self._new_texts += number, entry
                    self.has_news = True
                entry = reference(number)
        look = self._looks[key] = Look(entry, text, may_change, number)
        return look

    def update(self, card: Card) -> None:
        """Bring a card up to date, after variables have been rebound or objects have changed."""
        rebound, looks, objects = card.rebound, card.looks, card.objects
        depth = len(self.cards) - 1 if self.cards and card is self.cards[-1] else 0
        if card.is_outdated:
            card.is_outdated, rebound = False, objects | rebound
            for name in self._globals_in[card.routine]:
                rebound[name] = self._globals.get(name, UNBOUND)
        for name, value in rebound.items():
            old = looks.get(name, GONE)
            if old is GONE and (len(looks) >= MAX_VARIABLES or not is_data(value)):
                continue
            look = looks[name] = self._looks.get(id(value)) or self.look(value)
            if look.may_change:
                objects[name] = value
                look.depth = depth if depth < look.depth else look.depth
            elif name in objects:
                del objects[name]
            if look is not old:
                card.earlier.setdefault(name, old)
                if look.entry != old.entry and name in card.routine.own_names:
                    card.unsent += self._text(name), look.entry
                if look is GONE:
                    del looks[name]
        card.rebound.clear()

    def take_changes_to_tell(self, card: Card, time: int) -> tuple[tuple[str, str], ...]:
        """Attributes and then variables, each with the code for its new value."""
        attributes = self._new_attributes(card) if self.changed_at == time else []
        changed, texts = [], self._writer.frames.texts
        for name, old in card.earlier.items():
            new = card.looks.get(name, old)
            if old.entry != new.entry or (old.text != new.text and not attributes):
                is_own = name in card.routine.own_names
                changed.append((name, "$" + name if is_own else "=" + texts[new.text]))
        card.earlier.clear()
        changed.sort()
        return (*attributes, *changed)

    def _new_attributes(self, card: Card) -> list[tuple[str, str]]:
        """Those that have just been assigned, such as `node.next`."""
        (earlier, changed), brief = self._latest, self.labeller.brief
        found = []
        for history in changed[:MAX_TOLD]:
            if not isinstance(history.layout, InstanceLayout):
                continue
            old, new = history.at(earlier), history.at(self.changed_at)
            if isinstance(old, list) and isinstance(new, list):
                owner = card.name_for(history.value) or brief(history.value)
                before = history.layout.attributes(old)
                for name, value in history.layout.attributes(new).items():
                    if before.get(name, UNBOUND) is not value:
                        found.append((f"{owner}.{name}", "=" + brief(value)))
        return found

    def take_news(self, top: Card | None) -> tuple[Flat, Flat]:
        """The changes in the other cards, and the objects' new texts. Update the top first."""
        for key, entry in self._outdated.items():
            if self._looks.get(key, GONE).entry != entry and top:  # a card that waits may hold it
                waiting = self.cards[-FRESH_FRAMES:]
                self._stale |= {card: None for card in waiting if card.is_outdated}
                break
        others: Flat = ()
        for card in self._stale:
            if card is not top:
                self.update(card)
                for at in range(0, len(card.unsent), 2):
                    others += card.number, *card.unsent[at : at + 2]
                card.unsent = ()
        if self.shown_globals or self._outside or (top and top.routine.free_names):
            others += self._changes_outside(top)
        if self._mutated or self._new_texts or top is None:
            self._writer.read_objects(self._mutated)
        new_texts = self._new_texts
        self._outdated, self._stale, self._mutated, self._new_texts = {}, {}, [], ()
        self.has_news = self._shows_closure
        return others, new_texts

    def _changes_outside(self, top: Card | None) -> Flat:
        """In the globals, and in the variables of a closure that no frame on show owns."""
        now = {name: self.look(value).entry for name, value in self._globals.items()}
        self._shows_closure = False
        if top:
            for name in top.routine.free_names:
                if name in top.looks and name not in top.cells:
                    now[name], self._shows_closure = top.looks[name].entry, True
        before, self._outside = self._outside, now
        changes: Flat = ()
        for name in before | now if now != before else ():
            if now.get(name) != before.get(name):
                changes += NOTHING, self._text(name), now.get(name, NOTHING)
        return changes


def _globals_to_show(recording: Recording) -> set[str]:
    """Those that change, and linked structures. Other constants would only be clutter."""
    first: Variables = {}
    changing: set[str] = set()
    for variables in recording.globals:
        changing.update(n for n, v in variables.items() if first.setdefault(n, v) is not v)
    histories = recording.heap.histories
    for name, value in first.items():
        if name not in changing and (history := histories.get(id(value))):
            twin = Replica(recording.heap, history.times[0]).twin(value)
            sources = (Source(one.name, [], list(one.lines)) for one in recording.counts)
            if _ever_changes(history, histories) or is_linked(name, twin, sources):
                changing.add(name)
    return changing


def _ever_changes(top: History, histories: dict[int, History]) -> bool:
    waiting, met = [top], {top}
    for history in waiting:  # which grows on the way
        if any(type(change) is not Abridged for change in history.changes[1:]):
            return True
        held = set(history.ever_held(histories)) - met
        met |= held
        waiting += held
    return False
