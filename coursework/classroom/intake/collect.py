"""Choosing one notebook for each student, and filing it under submitted/."""

import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from coursework.classroom.course import Course, digest
from coursework.classroom.intake.downloads import (
    Sender,
    Upload,
    is_lone_notebook,
    open_download,
    typed_ids,
    uploads_of,
)
from coursework.classroom.intake.records import Record, load_records, save_record
from coursework.classroom.student.notebook import (
    MAX_BYTES,
    UnreadableError,
    id_typed_in,
    read_notebook,
)
from coursework.support import InputError, LimitError, quoted, write_file

MAX_TOTAL = 2_000_000_000  # bytes of notebooks in one download
MAX_STUDENTS = 5_000
MAX_KEY = 50  # characters of up to four bytes each, in file names of up to 255

# What nbgrader takes for a pattern, Formgrader for markup or a link, or Windows for a device.
UNSAFE = re.compile(r"""[^\w '=@+,().~-]|^[. ]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)$""", re.I)


@dataclass(frozen=True)
class Delivery:
    """What a download has from one student."""

    data: bytes | None  # the notebook to mark
    note: str = ""
    refusal: str = ""  # why there is none

    @property
    def receipt(self) -> str:
        return digest(self.data, self.refusal)


def collect(course: Course, assignment: str, source: Path, warn: Callable[[str], None]) -> None:
    """File the submissions of a folder or zip. Those that were filed earlier stay."""
    if source.resolve() == course.root / "submitted":
        return
    if course.root.is_relative_to(source.resolve()):
        raise InputError(f"{source} holds the course itself. Give the folder of submissions alone.")
    with open_download(source, warn) as entries:
        by_sender = uploads_of(entries, assignment, source.resolve().stem)
        _check_size(by_sender, source, course)
        records = load_records(course, assignment)
        for sender, uploads in by_sender.items():
            record = _record_for(sender, records, others=set(by_sender) - {sender})
            delivery, target = (
                _delivery(uploads, assignment),
                course.submitted(assignment, record.key),
            )
            if _is_superseded(delivery, record, target) and not is_lone_notebook(source):
                warn(
                    f"{record.key}: kept the notebook that has replaced the file in this download. "
                    "To go back to that file, give it alone."
                )
            else:
                _file(delivery, record, target, warn)
            save_record(course, assignment, record)


def _check_size(by_sender: dict[Sender, list[Upload]], source: Path, course: Course) -> None:
    entries = [upload.entry for uploads in by_sender.values() for upload in uploads]
    sizes = [entry.size for entry in entries if entry.is_notebook]
    if not sizes:
        raise InputError(f"{source} has no notebooks (.ipynb files) in it.")
    if len(by_sender) > MAX_STUDENTS:
        raise LimitError(f"{source} has over {MAX_STUDENTS:,} students. Is it the right download?")
    total = sum(size for size in sizes if size <= MAX_BYTES)
    room = min(MAX_TOTAL, shutil.disk_usage(course.root).free // 2)
    if total > room:
        raise LimitError(
            f"The notebooks in {source} come to {total // 10**6:,} MB, and the most that can be "
            f"taken is {room // 10**6:,} MB. Mark them in parts, or free some disk space."
        )


def _record_for(sender: Sender, records: dict[str, Record], others: set[Sender]) -> Record:
    """The record that the sender already has, or a new one."""
    namesakes = [record for record in records.values() if record.sender.name == sender.name]
    for record in namesakes:
        if record.sender == sender:
            return record
    if len(namesakes) == 1 and namesakes[0].sender not in others:
        (record,) = namesakes
        # One file may come from the platform, and a later one by email.
        if not (record.sender.platform_id and sender.platform_id):
            record.sender = sender if sender.platform_id else record.sender
            return record
    key = safe_key(sender.name)
    if key.casefold() in map(str.casefold, records):
        key += f"-{safe_key(sender.platform_id) or digest(sender.name)[:6]}"
    records[key] = Record(key, sender)
    return records[key]


def safe_key(name: str) -> str:
    """The name if it can serve as a folder and an nbgrader id, or else one like it.

    >>> safe_key("Zoë O'Brien"), safe_key("x[1]")
    ("Zoë O'Brien", 'x_1_-...')
    """
    safe = UNSAFE.sub("_", name[:MAX_KEY])
    return name if safe == name else f"{safe}-{digest(name)[:6]}"


def _is_superseded(delivery: Delivery, record: Record, target: Path) -> bool:
    """Whether this came before, and has been replaced since, as when an old zip is given again."""
    came_before = delivery.receipt in record.receipts
    return came_before and target.exists() and target.read_bytes() != delivery.data


def _file(delivery: Delivery, record: Record, target: Path, warn: Callable[[str], None]) -> None:
    record.note, record.refusal = delivery.note, delivery.refusal
    record.receipts = sorted({*record.receipts, delivery.receipt})
    target.parent.mkdir(parents=True, exist_ok=True)
    earlier = None
    if target.exists() and (present := target.read_bytes()) != delivery.data:
        earlier = target.parent / "earlier" / f"{digest(present)}.ipynb"
        write_file(earlier, present)
        target.unlink()
    if delivery.data is not None:
        write_file(target, delivery.data)
        if earlier:
            _compare_ids(record.key, earlier, target, warn)


def _compare_ids(key: str, earlier: Path, later: Path, warn: Callable[[str], None]) -> None:
    before, after = id_typed_in(earlier.read_bytes), id_typed_in(later.read_bytes)
    if before and after and before != after:
        warn(
            f"{key}: a notebook with the id {quoted(after)} replaced one with {quoted(before)}. "
            f"If they are two students, give {earlier} another name, and mark it too."
        )


def _delivery(uploads: list[Upload], assignment: str) -> Delivery:
    notebooks = [upload for upload in uploads if upload.entry.is_notebook]
    if not notebooks:
        return Delivery(None, refusal=f"not a notebook: {uploads[0].entry.parts[-1]}")
    chosen, notes = notebooks[0], []
    if len(notebooks) > 1:
        chosen = max(notebooks, key=lambda upload: _preference(upload, assignment))
        others = ", ".join(upload.entry.path for upload in notebooks if upload is not chosen)
        notes.append(f"Marked {chosen.entry.path}, and not {others}.")
        if len(typed_ids(notebooks)) > 1:
            notes.append("Their ids differ, so they may not all be one student's.")
    if chosen.late:
        notes.append("Handed in late.")
    try:
        return Delivery(chosen.entry.read(), " ".join(notes))
    except UnreadableError as error:
        return Delivery(None, " ".join(notes), refusal=str(error))


def _preference(upload: Upload, assignment: str) -> tuple[object, ...]:
    """This assignment before other notebooks, and then the latest."""
    fit = 0
    with suppress(UnreadableError):
        fit = {assignment: 3, "": 2}.get(read_notebook(upload.entry.read()).assignment, 1)
    path = upload.entry.path
    return fit, upload.version, upload.entry.modified, len(path), path
