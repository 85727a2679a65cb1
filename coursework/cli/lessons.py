"""Copying lessons to a student's folder without ever overwriting their work.

The folder keeps a record of every version of every lesson that it was given. A file whose cells
match a version in the record holds nothing that the student wrote, so it may be replaced.
"""

import json
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from coursework.support import InputError, write_file

RECORD = ".coursework-lessons.json"
RECORD_FORMAT = 1

Notebook = dict[str, Any]


def lessons_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9][0-9]-*.ipynb"))


def is_course_folder(folder: Path) -> bool:
    return (folder / RECORD).exists()


def update_lessons(source: Path, folder: Path) -> list[str]:
    """Bring the folder's lessons up to date with those in `source`, and say what changed."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the lessons.")
    folder.mkdir(parents=True, exist_ok=True)
    given = _read_record(folder)
    news = []
    for path in lessons_in(source):
        lesson = _without_outputs(json.loads(path.read_bytes()))
        news.append(_deliver(lesson, folder / path.name, given))
        given.add(_fingerprint(lesson))
    _write_json({"format": RECORD_FORMAT, "given": sorted(given)}, folder / RECORD)
    return [line for line in news if line]


def _deliver(lesson: Notebook, target: Path, given: set[str]) -> str | None:
    if not target.exists():
        _write_json(lesson, target)
        return f"Added {target.name}"
    newest, present = _fingerprint(lesson), _fingerprint_of_file(target)
    if present == newest:
        return None
    if present in given:
        _write_json(lesson, target)
        return f"Updated {target.name}"
    if newest in given:
        return None
    spare = _place_beside(target, given | {newest})
    _write_json(lesson, spare)
    return f"Kept your {target.name}; the new version is {spare.name}"


def _place_beside(target: Path, given: set[str]) -> Path:
    """The first name beside the target that is free, or that holds an unedited copy."""
    suffixes = ("-new" if number == 1 else f"-new-{number}" for number in count(1))
    places = (target.with_stem(target.stem + suffix) for suffix in suffixes)
    return next(path for path in places if not path.exists() or _fingerprint_of_file(path) in given)


def _without_outputs(notebook: Notebook) -> Notebook:
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def _fingerprint(notebook: Notebook) -> str:
    """A digest of what is written in the cells. Opening, running and saving leave it the same."""
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
    # Running the last cell with Shift+Enter adds an empty one after it.
    written = [(kind, source) for kind, source in cells if source]
    return sha256(json.dumps(written).encode()).hexdigest()


def _fingerprint_of_file(path: Path) -> str | None:
    try:
        return _fingerprint(json.loads(path.read_bytes()))
    except (ValueError, KeyError, TypeError):
        return None  # a damaged notebook may still hold work, so it counts as edited


def _read_record(folder: Path) -> set[str]:
    try:
        return set(json.loads((folder / RECORD).read_bytes())["given"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return set()  # with no record, every lesson that differs counts as edited


def _write_json(content: object, path: Path) -> None:
    write_file(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")
