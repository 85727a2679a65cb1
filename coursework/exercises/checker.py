"""Checking an answer in the student's own kernel, and hints, one at a time."""

from collections import Counter
from dataclasses import dataclass, replace
from textwrap import indent
from typing import Any, NamedTuple

from coursework.exercises import cards
from coursework.exercises.definition import Exercise, Request, WriteFunction
from coursework.exercises.judgement import judge
from coursework.exercises.judgement.blame import first_failure
from coursework.exercises.judgement.method import ruled_out
from coursework.exercises.judgement.pitfalls import EarlyEnd
from coursework.exercises.observer import observe, replay
from coursework.exercises.observer.notes import FunctionNotes
from coursework.exercises.observer.state import Dependencies
from coursework.exercises.progress_log import record
from coursework.exercises.registry import find
from coursework.exercises.repair import report_with_repair
from coursework.exercises.report import Report, quote_line
from coursework.player import Player
from coursework.support import counted, require_int

CALLS_ASKED_ABOUT = range(4, 9)
REPAIR_HINT = "Here is one way to fix the line that the last check pointed at."


class _Offer(NamedTuple):
    """A repair for the last hint, which holds while the student's functions stay the same."""

    change: tuple[str, str]
    definitions: list[tuple[dict[str, Any], str, object]]  # a namespace, a name and its value

    def is_current(self) -> bool:
        """Return whether the student's definitions are still those that the repair was found
        for."""
        return all(namespace.get(name) is value for namespace, name, value in self.definitions)


_given: Counter[str] = Counter()  # how many hints have been shown, for each exercise
_offers: dict[str, _Offer] = {}  # from each exercise's latest check


def check(exercise: str | Exercise, answer: Any) -> Report:
    """Try `answer`, a function, a grammar or a prediction, and say what is wrong, if anything.

    >>> check("palindrome", lambda text: text == text[::-1]).diagnosis
    'not-recursive'
    """
    found = find(exercise)
    if isinstance(found, WriteFunction) and callable(answer):
        report = _check_function(found, answer)
    else:
        report = judge(found, request := found.request(), observe(request, answer))
    _offers.pop(found.name, None)
    if report.change:
        _offers[found.name] = _Offer(report.change, _definitions(answer))
    if report.diagnosis == "not-attempted":
        return report
    if not record(found.name, report.passed, report.diagnosis or "") and report.passed:
        note = "The pass could not be saved in this folder, so `progress()` will not show it."
        report = replace(report, message=f"{report.message} {note}")
    return report


def _check_function(exercise: WriteFunction, answer: Any) -> Report:
    """Judge `answer` as marking would, and then add the faulty line, a repair and the player."""
    request = exercise.request()
    notes = observe(request, answer, EarlyEnd(exercise, request))
    report = judge(exercise, request, notes)
    if (broken := ruled_out(exercise, notes)) and (
        use := Dependencies(answer).first_use(broken[0])
    ):
        code, line = use
        return replace(
            report, quote=(*(quote_line(code.co_filename, line, code.co_firstlineno) or ()),)
        )
    if report.replay and (failure := first_failure(exercise, request, notes)[0]):
        repaired = report_with_repair(failure, answer)
        return replace(repaired, right=report.right, keeps_rules=report.keeps_rules)
    if report.passed and not exercise.graded and not report.doubt:
        return replace(report, exhibit=_questions_about(answer, request, notes))
    return report


def _questions_about(answer: Any, request: Request, notes: FunctionNotes) -> str:
    """Return a folded player that asks the student to predict a short run of `answer`, or "".

    The run is chosen from the inputs of `request`, by the numbers of calls in `notes`.
    """
    runs = zip(request["inputs"], notes["runs"], strict=False)
    short = [arguments for arguments, run in runs if len(run["calls"]) in CALLS_ASKED_ABOUT]
    if not short:
        return ""
    arguments = max(short, key=lambda each: len(set(repr(each))))  # the fewest repeated values
    player = Player(replay(answer, [arguments], request["max_steps"]), ask=3)
    summary = f"Can you predict your own code? {counted(len(player.questions), 'question')}"
    folded = f'<details><summary style="cursor:pointer">{summary}</summary>{player.html}</details>'
    return folded if player.questions else ""


def _definitions(answer: object) -> list[tuple[dict[str, Any], str, object]]:
    """Return the global variables that hold `answer`, or a function or class that it uses."""
    dependencies = Dependencies(answer)
    spaces = (function.__globals__ for function in dependencies.functions)
    own = [(space, name) for space in spaces for name, value in space.items() if value is answer]
    used = [(space, name) for space, name in dependencies.variables if isinstance(space, dict)]
    named = [(space, name) for space, name in own + used if name.strip("_")]
    return [(space, name, space[name]) for space, name in named if callable(space.get(name))]


@dataclass(frozen=True, repr=False)
class Hints(cards.Card):
    """The hints given so far, out of `total`."""

    exercise: str
    given: tuple[str, ...]
    total: int
    change: tuple[str, str] | None = None  # what the last of them shows, before and after

    def text(self) -> str:
        """Return the numbered hints, and any repair, as plain text."""
        lines = [f"{number}. {hint}" for number, hint in enumerate(self.given, 1)]
        for label, code in self._versions():
            lines += [f"   {label}:", indent(code, " " * 5)]
        return "\n".join([f"{self._heading()} · {self.exercise}", *lines, self._ending()])

    def html(self) -> str:
        """Return the numbered hints, and any repair, as a card of HTML."""
        lines = [f"{number}. {hint}" for number, hint in enumerate(self.given, 1)]
        ending = f'<div style="opacity:0.7">{cards.paragraph(self._ending())}</div>'
        versions = [self._version_html(label, code) for label, code in self._versions()]
        body = "".join([*map(cards.paragraph, lines), *versions, ending])
        return cards.card(cards.BLUE, self._heading(), self.exercise, body)

    def _version_html(self, label: str, code: str) -> str:
        """Return `code` as an HTML listing under `label`, with the lines that the repair changes
        marked.
        """
        before, after = (set(each.split("\n")) for each in self.change or ("", ""))
        lines = code.split("\n")
        changed = {at for at, line in enumerate(lines) if line in before ^ after}
        caption = f'<div style="margin-top:4px;opacity:0.7">{label}</div>'
        return caption + cards.listing(lines, changed, cards.BLUE)

    def _versions(self) -> list[tuple[str, str]]:
        """Return (label, code) for the student's code and for its repair, or [] if there is no
        repair.
        """
        return list(zip(("Yours", "Could be"), self.change or (), strict=False))

    def _heading(self) -> str:
        """Return a heading like "Hint 2 of 3", or "No hints"."""
        return f"Hint {len(self.given)} of {self.total}" if self.total else "No hints"

    def _ending(self) -> str:
        """Return the closing sentence, which says whether there are more hints."""
        if len(self.given) < self.total:
            return "Try that first. Ask again for the next hint."
        return "That is the last hint." if self.total else "This exercise has none."


def hint(exercise: str | Exercise, number: int | None = None) -> Hints:
    """Show one more hint for `exercise` than last time, or the hints up to `number`.

    If the latest check found a repair, and the code is still the same, that is the last hint.

    >>> hint("reverse", 1)
    Hint 1 of 2 · reverse
    1. What is the shortest ...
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
