"""The feedback page and the class report. The templates escape every value by default."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from coursework.classroom.marks import MarkChange, Row, number
from coursework.classroom.outputs.markdown import question_html, typed_html
from coursework.classroom.student.results import HEADINGS, PASSED
from coursework.exercises.cards import paragraph

MAX_BARS = 21
MAX_MISTAKES = 10


@dataclass(frozen=True)
class CommonMistake:
    question: str
    heading: str
    students: list[str]
    call: str  # the input that most of them fail on


def feedback_page(assignment: str, row: Row) -> str:
    return _templates().get_template("feedback.html").render(assignment=assignment, row=row)


def class_report(assignment: str, rows: Sequence[Row], moves: Sequence[MarkChange]) -> str:
    scores = [row.score for row in rows if row.is_final and row.score is not None]
    return (
        _templates()
        .get_template("report.html")
        .render(
            assignment=assignment,
            rows=rows,
            moves=moves,
            scores=scores,
            median=statistics.median(scores) if scores else None,
            mean=statistics.fmean(scores) if scores else None,
            spread=spread(scores, rows[0].points) if scores else [],
            pass_rates=_pass_rates(rows),
            mistakes=_mistakes(rows),
        )
    )


def spread(scores: Sequence[float], points: float) -> list[tuple[int, int]]:
    """The lowest mark of each band, with the number of scores in it.

    >>> spread([0, 2, 2.5, 3, 4], points=3)
    [(0, 1), (1, 0), (2, 2), (3, 2)]
    """
    width = math.ceil(points / (MAX_BARS - 1)) or 1
    counts = Counter(min(max(score, 0), points) // width for score in scores)
    return [(band * width, counts[band]) for band in range(int(points // width) + 1)]


def _pass_rates(rows: Sequence[Row]) -> list[tuple[str, int, int]]:
    """Each question, with how many have full marks on it, out of how many have a sure mark."""
    rates = []
    for name in rows[0].marks if rows else ():
        marks = [row.marks[name] for row in rows if row.is_current and not row.is_in_doubt(name)]
        full = [mark.score >= mark.points for mark in marks if mark.score is not None]
        rates.append((rows[0].title(name), sum(full), len(full)))
    return rates


def _mistakes(rows: Sequence[Row]) -> list[CommonMistake]:
    made: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        for question, result in row.results.items():
            if row.is_current and result.outcome != PASSED and result.score(1) is not None:
                made.setdefault((question, result.outcome), []).append(row)
    mistakes = []
    for (question, outcome), makers in made.items():
        ((call, _),) = Counter(row.results[question].call for row in makers).most_common(1)
        mistakes.append(
            CommonMistake(question, HEADINGS[outcome], [row.label for row in makers], call)
        )
    return sorted(mistakes, key=lambda mistake: -len(mistake.students))[:MAX_MISTAKES]


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = number
    templates.filters["paragraph"] = lambda text: Markup(paragraph(text))
    templates.filters["question"] = lambda text: Markup(question_html(text))
    templates.filters["typed"] = lambda text: Markup(typed_html(text))
    return templates
