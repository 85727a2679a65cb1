"""A student's progress through the exercises."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape

from coursework.exercises import cards
from coursework.exercises.catalogue import lesson_exercises, lessons
from coursework.exercises.record import outcomes

SIGNS = {True: ("✓", cards.GREEN), False: ("✗", cards.AMBER), None: ("○", cards.GREY)}
KEY = "✓ passed, ✗ tried, ○ not attempted"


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
    known = outcomes()
    wanted = lessons() if lesson is None else {lesson: lesson_exercises(lesson)}
    groups = {
        f"Lesson {number:02}": {exercise.name: known.pop(exercise.name, None) for exercise in group}
        for number, group in wanted.items()
    }
    if known and lesson is None:
        groups["Others"] = dict(sorted(known.items()))
    return Progress(groups)
