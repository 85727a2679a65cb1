"""`coursework copy` and `lab`: giving a student the lessons, without ever overwriting their work.

The folder keeps a record of every version of every lesson that it was given. A file whose cells
match a version in the record holds nothing that the student wrote, so it may be replaced.
"""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from coursework.cli import DEFAULT_FOLDER
from coursework.cli.material import Material, gather_material
from coursework.support import (
    ADDED_MODULES,
    InputError,
    added_modules,
    notebooks_folder,
    visible_files,
    write_file,
)

RECORD = ".coursework-lessons.json"
RECORD_FORMAT = 1
PROGRESS = ".coursework-progress"

Change = tuple[Path, bytes, str]  # a file to write, its content, and what to tell the student


def copy(folder: Path | None, add: list[Path]) -> None:
    """Copy or upgrade the lessons in `folder`, with an instructor's own from `add`."""
    folder = _chosen(folder)
    news = update_lessons(notebooks_folder(), folder, add)
    print(*news, f"Your lessons are in {folder}", sep="\n", flush=True)


def lab(folder: Path | None, add: list[Path], jupyter_options: list[str]) -> None:
    """Copy or upgrade the lessons in `folder`, with an instructor's own from `add`, and open
    JupyterLab there with `jupyter_options`.
    """
    from jupyterlab.labapp import LabApp

    folder = _chosen(folder)
    if not (folder / RECORD).exists():
        first = lessons_in(notebooks_folder())[0].name
        jupyter_options = [f"--LabApp.default_url=/lab/tree/{first}", *jupyter_options]
    copy(folder, add)
    os.chdir(folder)
    LabApp.launch_instance(jupyter_options)


def _chosen(folder: Path | None) -> Path:
    """Return `folder` as an absolute path. None means the current folder if it holds the lessons,
    and otherwise the default one.
    """
    # Started from inside the course folder, the student wants that one, not a new one within it.
    default = Path() if Path(RECORD).exists() else Path(DEFAULT_FOLDER)
    return (folder or default).expanduser().resolve()


def lessons_in(folder: Path) -> list[Path]:
    """Return the numbered notebooks in `folder`, such as 01-name.ipynb, in order."""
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
    """Return the changes that upgrade the current folder, which is a copy of a browser's files."""
    material, given = gather_material(notebooks_folder()), _read_record(Path())
    changes = [(path.as_posix(), data, line) for path, data, line in _changes(material, Path())]
    # A lesson that the student has not saved comes straight from the site, so it needs no change.
    arrived = [
        name
        for name, content in material.files.items()
        if name.endswith(".ipynb")
        and Path(name).exists()
        and _fingerprint(name, Path(name).read_bytes()) == _fingerprint(name, content) not in given
    ]
    return [*changes, ("", b"", f"New or updated: {', '.join(arrived)}" if arrived else "")]


def restore_for_browser(archive: bytes) -> list[tuple[str, bytes, str]]:
    """Return the changes that bring the work in the downloaded zip `archive` into the current
    folder.
    """
    with TemporaryDirectory() as unpacked:
        with suppress(BadZipFile):
            ZipFile(BytesIO(archive)).extractall(unpacked)
        # At any depth, since Safari unzips a download and the student then zips it again.
        if not (found := sorted(Path(unpacked).rglob(RECORD), key=lambda path: len(path.parts))):
            raise InputError("It is not a zip that “Download all my work” made.")
        changes = [
            (path.as_posix(), data, line) for path, data, line in _restored(found[0].parent, Path())
        ]
    return changes or [("", b"", "All the work in that zip is already here.")]


