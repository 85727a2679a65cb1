"""The class list, which says what id belongs to each name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from coursework.classroom.intake.names import Sender
from coursework.classroom.intake.tables import cell_at, column, read_table, spellings, squashed
from coursework.classroom.student.answers import plain_id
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
