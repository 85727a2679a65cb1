"""The notebook that students get: the instructor's source, with the questions put in."""

import json
from collections.abc import Iterator
from pathlib import Path

from coursework.classroom.assignment import Assignment
from coursework.classroom.course import FORMAT, Course
from coursework.classroom.gradebook import register
from coursework.classroom.marks import number
from coursework.classroom.student.answers import ID_NAME
from coursework.classroom.student.handout import pack
from coursework.classroom.student.notebook import Json, answer_id
from coursework.classroom.student.questions import PosedQuestion
from coursework.support import InputError, write_file

MARKER = "*The questions go here.*"
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}

OPENING = """\
## Before you start

Type your student id between the quotes, and run the next two cells. Some questions depend on \
the id, so a classmate's answer will not fit yours.

Each answer must be recursive. The check below it coaches you as in the lessons, and \
`hint("{question}")` gives a hint on that question. The marker runs the same checks on more \
inputs, and an answer earns its points when it passes them all."""

SETUP = """\
# Run this cell to set up the checks. There is no need to read it.
from coursework.classroom import begin

check, hint, task = begin("{name}", "{edition}", lambda: {id_name}, "{packed}")"""

CLOSING = """\
## Before you hand in

The marker does not run the whole notebook. For each question it runs your answer, with the \
imports, helpers and variables that the answer uses. A name means its last definition in the \
answer's own cell, or else the last one above the question's check, or else the first one below. \
If you leave the starter alone and check an answer of another name, that answer is marked.

Save the notebook. Then, to see what the marker will see, run this in a terminal, or in a new \
cell with `!` in front:

```text
coursework verify {name}.ipynb
```"""


def release(course: Course, assignment: Assignment) -> Json:
    """Write the release, and enter its cells in nbgrader's gradebook."""
    notebook = register(
        course, assignment.name, draft(course, assignment, pack(assignment.questions))
    )
    write_notebook(course.release(assignment.name), notebook)
    return notebook


def draft(course: Course, assignment: Assignment, packed: str = "") -> Json:
    """The source notebook with the questions in place of its marker, or else at its end."""
    notebook = _source(course, assignment.name)
    cells = notebook["cells"]
    for at, cell in enumerate(cells):
        cell.setdefault("id", f"source-{at}")
        cell["source"] = "".join(cell["source"])
    at = next((at for at, cell in enumerate(cells) if cell["source"].strip() == MARKER), len(cells))
    cells[at : at + 1] = _question_cells(assignment, packed)
    cells.append(new_cell("markdown", "closing", CLOSING.format(name=assignment.name)))
    label = {"format": FORMAT, "assignment": assignment.name, "edition": assignment.edition}
    return _notebook(cells, {"coursework": label})


def _source(course: Course, name: str) -> Json:
    path = course.source(name)
    if not path.exists():
        title = new_cell("markdown", "introduction", f"# Assignment: {name}")
        write_notebook(path, _notebook([title, new_cell("markdown", "questions", MARKER)], {}))
    try:
        return {"cells": list(json.loads(path.read_bytes())["cells"])}
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is not a notebook. Mend it, or delete it.") from None


def _question_cells(assignment: Assignment, packed: str) -> Iterator[Json]:
    setup = SETUP.format(
        name=assignment.name, edition=assignment.edition, id_name=ID_NAME, packed=packed
    )
    yield new_cell("markdown", "opening", OPENING.format(question=assignment.questions[0].name))
    yield new_cell("code", "student-id", f'{ID_NAME} = ""', deletable=False)
    folded = {"source_hidden": True}
    yield new_cell("code", "setup", setup, deletable=False, editable=False, jupyter=folded)
    for position, question in enumerate(assignment.questions, start=1):
        yield from _cells_of(position, question)


def _cells_of(position: int, question: PosedQuestion) -> Iterator[Json]:
    name = question.name
    points = "1 point" if question.points == 1 else f"{number(question.points)} points"
    task = "Run the next cell to see your own version of this question."
    text = task if question.varies else question.exercise(0).task
    yield new_cell(
        "markdown", f"question-{position}", f"## {position}. {name} ({points})\n\n{text}"
    )
    if question.varies:
        yield new_cell("code", f"task-{position}", task_call(name), deletable=False)
    answer = _for_nbgrader(answer_id(name), solution=True)
    yield new_cell("code", f"answer-{position}", question.starter, nbgrader=answer)
    test = _for_nbgrader(name, grade=True, locked=True, points=question.points)
    call = f'check("{name}", {question.answer_name})'
    yield new_cell("code", f"check-{position}", call, nbgrader=test)


def task_call(question: str) -> str:
    return f'task("{question}")'


def graded_cells(notebook: Json) -> dict[str, float]:
    """The points of each question, and of any cell that the instructor marks by hand."""
    settings = [cell["metadata"].get("nbgrader", {}) for cell in notebook["cells"]]
    graded = [each for each in settings if each.get("grade") or each.get("task")]
    return {each["grade_id"]: float(each.get("points", 0)) for each in graded}


def _for_nbgrader(grade_id: str, **settings: object) -> Json:
    kinds = dict.fromkeys(["grade", "locked", "solution", "task"], False)
    return {"schema_version": 3, "grade_id": grade_id, **kinds, **settings}


def new_cell(kind: str, cell_id: str, source: str, **metadata: object) -> Json:
    cell = {"cell_type": kind, "id": cell_id, "metadata": metadata, "source": source}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell


def _notebook(cells: list[Json], metadata: Json) -> Json:
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}, **metadata}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def write_notebook(path: Path, notebook: Json) -> None:
    write_file(path, json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True) + "\n")
