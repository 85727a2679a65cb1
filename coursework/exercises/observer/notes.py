"""The JSON that passes from the observer to the judge. Values are in `values.encode`'s form."""

from typing import Literal, NamedTuple, NotRequired, TypedDict

from coursework.exercises.values import Json

Lines = list[str]  # a line of the student's code, after up to two that show where it is


class Finding(NamedTuple):
    """What a card says of a failure.

    A "certain" finding is a cause of the failure. A "slip" is a mistake in a line that ran, which
    may be harmless. A "symptom" says only what happened.
    """

    code: str  # one of `report.DIAGNOSES`
    message: str
    lines: Lines | None = None
    call: int | None = None  # where the player should open
    strength: Literal["certain", "slip", "symptom"] = "symptom"


class CallNote(TypedDict):
    """One call within a run."""

    name: str
    label: str
    parent: int | None
    gave: str | None  # its result as text; None if it never returned
    # Only where the call solves an instance of the exercise itself, which the oracle can judge:
    arguments: NotRequired[Json]
    result: NotRequired[Json]
    lines: NotRequired[Lines | None]  # its `return`, if that line alone works out the result


class Fault(TypedDict):
    """An exception, or a stop by the recorder."""

    kind: str  # the exception's name, or the kind of stop
    is_stop: bool
    message: str  # a sentence on what happened
    advice: str  # a question, for a card that can name no cause
    call: int | None
    lines: Lines | None  # where the exception was raised, or what lets a runaway go on


class RunNote(TypedDict):
    """The run on one input."""

    result: Json
    fault: Fault | None
    is_slow: bool  # whether it was stopped with no sign that it would never end
    steps: int  # with a cache's hits counted as a memo's would be
    cost: int  # its statements and rounds, and where growth is measured its integer operations
    recursive_calls: int  # of the first function to recurse, and one for each item that it lists
    depth: int  # the most calls of recursive functions that were open at once
    aliased: bool  # whether the result holds the very same list twice
    calls: list[CallNote]  # empty if there were too many to keep, or the request was brief
    fact: NotRequired[Json]  # the fields of a `Finding`, to show if the result is wrong
    alone: NotRequired[Json]  # the result without the earlier runs, if those left anything behind
    default: NotRequired[Lines | None]  # with `alone`: where a default argument can keep state


class FunctionNotes(TypedDict):
    """All the runs of a function, in the order of the inputs, and what its code names."""

    name: str
    blank: bool
    fingerprint: str
    mentions_itself: bool
    has_memo: bool
    library: list[str]  # the qualified names of the library functions that it mentions
    operations: list[str]  # the operators and methods that it uses
    solver: str | None  # one of the course's that it called; the runs end there
    runs: list[RunNote]
    recursive_names: list[str]  # of the functions that led back to themselves
    doubt: str  # a reason to think that the recursion does not do the work
