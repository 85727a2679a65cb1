"""`coursework lab`: bring the student's lessons up to date, then open JupyterLab on them."""

import argparse
import os
from pathlib import Path
from typing import Any

from coursework.support import notebooks_folder

DEFAULT_FOLDER = "recursion-course"


def add_commands(commands: Any) -> None:
    parser = commands.add_parser(
        "lab",
        help="open the course in JupyterLab",
        usage="coursework lab [FOLDER] [-- JUPYTER OPTIONS]",
        description="Copy the lessons to a folder of your own, and open JupyterLab there. "
        "A lesson that you have edited is never overwritten.",
    )
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="FOLDER", help=f"default: ./{DEFAULT_FOLDER}"
    )
    parser.set_defaults(run=_open_course)


def _open_course(arguments: argparse.Namespace) -> int:
    from jupyterlab.labapp import LabApp

    from coursework.cli.lessons import is_course_folder, lessons_in, update_lessons

    # Started from inside the course folder, the student wants that one, not a new one within it.
    default = Path() if is_course_folder(Path()) else Path(DEFAULT_FOLDER)
    folder = (arguments.folder or default).expanduser().resolve()
    first_visit = not is_course_folder(folder)
    for news in update_lessons(notebooks_folder(), folder):
        print(news)
    print(f"Your lessons are in {folder}", flush=True)
    os.chdir(folder)
    options = []
    if first_visit:
        first_lesson = lessons_in(notebooks_folder())[0].name
        options.append(f"--LabApp.default_url=/lab/tree/{first_lesson}")
    LabApp.launch_instance([*options, *arguments.jupyter_options])
    return 0
