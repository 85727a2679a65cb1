"""Deciding which student or group each uploaded file belongs to.

Files are one person's only if the platform or the roster says so, or if they have the same name or
typed id and nothing says otherwise. Where the evidence disagrees, the person is flagged.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from coursework.classroom.intake.downloads import File, Sender, Upload
from coursework.classroom.intake.names import personal_part, spellings
from coursework.classroom.intake.roster import Member, Roster
from coursework.classroom.student.notebook import plain_id
from coursework.support import quoted


@dataclass(eq=False)
class Person:
    """A student or a group, with their files. `identify` fills in the fields from `members` on."""

    sender: Sender
    files: list[File]
    uploads: list[Upload] = field(default_factory=list)  # those files that are in an open download
    members: tuple[Member, ...] = ()  # on the roster
    roster_id: str = ""  # as the roster writes it
    id: str = ""  # chooses the variants, if there is one to go by
    id_flags: list[str] = field(default_factory=list)  # doubts about that id
    flags: list[str] = field(default_factory=list)  # doubts about whose work it is

    @property
    def typed_ids(self) -> list[str]:
        """Return the distinct student ids that are typed in this person's files, sorted."""
        return sorted({file.typed_id for file in self.files} - {""})

    def personal_name(self, title: str) -> str:
        """Return what is personal in the sender's name, given the assignment's `title`."""
        return "" if self.sender.is_anonymous else personal_part(self.sender.name, title)


def sort_by_person(
    uploads: list[Upload], roster: Roster, title: str, known: Sequence[Person] = ()
) -> list[Person]:
    """Add each of `uploads` to one of the `known` people or a new one. Return all who got any.

    `title` is the assignment's name.
    """
    by_key: dict[object, set[Person]] = defaultdict(set)  # so that few pairs are compared

    def enter(person: Person) -> Person:
        """Match `person` to the roster, index them by their keys, and return them."""
        person.members = roster.authors(person.sender, person.typed_ids, title)
        paths = [(f.digest, path) for f in person.files for path in (f.path, Path(f.path).name)]
        for key in [*_match_keys(person, title), *paths]:
            by_key[key].add(person)
        return person

    people = list(map(enter, known))
    # The files with the most evidence come first, so that the others have someone to join.
    for upload in sorted(uploads, key=lambda up: (not up.sender.platform, not up.file.typed_id)):
        sender, file = upload.sender, upload.file
        new = Person(sender, [file], members=roster.authors(sender, [file.typed_id], title))
        near = {person for key in _match_keys(new, title) for person in by_key[key]}
        surely = by_key[sender] if sender.platform else by_key[file.digest, file.path]
        matches = surely or {person for person in near if _is_same_person(new, person, title)}
        if len(matches) > 1:  # namesakes
            matches = {person for person in matches if file.typed_id in person.typed_ids}
        (owner,) = matches if len(matches) == 1 else [Person(sender, [])]
        if sender.platform and not sender.is_anonymous:
            owner.sender = sender
        owner.files, owner.uploads = [*owner.files, file], [*owner.uploads, upload]
        people.append(enter(owner))
    return [person for person in dict.fromkeys(people) if person.uploads]


def _match_keys(person: Person, title: str) -> set[object]:
    """Return the ids and names of `person`. Two people who share none cannot be the same.

    `title` is the assignment's name, which is left out of people's names.
    """
    sender, names = person.sender, spellings(person.personal_name(title))
    return {sender, sender.platform_id, *person.typed_ids, *person.members, *names} - {""}


def _is_same_person(one: Person, other: Person, title: str) -> bool:
    """Return whether the evidence makes `one` and `other` a single student or group.

    `title` is the assignment's name, which is left out of people's names.
    """
    same_id = bool(set(one.typed_ids) & set(other.typed_ids))
    ids_differ = bool(one.typed_ids and other.typed_ids) and not same_id
    if one.sender.platform and one.sender.platform == other.sender.platform:
        # Two senders on one platform differ, unless it has renamed one, or ended blind marking.
        is_revealed = one.sender.is_anonymous != other.sender.is_anonymous
        same_number = one.sender.platform_id == other.sender.platform_id
        return (is_revealed or not ids_differ) if same_number else (is_revealed and same_id)
    if one.members and other.members:
        return one.members == other.members
    if same_id:
        return _could_share_a_name(one, other, title) or _could_share_a_name(other, one, title)
    names = spellings(one.personal_name(title)) & spellings(other.personal_name(title))
    return bool(names) and not ids_differ


