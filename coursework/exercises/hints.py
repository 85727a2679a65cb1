"""Hints, one at a time."""

from collections import Counter
from dataclasses import dataclass

from coursework.exercises import cards
from coursework.exercises.definition import Exercise
from coursework.exercises.registry import find
from coursework.support import require_int

_given: Counter[str] = Counter()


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
