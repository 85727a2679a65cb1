"""`coursework verify` for students, and `coursework class ...` for instructors.

What needs IPython or nbgrader is imported last, so that a slip is refused at once.
"""

import shlex
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coursework.classroom.course import Course, create_course, open_course
from coursework.support import CourseworkError

if TYPE_CHECKING:
    from coursework.classroom.outputs.publish import Published


def verify(notebook: Path, show: bool) -> int:
    from coursework.classroom.student.verify import verify

    verified = verify(notebook)
    _say(*verified.lines(with_code=show))
    return 0 if verified.passed else 1


def init(folder: Path) -> None:
    course = create_course(folder)
    _say(f"The course is in {course.root}, with {', '.join(course.assignments())}.")
    _say("Keep the folder private, and back up secret.txt. Next:")
    _say(f"  cd {shlex.quote(str(folder))}", "  coursework class release backtracking")


def release(name: str) -> None:
    course = _course()
    from coursework.classroom.assignment import load_assignment
    from coursework.classroom.release import release

    assignment = load_assignment(course, name)
    release(course, assignment, _say)
    _say(f"Give your students {course.release(name).relative_to(course.root)}")
    if assignment.files:
        _say(f"These files are beside it: {', '.join(assignment.files)}")
    _offer_update(course, name)


def grade(name: str, **options: Any) -> None:
    course = _course()
    _mark(course, name, **options)
    _offer_update(course, name)


def gradescope(name: str) -> None:
    course = _course()
    from coursework.classroom.gradescope import write_autograder

    path, points = write_autograder(course, name)
    _say(f"Upload {path.relative_to(course.root)}, and set Autograder Points to {points:g}.")
    _say("It holds the oracles and the course's secret, so keep it from the students.")


def withdraw(name: str, student: str) -> None:
    course = _course()
    from coursework.classroom.pipeline import withdraw

    done = withdraw(course, name, student, _warn)
    kept = done.folder.relative_to(course.root)
    _say(f"Withdrew {done.key}. Their files and marks are in {kept}")
    _list_outputs(done.published, course.root)


def update(name: str, sandboxed: bool) -> None:
    course = _course()
    from coursework.classroom.intake.records import load_records
    from coursework.classroom.shipped import update

    updated = [str(path.relative_to(course.root)) for path in update(course, name)]
    if not updated:
        _say(f"Nothing was changed: your {name} is up to date, edited by you, or your own.")
        return
    _say(f"Updated {' and '.join(updated)}. What you had is in marks/{name}/earlier/.")
    if course.release(name).exists():
        _say(f"The release is as it was. To renew it, run `coursework class release {name}`.")
    if load_records(course, name) and not _mark(course, name, sandboxed=sandboxed).moves:
        _say("\nNo mark moved.")


def _course() -> Course:
    if find_spec("nbgrader") is None:
        raise CourseworkError(
            "This command needs nbgrader. Install coursework again with its [classroom] extra."
        )
    # jsonschema would spend seconds building this optional parser, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    return open_course(Path.cwd())


def _mark(course: Course, name: str, **options: Any) -> "Published":
    from coursework.classroom.pipeline import Options, mark

    try:
        summary = mark(course, name, Options(**options), _warn)
    except KeyboardInterrupt:
        again = "the same command again" if "source" in options else "`coursework class grade`"
        _warn(f"Stopped. Run {again} to go on from here.")
        raise
    published = summary.published
    _say(f"Marked {summary.marked}, and skipped {summary.unchanged} that had not changed.")
    rows = published.rows
    sections = {
        "Versions and late work": [f"{row.label}: {row.remark}" for row in rows if row.remark],
        "Flagged": [f"{row.label}: {row.status}" for row in rows if row.status != "ok"],
        "Marks that moved": list(map(str, published.moves)),
    }
    for title, lines in sections.items():
        if lines:
            _say(f"\n{title} ({len(lines)})", *("  " + line.replace("\n", " ") for line in lines))
    _list_outputs(published, course.root)
    return published


def _list_outputs(published: "Published", root: Path) -> None:
    _say(f"\nMarks:         {published.table.relative_to(root)}")
    for sheet in published.sheets:
        filled = f"{sheet.filled} of {sheet.lines} lines filled in the column {sheet.title!r}"
        _say(f"Sheet:         {sheet.path.relative_to(root)} ({filled})")
    _say(f"Class report:  {published.report.relative_to(root)}")
    _say("Feedback:      feedback/")


def _offer_update(course: Course, name: str) -> None:
    from coursework.classroom.shipped import corrections

    if corrections(course, name):
        _say(
            f"\nThis version of coursework has corrections to {name}, and you have not edited your "
            f"copy.\nTo take them up, and see any marks that move: coursework class update {name}"
        )


def _say(*lines: str) -> None:
    print(_harmless("\n".join(lines)))


def _warn(text: str) -> None:
    print(_harmless(text), file=sys.stderr)


def _harmless(text: str) -> str:
    """Students' text, without what a terminal would obey, or could not show."""
    shown = "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)
    encoding = sys.stdout.encoding or "utf-8"
    return shown.encode(encoding, "replace").decode(encoding)
