"""The call stack as the player shows it, and what must be sent to keep that true."""

from typing import Any

from coursework.pictures import View
from coursework.player import NOTHING, FramesWriter, Source, is_linked, reference
from coursework.tracing.calls import UNBOUND, Call, Recording, Variables, is_data
from coursework.tracing.heap import Abridged, History
from coursework.tracing.labels import Labeller
from coursework.tracing.layouts import InstanceLayout, is_named_tuple
from coursework.tracing.replica import Replica
from coursework.tracing.source import Routine

MAX_VARIABLES = 40
MAX_TOLD = 3  # objects whose attributes one sentence tells of
FRESH_FRAMES = 21  # the player lists no more than these

Look = tuple[int, int]  # a variable's value as a `StepMove` has it, and the index of its text
Flat = tuple[int, ...]  # as in a `StepMove`
GONE: Look = NOTHING, NOTHING
NO_VARIABLES: Variables = {}  # shared, so it is replaced and never changed


class Card:
    """Variables on show: as a rule, those of one call."""

    __slots__ = (
        "call", "cells", "closure", "earlier", "error", "has_waited", "is_outdated", "is_quiet",
        "line", "looks", "number", "objects", "outer", "rebound", "routine", "unsent", "view",
    )  # fmt: skip

    def __init__(self, call: Call, routine: Routine) -> None:
        self.call = call
        self.routine = routine
        self.number = NOTHING  # of the call, among those on show
        self.view: View | None = None
        self.looks: dict[str, Look] = {}
        self.objects: Variables = {}  # those whose looks may change without their being rebound
        self.is_outdated = False  # whether some of those have
        self.rebound = NO_VARIABLES  # those that have not been looked at since
        self.unsent: Flat = ()
        self.is_quiet = False  # nothing has happened to it since its last step
        self.closure = NO_VARIABLES  # which the frames that own them show
        self.cells: tuple[str, ...] = ()  # the closure variables that it or a card below owns
        self.outer: Card | None = None  # the outer variables that its statements may change
        # Of the running statement:
        self.line = 0  # if it is to be shown
        self.has_waited = False  # whether it has made a call
        self.error = ""
        self.earlier: dict[str, Look] = {}  # of the variables that it has changed

    def rebind(self, changes: Variables) -> None:
        self.rebound, self.is_quiet = self.rebound | changes, False

    def outdate(self) -> None:
        """Its objects or its outer variables may look different."""
        self.is_outdated, self.is_quiet = True, False
        if self.outer:
            self.outer.is_outdated = True


def outer_card() -> Card:
    """One for variables that belong to no one call."""
    no_call: Any = None
    card = Card(no_call, no_call)
    card.outdate()
    return card


