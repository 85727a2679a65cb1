"""Findings on how an answer works: too slowly, by what is ruled out, or without recursion."""

from contextlib import suppress
from pkgutil import resolve_name

from coursework.exercises.definition import RATES, Arguments, WriteFunction
from coursework.exercises.observer.library import solver_among
from coursework.exercises.observer.notes import Finding, FunctionNotes

LEEWAY = 2  # how many times its rate the work may grow, for overheads and luck


def too_many_steps(exercise: WriteFunction, notes: FunctionNotes) -> Finding:
    """Return the finding for the answer in `notes`, which ran out of steps but seems to end."""
    if not exercise.speed_counts:
        message = "It takes so many steps that most of the inputs could not be checked."
        return Finding("too-slow", f"{message} Look for work that is done again and again.")
    advice = _speed_advice(exercise)
    if notes["has_memo"] and not exercise.backtracking:
        advice += " If you keep results already, check that later calls find them."
    return Finding("too-slow", f"This input takes far more steps than it needs to. {advice}")


def too_steep(
    exercise: WriteFunction, cases: list[Arguments], notes: FunctionNotes
) -> Finding | None:
    """Return a finding if the costs in `notes`, on the inputs `cases`, outgrow the rate of
    `exercise`.
    """
    samples = exercise.growth_samples(cases) if exercise.growth else ({}, {})
    if not all(samples):
        return None
    rate, costs = RATES[exercise.growth][0], [run["cost"] for run in notes["runs"]]
    (low, few, less), (high, many, more) = (
        max((costs[at] / rate(size), size, costs[at]) for at, size in sample.items())
        for sample in samples
    )
    message = (
        f"The results are right, but it takes about {less:,} operations at size {few}, "
        f"and {more:,} or more at size {many}. {_speed_advice(exercise)}"
    )
    return Finding("too-slow", message) if high > LEEWAY * low else None


def too_many_calls(exercise: WriteFunction, notes: FunctionNotes) -> Finding | None:
    """Return a finding if a run in `notes` makes more recursive calls than `exercise` allows."""
    calls = max(run["recursive_calls"] for run in notes["runs"])
    message = (
        f"The results are right so far, but one input takes {calls:,} calls or candidates, "
        f"where {exercise.max_calls:,} are plenty. {_speed_advice(exercise)}"
    )
    return Finding("too-slow", message) if 0 < exercise.max_calls < calls else None


def _speed_advice(exercise: WriteFunction) -> str:
    """Return the growth rate that `exercise` asks for and its advice on speed, as text, or ""."""
    rate = f"The work should grow no faster than {exercise.growth}." if exercise.growth else ""
    return f"{rate} {exercise.speed_advice}".strip()


def not_recursive(exercise: WriteFunction, notes: FunctionNotes, opening: str) -> Finding:
    """Return the finding that no function in `notes` calls itself. Its text starts with
    `opening`.
    """
    if name := solver_among(notes["library"], exercise.solvers()):
        return _uses_library(name, opening)
    advice = "Solve a smaller case by a call, and build on that."
    return Finding("not-recursive", f"{opening} no function calls itself. {advice}")


def ruled_out(exercise: WriteFunction, notes: FunctionNotes) -> tuple[str, Finding] | None:
    """Return the first name that the answer in `notes` uses and `exercise` bars, with its finding,
    or None.
    """
    shortcuts = (name.rpartition(".")[2] for name in exercise.shortcuts if _uses(name, notes))
    if name := notes["solver"] or next(shortcuts, None):
        return name, _uses_library(name, "When it runs,")
    for name in notes["recursive_names"] if "recursion" in exercise.forbidden else ():
        return name, Finding("forbidden", f"This task asks for a loop, but `{name}` calls itself.")
    for name in exercise.forbidden:
        if _uses(name, notes):
            return name, Finding(
                "forbidden", f"It uses `{name}`, and the task is to do without that."
            )
    return None


def _uses(name: str, notes: FunctionNotes) -> bool:
    """Tell whether the answer in `notes` uses `name`. A bare name fits any operator, method or
    function.
    """
    if "." not in name:
        return name in notes["operations"] + [each.rpartition(".")[2] for each in notes["library"]]
    with suppress(ImportError, AttributeError):  # `bisect.bisect` calls itself something else
        function = resolve_name(name)
        name = f"{function.__module__}.{function.__name__}"
    return name in notes["library"]


def _uses_library(name: str, opening: str) -> Finding:
    """Return the finding that an answer relies on the ready-made `name`. Its text starts with
    `opening`.
    """
    advice = "Write the recursion yourself, and keep the library for comparing results."
    return Finding("uses-library", f"{opening} it relies on the ready-made `{name}`. {advice}")
