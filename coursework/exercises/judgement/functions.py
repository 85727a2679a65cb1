"""The verdict on a function, from the notes on its runs."""

from dataclasses import replace

from coursework.exercises.definition import FixBug, Request, WriteFunction, run_cell
from coursework.exercises.judgement.blame import Blame, Failure, first_failure, is_stopped_by_clock
from coursework.exercises.judgement.compare import WRONG_FORM, shown
from coursework.exercises.judgement.diagnoses import diagnose
from coursework.exercises.judgement.drawing import difference_picture
from coursework.exercises.judgement.method import (
    not_recursive,
    ruled_out,
    too_many_calls,
    too_steep,
)
from coursework.exercises.observer.notes import Finding, FunctionNotes
from coursework.exercises.observer.state import Dependencies
from coursework.exercises.report import Report, not_attempted
from coursework.exercises.values import Json, decode, encode
from coursework.pictures import Turtle

CALLS_SHOWN = 4
STOPPED_STEPS = 2_500  # enough to see where a run that had to be stopped was going
SPEED_UNKNOWN = "it spent so long inside built-in operations that its speed could not be judged"
NEAR_THE_LIMIT = "it remembers results, but still takes more steps than the task expects"


def judge_function(exercise: WriteFunction, request: Request, notes: FunctionNotes) -> Report:
    """Return the report on the runs that `notes` describes, which were made for `request`."""
    failure, right = first_failure(exercise, request, notes)
    broken_rule = ruled_out(exercise, notes)
    # A hit in a memo is a call, though nothing shows it.
    may_be_hits = notes["mentions_itself"] and notes["has_memo"]
    recurses = bool(notes["recursive_names"] or may_be_hits or not exercise.recursive)
    untouched = not_attempted(
        exercise, "Find the bug in" if isinstance(exercise, FixBug) else "Write"
    )
    if notes["blank"]:
        return untouched
    if broken_rule:
        report = Report(exercise.name, broken_rule[1].code, broken_rule[1].message)
    elif failure:
        report = report_failure(failure, diagnose(failure))
    elif not recurses:
        scope = "" if len(right) == len(request["inputs"]) else " on the smaller inputs"
        finding = not_recursive(exercise, notes, f"The results are right{scope}, but")
        report = Report(exercise.name, finding.code, finding.message)
    else:
        report = _report_right_results(exercise, request, notes, len(right))
    if not report.passed and _is_untouched(exercise, notes):
        return untouched
    return replace(report, right=right, keeps_rules=recurses and not broken_rule)


def _is_untouched(exercise: WriteFunction, notes: FunctionNotes) -> bool:
    """Return whether the answer in `notes` is still the starter of `exercise`, apart from
    layout."""
    starter = run_cell(exercise.starter)[exercise.answer_name]
    return Dependencies(starter).fingerprint() == notes["fingerprint"]


def _report_right_results(
    exercise: WriteFunction, request: Request, notes: FunctionNotes, finished: int
) -> Report:
    """Return the report on an answer that keeps the rules, and is right on `finished` inputs.

    `notes` describes its runs on the inputs of `request`. It may still fail for being slow.
    """
    runs, total, doubt = notes["runs"], len(request["inputs"]), str(notes["doubt"])
    cases = [tuple(decode(arguments)) for arguments in request["inputs"]]
    steep = too_steep(exercise, cases, notes) if finished == total else None
    if slow := steep or too_many_calls(exercise, notes):
        return Report(exercise.name, slow.code, slow.message)
    if finished == len(runs) != total:
        raise ValueError("some inputs were never run")
    if exercise.speed_counts and any(map(is_stopped_by_clock, runs)):
        doubt = SPEED_UNKNOWN
    elif exercise.speed_counts and any(run["steps"] > exercise.max_steps for run in runs):
        doubt = NEAR_THE_LIMIT
    method = ", and by recursion" if exercise.recursive and not notes["doubt"] else ""
    message = f"Right on all {finished} inputs{' that it finished' * (finished < total)}{method}."
    if finished < total:
        excuse = "" if exercise.speed_counts else ", but the task does not ask for speed"
        message += f" It was too slow to be checked on {total - finished} more{excuse}."
    remark = f"Look at it again, though: {doubt}." if doubt else ""
    return Report(exercise.name, None, message, remark=remark, doubt=doubt)


def report_failure(failure: Failure, finding: Finding) -> Report:
    """Return the card that shows the input of `failure`, and says what `finding` does."""
    exercise, fault, blame = failure.exercise, failure.fault, failure.blame
    if finding.code == "not-attempted":
        return Report(exercise.name, finding.code, finding.message)
    is_one_of_many = exercise.objection and failure.expected is not None
    details = {
        "Call": f"{failure.notes['name']}({', '.join(map(shown, failure.arguments))})",
        "One answer" if is_one_of_many else "Expected": shown(failure.expected),
    }
    if fault:
        details["Yours"] = "no result" if fault["is_stop"] else fault["kind"]
    else:
        details["It leaves" if exercise.in_place else "Yours"] = shown(failure.actual)
    if blame and blame.trusts_below and finding.code == "wrong-step":
        details["Its calls"] = _calls_below(blame)
    exhibit = ""
    if isinstance(failure.expected, Turtle):  # where it ends is not judged, so pictures say it all
        details = {"Call": details["Call"]}
        if isinstance(failure.actual, Turtle) and failure.remark != WRONG_FORM:
            exhibit = difference_picture(failure.expected, failure.actual).img
    return Report(
        exercise.name,
        finding.code,
        finding.message,
        failure.arguments,
        tuple(details.items()),
        focus=finding.call,
        remark=failure.remark if finding.code in ("wrong-step", "wrong-strategy") else "",
        exhibit=exhibit,
        replay=replay_arguments(failure) | {"focus": finding.call},
        quote=tuple(map(str, finding.lines or ())),
    )


def replay_arguments(failure: Failure) -> dict[str, Json]:
    """Return what `rerun` needs to repeat `failure`: the earlier inputs too, if they left state."""
    was_stopped = failure.fault is not None and failure.fault["is_stop"]
    keeps_state = not was_stopped and any("alone" in run for run in failure.notes["runs"])
    cases = failure.cases[0 if keeps_state else failure.position : failure.position + 1]
    return {
        "inputs": [encode(list(case)) for case in cases],
        "max_steps": STOPPED_STEPS if was_stopped else failure.exercise.max_steps,
    }


def _calls_below(blame: Blame) -> str:
    """Return the recursive calls that the blamed call makes, with their results, one to a line."""
    direct = [call for call in blame.below if call["parent"] == blame.position] or blame.below
    lines = list(dict.fromkeys(f"{call['label']} → {call['gave']}" for call in direct))
    return "\n".join(lines if len(lines) <= CALLS_SHOWN else [*lines[:CALLS_SHOWN], "…"])
