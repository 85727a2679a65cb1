"""What is kept about each submission between runs: marks/NAME/STUDENT.json, and withdrawn/."""

import shutil
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from coursework.classroom.course import FORMAT, Course, digest, read_stored, write_stored
from coursework.classroom.intake.downloads import Sender
from coursework.classroom.student.notebook import Json
from coursework.classroom.student.results import Result
from coursework.support import InputError

WITHDRAWN = "withdrawn.json"


@dataclass
class Record:
    key: str  # the student's folder, and their id in nbgrader
    sender: Sender
    note: str = ""  # about the upload: which version was chosen, or that it was late
    refusal: str = ""  # why the upload gave no file to mark
    passed_over: str = ""  # about an upload that could not be marked, and so replaced nothing
    version: int = 0  # Canvas's number for the newest notebook so far
    date: list[int] = field(default_factory=list)  # its date in a Moodle zip, which has no number
    fingerprint: str = ""  # of everything that the results depend on
    results: dict[str, Result] = field(default_factory=dict)
    entered: str = ""  # the fingerprint of the results that the gradebook has
    # Fingerprints of the answers as Formgrader last showed them, and those that then changed
    # under a manual mark or comment.
    shown: dict[str, str] = field(default_factory=dict)
    changed: list[str] = field(default_factory=list)
    format: int = FORMAT


def save_record(course: Course, assignment: str, record: Record) -> None:
    write_stored(course.marks(assignment, f"{record.key}.json"), vars(record))


def load_records(course: Course, assignment: str) -> dict[str, Record]:
    """Every submission's record, with a new one for each that nbgrader's exchange brought."""
    records = {}
    for path in course.marks(assignment).glob("*.json"):
        fields = read_stored(path)
        fields.pop("receipts", None)  # format 1 listed the uploads, which are in earlier/
        try:
            fields["sender"] = Sender(**fields["sender"])
            fields["results"] = {name: Result(**kept) for name, kept in fields["results"].items()}
            records[fields["key"]] = Record(**fields)
        except (KeyError, TypeError, AttributeError):
            raise InputError(f"{path} is damaged. Delete it, and mark again.") from None
    for folder in (course.root / "submitted").glob(f"*/{assignment}"):
        key = folder.parent.name
        records.setdefault(key, Record(key, Sender(key)))
    return dict(sorted(records.items(), key=lambda item: (item[0].casefold(), item[0])))


def record_withdrawal(course: Course, assignment: str, record: Record, marks: Json) -> Path:
    """Make the folder for a withdrawn submission, with the marks that it had."""
    names = (f"{record.key}-{copy}" if copy > 1 else record.key for copy in count(1))
    folders = (course.withdrawn(assignment) / name for name in names)
    folder = next(each for each in folders if not each.exists())
    write_stored(folder / WITHDRAWN, {"sender": record.sender, "marks": marks})
    return folder


def move_submission(course: Course, assignment: str, key: str, folder: Path) -> None:
    """Move what was handed in to the folder, and delete only what marking made of it."""
    submitted = course.submitted(assignment, key).parent
    if submitted.exists():
        shutil.move(submitted, folder / "submitted")
    for made in (course.autograded(assignment, key), course.feedback(assignment, key)):
        if made.parent.exists():
            shutil.rmtree(made.parent)
    course.marks(assignment, f"{key}.json").unlink(missing_ok=True)


def withdrawn_notebooks(course: Course, assignment: str) -> dict[Sender, set[str]]:
    """For each sender who was withdrawn, the digests of their notebooks."""
    found: dict[Sender, set[str]] = {}
    for path in course.withdrawn(assignment).glob(f"*/{WITHDRAWN}"):
        digests = found.setdefault(Sender(**read_stored(path)["sender"]), set())
        digests.update(digest(each.read_bytes()) for each in path.parent.rglob("*.ipynb"))
    return found
