"""Diagnoses for a run that had to be stopped."""

from coursework.exercises.judgement.blame import Diagnosis, Failure
from coursework.exercises.judgement.shortcuts import not_by_recursion
from coursework.exercises.observer.notes import Fault

ENDLESS = ("runaway-recursion", "endless-loop", "print-flood", "huge-value")
GROWTH = 50  # a run that follows one of a fiftieth of the budget is just the next size up


def stopped(failure: Failure) -> Diagnosis | None:
    fault = failure.fault
    if fault is None or not fault["is_stop"]:
        return None
    if fault["kind"] in ("input", "exit"):
        return "raises", fault["message"]
    if fault["repeats"] or (fault["kind"] in ENDLESS and not _is_just_bigger(failure)):
        return "never-stops", _why_endless(fault)
    if failure.run["nesting"] <= 2 and not _is_just_bigger(failure):
        return "never-stops", (
            "It was still working long after a right answer would have finished. "
            "Does every loop end? One that adds to the list it runs over does not."
        )
    if not failure.tries_recursion:
        return not_by_recursion(failure.exercise, failure.notes)
    advice = failure.exercise.speed_advice or "Look for work that is done again and again."
    return "too-slow", f"This input takes far more steps than it needs to. {advice}"


def _why_endless(fault: Fault) -> str:
    calls = ", ".join(f"`{label}`" for label in fault["descent"])
    if fault["repeats"]:
        return (
            f"{calls} leads to the very same call again, so it comes no closer to an end. "
            "Is a base case missing, or does the problem fail to shrink?"
        )
    if calls:
        return (
            f"The calls go {calls} and on, and meet no base case. "
            "Is one missing, or do the arguments step past it?"
        )
    return fault["message"]


def _is_just_bigger(failure: Failure) -> bool:
    """Whether a slow but finite method would also have been stopped here."""
    exercise, earlier = failure.exercise, failure.notes["runs"][: failure.position]
    if exercise.speed_advice and failure.arguments not in exercise.inputs:
        return True
    return any(run["steps"] * GROWTH > exercise.max_steps for run in earlier)
