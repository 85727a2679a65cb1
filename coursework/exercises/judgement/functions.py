"""The verdict on a function."""

from dataclasses import replace

from coursework.exercises.definition import Arguments, FixBug, WriteFunction, run_cell
from coursework.exercises.judgement.blame import Blame, Failure, first_failure
from coursework.exercises.judgement.compare import WRONG_FORM, difference, shown
from coursework.exercises.judgement.diagnoses import diagnose
from coursework.exercises.judgement.drawing import difference_picture
from coursework.exercises.judgement.stops import not_by_recursion, ruled_out, too_steep
from coursework.exercises.observer.runs import FunctionNotes
from coursework.exercises.observer.state import Dependencies
from coursework.exercises.report import Report, not_attempted
from coursework.exercises.values import Json, decode, encode
from coursework.pictures import Turtle

CALLS_SHOWN = 4
STOPPED_STEPS = 5_000  # enough to see where a run that had to be stopped was going


def judge_function(exercise: WriteFunction, cases: list[Arguments], notes: FunctionNotes) -> Report:
    report = _verdict(exercise, cases, notes)
    right = tuple(
        at
        for at, (case, run) in enumerate(zip(cases, notes["runs"], strict=False))
        if not run["fault"] and difference(exercise, case, decode(run["result"])) is None
    )
    recurses = bool(notes["recursive_names"]) or not exercise.recursive
    is_doubtful = report.passed and exercise.recursive and notes["works_outside"]
    doubt = "most of its work seems to be done outside the recursion" if is_doubtful else ""
    keeps_rules = recurses and not ruled_out(exercise, notes)
    return replace(report, right=right, keeps_rules=keeps_rules, doubt=doubt)


def _verdict(exercise: WriteFunction, cases: list[Arguments], notes: FunctionNotes) -> Report:
    if notes["blank"]:
        return _not_attempted(exercise)
    failure = first_failure(exercise, cases, notes)
    if failure is not None and _is_untouched(exercise, notes):
        return _not_attempted(exercise)
    if broken_rule := ruled_out(exercise, notes):
        return Report(exercise.name, *broken_rule)
    if failure is not None:
        return _failed(failure)
    finished = sum(not run["is_slow"] for run in notes["runs"])
    if exercise.recursive and notes["recursion"] != "needed":
        scope = "" if finished == len(cases) else " on the smaller inputs"
        opening = f"The results are right{scope}, but"
        return Report(exercise.name, *not_by_recursion(exercise, notes, opening))
    if finished < len(notes["runs"]):
        return Report(exercise.name, None, _right_but_slow(finished, len(cases) - finished))
    if finished != len(cases):
        raise ValueError("some inputs were never run")
    if steep := too_steep(exercise, cases, notes["runs"]):
        return Report(exercise.name, *steep)
    method = ", and by recursion" if exercise.recursive else ""
    return Report(exercise.name, None, f"Right on all {len(cases)} inputs{method}.")


def _right_but_slow(finished: int, unfinished: int) -> str:
    return (
        f"Right on all {finished} inputs that it finished, and by recursion. It was too slow to be "
        f"checked on {unfinished} more, but the task does not ask for speed."
    )


def _is_untouched(exercise: WriteFunction, notes: FunctionNotes) -> bool:
    starter = run_cell(exercise.starter)[exercise.answer_name]
    return Dependencies(starter).fingerprint() == notes["fingerprint"]


def _not_attempted(exercise: WriteFunction) -> Report:
    return not_attempted(exercise, "Find the bug in" if isinstance(exercise, FixBug) else "Write")


def _failed(failure: Failure) -> Report:
    code, message = diagnose(failure)
    call = f"{failure.notes['name']}({', '.join(map(shown, failure.arguments))})"
    is_one_of_many = failure.exercise.objection and failure.expected is not None
    details = [
        ("Call", call),
        ("One answer" if is_one_of_many else "Expected", shown(failure.expected)),
        ("Yours", _outcome(failure)),
    ]
    if failure.exercise.in_place and not failure.fault:
        details[-1] = ("It leaves", details[-1][1])
    if failure.blame and failure.blame.trusts_below and code == "wrong-step":
        details.append(("Its calls", _sub_calls(failure.blame)))
    remark = failure.remark if code == "wrong-step" else ""
    report = Report(failure.exercise.name, code, message, failure.arguments, tuple(details))
    if isinstance(failure.expected, Turtle):
        report = _with_drawings(report, failure)
    return replace(report, focus=failure.focus, remark=remark, replay=_replay(failure))


def _with_drawings(report: Report, failure: Failure) -> Report:
    """Pictures take the place of the two results, since where a turtle ends is not judged."""
    has_drawn = not failure.fault and failure.remark != WRONG_FORM
    has_drawn = has_drawn and isinstance(failure.actual, Turtle)
    exhibit = difference_picture(failure.expected, failure.actual).img if has_drawn else ""
    return replace(report, details=report.details[:1], exhibit=exhibit)


def _replay(failure: Failure) -> dict[str, Json]:
    """What to record for the player. The earlier inputs run first if they leave anything behind."""
    was_stopped = failure.fault is not None and failure.fault["is_stop"]
    keeps_state = not was_stopped and any("alone" in run for run in failure.notes["runs"])
    cases = failure.cases[0 if keeps_state else failure.position : failure.position + 1]
    return {
        "inputs": [encode(list(case)) for case in cases],
        "max_steps": STOPPED_STEPS if was_stopped else failure.exercise.max_steps,
        "focus": failure.focus,
    }


def _sub_calls(blame: Blame) -> str:
    direct = [call for call in blame.below if call["parent"] == blame.index] or blame.below
    lines = list(dict.fromkeys(f"{call['label']} → {call['gave']}" for call in direct))
    return "\n".join(lines if len(lines) <= CALLS_SHOWN else [*lines[:CALLS_SHOWN], "…"])


def _outcome(failure: Failure) -> str:
    if failure.fault is None:
        return shown(failure.actual)
    return "no result" if failure.fault["is_stop"] else failure.fault["kind"]
