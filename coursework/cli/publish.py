"""`coursework publish`: write the site that runs the course in a browser."""

import argparse
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from coursework.cli.lab import add_lessons_option
from coursework.cli.material import gather_material, listed
from coursework.publish.folder import other_files
from coursework.support import CourseworkError, InputError, notebooks_folder

NEEDED = ("jupyterlite_core", "jupyterlite_pyodide_kernel")


def add_commands(commands: Any) -> None:
    parser = commands.add_parser(
        "publish",
        help="write a site that runs the course in a browser",
        description="Write a static site that runs the course in a browser, and the students' "
        "wheel. Files in FOLDER that publish did not write are never changed.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    add_lessons_option(parser)
    parser.set_defaults(run=_publish)


def _publish(arguments: argparse.Namespace) -> int:
    if not all(map(find_spec, NEEDED)):
        raise CourseworkError(
            "Publishing needs JupyterLite, which is not installed. "
            "In the course's own folder, run: pip install '.[publish]'"
        )
    from coursework.publish.site import publish

    material = gather_material(notebooks_folder(), arguments.add)
    folder = arguments.folder.expanduser().resolve()
    _require_nothing_private(folder, [notebooks_folder(), *arguments.add])
    print(*material.remarks, "Building the site…", sep="\n", flush=True)
    wheel = publish(material.files, material.modules, folder)
    print(f"The site is in {folder}. Host that folder, and link to its lab/index.html.")
    print(f"The students' wheel is {wheel}")
    print(f'To try the site here: python -m http.server --bind 127.0.0.1 --directory "{folder}"')
    if others := listed(other_files(folder)):
        print(f"The folder also has files of your own, which hosting it makes public: {others}")
    return 0


def _require_nothing_private(folder: Path, sources: list[Path]) -> None:
    """The whole folder will be hosted, with whatever was left out of the site on purpose."""
    classes = [config.parent for config in folder.rglob("nbgrader_config.py")]
    for private in (each.expanduser().resolve() for each in [*sources, *classes]):
        if private.is_relative_to(folder):
            raise InputError(
                f"Hosting {folder} would make everything in {private} public, including any "
                f"solutions or marks. Give the site a folder of its own, such as {folder / 'site'}."
            )
