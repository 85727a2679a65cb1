"""Why the recorder ended a run, in plain words."""

from typing import Literal

from coursework.tracing.calls import Call
from coursework.tracing.reprs import counted

StopKind = Literal[
    "runaway-recursion",
    "endless-loop",
    "too-many-steps",
    "print-flood",
    "huge-value",
    "too-slow",
    "input",
    "exit",
    "interrupt",  # only while the frames unwind: `trace` then raises KeyboardInterrupt
]
CALLS_QUOTED = 3


class Stop(BaseException):
    """The recorder's own end to a run. Not an `Exception`: it is no fault for code to handle."""

    def __init__(self, kind: StopKind, message: str, repeated: Call | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.repeated = repeated  # the first call to have the arguments of one waiting for it
        self.call: Call | None = None  # the call that was running, or whose loop it was

    def __repr__(self) -> str:
        return f"Stop({self.kind!r}, {self.message!r})"


def runaway_recursion(stack: list[Call]) -> Stop:
    """The calls on the stack, outermost first, went too deep."""
    opening = f"The recursion went {len(stack):,} calls deep without returning."
    if repeated := _first_repeat(stack):
        reason = (
            f"{repeated.label} leads to {repeated.label} again: the arguments repeat, "
            "so it comes no closer to a base case."
        )
    else:
        start = ", ".join(call.label for call in stack[:CALLS_QUOTED])
        reason = (
            f"It went {start}, … {stack[-1].label}, and met no base case. "
            "Is one missing, or do the arguments step past it?"
        )
    return Stop("runaway-recursion", f"{opening} {reason}", repeated)


def _first_repeat(stack: list[Call]) -> Call | None:
    """A repeat counts only if the deepest call is one too: early repeats may be innocent."""
    if "…" in stack[-1].fingerprint():  # what was left out may differ
        return None
    keys = [(call.routine, call.fingerprint()) for call in stack]
    if keys[-1] not in keys[:-1]:
        return None
    seen = set()
    for call, key in zip(stack, keys, strict=True):
        if key in seen:
            return call
        seen.add(key)
    return None


def runaway_library() -> Stop:
    return Stop(
        "runaway-recursion",
        "A library function recursed as deep as Python allows. "
        "Was it given a value that is nested thousands of levels deep?",
    )


def endless_loop(call: Call, line: int, rounds: int) -> Stop:
    """The loop that starts on a line of the call has used up the run."""
    stop = Stop(
        "endless-loop",
        f"The loop on line {call.routine.shown_line(line)} of {call.label} went round {rounds:,} "
        "times without finishing. Does each round bring it closer to its end?",
    )
    stop.call = call
    return stop


def endless_line(call: Call | None, line: int) -> Stop:
    """A comprehension or a library has used up the run."""
    place = f"Line {call.routine.shown_line(line)} of {call.label}" if call else "The function"
    return Stop(
        "endless-loop",
        f"{place} kept working without finishing. Does it run over something endless, or huge?",
    )


def too_many_steps(max_steps: int, calls: int) -> Stop:
    return Stop(
        "too-many-steps",
        f"The run was still going after {counted(max_steps, 'step')} and {counted(calls, 'call')}. "
        "Try a smaller input, or look for work that is done again and again.",
    )


def print_flood(max_output: int) -> Stop:
    return Stop(
        "print-flood",
        f"The run printed more than {max_output:,} characters. "
        "Is there a print inside a loop or a recursion that does not end?",
    )


def huge_value(name: str) -> Stop:
    return Stop(
        "huge-value",
        f"The value of {name} grew so big that it would soon fill the memory. "
        "Does it grow at every step, with nothing to stop it?",
    )


def too_slow() -> Stop:
    return Stop(
        "too-slow",
        "The run spent too long inside slow operations, such as searching or copying a value "
        "that keeps growing. Does every loop end? If so, try a smaller input.",
    )


def asked_for_input() -> Stop:
    return Stop(
        "input",
        "The function called input(), but nobody can type during a recording. "
        "Pass the value as an argument instead.",
    )


def interrupted() -> Stop:
    return Stop("interrupt", "The run was interrupted.")


def exited() -> Stop:
    return Stop(
        "exit",
        "The function called exit(), which ends the whole program. Use return to end one call.",
    )
