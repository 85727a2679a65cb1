"""A list of the class, from a roster or a platform's sheet, and finding a sender on it."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from coursework.classroom.course import Course
from coursework.classroom.intake.downloads import ANONYMOUS, Sender
from coursework.classroom.intake.names import could_be_same, personal_part, spellings, squashed
from coursework.classroom.intake.spreadsheets import Header, cell_at, read_table
from coursework.classroom.student.notebook import plain_id
from coursework.support import InputError, quoted

PARTICIPANT = re.compile(r"(?P<word>[^\W\d]\D*?)(?P<number>\d+)")  # as in "Participant 123"
TOTALS = ("total", "totals", "grandtotal", "average", "overallaverage")
ID_KINDS = ("id", "bare id", "username")


@dataclass(frozen=True)
class Member:
    """A student, as a line of a class list has them."""

    written_ids: tuple[str, ...]  # one for each column of ids, as the list writes them
    name: str
    email: str = ""
    platform_id: str = ""
    platform: str = "canvas"  # the one that gave that id
    groups: tuple[str, ...] = ()  # the cells that could name their group
    line: int = 0  # in a sheet

    @cached_property
    def ids(self) -> set[str]:
        """Return everything that the student might rightly type as their id."""
        return set(map(plain_id, (*self.written_ids, self.email))) - {""}

    def written_id(self, column: int = 0) -> str:
        """Return the id in this `column` of ids or, if that is blank, the first that is not."""
        return next(filter(None, (*self.written_ids[column:][:1], *self.written_ids)), "")


class Roster:
    """The members of a class, of whom there are none if the instructor gave no list."""

    def __init__(self, members: Sequence[Member] = ()) -> None:
        self.members = members
        self._index: dict[tuple[str, str], list[Member]] = defaultdict(list)
        for member in members:
            keys = {
                "id": member.ids,
                "name": spellings(member.name) | set(map(squashed, member.ids)),
                "group": set(map(squashed, member.groups)),
                member.platform: {member.platform_id},
            }
            for key in [(kind, value) for kind in keys for value in keys[kind] if value]:
                self._index[key].append(member)

    def find(self, kind: str, *values: str) -> list[Member]:
        """Return the members whose "id", "name", "group" or platform's id is among `values`."""
        return list({each: 0 for value in values for each in self._index.get((kind, value), ())})

    def authors(self, sender: Sender, typed: Collection[str], title: str) -> tuple[Member, ...]:
        """Return the members that `sender` is: several for a group, and none if it is not certain.

        `typed` has the ids in their files, and `title` is the assignment's name.
        """
        if group := self.find("group", squashed(sender.name)):
            return tuple(group)
        found = [
            self._candidates(
                sender,
                [*aliases, sender.name + sender.platform_id, sender.name],
                self.find("id", *typed),
                title,
            )
            for aliases in sender.aliases or [()]
        ]
        return tuple(each[0] for each in found) if {*map(len, found)} == {1} else ()

    def _candidates(
        self, sender: Sender, aliases: list[str], owners: list[Member], title: str
    ) -> list[Member]:
        """Return who one author of `sender`, known by `aliases`, could be. `owners` are the members
        whose id was typed, and `title` is the assignment's name.

        The platform's id decides, and then the name. A typed id only settles what they leave open,
        since a copied notebook has it too.
        """
        numbered = self.find(sender.platform, sender.platform_id)
        # In Moodle, a group's number may equal any participant's.
        if numbered and (sender.platform != "moodle" or sender.is_anonymous):
            return numbered
        if sender.is_anonymous:
            return owners
        names = [name for alias in aliases for name in (alias, personal_part(alias, title))]
        words = names[-1].split()  # of the sender's name
        # Any short number, such as a course's, might be someone's id by chance.
        like_ids = [word for word in words if len(word) > 4 and not word.isalpha()]
        named = next(filter(None, map(self._named, names + like_ids)), [])
        possible = [
            member
            for member in named or owners
            if member in numbered or member.platform != sender.platform or not member.platform_id
            if named or member.ids.intersection(words) or could_be_same(names[-1], member.name)
        ]
        return possible if len(possible) == 1 else [each for each in possible if each in owners]

    def _named(self, name: str) -> list[Member]:
        """Return the members with `name` as an id, or else as it is spelt, or else in any order."""
        named = self.find("name", squashed(name))
        exactly = [member for member in named if member.name == name]
        return self.find("id", plain_id(name)) or exactly or named

    def id_column(self, typed: set[str]) -> int:
        """Return which column of ids has the most of those that the class `typed`."""
        by_column = zip(*(member.written_ids for member in self.members), strict=True)
        matches = [len(typed.intersection(map(plain_id, ids))) for ids in by_column]
        return matches.index(max(matches)) if matches else 0


