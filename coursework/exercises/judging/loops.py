"""Diagnoses for a loop that does not give each of its choices a fair turn."""

from coursework.exercises.judging.evidence import Diagnosis, Failure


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
