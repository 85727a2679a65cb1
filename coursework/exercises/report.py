"""The verdict on one answer."""

import linecache
from dataclasses import dataclass
from textwrap import dedent
from typing import Any

from coursework.exercises import cards
from coursework.exercises.definition import Exercise
from coursework.player import Player

LINES_ABOVE = 2  # a quoted line, to tell it from others like it
DIAGNOSES = {
    "not-attempted": "Not attempted yet",
    "not-recursive": "It does not use recursion",
    "uses-library": "The library is doing the work",
    "forbidden": "It uses something that the task rules out",
    "never-stops": "It never stops",
    "result-dropped": "A result gets lost",
    "prints-instead": "It prints instead of returning",
    "wrong-base-case": "Check the base case",
    "wrong-step": "Not right yet",
    "wrong-strategy": "A common mistake",
    "missing-undo": "A choice is never undone",
    "shared-state": "Something is shared that should not be",
    "raises": "It runs into an error",
    "too-slow": "It does too much work",
}


def quote_line(filename: str, number: int, first: int) -> list[str] | None:
    """Return line `number` of a file or cell, after a few of those from line `first` on."""
    lines = [line.rstrip() for line in linecache.getlines(filename)[:number]]
    if len(lines) < number:
        return None
    above = [line for line in lines[first - 1 : -1] if line][-LINES_ABOVE:]
    return dedent("\n".join([*above, lines[-1]])).split("\n")


@dataclass(frozen=True, repr=False)
class Report(cards.Card):
    """Whether an answer passed and, if not, why. It names at most one failing input."""

    exercise: str
    diagnosis: str | None
    message: str  # backticks mark code
    failing_input: tuple[Any, ...] | None = None
    details: tuple[tuple[str, str], ...] = ()  # labelled values: the call, expected, actual
    focus: int | None = None  # the call in which the player opens, counting from 0 in call order
    remark: str = ""  # follows the message, and may give part of the right answer away
    exhibit: str = ""  # HTML to go below the card: the player, or a parse tree
    replay: dict[str, Any] | None = None  # the arguments for `observer.replay`, as JSON
    player: Player | None = None  # of the failing run; `exhibit` includes it
    quote: tuple[str, ...] = ()  # the student's line, last of a few that show where it is
    change: tuple[str, str] | None = None  # code before and after a repair; the card omits it
    doubt: str = ""  # on a pass: what a person should look at, since the run cannot decide it
    right: tuple[int, ...] = ()  # the positions, in the request, of the inputs run and found right
    keeps_rules: bool = True  # false if it uses what is ruled out, or had to recurse and never did

    @property
    def statement(self) -> str | None:
        """Return the student's line that the card points at."""
        return self.quote[-1].strip() if self.quote else None

    @property
    def repair(self) -> str | None:
        """Return the faulty code as it could be. Only `hint` shows it."""
        return self.change[1] if self.change else None

    @property
    def passed(self) -> bool:
        """Return whether the answer passed the check."""
        return self.diagnosis is None

    def __bool__(self) -> bool:
        return self.passed

    @property
    def heading(self) -> str:
        """Return the verdict in a few words."""
        return "Passed" if self.diagnosis is None else DIAGNOSES[self.diagnosis]

    def text(self) -> str:
        """Return the verdict, its explanation and its details as plain text."""
        lines = [f"{self._sign()[0]} {self.heading} · {self.exercise}", self._explanation()]
        quoted = [("Line", self.statement)] if self.statement else []
        for label, value in (*quoted, *self.details):
            lines.append(f"  {label + ':':<12}" + value.replace("\n", "\n" + " " * 14))
        return "\n".join(lines)

    def html(self) -> str:
        """Return the verdict as a card of HTML, followed by any player or picture."""
        sign, colour = self._sign()
        rows = cards.labelled_rows((label, cards.code(value)) for label, value in self.details)
        quote = cards.listing(self.quote, {len(self.quote) - 1}, colour) if self.quote else ""
        body = quote + cards.paragraph(self._explanation()) + rows
        return cards.card(colour, f"{sign} {self.heading}", self.exercise, body) + self.exhibit

    def _explanation(self) -> str:
        """Return the message, followed by the remark if there is one."""
        return f"{self.message} {self.remark}".rstrip()

    def _sign(self) -> tuple[str, str]:
        """Return the symbol and the colour for the verdict: passed, failed or not attempted."""
        if self.diagnosis == "not-attempted":
            return "○", cards.GREY
        return ("✓", cards.GREEN) if self.passed else ("✗", cards.AMBER)


def not_attempted(exercise: Exercise, todo: str) -> Report:
    """Return a report that asks for an answer to `exercise`. `todo` is a verb, such as "Write"."""
    message = f"{todo} `{exercise.answer_name}`, run its cell, and then check again."
    return Report(exercise.name, "not-attempted", message)
