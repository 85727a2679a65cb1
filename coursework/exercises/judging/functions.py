"""The verdict on a function."""

from coursework.exercises.cells import run_cell
from coursework.exercises.definition import Arguments, FixBug, WriteFunction
from coursework.exercises.judging.blame import Blame
from coursework.exercises.judging.comparing import shown
from coursework.exercises.judging.diagnosis import diagnose
from coursework.exercises.judging.evidence import Failure, first_failure
from coursework.exercises.judging.shortcuts import not_by_recursion, uses_library
from coursework.exercises.observing.notes import FunctionNotes
from coursework.exercises.observing.survey import Survey
from coursework.exercises.report import Report, not_attempted

CALLS_SHOWN = 4


def judge_function(exercise: WriteFunction, cases: list[Arguments], notes: FunctionNotes) -> Report:
    if notes["blank"]:
        return _not_attempted(exercise)
    failure = first_failure(exercise, cases, notes)
    if failure is not None and _is_untouched(exercise, notes):
        return _not_attempted(exercise)
    if solver := notes["solver"]:
        return Report(exercise.name, *uses_library(solver))
    if failure is not None:
        return _failed(failure)
    if notes["recursion"] != "needed":
        return Report(
            exercise.name, *not_by_recursion(exercise, notes, "The results are right, but")
        )
    if len(notes["runs"]) != len(cases):
        raise ValueError("some inputs were never run")
    return Report(exercise.name, None, f"Right on all {len(cases)} inputs, and by recursion.")


def _is_untouched(exercise: WriteFunction, notes: FunctionNotes) -> bool:
    starter = run_cell(exercise.starter)[exercise.answer_name]
    return Survey(starter).fingerprint() == notes["fingerprint"]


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
    if failure.blame and failure.blame.trusts_below and code == "wrong-step":
        details.append(("Its calls", _sub_calls(failure.blame)))
    remark = failure.remark if code == "wrong-step" else ""
    name = failure.exercise.name
    return Report(name, code, message, failure.arguments, tuple(details), failure.focus, remark)


def _sub_calls(blame: Blame) -> str:
    direct = [call for call in blame.below if call["parent"] == blame.index] or blame.below
    lines = list(dict.fromkeys(f"{call['label']} → {call['gave']}" for call in direct))
    return "\n".join(lines if len(lines) <= CALLS_SHOWN else [*lines[:CALLS_SHOWN], "…"])


def _outcome(failure: Failure) -> str:
    if failure.fault is None:
        return shown(failure.actual)
    return "no result" if failure.fault["is_stop"] else failure.fault["kind"]
