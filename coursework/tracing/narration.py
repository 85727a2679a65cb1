"""One sentence for each step. The player fills in the calls and values (see `Frames`)."""

import ast

from coursework.player import Sentence
from coursework.support import clipped
from coursework.tracing.recording import HIT, RAISE, RESUME, YIELD, Kind
from coursework.tracing.source import Routine

CALL, CALLER, VALUE = "@call", "@caller", "@value"
MAX_CONDITION = 44
MAX_PRINTED = 50
MAX_CHANGES = 3
DECIDING = (ast.If, ast.While, ast.For)


Changed = tuple[tuple[str, str], ...]  # names, each with the code for its new value


def entering(kind: Kind, has_caller: bool) -> Sentence:
    """Return the sentence for a call that starts or resumes, as `kind` says.

    The sentence names the caller if it `has_caller`.
    """
    if kind is HIT:
        return ("", CALLER, " asks for ", CALL, ".") if has_caller else ("", CALL, " is asked for.")
    if kind is RESUME:
        if has_caller:
            return ("", CALLER, " asks ", CALL, " for its next value.")
        return ("", CALL, " goes on from where it paused.")
    return ("", CALLER, " calls ", CALL, ".") if has_caller else ("", CALL, " is called.")


def leaving(
    kind: Kind, routine: Routine, line: int, gives_none: bool, has_caller: bool
) -> Sentence:
    """Return the sentence for a call of `routine` that hands back a value or an error at `line`.

    `kind` says how it leaves, and `gives_none` that the value is None. The sentence names the
    caller if it `has_caller`.
    """
    onward = (" to ", CALLER, ".") if has_caller else (".",)
    if kind is HIT:
        return (
            "The cache knows ",
            CALL,
            " already, so nothing runs: it gives ",
            VALUE,
            *(onward if has_caller else (" back.",)),
        )
    if kind is RAISE:
        return ("", CALL, " ends without a result, and passes ", VALUE, *onward)
    if kind is YIELD:
        return ("", CALL, " pauses, and yields ", VALUE, *onward)
    if routine.is_generator:
        return ("", CALL, " has nothing more to yield.")
    if gives_none and routine.definition and not routine.statements[line].returns:
        return ("", CALL, " reaches its end, and so returns ", VALUE, *onward)
    return ("", CALL, " returns ", VALUE, *onward)


def waiting(routine: Routine, line: int, printed: str) -> Sentence:
    """Return the sentence for `line` of `routine`, which has reached a call after any `printed`
    text.
    """
    start = f"Line {routine.shown_line(line)}"
    if printed:
        return (f"{start} prints ", _printed(printed), ", and goes on to a call.")
    return (f"{start} makes a call, and ", CALL, " must wait until that is over.")


def statement_done(
    routine: Routine,
    line: int,
    next_line: int | None,
    has_waited: bool,
    changed: Changed = (),
    printed: str = "",
    error: str = "",
) -> Sentence:
    """Return the sentence that says what the statement on `line` decided, changed or raised.

    `next_line` is where `routine` goes next, and `has_waited` says that the statement made a call.
    `printed` and `error` are its output and its exception, if any.
    """
    place = f"line {routine.shown_line(line)}"
    clause: Sentence
    if error:
        clause = (f"{place} {'receives' if has_waited else 'raises'} ", f"={error}", ".")
    elif decision := _decision(routine, line, next_line, changed):
        clause = decision
    elif printed:
        clause = (f"{place} prints ", _printed(printed), ".")
    else:
        clause = _with_changes(f"{place} {'is done' if has_waited else 'runs'}", changed)
    if has_waited:
        return ("Back in ", CALL, f", {clause[0]}", *clause[1:])
    return (clause[0][0].upper() + clause[0][1:], *clause[1:])


def _decision(routine: Routine, line: int, next_line: int | None, changed: Changed) -> Sentence:
    """Return what the condition or loop on `line` decided, or () if that is not known.

    `next_line`, where `routine` goes next, shows the decision. `changed` has a loop's new values.
    """
    statement = routine.statements[line].node
    if not isinstance(statement, DECIDING):
        return ()
    place = f"line {routine.shown_line(line)}"
    start, end = statement.body[0].lineno, statement.body[-1].end_lineno or 0
    if routine.statements[start].line == line and not _body_leaves(routine, statement):
        return ()  # the body shares the line, so the next line does not tell
    is_entered = start <= (next_line or 0) <= end
    if isinstance(statement, ast.For):
        if is_entered:
            return _with_changes(f"the loop on {place} takes its next item", changed)
        return (f"the loop on {place} has no more items.",)
    verdict = "true" if is_entered else "false"
    if isinstance(statement, ast.While):
        verdict += ", so the loop continues" if is_entered else ", so the loop ends"
    condition = routine.text_of(statement.test)
    if not 0 < len(condition) <= MAX_CONDITION:
        return (f"the condition on {place} is {verdict}.",)
    return (f"on {place}, ", f"={condition}", f" is {verdict}.")


def _body_leaves(routine: Routine, statement: ast.If | ast.While | ast.For) -> bool:
    """Tell whether `statement` is an `if` whose body ends the call, with no line to follow."""
    last = statement.body[-1]
    leaves = isinstance(last, ast.Raise) or (isinstance(last, ast.Return) and not routine.tidies_up)
    return leaves and isinstance(statement, ast.If)


def _printed(text: str) -> str:
    """Return the printed `text` as a piece of a sentence: on one line, cut short, and marked as
    code.
    """
    return "=" + clipped(text.strip().replace("\n", " ⏎ ") or "⏎", MAX_PRINTED)


def _with_changes(words: str, changed: Changed) -> Sentence:
    """Return a sentence of `words`, followed by what has `changed`.

    >>> _with_changes("it runs", (("n", "$n"),))
    ('it runs: ', '=n', ' is now ', '$n', '.')
    """
    if not changed:
        return (f"{words}.",)
    pieces: list[str] = []
    for name, value in changed[:MAX_CHANGES]:
        pieces += ", and " if pieces else f"{words}: ", f"={name}", " is now ", value
    return (*pieces, ".")