def _restored(backup: Path, folder: Path) -> Iterator[Change]:
    """Yield the changes that add the work in `backup` to `folder`, and replace no work there."""
    given, given_there = _read_record(folder), _read_record(backup)
    for name, path in visible_files(backup).items():
        target, content = folder / name, path.read_bytes()
        saved, present = _fingerprint(name, content), _fingerprint_of_file(target)
        if saved in {present, *given, *given_there}:
            continue
        if present in given - given_there:  # a newer lesson than the one that was worked on
            spare = _place_beside(target, "new", given)
            yield spare, target.read_bytes(), f"The new version of {name} is {spare.name}"
        if present is None or present in given:
            yield target, content, f"Restored {name}"
        elif not (spare := _place_beside(target, "restored", {saved})).exists():
            yield spare, content, f"Kept your {name}; the one from the zip is {spare.name}"
    for path in backup.rglob(PROGRESS):
        target = folder / path.relative_to(backup)
        lines = target.read_bytes().split(b"\n") if target.exists() else []
        missing = Counter(filter(None, path.read_bytes().split(b"\n"))) - Counter(lines)
        if missing:
            yield target, b"\n".join([*lines, *missing.elements()]), "Restored your progress"


def _changes(material: Material, folder: Path) -> Iterator[Change]:
    """Yield the changes that bring `folder` up to date with `material`."""
    given = _read_record(folder)
    for name, content in material.files.items():
        target = folder / name
        newest = _fingerprint(name, content)
        if not target.exists():
            yield target, content, f"Added {target.name}"
        elif (present := _fingerprint_of_file(target)) == newest:
            continue
        elif present in given:
            yield target, content, f"Updated {target.name}"
        elif newest not in given:
            spare = _place_beside(target, "new", given | {newest})
            yield spare, content, f"Kept your {target.name}; the new version is {spare.name}"
    modules = [name for name in added_modules(folder) if _has_module(folder, name)]
    for name, text in records(material, given, modules).items():
        yield folder / name, text.encode(), ""


def records(
    material: Material, given: Iterable[str] = (), modules: Iterable[str] = ()
) -> dict[str, str]:
    """Return a course folder's hidden files: for `material`, and earlier `given` and `modules`."""
    newest = (_fingerprint(name, content) for name, content in material.files.items())
    record = {"format": RECORD_FORMAT, "given": sorted({*given, *newest})}
    return {
        ADDED_MODULES: "\n".join(sorted({*modules, *material.modules})),
        RECORD: json.dumps(record, indent=1) + "\n",
    }


def _has_module(folder: Path, name: str) -> bool:
    """Return whether `folder` has a module or package with the dotted `name`."""
    path = folder.joinpath(*name.split("."))
    return path.is_dir() or path.with_suffix(".py").exists()


def _place_beside(target: Path, word: str, replaceable: set[str]) -> Path:
    """Return the first of `target`-word, -word-2... that is free or has a `replaceable` version."""
    suffixes = (f"-{word}" if number == 1 else f"-{word}-{number}" for number in count(1))
    places = (target.with_stem(target.stem + suffix) for suffix in suffixes)
    return next(path for path in places if _fingerprint_of_file(path) in {None, *replaceable})


def _fingerprint(name: str, content: bytes) -> str:
    """Return a digest of the `content` of the file `name`, leaving out a notebook's outputs."""
    with suppress(ValueError, KeyError, TypeError):  # a damaged notebook may still hold work
        if name.endswith(".ipynb"):
            cells = [(c["cell_type"], "".join(c["source"])) for c in json.loads(content)["cells"]]
            # Running the last cell with Shift+Enter adds an empty one after it.
            content = json.dumps([cell for cell in cells if cell[1].strip()]).encode()
    return sha256(content).hexdigest()


def _fingerprint_of_file(path: Path) -> str | None:
    """Return a digest of the file at `path`, ignoring a notebook's outputs, or None if it is
    missing.
    """
    return _fingerprint(path.name, path.read_bytes()) if path.exists() else None


def _read_record(folder: Path) -> set[str]:
    """Return the fingerprints of all the lessons that `folder` has been given."""
    try:
        return set(json.loads((folder / RECORD).read_bytes())["given"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return set()  # with no record, every lesson that differs counts as edited
