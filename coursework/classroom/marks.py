"""Each student's marks as every output sees them, and the files in grades/ that hold them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from coursework.classroom.course import Course, digest, read_stored, write_stored
from coursework.classroom.intake.downloads import Sender
from coursework.classroom.intake.spreadsheets import as_text
from coursework.classroom.student.notebook import Answer
from coursework.classroom.student.results import Result
from coursework.support import write_file

DOUBTFUL = "doubtful"
OUT_OF_DATE = "not marked in its present form"
COLUMNS = ("student", "score", "max_score", "status")


@dataclass(frozen=True)
class Mark:
    score: float | None  # None until someone, or the marker, has given one
    points: float
    by_hand: bool = False
    comment: str = ""


@dataclass(frozen=True)
class Row:
    label: str  # the student as the file named them
    sender: Sender
    marks: dict[str, Mark]
    flags: tuple[str, ...] = ()
    reviews: tuple[str, ...] = ()  # flags that are for the instructor alone
    key: str = ""  # empty for a student who handed nothing in
    ids: tuple[str, ...] = ()  # the id and email, where they are beyond doubt
    note: str = ""
    penalty: float = 0
    results: dict[str, Result] = field(default_factory=dict)
    answers: dict[str, Answer] = field(default_factory=dict)
    tasks: dict[str, str] = field(default_factory=dict)  # Markdown

    @property
    def score(self) -> float | None:
        given = [mark.score for mark in self.marks.values() if mark.score is not None]
        return sum(given) - self.penalty if given else None

    @property
    def is_complete(self) -> bool:
        """Whether the score covers every question, for the notebook as it now is."""
        has_gaps = any(mark.score is None for mark in self.marks.values())
        return not has_gaps and not any(
            each.startswith((OUT_OF_DATE, DOUBTFUL)) for each in self.reviews
        )

    @property
    def points(self) -> float:
        return sum(mark.points for mark in self.marks.values())

    @property
    def status(self) -> str:
        return "; ".join(self.flags + self.reviews) or "ok"


@dataclass(frozen=True)
class MarkChange:
    """An automatic mark that is not what it was."""

    key: str
    question: str
    before: float | None
    after: float | None
    overridden: bool

    def __str__(self) -> str:
        before, after = (number(score) or "no mark" for score in (self.before, self.after))
        remark = " (the manual mark still counts)" * self.overridden
        return f"{self.key}, {self.question}: {before} -> {after}{remark}"


def number(value: float | None) -> str:
    """A mark as it is written.

    >>> number(3.0), number(2 / 3), number(None)
    ('3', '0.67', '')
    """
    return "" if value is None else f"{round(value, 2):g}"


def marks_table(questions: Sequence[str], rows: Sequence[Row]) -> list[list[str]]:
    table = [[*COLUMNS, *questions]]
    for row in rows:
        summary = [as_text(row.label), number(row.score), number(row.points), as_text(row.status)]
        table.append(summary + [number(row.marks[name].score) for name in questions])
    return table


def write_grades(course: Course, filename: str, data: bytes, warn: Callable[[str], None]) -> Path:
    """Write a file of marks, first setting aside the earlier one if someone has changed it."""
    path = course.grades(filename)
    receipt = course.marks(f"{filename}.json")
    if path.exists():
        present = path.read_bytes()
        written = read_stored(receipt).get("digest") if receipt.exists() else None
        if present != data and digest(present) != written:
            kept = path.with_stem(f"{path.stem}-edited-{digest(present)[:6]}")
            write_file(kept, present)
            warn(f"grades/{filename} had been edited. Your copy is now grades/{kept.name}.")
    write_file(path, data)
    write_stored(receipt, {"digest": digest(data)})
    return path
