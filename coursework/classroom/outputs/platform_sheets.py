"""Filling in a grade sheet that Canvas or Moodle exported, ready to be imported again.

A platform takes every cell of an import as a change, a blank one too. So the filled sheet has only
the students who get a final mark, this assignment's column, and the columns that the import needs.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from coursework.classroom.course import Course, read_stored, write_stored
from coursework.classroom.intake import spreadsheets as tables
from coursework.classroom.intake.names import squashed
from coursework.classroom.intake.roster import PARTICIPANT, Member, Roster, member_in
from coursework.classroom.intake.spreadsheets import Cells, Header, Table, cell_at, number_in
from coursework.classroom.marks import Row, number, write_grades
from coursework.support import InputError, quoted

# What Canvas and Moodle put around an assignment's name. Moodle's other endings are not points.
TITLE = re.compile(r"(.*) \(\d+\)|((?:[^:]*:)?(.*)) \((?:Real|Punkte|Brut)\)", re.IGNORECASE)
BRACKETED = re.compile(r"( \(.*\)|（.*）)\s*$")


@dataclass(frozen=True)
class Sheet:
    """A grade sheet from Canvas or Moodle, with its students and the column to fill."""

    platform: str
    table: Table  # from the header down
    lines: Roster
    grade: int  # the column to fill
    needed: Collection[int]  # the other columns that the import needs
    out_of: str = ""  # the maximum mark, as the sheet writes it

    @property
    def title(self) -> str:
        """Return the heading of the column that takes the marks."""
        return self.table.rows[0][self.grade]


def read_sheet(path: Path, assignment: str, title: str | None, out_of: float | None) -> Sheet:
    """Read a Canvas gradebook, a Moodle grading worksheet or a Moodle gradebook from `path`.

    The column to fill has this `title`, or else the name of the `assignment`. `out_of` is the
    maximum mark, for a sheet that states none.
    """
    table = tables.read_table(path, verbatim=True)
    return _sheet_in(table, path, assignment, title, number(out_of))


def remember_sheet(course: Course, assignment: str, sheet: Sheet) -> None:
    """Keep `sheet` as it was given, so that each later run can fill it in afresh."""
    fields = {"table": sheet.table, "title": sheet.title, "out_of": sheet.out_of}
    write_stored(course.marks(f"{assignment}-{sheet.platform}.sheet.json"), fields)


def remembered_sheets(
    course: Course, assignment: str, warn: Callable[[str], None]
) -> Iterator[Sheet]:
    """Yield the sheet that was last given for `assignment`, from each platform.

    `warn` is told if a sheet was filled in before, and can no longer be brought up to date.
    """
    for platform in ("canvas", "moodle"):
        path = course.marks(f"{assignment}-{platform}.sheet.json")
        try:
            kept = read_stored(path)
            yield _sheet_in(
                Table(**kept["table"]), path, assignment, kept["title"], kept.get("out_of", "")
            )
        except (FileNotFoundError, InputError):  # an earlier release kept no sheet, or no maximum
            if course.grades(filename := f"{assignment}-{platform}.csv").exists():
                warn(f"grades/{filename} is out of date. Give --sheet again before you import it.")


def _sheet_in(table: Table, path: Path, assignment: str, title: str | None, out_of: str) -> Sheet:
    """Return the grade sheet in `table`, from the file `path`, or raise an error if it is none. The
    column to fill is called `title`, or else `assignment`. `out_of` is its maximum, if the sheet
    does not say.
    """
    rows = [row for row in table.rows if any(map(str.strip, row))]
    width = max(map(len, rows), default=0)
    rows = [row + [""] * (width - len(row)) for row in rows]
    found = (
        reader(Table(rows[start:], table.delimiter), assignment, title)
        for start, row in enumerate(rows[:-1])
        if sum(map(bool, map(str.strip, row))) >= 3  # fewer cells are a title above the header
        for reader in (_canvas, _moodle_worksheet, _moodle_gradebook)
    )
    if not (sheet := next(filter(None, found), None)):
        raise InputError(
            f"{path} is not a Canvas gradebook, a Moodle grading worksheet or a Moodle gradebook. "
            "Give the CSV file as the platform exported it."
        )
    if sheet.out_of and number_in(sheet.out_of) is None:  # such as Canvas's "(read only)"
        raise InputError(
            f"The maximum for the column {quoted(sheet.title)} is {quoted(sheet.out_of)}, which is "
            "not a number of points. Export the sheet again, or name another with --column."
        )
    if not (number_in(sheet.out_of) or number_in(out_of)):
        raise InputError(
            f"{path} does not say what {quoted(sheet.title)} is out of. Look that up on the "
            "platform, and give it as in --out-of 100. Nothing was changed."
        )
    return sheet if number_in(sheet.out_of) else replace(sheet, out_of=out_of)


def _canvas(table: Table, assignment: str, title: str | None) -> Sheet | None:
    """Return `table` as a Canvas gradebook, or None if it is not one.

    The column to fill is called `title`, or else `assignment`.
    """
    titles, header = table.rows[0], Header(table.rows[0])
    if not (header.is_canvas and header.columns("full name", "last name")):
        return None
    grade = _grade_column(titles, assignment, title)
    points = [row[grade].strip() for row in table.rows if "pointspossible" in map(squashed, row)]
    lines = [line for line in _lines(table.rows) if line.platform_id]
    needed = header.columns("full name", "last name", "first name", "bare id", "id", "section")
    return Sheet("canvas", table, Roster(lines), grade, needed, *points[:1])


def _moodle_worksheet(table: Table, assignment: str, title: str | None) -> Sheet | None:
    """Return `table` as a Moodle grading worksheet, or None if it is not one.

    The column to fill is called `title`, or else is the worksheet's usual one for grades.
    """
    # The titles may be in any language, so a column is also told by its place and its contents.
    rows, titles, header = table.rows, table.rows[0], Header(table.rows[0])
    first = next(at for at, cell in enumerate(titles) if cell.strip())
    found = {line: PARTICIPANT.fullmatch(cell_at(rows[line.line], first)) for line in _lines(rows)}
    students = [rows[line.line] for line in found if found[line]]
    if (
        not students
        or header.columns("first name")
        or not (maximum := _maximum_column(header, students))
    ):
        return None
    usual = min(header.columns("grade"), default=maximum - 1)
    grade = _grade_column(titles, assignment, title) if title else usual
    groups = header.columns("group") or range(first + 2, grade)
    lines = [
        replace(
            line,
            written_ids=(*line.written_ids, participant[0]),  # all there is, under blind marking
            name=line.name or cell_at(rows[line.line], first + 1),
            platform_id=participant["number"],
            platform="moodle",
            groups=tuple(rows[line.line][at] for at in groups),
        )
        for line, participant in found.items()
        if participant
    ]
    # The import needs "Last modified (grade)". The comments after it would put old ones back.
    last = max([maximum, *(at for at, cell in enumerate(titles) if BRACKETED.search(cell))])
    return Sheet(
        "moodle", table, Roster(lines), grade, range(last + 1), students[0][maximum].strip()
    )


def _maximum_column(header: Header, students: Cells) -> int:
    """Return the column of maximum marks under `header`, which has one number in all the rows
    `students`, or 0 for none.
    """
    steady = [at for at in range(2, len(students[0])) if len({row[at] for row in students}) == 1]
    numbers = header.columns("maximum") or [at for at in steady if number_in(students[0][at])]
    lists = [at for at in steady if "\n" in students[0][at].strip()]  # a scale has a word to a line
    if header.columns("scale") or (lists and not numbers):
        raise InputError(
            "This Moodle assignment is graded on a scale, and marks here are points. In its "
            "settings, set the grade's type to Point, and download the worksheet again."
        )
    return max(numbers, default=0)


def _moodle_gradebook(table: Table, assignment: str, title: str | None) -> Sheet | None:
    """Return `table` as a Moodle gradebook, or None if it is not one.

    The column to fill is called `title`, or else `assignment`.
    """
    rows, titles = table.rows, table.rows[0]
    items = [at for at, cell in enumerate(titles) if BRACKETED.search(cell)]  # with marks
    if not (Header(titles).columns("email", "id") or (items and "@" in "".join(rows[1]))):
        return None
    lines = [
        replace(each, name=each.name or " ".join(rows[each.line][:2])) for each in _lines(rows)
    ]
    grade = _grade_column(titles, assignment, title)
    return Sheet("moodle", table, Roster(lines), grade, set(range(len(titles))) - set(items))


def _lines(rows: Cells) -> Iterator[Member]:
    """Yield a member for each of `rows` below the header. Any email address counts as an id."""
    header = Header(rows[0])
    for line, row in enumerate(rows[1:], start=1):
        emails = [at for at, cell in enumerate(row) if re.fullmatch(r"\S+@\S+", cell.strip())]
        yield member_in(header, row, header.columns("id", "username") + emails, line)


def _grade_column(titles: list[str], assignment: str, title: str | None) -> int:
    """Return the one column with this `title`, or else with exactly the `assignment`'s name."""
    wanted = title or assignment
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
    """Return a column's `title` squashed, with and without what the platform adds.

    >>> "trees" in _names_in("Trees (7)") & _names_in("Assignment: Trees (Real)")
    True
    """
    parts = TITLE.fullmatch(" ".join(title.split()))
    return {squashed(name) for name in (title, *(parts.groups() if parts else ())) if name}