class StackWriter:
    """Each object has one text, so one change shows in every frame that holds the object."""

    def __init__(self, recording: Recording, replica: Replica, writer: FramesWriter) -> None:
        self.cards: list[Card] = []  # outermost first
        self.labeller = Labeller(recording.node_classes, replica)
        self.shown_globals = _globals_to_show(recording)
        self.has_news = True  # whether a step has more to send than its own card's changes
        self.changed_at = -1  # when objects last changed
        self._latest: tuple[int, list[History]] = 0, []  # since when, and which
        self._histories = recording.heap.histories
        self._replica, self._writer = replica, writer
        self._looks = {id(UNBOUND): GONE}  # the recording keeps every value, and so its id
        self._outdated: dict[int, int] = {}  # looks dropped since the last step: how they began
        self._texts: dict[int, int] = {}  # of the objects, as last sent
        self._new_texts: Flat = ()
        self._mutated: list[Any] = []
        self._stale: dict[Card, None] = {}  # those that wait, and have something to send
        self._globals: Variables = {}
        self._globals_card = outer_card()

    def start(self, card: Card, labels: dict[str, str]) -> list[int]:
        """Gives the texts of the call's label, with which the player starts off its variables."""
        given, text, arguments = card.call.given, self._writer.text, []
        for name in labels:
            value, label = given[name], text(labels[name])
            look = card.looks[name] = self._looks.get(key := id(value)) or self.look(value)
            if look[0] != label:
                card.unsent += text(name), look[0]
            if key in self._histories:
                card.objects[name] = value
            arguments.append(label)
        return arguments

    def note_stale(self, card: Card) -> None:
        """A card that waits may have changed."""
        card.outdate()
        self._stale[card] = None
        self.has_news = True

    def set_globals(self, variables: Variables) -> None:
        self._globals = {name: variables[name] for name in variables if name in self.shown_globals}
        self._globals_card.outdate()
        for card in self.cards[-FRESH_FRAMES:]:
            card.outdate()

    def catch_up(self, time: int) -> list[History]:
        """Bring the objects to that time. Gives those that have changed."""
        earlier = self._replica.time
        if changed := self._replica.advance(time):
            self.changed_at, self._latest, self.has_news = time, (earlier, changed), True
            for history in changed:
                self._mutated.append(self._replica.twin(history.value))
            for history in self.labeller.forget(changed):
                if look := self._looks.pop(id(history.value), None):
                    self._outdated[id(history.value)] = look[0]
            self._globals_card.is_outdated = True
            is_untouched = self._outdated.keys().isdisjoint
            for card in self.cards[-FRESH_FRAMES:]:
                if card.outer or not (
                    card.is_outdated or is_untouched(map(id, card.objects.values()))
                ):
                    card.outdate()
        return changed

    def look(self, value: Any) -> Look:
        if look := self._looks.get(id(value)):
            return look
        entry = text = self._writer.text(self.labeller.full(value))
        if id(value) in self._histories:
            twin = self._replica.twin(value)
            if (twin is not value or is_named_tuple(twin)) and type(twin) is not Abridged:
                if self._texts.get(number := self._writer.number(twin)) != entry:
                    self._texts[number] = entry
                    self._new_texts += number, entry
                    self.has_news = True
                entry = reference(number)
        look = self._looks[id(value)] = entry, text
        return look

    def update(self, card: Card) -> None:
        """Bring a card up to date, after variables have been rebound or objects have changed."""
        if card.outer and card.rebound:
            self._set_closure_apart(card)
        rebound, looks, objects = card.rebound, card.looks, card.objects
        if card.is_outdated:
            card.is_outdated, rebound = False, objects | rebound
        for name, value in rebound.items():
            old = looks.get(name, GONE)
            if old is GONE and (len(looks) >= MAX_VARIABLES or not is_data(value)):
                continue
            if id(value) in self._histories:
                objects[name] = value
            elif name in objects:
                del objects[name]
            look = looks[name] = self._looks.get(id(value)) or self.look(value)
            if look is not old:
                card.earlier.setdefault(name, old)
                if look[0] != old[0]:
                    card.unsent += self._writer.text(name), look[0]
                if look is GONE:
                    del looks[name]
        card.rebound = NO_VARIABLES

    def _set_closure_apart(self, card: Card) -> None:
        free, rebound = card.routine.free_names, card.rebound
        if not rebound.keys().isdisjoint(free):
            card.closure = card.closure | {name: rebound[name] for name in free if name in rebound}
            card.rebound = {name: rebound[name] for name in rebound if name not in free}
            card.outdate()

    def update_outer(self, card: Card, outer: Card) -> None:
        names = card.routine.global_names
        named = {name: value for name, value in self._globals.items() if name in names}
        self._replace(outer, named | card.closure)

    def _replace(self, card: Card, variables: Variables) -> None:
        """Make the card show just these variables."""
        card.rebound = dict.fromkeys(card.looks, UNBOUND) | variables
        self.update(card)

    def take_changes_to_tell(self, card: Card, time: int) -> tuple[tuple[str, str], ...]:
        """Attributes and then variables, each with the code for its new value."""
        attributes = self._new_attributes(card) if self.changed_at == time else []
        changed = []
        for owner in (card, card.outer) if card.outer else (card,):
            for name, old in owner.earlier.items():
                new = owner.looks.get(name, old)
                if old[0] != new[0] or (old != new and not attributes):
                    code = "$" + name if owner is card else "=" + self._writer.frames.texts[new[1]]
                    changed.append((name, code))
            owner.earlier.clear()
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
                variables = card.objects | card.closure
                holders = [name for name, value in variables.items() if value is history.value]
                owner = min(holders) if holders else brief(history.value)
                before = history.layout.attributes(old)
                for name, value in history.layout.attributes(new).items():
                    if before.get(name, UNBOUND) is not value:
                        found.append((f"{owner}.{name}", "=" + brief(value)))
        return found

    def take_news(self, top: Card | None) -> tuple[Flat, Flat]:
        """The changes in the other cards, and the objects' new texts. Update the top first."""
        for key, entry in self._outdated.items():
            if self._looks.get(key, GONE)[0] != entry and top:  # perhaps a card that waits holds it
                self._stale |= {
                    card: None for card in self.cards[-FRESH_FRAMES:] if card.is_outdated
                }
                break
        others: Flat = ()
        for card in self._stale:
            if card is not top:
                self.update(card)
                others += _take_unsent(card)
        if self.shown_globals or self._globals_card.looks or (top and top.closure):
            self._update_globals(top)
            others += _take_unsent(self._globals_card)
        if self._mutated or self._new_texts or top is None:
            self._writer.read_objects(self._mutated)
        new_texts = self._new_texts
        self._outdated, self._stale, self._mutated, self._new_texts = {}, {}, [], ()
        self.has_news = bool(self.shown_globals or self._globals_card.looks)
        return others, new_texts

    def _update_globals(self, top: Card | None) -> None:
        """They include the variables of a closure that no frame on show owns."""
        card, closure = self._globals_card, top.closure.items() if top else ()
        loose = {name: value for name, value in closure if top and name not in top.cells}
        if card.is_outdated or loose or card.closure:
            card.closure = loose
            self._replace(card, self._globals | loose)

    def leave_all(self) -> None:
        """The player skips to an empty stack."""
        self._stale.clear()


def _take_unsent(card: Card) -> Flat:
    flat: Flat = ()
    for at in range(0, len(card.unsent), 2):
        flat += card.number, *card.unsent[at : at + 2]
    card.unsent = ()
    return flat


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
