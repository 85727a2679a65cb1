"""Try the century puzzle, and browse its solutions under each rule."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import ipywidgets

from coursework import puzzle
from coursework.expressions import Expression
from coursework.support import require_flag, require_int, require_text
from coursework.widgets.explorer import Explorer
from coursework.widgets.scene import Note, Part

PAGE = 6
MOST_DIGITS = 9  # more could keep the explorer waiting for minutes
OPERATORS = ("+-*/", "+-*", "+-", "+*")
RULES = {
    "parentheses": "Parentheses",
    "concatenate": "Join digits",
    "decimal_point": "Decimal points",
    "leading_minus": "Leading minus",
}


class CenturyExplorer(Explorer):
    """Type an attempt to see its value and its tree, or ask for the solutions."""

    title = "The century puzzle"

    def __init__(
        self,
        attempt: str = "1 + 2 + 3 + 4 + 5 + 6 + 7 + 8 + 9",
        digits: str = "123456789",
        target: int = 100,
        *,
        parentheses: bool = True,
    ) -> None:
        digits, target = require_text(digits, "digits"), require_int(target, "target")
        self.digits = self._setting(ipywidgets.Text(digits, description="Digits"))
        self.target = self._setting(ipywidgets.IntText(target, description="Target"))
        self.operators = self._setting(ipywidgets.Dropdown(options=OPERATORS, description="Use"))
        ticked = {"parentheses": require_flag(parentheses, "parentheses")}
        self.rules = {
            rule: self._setting(
                ipywidgets.Checkbox(ticked.get(rule, False), description=label, indent=False)
            )
            for rule, label in RULES.items()
        }
        typed = ipywidgets.Text(require_text(attempt, "attempt"), description="Attempt")
        self.attempt = self.watch(typed, self.stop_browsing)
        self.previous = self.button("Previous", lambda: self.turn(-1))
        self.next = self.button("Show solutions", lambda: self.turn(+1))
        self.page: int | None = None  # None while the attempt is on show
        self.forget()
        super().__init__(
            [self.digits, self.target, self.operators],
            list(self.rules.values()),
            [self.attempt],
            [self.previous, self.next],
        )

    def _setting(self, control: Any) -> Any:
        return self.watch(control, self.forget)

    def _puzzle(self) -> dict[str, Any]:
        require_text(self.digits.value.replace(" ", ""), "Digits", limit=MOST_DIGITS)
        rules = {rule: box.value for rule, box in self.rules.items()}
        rules["operators"] = self.operators.value
        return {"numbers": self.digits.value, "target": self.target.value, **rules}

    def forget(self) -> None:
        """The puzzle has changed, so its solutions must be sought again."""
        self.total: int | None = None
        self.found: list[Expression] = []
        self.unseen: Iterator[Expression] = iter(())
        self.page = None if self.page is None else 0

    def stop_browsing(self) -> None:
        self.page = None

    def turn(self, pages: int) -> None:
        self.page = 0 if self.page is None else self.page + pages

    def scene(self) -> Iterator[Part]:
        self.next.description = "Show solutions" if self.page is None else "Next"
        self.next.disabled = self.page is not None
        self.previous.disabled = not self.page
        yield from self._verdict() if self.page is None else self._solutions(self.page * PAGE)

    def _verdict(self) -> Iterator[Part]:
        verdict = puzzle.judge(self.attempt.value, **self._puzzle())
        yield Note(verdict.reason, "good" if verdict else "plain" if verdict.legal else "bad")
        if verdict.expression is not None:
            yield verdict.expression.picture()

    def _solutions(self, first: int) -> Iterator[Part]:
        if self.total is None:
            self.total = puzzle.count(**self._puzzle())
            self.unseen = puzzle.solutions(**self._puzzle())
        self.found += islice(self.unseen, max(first + PAGE - len(self.found), 0))
        self.next.disabled = first + PAGE >= self.total
        yield Note(f"Solutions under these rules: {self.total:,}.")
        shown = enumerate(self.found[first : first + PAGE], start=first + 1)
        yield {f"{rank:,}": f"{solution} = {self.target.value}" for rank, solution in shown}
