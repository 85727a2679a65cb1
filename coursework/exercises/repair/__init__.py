"""Finding the faulty line by experiment: the smallest edit that makes a wrong answer right.

This is the one part of a check that has both the oracle and the student's code, so it runs in the
student's kernel and never in marking.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from coursework.exercises.judgement.blame import Failure
from coursework.exercises.judgement.compare import difference
from coursework.exercises.judgement.diagnoses import symptom, wrong_step
from coursework.exercises.judgement.stops import ruled_out_name
from coursework.exercises.mutation import Edit
from coursework.exercises.observer.state import Dependencies, Snapshot
from coursework.exercises.repair.causes import cause_of
from coursework.exercises.repair.evidence import Evidence
from coursework.exercises.repair.harm import Harm, first_harm
from coursework.exercises.repair.namespace import Stopped
from coursework.exercises.repair.program import Program, UneditableError
from coursework.exercises.repair.search import Inputs, Outcome, Repair, Search
from coursework.exercises.repair.trial import Trial
from coursework.exercises.report import Quote, Report
from coursework.exercises.values import decode, encode
from coursework.support import collector_paused

EXTRA_SEEDS = ("luck", "more luck")
LEFTOVERS = ("default", "reset", "memo-key")  # cures for what one input leaves for the next
RECORDED_STEP = 3  # the search is charged so much for each step that the check has recorded
MAX_CHARGE = 500_000
EARLIER = "The cause may be on this line, or in the values that reach it."
RETURNS = "That call returns from this line."
SUSPECT = (
    "A small change to this line puts this input right, but it does not mend the whole answer, "
    "so think again about what the line has to do."
)


def with_line(report: Report, failure: Failure, answer: object) -> tuple[Report, Harm | None]:
    """The report, with the faulty line and its cause if an experiment or the run shows them."""
    if report.diagnosis == "uses-library":
        return report, None
    with collector_paused(), Snapshot(Dependencies(answer)):
        program, search = _search_for(failure, answer)
        if program is None or search is None:
            return _unrepaired(report, failure, answer), None
        is_slow = report.diagnosis == "too-slow"
        repair = search.speed_up() if is_slow else search.repair(_blamed_call(failure))
    if repair and repair.is_whole and repair.edits[0].kind in LEFTOVERS:
        return _repaired(report, failure, program, repair, None), None
    if search.failing != failure.position:
        return report, None
    if repair and (repair.is_whole or report.diagnosis != "not-recursive"):
        # The recorder has none of a trial's guards, so it gets no edit that one had to stop.
        is_safe = search.shown(repair.edits[0]).kind in ("result", "error")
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


def _search_for(failure: Failure, answer: object) -> tuple[Program | None, Search | None]:
    """A copy of the answer that fails as the answer does.

    What the student's own calls left behind can make the answer fail sooner than its copy.
    """
    spent = RECORDED_STEP * sum(run["steps"] for run in failure.notes["runs"])
    for as_written in (True, False):
        with suppress(UneditableError):
            program = Program(answer, as_written)
            search = Search(program, _inputs(failure, program), min(spent, MAX_CHARGE))
            if search.failing == failure.position or search.needs_earlier:
                return program, search
    return None, None


def _inputs(failure: Failure, program: Program) -> Inputs:
    exercise = failure.exercise
    extras = (case for seed in EXTRA_SEEDS for case in exercise.cases(seed))
    distinct = {repr(encode(list(case))): case for case in (*failure.cases, *extras)}
    cases = list(distinct.values())
    encoded = [encode(list(case)) for case in cases]
    verdicts: dict[tuple[int, str], Outcome] = {}

    def attempt(trial: Trial, at: int, max_steps: int, max_frames: int) -> Outcome:
        try:
            arguments = decode(encoded[at], trial.namespace)
            result = exercise.outcome(arguments, trial.run(arguments, max_steps, max_frames))
        except (Stopped, RecursionError, MemoryError):
            return Outcome(False, "stop" if trial.steps > max_steps else "runaway")
        except (Exception, SystemExit) as error:
            return Outcome(False, "error", type(error).__name__)
        text = repr(result)
        if (at, text) not in verdicts:
            is_right = difference(exercise, cases[at], decode(result)) is None
            verdicts[at, text] = Outcome(is_right, "result", text)
        return verdicts[at, text]

    def allows(made: Sequence[Edit]) -> bool:
        code, notes = program.dependencies(*made), failure.notes.copy()
        notes["library"], notes["operations"] = [*code.library_names], [*code.operations()]
        return ruled_out_name(exercise, notes) is None

    small = min(exercise.request()["small"], len(failure.cases))
    nesting = max((run["nesting"] for run in failure.notes["runs"] if not run["fault"]), default=0)
    counts = small, len(failure.cases), len(cases)
    return Inputs(attempt, allows, *counts, exercise.max_steps, nesting)


def _blamed_call(failure: Failure) -> Callable[[Trial], None] | None:
    blame = failure.blame
    if blame is None or not blame.arguments:
        return None

    def call(trial: Trial) -> None:
        with suppress(Exception, Stopped):
            trial.run(decode(encode(list(blame.arguments))), failure.run["steps"])

    return call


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
