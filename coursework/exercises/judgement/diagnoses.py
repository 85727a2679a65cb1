"""Naming the mistake. Each rule gives a code and a message, or None if it does not fit."""

from coursework.exercises.judgement.blame import Diagnosis, Failure
from coursework.exercises.judgement.stops import no_recursion, stopped
from coursework.exercises.observer.runs import CallNote, FunctionNotes, RunNote
from coursework.exercises.values import decode


def diagnose(failure: Failure) -> Diagnosis:
    """The first rule that fits. The more telling evidence comes first."""
    rules = (
        undo_without_choice,
        stopped,
        _prints_instead,
        _raised,
        no_recursion,
        missing_undo,
        shared_state,
        shared_between_calls,
        _result_dropped,
        _returns_too_much,
        _wrong_base_case,
        choices_lost,
    )
    return next(filter(None, (rule(failure) for rule in rules)), None) or _wrong_step(failure)


def _prints_instead(failure: Failure) -> Diagnosis | None:
    runs = failure.notes["runs"]
    gave_nothing = _tripped_on_none(failure) if failure.fault else failure.actual in (None, [])
    if not gave_nothing or not any(run["printed"].strip() for run in runs):
        return None
    # Prints for debugging may go with any other mistake.
    printed_answer = failure.run["printed"].strip() == str(failure.expected)
    printed_in_base_case = failure.position == 0 and failure.run["printed"].strip()
    is_in_place_of_result = failure.actual is None and (printed_answer or printed_in_base_case)
    if _ever_gives_a_value(failure.notes) and not is_in_place_of_result:
        return None
    return "prints-instead", (
        "`print` shows a value to you, but the caller never receives it. "
        "Use `return` to hand the answer back."
    )


def _ever_gives_a_value(notes: FunctionNotes) -> bool:
    calls = (
        call for run in notes["runs"] for call in run["calls"] if call["name"] == notes["name"]
    )
    return any(call["gave"] not in (None, "None", "[]") for call in calls)


def _tripped_on_none(failure: Failure) -> bool:
    """Whether the error came from using the `None` that some call returned."""
    fault = failure.fault
    if fault is None or "NoneType" not in fault["message"] or failure.exercise.objection:
        return False
    return any(call["gave"] == "None" for call in failure.run["calls"])


def _raised(failure: Failure) -> Diagnosis | None:
    fault, calls = failure.fault, failure.run["calls"]
    if fault is None:
        return None
    if fault["call"] is None:
        return "raises", (
            f"The call could not start (`{fault['message']}`). "
            "Keep the parameters that the task gives; any extra ones need default values."
        )
    call = calls[fault["call"]] if calls else None
    label = f"`{call['label']}`" if call else "A call"
    place = f" at `{fault['statement']}`" if fault["statement"] else ""
    event = f"{label} raised `{fault['message']}`{place}."
    looked_inside = fault["kind"] == "IndexError" or any(
        words in fault["message"] for words in ("unpack", "not subscriptable")
    )
    if _tripped_on_none(failure):
        silent = next(call for call in reversed(calls) if call["gave"] == "None")
        return "result-dropped", (
            f"`{silent['label']}` returned `None`, and its caller then failed{place}. "
            "Does every path through the function end in `return` with a value?"
        )
    if call and looked_inside and _met_empty_input(failure, call):
        return "wrong-base-case", f"{event} No base case catches the empty input before that."
    return missing_undo(failure) or carried_over(failure) or ("raises", event)


def _met_empty_input(failure: Failure, call: CallNote) -> bool:
    """Only the exercise's own arguments count: a helper's empty list may be there to be filled."""
    arguments = decode(call["arguments"]) if "arguments" in call else failure.arguments
    return failure.tries_recursion and any(value in (None, "", [], ()) for value in arguments)


def _result_dropped(failure: Failure) -> Diagnosis | None:
    slip, calls = failure.notes["dropped"], failure.run["calls"]
    made_calls = len(calls) != 1
    if slip is not None and (made_calls or failure.position > 0):
        return "result-dropped", (
            f"`{slip['statement']}` works out an answer, but nothing uses it. "
            "Return it, or combine it into this call's own result."
        )
    if failure.actual is None and made_calls and not failure.exercise.objection:
        return "result-dropped", (
            f"{_culprit(failure)} makes its calls, but then returns `None`. "
            "Does every path through the function end in `return` with a value?"
        )
    return None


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
    blame, calls = failure.blame, failure.run["calls"]
    if blame is None:
        return None
    culprit, recursive = calls[blame.index], failure.notes["recursive_names"]
    chain = [culprit] * (culprit["name"] in recursive) + blame.below
    last = chain[-1] if chain else culprit
    if len(chain) > 1:
        # Without an oracle for the helper, all that can be told is that its answer went up intact.
        passed_up = failure.position == 0 and last["gave"] == culprit["gave"] and len(chain) == 2
        if not passed_up or blame.trusts_below:
            return None
    elif last["gave"] == "None" and not failure.exercise.objection:
        return "wrong-base-case", (
            f"`{last['label']}` stops without recursing, and returns `None`. "
            "A case that stops must still return the whole answer for its input."
        )
    elif not _is_base_case(failure, last, blame.arguments or failure.arguments):
        return None
    return "wrong-base-case", (
        f"`{last['label']}` answers `{last['gave']}` without recursing. "
        "Is that the right value, and should this input stop there?"
    )


