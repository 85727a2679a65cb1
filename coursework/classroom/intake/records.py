"""Each student's notebooks in the course folder, and which of them still count.

A file's *route* is how it came: from a platform, in a folder of plain names, or alone on the
command line. It is replaced only by a later file from the same route, or by one that is given
alone. Every file that has not been replaced counts, and is marked.
"""

import re
import shutil
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import Any

from coursework.classroom.course import Course, digest, read_stored, write_stored
from coursework.classroom.intake import downloads
from coursework.classroom.intake.downloads import File, Kind, Sender, Upload, Warn
from coursework.classroom.intake.people import Person, sort_by_person
from coursework.classroom.intake.roster import Roster
from coursework.classroom.student.notebook import UnreadableError, read_notebook, typed_id
from coursework.classroom.student.results import Result
from coursework.support import InputError, quoted, write_file

ALONE = "alone"  # a route. The others are the platforms' names, and "" for plain names.
ENDINGS = (".ipynb", ".ipynb.json", ".ipynb.txt")  # browsers sometimes add to the name
WRONG_ASSIGNMENT = "wrong assignment: "
MAX_KEY = 50  # characters of up to four bytes each, in file names of up to 255
# What nbgrader takes for a pattern, Formgrader for markup or a link, or Windows for a device.
UNSAFE = re.compile(r"""[^\w '=@+,().~-]|^[. ]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)$""", re.I)


@dataclass
class Record:
    """What is kept about one student's submission, in marks/NAME/KEY.json."""

    key: str  # the student's folder, and their id in nbgrader
    sender: Sender
    files: list[File] = field(default_factory=list)  # that count; the first gives the marks
    seen: list[str] = field(default_factory=list)  # the digest of every file so far
    # For each route, the date or number of its latest hand-in, and the digests if they are known.
    latest: dict[str, tuple[float, list[str] | None]] = field(default_factory=dict)
    filed: str = ""  # the digest of the notebook where nbgrader looks for it
    fingerprint: str = ""  # of everything that the results depend on
    results: dict[str, Result] = field(default_factory=dict)
    disagreement: str = ""  # how the marks of the files differ, if they do
    entered: str = ""  # the fingerprint of the results that the gradebook has
    shown: str = ""  # the digest of the notebook that Formgrader shows
    changed: list[str] = field(default_factory=list)  # questions, since their manual marks
    old_comments: dict[str, str] = field(default_factory=dict)  # on answers that have changed

    def receive(self, files: list[File], time: float, is_sure: bool) -> bool:
        """Add `files`, which came together by one route. Return False if they are out of date.

        `time` is their date, or Canvas's number. Copying can change a date, so unless `is_sure`,
        they replace that route's earlier files only if they are also new.
        """
        route, digests = files[0].route, sorted({file.digest for file in files})
        last_time, last_digests = self.latest.get(route, (0, []))
        is_new = not set(digests) <= set(self.seen)
        if time < last_time and (is_sure or not is_new):
            return False
        self.latest[route] = max(time, last_time), digests
        if is_new or last_digests not in (digests, None):
            is_later = (is_sure and time > last_time) or (is_new and time >= last_time)
            self.add(files, [file for file in self.files if file.route != route or not is_later])
        return True

    def add(self, files: list[File], keeping: Collection[File] = ()) -> None:
        """Replace the files that count with `files`, and with those in `keeping`.

        A file that cannot be marked never replaces one that can.
        """
        is_markable = not all(file.problem for file in files)
        kept = [file for file in self.files if file in keeping or not (is_markable or file.problem)]
        distinct = {file.digest: file for file in kept + files}
        self.files = sorted(distinct.values(), key=lambda file: bool(file.problem))
        self.seen = sorted({*self.seen, *distinct})


