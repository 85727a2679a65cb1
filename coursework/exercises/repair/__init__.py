"""Finding the faulty line by experiment: the smallest edit that makes a wrong answer pass.

This is the one part of a check that has both the oracle and the student's code, so it runs in the
student's kernel and never in marking. `search` finds the edit, `causes` words it, and `divergence`
finds the call in which to open the player.
"""

from contextlib import suppress
from dataclasses import replace

from coursework.exercises.judgement.blame import Failure
from coursework.exercises.judgement.diagnoses import diagnose, with_symptom
from coursework.exercises.judgement.functions import replay_arguments, report_failure
from coursework.exercises.observer.notes import Finding
from coursework.exercises.observer.runs import Answer, frames_of, lines_run, rerun
from coursework.exercises.observer.state import Dependencies, SavedState
from coursework.exercises.repair.causes import cause_of
from coursework.exercises.repair.divergence import first_divergence
from coursework.exercises.repair.program import Program, UneditableError
from coursework.exercises.repair.search import UNMISTAKABLE, Repair, Search
from coursework.exercises.report import Report
from coursework.player import Player
from coursework.support import collector_paused


def report_with_repair(failure: Failure, answer: Answer) -> Report:
    """Return the card for `failure` with its player, and with what a repair of `answer` shows."""
    finding, change, line = diagnose(failure), None, None
    run = rerun(answer, **(replay := replay_arguments(failure)))
    with suppress(UneditableError), collector_paused(), SavedState(Dependencies(answer)):
        program = Program(answer)
        if repair := Search(program, failure, finding, lines_run(run)).find_repair():
            edit, repaired = repair.edits[0], program.function(*repair.edits)
            call = first_divergence(run, repaired, replay["inputs"][-1], edit, failure.exercise)
            finding = _cause(program, repair, finding, failure)._replace(call=call)
            line = program.source.location(program.listing.statement_of(edit.node))[1]
            change = None if failure.exercise.graded else program.change(*repair.edits)
    report, player = report_failure(failure, finding), Player(frames_of(run, finding.call, line))
    return replace(report, change=change, player=player, exhibit=report.exhibit + player.html)


def _cause(program: Program, repair: Repair, fact: Finding, failure: Failure) -> Finding:
    """Return what to say of `failure`, given its `repair` and the `fact` found without a search."""
    edit = repair.edits[0]
    lines = program.source.quote(edit.node)
    is_pitfall = fact.code == "wrong-strategy" and edit.kind not in UNMISTAKABLE  # which mimic one
    if not is_pitfall and (fact.strength == "symptom" or fact.lines != lines):
        code, cause = cause_of(program.listing, edit)
        if condition := _condition(program, repair):
            cause = f"{condition} {cause[0].lower()}{cause[1:]}"
        fact = with_symptom(Finding(code, cause, lines), failure)
    message = f"{fact.message} {_other_lines(program, repair)}".strip()
    return fact._replace(message=message, lines=lines)


def _condition(program: Program, repair: Repair) -> str:
    """Return words to put before the cause if the line that `repair` changes may be right."""
    source, node = program.source, repair.edits[0].node
    if source.location(node)[0] != program.cell:
        return (
            "This line is in another cell. If it is the lesson's code, leave it as it is: it does "
            "not do what your answer needs. If it is yours, then"
        )
    if repair.rival:
        this, rival = ((source.quote(each) or [""])[-1] for each in (node, repair.rival.node))
        other = "the other " * (this.strip() == rival.strip())
        return f"Either this line or {other}`{rival.strip()}` needs a change. If it is this one,"
    return ""


def _other_lines(program: Program, repair: Repair) -> str:
    """Return a sentence on any other lines that `repair` changes."""
    count = len({program.source.location(edit.node) for edit in repair.edits})
    return {1: "", 2: "One other line needs a change too."}.get(
        count, "Other lines need a change too."
    )
