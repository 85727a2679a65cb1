"""The submissions in the course folder, read and identified but not yet run."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from coursework import __version__
from coursework.classroom.assignment import Assignment, edition_of
from coursework.classroom.course import FORMAT, Course, digest
from coursework.classroom.intake.collect import Reading, read_filed
from coursework.classroom.intake.names import spellings, squashed
from coursework.classroom.intake.records import Record, load_records, save_record
from coursework.classroom.intake.roster import Identity, Member, Roster, identify
from coursework.classroom.sandbox.isolation import PACKAGE
from coursework.classroom.student.notebook import (
    Answer,
    Cell,
    Notebook,
    answer_in,
    plain_id,
    read_notebook,
    written_answer,
)
from coursework.classroom.student.questions import PosedQuestion
from coursework.classroom.student.results import UNFINISHED
from coursework.exercises import Exercise


@dataclass
class Submission:
    record: Record
    reading: Reading
    assignment: Assignment
    release: Notebook
    identity: Identity = field(default_factory=Identity)

    @cached_property
    def questions(self) -> Sequence[PosedQuestion]:
        return () if self.reading.problem else self.assignment.questions

    @cached_property
    def answers(self) -> dict[str, Answer]:
        return {each.name: answer_in(self.reading.notebook, each) for each in self.questions}

    @cached_property
    def foreign(self) -> list[str]:
        """The questions whose variants came from another release."""
        notebook = self.reading.notebook
        varying = (each for each in self.questions if each.varies and notebook.assignment)
        return [each.name for each in varying if edition_of(each) not in notebook.edition]

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        """This student's variant of each question that can be marked."""
        return {
            each.name: each.exercise(each.index_for(self.identity.id))
            for each in self.questions
            if not each.varies or (self.identity.id and each.name not in self.foreign)
        }

    @cached_property
    def fingerprint(self) -> str:
        work = self.reading.digest, self.reading.problem, self.identity.id
        return digest(*work, self.assignment.fingerprint, package_version())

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
        return written_answer(self.reading.notebook, self.release, question)

    def flags(self, unsettled: Collection[str] | None = None) -> tuple[str, ...]:
        """What is amiss. A doubt ends once a person has marked every question that it touches.

        `unsettled` names the questions with no manual mark, if any has one.
        """

        def touches(questions: Collection[str]) -> bool:
            return unsettled is None or any(name in unsettled for name in questions or unsettled)

        varying = [each.name for each in self.questions if each.varies]
        flags = [self.reading.problem] if self.reading.problem and touches(()) else []
        if self.foreign and touches(self.foreign):
            flags.append(f"from another class or release: {' and '.join(self.foreign)} not marked")
        if (varying or self.reading.typed_id) and touches(varying):
            flags += self.identity.id_flags
        return (*flags, *self.identity.roster_flags)


def read_submissions(course: Course, assignment: Assignment, roster: Roster) -> list[Submission]:
    submissions = _read(course, assignment, load_records(course, assignment.name).values())
    senders = {each.record.key: each.record.sender for each in submissions}
    readable = (each for each in submissions if not each.reading.problem)
    typed = {each.record.key: each.reading.typed_id for each in readable}
    identities = identify(senders, typed, roster, assignment.name)
    return [replace(each, identity=identities[each.record.key]) for each in submissions]


def _read(course: Course, assignment: Assignment, records: Iterable[Record]) -> list[Submission]:
    name, answers = assignment.name, assignment.answer_names
    release = read_notebook(course.release(name).read_bytes())
    return [
        Submission(record, read_filed(course, name, record, answers), assignment, release)
        for record in records
    ]


def upgrade_records(course: Course, assignment: Assignment) -> None:
    """Format 1 fingerprinted other excerpts of the answers, so all would seem to have changed.

    This must come before any new notebook is filed, for a real change to be noticed.
    """
    records = load_records(course, assignment.name).values()
    for submission in _read(course, assignment, [each for each in records if each.format < FORMAT]):
        record = submission.record
        for name in record.shown:
            written = [cell.grade_id for cell in submission.written_cells(name)]
            if name in submission.answers or written != [name]:
                record.shown[name] = digest(submission.answer_text(name))
        record.format = FORMAT
        save_record(course, assignment.name, record)


@cache
def package_version() -> str:
    """The version with a digest of the source, since a git URL gives many sources one version."""
    sources = [path.read_bytes() for path in sorted(PACKAGE.rglob("*.py"))]
    return f"{__version__}+{digest(*sources)}"
