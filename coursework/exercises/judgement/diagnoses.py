"""What the failing run itself shows. A cause that needs an experiment is left to `repair`.

Each rule gives a code and a message, or None if it does not fit.
"""

from coursework.exercises.judgement.blame import Diagnosis, Failure
from coursework.exercises.judgement.pitfalls import pitfall
from coursework.exercises.judgement.stops import descent, no_recursion, stopped
from coursework.exercises.observer.runs import CallNote, FunctionNotes
from coursework.exercises.values import frozen


def diagnose(failure: Failure) -> Diagnosis:
    """The first rule that fits. The more telling evidence comes first."""
    rules = (
        stopped,
        _prints_instead,
        _carried_over,
        _raised,
        pitfall,
        no_recursion,
        _aliased,
        _leftover,
        _returns_nothing,
        _returns_too_much,
        _wrong_base_case,
    )
    return next(filter(None, (rule(failure) for rule in rules)), None) or wrong_step(failure)


def symptom(failure: Failure, quoted: str = "") -> str:
    """What happened to a run that gave no result. A statement already `quoted` is not repeated."""
    fault, calls = failure.fault, failure.run["calls"]
    if fault is None:
        return ""
    if fault["is_stop"]:
        return f"{descent(fault)}." if fault["descent"] else ""
    if fault["call"] is None:
        return f"The call could not start (`{fault['message']}`)."
    label = f"`{calls[fault['call']]['label']}`" if calls else "A call"
    place = f" at `{fault['statement']}`" if fault["statement"] else ""
    place = " here" if quoted and quoted == fault["statement"] else place
    return f"{label} raised `{fault['message']}`{place}."


def _prints_instead(failure: Failure) -> Diagnosis | None:
    gave_nothing = _tripped_on_none(failure) if failure.fault else failure.actual is None
    if not gave_nothing or not any(run["printed"].strip() for run in failure.notes["runs"]):
        return None
    # Prints for debugging may go with any other mistake.
    printed_answer = failure.run["printed"].strip() == str(failure.expected)
    if _ever_gives_a_value(failure.notes) and not printed_answer:
        return None
    return "prints-instead", (
        "`print` shows a value to you, but the caller never receives it. "
        "Use `return` to hand the answer back."
    )


def _ever_gives_a_value(notes: FunctionNotes) -> bool:
    calls = (call for run in notes["runs"] for call in run["calls"])
    return any(
        call["gave"] not in (None, "None") for call in calls if call["name"] == notes["name"]
    )


def _tripped_on_none(failure: Failure) -> CallNote | None:
    """The call whose `None` its caller failed on."""
    fault = failure.fault
    if fault is None or "NoneType" not in fault["message"] or failure.exercise.objection:
        return None
    below = (call for call in reversed(failure.run["calls"]) if call["parent"] == fault["call"])
    return next((call for call in below if call["gave"] == "None"), None)


def _carried_over(failure: Failure) -> Diagnosis | None:
    if failure.run.get("alone", failure.run["result"]) == failure.run["result"]:
        return None
    return "shared-state", (
        "The result depends on which calls came before. Look for a global variable, or a default "
        "argument such as `found=[]`, that keeps its contents from one call to the next."
    )


def _raised(failure: Failure) -> Diagnosis | None:
    if failure.fault is None:
        return None
    if silent := _tripped_on_none(failure):
        return "result-dropped", f"`{silent['label']}` returned `None`. Then {symptom(failure)}"
    if failure.fault["call"] is None and "argument" in failure.fault["message"]:
        advice = "Keep the parameters that the task gives; any extra ones need default values."
        return "raises", f"{symptom(failure)} {advice}"
    return "raises", symptom(failure)


def _aliased(failure: Failure) -> Diagnosis | None:
    """One list in two places is wrong for certain only if no two items should be equal."""
    expected = failure.expected
    if not failure.run["aliased"] or not isinstance(expected, list | tuple):
        return None
    if len(set(frozen(expected))) < len(expected):
        return None
    return "shared-state", (
        "The result holds one and the same list several times, so a change to it shows everywhere."
    )


def _leftover(failure: Failure) -> Diagnosis | None:
    """A search for one solution may rightly keep its marks on the places that it has tried."""
    left = failure.run.get("leftover")
    if left is None or (left["is_mark"] and failure.exercise.objection):
        return None
    return "missing-undo", (
        f"`{left['call']}` finds `{left['name']}` as `{left['before']}` and leaves it as "
        f"`{left['after']}`, and the search goes on with that change in place."
    )


def _returns_nothing(failure: Failure) -> Diagnosis | None:
    if failure.actual is not None or len(failure.run["calls"]) < 2 or failure.exercise.objection:
        return None
    return "result-dropped", (
        f"{_culprit(failure)} makes its calls, but the result is `None`. "
        "Does every path through the function end in `return` with a value?"
    )


def _returns_too_much(failure: Failure) -> Diagnosis | None:
    is_pair = isinstance(failure.actual, tuple) and len(failure.actual) == 2
    if not is_pair or not isinstance(failure.expected, int | str):
        return None
    if failure.expected not in failure.actual:
        return None
    return "wrong-step", (
        "The right value is there, but as half of a pair. "
        "Let a helper return the pair, and return only the value from this function."
    )


def _wrong_base_case(failure: Failure) -> Diagnosis | None:
    if failure.blame is None or not failure.is_base_case_wrong:
        return None
    call = failure.run["calls"][failure.blame.index]
    return "wrong-base-case", (
        f"`{call['label']}` answers `{call['gave']}` without recursing. "
        "Is that the right value, and should this input stop there?"
    )


def wrong_step(failure: Failure) -> Diagnosis:
    """What can be said of any wrong result."""
    blame = failure.blame
    if blame and blame.trusts_below:
        advice = "Check what it asks them, and what it does with their answers."
        finding = f"{_culprit(failure)} gets right answers from its calls, but its own is wrong."
    else:
        advice = "Work it out by hand, and see where the run parts from you."
        finding = "This is the smallest input tried that goes wrong."
    return "wrong-step", finding if failure.remark else f"{finding} {advice}"


def _culprit(failure: Failure) -> str:
    if failure.blame is None:
        return "The function"
    return f"`{failure.run['calls'][failure.blame.index]['label']}`"
