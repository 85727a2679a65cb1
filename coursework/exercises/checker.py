"""Checking an answer in the student's own kernel, and hints, one at a time."""

from collections import Counter
from dataclasses import dataclass, replace
from textwrap import indent
from typing import Any, NamedTuple

from coursework.exercises import cards
from coursework.exercises.definition import Exercise, WriteFunction
from coursework.exercises.judgement import judge
from coursework.exercises.judgement.blame import Failure, first_failure
from coursework.exercises.judgement.stops import ruled_out_name
from coursework.exercises.observer import observe, replay
from coursework.exercises.observer.state import Dependencies
from coursework.exercises.progress_log import record
from coursework.exercises.registry import find
from coursework.exercises.repair import with_line
from coursework.exercises.repair.evidence import quote_of_use
from coursework.exercises.report import Report
from coursework.player import Player
from coursework.support import require_int

REPAIR_HINT = "Here is one way to mend the line that the last check pointed at."


class _Offer(NamedTuple):
    """A repair, which holds while the student's functions are the ones that were checked."""

    change: tuple[str, str]
    definitions: list[tuple[dict[str, Any], str, object]]  # a namespace, a name and its value

    def is_current(self) -> bool:
        return all(home.get(name) is value for home, name, value in self.definitions)


_given: Counter[str] = Counter()
_offers: dict[str, _Offer] = {}  # from each exercise's latest check


def check(exercise: str | Exercise, answer: Any) -> Report:
    """Try a function, a grammar or a prediction, and say what is wrong with it, if anything.

    >>> check("palindrome", lambda text: text == text[::-1]).diagnosis
    'not-recursive'
    """
    found = find(exercise)
    request = found.request()
    observation = observe(request, answer)
    report = judge(found, request, observation)
    if isinstance(found, WriteFunction) and report.replay is not None:
        report = _illustrated(report, first_failure(found, found.cases(), observation), answer)
    if isinstance(found, WriteFunction) and report.diagnosis in ("forbidden", "uses-library"):
        name = ruled_out_name(found, observation)
        report = replace(report, quote=quote_of_use(answer, name) if name else None)
    _offers.pop(found.name, None)
    if report.change:
        _offers[found.name] = _Offer(report.change, _definitions(answer))
    if report.diagnosis == "not-attempted":
        return report
    if not record(found.name, report.passed, report.diagnosis or "") and report.passed:
        note = "The pass could not be saved in this folder, so `progress()` will not show it."
        report = replace(report, message=f"{report.message} {note}")
    return report


def _definitions(answer: object) -> list[tuple[dict[str, Any], str, object]]:
    """The global names of the answer, and of the functions and classes that it uses."""
    dependencies = Dependencies(answer)
    homes = (function.__globals__ for function in dependencies.functions)
    own = [(home, name) for home in homes for name, value in home.items() if value is answer]
    used = [(home, name) for home, name in dependencies.places if isinstance(home, dict)]
    named = [(home, name) for home, name in own + used if name.strip("_")]
    return [(home, name, home[name]) for home, name in named if callable(home.get(name))]


def _illustrated(report: Report, failure: Failure | None, answer: Any) -> Report:
    """The report with the faulty line, and the player opened where that first does harm."""
    report, harm = with_line(report, failure, answer) if failure else (report, None)
    frames = replay(answer, **report.replay or {})
    if harm is not None:
        harm.open(frames)
    return replace(report, exhibit=report.exhibit + Player(frames).html)


@dataclass(frozen=True, repr=False)
class Hints(cards.Card):
    """The hints given so far, out of `total`."""

    exercise: str
    given: tuple[str, ...]
    total: int
    change: tuple[str, str] | None = None  # what the last of them shows, before and after

    def text(self) -> str:
        lines = [f"{number}. {hint}" for number, hint in enumerate(self.given, 1)]
        for label, code in self._versions():
            lines += [f"   {label}:", indent(code, " " * 5)]
        return "\n".join([f"{self._heading()} · {self.exercise}", *lines, self._ending()])

    def html(self) -> str:
        lines = [f"{number}. {hint}" for number, hint in enumerate(self.given, 1)]
        ending = f'<div style="opacity:0.7">{cards.paragraph(self._ending())}</div>'
        versions = [self._version_html(label, code) for label, code in self._versions()]
        body = "".join([*map(cards.paragraph, lines), *versions, ending])
        return cards.card(cards.BLUE, self._heading(), self.exercise, body)

    def _version_html(self, label: str, code: str) -> str:
        before, after = (set(each.split("\n")) for each in self.change or ("", ""))
        lines = code.split("\n")
        changed = {at for at, line in enumerate(lines) if line in before ^ after}
        caption = f'<div style="margin-top:4px;opacity:0.7">{label}</div>'
        return caption + cards.listing(lines, changed, cards.BLUE)

    def _versions(self) -> list[tuple[str, str]]:
        return list(zip(("Yours", "Could be"), self.change or (), strict=False))

    def _heading(self) -> str:
        return f"Hint {len(self.given)} of {self.total}" if self.total else "No hints"

    def _ending(self) -> str:
        if len(self.given) < self.total:
            return "Try that first. Ask again for the next hint."
        return "That is the last hint." if self.total else "This exercise has none."


def hint(exercise: str | Exercise, number: int | None = None) -> Hints:
    """One more hint than last time, or the hints up to `number`.

    If the latest check found a repair, and the code is still the same, that is the last hint.

    >>> hint("reverse", 1)
    Hint 1 of 2 · reverse
    1. What is the shortest string there is, and what is its reverse?
    Try that first. Ask again for the next hint.
    """
    found = find(exercise)
    if number is None:
        number = _given[found.name] + 1
    _given[found.name] = require_int(number, "number", minimum=1)
    offer = _offers.get(found.name)
    change = offer.change if offer and offer.is_current() and not found.graded else None
    hints = (*found.hints, REPAIR_HINT) if change else tuple(found.hints)
    if hints:
        record(found.name, hint=min(number, len(hints)))
    return Hints(found.name, hints[:number], len(hints), change if number >= len(hints) else None)
