"""What to say of a failure, from the notes alone. A cause that needs an experiment is in `repair`.

The order is: a fact that the run shows, a known wrong strategy, and then only what happened.
"""

from collections.abc import Iterator

from coursework.exercises.judgement.blame import Failure
from coursework.exercises.judgement.method import not_recursive, too_many_steps
from coursework.exercises.judgement.pitfalls import matching_pitfalls
from coursework.exercises.observer.notes import Finding, Lines
from coursework.exercises.report import DIAGNOSES
from coursework.exercises.values import decode, frozen, size_of

CARRIED_OVER = (
    "The result depends on which calls came before. Look for a global variable, or a default "
    "argument such as `found=[]`, that keeps its contents from one call to the next."
)
ALIASED = (
    "The result holds one and the same list several times, so a change to it shows everywhere."
)
HALF_OF_A_PAIR = (
    "The right value is there, but as half of a pair. "
    "Let a helper return the pair, and return only the value from this function."
)
NO_RECURSION_EITHER = "Also, no function calls itself, and the task asks for recursion."


def diagnose(failure: Failure) -> Finding:
    """Return the most telling finding about `failure`."""
    notes, exercise = failure.notes, failure.exercise
    finding = next(_facts(failure), None) or next(matching_pitfalls(failure), None)
    is_endless = failure.fault and failure.fault["is_stop"] and not failure.run["is_slow"]
    if notes["mentions_itself"] or notes["recursive_names"] or not exercise.recursive:
        return finding or _what_happened(failure)
    if not finding and (is_endless or (failure.fault and not failure.fault["is_stop"])):
        finding = _what_happened(failure)
    if finding and finding.strength != "certain":
        return finding._replace(message=f"{finding.message} {NO_RECURSION_EITHER}")
    return finding or not_recursive(exercise, notes, "When it runs,")


def with_symptom(finding: Finding, failure: Failure) -> Finding:
    """Return `finding`, opened with what happened to the run of `failure` if it gave no result."""
    if not (fault := failure.fault):
        return finding
    symptom = "This input takes too many steps." if failure.run["is_slow"] else fault["message"]
    if not fault["is_stop"] and fault["lines"] and fault["lines"] != finding.lines:
        symptom = f"{symptom.removesuffix('.')} at `{fault['lines'][-1].strip()}`."
    code = finding.code
    if fault["is_stop"] and code.startswith("wrong-"):
        code = "too-slow" if failure.run["is_slow"] else "never-stops"
    elif code == "wrong-step":
        code = "raises"
    return finding._replace(code=code, message=f"{symptom} {finding.message}".strip())


def _facts(failure: Failure) -> Iterator[Finding]:
    """Yield what the run of `failure` itself shows to be wrong, the most certain finding first."""
    run = failure.run
    fact = Finding(*run["fact"]) if "fact" in run else None
    if fact and fact.code not in DIAGNOSES:  # the notes come from where the student's code ran
        raise ValueError("a fact has no diagnosis")
    if fact and fact.strength == "certain":
        yield fact
    if run.get("alone", run["result"]) != run["result"]:
        yield Finding("shared-state", CARRIED_OVER, run.get("default"))
    if fact:
        yield with_symptom(fact, failure)


def _what_happened(failure: Failure) -> Finding:
    """Return a finding that names no cause."""
    fault, actual, expected = failure.fault, failure.actual, failure.expected
    if fault and failure.run["is_slow"]:
        return too_many_steps(failure.exercise, failure.notes)
    if fault:
        code = "never-stops" if fault["is_stop"] else "raises"
        message = f"{fault['message']} {fault['advice']}".strip()
        return Finding(code, message, fault["lines"], fault["call"])
    # One list in two places is wrong for certain only if no two items should be equal.
    is_list = isinstance(expected, list | tuple)
    if failure.run["aliased"] and is_list and len(set(frozen(expected))) == len(expected):
        return Finding("shared-state", ALIASED)
    is_pair = isinstance(actual, tuple) and len(actual) == 2
    if is_pair and isinstance(expected, int | str) and expected in actual:
        return Finding("wrong-step", HALF_OF_A_PAIR)
    return _wrong_call(failure)


def _wrong_call(failure: Failure) -> Finding:
    """Return a finding on the call to blame, with the `return` that makes its wrong answer."""
    blame = failure.blame
    lines: Lines | None = blame.call.get("lines") if blame else None
    if blame and blame.trusts_below:
        message = (
            f"`{blame.call['label']}` gets right answers from its calls, but its own is wrong."
        )
        advice = " Check what it asks them, and what it does with their answers."
        return Finding("wrong-step", message + advice * (not failure.remark), lines, blame.position)
    if blame and lines and not blame.below:
        message = (
            f"`{blame.call['label']}` answers `{blame.call['gave']}` here, without recursing. "
            "Is that the right value, and should this input stop here?"
        )
        pairs = zip(decode(blame.call["arguments"]), failure.cases[0], strict=False)
        is_tiny = all(each == smallest or size_of(each) <= 1 for each, smallest in pairs)
        return Finding(
            "wrong-base-case" if is_tiny else "wrong-step", message, lines, blame.position
        )
    advice = " Work it out by hand, and find the first step at which the run differs."
    message = "This is the smallest input tried that goes wrong." + advice * (not failure.remark)
    return Finding("wrong-step", message, call=blame.position if blame else None)
