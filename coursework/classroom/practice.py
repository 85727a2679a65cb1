"""Where a class is stuck, from the progress records that its students hand in.

A record is a student's own word, so it never becomes a mark, and none of it is trusted.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mode

from coursework.classroom.course import Course
from coursework.classroom.intake.downloads import Kind, Warn, open_download
from coursework.classroom.intake.people import Person, identify, sort_by_person
from coursework.classroom.intake.roster import Roster
from coursework.classroom.intake.spreadsheets import as_text, csv_bytes
from coursework.classroom.outputs.pages import render
from coursework.classroom.student.notebook import UnreadableError, plain_id
from coursework.exercises import DIAGNOSES
from coursework.exercises.progress_log import HAND_IN_KIND, Event, read_events
from coursework.support import clipped, notebooks_folder, write_file

STUCK_AFTER = 3  # checks that fail
COLUMNS = ("student", "id", "exercise", "passed", "tries", "hints", "last diagnosis", "last active")


@dataclass
class Attempt:
    """One student's work on one exercise."""

    passed: bool = False
    failures: list[str] = field(default_factory=list)  # the diagnosis of each
    hints: int = 0
    time: str = ""  # of the last check or hint

    @property
    def has_struggled(self) -> bool:
        """Return whether the student failed this exercise at least `STUCK_AFTER` times."""
        return len(self.failures) >= STUCK_AFTER

    @property
    def is_stuck(self) -> bool:
        """Return whether the student has failed this exercise several times, and has not passed
        it."""
        return self.has_struggled and not self.passed


@dataclass(eq=False)
class Student:
    """A student in the practice report, with their attempts by the exercise's name."""

    name: str
    id: str
    remarks: list[str]  # why there is no record, or doubts about whose it is
    attempts: dict[str, Attempt] = field(default_factory=dict)  # by exercise


def write_practice_report(course: Course, source: Path, roster: Roster, warn: Warn) -> int:
    """Write grades/practice.html and .csv from the download `source`. Return the class's size.

    Members of `roster` who handed in nothing are listed too. `warn` is told of files left out.
    """
    kind = Kind("progress file", "progress", (".json",), lambda data: _read_hand_in(data)[0])
    with open_download(source, kind, warn) as uploads:
        people = sort_by_person(uploads, roster, kind.title)
        identify(people, roster, kind.title)
        students = list(map(_student, people))
    present = {member for person in people for member in person.members}
    absent = (member for member in roster.members if member not in present)
    students += [Student(each.name, each.written_id(), ["handed in nothing"]) for each in absent]
    students.sort(key=lambda student: student.name.casefold())
    rows = ([as_text(str(cell)) for cell in row] for each in students for row in _rows(each))
    write_file(course.grades("practice.csv"), csv_bytes([COLUMNS, *rows]))
    write_file(course.grades("practice.html"), _page(students))
    return len(students)


def _read_hand_in(data: bytes) -> tuple[str, list[Event]]:
    """Return the student's id and the events in the file `data`, which `hand_in` wrote."""
    try:
        content = json.loads(data)
    except (ValueError, RecursionError):
        content = None
    match content:
        case {"kind": kind, "student_id": str(typed), "events": [*events]} if kind == HAND_IN_KIND:
            return plain_id(typed), list(read_events(events))
    raise UnreadableError("it was not written by progress().hand_in")


def _student(person: Person) -> Student:
    """Return the student `person`, with their attempts. An event in several files counts once."""
    events: list[Event] = []
    for upload in person.uploads:
        if not upload.file.problem:
            events += _not_among(events, _read_hand_in(upload.entry.read())[1])
    name = " & ".join(member.name for member in person.members) or person.sender.name
    problems = [file.problem for file in person.files if file.problem]
    student = Student(name, person.id, problems + person.flags + person.id_flags * bool(events))
    for event in sorted(events, key=lambda event: event.time):
        attempt = student.attempts.setdefault(clipped(event.exercise, 40), Attempt())
        attempt.passed |= event.passed
        attempt.hints, attempt.time = max(attempt.hints, event.hint), event.time[:10]
        if not (event.passed or event.hint):
            attempt.failures.append(DIAGNOSES.get(event.diagnosis, "Not recorded"))
    return student


def _not_among(known: list[Event], events: list[Event]) -> list[Event]:
    """Return `events` in order, without as many copies of each as `known` already has."""
    copies, new = Counter(known), []
    for event in events:
        copies[event] -= 1
        if copies[event] < 0:
            new.append(event)
    return new


def _rows(student: Student) -> Iterator[tuple[object, ...]]:
    """Yield the spreadsheet's rows for `student`: one for each exercise, and at least one."""
    for exercise, work in (student.attempts or {"": Attempt()}).items():
        tries, last = len(work.failures) + work.passed, "".join(work.failures[-1:])
        passed = "yes" if work.passed else "no"
        yield student.name, student.id, exercise, passed, tries, work.hints, last, work.time


def _page(students: list[Student]) -> str:
    """Return the HTML of the report on `students`."""
    tried: dict[str, list[Student]] = defaultdict(list)
    for student in students:
        for name in student.attempts:
            tried[name].append(student)

    def who(test: Callable[[Attempt], bool]) -> dict[str, list[Student]]:
        """Return each exercise's students whose attempt meets `test`, the largest group first."""
        groups = {
            name: [each for each in tried[name] if test(each.attempts[name])] for name in tried
        }
        largest_first = sorted(groups, key=lambda name: -len(groups[name]))
        return {name: groups[name] for name in largest_first if groups[name]}

    def mistake(diagnosis: str) -> tuple[str, str, list[Student]]:
        """Return `diagnosis`, the exercise where it is commonest, and all who have met it."""
        groups = who(lambda attempt: diagnosis in attempt.failures)
        everyone = {student for group in groups.values() for student in group}
        return diagnosis, next(iter(groups)), [each for each in students if each in everyone]

    failures = {
        name: [failure for each in group for failure in each.attempts[name].failures]
        for name, group in who(lambda attempt: bool(attempt.failures)).items()
    }
    diagnoses = sorted(set().union(*failures.values()))
    return render(
        "practice.html",
        students=students,
        sections=_sections(),
        tried=tried,
        passed=who(lambda attempt: attempt.passed),
        struggled=who(lambda attempt: attempt.has_struggled),
        stuck=who(lambda attempt: attempt.is_stuck),
        usual={name: mode(each) for name, each in failures.items()},
        mistakes=sorted(map(mistake, diagnoses), key=lambda found: -len(found[2])),
        stuck_after=STUCK_AFTER,
    )


def _sections() -> dict[str, tuple[str, str]]:
    """Return the titles of the lesson and the section that set each of the course's exercises."""
    found = {}
    for path in sorted(notebooks_folder().glob("*.ipynb")):
        titles = {"#": "", "##": ""}
        for cell in json.loads(path.read_bytes())["cells"]:
            if cell["cell_type"] == "markdown":
                titles |= re.findall(
                    r"(?m)^(##?) (.*)", re.sub(r"(?s)```.*?```", "", "".join(cell["source"]))
                )
            for name in re.findall(r"task:(\S+)", " ".join(cell["metadata"].get("tags", []))):
                found[name] = titles["#"], titles["##"]
    return found