def write_sheet(
    course: Course, assignment: str, sheet: Sheet, rows: Sequence[Row], warn: Callable[[str], None]
) -> str:
    """Write the final marks of `rows` into a copy of `sheet` in grades/, and return a summary.

    `warn` is told of each mark that could not be filled in.
    """
    marks = dict(_marks_by_line(sheet, assignment, [row for row in rows if row.key], warn))
    first_student = min((line.line for line in sheet.lines.members), default=1)
    columns = sorted({*sheet.needed, sheet.grade})
    filled = [
        [marks[line] if line in marks and at == sheet.grade else cells[at] for at in columns]
        for line, cells in enumerate(sheet.table.rows)
        if line < first_student or line in marks
    ]
    filename = f"{assignment}-{sheet.platform}.csv"
    write_grades(course, filename, tables.csv_bytes(filled, sheet.table.delimiter), warn)
    share = f"{len(marks)} of {len(sheet.lines.members)} lines filled in the column {sheet.title!r}"
    held = sum(bool(row.key) and not row.is_final for row in rows)
    return f"grades/{filename} ({share}{f'; {held} left out as flagged' if held else ''})"


def _marks_by_line(
    sheet: Sheet, assignment: str, rows: Sequence[Row], warn: Callable[[str], None]
) -> Iterator[tuple[int, str]]:
    """Yield (line number, scaled mark) for each final mark in `rows` that surely has a line in
    `sheet`. `warn` is told of the final marks that have none.
    """
    has_our_ids = any(sheet.lines.find("id", *row.ids) for row in rows)
    found = [(row, _lines_of(row, sheet.lines, assignment, has_our_ids)) for row in rows]
    claims = Counter(line for _, lines in found for line in lines)
    for row, lines in (each for each in found if each[0].is_final):
        if {claims[line] for line in lines} != {1}:
            warn(f"{row.label} has no line in the sheet that is surely theirs. Enter the mark.")
            continue
        is_unlisted_name = not sheet.lines.find("name", squashed(row.sender.name))
        is_by_number = sheet.platform == row.sender.platform == "canvas" and len(lines) == 1
        if is_by_number and is_unlisted_name and not row.sender.is_anonymous:
            warn(
                f"{row.label}'s mark went to {lines[0].name}, whose Canvas id the file has. "
                "If it is a group's, see that the other members get it too."
            )
        mark = number((row.score or 0) * (number_in(sheet.out_of) or 0) / row.points)
        for line in lines:
            if _may_replace(sheet.table.rows[line.line][sheet.grade], mark, row.label, warn):
                yield line.line, mark.replace(".", ",") if "," in sheet.out_of else mark


