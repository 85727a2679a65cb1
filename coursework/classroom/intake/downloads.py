"""The files in a folder or zip. A zip is read and never unpacked, so it can write nowhere."""

import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from coursework.classroom.student.notebooks import MAX_BYTES, UnreadableError
from coursework.support import InputError, LimitError

MAX_FILES = 50_000
NOTEBOOK_ENDINGS = (".ipynb", ".ipynb.json", ".ipynb.txt")  # browsers sometimes add to the name
LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    size: int
    modified: tuple[int, ...]
    open: Callable[[], IO[bytes]]

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_notebook(self) -> bool:
        return self.parts[-1].lower().endswith(NOTEBOOK_ENDINGS)

    def read(self) -> bytes:
        try:
            if self.size > MAX_BYTES:
                raise UnreadableError(f"too large: the file is over {MAX_BYTES // 10**6} MB")
            with self.open() as file:
                return file.read(self.size)
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise UnreadableError(f"the file cannot be read: {error}") from None


@contextmanager
def open_download(source: Path, warn: Callable[[str], None]) -> Iterator[list[Entry]]:
    """The files of a folder, a zip or a single notebook, without the litter."""
    if source.is_dir():
        yield _kept(_folder_entries(source, warn))
    elif is_lone_notebook(source):
        yield [_file_entry(source, source.parent)]
    else:
        with _open_zip(source) as archive:
            yield _kept(_zip_entries(archive, warn))


def is_lone_notebook(source: Path) -> bool:
    return source.name.lower().endswith(NOTEBOOK_ENDINGS) and source.is_file()


def _kept(entries: Iterator[Entry]) -> list[Entry]:
    found = list(islice(entries, MAX_FILES + 1))
    if len(found) > MAX_FILES:
        raise LimitError(f"The download has over {MAX_FILES:,} files. Is it the right one?")
    kept = [entry for entry in found if not _is_litter(entry)]
    return sorted(kept, key=lambda entry: entry.parts)


def _is_litter(entry: Entry) -> bool:
    for part in entry.parts:
        if part.lower() in LITTER or part.startswith(("._", ".ipynb_checkpoints", ".virtual_doc")):
            return True
    # Other hidden files are litter too, but a student may be called ".dot".
    return any(part.startswith(".") for part in entry.parts) and not entry.is_notebook


def _parts(path: str) -> tuple[str, ...]:
    text = unicodedata.normalize("NFC", path.encode("utf-8", "replace").decode())
    return tuple(part for part in text.split("/") if part not in ("", "."))


def _folder_entries(folder: Path, warn: Callable[[str], None]) -> Iterator[Entry]:
    for path in folder.rglob("*"):
        if path.is_symlink():
            warn(f"Left out {path.relative_to(folder)}, which is a link to another file.")
        elif path.is_file():
            yield _file_entry(path, folder)


def _file_entry(path: Path, folder: Path) -> Entry:
    status = path.stat()
    modified = time.localtime(status.st_mtime)[:6]
    parts = _parts(path.relative_to(folder).as_posix())
    return Entry(parts, status.st_size, modified, lambda: path.open("rb"))


def _open_zip(source: Path) -> zipfile.ZipFile:
    if not source.exists():
        raise InputError(f"{source} does not exist. Give the folder or zip of submissions.")
    try:
        try:
            return zipfile.ZipFile(source, metadata_encoding="utf-8")  # as macOS writes names
        except UnicodeDecodeError:
            return zipfile.ZipFile(source)  # as Windows does
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
        raise InputError(
            f"{source} is not a folder, a zip or a notebook. If it is a zip, download it again."
        ) from None


def _zip_entries(archive: zipfile.ZipFile, warn: Callable[[str], None]) -> Iterator[Entry]:
    for member in archive.infolist():
        path = member.filename.replace("\\", "/")
        parts = _parts(path)
        if ".." in parts or path.startswith("/"):
            warn(f"Left out {path}, whose path leads outside the zip.")
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python puts no bound on what the other methods unpack in one step.
            warn(f"Left out {path}, which is compressed in an unusual way. Unzip it yourself.")
        elif parts and not path.endswith("/"):
            yield Entry(parts, member.file_size, member.date_time, partial(archive.open, member))
