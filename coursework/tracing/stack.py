"""The call stack as the player shows it, and what must be sent to keep that true."""

from typing import Any

from coursework.player import FramesWriter, Source, is_linked
from coursework.tracing.calls import UNBOUND, Kind, Recording, Variables, is_data
from coursework.tracing.heap import Abridged, History
from coursework.tracing.labels import ever_held
from coursework.tracing.layouts import INSTANCE, is_named_tuple
from coursework.tracing.replica import Replica
from coursework.tracing.reprs import describe
from coursework.tracing.states import State

MAX_VARIABLES = 40
MAX_TOLD = 3  # objects whose attributes one sentence tells of
FRESH_FRAMES = 21  # the player lists no more than these

Entry = str | int  # a value's text, or the number of an object
Look = tuple[Entry, str]  # an entry, and its text
Changes = dict[str, Entry | None]  # None deletes a variable


class FrameCard:
    """Variables on show: those of one call, or those that are in no frame."""

    __slots__ = ("earlier", "epoch", "looks", "number", "objects", "unsent")

    def __init__(self, number: int, looks: dict[str, Look]) -> None:
        self.number = number
        self.looks = looks
        self.objects: Variables = {}  # those whose looks may change without their being rebound
        self.epoch = 0  # when those were last looked at
        self.unsent: Changes = {}
        self.earlier: dict[str, Look | None] = {}  # of those changed in the running statement

    def take_changes(self) -> Changes:
        """In an order that does not depend on the version of Python."""
        changes, self.unsent = self.unsent, {}
        return dict(sorted(changes.items())) if len(changes) > 1 else changes

    def changed_names(self, only_rebound: bool) -> list[str]:
        """Of the variables that the running statement has left looking different."""
        names = []
        for name, old in self.earlier.items():
            new = self.looks.get(name)
            if new and (old is None or old[0] != new[0] or (not only_rebound and old != new)):
                names.append(name)
        return names


class StackWriter:
    """Each object has one text, so one change shows in every frame that holds the object."""

    def __init__(self, recording: Recording, state: State, writer: FramesWriter) -> None:
        self._texts: dict[int, str] = {}  # of the objects
        self.new_texts: dict[int, str] = {}  # which the next step must tell of
        self.mutated: list[Any] = []  # likewise
        self.shown_globals = _globals_to_show(recording)
        self._recording = recording
        self._histories = recording.heap.histories
        self._replica = state.replica
        self._briefs: dict[History, str] = {}
        state.replica.texts = self._briefs
        self._writer = writer
        self._fresh: dict[History, Look] = {}
        self.changed_at = -1  # when objects last changed
        self._latest: tuple[int, list[History]] = 0, []  # since when, and which
        self.epoch = 0  # goes up whenever objects change

    def catch_up(self, time: int) -> set[History] | None:
        """Bring the objects to that time. Gives those that look different, if there are any."""
        earlier = self._replica.time
        if not (changed := self._replica.advance(time)):
            return None
        self.changed_at, self._latest = time, (earlier, changed)
        for history in changed:
            self.mutated.append(self._replica.twin(history.value))
        affected = self._replica.with_holders(changed)
        self.epoch += 1
        for history in affected:
            self._fresh.pop(history, None)
            self._briefs.pop(history, None)
        return affected

    def look(self, value: Any) -> Look:
        history = self._histories.get(id(value))
        if history is None:
            return (text := describe(value)), text
        if (look := self._fresh.get(history)) is None:
            twin = self._replica.twin(value)
            text = self._recording.names.describe(value, self._replica, opened=True)
            look = text, text
            if (twin is not value or is_named_tuple(twin)) and type(twin) is not Abridged:
                look = (number := self._writer.number(twin)), text
                if self._texts.get(number) != text:
                    self._texts[number] = self.new_texts[number] = text
            self._fresh[history] = look
        return look

    def new_attributes(self, variables: Variables) -> dict[str, str]:
        """The attributes that have just been assigned, such as `node.next`, with their texts."""
        (earlier, changed), time = self._latest, self.changed_at
        found: dict[str, str] = {}
        for history in changed[:MAX_TOLD]:
            if history.layout is not INSTANCE:
                continue
            old, new = history.at(earlier), history.at(time)
            if isinstance(old, list) and isinstance(new, list):
                before = dict(zip(old[::2], old[1::2], strict=True))
                holders = (name for name, value in variables.items() if value is history.value)
                owner = min(holders, default="") or self._brief(history.value)
                for name, value in zip(new[::2], new[1::2], strict=True):
                    if before.get(name, UNBOUND) is not value:
                        found[f"{owner}.{name}"] = self._brief(value)
        return found

    def _brief(self, value: Any) -> str:
        return self._recording.names.describe(value, self._replica)

    def update(self, card: FrameCard, rebound: Variables) -> None:
        """Bring a card up to date, given the variables that have been rebound or deleted."""
        if card.epoch != self.epoch and card.objects:
            rebound = card.objects | rebound
        card.epoch, looks, objects = self.epoch, card.looks, card.objects
        for name, value in rebound.items():
            old = looks.get(name)
            if old is None and (len(looks) >= MAX_VARIABLES or not is_data(value)):
                continue
            if history := self._histories.get(id(value)):
                objects[name] = value
                if (look := self._fresh.get(history) or self.look(value)) is old:
                    continue
            else:
                objects.pop(name, None)
                if value is UNBOUND:
                    del looks[name]
                    card.unsent[name] = None
                    continue
                look = (text := describe(value)), text
            if look != old:
                looks[name] = look
                card.earlier.setdefault(name, old)
                if old is None or old[0] != look[0]:
                    card.unsent[name] = look[0]

    def replace(self, card: FrameCard, variables: Variables) -> None:
        """Make the card show just these variables."""
        self.update(card, dict.fromkeys(card.looks, UNBOUND) | variables)


def _globals_to_show(recording: Recording) -> set[str]:
    """Those that change, and linked structures. Other constants would only be clutter."""
    first: Variables = {}
    changing: set[str] = set()
    for kind, _, _, variables, _ in map(recording.events.__getitem__, recording.asides):
        if kind is Kind.GLOBALS and variables:
            changing.update(n for n, v in variables.items() if first.setdefault(n, v) is not v)
    histories = recording.heap.histories
    sources = [Source(routine.name, [], list(routine.lines)) for routine in recording.counts]
    for name, value in first.items():
        if name not in changing and (history := histories.get(id(value))):
            replica = Replica(recording.heap, history.times[0])
            if _ever_changes(value, histories) or is_linked(name, replica.twin(value), sources):
                changing.add(name)
    return changing


def _ever_changes(value: Any, histories: dict[int, History]) -> bool:
    waiting, met = [value], {id(value)}
    while waiting:
        if history := histories.get(id(waiting.pop())):
            if any(type(change) is not Abridged for change in history.changes[1:]):
                return True
            held = {id(item): item for item in ever_held(history) if id(item) not in met}
            met.update(held)
            waiting += held.values()
    return False
