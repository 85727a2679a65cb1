"""`coursework kit`: slides, a worksheet and a solutions notebook for each lesson."""

from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient.exceptions import CellExecutionError

from coursework.cli.material import gather_material
from coursework.kit.lesson import Task, parts_of
from coursework.kit.markup import with_images
from coursework.kit.notebooks import run
from coursework.kit.slides import slides
from coursework.kit.solutions import read_answers, solve
from coursework.kit.worksheet import worksheet
from coursework.support import InputError, import_modules, notebooks_folder, write_file

MARKER = ".coursework-kit"
OPENING = "00-start-here.ipynb"


def kit(folder: Path, add: list[Path], only: str) -> None:
    """Write the kit into `folder`, for the lessons whose file names start with `only`.

    `add` lists folders of an instructor's own lessons.
    """
    folder = folder.expanduser()
    if folder.exists() and any(folder.iterdir()) and not (folder / MARKER).exists():
        raise InputError(
            f"{folder} holds other files, which the kit could overwrite. Name a new one. "
            "If it holds your own lessons, put --add before it."
        )
    material = gather_material(notebooks_folder(), add)
    prefixes = (f"{only:0>2}-", f"{only}-") if only.isdigit() else only
    names = [name for name in material.files if name.endswith(".ipynb") and name != OPENING]
    if not (chosen := [name for name in names if name.startswith(prefixes)]):
        raise InputError(f"No lesson's file name starts with {only}.")
    homes = (notebooks_folder().parent, Path(), *(each.expanduser() for each in add))
    answers = read_answers(path for home in homes for path in sorted(home.glob("solutions/*.py")))
    write_file(folder / MARKER, "")
    with TemporaryDirectory() as scratch:
        for name, content in material.files.items():
            write_file(Path(scratch, name), content)
        import_modules(material.modules, Path(scratch))
        for name in chosen:
            try:
                print(f"{name}: {_write_kit(Path(scratch, name), answers, folder)}", flush=True)
            except CellExecutionError as error:
                raise InputError(
                    f"{name} stops with {error.ename}: {error.evalue}\n"
                    "If a cell is meant to raise that, give it the tag raises-exception."
                ) from None
    print(f"The kit is in {folder.resolve()}. Its solutions are for staff only.")


def _write_kit(lesson: Path, answers: Mapping[str, str], folder: Path) -> str:
    """Write the files for one `lesson` into `folder`, and return which were written.

    They are its slides, its worksheet and, if `answers` has every exercise's, its solutions.
    """
    notebook, page = nbformat.read(lesson, as_version=4), f"{lesson.stem}.html"
    solved = deepcopy(notebook)
    run(notebook, lesson.parent)
    write_file(folder / "slides" / page, with_images(slides(notebook), lesson.parent))
    write_file(
        folder / "worksheets" / page, with_images(worksheet(notebook, answers), lesson.parent)
    )
    names = [part.exercise.name for part in parts_of(notebook) if isinstance(part, Task)]
    if missing := [name for name in names if name not in answers]:
        return f"slides and worksheet. No solutions/*.py has a line `# %% {missing[0]}`."
    solve(solved, answers, lesson.parent)
    write_file(folder / "solutions" / lesson.name, nbformat.writes(solved))
    return "slides, worksheet and solutions"
