"""Which exercises have been tried and passed: a file in the course folder, and its summary.

The file is only ever added to, a line at a time, so two kernels cannot undo each other's work.
"""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from pathlib import Path

from coursework.exercises import cards
from coursework.exercises.registry import EXERCISES, find_lesson, lessons
from coursework.support import import_added_modules, ipython_shell

FILE_NAME = ".coursework-progress"
FORMAT = 1
SIGNS = {True: ("✓", cards.GREEN), False: ("✗", cards.AMBER), None: ("○", cards.GREY)}
KEY = "✓ passed, ✗ tried, ○ not attempted"


def _record_path() -> Path:
    return _course_folder() / _file_name()


def _course_folder() -> Path:
    """The folder where the kernel started, which `%cd` does not change."""
    shell = ipython_shell()
    return Path(shell.starting_dir if shell else "")


def _file_name() -> str:
    return os.environ.get("COURSEWORK_PROGRESS") or FILE_NAME


def _outcomes_in(*paths: Path) -> dict[str, bool]:
    """For each exercise tried, whether it has ever passed."""
    passed: dict[str, bool] = {}
    for path in paths:
        for name, outcome in _attempts(path):
            passed[name] = outcome or passed.get(name, False)
    return passed


def _attempts(path: Path) -> Iterator[tuple[str, bool]]:
    with suppress(OSError):
        for line in path.read_bytes().splitlines():
            with suppress(ValueError):  # a damaged line costs only itself
                match json.loads(line):
                    case {"format": version, "exercise": str(name), "passed": bool(outcome)}:
                        if version == FORMAT:
                            yield name, outcome


def record(exercise: str, passed: bool) -> bool:
    """Note an attempt if it is news. False means that the file could not be written."""
    if _outcomes_in(_record_path()).get(exercise) in (True, passed):
        return True
    line = json.dumps({"format": FORMAT, "exercise": exercise, "passed": passed})
    try:
        with _record_path().open("a", encoding="utf-8") as file:
            file.write("\n" + line)  # the break comes first, in case the last line was cut short
    except OSError:
        return False
    return True


@dataclass(frozen=True, repr=False)
class Progress(cards.Card):
    """Each lesson's exercises, as passed (True), tried (False) or not attempted (None)."""

    groups: Mapping[str, Mapping[str, bool | None]]

    @property
    def passed(self) -> tuple[str, ...]:
        """The names of the exercises passed."""
        return tuple(name for group in self.groups.values() for name in group if group[name])

    def text(self) -> str:
        lines = [f"Progress · {self._score()}"]
        for title, group in self.groups.items():
            marked = (f"{SIGNS[outcome][0]} {name}" for name, outcome in group.items())
            lines.append(f"{title}: {'  '.join(marked)}")
        return "\n".join([*lines, KEY])

    def html(self) -> str:
        rows = cards.labelled_rows(
            (title, " ".join(_chip(name, outcome) for name, outcome in group.items()))
            for title, group in self.groups.items()
        )
        key = f'<div style="opacity:0.7">{cards.paragraph(KEY)}</div>'
        return cards.card(cards.BLUE, "Progress", self._score(), rows + key)

    def _score(self) -> str:
        return f"{len(self.passed)} of {sum(map(len, self.groups.values()))} passed"


def _chip(name: str, outcome: bool | None) -> str:
    sign, colour = SIGNS[outcome]
    tint = 0.12 if outcome is None else 0.3
    style = f"display:inline-block;margin:1px;padding:0 7px;background-color:rgba({colour},{tint})"
    return f'<span style="{style};border-radius:9px">{sign} {escape(name)}</span>'


def progress(lesson: int | None = None) -> Progress:
    """Which exercises have passed in this folder, in all the lessons or in one.

    >>> progress(4)
    Progress · ... of 6 passed
    Lesson 04: ...
    """
    import_added_modules(_course_folder())
    known: dict[str, bool | None] = {each.name: None for each in EXERCISES.own.values()}
    known |= _outcomes_in(_record_path(), Path(_file_name()))  # and after a `%cd`, that folder's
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
