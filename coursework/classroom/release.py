"""The notebook that students get: the instructor's source, with the questions put in."""

import base64
import json
import mimetypes
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import unquote

from coursework.classroom.assignment import Assignment, files_beside, hidden_seed
from coursework.classroom.course import Course
from coursework.classroom.gradebook import register
from coursework.classroom.marks import number
from coursework.classroom.student.handout import FORMAT, pack
from coursework.classroom.student.notebook import ID_NAME, Json, answer_id
from coursework.classroom.student.questions import PosedQuestion
from coursework.classroom.student.runner import MAX_STATEMENT_SECONDS
from coursework.classroom.student.tables import ValueExercise, task_of
from coursework.classroom.student.verdicts import Scheme
from coursework.exercises import audit
from coursework.support import InputError, write_file

MARKER = "*The questions go here.*"
FIGURE = re.compile(r"""(!\[[^\]]*\]\(|<img\b[^>]*\bsrc=["'])([^)"'\s]+)""")
PACKED = "<the packed questions>"  # in the set-up cell, until the released files are known
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}

ID_ONLY = "## Before you start\n\nType your student id between the quotes."
VARIANTS = " Some questions depend on the id, so a classmate's answer will not fit yours."
OPENING = """\
## Before you start

Type your student id between the quotes, and run the next two cells.{variants}

{recursion}The check below each answer coaches you as in the lessons. {hints}The marker runs the \
same checks on more inputs, and an answer earns its points when it passes them all."""
RECURSION = "Each function must be recursive, unless its question says otherwise. "

SETUP = """\
# Run this cell to set up the checks. There is no need to read it.
from coursework.classroom import begin

check, hint, task = begin("{name}", "{edition}", lambda: {id_name}, "{packed}")"""

CLOSING = """\
## Before you hand in

The marker does what **Restart Kernel and Run All Cells** does, and carries on past any cell that \
fails. A function or grammar is right if what you gave to its `check`, or what has its name at the \
end, is right. The marker has no keyboard or network, starts no other programs, and leaves out a \
statement that takes over {seconds} seconds.

**Save the notebook**, and then run the next cell to see what the marker will see. In a terminal, \
`coursework verify {name}.ipynb` does the same."""

VERIFY = 'from coursework.classroom import verify\n\nverify("{name}")'


def release(course: Course, assignment: Assignment, tell: Callable[[str], None] = print) -> Json:
    """Write and return the students' notebook for `assignment`, and enter it in the gradebook.

    `tell` is given each message for the instructor, such as the result of an audit.
    """
    name = assignment.name
    for question in assignment.questions:
        # This finds a fault in the hidden inputs or the groups before any student has started.
        Scheme(question, 0, hidden_seed(course, name, question))
        if verdict := _audited(question):
            tell(verdict)
    notebook = draft(course, assignment)
    if not graded_cells(notebook):
        raise InputError(
            f"{name} has no questions. List some in questions/{name}.py, or put nbgrader's "
            f"Manually graded answer cells in source/{name}/{name}.ipynb."
        )
    notebook = register(course, name, notebook)
    files = _release_files(course, assignment, notebook, tell)
    attach_figures(notebook, files)
    for cell in (each for each in notebook["cells"] if each["id"] == "setup"):
        cell["source"] = cell["source"].replace(PACKED, pack(assignment.questions, files))
    write_notebook(course.release(name), notebook)
    return notebook


def _release_files(
    course: Course, assignment: Assignment, notebook: Json, tell: Callable[[str], None]
) -> dict[str, bytes]:
    """Copy and return those of the source's files that the students' `notebook` names.

    `tell` is given a message on which files were released, and one on which were not.
    """
    texts = ["".join(cell["source"]) for cell in notebook["cells"]]
    texts += [
        task_of(question.exercise(at))
        for question in assignment.questions
        for at in range(len(question.variants))
    ]
    text, folder = unquote("\n".join(texts)), course.release(assignment.name).parent
    beside = files_beside(course.source(assignment.name))
    named = {path: data for path, data in beside.items() if is_named(path, text)}
    for path in beside:
        if path in named:
            write_file(folder / path, named[path])
        else:  # an earlier release, or nbgrader's own, may have copied it
            (folder / path).unlink(missing_ok=True)
    if named:
        tell(f"Released beside the notebook: {', '.join(named)}")
    if kept := [path for path in beside if path not in named]:
        tell(f"Not released, as the notebook does not name them: {', '.join(kept)}")
    return named


