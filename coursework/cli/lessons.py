"""`coursework copy` and `lab`: giving a student the lessons, without ever overwriting their work.

The folder keeps a record of every version of every lesson that it was given. A file whose cells
match a version in the record holds nothing that the student wrote, so it may be replaced.
"""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import count
from pathlib import Path

from coursework.cli import DEFAULT_FOLDER
from coursework.cli.material import Material, gather_material
from coursework.support import (
    ADDED_MODULES,
    InputError,
    added_modules,
    notebooks_folder,
    write_file,
)

RECORD = ".coursework-lessons.json"
RECORD_FORMAT = 1

Change = tuple[Path, bytes, str]  # a file to write, its content, and what to tell the student


def copy(folder: Path | None, add: list[Path]) -> None:
    folder = _chosen(folder)
    news = update_lessons(notebooks_folder(), folder, add)
    print(*news, f"Your lessons are in {folder}", sep="\n", flush=True)


def lab(folder: Path | None, add: list[Path], jupyter_options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    folder = _chosen(folder)
    if not (folder / RECORD).exists():
        first = lessons_in(notebooks_folder())[0].name
        jupyter_options = [f"--LabApp.default_url=/lab/tree/{first}", *jupyter_options]
    copy(folder, add)
    os.chdir(folder)
    LabApp.launch_instance(jupyter_options)


def _chosen(folder: Path | None) -> Path:
    # Started from inside the course folder, the student wants that one, not a new one within it.
    default = Path() if Path(RECORD).exists() else Path(DEFAULT_FOLDER)
    return (folder or default).expanduser().resolve()


def lessons_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9][0-9]-*.ipynb"))


def update_lessons(source: Path, folder: Path, added: Sequence[Path] = ()) -> list[str]:
    """Bring the folder up to date with the lessons in `source` and `added`; say what changed."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the lessons.")
    if any(folder.resolve() == each.expanduser().resolve() for each in [source, *added]):
        raise InputError(f"{folder} is where the lessons come from. Name another for the copies.")
    material = gather_material(source, added)
    news = list(material.remarks)
    for path, content, line in _changes(material, folder):
        write_file(path, content)
        news.append(line)
    return [line for line in news if line]


def changes_for_browser() -> list[tuple[str, bytes, str]]:
    """The browser edition calls this in a copy of a student's files, and stores what it returns."""
    changes = _changes(gather_material(notebooks_folder()), Path())
    return [(path.as_posix(), content, line) for path, content, line in changes]


def _changes(material: Material, folder: Path) -> Iterator[Change]:
    given = _read_record(folder)
    for name, content in material.files.items():
        target = folder / name
        newest = _fingerprint(content, target)
        if not target.exists():
            yield target, content, f"Added {target.name}"
        elif (present := _fingerprint_of_file(target)) == newest:
            continue
        elif present in given:
            yield target, content, f"Updated {target.name}"
        elif newest not in given:
            spare = _place_beside(target, given | {newest})
            yield spare, content, f"Kept your {target.name}; the new version is {spare.name}"
    modules = [name for name in added_modules(folder) if _has_module(folder, name)]
    for name, text in records(material, given, modules).items():
        yield folder / name, text.encode(), ""


def records(
    material: Material, given: Iterable[str] = (), modules: Iterable[str] = ()
) -> dict[str, str]:
    """The hidden files of a folder that has the material, besides what it was given earlier."""
    newest = (_fingerprint(content, Path(name)) for name, content in material.files.items())
    record = {"format": RECORD_FORMAT, "given": sorted({*given, *newest})}
    return {
        ADDED_MODULES: "\n".join(sorted({*modules, *material.modules})),
        RECORD: json.dumps(record, indent=1) + "\n",
    }


def _has_module(folder: Path, name: str) -> bool:
    path = folder.joinpath(*name.split("."))
    return path.is_dir() or path.with_suffix(".py").exists()


def _place_beside(target: Path, given: set[str]) -> Path:
    """The first name beside the target that is free, or that holds an unedited copy."""
    suffixes = ("-new" if number == 1 else f"-new-{number}" for number in count(1))
    places = (target.with_stem(target.stem + suffix) for suffix in suffixes)
    return next(path for path in places if not path.exists() or _fingerprint_of_file(path) in given)


def _fingerprint(content: bytes, path: Path) -> str:
    """A digest of what is written. Opening, running and saving a notebook leave it the same."""
    if path.suffix != ".ipynb":
        return sha256(content).hexdigest()
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(content)["cells"]]
    # Running the last cell with Shift+Enter adds an empty one after it.
    written = [(kind, source) for kind, source in cells if source]
    return sha256(json.dumps(written).encode()).hexdigest()


def _fingerprint_of_file(path: Path) -> str | None:
    try:
        return _fingerprint(path.read_bytes(), path)
    except (ValueError, KeyError, TypeError):
        return None  # a damaged notebook may still hold work, so it counts as edited


def _read_record(folder: Path) -> set[str]:
    try:
        return set(json.loads((folder / RECORD).read_bytes())["given"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return set()  # with no record, every lesson that differs counts as edited
