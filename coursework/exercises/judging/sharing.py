"""Diagnoses for calls that disturb one another through something that they share."""

from coursework.exercises.judging.evidence import Diagnosis, Failure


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
