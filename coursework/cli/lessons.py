"""Copying lessons to a student's folder without ever overwriting their work.

The folder keeps a record of every version of every lesson that it was given. A file whose cells
match a version in the record holds nothing that the student wrote, so it may be replaced.
The browser edition follows the same rules, in publish/assets/extension.js.
"""

import json
from collections.abc import Sequence
from hashlib import sha256
from itertools import count
from pathlib import Path

from coursework.cli.material import gather_material
from coursework.support import ADDED_MODULES, InputError, added_modules, write_file

RECORD = ".coursework-lessons.json"
RECORD_FORMAT = 1


def lessons_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9][0-9]-*.ipynb"))


def is_course_folder(folder: Path) -> bool:
    """Work that was downloaded from the browser edition has no record, but lists its modules."""
    return (folder / RECORD).exists() or (folder / ADDED_MODULES).exists()


def update_lessons(source: Path, folder: Path, added: Sequence[Path] = ()) -> list[str]:
    """Bring the folder up to date with the lessons in `source` and `added`; say what changed."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the lessons.")
    if any(folder.resolve() == each.expanduser().resolve() for each in [source, *added]):
        raise InputError(f"{folder} is where the lessons come from. Name another for the copies.")
    material = gather_material(source, added)
    given = _read_record(folder)
    news: list[str | None] = [*material.remarks]
    for name, content in material.files.items():
        news.append(_deliver(content, folder / name, given))
        given.add(_fingerprint(content, Path(name)))
    if material.modules:
        modules = sorted({*material.modules, *added_modules(folder)})
        write_file(folder / ADDED_MODULES, "\n".join(modules))
    record = {"format": RECORD_FORMAT, "given": sorted(given)}
    write_file(folder / RECORD, json.dumps(record, indent=1) + "\n")
    return [line for line in news if line]


def _deliver(content: bytes, target: Path, given: set[str]) -> str | None:
    if not target.exists():
        write_file(target, content)
        return f"Added {target.name}"
    newest, present = _fingerprint(content, target), _fingerprint_of_file(target)
    if present == newest:
        return None
    if present in given:
        write_file(target, content)
        return f"Updated {target.name}"
    if newest in given:
        return None
    spare = _place_beside(target, given | {newest})
    write_file(spare, content)
    return f"Kept your {target.name}; the new version is {spare.name}"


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
