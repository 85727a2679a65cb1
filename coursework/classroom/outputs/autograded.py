"""The notebook that Formgrader shows.

It is built from the instructor's cells. Formgrader escapes code and plain output but not Markdown,
so a student's Markdown goes in only as the HTML that `typed_html` makes of it.
"""

import re

from coursework.classroom.marks import Row
from coursework.classroom.outputs.markdown import typed_html
from coursework.classroom.release import new_cell, task_call
from coursework.classroom.student.notebook import ID_NAME, SETUP_CALL, Cell, Json, answer_id
from coursework.classroom.student.results import Result
from coursework.classroom.student.tables import task_of
from coursework.classroom.submissions import Submission

ADVICE = ("opening", "setup", "closing", "verify")  # the cells that only a student needs
# Formgrader cuts off long lines, and shows prompts and anchors that mean nothing here.
STYLE = """<style>
#notebook pre, #notebook pre code { white-space: pre-wrap; word-break: normal; }
#notebook { overflow-wrap: anywhere; }
.prompt, .anchor-link { display: none; }
</style>"""


def autograded(draft: Json, submission: Submission, row: Row) -> Json:
    """Return the instructor's `draft` with the answers of `submission`, and the flags of `row`."""
    released = {cell["source"] for cell in draft["cells"]}
    cells = [_filled(cell, submission, row) for cell in draft["cells"] if cell["id"] not in ADVICE]
    used = {number for answer in submission.answers.values() for number in answer.cells}
    written = [name for name in row.work if name not in submission.answers]
    shown = [name for name in written if row.work[name].answer is not None]
    used.update(cell.number for name in shown for cell in submission.written_cells(name))
    others = [
        _other(cell)
        for cell in submission.notebook.cells
        if cell.source.strip()
        and cell.number not in used
        and cell.source not in released
        and not re.fullmatch(f"{ID_NAME}.*", cell.source)
        and not (cell.grade_id or SETUP_CALL.search(cell.source))
    ]
    if others:
        cells += [new_cell("markdown", "others-title", "## The other cells"), *others]
    return draft | {"cells": [*cells, new_cell("markdown", "style", STYLE)]}


def _other(cell: Cell) -> Json:
    """Return a safe copy of a student's `cell` that is part of no answer."""
    if cell.is_code:
        return new_cell("code", f"other-{cell.number}", f"# Cell {cell.number}\n{cell.source}")
    text = f"*Cell {cell.number}*\n\n{typed_html(cell.source)}"
    return new_cell("markdown", f"other-{cell.number}", text)


def _filled(cell: Json, submission: Submission, row: Row) -> Json:
    """Return the instructor's `cell` with the id, answer, task or verdict that belongs in it.

    Those come from the student's `submission`, and the flags from their `row` of marks.
    """
    settings = cell["metadata"].get("nbgrader", {})
    grade_id = settings.get("grade_id")
    answers = {answer_id(name): answer for name, answer in submission.answers.items()}
    if cell["id"] == "student-id":
        typed = cell | {"source": f"{ID_NAME} = {submission.file.typed_id!r}"}
        return _with_output(typed, "\n".join(row.flags))
    if grade_id in submission.record.results:
        return _with_output(cell, _verdict(submission.record.results[grade_id]))
    if grade_id in answers:
        return cell | {"source": answers[grade_id].program.rstrip()}
    if settings.get("solution"):
        written = submission.answer_text(grade_id)
        if cell["cell_type"] == "code":
            return new_cell("code", cell["id"], written, nbgrader=settings)
        return new_cell("markdown", cell["id"], typed_html(written), nbgrader=settings)
    for name, exercise in submission.exercises.items():
        if cell["source"] == task_call(name):
            return new_cell("markdown", cell["id"], task_of(exercise))
    return cell


def _verdict(result: Result) -> str:
    """Return `result` as the text that Formgrader shows below its check."""
    doubt = [f"Give this a mark yourself, as {result.doubt}."] if result.doubt else []
    return "\n".join([*doubt, result.heading, *result.remarks])


def _with_output(cell: Json, text: str) -> Json:
    """Return a copy of `cell` that has printed `text`."""
    outputs = [{"output_type": "stream", "name": "stdout", "text": text}] if text else []
    return cell | {"outputs": outputs}
