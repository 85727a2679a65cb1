"""Try the century puzzle, and browse its solutions under each rule."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from math import ceil
from typing import Any

import ipywidgets

from coursework import puzzle
from coursework.expressions import Expression
from coursework.expressions.arithmetic import Number, require_exact
from coursework.puzzle.api import counted_solutions
from coursework.puzzle.rules import read_numbers, read_rules
from coursework.support import require_flag, require_text
from coursework.widgets.base import Explorer, Note, Part
from coursework.widgets.controls import read_number, read_whole_number

PAGE = 6
MAX_NUMBERS = 9  # more could keep the explorer waiting for minutes
MAX_PAGES = 25_000  # a jump has to list every solution before its page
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
        target: Number = 100,
        *,
        parentheses: bool = True,
    ) -> None:
        digits, goal = require_text(digits, "digits"), str(require_exact(target, "target"))
        self.digits = self.watch(ipywidgets.Text(digits, description="Digits"), self.forget)
        self.target = self.watch(ipywidgets.Text(goal, description="Target"), self.forget)
        operators = ipywidgets.Dropdown(options=OPERATORS, description="Use")
        self.operators = self.watch(operators, self.forget)
        ticked = {"parentheses": require_flag(parentheses, "parentheses")}
        self.rules = {rule: self._tick_box(rule, ticked.get(rule, False)) for rule in RULES}
        typed = ipywidgets.Text(require_text(attempt, "attempt"), description="Attempt")
        self.attempt = self.watch(typed, self.stop_browsing)
        self.judge = self.button("Show attempt", self.stop_browsing)
        self.browse = self.button("Show solutions", self.start_browsing)
        self.previous = self.button("Previous", partial(self.turn, -1))
        self.next = self.button("Next", partial(self.turn, +1))
        page_box = ipywidgets.Text(description="Page", continuous_update=False)
        self.page_box = self.number_box(page_box.add_class("cw-number"), self.jump)
        self.browsing = False
        self.forget()
        super().__init__(
            [self.digits, self.target, self.operators],
            list(self.rules.values()),
            [self.attempt],
            [self.judge, self.browse, self.previous, self.page_box, self.next],
        )

    def _tick_box(self, rule: str, ticked: bool) -> Any:
        """Return a tick box that turns the puzzle option `rule` on and off, starting as
        `ticked`."""
        box = ipywidgets.Checkbox(ticked, description=RULES[rule], indent=False)
        return self.watch(box, partial(self.change_rule, rule))

    def _puzzle(self) -> dict[str, Any]:
        """Return the numbers, target, operators and options in the controls, as keyword
        arguments."""
        return {
            "numbers": read_numbers(self.digits.value, "Digits", MAX_NUMBERS),
            "target": read_number(self.target.value, "Target"),
            "operators": self.operators.value,
            **{rule: box.value for rule, box in self.rules.items()},
        }

    def change_rule(self, rule: str) -> Note | None:
        """Start again after `rule` is ticked or unticked. Decimal points need joined digits."""
        self.forget()
        join, point = self.rules["concatenate"], self.rules["decimal_point"]
        if join.value or not point.value:
            return None
        join.value = point.value = self.rules[rule].value
        state = "on" if join.value else "off"
        return Note(f"Decimal points needs Join digits, as in 1.2, so both are now {state}.")

    def forget(self) -> None:
        """Discard the solutions found so far, since the puzzle has changed."""
        self.total: int | None = None
        self.found: list[Expression] = []
        self.unseen: Iterator[Expression] = iter(())
        self.page = 1

    @property
    def last_page(self) -> int:
        """Return the number of the last page of solutions, which is at least 1."""
        return min(ceil((self.total or 1) / PAGE), MAX_PAGES)

    def start_browsing(self) -> None:
        """Switch from showing the typed attempt to showing the solutions."""
        self.browsing = True

    def stop_browsing(self) -> None:
        """Switch from showing the solutions to showing the typed attempt."""
        self.browsing = False

    def turn(self, pages: int) -> None:
        """Move `pages` pages on through the solutions, or back if negative, stopping at either
        end."""
        # The second half of a double click arrives before its button can be disabled.
        self.page = min(max(self.page + pages, 1), self.last_page)

    def jump(self) -> None:
        """Go to the page of solutions whose number is typed in the Page box."""
        self.page = read_whole_number(self.page_box.value, "Page", 1, self.last_page)

    def scene(self) -> Iterator[Part]:
        """Yield a page of solutions or the verdict on the attempt, and update the buttons."""
        try:
            yield from self._solutions() if self.browsing else self._verdict()
        finally:
            self._show_controls()

    def _show_controls(self) -> None:
        """Enable only the buttons that apply now, and show the page number."""
        has_pages = self.browsing and bool(self.total)
        self.judge.disabled, self.browse.disabled = not self.browsing, self.browsing
        self.previous.disabled = not has_pages or self.page == 1
        self.next.disabled = not has_pages or self.page == self.last_page
        self.page_box.disabled = not has_pages
        self.page_box.value = f"{self.page:,}" if has_pages else ""

    def _verdict(self) -> Iterator[Part]:
        """Yield the verdict on the typed attempt, and its tree if it could be parsed."""
        verdict = puzzle.judge(self.attempt.value, **self._puzzle())
        yield Note(verdict.reason, "good" if verdict else "plain" if verdict.legal else "bad")
        if verdict.expression is not None:
            yield verdict.expression.picture()

    def _solutions(self) -> Iterator[Part]:
        """Yield the number of solutions and the current page of them, searching if need be."""
        question = self._puzzle()
        target = question.pop("target")
        rules = read_rules(**question, prune=True)
        if self.total is None:
            self.total, self.unseen = counted_solutions(rules, target.as_integer_ratio())
        first = (self.page - 1) * PAGE
        self.found += islice(self.unseen, max(first + PAGE - len(self.found), 0))
        place = f" Page {self.page:,} of {self.last_page:,}." if self.total else ""
        yield Note(f"Solutions under these rules: {self.total:,}.{place}")
        if self.total > MAX_PAGES * PAGE:
            yield Note(f"The pages hold only the first {MAX_PAGES * PAGE:,}.")
        shown = enumerate(self.found[first : first + PAGE], start=first + 1)
        yield {f"{rank:,}": f"{solution} = {target}" for rank, solution in shown}
