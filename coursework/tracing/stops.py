"""Why the recorder ended a run, in plain words."""

from itertools import pairwise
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
MAX_PERIOD = 200  # calls
MAX_COMPARED = 1_000  # items


class Stop(BaseException):
    """The recorder's own end to a run. Not an `Exception`: it is no fault for code to handle."""

    def __init__(self, kind: StopKind, message: str, repeated: Call | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.repeated = repeated  # the first call to have the arguments of one waiting for it
        self.is_cycle = False  # whether it repeats by following links round a cycle of objects
        self.call: Call | None = None  # the call that was running, or whose loop it was

    def __repr__(self) -> str:
        return f"Stop({self.kind!r}, {self.message!r})"


def runaway_recursion(stack: list[Call]) -> Stop:
    """The calls on the stack, outermost first, went too deep."""
    opening = f"The recursion went {len(stack):,} calls deep without returning."
    own = [call for call in stack if call.routine is stack[-1].routine]
    if cycle := _first_cycle(own):
        return _round_a_cycle(opening, *cycle)
    if repeated := _first_repeat(own):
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


def _first_repeat(calls: list[Call]) -> Call | None:
    """A repeat counts only if the deepest call is one too: early repeats may be innocent."""
    periods = range(1, min(len(calls), MAX_PERIOD))
    period = next((back for back in periods if _is_repeat(calls[-1 - back], calls[-1])), None)
    if period is None:
        return None
    pairs = zip(calls, calls[period:], strict=False)
    return next(later for earlier, later in pairs if _is_repeat(earlier, later))


def _is_repeat(earlier: Call, later: Call) -> bool:
    ours, theirs = earlier.given.values(), later.given.values()
    return bool(later.recording.heap.same(ours, earlier.start, theirs, later.start, MAX_COMPARED))


def _first_cycle(calls: list[Call]) -> tuple[Call, str] | None:
    """The first call to be given an object again by following links, and that parameter."""
    for name, last in calls[-1].given.items():
        path = [id(call.given.get(name)) for call in calls]
        if id(last) not in calls[-1].recording.heap.histories or id(last) not in path[:-1]:
            continue
        first_met: dict[int, int] = {}
        again = next(at for at, key in enumerate(path) if first_met.setdefault(key, at) != at)
        lap = calls[first_met[path[again]] : again + 1]
        if all(_is_linked(earlier, later, name) for earlier, later in pairwise(lap)):
            return calls[again], name
    return None


def _is_linked(earlier: Call, later: Call, name: str) -> bool:
    """Whether the one argument holds the other, directly or in containers of its own."""
    heap = later.recording.heap
    level = [earlier.given[name]]
    for _ in range(3):
        contents = (heap.contents(holder, later.start) for holder in level)
        held = [item for items in contents if isinstance(items, list) for item in items]
        if any(item is later.given[name] for item in held):
            return True
        level = [item for item in held if type(item) in (list, tuple, set, dict)]
    return False


def _round_a_cycle(opening: str, repeated: Call, name: str) -> Stop:
    stop = Stop(
        "runaway-recursion",
        f"{opening} In {repeated.label}, {name} is the same object again that a waiting call "
        "was given: the links go round in a cycle. Should the function remember where it has "
        "been, or is one of the links wrong?",
        repeated,
    )
    stop.is_cycle = True
    return stop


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


def too_many_rounds(call: Call, line: int, rounds: int, steps: int) -> Stop:
    """The steps went on loops that may well end, given time."""
    stop = Stop(
        "too-many-steps",
        f"The run was still going after {counted(steps, 'step')}: that is too much work to record. "
        f"The loop on line {call.routine.shown_line(line)} of {call.label} had gone round "
        f"{counted(rounds, 'time')}. Try a smaller input, or look for a way with less work.",
    )
    stop.call = call
    return stop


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
