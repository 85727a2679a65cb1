"""Which files are one person's, and which record they belong to."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

from coursework.classroom.course import digest
from coursework.classroom.intake.downloads import Sender
from coursework.classroom.intake.names import overlaps, spellings, squashed
from coursework.classroom.intake.roster import Member

MAX_KEY = 50  # characters of up to four bytes each, in file names of up to 255

# What nbgrader takes for a pattern, Formgrader for markup or a link, or Windows for a device.
UNSAFE = re.compile(r"""[^\w '=@+,().~-]|^[. ]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)$""", re.I)


@dataclass(frozen=True)
class Person:
    """What one file tells of its author."""

    sender: Sender
    name: str  # the personal part of the sender's
    typed_id: str
    member: Member | None

    @cached_property
    def spellings(self) -> set[str]:
        if self.sender.is_anonymous:
            return set()
        return spellings(self.name) | spellings(self.sender.name)

    @property
    def clues(self) -> set[object]:
        """Two files of one person's have at least one of these in common."""
        sender = self.sender
        found = {sender, sender.platform_id, self.typed_id, self.member, *self.spellings}
        return set(filter(None, found))


def is_same_person(new: Person, known: Person, *, together: bool) -> bool:
    """Whether two files are one person's. `together` says that one download has both.

    A typed id alone is never enough, since a copied notebook has it too.
    """
    same_id = bool(new.typed_id) and new.typed_id == known.typed_id
    ids_differ = bool(new.typed_id and known.typed_id) and not same_id
    numbers = {new.sender.platform_id, known.sender.platform_id}
    if "" not in numbers:  # the platform has renamed someone, or has revealed their name
        is_revealed = new.sender.is_anonymous != known.sender.is_anonymous
        if len(numbers) == 1:
            return not together and (is_revealed or not ids_differ)
        return not together and is_revealed and same_id
    if new.member and known.member:
        return new.member == known.member and not (together and ids_differ)
    if same_id and _names_overlap(new, known):
        return True
    if together and numbers == {""}:
        return False
    if not together and new.sender.name == known.sender.name:
        return True
    return bool(new.spellings & known.spellings) and not ids_differ


def _names_overlap(one: Person, other: Person) -> bool:
    def is_part(part: Person, whole: Person) -> bool:  # Canvas runs a name's words together
        name, words = squashed(whole.name), part.name.split()
        ends = [name.startswith(word) or name.endswith(word) for word in words]
        return bool(whole.sender.platform_id and words) and all(ends)

    return overlaps(one.name, other.name) or is_part(one, other) or is_part(other, one)


class Register:
    """The people who have handed in an assignment, each under the key of their record."""

    def __init__(self, people: dict[str, Person], arriving: Iterable[Sender]) -> None:
        self._people: dict[str, Person] = {}
        self._folded_keys: set[str] = set()
        self._by_clue: dict[object, set[str]] = defaultdict(set)
        self._arriving = set(arriving)
        for key, person in people.items():
            self._add(key, person)

    def key_for(self, person: Person) -> str:
        """The key of the one record that is certainly this person's, or else a new one."""
        near = {key: self._people[key] for clue in person.clues for key in self._by_clue[clue]}
        keys = [key for key in near if _is_same_sender(person, near[key])] or [
            key
            for key, known in near.items()
            if is_same_person(person, known, together=self._is_arriving(known, person))
        ]
        if len(keys) > 1:  # namesakes
            keys = [key for key in keys if near[key].typed_id == (person.typed_id or None)]
        if len(keys) != 1:
            return self._add(self._new_key(person.sender), person)
        if person.sender.platform_id:  # so that no namesake on the platform can claim it too
            self._add(keys[0], person)
        return keys[0]

    def _is_arriving(self, known: Person, person: Person) -> bool:
        return known.sender in self._arriving and known.sender != person.sender

    def _add(self, key: str, person: Person) -> str:
        self._people[key] = person
        self._folded_keys.add(key.casefold())
        for clue in person.clues:
            self._by_clue[clue].add(key)
        return key

    def _new_key(self, sender: Sender) -> str:
        key = safe_key(sender.name)
        suffixed = f"{key}-{safe_key(sender.platform_id) or digest(sender.name)[:6]}"
        keys = chain([key, suffixed], (f"{suffixed}-{copy}" for copy in count(2)))
        return next(each for each in keys if each.casefold() not in self._folded_keys)


def _is_same_sender(new: Person, known: Person) -> bool:
    are_namesakes = new.member and known.member and new.member != known.member
    return new.sender == known.sender and bool(new.sender.platform_id or not are_namesakes)


def safe_key(name: str) -> str:
    """The name if it can serve as a folder and an nbgrader id, or else one like it.

    >>> safe_key("Zoë O'Brien"), safe_key("x[1]")
    ("Zoë O'Brien", 'x_1_-...')
    """
    safe = UNSAFE.sub("_", name[:MAX_KEY])
    return name if safe == name else f"{safe}-{digest(name)[:6]}"