def is_named(path: str, text: str) -> bool:
    """Return whether `text` names the file at `path`, imports it, or names a whole folder of it.

    >>> text = "See `data/a.txt` and `maps/`. Count the 'solutions'.\\nfrom given import f"
    >>> paths = "data/a.txt data/b.txt maps/c.txt given.py solutions.py solutions/a.py".split()
    >>> [path for path in paths if is_named(path, text)]
    ['data/a.txt', 'maps/c.txt', 'given.py']
    """
    start = r"(?<![\w./-])(\./)?"
    patterns = [rf"{start}{re.escape(path)}(?![\w-]|\.\w)"]
    for folder in (re.escape(each.as_posix()) for each in Path(path).parents[:-1]):
        patterns.append(rf"""{start}{folder}/[*{{`"']|\b(Path|listdir|join)\(["']{folder}["']""")
    if path.endswith(".py"):
        module = re.escape(path.removesuffix(".py").split("/")[0])
        imports = rf"from +{module}(\.\w+)* +import|import +([\w., ]+, *)?{module}"
        patterns.append(rf"(^|`)[ \t]*({imports})\b")
    return any(re.search(pattern, text, re.MULTILINE) for pattern in patterns)


def _audited(question: PosedQuestion) -> str:
    """Return what the audit says of the first variant of `question`, if it has a model answer."""
    exercise, model = question.exercise(0), question.model_answer(0)
    if not model:
        return ""
    if isinstance(exercise, ValueExercise):
        raise InputError(f"{question.name!r} is a quiz, which has a key and no model answer.")
    found = audit(exercise, model)
    if found.faults:
        raise InputError(f"Nothing was released.\n{found.text()}")
    advice = "\nThe hidden inputs may catch these or not. Add the inputs, and release again."
    return f"{found.text()}{advice if found.gaps else ''}\n"


def draft(course: Course, assignment: Assignment) -> Json:
    """Return the source notebook, with the questions in place of its marker or else at its end."""
    cells = _source(course, assignment.name)["cells"]
    for at, cell in enumerate(cells):
        cell.setdefault("id", f"source-{at}")
        cell["source"] = "".join(cell["source"])
    cells[_place_of_questions(cells, assignment)] = _question_cells(assignment)
    if assignment.questions:
        closing = CLOSING.format(name=assignment.name, seconds=MAX_STATEMENT_SECONDS)
        cells.append(new_cell("markdown", "closing", closing))
        cells.append(new_cell("code", "verify", VERIFY.format(name=assignment.name)))
    label = {"format": FORMAT, "assignment": assignment.name, "edition": assignment.edition}
    return _notebook(cells, {"coursework": label})


def _place_of_questions(cells: list[Json], assignment: Assignment) -> slice:
    """Return the slice of the source's `cells` that the questions of `assignment` replace."""
    for at, cell in enumerate(cells):
        if cell["source"].strip() == MARKER:
            return slice(at, at + 1)
    if assignment.questions:
        return slice(len(cells), len(cells))
    # There is only the id to put in, which goes below the title if there is one.
    # A first cell with an answer's cell straight after it is a question.
    at = int(bool(cells) and not any("nbgrader" in cell["metadata"] for cell in cells[:2]))
    return slice(at, at)


def attach_figures(notebook: Json, files: dict[str, bytes]) -> None:
    """Put inside each text cell of `notebook` the figures that it shows, and no others.

    The notebook can then travel without its `files`, and a model answer's picture stays behind.
    """

    def attach(link: re.Match[str]) -> str:
        """Attach the figure in `link` to the cell, and return the link to use in its place."""
        name = unquote(link[2]).removeprefix("./")
        kind = mimetypes.guess_type(name)[0] or ""
        if name not in files or not kind.startswith("image/"):
            return link[0]
        data = base64.b64encode(files[name]).decode()
        if kind == "image/svg+xml":  # which JupyterLab does not show as an attachment
            return f"{link[1]}data:{kind};base64,{data}"
        key = re.sub(r"[^\w.-]", "-", name, flags=re.ASCII)
        cell.setdefault("attachments", {})[key] = {kind: data}
        return f"{link[1]}attachment:{key}"

    for cell in (each for each in notebook["cells"] if each["cell_type"] != "code"):
        cell["source"] = FIGURE.sub(attach, cell["source"])
        shown = unquote(cell["source"])
        for key in list(cell.get("attachments", ())):
            if not re.search(rf"attachment:{re.escape(unquote(key))}(?![\w.-])", shown):
                del cell["attachments"][key]


