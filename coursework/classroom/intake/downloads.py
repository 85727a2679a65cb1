"""The files in a folder or zip, and whose each is, by the names that people and platforms give.

A zip is read and never unpacked, so it can write nowhere.
"""

import re
import time
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from coursework.classroom.intake.names import DATE, squashed
from coursework.classroom.student.notebook import MAX_BYTES, UnreadableError, id_typed_in
from coursework.support import InputError, LimitError

MAX_FILES = 50_000
NOTEBOOK_ENDINGS = (".ipynb", ".ipynb.json", ".ipynb.txt")  # browsers sometimes add to the name
LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
CANVAS = re.compile(
    r"(?P<anon_late>LATE_)?(?P<anon>anon)_(?:LATE_)?(?P<anon_id>[^\W_]+)_(?P<anon_version>\d+)_.+"
    r"|(?P<name>.+?)_(?P<late>LATE_|late_)?(?P<id>\d+)_(?P<version>\d+)_.+"
)
# In the place of a name under blind marking: Canvas's word, and Moodle's in several languages.
ANONYMOUS = re.compile(r"(anon|participante?|partecipante|teilnehmer(in)?|deelnemer)\d*")
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_.*")
COPY = re.compile(r"(?P<name>.+?)(?: ?\(\d+\)|-Copy\d+| (?:- )?[Cc]opy)")
EXTENSION = re.compile(r"\.ipynb(\.json|\.txt)?$|\.\w+$", re.IGNORECASE)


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


@dataclass(frozen=True)
class Sender:
    name: str
    platform_id: str = ""

    @property
    def is_anonymous(self) -> bool:
        return bool(self.platform_id and ANONYMOUS.fullmatch(squashed(self.name)))

    @property
    def original(self) -> "Sender":
        """The sender, without what a browser or file manager adds to the name of a second file."""
        copy = COPY.fullmatch(self.name)
        return Sender(copy["name"]) if copy else self


@dataclass(frozen=True)
class Upload:
    entry: Entry
    sender: Sender
    version: int = 0  # larger is later, where the name tells
    late: bool = False


def uploads_of(entries: list[Entry], assignment: str, download: str) -> dict[Sender, list[Upload]]:
    """Each sender's files. `download` is the name of the zip or folder."""
    entries = [entry for entry in entries if not _is_class_list(entry)]
    depth = 0
    while _is_wrapper(entries, depth, assignment, download):
        depth += 1
    by_sender: dict[Sender, list[Upload]] = defaultdict(list)
    for entry in entries:
        upload = _upload(entry, entry.parts[depth:])
        by_sender[upload.sender].append(upload)
    for sender in list(by_sender):
        if _is_later_version(sender, by_sender):
            by_sender[sender.original] += map(_as_version, by_sender.pop(sender))
    return dict(by_sender)


def _typed_ids(uploads: list[Upload]) -> set[str]:
    return {id_typed_in(each.entry.read) for each in uploads if each.entry.is_notebook} - {""}


def _is_class_list(entry: Entry) -> bool:
    """Whether this is a roster or grade sheet that the instructor keeps beside the notebooks."""
    name = entry.parts[0]
    from_student = len(entry.parts) > 1 or CANVAS.fullmatch(name) or MOODLE.fullmatch(name)
    return name.lower().endswith((".csv", ".xlsx")) and not from_student


def _is_wrapper(entries: list[Entry], depth: int, assignment: str, download: str) -> bool:
    """Whether all the files lie in one folder that is not a student's own."""
    folders = {entry.parts[depth] for entry in entries}
    if len(folders) != 1 or any(len(entry.parts) == depth + 1 for entry in entries):
        return False
    (folder,) = folders
    inside = {entry.parts[depth + 1] for entry in entries if entry.is_notebook}
    if MOODLE.fullmatch(folder):
        return False
    if any(MOODLE.fullmatch(name) or CANVAS.fullmatch(name) for name in inside):
        return True
    named_as_one = folder in (download, assignment, "submissions")
    if f"{assignment}.ipynb" in inside or assignment in inside:
        return named_as_one and len(inside) > 1
    return named_as_one or len(inside) > 1


def _upload(entry: Entry, parts: tuple[str, ...]) -> Upload:
    if moodle := MOODLE.fullmatch(parts[0]):
        return Upload(entry, Sender(moodle["name"], moodle["id"]))
    canvas = CANVAS.fullmatch(parts[0])
    if len(parts) == 1 and canvas and not _is_dated(canvas):
        sender = Sender(canvas["name"] or canvas["anon"], canvas["id"] or canvas["anon_id"])
        version = int(canvas["version"] or canvas["anon_version"])
        return Upload(entry, sender, version, late=bool(canvas["late"] or canvas["anon_late"]))
    return Upload(entry, Sender(_plain_name(parts)))


def _is_dated(canvas: re.Match[str]) -> bool:
    """Whether what looks like Canvas's two numbers is the start of a date, such as 2027_01_04."""
    return bool(canvas["id"] and DATE.match(canvas.string, canvas.start("id")))


def _plain_name(parts: tuple[str, ...]) -> str:
    return parts[0] if len(parts) > 1 else EXTENSION.sub("", parts[0]) or parts[0]


def _is_later_version(sender: Sender, by_sender: dict[Sender, list[Upload]]) -> bool:
    """Beside `ada.ipynb`, the file `ada (1).ipynb` is Ada's too, unless it has a namesake's id."""
    if sender.original == sender or sender.original not in by_sender:
        return False
    return len(_typed_ids(by_sender[sender] + by_sender[sender.original])) <= 1


def _as_version(upload: Upload) -> Upload:
    number = re.search(r"(\d+)\)?$", upload.sender.name)
    return replace(upload, version=int(number[1]) if number else 1)
