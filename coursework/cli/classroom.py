"""`coursework verify` for students, and `coursework class ...` for instructors."""

import shlex
import sys
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coursework.support import CourseworkError

if TYPE_CHECKING:
    from coursework.classroom.course import Course
    from coursework.classroom.outputs.publish import Published
    from coursework.classroom.pipeline import Summary


def add_commands(subparsers: Any) -> None:
    verify = _command(subparsers, "verify", "check an assignment by the marker's own rules")
    verify.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    verify.add_argument("--show", action="store_true", help="print the cells of each answer")
    verify.set_defaults(run=run_verify)

    group = _command(subparsers, "class", "release and mark assignments")
    commands = group.add_subparsers(required=True, metavar="COMMAND")

    init = _command(commands, "init", "make a course folder with the four assignments")
    init.add_argument("folder", type=Path, metavar="FOLDER")
    init.set_defaults(run=run_init)

    release = _command(commands, "release", "write the notebook to give to the students")
    release.add_argument("name", metavar="NAME")
    release.set_defaults(run=run_release)

    _add_grade_options(_command(commands, "grade", "mark submissions, and write the feedback"))

    withdraw = _command(commands, "withdraw", "take one student's submission out of the marks")
    withdraw.add_argument("name", metavar="NAME")
    withdraw.add_argument("student", metavar="STUDENT", help="their name or id")
    withdraw.set_defaults(run=run_withdraw)

    update = _command(commands, "update", "take up the package's corrections to an assignment")
    update.add_argument("name", metavar="NAME")
    _add_sandbox_option(update)
    update.set_defaults(run=run_update)


def _command(subparsers: Any, name: str, summary: str) -> ArgumentParser:
    parser: ArgumentParser = subparsers.add_parser(name, help=summary, description=summary)
    return parser


def _add_grade_options(grade: ArgumentParser) -> None:
    option = grade.add_argument
    option("name", metavar="NAME")
    option("source", type=Path, nargs="?", metavar="FOLDER_OR_ZIP", help="omit it to mark again")
    option("--roster", type=Path, metavar="FILE", help="names and ids, as CSV or .xlsx; remembered")
    option("--sheet", type=Path, metavar="FILE", help="a Canvas or Moodle sheet to keep filled in")
    option("--column", metavar="TITLE", help="the sheet's column, if not named like NAME")
    option("--student", help="mark only the submission with this name or id")
    option("--jobs", type=int, metavar="N", help="how many to mark at once (default: every core)")
    _add_sandbox_option(grade)
    grade.set_defaults(run=run_grade)


def _add_sandbox_option(command: ArgumentParser) -> None:
    summary = "run students' code with your own rights"
    command.add_argument("--no-sandbox", action="store_true", help=summary)


def run_verify(arguments: Namespace) -> int:
    from coursework.classroom.student.verify import verify

    verified = verify(arguments.notebook)
    for line in verified.lines(with_code=arguments.show):
        _say(line)
    return 0 if verified.passed else 1


def run_init(arguments: Namespace) -> int:
    from coursework.classroom.course import create_course

    course = create_course(arguments.folder)
    _say(f"The course is in {course.root}, with {', '.join(course.assignments())}.")
    _say("Keep the folder private, and back up secret.txt. Next:")
    _say(f"  cd {shlex.quote(str(arguments.folder))}\n  coursework class release backtracking")
    return 0


def run_release(arguments: Namespace) -> int:
    from coursework.classroom.assignment import load_assignment
    from coursework.classroom.course import open_course

    _require_nbgrader()
    course = open_course(Path.cwd())
    from coursework.classroom.release import release  # takes seconds, so it comes last

    assignment = load_assignment(course, arguments.name)
    release(course, assignment, _say)
    _say(f"Give your students {course.release(arguments.name).relative_to(course.root)}")
    if assignment.files:
        _say(f"These files are beside it: {', '.join(assignment.files)}")
    _offer_update(course, arguments.name)
    return 0


