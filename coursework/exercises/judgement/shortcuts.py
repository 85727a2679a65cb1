"""Diagnoses for an answer in which something other than recursion does the work."""

from coursework.exercises.definition import WriteFunction
from coursework.exercises.judgement.blame import Diagnosis, Failure
from coursework.exercises.observer.notes import FunctionNotes
from coursework.exercises.solvers import solver_among

RECURSION_ADVICE = {
    "absent": "no function calls itself. Solve a smaller case by a call, and build on that.",
    "shallow": "the recursion goes no deeper on larger inputs, so something else solves them. "
    "Let each call do one small step, and leave the rest to the next.",
    "token": "the recursion does only a small job, and something else does the real work. "
    "Let each call do one step of the problem itself.",
    "idle": "skipping the recursive calls changes nothing, so something else does the work. "
    "Build each answer from what the smaller call returns.",
}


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
