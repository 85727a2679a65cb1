"""Parsons problems: the student builds a function from shuffled lines, and `check` judges it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING

from coursework.exercises.checker import check, hint
from coursework.exercises.definition import QuietError, WriteFunction, run_cell
from coursework.exercises.registry import find
from coursework.exercises.report import Report
from coursework.support import InputError, require_text

if TYPE_CHECKING:
    from coursework.widgets.line_board import Arrangement, LineBoard

_arrangements: dict[tuple[str, ...], "Arrangement"] = defaultdict(list)  # outlast a cell's rerun


@dataclass(frozen=True, kw_only=True, repr=False)
class OrderLines(WriteFunction):
    """Build the body of the function in `starter` from `lines`, leaving out the `distractors`.

    Each is one text or a list of lines. Their order and indentation do not matter.
    """

    lines: str | Sequence[str]
    distractors: str | Sequence[str] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        self._settle("lines", _stripped(self.lines))
        self._settle("distractors", _stripped(self.distractors))
        if len(self.lines) < 2 or not self.starter.endswith("..."):
            raise InputError(f"{self.name!r} needs two lines, and a starter that ends in `...`.")

    @property
    def header(self) -> str:
        """Return the code that is given: the starter, without its `...`."""
        return self.starter.removesuffix("...").rstrip()

    @property
    def shuffled(self) -> tuple[str, ...]:
        """Return the lines and the distractors, in an order that depends only on the exercise's
        name.
        """
        lines = sorted([*self.lines, *self.distractors])
        return tuple(Random(self.name).sample(lines, len(lines)))


def order_lines(exercise: str | OrderLines) -> "LineBoard":
    """Return a board on which to arrange the lines of `exercise`, and to check the result."""
    from coursework.widgets.line_board import LineBoard  # ipywidgets is slow to import

    found = find(exercise)
    if not isinstance(found, OrderLines):
        raise QuietError(f"{found.name!r} has no lines to order. Write it, and then use check.")
    return LineBoard(
        title=f"Put {len(found.lines)} of these {len(found.shuffled)} lines in order",
        header=found.header,
        lines=found.shuffled,
        judge=lambda source: check_source(found, source).html(),
        hint=lambda: hint(found).html(),
        arrangement=_arrangements[found.shuffled],
    )


def check_source(exercise: OrderLines, source: str) -> Report:
    """Return the report on `source`, which is the header of `exercise` and some of its lines."""
    if source == exercise.header:
        return Report(exercise.name, "not-attempted", "Put some lines in the function first.")
    try:
        namespace = run_cell(source)
    except SyntaxError as error:
        problem = f"Python cannot read this function: {error.msg}."
        rule = "Indent the lines that belong to an `if`, `else` or loop one step more than it."
        line = ("Line", source.split("\n")[(error.lineno or 1) - 1].strip())
        return Report(exercise.name, "raises", f"{problem} {rule}", details=(line,))
    return check(exercise, namespace[exercise.answer_name])


def _stripped(lines: str | Sequence[str]) -> tuple[str, ...]:
    """Return each of `lines`, a text or a list, without its indentation. Blank lines are
    dropped."""
    listed = lines.splitlines() if isinstance(lines, str) else lines
    return tuple(filter(None, (require_text(line, "A line").strip() for line in listed)))
