"""The answers that a person must mark, out to a workbook, and their marks and comments back in.

A hidden sheet keeps each answer's digest, mark and comment as they went out. An import takes only
what a marker has changed from those, and only where the gradebook has not changed too.
"""

import io
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten
from typing import Any, NamedTuple

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.styles import Alignment, Font

from coursework.classroom.course import Course, digest
from coursework.classroom.gradebook import Book, open_book
from coursework.classroom.intake.spreadsheets import Cells, number_in, read_workbook
from coursework.classroom.marks import Row, Work, number
from coursework.support import InputError, quoted

EXPORTED = "As exported"
WIDTHS = {"A": 22, "B": 90, "C": 12, "D": 50, "E": 60}
MAX_TEXT = 32_000  # Excel's limit for a cell is a little more
MAX_TASK = 600
NO_WORK = Work("")
UNKNOWN = "no such answer was exported, or it has been withdrawn"


class State(NamedTuple):
    """What the gradebook has for one answer."""

    answer: str  # its digest
    mark: str  # given by hand to that answer
    comment: str


def workbook_bytes(assignment: str, rows: Sequence[Row]) -> bytes:
    """Return a workbook with a sheet for each question that a person must mark in `rows`."""
    due = defaultdict(list)
    for row in (each for each in rows if each.key and each.is_current):
        for name, given in row.marks.items():
            if name not in row.results or row.flags or given.is_open or given.by_hand:
                due[name].append(row)
    if not due:
        raise InputError(f"{assignment} has no written answers to mark, and none is flagged.")
    book = Workbook()
    hidden = book.active
    hidden.title, hidden.sheet_state = EXPORTED, "hidden"
    for position, name in enumerate(filter(due.get, rows[0].marks), start=1):
        first = due[name][0]
        title = re.sub(r"[\\/*?:\[\]']", " ", f"{position} {first.title(name)}")[:31].strip()
        task = "Answer" if name in first.results else _task(first, name)
        lines = [
            ["Student", task, f"Mark out of {number(first.marks[name].points)}", "Comment", ""]
        ]
        for row in due[name]:
            answer, mark, comment = _state(row, name)
            shown = row.work.get(name, NO_WORK).answer or "(No answer was found. See submitted/.)"
            lines.append([row.key, shown, mark, comment, _context(row, name)])
            exported = json.dumps([assignment, title, row.key, name, answer, mark])
            hidden.append([exported, _text(hidden, comment)])
        _fill(book.create_sheet(title, position - 1), lines)
    book.active = 0
    book.save(data := io.BytesIO())
    return data.getvalue()


def _task(row: Row, question: str) -> str:
    """Return the start of what `question` asks of the student in `row`, less its figures."""
    task = row.work.get(question, NO_WORK).task or row.title(question)
    return shorten(re.sub(r"data:\S+", "…", task), MAX_TASK)


def _context(row: Row, question: str) -> str:
    """Return why `question` waits for a person in `row`, and what the marker made of it."""
    if not (result := row.results.get(question)):
        return ""
    verdict = f"Automatic mark: {number(result.score(row.marks[question].points)) or 'none'}."
    return "\n".join([row.status, verdict, *result.remarks, f"Question: {_task(row, question)}"])


def _fill(sheet: Any, lines: Cells) -> None:
    """Write `lines` to `sheet`. The first is a header, which stays in view."""
    for at, line in enumerate(lines):
        cells = [_text(sheet, text) for text in line]
        sheet.append([*cells[:2], number_in(line[2]) if at else cells[2], *cells[3:]])
    for cell in sheet[1]:
        cell.font = Font(bold=True)
    for column, width in WIDTHS.items():
        sheet.column_dimensions[column].width = width
    sheet.freeze_panes = "B2"


def _text(sheet: Any, text: str) -> Cell:
    """Return a cell of `sheet` that holds `text` as text, even if it looks like a formula."""
    cut = " (Cut short. See submitted/.)" * (len(text) > MAX_TEXT)
    cell = Cell(sheet, value=ILLEGAL_CHARACTERS_RE.sub(" ", text[:MAX_TEXT]) + cut)
    cell.data_type, cell.quotePrefix = "s", True
    cell.alignment = Alignment(wrap_text=True, vertical="top")
    return cell


def _state(row: Row, question: str) -> State:
    """Return what the gradebook has for the answer to `question` in `row`."""
    mark = row.marks[question]
    score = (mark.score or 0) - mark.extra_credit if mark.by_hand and not mark.is_open else None
    return State(digest(row.work.get(question, NO_WORK).answer), number(score), mark.comment)


def import_workbook(path: Path, course: Course, assignment: str, rows: Sequence[Row]) -> list[str]:
    """Enter the marks and comments from `path` in the gradebook, whose `rows` are as they stand.

    Return, for each line that a marker has changed, why it was not entered, or "" if it was.
    """
    sheets, by_key, outcomes = read_workbook(path), {row.key: row for row in rows}, []
    kept = [(*json.loads(line[0]), line[1]) for line in sheets.pop(EXPORTED, []) if line[0]]
    exported = {(title, key): rest for name, title, key, *rest in kept if name == assignment}
    if not exported:
        raise InputError(f"{path} did not come from `coursework class written {assignment}`.")
    lines = [(title, *line, "", "", "") for title in sheets for line in sheets[title][1:]]
    with open_book(course, assignment) as book:
        for title, key, _, mark, comment, *_ in lines:
            if (title, key) in exported and key in by_key:
                question, *old = exported[title, key]
                outcome = _enter(book, by_key[key], question, State(*old), mark.strip(), comment)
            else:
                outcome = UNKNOWN if mark or comment else None
            if outcome is not None:
                outcomes.append(outcome and f"{title}, {key}: {outcome}")
        book.commit()
    return outcomes


def _enter(book: Book, row: Row, question: str, old: State, mark: str, comment: str) -> str | None:
    """Enter the `mark` and `comment` of a marker who was given the `old` state of `question`.

    Return why they were not entered, or "" if they were, or None if neither is new.
    They go into `book`, for the student of `row`.
    """
    now, score, points = _state(row, question), number_in(mark), row.marks[question].points
    mark = "" if (number(score) or mark) in (old.mark, now.mark) else mark
    comment = "" if comment in (old.comment, now.comment) else comment
    if not (mark or comment):
        return None
    if mark and (score is None or score > points):
        return f"{quoted(mark)} is not a mark from 0 to {number(points)}"
    if now.answer != old.answer:
        return "the answer has changed since it was exported"
    for given, was, present in ((mark, old.mark, now.mark), (comment, old.comment, now.comment)):
        if given and was != present:
            return f"{quoted(given)} clashes with {quoted(present)}, which was given since"
    book.mark_by_hand(row.key, question, score if mark else None, comment)
    return ""
