"""The feedback page and the class report. The templates escape every value by default."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from coursework.classroom.marks import Mark, Row, number
from coursework.classroom.outputs.copies import identical_answers
from coursework.classroom.outputs.markdown import question_html, typed_html
from coursework.classroom.student.results import PASSED, Result
from coursework.exercises.cards import paragraph

MAX_BARS = 21
MAX_MISTAKES = 10


def feedback_page(assignment: str, row: Row) -> str:
    """Return the HTML that tells the student in `row` their marks for `assignment`, and why."""
    return render("feedback.html", assignment=assignment, row=row)


def class_report(assignment: str, rows: Sequence[Row], moves: Sequence[str]) -> str:
    """Return the instructor's page on `assignment`, given all `rows` and the marks that moved."""
    scores = [row.score for row in rows if row.is_final and row.score is not None]
    current = [row for row in rows if row.is_current and row.marks]
    return render(
        "report.html",
        assignment=assignment,
        rows=rows,
        moves=moves,
        scores=scores,
        median=statistics.median(scores) if scores else None,
        mean=statistics.fmean(scores) if scores else None,
        spread=spread(scores, rows[0].points) if scores else [],
        pass_rates=[_pass_rate(name, current) for name in (rows[0].marks if rows else ())],
        mistakes=_mistakes(current),
        identical=identical_answers([row for row in current if row.work]),
    )


def spread(scores: Sequence[float], points: float) -> list[tuple[int, int]]:
    """Return the lowest mark of each band up to `points`, with the number of `scores` in it.

    >>> spread([0, 2, 2.5, 3, 4], points=3)
    [(0, 1), (1, 0), (2, 2), (3, 2)]
    """
    width = math.ceil(points / (MAX_BARS - 1)) or 1
    counts = Counter(min(max(score, 0), points) // width for score in scores)
    return [(band * width, counts[band]) for band in range(int(points // width) + 1)]


def _pass_rate(question: str, rows: Sequence[Row]) -> tuple[str, int, int]:
    """Return the title of `question`, how many `rows` have full marks, and how many a sure mark."""
    marks = [row.marks[question] for row in rows if not row.is_in_doubt(question)]
    full = [mark.score >= mark.points for mark in marks if mark.score is not None]
    title = next((row.title(question) for row in rows if row.work), question)
    return title, sum(full), len(full)


def _is_overruled(mark: Mark, result: Result) -> bool:
    """Return whether a person has given `mark` in the place of a different one for `result`."""
    return mark.by_hand and (mark.score or 0) - mark.extra_credit != result.score(mark.points)


def _mistakes(rows: Sequence[Row]) -> list[tuple[str, str, str, list[Row]]]:
    """Return the commonest failures in `rows`, but for those in doubt or overruled.

    Each is a question, a diagnosis, the input that most fail on, and the rows that have it.
    """
    made: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        for question, result in row.results.items():
            is_sure = result.score(1) is not None and not _is_overruled(row.marks[question], result)
            if is_sure and result.outcome != PASSED:
                made.setdefault((question, result.heading), []).append(row)
    commonest = sorted(made.items(), key=lambda mistake: -len(mistake[1]))[:MAX_MISTAKES]
    return [
        (question, heading, statistics.mode(row.results[question].call for row in makers), makers)
        for (question, heading), makers in commonest
    ]


def render(template: str, **values: object) -> str:
    """Return the HTML of the file `template`, filled in with `values`."""
    return _templates().get_template(template).render(values)


@cache
def _templates() -> Environment:
    """Return the Jinja environment of the pages' templates, with its filters."""
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        number=number,
        is_overruled=_is_overruled,
        paragraph=lambda text: Markup(paragraph(text)),
        question=lambda text: Markup(question_html(text)),
        typed=lambda text: Markup(typed_html(text)),
    )
    return environment
