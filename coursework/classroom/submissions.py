"""The submissions in the course folder, read and identified but not yet run."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache

from coursework import __version__
from coursework.classroom.assignment import Assignment, edition_of
from coursework.classroom.course import FORMAT, Course, digest
from coursework.classroom.intake.collect import filed_bytes, markable_notebook
from coursework.classroom.intake.names import spellings, squashed
from coursework.classroom.intake.records import Record, load_records, save_record
from coursework.classroom.intake.roster import Identity, Member, Roster, identify
from coursework.classroom.sandbox.isolation import PACKAGE
from coursework.classroom.student.notebook import (
    Answer,
    Cell,
    Notebook,
    UnreadableError,
    answer_in,
    plain_id,
    read_notebook,
    typed_id,
    written_answer,
)
from coursework.classroom.student.results import UNFINISHED
from coursework.exercises import Exercise


@dataclass
class Submission:
    record: Record
    problem: str = ""  # why nothing in it can be marked
    contents: str = ""  # a digest of the file
    notebook: Notebook = field(default_factory=Notebook)
    release: Notebook = field(default_factory=Notebook)
    answers: dict[str, Answer] = field(default_factory=dict)
    typed_id: str = ""
    foreign: tuple[str, ...] = ()  # the questions whose variants came from another release
    varying: tuple[str, ...] = ()  # the questions that depend on the id
    identity: Identity = field(default_factory=Identity)
    exercises: dict[str, Exercise] = field(default_factory=dict)  # those that can be marked
    fingerprint: str = ""

    @property
    def is_marked(self) -> bool:
        outcomes = {result.outcome for result in self.record.results.values()}
        return self.record.fingerprint == self.fingerprint and UNFINISHED not in outcomes

    @property
    def member(self) -> Member | None:
        """The one student to name it after, which blind marking and group work do not have."""
        members = self.identity.members
        return members[0] if len(members) == 1 and not self.record.sender.is_anonymous else None

    def answers_to(self, name_or_id: str) -> bool:
        """Whether this is the student's id, or their name in the download or on the roster."""
        sender = self.record.sender
        members = self.identity.members
        labels = [sender.name, *(member.name for member in members)]
        numbered = {squashed(name + sender.platform_id) for name in labels} - {""}
        names = numbered.union(spellings(sender.name), *(member.spellings for member in members))
        return squashed(name_or_id) in names or plain_id(name_or_id) == (self.identity.id or None)

    def answer_text(self, question: str) -> str:
        if question in self.answers:
            return self.answers[question].program
        return "\n\n".join(cell.source for cell in self.written_cells(question))

    def written_cells(self, question: str) -> list[Cell]:
        return written_answer(self.notebook, self.release, question)

    def flags(self, unsettled: Collection[str] | None = None) -> tuple[str, ...]:
        """What is amiss. A doubt ends once a person has marked every question that it touches.

        `unsettled` names the questions with no manual mark, if any has one.
        """

        def touches(questions: Collection[str]) -> bool:
            return unsettled is None or any(name in unsettled for name in questions or unsettled)

        flags = [self.problem] if self.problem and touches(()) else []
        if self.foreign and touches(self.foreign):
            flags.append(f"from another class or release: {' and '.join(self.foreign)} not marked")
        if (self.varying or self.typed_id) and touches(self.varying):
            flags += self.identity.id_flags
        return (*flags, *self.identity.roster_flags)


def read_submissions(course: Course, assignment: Assignment, roster: Roster) -> list[Submission]:
    records = load_records(course, assignment.name)
    release = _release(course, assignment)
    submissions = {
        key: _submission(course, assignment, release, record) for key, record in records.items()
    }
    senders = {key: record.sender for key, record in records.items()}
    typed = {key: each.typed_id for key, each in submissions.items() if not each.problem}
    for key, identity in identify(senders, typed, roster, assignment.name).items():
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


def upgrade_records(course: Course, assignment: Assignment) -> None:
    """Format 1 fingerprinted other excerpts of the answers, so all would seem to have changed.

    This must come before any new notebook is filed, for a real change to be noticed.
    """
    release = _release(course, assignment)
    for record in load_records(course, assignment.name).values():
        if record.format < FORMAT:
            submission = _submission(course, assignment, release, record)
            excerpted = [
                name
                for name in record.shown
                if name in submission.answers
                or [cell.grade_id for cell in submission.written_cells(name)] != [name]
            ]
            record.shown |= {name: digest(submission.answer_text(name)) for name in excerpted}
            record.format = FORMAT
            save_record(course, assignment.name, record)


@cache
def package_version() -> str:
    """The version with a digest of the source, since a git URL gives many sources one version."""
    sources = [path.read_bytes() for path in sorted(PACKAGE.rglob("*.py"))]
    return f"{__version__}+{digest(*sources)}"


def _release(course: Course, assignment: Assignment) -> Notebook:
    return read_notebook(course.release(assignment.name).read_bytes())


def _submission(
    course: Course, assignment: Assignment, release: Notebook, record: Record
) -> Submission:
    try:
        data = filed_bytes(course, assignment.name, record)
        notebook = markable_notebook(data, assignment.name, assignment.answer_names)
    except UnreadableError as error:
        return Submission(record, problem=str(error))
    questions = assignment.questions
    varying = [question for question in questions if question.varies]
    foreign = [q for q in varying if notebook.assignment and edition_of(q) not in notebook.edition]
    return Submission(
        record,
        contents=digest(data),
        notebook=notebook,
        release=release,
        answers={question.name: answer_in(notebook, question) for question in questions},
        typed_id=typed_id(notebook),
        foreign=tuple(question.name for question in foreign),
        varying=tuple(question.name for question in varying),
    )
