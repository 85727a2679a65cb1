"""The submissions in the course folder: read, identified, and given the results of marking."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from coursework import __version__
from coursework.classroom.assignment import Assignment
from coursework.classroom.course import digest
from coursework.classroom.intake.downloads import File
from coursework.classroom.intake.names import spellings, squashed
from coursework.classroom.intake.people import Person, identify
from coursework.classroom.intake.records import Archive, Record
from coursework.classroom.intake.roster import Roster
from coursework.classroom.marks import number
from coursework.classroom.sandbox.isolation import PACKAGE
from coursework.classroom.student import notebook as notebooks
from coursework.classroom.student.notebook import Answer, Cell, Notebook
from coursework.classroom.student.questions import PosedQuestion
from coursework.classroom.student.results import UNFINISHED, UNTOUCHED, Result
from coursework.exercises import Exercise


@dataclass
class Submission:
    """A student's record, with one `file` of theirs: by default, the one that gives the marks."""

    archive: Archive
    assignment: Assignment
    release: Notebook
    record: Record
    person: Person
    file: File

    @cached_property
    def notebook(self) -> Notebook:
        """Return the notebook in this file, or an empty one if the file is unreadable or
        missing."""
        path = self.archive.path(self.record.key, self.file.digest)
        is_readable = not self.file.problem and path.exists()
        return notebooks.read_notebook(path.read_bytes()) if is_readable else Notebook()

    @property
    def questions(self) -> Sequence[PosedQuestion]:
        """Return the assignment's automatic questions, or none if this file cannot be marked."""
        return () if self.file.problem else self.assignment.questions

    @cached_property
    def answers(self) -> dict[str, Answer]:
        """Return the cells that answer each automatic question, by the question's name."""
        return {each.name: notebooks.answer_in(self.notebook, each) for each in self.questions}

    @cached_property
    def foreign(self) -> list[str]:
        """Return the names of the questions whose variants in this notebook came from another
        release.
        """
        return self.assignment.foreign_questions(self.notebook)

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        """Return this student's variant of each question that can be marked, by name."""
        return {
            each.name: each.exercise(each.index_for(self.person.id))
            for each in self.questions
            if not each.varies or (self.person.id and each.name not in self.foreign)
        }

    @cached_property
    def versions(self) -> list["Submission"]:
        """Return a submission for each of the student's files that can be marked, or else just this
        one.
        """
        markable = [replace(self, file=file) for file in self.record.files if not file.problem]
        return markable or [self]

    @property
    def fingerprint(self) -> str:
        """Return a digest of all that the marks depend on: the files, id, assignment and
        package."""
        work = sorted(each.file.digest for each in self.versions), self.file.problem, self.person.id
        return digest(*work, self.assignment.fingerprint, package_version())

    @property
    def is_marked(self) -> bool:
        """Return whether the stored results are complete, and nothing has changed since they were
        made.
        """
        outcomes = {result.outcome for result in self.record.results.values()}
        return self.record.fingerprint == self.fingerprint and UNFINISHED not in outcomes

    @property
    def name(self) -> str:
        """Return the roster's name for the student or, in blind marking and group work, the
        sender's.
        """
        members, sender = self.person.members, self.record.sender
        return members[0].name if len(members) == 1 and not sender.is_anonymous else sender.name

    def is_known_as(self, name_or_id: str) -> bool:
        """Return whether `name_or_id` is the student's, in the download or on the roster."""
        sender, members = self.record.sender, self.person.members
        names = [sender.name, *(member.name for member in members)]
        names += [f"{name} {sender.platform_id}" for name in names]
        ids = {self.person.id}.union(*(member.ids for member in members)) - {""}
        is_named = any(squashed(name_or_id) in spellings(name) for name in names)
        return is_named or notebooks.plain_id(name_or_id) in ids

    def answer_text(self, question: str) -> str:
        """Return the student's answer to `question`, which may be automatic or written."""
        if question in self.answers:
            return self.answers[question].program
        return "\n\n".join(cell.source for cell in self.written_cells(question))

    def written_cells(self, question: str) -> list[Cell]:
        """Return the cells that answer the written `question`."""
        return notebooks.written_answer(self.notebook, self.release, question)

    def save_results(self, results: Sequence[dict[str, Result]]) -> None:
        """Choose the version that gives the marks, given the `results` of each, and save them.

        That is the version which has the same mark as the others wherever they have an answer. If
        there is none, the disagreement is noted, and the best is shown until a person chooses.
        """
        pairs = list(zip(self.versions, results, strict=True))
        marks = [set(version._marks(found)) for version, found in pairs]
        totals = [sum(mark for _, mark in each if isinstance(mark, float | int)) for each in marks]
        every_mark = set().union(*marks)
        best = max(range(len(pairs)), key=lambda at: (marks[at] == every_mark, totals[at]))
        record, root = self.record, self.archive.course.root
        listed = (
            f"{each.file.path} earns {number(total)} "
            f"({self.archive.path(record.key, each.file.digest).relative_to(root)})"
            for each, total in zip(self.versions, totals, strict=True)
        )
        record.disagreement = "" if marks[best] == every_mark else ", ".join(listed)
        record.files = sorted(record.files, key=lambda file: file != self.versions[best].file)
        record.results, record.fingerprint = results[best], self.fingerprint
        self.archive.save(record)

    def _marks(self, results: dict[str, Result]) -> Iterator[tuple[str, object]]:
        """Yield each answered question with its mark in `results`, or its text if it is written."""
        for question in self.questions:
            result = results[question.name]
            if result.outcome != UNTOUCHED or result.doubt:
                yield question.name, result.score(question.points)
        automatic = {*results, *map(notebooks.answer_id, results), ""}
        for blank in (cell for cell in self.release.cells if cell.grade_id not in automatic):
            if (text := self.answer_text(blank.grade_id).strip()) not in ("", blank.source.strip()):
                yield blank.grade_id, text

    def flags(self, unsettled: Collection[str]) -> tuple[str, ...]:
        """Return what the student should be told is amiss.

        `unsettled` names the questions with no manual mark. A doubt about the file or the id ends
        once a person has marked every question that it touches.
        """

        def touches(questions: Collection[str]) -> bool:
            """Return whether one of `questions`, or any if none is given, has no manual mark."""
            return any(name in unsettled for name in questions or unsettled)

        varying = [each.name for each in self.questions if each.varies]
        flags = [self.file.problem] if self.file.problem and unsettled else []
        if self.foreign and touches(self.foreign):
            flags.append(f"from another class or release: {' and '.join(self.foreign)} not marked")
        if (varying or self.person.typed_ids) and touches(varying):
            flags += self.person.id_flags
        unmarkable = [file for file in self.record.files if file.problem and not self.file.problem]
        flags += [
            f"another file cannot be marked: {file.path} ({file.problem})" for file in unmarkable
        ]
        return (*flags, *self.person.flags)


def read_submissions(
    archive: Archive, assignment: Assignment, roster: Roster, sheet: Roster | None = None
) -> list[Submission]:
    """Return the submissions in `archive`, identified by the `roster` or a `sheet`'s lines."""
    release = notebooks.read_notebook(archive.course.release(assignment.name).read_bytes())
    people = {Person(record.sender, record.files): record for record in archive.load()}
    identify(list(people), roster, assignment.name, sheet)
    absent = File("", problem=f"not a notebook: there is no {assignment.name}.ipynb in submitted/")
    return [
        Submission(archive, assignment, release, record, person, next(iter(record.files), absent))
        for person, record in people.items()
    ]


@cache
def package_version() -> str:
    """Return the version and a digest of the source, since many commits share a version."""
    return f"{__version__}+{digest(*(path.read_bytes() for path in sorted(PACKAGE.rglob('*.py'))))}"
