"""Where a faulty line first does harm: the point at which the run parts from a repaired one."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from coursework.exercises.mutation import Edit
from coursework.exercises.observer.runs import record
from coursework.exercises.repair.program import Program
from coursework.exercises.values import Json
from coursework.player.frames import ENTERING, LEAVING, Action, Frames
from coursework.tracing import Call, Kind, TracedRun, describe

MAX_STEPS = 5_000
STATE_WIDTH = 2_000
UNDOS = ("undo", "wrong-undo", "rebound")  # their harm is done in the next call, not on their line


class Harm(NamedTuple):
    """A call, and a line that it runs after it has made so many calls of its own."""

    call: int
    line: str = ""  # as the student wrote it; empty for the start of the call
    calls_made: int = 0

    def open(self, frames: Frames) -> None:
        """Move the start of frames that open at the call on to the line."""
        moves = [frames.moves[step] for step in frames.steps]
        if not self.line or moves[frames.start].action != Action.CALL:
            return
        number = sum(move.action == Action.CALL for move in moves[: frames.start])
        source = frames.sources[frames.calls[number].source]
        wanted = {at for at, line in enumerate(source.lines, 1) if line.strip() == self.line}
        depth = calls_made = 0
        for step, move in enumerate(moves[frames.start + 1 :], frames.start + 1):
            calls_made += depth == 0 and move.action == Action.CALL
            depth += move.action in ENTERING
            if depth == 0 and calls_made == self.calls_made and move.line in wanted:
                frames.start = step
            depth -= move.action in LEAVING
            if depth < 0 or calls_made > self.calls_made:
                return


def first_harm(program: Program, edit: Edit, arguments: Json) -> Harm | None:
    """The last time that the edit's line runs before a call or a result differs for the edit."""
    faulty = record(program.function(), arguments, MAX_STEPS, lines=True)
    mended = record(program.function(edit), arguments, MAX_STEPS)
    statement = program.listing.statement_of(edit.node)
    text, is_undo = program.quote(statement).statement, edit.kind in UNDOS
    expected = ((kind, call) for kind, call, _ in _events(mended))
    calls_made: Counter[Call | None] = Counter()
    latest = None
    for kind, call, line in _events(faulty):
        is_call = kind in (Kind.CALL, Kind.HIT)
        running, line = (call.parent, call.called_from) if is_call else (call, line)
        if running and line == statement.lineno and not is_undo:
            latest = Harm(running.index, text, calls_made[running])
        calls_made[running] += is_call
        if kind is not Kind.LINE:
            twin_kind, twin = next(expected, (None, call))
            if twin_kind is not kind or _differ(kind, call, twin, is_undo):
                return latest or Harm(call.index)
    return None


def _events(run: TracedRun) -> Iterator[tuple[Kind, Call, int]]:
    kinds = (Kind.CALL, Kind.HIT, Kind.LINE, Kind.RETURN, Kind.RAISE, Kind.YIELD)
    return (event[:3] for event in run.events if event[0] in kinds)


def _differ(kind: Kind, call: Call, twin: Call, with_outer: bool) -> bool:
    """A leftover choice may be in an outer variable, and an edit may have added a parameter."""
    if kind is not Kind.CALL:
        ours, theirs = ([each.result] if kind is Kind.RETURN else [] for each in (call, twin))
    else:
        seen = [each.values | (each.outer_values if with_outer else {}) for each in (call, twin)]
        ours, theirs = ([values.get(name) for name in seen[0]] for values in seen)
    return call.name != twin.name or describe(ours, STATE_WIDTH) != describe(theirs, STATE_WIDTH)
