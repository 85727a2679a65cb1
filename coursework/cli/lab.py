"""`coursework copy` brings a student's lessons up to date; `coursework lab` opens them too."""

import argparse
import os
from pathlib import Path
from typing import Any

from coursework.cli.lessons import is_course_folder, lessons_in, update_lessons
from coursework.support import notebooks_folder

DEFAULT_FOLDER = "recursion-course"
PROMISE = "A lesson that you have edited is never overwritten."


def add_commands(commands: Any) -> None:
    lab = commands.add_parser(
        "lab",
        help="open the course in JupyterLab",
        usage="coursework lab [FOLDER] [--add LESSONS] [-- JUPYTER OPTIONS]",
        description=f"Copy the lessons to your own folder, and open JupyterLab there. {PROMISE}",
    )
    lab.set_defaults(run=_open_course)
    copy = commands.add_parser(
        "copy",
        help="copy the lessons, for a JupyterHub or VS Code",
        description=f"Copy the lessons to a folder of your own, or update them. {PROMISE}",
    )
    copy.set_defaults(run=_copy_course)
    for parser in (lab, copy):
        parser.add_argument(
            "folder", nargs="?", type=Path, metavar="FOLDER", help=f"default: ./{DEFAULT_FOLDER}"
        )
        add_lessons_option(parser)


def add_lessons_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--add",
        action="append",
        default=[],
        type=Path,
        metavar="LESSONS",
        help="a folder of an instructor's own notebooks, and the modules that they import",
    )


def _copy_course(arguments: argparse.Namespace) -> int:
    folder = _chosen_folder(arguments)
    for news in update_lessons(notebooks_folder(), folder, arguments.add):
        print(news)
    print(f"Your lessons are in {folder}", flush=True)
    return 0


def _open_course(arguments: argparse.Namespace) -> int:
    from jupyterlab.labapp import LabApp

    folder = _chosen_folder(arguments)
    first_visit = not is_course_folder(folder)
    _copy_course(arguments)
    os.chdir(folder)
    options = []
    if first_visit:
        first_lesson = lessons_in(notebooks_folder())[0].name
        options.append(f"--LabApp.default_url=/lab/tree/{first_lesson}")
    LabApp.launch_instance([*options, *arguments.jupyter_options])
    return 0


def _chosen_folder(arguments: argparse.Namespace) -> Path:
    # Started from inside the course folder, the student wants that one, not a new one within it.
    default = Path() if is_course_folder(Path()) else Path(DEFAULT_FOLDER)
    return Path(arguments.folder or default).expanduser().resolve()
