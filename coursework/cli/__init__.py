"""The `coursework` command. Each command is a function, whose module loads only when it is run."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from coursework import __version__
from coursework.support import CourseworkError

INTERRUPTED = 130  # the status that a shell gives to Ctrl-C
DEFAULT_FOLDER = "recursion-course"
PROMISE = "A lesson that you have edited is never overwritten."


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv`, or else on the command line, and return its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    # Left to argparse, the first of Jupyter's options would be taken for the optional FOLDER.
    end = words.index("--") if words[:1] == ["lab"] and "--" in words else len(words)
    arguments = vars(_parser(words[end + 1 :]).parse_args(words[:end]))
    try:
        return resolve_name(f"{__name__}.{arguments.pop('run')}")(**arguments) or 0
    except (CourseworkError, OSError) as error:
        print(f"coursework: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED


def _parser(jupyter_options: list[str]) -> ArgumentParser:
    """Return the parser of the `coursework` command. `lab` passes `jupyter_options` to
    JupyterLab."""
    parser = ArgumentParser(prog="coursework", description="A hands-on course on recursion.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    lab = _command(commands, "lessons:lab", "open your own copy of the course in JupyterLab")
    lab.usage = "coursework lab [FOLDER] [--add LESSONS] [-- JUPYTER OPTIONS]"
    lab.set_defaults(jupyter_options=jupyter_options)
    copy = _command(commands, "lessons:copy", "copy or update the lessons, for a hub or VS Code")
    for each in (lab, copy):
        each.epilog = PROMISE
        default = f"default: ./{DEFAULT_FOLDER}"
        each.add_argument("folder", nargs="?", type=Path, metavar="FOLDER", help=default)

    publish = _command(commands, "site:publish", "write a site that runs the course in a browser")
    publish.epilog = "Files in FOLDER that publish did not write are never changed."
    publish.add_argument("folder", type=Path, metavar="FOLDER")
    kit = _command(commands, "kit:kit", "write slides, worksheets and solutions for the lessons")
    kit.add_argument(
        "folder", nargs="?", default="kit", type=Path, metavar="FOLDER", help="default: ./kit"
    )
    kit.add_argument(
        "--only", default="", metavar="LESSON", help="the number of the one lesson to do"
    )
    for each in (lab, copy, publish, kit):
        own = "a folder of an instructor's own notebooks, and the modules that they import"
        each.add_argument(
            "--add", action="append", default=[], type=Path, metavar="LESSONS", help=own
        )

    verify = _command(commands, "classroom:verify", "check an assignment by the marker's own rules")
    verify.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    verify.add_argument("--show", action="store_true", help="print the cells of each answer")

    group = _command(commands, "class", "release and mark assignments")
    _add_class_commands(group.add_subparsers(required=True, metavar="COMMAND"))
    return parser


def _add_class_commands(commands: Any) -> None:
    """Add the subcommands of `coursework class` to the argparse subparsers `commands`."""
    init = _command(commands, "classroom:init", "make a course folder, with the assignments in it")
    init.add_argument("folder", type=Path, metavar="FOLDER")
    release = _command(commands, "classroom:release", "write the notebook to give to the students")
    grade = _command(commands, "classroom:grade", "mark submissions, and write the feedback")
    withdraw = _command(commands, "classroom:withdraw", "take one submission out of the marks")
    update = _command(commands, "classroom:update", "take up the corrections to an assignment")
    gradescope = _command(commands, "classroom:gradescope", "write an autograder for Gradescope")
    written = _command(commands, "classroom:written", "mark answers by hand, in a workbook")
    paper = _command(commands, "classroom:paper", "write versions of an exam to print, and a key")
    paper.add_argument("--versions", type=int, default=4, metavar="N", help="default: 4")
    practice = _command(commands, "classroom:practice", "see where the class is stuck")
    practice.add_argument("source", type=Path, metavar="DOWNLOAD", help="their progress files")
    practice.add_argument("--roster", type=Path, metavar="FILE", help="default: the one remembered")
    for each in (release, grade, withdraw, update, gradescope, written, paper):
        each.add_argument("name", metavar="NAME")
    filled = "a workbook with marks to enter; omit it to write one"
    written.add_argument("file", type=Path, nargs="?", metavar="FILE", help=filled)
    withdraw.add_argument("student", metavar="STUDENT", help="their name or id")

    option = grade.add_argument
    option("source", type=Path, nargs="?", metavar="FOLDER_OR_ZIP", help="omit it to mark again")
    option("--roster", type=Path, metavar="FILE", help="names and ids, as CSV or .xlsx; remembered")
    option("--sheet", type=Path, metavar="FILE", help="a Canvas or Moodle sheet to keep filled in")
    option("--column", metavar="TITLE", help="the sheet's column, if not named like NAME")
    option("--out-of", type=float, metavar="POINTS", help="that column's maximum, if not stated")
    option("--student", help="mark only the submission with this name or id")
    option("--jobs", type=int, metavar="N", help="how many to mark at once (default: every core)")
    for each in (grade, update):
        risk = "run students' code with your own rights"
        each.add_argument("--no-sandbox", dest="sandboxed", action="store_false", help=risk)


def _command(commands: Any, function: str, summary: str) -> ArgumentParser:
    """Add to `commands`, and return, a subcommand that runs `function`, given as `module:name`.
    `summary` is its help text.
    """
    name = function.rpartition(":")[2]
    parser: ArgumentParser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(run=function)
    return parser
