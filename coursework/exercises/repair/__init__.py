"""Finding the faulty line by experiment: the smallest edit that makes a wrong answer right.

This is the one part of a check that has both the oracle and the student's code, so it runs in the
student's kernel and never in marking.
"""

from contextlib import suppress
from dataclasses import replace

from coursework.exercises.judgement.blame import Failure
from coursework.exercises.judgement.diagnoses import symptom, wrong_step
from coursework.exercises.observer.state import Dependencies, Snapshot
from coursework.exercises.repair.causes import cause_of
from coursework.exercises.repair.evidence import Evidence
from coursework.exercises.repair.harm import Harm, first_harm
from coursework.exercises.repair.program import Program, UneditableError
from coursework.exercises.repair.search import Repair, Search
from coursework.exercises.report import Quote, Report
from coursework.exercises.values import encode
from coursework.support import collector_paused

LEFTOVERS = ("default", "reset", "memo-key")  # cures for what one input leaves for the next
EARLIER = "The cause may be on this line, or in the values that reach it."
RETURNS = "That call returns from this line."
SUSPECT = (
    "A small change to this line puts this input right, but it does not mend the whole answer, "
    "so think again about what the line has to do."
)


def with_line(report: Report, failure: Failure, answer: object) -> tuple[Report, Harm | None]:
    """The report, with the faulty line and its cause if an experiment or the run shows them."""
    if report.diagnosis in ("uses-library", "wrong-strategy"):
        return report, None
    with collector_paused(), Snapshot(Dependencies(answer)):
        if (search := _search_for(failure, answer)) is None:
            return _unrepaired(report, failure, answer), None
        repair = search.speed_up() if report.diagnosis == "too-slow" else search.repair()
    program = search.program
    if repair and repair.is_whole and repair.edits[0].kind in LEFTOVERS:
        return _repaired(report, failure, program, repair, None), None
    if search.failing != failure.position:
        return report, None
    if repair and (repair.is_whole or report.diagnosis != "not-recursive"):
        # The recorder has none of a trial's guards, so it gets no edit that one had to stop.
        is_safe = search.shown(repair.edits[0]).kind in ("right", "wrong", "error")
        arguments = encode(list(failure.arguments))
        harm = first_harm(program, repair.edits[0], arguments) if is_safe else None
        return _repaired(report, failure, program, repair, harm), harm
    if report.diagnosis == "missing-undo":  # it has now been tried, and no undo cures this input
        code, message = wrong_step(failure)
        report = replace(report, diagnosis=code, message=message, remark=failure.remark)
    suspect = program.quote(search.suspect.node) if search.suspect else None
    return _unrepaired(report, failure, answer, suspect), None


def _unrepaired(
    report: Report, failure: Failure, answer: object, suspect: Quote | None = None
) -> Report:
    """The line with the best evidence against it, and nothing on a cause."""
    evidence = Evidence(answer, failure)
    if report.diagnosis == "not-recursive":
        return report
    if quote := evidence.printing() if report.diagnosis == "prints-instead" else evidence.plain():
        return replace(report, quote=quote)
    if quote := suspect or evidence.raising():
        message = f"{symptom(failure, quote.statement)} {SUSPECT if suspect else EARLIER}"
        return replace(report, message=message.lstrip(), quote=quote)
    if quote := evidence.copying():
        return replace(report, quote=quote)
    if report.diagnosis in ("wrong-step", "wrong-base-case") and (quote := evidence.returning()):
        return replace(report, message=f"{report.message} {RETURNS}", quote=quote)
    return report


def _search_for(failure: Failure, answer: object) -> Search | None:
    """A search on a copy of the answer that fails as the answer does.

    What the student's own calls left behind can make the answer fail sooner than its copy.
    """
    for as_written in (True, False):
        with suppress(UneditableError):
            search = Search(Program(answer, as_written), failure)
            if search.failing == failure.position or search.needs_earlier:
                return search
    return None


def _repaired(
    report: Report, failure: Failure, program: Program, repair: Repair, harm: Harm | None
) -> Report:
    edit = repair.edits[0]
    quote, focus = program.quote(edit.node), harm.call if harm else report.focus
    code, cause = cause_of(program.listing, edit)
    opening = symptom(failure, quote.statement)
    if report.diagnosis == "never-stops" and not repair.is_whole:
        code, opening = report.diagnosis, opening or report.message
    elif report.diagnosis in ("never-stops", "too-slow") and code.startswith("wrong-"):
        code = report.diagnosis
    elif report.diagnosis == "raises" and (code == "wrong-step" or edit.kind == "scope"):
        code = "raises"
    sentences = opening, cause, _extent(program, repair)
    return replace(
        report,
        diagnosis=code,
        message=" ".join(filter(None, sentences)),
        remark=failure.remark if code == "wrong-step" and failure.actual is not None else "",
        quote=quote,
        change=None if failure.exercise.graded else program.change(*repair.edits),
        focus=focus,
        replay=report.replay and report.replay | {"focus": focus},
    )


def _extent(program: Program, repair: Repair) -> str:
    if not repair.is_whole:
        return "Mending that puts this input right, but something else is wrong too."
    if repair.rival:
        other = program.quote(repair.rival.node).statement
        where = "the other " * (other == program.quote(repair.edits[0].node).statement)
        return f"Or else the slip is in {where}`{other}`: a change to either line mends the answer."
    lines = {program.written(edit.node)[0].lineno for edit in repair.edits}
    if len(lines) == 1:
        return ""
    others = "One other line needs" if len(lines) == 2 else "Other lines need"
    return f"{others} a change too."
