"""Choosing one notebook for each student, and filing it under submitted/."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

from coursework.classroom.course import Course, digest
from coursework.classroom.intake.downloads import (
    Entry,
    Sender,
    Upload,
    is_lone_notebook,
    open_download,
    uploads_of,
)
from coursework.classroom.intake.names import personal_part
from coursework.classroom.intake.people import Person, Register
from coursework.classroom.intake.records import (
    Record,
    load_records,
    save_record,
    withdrawn_notebooks,
)
from coursework.classroom.intake.roster import Roster
from coursework.classroom.student.notebook import (
    MAX_BYTES,
    Notebook,
    UnreadableError,
    read_notebook,
    typed_id,
)
from coursework.support import InputError, LimitError, quoted, write_file

MAX_TOTAL = 2_000_000_000  # bytes of notebooks in one download
MAX_STUDENTS = 5_000
WRONG_ASSIGNMENT = "wrong assignment"


@dataclass(frozen=True)
class Reading:
    """What can be told of a file without running it."""

    problem: str = ""  # why it cannot be marked
    digest: str = ""  # empty if there is nothing to file
    notebook: Notebook = field(default_factory=Notebook)  # empty if there is a problem
    typed_id: str = ""

    @property
    def fit(self) -> tuple[bool, ...]:
        return not self.problem, bool(self.notebook.assignment), bool(self.digest)


def read_file(read: Callable[[], bytes], assignment: str, answer_names: Collection[str]) -> Reading:
    """A notebook must be this assignment. One that lost its label must define an answer."""
    contents = ""
    try:
        contents = digest(data := read())
        notebook = read_notebook(data)
    except UnreadableError as error:
        return Reading(str(error), contents)
    if notebook.assignment not in ("", assignment):
        return Reading(f"{WRONG_ASSIGNMENT}: it is {quoted(notebook.assignment)}", contents)
    defined = (name for cell in notebook.cells for name in cell.names)
    if not notebook.assignment and set(answer_names).isdisjoint(defined):
        return Reading(f"{WRONG_ASSIGNMENT}: it has nothing of {assignment}", contents)
    return Reading("", contents, notebook, typed_id(notebook))


def read_filed(
    course: Course, assignment: str, record: Record, answer_names: Collection[str]
) -> Reading:
    path = course.submitted(assignment, record.key)
    if path.is_symlink() or not path.is_file():
        absent = f"not a notebook: there is no {path.name} in submitted/{record.key}"
        return Reading(record.refusal or absent)
    with path.open("rb") as file:
        return read_file(lambda: file.read(MAX_BYTES + 1), assignment, answer_names)


@dataclass
class Intake:
    """One download on its way into the course folder."""

    course: Course
    assignment: str
    source: Path  # a folder, a zip or one notebook
    warn: Callable[[str], None]
    roster: Roster
    answer_names: Collection[str] = ()
    _records: dict[str, Record] = field(init=False)
    _filed: dict[str, Reading] = field(init=False)  # what each record had before this download
    _readings: dict[Upload, Reading] = field(init=False)

    def collect(self) -> None:
        """File its submissions. Those that were filed earlier stay."""
        source = self.source.resolve()
        if source == self.course.root / "submitted":
            return
        if self.course.root.is_relative_to(source):
            raise InputError(
                f"{self.source} holds the course itself. Give the folder of submissions alone."
            )
        with open_download(self.source, self.warn) as entries:
            by_sender = uploads_of(entries, self.assignment, source.stem)
            uploads = [upload for each in by_sender.values() for upload in each]
            self._check_size(uploads, len(by_sender))
            self._records = load_records(self.course, self.assignment)
            self._filed = {
                key: read_filed(self.course, self.assignment, record, self.answer_names)
                for key, record in self._records.items()
            }
            self._readings = {upload: self._read(upload.entry) for upload in uploads}
            self._take(by_sender)

    def _check_size(self, uploads: list[Upload], students: int) -> None:
        source = self.source
        sizes = [upload.entry.size for upload in uploads if upload.entry.is_notebook]
        if not sizes:
            raise InputError(f"{source} has no notebooks (.ipynb files) in it.")
        if students > MAX_STUDENTS:
            raise LimitError(f"{source} has over {MAX_STUDENTS:,} students. Is it the right one?")
        total = sum(size for size in sizes if size <= MAX_BYTES)
        room = min(MAX_TOTAL, shutil.disk_usage(self.course.root).free // 2)
        if total > room:
            raise LimitError(
                f"The notebooks in {source} come to {total // 10**6:,} MB, and the most that can "
                f"be taken is {room // 10**6:,} MB. Mark them in parts, or free some disk space."
            )

    def _take(self, by_sender: dict[Sender, list[Upload]]) -> None:
        best = {sender: max(uploads, key=self._rank) for sender, uploads in by_sender.items()}
        self._refuse_another_assignment([self._readings[upload] for upload in best.values()])
        withdrawn = withdrawn_notebooks(self.course, self.assignment)
        people = {key: self._person(r.sender, self._filed[key]) for key, r in self._records.items()}
        register = Register(people, by_sender)
        by_key: dict[str, list[Sender]] = defaultdict(list)
        senders: dict[str, Sender] = {}
        for sender in sorted(by_sender, key=lambda sender: not sender.platform_id):
            reading = self._readings[best[sender]]
            person = self._person(sender, reading)
            if self._stays_withdrawn(reading, withdrawn.get(person.sender)):
                self.warn(f"{sender.name}: left out, as withdrawn. To undo that, give it alone.")
                continue
            key = register.key_for(person)
            by_key[key].append(sender)
            senders.setdefault(key, person.sender)
        for key, names in by_key.items():
            chosen = max((best[sender] for sender in names), key=self._rank_across_names)
            uploads = [upload for sender in names for upload in by_sender[sender]]
            record = self._record(key, senders[key])
            self._deliver(record, chosen, uploads)
            save_record(self.course, self.assignment, record)

    def _read(self, entry: Entry) -> Reading:
        if not entry.is_notebook:
            return Reading(f"not a notebook: {entry.parts[-1]}")
        return read_file(entry.read, self.assignment, self.answer_names)

    def _rank(self, upload: Upload) -> tuple[object, ...]:
        """This assignment before other files, and then the latest."""
        entry, fit = upload.entry, self._readings[upload].fit
        return fit, entry.is_notebook, upload.version, entry.modified, len(entry.path), entry.path

    def _rank_across_names(self, upload: Upload) -> tuple[object, ...]:
        """A file that was put among the platform's came later than they did."""
        return self._readings[upload].fit, not upload.sender.platform_id, upload.entry.modified

    def _refuse_another_assignment(self, readings: list[Reading]) -> None:
        wrong = [each.problem for each in readings if each.problem.startswith(WRONG_ASSIGNMENT)]
        if 2 * len(wrong) > len(readings):
            ((commonest, _),) = Counter(wrong).most_common(1)
            share = f" for {len(wrong)} of its {len(readings)} students" * (len(readings) > 1)
            raise InputError(
                f"{self.source} is not {self.assignment}{share} "
                f"({commonest.partition(': ')[2]}). Nothing was changed."
            )

    def _person(self, sender: Sender, reading: Reading) -> Person:
        typed = reading.typed_id
        if sender.original.name.casefold() == self.assignment.casefold() and typed:
            sender = Sender(typed)  # everyone's file has that name at first
        name = personal_part(sender.original.name, self.assignment)
        return Person(sender, name, typed, self.roster.author(sender, typed, self.assignment))

    def _stays_withdrawn(self, reading: Reading, digests: set[str] | None) -> bool:
        if digests is None or is_lone_notebook(self.source):
            return False
        return bool(reading.problem) or reading.digest in digests

    def _record(self, key: str, sender: Sender) -> Record:
        if key not in self._records:
            # Saved first, so that no interruption leaves a notebook whose sender is unknown.
            self._records[key] = Record(key, sender)
            save_record(self.course, self.assignment, self._records[key])
        record = self._records[key]
        if sender.platform_id and not sender.is_anonymous:
            record.sender = sender
        return record

    def _deliver(self, record: Record, chosen: Upload, uploads: list[Upload]) -> None:
        reading, present = self._readings[chosen], self._filed.get(record.key)
        path = chosen.entry.path
        if present and not present.problem and present.digest != reading.digest:
            if reading.problem:
                record.passed_over = f"{path} was passed over ({reading.problem})."
                self.warn(f"{record.key}: kept their notebook, as {path} cannot be marked.")
                return
            if self._is_old(record, chosen):
                self.warn(
                    f"{record.key}: kept the notebook that has replaced the file in this "
                    "download. To go back to that file, give it alone."
                )
                return
            self._report_replacement(record, chosen, present)
        self._file(record, chosen, present)
        record.note, record.passed_over = self._note(chosen, uploads), ""

    def _earlier(self, record: Record, reading: Reading) -> Path:
        folder = self.course.submitted(self.assignment, record.key).parent
        return folder / "earlier" / f"{reading.digest}.ipynb"

    def _is_old(self, record: Record, upload: Upload) -> bool:
        """Whether a later notebook has come, as when an old zip is given again."""
        if is_lone_notebook(self.source):
            return False
        if upload.sender.platform_id and record.version and upload.version != record.version:
            return upload.version < record.version
        is_dated_earlier = [] < self._date(upload) < record.date
        return is_dated_earlier or self._earlier(record, self._readings[upload]).exists()

    def _date(self, upload: Upload) -> list[int]:
        """Only Moodle's own zip is trusted for this, since copying a file can change its date."""
        is_moodles = upload.sender.platform_id and not upload.version
        is_zipped = self.source.is_file() and not is_lone_notebook(self.source)
        return list(upload.entry.modified) if is_moodles and is_zipped else []

    def _report_replacement(self, record: Record, upload: Upload, present: Reading) -> None:
        before, after = present.typed_id, self._readings[upload].typed_id
        is_vouched_for = upload.sender.platform_id and upload.sender == record.sender
        if before and after and before != after and not is_vouched_for:
            self.warn(
                f"{record.key}: a notebook with the id {quoted(after)} replaced one with "
                f"{quoted(before)}. If they are two students, give "
                f"{self._earlier(record, present)} another name, and mark it too."
            )
        elif upload.sender != record.sender:
            self.warn(f"{record.key}: {upload.entry.path} is theirs, and replaced their notebook.")

    def _file(self, record: Record, upload: Upload, present: Reading | None) -> None:
        reading = self._readings[upload]
        target = self.course.submitted(self.assignment, record.key)
        target.parent.mkdir(parents=True, exist_ok=True)
        if present and present.digest not in ("", reading.digest):
            write_file(self._earlier(record, present), target.read_bytes())
        if not reading.digest:
            target.unlink(missing_ok=True)
        elif not present or present.digest != reading.digest:
            write_file(target, upload.entry.read())
        record.refusal = "" if reading.digest else reading.problem
        if upload.sender.platform_id and not reading.problem:
            record.version = max(record.version, upload.version)
            record.date = max(record.date, self._date(upload))

    def _note(self, chosen: Upload, uploads: list[Upload]) -> str:
        others = [each for each in uploads if each.entry.is_notebook and each != chosen]
        notes = []
        if others:
            paths = ", ".join(each.entry.path for each in others)
            notes.append(f"Marked {chosen.entry.path}, and not {paths}.")
        if len({self._readings[each].typed_id for each in uploads} - {""}) > 1:
            notes.append("Their ids differ, so they may not all be one student's.")
        return " ".join(notes + ["Handed in late."] * chosen.late)
