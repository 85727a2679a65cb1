"""The submissions in the course folder, read and identified but not yet run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version

from coursework.classroom.assignment import Assignment, edition_of
from coursework.classroom.course import Course, digest
from coursework.classroom.intake.records import Record, load_records
from coursework.classroom.intake.roster import Identity, Member, identify
from coursework.classroom.intake.spreadsheets import spellings, squashed
from coursework.classroom.sandbox.isolation import PACKAGE
from coursework.classroom.student.notebook import (
    MAX_BYTES,
    Answer,
    Notebook,
    UnreadableError,
    answer_in,
    names_set_in,
    plain_id,
    read_notebook,
    typed_id,
)
from coursework.classroom.student.results import UNFINISHED
from coursework.exercises import Exercise
from coursework.support import quoted


@dataclass
class Submission:
    record: Record
    problem: str = ""  # why nothing in it can be marked
    contents: str = ""  # a digest of the file
    notebook: Notebook = field(default_factory=Notebook)
    answers: dict[str, Answer] = field(default_factory=dict)
    typed_id: str = ""
    foreign: tuple[str, ...] = ()  # the questions whose variants came from another release
    identity: Identity = field(default_factory=Identity)
    exercises: dict[str, Exercise] = field(default_factory=dict)  # those that can be marked
    fingerprint: str = ""

    @property
    def is_marked(self) -> bool:
        outcomes = {result.outcome for result in self.record.results.values()}
        return self.record.fingerprint == self.fingerprint and UNFINISHED not in outcomes

    def answers_to(self, name_or_id: str) -> bool:
        """Whether this is the student's id, or their name in the download or on the roster."""
        sender = self.record.sender
        names = spellings(sender.name) | {squashed(sender.name + sender.platform_id)} - {""}
        if self.identity.member:
            names |= self.identity.member.spellings
        return squashed(name_or_id) in names or plain_id(name_or_id) == (self.identity.id or None)

    @property
    def flags(self) -> tuple[str, ...]:
        foreign = f"from another class or release: {' and '.join(self.foreign)} not marked"
        own = [self.problem or (foreign if self.foreign else "")]
        return (*filter(None, own), *self.identity.flags)


def read_submissions(
    course: Course, assignment: Assignment, roster: Sequence[Member]
) -> list[Submission]:
    records = load_records(course, assignment.name)
    submissions = {key: _submission(course, assignment, record) for key, record in records.items()}
    senders = {key: record.sender for key, record in records.items()}
    typed = {key: each.typed_id for key, each in submissions.items() if not each.problem}
    for key, identity in identify(senders, typed, roster).items():
        each = submissions[key]
        each.identity = identity
        each.exercises = {
            question.name: question.exercise(question.index_for(identity.id))
            for question in assignment.questions
            if question.name in each.answers
            and (not question.varies or (identity.id and question.name not in each.foreign))
        }
        each.fingerprint = digest(
            each.contents, each.problem, identity.id, assignment.fingerprint, package_version()
        )
    return list(submissions.values())


@cache
def package_version() -> str:
    """The version with a digest of the source, since a git URL gives many sources one version."""
    sources = [path.read_bytes() for path in sorted(PACKAGE.rglob("*.py"))]
    return f"{version('coursework')}+{digest(*sources)}"


def _submission(course: Course, assignment: Assignment, record: Record) -> Submission:
    try:
        data = _contents(course, assignment.name, record)
        notebook = read_notebook(data)
    except UnreadableError as error:
        return Submission(record, problem=str(error))
    if notebook.assignment not in ("", assignment.name):
        return Submission(record, problem=f"wrong assignment: it is {quoted(notebook.assignment)}")
    defined = {name for cell in notebook.cells for name in names_set_in(cell)}
    questions = assignment.questions
    if not notebook.assignment and not any(q.answer_name in defined for q in questions):
        return Submission(record, problem=f"wrong assignment: it has nothing of {assignment.name}")
    varying = [question for question in questions if question.varies and notebook.assignment]
    return Submission(
        record,
        contents=digest(data),
        notebook=notebook,
        answers={question.name: answer_in(notebook, question) for question in questions},
        typed_id=typed_id(notebook),
        foreign=tuple(q.name for q in varying if edition_of(q) not in notebook.edition),
    )


def _contents(course: Course, name: str, record: Record) -> bytes:
    path = course.submitted(name, record.key)
    if path.is_symlink() or not path.is_file():
        absent = f"not a notebook: there is no {path.name} in submitted/{record.key}"
        raise UnreadableError(record.refusal or absent)
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)