def run_grade(arguments: Namespace) -> int:
    from coursework.classroom.course import open_course

    _require_nbgrader()
    course = open_course(Path.cwd())
    from coursework.classroom.pipeline import Options, mark  # takes seconds, so it comes last

    given = ("source", "roster", "sheet", "column", "student", "jobs")
    chosen = {name: getattr(arguments, name) for name in given}
    options = Options(**chosen, sandboxed=not arguments.no_sandbox)
    try:
        summary = mark(course, arguments.name, options, _warn)
    except KeyboardInterrupt:
        _warn("Stopped. Run the same command again to go on from here.")
        return 130
    _report(summary, course.root)
    _offer_update(course, arguments.name)
    return 0


def run_withdraw(arguments: Namespace) -> int:
    from coursework.classroom.course import open_course

    _require_nbgrader()
    course = open_course(Path.cwd())
    from coursework.classroom.pipeline import withdraw

    done = withdraw(course, arguments.name, arguments.student, _warn)
    _say(
        f"Withdrew {done.key}. Their files and marks are in {done.folder.relative_to(course.root)}"
    )
    _list_outputs(done.published, course.root)
    return 0


def run_update(arguments: Namespace) -> int:
    from coursework.classroom.course import open_course
    from coursework.classroom.intake.records import load_records
    from coursework.classroom.shipped import update

    _require_nbgrader()
    course, name = open_course(Path.cwd()), arguments.name
    updated = [str(path.relative_to(course.root)) for path in update(course, name)]
    if not updated:
        _say(f"Nothing was changed: your {name} is up to date, edited by you, or your own.")
        return 0
    _say(f"Updated {' and '.join(updated)}. What you had is in marks/{name}/earlier/.")
    if course.release(name).exists():
        _say(f"The release is as it was. To renew it, run `coursework class release {name}`.")
    if load_records(course, name):
        from coursework.classroom.pipeline import Options, mark

        summary = mark(course, name, Options(sandboxed=not arguments.no_sandbox), _warn)
        _report(summary, course.root)
        if not summary.published.moves:
            _say("\nNo mark moved.")
    return 0


def _offer_update(course: "Course", name: str) -> None:
    from coursework.classroom.shipped import corrections

    if corrections(course, name):
        _say(
            f"\nThis version of coursework has corrections to {name}, and you have not edited your "
            f"copy.\nTo take them up, and see any marks that move: coursework class update {name}"
        )


def _report(summary: "Summary", root: Path) -> None:
    published = summary.published
    _say(f"Marked {summary.marked}, and skipped {summary.unchanged} that had not changed.")
    sections = {
        "Versions and late work": [
            f"{row.label}: {row.remark}" for row in published.rows if row.remark
        ],
        "Flagged": [f"{row.label}: {row.status}" for row in published.rows if row.status != "ok"],
        "Marks that moved": list(map(str, published.moves)),
    }
    for title, lines in sections.items():
        if lines:
            _say(f"\n{title} ({len(lines)})")
            for line in lines:
                _say("  " + line.replace("\n", " "))
    _list_outputs(published, root)


def _list_outputs(published: "Published", root: Path) -> None:
    _say(f"\nMarks:         {published.table.relative_to(root)}")
    for sheet in published.sheets:
        filled = f"{sheet.filled} of {sheet.lines} lines filled in the column {sheet.title!r}"
        _say(f"Sheet:         {sheet.path.relative_to(root)} ({filled})")
    _say(f"Class report:  {published.report.relative_to(root)}")
    _say("Feedback:      feedback/")


def _require_nbgrader() -> None:
    if find_spec("nbgrader") is None:
        raise CourseworkError(
            "This command needs nbgrader. Install coursework again with its [classroom] extra."
        )
    # jsonschema would spend seconds building this optional parser, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def _say(text: str) -> None:
    print(_harmless(text))


def _warn(text: str) -> None:
    print(_harmless(text), file=sys.stderr)


def _harmless(text: str) -> str:
    """Students' text, without what a terminal would obey, or could not show."""
    shown = "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)
    encoding = sys.stdout.encoding or "utf-8"
    return shown.encode(encoding, "replace").decode(encoding)
