"""Finding the faulty line by experiment: the smallest edit that makes a wrong answer right.

This is the one part of a check that has both the oracle and the student's code, so it runs in the
student's kernel and never in marking.
"""

import ast
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from coursework.exercises.judgement.blame import Failure
from coursework.exercises.judgement.compare import difference
from coursework.exercises.judgement.diagnoses import symptom
from coursework.exercises.mutation.listing import callee, own_nodes
from coursework.exercises.observer.runs import record
from coursework.exercises.observer.state import Reachable, State
from coursework.exercises.repair.causes import cause_of
from coursework.exercises.repair.program import Program, UneditableError
from coursework.exercises.repair.search import Inputs, Outcome, Repair, Search
from coursework.exercises.repair.trial import Stopped, Trial
from coursework.exercises.report import Report
from coursework.exercises.values import decode, encode
from coursework.player import Action, Frames
from coursework.support import collector_paused
from coursework.tracing import Call, Kind, Run, describe

EXTRA_SEEDS = ("luck", "more luck")
LEFTOVERS = ("default", "reset", "memo-key")  # cures for what one input leaves for the next
RECORDED_STEP = 3  # the search is charged so much for each step that the check has recorded
MAX_CHARGE = 1_000_000
MAX_HARM_STEPS = 5_000
STATE_WIDTH = 2_000


class Harm(NamedTuple):
    """Where a faulty line first does harm: in which call, and after how many of its own calls."""

    call: int
    line: str = ""  # as the student wrote it; empty for the start of the call
    calls_made: int = 0

    def open(self, frames: Frames) -> None:
        """Move the start of frames that open at the call on to the line."""
        depth = calls_made = 0
        moves = [frames.moves[step] for step in frames.steps]
        number = sum(move.action == Action.CALL for move in moves[: frames.start])
        lines = frames.sources[frames.calls[number].source].lines if self.line else []
        for step, move in enumerate(moves[frames.start + 1 :], frames.start + 1) if lines else ():
            calls_made += move.action == Action.CALL and depth == 0
            depth += move.action in (Action.CALL, Action.RESUME)
            is_due = depth == 0 and calls_made >= self.calls_made and 0 < move.line <= len(lines)
            if is_due and lines[move.line - 1].strip() == self.line:
                frames.start = step
                return
            depth -= move.action in (Action.RETURN, Action.YIELD, Action.RAISE)
            if depth < 0:
                return


def with_line(report: Report, failure: Failure, answer: object) -> tuple[Report, Harm | None]:
    """The report, with the faulty line and its cause if an experiment or the run shows them."""
    if report.diagnosis == "uses-library":
        return report, None
    with collector_paused(), State(Reachable(answer)):
        program, search = _search_for(failure, answer)
        if program is None or search is None:
            return report, None
        is_slow = report.diagnosis == "too-slow"
        repair = search.speed_up() if is_slow else search.repair(_blamed_call(failure))
    if report.diagnosis == "not-recursive" and not (repair and repair.is_whole):
        return report, None
    if repair is None or (search.failing != failure.position and not _is_leftover(repair)):
        node = _proven_line(program, search, failure, report)
        return (report if node is None else replace(report, quote=program.quote(node))), None
    harm = None if _is_leftover(repair) else _harm(program, repair, failure)
    return _repaired(report, failure, program, repair, harm), harm


def _search_for(failure: Failure, answer: object) -> tuple[Program | None, Search | None]:
    """A copy of the answer that fails as the answer does.

    What the student's own calls left behind can make the answer fail sooner than its copy.
    """
    inputs = _inputs(failure)
    spent = RECORDED_STEP * sum(run["steps"] for run in failure.notes["runs"])
    for as_written in (True, False):
        with suppress(UneditableError):
            program = Program(answer, as_written)
            search = Search(program, inputs, min(spent, MAX_CHARGE))
            if search.failing == failure.position or search.needs_earlier:
                return program, search
    return None, None


def _is_leftover(repair: Repair) -> bool:
    return repair.edits[0].kind in LEFTOVERS


