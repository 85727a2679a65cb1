"""Filling in a grade sheet that Canvas or Moodle exported, ready to be imported again."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from coursework.classroom.course import Course, read_stored, write_stored
from coursework.classroom.intake import spreadsheets as tables
from coursework.classroom.intake.downloads import Sender
from coursework.classroom.intake.names import spellings, squashed
from coursework.classroom.intake.roster import Member, Roster
from coursework.classroom.intake.spreadsheets import Header, Table, bare, cell_at, cell_id
from coursework.classroom.marks import Row, number, write_grades
from coursework.support import InputError, quoted

PLATFORMS = ("canvas", "moodle")
DECIMAL = re.compile(r"\d+([.,]\d+)?")
# What the platforms put around an assignment's name. Moodle's other endings are not points.
CANVAS_TITLE = re.compile(r"(.*) \(\d+\)")
MOODLE_TITLE = re.compile(r"(.*) \((?:Real|Punkte|Brut)\)", re.IGNORECASE)
ACTIVITY = re.compile(r"^[^:]*:")


@dataclass(frozen=True)
class Sheet:
    platform: str
    table: Table  # from the header down
    lines: Roster
    grade: int  # the column to fill
    out_of: str = ""  # as the sheet writes it, if it does

    @property
    def title(self) -> str:
        return self.table.rows[0][self.grade]

    def __post_init__(self) -> None:
        if self.out_of and _value(self.out_of) is None:  # such as Canvas's "(read only)"
            raise InputError(
                f"The maximum for the column {quoted(self.title)} is {quoted(self.out_of)}, which "
                "is not a number of points. Export the sheet again, or name another with --column."
            )


@dataclass(frozen=True)
class FilledSheet:
    path: Path
    title: str
    filled: int
    lines: int


def read_sheet(path: Path, assignment: str, title: str | None = None) -> Sheet:
    """A Canvas gradebook, a Moodle grading worksheet or a Moodle gradebook."""
    return _sheet_in(tables.read_table(path, verbatim=True), path, assignment, title)


def remember_sheet(course: Course, assignment: str, sheet: Sheet) -> None:
    """Keep the sheet as it was given, so that each later run can fill it in afresh."""
    fields = {"table": sheet.table, "title": sheet.title}
    write_stored(_remembered(course, assignment, sheet.platform), fields)


def remembered_sheets(
    course: Course, assignment: str, warn: Callable[[str], None]
) -> Iterator[Sheet]:
    for platform in PLATFORMS:
        path, filename = _remembered(course, assignment, platform), f"{assignment}-{platform}.csv"
        if path.exists():
            fields = read_stored(path)
            yield _sheet_in(Table(**fields["table"]), path, assignment, fields["title"])
        elif course.grades(filename).exists():
            warn(f"grades/{filename} may be out of date. Give --sheet again before you import it.")


def _remembered(course: Course, assignment: str, platform: str) -> Path:
    return course.marks(f"{assignment}-{platform}.sheet.json")


def _sheet_in(table: Table, path: Path, assignment: str, title: str | None) -> Sheet:
    rows = [row for row in table.rows if any(map(str.strip, row))]
    for start, header in enumerate(rows[:-1]):
        if sum(map(bool, map(str.strip, header))) < 3:  # a title
            continue
        body = [row + [""] * (len(header) - len(row)) for row in rows[start + 1 :]]
        for reader in (_canvas, _moodle_worksheet, _moodle_gradebook):
            if sheet := reader(Table([header, *body], table.delimiter), assignment, title):
                return sheet
    raise InputError(
        f"{path} is not a Canvas gradebook, a Moodle grading worksheet or a Moodle gradebook. "
        "Give the CSV file as the platform exported it."
    )


def _canvas(table: Table, assignment: str, title: str | None) -> Sheet | None:
    header, body = Header(table.rows[0]), table.rows[1:]
    user = header.column("id")
    if user is None or not header.columns("section") or not header.columns("student", "lastname"):
        return None
    grade = _grade_column(header, assignment, title)
    points = [row for row in body if "pointspossible" in map(squashed, row)]
    out_of = points[0][grade].strip() if points else ""
    lines = [
        Member(_ids(header, row), header.name(row), platform_id=cell_id(row[user]), line=line)
        for line, row in enumerate(body, start=1)
        if row[user].strip()
    ]
    return Sheet("canvas", table, Roster(lines), grade, out_of)


def _moodle_worksheet(table: Table, assignment: str, title: str | None) -> Sheet | None:
    # The headers are in the site's language, so the columns are told by what is in them.
    header, body = Header(table.rows[0]), table.rows[1:]
    first = header.column("identifier") or 0
    found = (tables.PARTICIPANT.fullmatch(cell_at(row, first)) for row in body)
    numbers = {line: each["number"] for line, each in enumerate(found, start=1) if each}
    students = [table.rows[line] for line in numbers]
    if not students or header.columns(*tables.FIRST_NAME):
        return None
    maximum = _maximum_column(header, students)
    if maximum is None:
        return None
    grade = _grade_column(header, assignment, title) if title else header.column("grade")
    grade = maximum - 1 if grade is None else grade
    name = header.column(*tables.FULL_NAME) or first + 1
    groups = header.columns(*tables.GROUP) or range(name + 1, grade)
    lines = [
        Member(
            _ids(header, row),
            cell_at(row, name),  # empty under blind marking
            platform_id=numbers[line],
            groups=tuple(row[at] for at in groups),
            line=line,
        )
        for line, row in zip(numbers, students, strict=True)
    ]
    return Sheet("moodle", table, Roster(lines), grade, students[0][maximum].strip())


def _maximum_column(header: Header, body: list[list[str]]) -> int | None:
    """The last column with the same number on every line. The grade comes just before it."""
    if named := header.column("maximumgrade", "bestwertung", "notemaximale", "calificacionmaxima"):
        return named
    steady = [at for at in range(2, len(header.titles)) if len({row[at] for row in body}) == 1]
    numbers = [at for at in steady if DECIMAL.fullmatch(body[0][at].strip())]
    lists = [at for at in steady if "\n" in body[0][at].strip()]  # a scale has a word to a line
    if header.columns("scale", "skala", "bareme", "escala") or (lists and not numbers):
        raise InputError(
            "This Moodle assignment is graded on a scale, and marks here are points. In its "
            "settings, set the grade's type to Point, and download the worksheet again."
        )
    return max(numbers, default=None)


def _moodle_gradebook(table: Table, assignment: str, title: str | None) -> Sheet | None:
    header, body = Header(table.rows[0]), table.rows[1:]
    if header.columns(*tables.EMAIL, *tables.SCHOOL_ID):
        names = [header.name(row) for row in body]
    elif any("@" in cell for cell in body[0]) and any("(" in cell for cell in header.titles):
        names = [f"{row[0]} {row[1]}" for row in body]  # in another language
    else:
        return None
    lines = [Member(_ids(header, row), names[at], line=at + 1) for at, row in enumerate(body)]
    return Sheet("moodle", table, Roster(lines), _grade_column(header, assignment, title))


def _ids(header: Header, row: list[str]) -> tuple[str, ...]:
    ids = [row[at] for at in header.columns(*tables.SCHOOL_ID, *tables.USERNAME)]
    emails = [cell for cell in row if re.fullmatch(r"\S+@\S+", cell.strip())]
    return tuple(map(bare, ids + emails))


def _grade_column(header: Header, assignment: str, title: str | None) -> int:
    """The one column that is named just so. A name that is merely like it is another's."""
    wanted, titles = title or assignment, header.titles
    found = [at for at, cell in enumerate(titles) if cell == title]
    found = found or [at for at, cell in enumerate(titles) if squashed(wanted) in _names_in(cell)]
    if len(found) != 1:
        like = [cell for cell in titles if squashed(wanted) in squashed(cell)]
        raise InputError(
            f"The sheet has {len(found) or 'no'} columns called {quoted(wanted)}. "
            f"Name the one to fill with --column: {', '.join(map(repr, like or titles))}."
        )
    return found[0]


