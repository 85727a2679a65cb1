"""The class list, and the id that each submission is marked for."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from coursework.classroom.intake.downloads import Sender
from coursework.classroom.intake.spreadsheets import (
    cell_at,
    column,
    read_table,
    spellings,
    squashed,
)
from coursework.classroom.student.notebook import plain_id
from coursework.support import InputError, quoted

ID_TITLES = ("studentid", "idnumber", "studentnumber", "studentno", "sisuserid", "id", "username")
NAME_TITLES = ("name", "fullname", "studentname", "platformname", "student")
MANGLED_NUMBER = re.compile(r"\d[.,]\d+e\+\d+")


@dataclass(frozen=True)
class Member:
    id: str
    name: str
    email: str = ""
    platform_id: str = ""

    @cached_property
    def spellings(self) -> set[str]:
        return spellings(self.name) | {squashed(self.id), squashed(self.email)} - {""}


def members_named(roster: Sequence[Member], sender: Sender) -> list[Member]:
    """Who the sender could be. The strictest test that finds anyone decides."""
    name = squashed(sender.name)
    named = [member for member in roster if name in member.spellings]
    same_number = [
        member for member in roster if member.platform_id == (sender.platform_id or None)
    ]
    return (
        [member for member in named if member in same_number]
        or [member for member in roster if member.id == plain_id(sender.name)]
        or [member for member in roster if member.name == sender.name]
        or named
        or same_number
    )


def read_roster(path: Path) -> list[Member]:
    """The students in a CSV file that has a column of ids and one of names."""
    rows = read_table(path).rows
    start = next((at for at, row in enumerate(rows) if _is_header(row)), None)
    if start is None:
        raise InputError(
            f"{path} has no header row that names its columns. A roster needs `id` and `name` "
            "(or `first name` and `last name`). A Canvas or Moodle export will do."
        )
    members: dict[str, Member] = {}
    for line, row in enumerate(rows[start + 1 :], start=start + 2):
        member = _member(rows[start], row)
        if _is_student(member) and not _is_header(row):
            _check(member, members.get(member.id), f"{path}, row {line}")
            members[member.id] = member
    if not members:
        raise InputError(f"{path} has a header but no students.")
    return list(members.values())


def _is_header(row: list[str]) -> bool:
    has_names = column(row, *NAME_TITLES, "lastname", "surname") is not None
    return has_names and column(row, *ID_TITLES) is not None


def _member(header: list[str], row: list[str]) -> Member:
    def field(*titles: str) -> str:
        return " ".join(cell_at(row, column(header, *titles)).split())

    halves = f"{field('firstname', 'givenname')} {field('lastname', 'surname', 'familyname')}"
    from_canvas = column(header, "section") is not None
    return Member(
        id=cell_id(field(*ID_TITLES)),
        name=field(*NAME_TITLES) or halves.strip(),
        email=field("email", "emailaddress"),
        platform_id=field("id") if from_canvas else field("canvasid", "platformid"),
    )


def cell_id(cell: str) -> str:
    """An id without what spreadsheets add to it.

    >>> cell_id('="00123"'), cell_id("'00123"), cell_id("123.0")
    ('123', '123', '123')
    """
    return plain_id(re.sub(r"""^="(.*)"$|^'(.*)$|^(\d+)[.,]0+$""", r"\1\2\3", cell.strip()))


def _is_student(member: Member) -> bool:
    canvas_extra = squashed(member.name) in ("pointspossible", "studenttest", "teststudent")
    return bool(member.id) or (bool(member.name) and not canvas_extra)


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
    flags: tuple[str, ...] = ()
    member: Member | None = None


def identify(
    senders: Mapping[str, Sender], typed: Mapping[str, str], roster: Sequence[Member]
) -> dict[str, Identity]:
    """An identity for each student. `typed` has the ids from the notebooks that could be read."""
    members = {
        key: _member_who_sent(roster, sender, typed.get(key)) for key, sender in senders.items()
    }
    times_typed = Counter(typed.values())
    times_matched = Counter(members.values())
    taken = {member.id for member in roster} | {plain_id(each.name) for each in senders.values()}
    identities = {}
    for key, member in members.items():
        flags = []
        if key in typed:
            own = typed[key] == plain_id(senders[key].name)
            flags += _id_flags(
                typed[key], member, belongs_elsewhere=typed[key] in taken and not own
            )
            if typed[key] and times_typed[typed[key]] > 1:
                flags.append(f"duplicated id: another submission also has {quoted(typed[key])}")
        if roster and member is None:
            flags.append("not on the roster")
        if member and times_matched[member] > 1:
            flags.append(f"another submission also matches {quoted(member.name)} on the roster")
        identities[key] = Identity(member.id if member else typed.get(key, ""), (*flags,), member)
    return identities


def _member_who_sent(roster: Sequence[Member], sender: Sender, typed: str | None) -> Member | None:
    candidates = members_named(roster, sender) or members_named(roster, sender.original)
    if len(candidates) > 1 or sender.name == "anon":
        # Only the typed id can tell namesakes, or anonymous senders, apart.
        candidates = [member for member in candidates or roster if member.id == typed]
    return candidates[0] if candidates else None


def _id_flags(typed: str, member: Member | None, *, belongs_elsewhere: bool) -> list[str]:
    if member is None:
        if not typed:
            return ["blank id: the questions that vary were not marked"]
        return [f"conflicting id: {quoted(typed)} is another student's"] * belongs_elsewhere
    if typed == member.id:
        return []
    problem = f"conflicting id: {quoted(typed)} was typed" if typed else "blank id"
    return [f"{problem}, so marked for the roster's {quoted(member.id)}"]
