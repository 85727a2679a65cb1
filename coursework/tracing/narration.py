"""One sentence for each step. The player fills in the calls and values (see `Frames`)."""

import ast
from dataclasses import dataclass

from coursework.player import Sentence
from coursework.support import clipped
from coursework.tracing.calls import HIT, RAISE, RESUME, YIELD, Call, Kind
from coursework.tracing.reprs import describe_error
from coursework.tracing.source import Routine

CALL, CALLER, VALUE = "@call", "@caller", "@value"
MAX_CONDITION = 44
MAX_PRINTED = 50
MAX_CHANGES = 3


@dataclass(slots=True)
class RunningStatement:
    """What is known about a statement that has started."""

    line: int
    has_waited: bool = False  # a call that it made has ended
    printed: str = ""
    error: BaseException | None = None
    changed: tuple[tuple[str, str], ...] = ()  # names, each with the code for its new value
    next_line: int | None = None


def entering(kind: Kind, has_caller: bool) -> Sentence:
    """A call starts, or a generator goes on."""
    if kind is HIT:
        return ("", CALLER, " asks for ", CALL, ".") if has_caller else ("", CALL, " is asked for.")
    if kind is RESUME:
        if has_caller:
            return ("", CALLER, " asks ", CALL, " for its next value.")
        return ("", CALL, " goes on from where it paused.")
    return ("", CALLER, " calls ", CALL, ".") if has_caller else ("", CALL, " is called.")


def leaving(kind: Kind, call: Call, line: int, has_caller: bool) -> Sentence:
    """A value or an exception goes back."""
    onward = (" to ", CALLER, ".") if has_caller else (".",)
    if kind is HIT:
        return (
            "The cache knows ",
            CALL,
            " already, so nothing runs: it hands ",
            VALUE,
            *(onward if has_caller else (" back.",)),
        )
    if kind is RAISE:
        return ("", CALL, " ends without a result, and passes ", VALUE, *onward)
    if kind is YIELD:
        return ("", CALL, " pauses, and yields ", VALUE, *onward)
    if call.routine.is_generator:
        return ("", CALL, " has nothing more to yield.")
    if call.gave is None and call.routine.statements and not can_return(call.routine, line):
        return ("", CALL, " reaches its end, and so returns ", VALUE, *onward)
    return ("", CALL, " returns ", VALUE, *onward)


def can_return(routine: Routine, line: int) -> bool:
    """Whether the line holds a `return`, perhaps after a condition."""
    statement = routine.statements.get(line)
    if isinstance(statement, ast.If) and routine.starts[statement.body[-1].lineno] == line:
        statement = statement.body[-1]
    return isinstance(statement, ast.Return)


def waiting(routine: Routine, running: RunningStatement) -> Sentence:
    """A statement gets as far as a call."""
    start = f"Line {routine.shown_line(running.line)}"
    if running.printed:
        return (f"{start} prints ", _printed(running), ", and goes on to a call.")
    return (f"{start} makes a call, and ", CALL, " must wait until that is over.")


def statement_done(routine: Routine, running: RunningStatement) -> Sentence:
    """A statement has run: what it decided, printed, changed or raised."""
    line = f"line {routine.shown_line(running.line)}"
    clause = _decision(routine, running, line) or _effect(running, line)
    if running.has_waited:
        return ("Back in ", CALL, f", {clause[0]}", *clause[1:])
    return (clause[0][0].upper() + clause[0][1:], *clause[1:])


def _decision(routine: Routine, running: RunningStatement, line: str) -> Sentence | None:
    statement = routine.statements.get(running.line)
    if running.error is not None or not isinstance(statement, ast.If | ast.While | ast.For):
        return None
    start, end = statement.body[0].lineno, statement.body[-1].end_lineno or 0
    if routine.starts[start] == running.line and not _body_leaves(routine, statement):
        return None  # the body shares the line, so the next line does not tell
    is_entered = start <= (running.next_line or 0) <= end
    if isinstance(statement, ast.For):
        if not is_entered:
            return (f"the loop on {line} has run out of items.",)
        if running.changed:
            return _joined((f"the loop on {line} takes its next item: ",), _changes(running))
        return (f"the loop on {line} takes its next item.",)
    verdict = "true" if is_entered else "false"
    if isinstance(statement, ast.While):
        verdict += ", so the loop goes round" if is_entered else ", so the loop ends"
    condition = routine.text_of(statement.test)
    if not 0 < len(condition) <= MAX_CONDITION:
        return (f"the condition on {line} is {verdict}.",)
    return (f"on {line}, ", f"={condition}", f" is {verdict}.")


def _body_leaves(routine: Routine, statement: ast.If | ast.While | ast.For) -> bool:
    """Whether, had the body run, no line would follow without an exception."""
    last = statement.body[-1]
    leaves = isinstance(last, ast.Raise) or (isinstance(last, ast.Return) and not routine.tidies_up)
    return leaves and isinstance(statement, ast.If)


def _effect(running: RunningStatement, line: str) -> Sentence:
    if running.error is not None:
        verb = "receives" if running.has_waited else "raises"
        return (f"{line} {verb} ", f"={describe_error(running.error)}", ".")
    if running.printed:
        return (f"{line} prints ", _printed(running), ".")
    verb = "is done" if running.has_waited else "runs"
    if running.changed:
        return _joined((f"{line} {verb}: ",), _changes(running))
    return (f"{line} {verb}.",)


def _printed(running: RunningStatement) -> str:
    return "=" + clipped(running.printed.strip().replace("\n", " ⏎ ") or "⏎", MAX_PRINTED)


def _changes(running: RunningStatement) -> Sentence:
    sentence: Sentence = ("",)
    for index, (name, value) in enumerate(running.changed[:MAX_CHANGES]):
        clause = (", and " if index else "", f"={name}", " is now ", value, "")
        sentence = _joined(sentence, clause)
    return _joined(sentence, (".",))


def _joined(first: Sentence, second: Sentence) -> Sentence:
    """Each starts and ends with words, so those that meet run together."""
    return (*first[:-1], first[-1] + second[0], *second[1:])
