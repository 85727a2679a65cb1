"""An autograder for Gradescope: the zip that an instructor uploads, and the script that it runs.

The zip holds this package and one assignment's part of the course folder. Each submission is
marked twice. The visible inputs give the coaching that a student sees at once. All the inputs give
the marks, which Gradescope shows only after they are published.
"""

import json
import re
import sys
from contextlib import closing
from functools import partial
from importlib import metadata
from pathlib import Path
from string import Template
from zipfile import ZIP_DEFLATED, ZipFile

from coursework.classroom.assignment import Assignment, hidden_seed, load_assignment, load_released
from coursework.classroom.course import Course
from coursework.classroom.intake.downloads import open_download
from coursework.classroom.intake.records import Archive, attempts
from coursework.classroom.intake.roster import remembered_roster
from coursework.classroom.sandbox.isolation import PACKAGE
from coursework.classroom.sandbox.jobs import proven_sandbox
from coursework.classroom.student.notebook import Json, Notebook, read_notebook, typed_id
from coursework.classroom.student.results import DEFERRED, GOOD, Result
from coursework.classroom.student.verify import Verified, verify_in
from coursework.support import InputError, quoted, visible_files, write_file

MEMORY = 560 * 2**20  # for a student's code, which leaves the marker room in Gradescope's 768 MB
NOT_NEEDED = re.compile(r"jupyterlab|nbgrader|numba|.*extra == .(?!classroom)")
NEEDS_STAFF = "NEEDS STAFF"
NOT_FINAL = f"{NEEDS_STAFF}: this submission has not been marked, and its 0 is not a mark."


def write_autograder(course: Course, name: str) -> tuple[Path, float]:
    """Write the autograder of the assignment `name`. Return its path, and the points it gives."""
    assignment = load_released(course, name)
    if not assignment.questions:
        raise InputError(f"{name} has only written questions, so it needs no autograder.")
    own = [course.root / "secret.txt", course.questions(name), course.marks("roster.csv")]
    for notebook in (course.source(name), course.release(name)):
        own += [notebook, *(notebook.parent / file for file in assignment.files)]
    files = {f"course/{path.relative_to(course.root).as_posix()}": path for path in own}
    files |= {f"coursework/{file}": path for file, path in visible_files(PACKAGE).items()}
    files[f"coursework/notebooks/{name}.ipynb"] = course.release(name)  # it must not be empty
    settings = {
        "name": name,
        "python": "{}.{}".format(*sys.version_info),
        "requirements": _requirements(),
        "failed": json.dumps({"score": 0, "output": f"{NOT_FINAL} The marker failed."}),
    }
    path = course.root / "gradescope" / f"{name}.zip"
    path.parent.mkdir(exist_ok=True)
    with ZipFile(path, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for member in filter(lambda member: files[member].exists(), files):
            archive.write(files[member], member)
        for script in ("setup.sh", "run_autograder"):
            text = (PACKAGE / "classroom" / "scripts" / script).read_text(encoding="utf-8")
            archive.writestr(script, Template(text).safe_substitute(settings))
            archive.getinfo(script).external_attr = 0o100755 << 16  # an executable file
    return path, sum(question.points for question in assignment.questions)


def _requirements() -> str:
    """Return the packages that marking needs, each at the version that is installed here."""
    listed = metadata.requires("recursion-coursework") or []
    names = [re.split(r"[^\w.-]", each)[0] for each in listed if not NOT_NEEDED.match(each)]
    return " ".join(f"{name}=={metadata.version(name)}" for name in names)


def results_of(root: Path, name: str) -> Json:
    """Mark the submission of `name` in Gradescope's folder `root`, and return its results.json."""
    course = Course(root / "source" / "course")
    assignment = load_assignment(course, name)
    try:
        notebook = _only_notebook(root / "submission", course, assignment)
    except InputError as error:
        return {"score": 0, "output": f"{NOT_FINAL}\n{error}\nCorrect that, and submit again."}
    users = json.loads((root / "submission_metadata.json").read_bytes())["users"]
    with closing(proven_sandbox([root], memory=MEMORY)) as sandbox:
        mark = partial(verify_in, sandbox, notebook, assignment.questions, assignment.files)
        visible, final = mark(), mark(partial(hidden_seed, course, name))
    return _report(visible, final, _id_doubt(course, typed_id(notebook), users))


def _only_notebook(folder: Path, course: Course, assignment: Assignment) -> Notebook:
    """Return the notebook of `assignment` in `folder`. Raise `InputError` unless there is one."""
    kind = Archive(course, assignment.name, assignment.answer_names).kind
    with open_download(folder, kind, print) as uploads:
        first, *others = {each.file.digest: each for each in attempts(uploads)}.values()
    if others or first.file.problem:
        found = " and ".join(each.file.problem or each.file.path for each in (first, *others))
        raise InputError(f"It needs exactly one notebook of {assignment.name}, and has {found}.")
    notebook = read_notebook(first.entry.read())
    if assignment.foreign_questions(notebook):
        raise InputError("This notebook is from another class or release, with other variants.")
    return notebook


def _id_doubt(course: Course, student_id: str, users: list[Json]) -> str:
    """Return a doubt if the roster has Gradescope's `users`, and `student_id` is none of theirs."""
    emails = {user["email"].casefold() for user in users}
    members = remembered_roster(course).members
    ids = {each for member in members if member.email.casefold() in emails for each in member.ids}
    is_wrong = student_id and ids and student_id not in ids
    return f"the id {quoted(student_id)} is not this student's on the roster" if is_wrong else ""


def _report(visible: Verified, final: Verified, doubt: str) -> Json:
    """Return results.json, given the `visible` and `final` results, and any `doubt` of the id."""
    coaching = [
        _test(f"{question.name}, on the visible inputs", result, "visible")
        for question, result in visible.questions
    ]
    marks = []
    for question, result in final.questions:
        score = result.score(question.points)
        points = {"max_score": question.points} | ({} if score is None else {"score": score})
        marks.append(_test(question.name, result, "after_published") | points)
    # Students do not see these at once, since a doubt may say something of a hidden input or a key.
    doubts = [f"{each.name}, as {result.doubt}" for each, result in final.questions if result.doubt]
    notice = {
        "name": f"{NEEDS_STAFF}: this score is not final",
        "status": "failed",
        "output": "\n".join(filter(None, [doubt, *doubts])),
        "visibility": "after_published",
    }
    return {
        "score": sum(test.get("score", 0) for test in marks),
        "output": f"{NEEDS_STAFF}: {doubt}." if doubt else "Your marks appear once published.",
        "tests": [notice] * bool(notice["output"]) + coaching + marks,
    }


def _test(name: str, result: Result, visibility: str) -> Json:
    """Return one of Gradescope's tests, called `name`, that says what `result` does.

    `visibility` is Gradescope's setting for when the student may see the test.
    """
    doubt = [f"Staff must look at this answer, as {result.doubt}."] * bool(result.doubt)
    status = {"status": "passed" if result.outcome in GOOD and not doubt else "failed"}
    return {
        "name": f"{name}: {NEEDS_STAFF if doubt else result.heading}",
        "output": "\n".join([*doubt, *result.remarks]),
        "visibility": visibility,
        **({} if result.outcome == DEFERRED else status),
    }


if __name__ == "__main__":
    write_file(Path(sys.argv[3]), json.dumps(results_of(Path(sys.argv[1]), sys.argv[2])))