def _source(course: Course, name: str) -> Json:
    """Return the source notebook of the assignment `name`, first writing one if there is none."""
    path = course.source(name)
    if not path.exists():
        title = new_cell("markdown", "introduction", f"# Assignment: {name}")
        write_notebook(path, _notebook([title, new_cell("markdown", "questions", MARKER)], {}))
    try:
        return {"cells": list(json.loads(path.read_bytes())["cells"])}
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is not a notebook. Fix it, or delete it.") from None


def _question_cells(assignment: Assignment) -> Iterator[Json]:
    """Yield the cells for the student's id, the set-up, and each question of `assignment`."""
    setup = SETUP.format(
        name=assignment.name, edition=assignment.edition, id_name=ID_NAME, packed=PACKED
    )
    questions = assignment.questions
    hinted = [each.name for each in questions if getattr(each.exercise(0), "hints", ())]
    text = OPENING.format(
        variants=VARIANTS * any(each.varies for each in questions),
        recursion=RECURSION
        * any(getattr(each.exercise(0), "recursive", False) for each in questions),
        hints=f'`hint("{hinted[0]}")` gives a hint on that question. ' if hinted else "",
    )
    yield new_cell("markdown", "opening", text if questions else ID_ONLY)
    yield new_cell("code", "student-id", f'{ID_NAME} = ""', deletable=False)
    if not questions:
        return
    folded = {"source_hidden": True}
    yield new_cell("code", "setup", setup, deletable=False, editable=False, jupyter=folded)
    for position, question in enumerate(questions, start=1):
        yield from _cells_of(position, question)


def _cells_of(position: int, question: PosedQuestion) -> Iterator[Json]:
    """Yield the task, answer and check cells of `question`, which has this `position` from 1."""
    name = question.name
    points = "1 point" if question.points == 1 else f"{number(question.points)} points"
    task = "Run the next cell to see your own version of this question."
    text = task if question.varies else task_of(question.exercise(0))
    if question.groups:
        groups = "; ".join(f"{group.name} ({number(group.points)})" for group in question.groups)
        text += f"\n\nAn answer that is partly right earns points for each of these: {groups}."
    yield new_cell(
        "markdown", f"question-{position}", f"## {position}. {name} ({points})\n\n{text}"
    )
    if question.varies:
        yield new_cell("code", f"task-{position}", task_call(name), deletable=False)
    answer = _for_nbgrader(answer_id(name), solution=True)
    yield new_cell("code", f"answer-{position}", question.starter, nbgrader=answer)
    call = f'check("{name}", {question.answer_name})'
    yield graded_cell(f"check-{position}", call, name, question.points)


def graded_cell(cell_id: str, source: str, grade_id: str, points: float) -> Json:
    """Return a locked code cell `cell_id` with `source`, graded as `grade_id` and worth
    `points`.
    """
    settings = _for_nbgrader(grade_id, grade=True, locked=True, points=points)
    return new_cell("code", cell_id, source, nbgrader=settings)


def task_call(question: str) -> str:
    """Return the code that shows a student their own variant of `question`."""
    return f'task("{question}")'


def graded_cells(notebook: Json) -> dict[str, float]:
    """Return the points of each question in `notebook`, written ones included."""
    settings = [cell["metadata"].get("nbgrader", {}) for cell in notebook["cells"]]
    graded = [each for each in settings if each.get("grade") or each.get("task")]
    return {each["grade_id"]: float(each.get("points", 0)) for each in graded}


def _for_nbgrader(grade_id: str, **settings: object) -> Json:
    """Return nbgrader's metadata for the cell `grade_id`, with these `settings`."""
    kinds = dict.fromkeys(["grade", "locked", "solution", "task"], False)
    return {"schema_version": 3, "grade_id": grade_id, **kinds, **settings}


def new_cell(kind: str, cell_id: str, source: str, **metadata: object) -> Json:
    """Return a notebook cell of `kind` "code" or "markdown", with `cell_id`, `source` and
    `metadata`.
    """
    cell = {"cell_type": kind, "id": cell_id, "metadata": metadata, "source": source}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell


def _notebook(cells: list[Json], metadata: Json) -> Json:
    """Return the JSON of a Python notebook with these `cells`, and `metadata` added to the
    usual."""
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}, **metadata}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def write_notebook(path: Path, notebook: Json) -> None:
    """Write the JSON `notebook` to the file at `path`."""
    write_file(path, json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True) + "\n")