@dataclass(frozen=True)
class Archive:
    """The submissions of one assignment, as the course folder keeps them."""

    course: Course
    assignment: str
    answer_names: Collection[str] = ()  # one of which a notebook that lost its label must define

    @cached_property
    def kind(self) -> Kind:
        """Return the `Kind` that describes this assignment's notebooks: their endings and id
        reader.
        """
        return Kind("notebook", self.assignment, ENDINGS, self._read_id)

    def _read_id(self, data: bytes) -> str:
        """Return the id typed in the notebook `data`. Refuse another assignment's notebook."""
        notebook = read_notebook(data)
        if notebook.assignment not in ("", self.assignment):
            raise UnreadableError(f"{WRONG_ASSIGNMENT}it is {quoted(notebook.assignment)}")
        defined = (name for cell in notebook.cells for name in cell.names)
        if not notebook.assignment and set(self.answer_names).isdisjoint(defined):
            raise UnreadableError(f"{WRONG_ASSIGNMENT}it has nothing of {self.assignment}")
        return typed_id(notebook)

    def path(self, key: str, contents: str) -> Path:
        """Return where the notebook with the digest `contents` is kept, for the student `key`."""
        return self.course.submitted(self.assignment, key).parent / "earlier" / f"{contents}.ipynb"

    def load(self) -> list[Record]:
        """Return every record, with a new one for each student that nbgrader's exchange brought."""
        stored = self.course.marks(self.assignment).glob("*.json")
        records = {record.key: record for record in map(self._read, stored)}
        for key in (
            each.parent.name for each in self.course.root.glob(f"submitted/*/{self.assignment}")
        ):
            self._notice_notebook(records.setdefault(key, Record(key, Sender(key))))
        return sorted(records.values(), key=lambda record: (record.key.casefold(), record.key))

    def _read(self, path: Path) -> Record:
        """Return the record in the file at `path`, upgrading an older format."""
        fields = read_stored(path)
        try:
            if fields.pop("format") < 3:
                return self._upgraded(fields)
            fields["sender"] = Sender(**fields["sender"])
            fields["files"] = [File(**file) for file in fields["files"]]
            fields["results"] = {name: Result(**kept) for name, kept in fields["results"].items()}
            return Record(**fields)
        except (KeyError, TypeError, AttributeError):
            raise InputError(f"{path} is damaged. Delete it, and mark again.") from None

    def _upgraded(self, old: dict[str, Any]) -> Record:
        """Return a record for the `old` fields of format 1 or 2, which kept just one notebook."""
        name, number = old["sender"]["name"], old["sender"]["platform_id"]
        platform = number and ("canvas" if old.get("version") or name.islower() else "moodle")
        record = Record(old["key"], Sender(name, number, platform), changed=old["changed"])
        record.seen = [path.stem for path in self.path(record.key, "").parent.glob("*.ipynb")]
        self._notice_notebook(record)
        record.shown, record.entered = record.filed, old["entered"]
        route = platform if len(record.seen) == 1 else ALONE  # a later notebook may be an email's
        is_late = "Handed in late" in old["note"]
        record.files = [replace(file, route=route, is_late=is_late) for file in record.files]
        # Where a file was passed over, the mark rested on a guess. It waits for that file.
        other = re.search(r"and not (.+)\.", old["note"].replace(" Handed in late.", ""))
        passed_over = re.match(r"(.+) was passed over \((.*)\)", old.get("passed_over", ""))
        if passed_over or not other:
            date = datetime(*old["date"]).timestamp() if old.get("date") else 0
            record.latest[platform] = old.get("version") or date, None
        if found := passed_over or other:
            problem = passed_over[2] if passed_over else "it was not kept: give the download again"
            record.files.append(File(found[1], "", problem, route=platform))
        elif old["refusal"]:
            record.files.append(File("", "", old["refusal"], route=platform))
        return record

    def _notice_notebook(self, record: Record) -> None:
        """Count a new notebook in the folder of `record` in place of all its other files.

        nbgrader's exchange, or the instructor, may have put one there.
        """
        path, contents = self.course.submitted(self.assignment, record.key), ""
        if path.is_file() and not path.is_symlink():
            entry = downloads.file_entry(path, path.parent)
            contents = downloads.inspect(entry, replace(self.kind, read_id=lambda data: "")).digest
            self._keep(record.key, contents, entry)
            if contents not in (record.filed, *(file.digest for file in record.files)):
                record.add([replace(downloads.inspect(entry, self.kind), route=ALONE)])
        record.filed = contents
        # The exchange empties a student's folder before it puts a new notebook there.
        record.files = [
            file
            for file in record.files
            if file.problem or self.path(record.key, file.digest).exists()
        ]

    def _keep(self, key: str, contents: str, entry: downloads.Entry) -> None:
        """Keep a copy of `entry`, whose digest is `contents`, if it is a readable notebook file.

        The copy goes with the files of the student `key`.
        """
        if entry.path.lower().endswith(ENDINGS) and not self.path(key, contents).exists():
            with suppress(UnreadableError):
                write_file(self.path(key, contents), entry.read())

    def save(self, record: Record) -> None:
        """Write `record`, and put the notebook that gives its marks where nbgrader looks."""
        write_stored(self.course.marks(self.assignment, f"{record.key}.json"), vars(record))
        for file in record.files[:1]:
            if not file.problem and file.digest != record.filed:
                notebook = self.path(record.key, file.digest).read_bytes()
                write_file(self.course.submitted(self.assignment, record.key), notebook)
                record.filed = file.digest

    def collect(self, source: Path, roster: Roster, warn: Warn) -> None:
        """Take in the notebooks of `source`, which is a folder, a zip or one notebook.

        `roster` helps to tell whose each file is. `warn` is told of what is left out or uncertain.
        """
        root, place = self.course.root, source.resolve()
        if place == root / "submitted":
            return
        if root.is_relative_to(place):
            raise InputError(
                f"{source} holds the course itself. Give the folder of submissions alone."
            )
        records = {Person(record.sender, record.files): record for record in self.load()}
        keys = {record.key.casefold() for record in records.values()}
        withdrawn = {} if downloads.is_single_file(source, self.kind) else self._withdrawn()
        with downloads.open_download(source, self.kind, warn) as uploads:
            # A notebook that is kept in a student's folder is theirs, whatever its name.
            owners = [
                each for each in records if root / "submitted" / records[each].key in place.parents
            ]
            for owner in owners:
                owner.uploads = uploads
            people = owners or sort_by_person(uploads, roster, self.assignment, list(records))
            self._refuse_another_assignment(source, people)
            for person in people:
                sender = person.sender
                gone = withdrawn.get((sender.name, sender.platform_id))
                if gone is not None and all(f.problem or f.digest in gone for f in person.files):
                    warn(f"{sender.name}: left out, as withdrawn. To undo that, give it alone.")
                else:
                    record = records.get(person) or Record(_new_key(sender, keys), sender)
                    self._deliver(person, record, source, warn)

    def _refuse_another_assignment(self, source: Path, people: list[Person]) -> None:
        """Refuse the download `source` if most of its `people` handed in another assignment."""
        problems = [
            min(upload.file.problem for upload in attempts(each.uploads)) for each in people
        ]
        wrong = Counter(each for each in problems if each.startswith(WRONG_ASSIGNMENT))
        if 2 * wrong.total() > len(people):
            share = f" for {wrong.total()} of its {len(people)} students" * (len(people) > 1)
            reason = wrong.most_common(1)[0][0].removeprefix(WRONG_ASSIGNMENT)
            raise InputError(
                f"{source} is not {self.assignment}{share} ({reason}). Nothing was changed."
            )

    def _deliver(self, person: Person, record: Record, source: Path, warn: Warn) -> None:
        """Add the uploads of `person`, which are from `source`, to their `record`, and save it.

        `warn` is told if a file came under another name, or is older than the one that is kept.
        """
        uploads = attempts(person.uploads)
        if (
            record.files
            and uploads[0].sender != record.sender
            and uploads[0].file.digest not in record.seen
        ):
            warn(f"{uploads[0].file.path} was taken as the work of {record.key}.")
        record.sender = person.sender
        if not record.seen:  # so that no interruption leaves a folder with no sender
            self.save(record)
        for upload in uploads:
            self._keep(record.key, upload.file.digest, upload.entry)
        if downloads.is_single_file(source, self.kind):
            own = [file for file in record.files if file.digest == uploads[0].file.digest]
            record.add(own or [replace(uploads[0].file, route=ALONE)])
        else:
            for route in sorted({upload.sender.platform for upload in uploads}):
                together = [upload for upload in uploads if upload.sender.platform == route]
                files, time = [each.file for each in together], max(each.time for each in together)
                # Moodle dates every file in a zip by when the zip was made.
                is_sure = route == "canvas" or (route == "moodle" and source.is_file())
                if not record.receive(files, time, is_sure):
                    warn(
                        f"{record.key}: kept the notebook that has replaced the file in this "
                        "download. To go back to that file, give it alone."
                    )
        self.save(record)

    def withdraw(self, record: Record, marks: object) -> Path:
        """Move the notebooks of `record` to a new folder, with its `marks`. Return the folder."""
        key, name = record.key, self.assignment
        names = chain([key], (f"{key}-{copy}" for copy in count(2)))
        folder = next(
            path for each in names if not (path := self.course.withdrawn(name) / each).exists()
        )
        write_stored(folder / "withdrawn.json", {"sender": record.sender, "marks": marks})
        if self.course.submitted(name, key).parent.exists():
            shutil.move(self.course.submitted(name, key).parent, folder / "submitted")
        for made in (self.course.autograded(name, key), self.course.feedback(name, key)):
            shutil.rmtree(made.parent, ignore_errors=True)
        self.course.marks(name, f"{key}.json").unlink(missing_ok=True)
        return folder

    def _withdrawn(self) -> dict[tuple[str, str], set[str]]:
        """Return the digests of each withdrawn sender's notebooks, by name and platform's id."""
        found: dict[tuple[str, str], set[str]] = {}
        for path in self.course.withdrawn(self.assignment).glob("*/withdrawn.json"):
            sender = read_stored(path)["sender"]
            digests = found.setdefault((sender["name"], sender["platform_id"]), set())
            digests.update(digest(each.read_bytes()) for each in path.parent.rglob("*.ipynb"))
        return found


def attempts(uploads: list[Upload]) -> list[Upload]:
    """Return one student's `uploads`, less those that are plainly not this assignment."""
    notebooks = [each for each in uploads if each.file.path.lower().endswith(ENDINGS)]
    ours = [each for each in notebooks if not each.file.problem.startswith(WRONG_ASSIGNMENT)]
    return ours or notebooks or uploads


def _new_key(sender: Sender, taken: set[str]) -> str:
    """Return a key for `sender` that is not yet `taken` in any case, and add it to those."""
    key = safe_key(sender.name)
    suffixed = f"{key}-{safe_key(sender.platform_id) or digest(sender.name)[:6]}"
    keys = chain([key, suffixed], (f"{suffixed}-{copy}" for copy in count(2)))
    key = next(each for each in keys if each.casefold() not in taken)
    taken.add(key.casefold())
    return key


def safe_key(name: str) -> str:
    """Return `name` if it can serve as a folder and an nbgrader id, or else a name like it.

    >>> safe_key("Zoë O'Brien"), safe_key("x[1]")
    ("Zoë O'Brien", 'x_1_-...')
    """
    safe = UNSAFE.sub("_", name[:MAX_KEY])
    return name if safe == name else f"{safe}-{digest(name)[:6]}"
