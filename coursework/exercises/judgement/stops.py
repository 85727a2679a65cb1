"""Diagnoses of the way an answer works: endless, slow, by a shortcut, or not by recursion."""

from contextlib import suppress
from pkgutil import resolve_name

from coursework.exercises.definition import RATES, Arguments, WriteFunction
from coursework.exercises.judgement.blame import Diagnosis, Failure
from coursework.exercises.observer.library import solver_among
from coursework.exercises.observer.runs import Fault, FunctionNotes, RunNote

LEEWAY = 2  # how many times its rate the work may grow, for overheads and luck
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
    if not failure.run["is_slow"]:
        return "never-stops", _why_endless(fault)
    if not failure.tries_recursion:
        return not_by_recursion(failure.exercise, failure.notes)
    if not failure.exercise.speed_counts:
        return "too-slow", (
            "It takes so many steps that most of the inputs could not be checked. "
            "Look for work that is done again and again."
        )
    return (
        "too-slow",
        f"This input takes far more steps than it needs to. {_advice(failure.exercise)}",
    )


def too_steep(
    exercise: WriteFunction, cases: list[Arguments], runs: list[RunNote]
) -> Diagnosis | None:
    """Whether the work outgrows the rate that the task asks for."""
    samples = exercise.growth_samples(cases) if exercise.growth else ({}, {})
    if not all(samples):
        return None
    rate, _ = RATES[exercise.growth]
    (low, few, less), (high, many, more) = (
        max((runs[at]["cost"] / rate(size), size, runs[at]["cost"]) for at, size in sample.items())
        for sample in samples
    )
    if high <= LEEWAY * low:
        return None
    return "too-slow", (
        f"The results are right, but it takes about {less:,} steps and comparisons at size {few}, "
        f"and {more:,} at size {many}. {_advice(exercise)}"
    )


def _advice(exercise: WriteFunction) -> str:
    rate = f"The work should grow no faster than {exercise.growth}." if exercise.growth else ""
    return f"{rate} {exercise.speed_advice}".strip()


def descent(fault: Fault) -> str:
    """Where a runaway recursion went, as the start of a sentence. Other faults give none."""
    calls = ", ".join(f"`{label}`" for label in fault["descent"])
    if fault["is_cycle"]:
        return f"{calls} is given an object that a waiting call was given already"
    if fault["repeats"]:
        return f"{calls} leads to the very same call again"
    return calls and f"The calls go {calls} and on"


def _why_endless(fault: Fault) -> str:
    if fault["is_cycle"]:
        return (
            f"{descent(fault)}: the links go round in a cycle. "
            "Should it remember where it has been, or is one of the links wrong?"
        )
    if fault["repeats"]:
        return (
            f"{descent(fault)}, so it comes no closer to an end. "
            "Is a base case missing, or does the problem fail to shrink?"
        )
    if fault["descent"]:
        return (
            f"{descent(fault)}, and meet no base case. "
            "Is one missing, or do the arguments step past it?"
        )
    if fault["kind"] in ("too-many-steps", "too-slow"):
        return (
            "It was still working long after a right answer would have finished. "
            "Does every loop end? One that adds to the list it runs over does not."
        )
    return fault["message"]


def no_recursion(failure: Failure) -> Diagnosis | None:
    return None if failure.tries_recursion else not_by_recursion(failure.exercise, failure.notes)


def not_by_recursion(
    exercise: WriteFunction, notes: FunctionNotes, opening: str = "When it runs,"
) -> Diagnosis:
    """What does the work, given that recursion does not."""
    if name := solver_among(notes["library"], exercise.solvers()):
        return uses_library(name, opening)
    advice = RECURSION_ADVICE.get(notes["recursion"], RECURSION_ADVICE["absent"])
    return "not-recursive", f"{opening} {advice}"


def ruled_out(exercise: WriteFunction, notes: FunctionNotes) -> Diagnosis | None:
    """Whether the answer uses what it may not. Recursion beside that makes no difference."""
    if name := _shortcut(exercise, notes):
        return uses_library(name)
    if name := ruled_out_name(exercise, notes):
        return "forbidden", f"It uses `{name}`, and the task is to do without that."
    return None


def ruled_out_name(exercise: WriteFunction, notes: FunctionNotes) -> str | None:
    """The first function, method or operator that the answer uses and may not."""
    forbidden = (name for name in exercise.forbidden if _uses(name, notes))
    return _shortcut(exercise, notes) or next(forbidden, None)


def _shortcut(exercise: WriteFunction, notes: FunctionNotes) -> str | None:
    shortcuts = (name.rpartition(".")[2] for name in exercise.shortcuts if _uses(name, notes))
    return notes["solver"] or next(shortcuts, None)


def _uses(name: str, notes: FunctionNotes) -> bool:
    """A bare name stands for any operator, method or library function that is so called."""
    if "." not in name:
        return name in notes["operations"] + [each.rpartition(".")[2] for each in notes["library"]]
    with suppress(ImportError, AttributeError):  # `bisect.bisect` calls itself something else
        function = resolve_name(name)
        name = f"{function.__module__}.{function.__name__}"
    return name in notes["library"]


def uses_library(name: str, opening: str = "When it runs,") -> Diagnosis:
    return "uses-library", (
        f"{opening} it relies on the ready-made `{name}`. "
        "Write the recursion yourself, and keep the library for comparing results."
    )
