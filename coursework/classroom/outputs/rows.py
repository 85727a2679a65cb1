"""One student's marks, as every output sees them."""

from dataclasses import dataclass, field

from coursework.classroom.intake.names import Sender
from coursework.classroom.student.answers import Answer
from coursework.classroom.student.results import Result

OUT_OF_DATE = "not marked in its present form"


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
        return not has_gaps and OUT_OF_DATE not in self.reviews

    @property
    def points(self) -> float:
        return sum(mark.points for mark in self.marks.values())

    @property
    def status(self) -> str:
        return "; ".join(self.flags + self.reviews) or "ok"


@dataclass(frozen=True)
class Move:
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
