"""What is kept about each submission between runs, as marks/NAME/STUDENT.json."""

from dataclasses import asdict, dataclass, field

from coursework.classroom.course import Course, read_stored, write_stored
from coursework.classroom.intake.downloads import Sender
from coursework.classroom.student.results import Result
from coursework.support import InputError


@dataclass
class Record:
    key: str  # the student's folder, and their id in nbgrader
    sender: Sender
    note: str = ""  # about the upload: which version was chosen, or that it was late
    refusal: str = ""  # why the upload gave no file to mark
    receipts: list[str] = field(default_factory=list)  # a digest of each upload so far
    fingerprint: str = ""  # of everything that the results depend on
    results: dict[str, Result] = field(default_factory=dict)
    entered: str = ""  # the fingerprint of the results that the gradebook has
    # Fingerprints of the answers as Formgrader last showed them, and those that then changed
    # under a manual mark or comment.
    shown: dict[str, str] = field(default_factory=dict)
    changed: list[str] = field(default_factory=list)


def save_record(course: Course, assignment: str, record: Record) -> None:
    write_stored(course.marks(assignment, f"{record.key}.json"), asdict(record))


def load_records(course: Course, assignment: str) -> dict[str, Record]:
    """Every submission's record, with a new one for each that nbgrader's exchange brought."""
    records = {}
    for path in course.marks(assignment).glob("*.json"):
        fields = read_stored(path)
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
