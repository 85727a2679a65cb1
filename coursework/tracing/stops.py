"""Why the recorder ended a run, in plain words."""

import ast
from collections.abc import Sequence
from itertools import count, cycle, pairwise
from types import FrameType, ModuleType
from typing import Any, Literal, Protocol

from coursework.support import counted
from coursework.tracing.recording import Call
from coursework.tracing.source import Statement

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
GROWTH = (".append(", ".extend(", ".insert(", " += ")

# For the stops that need no diagnosis. Some have a place for a name or a number.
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
    """Return a stop of that `kind`, with `details` filled into its message."""
    return Stop(kind, MESSAGES[kind].format(*details))


def runaway_recursion(stack: list[Call]) -> Stop:
    """Return the stop for a `stack` of calls, outermost first, that went too deep."""
    opening = f"The recursion went {len(stack):,} calls deep without returning."
    own = [call for call in stack if call.routine is stack[-1].routine]
    repeated: Call | None
    if lap := _first_cycle(own):
        repeated, name = lap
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
    runaway.is_cycle = lap is not None
    return runaway


def _first_repeat(calls: list[Call]) -> Call | None:
    """Return the first of the nested `calls` to repeat an earlier one's arguments.

    Return None unless the deepest call is a repeat too, since early repeats may be harmless.
    """
    periods = range(1, min(len(calls), MAX_PERIOD))
    period = next((back for back in periods if _is_repeat(calls[-1 - back], calls[-1])), None)
    if period is None:
        return None
    pairs = zip(calls, calls[period:], strict=False)
    return next(later for earlier, later in pairs if _is_repeat(earlier, later))


def _is_repeat(earlier: Call, later: Call) -> bool:
    """Return whether the calls `earlier` and `later` started with equal arguments."""
    ours, theirs, heap = [*earlier.given.values()], [*later.given.values()], later.recording.heap
    return bool(heap.are_equal(ours, earlier.start, theirs, later.start, MAX_COMPARED))


def _first_cycle(calls: list[Call]) -> tuple[Call, str] | None:
    """Return the first of `calls` to meet an object again by following links, and its name."""
    for name, last in calls[-1].given.items():
        path = [id(call.given.get(name)) for call in calls]
        if id(last) not in calls[-1].recording.heap.histories or id(last) not in path[:-1]:
            continue
        first_met: dict[int, int] = {}
        again = next(at for at, key in enumerate(path) if first_met.setdefault(key, at) != at)
        lap = calls[first_met[path[again]] : again + 1]
        if all(_follows_link(earlier, later, name) for earlier, later in pairwise(lap)):
            return calls[again], name
    return None


def _follows_link(earlier: Call, later: Call, name: str) -> bool:
    """Tell whether the argument `name` of `earlier` holds that of `later`, perhaps in a list."""
    level = [earlier.given[name]]
    for _ in range(3):
        snapshots = (later.recording.heap.read(later.start, holder) for holder in level)
        held = [part for snapshot in snapshots if snapshot for part in snapshot.parts]
        if any(part is later.given[name] for part in held):
            return True
        level = [part for part in held if type(part) in (list, tuple, set, dict)]
    return False


class OpenCall(Protocol):
    """A call on the stack, as the tracer knows it."""

    call: Call
    frame: FrameType
    statement: Statement  # the one that is running
    rounds: dict[int, tuple[int, int]]  # of the loop on each line, and since which step


def out_of_steps(
    stack: Sequence[OpenCall], steps: int, calls: list[Call], unseen: int | None = None
) -> Stop:
    """Return the stop for a run that used up its `steps`, or else its budget of `unseen` work.

    It blames a loop or a line on `stack` if it can, and otherwise gives the number of `calls`.
    """
    if blamed := _long_loop(stack, steps):
        return blamed
    top = max(stack, key=lambda waiting: waiting.call.unseen, default=None)
    if unseen is None or top is None or top.call.unseen <= unseen // 2:
        return stop("too-many-steps", counted(steps, "step"), counted(len(calls), "call"))
    place = f"Line {_place(top.call, top.statement.line)}"
    if _may_be_endless(top.statement, top.frame):
        return stop("endless-loop", place)
    return Stop("too-many-steps", f"{place} does too much work to record. Try a smaller input.")


def _long_loop(stack: Sequence[OpenCall], steps: int) -> Stop | None:
    """Return a stop that names a loop on `stack` that went round for most of the `steps`."""
    enough = min(ENDLESS_ROUNDS, max(steps // 20, 20))
    loops = [
        (rounds, top, loop)
        for top in stack
        for line, (rounds, since) in top.rounds.items()
        if since <= steps // 2
        and _is_inside(top.statement, loop := top.call.routine.statements[line])
    ]
    loops.sort(key=lambda entry: -entry[0])
    for rounds, top, loop in loops:
        if rounds >= enough and _may_be_endless(loop, top.frame):
            message = (
                f"The loop on line {_place(top.call, loop.line)} went round {rounds:,} "
                "times without finishing. Does each round bring it closer to its end?"
            )
            return Stop("endless-loop", message, call=top.call)
    if not loops or loops[0][1].call.steps <= steps // 2:
        return None
    rounds, top, loop = loops[0]
    message = (
        f"The run was still going after {counted(steps, 'step')}: that is too much work to record. "
        f"The loop on line {_place(top.call, loop.line)} had gone round "
        f"{counted(rounds, 'time')}. Try a smaller input, or look for a way with less work."
    )
    return Stop("too-many-steps", message, call=top.call)


def _place(call: Call, line: int) -> str:
    """Return text like "3 of fib(2)": the number that the player gives `line`, and `call`."""
    return f"{call.routine.shown_line(line)} of {call.label}"


def _is_inside(statement: Statement, loop: Statement) -> bool:
    """Tell whether `statement` lies within `loop`. Without source, assume so."""
    if not isinstance(loop.node, ast.For | ast.While):
        return True
    return loop.line <= statement.line <= (loop.node.end_lineno or statement.line)


def _may_be_endless(statement: Statement, frame: FrameType) -> bool:
    """Tell whether there is a reason why `statement`, running in `frame`, might never end.

    There is for a `while` loop. A `for` loop or a comprehension must run over `itertools.count`
    or `cycle`, or over a list that it adds to.
    """
    node = statement.node
    if node is None or isinstance(node, ast.While):
        return True
    variables, source = {**frame.f_globals, **frame.f_locals}, ast.unparse(node)
    loops = [node] if isinstance(node, ast.For) else list(ast.walk(node))
    iterables = [loop.iter for loop in loops if isinstance(loop, ast.For | ast.comprehension)]
    named = [_class_named(part, variables) for items in iterables for part in ast.walk(items)]
    is_endless = count in named or cycle in named
    return is_endless or any(
        ast.unparse(one) + how in source for one in iterables for how in GROWTH
    )


def _class_named(node: ast.AST, variables: dict[str, Any]) -> Any:
    """Return the class of the value that `node` names, or the class that it names, if any."""
    value = variables.get(node.id) if isinstance(node, ast.Name) else None
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        module = variables.get(node.value.id)
        value = vars(module).get(node.attr) if type(module) is ModuleType else None
    return value if type(value) is type else type(value)