def _may_replace(cell: str, mark: str, student: str, warn: Callable[[str], None]) -> bool:
    """Return whether `cell` is blank or a number, and not a word such as EX, for excused.

    Warn if it is neither blank nor the `mark` that `student` now has.
    """
    earlier, is_blank = number_in(cell), cell.strip() in ("", "-")
    if not is_blank and earlier != float(mark):
        fate = "keeps that" if earlier is None else f"now has {mark}"
        warn(f"{student} had {cell.strip()} in the sheet, and {fate}.")
    return is_blank or earlier is not None


def _lines_of(row: Row, lines: Roster, assignment: str, has_our_ids: bool) -> tuple[Member, ...]:
    """Return the `lines` that take the mark of `row`: several for a group, and none if in doubt.

    `has_our_ids` says whether the sheet uses the class's kind of id. If so, a line with the same
    name but other ids is another student's.
    """
    sender = row.sender
    if row.members:
        sender = replace(sender, aliases=[[each.name, *sorted(each.ids)] for each in row.members])
    if len(row.members) > 1:  # a group's number is at most one member's
        sender = replace(sender, platform="")
    found = lines.authors(sender, row.ids, assignment)
    is_namesakes = (
        has_our_ids and len(found) == 1 and found[0].ids and found[0].ids.isdisjoint(row.ids)
    )
    return () if is_namesakes and not sender.platform else found
