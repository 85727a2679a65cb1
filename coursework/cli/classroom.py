"""`coursework verify` for students, and `coursework class ...` for instructors.

What needs IPython or nbgrader is imported last, so that a slip is refused at once.
"""

import shlex
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coursework.classroom.course import Course, create_course, open_course
from coursework.support import CourseworkError, counted

if TYPE_CHECKING:
    from coursework.classroom.marks import Published
    from coursework.classroom.pipeline import Marking


def verify(notebook: Path, show: bool) -> int:
    """Check the assignment `notebook` as the marker would, and print the result, with each answer's
    code if `show`. Return 0 if it passed, or else 1.
    """
    from coursework.classroom.student.verify import verify

    verified = verify(notebook)
    _say(*verified.lines(with_code=show))
    return 0 if verified.passed else 1


def init(folder: Path) -> None:
    """Create a course in `folder`, with the bundled assignments, and print what to do next."""
    course = create_course(folder)
    _say(f"The course is in {course.root}, with {', '.join(course.assignments())}.")
    _say("Keep the folder private, and back up secret.txt. Next:")
    _say(f"  cd {shlex.quote(str(folder))}", "  coursework class release backtracking")


def release(name: str) -> None:
    """Write the students' notebook for the assignment `name`, and print where it is."""
    course = _course()
    from coursework.classroom.assignment import load_assignment
    from coursework.classroom.release import release

    release(course, load_assignment(course, name), _say)
    _say(f"Give your students {course.release(name).relative_to(course.root)}")
    _offer_update(course, name)


def grade(name: str, **options: Any) -> None:
    """Mark the submissions for the assignment `name` with the command's `options`, and report."""
    course = _course()
    _mark(course, name, **options)
    _offer_update(course, name)


def gradescope(name: str) -> None:
    """Write a Gradescope autograder for the assignment `name`, and print how to upload it."""
    course = _course()
    from coursework.classroom.gradescope import write_autograder

    path, points = write_autograder(course, name)
    _say(f"Upload {path.relative_to(course.root)}, and set Autograder Points to {points:g}.")
    _say("It holds the oracles and the course's secret, so keep it from the students.")


def paper(name: str, versions: int) -> None:
    """Write `versions` printable versions of the exam `name` and their key, and print where."""
    course = _course()
    from coursework.classroom.paper import write_papers

    papers, key = write_papers(course, name, versions)
    _say(f"Print {papers.relative_to(course.root)} from a browser, on one side of each sheet.")
    _say(f"The key is {key.relative_to(course.root)}")


def practice(source: Path, roster: Path | None) -> None:
    """Write a class report from the progress files in `source`, for the students in `roster`."""
    course = _course()
    from coursework.classroom.intake.roster import read_roster, remembered_roster
    from coursework.classroom.practice import write_practice_report

    listed = read_roster(roster) if roster else remembered_roster(course)
    size = write_practice_report(course, source, listed, _warn)
    _say(f"The practice of {counted(size, 'student')} is in grades/practice.html and .csv")


def withdraw(name: str, student: str) -> None:
    """Take the submission of `student` out of the assignment `name`, and rewrite the marks."""
    marking = _marking(_course(), name)
    folder = marking.withdraw(student).relative_to(marking.course.root)
    _say(f"Withdrew {student}. Their files and marks are in {folder}")
    _list_outputs(name, marking.publish())


def written(name: str, file: Path | None) -> None:
    """Write a workbook of the answers to mark by hand in assignment `name` or, given a filled-in
    workbook `file`, enter its marks.
    """
    marking = _marking(_course(), name)
    if file is None:
        path = marking.export_written().relative_to(marking.course.root)
        _say(f"The answers to mark are in {path}", "When a copy has marks in it:")
        _say(f"  coursework class written {name} FILE")
        return
    outcomes = marking.import_written(file)
    _say(f"Entered the marks or comments of {counted(outcomes.count(''), 'answer')}.")
    _list("Not entered", list(filter(None, outcomes)))
    _list_outputs(name, marking.publish())


