"""The class list, and the id that each submission is marked for."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from coursework.classroom.intake import spreadsheets as tables
from coursework.classroom.intake.downloads import Sender
from coursework.classroom.intake.names import (
    overlaps,
    personal_part,
    spellings,
    squashed,
    words_of,
)
from coursework.classroom.intake.spreadsheets import Header, bare, cell_at, cell_id
from coursework.classroom.student.notebook import plain_id
from coursework.support import InputError, quoted

MANGLED_NUMBER = re.compile(r"\d[.,]\d+e\+\d+")
NAME_TITLES = (*tables.FULL_NAME, *tables.LAST_NAME, *tables.FIRST_NAME)
ID_TITLES = (*tables.SCHOOL_ID, "id", *tables.USERNAME)


@dataclass(frozen=True)
class Member:
    """A student, as a line of a class list or of a platform's sheet has them."""

    written_ids: tuple[str, ...]  # one for each column of ids, as the roster writes them
    name: str
    email: str = ""
    platform_id: str = ""
    groups: tuple[str, ...] = ()  # the cells that could name their group
    line: int = 0  # in a sheet

    @cached_property
    def id(self) -> str:
        return plain_id(next(filter(None, self.written_ids), ""))

    @cached_property
    def ids(self) -> set[str]:
        """Whatever the student might rightly type as their id."""
        return set(map(plain_id, (*self.written_ids, self.email))) - {""}

    @cached_property
    def spellings(self) -> set[str]:
        return spellings(self.name) | {squashed(self.id), squashed(self.email)} - {""}

    def written_id(self, preferred: int) -> str:
        return self.written_ids[preferred] or next(filter(None, self.written_ids), "")


class Index:
    """Finds members by their keys, so that no student is compared with the whole class."""

    def __init__(self, members: Iterable[Member], keys: Callable[[Member], Iterable[str]]) -> None:
        self._members: dict[str, list[Member]] = defaultdict(list)
        for member in members:
            for key in filter(None, keys(member)):
                self._members[key].append(member)

    def find(self, *keys: str) -> list[Member]:
        return list(dict.fromkeys(each for key in keys for each in self._members.get(key, ())))


class Roster:
    """The members of a class, of whom there are none if the instructor gave no list."""

    def __init__(self, members: Sequence[Member] = ()) -> None:
        self.members = members
        self.by_id = Index(members, lambda member: member.ids)
        self.by_group = Index(members, lambda member: map(squashed, member.groups))
        self.by_name = Index(members, lambda member: spellings(member.name))
        self._by_spelling = Index(members, lambda member: member.spellings)
        self.by_number = Index(members, lambda member: [member.platform_id])

    def named(self, sender: Sender) -> list[Member]:
        """Who the sender could be. The strictest test that finds anyone decides."""
        as_id = plain_id(sender.name)
        named = self._by_spelling.find(squashed(sender.name))
        same_number = self.by_number.find(sender.platform_id)
        return (
            [member for member in named if member in same_number]
            or [member for member in self.by_id.find(as_id) if member.id == as_id]
            or [member for member in named if member.name == sender.name]
            or named
            or same_number
            or self.by_id.find(as_id)
        )

    def author(self, sender: Sender, typed: str, assignment: str) -> Member | None:
        """The file's name decides. The typed id only settles what the name leaves open."""
        owners = self.by_id.find(typed)
        if sender.is_anonymous:
            return owners[0] if len(owners) == 1 else None
        name = personal_part(sender.original.name, assignment)
        candidates = (
            self.named(sender)
            or self.named(sender.original)
            or self.named(Sender(name))
            or [owner for owner in owners if overlaps(name, owner.name) or typed in name.split()]
        )
        if len(candidates) > 1:
            candidates = [member for member in candidates if member in owners]
        return candidates[0] if candidates else None

    def id_column(self, typed: set[str]) -> int:
        """Which of its columns of ids the class mostly typed."""
        by_column = zip(*(member.written_ids for member in self.members), strict=True)
        matches = [len(typed.intersection(map(plain_id, ids))) for ids in by_column]
        return matches.index(max(matches)) if matches else 0


def read_roster(path: Path) -> Roster:
    """The students in a table that has a column of ids and one of names."""
    rows = tables.read_table(path).rows
    start = next((at for at, row in enumerate(rows) if _is_header(row)), None)
    if start is None:
        raise InputError(
            f"{path} has no header row with both a column of ids and one of names. Give them the "
            "titles `id` and `name` (or `first name` and `last name`). Canvas's and Moodle's own "
            "titles are known in English, and Moodle's in German, French and Spanish."
            + " Only a workbook's first sheet is read."
            * (path.suffix.lower() == ".xlsx")
        )
    header, body = Header(rows[start]), rows[start + 1 :]
    id_columns = _id_columns(path, header, body)
    members: dict[str, Member] = {}
    for line, row in enumerate(body, start=start + 2):
        member = _member(header, row, id_columns)
        if _is_student(member) and not _is_header(row):
            _check(member, members.get(member.id), f"{path}, row {line}")
            members[member.id] = member
    if not members:
        raise InputError(f"{path} has a header but no students.")
    return Roster(list(members.values()))