def _names_in(title: str) -> set[str]:
    """A column's title, with and without what the platform adds.

    >>> "trees" in _names_in("Trees (7)") & _names_in("Assignment: Trees (Real)")
    True
    """
    names, title = {title}, " ".join(title.split())
    if canvas := CANVAS_TITLE.fullmatch(title):
        names.add(canvas[1])
    if moodle := MOODLE_TITLE.fullmatch(title):
        names |= {moodle[1], ACTIVITY.sub("", moodle[1])}
    return set(map(squashed, names))


def write_sheet(
    course: Course, assignment: str, sheet: Sheet, rows: Sequence[Row], warn: Callable[[str], None]
) -> FilledSheet:
    """Write a copy of the sheet, with each final mark on the lines that are certainly its own."""
    marked = [(row, row.score, _lines_of(row, sheet)) for row in rows if row.score is not None]
    claims = Counter(line for _, _, lines in marked for line in lines or ())
    if marked and not _value(sheet.out_of):
        warn(f"No maximum can be read in the sheet, so marks are out of {number(rows[0].points)}.")
    if held := [row.label for row, _, _ in marked if not row.is_final]:
        warn(f"Left out of the sheet, as flagged or only partly marked: {'; '.join(held)}.")
    filled = 0
    for row, score, lines in marked:
        if not row.is_final:
            continue
        if not lines or any(claims[line] > 1 for line in lines):
            problem = "no line" if lines == [] else "no line that is theirs alone"
            warn(f"{row.label} has {problem} in the sheet. Enter their mark yourself.")
        else:
            filled += len(lines)
            for line in lines:
                _fill(line, _scaled(score, row.points, sheet), row, sheet, warn)
    data = tables.csv_bytes(sheet.table.rows, sheet.table.delimiter)
    path = write_grades(course, f"{assignment}-{sheet.platform}.csv", data, warn)
    return FilledSheet(path, sheet.title, filled, len(sheet.lines.members))


