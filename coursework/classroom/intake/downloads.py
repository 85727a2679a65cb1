"""The files in a folder or zip, each with the sender that its name or the platform gives.

A zip is read and never unpacked, so it can write nowhere.
"""

import re
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from time import mktime
from typing import IO

import yaml

from coursework.classroom.course import digest
from coursework.classroom.intake.names import DATE, personal_part, squashed
from coursework.classroom.student.notebook import MAX_BYTES, UnreadableError
from coursework.support import InputError, LimitError

Warn = Callable[[str], None]

MAX_FILES = 50_000
MAX_TOTAL = 2_000_000_000  # bytes that are read from one download
SYSTEM_FILES = re.compile(
    r"(^|/)((__macosx|__pycache__|thumbs\.db|desktop\.ini)(/|$)|\.(_|ipynb_checkp|virtual_doc))",
    re.IGNORECASE,
)
EXTENSION = re.compile(r"(?<=.)\.(ipynb\.json|ipynb\.txt|\w+)$", re.IGNORECASE)
# Canvas writes a name in lower case. Under blind marking it is "anon", and the id has letters.
CANVAS = re.compile(
    r"(?P<late>LATE_)?(?P<name>(?P<blind>anon(?=_))|[^A-Z]+?)_(?P<also_late>LATE_|late_)?"
    rf"(?!{DATE})(?P<id>(?(blind)[^\W_]+|\d+))_(?P<attachment>\d+)_.+"
)
MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]+?)_(?P<id>\d+)_assignsubmission_")
GRADESCOPE_LIST = "submission_metadata.yml"
CLASS_LISTS = (".csv", ".xlsx", GRADESCOPE_LIST)  # beside the submissions, these are no student's
# In the place of a name under blind marking: Canvas's word, and Moodle's in several languages.
ANONYMOUS = re.compile(r"(anon|participante?|partecipante|teilnehmer(in)?|deelnemer)\d*")


@dataclass(frozen=True)
class Kind:
    """The kind of file that students were asked to hand in."""

    noun: str  # for messages, such as "notebook"
    title: str  # the name that every student's file starts with, and so is no one's
    endings: tuple[str, ...]  # of its name, in lower case
    read_id: Callable[[bytes], str]  # returns the id typed in a file, or raises UnreadableError


@dataclass(frozen=True)
class Sender:
    """The student or group that a download says handed a file in."""

    name: str
    platform_id: str = ""
    platform: str = ""  # "canvas", "moodle" or "gradescope"
    # For each author, the names and ids that a class list may have for them, the surest first.
    aliases: Sequence[Sequence[str]] = field(default=(), compare=False)

    @property
    def is_anonymous(self) -> bool:
        """Return whether the platform hides the sender behind a name like "Participant 12"."""
        return bool(self.platform_id and ANONYMOUS.fullmatch(squashed(self.name)))


@dataclass(frozen=True)
class File:
    """What is known of a file that was handed in, without running it."""

    path: str  # in its download
    digest: str = ""
    problem: str = ""  # why it cannot be used
    typed_id: str = ""
    route: str = ""  # the platform that it came by, if any: see records.py
    is_late: bool = False


@dataclass(frozen=True)
class Entry:
    """A file in a folder or zip that is still open."""

    path: str
    size: int
    date: float
    open: Callable[[], IO[bytes]]

    def read(self, limit: int = MAX_BYTES) -> bytes:
        """Return the contents, or raise UnreadableError if they are damaged or over `limit`."""
        if self.size > limit:
            raise UnreadableError(f"too large: the file is over {limit // 10**6} MB")
        try:
            with self.open() as file:
                return file.read(self.size)
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise UnreadableError(f"the file cannot be read: {error}") from None


@dataclass(frozen=True)
class Upload:
    """A file in a download, with its sender."""

    entry: Entry
    file: File
    sender: Sender
    time: float  # Canvas's number for it, which grows with time, or else its date


@contextmanager
def open_download(source: Path, kind: Kind, warn: Warn) -> Iterator[list[Upload]]:
    """Yield the files of `source`, which is a folder, a zip or one file of this `kind`.

    `warn` is told of each link or unsafe file that is left out.
    """
    with ExitStack() as stack:
        if source.is_dir():
            found = _folder_entries(source, warn)
        elif is_single_file(source, kind):
            found = iter([file_entry(source, source.parent)])
        else:
            found = _zip_entries(stack.enter_context(_open_zip(source, kind)), warn)
        entries = _without_system_files(list(islice(found, MAX_FILES + 1)), source, kind)
        yield list(_uploads({each: inspect(each, kind) for each in entries}, source.stem, kind))


