"""What became of one question."""

from dataclasses import dataclass

PASSED = "passed"
NOT_MARKED = "not-marked"

# The checker's diagnoses, and the outcomes that only marking has.
HEADINGS = {
    PASSED: "Passed",
    NOT_MARKED: "Not marked",
    "not-attempted": "Not attempted",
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
    "syntax-error": "Syntax error",
    "crashes": "Crashes Python",
}


@dataclass(frozen=True)
class Result:
    outcome: str  # a key of HEADINGS
    message: str = ""
    call: str = ""  # the one failing input that is revealed
    gave: str = ""  # what the answer made of it
    player: str = ""  # HTML of ours, on that input

    def score(self, points: float) -> float | None:
        if self.outcome == NOT_MARKED:
            return None
        return points if self.outcome == PASSED else 0

    @property
    def remarks(self) -> list[str]:
        """The failing input, if there is one, and then the diagnosis. Backticks mark code."""
        giving = f", giving `{self.gave}`" if self.gave not in ("", "no result") else ""
        failure = f"It fails on `{self.call}`{giving}." if self.call else ""
        return [remark for remark in (failure, self.message) if remark]

    @property
    def heading(self) -> str:
        return HEADINGS[self.outcome]