def _fill(line: Member, mark: str, row: Row, sheet: Sheet, warn: Callable[[str], None]) -> None:
    cells = sheet.table.rows[line.line]
    earlier, cells[sheet.grade] = cells[sheet.grade].strip(), mark
    if earlier not in ("", "-") and _value(earlier) != _value(mark):
        warn(f"{row.label} had {earlier} in the sheet, and now has {mark}.")
    by_number_alone = squashed(row.sender.name) not in spellings(line.name)
    if sheet.platform == "canvas" and row.sender.platform_id and by_number_alone:
        warn(
            f"{row.label}'s mark went to {line.name}, whose Canvas id the file has. "
            "If it is a group's, see that the other members get it too."
        )


def _lines_of(row: Row, sheet: Sheet) -> list[Member] | None:
    """The lines that take this row's mark, or None if it could be one of several people's."""
    sender, lines = row.sender, sheet.lines
    if group := lines.by_group.find(squashed(sender.name)):
        return group
    if len(row.ids) > 1:  # a group, by the roster
        members = [lines.by_id.find(*ids) for ids in row.ids]
        return [each[0] for each in members] if {*map(len, members)} == {1} else None
    named = lines.by_name.find(squashed(sender.name), squashed(row.label))
    numbered = lines.by_number.find(sender.platform_id)
    with_id = lines.by_id.find(*(row.ids[0] if row.ids else [row.typed_id]))
    found = (
        [line for line in numbered if _is_their_number(line, sender, sheet, named)]
        or lines.by_id.find(cell_id(sender.name))
        or [line for line in with_id if line in named or not named]
        # A line with another number on the platform is a namesake's.
        or [line for line in named if not (line.platform_id and sender.platform_id)]
    )
    return found if len(found) <= 1 else None


def _is_their_number(line: Member, sender: Sender, sheet: Sheet, named: list[Member]) -> bool:
    """A Moodle group's number can equal any participant's, so there the name must agree too."""
    if sheet.platform == "canvas":
        return not sender.is_anonymous and (line in named or not named)
    blind = squashed(sender.name).rstrip("0123456789") + sender.platform_id
    return line in named or squashed(sheet.table.rows[line.line][0]) == blind


def _scaled(score: float, points: float, sheet: Sheet) -> str:
    out_of = _value(sheet.out_of)
    text = number(score * out_of / points if out_of else score)
    return text.replace(".", ",") if "," in sheet.out_of else text


def _value(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if DECIMAL.fullmatch(cell) else None
