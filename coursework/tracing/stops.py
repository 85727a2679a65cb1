"""Why the recorder ended a run, in plain words."""

import ast
from collections.abc import Sequence
from itertools import pairwise
from types import FrameType, ModuleType
from typing import Literal, Protocol

from coursework.support import counted
from coursework.tracing.calls import Call
from coursework.tracing.effects import Effects
from coursework.tracing.source import Statement, names_in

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
ENDLESS_ROUNDS = 500
GROWING_METHODS = ("append", "extend", "insert")
FINITE_TYPES = (int, str, range, list, tuple, set, frozenset, dict, ModuleType)
FINITE_FUNCTIONS = {"range", "len", "enumerate", "zip", "reversed", "items", "keys", "values"}
FINITE_FUNCTIONS |= {"split", "product", "permutations", "combinations"}


# Those that need no diagnosis. Some have a place for a name or a number.
MESSAGES: dict[StopKind, str] = {
    "runaway-recursion": "A library function recursed as deep as Python allows. "
    "Was it given a value that is nested thousands of levels deep?",
    "endless-loop": "{} kept working without finishing. "
    "Does it run over something endless, or huge?",
    "too-many-steps": "The run was still going after {} and {}. "
    "Try a smaller input, or look for work that is done again and again.",
    "print-flood": "The run printed more than {:,} characters. "
    "Is there a print inside a loop or a recursion that does not end?",
    "huge-value": "The value of {} grew so big that it would soon fill the memory. "
    "Does it grow at every step, with nothing to stop it?",
    "too-slow": "The run spent too long inside slow operations, such as searching or copying a "
    "value that keeps growing. Does every loop end? If so, try a smaller input.",
    "input": "The function called input(), but nobody can type during a recording. "
    "Pass the value as an argument instead.",
    "exit": "The function called exit(), which ends the whole program. Use return to end one call.",
    "interrupt": "The run was interrupted.",
}


class Stop(BaseException):
    """The recorder's own end to a run. Not an `Exception`: it is no fault for code to handle."""

    def __init__(
        self, kind: StopKind, message: str, repeated: Call | None = None, call: Call | None = None
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.repeated = repeated  # the first call to have the arguments of one waiting for it
        self.is_cycle = False  # whether it repeats by following links round a cycle of objects
        self.call = call  # the call that was running, or whose loop it was

    def __repr__(self) -> str:
        return f"Stop({self.kind!r}, {self.message!r})"


def stop(kind: StopKind, *details: object) -> Stop:
    return Stop(kind, MESSAGES[kind].format(*details))


def runaway_recursion(stack: list[Call]) -> Stop:
    """The calls on the stack, outermost first, went too deep."""
    opening = f"The recursion went {len(stack):,} calls deep without returning."
    own = [call for call in stack if call.routine is stack[-1].routine]
    repeated: Call | None
    if cycle := _first_cycle(own):
        repeated, name = cycle
        reason = (
            f"In {repeated.label}, {name} is the same object again that a waiting call "
            "was given: the links go round in a cycle. Should the function remember where it has "
            "been, or is one of the links wrong?"
        )
    elif repeated := _first_repeat(own):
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
    runaway = Stop("runaway-recursion", f"{opening} {reason}", repeated)
    runaway.is_cycle = cycle is not None
    return runaway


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


class OpenCall(Protocol):
    """A call on the stack, as the tracer knows it."""

    call: Call
    frame: FrameType
    effects: Effects  # of its running statement
    rounds: dict[int, tuple[int, int]]  # of the loop on each line, and since which step


def out_of_steps(
    stack: Sequence[OpenCall], steps: int, calls: list[Call], unseen: int | None = None
) -> Stop:
    """The steps are used up or, if it is given, the budget for work that is `unseen`."""
    if blamed := _long_loop(stack, steps):
        return blamed
    if unseen is not None:
        top = max(stack, key=lambda waiting: waiting.call.unseen, default=None)
        if top is None:
            return stop("endless-loop", "The function")
        if top.call.unseen > unseen // 2:
            return stop("endless-loop", f"Line {_place(top.call, top.effects.line)}")
    return stop("too-many-steps", counted(steps, "step"), counted(len(calls), "call"))


def _long_loop(stack: Sequence[OpenCall], steps: int) -> Stop | None:
    """Blame a loop that has gone round and round for most of the run."""
    enough = min(ENDLESS_ROUNDS, max(steps // 20, 20))
    loops = [
        (rounds, top, line)
        for top in stack
        for line, (rounds, since) in top.rounds.items()
        if since <= steps // 2 and top.call.routine.is_in_loop(top.effects.line, line)
    ]
    loops.sort(key=lambda loop: -loop[0])
    for rounds, top, line in loops:
        if rounds >= enough and not _is_finite_loop(
            top.call.routine.statements.get(line), top.frame
        ):
            message = (
                f"The loop on line {_place(top.call, line)} went round {rounds:,} "
                "times without finishing. Does each round bring it closer to its end?"
            )
            return Stop("endless-loop", message, call=top.call)
    if not loops or loops[0][1].call.steps <= steps // 2:
        return None
    rounds, top, line = loops[0]
    message = (
        f"The run was still going after {counted(steps, 'step')}: that is too much work to record. "
        f"The loop on line {_place(top.call, line)} had gone round "
        f"{counted(rounds, 'time')}. Try a smaller input, or look for a way with less work."
    )
    return Stop("too-many-steps", message, call=top.call)


def _place(call: Call, line: int) -> str:
    return f"{call.routine.shown_line(line)} of {call.label}"


def _is_finite_loop(loop: Statement | None, frame: FrameType) -> bool:
    """Whether it is a `for` loop over something that is sure to run out."""
    if not isinstance(loop, ast.For):
        return False
    calls = [node.func for node in ast.walk(loop.iter) if isinstance(node, ast.Call)]
    callees = {ast.unparse(callee).rpartition(".")[2] for callee in calls}
    if isinstance(loop.iter, ast.Call) and ast.unparse(loop.iter.func) in ("range", "sorted"):
        return True
    names = names_in(loop.iter) - callees
    inside = (node for statement in loop.body for node in ast.walk(statement))
    grown = (n.value for n in inside if isinstance(n, ast.Attribute) and n.attr in GROWING_METHODS)
    updated = (node.target for node in ast.walk(loop) if isinstance(node, ast.AugAssign))
    if not callees <= FINITE_FUNCTIONS or any(names & names_in(n) for n in (*grown, *updated)):
        return False
    variables = {**frame.f_globals, **frame.f_locals}
    return all(type(variables.get(name)) in FINITE_TYPES for name in names)
