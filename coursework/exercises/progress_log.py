"""A student's progress: a file of checks and hints in the course folder, and its summary.

The file is only ever added to, a line at a time, so two kernels cannot undo each other's work.
It leaves the student's device only if they hand it in.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from html import escape
from pathlib import Path

from coursework.exercises import cards
from coursework.exercises.registry import EXERCISES, find_lesson, lessons
from coursework.support import InputError, import_added_modules, ipython_shell, write_file

FILE_NAME = ".coursework-progress"
FORMAT = 2  # a line of format 1 is a check with no time and no diagnosis
HAND_IN_KIND = "coursework progress"
SIGNS = {True: ("✓", cards.GREEN), False: ("✗", cards.AMBER), None: ("○", cards.GREY)}
KEY = "✓ passed, ✗ tried, ○ not attempted"


def _record_path() -> Path:
    """Return the path of the file that records the student's progress."""
    return _course_folder() / _file_name()


def _course_folder() -> Path:
    """Return the folder where the kernel started, which `%cd` does not change."""
    shell = ipython_shell()
    return Path(shell.starting_dir if shell else "")


def _file_name() -> str:
    """Return the progress file's name: that in $COURSEWORK_PROGRESS, or else the usual one."""
    return os.environ.get("COURSEWORK_PROGRESS") or FILE_NAME


@dataclass(frozen=True)
class Event:
    """One check of an exercise or, if `hint` is not 0, the showing of that hint."""

    exercise: str
    passed: bool = False
    diagnosis: str = ""
    hint: int = 0
    time: str = ""  # in ISO 8601


def read_events(entries: Iterable[object]) -> Iterator[Event]:
    """Yield the event in each of the JSON `entries` that holds one. They need not be trusted."""
    for entry in entries:
        match entry:
            case {
                "exercise": str(name),
                "passed": bool(passed),
                "diagnosis": str(diagnosis),
                "hint": int(hint),
                "time": str(time),
            }:
                yield Event(name, passed, diagnosis, hint, time)
            case {"format": 1, "exercise": str(name), "passed": bool(passed)}:
                yield Event(name, passed)


def _saved_events() -> list[Event]:
    """Return the events in the course folder's file and, after a `%cd`, in that folder's."""
    entries = []
    for path in dict.fromkeys(each.resolve() for each in (_record_path(), Path(_file_name()))):
        with suppress(OSError):
            for line in path.read_bytes().splitlines():
                with suppress(ValueError):  # a damaged line costs only itself
                    entries.append(json.loads(line))
    return list(read_events(entries))


def record(exercise: str, passed: bool = False, diagnosis: str = "", hint: int = 0) -> bool:
    """Log a check of `exercise` (whether it `passed`, and its `diagnosis`), or the number of a
    `hint`. Log nothing once the exercise has passed. Return False if the file cannot be written.
    """
    if any(event.passed and event.exercise == exercise for event in _saved_events()):
        return True
    now = datetime.now(UTC).isoformat(timespec="seconds")
    event = Event(exercise, passed, diagnosis, hint, now)
    try:
        with _record_path().open("a", encoding="utf-8") as file:
            # The break comes first, in case the last line was cut short.
            file.write("\n" + json.dumps({"format": FORMAT} | asdict(event)))
    except OSError:
        return False
    return True


@dataclass(frozen=True, repr=False)
class Progress(cards.Card):
    """Each lesson's exercises, as passed (True), tried (False) or not attempted (None)."""

    groups: Mapping[str, Mapping[str, bool | None]]

    @property
    def passed(self) -> tuple[str, ...]:
        """Return the names of the exercises passed."""
        return tuple(name for group in self.groups.values() for name in group if group[name])

    def hand_in(self, student_id: str | int) -> str:
        """Write the whole record, under `student_id`, to a file to hand in. Return what to do with
        it.
        """
        typed = str(student_id).strip()
        if not re.search(r"\w", typed):
            raise InputError('Give your student id, as in progress().hand_in("s1234567").')
        events = [asdict(event) for event in _saved_events()]
        name = f"progress-{re.sub('[^A-Za-z0-9]+', '-', typed)[:60]}.json"
        content = {"kind": HAND_IN_KIND, "format": FORMAT, "student_id": typed, "events": events}
        write_file(_course_folder() / name, json.dumps(content, indent=1))
        return f"Saved {name} beside your lessons. Download it, and hand it in."

    def text(self) -> str:
        """Return the score, and each lesson's exercises with their signs, as plain text."""
        lines = [f"Progress · {self._score()}"]
        for title, group in self.groups.items():
            marked = (f"{SIGNS[outcome][0]} {name}" for name, outcome in group.items())
            lines.append(f"{title}: {'  '.join(marked)}")
        return "\n".join([*lines, KEY])

    def html(self) -> str:
        """Return the score, and each lesson's exercises with their signs, as a card of HTML."""
        rows = cards.labelled_rows(
            (title, " ".join(_chip(name, outcome) for name, outcome in group.items()))
            for title, group in self.groups.items()
        )
        key = f'<div style="opacity:0.7">{cards.paragraph(KEY)}</div>'
        return cards.card(cards.BLUE, "Progress", self._score(), rows + key)

    def _score(self) -> str:
        """Return text like "3 of 8 passed"."""
        return f"{len(self.passed)} of {sum(map(len, self.groups.values()))} passed"


def _chip(name: str, outcome: bool | None) -> str:
    """Return an HTML badge for the exercise `name`, whose `outcome` is passed, failed or None for
    untried.
    """
    sign, colour = SIGNS[outcome]
    tint = 0.12 if outcome is None else 0.3
    style = f"display:inline-block;margin:1px;padding:0 7px;background-color:rgba({colour},{tint})"
    return f'<span style="{style};border-radius:9px">{sign} {escape(name)}</span>'


def progress(lesson: int | None = None) -> Progress:
    """Return which exercises have passed in this folder, in all the lessons or in one `lesson`.

    >>> progress(4)
    Progress · ... passed
    Lesson 04: ...
    """
    import_added_modules(_course_folder())
    known: dict[str, bool | None] = {each.name: None for each in EXERCISES.own.values()}
    for event in _saved_events():
        if not event.hint:
            known[event.exercise] = event.passed or bool(known.get(event.exercise))
    wanted = lessons()
    if lesson is not None:
        number = find_lesson(lesson).number
        wanted = {number: wanted[number]}
    groups = {
        f"Lesson {number:02}": {exercise.name: known.pop(exercise.name, None) for exercise in group}
        for number, group in wanted.items()
    }
    if known and lesson is None:
        groups["Others"] = dict(sorted(known.items()))
    return Progress(groups)
