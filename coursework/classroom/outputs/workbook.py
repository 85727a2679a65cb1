"""Written answers out to a workbook for several markers, and their marks and comments back in.

A hidden sheet keeps each answer's digest, mark and comment as they went out. An import takes only
what a marker has changed from those, and only where the gradebook has not changed too.
"""

import io
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.styles import Alignment, Font

from coursework.classroom.course import Course, digest
from coursework.classroom.gradebook import Book, open_book
from coursework.classroom.intake.spreadsheets import Cells, number_in, read_workbook
from coursework.classroom.marks import Row, number
from coursework.support import InputError, quoted

EXPORTED = "As exported"
WIDTHS = {"A": 22, "B": 90, "C": 12, "D": 50}
MAX_TEXT = 32_000  # Excel's limit for a cell is a little more


def workbook_bytes(assignment: str, rows: Sequence[Row]) -> bytes:
    """Return a workbook with a sheet for each written question, and a line for each of `rows`."""
    rows = [row for row in rows if row.key and row.is_current]
    questions = [name for row in rows[:1] for name in row.marks if name not in row.results]
    if not questions:
        raise InputError(f"{assignment} has no written answers to mark.")
    book = Workbook()
    hidden = book.active
    hidden.title, hidden.sheet_state = EXPORTED, "hidden"
    for position, name in enumerate(questions, start=1):
        work, points = rows[0].work[name], number(rows[0].marks[name].points)
        title = re.sub(r"[\\/*?:\[\]']", " ", f"{position} {work.title}")[:31].strip()
        lines = [["Student", work.task or work.title, f"Mark out of {points}", "Comment"]]
        for row in rows:
            answer, mark, comment = _state(row, name)
            shown = row.work[name].answer or "(No answer was found. See Formgrader.)"
            lines.append([row.key, shown, mark, comment])
            hidden.append(
                [
                    json.dumps([assignment, title, row.key, name, answer, mark]),
                    _text(hidden, comment),
                ]
            )
        _fill(book.create_sheet(title, position - 1), lines)
    book.active = 0
    book.save(data := io.BytesIO())
    return data.getvalue()


def _fill(sheet: Any, lines: Cells) -> None:
    """Put `lines` in `sheet`, below a header that stays in view."""
    for at, (student, answer, mark, comment) in enumerate(lines):
        cells = [_text(sheet, text) for text in (student, answer, mark, comment)]
        sheet.append([*cells[:2], number_in(mark) if at else cells[2], cells[3]])
    for cell in sheet[1]:
        cell.font = Font(bold=True)
    for column, width in WIDTHS.items():
        sheet.column_dimensions[column].width = width
    sheet.freeze_panes = "B2"


def _text(sheet: Any, text: str) -> Cell:
    """Return a cell of `sheet` that holds `text` as text, even if it looks like a formula."""
    cut = " (Cut short. See Formgrader.)" * (len(text) > MAX_TEXT)
    cell = Cell(sheet, value=ILLEGAL_CHARACTERS_RE.sub(" ", text[:MAX_TEXT]) + cut)
    cell.data_type, cell.quotePrefix = "s", True
    cell.alignment = Alignment(wrap_text=True, vertical="top")
    return cell


def _state(row: Row, question: str) -> tuple[str, str, str]:
    """Return the digest of the answer to `question` in `row`, its manual mark, and its comment."""
    mark = row.marks[question]
    score = None if mark.score is None else mark.score - mark.extra_credit
    return digest(row.work[question].answer), number(score), mark.comment


def import_workbook(path: Path, course: Course, assignment: str, rows: Sequence[Row]) -> list[str]:
    """Enter the marks and comments from `path` in the gradebook, whose `rows` are as they stand.

    Return, for each line that a marker has changed, why it was not entered, or "" if it was.
    """
    sheets, by_key, outcomes = read_workbook(path), {row.key: row for row in rows}, []
    kept = [(*json.loads(fields), comment) for fields, comment, *_ in sheets.pop(EXPORTED, [])]
    exported = {(title, key): rest for name, title, key, *rest in kept if name == assignment}
    if not exported:
        raise InputError(f"{path} did not come from `coursework class written {assignment}`.")
    with open_book(course, assignment) as book:
        for title, lines in sheets.items():
            for key, _, mark, comment, *_ in (line + [""] * 4 for line in lines[1:]):
                found = ["no such answer was exported, or it has been withdrawn"] * bool(
                    mark or comment
                )
                if (title, key) in exported and key in by_key:
                    found = list(
                        _enter(book, by_key[key], mark.strip(), comment, *exported[title, key])
                    )
                outcomes += [problem and f"{title}, {key}: {problem}" for problem in found]
        book.commit()
    return outcomes


def _enter(
    book: Book, row: Row, mark: str, comment: str, question: str, *exported: str
) -> Iterator[str]:
    """Enter a marker's `mark` and `comment` for `question`, unless they clash with the gradebook.

    `exported` is the state that the marker was given. Yield why they were not entered, or "" if
    they were, or nothing if the marker has changed neither.
    """
    (answer, *now), (old_answer, *old) = _state(row, question), exported
    score, points = number_in(mark), row.marks[question].points
    given = (mark if score is None else number(score)), comment
    mark_is_new, comment_is_new = is_new = [
        new not in ("", *others) for new, *others in zip(given, old, now, strict=True)
    ]
    clashes = [
        f"{quoted(new)} clashes with {quoted(present)}, which was given since"
        for changed, new, was, present in zip(is_new, given, old, now, strict=True)
        if changed and was != present
    ]
    if mark_is_new and (score is None or score > points):
        yield f"{quoted(mark)} is not a mark from 0 to {number(points)}"
    elif any(is_new) and answer != old_answer:
        yield "the answer has changed since it was exported"
    elif any(is_new):
        if not clashes:
            book.mark_by_hand(
                row.key, question, score if mark_is_new else None, comment * comment_is_new
            )
        yield "; ".join(clashes)