def is_single_file(source: Path, kind: Kind) -> bool:
    """Return whether `source` is one student's file of this `kind`, and not a whole download."""
    is_named_so = source.name.lower().endswith(kind.endings) and source.suffix.lower() != ".zip"
    return is_named_so and source.is_file()


def inspect(entry: Entry, kind: Kind) -> File:
    """Return the digest and typed id of `entry`, or why it is not a usable file of this `kind`."""
    contents = digest(entry.path, entry.size)
    try:
        if not entry.path.lower().endswith(kind.endings):
            raise UnreadableError(f"not a {kind.noun}: {entry.path.rpartition('/')[2]}")
        contents = digest(data := entry.read())
        return File(entry.path, contents, typed_id=kind.read_id(data))
    except UnreadableError as error:
        return File(entry.path, contents, str(error))


def file_entry(path: Path, folder: Path) -> Entry:
    """Return the entry for the file at `path`, named from `folder` down."""
    name, status = _normalised(path.relative_to(folder).as_posix()), path.stat()
    return Entry(name, status.st_size, status.st_mtime, lambda: path.open("rb"))


def _normalised(path: str) -> str:
    """Return `path` with composed accents, and with no empty or `.` parts."""
    text = unicodedata.normalize("NFC", path.encode("utf-8", "replace").decode())
    return "/".join(part for part in text.split("/") if part not in ("", "."))


def _folder_entries(folder: Path, warn: Warn) -> Iterator[Entry]:
    """Yield each file below `folder`, and `warn` of each link that is left out."""
    for path in folder.rglob("*"):
        if path.is_symlink():
            warn(f"Left out {path.relative_to(folder)}, which is a link to another file.")
        elif path.is_file():
            yield file_entry(path, folder)


def _open_zip(source: Path, kind: Kind) -> zipfile.ZipFile:
    """Open the zip `source`, or raise InputError with what to give instead."""
    try:
        try:
            return zipfile.ZipFile(source, metadata_encoding="utf-8")  # as macOS writes names
        except UnicodeDecodeError:
            return zipfile.ZipFile(source)  # as Windows does
    except FileNotFoundError:
        problem = "does not exist. Give the folder or zip of submissions"
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
        problem = f"is not a folder, a zip or a {kind.noun}. If it is a zip, download it again"
    raise InputError(f"{source} {problem}.")


def _zip_entries(archive: zipfile.ZipFile, warn: Warn) -> Iterator[Entry]:
    """Yield each file of `archive` that is safe to read, and `warn` of the others."""
    for member in archive.infolist():
        path = member.filename.replace("\\", "/")
        if ".." in path.split("/") or path.startswith("/"):
            warn(f"Left out {path}, whose path leads outside the zip.")
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python puts no bound on what the other methods unpack in one step.
            warn(f"Left out {path}, which is compressed in an unusual way. Unzip it yourself.")
        elif not path.endswith("/"):
            date = mktime((*member.date_time, 0, 0, -1))
            yield Entry(_normalised(path), member.file_size, date, partial(archive.open, member))


def _without_system_files(entries: list[Entry], source: Path, kind: Kind) -> list[Entry]:
    """Return `entries` in order, less hidden and system files. Refuse too many, or none of use."""
    kept = [entry for entry in entries if not SYSTEM_FILES.search(entry.path)]
    wanted = {entry for entry in kept if entry.path.lower().endswith(kind.endings)}
    total = sum(entry.size for entry in wanted if entry.size <= MAX_BYTES)
    if len(entries) > MAX_FILES or total > MAX_TOTAL:
        raise LimitError(
            f"{source} has over {MAX_FILES:,} files, or over {MAX_TOTAL // 10**6:,} MB of "
            f"{kind.noun}s. If it is the right download, give it in parts."
        )
    if not wanted:
        raise InputError(f"{source} has no {kind.noun}s ({kind.endings[0]} files) in it.")
    visible = (entry for entry in kept if entry in wanted or "/." not in f"/{entry.path}")
    return sorted(visible, key=lambda entry: entry.path)