def _could_share_a_name(part: Person, whole: Person, title: str) -> bool:
    """Return whether the name of `part`, less any id, could be some of the name of `whole`.

    `title` is the assignment's name, which is left out of people's names.
    """
    words = [word for word in part.personal_name(title).split() if word not in part.typed_ids]
    name = whole.personal_name(title)
    if whole.sender.platform == "canvas":  # which runs the last and first names together
        fits = all(name.startswith(word) or name.endswith(word) for word in words)
        return fits or name in spellings(" ".join(words))
    return set(words) <= set(name.split())


def identify(
    people: Sequence[Person], roster: Roster, title: str, sheet: Roster | None = None
) -> None:
    """Give each of `people` their place on the `roster`, the id to mark for, and any flags.

    `title` is the assignment's name. With no roster, the lines of a `sheet`, or else Gradescope's
    list of submitters, can contradict an id.
    """
    submitters = [
        Member((school_id,), name, email)
        for sender in (each.sender for each in people if each.sender.platform == "gradescope")
        for school_id, email, name in sender.aliases
    ]
    listed = next((each for each in (roster, sheet) if each and each.members), Roster(submitters))
    typed_ids = {typed for person in people for typed in person.typed_ids}
    usual = roster.id_column(typed_ids)
    has_their_ids = 2 * len(listed.find("id", *typed_ids)) >= len(typed_ids)
    for person in people:
        members = person.members = roster.authors(person.sender, person.typed_ids, title)
        written = [member.written_id(usual) for member in members]
        own = [typed for typed in person.typed_ids if not members or _has_id(members, typed)]
        person.id = next(iter(own + list(map(plain_id, written))), "")
        person.roster_id = " ".join(written)
        person.flags = ["not on the roster"] * bool(roster.members and not members)
        person.id_flags = list(_id_flags(person, listed, has_their_ids, title))
    _flag_shared_evidence(people, title)


def _has_id(members: Sequence[Member], typed: str) -> bool:
    """Return whether `typed` is an id of one of `members`."""
    return any(typed in member.ids for member in members)


def _id_flags(person: Person, listed: Roster, has_their_ids: bool, title: str) -> Iterator[str]:
    """Yield the doubt about the id of `person`, if there is one.

    `listed` is a class list. `has_their_ids` says whether most of the typed ids are on it.
    `title` is the assignment's name.
    """
    typed, lines = person.typed_ids, listed.authors(person.sender, person.typed_ids, title)
    instead = f"so marked for the roster's {quoted(person.id)}"
    if not person.id:
        yield "blank id: the questions that vary were not marked"
    elif not typed:
        yield f"blank id, {instead}"
    elif person.id not in typed:
        yield f"conflicting id: {quoted(typed[0])} was typed, {instead}"
    elif len(typed) > 1:
        yield f"conflicting id: their files have {' and '.join(map(quoted, typed))}"
    elif listed.find("id", person.id) and not _has_id(lines, person.id):
        yield f"conflicting id: {quoted(person.id)} is on the class list under another name"
    elif lines and has_their_ids and not _has_id(lines, person.id):
        yield f"conflicting id: {quoted(person.id)} is not the id that the platform has for them"


def _flag_shared_evidence(people: Sequence[Person], title: str) -> None:
    """Flag those of `people` who share a typed id, a line of the roster or a name with another.

    `title` is the assignment's name, which is left out of people's names.
    """
    times_typed = Counter(typed for person in people for typed in person.typed_ids)
    times_matched = Counter(member for person in people for member in person.members)
    named = defaultdict(list)
    for person in people:
        for name in _names(person, title):
            named[name].append(person)
    for person in people:
        for typed in person.typed_ids:
            if times_typed[typed] > 1:
                person.id_flags.append(
                    f"duplicated id: another submission also has {quoted(typed)}"
                )
            elif named[typed] and person not in named[typed] and not person.members:
                person.id_flags.append(f"conflicting id: {quoted(typed)} is another student's")
        person.flags += [
            f"another submission also matches {quoted(member.name)} on the roster"
            for member in person.members
            if times_matched[member] > 1
        ]
        namesakes = {other for name in _names(person, title) for other in named[name]}
        if len(namesakes) > 1 and not all(
            each.sender.platform or each.members for each in namesakes
        ):
            person.flags.append("another submission has the same name")


def _names(person: Person, title: str) -> set[str]:
    """Return the spellings of the name of `person`. "Li Wei (1)" is a name of its own.

    `title` is the assignment's name, which is left out of the spellings.
    """
    name = personal_part(person.sender.name.replace("(", " "), title)
    return set() if person.sender.is_anonymous else spellings(name)
