"""Diagnoses for a run that had to be stopped, or in which recursion does not do the work."""

from coursework.exercises.definition import WriteFunction
from coursework.exercises.judgement.blame import Diagnosis, Failure
from coursework.exercises.observer.runs import Fault, FunctionNotes
from coursework.exercises.solvers import solver_among

ENDLESS = ("runaway-recursion", "endless-loop", "print-flood", "huge-value")
GROWTH = 50  # a run that follows one of a fiftieth of the budget is just the next size up
RECURSION_ADVICE = {
    "absent": "no function calls itself. Solve a smaller case by a call, and build on that.",
    "shallow": "the recursion goes no deeper on larger inputs, so something else solves them. "
    "Let each call do one small step, and leave the rest to the next.",
    "token": "the recursion does only a small job, and something else does the real work. "
    "Let each call do one step of the problem itself.",
    "idle": "skipping the recursive calls changes nothing, so something else does the work. "
    "Build each answer from what the smaller call returns.",
}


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


def no_recursion(failure: Failure) -> Diagnosis | None:
    return None if failure.tries_recursion else not_by_recursion(failure.exercise, failure.notes)


def not_by_recursion(
    exercise: WriteFunction, notes: FunctionNotes, opening: str = "When it runs,"
) -> Diagnosis:
    """What does the work, given that recursion does not."""
    shortcuts = (name.rpartition(".")[2] for name in notes["library"] if name in exercise.shortcuts)
    if name := next(shortcuts, None) or solver_among(notes["library"], exercise.solvers()):
        return uses_library(name, opening)
    advice = RECURSION_ADVICE.get(notes["recursion"], RECURSION_ADVICE["absent"])
    return "not-recursive", f"{opening} {advice}"


def uses_library(name: str, opening: str = "When it runs,") -> Diagnosis:
    return "uses-library", (
        f"{opening} it relies on the ready-made `{name}`. "
        "Write the recursion yourself, and keep the library for comparing results."
    )
