"""Filling in a grade sheet that Canvas or Moodle exported, ready to be imported again."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from coursework.classroom.course import Course
from coursework.classroom.intake.roster import cell_id
from coursework.classroom.intake.spreadsheets import (
    as_text,
    cell_at,
    column,
    csv_bytes,
    read_table,
    spellings,
    squashed,
)
from coursework.classroom.marks import Row, number, write_grades
from coursework.support import InputError, quoted

PARTICIPANT = re.compile(r"[^\W\d][^\d]*?(\d+)")  # "Participant 123", in any language
DECIMAL = re.compile(r"\d+([.,]\d+)?")
ID_TITLES = ("sisuserid", "sisloginid", "idnumber", "username")


@dataclass(frozen=True)
class Line:
    """A student's line in a sheet."""

    cells: list[str]
    name: str
    platform_id: str
    ids: set[str]


@dataclass(frozen=True)
class Sheet:
    platform: str
    rows: list[list[str]]
    delimiter: str
    lines: list[Line]
    grade: int  # the column to fill
    out_of: str  # as the sheet writes it, or "" if it does not say


def read_sheet(path: Path, assignment: str, title: str | None = None) -> Sheet:
    """A Canvas gradebook, a Moodle grading worksheet or a Moodle gradebook."""
    table = read_table(path)
    rows = [row for row in table.rows if any(map(str.strip, row))]
    for start, header in enumerate(rows):
        body = [row + [""] * (len(header) - len(row)) for row in rows[start + 1 :]]
        for reader in (_canvas, _moodle_worksheet, _moodle_gradebook):
            if body and (found := reader(header, body, assignment, title)):
                platform, lines, grade, out_of = found
                return Sheet(platform, [header, *body], table.delimiter, lines, grade, out_of)
    raise InputError(
        f"{path} is not a Canvas gradebook, a Moodle grading worksheet or a Moodle gradebook. "
        "Give the CSV file as the platform exported it."
    )


Layout = tuple[str, list[Line], int, str] | None


def _canvas(header: list[str], body: list[list[str]], assignment: str, title: str | None) -> Layout:
    name, user = column(header, "student"), column(header, "id")
    if name is None or user is None or column(header, "section") is None:
        return None
    grade = _grade_column(header, assignment, title)
    points = [row[grade].strip() for row in body if squashed(row[name]) == "pointspossible"]
    lines = [_line(header, row, row[name], cell_id(row[user])) for row in body if row[user].strip()]
    return "canvas", lines, grade, "".join(points[:1])


def _moodle_worksheet(
    header: list[str], body: list[list[str]], assignment: str, title: str | None
) -> Layout:
    # The headers are in the site's language, so the columns are told by what is in them.
    first = column(header, "identifier") or 0
    numbers = [(row, PARTICIPANT.fullmatch(row[first].strip())) for row in body]
    students = [(row, found[1]) for row, found in numbers if found]
    if len(header) < 4 or not students or not all(map(str.strip, header[:4])):
        return None
    maximum = _maximum_column(header, [row for row, _ in students])
    if maximum is None:
        return None
    grade = _grade_column(header, assignment, title) if title else column(header, "grade")
    name = column(header, "fullname") or 1
    lines = [_line(header, row, row[name], participant) for row, participant in students]
    return "moodle", lines, maximum - 1 if grade is None else grade, students[0][0][maximum].strip()


def _maximum_column(header: list[str], body: list[list[str]]) -> int | None:
    """The last column with the same number on every line. The grade comes just before it."""
    steady = [
        at
        for at in range(2, len(header))
        if len({row[at] for row in body}) == 1 and DECIMAL.fullmatch(body[0][at].strip())
    ]
    return column(header, "maximumgrade") or max(steady, default=None)


def _moodle_gradebook(
    header: list[str], body: list[list[str]], assignment: str, title: str | None
) -> Layout:
    first, last = column(header, "firstname"), column(header, "lastname", "surname")
    if column(header, "emailaddress", "idnumber") is None:
        if not any("@" in cell for cell in body[0]) or not any("(" in cell for cell in header):
            return None
        first, last = 0, 1  # in another language
    names = [f"{cell_at(row, first)} {cell_at(row, last)}" for row in body]
    lines = [_line(header, row, name, "") for row, name in zip(body, names, strict=True)]
    return "moodle", lines, _grade_column(header, assignment, title), ""


def _line(header: list[str], row: list[str], name: str, platform_id: str) -> Line:
    ids = [cell_at(row, column(header, title)) for title in ID_TITLES]
    emails = [cell for cell in row if "@" in cell]
    return Line(row, name.strip(), platform_id, set(map(cell_id, ids + emails)) - {""})


def _grade_column(header: list[str], assignment: str, title: str | None) -> int:
    wanted = squashed(title or assignment)
    found = [at for at, cell in enumerate(header) if squashed(cell) == wanted]
    found = found or [at for at, cell in enumerate(header) if wanted in squashed(cell)]
    if len(found) != 1:
        titles = [header[at] for at in found] or header
        raise InputError(
            f"The sheet has {len(found) or 'no'} columns for {quoted(title or assignment)}. "
            f"Name the one to fill with --column: {', '.join(map(repr, titles))}."
        )
    return found[0]


def write_sheet(
    course: Course, assignment: str, sheet: Sheet, rows: Sequence[Row], warn: Callable[[str], None]
) -> Path:
    """Write a copy of the sheet, with a mark on each line that is certain to be that student's."""
    marked = [(row, row.score, _lines_of(row, sheet)) for row in rows if row.score is not None]
    claims = Counter(id(lines[0]) for _, _, lines in marked if len(lines) == 1)
    if marked and not _value(sheet.out_of):
        warn(f"No maximum can be read in the sheet, so marks are out of {number(rows[0].points)}.")
    for row, score, lines in marked:
        if len(lines) != 1 or claims[id(lines[0])] > 1:
            problem = "no line that is theirs alone" if lines else "no line"
            warn(f"{row.label} has {problem} in the sheet. Enter their mark yourself.")
            continue
        if not row.is_complete:
            warn(
                f"{row.label} is only partly marked, so their line in the sheet is left as it was."
            )
            continue
        cells = lines[0].cells
        earlier, cells[sheet.grade] = cells[sheet.grade].strip(), _scaled(score, row.points, sheet)
        if earlier not in ("", "-") and _value(earlier) != _value(cells[sheet.grade]):
            warn(f"{row.label} had {earlier} in the sheet, and now has {cells[sheet.grade]}.")
    data = csv_bytes(([as_text(cell) for cell in row] for row in sheet.rows), sheet.delimiter)
    return write_grades(course, f"{assignment}-{sheet.platform}.csv", data, warn)


def _lines_of(row: Row, sheet: Sheet) -> list[Line]:
    sender = row.sender
    named = [line for line in sheet.lines if squashed(sender.name) in spellings(line.name)]
    numbered = [line for line in sheet.lines if line.platform_id == (sender.platform_id or None)]
    by_file = [line for line in sheet.lines if cell_id(sender.name) in line.ids]
    by_id = [line for line in named or sheet.lines if line.ids.intersection(row.ids)]
    return numbered or by_file or by_id or named


def _scaled(score: float, points: float, sheet: Sheet) -> str:
    out_of = _value(sheet.out_of)
    text = number(score * out_of / points if out_of else score)
    return text.replace(".", ",") if "," in sheet.out_of else text


def _value(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if DECIMAL.fullmatch(cell) else None
