"""The notebook that Formgrader shows.

It is built from the instructor's cells. What a student wrote appears only as the source of code
cells and as plain output, both of which Formgrader escapes.
"""

import re
from copy import deepcopy

from coursework.classroom.release import new_cell, task_call
from coursework.classroom.student.notebook import ID_NAME, SETUP_CALL, Json, answer_id
from coursework.classroom.student.results import Result
from coursework.classroom.student.tables import task_of
from coursework.classroom.submissions import Submission


def autograded(draft: Json, submission: Submission) -> Json:
    notebook = deepcopy(draft)
    released = {cell["source"] for cell in draft["cells"]}
    cells = [
        cell
        for cell in notebook["cells"]
        if cell["id"] not in ("opening", "setup", "closing", "verify")
    ]
    notebook["cells"] = [_filled(cell, submission) for cell in cells]
    used = {number for answer in submission.answers.values() for number in answer.cells}
    others = [
        f"# Cell {cell.number}\n{cell.source}"
        for cell in submission.notebook.cells
        if cell.source.strip()
        and cell.number not in used
        and cell.source not in released
        and not re.fullmatch(f"{ID_NAME}.*", cell.source)
        and not (cell.grade_id or SETUP_CALL.search(cell.source))
    ]
    if others:
        notebook["cells"].append(new_cell("markdown", "others-title", "## The other cells"))
        notebook["cells"].append(new_cell("code", "others", "\n\n".join(others)))
    return notebook


def _filled(cell: Json, submission: Submission) -> Json:
    settings = cell["metadata"].get("nbgrader", {})
    grade_id = settings.get("grade_id")
    answers = {answer_id(name): answer for name, answer in submission.answers.items()}
    if cell["id"] == "student-id":
        typed = cell | {"source": f"{ID_NAME} = {submission.typed_id!r}"}
        return _with_output(typed, "\n".join(submission.flags))
    if grade_id in submission.record.results:
        return _with_output(cell, _verdict(submission.record.results[grade_id]))
    if grade_id in answers:
        return cell | {"source": answers[grade_id].program.rstrip()}
    if settings.get("solution"):
        written = [each.source for each in submission.notebook.cells if each.grade_id == grade_id]
        as_typed = {"magics_language": "text"} if cell["cell_type"] != "code" else {}
        return new_cell("code", cell["id"], "\n\n".join(written), nbgrader=settings, **as_typed)
    for name, exercise in submission.exercises.items():
        if cell["source"] == task_call(name):
            return new_cell("markdown", cell["id"], task_of(exercise))
    return cell


def _verdict(result: Result) -> str:
    return "\n".join([result.heading, *result.remarks])


def _with_output(cell: Json, text: str) -> Json:
    outputs = [{"output_type": "stream", "name": "stdout", "text": text}] if text else []
    return cell | {"outputs": outputs}