def member_in(header: Header, row: list[str], id_columns: list[int], line: int = 0) -> Member:
    """Return the student in `row` of a table with this `header`.

    `id_columns` are the indices of the columns of ids, and `line` is the row's number.
    """
    first, last, full = (header.cell(row, f"{part} name") for part in ("first", "last", "full"))
    if first and not last and not could_be_same(first, full):
        last = full  # "Vorname, Name"
    return Member(
        tuple(cell_at(row, column) for column in id_columns),
        name=f"{first} {last}" if first and last else full or first or last,
        email=header.cell(row, "email"),
        platform_id=plain_id(header.cell(row, "bare id" if header.is_canvas else "canvas id")),
        groups=(header.cell(row, "group"),),
        line=line,
    )


def read_roster(path: Path) -> Roster:
    """Read the students from the table at `path`, which has a column of ids and one of names."""
    rows = read_table(path).rows
    start = next((at for at, row in enumerate(rows) if _is_header(Header(row))), None)
    if start is None:
        raise InputError(
            f"{path} has no header row with both a column of ids and one of names. Give them the "
            "titles `id` and `name` (or `first name` and `last name`). Canvas's and Moodle's own "
            "titles are known in English, and Moodle's in German, French and Spanish. Of a "
            "workbook, only the first sheet is read."
        )
    header, body = Header(rows[start]), rows[start + 1 :]
    id_columns = [at for at in header.columns(*ID_KINDS) if not _holds_participants(body, at)]
    if not id_columns:
        raise InputError(
            f"{path} has Moodle's participant numbers, but not the ids that students type. "
            "Export the gradebook, or add a column called `student id`."
        )
    members: dict[str, Member] = {}
    for line, row in enumerate(body, start=start + 2):
        member = member_in(header, row, id_columns)
        if _is_student(member) and row != rows[start]:
            earlier = members.setdefault(plain_id(member.written_id()), member)
            if problem := _problem(member, earlier):
                raise InputError(f"{path}, row {line}: {problem}.")
    if not members:
        raise InputError(f"{path} has a header but no students.")
    return Roster(list(members.values()))


def remembered_roster(course: Course) -> Roster:
    """Return the roster that `course` was last given, which is empty if it has had none."""
    path = course.marks("roster.csv")
    return read_roster(path) if path.exists() else Roster()


def _is_header(row: Header) -> bool:
    """Return whether `row` has the titles of both a column of names and one of ids."""
    return bool(row.columns("full name", "last name", "first name") and row.columns(*ID_KINDS))


def _holds_participants(rows: list[list[str]], column: int) -> bool:
    """Return whether any of `rows` has a name like Moodle's "Participant 12" in `column`."""
    return any(ANONYMOUS.fullmatch(squashed(cell_at(row, column))) for row in rows)


def _is_student(member: Member) -> bool:
    """Return False if `member` is a blank row, a row of totals or points, or Canvas's Student
    View.
    """
    is_extra = spellings(member.name) & {"pointspossible", "teststudent"}
    is_from_canvas = member.platform_id or not member.written_id()
    cells = {squashed(member.name), squashed(member.written_id())}
    return cells != {""} and cells.isdisjoint(TOTALS) and not (is_extra and is_from_canvas)


def _problem(member: Member, earlier: Member) -> str:
    """Return what is wrong with the row of `member`. `earlier` is the first with the same id."""
    written = member.written_id()
    problems = {
        f"{quoted(member.name)} has no id. Add it, or delete the row": not written,
        f"{quoted(written)} has no name. Add it, or delete the row": not member.name,
        f"a spreadsheet has rounded this id to {written}. Export the list again, with that column "
        "as text": re.fullmatch(r"\d[.,]\d+[eE]\+\d+", written),
        f"the id {quoted(plain_id(written))} is on an earlier row too": earlier != member,
    }
    return next((problem for problem, is_so in problems.items() if is_so), "")
