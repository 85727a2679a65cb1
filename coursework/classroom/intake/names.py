"""Whose each file is, going by the names that people, Canvas and Moodle give to downloads."""

import re
from dataclasses import dataclass, replace

from coursework.classroom.intake.downloads import Entry

CANVAS = re.compile(
    r"(?P<name>.+?)_(?P<late>LATE_|late_)?(?P<id>\d+)_(?P<version>\d+)_.+"
    r"|(?P<anon>anon)_(?P<anon_late>LATE_)?(?P<anon_id>[^\W_]+)_(?P<anon_version>\d+)_.+"
)
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_.*")
COPY = re.compile(r"(?P<name>.+?)(?: ?\((?P<number>\d+)\)|-Copy(?P<copy>\d+)| (?:- )?[Cc]opy)")
EXTENSION = re.compile(r"\.ipynb(\.json|\.txt)?$|\.\w+$", re.IGNORECASE)


@dataclass(frozen=True)
class Sender:
    name: str
    platform_id: str = ""


@dataclass(frozen=True)
class Upload:
    entry: Entry
    sender: Sender
    version: int = 0  # larger is later, where the name tells
    late: bool = False


def uploads_of(entries: list[Entry], assignment: str, download: str) -> list[Upload]:
    """Each file with its sender. `download` is the name of the zip or folder."""
    entries = [entry for entry in entries if not _is_class_list(entry)]
    depth = 0
    while _is_wrapper(entries, depth, assignment, download):
        depth += 1
    names = {_plain_name(entry.parts[depth:]) for entry in entries}
    return [_as_copy(_upload(entry, entry.parts[depth:]), names) for entry in entries]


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


def _as_copy(upload: Upload, names: set[str]) -> Upload:
    """Beside `ada.ipynb`, the file `ada (1).ipynb` is a later version, not another student."""
    copy = COPY.fullmatch(upload.sender.name)
    if copy is None or copy["name"] not in names:
        return upload
    version = int(copy["number"] or copy["copy"] or 1)
    return replace(upload, sender=Sender(copy["name"]), version=version)