def _is_base_case(failure: Failure, call: CallNote, arguments: tuple[object, ...]) -> bool:
    """A call that does not recurse may only have failed a test that belongs to the step."""
    if all(map(_is_tiny, arguments, failure.cases[0])):
        return True
    if call["line"] == _last_line(failure.notes["runs"][0], call["name"]):
        return failure.notes["runs"][0]["nesting"] == 1
    return call["gave"] not in ("True", "False", "None", "-1", "0", "[]")


def _is_tiny(argument: object, smallest: object) -> bool:
    size = len(argument) if isinstance(argument, str | list) else argument
    return argument == smallest or size in (0, 1)


def _last_line(run: RunNote, name: str) -> int | None:
    return next((call["line"] for call in run["calls"] if call["name"] == name), None)


def _wrong_step(failure: Failure) -> Diagnosis:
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


# Calls that disturb one another through something that they share


def missing_undo(failure: Failure) -> Diagnosis | None:
    slip = failure.notes["not_undone"]
    if slip is None or not failure.exercise.backtracking or failure.run["nesting"] < 2:
        return None
    return "missing-undo", (
        f"`{slip['statement']}` changes `{slip['variable']}`, which all the calls share, and the "
        "change is still there when the next choice is tried. Undo it after the recursive call."
    )


def shared_state(failure: Failure) -> Diagnosis | None:
    if any(run["aliased"] for run in failure.notes["runs"]):
        return "shared-state", (
            "The result holds one and the same list several times, so a change to it shows "
            "everywhere. Store a copy, such as `list(chosen)`, or build a new list."
        )
    if slip := failure.notes["repeated_row"]:
        return "shared-state", (
            f"`{slip['statement']}` repeats one and the same row, so a change to it shows in all. "
            "Make each row afresh, with a comprehension."
        )
    return carried_over(failure)


def shared_between_calls(failure: Failure) -> Diagnosis | None:
    slip, blame = failure.notes["overwritten"], failure.blame
    if slip is not None and failure.run["nesting"] > 2:
        return "shared-state", (
            f"`{slip['statement']}` keeps a result in `{slip['variable']}`, which all the calls "
            "share, so the next call can overwrite it. Use a local variable."
        )
    if blame is None or not blame.trusts_below:
        return None
    for call in [call for call in blame.below if call["parent"] == blame.index][:-1]:
        if (changed := call.get("changed")) and failure.run["calls"][0].get("changed"):
            return "shared-state", (
                f"`{call['label']}` changes `{changed[0]}`, and the next call gets what is left. "
                "Give each call a slice or a copy, or put back what you take."
            )
    return None


def carried_over(failure: Failure) -> Diagnosis | None:
    runs = failure.notes["runs"]
    if all(run.get("alone", run["result"]) == run["result"] for run in runs):
        return None
    return "shared-state", (
        "The result depends on which calls came before. Look for a global variable, or a default "
        "argument such as `found=[]`, that keeps its contents from one call to the next."
    )


# A loop that does not give each of its choices a fair turn


def undo_without_choice(failure: Failure) -> Diagnosis | None:
    slip = failure.notes["in_loops"].get("stray-undo")
    if slip is None or failure.run["nesting"] < 2:
        return None
    return "wrong-step", (
        f"`{slip['statement']}` also runs when the `if` above it adds nothing to "
        f"`{slip['variable']}`, and then takes back an earlier choice. Undo only what was done."
    )


def choices_lost(failure: Failure) -> Diagnosis | None:
    slips = failure.notes["in_loops"]
    if slip := slips.get("early-return"):
        return "wrong-step", (
            f"`{slip['statement']}` is inside the loop, so the first turn is also the last. "
            "Return only when every choice has had its turn."
        )
    # Outside backtracking, a loop may rightly look for the one place at which to recurse.
    if failure.exercise.backtracking and (slip := slips.get("returned-call")):
        return "wrong-step", (
            f"`{slip['statement']}` leaves the loop at the first choice that it tries, even if "
            "that is a dead end. Keep the call's result, and let the other choices have their turn."
        )
    if slip := slips.get("replaced-result"):
        return "result-dropped", (
            f"`{slip['statement']}` replaces `{slip['variable']}` on each turn of the loop, so "
            "only the last choice counts. Combine each result with the earlier ones."
        )
    return None
