"""Whose each file is, going by the names that people, Canvas and Moodle give to downloads."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from coursework.classroom.intake.downloads import Entry
from coursework.classroom.student.answers import id_typed_in

CANVAS = re.compile(
    r"(?P<name>.+?)_(?P<late>LATE_|late_)?(?P<id>\d+)_(?P<version>\d+)_.+"
    r"|(?P<anon>anon)_(?P<anon_late>LATE_)?(?P<anon_id>[^\W_]+)_(?P<anon_version>\d+)_.+"
)
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_.*")
COPY = re.compile(r"(?P<name>.+?)(?: ?\(\d+\)|-Copy\d+| (?:- )?[Cc]opy)")
EXTENSION = re.compile(r"\.ipynb(\.json|\.txt)?$|\.\w+$", re.IGNORECASE)


@dataclass(frozen=True)
class Sender:
    name: str
    platform_id: str = ""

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


def typed_ids(uploads: list[Upload]) -> set[str]:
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
    if len(parts) == 1 and (canvas := CANVAS.fullmatch(parts[0])):
        sender = Sender(canvas["name"] or canvas["anon"], canvas["id"] or canvas["anon_id"])
        version = int(canvas["version"] or canvas["anon_version"])
        return Upload(entry, sender, version, late=bool(canvas["late"] or canvas["anon_late"]))
    return Upload(entry, Sender(_plain_name(parts)))


def _plain_name(parts: tuple[str, ...]) -> str:
    return parts[0] if len(parts) > 1 else EXTENSION.sub("", parts[0]) or parts[0]


def _is_later_version(sender: Sender, by_sender: dict[Sender, list[Upload]]) -> bool:
    """Beside `ada.ipynb`, the file `ada (1).ipynb` is Ada's too, unless it has a namesake's id."""
    if sender.original == sender or sender.original not in by_sender:
        return False
    return len(typed_ids(by_sender[sender] + by_sender[sender.original])) <= 1


def _as_version(upload: Upload) -> Upload:
    number = re.search(r"(\d+)\)?$", upload.sender.name)
    return replace(upload, version=int(number[1]) if number else 1)