def update(name: str, sandboxed: bool) -> None:
    """Take up the bundled corrections to the assignment `name`, and mark any submissions again, in
    the sandbox if `sandboxed`.
    """
    course = _course()
    from coursework.classroom.bundled import update

    updated = [str(path.relative_to(course.root)) for path in update(course, name)]
    if not updated:
        _say(f"Nothing was changed: your {name} is up to date, edited by you, or your own.")
        return
    _say(f"Updated {' and '.join(updated)}. What you had is in marks/{name}/earlier/.")
    if course.release(name).exists():
        _say(f"The release is as it was. To renew it, run `coursework class release {name}`.")
    if (
        any(course.root.glob(f"submitted/*/{name}"))
        and not _mark(course, name, sandboxed=sandboxed).moves
    ):
        _say("\nNo mark moved.")


def _course() -> Course:
    """Return the course that the current folder is in, or raise an error if nbgrader is missing."""
    if find_spec("nbgrader") is None:
        raise CourseworkError(
            "This command needs nbgrader. Install coursework again with its [classroom] extra."
        )
    # jsonschema would spend seconds building this optional parser, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    return open_course(Path.cwd())


def _marking(course: Course, name: str) -> "Marking":
    """Return a `Marking` for the assignment `name` of `course`, which prints its warnings."""
    from coursework.classroom.pipeline import Marking

    return Marking(course, name, _warn)


def _mark(course: Course, name: str, **options: Any) -> "Published":
    """Mark the assignment `name` of `course` with `options`, print a summary, and return the
    results.
    """
    try:
        marking = _marking(course, name)
        marked, skipped = marking.grade(**options)
        published = marking.publish(options.get("student"))
    except KeyboardInterrupt:
        again = "the same command again" if "source" in options else "`coursework class grade`"
        _warn(f"Stopped. Run {again} to go on from here.")
        raise
    _say(f"Marked {marked}, and skipped {skipped} that had not changed.")
    rows = published.rows
    _list("Versions and late work", [f"{row.label}: {row.remark}" for row in rows if row.remark])
    _list("Flagged", [f"{row.label}: {row.status}" for row in rows if row.status != "ok"])
    _list_outputs(name, published)
    return published


def _list(title: str, lines: list[str]) -> None:
    """Print `title` with a count, and `lines` indented below it. Print nothing if there are
    none."""
    if lines:
        _say(f"\n{title} ({len(lines)})", *("  " + line.replace("\n", " ") for line in lines))


def _list_outputs(name: str, published: "Published") -> None:
    """Print the marks that moved in `published`, and where the files for assignment `name` are."""
    _list("Marks that moved", published.moves)
    _say(
        f"\nMarks:         grades/{name}.csv",
        *(f"Sheet:         {sheet}" for sheet in published.sheets),
        f"Class report:  grades/{name}.html",
        "Feedback:      feedback/",
    )


def _offer_update(course: Course, name: str) -> None:
    """Print how to update the assignment `name` of `course`, if corrections to it are available."""
    from coursework.classroom.bundled import corrections

    if corrections(course, name):
        _say(
            f"\nThis version of coursework has corrections to {name}, and you have not edited your "
            f"copy.\nTo take them up, and see any marks that move: coursework class update {name}"
        )


def _say(*lines: str) -> None:
    """Print `lines`, one to a line, without any control characters."""
    print(_printable("\n".join(lines)))


def _warn(text: str) -> None:
    """Print `text` to standard error, without any control characters."""
    print(_printable(text), file=sys.stderr)


def _printable(text: str) -> str:
    """Return `text` without the characters that a terminal would obey, or could not show."""
    shown = "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)
    encoding = sys.stdout.encoding or "utf-8"
    return shown.encode(encoding, "replace").decode(encoding)
