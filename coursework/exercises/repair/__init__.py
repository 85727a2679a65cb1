"""Finding the faulty line by experiment: the smallest edit that makes a wrong answer pass.

This is the one part of a check that has both the oracle and the student's code, so it runs in the
student's kernel and never in marking. `search` finds the edit, `causes` words it, and `divergence`
finds the call in which to open the player.
"""

from dataclasses import replace

from coursework.exercises.judgement.blame import Failure
from coursework.exercises.judgement.diagnoses import diagnose, with_symptom
from coursework.exercises.judgement.functions import replay_arguments, report_failure
from coursework.exercises.observer.notes import Finding
from coursework.exercises.observer.runs import Answer, lines_run, rerun
from coursework.exercises.observer.state import Dependencies, SavedState
from coursework.exercises.repair.causes import cause_of
from coursework.exercises.repair.divergence import MAX_STEPS, first_divergence
from coursework.exercises.repair.program import Program, UneditableError
from coursework.exercises.repair.search import UNMISTAKABLE, Repair, Search
from coursework.exercises.report import Report
from coursework.support import collector_paused


def report_with_repair(failure: Failure, answer: Answer) -> Report:
    """Return the card for `failure` with the line and the cause that a repair of `answer` shows."""
    fact, inputs = diagnose(failure), replay_arguments(failure)["inputs"]
    try:
        program = Program(answer)
    except UneditableError:
        return report_failure(failure, fact)
    run = rerun(answer, inputs, MAX_STEPS)
    with collector_paused(), SavedState(Dependencies(answer)):
        repair = Search(program, failure, fact, lines_run(run)).find_repair()
    if repair is None:
        return report_failure(failure, fact)
    edit, source = repair.edits[0], program.source
    lines = source.quote(edit.node)
    if fact.code == "wrong-strategy" and edit.kind not in UNMISTAKABLE:  # a slip can mimic one
        finding = fact._replace(lines=lines)
    elif fact.strength != "symptom" and fact.lines == lines:
        finding = fact
    else:
        code, cause = cause_of(program.listing, edit)
        finding = with_symptom(Finding(code, cause, lines), failure)
    call = first_divergence(
        run, program.function(*repair.edits), inputs[-1], edit, failure.exercise
    )
    message = f"{finding.message} {_other_lines(program, repair)}".strip()
    report = report_failure(failure, finding._replace(message=message, call=call))
    return replace(
        report,
        replay=(report.replay or {}) | {"line": source.location(edit.node)[1]},
        change=None if failure.exercise.graded else program.change(*repair.edits),
    )


def _other_lines(program: Program, repair: Repair) -> str:
    """Return a sentence on any other line that `repair` changes, or that could change instead."""
    if repair.rival:
        first, other = (
            program.source.quote(each.node) or [""] for each in (repair.edits[0], repair.rival)
        )
        where = "the other " * (first[-1].strip() == other[-1].strip())
        return (
            f"Or else the slip is in {where}`{other[-1].strip()}`: a change to either line works."
        )
    count = len({program.source.location(edit.node) for edit in repair.edits})
    return {1: "", 2: "One other line needs a change too."}.get(
        count, "Other lines need a change too."
    )
