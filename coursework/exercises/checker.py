"""Checking an answer in the student's own kernel, and hints, one at a time."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from coursework.exercises import cards
from coursework.exercises.definition import Exercise
from coursework.exercises.judgement import judge
from coursework.exercises.observer import observe, replay
from coursework.exercises.progress_log import record
from coursework.exercises.registry import find
from coursework.exercises.report import Report
from coursework.player import Player
from coursework.support import require_int

_given: Counter[str] = Counter()


def check(exercise: str | Exercise, answer: Any) -> Report:
    """Try a function, a grammar or a prediction, and say what is wrong with it, if anything.

    >>> check("palindrome", lambda text: text == text[::-1]).diagnosis
    'not-recursive'
    """
    found = find(exercise)
    request = found.request()
    report = judge(found, request, observe(request, answer))
    if report.diagnosis == "not-attempted":
        return report
    if report.replay is not None:
        report = replace(report, exhibit=Player(replay(answer, **report.replay)).html)
    if not record(found.name, report.passed) and report.passed:
        note = "The pass could not be saved in this folder, so `progress()` will not show it."
        report = replace(report, message=f"{report.message} {note}")
    return report


@dataclass(frozen=True, repr=False)
class Hints(cards.Card):
    """The hints given so far, out of `total`."""

    exercise: str
    given: tuple[str, ...]
    total: int

    def text(self) -> str:
        lines = [f"{number}. {hint}" for number, hint in enumerate(self.given, 1)]
        return "\n".join([f"{self._heading()} · {self.exercise}", *lines, self._ending()])

    def html(self) -> str:
        lines = [f"{number}. {hint}" for number, hint in enumerate(self.given, 1)]
        ending = f'<div style="opacity:0.7">{cards.paragraph(self._ending())}</div>'
        body = "".join(map(cards.paragraph, lines)) + ending
        return cards.card(cards.BLUE, self._heading(), self.exercise, body)

    def _heading(self) -> str:
        return f"Hint {len(self.given)} of {self.total}" if self.total else "No hints"

    def _ending(self) -> str:
        if len(self.given) < self.total:
            return "Try that first. Ask again for the next hint."
        return "That is the last hint." if self.total else "This exercise has none."


def hint(exercise: str | Exercise, number: int | None = None) -> Hints:
    """One more hint than last time, or the hints up to `number`.

    >>> hint("reverse", 1)
    Hint 1 of 2 · reverse
    1. What is the shortest string there is, and what is its reverse?
    Try that first. Ask again for the next hint.
    """
    found = find(exercise)
    if number is None:
        number = _given[found.name] + 1
    _given[found.name] = require_int(number, "number", minimum=1)
    return Hints(found.name, tuple(found.hints[:number]), len(found.hints))