def _is_header(row: list[str]) -> bool:
    header = Header(row)
    return bool(header.columns(*NAME_TITLES) and header.columns(*ID_TITLES))


def _id_columns(path: Path, header: Header, body: list[list[str]]) -> list[int]:
    def holds_participants(at: int) -> bool:  # as "ID" does in a German worksheet
        found = (tables.PARTICIPANT.fullmatch(cell_at(row, at)) for row in body)
        return any(each and Sender(each["word"], each["number"]).is_anonymous for each in found)

    found = [at for at in header.columns(*ID_TITLES) if not holds_participants(at)]
    if not found:
        raise InputError(
            f"{path} has Moodle's participant numbers, but not the ids that students type. "
            "Export the gradebook, or add a column called `student id`."
        )
    return found


def _member(header: Header, row: list[str], id_columns: list[int]) -> Member:
    number_titles = ["id"] if header.columns("section") else ["canvasid", "platformid"]
    return Member(
        tuple(bare(cell_at(row, at)) for at in id_columns),
        name=header.name(row),
        email=header.cell(row, *tables.EMAIL),
        platform_id=cell_id(header.cell(row, *number_titles)),
        groups=(header.cell(row, *tables.GROUP),),
    )


def _is_student(member: Member) -> bool:
    """Canvas adds a row of points, and one for its Student View."""
    is_extra = spellings(member.name) & {"pointspossible", "teststudent"}
    if is_extra and (member.platform_id or not member.id):
        return False
    return bool(member.id or member.name)


def _check(member: Member, earlier: Member | None, place: str) -> None:
    if not member.id:
        raise InputError(f"{place}: {quoted(member.name)} has no id. Add it, or delete the row.")
    if not member.name:
        raise InputError(f"{place}: {quoted(member.id)} has no name. Add it, or delete the row.")
    if MANGLED_NUMBER.fullmatch(member.id):
        raise InputError(
            f"{place}: a spreadsheet has rounded this id to {member.id}. "
            "Export the list again, with that column as text."
        )
    if earlier not in (None, member):
        raise InputError(f"{place}: the id {quoted(member.id)} is on an earlier row too.")


@dataclass(frozen=True)
class Identity:
    id: str = ""  # chooses the variants, if there is one to go by
    members: tuple[Member, ...] = ()  # several, for a group's work
    roster_id: str = ""  # as the roster writes it
    id_flags: tuple[str, ...] = ()  # doubts about the variants
    roster_flags: tuple[str, ...] = ()  # doubts about whose work it is

    @property
    def flags(self) -> tuple[str, ...]:
        return self.id_flags + self.roster_flags


def identify(
    senders: Mapping[str, Sender], typed: Mapping[str, str], roster: Roster, assignment: str
) -> dict[str, Identity]:
    """An identity for each student. `typed` has the ids from the notebooks that could be read."""
    authors = {
        key: _authors(roster, sender, typed.get(key, ""), assignment)
        for key, sender in senders.items()
    }
    times_typed = Counter(filter(None, typed.values()))
    times_matched = Counter(member for members in authors.values() for member in members)
    usual = roster.id_column(set(times_typed))
    owners = {plain_id(each.name): "another student's" for each in senders.values()}
    listed = (each for member in roster.members for each in member.ids)
    owners |= dict.fromkeys(listed, "on the roster under another name")
    identities = {}
    for key, members in authors.items():
        own = typed.get(key, "")
        written = [member.written_id(usual) for member in members]
        is_theirs = not members or any(own in member.ids for member in members)
        marked_for = own if is_theirs else plain_id(written[0])
        id_flags = []
        if key in typed:
            is_named = own in (plain_id(senders[key].name), *words_of(senders[key].name))
            id_flags += _id_flags(own, marked_for, "" if members or is_named else owners.get(own))
        if times_typed[own] > 1:
            id_flags.append(f"duplicated id: another submission also has {quoted(own)}")
        roster_flags = ["not on the roster"] * bool(roster.members and not members) + [
            f"another submission also matches {quoted(member.name)} on the roster"
            for member in members
            if times_matched[member] > 1
        ]
        identities[key] = Identity(
            marked_for, members, " ".join(written), tuple(id_flags), tuple(roster_flags)
        )
    return identities


def _authors(roster: Roster, sender: Sender, typed: str, assignment: str) -> tuple[Member, ...]:
    if group := roster.by_group.find(squashed(sender.name)):
        return tuple(group)
    member = roster.author(sender, typed, assignment)
    return (member,) if member else ()


def _id_flags(typed: str, marked_for: str, owner: str | None) -> list[str]:
    if typed != marked_for:
        problem = f"conflicting id: {quoted(typed)} was typed" if typed else "blank id"
        return [f"{problem}, so marked for the roster's {quoted(marked_for)}"]
    if not typed:
        return ["blank id: the questions that vary were not marked"]
    return [f"conflicting id: {quoted(typed)} is {owner}"] if owner else []
