"""The first point at which a faulty run differs from a repaired one. The player opens there."""

from collections.abc import Iterator

from coursework.exercises.definition import WriteFunction
from coursework.exercises.mutation import Edit
from coursework.exercises.observer.runs import Answer, record, result_of
from coursework.exercises.values import Json, encode
from coursework.tracing import Call, Stop, TracedRun

MAX_STEPS = 3_000  # of the repaired run
MAX_EVENTS = 400
UNDOS = ("undo", "wrong-undo", "rebound")  # a leftover choice shows only in the next call


def first_divergence(
    faulty: TracedRun, repaired: Answer, arguments: Json, edit: Edit, exercise: WriteFunction
) -> int | None:
    """Return the number of the call that is running when `faulty` first goes wrong.

    That is when a call's arguments or result differ from those in a run of `repaired`, which is
    the answer with `edit` made, on the same `arguments`.
    """
    is_undo = edit.kind in UNDOS
    other_run = record(repaired, arguments, MAX_STEPS)
    pairs = zip(_events(faulty), _events(other_run), strict=False)
    for _, ((call, is_start), (other, other_is_start)) in zip(
        range(MAX_EVENTS), pairs, strict=False
    ):
        if isinstance(other_run.error, Stop) and not (other_is_start or other.returned):
            break  # it was cut short here
        ours, theirs = (_seen(each, is_start, is_undo, exercise.in_place) for each in (call, other))
        is_same = all(encode(ours[name]) == encode(theirs[name]) for name in ours.keys() & theirs)
        if not (is_same and is_start == other_is_start):
            return (call.parent if is_start and call.parent and not is_undo else call).index
    return None


def _events(run: TracedRun) -> Iterator[tuple[Call, bool]]:
    """Yield each call of `run` twice, in order: with True at its start, and False at its end."""
    waiting = [(call, True) for call in run.calls[:1]]
    while waiting:
        yield (event := waiting.pop())
        if event[1]:
            waiting += [(event[0], False), *((child, True) for child in event[0].children[::-1])]


def _seen(call: Call, is_start: bool, with_outer: bool, in_place: bool) -> dict[str, object]:
    """Return the values that `call` starts or ends with, by name.

    If `is_start`, they are its arguments, and its outer variables if `with_outer`. Otherwise they
    are its result, and its arguments as it left them if `in_place`.
    """
    if is_start:
        return {"its name": call.name, **(call.outer_values if with_outer else {}), **call.values}
    ending = {"it returned": call.returned, "its result": result_of(call)}
    return ending | (call.exit_values if in_place else {})
