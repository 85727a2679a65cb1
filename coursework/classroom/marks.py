"""Each student's marks as every output sees them, and the files in grades/ that hold them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from coursework.classroom.course import Course, digest, read_stored, write_stored
from coursework.classroom.intake.downloads import Sender
from coursework.classroom.intake.roster import Member
from coursework.classroom.intake.spreadsheets import as_text, csv_bytes
from coursework.classroom.student.results import Result
from coursework.support import write_file

COLUMNS = ("student", "score", "max_score", "status")


@dataclass(frozen=True)
class Mark:
    """What the gradebook has for one student on one question."""

    score: float | None  # None until someone, or the marker, has given one
    points: float
    by_hand: bool = False
    comment: str = ""
    extra_credit: float = 0  # which the score includes
    is_open: bool = False  # whether it is missing, in doubt, or was given to an earlier answer


@dataclass(frozen=True)
class Work:
    """A question and its answer, as a person reads them."""

    title: str
    task: str = ""  # Markdown
    answer: str | None = None  # None where the question has no cell for one
    is_code: bool = True


@dataclass(frozen=True)
class Row:
    """One student's marks, as the table, the sheets, the feedback and the report show them."""

    label: str  # the student as the roster names them, or else as the file did
    sender: Sender
    marks: dict[str, Mark]
    flags: tuple[str, ...] = ()
    reviews: tuple[str, ...] = ()  # flags that are for the instructor alone
    key: str = ""  # empty for a student who handed nothing in
    is_current: bool = True  # whether the notebook was marked as it now is
    members: tuple[Member, ...] = ()  # on the roster
    ids: set[str] = field(default_factory=set)  # all that the roster has, or else the typed ones
    roster_id: str = ""
    note: str = ""
    penalty: float = 0
    results: dict[str, Result] = field(default_factory=dict)
    work: dict[str, Work] = field(default_factory=dict)

    @property
    def score(self) -> float | None:
        """Return the sum of the marks given so far less any late penalty, or None if there are
        none.
        """
        given = [mark.score for mark in self.marks.values() if mark.score is not None]
        return sum(given) - self.penalty if given else None

    @property
    def is_final(self) -> bool:
        """Return whether every question has a mark, and nothing is flagged."""
        return self.status == "ok" and all(mark.score is not None for mark in self.marks.values())

    @property
    def remark(self) -> str:
        """Return the note on the student's upload, with any penalty for lateness."""
        penalty = f"Late penalty: {number(self.penalty)}." if self.penalty else ""
        return f"{self.note} {penalty}".strip()

    def is_in_doubt(self, question: str) -> bool:
        """Return whether the marker doubts its result on `question`, and no one has marked it."""
        result = self.results.get(question)
        return bool(result and result.doubt) and not self.marks[question].by_hand

    def title(self, question: str) -> str:
        """Return the name under which a person sees `question`."""
        return self.work[question].title if question in self.work else question

    @property
    def points(self) -> float:
        """Return the most points that the whole assignment can earn."""
        return sum(mark.points for mark in self.marks.values())

    @property
    def status(self) -> str:
        """Return the flags and the reasons for review as one line, or "ok" if there are none."""
        return "; ".join(self.flags + self.reviews) or "ok"


@dataclass(frozen=True)
class Published:
    """What was last written to grades/."""

    rows: list[Row]
    moves: list[str]  # a line for each automatic mark that is not what it was
    sheets: list[str]  # a line for each platform's sheet


def number(value: float | None) -> str:
    """Return a mark as it is written: to two decimal places at most, and blank for None.

    >>> number(3.0), number(2 / 3), number(None)
    ('3', '0.67', '')
    """
    return "" if value is None else f"{round(value, 2):g}"


def marks_table(questions: Sequence[str], rows: Sequence[Row]) -> bytes:
    """Return the CSV file of the marks in `rows`, with a column for each of `questions`."""
    # The columns that not every class needs come last, so that the others keep their places.
    extras: dict[str, list[str]] = {}
    if any(row.roster_id for row in rows):
        extras["student_id"] = [row.roster_id for row in rows]
        extras["submitted_as"] = [row.key for row in rows]
    if any(row.penalty for row in rows):
        extras["late_penalty"] = [number(row.penalty or None) for row in rows]
    table = [[*COLUMNS, *(map(rows[0].title, questions) if rows else questions), *extras]]
    for at, row in enumerate(rows):
        summary = [row.label, number(row.score), number(row.points), row.status]
        marks = [number(row.marks[name].score) for name in questions]
        table.append(summary + marks + [cells[at] for cells in extras.values()])
    return csv_bytes([list(map(as_text, line)) for line in table])


def write_grades(course: Course, filename: str, data: bytes, warn: Callable[[str], None]) -> Path:
    """Write `data` to grades/`filename`, first setting aside a copy that someone has edited.

    `warn` is told where an edited copy has gone. Return the path that was written.
    """
    path = course.grades(filename)
    digest_file = course.marks(f"{filename}.json")
    if path.exists():
        present = path.read_bytes()
        written = read_stored(digest_file).get("digest") if digest_file.exists() else None
        if present != data and digest(present) != written:
            kept = path.with_stem(f"{path.stem}-edited-{digest(present)[:6]}")
            write_file(kept, present)
            warn(f"grades/{filename} had been edited. Your copy is now grades/{kept.name}.")
    write_file(path, data)
    write_stored(digest_file, {"digest": digest(data)})
    return path