def _uploads(files: dict[Entry, File], download: str, kind: Kind) -> Iterator[Upload]:
    """Yield an upload for each of the students' `files`. `download` names their zip or folder."""
    gradescope, canvas = _gradescope_senders(files), _canvas_names(files.values())
    wanted = {file for file in files.values() if file.path.lower().endswith(kind.endings)}
    depth = _shared_depth(wanted, kind.title)
    for entry, file in files.items():
        time, is_late = entry.date, False
        if folders := gradescope.keys() & entry.path.split("/")[:-1]:
            sender = gradescope[min(folders)]
        elif name := MOODLE.search(entry.path):
            sender = Sender(name["name"], name["id"], "moodle")
        elif name := canvas.get(file):
            sender = Sender(name["name"], name["id"], "canvas")
            time, is_late = int(name["attachment"]), bool(name["late"] or name["also_late"])
        elif file not in wanted and entry.path.lower().endswith(CLASS_LISTS):
            continue
        else:
            sender = _plain_sender(file, depth, download, kind.title)
        yield Upload(entry, replace(file, route=sender.platform, is_late=is_late), sender, time)


def _canvas_names(files: Collection[File]) -> dict[File, re.Match[str]]:
    """Return the parts of the name of each of `files` that Canvas named.

    Names such as cs_101_1001_ada only look like Canvas's. They are ignored if they would make
    several typed ids into one user, or if only one student's folder has them.
    """
    found = {file: name for file in files if (name := CANVAS.fullmatch(Path(file.path).name))}
    is_one_user = len({name["id"] for name in found.values()}) == 1
    has_many_ids = len({file.typed_id for file in found} - {""}) > 1
    is_odd = len(found) < len(files) and all("/" in file.path for file in found)
    return {} if is_one_user and (has_many_ids or is_odd) else found


def _gradescope_senders(entries: Collection[Entry]) -> dict[str, Sender]:
    """Return the sender of each submission_N folder, if `entries` are Gradescope's export."""
    senders = {}
    for entry in (each for each in entries if each.path.endswith(GRADESCOPE_LIST)):
        try:
            # This loader builds only strings, lists and dicts, so an id keeps its leading zeros.
            listed = yaml.load(entry.read(MAX_TOTAL), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
            for folder, submission in listed.items():
                users = submission[":submitters"]
                name = " and ".join(user[":name"] for user in users)
                account = " ".join(sorted(user.get(":email") or user[":sid"] for user in users))
                aliases = [
                    [user.get(key, "") for key in (":sid", ":email", ":name")] for user in users
                ]
                senders[folder] = Sender(name, account, "gradescope", aliases)
        except (yaml.YAMLError, AttributeError, KeyError, TypeError):
            raise InputError(
                f"{entry.path} does not list the submitters as Gradescope does. Export it again."
            ) from None
    return senders


def _shared_depth(files: set[File], title: str, depth: int = 0) -> int:
    """Return how many levels of folders hold several students' `files`, as a section's does.

    `title` is the assignment's name, and the top `depth` levels are known to be shared. Students
    are told apart by their typed ids or, in a folder that holds everything, by file names too.
    """
    inside = [(file, parts) for file in files if len(parts := file.path.split("/")) > depth + 1]
    is_single = len({parts[depth] for _, parts in inside}) == 1 and len(inside) == len(files)
    students = defaultdict(set)
    for file, parts in inside:
        name = personal_part(EXTENSION.sub("", parts[depth + 1]), title) if is_single else ""
        students[tuple(parts[: depth + 1])].add(file.typed_id or name)
    counts = [len(each - {""}) for each in students.values()]
    are_most_shared = sum(count for count in counts if count > 1) > counts.count(1)
    return _shared_depth(files, title, depth + 1) if are_most_shared else depth


def _plain_sender(file: File, depth: int, download: str, title: str) -> Sender:
    """Name the sender of `file` by the first personal name in its path, below `depth` folders.

    `download` names the zip or folder, and is tried last. `title` is the assignment's name.
    """
    parts = EXTENSION.sub("", file.path).split("/")
    own = sorted(parts[depth:] or parts[-1:], key=lambda part: part == download)
    names = [part for part in own if personal_part(part, title)]
    return Sender(next(iter(names), file.typed_id or own[0]), aliases=[names + parts])
