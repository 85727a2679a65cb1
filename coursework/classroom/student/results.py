"""The result of marking one answer: its outcome, its score, and what the student is told."""

from dataclasses import dataclass, field

from coursework.exercises import DIAGNOSES

PASSED = "passed"
NOT_MARKED = "not-marked"
UNFINISHED = "unfinished"  # the machine may have failed, so it is to be tried again
DEFERRED = "deferred"  # by `verify`, which has no key
UNTOUCHED = "not-attempted"
GOOD = (PASSED, DEFERRED)

# The checker's diagnoses, and the outcomes that only marking has.
HEADINGS = DIAGNOSES | {
    PASSED: "Passed",
    NOT_MARKED: "Not marked",
    UNFINISHED: "Not marked yet",
    DEFERRED: "Judged when it is handed in",
    UNTOUCHED: "Not attempted",
    "not-recursive": "Not recursive",
    "uses-library": "Leaves the work to a library",
    "never-stops": "Never stops",
    "result-dropped": "Drops a result",
    "prints-instead": "Prints instead of returning",
    "wrong-base-case": "Wrong base case",
    "wrong-step": "Wrong answer",
    "missing-undo": "Does not undo a choice",
    "shared-state": "Keeps state between calls",
    "raises": "Raises an error",
    "too-slow": "Too slow",
    "misnamed": "Has the wrong name",
    "syntax-error": "Syntax error",
    "crashes": "Crashes Python",
}


@dataclass(frozen=True)
class Result:
    """The marker's verdict on one answer, with its explanation."""

    outcome: str  # a key of HEADINGS
    message: str = ""
    call: str = ""  # the one failing input that is revealed
    gave: str = ""  # what the answer made of it
    player: str = ""  # HTML of ours, on that input
    doubt: str = ""  # why a person must look before the mark counts, as a clause
    credit: dict[str, float] = field(default_factory=dict)  # for the groups that it gets right
    in_place: bool = False  # whether `gave` is what it left in its argument
    line: str = ""  # the line of the answer that `message` speaks of

    def score(self, points: float) -> float | None:
        """Return the score out of `points`. A failure in doubt has None, which is not 0."""
        if self.outcome == PASSED:
            return points
        if self.doubt or self.outcome in (NOT_MARKED, UNFINISHED, DEFERRED):
            return None
        return sum(self.credit.values())

    @property
    def remarks(self) -> list[str]:
        """Return the sentences that explain the outcome to a student. Backticks mark code."""
        verb = "leaving" if self.in_place else "giving"
        giving = f", {verb} `{self.gave}`" if self.gave not in ("", "no result") else ""
        failure = f"It fails on `{self.call}`{giving}." if self.call else ""
        line = self.line and f"Look at the line `{self.line}`."
        groups = "; ".join(f"{name} ({points:g})" for name, points in self.credit.items())
        credit = f"It earns the points for: {groups}." if groups else ""
        return [remark for remark in (failure, line, self.message, credit) if remark]

    @property
    def heading(self) -> str:
        """Return the outcome as a short title for a student to read."""
        return HEADINGS[self.outcome]