def _inputs(failure: Failure) -> Inputs:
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

    small = min(exercise.request()["small"], len(failure.cases))
    nesting = max((run["nesting"] for run in failure.notes["runs"] if not run["fault"]), default=0)
    return Inputs(attempt, small, len(failure.cases), len(cases), exercise.max_steps, nesting)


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
    code, cause = cause_of(program.listing, edit)
    if report.diagnosis in ("never-stops", "too-slow") and code.startswith("wrong-"):
        code = report.diagnosis
    elif (
        failure.fault
        and not failure.fault["is_stop"]
        and (code == "wrong-step" or edit.kind == "scope")
    ):
        code = "raises"
    quote = program.quote(edit.node)
    focus = harm.call if harm else report.focus
    return replace(
        report,
        diagnosis=code,
        message=" ".join(
            filter(None, [symptom(failure, quote.statement), cause, _extent(program, repair)])
        ),
        remark=failure.remark if code == "wrong-step" and not failure.exercise.objection else "",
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
        return f"Or else the slip is in `{other}`: a change to either line mends the answer."
    lines = {program.written(edit.node)[0].lineno for edit in repair.edits}
    if len(lines) == 1:
        return ""
    others = "One other line needs" if len(lines) == 2 else "Other lines need"
    return f"{others} a change too."


# Without a repair, a line is quoted only if the run itself shows it at fault.


def _proven_line(
    program: Program, search: Search, failure: Failure, report: Report
) -> ast.stmt | None:
    listing, fault, blame = program.listing, failure.fault, failure.blame
    statements = [node for node in listing.parents if isinstance(node, ast.stmt)]
    if report.diagnosis == "prints-instead":
        prints = [node for node in statements if callee(getattr(node, "value", node)) == "print"]
        return min(prints, key=lambda node: node.lineno not in search.executed, default=None)
    if fault and fault["kind"] in ("input", "exit"):
        asking = (
            node
            for node in statements
            if not hasattr(node, "body") and node.lineno in search.executed
        )
        return next((n for n in asking if fault["kind"] in map(callee, ast.walk(n))), None)
    if fault and fault["call"] is None and "argument" in fault["message"]:
        return next((each for each in listing.functions if each.name == program.name), None)
    if fault and fault["kind"] in ("NameError", "AttributeError") and report.diagnosis == "raises":
        run = [node for node in statements if node.lineno in search.executed]
        same = [node for node in run if program.quote(node).statement == fault["statement"]]
        return same[0] if len(same) == 1 and "NoneType" not in fault["message"] else None
    if blame and blame.trusts_below and report.diagnosis == "wrong-step":
        call = failure.run["calls"][blame.index]
        for node in statements:
            if program.written(node)[0].lineno == call["line"] and _only_combines(program, node):
                return node
    return None


def _only_combines(program: Program, node: ast.stmt) -> bool:
    """Whether a `return` is all that makes its function's answer out of its calls' answers."""
    listing, function = program.listing, program.listing.function_of(node)
    if not isinstance(node, ast.Return) or not isinstance(function, ast.FunctionDef):
        return False
    helpers = {each.name for each in listing.functions} - {function.name}
    for part in own_nodes(function):
        is_plain = not isinstance(part, ast.Assign) or not _computes(part.value, function.name)
        if (
            isinstance(part, ast.For | ast.While | ast.AugAssign)
            or not is_plain
            or callee(part) in helpers
        ):
            return False
    return node.value is not None and callee(node.value) != function.name


def _computes(value: ast.expr, name: str) -> bool:
    """Whether a value is more than a name, an item or the answer of a recursive call."""
    if isinstance(value, ast.Tuple):
        return any(_computes(item, name) for item in value.elts)
    return callee(value) != name and not isinstance(value, ast.Name | ast.Subscript)


# Where the harm is done: the first point at which the run parts from that of the repaired code.


def _harm(program: Program, repair: Repair, failure: Failure) -> Harm | None:
    arguments, edit = encode(list(failure.arguments)), repair.edits[0]
    faulty, mended = (
        record(program.function(*made), arguments, MAX_HARM_STEPS, lines=not made)
        for made in ((), (edit,))
    )
    statement = next(
        n for n in (edit.node, *program.listing.ancestors(edit.node)) if isinstance(n, ast.stmt)
    )
    is_undo = edit.kind in ("undo", "rebound")
    expected = (
        _sign(kind, call, is_undo) for kind, call, _ in _events(mended) if kind is not Kind.LINE
    )
    calls_made: Counter[Call | None] = Counter()
    latest = None  # the last time so far that the faulty line ran
    for kind, call, line in _events(faulty):
        running, line = (call.parent, call.called_from) if kind is Kind.CALL else (call, line)
        if running and line == statement.lineno and not is_undo:
            latest = Harm(running.index, program.quote(statement).statement, calls_made[running])
        calls_made[running] += kind is Kind.CALL
        if kind is not Kind.LINE and _sign(kind, call, is_undo) != next(expected, None):
            return latest or Harm(call.index)
    return None


def _events(run: Run) -> Iterator[tuple[Kind, Call, int]]:
    kinds = (Kind.CALL, Kind.LINE, Kind.RETURN, Kind.RAISE, Kind.YIELD)
    return (event[:3] for event in run.events if event[0] in kinds)


def _sign(kind: Kind, call: Call, with_outer: bool) -> tuple[object, ...]:
    """What is to be the same in both runs. A leftover choice may be in an outer variable."""
    if kind is not Kind.CALL:
        return kind, describe(call.result, STATE_WIDTH) if kind is Kind.RETURN else ""
    values = call.values | (call.outer_values if with_outer else {})
    values.pop("trail", None)
    return call.name, describe(values, STATE_WIDTH)
